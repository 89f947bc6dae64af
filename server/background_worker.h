/* A thread that runs one task at a time, and only when nothing else wants the processor. */
#pragma once

#include <uv.h>

#include "engine/tasks/host.h"

/* Only the loop's thread uses this, apart from the semaphore and the atomic members. */
typedef struct wp_background_worker {
    uv_thread_t thread;
    uv_sem_t wanted;
    uv_async_t finished;
    _Atomic(wp_task *) task; /* NULL tells the thread to end */
    _Atomic(wp_task *) done;
    bool is_running;
} wp_background_worker;

/* False if the thread cannot be started. */
bool wp_background_worker_start(wp_background_worker *worker, uv_loop_t *loop);

/* The previous task must have finished. */
void wp_background_worker_submit(wp_background_worker *worker, wp_task *task);

/* The loop must have run until no task is left. Harmless if it was not started. */
void wp_background_worker_stop(wp_background_worker *worker);
