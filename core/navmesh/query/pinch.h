/* Pinches: vertices where areas touch and are not joined.
 *
 * The coordinates of one do not say which area is meant. So a point that is given back to users is
 * kept just off a pinch, or an agent that stepped onto it could step off on the other side. */
#pragma once

#include "navmesh/query/ray.h"
#include "search/search.h"

bool wp_navmesh_is_pinch(const wp_navmesh *mesh, wp_poly_point place);

/* The place itself or, if that is a pinch or on a wall with no thickness, one a few steps into its
 * own polygon. */
wp_poly_point wp_navmesh_off_pinch(const wp_navmesh *mesh, wp_poly_point place);

/* A method of the space. */
bool wp_navmesh_is_ambiguous(const wp_space *space, const wp_location *location);

/* Casts the ray. From a pinch, it starts in whichever area takes it furthest. */
bool wp_navmesh_cast_from_any_area(const wp_navmesh *mesh, wp_ray *ray);

/* If an end of the search is at a pinch, and in clear line of the other from one of the areas
 * there, gives it to that area. A search with `goals` is left alone. */
void wp_navmesh_face_ends(const wp_navmesh *mesh, wp_search *search);
