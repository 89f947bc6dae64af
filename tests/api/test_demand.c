/* Which builds and fields go on when their queries have given up. */
#include <stdio.h>

#include "base/ref.h"
#include "harness.h"
#include "rig.h"

static const char *const kinds_of_work[] = {
    "/v1/maps/%s/path?from=9,9&to=9,9&size=%d&timeout_ms=20",
    "/v1/maps/%s/field?targets=%d,0&points=99,99&timeout_ms=20",
};

/* The map `m`, and the forks `a` and `b` of it. */
static void start(rig *r)
{
    rig_start(r, NULL);
    rig_put_open_grid(r, "/v1/maps/m", 100);
    rig_expect(r, rig_send(r, "PUT", "/v1/maps/a", "{\"fork\":\"m\"}"), 201, "");
    rig_expect(r, rig_send(r, "PUT", "/v1/maps/b", "{\"fork\":\"m\"}"), 201, "");
}

static wp_job *ask(rig *r, const char *work, const char *map, int which)
{
    char target[128];
    snprintf(target, sizeof target, work, map, which);
    return rig_send(r, "GET", target, "");
}

/* A field begins as its query's own task. This runs that task, and leaves those before it. */
static void run_until_parked(rig *r, size_t submitted_before, const wp_job *job)
{
    if (r->submitted_count == submitted_before || wp_job_reply(job)) {
        return;
    }
    wp_list_node *last = r->tasks.previous;
    if (!WP_CONTAINER(last, wp_task, link)->is_long && wp_list_is_empty(&r->timers)) {
        wp_list_put_first(&r->tasks, last);
        rig_step(r);
    }
}

/* Asks while the workers are busy, and gives up after so long. */
static void give_up(rig *r, const char *work, const char *map, int which, uint64_t after_ms)
{
    size_t submitted_before = r->submitted_count;
    wp_job *job = ask(r, work, map, which);
    run_until_parked(r, submitted_before, job);
    rig_wait_ms(r, after_ms);
    wp_job_release(job);
}

/* Whether the answer comes with no worker, once the workers have done what they were given. */
static bool is_ready(rig *r, const char *work, const char *map, int which)
{
    rig_settle(r);
    wp_job *job = ask(r, work, map, which);
    const wp_reply *reply = wp_job_reply(job);
    bool is_answered = reply && reply->status == 200;
    wp_job_release(job);
    return is_answered;
}

TEST(queries_that_time_out_do_not_cancel_the_work_of_each_other)
{
    static const char *const others[] = {"a", "b"};
    for (size_t i = 0; i < 2 * WP_COUNT(kinds_of_work); i++) {
        rig r;
        start(&r);
        const char *work = kinds_of_work[i / 2];
        give_up(&r, work, "a", 2, 20);
        give_up(&r, work, others[i % 2], 3, 20);
        ck_assert(is_ready(&r, work, "a", 2));
        ck_assert(is_ready(&r, work, others[i % 2], 3));
        rig_stop(&r);
    }
}

TEST(however_many_keep_asking_all_are_answered_in_the_end)
{
    enum {
        ASKERS = 12
    };
    for (size_t i = 0; i < 2 * WP_COUNT(kinds_of_work); i++) {
        rig r;
        start(&r);
        const char *work = kinds_of_work[i / 2];
        uint64_t patience_ms = i % 2 == 0 ? 20 : 1; /* by their timeout, or by hanging up */
        for (int round = 0; round < 2; round++) {
            for (int which = 2; which < 2 + ASKERS; which++) {
                give_up(&r, work, which % 2 == 0 ? "a" : "b", which, patience_ms);
            }
            rig_settle(&r);
        }
        for (int which = 2; which < 2 + ASKERS; which++) {
            REQUIRE(is_ready(&r, work, "a", which), "case %zu: %d is not ready", i, which);
        }
        rig_stop(&r);
    }
}

TEST(little_work_is_done_for_queries_that_never_come_back)
{
    for (size_t i = 0; i < WP_COUNT(kinds_of_work); i++) {
        rig r;
        start(&r);
        for (int which = 2; which < 14; which++) {
            give_up(&r, kinds_of_work[i], "a", which, 20);
        }
        size_t ready_count = 0;
        for (int which = 13; which >= 2; which--) {
            ready_count += is_ready(&r, kinds_of_work[i], "a", which);
        }
        ck_assert_uint_le(ready_count, 3);
        rig_stop(&r);
    }
}

TEST(work_that_was_last_asked_for_long_ago_gives_way)
{
    rig r;
    start(&r);
    give_up(&r, kinds_of_work[0], "a", 2, 20);
    give_up(&r, kinds_of_work[0], "a", 2, 60000);
    give_up(&r, kinds_of_work[0], "b", 3, 20);
    ck_assert(!is_ready(&r, kinds_of_work[0], "a", 2));
    rig_stop(&r);
}

TEST(the_end_of_a_match_cancels_only_its_own_work)
{
    for (size_t i = 0; i < WP_COUNT(kinds_of_work); i++) {
        rig r;
        start(&r);
        give_up(&r, kinds_of_work[i], "a", 2, 20);
        give_up(&r, kinds_of_work[i], "b", 3, 20);
        wp_job_release(rig_send(&r, "DELETE", "/v1/maps/b", ""));
        ck_assert(is_ready(&r, kinds_of_work[i], "m", 2));
        ck_assert(!is_ready(&r, kinds_of_work[i], "m", 3));
        rig_stop(&r);
    }
}

static void set_wall(rig *r, int x, int side)
{
    char body[128];
    snprintf(body, sizeof body,
             "{\"edits\":[{\"set\":\"#\",\"shapes\":[{\"rect\":[%d,50,%d,%d]}]}]}", x, side, side);
    wp_job *job = rig_send(r, "PATCH", "/v1/maps/a", body);
    while (!wp_job_reply(job)) {
        wp_list_put_first(&r->tasks, r->tasks.previous);
        rig_step(r);
    }
    ck_assert_int_eq(wp_job_reply(job)->status, 200);
    wp_job_release(job);
}

TEST(a_build_serves_the_versions_that_were_made_while_it_ran)
{
    static const char work[] = "/v1/maps/%s/locate?point=%d,50&space=mesh&timeout_ms=20";
    rig r;
    start(&r);
    rig_expect(&r, ask(&r, work, "m", 0), 200, "");
    set_wall(&r, 20, 40);
    give_up(&r, work, "a", 0, 20);
    const wp_list_node *build = r.tasks.next;
    for (int x = 1; x < 9; x++) {
        set_wall(&r, x, 1);
        give_up(&r, work, "a", 0, 20);
        ck_assert_ptr_eq(r.tasks.previous, build);
    }
    rig_settle(&r);
    size_t submitted_before = r.submitted_count;
    rig_expect(&r, ask(&r, work, "a", 8), 200, "\"walkable\":false");
    ck_assert_uint_le(r.submitted_count - submitted_before, 2); /* a repair, and the query */
    rig_expect(&r, ask(&r, work, "a", 9), 200, "\"walkable\":true");
    rig_expect(&r, ask(&r, work, "a", 30), 200, "\"walkable\":false");
    rig_stop(&r);
}

TEST(versions_that_were_edited_during_builds_do_not_pile_up)
{
    static const char work[] = "/v1/maps/%s/locate?point=0,0&size=%d&timeout_ms=20";
    rig r;
    start(&r);
    size_t early_bytes = 0;
    for (int tick = 0; tick < 60; tick++) {
        give_up(&r, work, "a", 2 + tick % 2, 20);
        set_wall(&r, 5, 1);
        rig_settle(&r);
        early_bytes = tick == 19 ? wp_ref_total_bytes() : early_bytes;
    }
    ck_assert_uint_le(wp_ref_total_bytes(), early_bytes + early_bytes / 20);
    rig_stop(&r);
}
