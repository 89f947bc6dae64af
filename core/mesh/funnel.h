/* The shortest way along a corridor of polygons. */
#pragma once

#include "mesh/mesh.h"

/* The corridor is the sides that it passes through, each as the polygon entered has it. Appends
 * the turns after `from`, ending with `to`. */
wp_status wp_funnel(const wp_mesh *mesh, wp_place from, const uint32_t *entries, size_t count,
                    wp_place to, wp_places *turns);
