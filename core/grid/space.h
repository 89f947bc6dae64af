/* Making grid spaces: whole, by repair, or for one query. space.c holds their table of methods. */
#pragma once

#include "grid/grid.h"

typedef struct wp_grid_plan {
    wp_cells cells;        /* the grid takes them over, even on failure */
    bool are_cells_shared; /* with the map, which then counts their memory */
    wp_frame frame;
    const bool *open; /* for each terrain, whether the agent may stand on it */
    int32_t size;     /* of the agent, in cells a side */
    bool across_corners;
    size_t terrain_count; /* of the map */
    const wp_space *mesh; /* the mesh that a raster was made from; the grid retains it */
} wp_grid_plan;

wp_status wp_grid_create(wp_space **space, wp_grid_plan *plan, const wp_cancel *cancel);

/* Makes the grid that wp_grid_create would, except that its components may be stale, in time that
 * grows with what has changed. The plan's cells must have come from those of `old` by edits. The
 * plan must agree with the old one in everything else, and on every terrain that both grids use. */
wp_status wp_grid_repair(wp_space **space, const wp_space *old, wp_grid_plan *plan,
                         const wp_cancel *cancel);

/* Makes the grid as one query sees it, with its avoided shapes and zones. The time grows with the
 * shapes, and hardly with the grid. */
wp_status wp_grid_apply_overlay(wp_space **overlaid, const wp_space *space,
                                const wp_query_overlay *overlay);
