/* From points to places on a mesh. */
#pragma once

#include "base/containers/arena.h"
#include "navmesh/navmesh.h"

/* A point this near the mesh counts as on it, since a point of a slanting wall is rarely a fixed
 * point. */
#define WP_SLACK_STEPS 8.0

/* These three are methods of the space. They cannot tell a level's floors apart: see floors.h. */
wp_location wp_navmesh_locate(const wp_space *space, wp_point point, uint32_t component);
void wp_navmesh_nearest(const wp_space *space, wp_point point, uint32_t component,
                        wp_nearest *nearest);
double wp_navmesh_clearance(const wp_space *space, wp_point point);

/* A method of the space, and of a network on it. */
double wp_navmesh_allowance(const wp_space *space, wp_point point);

wp_location wp_navmesh_location(const wp_navmesh *mesh, wp_poly_point place);

/* The location of a position whose `nearest` place is within the allowance for rounding. Its point
 * is on the mesh, so that errors do not add up from one query to the next. */
wp_location wp_navmesh_take_back(const wp_navmesh *mesh, wp_position position,
                                 wp_poly_point nearest);

bool wp_polygon_holds(const wp_navmesh *mesh, uint32_t polygon, wp_fixed_point fixed_point);

/* Whether a point, in steps, is within so many of being inside each of the polygon's sides. */
bool wp_polygon_is_near(const wp_navmesh *mesh, uint32_t polygon, wp_point point, double steps);

/* The nearest point of its sides, in steps. */
wp_point wp_polygon_nearest(const wp_navmesh *mesh, uint32_t polygon, wp_point point);

/* A place in the polygon close to `near`, which is in steps and on or beside it. */
wp_poly_point wp_navmesh_settle(const wp_navmesh *mesh, uint32_t polygon, wp_point near);

/* A side that starts at the fixed point, or WP_NONE if that is no vertex of its polygon. */
uint32_t wp_navmesh_half_edge_from(const wp_navmesh *mesh, wp_poly_point place);

/* The sides that start at one vertex, counter-clockwise. Begin with `wp_fan_first`, and go on
 * until `wp_fan_next` gives WP_NONE. */
uint32_t wp_fan_first(const wp_navmesh *mesh, uint32_t half_edge);

static inline uint32_t wp_fan_next(const wp_navmesh *mesh, uint32_t half_edge, uint32_t first)
{
    uint32_t next = wp_half_edge_at(mesh, wp_half_edge_at(mesh, half_edge)->previous)->twin;
    return next == first ? WP_NONE : next;
}

/* The polygons that hold a place and are joined there: two on a side, or a fan at a vertex. */
typedef struct wp_holders {
    uint32_t *polygons;
    size_t count;
} wp_holders;

wp_status wp_navmesh_holders(const wp_navmesh *mesh, wp_poly_point place, wp_arena *arena,
                             wp_holders *holders);

/* All the polygons that hold a place on its own floor, whether or not they are joined there. */
wp_status wp_navmesh_all_holders(const wp_navmesh *mesh, wp_poly_point place, wp_arena *arena,
                                 wp_holders *holders);

static inline bool wp_holders_include(const wp_holders *holders, uint32_t polygon)
{
    for (size_t i = 0; i < holders->count; i++) {
        if (holders->polygons[i] == polygon) {
            return true;
        }
    }
    return false;
}
