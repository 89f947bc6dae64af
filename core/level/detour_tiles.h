/* A navigation mesh in tiles, as Recast bakes it and Detour saves it, and how those are joined.
 *
 * Within a tile, polygons share vertices and name their neighbours. An edge on a tile's border is a
 * portal: it lies along an axis, and leads to whichever portals face it at about its height. Their
 * vertices need not match. */
#pragma once

#include "navmesh/build/import.h"

/* The way that a portal faces. */
typedef enum wp_facing {
    WP_FACING_MORE_X,
    WP_FACING_MORE_Y,
    WP_FACING_LESS_X,
    WP_FACING_LESS_Y,
} wp_facing;

typedef struct wp_portal {
    uint32_t corner; /* where it starts, among the faces' */
    uint32_t face;
    uint32_t tile;
    wp_facing facing;
} wp_portal;

/* A zeroed one is empty. */
typedef struct wp_tiles {
    wp_faces faces; /* with heights, terrains and detail triangles; a portal is a wall there */
    WP_ARRAY(wp_portal) portals;
    double max_climb;
    double slack; /* coordinates that differ by no more are meant to be the same */
} wp_tiles;

/* Gives the latest face, which has no detail triangles, a fan between its vertices. */
wp_status wp_tiles_add_fan(wp_tiles *tiles);

/* Makes `joined`, which has no faces, of the tiles' faces: a portal gains a vertex wherever one
 * that it leads to ends. The tiles are fit only to be freed afterwards. WP_TOO_MANY_VERTICES if far
 * more portals lie over one another than floors could. */
wp_status wp_tiles_join(wp_tiles *tiles, wp_faces *joined);

void wp_tiles_free(wp_tiles *tiles);
