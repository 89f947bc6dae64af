/* The net effect of the edits between two versions of a map. Finding it takes time in proportion
 * to what the edits touched. */
#pragma once

#include "map/map.h"

/* Cells of one terrain, side by side in a row. */
typedef struct wp_run {
    wp_cell first;
    uint16_t length;
    wp_terrain terrain;
} wp_run;

typedef WP_ARRAY(wp_run) wp_runs;

/* Applying the prices, and then these members in order, makes the later map. It borrows from
 * both maps. */
typedef struct wp_difference {
    wp_runs painted; /* on the ground, in the order of their terrains */
    wp_feature_list removed;
    wp_feature_list added;

    /* A node that was added and then removed is here, at any point, and in `removed_nodes`. */
    wp_points added_nodes;
    wp_indices removed_nodes;
    wp_network_edges removed_edges;
    wp_network_edges added_edges;
} wp_difference;

/* `after` must have come from `before` by edits. `difference` starts zeroed; free it even after
 * a failure. */
wp_status wp_difference_find(wp_difference *difference, const wp_map *before, const wp_map *after);

void wp_difference_free(wp_difference *difference);

/* Appends the ground of a grid where its features hide it, in the order of the terrains. */
wp_status wp_map_hidden_ground(const wp_map *map, wp_runs *runs);
