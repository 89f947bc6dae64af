/* A seeded query with goals and links, on a nasty world or an edited scene. */
#pragma once

#include "mesh_scene.h"
#include "search/floods/flood.h"

enum {
    MOST_TARGETS = 4,
    MOST_LINKS = 4
};

/* As the oracle has it: all within `radius` of the ring. */
typedef struct plain_target {
    plane_ring rings[2]; /* the second is a hole, if it has points */
    double radius;
} plain_target;

typedef struct errand {
    mesh_world *world; /* its options have the goals and the links */
    wp_space *space;
    wp_point from;
    plain_target targets[MOST_TARGETS];
    size_t target_count;
    double range;
    bool flees;
    plane_link links[2 * MOST_LINKS];
    size_t link_count;
    plane_costs *costs; /* from `from` */
} errand;

/* False, with nothing to destroy, if the world has no room for it. */
bool errand_create(errand *e, uint64_t seed, bool is_priced);
void errand_destroy(errand *e);

/* The straight distance to a target, and how far from being a goal a point is. */
double errand_distance(const errand *e, size_t target, wp_point point);
double errand_shortfall(const errand *e, wp_point point);

/* Checks that a search's path leads from `from` by clear lines and links, and at one price that it
 * costs what it says. Returns where it ends. */
wp_point errand_check_path(const errand *e, const wp_search *search);

/* Runs a flood with the errand's movement to its end. */
wp_status errand_flood(const errand *e, wp_flood_options options, wp_flood **flood);
