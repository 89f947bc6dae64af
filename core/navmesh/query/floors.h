/* Queries on a level's mesh, whose floors lie over one another. The height of a position picks its
 * floor. */
#pragma once

#include "geometry/polygon/offset.h"
#include "navmesh/query/polygons.h"
#include "search/search.h"

/* These are a level's forms of the methods of a space. The `distance` of `found` bounds the
 * distance to where the position would be located. */
wp_location wp_floors_locate(const wp_space *space, wp_position position, uint32_t component);
void wp_floors_nearest(const wp_space *space, wp_position position, uint32_t component,
                       wp_nearest *found);
double wp_floors_clearance(const wp_space *space, const wp_location *location);
wp_hit wp_floors_raycast(const wp_space *space, wp_position from, wp_position to);
wp_position wp_floors_slide(const wp_space *space, const wp_location *from, wp_position to);

/* How far from an obstacle a level is carved, since its walls already allow for the radius. It is 0
 * on a flat mesh. */
static inline double wp_baked_reach(const wp_navmesh *mesh)
{
    return mesh->detail_mesh ? WP_RADIUS_REACH * mesh->detail_mesh->agent.radius : 0;
}
