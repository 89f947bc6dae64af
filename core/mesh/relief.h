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
    double sag;    /* how far below a shape's heights a floor still counts as within them */
    double skin;   /* how far short of the walls that were modelled a baked floor stops */
} wp_stature;

/* Some facets that follow one another. */
typedef struct wp_facet_run {
    uint32_t first;
    uint32_t count; /* at least 1 */
} wp_facet_run;

/* The facets of one origin. */
typedef struct wp_facet_cover {
    uint32_t first; /* among the members */
    uint32_t count; /* at least 1 */
    /* The facets that the members were chosen from. Origins that share these lie side by side in
     * plan view, on one surface with no step in it. */
    wp_facet_run sheet;
    wp_band band;
} wp_facet_cover;

/* A shared piece. */
typedef struct wp_relief {
    wp_stature agent;
    double tolerance; /* heights that differ by less are the same but for rounding */
    wp_band band;
    wp_facets facets;                /* counter-clockwise */
    const struct wp_relief *lender;  /* whose facets those are, unless they are this one's own */
    wp_indices members;              /* the facets of each cover */
    WP_ARRAY(wp_facet_cover) covers; /* by origin */
} wp_relief;

/* To make one: create it, add a cover for each origin, and complete it. It takes over `facets`.
 * NULL when memory runs out. */
wp_relief *wp_relief_create(wp_stature agent, wp_facets *facets);

/* The same, sharing the facets of another. */
wp_relief *wp_relief_create_over(wp_stature agent, const wp_relief *lender);

/* Adds a cover of all these facets, and turns them counter-clockwise. */
wp_status wp_relief_add_cover(wp_relief *relief, size_t first, size_t count);

/* Adds a cover of those facets of a sheet that meet a convex, counter-clockwise polygon. */
wp_status wp_relief_add_cover_within(wp_relief *relief, wp_facet_run sheet,
                                     const wp_points *polygon);

void wp_relief_complete(wp_relief *relief);

static inline const wp_facet *wp_cover_facet(const wp_relief *relief, const wp_facet_cover *cover,
                                             size_t index)
{
    return &relief->facets.items[relief->members.items[cover->first + index]];
}

/* Where no facet quite holds the point, it is the height of the nearest that one does. */
double wp_relief_height(const wp_relief *relief, uint32_t origin, wp_point point);

/* How far an origin's surface is above or below a volume: that part of it which lies in the box or,
 * if none does, the nearest to it. */
double wp_relief_gap(const wp_relief *relief, uint32_t origin, wp_volume volume);

/* Sets `shares` to where the line from `a` to `b` passes from one of an origin's facets to the
 * next, in order. They are keys (see wp_key_of) of shares of the way, within `stretch`. */
wp_status wp_relief_find_folds(const wp_relief *relief, uint32_t origin, wp_point a, wp_point b,
                               wp_band stretch, wp_keyed_list *shares);
