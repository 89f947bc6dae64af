/* What the cache counts, and when it makes room. */
#include <stdio.h>

#include "base/memory.h"
#include "base/ref.h"
#include "harness.h"
#include "rig.h"

#define WORLD "{\"generate\":{\"algorithm\":\"obstacles\",\"width\":100,\"count\":40}}"
#define GRID "{\"generate\":{\"algorithm\":\"caves\",\"width\":100}}"
#define GRAPH "{\"nodes\":[[0,0],[50,0],[50,50]],\"edges\":[[0,1],[1,2]]}"
#define FORK "{\"fork\":\"base\"}"
#define LINK "{\"add\":{\"id\":\"jump\",\"from\":[50,45],\"to\":[50,55]}}"
#define DOOR "\"edits\":[{\"add\":{\"id\":\"door\",\"rect\":[45,50,9,1]}}," LINK "]"
#define PATH(options) "{\"from\":[50,45],\"to\":[50,55],\"snap\":20" options "}"
#define FIELD "{\"op\":\"field\",\"targets\":[[50,45]],\"points\":[[50,55]]}"
#define TICK(edits, query) "{" edits ",\"queries\":[" query "]}"

static void play(rig *r, int number, const char *upload, const char *tick)
{
    char target[64];
    snprintf(target, sizeof target, "/v1/maps/match-%d", number);
    rig_expect(r, rig_send(r, "PUT", target, upload), 201, "");
    snprintf(target, sizeof target, "/v1/maps/match-%d/batch", number);
    wp_job *job = rig_send(r, "POST", target, tick);
    rig_settle(r);
    wp_text body = wp_job_reply(job)->body;
    REQUIRE(!memmem(body.bytes, body.length, "\"error\"", 7), "%.*s", (int)body.length, body.bytes);
    rig_expect(r, job, 200, "");
}

TEST(the_cache_counts_all_that_a_match_allocates)
{
    static const char *const cases[][3] = {
        {WORLD, FORK, TICK(DOOR, PATH(""))},
        {WORLD, FORK, TICK(DOOR, PATH(",\"radius\":1") "," FIELD)},
        {WORLD, FORK, TICK(DOOR, PATH(",\"space\":\"network\""))},
        {WORLD, FORK, TICK(DOOR, PATH(",\"space\":\"grid\""))},
        {WORLD, FORK, TICK(DOOR, "{\"op\":\"components\"}")},
        {GRID, FORK, TICK(DOOR, PATH(",\"size\":2") "," FIELD)},
        {GRID, FORK, TICK(DOOR, PATH(",\"space\":\"mesh\""))},
        {GRAPH, FORK, TICK("\"edits\":[{\"add_node\":[9,9]}," LINK "]", PATH("") "," FIELD)},
        {GRAPH, GRAPH, TICK("\"edits\":[]", PATH(""))},
        {GRAPH, "{\"rows\":[\".#\"]}", TICK("\"edits\":[]", "")},
        {GRAPH, "{\"bounds\":[0,0,60,60]}", TICK(DOOR, PATH(""))},
    };
    for (size_t i = 0; i < WP_COUNT(cases); i++) {
        rig r;
        rig_start(&r, NULL);
        rig_expect(&r, rig_send(&r, "PUT", "/v1/maps/base", cases[i][0]), 201, "");
        play(&r, 0, cases[i][1], cases[i][2]); /* It leaves a search's scratch memory warm. */
        size_t held_before = wp_memory_held_bytes();
        size_t counted_before = wp_ref_total_bytes();
        for (int number = 1; number <= 10; number++) {
            play(&r, number, cases[i][1], cases[i][2]);
        }
        size_t held = wp_memory_held_bytes() - held_before;
        size_t counted = wp_ref_total_bytes() - counted_before;
        REQUIRE(held <= counted + counted / 25, "case %zu holds %zu bytes, and counts %zu", i, held,
                counted);
        rig_stop(&r);
    }
}

TEST(what_queries_add_to_their_spaces_is_kept_within_the_cache)
{
    rig r;
    rig_start(&r, NULL);
    rig_expect(&r, rig_send(&r, "PUT", "/v1/maps/base", WORLD), 201, "");
    for (int number = 0; number < 20; number++) {
        play(&r, number, FORK, TICK(DOOR, ""));
    }
    r.host.cache_bytes = wp_ref_total_bytes() * 3 / 2;
    for (int number = 0; number < 20; number++) {
        char target[64];
        snprintf(target, sizeof target, "/v1/maps/match-%d/components", number);
        rig_expect(&r, rig_send(&r, "GET", target, ""), 200, "\"count\":1");
        ck_assert_uint_le(wp_ref_total_bytes(), r.host.cache_bytes);
    }
    rig_stop(&r);
}

TEST(a_full_cache_keeps_the_space_that_all_forks_share)
{
    rig r;
    rig_start(&r, NULL);
    rig_expect(&r, rig_send(&r, "PUT", "/v1/maps/base", WORLD), 201, "");
    for (int number = 0; number < 30; number++) {
        if (number == 20) {
            r.host.cache_bytes = wp_ref_total_bytes();
            r.long_count = 0;
        }
        play(&r, number, FORK, TICK(DOOR, PATH("")));
    }
    ck_assert_uint_eq(r.long_count, 0);
    rig_stop(&r);
}

TEST(an_index_build_starts_over_when_maps_take_the_room_that_it_was_promised)
{
    rig r;
    rig_start(&r, NULL);
    r.host.index_bytes = SIZE_MAX;
    r.host.cache_bytes = 2 * WP_MIB;
    rig_put_open_grid(&r, "/v1/maps/base", 100);
    rig_wait_ms(&r, 0);
    for (int number = 0; wp_ref_total_bytes() < WP_MIB; number++) {
        play(&r, number, GRAPH, TICK("\"edits\":[]", ""));
    }
    ck_assert(rig_run_idle_task(&r));
    rig_expect(&r, rig_send(&r, "GET", "/v1/maps/base", ""), 200, "\"index\":\"building\"");
    ck_assert(rig_run_idle_task(&r));
    rig_expect(&r, rig_send(&r, "GET", "/v1/maps/base", ""), 200, "\"index\":\"ready\"");
    rig_stop(&r);
}
