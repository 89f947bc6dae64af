#include "mesh_scene.h"

#include <string.h>

#include "harness.h"
#include "map/draft.h"
#include "searching.h"

enum {
    SIDE = 16,
    CELLS_A_UNIT = 3,
    FACES_A_SIDE = 4
};

const bool scene_open[WP_MAX_TERRAINS] = {[WP_TERRAIN_OPEN] = true, [SCENE_SWAMP] = true};

static const double prices[SCENE_TERRAINS] = {1, INFINITY, 1, INFINITY};

wp_description scene_description(wp_map_kind kind)
{
    static const char *const names[SCENE_TERRAINS] = {".", "#", "swamp", "lava"};
    wp_description plan = {.kind = kind};
    for (size_t i = 0; i < SCENE_TERRAINS; i++) {
        REQUIRE_OK(wp_terrains_set(&plan.terrains, names[i], prices[i]));
    }
    return plan;
}

static void add_face(wp_faces *faces, const uint32_t vertices[3])
{
    for (size_t i = 0; i < 3; i++) {
        REQUIRE(WP_PUSH(&faces->corners, (wp_face_corner){vertices[i], WP_ANY_FACE}), "no memory");
    }
    REQUIRE(WP_PUSH(&faces->ends, (uint32_t)faces->corners.count), "no memory");
}

/* The whole square, in uneven triangles. */
static void draw_faces(const mesh_world *world, wp_faces *faces)
{
    wp_random random = {world->seed};
    const uint32_t row = FACES_A_SIDE + 1;
    for (uint32_t i = 0; i < row * row; i++) {
        uint32_t x = i % row;
        uint32_t y = i / row;
        wp_point point = {4.0 * x + (x % FACES_A_SIDE ? whole(&random, 0, 1) : 0),
                          4.0 * y + (y % FACES_A_SIDE ? whole(&random, 0, 1) : 0)};
        REQUIRE(WP_PUSH(&faces->vertices, to_map(world, point)), "no memory");
        if (x > 0 && y > 0) {
            const uint32_t around[] = {i, i - 1, i - 1 - row, i - row, i, i - 1};
            uint32_t turn = wp_random_below(&random, 2);
            add_face(faces, around + turn);
            add_face(faces, around + turn + 2);
        }
    }
}

static wp_shape shape_of_prop(const scene *s, const prop *item, wp_arena *arena)
{
    wp_shape shape = shape_of(s->world, &item->ring, 1, arena);
    if (s->kind == SCENE_GRID && s->has_oracle) {
        const wp_point *corners = item->ring.points;
        shape = (wp_shape){WP_SHAPE_RECT,
                           {corners[0].x * CELLS_A_UNIT, corners[0].y * CELLS_A_UNIT,
                            (corners[2].x - corners[0].x) * CELLS_A_UNIT,
                            (corners[2].y - corners[0].y) * CELLS_A_UNIT}};
    }
    shape.id = item->id;
    shape.terrain = item->terrain;
    return shape;
}

wp_map *scene_upload(const scene *s)
{
    wp_description plan = scene_description(s->kind == SCENE_GRID ? WP_MAP_GRID : WP_MAP_MESH);
    if (s->kind == SCENE_GRID) {
        plan.width = plan.height = SIDE * CELLS_A_UNIT;
        plan.cells =
            wp_allocate_zeroed((size_t)plan.width * (size_t)plan.height, sizeof(wp_terrain));
    } else if (s->kind == SCENE_READY) {
        plan.has_faces = true;
        draw_faces(s->world, &plan.faces);
    } else {
        plan.boundary = shape_of(s->world, s->world->plane.rings, 1, &plan.arena);
    }
    for (const prop *item = s->props; item < s->props + s->prop_count; item++) {
        wp_shapes *shapes = item->terrain == WP_TERRAIN_WALL ? &plan.obstacles : &plan.regions;
        HOLDS(s->world, WP_PUSH(shapes, shape_of_prop(s, item, &plan.arena)));
    }
    wp_map *map = NULL;
    HOLDS(s->world, wp_map_create(&map, &plan, &unlimited) == WP_OK);
    wp_description_free(&plan);
    return map;
}

static void tell_oracle(const scene *s)
{
    plane *p = &s->world->plane;
    p->ring_count = 1;
    for (const prop *item = s->props; item < s->props + s->prop_count; item++) {
        if (item->terrain == WP_TERRAIN_WALL) {
            p->rings[p->ring_count++] = item->ring;
        }
    }
    plane_find_walls(p);
}

static const prop *add_prop(scene *s, char id)
{
    wp_random *random = &s->world->random;
    uint32_t style = s->kind == SCENE_GRID && s->has_oracle ? 0 : wp_random_below(random, 4);
    prop *item = &s->props[s->prop_count++];
    *item = (prop){
        scribble(random, style < 3 ? 3 : 4 + wp_random_below(random, 4), 6), {id}, WP_TERRAIN_WALL};
    if (style < 2) {
        wp_point corner = item->ring.points[0];
        double length = whole(random, 1, 9);
        item->ring = wp_random_below(random, 2) ? rectangle(corner.x, corner.y, length, 1 + style)
                                                : rectangle(corner.x, corner.y, 1 + style, length);
    }
    static const wp_terrain regions[] = {SCENE_SWAMP, SCENE_SWAMP, WP_TERRAIN_OPEN, SCENE_LAVA};
    if (wp_random_below(random, 4) == 0) {
        item->terrain = regions[wp_random_below(random, s->has_lava ? 4 : 3)];
    }
    return item;
}

scene scene_create(uint64_t seed, scene_kind kind)
{
    scene s = {mesh_world_create(seed, false), kind, .has_lava = seed % 5 == 0,
               .has_oracle = seed % 5 != 0};
    mesh_world *world = s.world;
    if (kind != SCENE_WORLD) {
        world->plane.rings[0] = rectangle(0, 0, SIDE, SIDE);
    }
    if (kind == SCENE_GRID) {
        world->scale = CELLS_A_UNIT;
        world->shift = (wp_point){-0.5, -0.5};
    }
    for (uint32_t i = wp_random_below(&world->random, MOST_PROPS); i > 0; i--) {
        add_prop(&s, (char)('a' + i));
    }
    tell_oracle(&s);
    wp_map_release(world->map);
    world->map = scene_upload(&s);
    world->options.movement.prices = wp_map_prices(world->map, prices);
    return s;
}

void edit_map(const wp_map **map, const char *id, wp_feature_kind kind, const wp_shape *shape)
{
    wp_draft draft;
    REQUIRE_OK(wp_draft_begin(&draft, *map, SIZE_MAX));
    wp_shape named = shape ? *shape : (wp_shape){0};
    named.id = id;
    REQUIRE_OK(shape ? wp_draft_add(&draft, kind, &named) : wp_draft_remove(&draft, id));
    wp_map_release(*map);
    REQUIRE_OK(wp_draft_finish(&draft, map));
    wp_draft_free(&draft);
}

void scene_edit(scene *s)
{
    wp_random *random = &s->world->random;
    do {
        char id[2] = {(char)('a' + wp_random_below(random, MOST_PROPS))};
        size_t kept = 0;
        for (size_t i = 0; i < s->prop_count; i++) {
            s->props[kept] = s->props[i];
            kept += strcmp(s->props[i].id, id) != 0;
        }
        s->prop_count = kept;
        wp_arena arena = {0};
        const prop *item = wp_random_below(random, 4) > 0 ? add_prop(s, id[0]) : NULL;
        wp_shape shape = item ? shape_of_prop(s, item, &arena) : (wp_shape){0};
        edit_map(&s->world->map, id,
                 shape.terrain == WP_TERRAIN_WALL ? WP_FEATURE_OBSTACLE : WP_FEATURE_REGION,
                 item ? &shape : NULL);
        wp_arena_free(&arena);
    } while (wp_random_below(random, 4) == 0);
    tell_oracle(s);
}
