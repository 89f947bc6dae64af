#include "mapf/lns.h"

#define FADING 0.97

enum {
    MOST_WALKS = 8
};

static uint32_t draw(wp_improver *improver, size_t bound)
{
    return wp_random_below(&improver->fleet->random, (uint32_t)bound);
}

static uint32_t delay_of(const wp_improver *improver, size_t agent, const wp_itinerary *itinerary)
{
    return (uint32_t)itinerary->count - 1 - wp_fleet_least_cost(improver->fleet, agent);
}

/* Each size gets a share of the work that is in step with what it gains by it. */
static size_t choose_size(wp_improver *improver)
{
    double weights[WP_GROUP_SIZES];
    double sum = 0;
    for (size_t i = 0; i < WP_GROUP_SIZES; i++) {
        const wp_yield *tally = &improver->tallies[i];
        double work = tally->work + 1;
        sum += weights[i] = (tally->gain + 1) / work * (tally->rounds + 1) / work;
    }
    double luck = wp_random_fraction(&improver->fleet->random) * sum;
    size_t size = 0;
    while (size + 1 < WP_GROUP_SIZES && luck >= weights[size]) {
        luck -= weights[size++];
    }
    return size;
}

/* Each is as likely as it is late. */
static wp_traveller choose_late_agent(wp_improver *improver)
{
    size_t count = improver->fleet->count;
    double sum = 0;
    for (size_t i = 0; i < count; i++) {
        sum += delay_of(improver, i, &improver->itineraries[i]);
    }
    double luck = wp_random_fraction(&improver->fleet->random) * sum;
    size_t agent = 0;
    for (; agent + 1 < count; agent++) {
        luck -= delay_of(improver, agent, &improver->itineraries[agent]);
        if (luck < 0) {
            break;
        }
    }
    improver->fleet->roads.work += (int64_t)count / 16;
    return (wp_traveller)agent;
}

static bool is_full(const wp_improver *improver)
{
    return improver->group_count == (size_t)1 << improver->size;
}

static void enlist(wp_improver *improver, const wp_stay *stay)
{
    bool is_new = stay && !is_full(improver);
    for (size_t i = 0; is_new && i < improver->group_count; i++) {
        is_new = improver->group[i] != stay->agent;
    }
    if (is_new) {
        improver->group[improver->group_count++] = stay->agent;
    }
}

/* An agent has not arrived for good until the last has passed through its goal. */
static void enlist_visitors(wp_improver *improver, wp_traveller agent)
{
    const wp_fleet *fleet = improver->fleet;
    const wp_timetable *timetable =
        wp_junction_at(&fleet->roads, fleet->guides[agent].goal)->timetable;
    size_t wanted = draw(improver, (size_t)1 << improver->size) + 1;
    for (size_t i = timetable->stays.count - 1; i-- > 0 && improver->group_count <= wanted;) {
        if (timetable->stays.items[i].last + 1 >= wp_fleet_least_cost(fleet, agent)) {
            enlist(improver, &timetable->stays.items[i]);
        }
    }
}

/* Walks at random from somewhere on an agent's way, keeping to moves by which it could yet arrive
 * sooner, and enlists whom it meets. */
static wp_status enlist_blockers(wp_improver *improver, wp_traveller agent)
{
    wp_mapf_graph *roads = &improver->fleet->roads;
    const wp_rra_star *guide = &improver->fleet->guides[agent];
    const wp_itinerary *itinerary = &improver->itineraries[agent];
    uint32_t tick = draw(improver, itinerary->count);
    for (wp_node node = itinerary->items[tick]; !is_full(improver); tick++) {
        WP_TRY(wp_mapf_graph_explore(roads, node));
        const wp_ways *ways = wp_ways_from(roads, node);
        uint32_t count = 0;
        for (uint32_t i = 0; i < ways->count; i++) {
            size_t end = tick + 1 + wp_rra_star_least_ticks(guide, roads, ways->nodes[i]);
            if (end + 1 < itinerary->count && draw(improver, ++count) == 0) {
                node = ways->nodes[i];
            }
        }
        if (count == 0) {
            break;
        }
        enlist(improver, wp_schedule_at(roads, node, tick));
        enlist(improver, wp_schedule_at(roads, node, tick + 1));
        roads->work++;
    }
    return WP_OK;
}

static wp_status choose_group(wp_improver *improver)
{
    wp_traveller *group = improver->group;
    group[0] = choose_late_agent(improver);
    improver->group_count = 1;
    if (draw(improver, 2) == 0) {
        enlist_visitors(improver, group[0]);
    }
    for (int i = 0; i < MOST_WALKS && !is_full(improver); i++) {
        WP_TRY(enlist_blockers(improver, group[draw(improver, improver->group_count)]));
    }
    /* Mostly the late one goes first, and the others make way. */
    size_t first = draw(improver, 4) > 0;
    for (size_t i = first; i + 1 < improver->group_count; i++) {
        size_t other = i + draw(improver, improver->group_count - i);
        wp_traveller held = group[i];
        group[i] = group[other];
        group[other] = held;
    }
    return WP_OK;
}

static wp_status begin_draft(wp_improver *improver)
{
    wp_traveller agent = improver->group[improver->draft_count];
    return wp_sipp_start(&improver->sipp, agent,
                         wp_fleet_least_cost(improver->fleet, agent) + (uint32_t)improver->slack);
}

static wp_status begin_round(wp_improver *improver)
{
    improver->size = choose_size(improver);
    wp_yield *tally = &improver->tallies[improver->size];
    *tally = (wp_yield){tally->rounds * FADING + 1, tally->work * FADING, tally->gain * FADING};
    WP_TRY(choose_group(improver));
    improver->slack = improver->draft_count = 0;
    for (size_t i = 0; i < improver->group_count; i++) {
        const wp_itinerary *itinerary = &improver->itineraries[improver->group[i]];
        wp_schedule_cancel(&improver->fleet->roads, itinerary);
        improver->slack += delay_of(improver, improver->group[i], itinerary);
    }
    return begin_draft(improver);
}

static wp_status book_draft(wp_improver *improver)
{
    wp_traveller agent = improver->group[improver->draft_count];
    wp_itinerary *draft = &improver->drafts[improver->draft_count++];
    WP_TRY(wp_sipp_trace(&improver->sipp, draft));
    improver->slack -= delay_of(improver, agent, draft);
    return wp_schedule_book(&improver->fleet->roads, agent, draft);
}

static void keep_drafts(wp_improver *improver, uint64_t *sum_of_costs)
{
    for (size_t i = 0; i < improver->group_count; i++) {
        wp_itinerary old = improver->itineraries[improver->group[i]];
        improver->itineraries[improver->group[i]] = improver->drafts[i];
        improver->drafts[i] = old;
    }
    *sum_of_costs -= improver->slack;
    improver->tallies[improver->size].gain += (double)improver->slack;
}

static wp_status drop_drafts(wp_improver *improver)
{
    wp_mapf_graph *roads = &improver->fleet->roads;
    for (size_t i = 0; i < improver->draft_count; i++) {
        wp_schedule_cancel(roads, &improver->drafts[i]);
    }
    for (size_t i = 0; i < improver->group_count; i++) {
        wp_traveller agent = improver->group[i];
        WP_TRY(wp_schedule_book(roads, agent, &improver->itineraries[agent]));
    }
    return WP_OK;
}

static wp_status step(wp_improver *improver, int64_t most_work, uint64_t *sum_of_costs)
{
    WP_TRY(improver->group_count == 0 ? begin_round(improver) : WP_OK);
    WP_TRY(wp_sipp_step(&improver->sipp, most_work));
    if (improver->sipp.outcome == WP_SEARCHING) {
        return WP_OK;
    }
    if (improver->sipp.outcome == WP_FOUND) {
        WP_TRY(book_draft(improver));
        if (improver->draft_count < improver->group_count) {
            return begin_draft(improver);
        }
        keep_drafts(improver, sum_of_costs);
    } else {
        WP_TRY(drop_drafts(improver));
    }
    improver->group_count = 0;
    improver->round_count++;
    return WP_OK;
}

wp_status wp_improver_step(wp_improver *improver, int64_t most_work, uint64_t *sum_of_costs)
{
    int64_t work = improver->fleet->roads.work;
    wp_status status = step(improver, most_work, sum_of_costs);
    improver->tallies[improver->size].work += (double)(improver->fleet->roads.work - work);
    return status;
}
