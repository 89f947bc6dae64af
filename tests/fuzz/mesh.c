/* The mesh builder. Each byte is a coordinate, with so few values that shapes touch and line up all
 * the time, or with a nudge so that they nearly do. */
#include "harness.h"
#include "map/spaces/space_key.h"
#include "mesh_checks.h"
#include "targets.h"

enum {
    SIDE = 30,
    MOST_SHAPES = 12,
    SWAMP = 2
};

static unsigned take(wp_text *input)
{
    if (input->length == 0) {
        return 0;
    }
    input->length--;
    return (unsigned char)*input->bytes++;
}

static double take_coordinate(wp_text *input)
{
    static const double nudges[] = {0, 0, 0, 0.5, 1e-13, -1e-10, 3e-8, 1.0 / 3};
    unsigned byte = take(input);
    return (double)(byte % 32) - 1 + nudges[byte / 32];
}

static wp_shape take_polygon(wp_text *input, unsigned style, wp_arena *arena)
{
    size_t ring_count = 1 + (style & 1);
    wp_ring *rings = wp_arena_allocate(arena, ring_count, sizeof *rings);
    for (size_t i = 0; i < ring_count; i++) {
        size_t count = 3 + style / 2 % 6;
        wp_point *points = wp_arena_allocate(arena, count, sizeof *points);
        for (size_t j = 0; j < count; j++) {
            points[j].x = take_coordinate(input);
            points[j].y = take_coordinate(input);
        }
        rings[i] = (wp_ring){points, count};
    }
    return (wp_shape){
        .kind = WP_SHAPE_POLYGON, .rings = rings, .ring_count = ring_count, .terrain = SWAMP};
}

static wp_map *take_map(wp_text *input, const wp_build *build)
{
    static const wp_point square[] = {{0, 0}, {SIDE, 0}, {SIDE, SIDE}, {0, SIDE}};
    static const wp_ring boundary = {square, WP_COUNT(square)};
    wp_description plan = {
        .kind = WP_MAP_MESH,
        .boundary = {.kind = WP_SHAPE_POLYGON, .rings = &boundary, .ring_count = 1}};
    REQUIRE_OK(wp_terrains_set(&plan.terrains, ".", 1));
    REQUIRE_OK(wp_terrains_set(&plan.terrains, "#", INFINITY));
    REQUIRE_OK(wp_terrains_set(&plan.terrains, "swamp", 4));
    for (int i = 0; i < MOST_SHAPES && input->length > 0; i++) {
        unsigned style = take(input);
        wp_shapes *list = style < 192 ? &plan.obstacles : &plan.regions;
        REQUIRE(WP_PUSH(list, take_polygon(input, style, &plan.arena)), "no memory");
    }
    wp_map *map = NULL;
    REQUIRE_OK(wp_map_create(&map, &plan, build));
    wp_description_free(&plan);
    return map;
}

static double checked_area(const wp_map *map, double radius, const wp_build *build)
{
    wp_movement movement = wp_default_path_options().movement;
    movement.prices = wp_map_prices(map, map->terrains->prices.items);
    wp_space_key space_key = {.space = WP_SPACE_MESH, .radius = radius};
    wp_space_key_complete(&space_key, map, &movement);
    wp_space *space = NULL;
    REQUIRE_OK(wp_space_build(&space_key, map, NULL, build, &space));
    check_mesh((const wp_navmesh *)space, 0);
    double area = ((const wp_navmesh *)space)->area;
    wp_space_release(space);
    return area;
}

void fuzz_mesh(wp_text input)
{
    static const wp_build build = {NULL, SIZE_MAX, SIZE_MAX, SIZE_MAX};
    double radius = take(&input) / 32.0;
    wp_map *map = take_map(&input, &build);
    double area = checked_area(map, 0, &build);
    REQUIRE(area <= SIDE * SIDE + 1e-6, "an area of %g", area);
    REQUIRE(checked_area(map, radius, &build) <= area + 1e-6, "a radius has added ground");
    wp_map_release(map);
}
