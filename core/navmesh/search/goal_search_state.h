/* The state that a search on a mesh needs if it has goals or links, whatever its algorithm. */
#pragma once

#include "navmesh/search/goal_candidates.h"
#include "navmesh/search/polyanya_multi.h"

/* A reference-counted object, which the search holds. */
typedef struct wp_goal_search_state {
    wp_goal_region region; /* just the search's `goal`, if it has no goals */
    wp_goal_candidates candidates;
    wp_polyanya_multi multi; /* for polyanya_goals.c */
    void *owner;             /* for corridor_astar.c */
    size_t declared_bytes;
} wp_goal_search_state;

static inline bool wp_needs_goal_search(const wp_search *search)
{
    return search->options.goals || search->options.movement.offmesh_links;
}

wp_status wp_goal_search_state_create(wp_goal_search_state **created, const wp_navmesh *mesh,
                                      wp_search *search);

/* Call this after each step, so that the pool can count the memory. */
void wp_goal_search_state_declare_memory(wp_goal_search_state *goal_state);
