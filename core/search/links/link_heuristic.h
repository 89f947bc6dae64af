/* A way by a link may be cheaper than an estimate that knows only walking. This bounds all such
 * ways from below, so that the lesser of the two is consistent if the estimate was. */
#pragma once

#include "search/links/offmesh_links.h"

typedef struct wp_shortcuts {
    double least; /* from the entry of any of them to the goal; INFINITY if there is none */
    double rate;
    wp_box entries[8]; /* the last is around all the rest */
    size_t count;
} wp_shortcuts;

/* The estimate for one of the ends. */
typedef double wp_end_estimate(const void *context, uint32_t end);

/* No walk costs less than `rate` times the straight distance between its points. */
wp_shortcuts wp_shortcuts_find(const wp_movement *movement, wp_direction direction, double rate,
                               wp_end_estimate *estimate, const void *context);

/* For any point in `box`. */
double wp_shortcuts_bound(const wp_shortcuts *shortcuts, wp_box box);
