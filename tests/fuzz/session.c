#include "session.h"

#include <stdio.h>

#include "base/ref.h"
#include "harness.h"
#include "service.h"
#include "targets.h"
#include "json/json.h"

enum {
    TIMEOUT_MS = 10, /* of the rig's clock, which moves only as it is read */
    MOST_WAITS = 8,
    MOST_STREAM_READS = 16
};

static rig api;

static void start(void)
{
    wp_limits limits = wp_default_limits();
    limits.max_unpacked_bytes = limits.max_reply_bytes = 4 * WP_MIB;
    limits.max_json_bytes = 16 * WP_MIB;
    limits.max_grid_cells = limits.max_image_pixels = 1 << 14;
    limits.max_network_edges = 20000;
    limits.max_mesh_vertices = 4000;
    limits.max_random_points = limits.max_matrix_pairs = 200;
    limits.max_level_voxels = 1 << 18;
    limits.max_timeout_ms = TIMEOUT_MS;
    rig_start(&api, &limits);
    api.host.index_bytes = 4 * WP_MIB;
}

void fuzz_finish(void)
{
    if (api.api) {
        rig_stop(&api);
        api.api = NULL;
    }
}

static void let_time_pass(void)
{
    rig_wait_ms(&api, TIMEOUT_MS);
    rig_settle(&api);
    rig_run_idle_task(&api);
    rig_settle(&api);
}

static void check_reply(const wp_reply *reply)
{
    if (!reply->content_type || !strstr(reply->content_type, "json")) {
        REQUIRE(reply->status < 400, "a failure with no problem");
        return;
    }
    wp_arena arena = {0};
    wp_problem problem;
    json_t *value = wp_json_parse(&arena, reply->body, SIZE_MAX, &problem);
    REQUIRE(json_is_object(value), "the reply is no JSON object: %s", value ? "" : problem.detail);
    const char *detail = json_string_value(json_object_get(value, "detail"));
    REQUIRE(reply->status < 400 || (detail && detail[0] != '\0' &&
                                    strcmp(detail, wp_status_message(WP_NO_MEMORY)) != 0),
            "a failure that names no cause: %.*s", (int)reply->body.length, reply->body.bytes);
    wp_arena_free(&arena);
}

int session_ask(const char *method, const char *target, wp_text content, wp_writer *body)
{
    if (!api.api) {
        start();
    }
    wp_job *job = rig_send_bytes(&api, method, target, content);
    rig_settle(&api);
    for (int i = 0; i < MOST_WAITS && !wp_job_reply(job); i++) {
        let_time_pass();
    }
    const wp_reply *reply = wp_job_reply(job);
    REQUIRE(reply, "no reply to %s %s", method, target);
    check_reply(reply);
    char events[4096];
    for (int i = 0; reply->is_stream && i < MOST_STREAM_READS &&
                    wp_job_read(job, events, sizeof events) != WP_STREAM_ENDED;
         i++) {
        let_time_pass();
    }
    if (body) {
        wp_write_text(body, reply->body);
    }
    int status = reply->status;
    wp_job_release(job);
    rig_settle(&api);
    return status;
}

void session_clear(void)
{
    for (size_t i = api.api ? api.api->catalog.entries.count : 0; i-- > 0;) {
        char target[256];
        if (i < api.api->catalog.entries.count) {
            snprintf(target, sizeof target, "/v1/maps/%s", api.api->catalog.entries.items[i]->id);
            session_ask("DELETE", target, (wp_text){"", 0}, NULL);
        }
    }
    rig_run_idle_task(&api);
    REQUIRE(atomic_load(&api.meter.bytes) == 0, "the meter is not back at 0");
}
