/* How an agent on a mesh leaves what it avoids.
 *
 * The avoided shapes are obstacles of the query's mesh, wherever the agent stands. If the agent
 * is inside one, its path begins with a way over the map's own mesh to the nearest point of the
 * query's mesh. On grids and graphs the query's space itself keeps those ways open: see
 * escape.h. */
#pragma once

#include "search/space.h"

/* A zeroed struct is empty. */
typedef struct wp_ways_out {
    const wp_space *ground; /* borrowed: the mesh that they lie on */
    wp_location start;
    bool is_snapped; /* the start was moved there */
    size_t count;    /* of those that are equally short; 0 if there is no way out */
    wp_path paths[WP_MOST_TIES];
} wp_ways_out;

void wp_ways_out_free(wp_ways_out *ways);

/* The functions below need at least one way. `overlaid` is the query's mesh. */

/* These replace wp_raycast, wp_slide and wp_smooth_path from the start. A ray or a path that
 * does not head out is stopped at once. A slide that does not head out follows the first way
 * instead. */
wp_hit wp_raycast_out(const wp_ways_out *ways, const wp_space *overlaid, wp_position to);
wp_position wp_slide_out(const wp_ways_out *ways, const wp_space *overlaid, wp_position to);
wp_status wp_smooth_out(const wp_ways_out *ways, const wp_space *overlaid,
                        const wp_movement *movement, const wp_position *points, size_t count,
                        wp_path *path, size_t *blocked_at, const wp_cancel *cancel);
