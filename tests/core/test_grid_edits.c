/* What edits of grids and meshes cost, report and refuse. */
#include "drafting.h"
#include "failing.h"
#include "grid/edit/repair.h"
#include "grid/grid.h"
#include "grid_shapes.h"
#include "grid_world.h"
#include "harness.h"
#include "searching.h"

/* The next version. The draft is of the world's map. */
static grid_world world_after(const grid_world *world, wp_draft *draft)
{
    grid_world next = {world->width, world->height, NULL, draft_finish(draft), world->movement};
    REQUIRE_OK(grid_world_repair(world, next.map, &next.space));
    return next;
}

static void advance(grid_world *world, wp_draft *draft)
{
    grid_world next = world_after(world, draft);
    grid_world_destroy(world);
    *world = next;
}

static void paint(wp_draft *draft, wp_shape shape)
{
    REQUIRE_OK(wp_draft_paint(draft, &shape));
}

static wp_shape named(wp_shape shape, const char *id)
{
    shape.id = id;
    return shape;
}

static bool is_box(wp_box box, double left, double top, double right, double bottom)
{
    return box.low.x == left && box.low.y == top && box.high.x == right && box.high.y == bottom;
}

static uint32_t component_at(const wp_space *space, double x, double y)
{
    return wp_locate(space, (wp_position){{x, y}}, WP_ANY_COMPONENT).component;
}

/* Cells in even columns and rows are open, each alone. */
static grid_world islands(int side)
{
    grid_world world = grid_world_create_open(side, side);
    wp_draft draft = draft_of(world.map);
    for (int i = 1; i < side; i += 2) {
        paint(&draft, grid_rect(i, 0, 1, side, WP_TERRAIN_WALL));
        paint(&draft, grid_rect(0, i, side, 1, WP_TERRAIN_WALL));
    }
    advance(&world, &draft);
    const wp_space *exact = NULL;
    REQUIRE_OK(wp_space_exact(world.space, &exact));
    ck_assert_uint_eq(exact->component_count, (size_t)(side / 2) * (size_t)(side / 2));
    return world;
}

TEST(a_fork_of_a_large_grid_holds_little_of_its_own)
{
    grid_world base = grid_world_create_open(1024, 1024);
    size_t before = wp_ref_total_bytes();
    wp_draft draft = draft_of(base.map);
    for (int i = 0; i < 10; i++) {
        paint(&draft, grid_rect(100 * i + 7, 1000 - 97 * i, 1, 1, WP_TERRAIN_WALL));
    }
    grid_world fork = world_after(&base, &draft);
    size_t added_bytes = wp_ref_total_bytes() - before;
    ck_assert(wp_grid_repair_is_brief(&base.map->cells, &fork.map->cells, 1));
    ck_assert(!wp_grid_repair_is_brief(&base.map->cells, &fork.map->cells, 20));
    ck_assert_uint_lt(added_bytes, 60000);
    ck_assert_uint_eq(wp_map_footprint(fork.map).edited_bytes +
                          wp_space_footprint(fork.space).edited_bytes,
                      added_bytes);
    grid_world_destroy(&fork);
    grid_world_destroy(&base);
}

TEST(a_door_that_opens_and_shuts_for_ever_takes_no_more_memory)
{
    grid_world world = grid_world_create_open(100, 100);
    wp_shape door = named(grid_rect(50, 0, 1, 100, 0), "door");
    size_t bytes[2] = {0};
    for (int round = 0; round < 200; round++) {
        wp_draft draft = draft_of(world.map);
        REQUIRE_OK(round % 2 ? wp_draft_remove(&draft, "door")
                             : wp_draft_add(&draft, WP_FEATURE_OBSTACLE, &door));
        advance(&world, &draft);
        bytes[round > 9] =
            wp_map_footprint(world.map).whole_bytes + wp_space_footprint(world.space).whole_bytes;
    }
    ck_assert_uint_lt(bytes[1], bytes[0] + 4000);
    ck_assert_ptr_eq(world.map->cells.tiles.at[1], world.map->ground.tiles.at[1]);
    grid_world_destroy(&world);
}

TEST(an_edit_that_changes_no_cell_copies_nothing)
{
    grid_world world = grid_world_create_open(100, 100);
    wp_shape door = named(grid_rect(30, 30, 5, 5, 0), "door");
    wp_draft draft = draft_of(world.map);
    REQUIRE_OK(wp_draft_add(&draft, WP_FEATURE_OBSTACLE, &door));
    advance(&world, &draft);
    draft = draft_of(world.map);
    REQUIRE_OK(wp_draft_remove(&draft, "absent"));
    ck_assert(!draft.is_changed);
    REQUIRE_OK(wp_draft_add(&draft, WP_FEATURE_OBSTACLE, &door));
    paint(&draft, grid_rect(0, 0, 100, 100, WP_TERRAIN_OPEN));
    paint(&draft, grid_rect(31, 31, 1, 1, 2));
    ck_assert_ptr_eq(draft.map->cells.tiles.table, world.map->cells.tiles.table);
    wp_draft_free(&draft);
    grid_world_destroy(&world);
}

TEST(a_draft_reports_what_it_touched_and_keeps_to_its_budget)
{
    grid_world world = grid_world_create_open(200, 100);
    wp_draft draft;
    REQUIRE_OK(wp_draft_begin(&draft, world.map, 1000));
    paint(&draft, (wp_shape){WP_SHAPE_POINT, {3, 4}, .terrain = WP_TERRAIN_WALL});
    paint(&draft, grid_rect(-50, -50, 10, 10, WP_TERRAIN_WALL));
    ck_assert(draft.is_changed && is_box(draft.touched, 3, 4, 4, 5));
    paint(&draft, grid_rect(198, 9, 50, 1, WP_TERRAIN_WALL));
    ck_assert(is_box(draft.touched, 3, 4, 200, 10));
    REQUIRE_OK(wp_draft_set_price(&draft, ".", 2));
    ck_assert(is_box(draft.touched, 0, 0, 200, 100) && world.map->terrains->prices.items[0] == 1);
    wp_shape all = grid_rect(0, 0, 200, 100, WP_TERRAIN_WALL);
    ck_assert_int_eq(wp_draft_paint(&draft, &all), WP_OVER_BUDGET);
    ck_assert_uint_eq(draft.map->terrain_uses[WP_TERRAIN_WALL], 3);
    wp_draft_free(&draft);
    grid_world_destroy(&world);
}

TEST(labels_are_made_afresh_after_many_merges_one_at_a_time)
{
    grid_world world = islands(80);
    size_t worn_count = 0;
    for (int bridge = 0; bridge < 39 * 40; bridge++) {
        int x = 1 + 2 * (bridge % 39);
        int y = 2 * (bridge / 39);
        bool needs_compaction = wp_grid_needs_compaction(world.space);
        wp_draft draft = draft_of(world.map);
        paint(&draft, grid_rect(x, y, 1, 1, WP_TERRAIN_OPEN));
        advance(&world, &draft);
        REQUIRE(world.space->has_stale_components != needs_compaction, "bridge %d", bridge);
        REQUIRE(component_at(world.space, 0, y) == component_at(world.space, x + 1, y) &&
                    component_at(world.space, 0, y) != component_at(world.space, 0, y ^ 2),
                "bridge %d", bridge);
        worn_count += needs_compaction;
    }
    ck_assert_uint_eq(worn_count, 1);
    grid_world_destroy(&world);
}

TEST(labels_are_made_afresh_after_many_merges_at_once)
{
    grid_world world = islands(256);
    wp_draft draft = draft_of(world.map);
    for (int y = 0; y < 40; y += 2) {
        paint(&draft, grid_rect(0, y, 256, 1, WP_TERRAIN_OPEN));
    }
    ck_assert(!wp_grid_repair_is_brief(&world.map->cells, &draft.map->cells, 1));
    advance(&world, &draft);
    ck_assert(!world.space->has_stale_components);
    ck_assert_uint_eq(world.space->component_count, 20 + 108 * 128);
    ck_assert(world.space->component_sizes[19] == 256 && world.space->component_sizes[20] == 1);
    grid_world_destroy(&world);
}

static bool describe(wp_description *plan, wp_map_kind kind)
{
    *plan = (wp_description){.kind = kind, .boundary = grid_rect(0, 0, 70, 40, 0), .is_box = true};
    if (kind == WP_MAP_GRID) {
        plan->width = 70;
        plan->height = 40;
        plan->cells = wp_allocate_zeroed((size_t)70 * 40, sizeof(wp_terrain));
    }
    return (plan->cells || kind != WP_MAP_GRID) &&
           wp_terrains_set(&plan->terrains, ".", 1) == WP_OK &&
           wp_terrains_set(&plan->terrains, "#", INFINITY) == WP_OK &&
           wp_terrains_set(&plan->terrains, "mud", 3) == WP_OK &&
           WP_PUSH(&plan->obstacles, named(grid_rect(30, 0, 4, 40, 0), "wall")) &&
           WP_PUSH(&plan->regions, named(grid_rect(25, 5, 10, 2, 2), "bog")) &&
           WP_PUSH(&plan->regions, grid_rect(500, 5, 10, 2, 2)) &&
           WP_PUSH(&plan->under, grid_rect(31, 20, 2, 1, 2));
}

static wp_status upload(wp_map **map, wp_map_kind kind)
{
    wp_description plan;
    wp_status status = describe(&plan, kind) ? wp_map_create(map, &plan, &unlimited) : WP_NO_MEMORY;
    wp_description_free(&plan);
    return status;
}

TEST(an_uploaded_grid_keeps_the_ground_under_its_features)
{
    wp_map *map = NULL;
    REQUIRE_OK(upload(&map, WP_MAP_GRID));
    ck_assert(map->terrain_uses[WP_TERRAIN_WALL] == 160 && map->terrain_uses[2] == 12);
    ck_assert_ptr_eq(map->cells.tiles.at[2], map->ground.tiles.at[2]);
    ck_assert(is_box(wp_features_find(&map->features, "bog")->box, 25, 5, 35, 7));
    ck_assert_uint_eq(wp_map_footprint(map).edited_bytes, 0);
    wp_runs hidden = {0};
    REQUIRE_OK(wp_map_hidden_ground(map, &hidden));
    ck_assert_uint_eq(hidden.count, 42);
    wp_run last = WP_LAST(&hidden);
    ck_assert(last.terrain == 2 && last.first.x == 31 && last.first.y == 20 && last.length == 2);
    WP_ARRAY_FREE(&hidden);
    wp_draft draft = draft_of(map);
    REQUIRE_OK(wp_draft_remove(&draft, "wall"));
    ck_assert(draft.map->terrain_uses[WP_TERRAIN_WALL] == 0 && draft.map->terrain_uses[2] == 22);
    wp_draft_free(&draft);
    wp_map_release(map);
}

TEST(an_uploaded_grid_is_refused_if_its_shapes_cover_it_too_many_times)
{
    wp_description plan;
    ck_assert(describe(&plan, WP_MAP_GRID));
    for (int i = 0; i < 1000; i++) {
        ck_assert(WP_PUSH(&plan.regions, grid_rect(0, 0, 70, 40, 2)));
    }
    wp_map *map = NULL;
    ck_assert_int_eq(wp_map_create(&map, &plan, &(wp_build){.max_grid_cells = 10000}),
                     WP_OVER_BUDGET);
    wp_description_free(&plan);
}

TEST(a_mesh_uses_a_terrain_once_for_each_region_within_its_bounds)
{
    wp_map *map = NULL;
    REQUIRE_OK(upload(&map, WP_MAP_MESH));
    ck_assert(map->terrain_uses[WP_TERRAIN_OPEN] == 1 && map->terrain_uses[2] == 1);
    wp_draft draft = draft_of(map);
    wp_shape moved = named(grid_rect(70, 0, 5, 5, 2), "bog");
    REQUIRE_OK(wp_draft_add(&draft, WP_FEATURE_REGION, &moved));
    ck_assert(draft.map->terrain_uses[2] == 0 && is_box(draft.touched, 25, 0, 70, 7));
    REQUIRE_OK(wp_draft_remove(&draft, "bog"));
    ck_assert(draft.map->terrain_uses[2] == 0 && draft.map->features.count == 2);
    ck_assert(map->terrain_uses[2] == 1 && map->features.count == 3);
    wp_draft_free(&draft);
    wp_map_release(map);
}

typedef struct outing {
    grid_world before;
    wp_draft draft;
    grid_world after;
    wp_difference difference;
} outing;

static wp_status edit_everything(outing *s)
{
    static const wp_point corners[] = {{20, 1}, {45, 3}, {28, 38}};
    wp_shape pond = {.rings = &(wp_ring){corners, 3}, .ring_count = 1, .id = "bog", .terrain = 3};
    wp_map *map = NULL;
    WP_TRY(upload(&map, WP_MAP_GRID));
    s->before.map = map;
    wp_space_key space_key = {.space = WP_SPACE_GRID, .blocked = {1 << WP_TERRAIN_WALL}};
    WP_TRY(wp_space_build(&space_key, map, NULL, &unlimited, &s->before.space));
    WP_TRY(wp_draft_begin(&s->draft, map, SIZE_MAX));
    WP_TRY(wp_draft_set_price(&s->draft, "water", 5));
    WP_TRY(wp_draft_paint(&s->draft, &pond));
    WP_TRY(wp_draft_add(&s->draft, WP_FEATURE_REGION, &pond));
    WP_TRY(wp_draft_remove(&s->draft, "wall"));
    WP_TRY(wp_draft_finish(&s->draft, &s->after.map));
    WP_TRY(grid_world_repair(&s->before, s->after.map, &s->after.space));
    const wp_space *exact = NULL;
    WP_TRY(wp_space_exact(s->after.space, &exact));
    return wp_difference_find(&s->difference, map, s->after.map);
}

static wp_status edit_and_release(void)
{
    outing s = {0};
    wp_status status = edit_everything(&s);
    wp_difference_free(&s.difference);
    wp_draft_free(&s.draft);
    grid_world_destroy(&s.before);
    grid_world_destroy(&s.after);
    return status;
}

TEST(no_failure_of_memory_while_editing_a_grid_leaks)
{
    EACH_FAILURE (round) {
        ATTEMPT(round, edit_and_release());
    }
}
