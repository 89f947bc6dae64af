#include "mapf/pibt.h"

#include "base/assert.h"
#include "mapf/swap.h"

enum {
    MOST_CONSIDERED = 8, /* of a node's neighbours, in breaking ties */
    /* Penalties that break ties between moves that are equally near the goal. */
    ONE_WAY_ON = 1,
    BLOCKING = 3,
    NO_WAY_ON = 4,
    EVICTING = 4,
};

/* One frame of PIBT's recursion: an agent that is choosing its move. It waits while an agent that
 * it has pushed chooses. */
typedef struct wp_pibt_call {
    wp_mapf_agent agent;
    wp_mapf_agent partner; /* the agent that it backs away from in order to swap, or WP_NOBODY */
    size_t first_choice;
    size_t try_count;
} call_frame;

wp_status wp_pibt_create(wp_pibt *pibt, wp_fleet *fleet)
{
    wp_arena *arena = fleet->graph.arena;
    *pibt = (wp_pibt){.fleet = fleet,
                      .to = wp_arena_allocate(arena, fleet->count, sizeof(wp_node)),
                      .calls = wp_arena_allocate(arena, fleet->count, sizeof(call_frame))};
    return pibt->to && pibt->calls ? WP_OK : WP_NO_MEMORY;
}

static wp_mapf_node *state_at(const wp_pibt *pibt, wp_node node)
{
    return wp_mapf_node_at(&pibt->fleet->graph, node);
}

void wp_pibt_begin(wp_pibt *pibt, const wp_node *from)
{
    pibt->from = from;
    for (size_t i = 0; i < pibt->fleet->count; i++) {
        WP_ASSERT(state_at(pibt, from[i])->occupant == WP_NOBODY);
        state_at(pibt, from[i])->occupant = (wp_mapf_agent)i;
        pibt->to[i] = WP_NO_NODE;
    }
}

void wp_pibt_end(wp_pibt *pibt)
{
    for (size_t i = 0; i < pibt->fleet->count; i++) {
        state_at(pibt, pibt->from[i])->occupant = WP_NOBODY;
        if (pibt->to[i] != WP_NO_NODE) {
            state_at(pibt, pibt->to[i])->claimant = WP_NOBODY;
        }
    }
}

static bool has_move(const wp_pibt *pibt, wp_node from, wp_node to)
{
    wp_mapf_agent agent = state_at(pibt, from)->occupant;
    return agent != WP_NOBODY && pibt->to[agent] == to;
}

static void claim(wp_pibt *pibt, wp_mapf_agent agent, wp_node to)
{
    pibt->to[agent] = to;
    state_at(pibt, to)->claimant = agent;
}

bool wp_pibt_fix(wp_pibt *pibt, wp_mapf_agent agent, wp_node to)
{
    wp_node from = pibt->from[agent];
    wp_node sides[2];
    if (state_at(pibt, to)->claimant != WP_NOBODY || has_move(pibt, to, from) ||
        (wp_mapf_graph_find_crossing(&pibt->fleet->graph, from, to, sides) &&
         (has_move(pibt, sides[0], sides[1]) || has_move(pibt, sides[1], sides[0])))) {
        return false;
    }
    claim(pibt, agent, to);
    return true;
}

/* Whether an agent is at `node` and wants to stay there, or to move to `toward`. */
static bool is_opposed(const wp_pibt *pibt, wp_node node, wp_node toward)
{
    wp_mapf_agent agent = state_at(pibt, node)->occupant;
    if (agent == WP_NOBODY) {
        return false;
    }
    const wp_rra_star *heuristic = &pibt->fleet->heuristics[agent];
    return node == heuristic->goal || wp_rra_star_leads(heuristic, node, toward);
}

/* The penalty for having few shortest paths onward from `to`. An agent with two can step round
 * another agent at no cost. */
static uint32_t narrowness(const wp_pibt *pibt, const wp_rra_star *heuristic, wp_node to)
{
    const wp_neighbours *adjacent = wp_successors_of(&pibt->fleet->graph, to);
    uint32_t ticks = wp_rra_star_ticks(heuristic, to);
    uint32_t count = 0;
    for (uint32_t i = 0; adjacent && i < adjacent->count && i < MOST_CONSIDERED; i++) {
        count += wp_rra_star_ticks(heuristic, adjacent->nodes[i]) < ticks &&
                 !is_opposed(pibt, adjacent->nodes[i], to);
    }
    if (count == 0) {
        return NO_WAY_ON;
    }
    return count == 1 ? ONE_WAY_ON : 0;
}

/* How much a move would be in the way of the agent's neighbours. */
static uint32_t hindrance(const wp_pibt *pibt, wp_node from, wp_node to,
                          const wp_mapf_agent *neighbours, size_t count)
{
    uint32_t sum = 0;
    for (size_t i = 0; i < count; i++) {
        const wp_rra_star *heuristic = &pibt->fleet->heuristics[neighbours[i]];
        wp_node at = pibt->from[neighbours[i]];
        if (at == to && at == heuristic->goal) {
            sum += EVICTING;
        } else if (wp_rra_star_leads(heuristic, at, at == to ? from : to)) {
            sum += BLOCKING;
        }
    }
    return sum;
}

/* Appends an agent's moves, each with a key that is least for the best. */
static wp_status list_choices(wp_pibt *pibt, wp_mapf_agent agent)
{
    wp_fleet *fleet = pibt->fleet;
    const wp_rra_star *heuristic = &fleet->heuristics[agent];
    wp_node from = pibt->from[agent];
    const wp_neighbours *adjacent = wp_successors_of(&fleet->graph, from);
    WP_TRY_ALLOC(WP_ARENA_RESERVE(fleet->graph.arena, &pibt->choices, adjacent->count + 1));
    wp_mapf_agent neighbours[MOST_CONSIDERED];
    size_t count = 0;
    for (uint32_t i = 0; i < adjacent->count && count < MOST_CONSIDERED; i++) {
        neighbours[count] = state_at(pibt, adjacent->nodes[i])->occupant;
        count += neighbours[count] != WP_NOBODY;
    }
    uint32_t ticks_here = wp_rra_star_ticks(heuristic, from);
    for (uint32_t i = 0; i <= adjacent->count; i++) {
        wp_node to = i < adjacent->count ? adjacent->nodes[i] : from;
        uint64_t ticks = wp_rra_star_ticks(heuristic, to);
        uint32_t penalty = hindrance(pibt, from, to, neighbours, count) +
                           (ticks < ticks_here ? narrowness(pibt, heuristic, to) : 0);
        uint64_t key = ticks << 32 | penalty << 24 | wp_random_bits(&fleet->random) >> 40;
        pibt->choices.items[pibt->choices.count++] = (wp_keyed){key, to};
    }
    fleet->graph.work += 1 + adjacent->count / 4;
    return WP_OK;
}

/* The best choice that a frame has left or, if its agent is backing away, the worst. */
static wp_keyed *next_choice(const wp_pibt *pibt, const call_frame *frame)
{
    wp_keyed *best = pibt->choices.items + frame->first_choice;
    for (wp_keyed *choice = best + 1; choice < pibt->choices.items + pibt->choices.count;
         choice++) {
        best = (choice->key < best->key) == (frame->partner == WP_NOBODY) ? choice : best;
    }
    return best;
}

static wp_status begin_call(wp_pibt *pibt, wp_mapf_agent agent)
{
    WP_ASSERT(pibt->depth < pibt->fleet->count);
    call_frame *frame = &pibt->calls[pibt->depth++];
    *frame = (call_frame){agent, WP_NOBODY, pibt->choices.count};
    WP_TRY(list_choices(pibt, agent));
    frame->partner = wp_find_swap_partner(pibt, agent, next_choice(pibt, frame)->item);
    return WP_OK;
}

/* Claims the next choice that is free. False if there is none. */
static bool claim_next(wp_pibt *pibt, call_frame *frame)
{
    pibt->to[frame->agent] = WP_NO_NODE;
    while (pibt->choices.count > frame->first_choice) {
        wp_keyed *choice = next_choice(pibt, frame);
        wp_node to = choice->item;
        *choice = pibt->choices.items[--pibt->choices.count];
        frame->try_count++;
        if (wp_pibt_fix(pibt, frame->agent, to)) {
            return true;
        }
    }
    return false;
}

/* Unwinds the stack once every frame has its move. An agent that backs away pulls its partner after
 * it. */
static void end_calls(wp_pibt *pibt)
{
    while (pibt->depth > 0) {
        const call_frame *frame = &pibt->calls[--pibt->depth];
        if (frame->partner != WP_NOBODY && frame->try_count == 1 &&
            pibt->to[frame->partner] == WP_NO_NODE) {
            wp_pibt_fix(pibt, frame->partner, pibt->from[frame->agent]);
        }
    }
}

static wp_status move_agent(wp_pibt *pibt, wp_mapf_agent agent, bool *is_found)
{
    pibt->depth = pibt->choices.count = 0;
    WP_TRY(begin_call(pibt, agent));
    while (pibt->depth > 0) {
        call_frame *frame = &pibt->calls[pibt->depth - 1];
        if (!claim_next(pibt, frame)) {
            /* The agent stays, and takes back its node from the one that pushed it. If none pushed
             * it, a fixed move is in its way and the tick fails. */
            *is_found = --pibt->depth > 0;
            claim(pibt, frame->agent, pibt->from[frame->agent]);
            continue;
        }
        wp_mapf_agent occupant = state_at(pibt, pibt->to[frame->agent])->occupant;
        if (occupant != WP_NOBODY && pibt->to[occupant] == WP_NO_NODE) {
            WP_TRY(begin_call(pibt, occupant));
        } else {
            end_calls(pibt);
        }
    }
    return WP_OK;
}

wp_status wp_pibt_choose(wp_pibt *pibt, const wp_mapf_agent *order, bool *is_found)
{
    *is_found = true;
    for (size_t i = 0; i < pibt->fleet->count && *is_found; i++) {
        wp_mapf_agent agent = order[i];
        wp_node from = pibt->from[agent];
        bool is_placed =
            pibt->to[agent] != WP_NO_NODE ||
            (from == pibt->fleet->heuristics[agent].goal && wp_pibt_fix(pibt, agent, from));
        if (!is_placed) {
            WP_TRY(move_agent(pibt, agent, is_found));
        }
    }
    return WP_OK;
}
