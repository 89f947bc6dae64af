/* A seeded map of any kind that has a mesh, with obstacles and regions that come and go. */
#pragma once

#include "mesh_world.h"

typedef enum scene_kind {
    SCENE_WORLD,
    SCENE_READY,
    SCENE_GRID
} scene_kind;

enum {
    SCENE_SWAMP = 2,
    SCENE_LAVA, /* blocks */
    SCENE_TERRAINS,
    MOST_PROPS = 12
};

typedef struct prop {
    plane_ring ring;
    char id[2];
    wp_terrain terrain; /* WP_TERRAIN_WALL for an obstacle */
} prop;

typedef struct scene {
    mesh_world *world; /* its map is the latest version, and its oracle has the obstacles */
    scene_kind kind;
    bool has_lava;
    bool has_oracle;        /* or else the oracle's obstacles are not the map's */
    prop props[MOST_PROPS]; /* in the order that they were put there */
    size_t prop_count;
} scene;

/* Which terrains are. */
extern const bool scene_open[WP_MAX_TERRAINS];

/* Starts a description with the scene's terrains. */
wp_description scene_description(wp_map_kind kind);

scene scene_create(uint64_t seed, scene_kind kind);

/* A map uploaded with the shapes that are there now. */
wp_map *scene_upload(const scene *s);

/* Adds, replaces or removes a few shapes. */
void scene_edit(scene *s);

/* Replaces `map` with a version that has this feature or, with NULL, none of that id. */
void edit_map(const wp_map **map, const char *id, wp_feature_kind kind, const wp_shape *shape);
