/* Meshes that are repaired after edits, against fresh ones and the oracle. */
#include "harness.h"
#include "map/convert.h"
#include "map/meshing.h"
#include "mesh_checks.h"
#include "mesh_scene.h"
#include "searching.h"

static const wp_mesh *as_mesh(const wp_space *space)
{
    return (const wp_mesh *)space;
}

static wp_space *build(const wp_map *map, double radius)
{
    wp_space *space = NULL;
    REQUIRE_OK(wp_mesh_of_map(&space, map, scene_open, radius, &unlimited));
    return space;
}

static wp_space *repair(const wp_map *map, double radius, const wp_map *before, const wp_space *old)
{
    wp_space *space = NULL;
    REQUIRE_OK(wp_mesh_of_edited_map(&space, map, scene_open, radius, &unlimited, before, old));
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

static bool is_repair_of(const wp_mesh *mesh, const wp_mesh *old)
{
    return !mesh || mesh == old || mesh->base == (old->base ? old->base : old);
}

/* Brings the version up to the map. False if that took a whole build. */
static bool catch_up(version *v, const wp_map *map)
{
    version next = {wp_map_retain(map), repair(map, v->radius, v->map, v->space), v->radius};
    const wp_mesh *mesh = as_mesh(next.space);
    bool is_local = map->features.count == 0 || (is_repair_of(mesh, as_mesh(v->space)) &&
                                                 is_repair_of(mesh->bare, as_mesh(v->space)->bare));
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
    wp_location found = space->methods->locate(space, point, WP_ANY_COMPONENT);
    wp_location expected = fresh->methods->locate(fresh, point, WP_ANY_COMPONENT);
    HOLDS(world, found.ground == expected.ground && found.terrain == expected.terrain);
    double difference = space->methods->surface->clearance(space, point) -
                        fresh->methods->surface->clearance(fresh, point);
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
        options.from = to_map(world, mesh_world_point(world));
        options.to = to_map(world, mesh_world_point(world));
        compare_at(world, v->space, fresh, options.from);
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
    HOLDS(world, !exact->is_coarse && as_mesh(exact)->area == as_mesh(v->space)->area);
    HOLDS(world, as_mesh(exact)->polygons.count == wp_mesh_polygon_count(as_mesh(v->space)));
    wp_path_options options = world->options;
    options.from = to_map(world, mesh_world_point(world));
    options.to = to_map(world, mesh_world_point(world));
    HOLDS(world, !isinf(cost_between(search, exact, &options)) || search->expanded == 0);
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
    edit_scenes(SCENE_WORLD, test_rounds(70));
}

TEST(edited_ready_meshes_match_fresh_ones_and_the_oracle)
{
    edit_scenes(SCENE_READY, test_rounds(35));
}

TEST(edited_grids_match_fresh_ones_and_the_oracle)
{
    edit_scenes(SCENE_GRID, test_rounds(35));
}
