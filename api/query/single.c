/* Runs a query that came by itself, for a plain reply. */
#include "query/call.h"

typedef struct single_call {
    wp_call call;
    bool is_waiting; /* for its field */
} single_call;

static bool answer(wp_continuation *continuation, const wp_slice *slice)
{
    wp_job *job = continuation->job;
    single_call *single = job->state;
    wp_call *call = &single->call;
    wp_progress progress = wp_call_advance(call, slice, &job->output);
    single->is_waiting = progress == WP_WAITING;
    if (progress == WP_PAUSED || single->is_waiting) {
        return single->is_waiting;
    }
    if (call->raw_type) {
        job->output_type = call->raw_type;
        job->reply.version = job->version;
    } else {
        wp_call_close_reply(call, &job->output);
    }
    wp_call_free(call);
    return true;
}

static void after_answering(wp_continuation *continuation)
{
    wp_job *job = continuation->job;
    single_call *single = job->state;
    if (single->is_waiting && wp_call_fetch(&single->call, continuation, after_answering)) {
        wp_continuation_work(continuation, single->call.effort, answer, after_answering);
    } else if ((!single->is_waiting || job->problem.code != WP_NO_PROBLEM) && !job->has_reply) {
        wp_job_finish(job);
    }
}

void wp_answer_single(wp_continuation *continuation)
{
    wp_write(&continuation->job->output, "{");
    wp_continuation_work(continuation, ((wp_call *)continuation->job->state)->effort, answer,
                         after_answering);
}

void wp_start_single(wp_job *job, wp_stage *ready)
{
    wp_call_start(job, sizeof(single_call), ready);
}

void wp_handle_query(wp_job *job)
{
    wp_start_single(job, wp_answer_single);
}
