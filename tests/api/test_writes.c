/* Writes, on a store that answers when and how the test says. */
#include <stdio.h>

#include "harness.h"
#include "rig.h"

static void start_with_map(rig *r, const char *body)
{
    rig_start(r, NULL);
    rig_add_store(r);
    wp_job *job = rig_send(r, "PUT", "/v1/maps/m", body);
    rig_answer(r, WP_STORE_FIND, WP_STORE_DONE);
    rig_answer(r, WP_STORE_PUT, WP_STORE_DONE);
    rig_expect(r, job, 201, "\"version\":1");
}

static wp_job *build_wall(rig *r, int x)
{
    char body[64];
    snprintf(body, sizeof body, "{\"edits\":[{\"set\":\"#\",\"shapes\":[[%d,0]]}]}", x);
    wp_job *job = rig_send(r, "PATCH", "/v1/maps/m", body);
    rig_settle(r);
    return job;
}

static void expect_export(rig *r, const char *text)
{
    rig_expect(r, rig_send(r, "GET", "/v1/maps/m/export", ""), 200, text);
}

TEST(a_write_is_neither_seen_nor_acknowledged_until_it_is_stored)
{
    rig r;
    start_with_map(&r, "....\n");
    wp_job *first = build_wall(&r, 0);
    wp_job *second = build_wall(&r, 1);
    wp_job *idle = rig_send(&r, "PATCH", "/v1/maps/m", "{\"edits\":[{\"remove\":\"x\"}]}");
    expect_export(&r, "\"....\"");
    ck_assert(!wp_job_reply(first) && !wp_job_reply(idle));
    ck_assert_msg(r.requests.next->next != &r.requests, "both are with the store at once");
    rig_answer(&r, WP_STORE_APPEND, WP_STORE_DONE);
    rig_expect(&r, first, 200, "\"version\":2");
    expect_export(&r, "\"#...\"");
    wp_job_release(second);
    rig_answer(&r, WP_STORE_APPEND, WP_STORE_DONE);
    rig_expect(&r, idle, 200, "\"version\":3");
    expect_export(&r, "\"##..\"");
    rig_stop(&r);
}

TEST(a_write_that_was_built_on_a_failed_one_starts_again)
{
    rig r;
    start_with_map(&r, "....\n");
    wp_job *first = build_wall(&r, 0);
    wp_job *second = build_wall(&r, 1);
    rig_answer(&r, WP_STORE_APPEND, WP_STORE_FULL);
    rig_expect(&r, first, 507, "out_of_space");
    rig_answer(&r, WP_STORE_APPEND, WP_STORE_CONFLICT);
    rig_answer(&r, WP_STORE_APPEND, WP_STORE_DONE);
    rig_expect(&r, second, 200, "\"version\":2");
    expect_export(&r, "\".#..\"");
    rig_stop(&r);
}

TEST(after_a_conflict_the_write_goes_on_what_the_store_has)
{
    rig r;
    start_with_map(&r, "....\n");
    wp_job *job = build_wall(&r, 0);
    rig_answer(&r, WP_STORE_APPEND, WP_STORE_CONFLICT);
    for (int i = 0; i < 2; i++) {
        wp_store_request *found = rig_take_request(&r, WP_STORE_FIND);
        found->head = (wp_map_head){.stamp = 5, .version = 7, .exists = true, .base = 9};
        wp_write(&found->summary, "{\"import\":{}}");
        wp_write(&found->edits, "{\"set\":\"#\",\"shapes\":[[2,0]]}");
        found->then(found);
    }
    wp_store_request *read = rig_take_request(&r, WP_STORE_READ_BASE);
    wp_write(&read->content, "{\"rows\":[\"...\"]}");
    read->then(read);
    wp_store_request *append = rig_take_request(&r, WP_STORE_APPEND);
    ck_assert_uint_eq(append->expected_stamp, 5);
    append->then(append);
    rig_expect(&r, job, 200, "\"version\":8");
    expect_export(&r, "\"#.#\"");
    rig_stop(&r);
}

TEST(a_fork_brings_its_base_only_if_the_store_has_lost_it)
{
    rig r;
    start_with_map(&r, "....\n");
    wp_job *job = rig_send(&r, "PUT", "/v1/maps/f", "{\"fork\":\"m\"}");
    rig_answer(&r, WP_STORE_FIND, WP_STORE_DONE);
    for (int i = 0; i < 2; i++) {
        wp_store_request *put = rig_take_request(&r, WP_STORE_PUT);
        ck_assert_int_eq(put->content.bytes.count > 0, i);
        put->outcome = i == 0 ? WP_STORE_NO_BASE : WP_STORE_DONE;
        put->then(put);
    }
    rig_expect(&r, job, 201, "\"version\":1");
    rig_stop(&r);
}

TEST(a_map_lasts_while_it_is_used_and_watching_is_no_use)
{
    rig r;
    start_with_map(&r, "{\"rows\":[\"..\"],\"ttl_s\":10}");
    for (int i = 0; i < 3; i++) {
        rig_wait_ms(&r, 9000);
        expect_export(&r, "rows");
        expect_export(&r, "rows");
        rig_answer(&r, WP_STORE_TOUCH, WP_STORE_DONE);
    }
    rig_wait_ms(&r, 9000);
    rig_expect(&r, rig_send(&r, "GET", "/v1/maps/m", ""), 200, "\"ttl_s\":10");
    rig_wait_ms(&r, 1100);
    rig_answer(&r, WP_STORE_DELETE, WP_STORE_UNAVAILABLE);
    rig_wait_ms(&r, 1100);
    rig_answer(&r, WP_STORE_DELETE, WP_STORE_DONE);
    wp_job *job = rig_send(&r, "GET", "/v1/maps/m", "");
    rig_answer(&r, WP_STORE_FIND, WP_STORE_DONE);
    rig_expect(&r, job, 404, "map_not_found");
    rig_stop(&r);
}

TEST(a_map_in_use_outlives_a_store_that_could_not_be_told)
{
    rig r;
    start_with_map(&r, "{\"rows\":[\"..\"],\"ttl_s\":10}");
    rig_wait_ms(&r, 9000);
    expect_export(&r, "rows");
    rig_answer(&r, WP_STORE_TOUCH, WP_STORE_UNAVAILABLE);
    rig_wait_ms(&r, 3000);
    rig_answer(&r, WP_STORE_TOUCH, WP_STORE_CONFLICT);
    wp_job *job = build_wall(&r, 0);
    wp_store_request *append = rig_take_request(&r, WP_STORE_APPEND);
    uint64_t stamp = append->expected_stamp;
    append->outcome = WP_STORE_CONFLICT;
    append->then(append);
    wp_store_request *found = rig_take_request(&r, WP_STORE_FIND);
    found->head = (wp_map_head){.stamp = stamp, .version = 1};
    found->then(found);
    rig_answer(&r, WP_STORE_PUT, WP_STORE_DONE);
    rig_expect(&r, job, 200, "\"version\":2");
    rig_stop(&r);
}

TEST(a_small_edit_and_its_path_need_no_worker)
{
    rig r;
    rig_start(&r, NULL);
    rig_put_open_grid(&r, "/v1/maps/m", 256);
    rig_expect(&r,
               rig_send(&r, "POST", "/v1/maps/m/batch",
                        "{\"edits\":[{\"set\":\"#\",\"shapes\":[[1,0]]}],"
                        "\"queries\":[{\"from\":[0,0],\"to\":[2,0]}]}"),
               200, "\"cost\":4.0");
    ck_assert_uint_eq(r.submitted_count, 0);
    rig_expect(&r,
               rig_send(&r, "PATCH", "/v1/maps/m",
                        "{\"edits\":[{\"set\":\"#\",\"shapes\":[{\"rect\":[0,0,256,256]}]}]}"),
               200, "\"walkable_cells\":0");
    ck_assert_uint_eq(r.submitted_count, 1);
    rig_stop(&r);
}

TEST(a_watcher_that_falls_behind_is_told_many_versions_as_one)
{
    rig r;
    rig_start(&r, NULL);
    rig_put_open_grid(&r, "/v1/maps/m", 64);
    wp_job *watcher = rig_send(&r, "GET", "/v1/maps/m/events", "");
    for (int i = 0; i < 3000; i++) {
        wp_job_release(build_wall(&r, i < 2000 ? 0 : 10 + i % 20));
    }
    static char text[1 << 17];
    size_t length = 0;
    for (ptrdiff_t count = 1; count > 0; length += (size_t)count) {
        count = wp_job_read(watcher, text + length, sizeof text - 1 - length);
    }
    ck_assert_uint_lt(length, 70000);
    ck_assert_ptr_nonnull(strstr(text, "{\"version\":3001,\"bounds\":[0,0,30,1]}\n\n"));
    wp_job_release(watcher);
    rig_stop(&r);
}
