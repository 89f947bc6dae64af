#include "mapf/swap.h"

enum {
    LONGEST_CORRIDOR = 1024 /* that is looked along */
};

/* Two agents, one behind the other. */
typedef struct pair {
    wp_node back;
    wp_node front;
} pair;

typedef enum prospect {
    DEAD_END,
    CORRIDOR,
    FORK
} prospect;

/* What lies ahead of the pair. If it is a corridor, they take a step along it. A niche with an
 * agent at home in it is no way out. */
static prospect go_on(wp_fleet *fleet, pair *two)
{
    wp_mapf_graph *roads = &fleet->roads;
    roads->work++;
    if (wp_mapf_graph_explore(roads, two->front) != WP_OK) {
        return FORK; /* a wrong guess only makes the search longer */
    }
    const wp_ways *ways = wp_ways_from(roads, two->front);
    wp_node onward = WP_NO_NODE;
    for (uint32_t i = 0; i < ways->count; i++) {
        wp_node node = ways->nodes[i];
        wp_traveller occupant = wp_junction_at(roads, node)->occupant;
        if (node == two->back || (occupant != WP_NOBODY && fleet->guides[occupant].goal == node &&
                                  wp_ways_from(roads, node)->count == 1)) {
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
static bool is_push_futile(wp_fleet *fleet, wp_traveller pusher, wp_traveller pushed, pair two)
{
    const wp_rra_star *own = &fleet->guides[pusher];
    const wp_rra_star *other = &fleet->guides[pushed];
    bool wants_back = wp_rra_star_leads(other, two.front, two.back);
    for (int i = 0; i < LONGEST_CORRIDOR && wp_rra_star_leads(own, two.back, two.front); i++) {
        prospect ahead = go_on(fleet, &two);
        if (ahead != CORRIDOR) {
            return ahead == DEAD_END && wants_back;
        }
        wants_back |= two.back == other->goal;
    }
    return wants_back && two.back == own->goal;
}

static bool reaches_fork(wp_fleet *fleet, pair two)
{
    wp_node first = two.back;
    prospect ahead = CORRIDOR;
    for (int i = 0; i < LONGEST_CORRIDOR && ahead == CORRIDOR && two.front != first; i++) {
        ahead = go_on(fleet, &two);
    }
    return ahead == FORK;
}

wp_traveller wp_find_swap_partner(const wp_pibt *pibt, wp_traveller agent, wp_node best)
{
    wp_fleet *fleet = pibt->fleet;
    const wp_mapf_graph *roads = &fleet->roads;
    pair ahead = {pibt->from[agent], best};
    if (best == ahead.back) {
        return WP_NOBODY;
    }
    wp_traveller partner = wp_junction_at(roads, best)->occupant;
    if (partner != WP_NOBODY &&
        (pibt->to[partner] != WP_NO_NODE || !is_push_futile(fleet, agent, partner, ahead))) {
        partner = WP_NOBODY;
    }
    /* At the fork, it must not go back in ahead of one who would then push it in vain. */
    const wp_ways *ways = wp_junction_at(roads, ahead.back)->ways[WP_BACKWARD];
    for (uint32_t i = 0; i < ways->count && partner == WP_NOBODY; i++) {
        wp_traveller behind = wp_junction_at(roads, ways->nodes[i])->occupant;
        if (behind != WP_NOBODY && ways->nodes[i] != best &&
            is_push_futile(fleet, behind, agent, ahead)) {
            partner = behind;
        }
    }
    if (partner == WP_NOBODY || !reaches_fork(fleet, (pair){best, ahead.back})) {
        return WP_NOBODY;
    }
    /* It can be drawn only along a way that leads here. */
    for (uint32_t i = 0; i < ways->count; i++) {
        if (ways->nodes[i] == pibt->from[partner]) {
            return partner;
        }
    }
    return WP_NOBODY;
}
