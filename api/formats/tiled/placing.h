/* Where the things of a Tiled map lie, in the pixels that the editor gives as an object's X and Y.
 *
 * On isometric and oblique maps those are not the screen's: they run along the grid, and the editor
 * projects them. Offsets, rotations and pictures belong to the screen, so they are projected back.
 */
#pragma once

#include "formats/reading/cell_shapes.h"
#include "formats/reading/stroke.h"
#include "formats/tiled/model.h"

/* `inner` first, and then `outer`. */
wp_affine wp_affine_compose(wp_affine outer, wp_affine inner);

/* False if the map's tiles have no area. */
bool wp_tiled_has_area(const wp_tiled *map);

/* The frame whose first cell is the map's cell `first`, in a layer with this offset. */
wp_frame wp_tiled_frame(const wp_tiled *map, wp_cell first, wp_point offset);

wp_cell_outline wp_tiled_cell_outline(const wp_tiled *map);

/* The transform to map pixels from the local coordinates of an object that shows no tile. */
wp_affine wp_tiled_place_object(const wp_tiled *map, const wp_tiled_layer *layer,
                                const wp_tiled_object *object);

/* The size of a tile's picture. */
wp_point wp_tiled_picture_size(const wp_tiled *map, wp_tiled_picture picture);

/* The transforms to map pixels from a picture's pixels: for a tile that an object shows, and for a
 * tile in a cell. */
wp_affine wp_tiled_place_picture(const wp_tiled *map, const wp_tiled_layer *layer,
                                 const wp_tiled_object *object);
wp_affine wp_tiled_place_tile(const wp_tiled_cursor *cursor);

/* From the plane of one of a tile's shapes to the pixels of its picture. */
wp_affine wp_tiled_place_shape(wp_tiled_picture picture, const wp_tiled_object *shape);
