/* From painted triangles to few, large convex polygons. */
#pragma once

#include "geometry/overlay.h"
#include "mesh/mesh.h"

/* Adds the polygons to an empty mesh, and joins them. The overlay is fit only to be freed. */
wp_status wp_mesh_merge(wp_mesh *mesh, wp_overlay *overlay);
