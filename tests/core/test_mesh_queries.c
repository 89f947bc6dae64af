/* Rays, slides, nearest and random points, and partial paths, on nasty worlds. */
#include "harness.h"
#include "mesh_world.h"
#include "searching.h"

static bool is_walkable(const wp_space *space, wp_point point)
{
    return wp_locate(space, (wp_position){point}, WP_ANY_COMPONENT).ground == WP_GROUND_WALKABLE;
}

static void for_each_world(void (*check)(mesh_world *world, const wp_space *space, wp_point from))
{
    for (uint64_t seed = 0; seed < test_rounds(400); seed++) {
        mesh_world *world = mesh_world_create(seed, false);
        wp_space *space = mesh_world_build(world, 0);
        wp_point from;
        for (int i = 0; i < 8 && mesh_world_free_point(world, 1e-3, &from); i++) {
            check(world, space, from);
        }
        wp_space_release(space);
        mesh_world_destroy(world);
    }
}

/* Whether the answer for a line would be one that allows for rounding: the line ends just off the
 * ground, or passes just beside a vertex. */
static bool is_borderline(mesh_world *world, const wp_space *space, wp_point from, wp_point to)
{
    double allowance = wp_allowance(space, to_map(world, to)) / world->scale;
    bool answer = !plane_is_free(&world->plane, to) && is_walkable(space, to_map(world, to));
    for (size_t i = 0; i < world->plane.wall_count; i++) {
        answer |= wp_segment_distance(from, to, world->plane.walls[i][0]) < 2 * allowance;
    }
    return answer;
}

static wp_point draw_goal(mesh_world *world, const wp_space *space, wp_point from)
{
    wp_point to = mesh_world_point(world);
    for (int tries = 0; tries < 100 && is_borderline(world, space, from, to); tries++) {
        to = mesh_world_point(world);
    }
    return to;
}

static void check_ray(mesh_world *world, const wp_space *space, wp_point from)
{
    wp_point to = draw_goal(world, space, from);
    wp_hit hit = space->methods->surface->raycast(space, NULL, (wp_position){to_map(world, from)},
                                                  (wp_position){to_map(world, to)});
    HOLDS(world, hit.is_clear == (plane_clearance(&world->plane, from, to) > 0));
    if (!hit.is_clear) {
        wp_point at = from_map(world, hit.point);
        HOLDS(world, is_walkable(space, hit.point) && plane_is_clear(&world->plane, from, at));
        HOLDS(world, wp_distance(at, wp_between(from, to, hit.fraction)) < 1e-5);
        HOLDS(world, !plane_is_free(&world->plane, (wp_point){at.x - 1e-5 * hit.normal.x,
                                                              at.y - 1e-5 * hit.normal.y}));
        HOLDS(world, (to.x - from.x) * hit.normal.x + (to.y - from.y) * hit.normal.y < 0);
    }
}

TEST(a_ray_stops_at_the_first_wall)
{
    for_each_world(check_ray);
}

static void check_slide(mesh_world *world, const wp_space *space, wp_point from)
{
    const wp_surface_methods *surface = space->methods->surface;
    wp_point to = to_map(world, draw_goal(world, space, from));
    wp_location start = wp_locate(space, (wp_position){to_map(world, from)}, WP_ANY_COMPONENT);
    wp_point end = surface->slide(space, NULL, &start, (wp_position){to}).point;
    wp_location arrived = wp_locate(space, (wp_position){end}, start.component);
    double slack = 1e-5 * world->scale;
    HOLDS(world, arrived.ground == WP_GROUND_WALKABLE && arrived.component == start.component);
    HOLDS(
        world,
        wp_distance(end, to) <=
            wp_distance(
                surface->raycast(space, NULL, (wp_position){start.point}, (wp_position){to}).point,
                to) +
                slack);
    HOLDS(world, wp_distance(start.point, end) <= wp_distance(start.point, to) + slack);
}

TEST(a_slide_stays_on_the_ground_and_gets_at_least_as_near_as_a_ray)
{
    for_each_world(check_slide);
}

static void check_nearest(mesh_world *world, const wp_space *space, wp_point from)
{
    (void)from;
    wp_point point = mesh_world_point(world);
    wp_nearest nearest = {.distance = INFINITY};
    space->methods->nearest(space, (wp_position){to_map(world, point)}, WP_ANY_COMPONENT, &nearest);
    double expected =
        plane_is_free(&world->plane, point) ? 0 : plane_clearance(&world->plane, point, point);
    HOLDS(world, nearest.count > 0 && is_walkable(space, nearest.ties[0].point));
    HOLDS(world, fabs(nearest.distance / world->scale - expected) < 1e-5);
    nearest = (wp_nearest){.distance = 0.99 * expected * world->scale};
    space->methods->nearest(space, (wp_position){to_map(world, point)}, WP_ANY_COMPONENT, &nearest);
    HOLDS(world, expected < 1e-3 || nearest.count == 0);
}

TEST(the_nearest_point_is_as_far_as_the_nearest_wall)
{
    for_each_world(check_nearest);
}

static void check_samples(mesh_world *world, const wp_space *space, wp_point from)
{
    wp_location centre = wp_locate(space, (wp_position){to_map(world, from)}, WP_ANY_COMPONENT);
    wp_sampling sampling = {20, world->seed, centre.component, {centre.point}, 3 * world->scale};
    wp_positions points = {0};
    REQUIRE_OK(space->methods->surface->sample(space, &sampling, &points));
    HOLDS(world, points.count == 20);
    for (size_t i = 0; i < points.count; i++) {
        wp_location found = wp_locate(space, points.items[i], WP_ANY_COMPONENT);
        HOLDS(world, found.ground == WP_GROUND_WALKABLE && found.component == centre.component);
        HOLDS(world, wp_distance(from_map(world, points.items[i].point), from) < 3 + 1e-6);
    }
    WP_ARRAY_FREE(&points);
}

TEST(random_points_keep_to_their_disc_and_component)
{
    for_each_world(check_samples);
}

static void check_partial(mesh_world *world, const wp_space *space, wp_point from)
{
    wp_search *search = search_create(SIZE_MAX);
    wp_point to = draw_goal(world, space, from);
    world->options.partial = true;
    world->options.max_cost = INFINITY;
    world->options.algorithm = world->seed % 2 ? WP_ALGORITHM_ASTAR : WP_ALGORITHM_AUTO;
    double length = mesh_world_search(world, search, space, from, to, 0);
    HOLDS(world, isfinite(length));
    double missed = wp_distance(from_map(world, WP_LAST(&search->path.points).point), to);
    HOLDS(world, wp_search_falls_short(search) == (missed > 1e-5));
    uint32_t component = search->start.component;
    wp_point other;
    for (int i = 0; i < 10 && mesh_world_free_point(world, 0, &other); i++) {
        HOLDS(world,
              wp_distance(other, to) >= missed ||
                  wp_locate(space, (wp_position){to_map(world, other)}, 0).component != component);
    }
    world->options.max_cost = search->path.cost / 2;
    HOLDS(world, search_run(search, space, &world->options, 100) != WP_FOUND ||
                     search->path.cost <= world->options.max_cost * (1 + 1e-6));
    HOLDS(world,
          wp_search_falls_short(search) && search->path.length / world->scale <= length / 2 + 1e-5);
    search_destroy(search);
}

TEST(a_partial_path_ends_at_the_nearest_point_or_within_its_budget)
{
    for_each_world(check_partial);
}
