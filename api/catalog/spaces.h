/* The cache of spaces derived from one snapshot.
 *
 * Those of the map's profiles are built before it is published, and stay. Others are built on
 * first use, once however many queries wait, and only the most recently used few are kept. */
#pragma once

#include "catalog/snapshot.h"
#include "jobs/strand.h"
#include "map/recipe.h"

/* Builds a space that stays, and any that it is made from, on this thread. Only before the snapshot
 * is published. */
wp_status wp_spaces_prepare(wp_snapshot *snapshot, const wp_recipe *recipe, const wp_build *build);

/* The rest are for the loop. */

/* Sets `space` to a new reference, or to NULL if it is not ready. Fails if it cannot be built. */
wp_status wp_spaces_find(wp_snapshot *snapshot, const wp_recipe *recipe, wp_space **space);

/* Has the space built (or first the one that it is made from), unless that is under way, and parks
 * the strand until that is over. A build goes on when those who wait give up, so that they can
 * come back for it, but only until another is asked for. */
wp_status wp_spaces_await(wp_snapshot *snapshot, const wp_recipe *recipe, wp_strand *strand,
                          wp_stage *next);

/* Cancels the builds that nobody waits for. */
void wp_spaces_cancel_unwanted(wp_snapshot *snapshot);

size_t wp_spaces_held_bytes(const wp_snapshot *snapshot);

/* For the snapshot's own end. */
void wp_spaces_free(wp_snapshot *snapshot);
