#include "rig.h"

#include <stdio.h>

atomic_uint_fast64_t rig_date_ms;
atomic_size_t rig_commit_count;

static uv_loop_t loop;
static wp_store *store;
static WP_ARRAY(call *) calls;
static size_t answer_count;
static wp_notification notifications[64];
static size_t notification_count;
static size_t heard_count;

static bool (*real_commit)(wp_database *database, wp_store_failure *failure);
static atomic_bool is_holding;
static uv_sem_t is_held;
static uv_sem_t may_go;

static bool watched_commit(wp_database *database, wp_store_failure *failure)
{
    if (atomic_exchange(&is_holding, false)) {
        uv_sem_post(&is_held);
        uv_sem_wait(&may_go);
    }
    rig_commit_count++;
    return real_commit(database, failure);
}

void rig_hold_commit(call *first)
{
    is_holding = true;
    submit(first);
    uv_sem_wait(&is_held);
}

void rig_let_go(void)
{
    uv_sem_post(&may_go);
}

static uint64_t date_ms(void)
{
    return rig_date_ms;
}

static void hear(void *listener, const wp_notification *item)
{
    (void)listener;
    notifications[notification_count++ % WP_COUNT(notifications)] = *item;
}

/* Notifications alone do not keep the loop running, so a read does. */
wp_notification rig_await_notification(void)
{
    while (heard_count == notification_count) {
        uv_sleep(1);
        find("nothing");
    }
    return notifications[heard_count++ % WP_COUNT(notifications)];
}

void rig_start(uint64_t clear_every_ms)
{
    wp_store_failure failure = {0};
    wp_database *database = subject_open(&failure);
    REQUIRE(database, "%s", failure.cause);
    real_commit = database->commit;
    database->commit = watched_commit;
    ck_assert(uv_loop_init(&loop) == 0 && uv_sem_init(&is_held, 0) == 0 &&
              uv_sem_init(&may_go, 0) == 0);
    store = wp_store_start(&loop, database, (wp_store_clock){date_ms, clear_every_ms});
    ck_assert(store);
    store->hear = hear;
    heard_count = notification_count;
    /* The store makes a commit of its own before its first write, and no test is to meet that. */
    perform(new_touch("nothing", 0, 0));
}

void rig_stop(void)
{
    uv_run(&loop, UV_RUN_DEFAULT);
    wp_store_stop(store);
    store = NULL;
    uv_run(&loop, UV_RUN_DEFAULT);
    ck_assert_int_eq(uv_loop_close(&loop), 0);
    uv_sem_destroy(&is_held);
    uv_sem_destroy(&may_go);
    for (size_t i = 0; i < calls.count; i++) {
        wp_store_request_free(&calls.items[i]->request);
        wp_free(calls.items[i]);
    }
    WP_ARRAY_FREE(&calls);
}

void rig_begin(void)
{
    rig_date_ms = 1;
    subject_create();
    rig_start(NEVER_MS);
}

void rig_end(void)
{
    if (store) {
        rig_stop();
    }
    subject_destroy();
}

static void note_answer(wp_store_request *request)
{
    WP_CONTAINER(request, call, request)->turn = ++answer_count;
}

call *new_call(wp_store_action action, const char *id, uint64_t stamp)
{
    call *made = WP_NEW(call);
    REQUIRE(made && WP_PUSH(&calls, made), "no memory");
    snprintf(made->id, sizeof made->id, "%s", id);
    made->request = (wp_store_request){
        .action = action,
        .id = made->id,
        .expected_stamp = stamp,
        .head = {.stamp = stamp + 1, .version = 10 * (stamp + 1), .exists = true},
        .then = note_answer,
    };
    if (action == WP_STORE_PUT || action == WP_STORE_APPEND) {
        wp_write(&made->request.summary, "summary ");
        wp_write_integer(&made->request.summary, (int64_t)stamp + 1);
    }
    return made;
}

call *new_put(const char *id, uint64_t stamp, uint64_t base, const char *content)
{
    call *made = new_call(WP_STORE_PUT, id, stamp);
    made->request.head.base = base;
    wp_write(&made->request.content, content ? content : "");
    return made;
}

call *new_append(const char *id, uint64_t stamp, const char *edits)
{
    call *made = new_call(WP_STORE_APPEND, id, stamp);
    wp_write(&made->request.edits, edits ? edits : "");
    return made;
}

call *new_touch(const char *id, uint64_t stamp, uint64_t expires_ms)
{
    call *made = new_call(WP_STORE_TOUCH, id, stamp);
    made->request.head.expires_ms = expires_ms;
    return made;
}

void pad(wp_writer *text, size_t length)
{
    REQUIRE(WP_RESERVE(&text->bytes, length), "no memory");
    memset(text->bytes.items + text->bytes.count, 'x', length);
    text->bytes.count += length;
}

call *submit(call *sent)
{
    sent->turn = 0;
    store->submit(store, &sent->request);
    REQUIRE(sent->turn == 0, "answered before submit returned");
    return sent;
}

wp_store_request *await(call *sent)
{
    while (sent->turn == 0) {
        REQUIRE(uv_loop_alive(&loop), "the loop would end with a request out");
        uv_run(&loop, UV_RUN_ONCE);
    }
    return &sent->request;
}

wp_store_outcome perform(call *sent)
{
    return await(submit(sent))->outcome;
}

wp_store_request *find(const char *id)
{
    return await(submit(new_call(WP_STORE_FIND, id, 0)));
}

wp_store_request *read_base(uint64_t key)
{
    call *made = new_call(WP_STORE_READ_BASE, "", 0);
    made->request.head.base = key;
    return await(submit(made));
}

wp_store_request *list(const char *after, size_t count, size_t bytes)
{
    call *made = new_call(WP_STORE_LIST, after, 0);
    made->request.list_count = count;
    made->request.list_bytes = bytes;
    EXPECT(made, WP_STORE_DONE);
    return &made->request;
}

bool says(const wp_writer *text, const char *expected)
{
    return text->bytes.count == strlen(expected) &&
           memcmp(wp_writer_text(text).bytes, expected, text->bytes.count) == 0;
}
