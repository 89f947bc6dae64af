#include "navmesh/search/goal_search_state.h"

static void destroy_state(void *piece)
{
    wp_goal_search_state *goal_state = piece;
    wp_goal_region_destroy(&goal_state->region);
    wp_goal_candidates_destroy(&goal_state->candidates);
    wp_polyanya_multi_destroy(&goal_state->multi);
}

wp_status wp_goal_search_state_create(wp_goal_search_state **created, const wp_navmesh *mesh,
                                      wp_search *search)
{
    wp_goal_search_state *goal_state = wp_ref_create(sizeof *goal_state, destroy_state);
    WP_TRY_ALLOC(goal_state);
    wp_ref_release(search->retained);
    search->retained = *created = goal_state;
    goal_state->candidates.region = &goal_state->region;
    if (search->options.goals) {
        return wp_goal_region_create(&goal_state->region, mesh, search->options.goals);
    }
    const wp_goals *goals = NULL;
    wp_target target = {wp_point_shape(wp_position_of(&search->goal))};
    WP_TRY(wp_goals_create(&goals, &(wp_goals_plan){&target, 1}, &mesh->space));
    wp_status status = wp_goal_region_create(&goal_state->region, mesh, goals);
    wp_ref_release(goals);
    return status;
}

void wp_goal_search_state_declare_memory(wp_goal_search_state *goal_state)
{
    size_t bytes = wp_goal_region_held_bytes(&goal_state->region) +
                   wp_goal_candidates_held_bytes(&goal_state->candidates) +
                   WP_ARRAY_BYTES(&goal_state->multi.slots);
    wp_ref_add_bytes(goal_state, bytes - goal_state->declared_bytes);
    goal_state->declared_bytes = bytes;
}
