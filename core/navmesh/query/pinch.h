/* A pinch is a vertex where areas touch but are not joined.
 *
 * The coordinates of a pinch do not say which area is meant. So a point that is returned to users
 * is kept just off a pinch. Otherwise an agent that stepped onto the pinch could step off it into
 * the other area. */
#pragma once

#include "navmesh/query/ray.h"
#include "search/search.h"

bool wp_navmesh_is_pinch(const wp_navmesh *mesh, wp_poly_point point);

/* The point itself or, if that is a pinch or on a wall with no thickness, one a few steps into its
 * own polygon. */
wp_poly_point wp_navmesh_off_pinch(const wp_navmesh *mesh, wp_poly_point point);

/* The `is_ambiguous` method of a mesh. */
bool wp_navmesh_is_ambiguous(const wp_space *space, const wp_location *location);

/* Casts the ray. A ray from a pinch starts in whichever area takes it furthest. */
bool wp_navmesh_cast_from_any_area(const wp_navmesh *mesh, wp_ray *ray);

/* If an end of the search is at a pinch, and one of the areas there has a clear line to the other
 * end, this moves the end into that area. A search with `goals` is left alone. */
void wp_navmesh_face_ends(const wp_navmesh *mesh, wp_search *search);
