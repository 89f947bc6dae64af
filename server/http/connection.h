/* The HTTP server's state, and each client's connection with its current request. Only the loop's
 * thread may use either. MHD is libmicrohttpd. */
#pragma once

#include <microhttpd.h>
#include <uv.h>

#include "api.h"
#include "base/random.h"
#include "config.h"
#include "http/access.h"

/* What all connections share. The daemon sets the first five members and zeroes the others. */
typedef struct wp_http {
    const wp_config *config;
    const wp_access *access;
    wp_meter *meter; /* counts the memory of request bodies */
    wp_api *api;
    wp_random ids; /* the source of request ids */

    struct MHD_Daemon *daemon;
    bool is_dirty;    /* MHD may have work, and runs before the loop next waits */
    bool is_stopping; /* each connection is closed after its next reply */
    size_t connection_count;
    size_t request_count;   /* requests being received or answered */
    wp_list_node suspended; /* connections that wait for their job */
    wp_list_node connections;
    uint64_t swept_ns;
    uv_poll_t poll;
    uv_prepare_t prepare;
    uv_idle_t idle;
    uv_timer_t timeout;
    uv_timer_t sweep;
} wp_http;

static inline void wp_http_wake(wp_http *http)
{
    http->is_dirty = true;
}

typedef enum wp_connection_phase {
    WP_AWAITING_REQUEST,
    WP_READING_HEADERS,
    WP_READING_BODY,
    WP_ANSWERING,
    WP_ABORTED,
} wp_connection_phase;

typedef struct wp_connection {
    wp_http *http;
    struct MHD_Connection *mhd;
    int socket;
    wp_list_node link;      /* in the server's `connections` */
    wp_list_node suspended; /* in the server's `suspended`, while it is suspended */
    wp_connection_phase phase;
    uint64_t since_ns; /* when this request or this wait began, or a stream last wrote */

    char *target;
    const char *method; /* owned by MHD; NULL until the headers have come */
    wp_grant grant;
    wp_problem *refusal; /* sent once the body has been discarded; may be NULL */
    wp_writer body;      /* the request's body until a job takes it, or a refusal's */
    size_t received_bytes;
    wp_job *job;
    bool takes_interim_replies; /* false for HTTP/1.0 */
    bool is_half_closed;        /* its client has stopped sending, and may still be reading */
    bool is_streaming;
    bool owes_heartbeat;
} wp_connection;

/* Stops MHD from polling the connection, until it is resumed. */
void wp_connection_suspend(wp_connection *connection);

/* Does nothing if the connection is not suspended. */
void wp_connection_resume(wp_connection *connection);

/* Ends the connection's job, and has MHD close the connection. */
void wp_connection_abort(wp_connection *connection);

static inline const char *wp_connection_header(const wp_connection *connection, const char *name)
{
    return MHD_lookup_connection_value(connection->mhd, MHD_HEADER_KIND, name);
}
