/* A mesh as one query has it: with shapes to avoid, in world units, with terrains to reach, or with
 * an end that two areas share. */
#include "failing.h"
#include "harness.h"
#include "mesh_scene.h"
#include "searching.h"

enum {
    MOST_AVOIDED = 3
};

static wp_space_key space_key_of(const mesh_world *world, double radius)
{
    wp_space_key space_key = {WP_SPACE_MESH, .radius = radius * world->scale};
    wp_space_key_complete(&space_key, world->map, &world->options.movement);
    return space_key;
}

/* The oracle gains the shapes too. */
static size_t draw_avoided(mesh_world *world, wp_shape *shapes, wp_arena *arena)
{
    size_t count = 1 + wp_random_below(&world->random, MOST_AVOIDED);
    for (size_t i = 0; i < count; i++) {
        plane_ring ring = scribble(&world->random, 3, 8);
        shapes[i] = shape_of(world, &ring, 1, arena);
        world->plane.rings[world->plane.ring_count++] = ring;
    }
    plane_find_walls(&world->plane);
    return count;
}

static bool is_roomy(const plane *p, wp_point point, double radius)
{
    return plane_is_free(p, point) && plane_clearance(p, point, point) > 1.05 * radius + 1e-3;
}

TEST(avoided_shapes_are_obstacles)
{
    wp_search *search = search_create(SIZE_MAX);
    unsigned found_count = 0;
    for (uint64_t seed = 0; seed < test_rounds(400); seed++) {
        scene s = scene_create(seed, (scene_kind)(seed / 6 % 3));
        mesh_world *world = s.world;
        double radius = seed % 4 == 0 ? 0.4 : 0;
        wp_point from = mesh_world_point(world);
        wp_shape shapes[MOST_AVOIDED];
        wp_arena arena = {0};
        wp_query_overlay overlay = {shapes, draw_avoided(world, shapes, &arena),
                                    .budget = SIZE_MAX};
        wp_space_key space_key = space_key_of(world, radius);
        wp_space *mesh = mesh_world_build(world, radius);
        wp_space *overlaid = NULL;
        HOLDS(world, wp_navmesh_avoid(&overlaid, &space_key, world->map, mesh, &overlay,
                                      &unlimited) == WP_OK);
        HOLDS(world, overlaid == mesh || overlaid->has_stale_components);
        wp_point to;
        if (s.has_oracle && is_roomy(&world->plane, from, radius) &&
            mesh_world_free_point(world, 1.05 * radius + 1e-3, &to)) {
            double length = mesh_world_search(world, search, overlaid, from, to, radius);
            double expected =
                plane_shortest(&world->plane, from, to, 1.05 * radius + HAIR, radius > 0 ? 16 : 4);
            HOLDS(world, length <= expected + 5e-5 && (radius > 0 || length >= expected - 5e-5));
            found_count += isfinite(length) != 0;
        }
        wp_space_release(overlaid);
        wp_space_release(mesh);
        wp_arena_free(&arena);
        mesh_world_destroy(world);
    }
    search_destroy(search);
    ck_assert_uint_gt(found_count, 100);
}

TEST(avoiding_minds_its_budget_and_leaks_nothing_when_memory_runs_out)
{
    for (scene_kind kind = SCENE_WORLD; kind <= SCENE_GRID; kind++) {
        mesh_world *world = scene_create(1, kind).world;
        wp_space_key space_key = space_key_of(world, 0.2);
        wp_space *mesh = mesh_world_build(world, 0.2);
        wp_space *overlaid = NULL;
        wp_query_overlay overlay = {&(wp_shape){WP_SHAPE_RECT, {5, 5, 2, 2}}, 1, .budget = 4};
        ck_assert(wp_navmesh_avoid(&overlaid, &space_key, world->map, mesh, &overlay, &unlimited) ==
                  WP_OVER_BUDGET);
        overlay.budget = SIZE_MAX;
        EACH_FAILURE (round) {
            wp_status status = ATTEMPT(round, wp_navmesh_avoid(&overlaid, &space_key, world->map,
                                                               mesh, &overlay, &unlimited));
            wp_space_release(status == WP_OK ? overlaid : NULL);
        }
        wp_space_release(mesh);
        mesh_world_destroy(world);
    }
}

static const wp_map *open_grid(int32_t side, wp_frame frame)
{
    wp_description plan = scene_description(WP_MAP_GRID);
    plan.width = plan.height = side;
    plan.cells = wp_allocate_zeroed((size_t)side * (size_t)side, sizeof(wp_terrain));
    wp_map *map = NULL;
    REQUIRE_OK(wp_map_create(&map, &plan, &unlimited));
    wp_description_free(&plan);
    map->frame = frame;
    return map;
}

/* Adds a wall to the map, and repairs its space. */
static void add_wall(const wp_map **map, wp_space **space, const wp_space_key *space_key,
                     const char *id, wp_shape wall)
{
    wp_repair_source old = {*space_key, wp_map_retain(*map), *space};
    wall.terrain = WP_TERRAIN_WALL;
    edit_map(map, id, WP_FEATURE_OBSTACLE, &wall);
    REQUIRE_OK(wp_space_repair(space_key, *map, NULL, &old, &unlimited, space));
    wp_space_release(old.space);
    wp_map_release(old.map);
}

static wp_path_options options_between(const wp_map *map, wp_point from, wp_point to)
{
    wp_path_options options = wp_default_path_options();
    options.movement.prices = wp_map_prices(map, map->terrains->prices.items);
    options.from.point = from;
    options.to.point = to;
    return options;
}

TEST(a_traced_mesh_in_world_units_turns_at_the_cells_own_corners)
{
    const wp_map *map = open_grid(70, (wp_frame){{-3.3, 100.7}, {0.1, 0.3}});
    wp_space_key space_key = {WP_SPACE_MESH, {1 << WP_TERRAIN_WALL}, .is_in_world = true};
    wp_space *spaces[2];
    REQUIRE_OK(wp_space_build(&space_key, map, NULL, &unlimited, &spaces[0]));
    add_wall(&map, &spaces[0], &space_key, "wall", (wp_shape){WP_SHAPE_RECT, {41, 0, 3, 57}});
    REQUIRE_OK(wp_space_build(&space_key, map, NULL, &unlimited, &spaces[1]));
    ck_assert(spaces[0]->has_stale_components);
    wp_search *search = search_create(SIZE_MAX);
    wp_path_options options = options_between(map, (wp_point){-3.3, 100.7}, (wp_point){3.7, 100.7});
    for (size_t i = 0; i < 2; i++) {
        ck_assert(search_run(search, spaces[i], &options, 100) == WP_FOUND);
        REQUIRE_OK(wp_search_trace(search, WP_DETAIL_TURNS));
        const wp_positions *points = &search->path.points;
        ck_assert(points->count == 4 &&
                  wp_points_equal(points->items[1].point, (wp_point){0.8, 117.8}) &&
                  wp_points_equal(points->items[2].point, (wp_point){1.1, 117.8}));
    }
    search_destroy(search);
    wp_space_release(spaces[0]);
    wp_space_release(spaces[1]);
    wp_map_release(map);
}

TEST(an_end_on_a_pinch_is_not_left_in_an_area_that_an_edit_has_cut_off)
{
    wp_search *search = search_create(SIZE_MAX);
    const wp_map *map = open_grid(10, wp_cell_frame(WP_SQUARES));
    wp_space_key space_key = {WP_SPACE_MESH, {1 << WP_TERRAIN_WALL}};
    wp_space *space = NULL;
    REQUIRE_OK(wp_space_build(&space_key, map, NULL, &unlimited, &space));
    add_wall(&map, &space, &space_key, "a", (wp_shape){WP_SHAPE_RECT, {0, 5, 5, 5}});
    add_wall(&map, &space, &space_key, "b", (wp_shape){WP_SHAPE_RECT, {5, 2, 5, 3}});
    add_wall(&map, &space, &space_key, "c", (wp_shape){WP_SHAPE_RECT, {7, 7, 1, 1}});
    ck_assert(space->has_stale_components);
    const wp_point pinch = {4.5, 4.5};
    const wp_point others[] = {{9, 0}, {9, 9}};
    for (size_t i = 0; i < 4; i++) {
        wp_path_options options = i < 2 ? options_between(map, pinch, others[i])
                                        : options_between(map, others[i - 2], pinch);
        ck_assert(search_run(search, space, &options, 100) == WP_FOUND);
    }
    search_destroy(search);
    wp_space_release(space);
    wp_map_release(map);
}

TEST(a_terrain_can_be_a_target_at_a_range_unless_it_blocks)
{
    wp_search *search = search_create(SIZE_MAX);
    const wp_map *map = open_grid(20, wp_cell_frame(WP_SQUARES));
    edit_map(&map, "swamp", WP_FEATURE_REGION,
             &(wp_shape){WP_SHAPE_RECT, {12, 0, 2, 20}, .terrain = SCENE_SWAMP});
    wp_space_key space_key = {WP_SPACE_MESH, {1 << WP_TERRAIN_WALL}, .radius = 0.25};
    wp_space *space = NULL;
    REQUIRE_OK(wp_space_build(&space_key, map, NULL, &unlimited, &space));
    add_wall(&map, &space, &space_key, "wall", (wp_shape){WP_SHAPE_RECT, {11, 0, 1, 20}});
    wp_path_options options = options_between(map, (wp_point){2, 7}, (wp_point){0, 0});
    wp_target target = {{.terrain = SCENE_SWAMP}, .is_terrain = true};
    REQUIRE_OK(wp_goals_create(&options.goals, &(wp_goals_plan){&target, 1, .range = 3}, space));
    ck_assert(search_run(search, space, &options, 100) == WP_FOUND && search->path.cost == 6.5);
    ck_assert(wp_points_equal(wp_path_end(&search->path).point, (wp_point){8.5, 7}));
    wp_ref_release(options.goals);

    target.shape.terrain = WP_TERRAIN_WALL;
    REQUIRE_OK(wp_goals_create(&options.goals, &(wp_goals_plan){&target, 1, .range = 3}, space));
    ck_assert(wp_search_start(search, space, &options) == WP_TARGET_OFF_MESH);
    search_destroy(search);
    wp_ref_release(options.goals);
    wp_space_release(space);
    wp_map_release(map);
}
