/* The cells of a grid, from a mesh.
 *
 * A cell has the terrain at its centre, the latest of them on a border, or else WP_OFF_MESH. Where
 * a wall cuts a step between two centres, the cell nearer to that wall is WP_OFF_MESH too. So every
 * step that the diagonal rule allows is clear on the mesh. */
#pragma once

#include "base/build.h"
#include "grid/query/raster.h"
#include "grid/space.h"
#include "map/map.h"
#include "navmesh/navmesh.h"

typedef struct wp_rasterising {
    const wp_navmesh *mesh;
    double radius; /* by which its walls were moved */
    wp_diagonal rule;
    const wp_build *build;
} wp_rasterising;

/* Sets the plan's frame and cells. */
wp_status wp_rasterise(wp_grid_plan *plan, const wp_rasterising *asked, double cell_size);

/* Does the same for the mesh of `map`, given `old`: the grid that was rasterised in the same way
 * from `before`, an ancestor. The cells share each tile that has not changed. */
wp_status wp_rasterise_again(wp_grid_plan *plan, const wp_rasterising *asked, const wp_map *before,
                             const wp_map *map, const wp_grid *old);

/* `asked` names the raster's mesh with one more obstacle. This appends rectangles that cover the
 * closed cells around that obstacle. */
wp_status wp_rasterise_obstacle(wp_shapes *closed, const wp_rasterising *asked, const wp_grid *old,
                                const wp_shape *obstacle, size_t *budget);
