#include "mapf/lacam.h"

#include "base/assert.h"

enum {
    FIRST_BUCKETS = 64,
    /* One in this many revisits of a known configuration goes back to the start instead. */
    REVISITS_PER_RESTART = 1000
};

struct wp_configuration {
    wp_list_node in_open;
    const wp_configuration *parent;
    wp_configuration *next_in_bucket;
    uint64_t hash;
    /* The next constraints: the digits of `combination` are the moves of the first `fixed_count`
     * agents. */
    size_t fixed_count;
    uint64_t combination;
    size_t settled_count; /* how many agents' heuristics have settled their nodes */
    wp_node nodes[];      /* by agent; after them come the agents in order of priority */
};

static wp_mapf_agent *order_of(const wp_lacam *lacam, const wp_configuration *configuration)
{
    return (wp_mapf_agent *)(configuration->nodes + lacam->fleet->count);
}

static size_t configuration_bytes(const wp_fleet *fleet)
{
    return sizeof(wp_configuration) + fleet->count * (sizeof(wp_node) + sizeof(wp_mapf_agent));
}

static uint64_t hash_of(const wp_node *nodes, size_t count)
{
    wp_random mixer = {0};
    for (size_t i = 0; i < count; i++) {
        mixer.state = (mixer.state ^ mixer.state >> 29 ^ nodes[i]) * 0x9E3779B97F4A7C15U;
    }
    return wp_random_bits(&mixer);
}

static wp_configuration **bucket_of(const wp_lacam *lacam, uint64_t hash)
{
    return &lacam->buckets.items[hash & (lacam->buckets.count - 1)];
}

static void put_in_bucket(wp_lacam *lacam, wp_configuration *configuration)
{
    wp_configuration **bucket = bucket_of(lacam, configuration->hash);
    configuration->next_in_bucket = *bucket;
    *bucket = configuration;
}

static wp_status set_bucket_count(wp_lacam *lacam, size_t count)
{
    lacam->buckets.count = 0;
    WP_TRY_ALLOC(WP_ARENA_RESERVE(lacam->fleet->graph.arena, &lacam->buckets, count));
    lacam->buckets.count = count;
    memset(lacam->buckets.items, 0, count * sizeof(wp_configuration *));
    for (size_t i = 0; i < lacam->met_count; i++) {
        put_in_bucket(lacam, lacam->all.items[i]);
    }
    return WP_OK;
}

static wp_status end_at(wp_lacam *lacam, const wp_configuration *last)
{
    lacam->solution.count = 0;
    for (; last; last = last->parent) {
        WP_TRY_ALLOC(WP_ARENA_PUSH(lacam->fleet->graph.arena, &lacam->solution, last));
    }
    WP_REVERSE(&lacam->solution);
    lacam->outcome = WP_FOUND;
    return WP_OK;
}

/* Orders the agents so that those who have been away from their goals the longest come first.
 * Returns how many are away. */
static size_t set_priorities(const wp_lacam *lacam, wp_configuration *config)
{
    const wp_fleet *fleet = lacam->fleet;
    const wp_mapf_agent *before =
        config->parent ? order_of(lacam, config->parent) : lacam->first_order;
    wp_mapf_agent *order = order_of(lacam, config);
    size_t away_count = 0;
    for (size_t i = 0; i < fleet->count; i++) {
        away_count += config->nodes[i] != fleet->heuristics[i].goal;
    }
    size_t next_slots[] = {0, away_count};
    for (size_t i = 0; i < fleet->count; i++) {
        order[next_slots[config->nodes[before[i]] == fleet->heuristics[before[i]].goal]++] =
            before[i];
    }
    return away_count;
}

static wp_status add(wp_lacam *lacam, const wp_configuration *parent, const wp_node *nodes,
                     uint64_t hash)
{
    wp_fleet *fleet = lacam->fleet;
    if (lacam->met_count == lacam->all.count) {
        wp_configuration *made =
            wp_arena_allocate(fleet->graph.arena, 1, configuration_bytes(fleet));
        WP_TRY_ALLOC(made && WP_ARENA_PUSH(fleet->graph.arena, &lacam->all, made));
    }
    if (lacam->met_count == lacam->buckets.count) {
        WP_TRY(set_bucket_count(lacam, 2 * lacam->buckets.count));
    }
    wp_configuration *config = lacam->all.items[lacam->met_count++];
    *config = (wp_configuration){.parent = parent, .hash = hash};
    memcpy(config->nodes, nodes, fleet->count * sizeof *nodes);
    put_in_bucket(lacam, config);
    wp_list_insert(lacam->open.next, &config->in_open);
    return set_priorities(lacam, config) == 0 ? end_at(lacam, config) : WP_OK;
}

wp_status wp_lacam_restart(wp_lacam *lacam)
{
    const wp_fleet *fleet = lacam->fleet;
    lacam->outcome = WP_SEARCHING;
    lacam->met_count = 0;
    wp_list_init(&lacam->open);
    WP_TRY(set_bucket_count(lacam, FIRST_BUCKETS));
    wp_node *starts = lacam->pibt.to;
    for (size_t i = 0; i < fleet->count; i++) {
        starts[i] = fleet->heuristics[i].start;
    }
    return add(lacam, NULL, starts, hash_of(starts, fleet->count));
}

wp_status wp_lacam_create(wp_lacam *lacam, wp_fleet *fleet, size_t most_bytes)
{
    wp_arena *arena = fleet->graph.arena;
    *lacam =
        (wp_lacam){.fleet = fleet,
                   .first_order = wp_arena_allocate(arena, fleet->count, sizeof(wp_mapf_agent)),
                   .most_met = most_bytes / (configuration_bytes(fleet) + 4 * sizeof(void *))};
    wp_keyed *ranking = wp_arena_allocate(arena, fleet->count, sizeof *ranking);
    WP_TRY_ALLOC(lacam->first_order && ranking);
    for (uint32_t i = 0; i < fleet->count; i++) {
        ranking[i] = (wp_keyed){WP_FAR - wp_fleet_least_cost(fleet, i), i};
    }
    wp_sort_keyed(ranking, fleet->count);
    for (size_t i = 0; i < fleet->count; i++) {
        lacam->first_order[i] = (wp_mapf_agent)ranking[i].item;
    }
    WP_TRY(wp_pibt_create(&lacam->pibt, fleet));
    return wp_lacam_restart(lacam);
}

static wp_configuration *current(const wp_lacam *lacam)
{
    return WP_CONTAINER(lacam->open.next, wp_configuration, in_open);
}

const wp_node *wp_lacam_nodes(const wp_lacam *lacam)
{
    return wp_list_is_empty(&lacam->open) ? NULL : current(lacam)->nodes;
}

/* Settles each agent's node in its heuristic. Drops the configuration if a one-way edge has led an
 * agent to a node from which it cannot reach its goal. */
static wp_status settle(wp_lacam *lacam, wp_configuration *config, int64_t most_work)
{
    wp_fleet *fleet = lacam->fleet;
    for (; config->settled_count < fleet->count; config->settled_count++) {
        wp_rra_star *heuristic = &fleet->heuristics[config->settled_count];
        wp_node node = config->nodes[config->settled_count];
        bool is_done = config->parent && config->parent->nodes[config->settled_count] == node;
        if (!is_done) {
            WP_TRY(wp_rra_star_settle(heuristic, &fleet->graph, node, most_work, &is_done));
        }
        if (!is_done) {
            break;
        }
        if (wp_rra_star_ticks(heuristic, node) == WP_FAR) {
            wp_list_remove(&config->in_open);
            break;
        }
    }
    return WP_OK;
}

/* Fixes the moves of the next combination, and returns whether they are free of collisions. After
 * its last combination, the configuration leaves the open list. */
static bool apply_constraints(wp_lacam *lacam, wp_configuration *config)
{
    const wp_mapf_agent *order = order_of(lacam, config);
    wp_random shifts = {config->hash};
    uint64_t digits = config->combination++;
    bool is_free = true;
    bool is_last = true;
    for (size_t i = 0; i < config->fixed_count; i++) {
        wp_node from = config->nodes[order[i]];
        const wp_neighbours *adjacent = wp_successors_of(&lacam->fleet->graph, from);
        uint32_t base = adjacent->count + 1;
        uint64_t choice = (digits % base + wp_random_below(&shifts, base)) % base;
        is_last &= digits % base == adjacent->count;
        digits /= base;
        is_free = is_free && wp_pibt_fix(&lacam->pibt, order[i],
                                         choice < adjacent->count ? adjacent->nodes[choice] : from);
    }
    if (is_last) {
        config->combination = 0;
        if (config->fixed_count++ == lacam->fleet->count) {
            wp_list_remove(&config->in_open);
        }
    }
    return is_free;
}

static wp_status go_to(wp_lacam *lacam, const wp_configuration *parent, const wp_node *nodes)
{
    size_t count = lacam->fleet->count;
    uint64_t hash = hash_of(nodes, count);
    wp_configuration *known = *bucket_of(lacam, hash);
    while (known &&
           (known->hash != hash || memcmp(known->nodes, nodes, count * sizeof *nodes) != 0)) {
        known = known->next_in_bucket;
    }
    if (!known) {
        return lacam->met_count < lacam->most_met ? add(lacam, parent, nodes, hash)
                                                  : wp_lacam_restart(lacam);
    }
    if (wp_random_below(&lacam->fleet->random, REVISITS_PER_RESTART) == 0) {
        known = lacam->all.items[0];
    }
    if (wp_list_node_is_listed(&known->in_open)) {
        wp_list_put_first(&lacam->open, &known->in_open);
    }
    return WP_OK;
}

wp_status wp_lacam_expand(wp_lacam *lacam, int64_t most_work)
{
    if (wp_list_is_empty(&lacam->open)) {
        lacam->outcome = WP_UNREACHABLE;
        return WP_OK;
    }
    wp_fleet *fleet = lacam->fleet;
    wp_configuration *config = current(lacam);
    fleet->graph.work += 1 + (int64_t)fleet->count / 4;
    WP_TRY(settle(lacam, config, most_work + (int64_t)fleet->count));
    if (config->settled_count < fleet->count) {
        return WP_OK;
    }
    lacam->expanded++;
    wp_pibt_begin(&lacam->pibt, config->nodes);
    bool is_found = apply_constraints(lacam, config);
    if (is_found) {
        WP_TRY(wp_pibt_choose(&lacam->pibt, order_of(lacam, config), &is_found));
    }
    wp_pibt_end(&lacam->pibt);
    return is_found ? go_to(lacam, config, lacam->pibt.to) : WP_OK;
}

wp_status wp_lacam_trace(const wp_lacam *lacam, size_t agent, wp_itinerary *itinerary)
{
    WP_ASSERT(lacam->outcome == WP_FOUND);
    size_t count = lacam->solution.count;
    while (count > 1 &&
           lacam->solution.items[count - 2]->nodes[agent] == lacam->fleet->heuristics[agent].goal) {
        count--;
    }
    itinerary->count = 0;
    WP_TRY_ALLOC(WP_ARENA_RESERVE(lacam->fleet->graph.arena, itinerary, count));
    for (; itinerary->count < count; itinerary->count++) {
        itinerary->items[itinerary->count] = lacam->solution.items[itinerary->count]->nodes[agent];
    }
    lacam->fleet->graph.work += 1 + (int64_t)lacam->solution.count / 16;
    return WP_OK;
}
