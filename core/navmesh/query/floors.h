/* A level's mesh, whose floors lie over one another: from positions to places on it. */
#pragma once

#include "geometry/polygon/offset.h"
#include "navmesh/navmesh.h"
#include "search/search.h"

/* What a mesh with a detail mesh has for its space's `floors`. */
extern const wp_floor_methods wp_navmesh_floors;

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

/* Appends a place to a list of points and, on a level, to their heights, which may be NULL. False
 * when memory runs out. */
bool wp_navmesh_list_poly_point(const wp_navmesh *mesh, wp_poly_point place, wp_points *points,
                                wp_heights *heights);

static inline bool wp_show_opened(const wp_navmesh *mesh, wp_observer *observer,
                                  wp_poly_point place)
{
    return wp_navmesh_list_poly_point(mesh, place, &observer->opened, &observer->opened_heights);
}

static inline bool wp_show_closed(const wp_navmesh *mesh, wp_observer *observer,
                                  wp_poly_point place)
{
    return wp_navmesh_list_poly_point(mesh, place, &observer->closed, &observer->closed_heights);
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
