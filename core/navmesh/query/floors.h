/* A level's mesh, whose floors lie over one another: from positions to places on it. */
#pragma once

#include "geometry/polygon/offset.h"
#include "navmesh/navmesh.h"
#include "search/search.h"

/* A level's forms of the methods of a space. The `distance` of `found` bounds the way to where the
 * position would be located. */
wp_location wp_floors_locate(const wp_space *space, wp_position position, uint32_t component);
void wp_floors_nearest(const wp_space *space, wp_position position, uint32_t component,
                       wp_nearest *found);
double wp_floors_clearance(const wp_space *space, const wp_location *location);
wp_hit wp_floors_raycast(const wp_space *space, wp_position from, wp_position to);
wp_position wp_floors_slide(const wp_space *space, const wp_location *from, wp_position to);

/* Of the surface at a place; 0 on a flat mesh. */
static inline double wp_navmesh_height(const wp_navmesh *mesh, wp_poly_point place)
{
    return mesh->detail_mesh ? wp_detail_mesh_height(mesh->detail_mesh,
                                                     wp_polygon_at(mesh, place.polygon)->origin,
                                                     wp_lattice_point(&mesh->lattice, place.at))
                             : 0;
}

static inline wp_position wp_navmesh_position(const wp_navmesh *mesh, wp_poly_point place)
{
    return (wp_position){wp_lattice_point(&mesh->lattice, place.at),
                         wp_navmesh_height(mesh, place)};
}

static inline bool wp_show_opened(const wp_navmesh *mesh, wp_observer *observer,
                                  wp_poly_point place)
{
    return WP_PUSH(&observer->opened, wp_navmesh_position(mesh, place));
}

static inline bool wp_show_closed(const wp_navmesh *mesh, wp_observer *observer,
                                  wp_poly_point place)
{
    return WP_PUSH(&observer->closed, wp_navmesh_position(mesh, place));
}

/* Whether another polygon that holds a place's fixed point has that very point, and not one on
 * another floor. It need not be joined there. */
bool wp_navmesh_shares_point(const wp_navmesh *mesh, wp_poly_point place, uint32_t other);

/* How far a polygon of a level is above or below a volume. 0 puts it on the volume's floor. */
static inline double wp_floor_gap(const wp_navmesh *level, uint32_t polygon, wp_volume volume)
{
    return wp_detail_mesh_gap(level->detail_mesh, wp_polygon_at(level, polygon)->origin, volume);
}

/* How far an obstacle is felt on a level, whose walls have the radius in them; 0 on a flat mesh. */
static inline double wp_baked_reach(const wp_navmesh *mesh)
{
    return mesh->detail_mesh ? WP_RADIUS_REACH * mesh->detail_mesh->agent.radius : 0;
}

/* The heights that count as within `distance` of a position. */
wp_band wp_band_around(const wp_navmesh *level, double height, double distance);
