/* Hub labels on random graphs, against Floyd and Warshall's table of all costs. */
#include "base/random.h"
#include "failing.h"
#include "harness.h"
#include "index/hub_labels/hub_labels.h"
#include "searching.h"

enum {
    MOST_NODES = 70,
    ENDS = 6,
    MOST_JOINS = 4
};

typedef struct sample {
    size_t count;
    double steps[MOST_NODES][MOST_NODES];
    double least[MOST_NODES][MOST_NODES];
    uint32_t firsts[MOST_NODES + 1];
    wp_edge edges[MOST_NODES * MOST_NODES];
    wp_csr_graph graph;
    wp_edge joins[2][ENDS][MOST_JOINS];
    size_t join_counts[2][ENDS];
} sample;

/* Small whole numbers, which tie and may be 0; or any, over twelve orders of magnitude. */
static double draw_cost(wp_random *random, uint64_t seed)
{
    return seed % 3 == 0   ? wp_random_below(random, 4)
           : seed % 3 == 1 ? 1 + wp_random_fraction(random)
                           : pow(10, 12 * wp_random_fraction(random) - 6);
}

static void draw_joins(sample *s, wp_random *random, uint64_t seed)
{
    for (int side = 0; side < 2; side++) {
        for (size_t end = 0; end < ENDS; end++) {
            s->join_counts[side][end] = s->count > 0 ? wp_random_below(random, MOST_JOINS + 1) : 0;
            for (size_t i = 0; i < s->join_counts[side][end]; i++) {
                s->joins[side][end][i] =
                    (wp_edge){wp_random_below(random, (uint32_t)s->count), draw_cost(random, seed)};
            }
        }
    }
}

static void draw(sample *s, uint64_t seed, uint32_t most_nodes)
{
    wp_random random = {seed};
    size_t count = s->count = wp_random_below(&random, most_nodes + 1);
    s->graph = (wp_csr_graph){count, s->firsts, s->edges, seed % 2 == 0};
    uint32_t degree = 1 + wp_random_below(&random, 8);
    for (size_t a = 0; a < count; a++) {
        s->firsts[a + 1] = s->firsts[a];
        for (size_t b = 0; b < count; b++) {
            bool is_edge = wp_random_below(&random, (uint32_t)count) < degree;
            s->steps[a][b] = b < a && !s->graph.is_directed ? s->steps[b][a]
                             : is_edge                      ? draw_cost(&random, seed)
                                                            : INFINITY;
            s->least[a][b] = a == b ? 0 : s->steps[a][b];
            if (isfinite(s->steps[a][b])) {
                s->edges[s->firsts[a + 1]++] = (wp_edge){(wp_node)b, s->steps[a][b]};
            }
        }
    }
    for (size_t by = 0; by < count; by++) {
        for (size_t a = 0; a < count; a++) {
            for (size_t b = 0; b < count; b++) {
                s->least[a][b] = wp_min(s->least[a][b], s->least[a][by] + s->least[by][b]);
            }
        }
    }
    draw_joins(s, &random, seed);
}

static double join_cost(const sample *s, wp_direction side, size_t end, size_t node)
{
    double least = INFINITY;
    for (size_t i = 0; i < s->join_counts[side][end]; i++) {
        wp_edge join = s->joins[side][end][i];
        least = join.node == node ? wp_min(least, join.cost) : least;
    }
    return least;
}

static double expected_cost(const sample *s, size_t source, size_t target)
{
    double least = INFINITY;
    for (size_t i = 0; i < s->join_counts[WP_FORWARD][source]; i++) {
        for (size_t j = 0; j < s->join_counts[WP_BACKWARD][target]; j++) {
            wp_edge a = s->joins[WP_FORWARD][source][i];
            wp_edge b = s->joins[WP_BACKWARD][target][j];
            least = wp_min(least, a.cost + s->least[a.node][b.node] + b.cost);
        }
    }
    return least;
}

static wp_status join_end(void *context, wp_direction side, size_t end, wp_joins *joins)
{
    const sample *s = context;
    for (size_t i = 0; i < s->join_counts[side][end]; i++) {
        WP_TRY_ALLOC(WP_PUSH(joins, s->joins[side][end][i]));
    }
    return WP_OK;
}

static wp_status check_pair(const sample *s, const wp_hubs *hubs, size_t source, size_t target,
                            wp_search *search)
{
    double expected = expected_cost(s, source, target);
    wp_hub_query query = {{s->joins[WP_FORWARD][source], s->joins[WP_BACKWARD][target]},
                          {s->join_counts[WP_FORWARD][source], s->join_counts[WP_BACKWARD][target]},
                          INFINITY};
    WP_TRY(wp_hubs_find(hubs, &query, search));
    const wp_node *chain = search->chain.items;
    size_t count = search->chain.count;
    double walked = count == 0 ? INFINITY
                               : join_cost(s, WP_FORWARD, source, chain[0]) +
                                     join_cost(s, WP_BACKWARD, target, chain[count - 1]);
    for (size_t i = 1; i < count; i++) {
        walked += s->steps[chain[i - 1]][chain[i]];
    }
    REQUIRE(costs_agree(query.cost, expected) && costs_agree(walked, expected), "%g and %g, not %g",
            query.cost, walked, expected);
    query.cost = expected * 0.999;
    WP_TRY(wp_hubs_find(hubs, &query, search));
    REQUIRE(search->chain.count == 0 && query.cost == expected * 0.999, "a known way was beaten");
    return WP_OK;
}

static wp_status check(sample *s, wp_index_budget budget, wp_search *search)
{
    wp_hubs *hubs = NULL;
    WP_TRY(wp_hubs_build(&hubs, &s->graph, &budget));
    double costs[ENDS * ENDS];
    wp_status status = wp_hubs_costs(hubs, join_end, s, ENDS, ENDS, costs);
    for (size_t i = 0; status == WP_OK && i < WP_COUNT(costs); i++) {
        REQUIRE(costs_agree(costs[i], expected_cost(s, i / ENDS, i % ENDS)), "cost %zu is wrong",
                i);
        status = check_pair(s, hubs, i / ENDS, i % ENDS, search);
    }
    wp_hubs_destroy(hubs);
    return status;
}

static sample drawn;

TEST(hubs_give_the_cheapest_way_between_any_joins)
{
    wp_search *search = search_create(SIZE_MAX);
    for (uint64_t seed = 0; seed < test_rounds(400); seed++) {
        draw(&drawn, seed, MOST_NODES);
        REQUIRE_OK(check(&drawn, ample, search));
    }
    search_destroy(search);
}

/* Where every node has a direct edge to every other, no hub covers anything. */
TEST(a_hopeless_build_gives_up_early)
{
    enum {
        COUNT = 600
    };
    static uint32_t firsts[COUNT + 1];
    static wp_edge edges[COUNT * COUNT];
    for (uint32_t i = 0; i < COUNT * COUNT; i++) {
        edges[i] = (wp_edge){i % COUNT, 1};
        firsts[i / COUNT + 1] = i + 1;
    }
    wp_hubs *hubs = NULL;
    wp_index_budget budget = {40000000, SIZE_MAX};
    ck_assert_int_eq(wp_hubs_build(&hubs, &(wp_csr_graph){COUNT, firsts, edges}, &budget),
                     WP_OVER_BUDGET);
    ck_assert_uint_gt(budget.work, 20000000);
}

TEST(hubs_survive_each_allocation_failing)
{
    for (uint64_t seed = 1; seed <= 6; seed++) {
        draw(&drawn, seed, 30);
        EACH_FAILURE (round) {
            wp_search *search = search_create(SIZE_MAX);
            ATTEMPT(round, check(&drawn, ample, search));
            search_destroy(search);
        }
    }
}
