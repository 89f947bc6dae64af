#include "jobs/quotas.h"

#include "host.h"

static bool check(const char *name, const wp_argument *argument, size_t limit, const char *flag,
                  wp_problem *problem)
{
    return argument->origin == WP_UNSET || argument->number <= (double)limit ||
           wp_fail_field(problem, name, WP_TOO_LARGE, "%.0f is over the limit of %zu (%s)",
                         argument->number, limit, flag);
}

bool wp_check_quotas(const wp_arguments *arguments, const wp_limits *limits, wp_problem *problem)
{
    wp_argument edits = {arguments->edits.origin,
                         .number = (double)json_array_size(arguments->edits.json)};
    size_t ms = limits->max_timeout_ms;
    size_t points = limits->max_random_points;
    return check("edits", &edits, limits->max_edits, "--max-edits", problem) &&
           check("timeout_ms", &arguments->timeout_ms, ms, "--max-timeout-ms", problem) &&
           check("interval_ms", &arguments->interval_ms, ms, "--max-timeout-ms", problem) &&
           check("count", &arguments->count, points, "--max-random-points", problem) &&
           check("sample_count", &arguments->sample_count, points, "--max-random-points", problem);
}

uint64_t wp_timeout_ns(const wp_arguments *arguments, const wp_limits *limits)
{
    uint64_t ms = (uint64_t)arguments->timeout_ms.number;
    ms = ms > 0 ? ms : WP_DEFAULT_TIMEOUT_MS;
    return (ms < limits->max_timeout_ms ? ms : limits->max_timeout_ms) * WP_NS_PER_MS;
}
