/* The outline of a grid's open cells, to make a mesh of. */
#pragma once

#include "base/build.h"
#include "geometry/polygon/outline.h"
#include "map/map.h"

/* The bounds of a grid of squares, in world units or in cells. */
static inline wp_box wp_cells_bounds(const wp_map *map, bool is_in_world)
{
    wp_frame frame = wp_map_frame(map, is_in_world);
    return (wp_box){frame.origin,
                    {frame.origin.x + map->cells.layout.width * frame.cell_size.x,
                     frame.origin.y + map->cells.layout.height * frame.cell_size.y}};
}

/* Sets an empty outline to that of the open cells. The cells fill `bounds`, and the outline is
 * on the lattice for those bounds. `open` says which terrains are walkable. If there is a frame,
 * which is in lattice units, cells far from it count as blocked. */
wp_status wp_trace_cells(wp_outline *outline, const wp_cells *cells, wp_box bounds,
                         const bool *open, const wp_box *frame, const wp_build *build);
