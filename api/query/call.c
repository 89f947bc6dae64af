#include "query/call.h"

#include "formats/native/export.h"
#include "jobs/map_access.h"

/* The most items in a request's lists for small effort, and for sliced. */
enum {
    INLINE_ITEMS = 32,
    BRIEF_ITEMS = 10000
};

void wp_call_init(wp_call *call, wp_job *job, void *request, wp_problem *problem)
{
    wp_api *api = job->api;
    *call = (wp_call){.query = {.host = api->host,
                                .limits = &api->limits,
                                .searches = api->searches,
                                .cache = &api->catalog.cache,
                                .index_ref = &job->index_ref,
                                .is_abandoned = &job->is_abandoned,
                                .deadline_ns = job->continuation.deadline_ns,
                                .arena = {.meter = job->arena.meter}},
                      .job = job,
                      .request = request,
                      .problem = problem};
}

/* A request's lists of points and shapes are read, and laid on the space, in one go. */
static wp_effort effort_of_lists(const wp_call *call)
{
    size_t count = 0;
    WP_FIELDS_EACH (field, &call->route->fields) {
        if (field->type == WP_POINTS || field->type == WP_SHAPES) {
            count += json_array_size(wp_field_argument(field, call->request)->json);
        }
    }
    if (count > 0) {
        count += call->query.filter.map->links.count / 2;
    }
    if (count <= INLINE_ITEMS) {
        return WP_EFFORT_SMALL;
    }
    return count <= BRIEF_ITEMS ? WP_EFFORT_SLICED : WP_EFFORT_LONG;
}

void wp_call_restart(wp_call *call)
{
    wp_query_restart(&call->query);
    call->phase = 0;
    call->agents_read = 0;
    call->shown = 0;
    call->has_read_lists = false;
}

bool wp_call_prepare(wp_call *call, const wp_route *route, json_t *defaults)
{
    wp_query *query = &call->query;
    wp_call_restart(call);
    call->route = route;
    call->effort = WP_EFFORT_SMALL;
    call->start = NULL;
    call->places_itself = query->needs_components = false;
    if (!wp_query_filter_resolve(&query->filter, call->job->snapshot, call->request, defaults,
                                 route->operation->needs, call->problem) ||
        !wp_query_filter_check_fields(&query->filter, &route->fields, call->request,
                                      call->problem)) {
        return false;
    }
    query->snap = wp_filter_default_snap(&query->filter);
    if (!route->operation->check(call)) {
        return false;
    }
    query->may_reuse_view = call->is_batched || call->places_itself;
    wp_effort effort = effort_of_lists(call);
    call->effort = effort > call->effort ? effort : call->effort;
    return true;
}

bool wp_call_check_space(const wp_call *call, unsigned spaces, const char *what)
{
    return (call->query.filter.space_mask & spaces) != 0 ||
           wp_fail_field(call->problem, "space", WP_UNSUPPORTED, "%s is not available here: use %s",
                         what, wp_space_mask_text(spaces));
}

bool wp_call_acquire(wp_call *call, const wp_space_key *space_key, wp_linked_space *linked_space,
                     wp_continuation *continuation, wp_stage *again)
{
    wp_job *job = call->job;
    wp_status status = wp_spaces_find(job->snapshot, space_key, job->arrived_ns, linked_space);
    if (linked_space->space || status != WP_OK) {
        return wp_check(call->problem, status);
    }
    if (wp_continuation_is_late(continuation)) {
        return wp_fail(call->problem, WP_DEADLINE,
                       "the map was not yet prepared for these movement options; a profile "
                       "prepares it at upload");
    }
    if (wp_check(call->problem, continuation->wake_status) && wp_job_admit(job)) {
        wp_check(call->problem, wp_await_space(continuation, job->snapshot, space_key, again));
    }
    return false;
}

bool wp_call_fetch(wp_call *call, wp_continuation *continuation, wp_stage *again)
{
    bool has_begun_field = call->query.running.flood != NULL;
    if (wp_continuation_is_late(continuation)) {
        return wp_check(call->problem, WP_OUT_OF_TIME);
    }
    if (!wp_check(call->problem, continuation->wake_status) ||
        (has_begun_field && !wp_job_admit(call->job))) {
        return false;
    }
    uint64_t deadline_ns = continuation->deadline_ns;
    continuation->deadline_ns = call->query.deadline_ns;
    bool can_go_on =
        wp_await_field(continuation, &call->field_key, &call->query.running, &call->field, again);
    continuation->deadline_ns = deadline_ns;
    wp_running_flood_free(&call->query.running, &call->job->api->catalog.cache);
    return can_go_on && (call->field || !has_begun_field || wp_check(call->problem, WP_NO_MEMORY));
}

bool wp_call_read_overlay(wp_call *call)
{
    wp_query *query = &call->query;
    wp_query_view *view = &query->view;
    const wp_movement_options *movement = &wp_call_options(call)->movement;
    bool has_zones = json_array_size(movement->zones.json) > 0 &&
                     call->route->operation->needs.takes_zones &&
                     (query->filter.space_mask & WP_ON_GRID);
    json_t *zones = has_zones ? movement->zones.json : NULL;
    query->has_overlay = has_zones || json_array_size(movement->avoid.json) > 0;
    bool is_read = view->source == query->linked_space.space &&
                   call->avoid == movement->avoid.json && call->zones == zones;
    if (!query->has_overlay || is_read) {
        return true;
    }
    wp_linked_space_release(&view->linked_space);
    wp_space_release(view->source);
    view->source = NULL;
    wp_arena_reset(&view->arena);
    wp_point_reader reader = {&query->filter, &view->arena, call->problem};
    if (!wp_read_query_overlay(&reader, movement, &view->overlay)) {
        return false;
    }
    view->source = wp_space_retain(query->linked_space.space);
    view->overlay.zone_count = has_zones ? view->overlay.zone_count : 0;
    call->avoid = movement->avoid.json;
    call->zones = zones;
    return true;
}

static wp_progress place_and_advance(wp_call *call, const wp_slice *slice, wp_writer *out)
{
    const wp_operation *operation = call->route->operation;
    if (!call->query.space && !call->places_itself) {
        wp_progress progress = wp_call_read_overlay(call)
                                   ? wp_query_place(&call->query, slice, call->start)
                                   : WP_FAILED;
        if (progress != WP_ANSWERED) {
            return progress;
        }
    }
    call->query.has_begun = true;
    if (!call->has_read_lists && operation->read_lists && !operation->read_lists(call)) {
        return WP_FAILED;
    }
    call->has_read_lists = true;
    return call->route->is_stream ? operation->stream(call, slice, out)
                                  : operation->advance(call, slice, out);
}

wp_progress wp_call_advance(wp_call *call, const wp_slice *slice, wp_writer *out)
{
    if (!call->query.has_begun && slice->now_ns() >= call->query.deadline_ns) {
        wp_fail(call->problem, WP_DEADLINE, "timeout_ms passed before the query could begin");
        return WP_FAILED;
    }
    if (call->effort != WP_EFFORT_SMALL && wp_slice_is_on_loop(slice)) {
        return WP_PAUSED;
    }
    wp_progress progress = place_and_advance(call, slice, out);
    if (progress == WP_FAILED && call->problem->code == WP_NO_PROBLEM) {
        WP_ASSERT(call->query.status != WP_OK);
        wp_check(call->problem, call->query.status);
    }
    return progress;
}

void wp_call_write_miss(const wp_call *call, wp_writer *out)
{
    if (wp_filter_is_on_level(&call->query.filter)) {
        wp_write_extent(out, call->query.filter.map);
    }
}

void wp_call_close_reply(const wp_call *call, wp_writer *out)
{
    wp_write_integer(wp_write_key(out, "version"), (int64_t)call->job->version);
    wp_write(out, "}");
}

void wp_call_free(wp_call *call)
{
    wp_query_free(&call->query);
    wp_flood_release(call->field);
    call->field = NULL;
    wp_writer_free(&call->field_key.text);
}

static void discard(void *state)
{
    wp_call *call = state;
    wp_call_free(call);
    wp_linked_space_release(&call->query.linked_space);
}

static void acquire(wp_continuation *continuation)
{
    wp_job *job = continuation->job;
    wp_call *call = job->state;
    if (wp_call_acquire(call, &call->query.filter.space_key, &call->query.linked_space,
                        continuation, acquire)) {
        call->ready(continuation);
    } else if (job->problem.code != WP_NO_PROBLEM && !job->has_reply) {
        wp_job_finish(job);
    }
}

void wp_call_start(wp_job *job, size_t state_size, wp_stage *ready)
{
    wp_call *call = wp_job_create_state(job, state_size, discard);
    if (!call) {
        return;
    }
    wp_call_init(call, job, job->request, &job->problem);
    call->ready = ready;
    if (wp_call_prepare(call, job->route, NULL)) {
        acquire(&job->continuation);
    } else {
        wp_job_finish(job);
    }
}
