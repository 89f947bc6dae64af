/* Whether edits have only made a map stricter: they opened nothing, and made nothing cheaper. An
 * index of the earlier version then still gives lower bounds (see search/index.h). */
#pragma once

#include "map/map.h"

enum {
    WP_MOST_REPAINTS = 8
};

typedef struct wp_monotone_diff {
    bool may_be_stricter; /* it is stricter, unless the prices say otherwise */
    size_t repaint_count;
    /* The terrain that some cell had, and the one it has. */
    wp_terrain repaints[WP_MOST_REPAINTS][2];
} wp_monotone_diff;

/* `after` must have come from `before` by edits. If there are many, it gives up within about 100
 * µs. */
wp_monotone_diff wp_monotone_diff_between(const wp_map *before, const wp_map *after);

/* Whether nothing in `before` has become cheaper, given the prices then and now. */
bool wp_monotone_diff_is_stricter(const wp_monotone_diff *diff, const wp_map *before,
                                  const wp_prices *then, const wp_prices *now);
