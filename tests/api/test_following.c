/* Keeping up with a shared store, whose answers and notifications the test gives one at a time. */
#include "harness.h"
#include "rig.h"

static const char wall_at_1[] = "{\"set\":\"#\",\"shapes\":[[1,0]]}";

static void answer_find(rig *r, uint64_t version, uint64_t base, const char *edits)
{
    wp_store_request *found = rig_take_request(r, WP_STORE_FIND);
    found->head = (wp_map_head){.stamp = version, .version = version, .exists = true, .base = base};
    found->is_continued = base == 1 && found->expected_stamp != 0;
    wp_write(&found->summary, "{\"import\":{}}");
    wp_write(&found->edits, edits);
    found->outcome =
        found->summary.fault || found->edits.fault ? WP_STORE_UNAVAILABLE : WP_STORE_DONE;
    found->then(found);
}

static void answer_base(rig *r, const char *content)
{
    wp_store_request *read = rig_take_request(r, WP_STORE_READ_BASE);
    wp_write(&read->content, content);
    read->then(read);
}

static wp_job *export(rig *r)
{
    return rig_send(r, "GET", "/v1/maps/m/export", "");
}

static wp_job *wall_up(rig *r, const char *body)
{
    return rig_send(r, "PATCH", "/v1/maps/m", body);
}

/* With version 1 of the map "m", whose base is 1. */
static void start(rig *r)
{
    rig_start(r, NULL);
    rig_add_store(r);
    r->store.is_shared = true;
    wp_job *job = export(r);
    answer_find(r, 1, 1, "");
    answer_find(r, 1, 1, "");
    answer_base(r, "{\"rows\":[\"....\"]}");
    rig_expect(r, job, 200, "\"....\"");
}

static void tell(rig *r, wp_notification_kind kind, uint64_t version)
{
    r->store.hear(r->store.listener, &(wp_notification){kind, version, "m"});
}

TEST(the_old_version_is_served_until_its_successor_is_ready)
{
    rig r;
    start(&r);
    tell(&r, WP_NOTIFY_CHANGED, 2);
    answer_find(&r, 2, 7, wall_at_1);
    rig_expect(&r, export(&r), 200, "\"....\"");
    rig_answer(&r, WP_STORE_READ_BASE, WP_STORE_UNAVAILABLE);
    rig_expect(&r, export(&r), 200, "\"....\"");
    ck_assert(wp_list_is_empty(&r.requests));
    rig_wait_ms(&r, 300);
    answer_find(&r, 2, 7, wall_at_1);
    answer_base(&r, "{\"rows\":[\"...\"]}");
    rig_settle(&r);
    rig_expect(&r, export(&r), 200, "\".#.\"");
    rig_stop(&r);
}

TEST(news_that_comes_during_a_load_brings_another_and_old_news_none)
{
    rig r;
    start(&r);
    tell(&r, WP_NOTIFY_CHANGED, 2);
    tell(&r, WP_NOTIFY_CHANGED, 3);
    answer_find(&r, 2, 1, wall_at_1);
    answer_find(&r, 4, 1, "{\"set\":\"#\",\"shapes\":[[2,0]]}");
    rig_settle(&r);
    tell(&r, WP_NOTIFY_CHANGED, 4);
    rig_expect(&r, export(&r), 200, "\".##.\"");
    ck_assert_uint_eq(r.long_count, 1); /* the first base */
    rig_stop(&r);
}

TEST(a_missing_base_is_damage_only_if_its_version_is_found_again)
{
    rig r;
    start(&r);
    tell(&r, WP_NOTIFY_CHANGED, 2);
    for (uint64_t version = 2; version <= 3; version++) {
        answer_find(&r, version, version, "");
        rig_answer(&r, WP_STORE_READ_BASE, WP_STORE_NO_BASE);
        rig_expect(&r, export(&r), 200, "\"....\"");
    }
    answer_find(&r, 3, 3, "");
    rig_answer(&r, WP_STORE_READ_BASE, WP_STORE_NO_BASE);
    wp_job *job = export(&r);
    answer_find(&r, 3, 3, "");
    for (int round = 0; round < 2; round++) {
        answer_find(&r, 3, 3, "");
        rig_answer(&r, WP_STORE_READ_BASE, WP_STORE_NO_BASE);
    }
    rig_expect(&r, job, 503, "damaged");
    rig_stop(&r);
}

TEST(a_write_that_was_built_on_one_in_doubt_may_prove_it_applied)
{
    rig r;
    start(&r);
    wp_job *first = wall_up(&r, "{\"edits\":[{\"set\":\"#\",\"shapes\":[[0,0]]}]}");
    wp_job *second = wall_up(&r, "{\"edits\":[{\"set\":\"#\",\"shapes\":[[3,0]]}]}");
    rig_answer(&r, WP_STORE_APPEND, WP_STORE_IN_DOUBT);
    rig_expect(&r, first, 503, "store_unavailable");
    rig_answer(&r, WP_STORE_APPEND, WP_STORE_DONE);
    rig_expect(&r, second, 200, "\"version\":3");
    answer_find(&r, 4, 1, wall_at_1);
    rig_settle(&r);
    rig_expect(&r, export(&r), 200, "\"##.#\"");
    rig_stop(&r);
}

TEST(the_winner_of_a_race_waits_a_moment_for_the_loser)
{
    for (int does_loser_write = 0; does_loser_write < 2; does_loser_write++) {
        rig r;
        start(&r);
        wp_job *job = wall_up(&r, "{\"edits\":[{\"set\":\"#\",\"shapes\":[[0,0]]}]}");
        rig_answer(&r, WP_STORE_APPEND, WP_STORE_DONE);
        rig_expect(&r, job, 200, "\"version\":2");
        tell(&r, WP_NOTIFY_CONTESTED, 2);
        job = wall_up(&r, "{\"edits\":[{\"set\":\"#\",\"shapes\":[[3,0]]}]}");
        rig_settle(&r);
        ck_assert(wp_list_is_empty(&r.requests));
        if (does_loser_write) {
            tell(&r, WP_NOTIFY_CHANGED, 3);
        } else {
            rig_wait_ms(&r, 30);
        }
        answer_find(&r, 3, 1, wall_at_1);
        rig_answer(&r, WP_STORE_APPEND, WP_STORE_DONE);
        rig_expect(&r, job, 200, "\"version\":4");
        rig_stop(&r);
    }
}

TEST(following_goes_on_after_any_allocation_fails)
{
    bool has_failed = true;
    for (size_t nth = 1; has_failed; nth++) {
        rig r;
        start(&r);
        wp_memory_fail_at(nth);
        tell(&r, WP_NOTIFY_MISSED, 0);
        if (!wp_list_is_empty(&r.requests)) {
            answer_find(&r, 2, 1, wall_at_1);
            rig_settle(&r);
        }
        has_failed = wp_memory_fail_at(0) == 0;
        rig_wait_ms(&r, 300);
        if (!wp_list_is_empty(&r.requests)) {
            answer_find(&r, 2, 1, wall_at_1);
            rig_settle(&r);
        }
        rig_expect(&r, export(&r), 200, "\".#..\"");
        rig_stop(&r);
    }
}
