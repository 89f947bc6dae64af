/* The listening socket. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

#include "config.h"

typedef struct wp_listener {
    int socket;
    const char *unix_path; /* NULL for TCP */
    char description[160]; /* as a client would name it */
} wp_listener;

/* The config's `listen` is HOST:PORT, [HOST]:PORT, :PORT for every interface, or unix:PATH, and
 * must outlive the listener. On failure the cause is logged. */
bool wp_listener_open(wp_listener *listener, const wp_config *config);

typedef enum wp_reach {

    WP_REACH_WRONG, /* the cause was logged */
    WP_REACH_FILE,
    WP_REACH_LOOPBACK,
    WP_REACH_NETWORK,
} wp_reach;

/* Who could connect to that address. Also gives its host, if it has one. */
wp_reach wp_listener_reach(const char *address, char *host, size_t host_size);

/* Also removes a Unix socket's file. Harmless if it is closed already. */
void wp_listener_close(wp_listener *listener);
