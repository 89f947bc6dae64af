#include "query/flooding.h"

#include "query/progress.h"

bool wp_begin_flood(wp_query *query, const wp_space *space, wp_direction direction,
                    const wp_point_list *wanted)
{
    wp_flood_options options = {query->agent.movement, direction, query->goals,
                                wp_number_or(&query->arguments->max_cost, INFINITY)};
    if (direction == WP_FORWARD) {
        options.max_cost = wp_max(options.max_cost - wp_query_cost_out(query), 0);
    }
    if (wanted) {
        options.wanted = wanted->points;
        options.wanted_count = wanted->count;
    }
    wp_running_flood_free(&query->running, &query->job->api->catalog.cache);
    return wp_check(query->problem, space->methods->flood(space, &options, &query->running.flood));
}

bool wp_begin_flood_at(wp_query *query, const wp_space *space, const wp_location *source,
                       wp_direction direction, const wp_point_list *wanted)
{
    wp_target target = {wp_point_shape(wp_position_of(source))};
    return wp_query_set_goals(query, &(wp_goals_plan){&target, 1}) &&
           wp_begin_flood(query, space, direction, wanted);
}

wp_progress wp_run_flood(wp_query *query, const wp_slice *slice)
{
    const wp_flood *flood = query->running.flood;
    wp_progress progress = WP_ANSWERED;
    while (progress == WP_ANSWERED && !flood->is_done) {
        uint64_t due = flood->observer ? wp_expansions_due(query) : UINT64_MAX;
        if (due == 0) {
            break;
        }
        if (!wp_check(query->problem, wp_running_flood_step(
                                          &query->running, &query->job->api->catalog.cache, due))) {
            return WP_FAILED;
        }
        progress = flood->is_done ? WP_ANSWERED : wp_query_mind_time(query, slice);
    }
    return progress;
}
