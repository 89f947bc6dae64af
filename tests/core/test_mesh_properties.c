/* Meshes and their shortest paths on nasty worlds, against the oracle. */
#include "harness.h"
#include "mesh_checks.h"
#include "mesh_world.h"
#include "searching.h"

/* A whole or half point, so often on a wall or a corner, and a free one right beside it. Points
 * where areas touch are left out: the oracle cannot say which is meant. */
static bool pick_awkward(mesh_world *world, wp_point *point, wp_point *beside)
{
    const plane *p = &world->plane;
    double grain = wp_random_below(&world->random, 3) ? 1 : 0.5;
    *point = mesh_world_point(world);
    *point = (wp_point){round(point->x / grain) * grain, round(point->y / grain) * grain};
    int ends = 0;
    for (size_t i = 0; i < p->wall_count; i++) {
        const wp_point *wall = p->walls[i];
        double to_ends[] = {wp_distance(*point, wall[0]), wp_distance(*point, wall[1])};
        if (to_ends[0] + to_ends[1] < wp_distance(wall[0], wall[1]) + 1e-12) {
            ends += to_ends[0] < 1e-9 || to_ends[1] < 1e-9 ? 1 : 2;
        }
    }
    for (int turn = 0; ends <= 2 && turn < 12; turn++) {
        *beside = (wp_point){point->x + 1e-5 * cos(turn), point->y + 1e-5 * sin(turn)};
        if (plane_is_free(p, *beside) && plane_clearance(p, *beside, *beside) > 10 * HAIR) {
            return true;
        }
    }
    return false;
}

/* The other algorithms find a path whenever there is one, if not the shortest. */
static void check_other_algorithm(mesh_world *world, wp_search *search, const wp_space *space,
                                  const wp_point ends[2], double shortest, double radius)
{
    world->options.algorithm =
        (wp_algorithm)(WP_ALGORITHM_ASTAR + wp_random_below(&world->random, 4));
    world->options.smooth = wp_random_below(&world->random, 2);
    double length = mesh_world_search(world, search, space, ends[0], ends[1], radius);
    HOLDS(world, isinf(length) == isinf(shortest) && length >= shortest - 1e-5 && !search->optimal);
    world->options.algorithm = WP_ALGORITHM_AUTO;
    world->options.smooth = false;
}

static void check_area(const mesh_world *world, const wp_navmesh *mesh)
{
    double area = plane_area(&world->plane);
    HOLDS(world, fabs(mesh->area / world->scale / world->scale - area) <= 1e-6 * area + 1e-9);
}

TEST(worlds_that_floating_point_clipping_gets_wrong)
{
    static const uint64_t seeds[] = {10524, 13143, 28829, 31925, 51788, 58336, 62566, 64596, 87877};
    for (size_t i = 0; i < WP_COUNT(seeds); i++) {
        mesh_world *world = mesh_world_create(seeds[i], false);
        wp_space *space = mesh_world_build(world, 0);
        check_area(world, (const wp_navmesh *)space);
        wp_space_release(space);
        mesh_world_destroy(world);
    }
}

TEST(areas_and_shortest_paths_match_the_oracle)
{
    wp_search *search = search_create(SIZE_MAX);
    unsigned counts[2] = {0, 0};
    for (uint64_t seed = 0; seed < test_rounds(3000); seed++) {
        mesh_world *world = mesh_world_create(seed, false);
        wp_space *space = mesh_world_build(world, 0);
        const wp_navmesh *mesh = (const wp_navmesh *)space;
        check_mesh(mesh, world->seed);
        check_area(world, mesh);
        for (int query = 0; query < 3; query++) {
            wp_point ends[2];
            wp_point beside[2];
            if (!pick_awkward(world, &ends[0], &beside[0]) ||
                !pick_awkward(world, &ends[1], &beside[1])) {
                continue;
            }
            double expected = plane_shortest(&world->plane, beside[0], beside[1], HAIR, 4);
            double length = mesh_world_search(world, search, space, ends[0], ends[1], 0);
            HOLDS(world, isinf(expected)
                             ? search->outcome == WP_UNREACHABLE && search->expanded == 0
                             : fabs(length - expected) < 5e-5 && search->optimal);
            check_other_algorithm(world, search, space, ends, length, 0);
            counts[isfinite(expected)]++;
        }
        wp_space_release(space);
        mesh_world_destroy(world);
    }
    search_destroy(search);
    ck_assert_uint_gt(counts[0], 100);
    ck_assert_uint_gt(counts[1], 2000);
}

static void check_walkable_band(mesh_world *world, const wp_space *space, double radius)
{
    for (int i = 0; i < 40; i++) {
        wp_point point = mesh_world_point(world);
        wp_location found = wp_locate(space, (wp_position){to_map(world, point)}, WP_ANY_COMPONENT);
        bool is_walkable = found.ground == WP_GROUND_WALKABLE;
        point = is_walkable ? from_map(world, found.point) : point;
        double clearance =
            plane_is_free(&world->plane, point) ? plane_clearance(&world->plane, point, point) : 0;
        HOLDS(world,
              is_walkable ? clearance > radius - world->tolerance : clearance < 1.05 * radius);
        double reported = space->methods->surface->clearance(space, to_map(world, point), NULL);
        HOLDS(world, !is_walkable || fabs(reported / world->scale - clearance) < world->tolerance);
    }
    const wp_navmesh *mesh = (const wp_navmesh *)space;
    for (size_t i = 0; i < mesh->half_edges.count; i++) {
        const wp_half_edge *half_edge = &mesh->half_edges.items[i];
        wp_point a = from_map(world, wp_lattice_point(&mesh->lattice, half_edge->at));
        wp_point b =
            from_map(world, wp_lattice_point(&mesh->lattice, wp_half_edge_end(mesh, half_edge)));
        HOLDS(world, plane_clearance(&world->plane, a, b) > radius - world->tolerance);
    }
}

TEST(a_radius_keeps_its_clearance_and_costs_under_5_percent_more)
{
    enum {
        HALF_EDGES = 16
    };
    static const double radii[] = {0.001, 0.25, 0.5, 0.7, 1, 1.5, 3};
    wp_search *search = search_create(SIZE_MAX);
    unsigned found_count = 0;
    for (uint64_t seed = 0; seed < test_rounds(1000); seed++) {
        mesh_world *world = mesh_world_create(seed, false);
        double radius = radii[seed % WP_COUNT(radii)];
        wp_space *space = mesh_world_build(world, radius);
        check_mesh((const wp_navmesh *)space, world->seed);
        check_walkable_band(world, space, radius);
        wp_point ends[2];
        if (mesh_world_free_point(world, 1.05 * radius, &ends[0]) &&
            mesh_world_free_point(world, 1.05 * radius, &ends[1])) {
            double length = mesh_world_search(world, search, space, ends[0], ends[1], radius);
            double inside = radius * cos(M_PI / HALF_EDGES) * (1 - 1e-5);
            HOLDS(world,
                  length >=
                      plane_shortest(&world->plane, ends[0], ends[1], inside, HALF_EDGES) - 1e-6);
            HOLDS(world, length <= plane_shortest(&world->plane, ends[0], ends[1], 1.05 * radius,
                                                  HALF_EDGES) +
                                       1e-6);
            check_other_algorithm(world, search, space, ends, length, radius);
            found_count += isfinite(length) != 0;
        }
        wp_space_release(space);
        mesh_world_destroy(world);
    }
    search_destroy(search);
    ck_assert_uint_gt(found_count, 500);
}

/* By many small steps. One on the swamp's border may be taken either way. */
static void measure_cost(const mesh_world *world, const wp_positions *points, double bounds[2])
{
    enum {
        STEPS = 400
    };
    static plane swamp;
    swamp.rings[0] = world->swamp;
    swamp.ring_count = 1;
    plane_find_walls(&swamp);
    for (size_t i = 1; i < points->count; i++) {
        wp_point a = from_map(world, points->items[i - 1].point);
        wp_point b = from_map(world, points->items[i].point);
        double step = wp_distance(a, b) / STEPS;
        for (int j = 0; j < STEPS; j++) {
            wp_point at = wp_between(a, b, (j + 0.5) / STEPS);
            bool is_doubtful = plane_clearance(&swamp, at, at) < step + 1e-6;
            bounds[0] += step * (plane_is_free(&swamp, at) && !is_doubtful ? 4 : 1);
            bounds[1] += step * (plane_is_free(&swamp, at) || is_doubtful ? 4 : 1);
        }
    }
}

TEST(paths_over_priced_regions_are_clear_and_cost_what_they_cross)
{
    wp_search *search = search_create(SIZE_MAX);
    double total_cost = 0;
    double total_heedless_cost = 0;
    for (uint64_t seed = 0; seed < test_rounds(600); seed++) {
        mesh_world *world = mesh_world_create(seed, true);
        double radius = seed % 5 == 0 ? 0.3 : 0;
        wp_space *space = mesh_world_build(world, radius);
        check_mesh((const wp_navmesh *)space, world->seed);
        wp_point from;
        wp_point to;
        world->options.smooth = seed % 2;
        if (mesh_world_free_point(world, 0.4, &from) && mesh_world_free_point(world, 0.4, &to) &&
            isfinite(mesh_world_search(world, search, space, from, to, radius))) {
            double bounds[2] = {0, 0};
            measure_cost(world, &search->path.points, bounds);
            double cost = search->path.cost / world->scale;
            HOLDS(world, cost > bounds[0] - 1e-5 && cost < bounds[1] + 1e-5);
            total_cost += cost;

            /* The swamp's border is now just more polygons. */
            world->options.movement.prices = wp_map_prices(world->map, (double[]){1, INFINITY, 1});
            double length = mesh_world_search(world, search, space, from, to, radius);
            HOLDS(world, radius > 0 || fabs(length - plane_shortest(&world->plane, from, to, HAIR,
                                                                    4)) < 5e-5);
            double heedless[2] = {0, 0};
            measure_cost(world, &search->path.points, heedless);
            total_heedless_cost += heedless[0];
        }
        wp_space_release(space);
        mesh_world_destroy(world);
    }
    search_destroy(search);
    ck_assert_double_lt(total_cost, 0.95 * total_heedless_cost);
}
