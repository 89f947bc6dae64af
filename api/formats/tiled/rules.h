/* Deciding what blocks on a Tiled map, by the upload's options or else by how people mark it. */
#pragma once

#include "formats/tiled/model.h"

typedef struct wp_tiled_rules {
    wp_map_kind kind;
    bool uses_tile_shapes;
    bool has_walkable_layers;
    bool blocks_empty_cells;
} wp_tiled_rules;

/* Chooses the rules. Also sets each layer's role, describes the rules for the summary, and warns of
 * what they leave out. */
bool wp_tiled_decide(wp_tiled *map, wp_tiled_rules *rules);

/* Whether a tile blocks all of its cell. */
static inline bool wp_tiled_fills_cell(const wp_tiled_cursor *cursor)
{
    return cursor->layer->role == WP_LAYER_BLOCKS ||
           (cursor->picture.tile && cursor->picture.tile->traits.blocker);
}

static inline bool wp_tiled_has_shapes(wp_tiled_picture picture)
{
    return picture.tile && picture.tile->shape_count > 0;
}

/* The property that makes an object block, which may be its tile's; or NULL. */
static inline const char *wp_tiled_blocker_of(const wp_tiled_object *object)
{
    return object->traits.has_blocking_property || !object->picture.tile
               ? object->traits.blocker
               : object->picture.tile->traits.blocker;
}

wp_layer_role wp_tiled_role_of(const wp_tiled_rules *rules, const wp_tiled_layer *layer,
                               const wp_tiled_object *object);
