#include "jobs/job.h"

#include "base/assert.h"
#include "routes/maps/conditions.h"

enum {
    HEAVY_BYTES = 4 << 20, /* a job that holds more is freed on a worker */
    VAST_BYTES = 32 << 20  /* after freeing a larger arena, memory is given back to the system */
};

wp_job *wp_job_create(wp_api *api, wp_notify *notify, void *client)
{
    wp_job *job = WP_NEW(wp_job);
    if (job) {
        job->api = api;
        job->arrived_ns = api->host->now_ns();
        job->output.limit_bytes = api->limits.max_reply_bytes;
        job->meter.whole = api->host->request_meter;
        job->meter.limit_bytes = job->meter.whole->limit_bytes;
        job->output.meter = job->arena.meter = &job->meter;
        job->output_type = "application/json";
        job->holds = 1;
        job->notify = notify;
        job->client = client;
        wp_list_init(&job->continuations);
        wp_continuation_init(&job->continuation, job);
    }
    return job;
}

void *wp_job_create_state(wp_job *job, size_t size, void (*discard)(void *state))
{
    job->state = wp_allocate_zeroed(1, size);
    job->discard = discard;
    if (!job->state) {
        wp_check(&job->problem, WP_NO_MEMORY);
        wp_job_finish(job);
    }
    return job->state;
}

/* A job that may have changed its map must not be refused as if nothing had happened. */
static bool has_written(const wp_job *job)
{
    return job->write && job->write->has_tried_commit;
}

bool wp_job_admit(wp_job *job)
{
    wp_host *host = job->api->host;
    if (!job->is_admitted && !has_written(job) && host->is_full(host)) {
        wp_fail(&job->problem, WP_OVERLOADED,
                "the queue of work is full (--max-queue, --max-queue-ms)");
        wp_job_finish(job);
        return false;
    }
    job->is_admitted = true;
    return true;
}

void wp_job_hold(wp_job *job, const wp_version *version)
{
    wp_snapshot_release(job->snapshot);
    wp_ref_release(job->index_ref.indexes);
    job->snapshot = wp_snapshot_retain(version->snapshot);
    job->version = version->head.version;
    job->reply.may_be_kept = version->is_stored;
    /* A stream is there to show a search, which an index would skip. */
    bool runs_queries = job->route->operation || job->route == &wp_batch_route;
    bool may_use_index = runs_queries && !job->route->is_stream;
    job->index_ref = may_use_index ? wp_indexes_borrow(job->snapshot) : (wp_index_ref){0};
}

/* One map may have no more streams than would be left for the other maps. Each stream takes a
 * connection, so the limit on connections applies too. */
static bool check_stream_room(wp_job *job)
{
    const wp_api *api = job->api;
    if (api->stream_count >= api->limits.max_streams) {
        return wp_fail(&job->problem, WP_OVERLOADED, "%zu streams are open already (--max-streams)",
                       api->stream_count);
    }
    size_t most = api->limits.max_streams;
    const char *flag = "--max-streams";
    if (api->host->max_connections > 0 && api->host->max_connections < most) {
        most = api->host->max_connections;
        flag = "--max-connections";
    }
    return job->entry->stream_count + api->stream_count < most ||
           wp_fail(&job->problem, WP_OVERLOADED,
                   "this map has %zu streams open, and the rest are kept for other maps (%s)",
                   job->entry->stream_count, flag);
}

bool wp_job_admit_stream(wp_job *job)
{
    if (!check_stream_room(job)) {
        wp_job_finish(job);
        return false;
    }
    job->stream.is_counted = true;
    job->api->stream_count++;
    job->entry->stream_count++;
    return true;
}

static void leave_catalog(wp_job *job)
{
    if (job->watching) {
        wp_list_remove(job->watching);
    }
    if (job->entry && job->stream.is_counted) {
        job->entry->stream_count--;
    }
    if (job->write) {
        wp_map_write_abandon(job->write);
    }
    wp_catalog_unpin(&job->api->catalog, job->entry);
    wp_catalog_unpin(&job->api->catalog, job->source_entry);
    job->entry = job->source_entry = NULL;
    job->watching = NULL;
}

static void abandon(wp_job *job)
{
    wp_cancel_set(&job->is_abandoned);
    WP_LIST_EACH (link, &job->continuations) {
        wp_continuation_unpark(WP_CONTAINER(link, wp_continuation, in_job));
    }
    leave_catalog(job);
}

wp_reply wp_problem_reply(const wp_problem *problem, wp_writer *body)
{
    static const char no_memory[] = "{\"status\":503,\"code\":\"overloaded\",\"title\":"
                                    "\"Overloaded\",\"detail\":\"the server ran out of memory\"}\n";
    wp_write_problem(body, problem);
    wp_write(body, "\n");
    bool is_sound = body->fault == WP_WRITER_SOUND;
    return (wp_reply){
        .status = is_sound ? wp_problem_http_status(problem) : 503,
        .content_type = "application/problem+json",
        .body = is_sound ? wp_writer_text(body) : (wp_text){no_memory, sizeof no_memory - 1},
    };
}

bool wp_fail_request_memory(wp_problem *problem, const wp_meter *meter, bool is_alone)
{
    if (is_alone) {
        return wp_fail(problem, WP_TOO_LARGE,
                       "this request alone would hold over %zu MiB (--requests-mb): send or ask "
                       "for less at a time",
                       meter->limit_bytes / WP_MIB);
    }
    return wp_fail(problem, WP_OVERLOADED,
                   "requests in flight would hold over %zu MiB together (--requests-mb): try "
                   "again, or send less at a time",
                   meter->limit_bytes / WP_MIB);
}

/* An allocation that the meter refuses looks like any other lack of memory. This gives the problem
 * its true cause. */
static void blame_meter(wp_job *job)
{
    const wp_meter *refuser = atomic_load(&job->meter.refuser);
    if (refuser && strcmp(job->problem.detail, wp_status_message(WP_NO_MEMORY)) == 0) {
        wp_fail_request_memory(&job->problem, refuser, refuser == &job->meter);
    }
}

static void send_reply(wp_job *job)
{
    job->reply.route = job->route;
    job->has_reply = true;
    job->notify(job->client);
}

void wp_job_finish(wp_job *job)
{
    abandon(job);
    wp_reply *reply = &job->reply;
    bool is_json = strcmp(job->output_type, "application/json") == 0;
    if (job->output.bytes.count > 0 && is_json) {
        wp_write(&job->output, "\n");
    }
    if (job->problem.code == WP_NO_PROBLEM && wp_check_writer(&job->problem, &job->output) &&
        job->is_get && reply->version > 0) {
        wp_apply_read_conditions(job);
    }
    if (job->problem.code == WP_NO_PROBLEM) {
        reply->status = reply->status ? reply->status : 200;
        reply->body = wp_writer_text(&job->output);
        reply->content_type = reply->body.length > 0 ? job->output_type : NULL;
    } else {
        blame_meter(job);
        wp_writer_free(&job->output);
        job->output.limit_bytes = 0;
        job->problem.version = has_written(job) ? reply->version : 0;
        wp_reply failure = wp_problem_reply(&job->problem, &job->output);
        memcpy(failure.allow, reply->allow, sizeof failure.allow);
        failure.queued_ns = reply->queued_ns;
        *reply = failure;
    }
    send_reply(job);
}

void wp_finish_stage(wp_continuation *continuation)
{
    wp_job_finish(continuation->job);
}

const wp_reply *wp_job_reply(const wp_job *job)
{
    return job->has_reply ? &job->reply : NULL;
}

void wp_job_send(wp_job *job, wp_stage *drained)
{
    job->reply = (wp_reply){.status = 200,
                            .content_type = "text/event-stream",
                            .is_stream = true,
                            .queued_ns = job->reply.queued_ns};
    job->stream.is_readable = true;
    job->stream.read_bytes = 0;
    job->stream.drained = drained;
    send_reply(job);
}

ptrdiff_t wp_job_read(wp_job *job, char *buffer, size_t capacity)
{
    if (!job->stream.is_readable) {
        return 0;
    }
    wp_text text = wp_writer_text(&job->output);
    size_t left = text.length - job->stream.read_bytes;
    if (left == 0 && !job->stream.drained) {
        return WP_STREAM_ENDED;
    }
    size_t count = left < capacity ? left : capacity;
    memcpy(buffer, text.bytes + job->stream.read_bytes, count);
    job->stream.read_bytes += count;
    if (count == left && job->stream.drained) {
        job->stream.is_readable = false;
        wp_writer_rewind(&job->output, 0);
        job->stream.drained(&job->continuation);
    }
    return (ptrdiff_t)count;
}

static bool free_contents(wp_task *task, const wp_slice *slice)
{
    (void)slice;
    wp_job *job = WP_CONTAINER(task, wp_job, continuation.task);
    if (job->state && job->discard) {
        job->discard(job->state);
    }
    wp_free(job->state);
    wp_snapshot_release(job->snapshot);
    if (job->write) {
        wp_change_free(&job->write->change);
        wp_free(job->write);
    }
    wp_ref_release(job->index_ref.indexes);
    wp_writer_free(&job->body);
    wp_writer_free(&job->output);
    bool was_vast = job->arena.total_bytes > VAST_BYTES;
    wp_arena_free(&job->arena);
    if (was_vast) {
        wp_memory_trim();
    }
    return true;
}

static void free_job(wp_task *task)
{
    wp_free(WP_CONTAINER(task, wp_job, continuation.task));
}

void wp_job_drop(wp_job *job)
{
    WP_ASSERT(job->holds > 0);
    if (--job->holds > 0) {
        return;
    }
    if (job->stream.is_counted) {
        job->api->stream_count--;
    }
    WP_ASSERT(wp_job_is_abandoned(job) && !job->entry);
    wp_task *task = &job->continuation.task;
    size_t bytes = job->arena.total_bytes + job->body.bytes.capacity + job->output.bytes.capacity;
    if (job->is_heavy || bytes > HEAVY_BYTES) {
        *task = (wp_task){.work = free_contents, .then = free_job};
        job->api->host->submit(job->api->host, task);
    } else {
        free_contents(task, NULL);
        free_job(task);
    }
}

void wp_job_release(wp_job *job)
{
    if (job) {
        /* Work that is cut short leaves its scratch memory behind. */
        if (job->is_admitted && !wp_job_is_abandoned(job)) {
            job->is_heavy = true;
        }
        abandon(job);
        wp_api *api = job->api;
        wp_job_drop(job);
        wp_cache_trim(
            &api->catalog.cache); /* a query may have added to a space, as exact components do */
    }
}
