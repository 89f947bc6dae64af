/* Runs a batch of queries, spread over the workers.
 *
 * The queries are cut into chunks. A lane takes the next chunk that nobody has, answers it into
 * that chunk's own text, and takes another, so the lanes finish together however uneven the
 * queries are. A lane returns to the loop only for a space or a field that it does not yet hold.
 * The first lane starts on the loop, and a small batch is over before it needs a worker. */
#include "routes/maps/edit.h"
#include "routes/queries/batch_item.h"
#include "routes/queries/batch_repeat.h"
#include "json/quotas.h"

enum {
    MOST_CHUNK_QUERIES = 32,
    CHUNKS_PER_LANE = 8,
    HELD_SPACES = 8,
    INLINE_JOIN_BYTES = 128 << 10,
    CLOSING_BYTES = 64,
};

typedef struct batch_request {
    wp_edit_request edit;
    wp_argument queries, defaults, min_version, timeout_ms;
} batch_request;

static batch_request *request_of(const wp_job *job)
{
    return job->request;
}

static const wp_field batch_fields[] = {
    {WP_ROW(batch_request, queries, WP_LIST, "The queries, each with the fields of its route."),
     .required = true, .schema = "BatchQueries"},
    {WP_ROW(wp_edit_request, edits, WP_LIST, "Changes to make first, all or none, as in PATCH."),
     .schema = "Edits", .quota = WP_QUOTA_EDITS},
    {WP_ROW(wp_edit_request, units, WP_CHOICE, "What the edits are measured in."),
     WP_ONE_OF("cells", "world")},
    {WP_ROW(batch_request, defaults, WP_OBJECT,
            "Fields for each query that has a use for them and lacks its own."),
     .schema = "BatchQuery"},
    {WP_ROW(batch_request, min_version, WP_INTEGER,
            "Wait until the map has reached this version.")},
    {WP_ROW(batch_request, timeout_ms, WP_INTEGER, "How long the whole batch may take."),
     .least = 1, WP_DEFAULT(60000), .quota = WP_QUOTA_TIMEOUT},
    {0},
};

typedef struct held_space {
    wp_space_key space_key;
    wp_linked_space linked_space;
} held_space;

typedef struct batch_lane {
    wp_continuation continuation;
    size_t index;       /* of the query in hand, or next */
    size_t end;         /* of the chunk */
    size_t chunk_bytes; /* that the last chunk's results took */
    json_t *item;       /* the query that was last read in full */
    json_t *id;         /* its id, or that of the defaults, or NULL */
    wp_text id_text;    /* in place of that, the id of a query that repeats it; or empty */
    wp_text item_text;  /* of the last query, if the next may repeat it; or else empty */
    wp_arena arena;     /* of that item, if the lane has parsed it */
    bool has_query;
    bool needs_space;
    bool needs_field;
    bool is_late;        /* the batch's time is up, so no more queries are prepared */
    size_t result_start; /* where the members of the query's result begin, after its id */
    wp_call call;
    void *request; /* room for that of any route */
    wp_problem problem;
    held_space held[HELD_SPACES];
    size_t acquired_count;
} batch_lane;

typedef struct batch_state {
    size_t count;
    json_t *defaults;
    size_t chunk_queries;
    size_t chunk_count;
    wp_writer *chunks;
    atomic_size_t next_chunk;
    atomic_size_t written_bytes;
    atomic_bool is_lost; /* some chunk could not be written, or read */
    atomic_bool has_unread_chunk;
    size_t lanes_going; /* for the loop alone */
    size_t lane_count;
    batch_lane lanes[];
} batch_state;

static void discard(void *state)
{
    batch_state *batch = state;
    for (size_t i = 0; i < batch->lane_count; i++) {
        wp_call_free(&batch->lanes[i].call);
        wp_arena_free(&batch->lanes[i].arena);
        for (size_t j = 0; j < HELD_SPACES; j++) {
            wp_linked_space_release(&batch->lanes[i].held[j].linked_space);
        }
    }
    for (size_t i = 0; batch->chunks && i < batch->chunk_count; i++) {
        wp_writer_free(&batch->chunks[i]);
    }
    wp_free(batch->chunks);
}

static wp_linked_space find_held(const batch_lane *lane)
{
    for (size_t i = 0; i < HELD_SPACES && lane->held[i].linked_space.space; i++) {
        if (wp_space_keys_equal(&lane->held[i].space_key, &lane->call.query.filter.space_key)) {
            return lane->held[i].linked_space;
        }
    }
    return (wp_linked_space){0};
}

/* False when no chunk is left, or the batch has already failed. */
static bool take_chunk(batch_state *batch, batch_lane *lane)
{
    const wp_job *job = lane->continuation.job;
    if (atomic_load(&batch->written_bytes) > job->api->limits.max_reply_bytes ||
        atomic_load(&batch->is_lost)) {
        return false;
    }
    lane->index = atomic_fetch_add(&batch->next_chunk, 1) * batch->chunk_queries;
    size_t end = lane->index + batch->chunk_queries;
    lane->end = end < batch->count ? end : batch->count;
    return lane->index < batch->count;
}

/* Sets the lane's item to its next query. Each is parsed into the memory of the last, which is
 * warm. False if it cannot be parsed. */
static bool fetch_item(batch_lane *lane)
{
    const wp_job *job = lane->continuation.job;
    lane->item_text = (wp_text){0};
    if (job->unparsed.count == 0) {
        lane->item = json_array_get(request_of(job)->queries.json, lane->index);
        return true;
    }
    /* A view knows its shapes by the address of their JSON, which the next item may reuse. */
    wp_call *call = &lane->call;
    if ((call->avoid && call->avoid == json_object_get(lane->item, "avoid")) ||
        (call->zones && call->zones == json_object_get(lane->item, "zones"))) {
        wp_query_view_free(&call->query.view);
    }
    wp_arena_reset(&lane->arena);
    lane->item = wp_json_list_parse_item(&job->unparsed, lane->index, &lane->arena, &lane->problem);
    return lane->item != NULL;
}

static void prepare_item(const batch_state *batch, batch_lane *lane)
{
    const wp_json_list *unparsed = &lane->continuation.job->unparsed;
    if (wp_batch_read_item(&lane->call, lane->item, batch->defaults)) {
        lane->call.query.linked_space = find_held(lane);
        lane->needs_space = !lane->call.query.linked_space.space;
        if (unparsed->count > 0 && !lane->needs_space) {
            lane->item_text = wp_json_list_item(unparsed, lane->index);
        }
    }
}

/* Reads the next query, and opens its result. False if the query cannot be parsed. */
static bool begin_query(const batch_state *batch, batch_lane *lane, wp_writer *out)
{
    bool is_repeat =
        lane->item_text.length > 0 &&
        wp_batch_read_repeat(&lane->call, lane->item_text,
                             wp_json_list_item(&lane->continuation.job->unparsed, lane->index),
                             &lane->id_text);
    if (!is_repeat) {
        if (!fetch_item(lane)) {
            return false;
        }
        lane->id_text = (wp_text){0};
        lane->id = json_object_get(lane->item, "id");
        lane->id = lane->id ? lane->id : json_object_get(batch->defaults, "id");
    }
    wp_write(out, lane->index > 0 ? ",{" : "{");
    if (lane->id_text.length > 0) {
        wp_write_text(wp_write_key(out, "id"), lane->id_text);
    } else if (lane->id) {
        wp_write_json(wp_write_key(out, "id"), lane->id);
    }
    lane->result_start = out->bytes.count;
    lane->has_query = true;
    lane->problem.code = WP_NO_PROBLEM;
    if (lane->is_late) {
        wp_fail(&lane->problem, WP_DEADLINE, "timeout_ms passed before the query could begin");
    } else if (is_repeat) {
        lane->item_text = wp_json_list_item(&lane->continuation.job->unparsed, lane->index);
        wp_call_restart(&lane->call);
    } else {
        prepare_item(batch, lane);
    }
    return true;
}

static wp_progress answer(batch_lane *lane, const wp_slice *slice, wp_writer *out)
{
    wp_query *query = &lane->call.query;
    if (lane->problem.code != WP_NO_PROBLEM) {
        return WP_FAILED;
    }
    if (!query->has_begun) {
        /* A query's own timeout counts from now, within that of the batch. */
        uint64_t due_ns = slice->now_ns() +
                          wp_timeout_ns(&wp_call_options(&lane->call)->timeout_ms, query->limits);
        uint64_t batch_due_ns = lane->continuation.deadline_ns;
        query->deadline_ns = due_ns < batch_due_ns ? due_ns : batch_due_ns;
    }
    return wp_call_advance(&lane->call, slice, out);
}

static void end_query(batch_lane *lane, wp_progress progress, wp_writer *out)
{
    WP_ASSERT(progress == WP_ANSWERED || progress == WP_FAILED);
    if (progress == WP_ANSWERED) {
        wp_call_close_reply(&lane->call, out);
    } else if (out->fault == WP_WRITER_SOUND) {
        wp_writer_rewind(out, lane->result_start);
        wp_fail_within(&lane->problem, "queries[%zu]", lane->index);
        wp_write_problem(wp_write_key(out, "error"), &lane->problem);
        wp_write(out, "}");
    }
    lane->has_query = false;
    lane->index++;
}

/* Finishes when the lane needs a space or a field, or has nothing more to do. */
static bool run_lane(wp_continuation *continuation, const wp_slice *slice)
{
    batch_lane *lane = WP_CONTAINER(continuation, batch_lane, continuation);
    batch_state *batch = continuation->job->state;
    while (lane->index < lane->end || take_chunk(batch, lane)) {
        wp_writer *out = &batch->chunks[lane->index / batch->chunk_queries];
        if (out->bytes.count == 0 && lane->chunk_bytes <= INLINE_JOIN_BYTES) {
            wp_writer_expect(out, lane->chunk_bytes + lane->chunk_bytes / 2);
        }
        if (!lane->has_query && !begin_query(batch, lane, out)) {
            atomic_store(&batch->has_unread_chunk, true);
            atomic_store(&batch->is_lost, true);
            break;
        }
        if (lane->needs_space) {
            return true;
        }
        wp_progress progress = answer(lane, slice, out);
        lane->needs_field = progress == WP_WAITING;
        if (progress == WP_PAUSED || lane->needs_field) {
            return lane->needs_field;
        }
        end_query(lane, progress, out);
        if (lane->index == lane->end) {
            atomic_fetch_add(&batch->written_bytes, out->bytes.count);
            lane->chunk_bytes = out->bytes.count;
            if (out->fault != WP_WRITER_SOUND) {
                atomic_store(&batch->is_lost, true);
            }
        }
        if (lane->index == batch->count) {
            break;
        }
        uint64_t now_ns = slice->now_ns();
        lane->is_late = now_ns >= continuation->deadline_ns;
        if (wp_slice_is_over(slice, now_ns) || wp_job_is_abandoned(continuation->job)) {
            return false;
        }
    }
    wp_call_free(&lane->call);
    return true;
}

static bool join_chunks(wp_continuation *continuation, const wp_slice *slice)
{
    (void)slice;
    wp_job *job = continuation->job;
    batch_state *batch = job->state;
    wp_write(wp_write_key(&job->output, "results"), "[");
    wp_writer_expect(&job->output, atomic_load(&batch->written_bytes) + CLOSING_BYTES);
    for (size_t i = 0; i < batch->chunk_count; i++) {
        wp_write_writer(&job->output, &batch->chunks[i]);
        wp_writer_free(&batch->chunks[i]);
    }
    wp_write(&job->output, "],\"version\":");
    wp_write_integer(&job->output, (int64_t)job->version);
    wp_write(&job->output, "}");
    return true;
}

/* Parses the whole body, so that the problem gives the line of the fault. If the body is valid
 * after all, the query could not be parsed because memory ran out. */
static bool explain_unread_chunk(wp_continuation *continuation, const wp_slice *slice)
{
    (void)slice;
    wp_job *job = continuation->job;
    if (wp_json_parse(&job->arena, wp_writer_text(&job->body), job->api->limits.max_json_bytes,
                      &job->problem)) {
        wp_check(&job->problem, WP_NO_MEMORY);
    }
    return true;
}

static void end_batch(wp_job *job)
{
    batch_state *batch = job->state;
    if (atomic_load(&batch->has_unread_chunk)) {
        wp_continuation_work(&job->continuation, wp_effort_of_reading(job->body.bytes.count),
                             explain_unread_chunk, wp_finish_stage);
    } else if (atomic_load(&batch->written_bytes) <= INLINE_JOIN_BYTES) {
        join_chunks(&job->continuation, NULL);
        wp_job_finish(job);
    } else {
        wp_continuation_work(&job->continuation, WP_EFFORT_SLICED, join_chunks, wp_finish_stage);
    }
}

static void after_lane(wp_continuation *continuation);

static void start_lane(wp_job *job, batch_lane *lane)
{
    ((batch_state *)job->state)->lanes_going++;
    wp_continuation_init(&lane->continuation, job);
    lane->continuation.deadline_ns = job->continuation.deadline_ns;
    wp_call_init(&lane->call, job, lane->request, &lane->problem);
    lane->call.is_batched = true;
    wp_continuation_work(&lane->continuation, WP_EFFORT_SMALL, run_lane, after_lane);
}

static void after_lane(wp_continuation *continuation)
{
    wp_job *job = continuation->job;
    batch_lane *lane = WP_CONTAINER(continuation, batch_lane, continuation);
    if (lane->needs_field) {
        if (wp_call_fetch(&lane->call, continuation, after_lane) ||
            lane->problem.code != WP_NO_PROBLEM) {
            lane->needs_field = false;
            wp_continuation_work(continuation, WP_EFFORT_SMALL, run_lane, after_lane);
        }
        return;
    }
    if (!lane->needs_space) {
        if (--((batch_state *)job->state)->lanes_going == 0) {
            end_batch(job);
        }
        return;
    }
    wp_query *query = &lane->call.query;
    if (wp_call_acquire(&lane->call, &query->filter.space_key, &query->linked_space, continuation,
                        after_lane)) {
        held_space *slot = &lane->held[lane->acquired_count++ % HELD_SPACES];
        wp_linked_space_release(&slot->linked_space);
        *slot = (held_space){query->filter.space_key, query->linked_space};
    } else if (lane->problem.code == WP_NO_PROBLEM) {
        return;
    }
    lane->needs_space = false;
    wp_continuation_work(continuation, WP_EFFORT_SMALL, run_lane, after_lane);
}

static batch_state *create_batch(wp_job *job, size_t count)
{
    size_t worker_count = job->api->host->worker_count;
    size_t lane_count = count < worker_count ? count : worker_count;
    batch_state *batch =
        wp_job_create_state(job, sizeof *batch + lane_count * sizeof(batch_lane), discard);
    if (!batch) {
        return NULL;
    }
    size_t share = count / (worker_count * CHUNKS_PER_LANE) + 1;
    batch->count = count;
    job->api->metrics.batch_query_count += count;
    batch->defaults = request_of(job)->defaults.json;
    batch->chunk_queries = share < MOST_CHUNK_QUERIES ? share : MOST_CHUNK_QUERIES;
    batch->chunk_count = (count + batch->chunk_queries - 1) / batch->chunk_queries;
    batch->lane_count = lane_count;
    batch->chunks = wp_allocate_zeroed(batch->chunk_count, sizeof *batch->chunks);
    bool has_memory = batch->chunks != NULL;
    for (size_t i = 0; has_memory && i < lane_count; i++) {
        batch->lanes[i].request = wp_arena_allocate(&job->arena, 1, wp_batch_request_size());
        has_memory = batch->lanes[i].request != NULL;
    }
    if (!has_memory) {
        wp_check(&job->problem, WP_NO_MEMORY);
        wp_job_finish(job);
        return NULL;
    }
    for (size_t i = 0; i < batch->chunk_count; i++) {
        batch->chunks[i].limit_bytes = job->output.limit_bytes;
        batch->chunks[i].meter = job->output.meter;
    }
    return batch;
}

static bool check_batch(wp_job *job, const wp_map *map)
{
    const wp_limits *limits = &job->api->limits;
    size_t count = json_array_size(request_of(job)->queries.json);
    if (count > limits->max_batch_queries) {
        return wp_fail_field(&job->problem, "queries", WP_TOO_LARGE,
                             "%zu queries are over the limit of %zu (--max-batch-queries)", count,
                             limits->max_batch_queries);
    }
    return wp_batch_check_defaults(request_of(job)->defaults.json, map, limits, &job->problem);
}

static bool check_held_map(wp_continuation *continuation, const wp_slice *slice)
{
    (void)slice;
    check_batch(continuation->job, continuation->job->snapshot->map);
    return true;
}

static void start_lanes(wp_continuation *continuation)
{
    wp_job *job = continuation->job;
    size_t count = job->unparsed.count + json_array_size(request_of(job)->queries.json);
    if (job->problem.code != WP_NO_PROBLEM) {
        wp_job_finish(job);
        return;
    }
    batch_state *batch = create_batch(job, count);
    if (batch && count == 0) {
        end_batch(job);
    }
    /* If the first lane has not finished the job by the time it returns, the others help. */
    for (size_t i = 0; batch && i < batch->lane_count && !job->has_reply; i++) {
        if (i == 0 || batch->lanes_going > 0) {
            start_lane(job, &batch->lanes[i]);
        }
    }
}

static void handle_batch(wp_job *job)
{
    wp_edit_request *edit = &request_of(job)->edit;
    if (wp_is_set(&edit->edits)) {
        /* Edits that name no units are in those of the defaults. */
        const char *units =
            json_string_value(json_object_get(request_of(job)->defaults.json, "units"));
        if (!wp_is_set(&edit->units) && units && strcmp(units, "world") == 0) {
            edit->units.choice = WP_UNITS_WORLD;
        }
        wp_edit_start(job, check_batch, start_lanes);
        return;
    }
    wp_write(&job->output, "{");
    if (request_of(job)->defaults.json) {
        wp_continuation_work(&job->continuation, WP_EFFORT_SMALL, check_held_map, start_lanes);
    } else {
        check_held_map(&job->continuation, NULL);
        start_lanes(&job->continuation);
    }
}

const wp_route wp_batch_route = {
    .methods = WP_POST,
    .path = "/v1/maps/{id}/batch",
    .name = "batch",
    .help = "Answer many queries, all on one version.",
    .fields = {{batch_fields}},
    .request_size = sizeof(batch_request),
    .reply = "Batch",
    .handle = handle_batch,
};
