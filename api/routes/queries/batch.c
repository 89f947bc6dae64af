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

typedef struct lane {
    wp_continuation continuation;
    size_t index;       /* of the query in hand, or next */
    size_t end;         /* of the chunk */
    size_t chunk_bytes; /* that the last chunk's results took */
    json_t *item;       /* the query that was last read in full */
    json_t *id;         /* its id, or that of the defaults, or NULL */
    wp_text item_text;  /* of the last query, if the next may repeat it; or else empty */
    wp_arena arena;     /* of that item, if the lane has parsed it */
    bool has_query;
    bool needs_space;
    bool needs_field;
    bool is_late;        /* so the rest are not even read */
    size_t result_start; /* where the query's result has got to before its members */
    wp_query query;
    wp_arguments arguments;
    wp_problem problem;
    held_space held[HELD_SPACES];
    size_t acquired_count;
} lane;

typedef struct batch {
    size_t count;
    json_t *defaults;
    size_t chunk_queries;
    size_t chunk_count;
    wp_writer *chunks;
    atomic_size_t next_chunk;
    atomic_size_t written_bytes;
    atomic_bool is_lost; /* some chunk could not be written, or read */
    atomic_bool has_unread_chunk;
    size_t lanes_going; /* the loop's */
    size_t lane_count;
    lane lanes[];
} batch;

static void discard(void *state)
{
    batch *all = state;
    for (size_t i = 0; i < all->lane_count; i++) {
        wp_query_free(&all->lanes[i].query);
        wp_arena_free(&all->lanes[i].arena);
        for (size_t j = 0; j < HELD_SPACES; j++) {
            wp_linked_space_release(&all->lanes[i].held[j].linked_space);
        }
    }
    for (size_t i = 0; all->chunks && i < all->chunk_count; i++) {
        wp_writer_free(&all->chunks[i]);
    }
    wp_free(all->chunks);
}

static wp_linked_space find_held(const lane *own)
{
    for (size_t i = 0; i < HELD_SPACES && own->held[i].linked_space.space; i++) {
        if (wp_space_keys_equal(&own->held[i].space_key, &own->query.agent.space_key)) {
            return own->held[i].linked_space;
        }
    }
    return (wp_linked_space){0};
}

/* False when there are none left, or the batch has already failed. */
static bool take_chunk(batch *all, lane *own)
{
    const wp_job *job = own->continuation.job;
    if (atomic_load(&all->written_bytes) > job->api->limits.max_reply_bytes ||
        atomic_load(&all->is_lost)) {
        return false;
    }
    own->index = atomic_fetch_add(&all->next_chunk, 1) * all->chunk_queries;
    size_t end = own->index + all->chunk_queries;
    own->end = end < all->count ? end : all->count;
    return own->index < all->count;
}

/* Sets the lane's item to its next query. Each is parsed into the memory of the last, which is
 * warm. False if it cannot be parsed. */
static bool fetch_item(lane *own)
{
    const wp_job *job = own->continuation.job;
    own->item_text = (wp_text){0};
    if (job->unparsed.count == 0) {
        own->item = json_array_get(request_of(job)->queries.json, own->index);
        return true;
    }
    /* A view knows its shapes by the address of their JSON, which the next item may reuse. */
    wp_query_view *view = &own->query.view;
    if ((view->avoid && view->avoid == json_object_get(own->item, "avoid")) ||
        (view->zones && view->zones == json_object_get(own->item, "zones"))) {
        wp_query_view_free(view);
    }
    wp_arena_reset(&own->arena);
    own->item = wp_json_list_parse_item(&job->unparsed, own->index, &own->arena, &own->problem);
    return own->item != NULL;
}

static void prepare_item(const batch *all, lane *own)
{
    const wp_json_list *unparsed = &own->continuation.job->unparsed;
    if (wp_batch_read_item(&own->query, own->item, all->defaults)) {
        own->query.linked_space = find_held(own);
        own->needs_space = !own->query.linked_space.space;
        if (unparsed->count > 0 && !own->needs_space) {
            own->item_text = wp_json_list_item(unparsed, own->index);
        }
    }
}

/* Reads the next query, and opens its result. False if the query cannot be parsed. */
static bool begin_query(const batch *all, lane *own, wp_writer *out)
{
    bool is_repeat =
        own->item_text.length > 0 &&
        wp_batch_read_repeat(&own->query, own->item, own->item_text,
                             wp_json_list_item(&own->continuation.job->unparsed, own->index));
    if (!is_repeat) {
        if (!fetch_item(own)) {
            return false;
        }
        own->id = json_object_get(own->item, "id");
        own->id = own->id ? own->id : json_object_get(all->defaults, "id");
    }
    wp_write(out, own->index > 0 ? ",{" : "{");
    if (own->id) {
        wp_write_json(wp_write_key(out, "id"), own->id);
    }
    own->result_start = out->bytes.count;
    own->has_query = true;
    own->problem.code = WP_NO_PROBLEM;
    if (own->is_late) {
        wp_fail(&own->problem, WP_DEADLINE, "timeout_ms passed before the query could begin");
    } else if (is_repeat) {
        own->item_text = wp_json_list_item(&own->continuation.job->unparsed, own->index);
        wp_query_restart(&own->query);
    } else {
        prepare_item(all, own);
    }
    return true;
}

static wp_progress answer(lane *own, const wp_slice *slice, wp_writer *out)
{
    wp_query *query = &own->query;
    if (own->problem.code != WP_NO_PROBLEM) {
        return WP_FAILED;
    }
    if (!query->has_begun) {
        /* Its own timeout counts from now, within that of the batch. */
        uint64_t own_ns =
            slice->now_ns() + wp_timeout_ns(&own->arguments.timeout_ms, &query->job->api->limits);
        query->deadline_ns =
            own_ns < own->continuation.deadline_ns ? own_ns : own->continuation.deadline_ns;
    }
    return wp_query_advance(query, slice, out);
}

static void end_query(lane *own, wp_progress progress, wp_writer *out)
{
    if (progress == WP_ANSWERED) {
        wp_query_close_reply(&own->query, out);
    } else if (out->fault == WP_WRITER_SOUND) {
        wp_writer_rewind(out, own->result_start);
        wp_fail_within(&own->problem, "queries[%zu]", own->index);
        wp_write_problem(wp_write_key(out, "error"), &own->problem);
        wp_write(out, "}");
    }
    own->has_query = false;
    own->index++;
}

/* Finishes when the lane needs a space or a field, or has nothing more to do. */
static bool run_lane(wp_continuation *continuation, const wp_slice *slice)
{
    lane *own = WP_CONTAINER(continuation, lane, continuation);
    batch *all = continuation->job->state;
    while (own->index < own->end || take_chunk(all, own)) {
        wp_writer *out = &all->chunks[own->index / all->chunk_queries];
        if (out->bytes.count == 0 && own->chunk_bytes <= INLINE_JOIN_BYTES) {
            wp_writer_expect(out, own->chunk_bytes + own->chunk_bytes / 2);
        }
        if (!own->has_query && !begin_query(all, own, out)) {
            atomic_store(&all->has_unread_chunk, true);
            atomic_store(&all->is_lost, true);
            break;
        }
        if (own->needs_space) {
            return true;
        }
        wp_progress progress = answer(own, slice, out);
        own->needs_field = progress == WP_WAITING;
        if (progress == WP_PAUSED || own->needs_field) {
            return own->needs_field;
        }
        end_query(own, progress, out);
        if (own->index == own->end) {
            atomic_fetch_add(&all->written_bytes, out->bytes.count);
            own->chunk_bytes = out->bytes.count;
            if (out->fault != WP_WRITER_SOUND) {
                atomic_store(&all->is_lost, true);
            }
        }
        if (own->index == all->count) {
            break;
        }
        uint64_t now_ns = slice->now_ns();
        own->is_late = now_ns >= continuation->deadline_ns;
        if (wp_slice_is_over(slice, now_ns) || wp_job_is_abandoned(continuation->job)) {
            return false;
        }
    }
    wp_query_free(&own->query);
    return true;
}

static bool join_chunks(wp_continuation *continuation, const wp_slice *slice)
{
    (void)slice;
    wp_job *job = continuation->job;
    batch *all = job->state;
    wp_write(wp_write_key(&job->output, "results"), "[");
    wp_writer_expect(&job->output, atomic_load(&all->written_bytes) + CLOSING_BYTES);
    for (size_t i = 0; i < all->chunk_count; i++) {
        wp_write_writer(&job->output, &all->chunks[i]);
        wp_writer_free(&all->chunks[i]);
    }
    wp_write(&job->output, "],\"version\":");
    wp_write_integer(&job->output, (int64_t)job->version);
    wp_write(&job->output, "}");
    return true;
}

/* The whole body says where the fault is. If it has none, memory ran out. */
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
    batch *all = job->state;
    if (atomic_load(&all->has_unread_chunk)) {
        wp_continuation_work(&job->continuation, wp_effort_of_reading(job->body.bytes.count),
                             explain_unread_chunk, wp_finish_stage);
    } else if (atomic_load(&all->written_bytes) <= INLINE_JOIN_BYTES) {
        join_chunks(&job->continuation, NULL);
        wp_job_finish(job);
    } else {
        wp_continuation_work(&job->continuation, WP_EFFORT_SLICED, join_chunks, wp_finish_stage);
    }
}

static void after_lane(wp_continuation *continuation);

static void start_lane(wp_job *job, lane *own)
{
    ((batch *)job->state)->lanes_going++;
    wp_continuation_init(&own->continuation, job);
    own->continuation.deadline_ns = job->continuation.deadline_ns;
    own->query = (wp_query){.job = job,
                            .is_batched = true,
                            .arguments = &own->arguments,
                            .problem = &own->problem,
                            .arena = {.meter = job->arena.meter}};
    wp_continuation_work(&own->continuation, WP_EFFORT_SMALL, run_lane, after_lane);
}

static void after_lane(wp_continuation *continuation)
{
    wp_job *job = continuation->job;
    lane *own = WP_CONTAINER(continuation, lane, continuation);
    if (own->needs_field) {
        if (wp_query_fetch(&own->query, continuation, after_lane) ||
            own->problem.code != WP_NO_PROBLEM) {
            own->needs_field = false;
            wp_continuation_work(continuation, WP_EFFORT_SMALL, run_lane, after_lane);
        }
        return;
    }
    if (!own->needs_space) {
        if (--((batch *)job->state)->lanes_going == 0) {
            end_batch(job);
        }
        return;
    }
    if (wp_query_acquire(&own->query, continuation, after_lane)) {
        held_space *slot = &own->held[own->acquired_count++ % HELD_SPACES];
        wp_linked_space_release(&slot->linked_space);
        *slot = (held_space){own->query.agent.space_key, own->query.linked_space};
    } else if (own->problem.code == WP_NO_PROBLEM) {
        return;
    }
    own->needs_space = false;
    wp_continuation_work(continuation, WP_EFFORT_SMALL, run_lane, after_lane);
}

static batch *create_batch(wp_job *job, size_t count)
{
    size_t worker_count = job->api->host->worker_count;
    size_t lane_count = count < worker_count ? count : worker_count;
    batch *all = wp_job_create_state(job, sizeof *all + lane_count * sizeof(lane), discard);
    if (!all) {
        return NULL;
    }
    size_t share = count / (worker_count * CHUNKS_PER_LANE) + 1;
    all->count = count;
    job->api->metrics.batch_query_count += count;
    all->defaults = request_of(job)->defaults.json;
    all->chunk_queries = share < MOST_CHUNK_QUERIES ? share : MOST_CHUNK_QUERIES;
    all->chunk_count = (count + all->chunk_queries - 1) / all->chunk_queries;
    all->lane_count = lane_count;
    all->chunks = wp_allocate_zeroed(all->chunk_count, sizeof *all->chunks);
    if (!all->chunks) {
        wp_check(&job->problem, WP_NO_MEMORY);
        wp_job_finish(job);
        return NULL;
    }
    for (size_t i = 0; i < all->chunk_count; i++) {
        all->chunks[i].limit_bytes = job->output.limit_bytes;
        all->chunks[i].meter = job->output.meter;
    }
    return all;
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
    batch *all = create_batch(job, count);
    if (all && count == 0) {
        end_batch(job);
    }
    /* If the first lane has not finished the job by the time it returns, the others help. */
    for (size_t i = 0; all && i < all->lane_count && !job->has_reply; i++) {
        if (i == 0 || all->lanes_going > 0) {
            start_lane(job, &all->lanes[i]);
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
