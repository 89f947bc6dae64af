/* Records each reply: gives it an id and a timing, counts it in the metrics, and logs it. */
#pragma once

#include "http/connection.h"

enum {
    WP_MAX_REQUEST_ID_BYTES = 128
};

/* The values of X-Request-Id and Server-Timing. */
typedef struct wp_trace {
    char id[WP_MAX_REQUEST_ID_BYTES + 1];
    char timing[96];
} wp_trace;

/* Call once for each reply, as it begins. */
void wp_trace_reply(wp_trace *trace, const wp_connection *connection, const wp_reply *reply);
