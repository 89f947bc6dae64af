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

typedef enum wp_exposure {

    WP_EXPOSURE_INVALID, /* the cause was logged */
    WP_EXPOSURE_UNIX_SOCKET,
    WP_EXPOSURE_LOOPBACK,
    WP_EXPOSURE_NETWORK,
} wp_exposure;

/* Says who could connect to an address, and copies the address's host, if it has one. */
wp_exposure wp_listener_exposure(const char *address, char *host, size_t host_size);

/* Also removes a Unix socket's file. Harmless if it is closed already. */
void wp_listener_close(wp_listener *listener);
