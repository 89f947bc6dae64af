/* Following a straight line across a mesh, exactly. It may graze corners and run along walls.
 *
 * At a fork (see wp_half_edge_starts_at_fork) the line may go on in several polygons. It takes one
 * that leads to its goal, and of those the one that is nearest to where it came from. */
#pragma once

#include "navmesh/navmesh.h"

typedef struct wp_ray {
    /* Set by the caller. */
    wp_poly_point from;
    wp_fixed_point to;
    uint32_t goal;        /* 1 more than a polygon that it should end in or beside; 0 for any */
    const double *prices; /* by terrain; NULL if the cost is not wanted */
    /* May be NULL. It is told of each polygon that the line goes through, while `polygon` is that
     * and `fraction` is where it came in. */
    void (*pass)(struct wp_ray *ray, double fraction);

    uint32_t polygon; /* the last that it was in */
    uint32_t wall;    /* the side that stopped it; WP_NONE if none did */
    double fraction;  /* how much of the way it went */
    double cost;      /* of the whole way, in steps. Along a border the lesser price counts */
} wp_ray;

/* The polygon of `to` may be WP_NONE, if any floor will do. */
static inline void wp_ray_aim(wp_ray *ray, wp_poly_point to)
{
    ray->to = to.at;
    ray->goal = to.polygon + 1;
}

/* Returns whether the line is clear, on whichever floor it ends. */
bool wp_navmesh_cast(const wp_navmesh *mesh, wp_ray *ray);

/* Aims the ray and casts it. Returns whether the line is clear and ends at that very place. */
bool wp_navmesh_cast_to(const wp_navmesh *mesh, wp_ray *ray, wp_poly_point to);

/* A side that starts at the place, if that is a fork; or else WP_NONE. */
uint32_t wp_navmesh_fork_at(const wp_navmesh *mesh, wp_poly_point place);

/* Where a ray that has been cast came to an end. */
wp_poly_point wp_ray_end(const wp_navmesh *mesh, const wp_ray *ray);

/* The fixed point to aim at from `from` for a point: its location's, if that is walkable. */
wp_fixed_point wp_ray_target_at(const wp_navmesh *mesh, wp_fixed_point from,
                                const wp_location *location, wp_point point);
