/* The landmark index under random combinations of options, against plain Dijkstra. */
#include <stdlib.h>

#include "failing.h"
#include "grid/space.h"
#include "grid_variety.h"
#include "harness.h"
#include "index/landmarks/alt_index.h"
#include "searching.h"

enum {
    MOST_SHAPES = 40
};

static const wp_index_budget usual_budget = {3000000000, 512 << 20};

typedef struct trial {
    uint64_t seed;
    grid_world world;
    wp_random random;
    wp_index *index;
    wp_search *search;
    wp_path_options options;
    unsigned indexed_count; /* of the paths that the index found */
} trial;

static uint32_t draw(trial *t, uint32_t count)
{
    return wp_random_below(&t->random, count);
}

static size_t cell_count(const grid_world *world)
{
    return (size_t)area_of(world);
}

static wp_status build(trial *t, wp_index_budget budget)
{
    const wp_space *exact = NULL;
    t->index = NULL;
    WP_TRY(wp_space_exact(t->world.space, &exact));
    WP_TRY(wp_landmark_index_build(&t->index, exact, &t->world.movement, &budget));
    t->options = wp_default_path_options();
    t->options.movement = t->world.movement;
    t->options.index = t->index;
    t->options.keeps_cells = true;
    return WP_OK;
}

/* Each step of the path is legal, and they add up to its cost. */
static void check_steps(const trial *t, int from, int to)
{
    const wp_path *path = &t->search->path;
    int at = grid_world_cell(&t->world, path->points.items[0].point);
    HOLDS(t, at == from);
    double cost = 0;
    for (size_t i = 1, link = 0; i < path->points.count; i++) {
        int next = grid_world_cell(&t->world, path->points.items[i].point);
        bool hops = link < path->links.count && path->links.items[link].point == i - 1;
        link += hops;
        cost += (hops ? grid_world_hop_cost : grid_world_step_cost)(&t->world, at, next);
        at = next;
    }
    HOLDS(t, at == to && costs_agree(cost, path->cost));
}

static wp_outcome run(trial *t)
{
    return search_run(t->search, t->world.space, &t->options, 1 + draw(t, 300));
}

static void check_query(trial *t, int from, int to, double least)
{
    const wp_search *search = t->search;
    t->options.from.point = grid_world_centre(&t->world, from);
    t->options.to.point = grid_world_centre(&t->world, to);
    t->options.max_cost = draw(t, 2) ? least : INFINITY;
    HOLDS(t, (run(t) == WP_FOUND) == isfinite(least));
    if (isinf(least)) {
        return;
    }
    HOLDS(t, search->optimal && costs_agree(search->path.cost, least));
    check_steps(t, from, to);
    t->indexed_count += search->is_indexed;
    if (least > 0 && draw(t, 4) == 0) {
        t->options.max_cost = least * (1 - 1e-8);
        HOLDS(t, run(t) == WP_OVER_MAX_COST);
    }
    if (t->world.frame.topology == WP_SQUARES && t->world.movement.diagonal_cost == WP_SQRT2 &&
        draw(t, 4) == 0) {
        t->options.smooth = true;
        t->options.max_cost = least;
        HOLDS(t, run(t) == WP_FOUND && !search->optimal);
        HOLDS(t, search->path.cost <= wp_cost_ceiling(least));
        t->options.smooth = false;
    }
}

static void check_queries(trial *t)
{
    int from = grid_variety_pick(&t->world, &t->random);
    int via = grid_variety_pick(&t->world, &t->random);
    wp_position via_point = {grid_world_centre(&t->world, via)};
    double *costs = grid_world_dijkstra(&t->world, grid_world_centre(&t->world, from));
    double *onward = grid_world_dijkstra(&t->world, via_point.point);
    t->options.via = &via_point;
    for (int i = 0; i < 24; i++) {
        int to = grid_variety_pick(&t->world, &t->random);
        t->options.via_count = i % 8 == 7;
        check_query(t, i % 2 && i % 8 != 7 ? via : from, to,
                    i % 8 == 7 ? costs[via] + onward[to] : (i % 2 ? onward : costs)[to]);
    }
    t->options.via = NULL;
    free(costs);
    free(onward);
}

/* Has the agent avoid some cells, or adds entry costs and stops to them. */
static void narrow(trial *t)
{
    grid_world *world = &t->world;
    const wp_grid *grid = (const wp_grid *)world->space;
    bool avoids = grid->size == 1 && draw(t, 2);
    world->entry_costs = world->entry_costs ? world->entry_costs
                                            : calloc(cell_count(world), sizeof *world->entry_costs);
    world->stops = world->stops ? world->stops : calloc(cell_count(world), sizeof *world->stops);
    wp_shape shapes[MOST_SHAPES];
    size_t count = 1 + draw(t, (uint32_t)fmin(MOST_SHAPES, 1 + (double)cell_count(world) / 10));
    for (size_t i = 0; i < count; i++) {
        int cell = grid_variety_pick(world, &t->random);
        wp_point centre = grid_world_centre(world, cell);
        shapes[i] = (wp_shape){WP_SHAPE_POINT, {centre.x, centre.y}};
        if (avoids) {
            world->prices[cell] = INFINITY;
        } else {
            world->entry_costs[cell] += shapes[i].cost = draw(t, 9);
            shapes[i].stops = draw(t, 3) == 0;
        }
        if (shapes[i].stops) {
            grid_world_stop_over(world, cell);
        }
    }
    wp_query_overlay overlay = {shapes,  avoids ? count : 0, shapes, avoids ? 0 : count, NULL,
                                SIZE_MAX};
    wp_space *old = world->space;
    REQUIRE_OK(wp_grid_apply_overlay(&world->space, old, &overlay));
    wp_space_release(old);
}

/* Squares every price above 1. */
static void raise_prices(trial *t, double *room)
{
    wp_prices *prices = &t->world.movement.prices;
    for (size_t i = 0; i < prices->count; i++) {
        room[i] = prices->of_terrain[i] * fmax(prices->of_terrain[i], 1);
    }
    for (size_t i = 0; i < cell_count(&t->world); i++) {
        t->world.prices[i] *= fmax(t->world.prices[i], 1);
    }
    *prices = wp_map_prices(t->world.map, room);
    t->options.movement.prices = *prices;
}

static void end_trial(trial *t)
{
    wp_search_end(t->search);
    wp_index_release(t->index);
    grid_world_destroy(&t->world);
}

static void run_trials(unsigned usual_rounds, bool has_variety, bool is_stricter)
{
    trial t = {.search = search_create(SIZE_MAX)};
    unsigned rounds = test_rounds(usual_rounds);
    for (; t.seed < rounds; t.seed++) {
        int from = 0;
        double prices[GRID_TERRAINS];
        t.random = (wp_random){~t.seed};
        t.world = has_variety ? grid_variety_create(t.seed, &from)
                              : grid_world_create(t.seed, (wp_diagonal)(t.seed % 4), true);
        wp_index_budget budget = {1000 + cell_count(&t.world) * (200 + draw(&t, 600)),
                                  usual_budget.bytes};
        wp_status status = build(&t, budget);
        HOLDS(&t, status == WP_OK || status == WP_NOT_INDEXED);
        if (status == WP_OK) {
            t.options.is_stricter = is_stricter;
            if (is_stricter && draw(&t, 3) == 0) {
                raise_prices(&t, prices);
            } else if (is_stricter) {
                narrow(&t);
            }
            check_queries(&t);
        }
        end_trial(&t);
    }
    search_destroy(t.search);
    ck_assert_uint_gt(t.indexed_count, rounds);
}

TEST(landmarks_agree_with_dijkstra_on_priced_squares)
{
    run_trials(100, false, false);
}

TEST(landmarks_agree_with_dijkstra_on_any_grid)
{
    run_trials(120, true, false);
}

TEST(landmarks_agree_with_dijkstra_on_stricter_grids)
{
    run_trials(120, true, true);
}

/* Only ends that are far apart are worth it. */
TEST(landmarks_guide_jumps_on_long_uniform_grids)
{
    trial t = {.search = search_create(SIZE_MAX)};
    for (unsigned count = 0; count < test_rounds(40); t.seed++) {
        t.world = grid_world_create(t.seed, (wp_diagonal)(t.seed % 4), false);
        t.index = NULL;
        if (t.world.width + t.world.height > 185 && t.world.space->component_count > 0) {
            REQUIRE_OK(
                build(&t, (wp_index_budget){cell_count(&t.world) * 400, usual_budget.bytes}));
            check_queries(&t);
            count++;
        }
        end_trial(&t);
    }
    search_destroy(t.search);
    ck_assert_uint_gt(t.indexed_count, 10);
}

/* The first priced world from this seed on that has so many open cells in one component. */
static trial large_trial(uint64_t seed, double cell_count)
{
    for (;; seed++) {
        grid_world world = grid_world_create(seed, WP_DIAGONAL_NO_CORNERS, true);
        if (world.space->component_count > 0 && world.space->component_sizes[0] >= cell_count &&
            world.space->component_sizes[0] < 2 * cell_count && world.movement.prices.most < 10) {
            return (trial){seed, world, {seed}, .search = search_create(SIZE_MAX)};
        }
        grid_world_destroy(&world);
    }
}

TEST(landmarks_spare_most_expansions)
{
    trial t = large_trial(0, 4000);
    REQUIRE_OK(build(&t, usual_budget));
    uint64_t expanded[2] = {0};
    for (int i = 0; i < 50; i++) {
        t.options.from.point = grid_world_pick(&t.world, &t.random);
        t.options.to.point = grid_world_pick(&t.world, &t.random);
        for (int is_indexed = 0; is_indexed < 2; is_indexed++) {
            t.options.index = is_indexed ? t.index : NULL;
            run(&t);
            expanded[is_indexed] += t.search->expanded;
        }
    }
    ck_assert_uint_lt(3 * expanded[true], expanded[false]);
    end_trial(&t);
    search_destroy(t.search);
}

TEST(landmarks_fit_their_budget_or_say_that_they_cannot)
{
    trial t = large_trial(0, 800);
    unsigned counts[2] = {0};
    for (size_t bytes = 1000; bytes < 1000000; bytes += bytes / 2) {
        size_t before = wp_memory_held_bytes();
        size_t declared = wp_ref_total_bytes();
        wp_status status = build(&t, (wp_index_budget){usual_budget.work, bytes});
        size_t held = wp_memory_held_bytes() - before;
        HOLDS(&t, (status == WP_OK || status == WP_OVER_BUDGET) && held <= bytes);
        HOLDS(&t, held <= wp_ref_total_bytes() - declared + 8192);
        counts[status == WP_OK]++;
        if (status == WP_OK) {
            check_queries(&t);
        }
        wp_index_release(t.index);
    }
    HOLDS(&t, counts[false] > 0 && counts[true] > 0);
    HOLDS(&t, build(&t, (wp_index_budget){10000, usual_budget.bytes}) == WP_OVER_BUDGET);
    wp_cancel cancel = {true};
    HOLDS(&t, build(&t, (wp_index_budget){usual_budget.work, usual_budget.bytes, &cancel}) ==
                  WP_CANCELLED);
    end_trial(&t);
    search_destroy(t.search);
}

static wp_status build_and_search(trial *t)
{
    WP_TRY(build(t, (wp_index_budget){cell_count(&t->world) * 200, usual_budget.bytes}));
    t->random = (wp_random){t->seed};
    for (int i = 0; i < 8; i++) {
        t->options.from.point = grid_world_pick(&t->world, &t->random);
        t->options.to.point = grid_world_pick(&t->world, &t->random);
        t->options.is_stricter = i % 2;
        WP_TRY(wp_search_start(t->search, t->world.space, &t->options));
        while (t->search->outcome == WP_SEARCHING) {
            WP_TRY(wp_search_step(t->search, (wp_budget){100, UINT64_MAX}));
        }
        WP_TRY(wp_search_trace(t->search, WP_DETAIL_CELLS));
    }
    return WP_OK;
}

TEST(landmarks_survive_each_allocation_failing)
{
    trial t = large_trial(0, 300);
    EACH_FAILURE (round) {
        ATTEMPT(round, build_and_search(&t));
        wp_index_release(t.index);
        search_destroy(t.search);
        t.search = search_create(SIZE_MAX);
    }
    grid_world_destroy(&t.world);
    search_destroy(t.search);
}
