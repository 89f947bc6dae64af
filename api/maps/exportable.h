/* Every map that is accepted can be exported and uploaded again, so a write is refused if its map
 * could not be. Any thread may call these functions.
 *
 * Nearly every map is far within the limits, which its counts show at once. A larger map is written
 * out and measured. That gives its room: the number of bytes by which its export may still grow.
 * Edits use up that room, and the map is measured again only when none is left. */
#pragma once

#include "engine/artifacts/spaces.h"
#include "engine/base/problem.h"
#include "engine/tasks/limits.h"

/* Call this for every root that is read, before checking it or any of its descendants. */
void wp_measure_faces(wp_snapshot *root);

/* Checks a new upload. */
bool wp_check_exportable(wp_snapshot *snapshot, const wp_limits *limits, wp_problem *problem);

/* Checks the edits that made `snapshot` from `parent`. A map that was stored under higher limits,
 * and is past these already, may still be edited. Returns false if the check needs more time than
 * `longest` allows. Otherwise it returns true, and any refusal is in `problem`. */
bool wp_check_still_exportable(wp_snapshot *snapshot, wp_snapshot *parent, const wp_limits *limits,
                               wp_duration longest, wp_problem *problem);
