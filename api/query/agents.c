#include "query/agents.h"

bool wp_check_agents(wp_call *call, const char *instead)
{
    const wp_argument *size = &wp_call_options(call)->movement.size;
    const wp_query_filter *filter = &call->query.filter;
    if (size->origin == WP_GIVEN && size->number > 1) {
        return wp_fail_field(call->problem, "size", WP_UNSUPPORTED,
                             "size has no meaning on this route: %s", instead);
    }
    if ((filter->space_mask & WP_ON_SQUARES) && filter->space_key.size > 1) {
        return wp_fail_field(call->problem, "profile", WP_UNSUPPORTED,
                             "its size has no meaning on this route: %s. Add size=1", instead);
    }
    call->effort = WP_EFFORT_SLICED;
    return true;
}

wp_progress wp_read_agents(wp_call *call, const wp_argument *agents, const wp_slice *slice,
                           wp_agent_reader *read)
{
    wp_progress progress = WP_ANSWERED;
    while (progress == WP_ANSWERED && call->agents_read < json_array_size(agents->json)) {
        size_t index = call->agents_read++;
        if (!read(call, json_array_get(agents->json, index), index)) {
            wp_fail_within(call->problem, "agents[%zu]", index);
            return WP_FAILED;
        }
        progress = wp_query_poll_clock(&call->query, slice);
    }
    return progress;
}
