#include "store/queue.h"

#include <pthread.h>
#include <stdatomic.h>

#include "base/memory.h"
#include "base/status.h"
#include "engine/tasks/host.h"
#include "log.h"
#include "store/reading.h"
#include "store/writing.h"
#include "json/prometheus.h"

enum {
    LOG_EVERY_MS = 10000,
    MOST_NEWS = 1 << 14,
    RECORDS_A_CLEARING = 5
};

typedef struct lane {
    pthread_t thread;
    bool is_running;
    pthread_cond_t has_news;
    wp_list_node waiting; /* under the lock */
} lane;

typedef struct complaints {
    uint64_t quiet_until_ms;
    size_t unlogged_count;
} complaints;

/* News that the loop has yet to hear. */
typedef struct inbox {
    WP_ARRAY(wp_store_news) news;
    bool has_missed;
} inbox;

typedef struct queue {
    wp_store store;
    wp_database *database;
    wp_store_clock clock;
    lane reads;
    lane writes;
    lane listening;
    atomic_uint_fast64_t spare_until_ms; /* no expired map is cleared before then */
    atomic_bool has_been_away;           /* since it last recorded that the store is served */
    uv_async_t bell;
    /* The loop's. The figures are of reads, then of writes. */
    size_t out_count;
    wp_histogram times[2];
    uint64_t failure_counts[2];

    pthread_mutex_t lock; /* for all that follows */
    wp_list_node answered;
    inbox inbox;
    bool is_stopping;
    complaints complaints[WP_STORE_UNAVAILABLE + 1]; /* by outcome */
} queue;

static wp_store_request *request_at(wp_list_node *link)
{
    return WP_CONTAINER(link, wp_store_request, link);
}

static uint64_t now_ms(void)
{
    return uv_hrtime() / WP_NS_PER_MS;
}

static wp_store_time store_time(const queue *self)
{
    uint64_t usual_gap_ms = self->has_been_away ? 0 : self->clock.clear_every_ms / 2;
    return (wp_store_time){self->clock.date_ms(), usual_gap_ms};
}

/* A disk that is full fails every write, so each kind of failure is logged only now and then. */
static void complain(queue *self, const wp_store_failure *failure)
{
    pthread_mutex_lock(&self->lock);
    complaints *kind = &self->complaints[failure->outcome];
    complaints before = *kind;
    bool is_due = now_ms() >= kind->quiet_until_ms;
    kind->unlogged_count++;
    if (is_due) {
        *kind = (complaints){.quiet_until_ms = now_ms() + LOG_EVERY_MS};
    }
    pthread_mutex_unlock(&self->lock);
    if (is_due && before.unlogged_count > 0) {
        wp_log("store: %s (and %zu more like it)", failure->cause, before.unlogged_count);
    } else if (is_due) {
        wp_log("store: %s", failure->cause);
    }
}

/* Hands the first `count` requests, or as many as there are, back to the loop. */
static void answer(queue *self, wp_list_node *requests, size_t count,
                   const wp_store_failure *failure)
{
    if (failure->cause[0] != '\0' && failure->outcome != WP_STORE_NO_BASE) {
        complain(self, failure);
    }
    pthread_mutex_lock(&self->lock);
    for (; count > 0 && !wp_list_is_empty(requests); count--) {
        wp_store_request *request = request_at(wp_list_take(requests));
        if (failure->outcome != WP_STORE_DONE) {
            request->outcome = failure->outcome;
            memcpy(request->cause, failure->cause, sizeof request->cause);
        }
        wp_list_insert(&self->answered, &request->link);
    }
    pthread_mutex_unlock(&self->lock);
    uv_async_send(&self->bell);
}

static void tell(wp_store *store, inbox *unheard)
{
    for (size_t i = 0; store->hear && i < unheard->news.count; i++) {
        store->hear(store->listener, &unheard->news.items[i]);
    }
    if (store->hear && unheard->has_missed) {
        store->hear(store->listener, &(wp_store_news){.kind = WP_NEWS_MISSED});
    }
    WP_ARRAY_FREE(&unheard->news);
}

static void count_answer(queue *self, const wp_store_request *request)
{
    bool is_write = request->action >= WP_STORE_PUT;
    wp_histogram_add(&self->times[is_write], uv_hrtime() - request->submitted_ns);
    self->failure_counts[is_write] += request->outcome > WP_STORE_NO_BASE;
}

void wp_store_write_metrics(const wp_store *store, wp_writer *out)
{
    static const char *const kinds[] = {"kind=\"read\"", "kind=\"write\""};
    const queue *self = WP_CONTAINER(store, queue, store);
    wp_write_figure(out, "store_pending", (double)self->out_count,
                    "Reads and writes that the store has yet to answer.");
    wp_write_metric(out, "store_duration_seconds", "histogram",
                    "The time of each, waiting included.");
    for (size_t i = 0; i < WP_COUNT(kinds); i++) {
        wp_write_histogram(out, "store_duration_seconds", kinds[i], &self->times[i]);
    }
    wp_write_metric(out, "store_failures_total", "counter",
                    "Those that found it full, damaged or out of reach.");
    for (size_t i = 0; i < WP_COUNT(kinds); i++) {
        wp_write_sample(out, "store_failures_total", kinds[i], (double)self->failure_counts[i]);
    }
}

static void deliver(uv_async_t *bell)
{
    queue *self = WP_CONTAINER(bell, queue, bell);
    wp_list_node answered;
    pthread_mutex_lock(&self->lock);
    wp_list_move(&answered, &self->answered);
    inbox unheard = self->inbox;
    self->inbox = (inbox){0};
    pthread_mutex_unlock(&self->lock);
    for (wp_list_node *link = wp_list_take(&answered); link; link = wp_list_take(&answered)) {
        if (--self->out_count == 0) {
            uv_unref((uv_handle_t *)bell);
        }
        count_answer(self, request_at(link));
        request_at(link)->then(request_at(link));
    }
    tell(&self->store, &unheard);
}

/* Takes all that waits in a lane, which is nothing if `until_ms` comes first. False on a stop. */
static bool take(queue *self, lane *from, uint64_t until_ms, wp_list_node *requests)
{
    struct timespec until = {.tv_sec = (time_t)(until_ms / 1000),
                             .tv_nsec = (long)(until_ms % 1000 * WP_NS_PER_MS)};
    pthread_mutex_lock(&self->lock);
    while (wp_list_is_empty(&from->waiting) && !self->is_stopping && now_ms() < until_ms) {
        pthread_cond_timedwait(&from->has_news, &self->lock, &until);
    }
    wp_list_move(requests, &from->waiting);
    bool goes_on = !self->is_stopping;
    pthread_mutex_unlock(&self->lock);
    return goes_on;
}

static void *run_reads(void *context)
{
    queue *self = context;
    wp_list_node requests;
    while (take(self, &self->reads, UINT64_MAX, &requests)) {
        while (!wp_list_is_empty(&requests)) {
            wp_store_failure failure = {0};
            wp_read_stored_alone(self->database->reader, request_at(requests.next),
                                 store_time(self), &failure);
            answer(self, &requests, 1, &failure);
        }
    }
    return NULL;
}

/* A failed commit does not say which write is to blame, so the group is halved until one fails
 * alone. Even that one has a second try, since a database may find room after a failure. But what
 * may have been applied is never sent again. */
static void write_all(queue *self, wp_list_node *requests)
{
    wp_database *database = self->database;
    size_t most = SIZE_MAX;
    bool has_just_failed = false;
    while (!wp_list_is_empty(requests)) {
        wp_store_failure failure = {0};
        if (!database->begin(database, &failure)) {
            answer(self, requests, SIZE_MAX, &failure);
            return;
        }
        size_t count = wp_write_stored(database->writer, requests, most);
        bool is_durable = database->commit(database, &failure);
        if (is_durable || failure.outcome == WP_STORE_IN_DOUBT || (count == 1 && has_just_failed)) {
            answer(self, requests, count, &failure);
        }
        most = is_durable ? 2 * count : (count + 1) / 2;
        has_just_failed = !is_durable;
    }
}

/* While a shared database was out of reach, nobody could store word that a map is in use. They get
 * some time for that before it is cleared. */
static void spare_expired(queue *self)
{
    if (self->store.is_shared) {
        self->spare_until_ms = now_ms() + self->clock.clear_every_ms;
    }
}

/* The writing thread's work between requests. */
typedef struct chores {
    uint64_t record_at_ms;
    uint64_t clear_at_ms;
    bool has_ttls; /* some map had one, when service was last recorded */
} chores;

/* Records that the store is served, and clears some expired maps if that is due. */
static void do_chores(queue *self, chores *next)
{
    wp_database *database = self->database;
    wp_store_failure failure = {0};
    bool is_clearing = now_ms() >= next->clear_at_ms && now_ms() >= self->spare_until_ms;
    bool has_more = false;
    if (database->begin(database, &failure)) {
        wp_store_time now = store_time(self);
        next->has_ttls = wp_outage_record_service(database->writer, now);
        has_more = is_clearing && wp_clear_expired(database->writer, now.date_ms);
        database->commit(database, &failure);
    }
    self->has_been_away = failure.outcome != WP_STORE_DONE;
    if (self->has_been_away) {
        complain(self, &failure);
        spare_expired(self);
    } else if (has_more) {
        next->record_at_ms = 0;
        return;
    }
    uint64_t every_ms = self->clock.clear_every_ms;
    bool is_needed = next->has_ttls && !self->has_been_away;
    next->record_at_ms = now_ms() + (is_needed ? every_ms / RECORDS_A_CLEARING : every_ms);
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
    queue *self = context;
    chores next = {.clear_at_ms = now_ms() + self->clock.clear_every_ms};
    wp_list_node requests;
    do_chores(self, &next);
    while (take(self, &self->writes, next.record_at_ms, &requests)) {
        bool is_first_ttl = !next.has_ttls && sets_expiry(&requests);
        write_all(self, &requests);
        if (is_first_ttl || now_ms() >= next.record_at_ms) {
            do_chores(self, &next);
        }
    }
    if (next.has_ttls && !self->has_been_away) {
        next.clear_at_ms = UINT64_MAX;
        do_chores(self, &next);
    }
    return NULL;
}

static void *run_listening(void *context)
{
    queue *self = context;
    wp_store_news news;
    while (self->database->listen(self->database, &news)) {
        if (news.kind == WP_NEWS_MISSED) {
            spare_expired(self);
            self->has_been_away = true;
        }
        pthread_mutex_lock(&self->lock);
        inbox *unheard = &self->inbox;
        unheard->has_missed |= unheard->news.count == MOST_NEWS || !WP_PUSH(&unheard->news, news);
        pthread_mutex_unlock(&self->lock);
        uv_async_send(&self->bell);
    }
    return NULL;
}

static void submit(wp_store *store, wp_store_request *request)
{
    queue *self = WP_CONTAINER(store, queue, store);
    lane *to = request->action >= WP_STORE_PUT ? &self->writes : &self->reads;
    request->outcome = WP_STORE_DONE;
    request->cause[0] = '\0';
    request->submitted_ns = uv_hrtime();
    self->out_count++;
    uv_ref((uv_handle_t *)&self->bell);
    pthread_mutex_lock(&self->lock);
    wp_list_insert(&to->waiting, &request->link);
    pthread_mutex_unlock(&self->lock);
    pthread_cond_signal(&to->has_news);
}

static bool start_lane(queue *self, lane *started, void *(*run)(void *))
{
    wp_list_init(&started->waiting);
    pthread_condattr_t attributes;
    pthread_condattr_init(&attributes);
    pthread_condattr_setclock(&attributes, CLOCK_MONOTONIC);
    pthread_cond_init(&started->has_news, &attributes);
    pthread_condattr_destroy(&attributes);
    started->is_running = pthread_create(&started->thread, NULL, run, self) == 0;
    return started->is_running;
}

static void stop_lane(lane *stopped)
{
    if (stopped->is_running) {
        pthread_cond_signal(&stopped->has_news);
        pthread_join(stopped->thread, NULL);
        pthread_cond_destroy(&stopped->has_news);
    }
}

wp_store *wp_store_start(uv_loop_t *loop, wp_database *database, wp_store_clock clock)
{
    queue *self = WP_NEW(queue);
    if (!self || uv_async_init(loop, &self->bell, deliver) != 0) {
        wp_log("cannot start the store: %s", wp_status_message(WP_NO_MEMORY));
        database->close(database);
        wp_free(self);
        return NULL;
    }
    uv_unref((uv_handle_t *)&self->bell);
    self->store = (wp_store){submit, .is_shared = database->listen != NULL};
    self->database = database;
    self->clock = clock;
    self->has_been_away = !database->was_served;
    pthread_mutex_init(&self->lock, NULL);
    wp_list_init(&self->answered);
    if (!start_lane(self, &self->reads, run_reads) ||
        !start_lane(self, &self->writes, run_writes) ||
        (database->listen && !start_lane(self, &self->listening, run_listening))) {
        wp_log("cannot start the store's threads");
        wp_store_stop(&self->store);
        return NULL;
    }
    return &self->store;
}

static void free_queue(uv_handle_t *bell)
{
    wp_free(WP_CONTAINER(bell, queue, bell));
}

void wp_store_stop(wp_store *store)
{
    if (!store) {
        return;
    }
    queue *self = WP_CONTAINER(store, queue, store);
    pthread_mutex_lock(&self->lock);
    self->is_stopping = true;
    pthread_mutex_unlock(&self->lock);
    if (self->listening.is_running) {
        self->database->stop_listening(self->database);
    }
    stop_lane(&self->listening);
    stop_lane(&self->reads);
    stop_lane(&self->writes);
    WP_ARRAY_FREE(&self->inbox.news);
    pthread_mutex_destroy(&self->lock);
    self->database->close(self->database);
    uv_close((uv_handle_t *)&self->bell, free_queue);
}
