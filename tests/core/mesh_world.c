#include "mesh_world.h"

#include <stdlib.h>

#include "harness.h"
#include "searching.h"

enum {
    SIDE = 16,
    SWAMP = 2
};

double whole(wp_random *random, int least, int most)
{
    return least + (int)wp_random_below(random, (uint32_t)(most - least + 1));
}

plane_ring rectangle(double x, double y, double width, double height)
{
    return (plane_ring){{{x, y}, {x + width, y}, {x + width, y + height}, {x, y + height}}, 4};
}

plane_ring scribble(wp_random *random, size_t count, int reach)
{
    plane_ring ring = {.count = count};
    double x = whole(random, -1, SIDE + 1 - reach);
    double y = whole(random, -1, SIDE + 1 - reach);
    for (size_t i = 0; i < count; i++) {
        ring.points[i].x = x + whole(random, 0, reach);
        ring.points[i].y = y + whole(random, 0, reach);
    }
    return ring;
}

static void draw_rings(plane *p, wp_random *random)
{
    static const plane_ring notched = {
        {{0, 0}, {16, 2}, {16, 16}, {9, 16}, {8, 7}, {7, 16}, {1, 15}, {0, 8}}, 8};
    p->rings[p->ring_count++] = wp_random_below(random, 3) ? rectangle(0, 0, SIDE, SIDE) : notched;
    uint32_t style = wp_random_below(random, 4);
    for (uint32_t left = 1 + wp_random_below(random, 11); left > 0; left--) {
        uint32_t kind = style == 0 ? 0 : wp_random_below(random, 2 + style);
        plane_ring *ring = &p->rings[p->ring_count++];
        *ring = scribble(random, kind < 3 ? 3 : 4 + wp_random_below(random, 4), kind == 4 ? 9 : 6);
        if (kind == 0) {
            double width = whole(random, 1, 4);
            *ring = rectangle(ring->points[0].x, ring->points[0].y, width, whole(random, 1, 4));
        } else if (kind == 2 && wp_random_below(random, 3) == 0) {
            *ring = rectangle(ring->points[0].x - 3, ring->points[0].y - 3, 6, 6);
            ring[1] =
                rectangle(ring->points[0].x + whole(random, 0, 3), ring->points[0].y + 1, 4, 3);
            p->rings[p->ring_count++].is_hole = true;
        }
    }
}

wp_point to_map(const mesh_world *world, wp_point point)
{
    return (wp_point){point.x * world->scale + world->shift.x,
                      point.y * world->scale + world->shift.y};
}

wp_point from_map(const mesh_world *world, wp_point point)
{
    return (wp_point){(point.x - world->shift.x) / world->scale,
                      (point.y - world->shift.y) / world->scale};
}

wp_shape shape_of(const mesh_world *world, const plane_ring *rings, size_t count, wp_arena *arena)
{
    wp_ring *copies = wp_arena_allocate(arena, count, sizeof *copies);
    for (size_t i = 0; i < count; i++) {
        wp_point *points = wp_arena_allocate(arena, rings[i].count, sizeof *points);
        for (size_t j = 0; j < rings[i].count; j++) {
            points[j] = to_map(world, rings[i].points[j]);
        }
        copies[i] = (wp_ring){points, rings[i].count};
    }
    return (wp_shape){
        .kind = WP_SHAPE_POLYGON, .rings = copies, .ring_count = count, .terrain = SWAMP};
}

static void create_map(mesh_world *world)
{
    const plane *p = &world->plane;
    wp_description plan = {.kind = WP_MAP_MESH};
    wp_description *shapes = &plan;
    REQUIRE_OK(wp_terrains_set(&plan.terrains, ".", 1));
    REQUIRE_OK(wp_terrains_set(&plan.terrains, "#", INFINITY));
    REQUIRE_OK(wp_terrains_set(&plan.terrains, "swamp", 4));
    shapes->boundary = shape_of(world, p->rings, 1, &shapes->arena);

    for (size_t i = 1, count = 0; i < p->ring_count; i += count) {
        count = i + 1 < p->ring_count && p->rings[i + 1].is_hole ? 2 : 1;
        HOLDS(world,
              WP_PUSH(&shapes->obstacles, shape_of(world, p->rings + i, count, &shapes->arena)));
    }
    if (world->swamp.count > 0) {
        HOLDS(world, WP_PUSH(&shapes->regions, shape_of(world, &world->swamp, 1, &shapes->arena)));
    }
    wp_map *map = NULL;
    HOLDS(world, wp_map_create(&map, &plan, &unlimited) == WP_OK);
    world->map = map;
    wp_description_free(&plan);
}

mesh_world *mesh_world_create(uint64_t seed, bool has_swamp)
{
    static const double frames[][4] = {{1, 0, 0, 1e-8},         {1, 0, 0, 1e-8},
                                       {0.1, -7.3, 20.9, 1e-8}, {1e-9, 0, 0, 1e-8},
                                       {1e14, -3e15, 0, 1e-8},  {64, 5e8, -2e8, 1e-6}};
    const double *frame = frames[seed % WP_COUNT(frames)];
    mesh_world *world = calloc(1, sizeof *world);
    world->seed = world->random.state = seed;
    world->scale = frame[0];
    world->shift = (wp_point){frame[1], frame[2]};
    world->tolerance = frame[3];
    draw_rings(&world->plane, &world->random);
    plane_find_walls(&world->plane);
    if (has_swamp) {
        world->swamp = scribble(&world->random, 3, 14);
    }
    create_map(world);
    world->options = wp_default_path_options();
    world->options.movement.prices = wp_map_prices(world->map, world->map->terrains->prices.items);
    return world;
}

void mesh_world_destroy(mesh_world *world)
{
    wp_map_release(world->map);
    free(world);
}

wp_space *mesh_world_build(const mesh_world *world, double radius)
{
    wp_space_key space_key = {.space = WP_SPACE_MESH, .radius = radius * world->scale};
    wp_space_key_complete(&space_key, world->map, &world->options.movement);
    wp_space *space = NULL;
    HOLDS(world, wp_space_build(&space_key, world->map, NULL, &unlimited, &space) == WP_OK);
    return space;
}

wp_point mesh_world_point(mesh_world *world)
{
    double x = wp_random_fraction(&world->random) * (SIDE + 2) - 1;
    return (wp_point){x, wp_random_fraction(&world->random) * (SIDE + 2) - 1};
}

bool mesh_world_free_point(mesh_world *world, double clearance, wp_point *point)
{
    for (int tries = 0; tries < 30; tries++) {
        *point = mesh_world_point(world);
        if (plane_is_free(&world->plane, *point) &&
            plane_clearance(&world->plane, *point, *point) > clearance) {
            return true;
        }
    }
    return false;
}

double mesh_world_search(mesh_world *world, wp_search *search, const wp_space *space, wp_point from,
                         wp_point to, double radius)
{
    world->options.from.point = to_map(world, from);
    world->options.to.point = to_map(world, to);
    if (search_run(search, space, &world->options, 100) != WP_FOUND) {
        return INFINITY;
    }
    const wp_positions *points = &search->path.points;
    HOLDS(world, wp_points_equal(points->items[0].point, world->options.from.point));
    HOLDS(world, world->options.partial ||
                     wp_points_equal(WP_LAST(points).point, world->options.to.point));
    double length = 0;
    for (size_t i = 1; i < points->count; i++) {
        wp_point a = from_map(world, points->items[i - 1].point);
        wp_point b = from_map(world, points->items[i].point);
        HOLDS(world, !wp_points_equal(points->items[i - 1].point, points->items[i].point));
        HOLDS(world, plane_is_clear(&world->plane, a, b));
        HOLDS(world, plane_clearance(&world->plane, a, b) >= radius - world->tolerance);
        length += wp_distance(a, b);
    }
    HOLDS(world, fabs(length - search->path.length / world->scale) < 1e-5);
    return length;
}
