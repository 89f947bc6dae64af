/* A level as it was modelled: triangles, from which its navmesh is baked. */
#pragma once

#include "base/status.h"
#include "geometry/position.h"

typedef struct wp_bake_options {
    double agent_height;
    double max_climb;
    double max_slope_degrees;
    double voxel_size; /* a narrower crack is bridged, and a narrower island dropped */
} wp_bake_options;

/* A zeroed one is empty. */
typedef struct wp_model {
    wp_positions vertices;
    wp_indices corners; /* three for each triangle: counter-clockwise, seen from outside */
    wp_up up;           /* which settles the handedness */
    wp_bake_options options;
} wp_model;

void wp_model_free(wp_model *model);

/* The bounds of the model's triangles. */
wp_volume wp_model_volume(const wp_model *model);

/* A reference-counted model, which all versions of a map share. It is kept for exports. */
typedef struct wp_scenery {
    wp_model model;
} wp_scenery;

/* The scenery takes over the model. */
wp_status wp_scenery_create(const wp_scenery **created, wp_model *model);
