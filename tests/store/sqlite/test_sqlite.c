/* What is particular to a file: its size, a full disk, other programs, flipped bits. */
#include <limits.h>
#include <signal.h>
#include <stdio.h>
#include <sys/resource.h>
#include <sys/stat.h>

#include "base/random.h"
#include "rig.h"
#include "store/reading.h"

#define KIB ((size_t)1024)
#define MIB (KIB * KIB)

static size_t file_bytes(const char *suffix)
{
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s%s", subject_location(), suffix);
    struct stat status;
    REQUIRE(stat(path, &status) == 0, "there is no %s", path);
    return (size_t)status.st_size;
}

static void limit_files(rlim_t bytes)
{
    struct rlimit limit;
    signal(SIGXFSZ, SIG_IGN);
    ck_assert_int_eq(getrlimit(RLIMIT_FSIZE, &limit), 0);
    limit.rlim_cur = bytes < limit.rlim_max ? bytes : limit.rlim_max;
    ck_assert_int_eq(setrlimit(RLIMIT_FSIZE, &limit), 0);
}

/* A map whose id and base are both `number`. */
static call *new_sized_put(unsigned number, uint64_t stamp, size_t bytes)
{
    char id[16];
    snprintf(id, sizeof id, "%u", number);
    call *put = new_put(id, stamp, number, NULL);
    pad(&put->request.content, bytes);
    return put;
}

TEST(a_write_that_does_not_fit_fails_alone)
{
    rig_begin();
    limit_files(MIB);
    rig_hold_commit(new_put("first", 0, 100, "base"));
    call *puts[40];
    for (unsigned i = 0; i < WP_COUNT(puts); i++) {
        puts[i] = submit(new_sized_put(i, 0, i % 16 == 5 ? (i / 16 + 1) * MIB : KIB));
    }
    call *dependent = submit(new_append("5", 1, "1"));
    rig_let_go();
    ck_assert_int_eq(await(dependent)->outcome, WP_STORE_CONFLICT);
    for (unsigned i = 0; i < WP_COUNT(puts); i++) {
        bool fits = i % 16 != 5;
        ck_assert_int_eq(puts[i]->request.outcome, fits ? WP_STORE_DONE : WP_STORE_FULL);
        ck_assert(find(puts[i]->id)->head.exists == fits);
        ck_assert_int_eq(read_base(i)->outcome, fits ? WP_STORE_DONE : WP_STORE_NO_BASE);
    }
    limit_files(RLIM_INFINITY);
    EXPECT(puts[5], WP_STORE_DONE);
    rig_end();
}

TEST(deletes_work_on_a_full_disk_and_make_room)
{
    rig_begin();
    limit_files(MIB);
    unsigned count = 0;
    for (size_t bytes = 64 * KIB; bytes > 0; bytes /= 16) {
        while (perform(new_sized_put(count, 0, bytes)) == WP_STORE_DONE) {
            count++;
        }
    }
    ck_assert_uint_gt(file_bytes(""), MIB - 16 * KIB);
    EXPECT(new_sized_put(count, 0, 32 * KIB), WP_STORE_FULL);
    ck_assert_uint_eq(read_base(0)->content.bytes.count, 64 * KIB);
    EXPECT(new_call(WP_STORE_DELETE, "0", 1), WP_STORE_DONE);
    EXPECT(new_sized_put(count, 0, 32 * KIB), WP_STORE_DONE);
    limit_files(RLIM_INFINITY);
    ck_assert_int_eq(subject_sql("SELECT integrity_check = 'ok' FROM pragma_integrity_check"), 1);
    ck_assert_int_eq(subject_sql("SELECT count(*) FROM bases"), count);
    rig_end();
}

TEST(deleting_a_fork_needs_no_new_page)
{
    rig_begin();
    EXPECT(new_put("base", 0, 1, "base"), WP_STORE_DONE);
    limit_files(256 * KIB);
    unsigned count = 0;
    for (bool fits = true; fits; count += fits) {
        call *fork = new_sized_put(count, 0, 0);
        fork->request.head.base = 1;
        pad(&fork->request.summary, 200);
        fits = perform(fork) == WP_STORE_DONE;
    }
    ck_assert_uint_gt(count, 500);
    for (unsigned i = 0; i < count; i += 3) {
        call *deletion = new_sized_put(i, 1, 0);
        deletion->request.action = WP_STORE_DELETE;
        EXPECT(deletion, WP_STORE_DONE);
    }
    limit_files(RLIM_INFINITY);
    rig_end();
}

TEST(space_is_used_again_and_the_log_stays_short)
{
    rig_begin();
    call *put = new_sized_put(0, 0, MIB);
    call *read = new_call(WP_STORE_READ_BASE, "", 0);
    for (uint64_t stamp = 0; stamp < 60; stamp++) {
        put->request.expected_stamp = stamp;
        put->request.head.stamp = put->request.head.base = stamp + 1;
        read->request.head.base = stamp;
        submit(read);
        EXPECT(put, WP_STORE_DONE);
        await(read);
        REQUIRE(file_bytes("") < 3 * MIB && file_bytes("-wal") < 20 * MIB, "the files grow");
    }
    EXPECT(new_sized_put(1000, 0, 20 * MIB), WP_STORE_DONE);
    ck_assert_uint_lt(file_bytes("-wal"), MIB);
    rig_end();
}

TEST(another_program_may_read_and_its_write_lock_fails_only_writes)
{
    rig_begin();
    subject_sql("BEGIN; SELECT count(*) FROM maps");
    EXPECT(new_put("m", 0, 1, "base"), WP_STORE_DONE);
    subject_sql("COMMIT; BEGIN IMMEDIATE");
    call *append = new_append("m", 1, "1");
    EXPECT(append, WP_STORE_UNAVAILABLE);
    ck_assert(strstr(append->request.cause, "locked by another program"));
    ck_assert(find("m")->head.stamp == 1);
    subject_sql("COMMIT");
    EXPECT(append, WP_STORE_DONE);
    rig_end();
}

static void replace_file(const char *bytes, size_t length)
{
    FILE *file = fopen(subject_location(), "wb");
    REQUIRE(file && fwrite(bytes, 1, length, file) == length && fclose(file) == 0, "cannot write");
}

/* A bit in an index can hide a map, but nothing may be read as other than it was written. */
TEST(a_flipped_bit_is_never_served)
{
    rig_begin();
    EXPECT(new_put("map", 0, 77, "the whole of a base"), WP_STORE_DONE);
    EXPECT(new_append("map", 1, "{\"one\":1}"), WP_STORE_DONE);
    EXPECT(new_append("map", 2, "{\"two\":2}"), WP_STORE_DONE);
    rig_stop();
    static char bytes[64 * KIB];
    FILE *file = fopen(subject_location(), "rb");
    size_t length = fread(bytes, 1, sizeof bytes, file);
    fclose(file);
    wp_random random = {1};
    unsigned found_count = 0;
    for (unsigned round = 0; round < test_rounds(150); round++) {
        /* Rows fill a page from its end. */
        size_t pages = length / (4 * KIB);
        size_t at = 4 * KIB * (2 + wp_random_below(&random, (uint32_t)pages - 1)) - 1 -
                    wp_random_below(&random, 40);
        char original = bytes[at];
        bytes[at] = (char)(original ^ 1 << wp_random_below(&random, 8));
        replace_file(bytes, length);
        bytes[at] = original;
        wp_store_failure failure = {0};
        wp_database *database = subject_open(&failure);
        if (!database) {
            REQUIRE(failure.outcome == WP_STORE_DAMAGED, "%s", failure.cause);
            continue;
        }
        wp_store_request map = {.action = WP_STORE_FIND, .id = "map"};
        wp_read_stored_alone(database->reader, &map, (wp_store_time){1}, &failure);
        if (failure.outcome == WP_STORE_DONE && map.head.stamp != 0) {
            map.action = WP_STORE_READ_BASE;
            wp_read_stored_alone(database->reader, &map, (wp_store_time){1}, &failure);
            REQUIRE(failure.outcome != WP_STORE_DONE ||
                        (map.head.version == 30 && says(&map.summary, "summary 3") &&
                         says(&map.edits, "{\"one\":1},{\"two\":2}") &&
                         says(&map.content, "the whole of a base")),
                    "a flip at %zu was served", at);
        }
        found_count += failure.outcome == WP_STORE_DAMAGED;
        wp_store_request_free(&map);
        database->close(database);
    }
    ck_assert_uint_gt(found_count, 20);
    rig_end();
}
