#include "index/kinds.h"

#include "index/hub_labels/graph_index.h"
#include "index/landmarks/alt_index.h"
#include "index/subgoals/grid_index.h"
#include "index/visibility/mesh_index.h"

enum {
    MOST_TIERS = 2
};

/* The builders to try for each kind of space, with the fastest index first. */
static wp_index_build *const tiers[][MOST_TIERS] = {
    [WP_SPACE_GRID] = {wp_grid_index_build, wp_landmark_index_build},
    [WP_SPACE_MESH] = {wp_navmesh_index_build},
    [WP_SPACE_NETWORK] = {wp_graph_index_build},
};

wp_status wp_build_best_index(wp_index **index, wp_space_kind kind, const wp_space *space,
                              const wp_movement *movement, const wp_index_budget *budget)
{
    const wp_space *exact = NULL;
    WP_TRY(wp_space_exact(space, &exact));
    wp_status status = WP_NOT_INDEXED;
    for (size_t i = 0; i < MOST_TIERS && tiers[kind][i]; i++) {
        status = tiers[kind][i](index, exact, movement, budget);
        if (status != WP_NOT_INDEXED && status != WP_OVER_BUDGET) {
            break;
        }
    }
    return status;
}
