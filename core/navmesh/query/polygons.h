/* Points against polygons: which polygons hold a point, and how high the surface is there.
 *
 * The other queries are built on these. Coordinates are in lattice steps unless a comment says
 * otherwise, and heights are in the map's units. */
#pragma once

#include "base/containers/arena.h"
#include "navmesh/navmesh.h"

/* A point this near to the mesh counts as on it, since a point of a slanting wall is rarely a
 * lattice point. */
#define WP_SLACK_STEPS 8.0

wp_location wp_navmesh_location(const wp_navmesh *mesh, wp_poly_point point);

bool wp_polygon_holds(const wp_navmesh *mesh, uint32_t polygon, wp_fixed_point at);

/* Whether a point is inside each edge of the polygon, or at most `steps` outside it. */
bool wp_polygon_is_near(const wp_navmesh *mesh, uint32_t polygon, wp_point point, double steps);

/* The nearest point on the polygon's edges. */
wp_point wp_polygon_nearest(const wp_navmesh *mesh, uint32_t polygon, wp_point point);

/* Rounds `near`, which is in or beside the polygon, to a lattice point that the polygon holds. */
wp_poly_point wp_navmesh_settle(const wp_navmesh *mesh, uint32_t polygon, wp_point near);

/* The half-edge of the point's polygon that starts at the point, or WP_NONE if the point is not one
 * of its vertices. */
uint32_t wp_navmesh_half_edge_from(const wp_navmesh *mesh, wp_poly_point point);

typedef struct wp_polygon_list {
    uint32_t *polygons;
    size_t count;
} wp_polygon_list;

/* Lists the polygons that hold a point and are joined there: two on an edge, or a vertex's fan. */
wp_status wp_navmesh_incident(const wp_navmesh *mesh, wp_poly_point point, wp_arena *arena,
                              wp_polygon_list *incident);

/* Calls `visit` with each polygon that wp_navmesh_incident would list, without allocating. */
void wp_navmesh_visit_incident(const wp_navmesh *mesh, wp_poly_point point,
                               void (*visit)(void *context, uint32_t polygon), void *context);

/* All the polygons that hold a point on its own floor, whether or not they are joined there. */
wp_status wp_navmesh_all_incident(const wp_navmesh *mesh, wp_poly_point point, wp_arena *arena,
                                  wp_polygon_list *incident);

static inline bool wp_polygon_list_has(const wp_polygon_list *incident, uint32_t polygon)
{
    for (size_t i = 0; i < incident->count; i++) {
        if (incident->polygons[i] == polygon) {
            return true;
        }
    }
    return false;
}

/* Whether two polygons that hold the same point are joined at it. */
bool wp_navmesh_joins(const wp_navmesh *mesh, wp_poly_point point, uint32_t other_polygon);

/* The height of the surface at a point. It is 0 on a flat mesh. */
static inline double wp_navmesh_height(const wp_navmesh *mesh, wp_poly_point point)
{
    return mesh->detail_mesh ? wp_detail_mesh_height(mesh->detail_mesh,
                                                     wp_polygon_at(mesh, point.polygon)->origin,
                                                     wp_lattice_point(&mesh->lattice, point.at))
                             : 0;
}

static inline wp_position wp_navmesh_position(const wp_navmesh *mesh, wp_poly_point point)
{
    return (wp_position){wp_lattice_point(&mesh->lattice, point.at),
                         wp_navmesh_height(mesh, point)};
}

/* Whether the polygon `other`, which holds the point in plan view, holds it on the same floor. The
 * two polygons need not be joined there. */
bool wp_navmesh_shares_point(const wp_navmesh *mesh, wp_poly_point point, uint32_t other);

/* How far a polygon of a level is above or below a volume. It is 0 on the volume's floor. */
static inline double wp_floor_gap(const wp_navmesh *level, uint32_t polygon, wp_volume volume)
{
    return wp_detail_mesh_gap(level->detail_mesh, wp_polygon_at(level, polygon)->origin, volume);
}

/* The heights that count as within `distance` of a position. */
wp_band wp_band_around(const wp_navmesh *level, double height, double distance);
