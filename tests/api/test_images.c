#include "harness.h"
#include "rig.h"

static const char grid[] =
    "{\"rows\":[\"..~.\",\".#..\"],\"costs\":{\"~\":3},"
    "\"links\":[{\"from\":[0,0],\"to\":[3,1],\"cost\":1,\"directed\":true}]}";

/* A reply is either a failure or the very picture that comes when nothing fails. */
static void fail_each_allocation_of(const char *map, const char *target)
{
    wp_writer whole = {0};
    bool has_failed = true;
    for (size_t nth = 0; has_failed; nth++) {
        rig r;
        rig_start(&r, NULL);
        rig_expect(&r, rig_send(&r, "PUT", "/v1/maps/m", map), 201, "\"version\":1");
        wp_memory_fail_at(nth);
        wp_job *job = rig_send(&r, "GET", target, "");
        rig_settle(&r);
        has_failed = wp_memory_fail_at(0) == 0;
        const wp_reply *reply = job ? wp_job_reply(job) : &(wp_reply){.status = 503};
        REQUIRE(reply, "no reply when allocation %zu fails", nth);
        if (nth == 0) {
            ck_assert_int_eq(reply->status, 200);
            wp_write_text(&whole, reply->body);
        }
        REQUIRE(reply->status == 200
                    ? reply->body.length == whole.bytes.count &&
                          memcmp(reply->body.bytes, whole.bytes.items, whole.bytes.count) == 0
                    : has_failed && reply->status == 503,
                "status %d when allocation %zu fails", reply->status, nth);
        wp_job_release(job);
        rig_stop(&r);
    }
    wp_writer_free(&whole);
}

TEST(pictures_without_memory_fail_cleanly)
{
    fail_each_allocation_of(grid, "/v1/maps/m/image?width=40&from=0,1&to=3,1&show=network,field");
    fail_each_allocation_of(grid, "/v1/maps/m/image?width=8&format=svg&show=components");
    fail_each_allocation_of(
        "{\"bounds\":[0,0,9,9],\"obstacles\":[{\"rect\":[2,2,2,2]}]}",
        "/v1/maps/m/image?width=10&format=svg&from=1,1&space=network&show=mesh,field");
    fail_each_allocation_of("{\"nodes\":[[0,0],[1,1]],\"edges\":[[0,1]]}",
                            "/v1/maps/m/image?width=20&from=0,0&to=1,1&show=field");
}

TEST(a_picture_is_long_work_that_stops_at_its_deadline)
{
    rig r;
    rig_start(&r, NULL);
    rig_put_open_grid(&r, "/v1/maps/m", 64);
    size_t long_count = r.long_count;
    wp_job *job = rig_send(&r, "GET", "/v1/maps/m/image?width=2800&timeout_ms=1", "");
    /* The clock moves as it is read, so this leaves time for only some of the rows. */
    rig_now_ns += 900000;
    rig_expect(&r, job, 503, "before the answer was known");
    ck_assert_uint_gt(r.long_count, long_count);
    rig_stop(&r);
}
