/* When indexes are built. */
#include "harness.h"
#include "rig.h"

static const char map[] = "/v1/maps/m";
static const char wall[] = "{\"edits\":[{\"set\":\"#\",\"shapes\":[{\"point\":[5,5]}]}]}";
static const char gap[] = "{\"edits\":[{\"set\":\".\",\"shapes\":[{\"point\":[5,5]}]}]}";

static void start(rig *r)
{
    rig_start(r, NULL);
    r->host.index_bytes = SIZE_MAX;
    rig_put_open_grid(r, map, 100);
}

static void expect_status(rig *r, const char *status)
{
    rig_expect(r, rig_send(r, "GET", map, ""), 200, status);
}

static void run_builds_after_ms(rig *r, uint64_t ms)
{
    rig_wait_ms(r, ms);
    while (rig_run_idle_task(r)) {
    }
}

TEST(queries_are_answered_while_the_index_is_built)
{
    static const char path[] = "/v1/maps/m/path?from=0,0&to=99,3";
    rig r;
    start(&r);
    rig_wait_ms(&r, 0);
    ck_assert_ptr_nonnull(r.idle_task);
    expect_status(&r, "\"index\":\"building\"");
    rig_expect(&r, rig_send(&r, "GET", path, ""), 200, "\"jps\"");
    run_builds_after_ms(&r, 0);
    expect_status(&r, "\"index\":\"ready\"");
    rig_expect(&r, rig_send(&r, "GET", path, ""), 200, "\"index\"");
    rig_stop(&r);
}

TEST(an_edit_cancels_the_build_and_the_next_waits_longer)
{
    rig r;
    start(&r);
    rig_wait_ms(&r, 0);
    rig_expect(&r, rig_send(&r, "PATCH", map, wall), 200, "\"building\"");
    run_builds_after_ms(&r, 0);
    run_builds_after_ms(&r, 1500);
    expect_status(&r, "\"building\"");
    run_builds_after_ms(&r, 600);
    expect_status(&r, "\"ready\"");
    rig_stop(&r);
}

TEST(a_map_that_keeps_changing_is_never_indexed)
{
    rig r;
    start(&r);
    for (int i = 0; i < 10; i++) {
        rig_expect(&r, rig_send(&r, "PATCH", map, i % 2 ? gap : wall), 200, "\"building\"");
        rig_wait_ms(&r, 900);
        ck_assert_ptr_null(r.idle_task);
    }
    run_builds_after_ms(&r, 200);
    expect_status(&r, "\"ready\"");
    rig_stop(&r);
}

TEST(a_request_that_waits_for_the_index_lets_edits_pass)
{
    rig r;
    start(&r);
    wp_job *waiting = rig_send(&r, "PATCH", "/v1/maps/m?wait=true", wall);
    rig_settle(&r);
    ck_assert_ptr_nonnull(r.idle_task);
    rig_expect(&r, rig_send(&r, "PATCH", map, gap), 200, "\"version\":3");
    rig_expect(&r, waiting, 200, "\"index\":\"none\"");
    rig_stop(&r);
}

TEST(deleting_a_map_ends_its_build)
{
    rig r;
    start(&r);
    rig_wait_ms(&r, 0);
    rig_expect(&r, rig_send(&r, "DELETE", map, ""), 204, "");
    ck_assert(rig_run_idle_task(&r));
    rig_wait_ms(&r, 100000);
    ck_assert_ptr_null(r.idle_task);
    rig_stop(&r);
}
