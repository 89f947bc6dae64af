/* Between cells and polygons. */
#pragma once

#include "grid/grid.h"
#include "mesh/build.h"

/* Sets the plan's lattice, bounds and outline to those of the cells, taken as squares around
 * their whole-number centres. `open` says which terrains are. */
wp_status wp_trace_cells(wp_mesh_plan *plan, const wp_cells *cells, const bool *open,
                         const wp_build *build);

/* Sets the plan's frame and cells. A cell has the terrain at its centre, or else `blocked`. */
wp_status wp_rasterise(wp_grid_plan *plan, const wp_mesh *mesh, double cell_size,
                       wp_terrain blocked, const wp_build *build);
