/* Bounds on work whose amount the input decides: how large a build's result may be, how much
 * work it may do, and whether it is still wanted. */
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

/* Pays for work before it is done. A budget is counted in cells, or in whatever takes as long as
 * visiting a cell. */
static inline wp_status wp_spend(size_t *budget, size_t amount)
{
    if (amount > *budget) {
        return WP_OVER_BUDGET;
    }
    *budget -= amount;
    return WP_OK;
}
