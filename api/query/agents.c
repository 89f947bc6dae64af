#include "query/agents.h"

bool wp_check_agents(wp_query *query, const char *instead)
{
    const wp_arguments *given = query->arguments;
    if (given->size.origin == WP_GIVEN && given->size.number > 1) {
        return wp_fail_field(query->problem, "size", WP_UNSUPPORTED,
                             "size has no meaning on this route: %s", instead);
    }
    if (query->agent.setting & WP_ON_SQUARES && query->agent.space_key.size > 1) {
        return wp_fail_field(query->problem, "profile", WP_UNSUPPORTED,
                             "its size has no meaning on this route: %s. Add size=1", instead);
    }
    query->effort = WP_EFFORT_SLICED;
    return true;
}

wp_progress wp_read_agents(wp_query *query, const wp_slice *slice, wp_query_filter_reader *read,
                           size_t *next)
{
    json_t *list = query->arguments->agents.json;
    wp_progress progress = WP_ANSWERED;
    while (progress == WP_ANSWERED && *next < json_array_size(list)) {
        if (!read(query, json_array_get(list, *next), *next)) {
            wp_fail_within(query->problem, "agents[%zu]", *next);
            return WP_FAILED;
        }
        ++*next;
        progress = wp_query_mind_time(query, slice);
    }
    return progress;
}
