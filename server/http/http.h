/* libmicrohttpd (MHD) on the libuv loop.
 *
 * MHD has no thread of its own here: its internal one stalls when exactly 128 sockets are ready.
 * Without one it has no way to be woken either, so whatever may have given it work (its epoll
 * descriptor, its timeout, a resumed or closed connection) marks it dirty, and it runs before the
 * loop next waits. Everything here is for the loop alone. */
#pragma once

#include <microhttpd.h>
#include <uv.h>

#include "api.h"
#include "base/random.h"
#include "config.h"
#include "http/access.h"

typedef struct wp_http {
    const wp_config *config;
    const wp_access *access;
    wp_meter *meter; /* for bodies */
    wp_api *api;
    wp_random ids; /* of requests */
    struct MHD_Daemon *daemon;
    bool is_dirty;
    bool is_stopping; /* so each connection is closed after its next reply */

    size_t connection_count;
    size_t request_count;   /* being received or answered */
    wp_list_node suspended; /* connections that wait for their job */
    wp_list_node connections;
    uint64_t swept_ns;

    uv_poll_t poll;
    uv_prepare_t prepare;
    uv_idle_t idle;
    uv_timer_t timeout;
    uv_timer_t sweep;
} wp_http;

/* Serves on `socket`, which stays the caller's. `http` is zeroed but for its first five members. On
 * failure the cause is logged. */
bool wp_http_start(wp_http *http, uv_loop_t *loop, int socket);

void wp_http_wake(wp_http *http);

/* Takes no more connections. The socket may be closed afterwards. */
void wp_http_quiesce(wp_http *http);

/* Ends whatever requests are left, and stops. */
void wp_http_stop(wp_http *http);
