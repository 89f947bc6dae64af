/* A continuation is one thread of control in a job. Most jobs have one, and a batch has one for
 * each worker.
 *
 * A continuation runs as a series of stages on the loop. Between two stages it either works, on any
 * thread, or is parked and takes no thread. A stage ends by starting work, by parking, or by
 * finishing the job. If the client goes away, the next stage is never called. */
#pragma once

#include "engine/tasks/host.h"
#include "engine/tasks/waiter.h"

typedef struct wp_job wp_job;
typedef struct wp_continuation wp_continuation;

typedef void wp_stage(wp_continuation *continuation);

/* Returns true when finished, or false to be given another slice. */
typedef bool wp_work(wp_continuation *continuation, const wp_slice *slice);

typedef enum wp_effort {
    WP_EFFORT_SMALL,  /* the work stops when a slice ends, and its first may be on the loop */
    WP_EFFORT_SLICED, /* the work stops when a slice ends, or is brief; it runs on a worker */
    WP_EFFORT_LONG,   /* the work may keep a worker for long */
} wp_effort;

struct wp_continuation {
    wp_job *job;
    uint64_t deadline_ns;  /* parking ends here at the latest */
    wp_status wake_status; /* that its waiter was last woken with */

    wp_work *work;
    wp_stage *next;
    wp_task task;
    uint64_t submitted_ns; /* 0 once a worker has it */
    uint64_t queued_ns;    /* its last wait for a worker */
    wp_timer timer;
    bool is_late;
    wp_waiter waiter;
    wp_list_node in_job;
};

/* The continuation must last as long as the job. */
void wp_continuation_init(wp_continuation *continuation, wp_job *job);

/* The effort of parsing so many bytes. */
wp_effort wp_effort_of_reading(size_t bytes);

/* Does `work` and then calls `next`, possibly before returning. If the job is new to the workers
 * and they have no room, the job is finished as overloaded instead. */
void wp_continuation_work(wp_continuation *continuation, wp_effort effort, wp_work *work,
                          wp_stage *next);

/* Calls `next` when `waiters` are woken or the deadline passes. `waiters` is NULL for a pause,
 * or if the engine has parked the waiter already. */
void wp_continuation_park(wp_continuation *continuation, wp_list_node *waiters, wp_stage *next);

/* Parks a continuation that no running work will wake. Its deadline comes early if the process
 * stops. */
void wp_continuation_idle(wp_continuation *continuation, wp_list_node *waiters, wp_stage *next);

/* Leaves the list and cancels the timer. It does nothing unless the continuation is parked. */
void wp_continuation_unpark(wp_continuation *continuation);

/* Whether the last parking ended by the deadline. */
static inline bool wp_continuation_is_late(const wp_continuation *continuation)
{
    return continuation->is_late;
}
