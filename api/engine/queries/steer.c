#include "engine/queries/steer.h"

enum {
    WORK_PER_STEP = 128 /* some microseconds between looks at the clock */
};

/* An agent that only an avoided shape keeps from standing where it is walks out of that shape. */
static void send_out(const wp_query *query, wp_position position, double snap,
                     wp_crowd_agent *agent)
{
    const wp_space *whole = query->linked_space.space->ground;
    wp_location start = wp_locate(whole, position, WP_ANY_COMPONENT);
    bool is_snapped = wp_snap(whole, position, snap, &start);
    if (start.ground == WP_GROUND_WALKABLE &&
        wp_snap(query->space->ground, position, INFINITY, &agent->at)) {
        agent->is_leaving = true;
        agent->exit = agent->at.point;
        agent->at.point = is_snapped ? start.point : position.point;
    }
}

void wp_query_place_crowd_agent(const wp_query *query, const wp_steer_request *request,
                                wp_position position, wp_crowd_agent *agent)
{
    const wp_space *ground = query->space->ground;
    double snap = wp_number_or(&request->snap, wp_max(agent->radius, query->snap));
    agent->at = wp_locate(ground, position, WP_ANY_COMPONENT);
    if (agent->at.ground == WP_GROUND_WALKABLE && (query->filter.space_mask & WP_ON_GRID)) {
        agent->at.point = position.point;
    }
    wp_snap(ground, position, snap, &agent->at);
    if (agent->at.ground != WP_GROUND_WALKABLE && query->space != query->linked_space.space) {
        send_out(query, position, snap, agent);
    }
}

bool wp_query_start_crowd(wp_query *query, const wp_steer_request *request, wp_crowd_agent *agents,
                          size_t count, wp_crowd *crowd)
{
    wp_crowd_options options = {query->space->ground, query->filter.space_key.radius,
                                request->dt.number, request->horizon.number};
    return wp_query_check(query, wp_crowd_start(crowd, &options, agents, count, &query->arena));
}

wp_progress wp_query_steer(wp_query *query, const wp_slice *slice, uint64_t step_count,
                           wp_crowd *crowd)
{
    wp_progress progress = WP_ANSWERED;
    while (progress == WP_ANSWERED && crowd->step_count < step_count) {
        wp_crowd_advance(crowd, WORK_PER_STEP);
        if (crowd->step_count < step_count) {
            progress = wp_query_poll_clock(query, slice);
        }
    }
    return progress;
}
