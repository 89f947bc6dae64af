#include "mapf/lns.h"

#include "base/assert.h"

#define DECAY 0.97

enum {
    MOST_WALKS = 8
};

static uint32_t draw(wp_lns *lns, size_t bound)
{
    return wp_random_below(&lns->fleet->random, (uint32_t)bound);
}

static uint32_t delay_of(const wp_lns *lns, size_t agent, const wp_itinerary *itinerary)
{
    return (uint32_t)itinerary->count - 1 - wp_fleet_least_cost(lns->fleet, agent);
}

/* Chooses by roulette, so that each size's share of the work is in proportion to its gain. */
static size_t choose_size(wp_lns *lns)
{
    double weights[WP_GROUP_SIZES];
    double sum = 0;
    for (size_t i = 0; i < WP_GROUP_SIZES; i++) {
        const wp_lns_tally *tally = &lns->tallies[i];
        double work = tally->work + 1;
        sum += weights[i] = (tally->gain + 1) / work * (tally->rounds + 1) / work;
    }
    double roll = wp_random_fraction(&lns->fleet->random) * sum;
    size_t size = 0;
    while (size + 1 < WP_GROUP_SIZES && roll >= weights[size]) {
        roll -= weights[size++];
    }
    return size;
}

/* Chooses an agent with a probability in proportion to its delay. */
static wp_mapf_agent choose_late_agent(wp_lns *lns)
{
    size_t count = lns->fleet->count;
    double sum = 0;
    for (size_t i = 0; i < count; i++) {
        sum += delay_of(lns, i, &lns->itineraries[i]);
    }
    double roll = wp_random_fraction(&lns->fleet->random) * sum;
    size_t agent = 0;
    for (; agent + 1 < count; agent++) {
        roll -= delay_of(lns, agent, &lns->itineraries[agent]);
        if (roll < 0) {
            break;
        }
    }
    lns->fleet->graph.work += (int64_t)count / 16;
    return (wp_mapf_agent)agent;
}

static bool is_full(const wp_lns *lns)
{
    return lns->group_count == (size_t)1 << lns->size;
}

static void add_member(wp_lns *lns, const wp_stay *stay)
{
    bool is_new = stay && !is_full(lns);
    for (size_t i = 0; is_new && i < lns->group_count; i++) {
        is_new = lns->group[i] != stay->agent;
    }
    if (is_new) {
        lns->group[lns->group_count++] = stay->agent;
    }
}

/* Adds agents that pass through this one's goal, since it cannot arrive for good until the last of
 * them has left. */
static void add_goal_visitors(wp_lns *lns, wp_mapf_agent agent)
{
    const wp_fleet *fleet = lns->fleet;
    const wp_timetable *timetable =
        wp_mapf_node_at(&fleet->graph, fleet->heuristics[agent].goal)->timetable;
    size_t wanted = draw(lns, (size_t)1 << lns->size) + 1;
    for (size_t i = timetable->stays.count - 1; i-- > 0 && lns->group_count <= wanted;) {
        if (timetable->stays.items[i].last + 1 >= wp_fleet_least_cost(fleet, agent)) {
            add_member(lns, &timetable->stays.items[i]);
        }
    }
}

/* Walks at random from a point of an agent's itinerary, by moves that could still bring it to its
 * goal sooner, and adds the agents that the walk meets to the group. */
static wp_status add_blockers(wp_lns *lns, wp_mapf_agent agent)
{
    wp_mapf_graph *graph = &lns->fleet->graph;
    const wp_rra_star *heuristic = &lns->fleet->heuristics[agent];
    const wp_itinerary *itinerary = &lns->itineraries[agent];
    uint32_t tick = draw(lns, itinerary->count);
    for (wp_node node = itinerary->items[tick]; !is_full(lns); tick++) {
        WP_TRY(wp_mapf_graph_explore(graph, node));
        const wp_neighbours *adjacent = wp_successors_of(graph, node);
        uint32_t count = 0;
        for (uint32_t i = 0; i < adjacent->count; i++) {
            size_t end = tick + 1 + wp_rra_star_least_ticks(heuristic, graph, adjacent->nodes[i]);
            if (end + 1 < itinerary->count && draw(lns, ++count) == 0) {
                node = adjacent->nodes[i];
            }
        }
        if (count == 0) {
            break;
        }
        add_member(lns, wp_schedule_at(graph, node, tick));
        add_member(lns, wp_schedule_at(graph, node, tick + 1));
        graph->work++;
    }
    return WP_OK;
}

static wp_status choose_group(wp_lns *lns)
{
    wp_mapf_agent *group = lns->group;
    group[0] = choose_late_agent(lns);
    lns->group_count = 1;
    if (draw(lns, 2) == 0) {
        add_goal_visitors(lns, group[0]);
    }
    for (int i = 0; i < MOST_WALKS && !is_full(lns); i++) {
        WP_TRY(add_blockers(lns, group[draw(lns, lns->group_count)]));
    }
    /* Shuffles the group. Three times in four, the delayed agent stays first. */
    size_t first = draw(lns, 4) > 0;
    for (size_t i = first; i + 1 < lns->group_count; i++) {
        size_t other = i + draw(lns, lns->group_count - i);
        wp_mapf_agent held = group[i];
        group[i] = group[other];
        group[other] = held;
    }
    return WP_OK;
}

static wp_status begin_draft(wp_lns *lns)
{
    wp_mapf_agent agent = lns->group[lns->draft_count];
    return wp_sipp_start(&lns->sipp, agent,
                         wp_fleet_least_cost(lns->fleet, agent) + (uint32_t)lns->slack);
}

static wp_status begin_round(wp_lns *lns)
{
    lns->size = choose_size(lns);
    wp_lns_tally *tally = &lns->tallies[lns->size];
    *tally = (wp_lns_tally){tally->rounds * DECAY + 1, tally->work * DECAY, tally->gain * DECAY};
    WP_TRY(choose_group(lns));
    lns->slack = lns->draft_count = 0;
    for (size_t i = 0; i < lns->group_count; i++) {
        const wp_itinerary *itinerary = &lns->itineraries[lns->group[i]];
        wp_schedule_cancel(&lns->fleet->graph, itinerary);
        lns->slack += delay_of(lns, lns->group[i], itinerary);
    }
    return begin_draft(lns);
}

static wp_status book_draft(wp_lns *lns)
{
    wp_mapf_agent agent = lns->group[lns->draft_count];
    wp_itinerary *draft = &lns->drafts[lns->draft_count++];
    WP_TRY(wp_sipp_trace(&lns->sipp, draft));
    WP_ASSERT(delay_of(lns, agent, draft) <= lns->slack);
    lns->slack -= delay_of(lns, agent, draft);
    return wp_schedule_book(&lns->fleet->graph, agent, draft);
}

static void keep_drafts(wp_lns *lns, uint64_t *sum_of_costs)
{
    for (size_t i = 0; i < lns->group_count; i++) {
        wp_itinerary old = lns->itineraries[lns->group[i]];
        lns->itineraries[lns->group[i]] = lns->drafts[i];
        lns->drafts[i] = old;
    }
    WP_ASSERT(lns->slack <= *sum_of_costs);
    *sum_of_costs -= lns->slack;
    lns->tallies[lns->size].gain += (double)lns->slack;
}

static wp_status drop_drafts(wp_lns *lns)
{
    wp_mapf_graph *graph = &lns->fleet->graph;
    for (size_t i = 0; i < lns->draft_count; i++) {
        wp_schedule_cancel(graph, &lns->drafts[i]);
    }
    for (size_t i = 0; i < lns->group_count; i++) {
        wp_mapf_agent agent = lns->group[i];
        WP_TRY(wp_schedule_book(graph, agent, &lns->itineraries[agent]));
    }
    return WP_OK;
}

static wp_status step(wp_lns *lns, int64_t most_work, uint64_t *sum_of_costs)
{
    if (lns->group_count == 0) {
        WP_TRY(begin_round(lns));
    }
    WP_TRY(wp_sipp_step(&lns->sipp, most_work));
    if (lns->sipp.outcome == WP_SEARCHING) {
        return WP_OK;
    }
    if (lns->sipp.outcome == WP_FOUND) {
        WP_TRY(book_draft(lns));
        if (lns->draft_count < lns->group_count) {
            return begin_draft(lns);
        }
        keep_drafts(lns, sum_of_costs);
    } else {
        WP_TRY(drop_drafts(lns));
    }
    lns->group_count = 0;
    lns->round_count++;
    return WP_OK;
}

wp_status wp_lns_step(wp_lns *lns, int64_t most_work, uint64_t *sum_of_costs)
{
    int64_t work = lns->fleet->graph.work;
    wp_status status = step(lns, most_work, sum_of_costs);
    lns->tallies[lns->size].work += (double)(lns->fleet->graph.work - work);
    return status;
}
