#include "rig.h"

#include <stdlib.h>

#include "harness.h"

enum {
    SLICE_NS = 20000
};

uint64_t rig_now_ns;

static uint64_t now_ns(void)
{
    return rig_now_ns += 1000;
}

static size_t waiting_count(wp_host *host)
{
    return WP_CONTAINER(host, rig, host)->is_full ? 100 : 0;
}

static bool is_full(wp_host *host)
{
    return WP_CONTAINER(host, rig, host)->is_full;
}

static void submit(wp_host *host, wp_task *task)
{
    rig *r = WP_CONTAINER(host, rig, host);
    r->submitted_count++;
    r->long_count += task->is_long;
    wp_list_insert(&r->tasks, &task->link);
}

static void submit_idle(wp_host *host, wp_task *task)
{
    rig *r = WP_CONTAINER(host, rig, host);
    REQUIRE(!r->idle_task, "two idle tasks at once");
    r->idle_task = task;
}

static void set_timer(wp_host *host, wp_timer *timer)
{
    wp_list_insert(&WP_CONTAINER(host, rig, host)->timers, &timer->link);
}

void rig_start(rig *r, const wp_limits *limits)
{
    *r = (rig){.host = {now_ns, waiting_count, is_full, submit, submit_idle, set_timer,
                        .worker_count = 2, .request_meter = &r->meter, .inline_ns = 50000,
                        .search_bytes = SIZE_MAX, .cache_bytes = SIZE_MAX},
               .meter = {SIZE_MAX}};
    wp_list_init(&r->tasks);
    wp_list_init(&r->timers);
    wp_list_init(&r->requests);
    wp_limits defaults = wp_default_limits();
    r->api = wp_api_create(&r->host, limits ? limits : &defaults);
    REQUIRE(r->api, "no API");
}

void rig_stop(rig *r)
{
    wp_api_close(r->api);
    rig_run_idle_task(r);
    rig_settle(r);
    REQUIRE(wp_list_is_empty(&r->timers) && wp_list_is_empty(&r->requests),
            "something still waits");
    wp_api_destroy(r->api);
    REQUIRE(atomic_load(&r->meter.bytes) == 0, "the meter is not back at 0");
}

static void keep_request(wp_store *store, wp_store_request *request)
{
    wp_list_insert(&WP_CONTAINER(store, rig, store)->requests, &request->link);
}

static uint64_t date_ms(void)
{
    return rig_now_ns / WP_NS_PER_MS;
}

void rig_add_store(rig *r)
{
    r->store.submit = keep_request;
    r->host.store = &r->store;
    r->host.date_ms = date_ms;
}

wp_store_request *rig_take_request(rig *r, wp_store_action action)
{
    rig_settle(r);
    wp_list_node *link = wp_list_take(&r->requests);
    REQUIRE(link, "the store was asked nothing");
    wp_store_request *request = WP_CONTAINER(link, wp_store_request, link);
    REQUIRE(request->action == action, "the store was asked for action %d", (int)request->action);
    return request;
}

void rig_answer(rig *r, wp_store_action action, wp_store_outcome outcome)
{
    wp_store_request *request = rig_take_request(r, action);
    request->outcome = outcome;
    request->then(request);
}

static void ignore_news(void *client)
{
    (void)client;
}

wp_job *rig_send(rig *r, const char *method, const char *target, const char *body)
{
    return rig_send_bytes(r, method, target, wp_text_of(body));
}

wp_job *rig_send_bytes(rig *r, const char *method, const char *target, wp_text body)
{
    wp_request request = {.method = method, .target = target};
    wp_write_text(&request.body, body);
    wp_job *job = request.body.fault == WP_WRITER_SOUND
                      ? wp_api_start_job(r->api, &request, ignore_news, NULL)
                      : NULL;
    wp_writer_free(&request.body);
    return job;
}

bool rig_step(rig *r)
{
    static const atomic_size_t others_waiting = 1;
    wp_list_node *link = wp_list_take(&r->tasks);
    if (!link) {
        return false;
    }
    wp_task *task = WP_CONTAINER(link, wp_task, link);
    wp_slice slice = {now_ns, rig_now_ns + SLICE_NS, &others_waiting, false};
    if (task->work(task, &slice)) {
        task->then(task);
    } else {
        wp_list_insert(&r->tasks, link);
    }
    return true;
}

void rig_settle(rig *r)
{
    while (rig_step(r)) {
    }
}

bool rig_run_idle_task(rig *r)
{
    static const atomic_size_t none_waiting = 0;
    wp_task *task = r->idle_task;
    if (task) {
        r->idle_task = NULL;
        wp_slice slice = {now_ns, UINT64_MAX, &none_waiting, false};
        REQUIRE(task->work(task, &slice), "an idle task has one slice");
        task->then(task);
    }
    return task != NULL;
}

void rig_wait_ms(rig *r, uint64_t ms)
{
    rig_now_ns += ms * WP_NS_PER_MS;
    WP_LIST_EACH (link, &r->timers) {
        wp_timer *timer = WP_CONTAINER(link, wp_timer, link);
        if (timer->due_ns <= rig_now_ns) {
            wp_list_remove(link);
            timer->fire(timer);
        }
    }
}

void rig_expect(rig *r, wp_job *job, int status, const char *text)
{
    rig_settle(r);
    const wp_reply *reply = wp_job_reply(job);
    REQUIRE(reply, "no reply");
    REQUIRE(reply->status == status &&
                memmem(reply->body.bytes, reply->body.length, text, strlen(text)),
            "expected %d with %s, got %d: %.*s", status, text, reply->status,
            reply->body.length < 600 ? (int)reply->body.length : 600, reply->body.bytes);
    wp_job_release(job);
    rig_settle(r);
}

void rig_put_open_grid(rig *r, const char *target, size_t side)
{
    char *text = calloc(side * (side + 1) + 1, 1);
    for (size_t i = 0; i < side * (side + 1); i++) {
        text[i] = i % (side + 1) == side ? '\n' : '.';
    }
    rig_expect(r, rig_send(r, "PUT", target, text), 201, "grid");
    free(text);
    r->submitted_count = r->long_count = 0;
}
