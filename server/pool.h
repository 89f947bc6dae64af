/* Runs tasks on libuv's threads, in slices.
 *
 * libuv's own queue is unbounded and first come, first served, so it is given only as many tasks
 * as it has threads, and the rest wait here. New tasks go first, since most are short. Tasks that
 * cannot be sliced get at most all workers but one.
 *
 * Begun tasks take turns. But in a crowd that would leave them all half done at their deadlines,
 * each holding its scratch memory, so there the eldest get most of the turns. */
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

/* The loop's, except where marked. */
typedef struct wp_pool {
    uv_loop_t *loop;
    size_t worker_count;
    int niceness;          /* how much nicer than the loop the workers are; they read it */
    struct wp_turn *turns; /* one for each worker */
    wp_list_node idle_turns;
    wp_list_node queues[WP_QUEUE_COUNT];
    wp_list_node by_age; /* the begun tasks, waiting or running, that have not yet had much time */
    size_t lengths[WP_QUEUE_COUNT];
    atomic_size_t waiting_count; /* workers read it */
    size_t long_count;           /* running */
    size_t picks;
    /* Running means: of the tasks that are sliced, and of those that outlast a slice. */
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
