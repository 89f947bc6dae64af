/* Who may ask for what: tokens, and the origins of web pages.
 *
 * With no token, the one who must be kept out is a page in the developer's own browser. It shows
 * itself by its Origin or, if it has had its name resolved to this machine, by the Host. */
#pragma once

#include <microhttpd.h>

#include "config.h"
#include "json/problem.h"

enum {
    WP_MAX_TOKEN_BYTES = 1024
};

/* Padded with zeros, so that all compare in the same time. Its length is 0 if there is none. */
typedef struct wp_token {
    size_t length;
    char bytes[WP_MAX_TOKEN_BYTES];
} wp_token;

typedef struct wp_access {
    wp_token full;
    wp_token read;
    const char *origins; /* with commas between; NULL if there are none */
    bool checks_host;
    char host[256]; /* that it was told to listen on */
} wp_access;

typedef struct wp_grant {
    bool is_read_only;
    bool is_preflight;  /* a browser asks whether a page may send a request, and it may */
    const char *origin; /* of a page that may read the reply; it lasts as long as the request */
} wp_grant;

/* False, with the cause logged, if the flags are wrong or would leave the daemon open. */
bool wp_access_init(wp_access *access, const wp_config *config);

/* Sets the grant, even if the request is refused. */
bool wp_access_check(const wp_access *access, struct MHD_Connection *mhd, const char *method,
                     const char *target, wp_grant *grant, wp_problem *problem);
