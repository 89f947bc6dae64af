/* The plan query: paths for many agents that never collide.
 *
 * The agents are added one at a time, since there may be too many to place in one slice. */
#pragma once

#include "engine/queries/query.h"
#include "mapf/planner.h"

typedef struct wp_plan_request {
    wp_query_options common;
    wp_argument agents, improve_ms, snap;
} wp_plan_request;

typedef struct wp_plan_result {
    const wp_planner *planner; /* with its itineraries, if a plan has been found */
    wp_outcome outcome;        /* WP_SEARCHING if there is none yet */
    size_t culprit;            /* the agent to blame for a failure, or WP_NO_AGENT */
    bool is_final;             /* the planner is to take no more steps */
    bool is_refused; /* the outcome was known from the ends alone, so the planner never ran */
} wp_plan_result;

/* Two agents with the same start, or the same goal. */
typedef struct wp_plan_clash {
    uint32_t agents[2];
    bool is_of_goals;
    wp_point point;
} wp_plan_clash;

bool wp_query_begin_plan(wp_query *query, const wp_plan_request *request, size_t agent_count);

/* Gives an agent its start and its goal. */
wp_status wp_query_place_plan_agent(wp_query *query, size_t agent, const wp_point ends[2]);

/* Once all have been placed: returns whether there is a clash, and if so describes the first. */
bool wp_query_find_plan_clash(wp_query *query, wp_plan_clash *clash);

/* Plans on until the result is final, or the planner has come to so many expansions. */
wp_progress wp_query_plan(wp_query *query, const wp_plan_request *request, const wp_slice *slice,
                          uint64_t until_expanded);

wp_plan_result wp_query_plan_result(const wp_query *query);
