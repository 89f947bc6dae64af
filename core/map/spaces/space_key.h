/* How a space derives from a map.
 *
 * A space key holds only those movement options that change what is built. Queries with equal
 * keys can share one space, so spaces are cached by key. */
#pragma once

#include "map/map.h"
#include "network/derive.h"

typedef enum wp_space_kind {
    WP_SPACE_GRID,
    WP_SPACE_MESH,
    WP_SPACE_NETWORK,
} wp_space_kind;

typedef struct wp_space_key {
    wp_space_kind space;
    uint64_t blocked[WP_MAX_TERRAINS / 64]; /* a bit for each terrain in use that blocks */
    bool across_corners;
    bool is_in_world; /* on a grid map */
    int32_t size;
    double raster_size;
    wp_diagonal raster_rule;
    double radius;
    wp_network_rules rules;
} wp_space_key;

/* The map's own space: a grid, a mesh or a network. */
wp_space_kind wp_default_space(const wp_map *map);

/* Fills in the space key from the movement, and zeroes whatever its `space` makes no use of. */
void wp_space_key_complete(wp_space_key *space_key, const wp_map *map, const wp_movement *movement);

/* How far a point of open ground may be from where the agent can stand: its radius and, on a
 * raster with a radius, the diagonal of a cell too. */
static inline double wp_space_key_snap(const wp_space_key *space_key)
{
    return space_key->radius > 0 ? space_key->radius + WP_SQRT2 * space_key->raster_size : 0;
}

bool wp_space_keys_equal(const wp_space_key *a, const wp_space_key *b);
bool wp_space_keys_differ_only_in_terrains(const wp_space_key *a, const wp_space_key *b);

/* Returns whether the space is made from a mesh, and sets `base` to the key of that mesh. */
bool wp_space_key_base(const wp_space_key *space_key, const wp_map *map, wp_space_key *base);

/* Builds the space. `base` is the space that wp_space_key_base names, or NULL. Any thread may
 * call it. */
wp_status wp_space_build(const wp_space_key *space_key, const wp_map *map, wp_space *base,
                         const wp_build *build, wp_space **space);

/* Repairs a mesh locally so that the `avoid` shapes, which are in its coordinates, are
 * obstacles. With no shapes the result is `mesh` itself. */
wp_status wp_navmesh_avoid(wp_space **overlaid, const wp_space_key *space_key, const wp_map *map,
                           const wp_space *mesh, const wp_query_overlay *overlay,
                           const wp_build *build);

/* The space key for the same agent on another version of the map. */
wp_space_key wp_space_key_for(const wp_space_key *space_key, const wp_map *map);

/* A space of an earlier version of a map. */
typedef struct wp_repair_source {
    wp_space_key space_key;
    const wp_map *map;
    wp_space *space;
} wp_repair_source;

/* Whether repairing the source's space would give the space that the key names. */
bool wp_space_key_follows(const wp_space_key *space_key, const wp_map *map,
                          const wp_repair_source *repair_source);

typedef enum wp_duration {
    WP_INSTANT, /* some microseconds */
    WP_BRIEF,   /* some milliseconds */
    WP_LENGTHY,
} wp_duration;

wp_duration wp_space_repair_duration(const wp_map *map, const wp_repair_source *repair_source);

/* Like wp_space_build, but from a source for which wp_space_key_follows holds. The result shares
 * all that it can with the source's space. */
wp_status wp_space_repair(const wp_space_key *space_key, const wp_map *map, wp_space *base,
                          const wp_repair_source *repair_source, const wp_build *build,
                          wp_space **space);
