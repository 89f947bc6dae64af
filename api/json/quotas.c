#include "json/quotas.h"

#include "engine/tasks/host.h"

bool wp_check_quota(const char *name, double amount, wp_quota quota, const wp_limits *limits,
                    wp_problem *problem)
{
    static const struct {
        size_t offset;
        const char *flag;
    } rules[] = {
        [WP_QUOTA_TIMEOUT] = {offsetof(wp_limits, max_timeout_ms), "--max-timeout-ms"},
        [WP_QUOTA_INTERVAL] = {offsetof(wp_limits, max_timeout_ms), "--max-timeout-ms"},
        [WP_QUOTA_POINTS] = {offsetof(wp_limits, max_random_points), "--max-random-points"},
        [WP_QUOTA_EDITS] = {offsetof(wp_limits, max_edits), "--max-edits"},
        [WP_QUOTA_AGENTS] = {offsetof(wp_limits, max_agents), "--max-agents"},
        [WP_QUOTA_PAIRS] = {offsetof(wp_limits, max_matrix_pairs), "--max-matrix-pairs"},
        [WP_QUOTA_SHAPES] = {offsetof(wp_limits, max_query_shapes), "--max-query-shapes"},
    };
    size_t limit = 0;
    memcpy(&limit, (const char *)limits + rules[quota].offset, sizeof limit);
    return amount <= (double)limit ||
           wp_fail_field(problem, name, WP_TOO_LARGE, "%.0f is over the limit of %zu (%s)", amount,
                         limit, rules[quota].flag);
}

static bool check_field(const wp_field *field, const wp_fields *fields, void *arguments,
                        const wp_limits *limits, wp_problem *problem)
{
    const wp_argument *argument = wp_field_argument(field, arguments);
    double amount =
        json_is_array(argument->json) ? (double)json_array_size(argument->json) : argument->number;
    if (field->quota != WP_QUOTA_PAIRS) {
        return wp_check_quota(field->name, amount, field->quota, limits, problem);
    }
    json_t *sources = wp_fields_argument(fields, arguments, "sources")->json;
    if (!sources) { /* as in a batch's defaults, which are checked one at a time */
        return wp_check_quota(field->name, amount, WP_QUOTA_SHAPES, limits, problem);
    }
    return wp_check_quota("sources", amount * (double)json_array_size(sources), WP_QUOTA_PAIRS,
                          limits, problem);
}

bool wp_check_quotas(const wp_fields *fields, void *arguments, const wp_limits *limits,
                     wp_problem *problem)
{
    const wp_field *refused = NULL;
    WP_FIELDS_EACH (field, fields) {
        bool is_due = field->quota != WP_NO_QUOTA && (!refused || field->quota < refused->quota) &&
                      wp_is_set(wp_field_argument(field, arguments));
        if (is_due && !check_field(field, fields, arguments, limits, problem)) {
            refused = field;
        }
    }
    return !refused;
}

uint64_t wp_timeout_ns(const wp_argument *timeout_ms, const wp_limits *limits)
{
    return (uint64_t)wp_min(timeout_ms->number, (double)limits->max_timeout_ms) * WP_NS_PER_MS;
}
