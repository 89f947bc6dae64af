#include "http/http.h"

#include "http/request.h"
#include "http/sweep.h"
#include "log.h"

static void on_readable(uv_poll_t *poll, int status, int events)
{
    (void)status;
    (void)events;
    wp_http_wake(WP_CONTAINER(poll, wp_http, poll));
}

static void on_timeout(uv_timer_t *timer)
{
    wp_http_wake(WP_CONTAINER(timer, wp_http, timeout));
}

static void on_sweep(uv_timer_t *timer)
{
    wp_sweep(WP_CONTAINER(timer, wp_http, sweep));
}

/* While an idle handle is active the loop polls without waiting. A timer of 0 ms would not do:
 * re-armed each time, it keeps the loop from polling at all. */
static void on_idle(uv_idle_t *idle)
{
    (void)idle;
}

static void on_prepare(uv_prepare_t *prepare)
{
    wp_http *http = WP_CONTAINER(prepare, wp_http, prepare);
    if (!http->is_dirty) {
        return;
    }
    http->is_dirty = false;
    MHD_run(http->daemon);

    MHD_UNSIGNED_LONG_LONG wait_ms = 0;
    if (MHD_get_timeout(http->daemon, &wait_ms) != MHD_YES) {
        uv_timer_stop(&http->timeout);
    } else if (wait_ms == 0) {
        http->is_dirty = true;
    } else {
        uv_timer_start(&http->timeout, on_timeout, wait_ms, 0);
    }
    if (http->is_dirty) {
        uv_idle_start(&http->idle, on_idle);
    } else {
        uv_idle_stop(&http->idle);
    }
}

bool wp_http_start(wp_http *http, uv_loop_t *loop, int socket)
{
    const wp_config *config = http->config;
    http->is_dirty = true;
    wp_list_init(&http->connections);
    wp_list_init(&http->suspended);
    /* All connections share one timeout, because on every run MHD scans each connection that has a
     * timeout of its own. */
    http->daemon =
        MHD_start_daemon(MHD_USE_EPOLL | MHD_ALLOW_SUSPEND_RESUME, 0, NULL, NULL,
                         wp_http_on_request, http, MHD_OPTION_LISTEN_SOCKET, socket,      //
                         MHD_OPTION_CONNECTION_LIMIT, (unsigned)config->max_connections,  //
                         MHD_OPTION_CONNECTION_TIMEOUT, (unsigned)config->idle_timeout_s, //
                         MHD_OPTION_NOTIFY_CONNECTION, wp_http_on_connection, http,       //
                         MHD_OPTION_URI_LOG_CALLBACK, wp_http_on_target, http,            //
                         MHD_OPTION_NOTIFY_COMPLETED, wp_http_on_completed, http,         //
                         MHD_OPTION_SIGPIPE_HANDLED_BY_APP, 1,                            //
                         MHD_OPTION_END);
    if (!http->daemon) {
        wp_log("cannot start the HTTP server");
        return false;
    }
    uv_poll_init(loop, &http->poll,
                 MHD_get_daemon_info(http->daemon, MHD_DAEMON_INFO_EPOLL_FD)->epoll_fd);
    uv_poll_start(&http->poll, UV_READABLE, on_readable);
    uv_prepare_init(loop, &http->prepare);
    uv_prepare_start(&http->prepare, on_prepare);
    uv_idle_init(loop, &http->idle);
    uv_timer_init(loop, &http->timeout);
    uv_timer_init(loop, &http->sweep);
    uv_timer_start(&http->sweep, on_sweep, WP_SWEEP_MS, WP_SWEEP_MS);
    return true;
}

void wp_http_quiesce(wp_http *http)
{
    /* Connections that the kernel has already accepted are taken first. */
    MHD_run(http->daemon);
    MHD_quiesce_daemon(http->daemon);

    wp_http_wake(http);
}

void wp_http_stop(wp_http *http)
{
    uv_close((uv_handle_t *)&http->poll, NULL);
    uv_close((uv_handle_t *)&http->prepare, NULL);
    uv_close((uv_handle_t *)&http->idle, NULL);
    uv_close((uv_handle_t *)&http->timeout, NULL);
    uv_close((uv_handle_t *)&http->sweep, NULL);
    /* MHD aborts the process if it is stopped while a connection is suspended. */
    WP_LIST_EACH (link, &http->suspended) {
        wp_connection_abort(WP_CONTAINER(link, wp_connection, suspended));
    }
    MHD_stop_daemon(http->daemon);
}
