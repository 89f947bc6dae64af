#include "navmesh/search/goal_search_state.h"

static void end_quest(void *piece)
{
    wp_goal_search_state *quest = piece;
    wp_goal_region_destroy(&quest->aim);
    wp_goal_candidates_destroy(&quest->sites);
    wp_polyanya_multi_destroy(&quest->wave);
}

wp_status wp_goal_search_state_create(wp_goal_search_state **created, const wp_navmesh *mesh,
                                      wp_search *search)
{
    wp_goal_search_state *quest = wp_ref_create(sizeof *quest, end_quest);
    WP_TRY_ALLOC(quest);
    wp_ref_release(search->piece);
    search->piece = *created = quest;
    quest->sites.aim = &quest->aim;
    if (search->options.goals) {
        return wp_goal_region_create(&quest->aim, mesh, search->options.goals);
    }
    const wp_goals *goals = NULL;
    wp_target target = {wp_point_shape(wp_position_of(&search->goal))};
    WP_TRY(wp_goals_create(&goals, &(wp_goals_plan){&target, 1}, &mesh->space));
    wp_status status = wp_goal_region_create(&quest->aim, mesh, goals);
    wp_ref_release(goals);
    return status;
}

void wp_goal_search_state_declare_memory(wp_goal_search_state *quest)
{
    size_t bytes = wp_goal_region_held_bytes(&quest->aim) +
                   wp_goal_candidates_held_bytes(&quest->sites) +
                   WP_ARRAY_BYTES(&quest->wave.slots);
    wp_ref_add_bytes(quest, bytes - quest->declared_bytes);
    quest->declared_bytes = bytes;
}
