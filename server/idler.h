/* A thread that runs one task at a time, and only when nothing else wants the processor. */
#pragma once

#include <uv.h>

#include "host.h"

/* The loop's, except where marked. */
typedef struct wp_idler {
    uv_thread_t thread;
    uv_sem_t wanted;
    uv_async_t finished;
    _Atomic(wp_task *) task; /* NULL tells the thread to end */
    _Atomic(wp_task *) done;
    bool is_running;
} wp_idler;

/* False if the thread cannot be started. */
bool wp_idler_start(wp_idler *idler, uv_loop_t *loop);

/* The one before must have finished. */
void wp_idler_submit(wp_idler *idler, wp_task *task);

/* The loop must have run until no task is left. Harmless if it was not started. */
void wp_idler_stop(wp_idler *idler);
