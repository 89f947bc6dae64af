/* The outline of a grid's open cells, to make a mesh of. */
#pragma once

#include "base/build.h"
#include "geometry/polygon/outline.h"
#include "map/map.h"

/* Of a grid of squares, in either units. */
static inline wp_box wp_cells_bounds(const wp_map *map, bool is_in_world)
{
    wp_frame frame = wp_map_frame(map, is_in_world);
    return (wp_box){frame.origin,
                    {frame.origin.x + map->cells.layout.width * frame.cell_size.x,
                     frame.origin.y + map->cells.layout.height * frame.cell_size.y}};
}

/* Sets an empty outline to that of the cells, which fill `bounds`, on the lattice for those. `open`
 * says which terrains are. With a frame, in steps, the cells far from it count as blocked. */
wp_status wp_trace_cells(wp_outline *outline, const wp_cells *cells, wp_box bounds,
                         const bool *open, const wp_box *frame, const wp_build *build);
