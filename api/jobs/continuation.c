#include "jobs/continuation.h"

#include "jobs/job.h"

/* jansson reads some 30 bytes a microsecond. */
enum {
    SMALL_BYTES = 2 << 10,
    BRIEF_BYTES = 256 << 10
};

static bool run_work(wp_task *task, const wp_slice *slice)
{
    wp_continuation *continuation = WP_CONTAINER(task, wp_continuation, task);
    if (continuation->submitted_ns != 0) {
        continuation->queued_ns = slice->now_ns() - continuation->submitted_ns;
        continuation->submitted_ns = 0;
    }
    return wp_job_is_abandoned(continuation->job) || continuation->work(continuation, slice);
}

static void after_work(wp_task *task)
{
    wp_continuation *continuation = WP_CONTAINER(task, wp_continuation, task);
    wp_job *job = continuation->job;
    if (continuation->queued_ns > job->reply.queued_ns) {
        job->reply.queued_ns = continuation->queued_ns;
    }
    if (!wp_job_is_abandoned(job)) {
        continuation->next(continuation);
    }
    wp_job_drop(job);
}

static void fire(wp_timer *timer)
{
    wp_continuation *continuation = WP_CONTAINER(timer, wp_continuation, timer);
    wp_continuation_unpark(continuation);
    continuation->is_late = true;
    continuation->next(continuation);
}

static void wake(wp_waiter *waiter, wp_status status)
{
    wp_continuation *continuation = WP_CONTAINER(waiter, wp_continuation, waiter);
    wp_continuation_unpark(continuation);
    continuation->wake_status = status;
    continuation->next(continuation);
}

void wp_continuation_init(wp_continuation *continuation, wp_job *job)
{
    *continuation = (wp_continuation){.job = job,
                                      .task = {.work = run_work, .then = after_work},
                                      .timer = {.fire = fire},
                                      .waiter = {.wake = wake}};
    wp_list_insert(&job->continuations, &continuation->in_job);
}

wp_effort wp_effort_of_reading(size_t bytes)
{
    if (bytes <= SMALL_BYTES) {
        return WP_EFFORT_SMALL;
    }
    return bytes <= BRIEF_BYTES ? WP_EFFORT_SLICED : WP_EFFORT_LONG;
}

/* Gives the work a slice on the loop, if the job has time left there. Returns true if it finished.
 */
static bool work_inline(wp_continuation *continuation, wp_work *work)
{
    wp_job *job = continuation->job;
    wp_host *host = job->api->host;
    wp_slice slice = {.now_ns = host->now_ns,
                      .end_ns = job->arrived_ns + host->inline_ns,
                      .is_backlogged = host->waiting_count(host) > 0};
    return !job->is_admitted && !wp_slice_is_over(&slice, host->now_ns()) &&
           work(continuation, &slice);
}

void wp_continuation_work(wp_continuation *continuation, wp_effort effort, wp_work *work,
                          wp_stage *next)
{
    wp_job *job = continuation->job;
    continuation->wake_status = WP_OK;
    continuation->is_late = false;
    if (effort == WP_EFFORT_SMALL && work_inline(continuation, work)) {
        next(continuation);
    } else if (wp_job_admit(job)) {
        continuation->work = work;
        continuation->next = next;
        continuation->submitted_ns = job->api->host->now_ns();
        continuation->task.is_long = effort == WP_EFFORT_LONG;
        job->holds++;
        job->api->host->submit(job->api->host, &continuation->task);
    }
}

static void park(wp_continuation *continuation, wp_list_node *waiters, wp_stage *next, bool is_idle)
{
    continuation->next = next;
    continuation->is_late = false;
    if (waiters) {
        wp_waiter_park(&continuation->waiter, waiters);
    }
    continuation->timer.is_idle = is_idle;
    continuation->timer.due_ns = continuation->deadline_ns;
    continuation->job->api->host->set_timer(continuation->job->api->host, &continuation->timer);
}

void wp_continuation_park(wp_continuation *continuation, wp_list_node *waiters, wp_stage *next)
{
    park(continuation, waiters, next, false);
}

void wp_continuation_idle(wp_continuation *continuation, wp_list_node *waiters, wp_stage *next)
{
    park(continuation, waiters, next, true);
}

void wp_continuation_unpark(wp_continuation *continuation)
{
    wp_list_remove(&continuation->waiter.link);
    wp_list_remove(&continuation->timer.link);
}
