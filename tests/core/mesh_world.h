/* Seeded nasty worlds, each as a map and as the oracle has it.
 *
 * Their corners are whole numbers from about 0 to 16, so that they overlap, touch, share edges and
 * line up all the time. The map holds them scaled and moved. */
#pragma once

#include "base/random.h"
#include "map/spaces/space_key.h"
#include "plane_oracle.h"
#include "search/search.h"
#include "searching.h"

typedef struct mesh_world {
    uint64_t seed;
    wp_random random;
    plane plane;
    plane_ring swamp; /* a region of price 4, if it has any points */
    double scale;
    wp_point shift;
    double tolerance; /* of a length, in the oracle's units */
    const wp_map *map;
    wp_path_options options;
} mesh_world;

/* The oracle's agent is this wide, so that it cannot pass where obstacles touch. */
#define HAIR 1e-7

double whole(wp_random *random, int least, int most);
plane_ring rectangle(double x, double y, double width, double height);

/* Any points at all: it may be concave, cross itself, repeat a point or have no area. */
plane_ring scribble(wp_random *random, size_t count, int reach);

/* The oracle's rings as a polygon of the map's, with the swamp's terrain. */
wp_shape shape_of(const mesh_world *world, const plane_ring *rings, size_t count, wp_arena *arena);

mesh_world *mesh_world_create(uint64_t seed, bool has_swamp);
void mesh_world_destroy(mesh_world *world);

/* `radius` is in the oracle's units. */
wp_space *mesh_world_build(const mesh_world *world, double radius);

wp_point to_map(const mesh_world *world, wp_point point);
wp_point from_map(const mesh_world *world, wp_point point);

/* A point of the oracle's, anywhere near the world. */
wp_point mesh_world_point(mesh_world *world);

/* Tries a few times for a free point this far from the walls. */
bool mesh_world_free_point(mesh_world *world, double clearance, wp_point *point);

/* Searches between two of the oracle's points, and checks that a path found joins them, is clear,
 * keeps `radius` from the walls and is as long as it says. Its length, or INFINITY. */
double mesh_world_search(mesh_world *world, wp_search *search, const wp_space *space, wp_point from,
                         wp_point to, double radius);
