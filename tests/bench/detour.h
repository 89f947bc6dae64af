/* Detour, behind plain C. */
#pragma once

#ifdef __cplusplus
extern "C" {
#endif

enum {
    DETOUR_MOST_SIDES = 6,
    DETOUR_NONE = 0xFFFF
};

/* As Recast leaves it: clockwise in x and z, and padded with DETOUR_NONE. */
typedef struct detour_polygon {
    unsigned short vertices[DETOUR_MOST_SIDES];
    unsigned short neighbours[DETOUR_MOST_SIDES];
} detour_polygon;

typedef struct detour detour;

/* `points` holds x and z for each vertex. NULL on failure. */
detour *detour_create(const float *points, int point_count, const detour_polygon *polygons,
                      int polygon_count);

/* Finds both ends' polygons, the corridor and the straight path. Its length, or -1. */
float detour_find(detour *d, const float from[2], const float to[2]);

#ifdef __cplusplus
}
#endif
