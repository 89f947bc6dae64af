#include "jobs/map_access.h"

#include "base/assert.h"

bool wp_job_load(wp_job *job, wp_entry *entry, wp_load_depth depth, wp_stage *again)
{
    const wp_map_head *head = &entry->current.head;
    bool must_be_fresh = !head->exists || job->route->is_upload || head->version < job->min_version;
    wp_load_request request = {.depth = depth,
                               .fresh_as_of_ns = must_be_fresh ? job->arrived_ns : 0,
                               .is_late = wp_continuation_is_late(&job->continuation)};
    wp_load_result result = wp_entry_load(job->api, entry, &request, &job->problem);
    if (result == WP_LOAD_PENDING) {
        wp_continuation_park(&job->continuation, &entry->waiters, again);
    } else if (result == WP_LOAD_FAILED) {
        wp_job_finish(job);
    }
    return result == WP_LOAD_READY;
}

typedef struct job_write {
    wp_map_write write; /* It comes first, so that the job can free all of this through it. */
    wp_job *job;
    wp_write_plan plan;
} job_write;

static void prepare(wp_map_write *write)
{
    job_write *owner = WP_CONTAINER(write, job_write, write);
    owner->job->has_written = write->has_tried_commit;
    owner->plan.prepare(&owner->job->continuation);
}

static void end(wp_map_write *write)
{
    job_write *owner = WP_CONTAINER(write, job_write, write);
    owner->job->has_written = write->has_tried_commit;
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
    *owner = (job_write){.write = {.engine = job->api,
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
