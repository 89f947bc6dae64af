/* The bounds on a build: how large its result may be, and whether it is still wanted. */
#pragma once

#include <stddef.h>

#include "base/cancel.h"

typedef struct wp_build {
    const wp_cancel *cancel; /* may be NULL */
    size_t max_grid_cells;
    size_t max_mesh_vertices;
    size_t max_network_edges;
    size_t max_bake_work;       /* see level/bake_plan.h */
    const struct wp_team *team; /* may be NULL; see parallel.h */
} wp_build;
