/* What can be seen from a fixed point, polygon by polygon.
 *
 * The view through a side is a cone between two rays. In the next polygon it falls on some of the
 * far sides, and each of those narrows it into a new cone. Every ray points at a vertex, or
 * straight away from one, so all of it is exact. A cone always has some width, and includes its
 * two rays. (Bungiu et al., "Efficient Computation of Visibility Polygons", 2014.) */
#pragma once

#include "navmesh/query/polygons.h"

typedef struct wp_interval {
    wp_fixed_point right; /* the ways of the rays, from the root */
    wp_fixed_point left;
    uint32_t entry; /* the side that it comes in by, as the polygon entered has it */
    uint32_t root;  /* the caller's name for where it is seen from */
} wp_interval;

/* `way` is from the root. */
WP_INLINE bool wp_interval_includes(const wp_interval *cone, wp_fixed_point way)
{
    return wp_cross(cone->right, way) >= 0 && wp_cross(cone->left, way) <= 0;
}

/* The cone falls on `half_edge`, which may be a wall, between these rays. */
typedef void wp_fall(void *context, const wp_half_edge *half_edge, wp_fixed_point right,
                     wp_fixed_point left);

/* The vertex where `half_edge` starts is in the cone. */
typedef void wp_sight(void *context, const wp_half_edge *half_edge);

/* Spreads a cone across the polygon that it enters. The entry's own two vertices are not sighted.
 * The root may also be a vertex of the polygon: the entry is then the side that ends there. */
WP_INLINE void wp_interval_spread(const wp_navmesh *mesh, bool is_patched, const wp_interval *cone,
                                  wp_fixed_point root, wp_fall *fall, wp_sight *sight,
                                  void *context)
{
    const wp_half_edge *entry = wp_half_edge_in(mesh, is_patched, cone->entry);
    const wp_half_edge *half_edge = wp_half_edge_in(mesh, is_patched, entry->next);
    const wp_half_edge *next = wp_half_edge_in(mesh, is_patched, half_edge->next);
    /* The far sides run from right to left. First come those that the cone misses. */
    for (wp_int128 left; (left = wp_cross(cone->right, wp_way(root, next->at))) <= 0;) {
        if (left == 0) {
            sight(context, next);
        }
        half_edge = next;
        next = wp_half_edge_in(mesh, is_patched, next->next);
    }
    wp_fixed_point right = cone->right;
    wp_int128 beyond = 0;
    for (wp_fixed_point way;
         way = wp_way(root, next->at), (beyond = wp_cross(cone->left, way)) < 0;) {
        fall(context, half_edge, right, way);
        sight(context, next);
        right = way;
        half_edge = next;
        next = wp_half_edge_in(mesh, is_patched, next->next);
    }
    fall(context, half_edge, right, cone->left);
    while (beyond == 0 && next != entry) {
        sight(context, next);
        next = wp_half_edge_in(mesh, is_patched, next->next);
        beyond = wp_cross(cone->left, wp_way(root, next->at));
    }
}

/* The same for all that a fixed point sees of a polygon that holds it. */
WP_INLINE void wp_interval_radiate(const wp_navmesh *mesh, wp_poly_point place, wp_fall *fall,
                                   wp_sight *sight, void *context)
{
    WP_HALF_EDGES_EACH(i, mesh, place.polygon)
    {
        const wp_half_edge *half_edge = wp_half_edge_at(mesh, i);
        wp_fixed_point right = wp_way(place.at, half_edge->at);
        wp_fixed_point left = wp_way(place.at, wp_half_edge_end(mesh, half_edge));
        sight(context, half_edge);
        if (wp_cross(right, left) > 0) {
            fall(context, half_edge, right, left);
        }
    }
}

/* The points of a cone's side that its two rays pass through, from the root. */
WP_INLINE void wp_interval_ends(const wp_navmesh *mesh, const wp_interval *cone,
                                wp_fixed_point root, wp_point ends[2])
{
    const wp_half_edge *half_edge = wp_half_edge_at(mesh, cone->entry);
    wp_point origin = {0, 0};
    wp_point a = wp_fixed_to_point(wp_way(root, half_edge->at));
    wp_point b = wp_fixed_to_point(wp_way(root, wp_half_edge_end(mesh, half_edge)));
    const wp_point rays[] = {wp_fixed_to_point(cone->right), wp_fixed_to_point(cone->left)};
    for (size_t i = 0; i < 2; i++) {
        double a_left = wp_twice_area(origin, rays[i], a);
        double b_left = wp_twice_area(origin, rays[i], b);
        ends[i] =
            wp_between(a, b, a_left > b_left ? wp_clamp(a_left / (a_left - b_left), 0, 1) : 0);
    }
}

/* A place for showing where a cone has got to. */
static inline wp_poly_point wp_interval_middle(const wp_navmesh *mesh, const wp_interval *cone,
                                               wp_fixed_point root)
{
    wp_point ends[2];
    wp_interval_ends(mesh, cone, root, ends);
    wp_fixed_point middle = wp_fixed_round(wp_between(ends[0], ends[1], 0.5));
    wp_point near = wp_fixed_to_point((wp_fixed_point){root.x + middle.x, root.y + middle.y});
    return wp_navmesh_settle(mesh, wp_half_edge_at(mesh, cone->entry)->polygon, near);
}

/* The shortest way from the root to a point by way of a cone's `ends`. All are from the root. */
WP_INLINE double wp_way_through(const wp_point ends[2], wp_point goal)
{
    wp_point origin = {0, 0};
    wp_point along = {ends[1].x - ends[0].x, ends[1].y - ends[0].y};
    double near_half_edge = wp_twice_area(ends[0], ends[1], goal);
    wp_point aim = goal;
    if (near_half_edge > 0) {
        /* A goal on the root's side is as far, by way of the side, as its mirror image. */
        double share = 2 * near_half_edge / (along.x * along.x + along.y * along.y);
        aim = (wp_point){goal.x + share * along.y, goal.y - share * along.x};
    }
    bool is_right = wp_twice_area(origin, ends[0], aim) <= 0;
    bool is_left = wp_twice_area(origin, ends[1], aim) >= 0;
    if (!is_right && !is_left) {
        return wp_distance(origin, aim);
    }
    return wp_min(wp_distance(origin, ends[0]) + wp_distance(ends[0], goal),
                  wp_distance(origin, ends[1]) + wp_distance(ends[1], goal));
}

/* Which shadow a corner casts in light that travels along `way`: 1 if it lies beside the first
 * wall, -1 beside the last, 0 if the light meets the obstacle instead. 2 is all around the corner:
 * it is winding, or the light comes along a wall with no thickness, from a side that cannot be
 * told. */
WP_INLINE int wp_shadow_of(const wp_reflex_vertex *corner, wp_fixed_point way)
{
    wp_int128 first = wp_cross(way, corner->first_wall);
    wp_int128 last = wp_cross(way, corner->last_wall);
    if ((first | last) == 0) {
        return wp_dot(way, corner->first_wall) < 0 || wp_reflex_vertex_is_winding(corner) ? 2 : 0;
    }
    return ((first < 0) & (last <= 0)) - ((last > 0) & (first >= 0));
}

/* A part of a shadow: a cone whose root is a vertex of the polygon that it enters. */
typedef void wp_shade(void *context, bool is_patched, const wp_interval *cone);

/* Spreads the shadow through the polygons around the corner, starting from its wall. */
WP_INLINE void wp_cast_shadow(const wp_navmesh *mesh, bool is_patched,
                              const wp_reflex_vertex *corner, uint32_t root, wp_fixed_point way,
                              int shadow, wp_shade *shade, wp_sight *sight, void *context)
{
    uint32_t half_edge = shadow > 0 ? corner->first_half_edge : corner->last_half_edge;
    uint32_t end = shadow > 0 ? corner->last_half_edge : corner->first_half_edge;
    while (true) {
        bool is_last = half_edge == end;
        const wp_half_edge *own = wp_half_edge_in(mesh, is_patched, half_edge);
        const wp_half_edge *before = wp_half_edge_in(mesh, is_patched, own->previous);
        const wp_half_edge *after = wp_half_edge_in(mesh, is_patched, own->next);
        wp_interval cone = {wp_way(corner->at, after->at), wp_way(corner->at, before->at),
                            own->previous, root};
        if (shadow == 1 && wp_cross(way, cone.left) >= 0) {
            is_last = true;
            cone.left = way;
        } else if (shadow == -1 && wp_cross(way, cone.right) <= 0) {
            is_last = true;
            cone.right = way;
        }
        if (wp_cross(cone.left, wp_way(corner->at, before->at)) == 0) {
            sight(context, before);
        }
        shade(context, is_patched, &cone);
        if (is_last) {
            return;
        }
        half_edge = shadow > 0 ? before->twin : wp_half_edge_in(mesh, is_patched, own->twin)->next;
    }
}
