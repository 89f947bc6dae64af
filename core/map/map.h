/* One version of a map. It never changes, so any thread may read it and none takes a lock. */
#pragma once

#include "base/build.h"
#include "geometry/shape.h"
#include "grid/cells.h"
#include "map/terrains.h"
#include "mesh/ready.h"
#include "network/network.h"

typedef enum wp_map_kind {
    WP_MAP_GRID,
    WP_MAP_MESH,
    WP_MAP_GRAPH,
} wp_map_kind;

/* The first two terrains of every map but a graph: "." and "#". */
enum {
    WP_TERRAIN_OPEN,
    WP_TERRAIN_WALL
};

/* A world of shapes. */
typedef struct wp_world {
    wp_arena arena; /* what the shapes point to */
    wp_shape boundary;
    wp_box bounds;
    bool is_box; /* the boundary is just the bounds */
    wp_shapes obstacles;
    wp_shapes regions; /* a later one lies over an earlier */
} wp_world;

/* A map in the plainest form, as a file's reader leaves it. A zeroed one is empty. */
typedef struct wp_description {
    wp_map_kind kind;
    wp_terrains terrains;

    int32_t width;
    int32_t height;
    wp_terrain *cells; /* by rows */

    bool has_faces; /* a mesh is either these or a world */
    wp_faces faces;
    wp_world world;

    wp_points nodes;
    wp_network_edges edges;
    bool is_directed;

    /* What wp_map_create had to repair, or found amiss. */
    size_t repeated_node_count; /* nodes at the place of an earlier one */
    wp_face_flaws face_flaws;
    uint8_t *shape_flaws; /* wp_flaw bits: the boundary's, each obstacle's, each region's */
} wp_description;

typedef struct wp_map {
    wp_map_kind kind;
    wp_terrains terrains;
    size_t *terrain_uses; /* how many cells or shapes have each */
    wp_box bounds;
    size_t held_bytes;

    wp_cells cells;

    wp_world world;
    wp_lattice lattice;
    wp_outline outline; /* the world, repaired and merged; its paints are terrains */

    wp_space *ready; /* the space that was uploaded as such: a mesh, or a graph's network */
} wp_map;

void wp_description_free(wp_description *description);

/* Takes what it can from `description`, which the caller still frees. */
wp_status wp_map_create(wp_map **created, wp_description *description, const wp_build *build);

/* Accepts NULL. */
void wp_map_destroy(wp_map *map);

/* Sums up a price for each of the map's terrains. The result borrows `of_terrain`. */
wp_prices wp_map_prices(const wp_map *map, const double *of_terrain);

/* How many cells of a grid are walkable at the map's own prices. */
size_t wp_map_walkable_cells(const wp_map *map);
