/* Meshes that are repaired after edits, against fresh ones and the oracle. */
#include "failing.h"
#include "grid/space.h"
#include "harness.h"
#include "map/spaces/meshing.h"
#include "map/spaces/rasterising.h"
#include "mesh_checks.h"
#include "mesh_scene.h"
#include "navmesh/edit/stitch.h"
#include "searching.h"

static const wp_navmesh *as_mesh(const wp_space *space)
{
    return (const wp_navmesh *)space;
}

static wp_space *build(const wp_map *map, double radius)
{
    wp_space *space = NULL;
    REQUIRE_OK(wp_navmesh_of_map(&space, &(wp_meshing){map, scene_open, radius, &unlimited}));
    return space;
}

static wp_space *repair(const wp_map *map, double radius, const wp_map *before, const wp_space *old)
{
    wp_space *space = NULL;
    REQUIRE_OK(wp_navmesh_of_edited_map(&space, &(wp_meshing){map, scene_open, radius, &unlimited},
                                        before, old));
    return space;
}

/* A map and its mesh. */
typedef struct version {
    const wp_map *map;
    wp_space *space;
    double radius;
} version;

static version version_of(const wp_map *map, double radius)
{
    return (version){wp_map_retain(map), build(map, radius), radius};
}

static void release(version *v)
{
    wp_map_release(v->map);
    wp_space_release(v->space);
}

static bool is_repair_of(const wp_navmesh *mesh, const wp_navmesh *old)
{
    return !mesh || mesh == old ||
           (mesh->base == (old->base ? old->base : old) &&
            mesh->edits.stitch_count > old->edits.stitch_count);
}

/* Brings the version up to the map. False if that took a whole build. */
static bool catch_up(version *v, const wp_map *map)
{
    version next = {wp_map_retain(map), repair(map, v->radius, v->map, v->space), v->radius};
    const wp_navmesh *mesh = as_mesh(next.space);
    bool is_local =
        map->features.count == 0 || (is_repair_of(mesh, as_mesh(v->space)) &&
                                     is_repair_of(mesh->uneroded, as_mesh(v->space)->uneroded));
    release(v);
    *v = next;
    return is_local;
}

/* INFINITY if there is no path, and -1 if an end is not walkable. */
static double cost_between(wp_search *search, const wp_space *space, const wp_path_options *options)
{
    wp_outcome outcome = search_run(search, space, options, 100);
    return outcome == WP_FOUND ? search->path.cost : outcome == WP_UNREACHABLE ? INFINITY : -1;
}

static bool agree(double a, double b)
{
    return a == b || fabs(a - b) <= 1e-6 * fabs(b);
}

static void compare_at(mesh_world *world, const wp_space *space, const wp_space *fresh,
                       wp_point point)
{
    wp_location found = wp_locate(space, (wp_position){point}, WP_ANY_COMPONENT);
    wp_location expected = wp_locate(fresh, (wp_position){point}, WP_ANY_COMPONENT);
    HOLDS(world, found.ground == expected.ground && found.terrain == expected.terrain);
    double difference = space->methods->surface->clearance(space, point, NULL) -
                        fresh->methods->surface->clearance(fresh, point, NULL);
    HOLDS(world,
          found.ground != WP_GROUND_WALKABLE || fabs(difference) / world->scale < world->tolerance);
}

static void compare_with_fresh(const scene *s, const version *v, wp_search *search)
{
    mesh_world *world = s->world;
    wp_map *uploaded = scene_upload(s);
    wp_space *fresh = build(uploaded, v->radius);
    double square = world->scale * world->scale;
    HOLDS(world, fabs(as_mesh(v->space)->area - as_mesh(fresh)->area) / square < 1e-6);
    wp_path_options options = world->options;
    for (int query = 0; query < 8; query++) {
        options.from.point = to_map(world, mesh_world_point(world));
        options.to.point = to_map(world, mesh_world_point(world));
        compare_at(world, v->space, fresh, options.from.point);
        double expected = cost_between(search, fresh, &options);
        HOLDS(world, agree(cost_between(search, v->space, &options), expected));
        options.algorithm = WP_ALGORITHM_ASTAR;
        double rough = cost_between(search, v->space, &options);
        HOLDS(world,
              isinf(rough) == isinf(expected) && (rough >= expected || agree(rough, expected)));
        options.algorithm = WP_ALGORITHM_AUTO;
    }
    wp_space_release(fresh);
    wp_map_release(uploaded);
}

static void compare_with_oracle(mesh_world *world, const version *v, wp_search *search)
{
    double radius = v->radius / world->scale;
    double area = as_mesh(v->space)->area / world->scale / world->scale;
    HOLDS(world, radius > 0 || fabs(area - plane_area(&world->plane)) < 1e-5);
    wp_point from;
    wp_point to;
    if (mesh_world_free_point(world, 1.05 * radius + 1e-3, &from) &&
        mesh_world_free_point(world, 1.05 * radius + 1e-3, &to)) {
        double length = mesh_world_search(world, search, v->space, from, to, radius);
        double most = plane_shortest(&world->plane, from, to, wp_max(1.05 * radius, HAIR),
                                     radius > 0 ? 16 : 4);
        HOLDS(world, length <= most + 5e-5 && (radius > 0 || length >= most - 5e-5));
    }
}

/* The exact form has the same polygons, and different components just where there is no path. */
static void check_exact_form(mesh_world *world, const version *v, wp_search *search)
{
    const wp_space *exact = NULL;
    REQUIRE_OK(wp_space_exact(v->space, &exact));
    check_mesh(as_mesh(exact), world->seed);
    HOLDS(world, !exact->has_stale_components && as_mesh(exact)->area == as_mesh(v->space)->area);
    HOLDS(world, as_mesh(exact)->polygons.count == wp_navmesh_polygon_count(as_mesh(v->space)));
    wp_path_options options = world->options;
    options.from.point = to_map(world, mesh_world_point(world));
    options.to.point = to_map(world, mesh_world_point(world));
    HOLDS(world, !isinf(cost_between(search, exact, &options)) || search->expanded == 0);
}

static void go_on_from_exact_form(version *v)
{
    const wp_space *exact = NULL;
    REQUIRE_OK(wp_space_exact(v->space, &exact));
    wp_space *coarse = v->space;
    v->space = wp_space_retain(exact);
    wp_space_release(coarse);
}

static void edit_scenes(scene_kind kind, unsigned seed_count)
{
    enum {
        EDITS = 12
    };
    static const double radii[] = {0, 0.25, 0, 0.5, 0, 0.7, 1.5};
    wp_search *search = search_create(SIZE_MAX);
    unsigned whole_count = 0;
    for (uint64_t seed = 0; seed < seed_count; seed++) {
        scene s = scene_create(seed, kind);
        version v = version_of(s.world->map, radii[seed % WP_COUNT(radii)] * s.world->scale);
        for (int edit = 0; edit < EDITS; edit++) {
            if (edit == EDITS / 2 && seed % 2 == 0) {
                go_on_from_exact_form(&v);
            }
            wp_space *old = wp_space_retain(v.space);
            uint64_t fingerprint = mesh_fingerprint(as_mesh(old));
            scene_edit(&s);
            whole_count += !catch_up(&v, s.world->map);
            check_mesh(as_mesh(v.space), seed);
            HOLDS(s.world, mesh_fingerprint(as_mesh(old)) == fingerprint);
            wp_space_release(old);
            compare_with_fresh(&s, &v, search);
            if (s.has_oracle && edit % 4 == 3) {
                compare_with_oracle(s.world, &v, search);
            }
        }
        check_exact_form(s.world, &v, search);
        release(&v);
        mesh_world_destroy(s.world);
    }
    search_destroy(search);
    ck_assert_uint_le(whole_count, seed_count * EDITS / 50);
}

TEST(edited_worlds_match_fresh_ones_and_the_oracle)
{
    edit_scenes(SCENE_WORLD, test_rounds(42));
}

TEST(edited_ready_meshes_match_fresh_ones_and_the_oracle)
{
    edit_scenes(SCENE_READY, test_rounds(21));
}

TEST(edited_grids_match_fresh_ones_and_the_oracle)
{
    edit_scenes(SCENE_GRID, test_rounds(21));
}

/* What the swamp alone covers, and what all else does, add up to what both do. */
TEST(meshes_for_other_terrains_are_repaired_too)
{
    static const bool opens[2][WP_MAX_TERRAINS] = {{[SCENE_SWAMP] = true},
                                                   {[WP_TERRAIN_OPEN] = true}};
    for (uint64_t seed = 0; seed < test_rounds(30); seed++) {
        scene s = scene_create(seed / 3, (scene_kind)(seed % 3));
        const wp_map *before = wp_map_retain(s.world->map);
        for (int edit = 0; edit < 4; edit++) {
            scene_edit(&s);
        }
        wp_space *both = build(s.world->map, 0);
        double area = as_mesh(both)->area;
        for (size_t i = 0; i < WP_COUNT(opens); i++) {
            wp_space *old = NULL;
            wp_space *part = NULL;
            REQUIRE_OK(wp_navmesh_of_map(&old, &(wp_meshing){before, opens[i], 0, &unlimited}));
            REQUIRE_OK(wp_navmesh_of_edited_map(
                &part, &(wp_meshing){s.world->map, opens[i], 0, &unlimited}, before, old));
            check_mesh(as_mesh(old), seed);
            check_mesh(as_mesh(part), seed);
            area -= as_mesh(part)->area;
            wp_space_release(old);
            wp_space_release(part);
        }
        HOLDS(s.world, fabs(area) / s.world->scale / s.world->scale < 1e-6);
        wp_space_release(both);
        wp_map_release(before);
        mesh_world_destroy(s.world);
    }
}

static wp_shape rect(double x, double y, double width, double height)
{
    return (wp_shape){WP_SHAPE_RECT, {x, y, width, height}};
}

static wp_map *upload(wp_description *plan)
{
    wp_map *map = NULL;
    REQUIRE_OK(wp_map_create(&map, plan, &unlimited));
    wp_description_free(plan);
    return map;
}

/* A polygon around a centre, whose corners are from `least` to `most` away. */
static wp_shape star(wp_random *random, wp_point centre, double least, double most, size_t count,
                     wp_arena *arena)
{
    wp_ring *ring = wp_arena_allocate(arena, 1, sizeof *ring);
    wp_point *points = wp_arena_allocate(arena, count, sizeof *points);
    for (size_t i = 0; i < count; i++) {
        double reach = least + (most - least) * wp_random_fraction(random);
        double angle = 2 * M_PI * ((double)i + wp_random_fraction(random)) / (double)count;
        points[i] = (wp_point){centre.x + reach * cos(angle), centre.y + reach * sin(angle)};
    }
    *ring = (wp_ring){points, count};
    return (wp_shape){.kind = WP_SHAPE_POLYGON, .rings = ring, .ring_count = 1};
}

static wp_point anywhere(wp_random *random, const wp_box *box)
{
    double x = wp_random_fraction(random) * (box->high.x - box->low.x);
    return (wp_point){box->low.x + x,
                      box->low.y + wp_random_fraction(random) * (box->high.y - box->low.y)};
}

static wp_shape boulder(wp_random *random, const wp_box *box, wp_arena *arena)
{
    wp_point centre = anywhere(random, box);
    return star(random, centre, 15, 45, 3 + wp_random_below(random, 7), arena);
}

/* Obstacles over a fifth of the area, within a square or a ragged coast of so many vertices. */
static wp_map *scattered_world(wp_random *random, size_t count, size_t coast_count)
{
    double side = 100 * sqrt((double)count);
    wp_description plan = scene_description(WP_MAP_MESH);
    plan.boundary = coast_count > 0 ? star(random, (wp_point){side / 2, side / 2}, side / 2 - 40,
                                           side / 2, coast_count, &plan.arena)
                                    : rect(0, 0, side, side);
    for (size_t i = 0; i < count; i++) {
        REQUIRE(
            WP_PUSH(&plan.obstacles, boulder(random, &(wp_box){.high = {side, side}}, &plan.arena)),
            "no memory");
    }
    return upload(&plan);
}

/* A boulder with some of it taken away by two others. */
static wp_shape ruin(wp_random *random, wp_shape solid, wp_arena *arena)
{
    wp_box box = wp_shape_box(&solid);
    wp_ring *rings = wp_arena_allocate(arena, 3, sizeof *rings);
    rings[0] = solid.rings[0];
    for (size_t i = 1; i < 3; i++) {
        rings[i] = star(random, anywhere(random, &box), 5, 15, 4, arena).rings[0];
    }
    return (wp_shape){.kind = WP_SHAPE_POLYGON, .rings = rings, .ring_count = 3};
}

/* Puts one of `id_count` boulders, ruins, swamps or long walls somewhere else, or takes it away. */
static void move_something(const wp_map **map, wp_random *random, uint32_t id_count)
{
    wp_arena arena = {0};
    uint32_t number = wp_random_below(random, id_count);
    char id[] = {(char)('a' + number % 26), (char)('a' + number / 26), '\0'};
    wp_shape shape = boulder(random, &(*map)->bounds, &arena);
    wp_point corner = shape.rings->points[0];
    uint32_t style = wp_random_below(random, 8);
    shape = style > 2   ? shape
            : style > 1 ? rect(corner.x, corner.y, 300, 5)
                        : rect(corner.x, corner.y, 5, 300);
    shape = style == 5 ? ruin(random, shape, &arena) : shape;
    shape.terrain = SCENE_SWAMP;
    edit_map(map, id, style == 3 ? WP_FEATURE_REGION : WP_FEATURE_OBSTACLE,
             style == 4 ? NULL : &shape);
    wp_arena_free(&arena);
}

static wp_path_options options_for(const wp_map *map)
{
    wp_path_options options = wp_default_path_options();
    options.movement.prices = wp_map_prices(map, map->terrains->prices.items);
    return options;
}

/* Returns how many polygons the whole build has. */
static size_t compare_with_whole_build(const version *v, wp_random *random, int query_count)
{
    wp_search *search = search_create(SIZE_MAX);
    wp_space *fresh = build(v->map, v->radius);
    check_mesh(as_mesh(v->space), 0);
    REQUIRE(agree(as_mesh(v->space)->area, as_mesh(fresh)->area), "the areas differ");
    wp_path_options options = options_for(v->map);
    for (int query = 0; query < query_count; query++) {
        options.from.point = anywhere(random, &v->map->bounds);
        options.to.point = anywhere(random, &v->map->bounds);
        double cost = cost_between(search, v->space, &options);
        REQUIRE(agree(cost, cost_between(search, fresh, &options)), "%g is not the least cost",
                cost);
    }
    size_t count = wp_navmesh_polygon_count(as_mesh(fresh));
    wp_space_release(fresh);
    search_destroy(search);
    return count;
}

TEST(ten_thousand_edits_leave_under_twice_the_polygons_of_a_fresh_mesh)
{
    wp_random random = {1};
    const wp_map *map = scattered_world(&random, 20, 0);
    version v = version_of(map, 0);
    for (int edit = 1; edit <= 10000; edit++) {
        move_something(&map, &random, 8);
        REQUIRE(catch_up(&v, map), "edit %d took a whole build", edit);
    }
    const wp_navmesh *mesh = as_mesh(v.space);
    size_t fresh_count = compare_with_whole_build(&v, &random, 100);
    ck_assert_uint_lt(wp_navmesh_polygon_count(mesh), 2 * fresh_count);
    ck_assert_uint_lt(wp_navmesh_polygon_span(mesh), 3 * fresh_count);
    release(&v);
    wp_map_release(map);
}

TEST(a_ragged_coast_is_repaired_and_a_worn_mesh_is_packed)
{
    for (unsigned round = 0; round < test_rounds(2); round++) {
        wp_random random = {round};
        const wp_map *map = scattered_world(&random, 200, 500);
        version v = version_of(map, round % 2 * 5.0);
        unsigned fresh_starts = 0;
        for (int edit = 1; edit <= (v.radius > 0 ? 100 : 600); edit++) {
            move_something(&map, &random, 600);
            bool needs_compaction = wp_navmesh_needs_compaction(as_mesh(v.space));
            REQUIRE(catch_up(&v, map) || needs_compaction, "edit %d took a whole build", edit);
            fresh_starts += needs_compaction;
            if (edit % 100 == 0) {
                compare_with_whole_build(&v, &random, 60);
            }
        }
        ck_assert(v.radius > 0 || fresh_starts > 0);
        release(&v);
        wp_map_release(map);
    }
}

TEST(a_door_in_a_large_world_takes_little_memory_however_often_it_moves)
{
    wp_random random = {2};
    const wp_map *map = scattered_world(&random, 2000, 0);
    version base = version_of(map, 0);
    version v = {wp_map_retain(map), wp_space_retain(base.space), 0};
    size_t base_bytes = wp_space_footprint(base.space).whole_bytes;
    wp_shape door = rect(2000, 2000, 60, 10);
    for (int edit = 0; edit <= 200; edit++) {
        edit_map(&map, "door", WP_FEATURE_OBSTACLE, edit % 2 ? NULL : &door);
        REQUIRE(wp_navmesh_repair_is_brief(v.map, map, v.space, 0) && catch_up(&v, map),
                "not local");
    }
    wp_footprint footprint = wp_space_footprint(v.space);
    ck_assert_uint_eq(footprint.whole_bytes - footprint.edited_bytes, base_bytes);
    ck_assert_uint_lt(footprint.edited_bytes, base_bytes / 20);
    size_t held = wp_memory_held_bytes();
    size_t counted = wp_ref_total_bytes();
    release(&v);
    ck_assert_uint_eq(counted - wp_ref_total_bytes(), footprint.edited_bytes);
    ck_assert_uint_lt(held - wp_memory_held_bytes(), footprint.edited_bytes * 11 / 10);

    wp_shape lake = rect(100, 100, 4000, 4000);
    edit_map(&map, "lake", WP_FEATURE_OBSTACLE, &lake);
    ck_assert(!wp_navmesh_repair_is_brief(base.map, map, base.space, 0));
    ck_assert(!catch_up(&base, map));
    footprint = wp_space_footprint(base.space);
    ck_assert_uint_eq(footprint.edited_bytes, footprint.whole_bytes);
    compare_with_whole_build(&base, &random, 10);
    release(&base);
    wp_map_release(map);
}

TEST(an_edit_off_the_map_keeps_the_mesh)
{
    wp_random random = {3};
    const wp_map *map = scattered_world(&random, 10, 0);
    version v = version_of(map, 1);
    const wp_space *old = v.space;
    wp_shape far = rect(-500, 0, 10, 10);
    edit_map(&map, "far", WP_FEATURE_OBSTACLE, &far);
    catch_up(&v, map);
    ck_assert_ptr_eq(v.space, old);
    release(&v);
    wp_map_release(map);
}

/* Rooms in a row, each a dead end off one corridor, until a door between two of them opens. */
TEST(a_door_that_opens_gives_a_dead_end_a_second_way_in)
{
    wp_description plan = scene_description(WP_MAP_MESH);
    plan.boundary = rect(0, 0, 100, 100);
    for (int i = 1; i < 5; i++) {
        const wp_shape walls[] = {rect(20 * i - 1, 10, 2, 80), rect(20 * i - 8, 10, 16, 2),
                                  rect(20 * i - 8, 50, 16, 2), rect(20 * i - 1, 95, 2, 5)};
        for (size_t j = 0; j < WP_COUNT(walls); j++) {
            ck_assert(WP_PUSH(&plan.obstacles, walls[j]));
        }
        ck_assert(WP_PUSH(&plan.obstacles, rect(20 * i - 1, 90, 2, 5)));
        WP_LAST(&plan.obstacles).id = i == 2 ? "door" : NULL;
    }
    const wp_map *map = upload(&plan);
    version v = version_of(map, 0);
    edit_map(&map, "door", WP_FEATURE_OBSTACLE, NULL);
    ck_assert(catch_up(&v, map) && as_mesh(v.space)->edits.dead_end_overrides);
    compare_with_whole_build(&v, &(wp_random){4}, 500);
    release(&v);
    wp_map_release(map);
}

/* Rectangles, as x, y, width and height. Each is joined to the next along a side that they share,
 * and to no other. */
static wp_map *chain_of_faces(const double (*rects)[4], uint32_t count)
{
    wp_description plan = scene_description(WP_MAP_MESH);
    plan.has_faces = true;
    wp_faces *faces = &plan.faces;
    for (uint32_t face = 0; face < count; face++) {
        plane_ring ring = rectangle(rects[face][0], rects[face][1], rects[face][2], rects[face][3]);
        for (size_t i = 0; i < ring.count; i++) {
            wp_face_corner corner = {(uint32_t)faces->vertices.count, WP_NONE};
            ck_assert(WP_PUSH(&faces->vertices, ring.points[i]) &&
                      WP_PUSH(&faces->corners, corner));
        }
        ck_assert(WP_PUSH(&faces->ends, (uint32_t)faces->corners.count));
    }
    wp_face_corner *corners = faces->corners.items;
    const wp_point *points = faces->vertices.items;
    for (uint32_t vertex = 4; vertex < 4 * count; vertex++) {
        uint32_t own_next = vertex / 4 * 4 + (vertex + 1) % 4;
        uint32_t other = vertex / 4 * 4 - 4 + (vertex + 2) % 4;
        uint32_t other_next = other / 4 * 4 + (other + 1) % 4;
        if (wp_points_equal(points[vertex], points[other_next]) &&
            wp_points_equal(points[own_next], points[other])) {
            corners[vertex] = (wp_face_corner){corners[other_next].vertex, other / 4};
            corners[own_next].vertex = corners[other].vertex;
            corners[other].neighbour = vertex / 4;
        }
    }
    return upload(&plan);
}

static double cost_on(const version *v, wp_point from, wp_point to)
{
    wp_search *search = search_create(SIZE_MAX);
    wp_path_options options = options_for(v->map);
    options.from.point = from;
    options.to.point = to;
    double cost = cost_between(search, v->space, &options);
    search_destroy(search);
    return cost;
}

static void put_obstacle(version *v, const char *id, const wp_shape *shape)
{
    const wp_map *map = wp_map_retain(v->map);
    edit_map(&map, id, WP_FEATURE_OBSTACLE, shape);
    ck_assert(catch_up(v, map));
    check_mesh(as_mesh(v->space), 0);
    wp_map_release(map);
}

TEST(an_obstacle_carves_each_floor_and_leaves_them_apart)
{
    /* A road that runs east, loops to the left, and crosses itself going south. */
    static const double rects[][4] = {{0, 0, 8, 4}, {8, 0, 4, 4}, {8, 4, 4, 4},  {8, 8, 4, 4},
                                      {6, 8, 2, 4}, {2, 8, 4, 4}, {2, -4, 4, 12}};
    const wp_map *map = chain_of_faces(rects, WP_COUNT(rects));
    version v = version_of(map, 0);
    const wp_point west = {1, 3};
    const wp_point south = {5, -3};
    double around = sqrt(50) + 4 + 2 + sqrt(122);
    double area = as_mesh(v.space)->area;
    ck_assert(agree(cost_on(&v, west, south), around));
    wp_shape post = rect(11, 11, 1, 1);
    put_obstacle(&v, "post", &post);
    wp_shape pillar = rect(3, 1, 1, 1);
    put_obstacle(&v, "pillar", &pillar);
    ck_assert(agree(as_mesh(v.space)->area, area - 3) && agree(cost_on(&v, west, south), around));
    pillar = rect(3, -1, 1, 6);
    put_obstacle(&v, "pillar", &pillar);
    ck_assert(isinf(cost_on(&v, west, south)) && isfinite(cost_on(&v, (wp_point){7, 2}, south)));
    put_obstacle(&v, "pillar", NULL);
    ck_assert(agree(as_mesh(v.space)->area, area - 1) && agree(cost_on(&v, west, south), around));
    release(&v);
    wp_map_release(map);
}

TEST(a_wall_of_no_thickness_outlasts_edits_across_it)
{
    static const double rects[][4] = {{0, 0, 8, 4}, {8, 0, 4, 4}, {8, 4, 4, 4}, {0, 4, 8, 4}};
    const wp_map *map = chain_of_faces(rects, WP_COUNT(rects));
    for (int round = 0; round < 2; round++) {
        version v = version_of(map, round * 0.5);
        const wp_point ends[] = {{1, 1}, {1, 7}};
        double cost = cost_on(&v, ends[0], ends[1]);
        ck_assert(cost >= 2 * sqrt(58) - 1e-9 && isfinite(cost));
        wp_shape post = rect(11, 7, 1, 1);
        put_obstacle(&v, "post", &post);
        wp_shape crate = rect(2, 3, 1, 2);
        put_obstacle(&v, "crate", &crate);
        ck_assert(agree(cost_on(&v, ends[0], ends[1]), cost));
        put_obstacle(&v, "crate", NULL);
        ck_assert(agree(cost_on(&v, ends[0], ends[1]), cost));
        release(&v);
    }
    wp_map_release(map);
}

static wp_space *grid_from(wp_grid_plan *plan)
{
    static const bool open[WP_MAX_TERRAINS + 1] = {true};
    plan->open = open;
    wp_space *grid = NULL;
    REQUIRE_OK(wp_grid_create(&grid, plan, NULL));
    return grid;
}

TEST(cells_rasterised_again_are_those_of_a_fresh_raster_and_share_the_rest)
{
    wp_random random = {5};
    const wp_map *map = scattered_world(&random, 50, 0);
    version v = version_of(map, 0);
    wp_grid_plan plan = {0};
    wp_rasterising asked = {as_mesh(v.space), 0, WP_DIAGONAL_ONE_CORNER, &unlimited};
    REQUIRE_OK(wp_rasterise(&plan, &asked, 3));
    wp_space *grid = grid_from(&plan);
    for (int edit = 0; edit < 40; edit++) {
        const wp_map *before = wp_map_retain(map);
        move_something(&map, &random, 5);
        catch_up(&v, map);
        const wp_grid *old = (const wp_grid *)grid;
        wp_grid_plan again = {0};
        wp_grid_plan fresh = {0};
        asked.mesh = as_mesh(v.space);
        REQUIRE_OK(wp_rasterise_again(&again, &asked, before, map, old));
        REQUIRE_OK(wp_rasterise(&fresh, &asked, 3));
        uint32_t rows[WP_TILE_SIDE];
        WP_EACH_UNSHARED_TILE (tile, &fresh.cells, &again.cells) {
            REQUIRE(wp_cells_compare_tile(&fresh.cells, &again.cells, tile, rows) == 0,
                    "they differ");
        }
        WP_EACH_UNSHARED_TILE (tile, &old->cells, &again.cells) {
            REQUIRE(wp_cells_compare_tile(&old->cells, &again.cells, tile, rows) > 0, "not shared");
        }
        wp_cells_destroy(&fresh.cells);
        wp_space_release(grid);
        grid = grid_from(&again);
        wp_map_release(before);
    }
    wp_space_release(grid);
    release(&v);
    wp_map_release(map);
}

static wp_status repair_and_pack(const version *v, const wp_map *map)
{
    wp_space *space = NULL;
    const wp_space *exact = NULL;
    WP_TRY(wp_navmesh_of_edited_map(&space, &(wp_meshing){map, scene_open, v->radius, &unlimited},
                                    v->map, v->space));
    wp_status status = wp_space_exact(space, &exact);
    wp_space_release(space);
    return status;
}

TEST(a_repair_that_runs_out_of_memory_leaks_nothing_and_harms_nothing)
{
    for (scene_kind kind = SCENE_WORLD; kind <= SCENE_GRID; kind++) {
        scene s = scene_create(1, kind);
        version v = version_of(s.world->map, 0.25 * s.world->scale);
        scene_edit(&s);
        catch_up(&v, s.world->map);
        wp_shape wall =
            rect(5 * s.world->scale, 5 * s.world->scale, s.world->scale, s.world->scale);
        edit_map(&s.world->map, "wall", WP_FEATURE_OBSTACLE, &wall);
        uint64_t fingerprint = mesh_fingerprint(as_mesh(v.space));
        size_t rounds = 0;
        EACH_FAILURE (round) {
            ATTEMPT(round, repair_and_pack(&v, s.world->map));
            rounds++;
        }
        ck_assert(rounds > 100 && mesh_fingerprint(as_mesh(v.space)) == fingerprint);
        release(&v);
        mesh_world_destroy(s.world);
    }
}
