#include "daemon.h"

#include <signal.h>
#include <sys/resource.h>
#include <time.h>

#include "background_worker.h"
#include "http/http.h"
#include "http/listener.h"
#include "log.h"
#include "machine.h"
#include "pool.h"
#include "preload.h"
#include "resident.h"
#include "store/queue.h"
#include "team.h"
#include "timers.h"
#include "json/prometheus.h"

enum {
    STOP_CHECK_MS = 5,
    SPARE_FILES = 64,
    CLEAR_EXPIRED_EVERY_MS = 5000
};

typedef struct process {
    wp_host host;
    wp_config config;
    const wp_access *access;
    wp_meter request_meter;
    uv_loop_t loop;
    wp_pool pool;
    wp_thread_team team;
    wp_background_worker background_worker;
    wp_resident resident;
    wp_timers timers;
    wp_listener listener;
    wp_api *api;
    wp_http http;
    uv_signal_t signals[2];
    uv_timer_t stop_timer;
    uint64_t stop_by_ms;
    bool is_listening;
    bool has_drained;
} process;

static size_t waiting_count(wp_host *host)
{
    return atomic_load(&WP_CONTAINER(host, process, host)->pool.waiting_count);
}

static bool is_full(wp_host *host)
{
    const process *self = WP_CONTAINER(host, process, host);
    return waiting_count(host) >= self->config.max_queue ||
           wp_pool_backlog_ns(&self->pool) > self->config.max_queue_ms * WP_NS_PER_MS;
}

static void write_metrics(wp_host *host, wp_writer *out)
{
    const process *self = WP_CONTAINER(host, process, host);
    size_t resident_bytes = 0;
    uv_resident_set_memory(&resident_bytes);
    wp_write_figure(out, "resident_bytes", (double)resident_bytes,
                    "Memory that the process has in use.");
    wp_write_figure(out, "cpu_seconds_total", (double)clock() / CLOCKS_PER_SEC,
                    "Processor time of all threads.");
    wp_write_figure(out, "loop_cpu_seconds_total", wp_thread_cpu_s(),
                    "That of the event loop, which has one core at most.");
    wp_write_figure(out, "connections", (double)self->http.connection_count,
                    "Connections that are open.");
    wp_pool_write_metrics(&self->pool, out);
    if (host->store) {
        wp_store_write_metrics(host->store, out);
    }
}

static void submit(wp_host *host, wp_task *task)
{
    wp_pool_submit(&WP_CONTAINER(host, process, host)->pool, task);
}

static void submit_idle(wp_host *host, wp_task *task)
{
    wp_background_worker_submit(&WP_CONTAINER(host, process, host)->background_worker, task);
}

static void set_timer(wp_host *host, wp_timer *timer)
{
    wp_timers_set(&WP_CONTAINER(host, process, host)->timers, timer);
}

static void stop_when_done(uv_timer_t *timer)
{
    process *self = WP_CONTAINER(timer, process, stop_timer);
    if (self->http.request_count == 0 || uv_now(&self->loop) >= self->stop_by_ms) {
        uv_timer_stop(timer);
        wp_http_stop(&self->http);
        wp_api_close(self->api);
    }
}

/* Running requests get some time to finish. */
static void end_draining(uv_timer_t *timer)
{
    process *self = WP_CONTAINER(timer, process, stop_timer);
    self->has_drained = true;
    wp_http_quiesce(&self->http);
    wp_listener_close(&self->listener);
    wp_api_stop(self->api);
    wp_timers_hurry(&self->timers);
    self->stop_by_ms = uv_now(&self->loop) + self->config.stop_timeout_ms;
    uv_timer_start(timer, stop_when_done, STOP_CHECK_MS, STOP_CHECK_MS);
}

/* It serves on until balancers have seen that it is not ready. A second signal ends all waiting. */
static void on_signal(uv_signal_t *handle, int number)
{
    (void)number;
    process *self = handle->data;
    if (!self->is_listening) {
        self->http.is_stopping = true;
        return;
    }
    if (self->http.is_stopping) {
        if (!self->has_drained) {
            end_draining(&self->stop_timer);
        }
        self->stop_by_ms = 0;
        return;
    }
    wp_log("stopping");
    self->http.is_stopping = true;
    wp_api_drain(self->api);
    uv_timer_start(&self->stop_timer, end_draining, self->config.drain_ms, 0);
}

static void watch_signals(process *self)
{
    static const int numbers[] = {SIGTERM, SIGINT};
    uv_timer_init(&self->loop, &self->stop_timer);
    for (size_t i = 0; i < WP_COUNT(numbers); i++) {
        uv_signal_init(&self->loop, &self->signals[i]);
        self->signals[i].data = self;
        uv_signal_start(&self->signals[i], on_signal, numbers[i]);
        uv_unref((uv_handle_t *)&self->signals[i]);
    }
}

/* Takes as many open files as it may, and allows no more connections than fit in them. */
static void fit_open_files(wp_config *config)
{
    struct rlimit files;
    if (getrlimit(RLIMIT_NOFILE, &files) != 0) {
        return;
    }
    struct rlimit raised = {files.rlim_max, files.rlim_max};
    rlim_t allowed = setrlimit(RLIMIT_NOFILE, &raised) == 0 ? raised.rlim_cur : files.rlim_cur;
    if (allowed > SPARE_FILES && allowed - SPARE_FILES < config->max_connections) {
        config->max_connections = allowed - SPARE_FILES;
        wp_log("the limit on open files allows only %zu connections", config->max_connections);
    }
}

static bool open_store(process *self)
{
    const char *location = self->config.store;
    if (strcmp(location, "memory") == 0) {
        return true;
    }
    wp_store_failure failure = {0};
    wp_database *database = wp_database_open(
        location, (wp_database_options){.timeout_ms = self->config.store_timeout_ms}, &failure);
    if (!database) {
        wp_log("--store: cannot use %s: %s", wp_location_name(location), failure.cause);
        return false;
    }
    self->host.store =
        wp_store_start(&self->loop, database, (wp_store_clock){wp_date_ms, CLEAR_EXPIRED_EVERY_MS});
    return self->host.store != NULL;
}

static bool start(process *self)
{
    const wp_config *config = &self->config;
    int error = uv_random(NULL, NULL, &self->host.seed, sizeof self->host.seed, 0, NULL);
    if (error != 0) {
        wp_log("cannot get a random seed: %s", uv_strerror(error));
        return false;
    }
    if (!open_store(self)) {
        return false;
    }
    wp_thread_team_init(&self->team, config->workers);
    self->config.limits.team = &self->team.team;
    self->api = wp_api_create(&self->host, &config->limits);
    if (!self->api ||
        !wp_pool_init(&self->pool, &self->loop, config->workers, (int)config->worker_nice) ||
        !wp_background_worker_start(&self->background_worker, &self->loop)) {
        wp_log("%s", wp_status_message(WP_NO_MEMORY));
        return false;
    }
    self->http =
        (wp_http){config, self->access, &self->request_meter, self->api, {~self->host.seed}};
    watch_signals(self);
    wp_resident_watch(&self->resident, &self->pool, self->host.cache_bytes);
    if (config->maps && !wp_preload(self->api, self->host.store, &self->loop, config->maps,
                                    &config->limits, &self->http.is_stopping)) {
        return false;
    }
    if (self->http.is_stopping) {
        wp_log("stopping");
        return true;
    }
    self->is_listening = wp_listener_open(&self->listener, config) &&
                         wp_http_start(&self->http, &self->loop, self->listener.socket);
    if (self->is_listening) {
        wp_log("listening on %s", self->listener.description);
    }
    return self->is_listening;
}

static void close_handle(uv_handle_t *handle, void *context)
{
    (void)context;
    if (!uv_is_closing(handle)) {
        uv_close(handle, NULL);
    }
}

bool wp_daemon_run(const wp_config *config, const wp_access *access)
{
    process self = {
        .host = {.now_ns = uv_hrtime,
                 .waiting_count = waiting_count,
                 .is_full = is_full,
                 .write_metrics = write_metrics,
                 .submit = submit,
                 .submit_idle = submit_idle,
                 .index_bytes = config->index_mb * WP_MIB,
                 .set_timer = set_timer,
                 .worker_count = config->workers,
                 .request_meter = &self.request_meter,
                 .inline_ns = config->inline_us * 1000,
                 .search_bytes = config->search_mb * WP_MIB,
                 .cache_bytes = config->cache_mb * WP_MIB,
                 .date_ms = wp_date_ms},
        .config = *config,
        .access = access,
        .request_meter = {config->requests_mb * WP_MIB},
        .listener = {.socket = -1},
    };
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN); /* a limit on the size of files is then a full disk */
    fit_open_files(&self.config);
    self.host.max_connections = self.config.max_connections;
    int error = uv_loop_init(&self.loop);
    if (error != 0) {
        wp_log("cannot start the event loop: %s", uv_strerror(error));
        return false;
    }
    wp_timers_init(&self.timers, &self.loop);
    bool has_started = start(&self);
    if (!self.is_listening && self.api) {
        wp_api_close(self.api);
    }
    uv_run(&self.loop, UV_RUN_DEFAULT);

    wp_listener_close(&self.listener);
    wp_store_stop(self.host.store);
    wp_background_worker_stop(&self.background_worker);
    uv_walk(&self.loop, close_handle, NULL);
    uv_run(&self.loop, UV_RUN_DEFAULT);
    uv_loop_close(&self.loop);
    wp_api_destroy(self.api);
    wp_pool_free(&self.pool);
    return has_started;
}
