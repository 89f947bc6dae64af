#include "jobs/map_access.h"

#include "base/assert.h"

bool wp_job_load(wp_job *job, wp_entry *entry, wp_load_depth depth, wp_stage *again)
{
    const wp_map_head *head = &entry->current.head;
    bool must_be_fresh = !head->exists || job->route->is_upload || head->version < job->min_version;
    wp_load_request request = {.depth = depth,
                               .fresh_as_of_ns = must_be_fresh ? job->arrived_ns : 0,
                               .is_late = wp_continuation_is_late(&job->continuation)};
    wp_load_result result = wp_entry_load(&job->api->catalog, entry, &request, &job->problem);
    if (result == WP_LOAD_PENDING) {
        wp_continuation_park(&job->continuation, &entry->waiters, again);
    } else if (result == WP_LOAD_FAILED) {
        wp_job_finish(job);
    }
    return result == WP_LOAD_READY;
}

static wp_requester requester_of(wp_continuation *continuation)
{
    return (wp_requester){&continuation->waiter, continuation->job->entry,
                          continuation->deadline_ns};
}

wp_status wp_await_space(wp_continuation *continuation, wp_snapshot *snapshot,
                         const wp_space_key *space_key, wp_stage *again)
{
    wp_requester requester = requester_of(continuation);
    WP_TRY(
        wp_spaces_await(&continuation->job->api->catalog.cache, snapshot, space_key, &requester));
    wp_continuation_park(continuation, NULL, again);
    return WP_OK;
}

bool wp_await_field(wp_continuation *continuation, const wp_flood_key *key, wp_running_flood *begun,
                    const wp_flood **field, wp_stage *again)
{
    wp_job *job = continuation->job;
    wp_field_request request = {key, begun, job->arrived_ns, requester_of(continuation)};
    bool is_ready = wp_distance_field_get(&job->api->catalog.cache, job->snapshot, &request, field);
    if (!is_ready) {
        wp_continuation_park(continuation, NULL, again);
    }
    return is_ready;
}

typedef struct job_write {
    wp_map_write write; /* It comes first, so that the job can free all of this through it. */
    wp_job *job;
    wp_write_plan plan;
} job_write;

static void prepare(wp_map_write *write)
{
    job_write *owner = WP_CONTAINER(write, job_write, write);
    owner->plan.prepare(&owner->job->continuation);
}

static void end(wp_map_write *write)
{
    job_write *owner = WP_CONTAINER(write, job_write, write);
    if (write->state == WP_WRITE_DONE) {
        owner->plan.done(&owner->job->continuation);
    } else {
        wp_job_finish(owner->job);
    }
}

void wp_job_start_write(wp_job *job, wp_write_plan plan)
{
    WP_ASSERT(!job->write);
    job_write *owner = WP_NEW(job_write);
    if (!wp_check_memory(&job->problem, owner)) {
        wp_job_finish(job);
        return;
    }
    *owner = (job_write){.write = {.catalog = &job->api->catalog,
                                   .entry = job->entry,
                                   .depth = plan.depth,
                                   .isolation = plan.isolation,
                                   .is_empty = plan.is_empty,
                                   .arrived_ns = job->arrived_ns,
                                   .deadline_ns = job->continuation.deadline_ns,
                                   .problem = &job->problem,
                                   .prepare = prepare,
                                   .end = end},
                         .job = job,
                         .plan = plan};
    job->write = &owner->write;
    wp_map_write_start(job->write);
}
