#include "query/query.h"

#include "formats/native/export.h"
#include "jobs/map_access.h"

enum {
    INLINE_ITEMS = 32,
    BRIEF_ITEMS = 10000
};

static void end_operation(wp_query *query)
{
    if (query->state && query->operation->discard) {
        query->operation->discard(query->state);
    }
    query->state = NULL;
    wp_running_flood_free(&query->running, &query->job->api->catalog.cache);
    wp_ref_release(query->goals);
    query->goals = NULL;
    wp_arena_reset(&query->arena);
}

/* Lists are read, and laid on the space, in one go. */
static wp_effort effort_of_lists(const wp_query *query)
{
    const wp_arguments *given = query->arguments;
    const wp_argument *lists[] = {&given->avoid,   &given->zones,  &given->targets, &given->via,
                                  &given->sources, &given->points, &given->path};
    size_t count = 0;
    for (size_t i = 0; i < WP_COUNT(lists); i++) {
        count += lists[i]->json ? json_array_size(lists[i]->json) : 0;
    }
    count += count > 0 ? query->job->snapshot->map->links.count / 2 : 0;
    return count <= INLINE_ITEMS  ? WP_EFFORT_SMALL
           : count <= BRIEF_ITEMS ? WP_EFFORT_SLICED
                                  : WP_EFFORT_LONG;
}

static wp_status ask_whether_to_stop(const wp_cancel *cancel)
{
    const wp_query *query = WP_CONTAINER(cancel, wp_query, cancel);
    return query->job->api->host->now_ns() >= query->deadline_ns
               ? WP_OUT_OF_TIME
               : wp_cancel_poll(&query->job->is_abandoned);
}

void wp_query_restart(wp_query *query)
{
    end_operation(query);
    query->has_begun = false;
    query->phase = 0;
    query->space = NULL;
    query->ways_out = NULL;
}

bool wp_query_prepare(wp_query *query, const wp_route *route, json_t *defaults)
{
    wp_query_restart(query);
    query->route = route;
    const wp_operation *operation = query->operation = route->operation;
    query->needs_components = query->places_itself = false;
    query->effort = WP_EFFORT_SMALL;
    query->cancel.ask = ask_whether_to_stop;
    if (!wp_query_filter_resolve(&query->agent, query->job->snapshot, &query->arguments->common,
                                 defaults, operation->needs, query->problem) ||
        !wp_query_filter_check_fields(&query->agent, &route->fields, query->arguments,
                                      query->problem) ||
        (operation->check && !operation->check(query))) {
        return false;
    }
    wp_effort effort = effort_of_lists(query);
    query->effort = effort > query->effort ? effort : query->effort;
    return true;
}

bool wp_query_check_setting(const wp_query *query, unsigned settings, const char *field,
                            const char *what)
{
    return (query->agent.setting & settings) != 0 ||
           wp_fail_field(query->problem, field, WP_UNSUPPORTED, "%s is not available here: use %s",
                         what, wp_settings_text(settings));
}

bool wp_query_acquire(wp_query *query, wp_continuation *continuation, wp_stage *again)
{
    wp_job *job = query->job;
    wp_status status = wp_spaces_find(job->snapshot, &query->agent.space_key, job->arrived_ns,
                                      &query->linked_space);
    if (query->linked_space.space || status != WP_OK) {
        return wp_check(query->problem, status);
    }
    if (wp_continuation_is_late(continuation)) {
        return wp_fail(query->problem, WP_DEADLINE,
                       "the map was not yet prepared for these movement options; a profile "
                       "prepares it at upload");
    }
    if (wp_check(query->problem, continuation->wake_status) && wp_job_admit(job)) {
        wp_check(query->problem,
                 wp_await_space(continuation, job->snapshot, &query->agent.space_key, again));
    }
    return false;
}

bool wp_query_fetch(wp_query *query, wp_continuation *continuation, wp_stage *again)
{
    bool has_begun_field = query->running.flood != NULL;
    if (wp_continuation_is_late(continuation)) {
        return wp_check(query->problem, WP_OUT_OF_TIME);
    }
    if (!wp_check(query->problem, continuation->wake_status) ||
        (has_begun_field && !wp_job_admit(query->job))) {
        return false;
    }
    uint64_t deadline_ns = continuation->deadline_ns;
    continuation->deadline_ns = query->deadline_ns;
    bool can_go_on =
        wp_await_field(continuation, &query->field_key, &query->running, &query->field, again);
    continuation->deadline_ns = deadline_ns;
    wp_running_flood_free(&query->running, &query->job->api->catalog.cache);
    return can_go_on &&
           (query->field || !has_begun_field || wp_check(query->problem, WP_NO_MEMORY));
}

/* Where the agent of a query stands, or NULL. */
static const wp_position *find_start(const wp_query *query, wp_position *room)
{
    const wp_arguments *given = query->arguments;
    const wp_argument *start = given->from.json ? &given->from : &given->reachable_from;
    if (start->json) {
        *room = wp_query_position(query, start);
        return room;
    }
    /* A point that cannot be read is refused when the path is. */
    json_t *first = given->path.json ? json_array_get(given->path.json, 0) : NULL;
    *room = (wp_position){0};
    return first && (query->agent.up == WP_FLAT
                         ? wp_read_point(first, &room->point, &(wp_problem){0})
                         : wp_read_spatial(first, query->agent.up, room, &(wp_problem){0}))
               ? room
               : NULL;
}

wp_progress wp_query_advance(wp_query *query, const wp_slice *slice, wp_writer *out)
{
    if (!query->has_begun && slice->now_ns() >= query->deadline_ns) {
        wp_fail(query->problem, WP_DEADLINE, "timeout_ms passed before the query could begin");
        return WP_FAILED;
    }
    if (query->effort != WP_EFFORT_SMALL && wp_slice_is_on_loop(slice)) {
        return WP_PAUSED;
    }
    if (!query->space && !query->places_itself) {
        wp_position room;
        wp_progress progress = wp_query_place(query, slice, find_start(query, &room));
        if (progress != WP_ANSWERED) {
            return progress;
        }
    }
    query->has_begun = true;
    return query->operation->advance(query, slice, out);
}

wp_progress wp_query_mind_time(wp_query *query, const wp_slice *slice)
{
    uint64_t now_ns = slice->now_ns();
    if (now_ns >= query->deadline_ns) {
        wp_check(query->problem, WP_OUT_OF_TIME);
        return WP_FAILED;
    }
    return wp_slice_is_over(slice, now_ns) || wp_job_is_abandoned(query->job) ? WP_PAUSED
                                                                              : WP_ANSWERED;
}

void *wp_query_create_state(wp_query *query, size_t size)
{
    void *state = wp_arena_allocate(&query->arena, 1, size);
    wp_check_memory(query->problem, state);
    return query->state = state ? memset(state, 0, size) : NULL;
}

bool wp_query_set_goals(wp_query *query, const wp_goals_plan *plan)
{
    wp_ref_release(query->goals);
    query->goals = NULL;
    wp_goals_plan timed = *plan;
    timed.cancel = &query->cancel;
    return wp_check(query->problem, wp_goals_create(&query->goals, &timed, query->space));
}

wp_location wp_query_locate(const wp_query *query, const wp_space *space, wp_position position)
{
    wp_location location = wp_locate(space, position, WP_ANY_COMPONENT);
    wp_snap(space, position, wp_query_snap(query), &location);
    if (location.ground != WP_GROUND_WALKABLE) {
        location.point = position.point;
        location.height = position.height;
    }
    return location;
}

wp_location wp_query_locate_start(const wp_query *query, const wp_space *space,
                                  wp_position position)
{
    const wp_ways_out *ways = query->ways_out;
    return wp_query_locate(query, space,
                           ways && ways->count > 0 ? wp_path_end(&ways->paths[0]) : position);
}

void wp_query_write_miss(const wp_query *query, wp_writer *out)
{
    if (query->agent.up != WP_FLAT) {
        wp_write_extent(out, query->agent.map);
    }
}

void wp_query_close_reply(const wp_query *query, wp_writer *out)
{
    wp_write_integer(wp_write_key(out, "version"), (int64_t)query->job->version);
    wp_write(out, "}");
}

void wp_query_free(wp_query *query)
{
    if (query->job) {
        end_operation(query);
    }
    wp_search_return(query->search);
    query->search = NULL;
    wp_flood_release(query->field);
    query->field = NULL;
    wp_writer_free(&query->field_key.text);
    wp_query_view_free(&query->view);
    wp_arena_free(&query->arena);
    WP_ARRAY_FREE(&query->observer.closed);
    WP_ARRAY_FREE(&query->observer.opened);
    wp_query_filter_free(&query->agent);
}

static void discard(void *state)
{
    wp_query *query = state;
    wp_query_free(query);
    wp_linked_space_release(&query->linked_space);
}

static void acquire(wp_continuation *continuation)
{
    wp_job *job = continuation->job;
    wp_query *query = job->state;
    if (wp_query_acquire(query, continuation, acquire)) {
        query->ready(continuation);
    } else if (job->problem.code != WP_NO_PROBLEM && !job->has_reply) {
        wp_job_finish(job);
    }
}

void wp_query_start(wp_job *job, size_t state_size, wp_stage *ready)
{
    wp_query *query = wp_job_create_state(job, state_size, discard);
    if (!query) {
        return;
    }
    *query = (wp_query){.job = job,
                        .arguments = job->request,
                        .problem = &job->problem,
                        .deadline_ns = job->continuation.deadline_ns,
                        .ready = ready,
                        .arena = {.meter = job->arena.meter}};
    if (wp_query_prepare(query, job->route, NULL)) {
        acquire(&job->continuation);
    } else {
        wp_job_finish(job);
    }
}
