/* The times and counts that a request asks for, held to the server's limits. */
#pragma once

#include "arguments.h"
#include "request_limits.h"

/* Refuses one that was given and is over its limit. */
bool wp_check_quotas(const wp_arguments *arguments, const wp_limits *limits, wp_problem *problem);

/* How long a request or a query may take. A default that is over the limit is cut to it. */
uint64_t wp_timeout_ns(const wp_arguments *arguments, const wp_limits *limits);
