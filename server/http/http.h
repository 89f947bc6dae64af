/* libmicrohttpd (MHD) on the libuv loop.
 *
 * MHD's internal thread is not used, because it stalls when exactly 128 sockets are ready. Without
 * that thread MHD cannot be woken. So anything that may give it work (its epoll descriptor, its
 * timeout, a resumed or closed connection) calls wp_http_wake, and MHD then runs before the loop
 * next waits. Only the loop's thread may call these functions. */
#pragma once

#include "http/connection.h"

/* Serves on `socket`, which the caller still owns. Logs the cause of a failure. */
bool wp_http_start(wp_http *http, uv_loop_t *loop, int socket);

/* Takes no more connections. The socket may be closed afterwards. */
void wp_http_quiesce(wp_http *http);

/* Ends whatever requests are left, and stops. */
void wp_http_stop(wp_http *http);
