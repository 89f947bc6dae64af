#include "background_worker.h"

#include <pthread.h>
#include <sched.h>

#include "base/assert.h"
#include "base/compiler.h"

static void run(void *context)
{
    static const atomic_size_t none_waiting = 0;
    wp_background_worker *worker = context;
    /* If the idle policy is not allowed, the thread runs at the usual priority. */
    pthread_setschedparam(pthread_self(), SCHED_IDLE, &(struct sched_param){0});
    for (;;) {
        uv_sem_wait(&worker->wanted);
        wp_task *task = atomic_exchange(&worker->task, NULL);
        if (!task) {
            return;
        }
        while (!task->work(task, &(wp_slice){uv_hrtime, UINT64_MAX, &none_waiting})) {
        }
        atomic_store(&worker->done, task);
        uv_async_send(&worker->finished);
    }
}

static void on_finished(uv_async_t *handle)
{
    wp_task *task =
        atomic_exchange(&WP_CONTAINER(handle, wp_background_worker, finished)->done, NULL);
    if (task) {
        uv_unref((uv_handle_t *)handle);
        task->then(task);
    }
}

bool wp_background_worker_start(wp_background_worker *worker, uv_loop_t *loop)
{
    if (uv_async_init(loop, &worker->finished, on_finished) != 0) {
        return false;
    }
    uv_unref((uv_handle_t *)&worker->finished);
    worker->is_running =
        uv_sem_init(&worker->wanted, 0) == 0 && uv_thread_create(&worker->thread, run, worker) == 0;
    return worker->is_running;
}

void wp_background_worker_submit(wp_background_worker *worker, wp_task *task)
{
    WP_ASSERT(!atomic_load(&worker->task) && !atomic_load(&worker->done));
    uv_ref((uv_handle_t *)&worker->finished);
    atomic_store(&worker->task, task);
    uv_sem_post(&worker->wanted);
}

void wp_background_worker_stop(wp_background_worker *worker)
{
    if (worker->is_running) {
        uv_sem_post(&worker->wanted);
        uv_thread_join(&worker->thread);
        uv_sem_destroy(&worker->wanted);
    }
}
