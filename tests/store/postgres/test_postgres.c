/* What is particular to a database that is shared, and across a network. */
#include "rig.h"
#include "store/writing.h"

/* As another process, on connections of its own. */
static void write_as(wp_database *other, call *sent, wp_store_outcome expected)
{
    wp_store_failure failure = {0};
    wp_list_node requests;
    wp_list_init(&requests);
    wp_list_insert(&requests, &sent->request.link);
    REQUIRE(other->begin(other, &failure), "%s", failure.cause);
    wp_write_stored(other->writer, &requests, 1);
    REQUIRE(other->commit(other, &failure), "%s", failure.cause);
    ck_assert_int_eq(sent->request.outcome, expected);
}

static bool hears(wp_notification_kind kind, const char *id, uint64_t version)
{
    wp_notification notification = rig_await_notification();
    return notification.kind == kind && strcmp(notification.id, id) == 0 &&
           notification.version == version;
}

TEST(a_process_hears_of_the_writes_of_others_in_order)
{
    rig_begin();
    wp_database *other = subject_open(&(wp_store_failure){0});
    EXPECT(new_put("own", 0, 1, "base"), WP_STORE_DONE);
    write_as(other, new_put("m", 0, 1, NULL), WP_STORE_DONE);
    write_as(other, new_touch("m", 1, NEVER_MS), WP_STORE_DONE);
    write_as(other, new_append("m", 1, "1"), WP_STORE_DONE);
    write_as(other, new_append("own", 7, "1"), WP_STORE_CONFLICT);
    write_as(other, new_call(WP_STORE_DELETE, "m", 2), WP_STORE_DONE);
    subject_sql("NOTIFY waypost, 'something else'");
    ck_assert(hears(WP_NOTIFY_CHANGED, "m", 10));
    ck_assert(hears(WP_NOTIFY_CHANGED, "m", 20));
    ck_assert(hears(WP_NOTIFY_CONTESTED, "own", 10));
    ck_assert(hears(WP_NOTIFY_DELETED, "m", 30));
    ck_assert(hears(WP_NOTIFY_MISSED, "", 0));
    other->close(other);
    rig_end();
}

static bool finds_since(uint64_t stamp, bool is_continued, const char *edits)
{
    call *found = new_call(WP_STORE_FIND, "m", stamp);
    EXPECT(found, WP_STORE_DONE);
    return found->request.is_continued == is_continued && says(&found->request.edits, edits);
}

TEST(one_who_has_a_version_is_given_only_the_edits_since)
{
    rig_begin();
    EXPECT(new_put("m", 0, 1, "base"), WP_STORE_DONE);
    EXPECT(new_append("m", 1, "1"), WP_STORE_DONE);
    EXPECT(new_append("m", 2, "2,3"), WP_STORE_DONE);
    ck_assert(finds_since(1, true, "1,2,3") && finds_since(2, true, "2,3"));
    ck_assert(finds_since(3, true, "") && finds_since(99, false, "1,2,3"));

    call *compaction = new_put("m", 3, 1, NULL);
    wp_write(&compaction->request.edits, "6");
    EXPECT(compaction, WP_STORE_DONE);
    EXPECT(new_append("m", 4, "7"), WP_STORE_DONE);
    ck_assert(finds_since(3, false, "6,7") && finds_since(4, true, "7"));
    subject_sql("UPDATE edits SET items = '8' WHERE items = '7'");
    EXPECT(new_call(WP_STORE_FIND, "m", 4), WP_STORE_DAMAGED);
    rig_end();
}

static void end_connections(void)
{
    subject_sql("SELECT pg_terminate_backend(pid, 60000) FROM pg_stat_activity"
                " WHERE application_name = 'waypost' AND datname = current_database()");
}

TEST(lost_connections_are_made_again_and_news_is_known_to_be_missed)
{
    rig_begin();
    EXPECT(new_put("m", 0, 1, "base"), WP_STORE_DONE);
    end_connections();
    ck_assert(hears(WP_NOTIFY_MISSED, "", 0));
    EXPECT(new_append("m", 1, "1"), WP_STORE_DONE);
    ck_assert(says(&find("m")->edits, "1"));
    rig_end();
}

TEST(a_write_whose_commit_is_cut_off_is_in_doubt_and_is_not_sent_again)
{
    rig_begin();
    EXPECT(new_put("m", 0, 1, "base"), WP_STORE_DONE);
    rig_commit_count = 0;
    call *cut = new_append("m", 1, "1");
    rig_hold_commit(cut);
    end_connections();
    rig_let_go();
    ck_assert_int_eq(await(cut)->outcome, WP_STORE_IN_DOUBT);
    ck_assert(strstr(cut->request.cause, "may or may not") && rig_commit_count == 1);
    rig_end();
}

TEST(a_write_that_the_server_refuses_fails_alone)
{
    rig_begin();
    subject_sql("CREATE FUNCTION fill() RETURNS trigger LANGUAGE plpgsql AS"
                " $$ BEGIN RAISE disk_full; END $$;"
                "CREATE TRIGGER fill BEFORE INSERT ON bases FOR EACH ROW"
                " WHEN (length(NEW.content) > 100) EXECUTE FUNCTION fill()");
    rig_hold_commit(new_put("first", 0, 1, "base"));
    call *before = submit(new_put("before", 0, 2, "base"));
    call *large = new_put("large", 0, 3, NULL);
    pad(&large->request.content, 1 << 22);
    submit(large);
    call *after = submit(new_put("after", 0, 4, "base"));
    rig_let_go();
    ck_assert_int_eq(await(after)->outcome, WP_STORE_DONE);
    ck_assert(before->request.outcome == WP_STORE_DONE && large->request.outcome == WP_STORE_FULL);
    ck_assert_int_eq(subject_sql("SELECT count(*) FROM bases"), 3);
    subject_sql("DROP TRIGGER fill ON bases");
    EXPECT(large, WP_STORE_DONE);
    ck_assert_uint_eq(read_base(3)->content.bytes.count, 1 << 22);
    rig_end();
}

TEST(a_lock_that_is_not_given_up_is_named)
{
    rig_begin();
    subject_sql("CREATE FUNCTION hold() RETURNS trigger LANGUAGE plpgsql AS"
                " $$ BEGIN RAISE lock_not_available; END $$;"
                "CREATE TRIGGER hold BEFORE INSERT ON bases EXECUTE FUNCTION hold()");
    call *put = new_put("m", 0, 1, "base");
    EXPECT(put, WP_STORE_UNAVAILABLE);
    ck_assert(strstr(put->request.cause, "locked by another program"));
    rig_end();
}

TEST(nothing_is_written_to_a_store_that_a_newer_release_has_migrated)
{
    rig_begin();
    subject_sql("UPDATE format SET version = version + 1");
    EXPECT(new_put("m", 0, 1, "base"), WP_STORE_UNAVAILABLE);
    wp_store_failure failure = {0};
    ck_assert(!subject_open(&failure) && strstr(failure.cause, "newer release"));
    ck_assert_int_eq(subject_sql("SELECT count(*) FROM maps"), 0);
    rig_end();
}
