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

static void settle(run *own)
{
    do {
        shelf_settle(&own->shelf, &own->rig);
        rig_wait_ms(&own->rig, 0);
    } while (rig_run_idle_task(&own->rig) || !wp_list_is_empty(&own->rig.tasks));
}

/* To its end, or until it has nothing more to say. */
static void read_stream(run *own, wp_job *job, answer *out)
{
    for (ptrdiff_t count = 1; count > 0; settle(own)) {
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

static void ask(run *own, const char *request, const char *body, wp_text file, answer *out)
{
    char method[8];
    char target[512];
    char *line = requoted(request);
    char *text = requoted(body);
    int length = (int)strcspn(line, " ");
    snprintf(method, sizeof method, "%.*s", length, line);
    snprintf(target, sizeof target, "/v1/maps%s", line + length + 1);
    wp_job *job = file.bytes ? rig_send_bytes(&own->rig, method, target, file)
                             : rig_send(&own->rig, method, target, text);
    free(line);
    free(text);
    settle(own);

    wp_text no_job = {"ran out of memory", 17};
    const wp_reply *reply = job ? wp_job_reply(job) : &(wp_reply){503, .body = no_job};
    REQUIRE(reply, "%s: no reply when allocation %zu fails", request, own->nth);
    REQUIRE(reply->body.length < TEXT_BYTES, "too long a reply");
    out->status = reply->status;
    out->length = reply->body.length;
    if (reply->is_stream) {
        read_stream(own, job, out);
    } else if (out->length > 0) {
        memcpy(out->text, reply->body.bytes, out->length);
    }
    out->text[out->length] = '\0';
    drop_memory_figures(out);
    wp_job_release(job);
    settle(own);
}

static void require(const run *own, bool holds, const char *what, const answer *expected)
{
    REQUIRE(holds, "%s, when allocation %zu fails: %s\n%d %.800s\nand not\n%d %.800s",
            own->trial->request, own->nth, what, own->got.status, own->got.text, expected->status,
            expected->text);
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

static void start(run *own)
{
    rig_start(&own->rig, NULL);
    rig_add_store(&own->rig);
    own->rig.host.index_bytes = own->trial->is_indexed ? SIZE_MAX : 0;
}

static void restart(run *own)
{
    rig_stop(&own->rig);
    start(own);
    own->rig.host.seed = 1; /* which is ours alone */
}

static void set_up(run *own)
{
    const shortage *trial = own->trial;
    memset(&own->shelf, 0, sizeof own->shelf);
    start(own);
    ask(own, "PUT /m", trial->map, (wp_text){0}, &own->got);
    if (trial->edit) {
        ask(own, "PATCH /m", trial->edit, (wp_text){0}, &own->got);
    }
    REQUIRE(own->got.status / 100 == 2, "no map to begin with: %s", own->got.text);
    if (trial->is_restarted) {
        restart(own);
    }
}

static void ask_trial(run *own, answer *out)
{
    ask(own, own->trial->request, own->trial->body, own->trial->file, out);
}

/* Of the map that the request names. */
static void ask_export(run *own, answer *out)
{
    const char *target = strchr(own->trial->request, ' ') + 1;
    char request[32];
    snprintf(request, sizeof request, "GET /%c/export", target[0] == '/' ? target[1] : 'm');
    ask(own, request, NULL, (wp_text){0}, out);
}

static void expect_map(run *own, const answer *expected, const char *fault)
{
    ask_export(own, &own->got);
    require(own, is_same(&own->got, expected), fault, expected);
}

static void learn_answers(run *own)
{
    set_up(own);
    ask_export(own, &own->map_before);
    rig_stop(&own->rig);
    set_up(own);
    ask_trial(own, &own->whole);
    ask_export(own, &own->map_after);
    rig_stop(&own->rig);
    REQUIRE(own->whole.status / 100 == 2 && !strstr(own->whole.text, "\"error\":") &&
                !strstr(own->whole.text, "event: failure"),
            "%s fails by itself: %s", own->trial->request, own->whole.text);
}

/* False if the request has fewer allocations. */
static bool fail_one(run *own)
{
    const answer *got = &own->got;
    const answer *whole = &own->whole;
    set_up(own);
    wp_memory_fail_at(own->nth);
    ask_trial(own, &own->got);
    bool has_failed = wp_memory_fail_at(0) == 0;
    bool is_refused = got->status == 503 && blames_memory(got->text);
    require(own,
            is_same(got, whole) || (has_failed && (is_refused || is_batch_with_gaps(got, whole) ||
                                                   is_stream_that_failed(got, whole))),
            "a wrong reply", whole);

    bool is_write = !is_same(&own->map_before, &own->map_after);
    if (!is_write || (is_refused && !strstr(got->text, "\"version\":"))) {
        expect_map(own, &own->map_before, "the map has changed");
        ask_trial(own, &own->got);
        require(own, is_same(got, whole), "a wrong reply the next time", whole);
    }
    if (is_write) {
        expect_map(own, &own->map_after, "a wrong map was made");
        restart(own);
        expect_map(own, &own->map_after, "a wrong map was stored");
    }
    rig_stop(&own->rig);
    return has_failed;
}

void fail_each_allocation(shortage trial)
{
    run *own = calloc(1, sizeof *own);
    REQUIRE(own, "no memory for the test itself");
    own->trial = &trial;
    learn_answers(own);
    for (own->nth = 1; fail_one(own); own->nth++) {
    }
    ck_assert_uint_gt(own->nth, 2);
    free(own);
}
