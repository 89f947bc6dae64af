/* Goals, links and floods on meshes, against the oracle. */
#include <stdlib.h>

#include "failing.h"
#include "harness.h"
#include "mesh_errand.h"
#include "navmesh/query/locate.h"
#include "searching.h"

#define CLOSE 5e-5

enum {
    SAMPLES = 120
};

/* In the oracle's lengths. */
static double plain_cost(const errand *e, double cost)
{
    return cost / e->world->scale / e->world->options.movement.prices.least;
}

/* A goal on the line between two points, right by the border if that crosses it. */
static wp_point close_in(const errand *e, wp_point goal, wp_point other)
{
    for (int i = 0; i < 24; i++) {
        wp_point middle = wp_between(goal, other, 0.5);
        *(errand_shortfall(e, middle) == 0 ? &goal : &other) = middle;
    }
    return goal;
}

/* The cheapest of many goals: each is drawn near to the best so far, and less far each time. */
static double cheapest_sampled_goal(const errand *e)
{
    double least = errand_shortfall(e, e->from) == 0 ? 0 : INFINITY;
    wp_point best = e->from;
    for (size_t i = 0; least > 0 && i < SAMPLES; i++) {
        wp_point point =
            i < e->target_count ? e->targets[i].rings[0].points[0] : mesh_world_point(e->world);
        point =
            i > SAMPLES / 2 ? wp_between(best, point, pow(0.9, (double)i - SAMPLES / 2.0)) : point;
        if (errand_shortfall(e, point) == 0) {
            point = i < e->target_count ? point : close_in(e, point, mesh_world_point(e->world));
            double cost =
                plane_is_free(&e->world->plane, point) ? plane_cost_to(e->costs, point) : INFINITY;
            best = cost < least ? point : best;
            least = fmin(least, cost);
        }
    }
    return least;
}

/* The oracle's cost to a point that may be on a wall. NAN if it is in too sharp a nook to tell. */
static double cost_beside(const errand *e, wp_point point)
{
    double least = INFINITY;
    for (int turn = 0; turn < 24; turn++) {
        wp_point beside = {point.x + 1e-5 * cos(turn), point.y + 1e-5 * sin(turn)};
        least =
            fmin(least, plane_is_free(&e->world->plane, beside) ? plane_cost_to(e->costs, beside)
                                                                : INFINITY);
    }
    return isinf(least) ? NAN : least;
}

static void check_arrival(const errand *e, wp_search *search)
{
    mesh_world *world = e->world;
    wp_point end = errand_check_path(e, search);
    HOLDS(world, errand_shortfall(e, end) < world->tolerance);
    HOLDS(world, e->flees || errand_distance(e, search->target, end) < e->range + world->tolerance);
    wp_path_options again = world->options;
    again.from = WP_LAST(&search->path.points);
    HOLDS(world, search_run(search, e->space, &again, 9) == WP_FOUND && search->path.cost == 0);
}

/* Returns the cost, or INFINITY. */
static double run(const errand *e, wp_search *search)
{
    if (search_run(search, e->space, &e->world->options, 9) != WP_FOUND) {
        return INFINITY;
    }
    double cost = plain_cost(e, search->path.cost);
    check_arrival(e, search);
    return cost;
}

static void check_corridor(const errand *e, wp_search *search, double least)
{
    mesh_world *world = e->world;
    world->options.algorithm =
        (wp_algorithm)(WP_ALGORITHM_ASTAR + wp_random_below(&world->random, 4));
    world->options.smooth = wp_random_below(&world->random, 2);
    double cost = run(e, search);
    HOLDS(world, isinf(cost) == isinf(least) && cost >= least - CLOSE && !search->optimal);
    world->options.algorithm = WP_ALGORITHM_AUTO;
}

/* Follows a field from the start, and returns the cost that it gave there. A move that saves less
 * than its length is counted in `setbacks`, or fails the test if that is NULL. */
static double follow_field(const errand *e, double max_cost, unsigned *setbacks)
{
    const mesh_world *world = e->world;
    wp_flood *flood = NULL;
    REQUIRE_OK(errand_flood(e,
                            (wp_flood_options){.direction = WP_BACKWARD,
                                               .sources = world->options.goals,
                                               .max_cost = max_cost},
                            &flood));
    HOLDS(world, flood->is_exact == world->options.movement.prices.uniform);
    wp_point at = world->options.from.point;
    wp_reading reading = read_at(flood, at);
    double first = plain_cost(e, reading.cost);
    for (int moves = 0; isfinite(first) && !wp_points_equal(reading.next.point, at); moves++) {
        wp_point a = from_map(world, at);
        wp_point b = from_map(world, reading.next.point);
        wp_reading next = read_at(flood, reading.next.point);
        double saved = plain_cost(e, reading.cost - next.cost);
        bool is_clear = plane_is_clear(&world->plane, a, b);
        bool is_move = is_clear && saved > wp_distance(a, b) - CLOSE;
        for (const plane_link *link = e->links; link < e->links + e->link_count; link++) {
            is_move |= wp_distance(link->from, a) + wp_distance(link->to, b) < 1e-6 &&
                       saved > link->cost - CLOSE;
        }
        HOLDS(world, (is_move || (setbacks && is_clear && saved > 0)) && moves < 200);
        if (!is_move) {
            ++*setbacks;
        }
        at = reading.next.point;
        reading = next;
    }
    HOLDS(world, isinf(first) || errand_shortfall(e, from_map(world, at)) < world->tolerance);
    wp_flood_release(flood);
    return first;
}

static bool are_close(double a, double b, double tolerance)
{
    return a == b || fabs(a - b) < tolerance;
}

static void check_budget(const errand *e, wp_search *search, double least)
{
    wp_path_options *options = &e->world->options;
    options->smooth = false;
    search_run(search, e->space, options, 100);
    options->max_cost = search->path.cost;
    HOLDS(e->world, are_close(run(e, search), least, 1e-7));
    HOLDS(e->world, are_close(follow_field(e, options->max_cost * (1 + 1e-6), NULL), least,
                              10 * e->world->tolerance));
    options->max_cost *= 0.999;
    HOLDS(e->world, search_run(search, e->space, options, 9) == WP_OVER_MAX_COST);
    HOLDS(e->world, isinf(follow_field(e, options->max_cost, NULL)));
}

TEST(no_goal_is_cheaper_than_the_one_found_and_every_method_agrees)
{
    wp_search *search = search_create(SIZE_MAX);
    unsigned counts[3] = {0};
    for (uint64_t seed = 0; seed < test_rounds(800); seed++) {
        errand e;
        if (!errand_create(&e, seed, false)) {
            continue;
        }
        mesh_world *world = e.world;
        if (search_run(search, e.space, &world->options, 9) == WP_FOUND) {
            double beside = cost_beside(&e, errand_check_path(&e, search));
            HOLDS(world, search->optimal && !(plain_cost(&e, search->path.cost) < beside - CLOSE));
            counts[2] += search->path.links.count > 0;
        }
        double least = run(&e, search);
        HOLDS(world, least <= cheapest_sampled_goal(&e) + CLOSE);
        HOLDS(world, are_close(follow_field(&e, INFINITY, NULL), least, 10 * world->tolerance));
        check_corridor(&e, search, least);
        if (isfinite(least) && least > 0.01) {
            check_budget(&e, search, least);
        }
        counts[isfinite(least) && least > 0]++;
        errand_destroy(&e);
    }
    search_destroy(search);
    ck_assert(counts[0] > 100 && counts[1] > 300 && counts[2] > 30);
}

TEST(over_priced_regions_a_goal_is_found_just_when_there_is_one)
{
    wp_search *search = search_create(SIZE_MAX);
    unsigned setbacks = 0;
    for (uint64_t seed = 0; seed < test_rounds(400); seed++) {
        errand e;
        if (errand_create(&e, seed, true)) {
            wp_path_options level = e.world->options;
            level.movement.prices = wp_map_prices(e.world->map, (double[]){1, INFINITY, 1});
            bool is_found = search_run(search, e.space, &level, 100) == WP_FOUND;
            double least = is_found ? plain_cost(&e, search->path.cost) : INFINITY;
            check_corridor(&e, search, least);
            double cost = follow_field(&e, INFINITY, &setbacks);
            HOLDS(e.world, isfinite(cost) == is_found && cost >= least - CLOSE);
            errand_destroy(&e);
        }
    }
    search_destroy(search);
    /* A way is pulled taut greedily, so once in a while it comes out worse from further on. */
    ck_assert_uint_le(setbacks, test_rounds(400) / 700);
}

static void check_partial(const errand *e, wp_search *search, double budget)
{
    mesh_world *world = e->world;
    wp_outcome outcome = search_run(search, e->space, &world->options, 9);
    wp_point end = errand_check_path(e, search);
    double cost = plain_cost(e, search->path.cost);
    double shortfall = errand_shortfall(e, end);
    HOLDS(world, cost < budget + 1e-6 && (outcome != WP_FOUND || shortfall < world->tolerance));

    HOLDS(
        world,
        wp_navmesh_locate(e->space, WP_LAST(&search->path.points).point, WP_ANY_COMPONENT).ground ==
            WP_GROUND_WALKABLE);
    /* The oracle's swamp goes on under the walls, where the mesh has none to be near to. */
    if (world->options.goals->targets[0].is_terrain) {
        return;
    }
    HOLDS(world, shortfall < errand_shortfall(e, e->from) + CLOSE);
    bool is_exact = search->optimal
                        ? !e->flees || (e->target_count == 1 && e->targets[0].rings[0].count == 1)
                        : isinf(budget) && !e->flees;
    for (int i = 0; is_exact && i < SAMPLES; i++) {
        wp_point point = wp_between(end, mesh_world_point(world), i % 2 ? 1 : 0.05);
        if (plane_is_free(&world->plane, point) && errand_shortfall(e, point) < shortfall - CLOSE) {
            HOLDS(world, plane_cost_to(e->costs, point) >= budget);
        }
    }
}

static void check_partial_paths(uint64_t seed, wp_search *search)
{
    errand e;
    if (errand_create(&e, seed, false)) {
        wp_path_options *options = &e.world->options;
        double budget =
            wp_random_below(&e.world->random, 2) ? INFINITY : whole(&e.world->random, 0, 8);
        options->partial = true;
        options->max_cost = budget * e.world->scale * options->movement.prices.least;
        check_partial(&e, search, budget);
        options->algorithm = (wp_algorithm)(WP_ALGORITHM_ASTAR + seed % 4);
        check_partial(&e, search, budget);
        errand_destroy(&e);
    }
}

TEST(no_place_within_the_budget_is_nearer_than_a_partial_path_gets)
{
    wp_search *search = search_create(SIZE_MAX);
    /* In the first, a wall is in the way of the nearest target, and not of the next. */
    for (uint64_t seed = 1123; seed < 1123 + test_rounds(500); seed++) {
        check_partial_paths(seed, search);
    }
    search_destroy(search);
}

TEST(a_second_look_from_the_last_turn_keeps_a_path_within_its_budget)
{
    wp_search *search = search_create(SIZE_MAX);
    check_partial_paths(4472, search);
    search_destroy(search);
}

/* Each polygon is listed with no more than the cost of a point in it, and comes of some move. */
static void check_list(const errand *e, const wp_flood *flood)
{
    wp_reaches reaches = {0};
    wp_indices moves = {0};
    REQUIRE_OK(flood->methods->list(flood, &reaches));
    for (size_t i = 0; i < reaches.count; i++) {
        HOLDS(e->world,
              reaches.items[i].cost <= read_at(flood, reaches.items[i].point).cost * (1 + 1e-9));
        REQUIRE_OK(flood->methods->moves(flood, reaches.items[i].index, &moves));
    }
    for (size_t i = 0; i < reaches.count; i++) {
        bool is_moved_to = reaches.items[i].cost == 0;
        for (size_t j = 0; j < moves.count; j++) {
            is_moved_to |= moves.items[j] == reaches.items[i].index;
        }
        HOLDS(e->world, is_moved_to);
    }
    HOLDS(e->world, reaches.count > 0);
    WP_ARRAY_FREE(&reaches);
    WP_ARRAY_FREE(&moves);
}

static void check_legs(const errand *e, wp_search *search, wp_point via, wp_point to)
{
    mesh_world *world = e->world;
    wp_path_options options = world->options;
    wp_position mapped = {to_map(world, via)};
    options.goals = NULL;
    options.via = &mapped;
    options.via_count = 1;
    options.to.point = to_map(world, to);
    plane_costs *onward = plane_spread(&world->plane, via, e->links, e->link_count, HAIR);
    double expected = plane_cost_to(e->costs, via) + plane_cost_to(onward, to);
    free(onward);
    HOLDS(world, (search_run(search, e->space, &options, 9) == WP_FOUND) == isfinite(expected));
    if (isfinite(expected)) {
        errand_check_path(e, search);
        HOLDS(world, wp_points_equal(WP_LAST(&search->path.points).point, options.to.point));
        HOLDS(world, are_close(plain_cost(e, search->path.cost), expected, CLOSE));
    }
}

TEST(forward_floods_and_legs_cost_what_the_oracle_does)
{
    enum {
        POINTS = 6
    };
    wp_search *search = search_create(SIZE_MAX);
    for (uint64_t seed = 0; seed < test_rounds(300); seed++) {
        errand e;
        if (!errand_create(&e, seed, false)) {
            continue;
        }
        mesh_world *world = e.world;
        wp_point points[POINTS];
        wp_position wanted[POINTS];
        for (size_t i = 0; i < POINTS; i++) {
            points[i] = mesh_world_free_point(world, 0.01, &points[i]) ? points[i] : e.from;
            wanted[i] = (wp_position){to_map(world, points[i])};
        }
        wp_target source = {
            {WP_SHAPE_POINT, {world->options.from.point.x, world->options.from.point.y}}};
        wp_flood_options options = {
            .max_cost = INFINITY, .wanted = wanted, .wanted_count = seed % 7 < 3 ? 0 : POINTS};
        REQUIRE_OK(wp_goals_create(&options.sources, &(wp_goals_plan){&source, 1}, e.space));
        wp_flood *flood = NULL;
        REQUIRE_OK(errand_flood(&e, options, &flood));
        for (size_t i = 0; i < POINTS; i++) {
            HOLDS(world, are_close(plain_cost(&e, read_at(flood, wanted[i].point).cost),
                                   plane_cost_to(e.costs, points[i]), CLOSE));
        }
        if (options.wanted_count == 0) {
            check_list(&e, flood);
        }
        check_legs(&e, search, points[0], points[1]);
        wp_flood_release(flood);
        wp_ref_release(options.sources);
        errand_destroy(&e);
    }
    search_destroy(search);
}

/* With an observer, and a trace after each step, as a stream has. */
static wp_status stream(const errand *e, wp_search *search, wp_observer *observer)
{
    WP_TRY(wp_search_start(search, e->space, &e->world->options));
    search->observer = observer;
    while (search->outcome == WP_SEARCHING) {
        WP_TRY(wp_search_trace(search, WP_DETAIL_TURNS));
        errand_check_path(e, search);
        WP_TRY(wp_search_step(search, (wp_budget){1000, 1 + 3 * search->expanded}));
    }
    HOLDS(e->world, observer->closed.count == search->expanded);
    return wp_search_trace(search, WP_DETAIL_CELLS);
}

static wp_status stream_and_flood(const errand *e, wp_search_pool *pool)
{
    wp_observer observer = {0};
    wp_search *search = wp_search_borrow(pool);
    wp_status status = search ? stream(e, search, &observer) : WP_NO_MEMORY;
    wp_search_return(search);
    WP_ARRAY_FREE(&observer.closed);
    WP_ARRAY_FREE(&observer.opened);
    WP_TRY(status);
    wp_flood *flood = NULL;
    WP_TRY(errand_flood(e,
                        (wp_flood_options){.direction = WP_BACKWARD,
                                           .sources = e->world->options.goals,
                                           .max_cost = INFINITY,
                                           .wanted = &e->world->options.from,
                                           .wanted_count = 1},
                        &flood));
    wp_flood_release(flood);
    return WP_OK;
}

TEST(streams_and_floods_that_run_out_of_memory_say_so_and_leak_nothing)
{
    for (uint64_t seed = 0; seed < test_rounds(24); seed++) {
        errand e;
        if (!errand_create(&e, seed, seed % 3 == 0)) {
            continue;
        }
        e.world->options.partial = seed % 4 == 1;
        EACH_FAILURE (round) {
            wp_search_pool *pool = wp_search_pool_create(1, SIZE_MAX);
            ATTEMPT(round, stream_and_flood(&e, pool));
            wp_search_pool_destroy(pool);
        }
        errand_destroy(&e);
    }
}
