/* Access control, by bearer token and by the origin of a web page.
 *
 * A daemon without a token must still keep out web pages in the developer's browser. Such a page is
 * recognised by its Origin header or, after DNS rebinding, by its Host header. */
#pragma once

#include <microhttpd.h>

#include "config.h"
#include "json/problem.h"

enum {
    WP_MAX_TOKEN_BYTES = 1024
};

/* A token is padded with zeros, so that comparisons take constant time. An absent one has length
 * 0. */
typedef struct wp_token {
    size_t length;
    char bytes[WP_MAX_TOKEN_BYTES];
} wp_token;

typedef struct wp_access {
    wp_token full;
    wp_token read;
    const char *origins; /* with commas between; NULL if there are none */
    bool checks_host;
    char host[256]; /* the host in --listen */
} wp_access;

typedef struct wp_grant {
    bool is_read_only;
    bool is_preflight;  /* a CORS preflight from an allowed origin */
    const char *origin; /* the allowed origin, or NULL; valid until the request ends */
} wp_grant;

/* False, with the cause logged, if the flags are wrong or would leave the daemon open. */
bool wp_access_init(wp_access *access, const wp_config *config);

/* Sets the grant, even if the request is refused. */
bool wp_access_check(const wp_access *access, struct MHD_Connection *mhd, const char *method,
                     const char *target, wp_grant *grant, wp_problem *problem);
