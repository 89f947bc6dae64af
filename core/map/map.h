/* One version of a map. It never changes, so any thread may read it and none takes a lock. The
 * next version shares all that its edits do not touch: see draft.h. */
#pragma once

#include "grid/cells.h"
#include "map/description.h"
#include "map/world.h"

/* The first two terrains of every map but a graph: "." and "#". */
enum {
    WP_TERRAIN_OPEN,
    WP_TERRAIN_WALL
};

/* A reference-counted object, as is each thing that it points to. */
typedef struct wp_map {
    wp_map_kind kind;
    const wp_terrains *terrains; /* edits add to them, so a terrain keeps its index */
    size_t *terrain_uses;        /* how many cells or shapes have each terrain */
    wp_box bounds;
    wp_features features;
    wp_features links;

    wp_frame frame;  /* of a grid, in world units */
    wp_cells ground; /* of a grid, beneath the features */
    wp_cells cells;  /* the ground with the features painted on it, obstacles as walls */

    const wp_world *world; /* of a mesh that was given as shapes */
    /* The navmesh that was imported or baked, without the features; or a graph's wp_node_graph.
     * NULL on other maps. */
    wp_space *source_space;

    /* A level is a mesh map whose source mesh has heights. */
    wp_up up;
    wp_band band;              /* the range of heights that the level takes up */
    const wp_scenery *scenery; /* the model that the level was baked from, or NULL */
} wp_map;

/* Takes what it can from `description`, which the caller still frees. */
wp_status wp_map_create(wp_map **created, wp_description *description, const wp_build *build);

/* A map that shares everything with this one. NULL when memory runs out. */
wp_map *wp_map_copy(const wp_map *map);

static inline const wp_map *wp_map_retain(const wp_map *map)
{
    return wp_ref_retain(map);
}

/* Accepts NULL. */
static inline void wp_map_release(const wp_map *map)
{
    wp_ref_release(map);
}

wp_footprint wp_map_footprint(const wp_map *map);

/* Finds the least and the greatest of the prices that the map uses. The result borrows
 * `of_terrain`. */
wp_prices wp_map_prices(const wp_map *map, const double *of_terrain);

/* How many cells of a grid are walkable at the map's own prices. */
size_t wp_map_walkable_cells(const wp_map *map);

/* These count what a graph has, leaving out what has been removed. */
size_t wp_map_node_count(const wp_map *map);
size_t wp_map_edge_count(const wp_map *map);

/* False for any map but a graph. */
bool wp_map_is_directed(const wp_map *map);

/* A grid's frame, in world units or in cells. */
static inline wp_frame wp_map_frame(const wp_map *map, bool is_in_world)
{
    return is_in_world ? map->frame : wp_cell_frame(map->frame.topology);
}

/* The box around all that a shape may cover, in the units of the map's bounds. */
wp_box wp_map_shape_box(const wp_map *map, const wp_shape *shape);

/* The part of a box that lies within the bounds. */
wp_box wp_map_clip(const wp_map *map, wp_box box);

/* These are for a map that nothing else holds yet. The caller repaints a grid's cells: see
 * painting.h. */
wp_status wp_map_add_feature(wp_map *map, wp_feature_kind kind, const wp_shape *shape);
wp_status wp_map_remove_feature(wp_map *map, const wp_feature *feature);
