#include "http/response.h"

#include <sys/socket.h>

#include "http/trace.h"
#include "json/number.h"

enum {
    STREAM_BUFFER_BYTES = 32 << 10
};

static ssize_t read_stream(void *context, uint64_t position, char *buffer, size_t capacity)
{
    (void)position;
    static const char heartbeat[] = ": heartbeat\n\n";
    wp_connection *connection = context;
    if (connection->phase == WP_ABORTED) {
        return MHD_CONTENT_READER_END_WITH_ERROR;
    }
    ptrdiff_t count = wp_job_read(connection->job, buffer, capacity);
    if (count == WP_STREAM_ENDED) {
        return MHD_CONTENT_READER_END_OF_STREAM;
    }
    if (count == 0 && connection->owes_heartbeat && capacity >= sizeof heartbeat) {
        count = sizeof heartbeat - 1;
        memcpy(buffer, heartbeat, (size_t)count);
    }
    if (count == 0) {
        /* otherwise MHD would poll this function without pause */
        wp_connection_suspend(connection);
    } else {
        connection->owes_heartbeat = false;
        connection->since_ns = uv_hrtime();
    }
    return count;
}

static struct MHD_Response *create_stream(wp_connection *connection)
{
    /* The send buffer is kept small. Otherwise the kernel would buffer megabytes for a stalled
     * reader, and the search would run that far ahead of the reader. */
    int bytes = STREAM_BUFFER_BYTES;
    setsockopt(connection->socket, SOL_SOCKET, SO_SNDBUF, &bytes, sizeof bytes);
    connection->is_streaming = true;
    connection->since_ns = uv_hrtime();
    return MHD_create_response_from_callback(MHD_SIZE_UNKNOWN, STREAM_BUFFER_BYTES, read_stream,
                                             connection, NULL);
}

static bool add_header(struct MHD_Response *response, bool applies, const char *name,
                       const char *value)
{
    return !applies || MHD_add_response_header(response, name, value) == MHD_YES;
}

static bool add_reply_headers(struct MHD_Response *response, const wp_reply *reply)
{
    char tag[WP_NUMBER_BYTES + 3] = "\"";
    if (reply->version > 0) {
        *wp_print_integer(tag + 1, (int64_t)reply->version) = '"';
    }
    bool has_type = reply->content_type && reply->status != MHD_HTTP_NOT_MODIFIED;
    return add_header(response, has_type, "Content-Type", reply->content_type) &&
           add_header(response, reply->version > 0, "ETag", tag) &&
           add_header(response, reply->allow[0] != '\0', "Allow", reply->allow) &&
           add_header(response, reply->status == 401, "WWW-Authenticate", "Bearer") &&
           add_header(response, reply->status == 503, "Retry-After", "1") &&
           add_header(response, reply->is_stream || reply->version > 0, "Cache-Control",
                      reply->may_be_kept ? "no-cache" : "no-store") &&
           add_header(response, reply->is_stream, "X-Accel-Buffering", "no");
}

static bool add_cors_headers(struct MHD_Response *response, const wp_connection *connection)
{
    const wp_grant *grant = &connection->grant;
    bool is_preflight = grant->is_preflight;
    return add_header(response, connection->http->access->origins, "Vary", "Origin") &&
           add_header(response, grant->origin, "Access-Control-Allow-Origin", grant->origin) &&
           add_header(response, grant->origin && !is_preflight, "Access-Control-Expose-Headers",
                      "ETag, Retry-After, Server-Timing, X-Request-Id") &&
           add_header(response, is_preflight, "Access-Control-Allow-Methods",
                      "GET, POST, PUT, PATCH, DELETE") &&
           add_header(response, is_preflight, "Access-Control-Allow-Headers",
                      "Authorization, Content-Type, If-Match, If-None-Match, Last-Event-ID, "
                      "X-Request-Id") &&
           add_header(response, is_preflight, "Access-Control-Max-Age", "7200");
}

enum MHD_Result wp_respond_with(wp_connection *connection, const wp_reply *reply,
                                const char *const *headers)
{
    wp_trace trace;
    wp_trace_reply(&trace, connection, reply);
    connection->phase = WP_ANSWERING;
    struct MHD_Response *response =
        reply->is_stream
            ? create_stream(connection)
            : MHD_create_response_from_buffer(reply->body.length, (void *)reply->body.bytes,
                                              MHD_RESPMEM_PERSISTENT);
    if (!response) {
        return MHD_NO;
    }
    /* A stream's connection has a small send buffer, so it is not used again. */
    bool closes = reply->is_stream || connection->http->is_stopping;
    bool has_all_headers = add_reply_headers(response, reply) &&
                           add_cors_headers(response, connection) &&
                           add_header(response, true, "X-Request-Id", trace.id) &&
                           add_header(response, true, "Server-Timing", trace.timing) &&
                           add_header(response, closes, "Connection", "close");
    for (; has_all_headers && *headers; headers += 2) {
        has_all_headers = add_header(response, true, headers[0], headers[1]);
    }
    enum MHD_Result result =
        has_all_headers ? MHD_queue_response(connection->mhd, (unsigned)reply->status, response)
                        : MHD_NO;
    MHD_destroy_response(response);
    return result;
}

enum MHD_Result wp_respond(wp_connection *connection, const wp_reply *reply)
{
    return wp_respond_with(connection, reply, (const char *const[]){NULL});
}
