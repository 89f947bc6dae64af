/* Detour itself, as the oracle and the yardstick for levels. Points are x, the height, and y. */
#pragma once

#include <stdbool.h>

#include "recast.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct detour_set detour_set;

typedef struct detour_link {
    float ends[2][3];
    int is_two_way;
} detour_link;

/* A tile that has been baked, and where it lies. */
typedef struct detour_tile {
    const wp_recast_plan *plan;
    const wp_recast_tile *baked;
    int column;
    int row;
    double corner[3]; /* of its first voxel */
    double voxel_size;
    double radius;
    const detour_link *links; /* of all tiles */
    int link_count;
} detour_tile;

detour_set *detour_set_create(void);
void detour_set_destroy(detour_set *set);

/* These return false on failure. A file has 32-bit references. */
bool detour_set_add(detour_set *set, const detour_tile *tile);
bool detour_set_save(const detour_set *set, const char *path);
bool detour_set_load(detour_set *set, const char *path);

/* The length in plan view of Detour's path, or -1 if it finds none. A link counts in full. */
double detour_set_find(detour_set *set, const float from[3], const float to[3]);

/* How far a point is from the nearest of its surface; or 1, if that is further. */
double detour_set_distance(detour_set *set, const float point[3]);

#ifdef __cplusplus
}
#endif
