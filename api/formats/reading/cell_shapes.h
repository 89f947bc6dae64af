/* Making a grid or a mesh of a file that has both cells and shapes. */
#pragma once

#include "formats/reader.h"

/* The corners of a hex or a diamond, relative to its centre. A count of 0 means a rectangle. */
typedef struct wp_cell_outline {
    wp_point corners[6];
    size_t count;
} wp_cell_outline;

/* Appends a shape to `shapes` and counts its vertices against the limit. */
bool wp_add_shape(wp_import *import, wp_shapes *shapes, wp_shape shape, size_t *vertex_count);

/* Appends a shape, with its terrain, for each of `cells` that is not ".". Rectangular cells are
 * merged. `cells` is laid out like the description's cells, and is left all ".". */
bool wp_outline_cells(wp_import *import, wp_terrain *cells, const wp_cell_outline *outline,
                      wp_shapes *shapes, size_t *vertex_count);

/* Converts the description from a grid to a mesh. Walls become obstacles, and other terrains become
 * regions. */
bool wp_turn_cells_into_mesh(wp_import *import, const wp_cell_outline *outline,
                             size_t *vertex_count);

/* After that conversion, adds obstacles over all of the map that the `walkable` shapes do not
 * cover. */
bool wp_block_all_but(wp_import *import, const wp_shapes *walkable);

/* Applies the upload's origin and cell size to a description that stays a grid, and moves its
 * obstacles to match. They must be rects, or polygons from wp_make_polygon, in the file's
 * pixels. */
bool wp_place_with_obstacles(wp_import *import);
