#include "engine/queries/query.h"

static wp_status ask_whether_to_stop(const wp_cancel *cancel)
{
    const wp_query *query = WP_CONTAINER(cancel, wp_query, cancel);
    if (query->host->now_ns() >= query->deadline_ns) {
        return WP_OUT_OF_TIME;
    }
    return wp_cancel_poll(query->is_abandoned);
}

void wp_query_restart(wp_query *query)
{
    if (query->state && query->discard) {
        query->discard(query->state);
    }
    query->state = NULL;
    if (query->running.flood) {
        wp_running_flood_free(&query->running, query->cache);
    }
    wp_ref_release(query->goals);
    query->goals = NULL;
    wp_arena_reset(&query->arena);
    query->cancel.ask = ask_whether_to_stop;
    query->status = WP_OK;
    query->has_begun = query->is_searching = query->has_overlay = false;
    query->space = NULL;
    query->ways_out = NULL;
}

void wp_query_free(wp_query *query)
{
    wp_query_restart(query);
    wp_search_return(query->search);
    query->search = NULL;
    wp_query_view_free(&query->view);
    wp_arena_free(&query->arena);
    WP_ARRAY_FREE(&query->observer.closed);
    WP_ARRAY_FREE(&query->observer.opened);
    wp_query_filter_free(&query->filter);
}

wp_progress wp_query_poll_clock(wp_query *query, const wp_slice *slice)
{
    uint64_t now_ns = slice->now_ns();
    if (now_ns >= query->deadline_ns) {
        return wp_query_conclude(query, WP_OUT_OF_TIME);
    }
    return wp_query_should_pause(query, slice, now_ns) ? WP_PAUSED : WP_ANSWERED;
}

void *wp_query_allocate(wp_query *query, size_t count, size_t size)
{
    void *items = wp_arena_allocate(&query->arena, count, size);
    if (!items) {
        query->status = WP_NO_MEMORY;
    }
    return items;
}

void *wp_query_create_state(wp_query *query, size_t size, void (*discard)(void *state))
{
    WP_ASSERT(!query->state);
    query->state = wp_query_allocate(query, 1, size);
    query->discard = discard;
    return query->state ? memset(query->state, 0, size) : NULL;
}

wp_search *wp_query_borrow_search(wp_query *query)
{
    if (!query->search) {
        query->search = wp_search_borrow(query->searches);
    }
    if (!query->search) {
        query->status = WP_NO_MEMORY;
    }
    return query->search;
}

wp_path_options wp_query_path_options(const wp_query *query, wp_position from, wp_position to)
{
    WP_ASSERT(query->space);
    wp_path_options options = wp_default_path_options();
    options.from = from;
    options.to = to;
    options.ways_out = query->ways_out;
    options.movement = query->filter.movement;
    options.snap = query->snap;
    wp_indexes_choose(query->index_ref, &query->filter, query->space, &options);
    return options;
}

bool wp_query_set_goals(wp_query *query, const wp_goals_plan *plan)
{
    wp_ref_release(query->goals);
    query->goals = NULL;
    wp_goals_plan timed = *plan;
    timed.cancel = &query->cancel;
    return wp_query_check(query, wp_goals_create(&query->goals, &timed, query->space));
}

bool wp_query_begin_flood(wp_query *query, const wp_flood_plan *plan)
{
    wp_flood_options options = {query->filter.movement,
                                plan->direction,
                                query->goals,
                                plan->max_cost,
                                .wanted = plan->wanted.points,
                                .wanted_count = plan->wanted.count};
    if (plan->direction == WP_FORWARD) {
        options.max_cost = wp_max(options.max_cost - wp_query_cost_out(query), 0);
    }
    wp_running_flood_free(&query->running, query->cache);
    return wp_query_check(
        query, plan->space->methods->flood(plan->space, &options, &query->running.flood));
}

bool wp_query_begin_flood_at(wp_query *query, const wp_location *source, const wp_flood_plan *plan)
{
    wp_target target = {wp_point_shape(wp_position_of(source))};
    return wp_query_set_goals(query, &(wp_goals_plan){&target, 1}) &&
           wp_query_begin_flood(query, plan);
}

wp_progress wp_query_run_flood(wp_query *query, const wp_slice *slice, uint64_t observed_count)
{
    const wp_flood *flood = query->running.flood;
    wp_progress progress = WP_ANSWERED;
    while (progress == WP_ANSWERED && !flood->is_done) {
        uint64_t seen = flood->observer ? flood->observer->closed.count : 0;
        if (seen >= observed_count) {
            break;
        }
        if (!wp_query_check(query, wp_running_flood_step(&query->running, query->cache,
                                                         observed_count - seen))) {
            return WP_FAILED;
        }
        progress = flood->is_done ? WP_ANSWERED : wp_query_poll_clock(query, slice);
    }
    return progress;
}
