/* The index of uniform grids, against the plain Dijkstra. */
#include <stdlib.h>

#include "failing.h"
#include "grid/space.h"
#include "grid_variety.h"
#include "harness.h"
#include "index/subgoals/grid_index.h"
#include "searching.h"

enum {
    GOALS = 12
};

typedef struct trial {
    uint64_t seed;
    wp_random random;
    grid_world world;
    wp_index *index;
    bool is_stricter;
    wp_search *search;
    size_t indexed_count;
    size_t online_count;
} trial;

static wp_path_options options_for(const trial *t, int from, int to)
{
    wp_path_options options = wp_default_path_options();
    options.movement = t->world.movement;
    options.from.point = grid_world_centre(&t->world, from);
    options.to.point = grid_world_centre(&t->world, to);
    options.index = t->index;
    options.is_stricter = t->is_stricter;
    return options;
}

static void check_cells(const trial *t, int from, int to, double expected)
{
    const wp_path *path = &t->search->path;
    int at = grid_world_cell(&t->world, path->points.items[0].point);
    HOLDS(t, at == from);
    double walked = 0;
    for (size_t i = 1; i < path->points.count; i++) {
        int next = grid_world_cell(&t->world, path->points.items[i].point);
        HOLDS(t, i == 1 || !t->world.stops || !t->world.stops[at]);
        walked += grid_world_step_cost(&t->world, at, next);
        at = next;
    }
    HOLDS(t, at == to && isfinite(walked) && costs_agree(walked, expected));
    HOLDS(t, costs_agree(path->cost, expected) && t->search->optimal);
}

static void check_query(trial *t, int from, int to, double expected)
{
    wp_search *search = t->search;
    wp_path_options options = options_for(t, from, to);
    wp_outcome outcome = search_run(search, t->world.space, &options, 50);
    HOLDS(t, (outcome == WP_FOUND) == isfinite(expected));
    if (outcome != WP_FOUND) {
        return;
    }
    HOLDS(t, search->is_indexed || t->is_stricter);
    *(search->is_indexed ? &t->indexed_count : &t->online_count) += 1;
    check_cells(t, from, to, expected);
    options.max_cost = search->path.cost;
    HOLDS(t, search_run(search, t->world.space, &options, 50) == WP_FOUND);
    options.max_cost = expected * (1 - 1e-8);
    HOLDS(t, expected == 0 || search_run(search, t->world.space, &options, 50) == WP_OVER_MAX_COST);
}

static void check_from(trial *t, int from)
{
    double *least = grid_world_dijkstra(&t->world, grid_world_centre(&t->world, from));
    for (int i = 0; i < GOALS && isfinite(t->world.prices[from]); i++) {
        int to = grid_variety_pick(&t->world, &t->random);
        check_query(t, from, to, least[to]);
    }
    free(least);
}

static void check_costs(trial *t)
{
    const wp_space *space = t->world.space;
    wp_location ends[GOALS];
    size_t count = 0;
    for (size_t i = 0; i < GOALS; i++) {
        ends[count] = wp_locate(space, (wp_position){grid_world_pick(&t->world, &t->random)},
                                WP_ANY_COMPONENT);
        count += ends[count].ground == WP_GROUND_WALKABLE;
    }
    double costs[GOALS * GOALS];
    REQUIRE_OK(t->index->methods->costs(t->index, ends, count / 4, ends, count, costs));
    for (size_t i = 0; i < count / 4; i++) {
        double *least = grid_world_dijkstra(&t->world, ends[i].point);
        for (size_t j = 0; j < count; j++) {
            double expected = least[grid_world_cell(&t->world, ends[j].point)];
            double cost = costs[i * count + j];
            HOLDS(t, isinf(expected) ? isinf(cost) : costs_agree(cost, expected));
        }
        free(least);
    }
}

static void end_round(trial *t)
{
    wp_search_end(t->search);
    wp_index_release(t->index);
    t->index = NULL;
    grid_world_destroy(&t->world);
}

TEST(an_indexed_grid_has_the_least_costs_under_every_rule)
{
    trial t = {.search = search_create(SIZE_MAX)};
    for (; t.seed < test_rounds(160); t.seed++) {
        t.world = grid_world_create(t.seed, (wp_diagonal)(t.seed % 4), false);
        REQUIRE_OK(wp_grid_index_build(&t.index, t.world.space, &t.world.movement, &ample));
        for (int i = 0; i < 3; i++) {
            check_from(&t, grid_variety_pick(&t.world, &t.random));
        }
        check_costs(&t);
        end_round(&t);
    }
    search_destroy(t.search);
}

/* Of the world's map with nothing laid over it, and all its ground at the least price. */
static void index_looser_grid(trial *t)
{
    const wp_grid *grid = (const wp_grid *)t->world.space;
    wp_movement movement = t->world.movement;
    bool open[WP_MAX_TERRAINS];
    double prices[GRID_TERRAINS];
    for (size_t i = 0; i < GRID_TERRAINS; i++) {
        open[i] = isfinite(movement.prices.of_terrain[i]);
        prices[i] = open[i] ? movement.prices.least : INFINITY;
    }
    movement.prices =
        (wp_prices){prices, movement.prices.least, movement.prices.least, true, GRID_TERRAINS};
    movement.diagonal = t->seed % 5 == 0 ? WP_DIAGONAL_ALWAYS : movement.diagonal;
    wp_grid_plan plan = {
        wp_cells_share(&grid->cells),           true, grid->frame, open, grid->size,
        movement.diagonal == WP_DIAGONAL_ALWAYS};
    wp_space *space = NULL;
    REQUIRE_OK(wp_grid_create(&space, &plan, NULL));
    REQUIRE_OK(wp_grid_index_build(&t->index, space, &movement, &ample));
    wp_space_release(space);
}

TEST(an_index_serves_stricter_grids_of_any_frame_and_size)
{
    trial t = {.search = search_create(SIZE_MAX), .is_stricter = true};
    for (; t.seed < test_rounds(400); t.seed++) {
        int from = 0;
        t.world = grid_variety_create(t.seed, &from);
        if (t.world.frame.topology != WP_SQUARES || t.world.movement.offmesh_links) {
            HOLDS(&t, wp_grid_index_build(&t.index, t.world.space, &t.world.movement, &ample) ==
                          WP_NOT_INDEXED);
        } else {
            index_looser_grid(&t);
            check_from(&t, from);
        }
        end_round(&t);
    }
    ck_assert_uint_gt(t.indexed_count, t.online_count);
    ck_assert_uint_gt(t.online_count, 50);
    search_destroy(t.search);
}

TEST(a_priced_grid_is_not_indexed)
{
    grid_world world = grid_world_create(3, WP_DIAGONAL_NO_CORNERS, true);
    wp_index *index = NULL;
    ck_assert(!world.movement.prices.uniform);
    ck_assert_int_eq(wp_grid_index_build(&index, world.space, &world.movement, &ample),
                     WP_NOT_INDEXED);
    grid_world_destroy(&world);
}

TEST(an_indexed_path_is_smoothed_and_then_held_to_its_budget)
{
    trial t = {.search = search_create(SIZE_MAX)};
    size_t shortened_count = 0;
    for (; t.seed < test_rounds(100); t.seed++) {
        t.world = grid_world_create(t.seed, (wp_diagonal)(t.seed % 4), false);
        t.world.movement.diagonal_cost = WP_SQRT2;
        REQUIRE_OK(wp_grid_index_build(&t.index, t.world.space, &t.world.movement, &ample));
        int from = grid_variety_pick(&t.world, &t.random);
        wp_path_options options = options_for(&t, from, grid_variety_pick(&t.world, &t.random));
        if (search_run(t.search, t.world.space, &options, 50) == WP_FOUND) {
            double rough = t.search->path.cost;
            options.smooth = true;
            HOLDS(&t, search_run(t.search, t.world.space, &options, 50) == WP_FOUND);
            options.max_cost = t.search->path.cost;
            HOLDS(&t, t.search->is_indexed && !t.search->optimal);
            HOLDS(&t, options.max_cost <= wp_cost_ceiling(rough));
            HOLDS(&t, search_run(t.search, t.world.space, &options, 50) == WP_FOUND);
            shortened_count += options.max_cost < 0.99 * rough;
        }
        end_round(&t);
    }
    ck_assert_uint_gt(shortened_count, 10);
    search_destroy(t.search);
}

/* Whatever it is allowed, a build either gives right answers within that or gives up. */
TEST(a_grid_build_keeps_to_its_budget)
{
    trial t = {.search = search_create(SIZE_MAX)};
    size_t refused_count = 0;
    for (; t.seed < test_rounds(100); t.seed++) {
        t.world = grid_world_create(t.seed, (wp_diagonal)(t.seed % 4), false);
        size_t amount = (size_t)pow(2, 10 + 12 * wp_random_fraction(&t.random));
        wp_index_budget budget = {t.seed % 3 == 0 ? amount : UINT64_MAX,
                                  t.seed % 3 == 0 ? SIZE_MAX : amount};
        size_t before = wp_ref_total_bytes();
        wp_status status = wp_grid_index_build(&t.index, t.world.space, &t.world.movement, &budget);
        HOLDS(&t, status == WP_OK || status == WP_OVER_BUDGET);
        refused_count += status != WP_OK;
        if (status == WP_OK) {
            HOLDS(&t, wp_ref_total_bytes() - before - wp_ref_bytes(t.index) <= budget.bytes);
            check_from(&t, grid_variety_pick(&t.world, &t.random));
            check_costs(&t);
        }
        end_round(&t);
    }
    ck_assert(refused_count > t.seed / 10 && refused_count < t.seed * 9 / 10);
    search_destroy(t.search);
}

TEST(a_grid_build_can_be_cancelled)
{
    grid_world world = grid_world_create_open(50, 50);
    wp_cancel cancel = {true};
    wp_index *index = NULL;
    wp_index_budget budget = {UINT64_MAX, SIZE_MAX, &cancel};
    ck_assert_int_eq(wp_grid_index_build(&index, world.space, &world.movement, &budget),
                     WP_CANCELLED);
    grid_world_destroy(&world);
}

static wp_status build_and_ask(trial *t, int from, int to)
{
    WP_TRY(wp_grid_index_build(&t->index, t->world.space, &t->world.movement, &ample));
    HOLDS(t, t->index);
    wp_path_options options = options_for(t, from, to);
    WP_TRY(wp_search_start(t->search, t->world.space, &options));
    WP_TRY(wp_search_step(t->search, (wp_budget){1, 1}));
    WP_TRY(wp_search_trace(t->search, WP_DETAIL_CELLS));
    double cost = 0;
    return t->search->outcome == WP_FOUND ? t->index->methods->costs(t->index, &t->search->start, 1,
                                                                     &t->search->goal, 1, &cost)
                                          : WP_OK;
}

TEST(a_grid_index_survives_each_allocation_failing)
{
    trial t = {0};
    for (size_t failures = 0; failures < 1000; t.seed++) {
        t.world = grid_world_create(t.seed, (wp_diagonal)(t.seed % 4), false);
        int from = grid_variety_pick(&t.world, &t.random);
        int to = grid_variety_pick(&t.world, &t.random);
        EACH_FAILURE (round) {
            if (t.world.width * t.world.height >= 600) {
                break;
            }
            failures++;
            t.search = search_create(SIZE_MAX);
            ATTEMPT(round, build_and_ask(&t, from, to));
            search_destroy(t.search);
            wp_index_release(t.index);
            t.index = NULL;
        }
        grid_world_destroy(&t.world);
    }
}
