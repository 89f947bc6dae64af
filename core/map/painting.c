/* The cells that a shape covers are worked out on a canvas, layer by layer, and only then compared
 * with the map's. So a tile is copied only if it ends up different. */
#include "map/painting.h"

#include <string.h>

#include "grid/edit/thin.h"

enum {
    /* A new map's shapes may cover the largest grid this many times, and a few cells more. */
    MOST_COATS = 4,
    SPARE_CELLS = 1 << 20,
    /* Each shape may spend this much more, since the size of an upload bounds the number of
     * shapes. */
    SHAPE_ALLOWANCE = 16,
    /* Looking at this many features' boxes takes as long as painting a cell. */
    BOXES_A_CELL = 2
};

typedef struct canvas {
    wp_map *map;
    wp_walls walls;
    size_t *budget;
    wp_window window; /* around the spans */
    wp_spans spans;
    size_t *starts;       /* of each span in `terrains` */
    wp_terrain *terrains; /* after `starts`, in one allocation */
    wp_feature_list features;
    wp_spans layer; /* the cells that one of those features covers */
} canvas;

static void fill(wp_terrain *terrains, size_t count, wp_terrain terrain)
{
    for (size_t i = 0; i < count; i++) {
        terrains[i] = terrain;
    }
}

static bool has_terrains(const wp_terrains *terrains, const char *characters)
{
    for (; *characters != '\0'; characters++) {
        if (!wp_terrains_find(terrains, (char[]){*characters, '\0'}, &(wp_terrain){0})) {
            return false;
        }
    }
    return true;
}

wp_walls wp_find_walls(const wp_terrains *terrains)
{
    static const struct {
        char name[2];
        const char *format; /* all the terrains that its format defines */
    } kinds[WP_FORMAT_WALL_COUNT] = {
        {"@", "GS@OTW"}, {"O", "GS@OTW"}, {"T", "GS@OTW"}, {"1", "01"}};
    wp_walls walls;
    for (size_t i = 0; i < WP_COUNT(kinds); i++) {
        wp_terrain terrain = 0;
        bool is_wall = wp_terrains_find(terrains, kinds[i].name, &terrain) &&
                       isinf(terrains->prices.items[terrain]) &&
                       has_terrains(terrains, kinds[i].format);
        walls.terrains[i] = is_wall ? terrain : WP_TERRAIN_WALL;
    }
    return walls;
}

bool wp_walls_equal(wp_walls a, wp_walls b)
{
    return memcmp(a.terrains, b.terrains, sizeof a.terrains) == 0;
}

static bool is_wall(const wp_walls *walls, wp_terrain terrain)
{
    bool is_found = terrain == WP_TERRAIN_WALL;
    for (size_t i = 0; i < WP_COUNT(walls->terrains); i++) {
        is_found |= terrain == walls->terrains[i];
    }
    return is_found;
}

/* Lays a feature over cells that show what lies beneath it. */
static void coat(wp_terrain *terrains, size_t count, wp_feature_kind kind, const wp_shape *shape,
                 wp_walls walls)
{
    if (!shape->spares_walls) {
        fill(terrains, count, kind == WP_FEATURE_OBSTACLE ? WP_TERRAIN_WALL : shape->terrain);
        return;
    }
    for (size_t i = 0; i < count; i++) {
        terrains[i] = is_wall(&walls, terrains[i]) ? terrains[i] : shape->terrain;
    }
}

/* Finds the cells of a window that a feature covers. A feature that blocks also covers the cells
 * of its thin parts. So does a region that spares walls, since a profile or a query may block it.
 */
static wp_status find_cells(wp_spans *spans, const wp_map *map, wp_feature_kind kind,
                            const wp_shape *shape, wp_window window, size_t *budget)
{
    wp_frame frame = wp_map_frame(map, shape->is_in_world);
    bool blocks = kind == WP_FEATURE_OBSTACLE || shape->terrain == WP_TERRAIN_WALL ||
                  isinf(map->terrains->prices.items[shape->terrain]);
    if (blocks || shape->spares_walls) {
        return wp_cover_solid(spans, shape, &frame, window, budget);
    }
    return wp_cover(spans, shape, &frame, window, budget);
}

static wp_status paint_rows(const wp_map *map, wp_description *description, wp_feature_kind kind,
                            const wp_shapes *shapes, wp_spans *spans, size_t *budget)
{
    wp_window whole = {.end = {description->width, description->height}};
    wp_walls walls = wp_find_walls(map->terrains);
    for (size_t i = 0; i < shapes->count; i++) {
        WP_TRY(find_cells(spans, map, kind, &shapes->items[i], whole, budget));
        WP_TRY(wp_spend(budget, wp_spans_cell_count(spans)));
        for (size_t j = 0; j < spans->count; j++) {
            wp_span span = spans->items[j];
            coat(description->cells + (size_t)span.y * (size_t)whole.end.x + span.first,
                 (size_t)(span.end - span.first), kind, &shapes->items[i], walls);
        }
    }
    return WP_OK;
}

static size_t budget_for(size_t shape_count, size_t max_grid_cells)
{
    return MOST_COATS * max_grid_cells + SPARE_CELLS + SHAPE_ALLOWANCE * shape_count;
}

bool wp_can_paint_anew(const wp_map *map, size_t max_grid_cells)
{
    return map->features.paint_cost <= budget_for(map->features.count, max_grid_cells);
}

/* The most that a feature of this shape takes from a new map's budget, whatever its price. */
static wp_status find_cost(const wp_map *map, const wp_shape *shape, wp_spans *spans, size_t *cost)
{
    const size_t plenty = SIZE_MAX / 2;
    size_t left = plenty;
    wp_window whole = wp_whole_window(&map->ground.layout);
    WP_TRY(find_cells(spans, map, WP_FEATURE_OBSTACLE, shape, whole, &left));
    *cost = plenty - left + wp_spans_cell_count(spans);
    return WP_OK;
}

static wp_status add_costs(wp_map *map, const wp_shape *shapes, size_t count, wp_spans *spans)
{
    for (size_t i = 0; i < count; i++) {
        size_t cost = 0;
        WP_TRY(find_cost(map, &shapes[i], spans, &cost));
        map->features.paint_cost += cost;
    }
    return WP_OK;
}

/* The hidden ground has a budget of its own, so that an export fits if its features do. */
static wp_status paint_new_map(wp_map *map, wp_description *from, wp_spans *spans,
                               size_t max_grid_cells)
{
    size_t budget = budget_for(from->under.count, max_grid_cells);
    WP_TRY(paint_rows(map, from, WP_FEATURE_REGION, &from->under, spans, &budget));
    WP_TRY(wp_cells_create(&map->ground, from->width, from->height, from->cells));
    if (from->regions.count + from->obstacles.count == 0) {
        map->cells = wp_cells_share(&map->ground);
        return WP_OK;
    }
    budget = budget_for(from->regions.count + from->obstacles.count, max_grid_cells);
    WP_TRY(paint_rows(map, from, WP_FEATURE_REGION, &from->regions, spans, &budget));
    WP_TRY(paint_rows(map, from, WP_FEATURE_OBSTACLE, &from->obstacles, spans, &budget));
    WP_TRY(wp_cells_create(&map->cells, from->width, from->height, from->cells));
    WP_EACH_UNSHARED_TILE (tile, &map->ground, &map->cells) {
        WP_TRY(wp_cells_share_tile(&map->ground, &map->cells, tile));
    }
    WP_TRY(add_costs(map, from->regions.items, from->regions.count, spans));
    return add_costs(map, from->obstacles.items, from->obstacles.count, spans);
}

wp_status wp_paint_new_map(wp_map *map, wp_description *description, const wp_build *build)
{
    wp_spans spans = {0};
    wp_status status = paint_new_map(map, description, &spans, build->max_grid_cells);
    WP_ARRAY_FREE(&spans);
    size_t cell_count = (size_t)description->width * (size_t)description->height;
    for (size_t i = 0; i < cell_count; i++) {
        map->terrain_uses[description->cells[i]]++;
    }
    return status;
}

static canvas canvas_on(wp_map *map, size_t *budget)
{
    canvas work = {.map = map, .walls = wp_find_walls(map->terrains)};
    work.budget = budget;
    return work;
}

/* Makes the canvas cover the cells of a feature, and fills it with the feature's terrain. */
static wp_status init_canvas(canvas *work, wp_feature_kind kind, const wp_shape *shape)
{
    wp_terrain terrain = kind == WP_FEATURE_OBSTACLE ? WP_TERRAIN_WALL : shape->terrain;
    wp_window whole = wp_whole_window(&work->map->cells.layout);
    wp_frame frame = wp_map_frame(work->map, shape->is_in_world);
    WP_TRY(find_cells(&work->spans, work->map, kind, shape, whole, work->budget));
    size_t cell_count = wp_spans_cell_count(&work->spans);
    WP_TRY(wp_spend(work->budget, cell_count));
    work->window = wp_cover_solid_window(shape, &frame, whole);
    work->starts = wp_allocate(work->spans.count * sizeof(size_t) + cell_count * sizeof terrain, 1);
    WP_TRY_ALLOC(work->starts);
    work->terrains = (wp_terrain *)(void *)(work->starts + work->spans.count);
    for (size_t i = 0, start = 0; i < work->spans.count; i++) {
        work->starts[i] = start;
        start += (size_t)(work->spans.items[i].end - work->spans.items[i].first);
    }
    fill(work->terrains, cell_count, terrain);
    return WP_OK;
}

static wp_status free_canvas(canvas *work, wp_status status)
{
    WP_ARRAY_FREE(&work->spans);
    wp_free(work->starts);
    WP_ARRAY_FREE(&work->features);
    WP_ARRAY_FREE(&work->layer);
    return status;
}

/* The part of one of the canvas's spans that lies in one tile. */
typedef struct tile_run {
    size_t next_span;
    wp_cell first;
    size_t length;
    wp_terrain *terrains; /* on the canvas */
} tile_run;

/* Steps through all the runs, starting from a zeroed one. Returns false after the last. */
static bool next_tile_run(const canvas *work, tile_run *at)
{
    at->first.x += (int32_t)at->length;
    if (at->next_span == 0 || at->first.x == work->spans.items[at->next_span - 1].end) {
        if (at->next_span == work->spans.count) {
            return false;
        }
        wp_span next = work->spans.items[at->next_span++];
        at->first = (wp_cell){next.first, next.y};
    }
    wp_span span = work->spans.items[at->next_span - 1];
    int32_t into_tile = at->first.x % WP_TILE_SIDE;
    at->length = (size_t)(wp_tile_extent(at->first.x - into_tile, span.end) - into_tile);
    at->terrains = work->terrains + work->starts[at->next_span - 1] + (at->first.x - span.first);
    return true;
}

static wp_status paint_span(canvas *work, wp_span span, const wp_feature *feature)
{
    for (size_t i = wp_spans_first_reaching(&work->spans, (wp_cell){span.first, span.y});
         i < work->spans.count; i++) {
        wp_span canvas_span = work->spans.items[i];
        if (canvas_span.y > span.y || canvas_span.first >= span.end) {
            break;
        }
        int32_t first = canvas_span.first > span.first ? canvas_span.first : span.first;
        size_t count = (size_t)((canvas_span.end < span.end ? canvas_span.end : span.end) - first);
        WP_TRY(wp_spend(work->budget, count));
        coat(work->terrains + work->starts[i] + (first - canvas_span.first), count, feature->kind,
             &feature->shape, work->walls);
    }
    return WP_OK;
}

static wp_status paint_features(canvas *work, wp_feature_kind kind)
{
    wp_box box = wp_window_box(work->window);
    work->features.count = 0;
    WP_TRY(wp_spend(work->budget, work->map->features.count / BOXES_A_CELL));
    WP_TRY(wp_features_within(&work->map->features, &box, &work->features));
    for (size_t i = 0; i < work->features.count; i++) {
        const wp_feature *feature = work->features.items[i];
        if (feature->kind != kind) {
            continue;
        }
        WP_TRY(
            find_cells(&work->layer, work->map, kind, &feature->shape, work->window, work->budget));
        for (size_t j = 0; j < work->layer.count; j++) {
            WP_TRY(paint_span(work, work->layer.items[j], feature));
        }
    }
    return WP_OK;
}

/* Copies `cells` to the canvas. */
static void copy_from(const canvas *work, const wp_cells *cells)
{
    for (tile_run at = {0}; next_tile_run(work, &at);) {
        memcpy(at.terrains, wp_cells_from(cells, at.first), at.length * sizeof(wp_terrain));
    }
}

/* Copies the canvas to `cells`, and counts what changes in `uses` unless that is NULL. */
static wp_status copy_to(const canvas *work, wp_cells *cells, size_t *uses)
{
    for (tile_run at = {0}; next_tile_run(work, &at);) {
        size_t bytes = at.length * sizeof(wp_terrain);
        if (memcmp(wp_cells_from(cells, at.first), at.terrains, bytes) == 0) {
            continue;
        }
        uint32_t index = wp_cell_index(&cells->layout, at.first);
        wp_terrain *tile = wp_blocks_write(&cells->tiles, index / WP_TILE_CELLS);
        WP_TRY_ALLOC(tile);
        wp_terrain *terrains = tile + index % WP_TILE_CELLS;
        for (size_t i = 0; uses && i < at.length; i++) {
            uses[terrains[i]]--;
            uses[at.terrains[i]]++;
        }
        memcpy(terrains, at.terrains, bytes);
    }
    return WP_OK;
}

/* Under the canvas, lets `cells` share each tile of `other` that is the same. */
static wp_status share_tiles(const canvas *work, wp_cells *cells, const wp_cells *other)
{
    /* For each column of tiles, one more than the last row of tiles that was tried. */
    uint16_t last_bands[WP_MAX_GRID_SIDE / WP_TILE_SIDE] = {0};
    for (tile_run at = {0}; next_tile_run(work, &at);) {
        uint16_t band = (uint16_t)(at.first.y / WP_TILE_SIDE + 1);
        if (last_bands[at.first.x / WP_TILE_SIDE] != band) {
            last_bands[at.first.x / WP_TILE_SIDE] = band;
            WP_TRY(wp_spend(work->budget, WP_TILE_SIDE));
            WP_TRY(wp_cells_share_tile(cells, other,
                                       wp_cell_index(&cells->layout, at.first) / WP_TILE_CELLS));
        }
    }
    return WP_OK;
}

static wp_status copy_to_map(const canvas *work)
{
    wp_map *map = work->map;
    WP_TRY(copy_to(work, &map->cells, map->terrain_uses));
    return share_tiles(work, &map->cells, &map->ground);
}

static wp_status paint_ground(canvas *work, const wp_shape *shape)
{
    wp_map *map = work->map;
    WP_TRY(init_canvas(work, WP_FEATURE_REGION, shape));
    if (map->features.count == 0) {
        /* Releasing the cells first saves a second edit from copying again the tiles that the
         * first one copied. */
        wp_cells_destroy(&map->cells);
        WP_TRY(copy_to(work, &map->ground, map->terrain_uses));
        map->cells = wp_cells_share(&map->ground);
        return WP_OK;
    }
    WP_TRY(copy_to(work, &map->ground, NULL));
    WP_TRY(paint_features(work, WP_FEATURE_REGION));
    WP_TRY(paint_features(work, WP_FEATURE_OBSTACLE));
    WP_TRY(copy_to(work, &map->cells, map->terrain_uses));
    /* The ground takes the cells' tiles, and not the reverse, since the cells keep their tile if
     * a feature hid the paint. */
    return share_tiles(work, &map->ground, &map->cells);
}

static wp_status paint_feature(canvas *work, wp_feature_kind kind, const wp_shape *shape)
{
    WP_TRY(init_canvas(work, kind, shape));
    if (shape->spares_walls) {
        /* Obstacles show as walls, so this spares them too. */
        copy_from(work, &work->map->cells);
        coat(work->terrains, wp_spans_cell_count(&work->spans), kind, shape, work->walls);
    } else if (kind == WP_FEATURE_REGION) {
        WP_TRY(paint_features(work, WP_FEATURE_OBSTACLE));
    }
    WP_TRY(add_costs(work->map, shape, 1, &work->layer));
    return copy_to_map(work);
}

static wp_status paint_again(canvas *work, const wp_shape *shape)
{
    /* No feature of this shape has more cells than an obstacle. */
    WP_TRY(init_canvas(work, WP_FEATURE_OBSTACLE, shape));
    copy_from(work, &work->map->ground);
    WP_TRY(paint_features(work, WP_FEATURE_REGION));
    WP_TRY(paint_features(work, WP_FEATURE_OBSTACLE));
    return copy_to_map(work);
}

static wp_status paint_out(canvas *work, const wp_shape *shape)
{
    size_t cost = 0;
    WP_TRY(paint_again(work, shape));
    WP_TRY(find_cost(work->map, shape, &work->layer, &cost));
    work->map->features.paint_cost -= cost;
    return WP_OK;
}

wp_status wp_paint_ground(wp_map *map, const wp_shape *shape, size_t *budget)
{
    canvas work = canvas_on(map, budget);
    return free_canvas(&work, paint_ground(&work, shape));
}

wp_status wp_paint_feature(wp_map *map, wp_feature_kind kind, const wp_shape *shape, size_t *budget)
{
    canvas work = canvas_on(map, budget);
    return free_canvas(&work, paint_feature(&work, kind, shape));
}

wp_status wp_paint_again(wp_map *map, const wp_shape *shape, size_t *budget)
{
    canvas work = canvas_on(map, budget);
    return free_canvas(&work, paint_out(&work, shape));
}

wp_status wp_paint_repriced(wp_map *map, wp_terrain flipped, wp_walls old_walls, size_t *budget)
{
    bool has_new_walls = !wp_walls_equal(old_walls, wp_find_walls(map->terrains));
    if (flipped == WP_NO_TERRAIN && !has_new_walls) {
        return WP_OK;
    }
    wp_feature_list features = {0};
    WP_TRY(wp_spend(budget, map->features.count / BOXES_A_CELL));
    wp_status status = wp_features_within(&map->features, NULL, &features);
    for (size_t i = 0; status == WP_OK && i < features.count; i++) {
        const wp_shape *shape = &features.items[i]->shape;
        wp_frame frame = wp_map_frame(map, shape->is_in_world);
        bool may_differ = shape->spares_walls
                              ? has_new_walls
                              : shape->terrain == flipped && wp_may_be_thin(shape, &frame);
        if (features.items[i]->kind == WP_FEATURE_REGION && may_differ) {
            canvas work = canvas_on(map, budget);
            status = free_canvas(&work, paint_again(&work, shape));
        }
    }
    WP_ARRAY_FREE(&features);
    return status;
}
