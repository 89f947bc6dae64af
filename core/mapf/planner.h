/* Multi-agent pathfinding (MAPF): paths for many agents, such that no two are at one node at once,
 * swap nodes, or cross diagonally.
 *
 * Like a search, a planner is start, step, result. Its steps find a first plan (lacam.h) and then,
 * for as long as the caller goes on, better ones (lns.h). The same seed gives the same plan after
 * the same number of expansions, however they are divided into steps. */
#pragma once

#include "mapf/lacam.h"
#include "mapf/lns.h"

#define WP_NO_AGENT SIZE_MAX

typedef enum wp_planner_stage {
    WP_PLANNER_SETTLING,
    WP_PLANNER_SEARCHING,
    WP_PLANNER_TRACING,
    WP_PLANNER_CANCELLING,
    WP_PLANNER_BOOKING,
    WP_PLANNER_IMPROVING,
} wp_planner_stage;

/* A planner points into itself, so it must not be moved. */
typedef struct wp_planner {
    /* For callers to read. */
    wp_fleet fleet;
    wp_outcome outcome;    /* WP_SEARCHING until there is a plan, or proof that there is none */
    size_t culprit;        /* an agent that cannot reach its goal even alone, or WP_NO_AGENT */
    bool has_lower_bound;  /* set once every agent is known to have a path */
    uint64_t lower_bound;  /* the sum of costs, if each agent were alone */
    uint64_t sum_of_costs; /* this and `itineraries` are set once there is a plan */
    wp_itinerary *itineraries;

    wp_planner_stage stage;
    size_t next; /* the agent that the stage has come to */
    size_t most_bytes;
    wp_lacam lacam;
    wp_lns lns;
    wp_itinerary *candidate; /* a plan that LaCAM has found, which may be better */
    uint64_t candidate_sum;
    uint64_t stall_limit; /* the count of expansions at which the stage is given up */
} wp_planner;

typedef struct wp_plan_options {
    wp_mapf_graph_kind kind;
    const wp_space *space; /* borrowed, as is what `movement` points to */
    wp_movement movement;
    size_t agent_count; /* no more than WP_NOBODY */
    uint64_t seed;
    size_t most_bytes; /* for the configurations that LaCAM remembers */
} wp_plan_options;

/* Its memory is in `arena`. Free it even after a failure. */
wp_status wp_planner_create(wp_planner *planner, const wp_plan_options *options, wp_arena *arena);

void wp_planner_free(wp_planner *planner);

/* Each agent must be given nodes from wp_mapf_graph_find. No two may share a start, or a goal. */
wp_status wp_planner_set_ends(wp_planner *planner, size_t agent, wp_node start, wp_node goal);

/* Returns early when it finds the first plan. After an error the planner can only be freed. */
wp_status wp_planner_step(wp_planner *planner, wp_budget budget);

/* Whether steps can do no more: there is no plan, or none can be cheaper. */
static inline bool wp_planner_is_done(const wp_planner *planner)
{
    return planner->outcome == WP_FOUND ? planner->sum_of_costs == planner->lower_bound
                                        : planner->outcome != WP_SEARCHING;
}

/* An expansion is a successor of a configuration, or a round of improvement. */
static inline uint64_t wp_planner_expanded(const wp_planner *planner)
{
    return planner->lacam.expanded + planner->lns.round_count;
}

/* An agent's position in the current configuration of the search for a first plan. */
wp_point wp_planner_position(const wp_planner *planner, size_t agent);

/* The tick at which the last agent arrives. There must be a plan. */
size_t wp_planner_makespan(const wp_planner *planner);
