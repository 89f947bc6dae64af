/* Runs a query as server-sent events.
 *
 * A worker writes some events, the client reads them, and only then is more work asked for. So a
 * slow reader slows its own search and nothing else, and a stream that waits holds no thread. */
#include "query/call.h"
#include "json/quotas.h"

enum {
    SENT_AT_BYTES = 32 << 10
};

typedef struct stream {
    wp_call call;
    uint64_t time_left_ns; /* of its timeout, which counts only the time spent working */
    int64_t event_count;
    bool has_ended;
} stream;

static void begin_event(const stream *state, wp_writer *out)
{
    wp_write(out, "id: ");
    wp_write_integer(out, state->event_count + 1);
    wp_write(out, "\nevent: ");
}

/* Writes the next event whole, or nothing. */
static wp_progress write_event(stream *state, const wp_slice *slice, wp_writer *out)
{
    wp_call *call = &state->call;
    if (atomic_load(&call->job->api->is_stopping)) {
        wp_fail_stopping(call->problem);
        return WP_FAILED;
    }
    size_t start = out->bytes.count;
    begin_event(state, out);
    call->query.has_begun = true;
    call->query.deadline_ns = slice->now_ns() + state->time_left_ns;
    wp_progress progress = wp_call_advance(call, slice, out);
    uint64_t now_ns = slice->now_ns();
    state->time_left_ns = now_ns < call->query.deadline_ns ? call->query.deadline_ns - now_ns : 0;
    wp_write(out, "\n\n");

    if (progress != WP_FAILED && !wp_check_writer(call->problem, out)) {
        progress = WP_FAILED;
    }
    if (progress == WP_PAUSED || progress == WP_FAILED) {
        wp_writer_rewind(out, start);
    } else {
        state->event_count++;
    }
    return progress;
}

static void write_failure(const stream *state, wp_writer *out)
{
    size_t start = out->bytes.count;
    out->limit_bytes = 0;
    begin_event(state, out);
    wp_write(out, "failure\ndata: ");
    wp_write_problem(out, state->call.problem);
    wp_write(out, "\n\n");
    if (out->fault != WP_WRITER_SOUND) {
        wp_writer_rewind(out, start);
    }
}

static bool produce(wp_continuation *continuation, const wp_slice *slice)
{
    wp_job *job = continuation->job;
    stream *state = job->state;
    wp_writer *out = &job->output;
    bool is_paced = wp_call_options(job->state)->interval_ms.number > 0;
    wp_progress progress = WP_EVENT;
    do {
        progress = write_event(state, slice, out);
    } while (progress == WP_EVENT && !is_paced && out->bytes.count < SENT_AT_BYTES &&
             state->event_count > 1 && !wp_slice_is_over(slice, slice->now_ns()));

    if (progress == WP_FAILED) {
        write_failure(state, out);
    }
    if (progress == WP_FAILED || progress == WP_ANSWERED) {
        state->has_ended = true;
        wp_call_free(&state->call);
    }
    return state->has_ended || out->bytes.count > 0;
}

static void send_events(wp_continuation *continuation);

static void ask_for_events(wp_continuation *continuation)
{
    wp_continuation_work(continuation, WP_EFFORT_SLICED, produce, send_events);
}

static void after_reading(wp_continuation *continuation)
{
    wp_job *job = continuation->job;
    uint64_t interval_ns = (uint64_t)wp_call_options(job->state)->interval_ms.number * WP_NS_PER_MS;
    if (interval_ns == 0) {
        ask_for_events(continuation);
    } else {
        continuation->deadline_ns = job->api->host->now_ns() + interval_ns;
        wp_continuation_idle(continuation, NULL, ask_for_events);
    }
}

static void send_events(wp_continuation *continuation)
{
    const stream *state = continuation->job->state;
    if (state->event_count == 0) {
        wp_job_finish(continuation->job); /* it failed in time for a plain problem reply */
    } else {
        wp_job_send(continuation->job, state->has_ended ? NULL : after_reading);
    }
}

static void begin(wp_continuation *continuation)
{
    wp_job *job = continuation->job;
    ((stream *)job->state)->time_left_ns =
        wp_timeout_ns(&wp_call_options(job->state)->timeout_ms, &job->api->limits);
    ask_for_events(continuation);
}

void wp_handle_stream(wp_job *job)
{
    if (job->has_last_event_id) {
        job->reply.status = 204; /* tells a browser's EventSource not to run it again */
        wp_job_finish(job);
    } else if (wp_job_admit_stream(job)) {
        /* Waiting for a build is not searching, so timeout_ms does not count it. */
        wp_job_wait_longest(job, job->arrived_ns);
        wp_call_start(job, sizeof(stream), begin);
    }
}
