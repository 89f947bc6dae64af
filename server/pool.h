/* The worker pool, which runs tasks on libuv's threads in time slices.
 *
 * libuv's queue is unbounded and first come, first served. So libuv is given only as many tasks as
 * it has threads, and the other tasks wait here. New tasks go first, since most are short. Tasks
 * that cannot be sliced may occupy all workers but one.
 *
 * Tasks that have started take turns. Under overload that would leave them all half done at their
 * deadlines, each holding its scratch memory, so the oldest tasks then get most of the turns. */
#pragma once

#include <uv.h>

#include "engine/tasks/host.h"
#include "json/writer.h"

typedef enum wp_queue {
    WP_QUEUE_NEW,
    WP_QUEUE_RESUMED,
    WP_QUEUE_LONG,
    WP_QUEUE_COUNT,
} wp_queue;

/* Only the loop's thread uses these members, except where a comment says otherwise. */
typedef struct wp_pool {
    uv_loop_t *loop;
    size_t worker_count;
    int niceness;          /* how much nicer than the loop the workers are; they read it */
    struct wp_turn *turns; /* one for each worker */
    wp_list_node idle_turns;
    wp_list_node queues[WP_QUEUE_COUNT];
    wp_list_node by_age; /* started tasks that have not yet run for long, oldest first */
    size_t lengths[WP_QUEUE_COUNT];
    atomic_size_t waiting_count; /* workers read it */
    size_t long_count;           /* running tasks that cannot be sliced */
    size_t picks;
    /* Moving averages of the time taken by sliced tasks, and by those that outlast a slice. */
    uint64_t usual_task_ns;
    uint64_t usual_resumed_ns;
    uint64_t busy_ns;
} wp_pool;

/* Call before anything else uses libuv's threads. False when memory runs out. */
bool wp_pool_init(wp_pool *pool, uv_loop_t *loop, size_t worker_count, int niceness);

void wp_pool_submit(wp_pool *pool, wp_task *task);

/* About how long the sliced tasks that are waiting will take. */
uint64_t wp_pool_backlog_ns(const wp_pool *pool);

void wp_pool_write_metrics(const wp_pool *pool, wp_writer *out);

/* The loop must have run until no task is left. */
void wp_pool_free(wp_pool *pool);
