#include "jobs/times.h"

#include "host.h"

static bool check_time(const char *name, const wp_argument *time, const wp_limits *limits,
                       wp_problem *problem)
{
    return time->origin == WP_UNSET || time->number <= (double)limits->max_timeout_ms ||
           wp_fail_field(problem, name, WP_TOO_LARGE,
                         "%.0f ms is over the limit of %zu (--max-timeout-ms)", time->number,
                         limits->max_timeout_ms);
}

bool wp_check_times(const wp_arguments *arguments, const wp_limits *limits, wp_problem *problem)
{
    return check_time("timeout_ms", &arguments->timeout_ms, limits, problem) &&
           check_time("interval_ms", &arguments->interval_ms, limits, problem);
}

uint64_t wp_timeout_ns(const wp_arguments *arguments, const wp_limits *limits)
{
    uint64_t ms = (uint64_t)arguments->timeout_ms.number;
    ms = ms > 0 ? ms : WP_DEFAULT_TIMEOUT_MS;
    return (ms < limits->max_timeout_ms ? ms : limits->max_timeout_ms) * WP_NS_PER_MS;
}
