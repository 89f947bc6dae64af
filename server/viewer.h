/* The viewer's files, which the build embeds. They hold no data, so they need no token. */
#pragma once

#include "http/connection.h"

typedef struct wp_site_file {
    const char *name; /* within its folder */
    const unsigned char *bytes;
    size_t length;
} wp_site_file;

/* The file that a request asks for, or NULL if it is one for the API. */
const wp_site_file *wp_viewer_find(const char *method, const char *target);

enum MHD_Result wp_viewer_respond(wp_connection *connection, const wp_site_file *file);
