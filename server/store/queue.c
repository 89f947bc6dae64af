#include "store/queue.h"

#include <pthread.h>
#include <stdatomic.h>

#include "base/assert.h"
#include "base/memory.h"
#include "base/status.h"
#include "engine/tasks/host.h"
#include "log.h"
#include "store/reading.h"
#include "store/writing.h"
#include "json/prometheus.h"

enum {
    LOG_EVERY_MS = 10000,
    MOST_NOTIFICATIONS = 1 << 14,
    RECORDS_PER_CLEARING = 5
};

/* A thread, and the requests that wait for it. */
typedef struct lane {
    pthread_t thread;
    bool is_running;
    pthread_cond_t has_requests;
    wp_list_node waiting; /* under the lock */
} lane;

typedef struct log_throttle {
    uint64_t quiet_until_ms;
    size_t unlogged_count;
} log_throttle;

/* Notifications that the loop has yet to hear. */
typedef struct inbox {
    WP_ARRAY(wp_notification) notifications;
    bool has_missed;
} inbox;

typedef struct store_queue {
    wp_store store;
    wp_database *database;
    wp_store_clock clock;
    lane reads;
    lane writes;
    lane listening;
    atomic_uint_fast64_t spare_until_ms; /* no expired map is cleared before then */
    atomic_bool was_cut_off;             /* since it last recorded that the store is served */
    uv_async_t wake_loop;
    /* Only the loop's thread uses these. Each array counts reads, then writes. */
    size_t pending_count;
    wp_histogram times[2];
    uint64_t failure_counts[2];

    pthread_mutex_t lock; /* guards the members below */
    wp_list_node answered;
    inbox inbox;
    bool is_stopping;
    log_throttle throttles[WP_STORE_UNAVAILABLE + 1]; /* by outcome */
} store_queue;

static wp_store_request *request_at(wp_list_node *link)
{
    return WP_CONTAINER(link, wp_store_request, link);
}

static uint64_t now_ms(void)
{
    return uv_hrtime() / WP_NS_PER_MS;
}

static wp_store_time store_time(const store_queue *queue)
{
    uint64_t usual_gap_ms = queue->was_cut_off ? 0 : queue->clock.clear_every_ms / 2;
    return (wp_store_time){queue->clock.date_ms(), usual_gap_ms};
}

/* A disk that is full fails every write, so each kind of failure is logged only now and then. */
static void log_failure(store_queue *queue, const wp_store_failure *failure)
{
    pthread_mutex_lock(&queue->lock);
    log_throttle *kind = &queue->throttles[failure->outcome];
    log_throttle before = *kind;
    bool is_due = now_ms() >= kind->quiet_until_ms;
    kind->unlogged_count++;
    if (is_due) {
        *kind = (log_throttle){.quiet_until_ms = now_ms() + LOG_EVERY_MS};
    }
    pthread_mutex_unlock(&queue->lock);
    if (is_due && before.unlogged_count > 0) {
        wp_log("store: %s (and %zu more like it)", failure->cause, before.unlogged_count);
    } else if (is_due) {
        wp_log("store: %s", failure->cause);
    }
}

/* Hands the first `count` requests, or as many as there are, back to the loop. */
static void answer(store_queue *queue, wp_list_node *requests, size_t count,
                   const wp_store_failure *failure)
{
    if (failure->cause[0] != '\0' && failure->outcome != WP_STORE_NO_BASE) {
        log_failure(queue, failure);
    }
    pthread_mutex_lock(&queue->lock);
    for (; count > 0 && !wp_list_is_empty(requests); count--) {
        wp_store_request *request = request_at(wp_list_take(requests));
        if (failure->outcome != WP_STORE_DONE) {
            request->outcome = failure->outcome;
            memcpy(request->cause, failure->cause, sizeof request->cause);
        }
        wp_list_insert(&queue->answered, &request->link);
    }
    pthread_mutex_unlock(&queue->lock);
    uv_async_send(&queue->wake_loop);
}

static void notify_listener(wp_store *store, inbox *unheard)
{
    for (size_t i = 0; store->hear && i < unheard->notifications.count; i++) {
        store->hear(store->listener, &unheard->notifications.items[i]);
    }
    if (store->hear && unheard->has_missed) {
        store->hear(store->listener, &(wp_notification){.kind = WP_NOTIFY_MISSED});
    }
    WP_ARRAY_FREE(&unheard->notifications);
}

static void count_answer(store_queue *queue, const wp_store_request *request)
{
    bool is_write = request->action >= WP_STORE_PUT;
    wp_histogram_add(&queue->times[is_write], uv_hrtime() - request->submitted_ns);
    queue->failure_counts[is_write] += request->outcome > WP_STORE_NO_BASE;
}

void wp_store_write_metrics(const wp_store *store, wp_writer *out)
{
    static const char *const kinds[] = {"kind=\"read\"", "kind=\"write\""};
    const store_queue *queue = WP_CONTAINER(store, store_queue, store);
    wp_write_figure(out, "store_pending", (double)queue->pending_count,
                    "Reads and writes that the store has yet to answer.");
    wp_write_metric(out, "store_duration_seconds", "histogram",
                    "The time of each, waiting included.");
    for (size_t i = 0; i < WP_COUNT(kinds); i++) {
        wp_write_histogram(out, "store_duration_seconds", kinds[i], &queue->times[i]);
    }
    wp_write_metric(out, "store_failures_total", "counter",
                    "Those that found it full, damaged or out of reach.");
    for (size_t i = 0; i < WP_COUNT(kinds); i++) {
        wp_write_sample(out, "store_failures_total", kinds[i], (double)queue->failure_counts[i]);
    }
}

static void deliver(uv_async_t *wake_loop)
{
    store_queue *queue = WP_CONTAINER(wake_loop, store_queue, wake_loop);
    wp_list_node answered;
    pthread_mutex_lock(&queue->lock);
    wp_list_move(&answered, &queue->answered);
    inbox unheard = queue->inbox;
    queue->inbox = (inbox){0};
    pthread_mutex_unlock(&queue->lock);
    for (wp_list_node *link = wp_list_take(&answered); link; link = wp_list_take(&answered)) {
        WP_ASSERT(queue->pending_count > 0);
        if (--queue->pending_count == 0) {
            uv_unref((uv_handle_t *)wake_loop);
        }
        count_answer(queue, request_at(link));
        request_at(link)->then(request_at(link));
    }
    notify_listener(&queue->store, &unheard);
}

/* Waits until a lane has requests or `until_ms` comes, and takes them all. Returns false when the
 * store is stopping. */
static bool take(store_queue *queue, lane *from, uint64_t until_ms, wp_list_node *requests)
{
    struct timespec until = {.tv_sec = (time_t)(until_ms / 1000),
                             .tv_nsec = (long)(until_ms % 1000 * WP_NS_PER_MS)};
    pthread_mutex_lock(&queue->lock);
    while (wp_list_is_empty(&from->waiting) && !queue->is_stopping && now_ms() < until_ms) {
        pthread_cond_timedwait(&from->has_requests, &queue->lock, &until);
    }
    wp_list_move(requests, &from->waiting);
    bool goes_on = !queue->is_stopping;
    pthread_mutex_unlock(&queue->lock);
    return goes_on;
}

static void *run_reads(void *context)
{
    store_queue *queue = context;
    wp_list_node requests;
    while (take(queue, &queue->reads, UINT64_MAX, &requests)) {
        while (!wp_list_is_empty(&requests)) {
            wp_store_failure failure = {0};
            wp_read_stored_alone(queue->database->reader, request_at(requests.next),
                                 store_time(queue), &failure);
            answer(queue, &requests, 1, &failure);
        }
    }
    return NULL;
}

/* A failed commit does not say which write caused it, so the group is halved until one write fails
 * alone. That write gets a second try, since a database may find room after a failure. A write that
 * may have been applied is never sent again. */
static void write_all(store_queue *queue, wp_list_node *requests)
{
    wp_database *database = queue->database;
    size_t most = SIZE_MAX;
    bool has_just_failed = false;
    while (!wp_list_is_empty(requests)) {
        wp_store_failure failure = {0};
        if (!database->begin(database, &failure)) {
            answer(queue, requests, SIZE_MAX, &failure);
            return;
        }
        size_t count = wp_write_stored(database->writer, requests, most);
        bool is_durable = database->commit(database, &failure);
        if (is_durable || failure.outcome == WP_STORE_IN_DOUBT || (count == 1 && has_just_failed)) {
            answer(queue, requests, count, &failure);
        }
        most = is_durable ? 2 * count : (count + 1) / 2;
        has_just_failed = !is_durable;
    }
}

/* While a shared database was unreachable, no replica could record that a map was in use. This
 * delays the clearing of expired maps, so that replicas have time to do so. */
static void spare_expired(store_queue *queue)
{
    if (queue->store.is_shared) {
        queue->spare_until_ms = now_ms() + queue->clock.clear_every_ms;
    }
}

/* The writing thread's work between requests. */
typedef struct maintenance {
    uint64_t record_at_ms;
    uint64_t clear_at_ms;
    bool has_ttls; /* some map had one, when service was last recorded */
} maintenance;

/* Records that the store is served, and clears some expired maps if that is due. */
static void maintain(store_queue *queue, maintenance *next)
{
    wp_database *database = queue->database;
    wp_store_failure failure = {0};
    bool is_clearing = now_ms() >= next->clear_at_ms && now_ms() >= queue->spare_until_ms;
    bool has_more = false;
    if (database->begin(database, &failure)) {
        wp_store_time now = store_time(queue);
        next->has_ttls = wp_outage_record_service(database->writer, now);
        has_more = is_clearing && wp_clear_expired(database->writer, now.date_ms);
        database->commit(database, &failure);
    }
    queue->was_cut_off = failure.outcome != WP_STORE_DONE;
    if (queue->was_cut_off) {
        log_failure(queue, &failure);
        spare_expired(queue);
    } else if (has_more) {
        next->record_at_ms = 0;
        return;
    }
    uint64_t every_ms = queue->clock.clear_every_ms;
    bool is_needed = next->has_ttls && !queue->was_cut_off;
    next->record_at_ms = now_ms() + (is_needed ? every_ms / RECORDS_PER_CLEARING : every_ms);
    next->clear_at_ms = is_clearing ? now_ms() + every_ms : next->clear_at_ms;
}

static bool sets_expiry(wp_list_node *requests)
{
    WP_LIST_EACH (link, requests) {
        if (request_at(link)->head.exists && request_at(link)->head.expires_ms > 0) {
            return true;
        }
    }
    return false;
}

static void *run_writes(void *context)
{
    store_queue *queue = context;
    maintenance next = {.clear_at_ms = now_ms() + queue->clock.clear_every_ms};
    wp_list_node requests;
    maintain(queue, &next);
    while (take(queue, &queue->writes, next.record_at_ms, &requests)) {
        bool is_first_ttl = !next.has_ttls && sets_expiry(&requests);
        write_all(queue, &requests);
        if (is_first_ttl || now_ms() >= next.record_at_ms) {
            maintain(queue, &next);
        }
    }
    if (next.has_ttls && !queue->was_cut_off) {
        next.clear_at_ms = UINT64_MAX;
        maintain(queue, &next);
    }
    return NULL;
}

static void *run_listening(void *context)
{
    store_queue *queue = context;
    wp_notification notification;
    while (queue->database->listen(queue->database, &notification)) {
        if (notification.kind == WP_NOTIFY_MISSED) {
            spare_expired(queue);
            queue->was_cut_off = true;
        }
        pthread_mutex_lock(&queue->lock);
        inbox *unheard = &queue->inbox;
        unheard->has_missed |= unheard->notifications.count == MOST_NOTIFICATIONS ||
                               !WP_PUSH(&unheard->notifications, notification);
        pthread_mutex_unlock(&queue->lock);
        uv_async_send(&queue->wake_loop);
    }
    return NULL;
}

static void submit(wp_store *store, wp_store_request *request)
{
    store_queue *queue = WP_CONTAINER(store, store_queue, store);
    lane *to = request->action >= WP_STORE_PUT ? &queue->writes : &queue->reads;
    request->outcome = WP_STORE_DONE;
    request->cause[0] = '\0';
    request->submitted_ns = uv_hrtime();
    queue->pending_count++;
    uv_ref((uv_handle_t *)&queue->wake_loop);
    pthread_mutex_lock(&queue->lock);
    wp_list_insert(&to->waiting, &request->link);
    pthread_mutex_unlock(&queue->lock);
    pthread_cond_signal(&to->has_requests);
}

static bool start_lane(store_queue *queue, lane *started, void *(*run)(void *))
{
    wp_list_init(&started->waiting);
    pthread_condattr_t attributes;
    pthread_condattr_init(&attributes);
    pthread_condattr_setclock(&attributes, CLOCK_MONOTONIC);
    pthread_cond_init(&started->has_requests, &attributes);
    pthread_condattr_destroy(&attributes);
    started->is_running = pthread_create(&started->thread, NULL, run, queue) == 0;
    return started->is_running;
}

static void stop_lane(lane *stopped)
{
    if (stopped->is_running) {
        pthread_cond_signal(&stopped->has_requests);
        pthread_join(stopped->thread, NULL);
        pthread_cond_destroy(&stopped->has_requests);
    }
}

wp_store *wp_store_start(uv_loop_t *loop, wp_database *database, wp_store_clock clock)
{
    store_queue *queue = WP_NEW(store_queue);
    if (!queue || uv_async_init(loop, &queue->wake_loop, deliver) != 0) {
        wp_log("cannot start the store: %s", wp_status_message(WP_NO_MEMORY));
        database->close(database);
        wp_free(queue);
        return NULL;
    }
    uv_unref((uv_handle_t *)&queue->wake_loop);
    queue->store = (wp_store){submit, .is_shared = database->listen != NULL};
    queue->database = database;
    queue->clock = clock;
    queue->was_cut_off = !database->was_served;
    pthread_mutex_init(&queue->lock, NULL);
    wp_list_init(&queue->answered);
    if (!start_lane(queue, &queue->reads, run_reads) ||
        !start_lane(queue, &queue->writes, run_writes) ||
        (database->listen && !start_lane(queue, &queue->listening, run_listening))) {
        wp_log("cannot start the store's threads");
        wp_store_stop(&queue->store);
        return NULL;
    }
    return &queue->store;
}

static void free_queue(uv_handle_t *wake_loop)
{
    wp_free(WP_CONTAINER(wake_loop, store_queue, wake_loop));
}

void wp_store_stop(wp_store *store)
{
    if (!store) {
        return;
    }
    store_queue *queue = WP_CONTAINER(store, store_queue, store);
    pthread_mutex_lock(&queue->lock);
    queue->is_stopping = true;
    pthread_mutex_unlock(&queue->lock);
    if (queue->listening.is_running) {
        queue->database->stop_listening(queue->database);
    }
    stop_lane(&queue->listening);
    stop_lane(&queue->reads);
    stop_lane(&queue->writes);
    WP_ARRAY_FREE(&queue->inbox.notifications);
    pthread_mutex_destroy(&queue->lock);
    queue->database->close(queue->database);
    uv_close((uv_handle_t *)&queue->wake_loop, free_queue);
}
