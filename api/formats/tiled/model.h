/* A Tiled map as its files have it, whichever their syntax, less all that has no bearing on where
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

/* What the properties of a tile, an object or a layer say. */
typedef struct wp_tiled_marks {
    bool tells_blocking; /* it has a property that would block, true or false */
    const char *blocker; /* the name of one that is true, or NULL */
    const char *one_way; /* likewise */
    bool has_cost;
    double cost; /* NAN if it is not a number */
} wp_tiled_marks;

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
    const struct wp_tileset *tileset; /* NULL if the map has none for it */
    struct wp_tiled_tile *tile;       /* NULL if that says nothing of it */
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
    wp_tiled_marks marks;
    const wp_file *missing_template; /* or NULL */
} wp_tiled_object;

typedef struct wp_tiled_tile {
    uint32_t id;
    const char *class_name;
    wp_point size;
    wp_tiled_marks marks;
    const wp_tiled_object *shapes; /* each has an area, or is a line */
    size_t shape_count;

    /* So that what follows from the above is worked out once, however often the tile is used. */
    bool is_noted;
    bool has_terrain;
    wp_terrain terrain;
    const struct wp_tiled_layer *filled_layer; /* where one of its shapes is just its cell, */
    uint32_t filling_gid;                      /* if it is flipped so */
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
    size_t group;    /* the index of the one that it is in, which comes before it; or SIZE_MAX */
    wp_point offset; /* on the screen, with those of its groups */
    wp_tiled_marks marks;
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
    wp_arena arena; /* all that is pointed to, but for the arrays below */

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
    wp_name_list flags;  /* the properties that are true somewhere */
    bool tells_blocking; /* something in it does */
} wp_tiled;

/* Reads the import's content, and its companions. Free `map` even after a failure. */
bool wp_tiled_read(wp_tiled *map, wp_import *import);

void wp_tiled_free(wp_tiled *map);

/* Whether a default rule is to say what blocks, since no option does. */
static inline bool wp_tiled_has_no_rule(const wp_upload_request *given)
{
    return !given->blocking_layers.json && !given->blocking_property.json &&
           !given->walkable_layers.json;
}

/* That of a tile object whose tileset does not say. */
static inline wp_point wp_tiled_usual_anchor(const wp_tiled *map)
{
    return (wp_point){map->orientation == WP_TILED_ISOMETRIC ? 0.5 : 0, 1};
}

/* Whether no problem has been met. See parts.h. */
static inline bool wp_tiled_is_sound(const wp_tiled *map)
{
    return map->problem->code == WP_NO_PROBLEM;
}

/* Zeroed memory in the map's arena, within the limit. NULL on failure. */
void *wp_tiled_allocate(wp_tiled *map, size_t count, size_t size);

/* A walk over the cells of a layer that have tiles. Start with `map` and `layer` alone. */
typedef struct wp_tiled_walk {
    const wp_tiled *map;
    const wp_tiled_layer *layer;
    wp_cell cell;
    wp_tiled_picture picture;
    size_t chunk;
    size_t x; /* of the next to look at, in the chunk */
    size_t y;
} wp_tiled_walk;

/* Moves to the next; false at the end. */
bool wp_tiled_next_tile(wp_tiled_walk *walk);
