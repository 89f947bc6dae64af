/* One client's connection, and the request that is going on over it. For the loop alone. */
#pragma once

#include "http/http.h"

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
    wp_list_node link;      /* in the list of all */
    wp_list_node suspended; /* listed while it is */
    wp_connection_phase phase;
    uint64_t since_ns; /* when this request or this wait began, or a stream last wrote */

    char *target;
    const char *method; /* MHD's; NULL until the headers have come */
    wp_grant grant;
    wp_problem *refusal; /* to be sent once the body has been passed over; NULL if there is none */
    wp_writer body;      /* of the request, until the job takes it; or of a refusal */
    size_t received_bytes;
    wp_job *job;
    bool takes_interim_replies; /* as HTTP/1.0 does not */
    bool is_half_closed;        /* its client has stopped sending, and may still be reading */
    bool is_streaming;
    bool owes_heartbeat;
} wp_connection;

/* MHD's callbacks. The first argument of each is the wp_http. */
void wp_connection_on_change(void *context, struct MHD_Connection *mhd, void **slot,
                             enum MHD_ConnectionNotificationCode change);
void *wp_connection_on_target(void *context, const char *target, struct MHD_Connection *mhd);
enum MHD_Result wp_connection_on_request(void *context, struct MHD_Connection *mhd, const char *url,
                                         const char *method, const char *version, const char *data,
                                         size_t *data_size, void **slot);
void wp_connection_on_completed(void *context, struct MHD_Connection *mhd, void **slot,
                                enum MHD_RequestTerminationCode ending);

void wp_connection_suspend(wp_connection *connection);

/* Harmless if it is not suspended. */
void wp_connection_resume(wp_connection *connection);

/* Ends its job, and has MHD close it. */
void wp_connection_abort(wp_connection *connection);
