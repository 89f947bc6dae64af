/* What can be seen from a spot, polygon by polygon.
 *
 * The view through a side is a cone between two rays. In the next polygon it falls on some of the
 * far sides, and each of those narrows it into a new cone. Every ray points at a vertex, or
 * straight away from one, so all of it is exact. A cone always has some width, and includes its
 * two rays. (Bungiu et al., "Efficient Computation of Visibility Polygons", 2014.) */
#pragma once

#include "mesh/mesh.h"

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
