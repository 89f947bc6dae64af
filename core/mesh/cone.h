/* What can be seen from a spot, polygon by polygon.
 *
 * The view through a side is a cone between two rays. In the next polygon it falls on some of the
 * far sides, and each of those narrows it into a new cone. Every ray points at a vertex, or
 * straight away from one, so all of it is exact. A cone always has some width, and includes its
 * two rays. (Bungiu et al., "Efficient Computation of Visibility Polygons", 2014.) */
#pragma once

#include "mesh/locate.h"

typedef struct wp_cone {
    wp_spot right; /* the ways of the rays, from the root */
    wp_spot left;
    uint32_t entry; /* the side that it comes in by, as the polygon entered has it */
    uint32_t root;  /* the caller's name for where it is seen from */
} wp_cone;

/* `way` is from the root. */
WP_INLINE bool wp_cone_includes(const wp_cone *cone, wp_spot way)
{
    return wp_cross(cone->right, way) >= 0 && wp_cross(cone->left, way) <= 0;
}

/* The cone falls on `side`, which may be a wall, between these rays. */
typedef void wp_fall(void *context, const wp_side *side, wp_spot right, wp_spot left);

/* The vertex where `side` starts is in the cone. */
typedef void wp_sight(void *context, const wp_side *side);

/* Spreads a cone across the polygon that it enters. The entry's own two vertices are not sighted.
 * The root may also be a vertex of the polygon: the entry is then the side that ends there. */
WP_INLINE void wp_cone_spread(const wp_mesh *mesh, bool is_coarse, const wp_cone *cone,
                              wp_spot root, wp_fall *fall, wp_sight *sight, void *context)
{
    const wp_side *entry = wp_side_in(mesh, is_coarse, cone->entry);
    const wp_side *side = wp_side_in(mesh, is_coarse, entry->next);
    const wp_side *next = wp_side_in(mesh, is_coarse, side->next);
    /* The far sides run from right to left. First come those that the cone misses. */
    for (wp_int128 left; (left = wp_cross(cone->right, wp_way(root, next->at))) <= 0;) {
        if (left == 0) {
            sight(context, next);
        }
        side = next;
        next = wp_side_in(mesh, is_coarse, next->next);
    }
    wp_spot right = cone->right;
    wp_int128 beyond = 0;
    for (wp_spot way; way = wp_way(root, next->at), (beyond = wp_cross(cone->left, way)) < 0;) {
        fall(context, side, right, way);
        sight(context, next);
        right = way;
        side = next;
        next = wp_side_in(mesh, is_coarse, next->next);
    }
    fall(context, side, right, cone->left);
    while (beyond == 0 && next != entry) {
        sight(context, next);
        next = wp_side_in(mesh, is_coarse, next->next);
        beyond = wp_cross(cone->left, wp_way(root, next->at));
    }
}

/* The same for all that a spot sees of a polygon that holds it. */
WP_INLINE void wp_cone_radiate(const wp_mesh *mesh, wp_place place, wp_fall *fall, wp_sight *sight,
                               void *context)
{
    WP_SIDES_EACH (i, mesh, place.polygon) {
        const wp_side *side = wp_side_at(mesh, i);
        wp_spot right = wp_way(place.at, side->at);
        wp_spot left = wp_way(place.at, wp_side_end(mesh, side));
        sight(context, side);
        if (wp_cross(right, left) > 0) {
            fall(context, side, right, left);
        }
    }
}

/* The points of a cone's side that its two rays pass through, from the root. */
WP_INLINE void wp_cone_ends(const wp_mesh *mesh, const wp_cone *cone, wp_spot root,
                            wp_point ends[2])
{
    const wp_side *side = wp_side_at(mesh, cone->entry);
    wp_point origin = {0, 0};
    wp_point a = wp_spot_point(wp_way(root, side->at));
    wp_point b = wp_spot_point(wp_way(root, wp_side_end(mesh, side)));
    const wp_point rays[] = {wp_spot_point(cone->right), wp_spot_point(cone->left)};
    for (size_t i = 0; i < 2; i++) {
        double a_left = wp_twice_area(origin, rays[i], a);
        double b_left = wp_twice_area(origin, rays[i], b);
        ends[i] =
            wp_between(a, b, a_left > b_left ? wp_clamp(a_left / (a_left - b_left), 0, 1) : 0);
    }
}

/* A place for showing where a cone has got to. */
static inline wp_place wp_cone_middle(const wp_mesh *mesh, const wp_cone *cone, wp_spot root)
{
    wp_point ends[2];
    wp_cone_ends(mesh, cone, root, ends);
    wp_spot middle = wp_spot_near(wp_between(ends[0], ends[1], 0.5));
    wp_point near = wp_spot_point((wp_spot){root.x + middle.x, root.y + middle.y});
    return wp_mesh_settle(mesh, wp_side_at(mesh, cone->entry)->polygon, near);
}

/* The shortest way from the root to a point by way of a cone's `ends`. All are from the root. */
WP_INLINE double wp_way_through(const wp_point ends[2], wp_point goal)
{
    wp_point origin = {0, 0};
    wp_point along = {ends[1].x - ends[0].x, ends[1].y - ends[0].y};
    double near_side = wp_twice_area(ends[0], ends[1], goal);
    wp_point aim = goal;
    if (near_side > 0) {
        /* A goal on the root's side is as far, by way of the side, as its mirror image. */
        double share = 2 * near_side / (along.x * along.x + along.y * along.y);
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
WP_INLINE int wp_shadow_of(const wp_corner *corner, wp_spot way)
{
    wp_int128 first = wp_cross(way, corner->first_wall);
    wp_int128 last = wp_cross(way, corner->last_wall);
    if ((first | last) == 0) {
        return wp_dot(way, corner->first_wall) < 0 || wp_corner_is_winding(corner) ? 2 : 0;
    }
    return ((first < 0) & (last <= 0)) - ((last > 0) & (first >= 0));
}

/* A part of a shadow: a cone whose root is a vertex of the polygon that it enters. */
typedef void wp_shade(void *context, bool is_coarse, const wp_cone *cone);

/* Spreads the shadow through the polygons around the corner, starting from its wall. */
WP_INLINE void wp_cast_shadow(const wp_mesh *mesh, bool is_coarse, const wp_corner *corner,
                              uint32_t root, wp_spot way, int shadow, wp_shade *shade,
                              wp_sight *sight, void *context)
{
    uint32_t side = shadow > 0 ? corner->first_side : corner->last_side;
    uint32_t end = shadow > 0 ? corner->last_side : corner->first_side;
    while (true) {
        bool is_last = side == end;
        const wp_side *own = wp_side_in(mesh, is_coarse, side);
        const wp_side *before = wp_side_in(mesh, is_coarse, own->previous);
        const wp_side *after = wp_side_in(mesh, is_coarse, own->next);
        wp_cone cone = {wp_way(corner->at, after->at), wp_way(corner->at, before->at),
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
        shade(context, is_coarse, &cone);
        if (is_last) {
            return;
        }
        side = shadow > 0 ? before->twin : wp_side_in(mesh, is_coarse, own->twin)->next;
    }
}
