/* Between cells and polygons. */
#pragma once

#include "base/build.h"
#include "grid/grid.h"
#include "map/map.h"

/* On a mesh, cells are squares around their whole-number centres. */
static inline wp_box wp_cells_bounds(const wp_cells *cells)
{
    return (wp_box){{-0.5, -0.5}, {cells->layout.width - 0.5, cells->layout.height - 0.5}};
}

/* Sets an empty outline to that of the cells, on the lattice for their bounds. `open` says which
 * terrains are. With a frame, in steps, the cells far from it count as blocked. */
wp_status wp_trace_cells(wp_outline *outline, const wp_cells *cells, const bool *open,
                         const wp_box *frame, const wp_build *build);

/* Sets the plan's frame and cells. A cell has the terrain at its centre, the latest of them on a
 * border, or else `blocked`. */
wp_status wp_rasterise(wp_grid_plan *plan, const wp_mesh *mesh, double cell_size,
                       wp_terrain blocked, const wp_build *build);

/* The same for the mesh of `map`, without a radius, given the grid that was rasterised alike from
 * that of `before`, an ancestor. The cells share each tile that has not changed. */
wp_status wp_rasterise_again(wp_grid_plan *plan, const wp_mesh *mesh, wp_terrain blocked,
                             const wp_build *build, const wp_map *before, const wp_map *map,
                             const wp_grid *old);
