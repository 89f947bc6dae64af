#include "pool.h"

#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>

#include "base/assert.h"
#include "base/compiler.h"
#include "base/memory.h"
#include "json/prometheus.h"

/* A slice is much longer than the 30 us of a task switch, and much shorter than a game tick. */
enum {
    SLICE_NS = 500 * 1000,
    /* One slow task must not hold up the others, or make the next few look like a backlog. */
    LONGEST_COUNTED_NS = 250 * 1000 * 1000,
    MEAN_OF_TASKS = 16,
    MEAN_OF_RESUMED = 4
};

/* Besides naming a queue, the scheduler may choose the oldest resumed task. */
enum {
    OLDEST = WP_QUEUE_COUNT
};

typedef struct wp_turn {
    uv_work_t request;
    wp_list_node link;
    wp_pool *pool;
    wp_task *task;
    bool is_finished;
    uint64_t took_ns;
} wp_turn;

bool wp_pool_init(wp_pool *pool, uv_loop_t *loop, size_t worker_count, int niceness)
{
    char count[24];
    snprintf(count, sizeof count, "%zu", worker_count);
    *pool = (wp_pool){.loop = loop,
                      .worker_count = worker_count,
                      .niceness = niceness,
                      .turns = wp_allocate_zeroed(worker_count, sizeof(wp_turn))};
    if (!pool->turns || setenv("UV_THREADPOOL_SIZE", count, 1) != 0) {
        return false;
    }
    wp_list_init(&pool->idle_turns);
    wp_list_init(&pool->by_age);
    for (size_t i = 0; i < WP_QUEUE_COUNT; i++) {
        wp_list_init(&pool->queues[i]);
    }
    for (size_t i = 0; i < worker_count; i++) {
        pool->turns[i].pool = pool;
        wp_list_insert(&pool->idle_turns, &pool->turns[i].link);
    }
    return true;
}

void wp_pool_free(wp_pool *pool)
{
    wp_free(pool->turns);
}

static void enqueue(wp_pool *pool, wp_task *task, wp_queue queue)
{
    queue = task->is_long ? WP_QUEUE_LONG : queue;
    wp_list_insert(&pool->queues[queue], &task->link);
    pool->lengths[queue]++;
    atomic_fetch_add(&pool->waiting_count, 1);
}

static wp_task *dequeue(wp_pool *pool, wp_task *task, size_t queue)
{
    WP_ASSERT(pool->lengths[queue] > 0);
    wp_list_remove(&task->link);
    pool->picks++;
    pool->lengths[queue]--;
    atomic_fetch_sub(&pool->waiting_count, 1);
    return task;
}

static wp_task *pick_oldest(wp_pool *pool)
{
    WP_LIST_EACH (link, &pool->by_age) {
        wp_task *task = WP_CONTAINER(link, wp_task, by_age);
        if (wp_list_node_is_listed(&task->link)) {
            return dequeue(pool, task, WP_QUEUE_RESUMED);
        }
    }
    return NULL;
}

/* The first choice rotates, so that no queue starves. */
static wp_task *pick(wp_pool *pool)
{
    static const size_t first_choices[2][10] = {
        {WP_QUEUE_NEW, WP_QUEUE_NEW, WP_QUEUE_NEW, WP_QUEUE_RESUMED, WP_QUEUE_LONG, WP_QUEUE_NEW,
         WP_QUEUE_NEW, WP_QUEUE_NEW, WP_QUEUE_RESUMED, WP_QUEUE_LONG},
        {WP_QUEUE_NEW, OLDEST, OLDEST, OLDEST, WP_QUEUE_LONG, WP_QUEUE_NEW, OLDEST, OLDEST,
         WP_QUEUE_RESUMED, OLDEST},
    };
    bool is_overloaded = pool->lengths[WP_QUEUE_RESUMED] > pool->worker_count;
    size_t first = first_choices[is_overloaded][pool->picks % WP_COUNT(first_choices[0])];
    wp_task *oldest = first == OLDEST ? pick_oldest(pool) : NULL;
    if (oldest) {
        return oldest;
    }
    first = first == OLDEST ? WP_QUEUE_RESUMED : first;
    bool may_be_long = pool->long_count == 0 || pool->long_count + 1 < pool->worker_count;
    for (size_t i = 0; i < WP_QUEUE_COUNT; i++) {
        size_t queue = (first + i) % WP_QUEUE_COUNT;
        if (pool->lengths[queue] > 0 && (queue != WP_QUEUE_LONG || may_be_long)) {
            return dequeue(pool, WP_CONTAINER(pool->queues[queue].next, wp_task, link), queue);
        }
    }
    return NULL;
}

/* Workers run below the loop's priority. At equal priority, a loop that wakes on a worker's core
 * would wait some milliseconds for the kernel's next tick. On Linux, priority is per thread. */
static void lower_priority(int steps)
{
    static _Thread_local bool is_lowered;
    if (!is_lowered) {
        is_lowered = true;
        setpriority(PRIO_PROCESS, 0, getpriority(PRIO_PROCESS, 0) + steps);
    }
}

static void run_turn(uv_work_t *request)
{
    wp_turn *turn = WP_CONTAINER(request, wp_turn, request);
    lower_priority(turn->pool->niceness);
    uint64_t began_ns = uv_hrtime();
    wp_slice slice = {
        .now_ns = uv_hrtime, .end_ns = began_ns + SLICE_NS, .waiting = &turn->pool->waiting_count};
    turn->is_finished = turn->task->work(turn->task, &slice);
    turn->took_ns = uv_hrtime() - began_ns;
}

static void start_turns(wp_pool *pool);

static void add_to_mean(uint64_t *mean_ns, uint64_t count, uint64_t ns)
{
    *mean_ns =
        ((count - 1) * *mean_ns + (ns < LONGEST_COUNTED_NS ? ns : LONGEST_COUNTED_NS)) / count;
}

static void count_turn(wp_pool *pool, const wp_turn *turn)
{
    wp_task *task = turn->task;
    pool->busy_ns += turn->took_ns;
    task->worked_ns += turn->took_ns;
    if (turn->is_finished || task->is_long || task->worked_ns > LONGEST_COUNTED_NS) {
        wp_list_remove(&task->by_age);
    } else if (!wp_list_node_is_listed(&task->by_age)) {
        wp_list_insert(&pool->by_age, &task->by_age);
    }
    if (turn->is_finished && !task->is_long) {
        add_to_mean(&pool->usual_task_ns, MEAN_OF_TASKS, task->worked_ns);
        if (task->worked_ns > SLICE_NS) {
            add_to_mean(&pool->usual_resumed_ns, MEAN_OF_RESUMED, task->worked_ns);
        }
    }
}

static void after_turn(uv_work_t *request, int status)
{
    (void)status; /* it only reports cancellation, and no work is cancelled */
    wp_turn *turn = WP_CONTAINER(request, wp_turn, request);
    wp_pool *pool = turn->pool;
    wp_task *task = turn->task;
    bool is_finished = turn->is_finished;
    count_turn(pool, turn);
    if (task->is_long) {
        WP_ASSERT(pool->long_count > 0);
        pool->long_count--;
    }
    wp_list_insert(&pool->idle_turns, &turn->link);
    if (!is_finished) {
        enqueue(pool, task, WP_QUEUE_RESUMED);
    }
    start_turns(pool);
    if (is_finished) {
        task->then(task);
    }
}

static void start_turns(wp_pool *pool)
{
    while (!wp_list_is_empty(&pool->idle_turns)) {
        wp_task *task = pick(pool);
        if (!task) {
            return;
        }
        wp_turn *turn = WP_CONTAINER(wp_list_take(&pool->idle_turns), wp_turn, link);
        turn->task = task;
        if (task->is_long) {
            pool->long_count++;
        }
        uv_queue_work(pool->loop, &turn->request, run_turn, after_turn);
    }
}

void wp_pool_submit(wp_pool *pool, wp_task *task)
{
    WP_ASSERT(task->work && task->then);
    task->worked_ns = 0;
    enqueue(pool, task, WP_QUEUE_NEW);
    start_turns(pool);
}

uint64_t wp_pool_backlog_ns(const wp_pool *pool)
{
    return (pool->lengths[WP_QUEUE_NEW] * pool->usual_task_ns +
            pool->lengths[WP_QUEUE_RESUMED] * pool->usual_resumed_ns) /
           pool->worker_count;
}

void wp_pool_write_metrics(const wp_pool *pool, wp_writer *out)
{
    wp_write_figure(out, "workers", (double)pool->worker_count, "Threads that search.");
    wp_write_figure(out, "worker_busy_seconds_total", (double)pool->busy_ns / 1e9,
                    "The time that they have worked, together.");
    wp_write_figure(out, "queue_tasks", (double)atomic_load(&pool->waiting_count),
                    "Tasks that wait for a worker.");
    wp_write_figure(out, "queue_seconds", (double)wp_pool_backlog_ns(pool) / 1e9,
                    "About how long the queries among them will take.");
}
