/* The viewer's files, which the build embeds. They hold no data, so they need no token. */
#pragma once

#include <stddef.h>

typedef struct wp_site_file {
    const char *name; /* within its folder */
    const unsigned char *bytes;
    size_t length;
} wp_site_file;

/* The file that a request asks for, or NULL if the request is for the API. */
const wp_site_file *wp_viewer_find(const char *method, const char *target);

const char *wp_site_file_type(const wp_site_file *file);

/* The headers to send with each file: names and values in turn, and then NULL. */
extern const char *const wp_viewer_headers[];
