/* Seeded edits and forks of uploaded graphs, against a table of costs and a plain Dijkstra. */
#include <stdlib.h>

#include "base/random.h"
#include "drafting.h"
#include "failing.h"
#include "harness.h"
#include "searching.h"

enum {
    VERSIONS = 8,
    MOST_NODES = 200
};

typedef struct version {
    const wp_map *map;
    uint32_t span;
    wp_point nodes[MOST_NODES];
    double costs[MOST_NODES][MOST_NODES]; /* INFINITY where there is no edge */
} version;

typedef struct history {
    uint64_t seed;
    bool is_directed;
    wp_random random;
    wp_search *search;
    version versions[VERSIONS];
} history;

static bool exists(const version *v, uint32_t node)
{
    return node < v->span && !isnan(v->nodes[node].x);
}

static const wp_node_graph *graph_of(const wp_map *map)
{
    return (const wp_node_graph *)map->source_space;
}

static void set_cost(const history *h, version *v, wp_network_edge edge)
{
    v->costs[edge.from][edge.to] = edge.cost;
    if (!h->is_directed) {
        v->costs[edge.to][edge.from] = edge.cost;
    }
}

static void isolate(version *v, uint32_t node)
{
    for (size_t i = 0; i < MOST_NODES; i++) {
        v->costs[node][i] = v->costs[i][node] = INFINITY;
    }
}

/* No two are at one place, but many are equally far from others. */
static wp_point add_node(history *h, version *v)
{
    uint32_t place = (v->span * 37 + (uint32_t)h->seed) % 256;
    isolate(v, v->span);
    return v->nodes[v->span++] = (wp_point){place & 15, place >> 4};
}

static wp_network_edge pick_edge(history *h, const version *v)
{
    wp_network_edge edge = {.from = wp_random_below(&h->random, v->span)};
    edge.to = wp_random_below(&h->random, v->span);
    edge.cost = wp_distance(v->nodes[edge.from], v->nodes[edge.to]) *
                (double)(h->seed % 3 + wp_random_below(&h->random, 60)) / 8;
    edge.cost = isnan(edge.cost) ? 1 : edge.cost;
    return edge;
}

static wp_map *upload(wp_description *plan)
{
    wp_map *map = NULL;
    plan->kind = WP_MAP_GRAPH;
    REQUIRE_OK(wp_map_create(&map, plan, &unlimited));
    wp_description_free(plan);
    return map;
}

static void begin(history *h, version *v)
{
    wp_description plan = {.is_directed = h->is_directed};
    for (uint32_t i = wp_random_below(&h->random, h->seed % 5 ? 20 : 100) + 1; i > 0; i--) {
        HOLDS(h, WP_PUSH(&plan.nodes, add_node(h, v)));
    }
    for (uint32_t i = wp_random_below(&h->random, 3 * v->span); i > 0; i--) {
        wp_network_edge edge = pick_edge(h, v);
        HOLDS(h, WP_PUSH(&plan.edges, edge));
        edge.cost = wp_min(edge.cost, v->costs[edge.from][edge.to]);
        set_cost(h, v, edge);
    }
    v->map = upload(&plan);
}

static void edit(history *h, version *v, wp_draft *draft)
{
    wp_network_edge edge = pick_edge(h, v);
    uint32_t choice = wp_random_below(&h->random, 10);
    if (choice < 3 && v->span < MOST_NODES) {
        REQUIRE_OK(wp_draft_add_node(draft, add_node(h, v)));
    } else if (choice < 7 && exists(v, edge.from) && exists(v, edge.to)) {
        REQUIRE_OK(wp_draft_add_edge(draft, edge));
        set_cost(h, v, edge);
    } else if (choice < 9) {
        for (edge.to = 0; edge.to + 1 < v->span && isinf(v->costs[edge.from][edge.to]);) {
            edge.to++;
        }
        REQUIRE_OK(wp_draft_remove_edge(draft, edge.from, edge.to));
        set_cost(h, v, (wp_network_edge){edge.from, edge.to, INFINITY});
    } else {
        REQUIRE_OK(wp_draft_remove_node(draft, edge.from));
        isolate(v, edge.from);
        v->nodes[edge.from].x = NAN;
    }
    wp_point point = {0, 0};
    HOLDS(h, wp_draft_node_span(draft) == v->span);
    HOLDS(h, wp_draft_find_node(draft, edge.from, &point) == exists(v, edge.from));
}

static wp_map *upload_model(const history *h, const version *v)
{
    wp_description plan = {.is_directed = h->is_directed};
    for (uint32_t from = 0; from < v->span; from++) {
        HOLDS(h, WP_PUSH(&plan.nodes, v->nodes[from]));
        for (uint32_t to = v->span; to-- > (h->is_directed ? 0 : from);) {
            HOLDS(h, isinf(v->costs[from][to]) ||
                         WP_PUSH(&plan.edges, (wp_network_edge){from, to, v->costs[from][to]}));
        }
    }
    return upload(&plan);
}

static void check_map(const history *h, const version *v, const wp_map *map)
{
    const wp_node_graph *graph = graph_of(map);
    wp_edge_cursor at = {0};
    wp_box bounds = WP_EMPTY_BOX;
    double rate = INFINITY;
    size_t node_count = 0;
    size_t edge_count = 0;
    for (uint32_t from = 0; from < v->span; from++) {
        node_count += exists(v, from);
        bounds = exists(v, from) ? wp_box_with(bounds, v->nodes[from]) : bounds;
        for (uint32_t to = h->is_directed ? 0 : from; to < v->span; to++) {
            if (isfinite(v->costs[from][to])) {
                HOLDS(h, wp_node_graph_next_edge(graph, &at) && at.edge.from == from &&
                             at.edge.to == to && at.edge.cost == v->costs[from][to]);
                rate = fmin(rate, at.edge.cost / wp_distance(v->nodes[from], v->nodes[to]));
                edge_count++;
            }
        }
    }
    bounds = node_count > 0 ? bounds : (wp_box){0};
    HOLDS(h, !wp_node_graph_next_edge(graph, &at) && graph->extremes.least_rate == rate);
    HOLDS(h, wp_map_node_count(map) == node_count && wp_map_edge_count(map) == edge_count);
    HOLDS(h, wp_points_equal(map->bounds.low, bounds.low) &&
                 wp_points_equal(map->bounds.high, bounds.high));
}

static void dijkstra(const version *v, uint32_t from, bool ignores_direction, double *costs)
{
    bool is_closed[MOST_NODES] = {0};
    for (uint32_t i = 0; i < MOST_NODES; i++) {
        costs[i] = i == from ? 0 : INFINITY;
    }
    for (uint32_t node = from, next = 0; node != UINT32_MAX; node = next) {
        is_closed[node] = true;
        next = UINT32_MAX;
        for (uint32_t i = 0; i < v->span; i++) {
            double cost =
                wp_min(v->costs[node][i], ignores_direction ? v->costs[i][node] : INFINITY);
            costs[i] = wp_min(costs[i], costs[node] + cost);
            if (!is_closed[i] && isfinite(costs[i]) &&
                (next == UINT32_MAX || costs[i] < costs[next])) {
                next = i;
            }
        }
    }
}

/* Whatever is asked, a fresh upload gives the very same path. */
static void check_like_fresh(history *h, const version *v, const wp_map *fresh,
                             wp_path_options options)
{
    options.partial = true;
    options.to.point.x += wp_random_below(&h->random, 2) * 0.5;
    wp_outcome outcome = search_run(h->search, fresh->source_space, &options, 50);
    wp_positions expected = h->search->path.points;
    h->search->path.points = (wp_positions){0};
    HOLDS(h, search_run(h->search, v->map->source_space, &options, 50) == outcome);
    HOLDS(h, outcome != WP_FOUND || h->search->path.points.count == expected.count);
    for (size_t i = 0; outcome == WP_FOUND && i < expected.count; i++) {
        HOLDS(h, wp_points_equal(expected.items[i].point, h->search->path.points.items[i].point));
    }
    WP_ARRAY_FREE(&expected);
}

static void check_searches(history *h, const version *v, uint32_t from)
{
    double costs[MOST_NODES];
    dijkstra(v, from, false, costs);
    wp_path_options options = wp_default_path_options();
    options.from.point = v->nodes[from];
    const wp_map *fresh = upload_model(h, v);
    check_map(h, v, fresh);
    for (int query = 0; query < 8; query++) {
        uint32_t to = wp_random_below(&h->random, v->span);
        options.to.point = v->nodes[exists(v, to) ? to : (to = from)];
        options.algorithm = (wp_algorithm)wp_random_below(&h->random, WP_ALGORITHM_JPS);
        options.direction = (wp_direction)wp_random_below(&h->random, 2);
        wp_outcome outcome = search_run(h->search, v->map->source_space, &options, 5);
        HOLDS(h, outcome == (isinf(costs[to]) ? WP_UNREACHABLE : WP_FOUND));
        HOLDS(h, outcome != WP_FOUND ||
                     (options.algorithm >= WP_ALGORITHM_BFS
                          ? !h->search->optimal && h->search->path.cost > costs[to] - 1e-9
                          : h->search->optimal && costs_agree(h->search->path.cost, costs[to])));
        if (query == 7 && wp_random_below(&h->random, 2)) {
            check_like_fresh(h, v, fresh, options);
        }
    }
    wp_map_release(fresh);
}

static void check_labels(const history *h, const version *v, const wp_space *space, uint32_t from)
{
    double costs[MOST_NODES];
    dijkstra(v, from, true, costs);
    uint32_t start_component =
        wp_locate(space, (wp_position){v->nodes[from]}, WP_ANY_COMPONENT).component;
    double size = 0;
    for (uint32_t i = 0; i < v->span; i++) {
        uint32_t place = (i * 37 + (uint32_t)h->seed) % 256;
        wp_location at =
            wp_locate(space, (wp_position){{place & 15, place >> 4}}, WP_ANY_COMPONENT);
        HOLDS(h, exists(v, i) ? at.ground == WP_GROUND_WALKABLE && at.index == i
                              : at.ground != WP_GROUND_WALKABLE);
        bool is_alike = exists(v, i) && at.component == start_component;
        HOLDS(h, isfinite(costs[i]) ? is_alike : space->has_stale_components || !is_alike);
        size += is_alike;
    }
    double total = 0;
    for (size_t i = 0; i < space->component_count; i++) {
        HOLDS(h, space->component_sizes[i] > 0);
        total += space->component_sizes[i];
    }
    HOLDS(h, space->has_stale_components || (space->component_sizes[start_component] == size &&
                                             total == (double)wp_map_node_count(v->map)));
}

static void check(history *h, const version *v, bool makes_exact)
{
    check_map(h, v, v->map);
    uint32_t from = wp_random_below(&h->random, v->span);
    const wp_space *space = v->map->source_space;
    if (makes_exact) {
        REQUIRE_OK(wp_space_exact(space, &space));
    }
    if (exists(v, from)) {
        check_labels(h, v, space, from);
        check_searches(h, v, from);
    }
}

static void live(history *h)
{
    begin(h, &h->versions[0]);
    for (uint32_t i = 1; i < VERSIONS; i++) {
        version *v = &h->versions[i];
        const version *from =
            wp_random_below(&h->random, 3) ? v - 1 : &h->versions[wp_random_below(&h->random, i)];
        *v = *from;
        wp_draft draft = draft_of(from->map);
        for (uint32_t left = wp_random_below(&h->random, i % 2 ? 4 : 120); left > 0; left--) {
            edit(h, v, &draft);
        }
        v->map = draft_finish(&draft);
        check(h, v, false);
        const wp_map *replayed = replay_difference((i % 3 ? from : h->versions)->map, v->map);
        check_map(h, v, replayed);
        wp_map_release(replayed);
    }
    for (size_t i = 0; i < VERSIONS; i++) {
        check(h, &h->versions[i], true);
        wp_map_release(h->versions[i].map);
    }
}

TEST(edited_graphs_and_their_forks_agree_with_a_model_and_with_dijkstra)
{
    history *h = calloc(1, sizeof *h);
    h->search = search_create(SIZE_MAX);
    for (h->seed = 0; h->seed < test_rounds(200); h->seed++) {
        h->is_directed = h->seed % 2;
        h->random.state = h->seed;
        h->versions[0].span = 0;
        live(h);
    }
    search_destroy(h->search);
    free(h);
}

/* Nodes along a line, joined in pairs. */
static wp_status upload_pairs(wp_map **map, uint32_t count)
{
    wp_description plan = {.kind = WP_MAP_GRAPH, .is_directed = true};
    bool has_memory = true;
    for (uint32_t i = 0; has_memory && i < count; i++) {
        has_memory = WP_PUSH(&plan.nodes, (wp_point){i, 0}) &&
                     (i % 2 == 0 || WP_PUSH(&plan.edges, (wp_network_edge){i - 1, i, 1}));
    }
    wp_status status = has_memory ? wp_map_create(map, &plan, &unlimited) : WP_NO_MEMORY;
    wp_description_free(&plan);
    return status;
}

TEST(a_graph_that_grows_an_edit_at_a_time_stays_small_and_connected)
{
    wp_map *first = NULL;
    REQUIRE_OK(upload_pairs(&first, 3000));
    const wp_map *map = first;
    for (uint32_t i = 2; i < 3000; i += 2) {
        size_t before = wp_ref_total_bytes();
        wp_draft draft = draft_of(map);
        REQUIRE_OK(wp_draft_add_edge(&draft, (wp_network_edge){i - 1, i, 1}));
        REQUIRE_OK(wp_draft_add_node(&draft, (wp_point){i, 1}));
        const wp_map *next = draft_finish(&draft);
        size_t added_bytes = wp_ref_total_bytes() - before;
        REQUIRE(i > 2 ||
                    (added_bytes < 12000 && added_bytes == wp_map_footprint(next).edited_bytes),
                "%zu bytes", added_bytes);
        wp_map_release(map);
        map = next;
        const wp_components *labels = &graph_of(map)->components;
        REQUIRE(wp_components_at(labels, 0) == wp_components_at(labels, i + 1) &&
                    !wp_components_need_compaction(labels),
                "edge %u", i);
        REQUIRE(graph_of(map)->index.tree_count < 8, "edge %u", i);
    }
    for (uint32_t i = 2; i < 3000; i += 2) {
        wp_location at = wp_locate(map->source_space, (wp_position){{i, 1}}, WP_ANY_COMPONENT);
        REQUIRE(at.ground == WP_GROUND_WALKABLE && at.index == 2999 + i / 2, "node at %u", i);
    }
    wp_map_release(map);
}

static wp_status edit_everything(wp_map **before, wp_draft *draft, const wp_map **after,
                                 wp_difference *difference)
{
    WP_TRY(upload_pairs(before, 40));
    WP_TRY(wp_draft_begin(draft, *before, SIZE_MAX));
    for (int i = 0; i < 40; i++) {
        WP_TRY(wp_draft_add_node(draft, (wp_point){i, 1}));
    }
    WP_TRY(wp_draft_add_edge(draft, (wp_network_edge){1, 2, 1}));
    WP_TRY(wp_draft_add_edge(draft, (wp_network_edge){1, 70, 1}));
    WP_TRY(wp_draft_remove_edge(draft, 4, 5));
    WP_TRY(wp_draft_remove_node(draft, 2));
    WP_TRY(wp_draft_finish(draft, after));
    const wp_space *exact = NULL;
    WP_TRY(wp_space_exact((*after)->source_space, &exact));
    return wp_difference_find(difference, *before, *after);
}

static wp_status edit_and_release(void)
{
    wp_map *before = NULL;
    const wp_map *after = NULL;
    wp_draft draft = {0};
    wp_difference difference = {0};
    wp_status status = edit_everything(&before, &draft, &after, &difference);
    wp_difference_free(&difference);
    wp_draft_free(&draft);
    wp_map_release(before);
    wp_map_release(after);
    return status;
}

TEST(no_failure_of_memory_while_editing_a_graph_leaks)
{
    EACH_FAILURE (round) {
        ATTEMPT(round, edit_and_release());
    }
}
