/* Taut-turn pruning: a shortest path goes on from a reflex vertex only in directions that bend it
 * around the obstacle.
 *
 * A direction from the vertex is measured by its bearing. The bearing grows with the angle from the
 * vertex's first wall, and never faster than the angle does in radians. Opposite directions differ
 * by a half turn, so the two legs of a taut path differ by at least that. */
#pragma once

#include "index/visibility/visibility_graph.h"

#define WP_HALF_TURN 2.0F

typedef struct wp_bend {
    wp_fixed_point at;
    float wall[2]; /* the direction of the first wall */
    float room;    /* no other wall is nearer; 0 at the tip of a wall with no thickness */
    float spread;  /* wp_least_spread for that room */
} wp_bend;

wp_bend wp_bend_at(const wp_navmesh *mesh, uint32_t reflex, float sure_saving);

/* `vector` must not be zero. Rounding could put it on the wrong side of the first wall, so the
 * caller says whether it is past a half turn. */
WP_INLINE float wp_bearing(const wp_bend *bend, wp_fixed_point vector, bool is_past_half)
{
    float along = bend->wall[0] * (float)vector.x + bend->wall[1] * (float)vector.y;
    float across = bend->wall[0] * (float)vector.y - bend->wall[1] * (float)vector.x;
    float from_half = 1 + along / (fabsf(along) + fabsf(across));
    return WP_HALF_TURN + (is_past_half ? from_half : -from_half);
}

/* `bends` has an item for each reflex vertex of the mesh. */
static inline float wp_bearing_between(const wp_navmesh *mesh, const wp_bend *bends, uint32_t from,
                                       uint32_t to)
{
    wp_fixed_point vector = wp_vector(bends[from].at, bends[to].at);
    return wp_bearing(&bends[from], vector,
                      wp_cross(mesh->reflex_vertices.items[from].first_wall, vector) < 0);
}

/* Hub labels take lengths that differ in their last bits as equal, so they may hold a path that is
 * very slightly slack in place of the taut one. A bend is therefore ruled out only if cutting it
 * would save more than this many steps. */
float wp_sure_saving(const wp_navmesh *mesh);

/* How far apart the bearings of a path's legs must be. With `room` to cut in, a bend of `a` radians
 * the wrong way wastes room * a * a / 4. */
WP_INLINE float wp_least_spread(float sure_saving, float room)
{
    const float rounding = 1e-5F;
    return WP_HALF_TURN - rounding - 2 * sqrtf(sure_saving / room);
}

/* Sorts the edges of each vertex by bearing, and sets the graph's taut successors. */
wp_status wp_bends_restrict(wp_reflex_graph *graph, const wp_navmesh *mesh, const wp_bend *bends,
                            wp_index_budget *budget);
