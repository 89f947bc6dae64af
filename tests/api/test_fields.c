/* The cache of fields. */
#include "base/ref.h"
#include "harness.h"
#include "rig.h"

static const char target[] = "/v1/maps/m/field?targets=0,0&points=99,0";

TEST(a_field_is_spread_once_however_many_ask)
{
    rig r;
    rig_start(&r, NULL);
    rig_put_open_grid(&r, "/v1/maps/m", 100);
    size_t bytes_before = wp_ref_total_bytes();
    wp_job *jobs[8];
    for (size_t i = 0; i < WP_COUNT(jobs); i++) {
        jobs[i] = rig_send(&r, "GET", target, "");
    }
    for (size_t i = 0; i < WP_COUNT(jobs); i++) {
        rig_expect(&r, jobs[i], 200, "\"distances\":[99]");
    }
    size_t field_bytes = sizeof(double) * 100 * 100;
    ck_assert_uint_gt(wp_ref_total_bytes() - bytes_before, field_bytes);
    ck_assert_uint_lt(wp_ref_total_bytes() - bytes_before, 4 * field_bytes);
    r.submitted_count = 0;
    rig_expect(&r, rig_send(&r, "GET", target, ""), 200, "\"next\":[[98,0]]");
    ck_assert_uint_eq(r.submitted_count, 0);
    rig_stop(&r);
}

TEST(a_field_goes_on_when_its_query_gives_up)
{
    rig r;
    rig_start(&r, NULL);
    rig_put_open_grid(&r, "/v1/maps/m", 100);
    wp_job *job = rig_send(&r, "GET", target, "");
    ck_assert(rig_step(&r));
    rig_wait_ms(&r, 6000);
    rig_expect(&r, job, 503, "deadline");
    r.submitted_count = 0;
    rig_expect(&r, rig_send(&r, "GET", target, ""), 200, "\"distances\":[99]");
    ck_assert_uint_eq(r.submitted_count, 0);
    rig_stop(&r);
}
