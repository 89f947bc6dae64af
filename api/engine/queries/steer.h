/* The steer query: moves a crowd on by some steps.
 *
 * The agents are placed one at a time, since there may be too many for one slice. The result is the
 * crowd itself, whose agents have moved. */
#pragma once

#include "crowd/crowd.h"
#include "engine/queries/query.h"

typedef struct wp_steer_request {
    wp_query_options common;
    wp_argument agents, dt, steps, horizon, snap;
} wp_steer_request;

/* Sets where an agent stands. Its radius must be set. If no walkable ground is near enough, its
 * location says so. */
void wp_query_place_crowd_agent(const wp_query *query, const wp_steer_request *request,
                                wp_position position, wp_crowd_agent *agent);

/* Starts a crowd of agents that have all been placed. Its memory is the query's. */
bool wp_query_start_crowd(wp_query *query, const wp_steer_request *request, wp_crowd_agent *agents,
                          size_t count, wp_crowd *crowd);

/* Moves the crowd on until it has taken so many steps in all. */
wp_progress wp_query_steer(wp_query *query, const wp_slice *slice, uint64_t step_count,
                           wp_crowd *crowd);
