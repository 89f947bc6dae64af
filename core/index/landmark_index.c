#include "index/landmark_index.h"

#include "grid/jumps.h"
#include "grid/searches.h"
#include "grid/steps.h"
#include "index/landmark_table.h"

typedef struct landmark_index {
    wp_index index;
    wp_landmarks landmarks;
} landmark_index;

typedef struct guided {
    wp_grid_graph grid;
    wp_landmarks landmarks;
    const wp_height *goal;
    double (*plain_estimate)(const wp_graph *graph, wp_node node);
} guided;

WP_WIDE static double estimate(const wp_graph *graph, wp_node node)
{
    const guided *own = (const guided *)graph;
    const wp_height *heights = wp_landmarks_heights(&own->landmarks, node);
    return wp_max(wp_landmarks_bound(&own->landmarks, heights, own->goal),
                  own->plain_estimate(graph, node));
}

static wp_status start(const wp_index *index, wp_search *search)
{
    const wp_landmarks *landmarks = &((const landmark_index *)index)->landmarks;
    const wp_grid *grid = (const wp_grid *)search->space;
    /* The online search tries all the hexes that are equally near to a goal at once. */
    if (grid->frame.topology != WP_SQUARES && search->ties.count > 1) {
        return wp_search_go_online(search);
    }
    guided *own = wp_arena_allocate(&search->arena, 1, sizeof *own);
    WP_NEED(own);
    WP_TRY(wp_grid_graph_init(&own->grid, grid, search, NULL));
    if (search->algorithm == WP_ALGORITHM_JPS) {
        WP_TRY(wp_grid_use_jumps(&own->grid, &search->arena));
    } else {
        wp_grid_use_canonical_steps(&own->grid);
    }
    own->landmarks = *landmarks;
    own->goal = wp_landmarks_heights(landmarks, search->goal.index);
    own->plain_estimate = own->grid.graph.estimate;
    own->grid.graph.estimate = estimate;
    /* Rounded heights may close a node too soon, so it must be able to open again. */
    own->grid.graph.pruned = true;
    if (!own->grid.walker.can_prune && search->algorithm != WP_ALGORITHM_JPS &&
        !wp_walker_is_plain(&own->grid.walker)) {
        return wp_search_go_online(search);
    }
    return wp_best_first_start(search, &own->grid.graph);
}

static void destroy(wp_index *index)
{
    wp_landmarks_destroy(&((landmark_index *)index)->landmarks);
}

wp_status wp_landmark_index_build(wp_index **index, const wp_space *space,
                                  const wp_movement *movement, const wp_index_budget *budget)
{
    static const wp_index_methods methods = {.start = start, .destroy = destroy};
    const wp_grid *grid = (const wp_grid *)space;
    /* A path may end in a zone that stops, but not go on from there to a landmark. */
    WP_TRY(space->methods->start == wp_grid_start && !grid->zones ? WP_OK : WP_NOT_INDEXED);
    landmark_index *own = wp_index_create(sizeof *own, &methods, space, movement);
    WP_NEED(own);
    wp_index_budget left = *budget;
    wp_status status = wp_landmarks_create(&own->landmarks, grid, &own->index.movement, &left);
    wp_shared_add_bytes(own, status == WP_OK ? budget->bytes - left.bytes : 0);
    return wp_index_deliver(index, &own->index, status);
}
