/* The index of uploaded graphs, against Bellman and Ford's relaxing of a plain list of edges. */
#include "base/random.h"
#include "failing.h"
#include "graph/node_graph.h"
#include "harness.h"
#include "index/hub_labels/graph_index.h"
#include "searching.h"

enum {
    NODES = 40,
    EDGES = 70,
    LINKS = 4
};

typedef struct scene {
    uint64_t seed;
    wp_point nodes[NODES];
    wp_network_edge edges[EDGES + LINKS]; /* the links come last */
    bool are_directed[EDGES + LINKS];
    size_t count;
    wp_space *space;
    wp_path_options options;
    wp_search *search;
    size_t answer_counts[2]; /* online, and by the index */
} scene;

static void make_space(scene *s)
{
    wp_network_edges edges = {s->edges, s->count < EDGES ? s->count : EDGES};
    REQUIRE_OK(
        wp_node_graph_create(&s->space, &(wp_points){s->nodes, NODES}, &edges, s->seed % 2 == 0));
}

static void begin(scene *s)
{
    wp_random random = {s->seed};
    for (size_t i = 0; i < NODES; i++) {
        s->nodes[i] = (wp_point){(double)i, wp_random_below(&random, 40)};
    }
    s->count = s->seed % 3 == 0 ? EDGES + LINKS : EDGES;
    wp_link_plan *links = wp_ref_create(LINKS * sizeof *links, NULL);
    for (size_t i = 0; i < s->count; i++) {
        uint32_t from = wp_random_below(&random, NODES);
        uint32_t to = (from + 1 + wp_random_below(&random, i < EDGES ? 6 : NODES - 1)) % NODES;
        double cost = s->seed % 5 < 2 ? wp_random_below(&random, 3) : wp_random_fraction(&random);
        s->edges[i] = (wp_network_edge){from, to, cost};
        s->are_directed[i] = i < EDGES ? s->seed % 2 == 0 : wp_random_below(&random, 4) == 0;
        if (i >= EDGES) {
            links[i - EDGES] = (wp_link_plan){
                NULL, {{s->nodes[from]}, {s->nodes[to]}}, cost, WP_NO_TERRAIN, s->are_directed[i]};
        }
    }
    make_space(s);
    s->options = wp_default_path_options();
    if (s->count > EDGES) {
        REQUIRE_OK(
            wp_offmesh_links_create(&s->options.movement.offmesh_links, s->space, links, LINKS, 0));
    }
    wp_ref_release(links);
}

static void end(scene *s)
{
    wp_index_release(s->options.index);
    wp_ref_release(s->options.movement.offmesh_links);
    wp_space_release(s->space);
}

static wp_status build(scene *s)
{
    wp_index *index = NULL;
    wp_status status = wp_graph_index_build(&index, s->space, &s->options.movement,
                                            &(wp_index_budget){UINT64_MAX, SIZE_MAX});
    s->options.index = index;
    return status;
}

static void relax_all(const scene *s, size_t from, double *least)
{
    for (size_t i = 0; i < NODES; i++) {
        least[i] = i == from ? 0 : INFINITY;
    }
    for (size_t i = 0; i < NODES * s->count; i++) {
        wp_network_edge edge = s->edges[i % s->count];
        least[edge.to] = wp_min(least[edge.to], least[edge.from] + edge.cost);
        if (!s->are_directed[i % s->count]) {
            least[edge.from] = wp_min(least[edge.from], least[edge.to] + edge.cost);
        }
    }
}

static void check_query(scene *s, size_t from, size_t to, double expected)
{
    wp_search *search = s->search;
    wp_path_options options = s->options;
    options.from.point = s->nodes[from];
    options.to.point = s->nodes[to];
    HOLDS(s, search_run(search, s->space, &options, 9) ==
                 (isfinite(expected) ? WP_FOUND : WP_UNREACHABLE));
    if (isinf(expected)) {
        options.partial = true;
        search_run(search, s->space, &options, 9);
        wp_point nearest = WP_LAST(&search->path.points).point;
        options.index = NULL;
        search_run(search, s->space, &options, 9);
        HOLDS(s, wp_points_equal(nearest, WP_LAST(&search->path.points).point));
        return;
    }
    s->answer_counts[search->is_indexed]++;
    const wp_positions *points = &search->path.points;
    HOLDS(s, search->optimal && costs_agree(search->path.cost, expected));
    HOLDS(s, points->items[0].point.x == (double)from && WP_LAST(points).point.x == (double)to);
    bool is_visited[NODES] = {false};
    for (size_t i = 0; i < points->count; i++) {
        HOLDS(s, !is_visited[(size_t)points->items[i].point.x]);
        is_visited[(size_t)points->items[i].point.x] = true;
    }
    options.max_cost = expected * (1 - 1e-8);
    HOLDS(s, expected == 0 || search_run(search, s->space, &options, 9) == WP_OVER_MAX_COST);
}

static void check_all(scene *s, bool has_costs)
{
    wp_location ends[NODES];
    double costs[NODES * NODES];
    for (size_t i = 0; i < NODES; i++) {
        ends[i] = wp_locate(s->space, (wp_position){s->nodes[i]}, WP_ANY_COMPONENT);
    }
    const wp_index *index = s->options.index;
    REQUIRE_OK(index->methods->costs(index, ends, NODES, ends, NODES, costs));
    for (size_t from = s->seed % 8; from < NODES; from += 8) {
        double least[NODES];
        relax_all(s, from, least);
        for (size_t to = 0; to < NODES; to++) {
            double cost = costs[from * NODES + to];
            HOLDS(s, !has_costs || (isinf(least[to]) ? isinf(cost) : costs_agree(cost, least[to])));
            check_query(s, from, to, least[to]);
        }
    }
}

TEST(an_indexed_graph_has_the_least_costs_with_its_links)
{
    scene s = {.search = search_create(SIZE_MAX)};
    for (; s.seed < test_rounds(90); s.seed++) {
        begin(&s);
        REQUIRE_OK(build(&s));
        check_all(&s, true);
        end(&s);
    }
    ck_assert_uint_eq(s.answer_counts[0], 0);
    search_destroy(s.search);
}

TEST(an_index_serves_a_graph_that_has_lost_edges_or_has_dearer_ones)
{
    scene s = {.search = search_create(SIZE_MAX)};
    for (; s.seed < test_rounds(90); s.seed++) {
        begin(&s);
        REQUIRE_OK(build(&s));
        s.count -= s.count == EDGES ? 3 : 0;
        s.edges[0].cost += 0.25;
        s.edges[1].cost += 2;
        wp_space_release(s.space);
        make_space(&s);
        s.options.is_stricter = true;
        check_all(&s, false);
        end(&s);
    }
    ck_assert(s.answer_counts[0] > 1000 && s.answer_counts[1] > 1000);
    search_destroy(s.search);
}

static wp_status build_and_ask(scene *s)
{
    WP_TRY(build(s));
    s->options.from.point = s->nodes[0];
    s->options.to.point = s->nodes[NODES / 2];
    s->options.is_stricter = true;
    WP_TRY(wp_search_start(s->search, s->space, &s->options));
    WP_TRY(wp_search_step(s->search, (wp_budget){1, 1}));
    return wp_search_trace(s->search, WP_DETAIL_CELLS);
}

TEST(a_graph_index_survives_each_allocation_failing)
{
    for (scene s = {0}; s.seed < 4; s.seed++) {
        EACH_FAILURE (round) {
            begin(&s);
            s.search = search_create(SIZE_MAX);
            ATTEMPT(round, build_and_ask(&s));
            search_destroy(s.search);
            end(&s);
        }
    }
}
