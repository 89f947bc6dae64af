#include "http/sweep.h"

#include <errno.h>
#include <poll.h>
#include <stdio.h>
#include <sys/socket.h>

#include "http/trace.h"

enum {
    POLLED_AT_ONCE = 256,
    RECEIVING_SWEEP_MS = 500
};

typedef struct poll_group {
    size_t count;
    struct pollfd sockets[POLLED_AT_ONCE];
    wp_connection *connections[POLLED_AT_ONCE];
} poll_group;

static void send_heartbeat(wp_connection *connection)
{
    connection->owes_heartbeat = true;
    wp_connection_resume(connection);
}

/* Over TCP a client that has gone looks like one that has only finished sending, and still wants
 * its reply (RFC 9112, section 9.6). Something harmless is sent to tell them apart, since a socket
 * that is closed answers with a reset. Returns false if the connection is of no more use. */
static bool probe(wp_connection *connection)
{
    static const char interim[] = "HTTP/1.1 100 Continue\r\n\r\n";
    connection->is_half_closed = true;
    if (connection->is_streaming) {
        send_heartbeat(connection);
        return true;
    }
    if (!connection->takes_interim_replies) {
        return true;
    }
    ssize_t sent = send(connection->socket, interim, strlen(interim), MSG_NOSIGNAL | MSG_DONTWAIT);
    return sent == (ssize_t)strlen(interim) || (sent < 0 && errno == EAGAIN);
}

static void check_suspended(poll_group *group, uint64_t now_ns)
{
    poll(group->sockets, group->count, 0);
    for (size_t i = 0; i < group->count; i++) {
        wp_connection *connection = group->connections[i];
        uint64_t heartbeat_ns = connection->http->config->heartbeat_ms * WP_NS_PER_MS;
        short events = group->sockets[i].revents;
        if (events != 0) {
            if (events != POLLRDHUP || !probe(connection)) {
                wp_connection_abort(connection);
            }
        } else if (connection->is_streaming && now_ns - connection->since_ns >= heartbeat_ns) {
            send_heartbeat(connection);
        }
    }
    group->count = 0;
}

static void sweep_suspended(wp_http *http, uint64_t now_ns)
{
    poll_group group;
    group.count = 0;
    WP_LIST_EACH (link, &http->suspended) {
        wp_connection *connection = WP_CONTAINER(link, wp_connection, suspended);
        group.connections[group.count] = connection;
        short wanted = connection->is_half_closed ? 0 : POLLRDHUP; /* poll always reports a reset */
        group.sockets[group.count++] = (struct pollfd){connection->socket, wanted, 0};
        if (group.count == POLLED_AT_ONCE) {
            check_suspended(&group, now_ns);
        }
    }
    if (group.count > 0) {
        check_suspended(&group, now_ns);
    }
}

/* MHD cannot reply to an incomplete request, so this writes straight to the socket. */
static void send_timeout(const wp_connection *connection)
{
    wp_problem problem;
    wp_fail(&problem, WP_REQUEST_TIMEOUT,
            "the request did not all arrive within %zu ms (--request-timeout-ms)",
            connection->http->config->request_timeout_ms);
    wp_writer body = {0};
    wp_reply reply = wp_problem_reply(&problem, &body);
    wp_trace trace;
    wp_trace_reply(&trace, connection, &reply);
    char text[1024];
    int length = snprintf(text, sizeof text,
                          "HTTP/1.1 %d %s\r\nConnection: close\r\nContent-Type: %s\r\n"
                          "X-Request-Id: %s\r\nContent-Length: %zu\r\n\r\n%.*s",
                          reply.status, MHD_get_reason_phrase_for((unsigned)reply.status),
                          reply.content_type, trace.id, reply.body.length, (int)reply.body.length,
                          reply.body.bytes);
    send(connection->socket, text, (size_t)length, MSG_NOSIGNAL | MSG_DONTWAIT);
    wp_writer_free(&body);
}

/* MHD misses a close that comes together with the last bytes. */
static bool has_closed(const wp_connection *connection)
{
    char byte = 0;
    return recv(connection->socket, &byte, 1, MSG_PEEK | MSG_DONTWAIT) == 0;
}

/* There may be thousands of idle connections, so each is checked only when its idle time has
 * doubled: that is, when its count of sweeps has gained a higher bit. */
static bool is_due_for_check(const wp_connection *connection, uint64_t now_ns)
{
    const uint64_t sweep_ns = RECEIVING_SWEEP_MS * WP_NS_PER_MS;
    uint64_t since_ns = connection->since_ns;
    uint64_t swept_ns = connection->http->swept_ns;
    uint64_t before = swept_ns > since_ns ? (swept_ns - since_ns) / sweep_ns : 0;
    return (((now_ns - since_ns) / sweep_ns) ^ before) > before;
}

static void sweep_receiving(wp_http *http, uint64_t now_ns)
{
    uint64_t request_ns = http->config->request_timeout_ms * WP_NS_PER_MS;
    uint64_t idle_ns = http->config->idle_timeout_s * 1000 * WP_NS_PER_MS;
    WP_LIST_EACH (link, &http->connections) {
        wp_connection *connection = WP_CONTAINER(link, wp_connection, link);
        /* Until its first line is whole, a request cannot be told from an idle connection. */
        bool has_begun = connection->phase != WP_AWAITING_REQUEST;
        if (connection->phase >= WP_ANSWERING) {
            continue;
        }
        bool is_late = now_ns - connection->since_ns > request_ns + (has_begun ? 0 : idle_ns);
        if (is_late && has_begun) {
            send_timeout(connection);
        }
        if (is_late ||
            ((has_begun || is_due_for_check(connection, now_ns)) && has_closed(connection))) {
            wp_connection_abort(connection);
            shutdown(connection->socket, SHUT_RDWR);
        }
    }
}

void wp_sweep(wp_http *http)
{
    uint64_t now_ns = uv_hrtime();
    sweep_suspended(http, now_ns);
    if (now_ns - http->swept_ns >= RECEIVING_SWEEP_MS * WP_NS_PER_MS) {
        sweep_receiving(http, now_ns);
        http->swept_ns = now_ns;
    }
}
