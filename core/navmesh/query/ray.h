/* Follows a straight line across a mesh, exactly. The line may graze vertices and run along walls.
 *
 * At a fork (see wp_half_edge_starts_at_fork) the line may go on in several polygons. Of those that
 * lead to its goal, it takes the one nearest to the polygon that it came from. */
#pragma once

#include "navmesh/navmesh.h"

typedef struct wp_ray {
    /* Set by the caller. */
    wp_poly_point from;
    wp_fixed_point to;
    uint32_t goal;        /* 1 more than a polygon that it should end in or beside; 0 for any */
    const double *prices; /* by terrain; NULL if the cost is not wanted */
    /* May be NULL. It is called for each polygon that the line crosses. During the call, `polygon`
     * is that polygon and the member `fraction` is where the line entered it. */
    void (*pass)(struct wp_ray *ray, double fraction);

    uint32_t polygon; /* the last polygon that the line was in */
    uint32_t wall;    /* the edge that stopped it; WP_NONE if none did */
    double fraction;  /* the share of the line that it covered */
    double cost;      /* of the whole line, in steps; along a border, at the lesser price */
} wp_ray;

/* The polygon of `to` may be WP_NONE, if any floor will do. */
static inline void wp_ray_aim(wp_ray *ray, wp_poly_point to)
{
    ray->to = to.at;
    ray->goal = to.polygon + 1;
}

/* Returns whether the line is clear, on whichever floor it ends. */
bool wp_navmesh_cast(const wp_navmesh *mesh, wp_ray *ray);

/* Aims the ray and casts it. Returns whether the line is clear and ends on the floor of `to`. */
bool wp_navmesh_cast_to(const wp_navmesh *mesh, wp_ray *ray, wp_poly_point to);

/* A half-edge that starts at the point if the point is a fork, or else WP_NONE. */
uint32_t wp_navmesh_fork_at(const wp_navmesh *mesh, wp_poly_point point);

/* Where a ray that has been cast came to an end. */
wp_poly_point wp_ray_end(const wp_navmesh *mesh, const wp_ray *ray);

/* The lattice point to aim at from `from`, in order to head for `point`. If the point's location is
 * walkable, it is that location. */
wp_fixed_point wp_ray_target_at(const wp_navmesh *mesh, wp_fixed_point from,
                                const wp_location *location, wp_point point);
