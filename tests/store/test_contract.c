/* What api/store.h promises, whatever the database. */
#include <stdio.h>

#include "base/random.h"
#include "rig.h"

static bool are_equal(wp_map_head a, wp_map_head b)
{
    return a.stamp == b.stamp && a.version == b.version && a.exists == b.exists &&
           a.is_fork == b.is_fork && a.base == b.base && a.source == b.source &&
           a.ttl_ms == b.ttl_ms && a.expires_ms == b.expires_ms;
}

static bool is_deleted(const char *id, uint64_t stamp)
{
    const wp_store_request *found = find(id);
    return found->outcome == WP_STORE_DONE && says(&found->summary, "") &&
           says(&found->edits, "") &&
           are_equal(found->head, (wp_map_head){.stamp = stamp, .version = 10 * stamp});
}

TEST(all_of_a_map_outlasts_a_restart)
{
    rig_begin();
    ck_assert(is_deleted("m", 0));
    const wp_map_head head = {INT64_MAX,     INT64_MAX - 1, true,          true,
                              INT64_MAX - 2, INT64_MAX - 3, INT64_MAX - 4, INT64_MAX - 5};
    call *put = new_put("m", 0, 0, "{\"rows\":[\"é\"]}");
    put->request.head = head;
    wp_write(&put->request.edits, "1,2");
    EXPECT(put, WP_STORE_DONE);
    rig_stop();
    rig_start(NEVER_MS);
    const wp_store_request *found = find("m");
    ck_assert(found->outcome == WP_STORE_DONE && are_equal(found->head, head));
    ck_assert(says(&found->summary, "summary 1") && says(&found->edits, "1,2"));
    ck_assert(says(&read_base(head.base)->content, "{\"rows\":[\"é\"]}"));
    rig_end();
}

TEST(a_base_never_changes_and_lasts_while_a_map_refers_to_it)
{
    rig_begin();
    EXPECT(new_put("a", 0, 7, NULL), WP_STORE_NO_BASE);
    ck_assert(is_deleted("a", 0));
    EXPECT(new_put("a", 0, 7, "first"), WP_STORE_DONE);
    EXPECT(new_put("b", 0, 7, "second"), WP_STORE_DONE);
    EXPECT(new_put("a", 1, 8, "other"), WP_STORE_DONE);
    EXPECT(new_put("b", 1, 7, NULL), WP_STORE_DONE);
    ck_assert(says(&read_base(7)->content, "first"));
    EXPECT(new_call(WP_STORE_DELETE, "b", 2), WP_STORE_DONE);
    ck_assert_int_eq(read_base(7)->outcome, WP_STORE_NO_BASE);
    ck_assert_int_eq(subject_sql("SELECT count(*) FROM bases"), 1);
    rig_end();
}

TEST(a_list_is_in_byte_order_and_ends_at_either_bound)
{
    rig_begin();
    static const char *const ids[] = {"a", "_", "B", "a.1", "10", "9", "gone"};
    for (size_t i = 0; i < WP_COUNT(ids); i++) {
        EXPECT(new_put(ids[i], 0, 1, "base"), WP_STORE_DONE);
    }
    EXPECT(new_call(WP_STORE_DELETE, "gone", 1), WP_STORE_DONE);
    ck_assert(says(&list("", 3, SIZE_MAX)->content, "10 summary 1\n9 summary 1\nB summary 1\n"));
    ck_assert(says(&list("_", 9, SIZE_MAX)->content, "a summary 1\na.1 summary 1\n"));
    ck_assert(says(&list("9", 9, 12)->content, "B summary 1\n"));
    ck_assert(says(&list("9", 9, 13)->content, "B summary 1\n_ summary 1\n"));
    ck_assert(says(&list("a.1", 9, SIZE_MAX)->content, ""));
    rig_end();
}

TEST(a_long_list_has_each_map_once)
{
    rig_begin();
    wp_writer expected = {0};
    for (unsigned i = 1000; i < 1400; i++) {
        char id[16];
        snprintf(id, sizeof id, "%u", i);
        call *put = new_put(id, 0, 1, "base");
        put->request.head.expires_ms = i >= 1100 && i < 1300;
        wp_write(&expected, put->request.head.expires_ms ? "" : id);
        wp_write(&expected, put->request.head.expires_ms ? "" : " summary 1\n");
        submit(put);
    }
    EXPECT(new_touch("1000", 1, NEVER_MS), WP_STORE_DONE);
    wp_write_bytes(&expected, "", 1);
    ck_assert(says(&list("", 1000, SIZE_MAX)->content, expected.bytes.items));
    wp_writer_free(&expected);
    rig_end();
}

TEST(an_expired_map_is_gone_at_once_but_can_be_kept_until_it_is_cleared)
{
    rig_begin();
    EXPECT(new_put("m", 0, 1, "base"), WP_STORE_DONE);
    EXPECT(new_touch("m", 1, 100), WP_STORE_DONE);
    rig_date_ms = 99;
    ck_assert(find("m")->head.exists);
    rig_date_ms = 100;
    ck_assert(is_deleted("m", 1) && says(&list("", 9, SIZE_MAX)->content, ""));
    EXPECT(new_touch("m", 1, 200), WP_STORE_DONE);
    ck_assert(find("m")->head.exists);
    rig_date_ms = 200;
    EXPECT(new_append("m", 1, "1"), WP_STORE_DONE);
    ck_assert(says(&find("m")->edits, "1"));
    rig_end();
}

TEST(expired_maps_are_cleared)
{
    rig_begin();
    for (uint64_t i = 0; i <= 600; i++) {
        char id[16];
        snprintf(id, sizeof id, "%u", (unsigned)i);
        call *put = new_put(id, 0, i / 2, "base");
        put->request.head.expires_ms = 1000 + i;
        wp_write(&put->request.edits, "1");
        submit(put);
    }
    rig_stop();
    rig_date_ms = 1599;
    rig_start(1);
    while (subject_sql("SELECT count(*) FROM edits") > 1) {
        uv_sleep(1);
    }
    ck_assert_int_eq(subject_sql("SELECT count(*) FROM bases"), 1);
    ck_assert(is_deleted("599", 1) && find("600")->head.exists);
    EXPECT(new_touch("0", 1, 9000), WP_STORE_CONFLICT);
    EXPECT(new_append("0", 1, "2"), WP_STORE_CONFLICT);
    EXPECT(new_put("0", 1, 300, NULL), WP_STORE_DONE);
    rig_end();
}

static void put_with_ttl(const char *id, uint64_t ttl_ms, uint64_t expires_ms)
{
    call *put = new_put(id, 0, 1, "base");
    put->request.head.ttl_ms = ttl_ms;
    put->request.head.expires_ms = expires_ms;
    EXPECT(put, WP_STORE_DONE);
}

TEST(an_outage_moves_each_date_on_by_its_length_and_only_once)
{
    rig_begin();
    rig_date_ms = 1000;
    put_with_ttl("expired", 100, 1100);
    put_with_ttl("alive", 500, 1500);
    put_with_ttl("kept", 0, 0);
    while (subject_sql("SELECT served_ms FROM service") != 1000) {
        uv_sleep(1);
    }
    rig_date_ms = 1200;
    rig_stop();
    rig_date_ms = 9200;
    for (int round = 0; round < 2; round++) {
        rig_start(NEVER_MS);
        ck_assert(is_deleted("expired", 1) && find("kept")->head.expires_ms == 0);
        ck_assert_uint_eq(find("alive")->head.expires_ms, 9500);
        ck_assert(says(&list("", 9, SIZE_MAX)->content, "alive summary 1\nkept summary 1\n"));
        EXPECT(new_touch("alive", 1, 1), WP_STORE_DONE);
        rig_stop();
    }
    ck_assert_int_eq(subject_sql("SELECT expires_ms FROM maps WHERE id = 'alive'"), 9500);
    rig_end();
}

TEST(writes_that_wait_share_a_commit_and_reads_do_not_wait)
{
    rig_begin();
    EXPECT(new_put("m", 0, 1, "base"), WP_STORE_DONE);
    rig_commit_count = 0;
    call *first = new_append("m", 1, "0");
    rig_hold_commit(first);
    call *last = NULL;
    for (uint64_t stamp = 2; stamp < 500; stamp++) {
        last = submit(new_append("m", stamp, "0"));
    }
    ck_assert(find("m")->head.stamp == 1 && first->turn == 0);
    rig_let_go();
    ck_assert_int_eq(await(last)->outcome, WP_STORE_DONE);
    ck_assert(rig_commit_count == 2 && find("m")->head.stamp == 500);
    rig_end();
}

TEST(a_damaged_map_gives_its_head_and_can_be_replaced)
{
    static const char *const harms[] = {
        "UPDATE maps SET summary = 'summarx 2' WHERE id = 'm'",
        "UPDATE maps SET version = 21 WHERE id = 'm'",
        "UPDATE maps SET expires_ms = 1 WHERE id = 'm'",
        "UPDATE maps SET base = 2 WHERE id = 'm'",
        "UPDATE edits SET items = '3' WHERE map = 'm'",
        "DELETE FROM edits WHERE map = 'm'",
    };
    for (size_t i = 0; i < WP_COUNT(harms); i++) {
        rig_begin();
        EXPECT(new_put("m", 0, 1, "base"), WP_STORE_DONE);
        EXPECT(new_append("m", 1, "1"), WP_STORE_DONE);
        EXPECT(new_put("z", 0, 2, "base"), WP_STORE_DONE);
        subject_sql(harms[i]);
        for (int round = 0; round < 2; round++) {
            const wp_store_request *found = find("m");
            REQUIRE(found->outcome == WP_STORE_DAMAGED && strstr(found->cause, "\"m\"") &&
                        found->head.stamp == 2 && found->head.exists,
                    "%s", harms[i]);
            EXPECT(new_touch("m", 2, 5000), WP_STORE_DONE);
        }
        ck_assert(says(&list("", 1, SIZE_MAX)->content, i < 3 ? "z summary 1\n" : "m summary 2\n"));
        EXPECT(i % 2 ? new_put("m", 2, 3, "new") : new_call(WP_STORE_DELETE, "m", 2),
               WP_STORE_DONE);
        ck_assert_int_eq(find("m")->outcome, WP_STORE_DONE);
        ck_assert(says(&read_base(2)->content, "base"));
        subject_sql("UPDATE bases SET content = 'bass'");
        ck_assert_int_eq(read_base(2)->outcome, WP_STORE_DAMAGED);
        rig_end();
    }
}

TEST(a_read_says_when_memory_runs_out)
{
    rig_begin();
    EXPECT(new_put("m", 0, 1, "base"), WP_STORE_DONE);
    EXPECT(new_append("m", 1, "1"), WP_STORE_DONE);
    for (wp_store_action action = WP_STORE_FIND; action <= WP_STORE_LIST; action++) {
        call *read = new_call(action, action == WP_STORE_LIST ? "" : "m", 0);
        read->request.list_count = read->request.head.base = 1;
        size_t nth = 1;
        for (bool has_failed = true; has_failed; nth++) {
            wp_store_request_free(&read->request);
            wp_memory_fail_at(nth);
            wp_store_outcome outcome = perform(read);
            has_failed = wp_memory_fail_at(0) == 0;
            ck_assert_int_eq(outcome, has_failed ? WP_STORE_UNAVAILABLE : WP_STORE_DONE);
        }
        ck_assert_uint_gt(nth, 2);
    }
    rig_end();
}

/* The contract again, as plain arrays. */

enum {
    IDS = 6,
    BASES = 5,
    BURST = 12
};

typedef struct model_map {
    wp_map_head head;
    wp_writer edits;
} model_map;

static bool is_referred_to(const model_map *maps, uint64_t base)
{
    for (size_t i = 0; i < IDS; i++) {
        if (maps[i].head.exists && maps[i].head.base == base) {
            return true;
        }
    }
    return false;
}

static wp_store_outcome apply(model_map *maps, const wp_store_request *write)
{
    model_map *map = &maps[write->id[0] - 'a'];
    wp_map_head head = write->head;
    if (write->expected_stamp != map->head.stamp ||
        (!map->head.exists && write->action != WP_STORE_PUT && write->action != WP_STORE_DELETE)) {
        return WP_STORE_CONFLICT;
    }
    if (write->action == WP_STORE_TOUCH) {
        map->head.expires_ms =
            head.expires_ms > map->head.expires_ms ? head.expires_ms : map->head.expires_ms;
        return WP_STORE_DONE;
    }
    if (write->action == WP_STORE_APPEND) {
        head.base = map->head.base;
    } else if (write->action == WP_STORE_DELETE) {
        head = (wp_map_head){.stamp = head.stamp, .version = head.version};
    } else if (says(&write->content, "") && !is_referred_to(maps, head.base)) {
        return WP_STORE_NO_BASE;
    }
    if (write->action != WP_STORE_APPEND) {
        wp_writer_rewind(&map->edits, 0);
    }
    if (head.exists && !says(&write->edits, "")) {
        wp_write_separator(&map->edits);
        wp_write_writer(&map->edits, &write->edits);
    }
    map->head = head;
    return WP_STORE_DONE;
}

static call *random_write(wp_random *random, const model_map *maps)
{
    static const wp_store_action actions[] = {WP_STORE_PUT,    WP_STORE_APPEND, WP_STORE_APPEND,
                                              WP_STORE_APPEND, WP_STORE_DELETE, WP_STORE_TOUCH};
    uint32_t which = wp_random_below(random, IDS);
    call *write = new_call(actions[wp_random_below(random, WP_COUNT(actions))],
                           (char[]){(char)('a' + which), '\0'},
                           maps[which].head.stamp + (wp_random_below(random, 8) == 0));
    wp_map_head *head = &write->request.head;
    head->base = wp_random_below(random, BASES);
    head->is_fork = wp_random_below(random, 2);
    head->source = wp_random_below(random, 3);
    head->ttl_ms = wp_random_below(random, 3);
    head->expires_ms = wp_random_below(random, 3) * NEVER_MS;
    for (uint32_t count = wp_random_below(random, 3); count > 0; count--) {
        wp_write_separator(&write->request.edits);
        wp_write_integer(&write->request.edits, wp_random_below(random, 1000));
    }
    wp_write(&write->request.content, wp_random_below(random, 2) ? "base" : "");
    return write;
}

static void compare(const model_map *maps)
{
    for (size_t i = 0; i < IDS; i++) {
        const wp_store_request *found = find((char[]){(char)('a' + i), '\0'});
        wp_text edits = wp_writer_text(&maps[i].edits);
        REQUIRE(found->outcome == WP_STORE_DONE && are_equal(found->head, maps[i].head) &&
                    found->edits.bytes.count == edits.length &&
                    memcmp(wp_writer_text(&found->edits).bytes, edits.bytes, edits.length) == 0,
                "map %s differs", found->id);
    }
    for (uint64_t base = 0; base < BASES; base++) {
        REQUIRE(says(&read_base(base)->content, is_referred_to(maps, base) ? "base" : ""),
                "base %u differs", (unsigned)base);
    }
}

TEST(random_writes_agree_with_a_model)
{
    rig_begin();
    wp_random random = {1};
    model_map maps[IDS] = {0};
    for (unsigned round = 1; round <= test_rounds(150); round++) {
        call *writes[BURST];
        wp_store_outcome expected[BURST];
        for (size_t i = 0; i < BURST; i++) {
            writes[i] = random_write(&random, maps);
            expected[i] = apply(maps, &writes[i]->request);
            submit(writes[i]);
        }
        for (size_t i = 0; i < BURST; i++) {
            REQUIRE(await(writes[i])->outcome == expected[i], "round %u, write %zu", round, i);
            REQUIRE(i == 0 || writes[i - 1]->turn < writes[i]->turn, "answered out of order");
        }
        if (round % 25 == 0) {
            rig_stop();
            rig_start(NEVER_MS);
        }
        compare(maps);
    }
    for (size_t i = 0; i < IDS; i++) {
        wp_writer_free(&maps[i].edits);
    }
    rig_end();
}
