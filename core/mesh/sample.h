/* Random points, uniform over a mesh's area. */
#pragma once

#include "mesh/mesh.h"

/* Appends the places: none, if there is no area to draw from. */
wp_status wp_mesh_sample_places(const wp_mesh *mesh, const wp_sampling *sampling,
                                wp_places *places);

/* The same, as methods of the space and of its floors. */
wp_status wp_mesh_sample(const wp_space *space, const wp_sampling *sampling, wp_points *points);
wp_status wp_mesh_sample_floors(const wp_space *space, const wp_sampling *sampling,
                                wp_points *points, wp_heights *heights);
