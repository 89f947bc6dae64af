/* Following a straight line across a mesh, exactly. It may graze corners and run along walls.
 *
 * At a fork (see wp_side_starts_at_fork) the line may go on in several polygons. It takes one that
 * leads to its goal, and of those the one that is nearest to where it came from. */
#pragma once

#include "mesh/mesh.h"

typedef struct wp_ray {
    /* Set by the caller. */
    wp_place from;
    wp_spot to;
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
static inline void wp_ray_aim(wp_ray *ray, wp_place to)
{
    ray->to = to.at;
    ray->goal = to.polygon + 1;
}

/* Returns whether the line is clear, on whichever floor it ends. */
bool wp_mesh_cast(const wp_mesh *mesh, wp_ray *ray);

/* Aims the ray and casts it. Returns whether the line is clear and ends at that very place. */
bool wp_mesh_cast_to(const wp_mesh *mesh, wp_ray *ray, wp_place to);

/* A side that starts at the place, if that is a fork; or else WP_NONE. */
uint32_t wp_mesh_fork_at(const wp_mesh *mesh, wp_place place);

/* Where a ray that has been cast came to an end. */
wp_place wp_ray_end(const wp_mesh *mesh, const wp_ray *ray);

/* The spot to aim at from `from` for a point: its location's, if that is walkable. */
wp_spot wp_ray_target_at(const wp_mesh *mesh, wp_spot from, const wp_location *location,
                         wp_point point);

/* What a ray that has been cast towards `to` has met. */
wp_hit wp_ray_hit(const wp_mesh *mesh, const wp_ray *ray, wp_point to);

/* The ray between two points, cast. False if `from` is not walkable. */
bool wp_mesh_cast_between(const wp_mesh *mesh, wp_point from, wp_point to, wp_ray *ray);

/* A method of the space. */
wp_hit wp_mesh_raycast(const wp_space *space, const wp_movement *movement, wp_point from,
                       wp_point to);
