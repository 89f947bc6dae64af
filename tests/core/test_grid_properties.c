/* Every search on random grids, against plain Dijkstra. */
#include <math.h>
#include <stdlib.h>

#include "grid_world.h"
#include "harness.h"
#include "searching.h"

typedef struct trial {
    uint64_t seed;
    const grid_world *world;
    wp_search *search;
    wp_random random;
    wp_path_options options;
    double least_cost;
} trial;

#define QUERY_HOLDS(t, condition)                                                                  \
    REQUIRE(condition, "seed %llu, rule %d, algorithm %d, (%g, %g) to (%g, %g): %s",               \
            (unsigned long long)(t)->seed, (t)->options.movement.diagonal, (t)->options.algorithm, \
            (t)->options.from.point.x, (t)->options.from.point.y, (t)->options.to.point.x,         \
            (t)->options.to.point.y, #condition)

static void check_legal(const trial *t)
{
    const wp_path *path = &t->search->path;
    const wp_position *points = path->points.items;
    QUERY_HOLDS(t, wp_points_equal(points[0].point, t->options.from.point) &&
                       wp_points_equal(WP_LAST(&path->points).point, t->options.to.point));
    double cost = 0;
    double length = 0;
    for (size_t i = 1; i < path->points.count; i++) {
        cost += grid_world_step_cost(t->world, grid_world_cell(t->world, points[i - 1].point),
                                     grid_world_cell(t->world, points[i].point));
        length += wp_distance(points[i - 1].point, points[i].point);
    }
    QUERY_HOLDS(t, isfinite(cost) && costs_agree(cost, path->cost) &&
                       costs_agree(length, path->length));
}

static wp_outcome run(trial *t)
{
    wp_outcome outcome = search_run(t->search, t->world->space, &t->options, 1000);
    if (outcome == WP_FOUND) {
        check_legal(t);
        QUERY_HOLDS(t, !t->search->optimal || costs_agree(t->search->path.cost, t->least_cost));
    }
    return outcome;
}

static void check_optimal_methods(trial *t)
{
    static const wp_algorithm algorithms[] = {WP_ALGORITHM_AUTO, WP_ALGORITHM_ASTAR,
                                              WP_ALGORITHM_DIJKSTRA, WP_ALGORITHM_JPS};
    for (size_t i = 0; i < 2 * WP_COUNT(algorithms); i++) {
        t->options.algorithm = algorithms[i / 2];
        t->options.direction = i % 2 ? WP_BACKWARD : WP_FORWARD;
        if (t->options.algorithm == WP_ALGORITHM_JPS && !t->world->movement.prices.uniform) {
            QUERY_HOLDS(t, wp_search_start(t->search, t->world->space, &t->options) ==
                               WP_NEEDS_UNIFORM_COST);
        } else if (isfinite(t->least_cost)) {
            QUERY_HOLDS(t, run(t) == WP_FOUND && t->search->optimal);
        } else {
            QUERY_HOLDS(t, run(t) != WP_FOUND && t->search->expanded == 0);
        }
    }
}

/* Whatever the order, a path that exists is found, and within a budget that allows one. */
static void check_any_method(trial *t)
{
    static const double weights[] = {0, 0.5, 1, 1, 1.5, 20};
    wp_path_options *options = &t->options;
    uint32_t algorithm_count = WP_ALGORITHM_JPS + (uint32_t)t->world->movement.prices.uniform;
    options->algorithm = (wp_algorithm)wp_random_below(&t->random, algorithm_count);
    options->heuristic = (wp_heuristic)wp_random_below(&t->random, WP_HEURISTIC_TIGHTEST + 1);
    options->weight = weights[wp_random_below(&t->random, WP_COUNT(weights))];
    options->direction = WP_FORWARD;
    options->max_cost = INFINITY;
    QUERY_HOLDS(t, run(t) == WP_FOUND);
    options->max_cost = t->least_cost;
    QUERY_HOLDS(t, run(t) == WP_FOUND && costs_agree(t->search->path.cost, t->least_cost));
    options->max_cost = t->least_cost * (1 - 1e-6);
    QUERY_HOLDS(t, t->least_cost == 0 || run(t) == WP_OVER_MAX_COST);
}

static void check_worlds(wp_diagonal rule, bool priced)
{
    wp_search *search = search_create(SIZE_MAX);
    unsigned found_count = 0;
    unsigned rounds = test_rounds(250);
    for (uint64_t seed = 0; seed < rounds; seed++) {
        grid_world world = grid_world_create(seed, rule, priced);
        trial t = {.seed = seed, .world = &world, .search = search, .random = {~seed}};
        wp_point from = grid_world_pick(&world, &t.random);
        double *costs = grid_world_dijkstra(&world, from);
        for (int query = 0; query < 5; query++) {
            t.options = wp_default_path_options();
            t.options.movement = world.movement;
            t.options.from.point = from;
            t.options.to.point = grid_world_pick(&world, &t.random);
            t.least_cost =
                costs[(int)t.options.to.point.y * world.width + (int)t.options.to.point.x];
            check_optimal_methods(&t);
            if (isfinite(t.least_cost)) {
                check_any_method(&t);
                found_count++;
            }
        }
        free(costs);
        grid_world_destroy(&world);
    }
    search_destroy(search);
    /* The worlds must give both kinds of answer, or the test shows little. */
    ck_assert_uint_gt(found_count, 3ULL * rounds);
    ck_assert_uint_lt(found_count, 5ULL * rounds);
}

TEST(searches_agree_with_dijkstra_at_uniform_cost)
{
    for (int rule = WP_DIAGONAL_NEVER; rule <= WP_DIAGONAL_ALWAYS; rule++) {
        check_worlds((wp_diagonal)rule, false);
    }
}

TEST(searches_agree_with_dijkstra_on_priced_ground)
{
    for (int rule = WP_DIAGONAL_NEVER; rule <= WP_DIAGONAL_ALWAYS; rule++) {
        check_worlds((wp_diagonal)rule, true);
    }
}
