/* A periodic check for two things that MHD does not notice.
 *
 * A suspended connection is not polled, so MHD does not see its client leave. And MHD's timeout
 * measures only silence, so a client that sends a byte now and then would never time out. */
#pragma once

#include "http/connection.h"

enum {
    WP_SWEEP_MS = 50
};

/* Ends the jobs of clients that have gone, sends heartbeats, and cuts off late requests. */
void wp_sweep(wp_http *http);
