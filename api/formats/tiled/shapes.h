/* The shapes of a Tiled map that block, or that are walkable. */
#pragma once

#include "formats/tiled/outlines.h"
#include "formats/tiled/rules.h"

/* A zeroed one is empty. */
typedef struct wp_tiled_shapes {
    wp_tiled_pen pen;
    wp_shapes walkable;
    size_t vertex_count; /* of `walkable` and of the description's shapes */
} wp_tiled_shapes;

/* Adds the objects that block to the description's obstacles, each with its name as its id, and
 * those that are walkable to `shapes`. */
bool wp_tiled_add_objects(const wp_tiled *map, const wp_tiled_rules *rules,
                          wp_tiled_shapes *shapes);

/* Sets the pen's ring to one of a tile's shapes, given where the tile's picture is. */
wp_status wp_tiled_draw_tile_shape(wp_tiled_pen *pen, wp_tiled_picture picture, size_t index,
                                   const wp_affine *placed);

/* Appends the pen's ring, unless it is empty, to `list`. `id` may be NULL. */
bool wp_tiled_keep_ring(wp_import *import, wp_tiled_shapes *shapes, wp_shapes *list,
                        const char *id);

void wp_tiled_shapes_free(wp_tiled_shapes *shapes);
