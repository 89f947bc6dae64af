#include "background_worker.h"

#include <pthread.h>
#include <sched.h>

#include "base/compiler.h"

static void run(void *context)
{
    static const atomic_size_t none_waiting = 0;
    wp_background_worker *background_worker = context;
    /* Where that is not allowed, the work is still done, at the usual priority. */
    pthread_setschedparam(pthread_self(), SCHED_IDLE, &(struct sched_param){0});
    for (;;) {
        uv_sem_wait(&background_worker->wanted);
        wp_task *task = atomic_exchange(&background_worker->task, NULL);
        if (!task) {
            return;
        }
        while (!task->work(task, &(wp_slice){uv_hrtime, UINT64_MAX, &none_waiting})) {
        }
        atomic_store(&background_worker->done, task);
        uv_async_send(&background_worker->finished);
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

bool wp_background_worker_start(wp_background_worker *background_worker, uv_loop_t *loop)
{
    if (uv_async_init(loop, &background_worker->finished, on_finished) != 0) {
        return false;
    }
    uv_unref((uv_handle_t *)&background_worker->finished);
    background_worker->is_running =
        uv_sem_init(&background_worker->wanted, 0) == 0 &&
        uv_thread_create(&background_worker->thread, run, background_worker) == 0;
    return background_worker->is_running;
}

void wp_background_worker_submit(wp_background_worker *background_worker, wp_task *task)
{
    uv_ref((uv_handle_t *)&background_worker->finished);
    atomic_store(&background_worker->task, task);
    uv_sem_post(&background_worker->wanted);
}

void wp_background_worker_stop(wp_background_worker *background_worker)
{
    if (background_worker->is_running) {
        uv_sem_post(&background_worker->wanted);
        uv_thread_join(&background_worker->thread);
        uv_sem_destroy(&background_worker->wanted);
    }
}
