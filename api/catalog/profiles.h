/* A map's profiles: named sets of movement options, checked and prepared at upload. */
#pragma once

#include "arguments.h"
#include "base/cancel.h"
#include "catalog/snapshot.h"
#include "request_limits.h"

/* Gives an unpublished snapshot the `profiles` of an upload, whose other movement options set the
 * one called "default", and builds the space of each. */
bool wp_profiles_prepare(wp_snapshot *snapshot, const wp_arguments *upload, const wp_limits *limits,
                         const wp_cancel *cancel, wp_problem *problem);
