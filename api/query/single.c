/* Runs a query that came by itself, for a plain reply. */
#include "query/query.h"

typedef struct single {
    wp_query query;
    bool is_waiting;
} single;

static bool answer(wp_continuation *continuation, const wp_slice *slice)
{
    wp_job *job = continuation->job;
    single *own = job->state;
    wp_query *query = &own->query;
    wp_progress progress = wp_query_advance(query, slice, &job->output);
    own->is_waiting = progress == WP_WAITING;
    if (progress == WP_PAUSED || own->is_waiting) {
        return own->is_waiting;
    }
    if (query->raw_type) {
        job->output_type = query->raw_type;
        job->reply.version = job->version;
    } else {
        wp_query_close_reply(query, &job->output);
    }
    wp_query_free(query);
    return true;
}

static void after_answering(wp_continuation *continuation)
{
    wp_job *job = continuation->job;
    single *own = job->state;
    if (own->is_waiting && wp_query_fetch(&own->query, continuation, after_answering)) {
        wp_continuation_work(continuation, own->query.effort, answer, after_answering);
    } else if ((!own->is_waiting || job->problem.code != WP_NO_PROBLEM) && !job->has_reply) {
        wp_job_finish(job);
    }
}

void wp_answer_single(wp_continuation *continuation)
{
    wp_write(&continuation->job->output, "{");
    wp_continuation_work(continuation, ((wp_query *)continuation->job->state)->effort, answer,
                         after_answering);
}

void wp_start_single(wp_job *job, wp_stage *ready)
{
    wp_query_start(job, sizeof(single), ready);
}

void wp_handle_query(wp_job *job)
{
    wp_start_single(job, wp_answer_single);
}
