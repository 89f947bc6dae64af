/* Seeded edits and forks of grids, against a model that paints every cell afresh. */
#include <stdlib.h>
#include <string.h>

#include "drafting.h"
#include "grid/edit/thin.h"
#include "grid/grid.h"
#include "grid_shapes.h"
#include "grid_world.h"
#include "harness.h"
#include "searching.h"

enum {
    VERSIONS = 10,
    MOST_CELLS = 100 * 100,
    MOST_TERRAINS = 6
};

static const char *const ids[] = {"a", "b", "c", "d", "e", "f"};

typedef struct version {
    grid_world world;
    wp_terrain ground[MOST_CELLS];
    wp_terrain cells[MOST_CELLS];
    wp_feature features[WP_COUNT(ids)];
    size_t feature_count;
} version;

typedef struct history {
    uint64_t seed;
    bool is_priced;
    wp_random random;
    wp_arena arena;
    wp_search *search;
    version versions[VERSIONS];
} history;

/* test_grid_thin.c checks which cells those are. */
static void paint_thin_parts(const version *v, wp_terrain *cells, const wp_shape *shape)
{
    wp_spans spans = {0};
    size_t budget = SIZE_MAX;
    wp_frame frame = wp_cell_frame(WP_SQUARES);
    wp_window whole = {.end = {v->world.width, v->world.height}};
    REQUIRE_OK(wp_cover_solid(&spans, shape, &frame, whole, &budget));
    for (size_t i = 0; i < spans.count; i++) {
        for (int x = spans.items[i].first; x < spans.items[i].end; x++) {
            cells[spans.items[i].y * v->world.width + x] = WP_TERRAIN_WALL;
        }
    }
    WP_ARRAY_FREE(&spans);
}

static void paint(const version *v, wp_terrain *cells, const wp_shape *shape, wp_terrain terrain)
{
    if (terrain == WP_TERRAIN_WALL) {
        paint_thin_parts(v, cells, shape);
    }
    for (int i = 0; i < area_of(&v->world); i++) {
        cells[i] = grid_shape_covers(shape, cell_of(&v->world, i).x, cell_of(&v->world, i).y)
                       ? terrain
                       : cells[i];
    }
}

static void forget(version *v, const char *id)
{
    size_t kept = 0;
    for (size_t i = 0; i < v->feature_count; i++) {
        if (v->features[i].shape.id != id) {
            v->features[kept++] = v->features[i];
        }
    }
    v->feature_count = kept;
}

static void edit(history *h, version *v, wp_draft *draft)
{
    static const int reaches[] = {1, 3, 8, 20, 90};
    wp_shape shape = grid_shape_create(&h->arena, &h->random, v->world.width, v->world.height,
                                       reaches[wp_random_below(&h->random, WP_COUNT(reaches))]);
    size_t terrain_count = h->is_priced ? draft->map->terrains->count : 2;
    shape.terrain = (wp_terrain)wp_random_below(&h->random, (uint32_t)terrain_count);
    shape.id = ids[wp_random_below(&h->random, WP_COUNT(ids))];
    uint32_t choice = wp_random_below(&h->random, 11);
    if (choice < 4) {
        REQUIRE_OK(wp_draft_paint(draft, &shape));
        paint(v, v->ground, &shape, shape.terrain);
    } else if (choice < 7) {
        wp_feature_kind kind = choice == 4 ? WP_FEATURE_OBSTACLE : (wp_feature_kind)(choice % 2);
        REQUIRE_OK(wp_draft_add(draft, kind, &shape));
        forget(v, shape.id);
        v->features[v->feature_count++] = (wp_feature){kind, shape};
    } else if (choice < 10) {
        REQUIRE_OK(wp_draft_remove(draft, shape.id));
        forget(v, shape.id);
    } else {
        REQUIRE_OK(wp_draft_set_price(draft, "new", 1 + wp_random_below(&h->random, 3)));
    }
}

static void compose(version *v)
{
    memcpy(v->cells, v->ground, sizeof v->cells);
    for (const wp_feature *feature = v->features; feature < v->features + v->feature_count;
         feature++) {
        if (feature->kind == WP_FEATURE_REGION) {
            paint(v, v->cells, &feature->shape, feature->shape.terrain);
        }
    }
    for (const wp_feature *feature = v->features; feature < v->features + v->feature_count;
         feature++) {
        if (feature->kind == WP_FEATURE_OBSTACLE) {
            paint(v, v->cells, &feature->shape, WP_TERRAIN_WALL);
        }
    }
    const double *prices = v->world.map->terrains->prices.items;
    v->world.movement.prices = wp_map_prices(v->world.map, prices);
    v->world.prices = calloc(MOST_CELLS, sizeof(double));
    for (int i = 0; i < area_of(&v->world); i++) {
        v->world.prices[i] = prices[v->cells[i]];
    }
}

static void check_map(const history *h, const version *v, const wp_map *map)
{
    size_t uses[MOST_TERRAINS] = {0};
    for (int i = 0; i < area_of(&v->world); i++) {
        HOLDS(h, *wp_cells_from(&map->ground, cell_of(&v->world, i)) == v->ground[i]);
        HOLDS(h, *wp_cells_from(&map->cells, cell_of(&v->world, i)) == v->cells[i]);
        uses[v->cells[i]]++;
    }
    HOLDS(h, memcmp(uses, map->terrain_uses, map->terrains->count * sizeof *uses) == 0);
    HOLDS(h, map->features.count == v->feature_count);
    uint32_t changes[WP_TILE_SIDE];
    WP_EACH_UNSHARED_TILE (tile, &map->ground, &map->cells) {
        HOLDS(h, wp_cells_compare_tile(&map->ground, &map->cells, tile, changes) > 0);
    }
}

static void branch(history *h, version *v, const version *from)
{
    *v = *from;
    wp_draft draft = draft_of(from->world.map);
    for (uint32_t i = wp_random_below(&h->random, 4); i < 4; i++) {
        edit(h, v, &draft);
    }
    wp_box touched = draft.touched;
    v->world.map = draft_finish(&draft);
    compose(v);
    for (int i = 0; i < area_of(&v->world); i++) {
        wp_point middle = {cell_of(&v->world, i).x + 0.5, cell_of(&v->world, i).y + 0.5};
        HOLDS(h,
              v->world.prices[i] == from->world.prices[i] ||
                  (!wp_box_is_empty(&touched) && wp_box_distance_squared(&touched, middle) == 0));
    }
    /* A grid may be repaired from that of any ancestor. */
    const version *base = wp_random_below(&h->random, 5) ? from : &h->versions[0];
    REQUIRE_OK(grid_world_repair(&base->world, v->world.map, &v->world.space));
    const wp_map *replayed = replay_difference(base->world.map, v->world.map);
    check_map(h, v, replayed);
    wp_map_release(replayed);
}

/* A partial path leads to the reached cell that is nearest to the goal, the cheapest of equals. */
static double partial_cost(const version *v, const double *costs, wp_point goal)
{
    double nearest = INFINITY;
    double cost = INFINITY;
    for (int i = 0; i < area_of(&v->world); i++) {
        double distance =
            wp_distance(goal, (wp_point){cell_of(&v->world, i).x, cell_of(&v->world, i).y});
        if (isfinite(costs[i]) &&
            (distance < nearest || (distance == nearest && costs[i] < cost))) {
            nearest = distance;
            cost = costs[i];
        }
    }
    return cost;
}

static void check_searches(history *h, const version *v, wp_point from, const double *costs)
{
    wp_path_options options = wp_default_path_options();
    options.movement = v->world.movement;
    options.from.point = from;
    bool can_start = costs[(int)from.y * v->world.width + (int)from.x] == 0;
    for (int query = 0; query < 3; query++) {
        options.to.point = grid_world_pick(&v->world, &h->random);
        options.direction = (wp_direction)wp_random_below(&h->random, 2);
        options.partial = wp_random_below(&h->random, 4) == 0;
        int goal = (int)options.to.point.y * v->world.width + (int)options.to.point.x;
        wp_outcome expected = !can_start                     ? WP_START_BLOCKED
                              : isinf(v->world.prices[goal]) ? WP_GOAL_BLOCKED
                              : isinf(costs[goal])           ? WP_UNREACHABLE
                                                             : WP_FOUND;
        wp_outcome outcome = search_run(h->search, v->world.space, &options, 1000);
        if (can_start && (options.partial || expected == WP_FOUND)) {
            HOLDS(h, outcome == WP_FOUND && h->search->shortfall == expected);
            HOLDS(h, costs_agree(h->search->path.cost, partial_cost(v, costs, options.to.point)));
        } else {
            HOLDS(h, outcome == expected);
        }
    }
}

static void check_labels(const history *h, const version *v, const wp_space *space, wp_point from,
                         const double *costs)
{
    wp_location start = wp_locate(space, (wp_position){from}, WP_ANY_COMPONENT);
    double reached_count = 0;
    double open_count = 0;
    for (int i = 0; i < area_of(&v->world); i++) {
        wp_cell cell = cell_of(&v->world, i);
        wp_location at = wp_locate(space, (wp_position){{cell.x, cell.y}}, WP_ANY_COMPONENT);
        bool is_open = isfinite(v->world.prices[i]);
        HOLDS(h, (at.ground == WP_GROUND_WALKABLE) == is_open && at.component != WP_ANY_COMPONENT);
        HOLDS(h, wp_bit_rows_is_open(&((const wp_grid *)space)->columns,
                                     (wp_cell){cell.y, cell.x}) == is_open);
        bool is_alike =
            is_open && start.ground == WP_GROUND_WALKABLE && at.component == start.component;
        HOLDS(h, isfinite(costs[i]) ? is_alike : space->has_stale_components || !is_alike);
        reached_count += !isinf(costs[i]);
        open_count += is_open;
    }
    for (size_t i = 0; i < space->component_count; i++) {
        HOLDS(h, i == 0 || space->component_sizes[i] <= space->component_sizes[i - 1]);
        open_count -= space->component_sizes[i];
    }
    HOLDS(h, space->has_stale_components || open_count == 0);
    HOLDS(h, space->has_stale_components || reached_count == 0 ||
                 space->component_sizes[start.component] == reached_count);
}

static void check_space(history *h, const version *v, bool makes_exact)
{
    wp_point from = grid_world_pick(&v->world, &h->random);
    double *costs = grid_world_dijkstra(&v->world, from);
    check_searches(h, v, from, costs);
    const wp_space *space = v->world.space;
    if (makes_exact) {
        REQUIRE_OK(wp_space_exact(space, &space));
        HOLDS(h, !space->has_stale_components);
    }
    check_labels(h, v, space, from, costs);
    free(costs);
}

static void live(history *h)
{
    version *first = &h->versions[0];
    first->world = grid_world_create(h->seed, (wp_diagonal)(h->seed % 4), h->is_priced);
    for (int i = 0; i < area_of(&first->world); i++) {
        first->ground[i] = first->cells[i] =
            *wp_cells_from(&first->world.map->cells, cell_of(&first->world, i));
    }
    for (uint32_t i = 1; i < VERSIONS; i++) {
        uint32_t parent = wp_random_below(&h->random, 3) ? i - 1 : wp_random_below(&h->random, i);
        branch(h, &h->versions[i], &h->versions[parent]);
        check_space(h, &h->versions[i], false);
    }
    /* Each is as it was, though its ancestors have gone and its descendants were edited. */
    for (size_t i = 0; i < VERSIONS; i++) {
        check_map(h, &h->versions[i], h->versions[i].world.map);
        check_space(h, &h->versions[i], true);
        grid_world_destroy(&h->versions[i].world);
    }
    wp_arena_free(&h->arena);
}

TEST(edited_grids_and_their_forks_agree_with_a_model_and_with_dijkstra)
{
    wp_search *search = search_create(SIZE_MAX);
    for (uint64_t seed = 0; seed < test_rounds(160); seed++) {
        history *h = calloc(1, sizeof *h);
        h->seed = seed;
        h->is_priced = seed / 4 % 2;
        h->random.state = ~seed;
        h->search = search;
        live(h);
        free(h);
    }
    search_destroy(search);
}
