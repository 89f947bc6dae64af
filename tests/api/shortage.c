#include "shortage.h"

#include <stdio.h>
#include <stdlib.h>

#include "harness.h"
#include "shelf.h"
#include "json/json.h"

enum {
    TEXT_BYTES = 1 << 16
};

typedef struct answer {
    int status;
    size_t length;
    char text[TEXT_BYTES]; /* ends with a NUL */
} answer;

typedef struct run {
    const shortage *trial;
    size_t nth;
    rig rig;
    shelf shelf;
    answer got;
    /* When nothing fails. */
    answer whole;
    answer map_before;
    answer map_after;
} run;

/* The caller frees it. */
static char *requoted(const char *text)
{
    char *copy = strdup(text ? text : "");
    REQUIRE(copy, "no memory for the test itself");
    for (char *quote = strchr(copy, '\''); quote; quote = strchr(quote, '\'')) {
        *quote = '"';
    }
    return copy;
}

static void settle(run *fixture)
{
    do {
        shelf_settle(&fixture->shelf, &fixture->rig);
        rig_wait_ms(&fixture->rig, 0);
    } while (rig_run_idle_task(&fixture->rig) || !wp_list_is_empty(&fixture->rig.tasks));
}

/* To its end, or until it has nothing more to say. */
static void read_stream(run *fixture, wp_job *job, answer *out)
{
    for (ptrdiff_t count = 1; count > 0; settle(fixture)) {
        REQUIRE(out->length + 1 < TEXT_BYTES, "too long a stream");
        count = wp_job_read(job, out->text + out->length, TEXT_BYTES - 1 - out->length);
        out->length += count > 0 ? (size_t)count : 0;
    }
}

/* What is cached, and so what it takes, may differ after a failure. */
static void drop_memory_figures(answer *out)
{
    static const char key[] = "\"memory_bytes\":";
    for (char *at = strstr(out->text, key); at; at = strstr(at, key)) {
        at += strlen(key);
        size_t digits = strspn(at, "0123456789");
        memmove(at + 1, at + digits, strlen(at + digits) + 1);
        *at = '0';
        out->length -= digits - 1;
    }
}

static void ask(run *fixture, const char *request, const char *body, wp_text file, answer *out)
{
    char method[8];
    char target[512];
    char *line = requoted(request);
    char *text = requoted(body);
    int length = (int)strcspn(line, " ");
    snprintf(method, sizeof method, "%.*s", length, line);
    snprintf(target, sizeof target, "/v1/maps%s", line + length + 1);
    wp_job *job = file.bytes ? rig_send_bytes(&fixture->rig, method, target, file)
                             : rig_send(&fixture->rig, method, target, text);
    free(line);
    free(text);
    settle(fixture);

    wp_text no_job = {"ran out of memory", 17};
    const wp_reply *reply = job ? wp_job_reply(job) : &(wp_reply){503, .body = no_job};
    REQUIRE(reply, "%s: no reply when allocation %zu fails", request, fixture->nth);
    REQUIRE(reply->body.length < TEXT_BYTES, "too long a reply");
    out->status = reply->status;
    out->length = reply->body.length;
    if (reply->is_stream) {
        read_stream(fixture, job, out);
    } else if (out->length > 0) {
        memcpy(out->text, reply->body.bytes, out->length);
    }
    out->text[out->length] = '\0';
    drop_memory_figures(out);
    wp_job_release(job);
    settle(fixture);
}

static void require(const run *fixture, bool holds, const char *what, const answer *expected)
{
    REQUIRE(holds, "%s, when allocation %zu fails: %s\n%d %.800s\nand not\n%d %.800s",
            fixture->trial->request, fixture->nth, what, fixture->got.status, fixture->got.text,
            expected->status, expected->text);
}

static bool is_same(const answer *a, const answer *b)
{
    return a->status == b->status && a->length == b->length &&
           memcmp(a->text, b->text, a->length) == 0;
}

static bool blames_memory(const char *text)
{
    return text && strstr(text, "ran out of memory");
}

static bool is_batch_with_gaps(const answer *got, const answer *whole)
{
    wp_arena arena = {0};
    wp_problem problem = {0};
    json_t *results = json_object_get(
        wp_json_parse(&arena, (wp_text){got->text, got->length}, SIZE_MAX, &problem), "results");
    json_t *expected = json_object_get(
        wp_json_parse(&arena, (wp_text){whole->text, whole->length}, SIZE_MAX, &problem),
        "results");
    bool agrees = results && json_array_size(results) == json_array_size(expected);
    for (size_t i = 0; agrees && i < json_array_size(results); i++) {
        json_t *result = json_array_get(results, i);
        json_t *detail = json_object_get(json_object_get(result, "error"), "detail");
        agrees = json_equal(result, json_array_get(expected, i)) ||
                 blames_memory(json_string_value(detail));
    }
    wp_arena_free(&arena);
    return agrees;
}

static bool is_stream_that_failed(const answer *got, const answer *whole)
{
    const char *last = strstr(got->text, "event: failure\n");
    if (!last) {
        return got->length == 0 && strstr(whole->text, "event: version\n");
    }
    return memcmp(got->text, whole->text, (size_t)(last - got->text)) == 0 && blames_memory(last) &&
           strstr(last, "\n\n") == got->text + got->length - 2;
}

static void start(run *fixture)
{
    rig_start(&fixture->rig, NULL);
    rig_add_store(&fixture->rig);
    fixture->rig.host.index_bytes = fixture->trial->is_indexed ? SIZE_MAX : 0;
}

static void restart(run *fixture)
{
    rig_stop(&fixture->rig);
    start(fixture);
    fixture->rig.host.seed = 1; /* which is ours alone */
}

static void set_up(run *fixture)
{
    const shortage *trial = fixture->trial;
    memset(&fixture->shelf, 0, sizeof fixture->shelf);
    start(fixture);
    ask(fixture, "PUT /m", trial->map, (wp_text){0}, &fixture->got);
    if (trial->edit) {
        ask(fixture, "PATCH /m", trial->edit, (wp_text){0}, &fixture->got);
    }
    REQUIRE(fixture->got.status / 100 == 2, "no map to begin with: %s", fixture->got.text);
    if (trial->is_restarted) {
        restart(fixture);
    }
}

static void ask_trial(run *fixture, answer *out)
{
    ask(fixture, fixture->trial->request, fixture->trial->body, fixture->trial->file, out);
}

/* Of the map that the request names. */
static void ask_export(run *fixture, answer *out)
{
    const char *target = strchr(fixture->trial->request, ' ') + 1;
    char request[32];
    snprintf(request, sizeof request, "GET /%c/export", target[0] == '/' ? target[1] : 'm');
    ask(fixture, request, NULL, (wp_text){0}, out);
}

static void expect_map(run *fixture, const answer *expected, const char *fault)
{
    ask_export(fixture, &fixture->got);
    require(fixture, is_same(&fixture->got, expected), fault, expected);
}

static void learn_answers(run *fixture)
{
    set_up(fixture);
    ask_export(fixture, &fixture->map_before);
    rig_stop(&fixture->rig);
    set_up(fixture);
    ask_trial(fixture, &fixture->whole);
    ask_export(fixture, &fixture->map_after);
    rig_stop(&fixture->rig);
    REQUIRE(fixture->whole.status / 100 == 2 && !strstr(fixture->whole.text, "\"error\":") &&
                !strstr(fixture->whole.text, "event: failure"),
            "%s fails by itself: %s", fixture->trial->request, fixture->whole.text);
}

/* False if the request has fewer allocations. */
static bool fail_one(run *fixture)
{
    const answer *got = &fixture->got;
    const answer *whole = &fixture->whole;
    set_up(fixture);
    wp_memory_fail_at(fixture->nth);
    ask_trial(fixture, &fixture->got);
    bool has_failed = wp_memory_fail_at(0) == 0;
    bool is_refused = got->status == 503 && blames_memory(got->text);
    require(fixture,
            is_same(got, whole) || (has_failed && (is_refused || is_batch_with_gaps(got, whole) ||
                                                   is_stream_that_failed(got, whole))),
            "a wrong reply", whole);

    bool is_write = !is_same(&fixture->map_before, &fixture->map_after);
    if (!is_write || (is_refused && !strstr(got->text, "\"version\":"))) {
        expect_map(fixture, &fixture->map_before, "the map has changed");
        ask_trial(fixture, &fixture->got);
        require(fixture, is_same(got, whole), "a wrong reply the next time", whole);
    }
    if (is_write) {
        expect_map(fixture, &fixture->map_after, "a wrong map was made");
        restart(fixture);
        expect_map(fixture, &fixture->map_after, "a wrong map was stored");
    }
    rig_stop(&fixture->rig);
    return has_failed;
}

void fail_each_allocation(shortage trial)
{
    run *fixture = calloc(1, sizeof *fixture);
    REQUIRE(fixture, "no memory for the test itself");
    fixture->trial = &trial;
    learn_answers(fixture);
    for (fixture->nth = 1; fail_one(fixture); fixture->nth++) {
    }
    ck_assert_uint_gt(fixture->nth, 2);
    free(fixture);
}
