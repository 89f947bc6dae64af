/* Helpers for an index whose search keeps a wp_graph as its state, and leaves the nodes of its
 * answer in `search->chain`. */
#pragma once

#include "search/best_first.h"

/* The outcome of a search whose cheapest path has this cost. */
static inline wp_outcome wp_outcome_of_cost(const wp_search *search, double cost)
{
    if (isinf(cost)) {
        return WP_UNREACHABLE;
    }
    bool fits = search->has_loose_costs || cost <= wp_cost_ceiling(search->options.max_cost);
    return fits ? WP_FOUND : WP_OVER_MAX_COST;
}

/* The `trace` of such a search's wp_search_ops. */
static inline wp_status wp_trace_found_chain(wp_search *search)
{
    const wp_graph *graph = search->state;
    return search->outcome == WP_FOUND
               ? graph->refine(graph, search->chain.items, search->chain.count, &search->path)
               : graph->refine(graph, &graph->start, 1, &search->path);
}
