#include "handlers/query.h"

#include "catalog/spaces.h"
#include "handlers/handlers.h"

bool wp_query_prepare(wp_query *query, const wp_route *route, json_t *defaults)
{
    const wp_operation *operation = query->operation = route->operation;
    query->has_begun = query->needs_components = false;
    query->effort = WP_EFFORT_SMALL;
    query->phase = 0;
    return wp_agent_resolve(&query->agent, query->job->snapshot, query->arguments, defaults,
                            operation->needs, query->problem) &&
           wp_agent_check_fields(&query->agent, &route->fields, query->arguments, query->problem) &&
           (!operation->check || operation->check(query));
}

bool wp_query_check_setting(const wp_query *query, unsigned settings, const char *field,
                            const char *what)
{
    return (query->agent.setting & settings) != 0 ||
           wp_fail_field(query->problem, field, WP_UNSUPPORTED, "%s is not available here: use %s",
                         what, wp_settings_text(settings));
}

bool wp_query_acquire(wp_query *query, wp_strand *strand, wp_stage *again)
{
    wp_job *job = query->job;
    wp_status status =
        wp_spaces_find(job->snapshot, &query->agent.recipe, job->arrived_ns, &query->space);
    if (query->space || status != WP_OK) {
        return wp_check(query->problem, status);
    }
    if (wp_strand_is_late(strand)) {
        return wp_fail(query->problem, WP_DEADLINE,
                       "the map was not yet prepared for these movement options; a profile "
                       "prepares it at upload");
    }
    if (wp_check(query->problem, strand->wake_status) && wp_job_admit(job)) {
        wp_check(query->problem,
                 wp_spaces_await(job->snapshot, &query->agent.recipe, strand, again));
    }
    return false;
}

wp_progress wp_query_advance(wp_query *query, const wp_slice *slice, wp_writer *out)
{
    if (!query->has_begun && slice->now_ns() >= query->deadline_ns) {
        wp_fail(query->problem, WP_DEADLINE, "timeout_ms passed before the query could begin");
        return WP_FAILED;
    }
    bool must_label = query->needs_components && wp_query_ground(query)->is_coarse;
    if ((query->effort != WP_EFFORT_SMALL || must_label) && wp_slice_is_on_loop(slice)) {
        return WP_PAUSED;
    }
    const wp_space *exact = NULL;
    if (must_label && !wp_check(query->problem, wp_space_exact(query->space->ground, &exact))) {
        return WP_FAILED;
    }
    query->has_begun = true;
    return query->operation->advance(query, slice, out);
}

void wp_query_close_reply(const wp_query *query, wp_writer *out)
{
    wp_write_integer(wp_write_key(out, "version"), (int64_t)query->job->version);
    wp_write(out, "}");
}

void wp_query_free(wp_query *query)
{
    wp_search_return(query->search);
    query->search = NULL;
    WP_ARRAY_FREE(&query->observer.closed);
    WP_ARRAY_FREE(&query->observer.opened);
    wp_agent_free(&query->agent);
}

static void discard(void *state)
{
    wp_query *query = state;
    wp_query_free(query);
    wp_space_release(query->space);
}

static void acquire(wp_strand *strand)
{
    wp_job *job = strand->job;
    wp_query *query = job->state;
    if (wp_query_acquire(query, strand, acquire)) {
        query->ready(strand);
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
                        .arguments = &job->arguments,
                        .problem = &job->problem,
                        .deadline_ns = job->strand.deadline_ns,
                        .ready = ready};
    if (wp_query_prepare(query, job->route, NULL)) {
        acquire(&job->strand);
    } else {
        wp_job_finish(job);
    }
}

static bool answer(wp_strand *strand, const wp_slice *slice)
{
    wp_job *job = strand->job;
    wp_query *query = job->state;
    if (wp_query_advance(query, slice, &job->output) == WP_PAUSED) {
        return false;
    }
    if (query->raw_type) {
        job->output_type = query->raw_type;
    } else {
        wp_query_close_reply(query, &job->output);
    }
    wp_query_free(query);
    return true;
}

static void start_answering(wp_strand *strand)
{
    wp_write(&strand->job->output, "{");
    wp_strand_work(strand, ((wp_query *)strand->job->state)->effort, answer, wp_finish_stage);
}

void wp_handle_query(wp_job *job)
{
    wp_query_start(job, sizeof(wp_query), start_answering);
}
