/* Whether edits have only made a map stricter (see search/index.h). */
#pragma once

#include "map/map.h"

enum {
    WP_MOST_REPAINTS = 8
};

typedef struct wp_monotone_diff {
    bool may_be_stricter; /* if the prices agree */
    size_t repaint_count;
    wp_terrain repaints[WP_MOST_REPAINTS][2]; /* what some cell was, and what it is */
} wp_monotone_diff;

/* `after` has come from `before` by edits. If those are many, it gives up within some 100 µs. */
wp_monotone_diff wp_monotone_diff_between(const wp_map *before, const wp_map *after);

/* Whether nothing of `before` costs less now than it did. */
bool wp_monotone_diff_is_stricter(const wp_monotone_diff *monotone_diff, const wp_map *before,
                                  const wp_prices *then, const wp_prices *now);
