/* The index of a mesh, against the oracle and against Polyanya. */
#include "failing.h"
#include "harness.h"
#include "index/visibility/mesh_index.h"
#include "index/visibility/mesh_labels.h"
#include "mesh_scene.h"
#include "navmesh/build/import.h"
#include "searching.h"

enum {
    END_COUNT = 6
};

static const double flat_prices[] = {2, INFINITY, 2};

static wp_index *index_for(const wp_space *space, const wp_path_options *options)
{
    wp_index *index = NULL;
    REQUIRE_OK(wp_navmesh_index_build(&index, space, &options->movement, &ample));
    return index;
}

/* Mostly a whole or half point, so often on a wall, a corner or a pinch. */
static wp_point awkward_point(mesh_world *world)
{
    static const double grains[] = {1, 1, 0.5, 1e-6};
    double grain = grains[wp_random_below(&world->random, WP_COUNT(grains))];
    wp_point point = mesh_world_point(world);
    return (wp_point){round(point.x / grain) * grain, round(point.y / grain) * grain};
}

/* Searches without the index and then with it, for the same answer. Its cost, or INFINITY. */
static double compare(wp_search *search, const wp_space *space, wp_path_options options,
                      const wp_index *index, uint64_t seed)
{
    options.index = NULL;
    wp_outcome expected = search_run(search, space, &options, 100);
    double cost = expected == WP_FOUND ? search->path.cost : INFINITY;
    options.index = index;
    REQUIRE(search_run(search, space, &options, 1) == expected &&
                (isinf(cost) || (costs_agree(search->path.cost, cost) && search->optimal)),
            "seed %llu: %.15g for %.15g", (unsigned long long)seed, search->path.cost, cost);
    REQUIRE(search->is_indexed || options.is_stricter || isinf(cost), "seed %llu: not indexed",
            (unsigned long long)seed);
    return cost;
}

/* Compares the search between each pair of the points that are walkable, and their matrix. Returns
 * how many of the paths turn. */
static unsigned compare_all(wp_search *search, const wp_index *index, wp_path_options options,
                            const wp_point points[END_COUNT], uint64_t seed)
{
    const wp_space *space = index->space;
    wp_location ends[END_COUNT];
    size_t count = 0;
    for (size_t i = 0; i < END_COUNT; i++) {
        ends[count] = wp_locate(space, (wp_position){points[i]}, WP_ANY_COMPONENT);
        count += ends[count].ground == WP_GROUND_WALKABLE;
    }
    double costs[END_COUNT * END_COUNT];
    REQUIRE_OK(index->methods->costs(index, ends, count, ends, count, costs));
    unsigned turning_count = 0;
    for (size_t i = 0; i < count * count; i++) {
        const wp_location *from = &ends[i / count];
        const wp_location *to = &ends[i % count];
        options.from.point = from->point;
        options.to.point = to->point;
        double cost = compare(search, space, options, index, seed);
        REQUIRE(from->component == to->component ? isfinite(costs[i]) && costs_agree(costs[i], cost)
                                                 : isinf(costs[i]),
                "seed %llu: %.15g in the matrix for %.15g", (unsigned long long)seed, costs[i],
                cost);
        turning_count += isfinite(cost) && search->expanded > 0;
    }
    return turning_count;
}

TEST(indexed_paths_are_clear_and_as_short_as_the_oracles)
{
    wp_search *search = search_create(SIZE_MAX);
    unsigned turning_count = 0;
    for (uint64_t seed = 0; seed < test_rounds(150); seed++) {
        mesh_world *world = mesh_world_create(seed, false);
        wp_space *space = mesh_world_build(world, 0);
        world->options.index = index_for(space, &world->options);
        for (int query = 0; query < 3; query++) {
            wp_point from;
            wp_point to;
            world->options.smooth = query == 0;
            if (mesh_world_free_point(world, 1e-3, &from) &&
                mesh_world_free_point(world, 1e-3, &to)) {
                double expected = plane_shortest(&world->plane, from, to, HAIR, 4);
                double length = mesh_world_search(world, search, space, from, to, 0);
                HOLDS(world, isinf(expected)
                                 ? search->outcome == WP_UNREACHABLE
                                 : fabs(length - expected) < 5e-5 && search->is_indexed);
                turning_count += search->expanded > 0;
            }
        }
        wp_index_release(world->options.index);
        wp_space_release(space);
        mesh_world_destroy(world);
    }
    search_destroy(search);
    ck_assert_uint_gt(turning_count, 100);
}

TEST(awkward_ends_cost_what_polyanya_says_at_any_radius)
{
    static const double radii[] = {0, 0, 0, 1e-9, 0.001, 0.5, 1};
    wp_search *search = search_create(SIZE_MAX);
    unsigned turning_count = 0;
    for (uint64_t seed = 0; seed < test_rounds(420); seed++) {
        mesh_world *world = mesh_world_create(seed, seed % 5 == 0);
        world->options.movement.prices = wp_map_prices(world->map, flat_prices);
        wp_space *space = mesh_world_build(world, radii[seed % WP_COUNT(radii)]);
        const wp_navmesh *mesh = (const wp_navmesh *)space;
        wp_index *index = index_for(space, &world->options);
        wp_point points[END_COUNT];
        for (size_t i = 0; i < END_COUNT; i++) {
            points[i] = to_map(world, awkward_point(world));
            if (i < 2 && mesh->half_edges.count > 0) {
                uint32_t half_edge =
                    wp_random_below(&world->random, (uint32_t)mesh->half_edges.count);
                points[i] = wp_lattice_point(&mesh->lattice, mesh->half_edges.items[half_edge].at);
            }
        }
        turning_count += compare_all(search, index, world->options, points, seed);
        wp_index_release(index);
        wp_space_release(space);
        mesh_world_destroy(world);
    }
    search_destroy(search);
    ck_assert_uint_gt(turning_count, 2500);
}

/* Two floors of square cells around a well. Going once around it leads to the other floor. */
enum {
    TOWER_SIDE = 8,
    TOWER_CELLS = 2 * TOWER_SIDE * TOWER_SIDE,
    WELL = 3, /* its first row and column, of two */
};

static uint32_t tower_vertex(uint32_t floor, uint32_t x, uint32_t y)
{
    return (floor * (TOWER_SIDE + 1) + y) * (TOWER_SIDE + 1) + x;
}

static void add_tower_cell(wp_faces *faces, uint32_t cell, const bool *is_open,
                           const bool *is_fenced)
{
    static const uint32_t corners[][2] = {{0, 0}, {1, 0}, {1, 1}, {0, 1}};
    static const int steps[][2] = {{0, -1}, {1, 0}, {0, 1}, {-1, 0}};
    uint32_t x = cell % TOWER_SIDE;
    uint32_t y = cell / TOWER_SIDE % TOWER_SIDE;
    uint32_t floor = cell / TOWER_SIDE / TOWER_SIDE;
    for (size_t i = 0; i < 4; i++) {
        uint32_t other_x = x + (uint32_t)steps[i][0];
        uint32_t other_y = y + (uint32_t)steps[i][1];
        uint32_t other_floor = floor ^ (y < WELL && x + other_x == 2 * WELL + 1);
        uint32_t other = (other_floor * TOWER_SIDE + other_y) * TOWER_SIDE + other_x;
        bool is_joined = other_x < TOWER_SIDE && other_y < TOWER_SIDE && is_open[other] &&
                         !is_fenced[(size_t)2 * (i == 1 || i == 2 ? cell : other) + i % 2];
        uint32_t vertex = tower_vertex(floor ^ (y < WELL && x == WELL && corners[i][0]),
                                       x + corners[i][0], y + corners[i][1]);
        REQUIRE(WP_PUSH(&faces->corners, (wp_face_corner){vertex, is_joined ? other : WP_NONE}),
                "no memory");
    }
}

/* Some cells are missing, and some have fences between them, which have no thickness. */
static wp_space *tower_create(wp_random *random)
{
    wp_faces faces = {0};
    for (uint32_t i = 0; i < tower_vertex(2, 0, 0); i++) {
        uint32_t y = i / (TOWER_SIDE + 1) % (TOWER_SIDE + 1);
        REQUIRE(WP_PUSH(&faces.vertices, (wp_point){i % (TOWER_SIDE + 1), y}), "no memory");
    }
    bool is_open[TOWER_CELLS];
    bool is_fenced[2 * TOWER_CELLS];
    uint32_t fence_share = wp_random_below(random, 3);
    for (uint32_t i = 0; i < 2 * TOWER_CELLS; i++) {
        bool is_well = i / 2 % TOWER_SIDE - WELL < 2 && i / 2 / TOWER_SIDE % TOWER_SIDE - WELL < 2;
        is_open[i / 2] = !is_well && wp_random_below(random, 10) > 0;
        is_fenced[i] = wp_random_below(random, 12) < fence_share;
    }
    for (uint32_t cell = 0; cell < TOWER_CELLS; cell++) {
        if (is_open[cell]) {
            add_tower_cell(&faces, cell, is_open, is_fenced);
        }
        REQUIRE(WP_PUSH(&faces.ends, (uint32_t)faces.corners.count), "no memory");
    }
    wp_space *space = NULL;
    wp_face_flaws flaws = {0};
    REQUIRE_OK(wp_navmesh_from_faces(&space, &faces, 0, &flaws));
    REQUIRE(flaws.unjoined_count == 0, "the tower is askew");
    wp_faces_free(&faces);
    return space;
}

static wp_path_options tower_options(void)
{
    wp_path_options options = wp_default_path_options();
    options.movement.prices = (wp_prices){flat_prices, 2, 2, true, 1};
    return options;
}

TEST(floors_that_overlap_and_fences_cost_what_polyanya_says)
{
    wp_search *search = search_create(SIZE_MAX);
    wp_path_options options = tower_options();
    unsigned turning_count = 0;
    for (uint64_t seed = 0; seed < test_rounds(400); seed++) {
        wp_random random = {seed};
        wp_space *space = tower_create(&random);
        wp_index *index = index_for(space, &options);
        wp_point points[END_COUNT];
        for (size_t i = 0; i < END_COUNT; i++) {
            int parts = 1 + (int)i / 2;
            points[i].x = whole(&random, 0, parts * TOWER_SIDE) / parts;
            points[i].y = whole(&random, 0, parts * TOWER_SIDE) / parts;
        }
        turning_count += compare_all(search, index, options, points, seed);
        wp_index_release(index);
        wp_space_release(space);
    }
    search_destroy(search);
    ck_assert_uint_gt(turning_count, 4000);
}

/* One more obstacle: avoided, or in a version that is built whole. */
static wp_space *obstruct(mesh_world *world, const wp_space *space, double radius)
{
    wp_arena arena = {0};
    plane_ring ring = scribble(&world->random, 3, 5);
    wp_shape shape = shape_of(world, &ring, 1, &arena);
    shape.terrain = WP_TERRAIN_WALL;
    wp_space *stricter = NULL;
    if (wp_random_below(&world->random, 2)) {
        wp_space_key space_key = {.space = WP_SPACE_MESH, .radius = radius * world->scale};
        wp_space_key_complete(&space_key, world->map, &world->options.movement);
        wp_query_overlay overlay = {.avoid = &shape, .avoid_count = 1, .budget = SIZE_MAX};
        REQUIRE_OK(
            wp_navmesh_avoid(&stricter, &space_key, world->map, space, &overlay, &unlimited));
    } else {
        edit_map(&world->map, "door", WP_FEATURE_OBSTACLE, &shape);
        stricter = mesh_world_build(world, radius);
    }
    wp_arena_free(&arena);
    return stricter;
}

TEST(a_path_that_a_new_obstacle_leaves_alone_is_used_and_no_other)
{
    wp_search *search = search_create(SIZE_MAX);
    unsigned counts[2] = {0, 0};
    /* With seed 2235 the obstacle changes the detail triangles of a rounded corner, and a path gets
     * shorter.
     */
    for (uint64_t seed = 2200; seed < 2200 + test_rounds(200); seed++) {
        mesh_world *world = mesh_world_create(seed, false);
        world->options.movement.prices = wp_map_prices(world->map, flat_prices);
        double radius = seed % 5 == 0 ? 0.3 : 0;
        wp_space *space = mesh_world_build(world, radius);
        wp_index *index = index_for(space, &world->options);
        wp_space *stricter = obstruct(world, space, radius);
        world->options.is_stricter = true;
        for (int query = 0; query < 12; query++) {
            world->options.from.point = to_map(world, awkward_point(world));
            world->options.to.point = to_map(world, awkward_point(world));
            if (isfinite(compare(search, stricter, world->options, index, seed)) && radius == 0) {
                counts[search->is_indexed]++;
            }
        }
        wp_index_release(index);
        wp_space_release(stricter);
        wp_space_release(space);
        mesh_world_destroy(world);
    }
    search_destroy(search);
    ck_assert_uint_gt(counts[false], 30);
    ck_assert_uint_gt(counts[true], 5 * (uintmax_t)counts[false]);
}

TEST(a_path_that_keeps_off_dearer_or_blocked_ground_is_used_and_no_other)
{
    wp_search *search = search_create(SIZE_MAX);
    unsigned counts[2] = {0, 0};
    for (uint64_t seed = 0; seed < test_rounds(150); seed++) {
        mesh_world *world = mesh_world_create(seed, true);
        wp_path_options flat = world->options;
        world->options.movement.prices = flat.movement.prices =
            wp_map_prices(world->map, flat_prices);
        wp_space *space = mesh_world_build(world, 0);
        wp_index *index = index_for(space, &flat);
        const double prices[] = {2, INFINITY, seed % 2 ? 2.5 : INFINITY};
        world->options.movement.prices = wp_map_prices(world->map, prices);
        wp_space *stricter = seed % 2 ? wp_space_retain(space) : mesh_world_build(world, 0);
        world->options.is_stricter = true;
        for (int query = 0; query < 8; query++) {
            flat.from.point = world->options.from.point = to_map(world, mesh_world_point(world));
            flat.to.point = world->options.to.point = to_map(world, mesh_world_point(world));
            world->options.index = NULL;
            if (search_run(search, stricter, &world->options, 100) != WP_FOUND) {
                continue;
            }
            double online = search->path.cost;
            double least = compare(search, space, flat, index, seed);
            world->options.index = index;
            HOLDS(world, search_run(search, stricter, &world->options, 100) == WP_FOUND);
            HOLDS(world, costs_agree(search->path.cost, search->is_indexed ? least : online));
            counts[search->is_indexed]++;
        }
        wp_index_release(index);
        wp_space_release(stricter);
        wp_space_release(space);
        mesh_world_destroy(world);
    }
    search_destroy(search);
    ck_assert_uint_gt(counts[false], 30);
    ck_assert_uint_gt(counts[true], 150);
}

TEST(max_cost_via_and_partial_paths_are_as_without_the_index)
{
    wp_search *search = search_create(SIZE_MAX);
    unsigned refused_count = 0;
    for (uint64_t seed = 0; seed < test_rounds(150); seed++) {
        mesh_world *world = mesh_world_create(seed, false);
        wp_space *space = mesh_world_build(world, 0);
        wp_path_options options = world->options;
        wp_index *index = index_for(space, &options);
        wp_position via = {to_map(world, awkward_point(world))};
        options.from.point = to_map(world, awkward_point(world));
        options.to.point = to_map(world, awkward_point(world));
        options.via = &via;
        options.via_count = seed % 2;
        options.partial = true;
        compare(search, space, options, index, seed);
        options.partial = false;
        options.max_cost = compare(search, space, options, index, seed);
        if (isfinite(options.max_cost) && options.max_cost > 0) {
            HOLDS(world, isfinite(compare(search, space, options, index, seed)));
            options.max_cost *= 1 - 1e-8;
            compare(search, space, options, index, seed);
            HOLDS(world, search->outcome == WP_OVER_MAX_COST);
            refused_count++;
        }
        wp_index_release(index);
        wp_space_release(space);
        mesh_world_destroy(world);
    }
    search_destroy(search);
    ck_assert_uint_gt(refused_count, 25);
}

TEST(priced_ground_and_grids_get_no_mesh_index)
{
    scene s = scene_create(1, SCENE_GRID);
    wp_movement movement = s.world->options.movement;
    wp_space_key space_key = {.space = WP_SPACE_GRID};
    wp_space_key_complete(&space_key, s.world->map, &movement);
    wp_space *grid = NULL;
    REQUIRE_OK(wp_space_build(&space_key, s.world->map, NULL, &unlimited, &grid));
    wp_space *mesh = mesh_world_build(s.world, 0);
    wp_index *index = NULL;
    ck_assert_int_eq(wp_navmesh_index_build(&index, grid, &movement, &ample), WP_NOT_INDEXED);
    movement.prices.most = 4;
    movement.prices.uniform = false;
    ck_assert_int_eq(wp_navmesh_index_build(&index, mesh, &movement, &ample), WP_NOT_INDEXED);
    wp_space_release(grid);
    wp_space_release(mesh);
    mesh_world_destroy(s.world);
}

TEST(a_mesh_index_keeps_to_its_budget_and_can_be_cancelled)
{
    wp_space *space = tower_create(&(wp_random){1});
    wp_movement movement = tower_options().movement;
    wp_index *index = NULL;
    wp_cancel cancel = {true};
    wp_index_budget budget = {UINT64_MAX, SIZE_MAX, &cancel};
    ck_assert_int_eq(wp_navmesh_index_build(&index, space, &movement, &budget), WP_CANCELLED);
    for (int is_memory = 0; is_memory < 2; is_memory++) {
        size_t held = wp_memory_held_bytes();
        size_t limit = 64;
        for (wp_status status = WP_OVER_BUDGET; status != WP_OK;) {
            REQUIRE(status == WP_OVER_BUDGET && wp_memory_held_bytes() == held, "at %zu", limit);
            limit += limit / 8;
            budget = is_memory ? (wp_index_budget){UINT64_MAX, limit}
                               : (wp_index_budget){limit, SIZE_MAX};
            status = wp_navmesh_index_build(&index, space, &movement, &budget);
        }
        ck_assert_uint_gt(limit, is_memory ? wp_memory_held_bytes() - held : 1000);
        wp_index_release(index);
    }
    wp_space_release(space);
}

/* An open field with a small rock somewhere in each of its squares. */
static wp_space *field_create(mesh_world *world, int side)
{
    wp_description plan = scene_description(WP_MAP_MESH);
    plane_ring ring = rectangle(0, 0, side, side);
    plan.boundary = shape_of(world, &ring, 1, &plan.arena);
    for (int x = 0; x < side; x++) {
        for (int y = 0; y < side; y++) {
            double left = x + 0.7 * wp_random_fraction(&world->random);
            ring = rectangle(left, y + 0.7 * wp_random_fraction(&world->random), 0.25, 0.25);
            HOLDS(world, WP_PUSH(&plan.obstacles, shape_of(world, &ring, 1, &plan.arena)));
        }
    }
    wp_map *map = NULL;
    REQUIRE_OK(wp_map_create(&map, &plan, &unlimited));
    wp_description_free(&plan);
    wp_map_release(world->map);
    world->map = map;
    world->options.movement.prices = wp_map_prices(map, map->terrains->prices.items);
    return mesh_world_build(world, 0);
}

TEST(a_field_of_rocks_costs_what_polyanya_says)
{
    wp_search *search = search_create(SIZE_MAX);
    mesh_world *world = mesh_world_create(0, false);
    wp_space *space = field_create(world, 12);
    wp_index *index = index_for(space, &world->options);
    unsigned turning_count = 0;
    for (unsigned round = 0; round < test_rounds(40); round++) {
        wp_point points[END_COUNT];
        for (size_t i = 0; i < END_COUNT; i++) {
            points[i] = mesh_world_point(world);
        }
        turning_count += compare_all(search, index, world->options, points, round);
    }
    ck_assert_uint_gt(turning_count, 100);
    wp_index_release(index);
    wp_space_release(space);
    mesh_world_destroy(world);
    search_destroy(search);
}

TEST(a_field_too_large_for_the_budget_is_refused_early)
{
    mesh_world *world = mesh_world_create(0, false);
    wp_space *space = field_create(world, 30);
    /* The views pass the first limit, and the labels the second. To fill either takes more work. */
    const size_t limits[] = {1 << 20, 36 << 20};
    const uint64_t most_work[] = {1200000, 32000000};
    for (size_t i = 0; i < WP_COUNT(limits); i++) {
        wp_index_budget budget = {UINT64_MAX, limits[i]};
        wp_visibility_graph sights = {0};
        wp_reflex_graph graph = {0};
        wp_taut_labels labels = {0};
        wp_status status =
            wp_visibility_graph_build(&sights, &graph, (const wp_navmesh *)space, &budget);
        ck_assert_int_eq(status, i == 0 ? WP_OVER_BUDGET : WP_OK);
        if (status == WP_OK) {
            status = wp_taut_labels_build(&labels, &graph, (const wp_navmesh *)space, &budget);
        }
        ck_assert_int_eq(status, WP_OVER_BUDGET);

        ck_assert_uint_lt(UINT64_MAX - budget.work, most_work[i]);
        wp_taut_labels_free(&labels);
        wp_reflex_graph_free(&graph);
        wp_visibility_graph_free(&sights);
    }
    wp_space_release(space);
    mesh_world_destroy(world);
}

/* Builds an index, and asks it everything between two opposite corners. */
static wp_status use_index(const wp_space *space, wp_search *search, double costs[2])
{
    wp_path_options options = tower_options();
    wp_index *index = NULL;
    WP_TRY(wp_navmesh_index_build(&index, space, &options.movement, &ample));
    options.index = index;
    options.is_stricter = true;
    options.from.point = (wp_point){0.5, 0.5};
    options.to.point = (wp_point){TOWER_SIDE - 0.5, TOWER_SIDE - 0.5};
    wp_status status = wp_search_start(search, space, &options);
    status = status == WP_OK ? wp_search_step(search, (wp_budget){1, UINT64_MAX}) : status;
    status = status == WP_OK ? wp_search_trace(search, WP_DETAIL_CELLS) : status;
    if (status == WP_OK) {
        costs[0] = search->path.cost;
        status = index->methods->costs(index, &search->start, 1, &search->goal, 1, &costs[1]);
    }
    wp_index_release(index);
    return status;
}

TEST(a_mesh_index_survives_each_allocation_failing)
{
    wp_space *space = tower_create(&(wp_random){1});
    EACH_FAILURE (round) {
        wp_search *search = search_create(SIZE_MAX);
        double costs[2] = {0, 0};
        if (ATTEMPT(round, use_index(space, search, costs)) == WP_OK) {
            ck_assert(search->is_indexed && search->expanded > 0 &&
                      costs_agree(costs[0], costs[1]));
        }
        search_destroy(search);
    }
    wp_space_release(space);
}
