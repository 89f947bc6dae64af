/* Checks the times and counts that a request asks for against the server's limits. */
#pragma once

#include "engine/tasks/limits.h"
#include "json/fields.h"

/* Refuses an amount that is over a limit, blaming the field `name`. */
bool wp_check_quota(const char *name, double amount, wp_quota quota, const wp_limits *limits,
                    wp_problem *problem);

/* Checks the quota of each field that is set and has one. */
bool wp_check_quotas(const wp_fields *fields, void *arguments, const wp_limits *limits,
                     wp_problem *problem);

/* How long a request or a query may take. A default that is over the limit is cut to it. */
uint64_t wp_timeout_ns(const wp_argument *timeout_ms, const wp_limits *limits);
