/* Which ways a shortest path can go on from a corner: only those that bend it around the obstacle.
 *
 * Directions from a corner are told by their bearing, which grows with the angle from its first
 * wall, and never faster than that does in radians. Opposite ways differ by a half turn, so the two
 * legs of a taut path differ by at least that. */
#pragma once

#include "index/visibility/visibility_graph.h"

#define WP_HALF_TURN 2.0F

typedef struct wp_bend {
    wp_fixed_point at;
    float wall[2]; /* the way along the first */
    float room;    /* no other wall is nearer; 0 at the tip of a wall with no thickness */
    float spread;  /* the least, with that room */
} wp_bend;

wp_bend wp_bend_at(const wp_navmesh *mesh, uint32_t corner, float sure_saving);

/* `way` is not 0. Rounding could put it on the wrong side of the first wall, so
 * the caller tells. */
WP_INLINE float wp_bearing(const wp_bend *bend, wp_fixed_point way, bool is_past_half)
{
    float along = bend->wall[0] * (float)way.x + bend->wall[1] * (float)way.y;
    float across = bend->wall[0] * (float)way.y - bend->wall[1] * (float)way.x;
    float from_half = 1 + along / (fabsf(along) + fabsf(across));
    return WP_HALF_TURN + (is_past_half ? from_half : -from_half);
}

/* `bends` has all the mesh's. */
static inline float wp_bearing_between(const wp_navmesh *mesh, const wp_bend *bends, uint32_t from,
                                       uint32_t to)
{
    wp_fixed_point way = wp_way(bends[from].at, bends[to].at);
    return wp_bearing(&bends[from], way, wp_cross(mesh->corners.items[from].first_wall, way) < 0);
}

/* Hub labels take lengths that differ in their last bits as equal, so they may hold a way that is
 * slack by a hair in place of the taut one. A bend is ruled out only if cutting it would save more
 * than this many steps. */
float wp_sure_saving(const wp_navmesh *mesh);

/* How far apart the bearings of a path's legs must be. With `room` to cut in, a bend of `a` radians
 * the wrong way wastes room * a * a / 4. */
WP_INLINE float wp_least_spread(float sure_saving, float room)
{
    const float rounding = 1e-5F;
    return WP_HALF_TURN - rounding - 2 * sqrtf(sure_saving / room);
}

/* Sorts each corner's edges by bearing, and sets the graph's `sequels` to the taut ones. */
wp_status wp_bends_restrict(wp_corner_graph *graph, const wp_navmesh *mesh, const wp_bend *bends,
                            wp_index_budget *budget);
