#include "http/request.h"

#include <strings.h>

#include "base/assert.h"
#include "http/framing.h"
#include "http/response.h"
#include "viewer.h"

static void end_request(wp_connection *connection)
{
    if (connection->target) {
        WP_ASSERT(connection->http->request_count > 0);
        connection->http->request_count--;
    }
    wp_job_release(connection->job);
    wp_free(connection->target);
    wp_free(connection->refusal);
    wp_writer_free(&connection->body);
    connection->job = NULL;
    connection->target = NULL;
    connection->method = NULL;
    connection->refusal = NULL;
    connection->received_bytes = 0;
    connection->is_half_closed = false;
    connection->is_streaming = connection->owes_heartbeat = false;
    connection->phase = WP_AWAITING_REQUEST;
    connection->since_ns = uv_hrtime();
}

void wp_http_on_connection(void *context, struct MHD_Connection *mhd, void **slot,
                           enum MHD_ConnectionNotificationCode change)
{
    wp_http *http = context;
    wp_connection *connection = *slot;
    if (change == MHD_CONNECTION_NOTIFY_CLOSED) {
        if (connection) {
            end_request(connection);
            wp_list_remove(&connection->link);
            http->connection_count--;
            wp_free(connection);
        }
        wp_http_wake(http); /* MHD at its connection limit must run before it accepts again */
        return;
    }
    *slot = connection = WP_NEW(wp_connection);
    if (connection) {
        connection->http = http;
        connection->mhd = mhd;
        connection->socket =
            MHD_get_connection_info(mhd, MHD_CONNECTION_INFO_CONNECTION_FD)->connect_fd;
        connection->since_ns = uv_hrtime();
        wp_list_insert(&http->connections, &connection->link);
        http->connection_count++;
    }
}

/* This is the one place where MHD shows the target before decoding it. */
void *wp_http_on_target(void *context, const char *target, struct MHD_Connection *mhd)
{
    wp_http *http = context;
    wp_connection *connection =
        MHD_get_connection_info(mhd, MHD_CONNECTION_INFO_SOCKET_CONTEXT)->socket_context;
    if (!connection) {
        return NULL;
    }
    end_request(connection);
    target = wp_origin_form(target ? target : "");
    connection->target = wp_copy_text(target, strlen(target));
    if (!connection->target) {
        return NULL;
    }
    http->request_count++;
    connection->phase = WP_READING_HEADERS;
    return connection;
}

void wp_http_on_completed(void *context, struct MHD_Connection *mhd, void **slot,
                          enum MHD_RequestTerminationCode ending)
{
    (void)context;
    (void)mhd;
    (void)ending;
    if (*slot) {
        end_request(*slot);
        *slot = NULL;
    }
}

static enum MHD_Result refuse(wp_connection *connection, const wp_problem *problem)
{
    wp_writer_free(&connection->body);
    connection->body.limit_bytes = 0;
    wp_reply reply = wp_problem_reply(problem, &connection->body);
    return wp_respond(connection, &reply);
}

/* No reply can be sent in the middle of a body, so one that is refused is counted and dropped, and
 * the reply comes at its end. */
static void receive(wp_connection *connection, const char *data, size_t size)
{
    connection->received_bytes += size;
    if (connection->refusal || connection->body.fault != WP_WRITER_SOUND ||
        connection->received_bytes > connection->http->config->limits.max_body_bytes) {
        wp_writer_free(&connection->body);
        connection->body.fault = WP_WRITER_NO_MEMORY;
    } else {
        wp_write_bytes(&connection->body, data, size);
    }
}

static void on_job_progress(void *client)
{
    wp_connection_resume(client);
}

static bool fail_body(const wp_http *http, size_t length, wp_problem *problem)
{
    return wp_fail_request_memory(problem, http->meter, length > http->meter->limit_bytes);
}

static enum MHD_Result take_headers(wp_connection *connection)
{
    const wp_http *http = connection->http;
    wp_problem problem;
    size_t length = 0;
    connection->phase = WP_READING_BODY;
    bool is_allowed = wp_access_check(http->access, connection->mhd, connection->method,
                                      connection->target, &connection->grant, &problem);
    if (!wp_check_framing(connection->mhd, &http->config->limits, &length, &problem)) {
        return refuse(connection, &problem);
    }
    connection->body = (wp_writer){.limit_bytes = length, .meter = http->meter};
    bool may_fit = length <= WP_METER_GRACE_BYTES ||
                   atomic_load(&http->meter->bytes) + length <= http->meter->limit_bytes;
    if (is_allowed && may_fit) {
        return MHD_YES;
    }
    if (is_allowed) {
        fail_body(http, length, &problem);
    }
    /* Unless the client waits to be asked for its body, the refusal is held until the body has
     * come. An earlier reply would give the client a broken pipe. */
    connection->refusal =
        wp_connection_header(connection, MHD_HTTP_HEADER_EXPECT) ? NULL : WP_NEW(wp_problem);
    if (!connection->refusal) {
        return refuse(connection, &problem);
    }
    *connection->refusal = problem;
    return MHD_YES;
}

/* A header whose value is a list, which may be split over several header lines. */
typedef struct list_header {
    const char *name;
    wp_writer items;
} list_header;

static enum MHD_Result add_line(void *context, enum MHD_ValueKind kind, const char *name,
                                const char *value)
{
    (void)kind;
    list_header *list = context;
    if (strcasecmp(name, list->name) == 0) {
        wp_write(&list->items, list->items.bytes.count > 0 ? ", " : "");
        wp_write(&list->items, value);
    }
    return MHD_YES;
}

/* Returns NULL if the header is absent or memory runs out. The latter leaves a fault in `items`. */
static const char *join_lines(const wp_connection *connection, list_header *list)
{
    if (!wp_connection_header(connection, list->name)) {
        return NULL;
    }
    MHD_get_connection_values(connection->mhd, MHD_HEADER_KIND, add_line, list);
    wp_write_bytes(&list->items, "", 1);
    return list->items.fault == WP_WRITER_SOUND ? list->items.bytes.items : NULL;
}

static bool start_job(wp_connection *connection, wp_problem *problem)
{
    WP_ASSERT(connection->phase == WP_READING_BODY && !connection->job);
    wp_http *http = connection->http;
    if (!wp_check_body_size(connection->received_bytes, &http->config->limits, problem)) {
        return false;
    }
    if (connection->body.fault != WP_WRITER_SOUND) {
        return fail_body(http, connection->received_bytes, problem);
    }
    list_header if_match = {MHD_HTTP_HEADER_IF_MATCH};
    list_header if_none_match = {MHD_HTTP_HEADER_IF_NONE_MATCH};
    wp_request request = {
        .method = connection->method,
        .target = connection->target,
        .if_match = join_lines(connection, &if_match),
        .if_none_match = join_lines(connection, &if_none_match),
        .has_last_event_id = wp_connection_header(connection, "Last-Event-ID") != NULL,
        .is_read_only = connection->grant.is_read_only,
        .body = connection->body,
    };
    connection->phase = WP_ANSWERING;
    if (if_match.items.fault == WP_WRITER_SOUND && if_none_match.items.fault == WP_WRITER_SOUND) {
        connection->job = wp_api_start_job(http->api, &request, on_job_progress, connection);
    }
    wp_writer_free(&if_match.items);
    wp_writer_free(&if_none_match.items);
    connection->body = request.body;
    return connection->job || wp_check(problem, WP_NO_MEMORY);
}

/* Answers a complete request that needs no job. Returns false if a job was started instead. */
static bool answer_at_once(wp_connection *connection, enum MHD_Result *result)
{
    const wp_site_file *file = wp_viewer_find(connection->method, connection->target);
    wp_problem problem;
    if (connection->refusal) {
        *result = refuse(connection, connection->refusal);
    } else if (connection->grant.is_preflight) {
        *result = wp_respond(connection, &(wp_reply){.status = MHD_HTTP_NO_CONTENT});
    } else if (file) {
        wp_reply reply = {
            MHD_HTTP_OK, wp_site_file_type(file), {(const char *)file->bytes, file->length}};
        *result = wp_respond_with(connection, &reply, wp_viewer_headers);
    } else if (!start_job(connection, &problem)) {
        *result = refuse(connection, &problem);
    } else {
        return false;
    }
    return true;
}

/* MHD calls this after the headers, with each piece of the body, at its end, and after each
 * resume. A reply in the first call would close the connection, so only refusals are made there. */
enum MHD_Result wp_http_on_request(void *context, struct MHD_Connection *mhd, const char *url,
                                   const char *method, const char *version, const char *data,
                                   size_t *data_size, void **slot)
{
    (void)context;
    (void)mhd;
    (void)url;
    wp_connection *connection = *slot;
    enum MHD_Result result = MHD_NO;
    if (!connection || connection->phase == WP_ABORTED) {
        return MHD_NO;
    }
    if (connection->phase == WP_READING_HEADERS) {
        connection->method = method;
        connection->takes_interim_replies = strcmp(version, MHD_HTTP_VERSION_1_0) != 0;
        return take_headers(connection);
    }
    if (*data_size > 0) {
        receive(connection, data, *data_size);
        *data_size = 0;
        return MHD_YES;
    }
    bool is_new = connection->phase == WP_READING_BODY;
    if (is_new && answer_at_once(connection, &result)) {
        return result;
    }
    const wp_reply *reply = wp_job_reply(connection->job);
    if (reply) {
        return wp_respond(connection, reply);
    }
    /* The connection is suspended only on the second call, which MHD makes at once, having stopped
     * reading. If it were suspended sooner, MHD would read again on resuming, and would drop the
     * reply to a client that has closed its sending half. */
    if (!is_new) {
        wp_connection_suspend(connection);
    }
    return MHD_YES;
}
