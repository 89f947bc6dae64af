/* What the routes that take a list of `agents` have in common. */
#pragma once

#include "query/call.h"

/* Part of an operation's check. It refuses a `size`, offering `instead`. */
bool wp_check_agents(wp_call *call, const char *instead);

typedef bool wp_agent_reader(wp_call *call, json_t *item, size_t index);

/* Reads those of the agents that the call has not yet read. WP_ANSWERED after the last. */
wp_progress wp_read_agents(wp_call *call, const wp_argument *agents, const wp_slice *slice,
                           wp_agent_reader *read);
