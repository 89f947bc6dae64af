/* One tile of a level, baked by Recast.
 *
 * Coordinates are Recast's: x, the height, and then the plan's y. The unit is a voxel's side, so
 * that floats do as well in any level. A layer of voxels is half a unit high. */
#pragma once

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

enum {
    WP_RECAST_SIDES = 6 /* the most that a polygon has */
};

typedef struct wp_recast_plan {
    const float *corners; /* nine numbers for each triangle, from the tile's lowest corner */
    const uint8_t *areas; /* 0 for one that cannot be walked on */
    int triangle_count;
    int side;
    int layer_count;
    int agent_height; /* in layers, as is the climb */
    int max_climb;
    int radius;
    int border; /* around the tile, where there are triangles too */
} wp_recast_plan;

typedef struct wp_recast_tile {
    size_t vertex_count;
    const uint16_t *vertices; /* their heights are in layers */
    size_t polygon_count;
    const uint16_t *polygons; /* WP_RECAST_SIDES vertices each, and then as many neighbours */

    /* For each polygon: its first detail vertex, their count, its first triangle and their count.
     * Its own vertices are the first of those. */
    const uint32_t *details;
    size_t detail_vertex_count;
    const float *detail_vertices;
    size_t detail_triangle_count;
    const uint8_t *detail_triangles; /* three of the polygon's detail vertices, and a spare byte */

    struct wp_recast_stages *stages;
} wp_recast_tile;

/* Returns 0 if Recast fails, for lack of memory or of room in its indices. Free the tile
 * either way. Any thread. */
int wp_recast_bake(const wp_recast_plan *plan, wp_recast_tile *tile);

void wp_recast_free(wp_recast_tile *tile);

#ifdef __cplusplus
}
#endif
