/* A raster is a grid that was made from a mesh. These functions all take one.
 *
 * The steps between its cells are clear, but a wall may run through the rest of an open cell. So
 * any query that leaves the centres, and the steps between them, also asks the mesh. */
#pragma once

#include "grid/grid.h"

/* The terrain of a raster's closed cells. No map has this terrain, since even "#" may have a
 * price. */
enum {
    WP_OFF_MESH = WP_MAX_TERRAINS
};

/* Changes `cell`, which holds the point, to the cell that stands for the point. That is the same
 * cell, unless a wall hides its centre or has closed it; then it is the nearest open neighbour
 * in sight. Returns whether the result is open, and on the point's side of the walls. */
bool wp_raster_choose_cell(const wp_grid *grid, wp_point point, wp_cell *cell);

/* The raster's mesh at radius 0. */
const wp_space *wp_raster_uneroded_mesh(const wp_grid *grid);

/* The mesh whose walls a line from the point must not cross: the raster's mesh at radius 0 or,
 * from inside an avoided shape, the map's own. NULL from inside an obstacle. */
const wp_space *wp_raster_walls_around(const wp_grid *grid, wp_point point);

/* Whether the agent can stand at this very point. */
bool wp_raster_has_ground(const wp_grid *grid, wp_point point);

/* Whether an open cell stands for the point. None does in a nook that is out of sight of them. */
bool wp_raster_has_cell(const wp_grid *grid, wp_point point);

/* Whether the agent can go straight between two points, with no allowance for rounding. */
bool wp_raster_is_clear(const wp_grid *grid, wp_point from, wp_point to);

/* A straight move on the mesh, and a sliding move that keeps out of nooks without a cell. Both
 * allow for rounding. */
wp_hit wp_raster_raycast(const wp_grid *grid, wp_point from, wp_point to);
wp_point wp_raster_slide(const wp_grid *grid, wp_point from, wp_point to);
