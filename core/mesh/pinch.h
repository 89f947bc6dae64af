/* Pinches: vertices where areas touch and are not joined.
 *
 * The coordinates of one do not say which area is meant. So a point that is given back to users is
 * kept just off a pinch, or an agent that stepped onto it could step off on the other side. */
#pragma once

#include "mesh/ray.h"
#include "search/search.h"

/* Whether two polygons that hold one spot are joined there. */
bool wp_mesh_joins(const wp_mesh *mesh, wp_place place, uint32_t other_polygon);

/* The place itself or, if that is a pinch, one a few steps into its own polygon. */
wp_place wp_mesh_off_pinch(const wp_mesh *mesh, wp_place place);

/* Methods of the space. */
wp_position wp_mesh_secure(const wp_space *space, wp_position position);
bool wp_mesh_is_ambiguous(const wp_space *space, const wp_location *location);

/* Casts the ray. From a pinch, it starts in whichever area takes it furthest. */
bool wp_mesh_cast_from_any_area(const wp_mesh *mesh, wp_ray *ray);

/* If an end of the search is at a pinch, and in clear line of the other from one of the areas
 * there, gives it to that area. A search with `goals` is left alone. */
void wp_mesh_face_ends(const wp_mesh *mesh, wp_search *search);
