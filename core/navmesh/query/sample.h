/* Random points, uniform over a mesh's area. */
#pragma once

#include "navmesh/navmesh.h"

/* Appends the points. It appends none if there is no area to draw from. */
wp_status wp_navmesh_sample_poly_points(const wp_navmesh *mesh, const wp_sampling *sampling,
                                        wp_poly_points *poly_points);

/* The `sample` method of a mesh. */
wp_status wp_navmesh_sample(const wp_space *space, const wp_sampling *sampling,
                            wp_positions *points);
