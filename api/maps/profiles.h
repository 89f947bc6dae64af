/* A map's profiles: named sets of movement options, checked and prepared with it. */
#pragma once

#include "engine/artifacts/spaces.h"
#include "engine/tasks/limits.h"
#include "formats/upload_fields.h"

bool wp_has_movement_options(wp_movement_options *options);

/* Writes the `profiles` of an upload, whose other movement options set the one called "default". */
bool wp_profiles_write(wp_writer *text, const wp_upload_request *upload, const wp_limits *limits,
                       wp_problem *problem);

/* Gives them to a snapshot that is not yet published. */
bool wp_profiles_set(wp_snapshot *snapshot, const wp_upload_request *upload,
                     const wp_limits *limits, wp_problem *problem);

/* Checks them against its map, and makes the space of each. If that would take longer than `how`
 * allows, it sets `is_unfinished` instead, and may be called again. */
bool wp_profiles_prepare(wp_snapshot *snapshot, const wp_preparation *how, const wp_limits *limits,
                         bool *is_unfinished, wp_problem *problem);

/* Resolves each profile of a root to its filter, and adds that to the plan of its indexes. */
wp_status wp_profiles_plan_indexes(wp_artifact *artifact, wp_snapshot *root);
