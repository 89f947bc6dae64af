/* What MHD does not watch for, looked for on a timer.
 *
 * A suspended connection is not polled, so nobody sees its client leave; and MHD's timeout is for
 * silence only, so a client that drips bytes would outlive it. */
#pragma once

#include "http/http.h"

enum {
    WP_SWEEP_MS = 50
};

/* Ends the jobs of clients that have gone, sends heartbeats, and cuts off late requests. */
void wp_sweep(wp_http *http);
