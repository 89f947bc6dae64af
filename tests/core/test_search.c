/* Steps, budgets and scratch memory. */
#include "grid/space.h"
#include "grid_world.h"
#include "harness.h"
#include "search/floods/flood.h"
#include "searching.h"

static wp_path_options across(const grid_world *world, wp_algorithm algorithm)
{
    wp_path_options options = wp_default_path_options();
    options.movement = world->movement;
    options.to.point = (wp_point){world->width - 1, world->height - 1};
    options.algorithm = algorithm;
    return options;
}

TEST(the_size_of_the_steps_does_not_change_the_answer)
{
    wp_search *whole = search_create(SIZE_MAX);
    wp_search *stepped = search_create(SIZE_MAX);
    for (uint64_t seed = 0; seed < 200; seed++) {
        grid_world world = grid_world_create(seed, (wp_diagonal)(seed % 4), false);
        wp_random random = {seed};
        wp_path_options options = across(&world, (wp_algorithm)(seed / 4 % 6));
        options.from.point = grid_world_pick(&world, &random);
        options.to.point = grid_world_pick(&world, &random);
        ck_assert_int_eq(search_run(whole, world.space, &options, INT64_MAX),
                         search_run(stepped, world.space, &options, 1));
        ck_assert_uint_eq(whole->expanded, stepped->expanded);
        ck_assert_uint_eq(whole->path.points.count, stepped->path.points.count);
        if (whole->outcome == WP_FOUND) {
            ck_assert_mem_eq(whole->path.points.items, stepped->path.points.items,
                             whole->path.points.count * sizeof(wp_position));
        }
        grid_world_destroy(&world);
    }
    search_destroy(whole);
    search_destroy(stepped);
}

TEST(astar_crosses_open_ground_without_exploring_equal_paths)
{
    grid_world world = grid_world_create_open(1500, 700);
    wp_search *search = search_create(SIZE_MAX);
    wp_path_options options = across(&world, WP_ALGORITHM_ASTAR);
    ck_assert_int_eq(search_run(search, world.space, &options, 1000), WP_FOUND);
    ck_assert_uint_lt(search->expanded, 1600);
    search_destroy(search);
    grid_world_destroy(&world);
}

TEST(a_short_search_on_a_vast_map_takes_little_memory)
{
    grid_world world = grid_world_create_open(4096, 4096);
    ck_assert_uint_lt(wp_ref_total_bytes(), 8 << 20);
    wp_search *search = search_create(SIZE_MAX);
    wp_path_options options = across(&world, WP_ALGORITHM_DIJKSTRA);
    options.from.point = (wp_point){4060, 4060};
    size_t before = wp_memory_held_bytes();
    ck_assert_int_eq(search_run(search, world.space, &options, 1000), WP_FOUND);
    ck_assert_uint_lt(wp_memory_held_bytes() - before, 1 << 20);
    search_destroy(search);
    grid_world_destroy(&world);
}

static const wp_goals *goals_of(const grid_world *world, wp_target target, double range)
{
    const wp_goals *goals = NULL;
    REQUIRE_OK(wp_goals_create(&goals, &(wp_goals_plan){&target, 1, range}, world->space));
    return goals;
}

TEST(a_flood_goes_no_further_than_its_budget_or_than_what_is_wanted)
{
    grid_world world = grid_world_create_open(4096, 4096);
    const wp_goals *source = goals_of(&world, (wp_target){{WP_SHAPE_POINT, {2000, 2000}}}, 0);
    wp_point near = {2030, 2000};
    wp_flood_options bounded[] = {
        {world.movement, WP_FORWARD, source, 30},
        {world.movement, WP_FORWARD, source, INFINITY, &(wp_position){near}, 1}};
    for (size_t i = 0; i < WP_COUNT(bounded); i++) {
        wp_flood *flood = NULL;
        wp_reading reading;
        REQUIRE_OK(world.space->methods->flood(world.space, &bounded[i], &flood));
        REQUIRE_OK(flood->methods->step(flood, (wp_budget){INT64_MAX, UINT64_MAX}));
        REQUIRE_OK(flood->methods->read(flood, (wp_position){near}, &reading));
        ck_assert(flood->is_done && reading.cost == 30);
        ck_assert_uint_lt(wp_ref_bytes(flood), 1 << 20);
        wp_flood_release(flood);
    }
    wp_ref_release(source);
    grid_world_destroy(&world);
}

TEST(a_terrain_is_sought_in_steps)
{
    grid_world world = grid_world_create_open(2000, 2000);
    wp_search *search = search_create(SIZE_MAX);
    wp_path_options options = across(&world, WP_ALGORITHM_AUTO);
    options.goals = goals_of(&world, (wp_target){.shape.terrain = 2, .is_terrain = true}, 1);
    REQUIRE_OK(wp_search_start(search, world.space, &options));
    REQUIRE_OK(wp_search_step(search, (wp_budget){64, UINT64_MAX}));
    ck_assert_int_eq(search->outcome, WP_SEARCHING);
    ck_assert_int_eq(search_run(search, world.space, &options, 64), WP_UNREACHABLE);
    ck_assert_uint_eq(search->expanded, 0);
    wp_ref_release(options.goals);
    search_destroy(search);
    grid_world_destroy(&world);
}

TEST(the_estimate_leads_straight_to_a_shape)
{
    grid_world world = grid_world_create_open(600, 600);
    wp_search *search = search_create(SIZE_MAX);
    wp_path_options options = across(&world, WP_ALGORITHM_AUTO);
    options.goals = goals_of(&world, (wp_target){{WP_SHAPE_RECT, {500, 200, 30, 30}}}, 0);
    ck_assert_int_eq(search_run(search, world.space, &options, 64), WP_FOUND);
    ck_assert_uint_lt(search->expanded, 600);
    options.algorithm = WP_ALGORITHM_JPS;
    ck_assert_int_eq(wp_search_start(search, world.space, &options), WP_NEEDS_PLAIN_QUERY);
    wp_ref_release(options.goals);
    search_destroy(search);
    grid_world_destroy(&world);
}

TEST(overlay_copies_little_and_keeps_to_its_budget)
{
    grid_world world = grid_world_create_open(4096, 4096);
    wp_shape shape = {WP_SHAPE_RECT, {100, 100, 5, 5}};
    wp_query_overlay overlay = {&shape, 1, .budget = 1000};
    wp_space *overlaid = NULL;
    size_t before = wp_memory_held_bytes();
    REQUIRE_OK(wp_grid_apply_overlay(&overlaid, world.space, &overlay));
    ck_assert_uint_lt(wp_memory_held_bytes() - before, 1 << 18);
    wp_space_release(overlaid);
    shape.numbers[2] = shape.numbers[3] = 200;
    ck_assert_int_eq(wp_grid_apply_overlay(&overlaid, world.space, &overlay), WP_OVER_BUDGET);
    grid_world_destroy(&world);
}

TEST(scans_count_against_the_budget)
{
    grid_world world = grid_world_create_open(3000, 3000);
    wp_search *search = search_create(SIZE_MAX);
    wp_path_options options = across(&world, WP_ALGORITHM_JPS);
    REQUIRE_OK(wp_search_start(search, world.space, &options));
    REQUIRE_OK(wp_search_step(search, (wp_budget){50, UINT64_MAX}));
    ck_assert_uint_eq(search->expanded, 1);
    search_destroy(search);
    grid_world_destroy(&world);
}

TEST(max_expansions_allows_exactly_that_many)
{
    grid_world world = grid_world_create_open(30, 1);
    wp_search *search = search_create(SIZE_MAX);
    wp_path_options options = across(&world, WP_ALGORITHM_ASTAR);
    options.max_expansions = 30;
    ck_assert_int_eq(search_run(search, world.space, &options, 7), WP_FOUND);
    options.max_expansions = 29;
    ck_assert_int_eq(search_run(search, world.space, &options, 7), WP_OVER_MAX_EXPANSIONS);
    ck_assert_uint_eq(search->expanded, 29);
    search_destroy(search);
    grid_world_destroy(&world);
}

TEST(searches_stop_at_the_pools_bound_and_give_their_share_back)
{
    grid_world world = grid_world_create_open(600, 600);
    wp_search *search = search_create(1 << 20);
    wp_search_pool *pool = search->pool;
    wp_path_options options = across(&world, WP_ALGORITHM_DIJKSTRA);
    wp_status status = wp_search_start(search, world.space, &options);
    while (status == WP_OK && search->outcome == WP_SEARCHING) {
        status = wp_search_step(search, (wp_budget){64, UINT64_MAX});
    }
    ck_assert_int_eq(status, WP_SCRATCH_FULL);
    wp_search_return(search);

    search = wp_search_borrow(pool);
    options.to.point = (wp_point){20, 20};
    ck_assert_int_eq(search_run(search, world.space, &options, 64), WP_FOUND);
    search_destroy(search);
    grid_world_destroy(&world);
}

TEST(a_build_can_be_cancelled)
{
    grid_world world = grid_world_create_open(50, 50);
    wp_space_key space_key = {.space = WP_SPACE_GRID};
    wp_cancel cancel = {true};
    wp_space *space = NULL;
    ck_assert_int_eq(wp_space_build(&space_key, world.map, NULL, &(wp_build){&cancel}, &space),
                     WP_CANCELLED);
    ck_assert_ptr_null(space);
    grid_world_destroy(&world);
}
