/* A Tiled map in memory, whether it was XML or JSON, without anything that has no bearing on where
 * one can walk. (doc.mapeditor.org: TMX Map Format, JSON Map Format, Global Tile IDs.) */
#pragma once

#include "formats/reading/layers.h"
#include "formats/reading/parts.h"

/* The bits of a global tile id. On hexes the third turns it by 60°, and the fourth by 120°. */
#define WP_TILED_FLIPS_ACROSS 0x80000000U
#define WP_TILED_FLIPS_DOWN 0x40000000U
#define WP_TILED_SWAPS_AXES 0x20000000U
#define WP_TILED_TURNS_TWICE 0x10000000U
#define WP_TILED_ID 0x0FFFFFFFU

typedef enum wp_tiled_orientation {
    WP_TILED_ORTHOGONAL,
    WP_TILED_ISOMETRIC,
    WP_TILED_OBLIQUE,
    WP_TILED_STAGGERED,
    WP_TILED_HEXAGONAL,
} wp_tiled_orientation;

/* What the custom properties of a tile, an object or a layer say about movement. */
typedef struct wp_tiled_traits {
    bool has_blocking_property; /* it has a blocking property, whether true or false */
    const char *blocker;        /* the name of a blocking property that is true, or NULL */
    const char *one_way;        /* the name of a one-way property that is set, or NULL */
    bool has_cost;
    double cost; /* NAN if it is not a number */
} wp_tiled_traits;

typedef enum wp_tiled_form {
    WP_TILED_RECTANGLE,
    WP_TILED_ELLIPSE,
    WP_TILED_CAPSULE,
    WP_TILED_POLYGON,
    WP_TILED_POLYLINE,
    WP_TILED_MARKER, /* a point or a text */
} wp_tiled_form;

/* What a global tile id stands for. */
typedef struct wp_tiled_picture {
    uint32_t gid;                     /* 0 for none */
    const struct wp_tileset *tileset; /* NULL if no tileset has this id */
    struct wp_tiled_tile *tile;       /* NULL if the tileset does not describe this tile */
} wp_tiled_picture;

typedef struct wp_tiled_object {
    wp_tiled_form form;
    const char *name;
    int64_t id;
    wp_point at;
    wp_point size;
    double degrees; /* clockwise, about `at` */
    wp_ring points; /* from `at` */
    wp_tiled_picture picture;
    wp_tiled_traits traits;
    const wp_file *missing_template; /* or NULL */
} wp_tiled_object;

typedef struct wp_tiled_tile {
    uint32_t id;
    const char *class_name;
    wp_point size;
    wp_tiled_traits traits;
    const wp_tiled_object *shapes; /* each has an area, or is a line */
    size_t shape_count;

    /* Cached results, so that each is worked out once however often the tile is used. */
    bool is_noted;
    bool has_terrain;
    wp_terrain terrain;
    /* a layer in which a shape is exactly the tile's cell */
    const struct wp_tiled_layer *filled_layer;
    uint32_t filling_gid; /* the id, with its flips, for which that holds */
} wp_tiled_tile;

typedef struct wp_tileset {
    const wp_file *missing; /* NULL unless it is in a file that was not sent */
    wp_point tile_size;
    wp_point offset;
    wp_point anchor;         /* of a tile object, as shares of its size */
    wp_point isometric_grid; /* the tile size that its shapes are projected by; or 0 */
    bool fills_cell;
    bool keeps_aspect;
    wp_tiled_tile *tiles; /* by id */
    size_t tile_count;
} wp_tileset;

typedef struct wp_tileset_use {
    uint32_t first_gid;
    const wp_tileset *tileset;
} wp_tileset_use;

/* Some or all of a layer's tiles. */
typedef struct wp_tiled_chunk {
    wp_cell first;
    size_t width;
    size_t height;
    const char *encoding;
    const char *compression;
    wp_part source;
    uint32_t *gids; /* by rows, once they are decoded */
} wp_tiled_chunk;

typedef struct wp_tiled_layer {
    wp_layer_name name;
    bool is_group;
    size_t group;    /* the index of its group, which comes before it, or SIZE_MAX */
    wp_point offset; /* on the screen, with those of its groups */
    wp_tiled_traits traits;
    wp_tiled_chunk *chunks;
    size_t chunk_count;
    wp_tiled_object *objects;
    size_t object_count;
    wp_layer_role role; /* see rules.h */
} wp_tiled_layer;

typedef struct wp_tiled_template {
    const char *name; /* as the map has it */
    const wp_tiled_object *object;
} wp_tiled_template;

/* A companion that has been parsed. */
typedef struct wp_tiled_document {
    const char *bytes;
    wp_part root;
    const wp_tileset *tileset; /* if it has been read as one */
} wp_tiled_document;

typedef struct wp_tiled {
    wp_import *import;
    wp_problem *problem;
    wp_arena arena; /* holds everything but the arrays below */

    wp_tiled_orientation orientation;
    bool is_infinite;
    wp_cell size; /* in tiles; on an infinite map it is not their extent */
    wp_point tile_size;
    wp_point skew;
    double hex_side;
    bool shifts_columns;
    bool shifts_even;

    WP_ARRAY(wp_tileset_use) tilesets;     /* by their first ids */
    WP_ARRAY(wp_tiled_layer) layers;       /* from the bottom up */
    WP_ARRAY(wp_tiled_template) templates; /* by name */
    WP_ARRAY(wp_tiled_document) documents;
    wp_name_list flags;         /* the properties that are true somewhere */
    bool has_blocking_property; /* some tile, object or layer has one */
} wp_tiled;

void wp_tiled_free(wp_tiled *map);

/* Whether no option says what blocks, so that the default rules apply. */
static inline bool wp_tiled_has_no_rule(const wp_upload_request *given)
{
    return !given->blocking_layers.json && !given->blocking_property.json &&
           !given->walkable_layers.json;
}

/* The anchor of a tile object whose tileset gives none. */
static inline wp_point wp_tiled_default_anchor(const wp_tiled *map)
{
    return (wp_point){map->orientation == WP_TILED_ISOMETRIC ? 0.5 : 0, 1};
}

/* Whether no problem has been met. See parts.h. */
static inline bool wp_tiled_is_ok(const wp_tiled *map)
{
    return map->problem->code == WP_NO_PROBLEM;
}

/* Zeroed memory in the map's arena, within the limit. NULL on failure. */
void *wp_tiled_allocate(wp_tiled *map, size_t count, size_t size);

/* Orders tiles by id, for qsort and bsearch. */
int wp_tiled_compare_tiles(const void *a, const void *b);

/* Looks up a global tile id among tilesets that are sorted by their first ids, or the map's. */
wp_tiled_picture wp_tiled_picture_in(const wp_tileset_use *uses, size_t count, uint32_t gid);
wp_tiled_picture wp_tiled_picture_of(const wp_tiled *map, uint32_t gid);

/* A cursor over the cells of a layer that have tiles. Start with `map` and `layer` alone. */
typedef struct wp_tiled_cursor {
    const wp_tiled *map;
    const wp_tiled_layer *layer;
    wp_cell cell;
    wp_tiled_picture picture;
    size_t chunk;
    size_t x; /* of the next to look at, in the chunk */
    size_t y;
} wp_tiled_cursor;

/* Moves to the next cell that has a tile. Returns false at the end. */
bool wp_tiled_next_tile(wp_tiled_cursor *cursor);
