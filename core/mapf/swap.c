#include "mapf/swap.h"

enum {
    LONGEST_CORRIDOR = 1024 /* the most nodes that a simulation follows */
};

/* Two agents, one behind the other. */
typedef struct pair {
    wp_node back;
    wp_node front;
} pair;

typedef enum way_ahead {
    DEAD_END,
    CORRIDOR,
    FORK
} way_ahead;

/* Returns what lies ahead of the pair, and moves them one step if it is a corridor. A dead end that
 * holds an agent at its goal does not count as a way out. */
static way_ahead advance(wp_fleet *fleet, pair *two)
{
    wp_mapf_graph *graph = &fleet->graph;
    graph->work++;
    if (wp_mapf_graph_explore(graph, two->front) != WP_OK) {
        return FORK; /* a wrong guess only makes the search longer */
    }
    const wp_neighbours *adjacent = wp_successors_of(graph, two->front);
    wp_node onward = WP_NO_NODE;
    for (uint32_t i = 0; i < adjacent->count; i++) {
        wp_node node = adjacent->nodes[i];
        wp_mapf_agent occupant = wp_mapf_node_at(graph, node)->occupant;
        if (node == two->back ||
            (occupant != WP_NOBODY && fleet->heuristics[occupant].goal == node &&
             wp_successors_of(graph, node)->count == 1)) {
            continue;
        }
        if (onward != WP_NO_NODE) {
            return FORK;
        }
        onward = node;
    }
    if (onward == WP_NO_NODE) {
        return DEAD_END;
    }
    *two = (pair){two->front, onward};
    return CORRIDOR;
}

/* Whether pushing would end with the pushed agent shut in, and wanting to get out. */
static bool is_push_futile(wp_fleet *fleet, wp_mapf_agent pusher, wp_mapf_agent pushed, pair two)
{
    const wp_rra_star *of_pusher = &fleet->heuristics[pusher];
    const wp_rra_star *of_pushed = &fleet->heuristics[pushed];
    bool wants_back = wp_rra_star_leads(of_pushed, two.front, two.back);
    for (int i = 0; i < LONGEST_CORRIDOR && wp_rra_star_leads(of_pusher, two.back, two.front);
         i++) {
        way_ahead ahead = advance(fleet, &two);
        if (ahead != CORRIDOR) {
            return ahead == DEAD_END && wants_back;
        }
        wants_back |= two.back == of_pushed->goal;
    }
    return wants_back && two.back == of_pusher->goal;
}

static bool reaches_fork(wp_fleet *fleet, pair two)
{
    wp_node first = two.back;
    way_ahead ahead = CORRIDOR;
    for (int i = 0; i < LONGEST_CORRIDOR && ahead == CORRIDOR && two.front != first; i++) {
        ahead = advance(fleet, &two);
    }
    return ahead == FORK;
}

wp_mapf_agent wp_find_swap_partner(const wp_pibt *pibt, wp_mapf_agent agent, wp_node best)
{
    wp_fleet *fleet = pibt->fleet;
    const wp_mapf_graph *graph = &fleet->graph;
    pair ahead = {pibt->from[agent], best};
    if (best == ahead.back) {
        return WP_NOBODY;
    }
    wp_mapf_agent partner = wp_mapf_node_at(graph, best)->occupant;
    if (partner != WP_NOBODY &&
        (pibt->to[partner] != WP_NO_NODE || !is_push_futile(fleet, agent, partner, ahead))) {
        partner = WP_NOBODY;
    }
    /* At the fork, the agent must not re-enter ahead of one that would then push it in vain. */
    const wp_neighbours *adjacent = wp_mapf_node_at(graph, ahead.back)->adjacent[WP_BACKWARD];
    for (uint32_t i = 0; i < adjacent->count && partner == WP_NOBODY; i++) {
        wp_mapf_agent behind = wp_mapf_node_at(graph, adjacent->nodes[i])->occupant;
        if (behind != WP_NOBODY && adjacent->nodes[i] != best &&
            is_push_futile(fleet, behind, agent, ahead)) {
            partner = behind;
        }
    }
    if (partner == WP_NOBODY || !reaches_fork(fleet, (pair){best, ahead.back})) {
        return WP_NOBODY;
    }
    /* The partner can be pulled only along an edge that leads here. */
    for (uint32_t i = 0; i < adjacent->count; i++) {
        if (adjacent->nodes[i] == pibt->from[partner]) {
            return partner;
        }
    }
    return WP_NOBODY;
}
