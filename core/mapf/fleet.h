/* A multi-agent pathfinding (MAPF) problem, which all the parts of a planner share. */
#pragma once

#include "base/random.h"
#include "mapf/rra_star.h"

typedef struct wp_fleet {
    wp_mapf_graph graph;
    wp_rra_star *heuristics; /* one for each agent, with its start and its goal */
    size_t count;
    wp_random random;
} wp_fleet;

/* The ticks that an agent would take alone, once its start has been settled. */
static inline uint32_t wp_fleet_least_cost(const wp_fleet *fleet, size_t agent)
{
    return wp_rra_star_ticks(&fleet->heuristics[agent], fleet->heuristics[agent].start);
}
