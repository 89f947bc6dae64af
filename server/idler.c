#include "idler.h"

#include <pthread.h>
#include <sched.h>

#include "base/compiler.h"

static void run(void *context)
{
    static const atomic_size_t none_waiting = 0;
    wp_idler *idler = context;
    /* Where that is not allowed, the work is still done, at the usual priority. */
    pthread_setschedparam(pthread_self(), SCHED_IDLE, &(struct sched_param){0});
    for (;;) {
        uv_sem_wait(&idler->wanted);
        wp_task *task = atomic_exchange(&idler->task, NULL);
        if (!task) {
            return;
        }
        while (!task->work(task, &(wp_slice){uv_hrtime, UINT64_MAX, &none_waiting})) {
        }
        atomic_store(&idler->done, task);
        uv_async_send(&idler->finished);
    }
}

static void on_finished(uv_async_t *handle)
{
    wp_task *task = atomic_exchange(&WP_CONTAINER(handle, wp_idler, finished)->done, NULL);
    if (task) {
        uv_unref((uv_handle_t *)handle);
        task->then(task);
    }
}

bool wp_idler_start(wp_idler *idler, uv_loop_t *loop)
{
    if (uv_async_init(loop, &idler->finished, on_finished) != 0) {
        return false;
    }
    uv_unref((uv_handle_t *)&idler->finished);
    idler->is_running =
        uv_sem_init(&idler->wanted, 0) == 0 && uv_thread_create(&idler->thread, run, idler) == 0;
    return idler->is_running;
}

void wp_idler_submit(wp_idler *idler, wp_task *task)
{
    uv_ref((uv_handle_t *)&idler->finished);
    atomic_store(&idler->task, task);
    uv_sem_post(&idler->wanted);
}

void wp_idler_stop(wp_idler *idler)
{
    if (idler->is_running) {
        uv_sem_post(&idler->wanted);
        uv_thread_join(&idler->thread);
        uv_sem_destroy(&idler->wanted);
    }
}
