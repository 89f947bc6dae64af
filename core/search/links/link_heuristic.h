/* Keeping a heuristic admissible when there are links.
 *
 * A way by a link may be cheaper than an estimate that knows only walking. This bounds all such
 * ways from below. The lesser of the bound and the estimate is consistent if the estimate was. */
#pragma once

#include "search/links/offmesh_links.h"

typedef struct wp_shortcuts {
    /* The least estimate from any shortcut's entry to the goal; INFINITY if there is none. */
    double least;
    double rate;
    wp_box entries[8]; /* the shortcuts' entries; the last box is around all that did not fit */
    size_t count;
} wp_shortcuts;

/* Returns the walking estimate for one of the links' ends. */
typedef double wp_end_estimate(const void *context, uint32_t end);

/* No walk costs less than `rate` times the straight distance between its points. */
wp_shortcuts wp_shortcuts_find(const wp_movement *movement, wp_direction direction, double rate,
                               wp_end_estimate *estimate, const void *context);

/* A lower bound on the cost by a shortcut, from any point in `box`. */
double wp_shortcuts_bound(const wp_shortcuts *shortcuts, wp_box box);
