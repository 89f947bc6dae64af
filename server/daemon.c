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

typedef struct daemon_state {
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
} daemon_state;

static size_t waiting_count(wp_host *host)
{
    return atomic_load(&WP_CONTAINER(host, daemon_state, host)->pool.waiting_count);
}

static bool is_full(wp_host *host)
{
    const daemon_state *state = WP_CONTAINER(host, daemon_state, host);
    return waiting_count(host) >= state->config.max_queue ||
           wp_pool_backlog_ns(&state->pool) > state->config.max_queue_ms * WP_NS_PER_MS;
}

static void write_metrics(wp_host *host, wp_writer *out)
{
    const daemon_state *state = WP_CONTAINER(host, daemon_state, host);
    size_t resident_bytes = 0;
    uv_resident_set_memory(&resident_bytes);
    wp_write_figure(out, "resident_bytes", (double)resident_bytes,
                    "Memory that the process has in use.");
    wp_write_figure(out, "cpu_seconds_total", (double)clock() / CLOCKS_PER_SEC,
                    "Processor time of all threads.");
    wp_write_figure(out, "loop_cpu_seconds_total", wp_thread_cpu_s(),
                    "That of the event loop, which has one core at most.");
    wp_write_figure(out, "connections", (double)state->http.connection_count,
                    "Connections that are open.");
    wp_pool_write_metrics(&state->pool, out);
    if (host->store) {
        wp_store_write_metrics(host->store, out);
    }
}

static void submit(wp_host *host, wp_task *task)
{
    wp_pool_submit(&WP_CONTAINER(host, daemon_state, host)->pool, task);
}

static void submit_idle(wp_host *host, wp_task *task)
{
    wp_background_worker_submit(&WP_CONTAINER(host, daemon_state, host)->background_worker, task);
}

static void set_timer(wp_host *host, wp_timer *timer)
{
    wp_timers_set(&WP_CONTAINER(host, daemon_state, host)->timers, timer);
}

static void stop_when_done(uv_timer_t *timer)
{
    daemon_state *state = WP_CONTAINER(timer, daemon_state, stop_timer);
    if (state->http.request_count == 0 || uv_now(&state->loop) >= state->stop_by_ms) {
        uv_timer_stop(timer);
        wp_http_stop(&state->http);
        wp_api_close(state->api);
    }
}

/* Stops accepting connections, and gives running requests --stop-timeout-ms to finish. */
static void end_draining(uv_timer_t *timer)
{
    daemon_state *state = WP_CONTAINER(timer, daemon_state, stop_timer);
    state->has_drained = true;
    wp_http_quiesce(&state->http);
    wp_listener_close(&state->listener);
    wp_api_stop(state->api);
    wp_timers_hurry(&state->timers);
    state->stop_by_ms = uv_now(&state->loop) + state->config.stop_timeout_ms;
    uv_timer_start(timer, stop_when_done, STOP_CHECK_MS, STOP_CHECK_MS);
}

/* After the first signal the daemon serves for --drain-ms more, so that load balancers can see that
 * it is not ready. A second signal ends all waiting. */
static void on_signal(uv_signal_t *handle, int number)
{
    (void)number;
    daemon_state *state = handle->data;
    if (!state->is_listening) {
        state->http.is_stopping = true;
        return;
    }
    if (state->http.is_stopping) {
        if (!state->has_drained) {
            end_draining(&state->stop_timer);
        }
        state->stop_by_ms = 0;
        return;
    }
    wp_log("stopping");
    state->http.is_stopping = true;
    wp_api_drain(state->api);
    uv_timer_start(&state->stop_timer, end_draining, state->config.drain_ms, 0);
}

static void watch_signals(daemon_state *state)
{
    static const int numbers[] = {SIGTERM, SIGINT};
    uv_timer_init(&state->loop, &state->stop_timer);
    for (size_t i = 0; i < WP_COUNT(numbers); i++) {
        uv_signal_init(&state->loop, &state->signals[i]);
        state->signals[i].data = state;
        uv_signal_start(&state->signals[i], on_signal, numbers[i]);
        uv_unref((uv_handle_t *)&state->signals[i]);
    }
}

/* Raises the limit on open files as far as allowed, and lowers --max-connections to fit it. */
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

static bool open_store(daemon_state *state)
{
    const char *location = state->config.store;
    if (strcmp(location, "memory") == 0) {
        return true;
    }
    wp_store_failure failure = {0};
    wp_database *database = wp_database_open(
        location, (wp_database_options){.timeout_ms = state->config.store_timeout_ms}, &failure);
    if (!database) {
        wp_log("--store: cannot use %s: %s", wp_location_name(location), failure.cause);
        return false;
    }
    state->host.store = wp_store_start(&state->loop, database,
                                       (wp_store_clock){wp_date_ms, CLEAR_EXPIRED_EVERY_MS});
    return state->host.store != NULL;
}

static bool start(daemon_state *state)
{
    const wp_config *config = &state->config;
    int error = uv_random(NULL, NULL, &state->host.seed, sizeof state->host.seed, 0, NULL);
    if (error != 0) {
        wp_log("cannot get a random seed: %s", uv_strerror(error));
        return false;
    }
    if (!open_store(state)) {
        return false;
    }
    wp_thread_team_init(&state->team, config->workers);
    state->config.limits.team = &state->team.team;
    state->api = wp_api_create(&state->host, &config->limits);
    if (!state->api ||
        !wp_pool_init(&state->pool, &state->loop, config->workers, (int)config->worker_nice) ||
        !wp_background_worker_start(&state->background_worker, &state->loop)) {
        wp_log("%s", wp_status_message(WP_NO_MEMORY));
        return false;
    }
    state->http =
        (wp_http){config, state->access, &state->request_meter, state->api, {~state->host.seed}};
    watch_signals(state);
    wp_resident_watch(&state->resident, &state->pool, state->host.cache_bytes);
    if (config->maps && !wp_preload(state->api, state->host.store, &state->loop, config->maps,
                                    &config->limits, &state->http.is_stopping)) {
        return false;
    }
    if (state->http.is_stopping) {
        wp_log("stopping");
        return true;
    }
    state->is_listening = wp_listener_open(&state->listener, config) &&
                          wp_http_start(&state->http, &state->loop, state->listener.socket);
    if (state->is_listening) {
        wp_log("listening on %s", state->listener.description);
    }
    return state->is_listening;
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
    daemon_state state = {
        .host = {.now_ns = uv_hrtime,
                 .waiting_count = waiting_count,
                 .is_full = is_full,
                 .write_metrics = write_metrics,
                 .submit = submit,
                 .submit_idle = submit_idle,
                 .index_bytes = config->index_mb * WP_MIB,
                 .set_timer = set_timer,
                 .worker_count = config->workers,
                 .request_meter = &state.request_meter,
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
    signal(SIGXFSZ, SIG_IGN); /* a file size limit then fails a write, as a full disk does */
    fit_open_files(&state.config);
    state.host.max_connections = state.config.max_connections;
    int error = uv_loop_init(&state.loop);
    if (error != 0) {
        wp_log("cannot start the event loop: %s", uv_strerror(error));
        return false;
    }
    wp_timers_init(&state.timers, &state.loop);
    bool has_started = start(&state);
    if (!state.is_listening && state.api) {
        wp_api_close(state.api);
    }
    uv_run(&state.loop, UV_RUN_DEFAULT);

    wp_listener_close(&state.listener);
    wp_store_stop(state.host.store);
    wp_background_worker_stop(&state.background_worker);
    uv_walk(&state.loop, close_handle, NULL);
    uv_run(&state.loop, UV_RUN_DEFAULT);
    uv_loop_close(&state.loop);
    wp_api_destroy(state.api);
    wp_pool_free(&state.pool);
    return has_started;
}
