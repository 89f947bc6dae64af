/* The order of turns. With one worker, and tasks that count slices, it does not depend on time. */
#include "harness.h"
#include "pool.h"

enum {
    TASK_COUNT = 50,
    SLICES_EACH = 40
};

typedef struct chore {
    wp_task task;
    size_t slices_left;
    size_t ended_at; /* the count of all turns then */
} chore;

static size_t turn_count;

static bool work(wp_task *task, const wp_slice *slice)
{
    (void)slice;
    chore *current = WP_CONTAINER(task, chore, task);
    current->ended_at = ++turn_count;
    return --current->slices_left == 0;
}

static void ignore_end(wp_task *task)
{
    (void)task;
}

static void run_all(chore *chores)
{
    uv_loop_t loop;
    wp_pool pool;
    turn_count = 0;
    ck_assert(uv_loop_init(&loop) == 0 && wp_pool_init(&pool, &loop, 1, 0));
    for (size_t i = 0; i < TASK_COUNT; i++) {
        chores[i].task = (wp_task){.work = work, .then = ignore_end};
        chores[i].slices_left = chores[i].slices_left ? chores[i].slices_left : SLICES_EACH;
        wp_pool_submit(&pool, &chores[i].task);
    }
    uv_run(&loop, UV_RUN_DEFAULT);
    ck_assert_int_eq(uv_loop_close(&loop), 0);
    wp_pool_free(&pool);
}

/* By equal turns, all would end in the last fortieth of the time. */
TEST(a_crowd_of_tasks_ends_steadily)
{
    chore chores[TASK_COUNT] = {0};
    run_all(chores);
    size_t early_count = 0;
    for (size_t i = 0; i < TASK_COUNT; i++) {
        early_count += chores[i].ended_at <= turn_count / 2;
    }
    ck_assert_uint_eq(turn_count, (size_t)TASK_COUNT * SLICES_EACH);
    ck_assert_uint_ge(early_count, TASK_COUNT / 3);
}

TEST(a_short_task_does_not_wait_for_a_crowd_to_end)
{
    chore chores[TASK_COUNT] = {[TASK_COUNT - 1] = {.slices_left = 2}};
    run_all(chores);
    ck_assert_uint_lt(chores[TASK_COUNT - 1].ended_at, turn_count / 2);
}
