/* The heights of a level's mesh.
 *
 * Each polygon of the mesh as it was first made has some triangles, its facets, that cover it in
 * plan view. What edits cut from that polygon names it as its origin, so every version of a level
 * shares one relief. Neighbours need not agree on the height of their common side: there is then a
 * step. All here is in the map's units. */
#pragma once

#include "base/sort.h"
#include "base/status.h"
#include "geometry/position.h"

/* Of the agent's height: 0.2 mm for one of 2 m, which is more than a file's floats are out by. */
#define WP_HEIGHT_TOLERANCE 1e-4

typedef struct wp_facet {
    wp_position corners[3];
} wp_facet;

typedef WP_ARRAY(wp_facet) wp_facets;

/* The height of the point on the facets' edges that is nearest in plan view. There is a facet. */
double wp_facets_edge_height(const wp_facet *facets, size_t count, wp_point point);

/* The agent that a level's mesh is for. */
typedef struct wp_stature {
    double height; /* a point this far above or below a floor is on it */
    double radius; /* by which the walls have already been moved */
    double sag;    /* how far baking may have left a floor below its true height */
} wp_stature;

typedef struct wp_facet_run {
    size_t first; /* among the facets */
    size_t count; /* at least 1 */
    wp_band band;
} wp_facet_run;

/* A shared piece. */
typedef struct wp_relief {
    wp_stature agent;
    double tolerance; /* heights that differ by less are the same but for rounding */
    wp_band band;
    wp_facets facets;              /* counter-clockwise */
    WP_ARRAY(wp_facet_run) covers; /* by origin */
} wp_relief;

/* To make one: create it, add a cover for each origin, and complete it. It takes over `facets`.
 * NULL when memory runs out. */
wp_relief *wp_relief_create(wp_stature agent, wp_facets *facets);
wp_status wp_relief_add_cover(wp_relief *relief, size_t first, size_t count);
void wp_relief_complete(wp_relief *relief);

/* Where no facet quite holds the point, it is the height of the nearest that one does. */
double wp_relief_height(const wp_relief *relief, uint32_t origin, wp_point point);

/* How far an origin's surface is above or below a volume: that part of it which lies in the box or,
 * if none does, the nearest to it. */
double wp_relief_gap(const wp_relief *relief, uint32_t origin, wp_volume volume);

/* Sets `shares` to where the line from `a` to `b` passes from one of an origin's facets to the
 * next, in order. They are keys (see wp_key_of) of shares of the way, within `stretch`. */
wp_status wp_relief_find_folds(const wp_relief *relief, uint32_t origin, wp_point a, wp_point b,
                               wp_band stretch, wp_keyed_list *shares);
