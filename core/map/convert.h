/* Between cells and polygons. */
#pragma once

#include "base/build.h"
#include "grid/grid.h"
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

/* Sets the plan's frame and cells. A cell has the terrain at its centre, the latest of them on a
 * border, or else `blocked`. */
wp_status wp_rasterise(wp_grid_plan *plan, const wp_mesh *mesh, double cell_size,
                       wp_terrain blocked, const wp_build *build);

/* The same for the mesh of `map`, without a radius, given the grid that was rasterised alike from
 * that of `before`, an ancestor. The cells share each tile that has not changed. */
wp_status wp_rasterise_again(wp_grid_plan *plan, const wp_mesh *mesh, wp_terrain blocked,
                             const wp_build *build, const wp_map *before, const wp_map *map,
                             const wp_grid *old);
