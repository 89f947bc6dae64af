#include "http/trace.h"

#include "log.h"
#include "json/number.h"

/* Uses the client's id unless it is too long, or unsafe in a header or the log. */
static void choose_id(char *id, const wp_connection *connection)
{
    const char *given = wp_connection_header(connection, "X-Request-Id");
    size_t length = 0;
    while (given && given[length] > ' ' && given[length] < 0x7F && given[length] != '"') {
        length++;
    }
    if (length > 0 && length <= WP_MAX_REQUEST_ID_BYTES && given[length] == '\0') {
        memcpy(id, given, length + 1);
        return;
    }
    uint64_t bits = wp_random_bits(&connection->http->ids);
    for (int shift = 60; shift >= 0; shift -= 4) {
        *id++ = "0123456789abcdef"[bits >> shift & 15];
    }
    *id = '\0';
}

/* Prints `start` and then the time in milliseconds, to three decimal places. */
static char *print_time(char *out, const char *start, uint64_t ns)
{
    out = wp_print_integer(stpcpy(out, start), (int64_t)(ns / WP_NS_PER_MS));
    char *end = wp_print_integer(out, (int64_t)(1000 + ns / 1000 % 1000));
    *out = '.';
    *end = '\0';
    return end;
}

void wp_trace_reply(wp_trace *trace, const wp_connection *connection, const wp_reply *reply)
{
    const wp_http *http = connection->http;
    uint64_t took_ns = uv_hrtime() - connection->since_ns;
    choose_id(trace->id, connection);
    char *end = print_time(trace->timing, "total;dur=", took_ns);
    if (reply->queued_ns > 0) {
        print_time(end, ", queue;dur=", reply->queued_ns);
    }
    wp_api_count_reply(http->api, reply, took_ns);
    if (http->config->log_requests == WP_LOG_ALL ||
        (http->config->log_requests == WP_LOG_FAILURES && reply->status >= 400)) {
        wp_log_request(&(wp_logged_request){trace->id, connection->method ? connection->method : "",
                                            connection->target, reply->status, took_ns});
    }
}
