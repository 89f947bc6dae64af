#include "mapf/pibt.h"

#include "mapf/swap.h"

enum {
    MOST_CONSIDERED = 8, /* of a node's neighbours, in breaking ties */
    /* What counts against a move, among those that are equally near the goal. */
    ONE_WAY_ON = 1,
    BLOCKING = 3,
    NO_WAY_ON = 4,
    EVICTING = 4,
};

/* One agent's choosing. It waits while one that it has pushed does its own. */
typedef struct wp_pibt_call {
    wp_traveller agent;
    wp_traveller partner; /* whom it backs away from, to swap places with */
    size_t first_choice;
    size_t try_count;
} call;

wp_status wp_pibt_create(wp_pibt *pibt, wp_fleet *fleet)
{
    wp_arena *arena = fleet->roads.arena;
    *pibt = (wp_pibt){.fleet = fleet,
                      .to = wp_arena_allocate(arena, fleet->count, sizeof(wp_node)),
                      .calls = wp_arena_allocate(arena, fleet->count, sizeof(call))};
    return pibt->to && pibt->calls ? WP_OK : WP_NO_MEMORY;
}

static wp_junction *junction_at(const wp_pibt *pibt, wp_node node)
{
    return wp_junction_at(&pibt->fleet->roads, node);
}

void wp_pibt_begin(wp_pibt *pibt, const wp_node *from)
{
    pibt->from = from;
    for (size_t i = 0; i < pibt->fleet->count; i++) {
        junction_at(pibt, from[i])->occupant = (wp_traveller)i;
        pibt->to[i] = WP_NO_NODE;
    }
}

void wp_pibt_end(wp_pibt *pibt)
{
    for (size_t i = 0; i < pibt->fleet->count; i++) {
        junction_at(pibt, pibt->from[i])->occupant = WP_NOBODY;
        if (pibt->to[i] != WP_NO_NODE) {
            junction_at(pibt, pibt->to[i])->claimant = WP_NOBODY;
        }
    }
}

static bool has_move(const wp_pibt *pibt, wp_node from, wp_node to)
{
    wp_traveller agent = junction_at(pibt, from)->occupant;
    return agent != WP_NOBODY && pibt->to[agent] == to;
}

static void claim(wp_pibt *pibt, wp_traveller agent, wp_node to)
{
    pibt->to[agent] = to;
    junction_at(pibt, to)->claimant = agent;
}

bool wp_pibt_fix(wp_pibt *pibt, wp_traveller agent, wp_node to)
{
    wp_node from = pibt->from[agent];
    wp_node sides[2];
    if (junction_at(pibt, to)->claimant != WP_NOBODY || has_move(pibt, to, from) ||
        (wp_mapf_graph_find_crossing(&pibt->fleet->roads, from, to, sides) &&
         (has_move(pibt, sides[0], sides[1]) || has_move(pibt, sides[1], sides[0])))) {
        return false;
    }
    claim(pibt, agent, to);
    return true;
}

/* Whether whoever is at a node wants to stay there, or to move to `toward`. */
static bool is_opposed(const wp_pibt *pibt, wp_node node, wp_node toward)
{
    wp_traveller agent = junction_at(pibt, node)->occupant;
    if (agent == WP_NOBODY) {
        return false;
    }
    const wp_rra_star *guide = &pibt->fleet->guides[agent];
    return node == guide->goal || wp_rra_star_leads(guide, node, toward);
}

/* An agent that keeps two shortest ways open can step round whom it meets at no cost. */
static uint32_t narrowness(const wp_pibt *pibt, const wp_rra_star *guide, wp_node to)
{
    const wp_ways *ways = wp_ways_from(&pibt->fleet->roads, to);
    uint32_t ticks = wp_rra_star_ticks(guide, to);
    uint32_t count = 0;
    for (uint32_t i = 0; ways && i < ways->count && i < MOST_CONSIDERED; i++) {
        count += wp_rra_star_ticks(guide, ways->nodes[i]) < ticks &&
                 !is_opposed(pibt, ways->nodes[i], to);
    }
    return count == 0 ? NO_WAY_ON : count == 1 ? ONE_WAY_ON : 0;
}

/* How much a move would be in the way of the agent's neighbours. */
static uint32_t hindrance(const wp_pibt *pibt, wp_node from, wp_node to,
                          const wp_traveller *neighbours, size_t count)
{
    uint32_t sum = 0;
    for (size_t i = 0; i < count; i++) {
        const wp_rra_star *guide = &pibt->fleet->guides[neighbours[i]];
        wp_node at = pibt->from[neighbours[i]];
        if (at == to && at == guide->goal) {
            sum += EVICTING;
        } else if (wp_rra_star_leads(guide, at, at == to ? from : to)) {
            sum += BLOCKING;
        }
    }
    return sum;
}

/* Appends an agent's moves, each with a key that is least for the best. */
static wp_status list_choices(wp_pibt *pibt, wp_traveller agent)
{
    wp_fleet *fleet = pibt->fleet;
    const wp_rra_star *guide = &fleet->guides[agent];
    wp_node from = pibt->from[agent];
    const wp_ways *ways = wp_ways_from(&fleet->roads, from);
    WP_TRY_ALLOC(WP_SCRATCH_RESERVE(fleet->roads.arena, &pibt->choices, ways->count + 1));
    wp_traveller neighbours[MOST_CONSIDERED];
    size_t count = 0;
    for (uint32_t i = 0; i < ways->count && count < MOST_CONSIDERED; i++) {
        neighbours[count] = junction_at(pibt, ways->nodes[i])->occupant;
        count += neighbours[count] != WP_NOBODY;
    }
    uint32_t own_ticks = wp_rra_star_ticks(guide, from);
    for (uint32_t i = 0; i <= ways->count; i++) {
        wp_node to = i < ways->count ? ways->nodes[i] : from;
        uint64_t ticks = wp_rra_star_ticks(guide, to);
        uint32_t faults = hindrance(pibt, from, to, neighbours, count) +
                          (ticks < own_ticks ? narrowness(pibt, guide, to) : 0);
        uint64_t key = ticks << 32 | faults << 24 | wp_random_bits(&fleet->random) >> 40;
        pibt->choices.items[pibt->choices.count++] = (wp_keyed){key, to};
    }
    fleet->roads.work += 1 + ways->count / 4;
    return WP_OK;
}

/* The best choice that a call has left or, if it is backing away, the worst. */
static wp_keyed *next_choice(const wp_pibt *pibt, const call *own)
{
    wp_keyed *best = pibt->choices.items + own->first_choice;
    for (wp_keyed *choice = best + 1; choice < pibt->choices.items + pibt->choices.count;
         choice++) {
        best = (choice->key < best->key) == (own->partner == WP_NOBODY) ? choice : best;
    }
    return best;
}

static wp_status begin_call(wp_pibt *pibt, wp_traveller agent)
{
    call *own = &pibt->calls[pibt->depth++];
    *own = (call){agent, WP_NOBODY, pibt->choices.count};
    WP_TRY(list_choices(pibt, agent));
    own->partner = wp_find_swap_partner(pibt, agent, next_choice(pibt, own)->item);
    return WP_OK;
}

/* Claims the next choice that is free. False if there is none. */
static bool claim_next(wp_pibt *pibt, call *own)
{
    pibt->to[own->agent] = WP_NO_NODE;
    while (pibt->choices.count > own->first_choice) {
        wp_keyed *choice = next_choice(pibt, own);
        wp_node to = choice->item;
        *choice = pibt->choices.items[--pibt->choices.count];
        own->try_count++;
        if (wp_pibt_fix(pibt, own->agent, to)) {
            return true;
        }
    }
    return false;
}

/* All the calls in progress have their moves. Those who back away pull their
 * partners after them. */
static void end_calls(wp_pibt *pibt)
{
    while (pibt->depth > 0) {
        const call *own = &pibt->calls[--pibt->depth];
        if (own->partner != WP_NOBODY && own->try_count == 1 &&
            pibt->to[own->partner] == WP_NO_NODE) {
            wp_pibt_fix(pibt, own->partner, pibt->from[own->agent]);
        }
    }
}

static wp_status move_agent(wp_pibt *pibt, wp_traveller agent, bool *is_found)
{
    pibt->depth = pibt->choices.count = 0;
    WP_TRY(begin_call(pibt, agent));
    while (pibt->depth > 0) {
        call *own = &pibt->calls[pibt->depth - 1];
        if (!claim_next(pibt, own)) {
            /* It stays, in place of the one who pushed it. If none did, a fixed move is in its way.
             */
            *is_found = --pibt->depth > 0;
            claim(pibt, own->agent, pibt->from[own->agent]);
            continue;
        }
        wp_traveller occupant = junction_at(pibt, pibt->to[own->agent])->occupant;
        if (occupant != WP_NOBODY && pibt->to[occupant] == WP_NO_NODE) {
            WP_TRY(begin_call(pibt, occupant));
        } else {
            end_calls(pibt);
        }
    }
    return WP_OK;
}

wp_status wp_pibt_choose(wp_pibt *pibt, const wp_traveller *order, bool *is_found)
{
    *is_found = true;
    for (size_t i = 0; i < pibt->fleet->count && *is_found; i++) {
        wp_traveller agent = order[i];
        wp_node from = pibt->from[agent];
        bool is_placed =
            pibt->to[agent] != WP_NO_NODE ||
            (from == pibt->fleet->guides[agent].goal && wp_pibt_fix(pibt, agent, from));
        WP_TRY(is_placed ? WP_OK : move_agent(pibt, agent, is_found));
    }
    return WP_OK;
}
