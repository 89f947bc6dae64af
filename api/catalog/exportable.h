/* Whatever is accepted can be exported and uploaded again, so a write is refused if its map could
 * not be. Any thread.
 *
 * Nearly every map is far within the limits, which its counts show at once. A larger one is written
 * out to see. It then knows how much room it has, and its edits use that up before it is tried
 * again.
 */
#pragma once

#include "catalog/spaces.h"
#include "engine/tasks/limits.h"

/* For every root that is read, before either check is made of it or of its descendants. */
void wp_weigh_faces(wp_snapshot *root);

/* For a new upload. */
bool wp_check_exportable(wp_snapshot *snapshot, const wp_limits *limits, wp_problem *problem);

/* For the edits that made `snapshot` of `parent`. A map that was past a limit already, since it was
 * stored under others, may still be edited. Returns false if it needs more patience; otherwise a
 * refusal is left in `problem`. */
bool wp_check_still_exportable(wp_snapshot *snapshot, wp_snapshot *parent, const wp_limits *limits,
                               wp_duration patience, wp_problem *problem);
