/* For an index whose search keeps a wp_graph as its state, and its answer in its chain. */
#pragma once

#include "search/best_first.h"

/* The outcome if the cheapest way has this cost. */
static inline wp_outcome wp_outcome_of_cost(const wp_search *search, double cost)
{
    bool fits = search->has_loose_costs || cost <= wp_cost_ceiling(search->options.max_cost);
    return isinf(cost) ? WP_UNREACHABLE : fits ? WP_FOUND : WP_OVER_MAX_COST;
}

/* The `trace` of its stepper. */
static inline wp_status wp_trace_found_chain(wp_search *search)
{
    const wp_graph *graph = search->state;
    return search->outcome == WP_FOUND
               ? graph->refine(graph, search->chain.items, search->chain.count, &search->path)
               : graph->refine(graph, &graph->start, 1, &search->path);
}
