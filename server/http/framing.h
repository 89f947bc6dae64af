/* Checks on how a request is framed, for what MHD would mishandle. */
#pragma once

#include <microhttpd.h>

#include "engine/tasks/limits.h"
#include "json/problem.h"

/* Refuses, from the headers alone, a body that is too large or whose length is in doubt. */
bool wp_check_framing(struct MHD_Connection *mhd, const wp_limits *limits, size_t *length,
                      wp_problem *problem);

bool wp_check_body_size(size_t bytes, const wp_limits *limits, wp_problem *problem);

/* The path and query of a target, which a proxy may send as a whole URL. */
const char *wp_origin_form(const char *target);
