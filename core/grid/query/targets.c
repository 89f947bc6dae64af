#include "grid/query/targets.h"

#include "grid/edit/thin.h"

#define NO_TARGET UINT32_MAX

enum {
    SHAPE_BUDGET = 1 << 22,
    TILE_WORK = 8
};

typedef struct wp_patch {
    wp_window window;
    const uint32_t *rows; /* NULL if it is the whole window; else the bits of that window's tile */
    uint32_t target;      /* the least target among its cells */
    bool is_for_point;    /* the rest of the agent's body does not count */
} target_patch;

typedef WP_ARRAY(target_patch) patch_list;

/* NULL when memory runs out. */
static void *copy_to_arena(wp_grid_targets *targets, const void *items, size_t bytes,
                           size_t spare_bytes)
{
    void *copy = wp_arena_allocate(targets->arena, 1, bytes + spare_bytes);
    return copy && bytes > 0 ? memcpy(copy, items, bytes) : copy;
}

static bool is_exact(const wp_goals *goals)
{
    return goals->range == 0 && !goals->flees;
}

/* A target that is too small to cover a centre is met in the cells that it lies in. */
static wp_status cover_target(wp_spans *spans, const wp_shape *shape, const wp_grid *grid,
                              size_t *budget)
{
    wp_window whole = wp_whole_window(&grid->cells.layout);
    WP_TRY(wp_cover(spans, shape, &grid->frame, whole, budget));
    return spans->count > 0 ? WP_OK : wp_cover_solid(spans, shape, &grid->frame, whole, budget);
}

/* Returns false if the point must be met exactly, and a raster's wall hides the centre of its
 * cell from it. */
static bool place_point(const wp_grid_targets *targets, wp_point point, wp_cell *cell)
{
    const wp_grid *grid = targets->grid;
    return wp_grid_find_ground(grid, point, cell) != WP_GROUND_BLOCKED ||
           !is_exact(targets->goals) || !wp_bit_rows_is_open(&grid->rows, *cell);
}

static wp_status cover_shapes(const wp_grid_targets *targets, patch_list *patches, wp_spans *spans)
{
    const wp_grid *grid = targets->grid;
    size_t budget = SHAPE_BUDGET;
    for (uint32_t i = 0; i < targets->goals->count; i++) {
        const wp_shape *shape = &targets->goals->targets[i].shape;
        if (targets->goals->targets[i].is_terrain) {
            continue;
        }
        if (shape->kind == WP_SHAPE_POINT) {
            wp_cell cell;
            if (place_point(targets, wp_shape_anchor(shape), &cell)) {
                WP_TRY_ALLOC(WP_PUSH(patches, (target_patch){wp_window_at(cell, 1), NULL, i,
                                                             is_exact(targets->goals)}));
            }
            continue;
        }
        WP_TRY(cover_target(spans, shape, grid, &budget));
        for (size_t next = 0; next < spans->count;) {
            WP_TRY_ALLOC(WP_PUSH(patches, (target_patch){wp_take_window(spans, &next), NULL, i}));
        }
    }
    return WP_OK;
}

static wp_status list_terrains(wp_grid_targets *targets)
{
    size_t bytes = (WP_MAX_TERRAINS + 1) * sizeof *targets->of_terrain;
    targets->of_terrain = wp_arena_allocate(targets->arena, 1, bytes);
    WP_TRY_ALLOC(targets->of_terrain);
    memset(targets->of_terrain, 0xFF, bytes);
    for (size_t i = targets->goals->count; i-- > 0;) {
        const wp_target *target = &targets->goals->targets[i];
        if (target->is_terrain && target->shape.terrain < WP_MAX_TERRAINS) {
            targets->of_terrain[target->shape.terrain] = (uint32_t)i;
        }
    }
    return WP_OK;
}

wp_status wp_grid_targets_begin(wp_grid_targets *targets, const wp_grid *grid,
                                const wp_goals *goals, wp_arena *arena)
{
    *targets = (wp_grid_targets){grid, goals, arena, wp_ruler_of(&grid->frame)};
    patch_list patches = {0};
    wp_spans spans = {0};
    wp_status status = cover_shapes(targets, &patches, &spans);
    if (status == WP_OK) {
        size_t spare_count = goals->has_terrains ? grid->cells.tiles.count : 1;
        targets->patches =
            copy_to_arena(targets, patches.items, patches.count * sizeof(target_patch),
                          spare_count * sizeof(target_patch));
        targets->patch_count = patches.count;
    }
    WP_ARRAY_FREE(&patches);
    WP_ARRAY_FREE(&spans);
    WP_TRY(status);
    WP_TRY_ALLOC(targets->patches);
    return goals->has_terrains ? list_terrains(targets) : WP_OK;
}

static wp_status read_tile(wp_grid_targets *targets, wp_cell corner)
{
    const wp_cells *cells = &targets->grid->cells;
    const wp_terrain *terrains = wp_cells_from(cells, corner);
    int32_t width = wp_tile_extent(corner.x, cells->layout.width);
    int32_t height = wp_tile_extent(corner.y, cells->layout.height);
    bool is_plain = memcmp(terrains, terrains + 1, (WP_TILE_CELLS - 1) * sizeof *terrains) == 0;
    target_patch found = {
        {corner, {corner.x + width, corner.y + height}}, NULL, targets->of_terrain[*terrains]};
    uint32_t rows[WP_TILE_SIDE] = {0};
    for (int32_t y = 0; !is_plain && y < height; y++) {
        for (int32_t x = 0; x < width; x++) {
            uint32_t target = targets->of_terrain[terrains[y * WP_TILE_SIDE + x]];
            rows[y] |= (uint32_t)(target != NO_TARGET) << x;
            found.target = target < found.target ? target : found.target;
        }
    }
    if (found.target == NO_TARGET) {
        return WP_OK;
    }
    if (!is_plain) {
        found.window = wp_window_around(rows, corner);
        found.rows = copy_to_arena(targets, rows, sizeof rows, 0);
        WP_TRY_ALLOC(found.rows);
    }
    targets->patches[targets->patch_count++] = found;
    return WP_OK;
}

/* The box from a window's first cell to its last. */
static wp_box box_of_window(wp_window window)
{
    return (wp_box){{window.first.x, window.first.y}, {window.end.x - 1, window.end.y - 1}};
}

static wp_box box_of_patch(const void *patches, size_t index)
{
    return box_of_window(((const target_patch *)patches)[index].window);
}

static wp_status build_tree(wp_grid_targets *targets)
{
    wp_box_tree made;
    WP_TRY(wp_box_tree_create(&made, targets->patch_count, box_of_patch, targets->patches));
    wp_box_tree *tree = &targets->tree;
    *tree = made;
    tree->boxes =
        copy_to_arena(targets, made.boxes, made.level_starts[made.level_count] * sizeof(wp_box), 0);
    tree->items = copy_to_arena(targets, made.items, targets->patch_count * sizeof(uint32_t), 0);
    wp_box_tree_free(&made);
    targets->is_ready = tree->boxes && tree->items;
    return targets->is_ready ? WP_OK : WP_NO_MEMORY;
}

wp_status wp_grid_targets_gather(wp_grid_targets *targets, int64_t work)
{
    wp_window whole = wp_whole_window(&targets->grid->cells.layout);
    for (; targets->of_terrain && targets->unread.y < whole.end.y; work -= TILE_WORK) {
        if (work <= 0) {
            return WP_OK;
        }
        WP_TRY(read_tile(targets, targets->unread));
        targets->unread = wp_next_corner(whole, targets->unread);
    }
    return build_tree(targets);
}

/* A search of the tree from one cell. */
typedef struct target_query {
    wp_grid_targets *targets;
    const wp_metric *metric;
    wp_cell cell;
    double distance;
    uint32_t target;
} target_query;

/* The distance to `cell` from the nearest cell of the agent's body. */
static double measure_from_body(const target_query *query, wp_cell cell)
{
    int32_t size = query->targets->grid->size;
    wp_cell from = query->cell;
    if (size > 1) {
        from = wp_nearest_in(WP_SQUARES, wp_window_at(from, size), cell);
    }
    return wp_measure(query->metric, from, cell);
}

/* The distance to a patch that is a whole window. */
static double measure_patch(const target_query *query, const target_patch *patch)
{
    wp_cell nearest = wp_nearest_in(query->metric->topology, patch->window, query->cell);
    return patch->is_for_point ? wp_measure(query->metric, query->cell, nearest)
                               : measure_from_body(query, nearest);
}

static double measure_box(void *context, const wp_box *box)
{
    const target_query *query = context;
    wp_window window = {{(int32_t)box->low.x, (int32_t)box->low.y},
                        {(int32_t)box->high.x + 1, (int32_t)box->high.y + 1}};
    return measure_from_body(query, wp_nearest_in(query->metric->topology, window, query->cell));
}

/* Measures to the nearest set bit on each side of `middle`. */
static void approach_bits(target_query *query, uint32_t row, wp_cell middle)
{
    uint32_t right = row >> middle.x % WP_TILE_SIDE;
    uint32_t left = row << (WP_TILE_SIDE - 1 - middle.x % WP_TILE_SIDE);
    if (right != 0) {
        wp_cell cell = {middle.x + __builtin_ctz(right), middle.y};
        query->distance = wp_min(query->distance, measure_from_body(query, cell));
    }
    if (left != 0) {
        wp_cell cell = {middle.x - __builtin_clz(left), middle.y};
        query->distance = wp_min(query->distance, measure_from_body(query, cell));
    }
}

/* Measures to one row of a patch. Returns false if the row is too far off to matter. Among
 * diamonds, a further row or column may be a step nearer, so odd and even columns are measured
 * separately. */
static bool approach_row(target_query *query, const target_patch *patch, wp_cell middle,
                         double limit)
{
    const uint32_t odd = 0xAAAAAAAA;
    bool has_diamonds = wp_has_diamonds(query->metric->topology);
    double slack = has_diamonds ? query->metric->long_rates[0] : 0;
    if (!wp_window_holds(patch->window, middle) ||
        measure_from_body(query, middle) - slack > wp_min(limit, query->distance)) {
        return false;
    }
    uint32_t row = patch->rows[middle.y % WP_TILE_SIDE];
    approach_bits(query, has_diamonds ? row & ~odd : row, middle);
    approach_bits(query, has_diamonds ? row & odd : 0, middle);
    return true;
}

static double approach(void *context, uint32_t index, double limit)
{
    target_query *query = context;
    const target_patch *patch = &query->targets->patches[index];
    wp_cell middle = wp_nearest_in(WP_SQUARES, patch->window, query->cell);
    query->targets->work++;
    if (!patch->rows) {
        query->distance = wp_min(query->distance, measure_patch(query, patch));
    }
    for (int32_t away = 0, rows_in_reach = patch->rows != NULL; rows_in_reach > 0; away++) {
        rows_in_reach = approach_row(query, patch, (wp_cell){middle.x, middle.y - away}, limit);
        rows_in_reach +=
            approach_row(query, patch, (wp_cell){middle.x, middle.y + away + 1}, limit);
    }
    /* Others that are just as near are of no interest, and there may be many. */
    return query->distance > 0 ? wp_min(limit, query->distance * (1 - 1e-15)) : -1;
}

double wp_grid_targets_distance(wp_grid_targets *targets, const wp_metric *metric, wp_cell cell,
                                double limit)
{
    target_query query = {targets, metric, cell, INFINITY};
    if (targets->patch_count == 1) {
        approach(&query, 0, limit);
    } else {
        wp_box_tree_search(&targets->tree, limit, measure_box, approach, &query);
    }
    return query.distance <= limit ? query.distance : INFINITY;
}

static double take_least_target(void *context, uint32_t index, double limit)
{
    target_query *query = context;
    const wp_grid_targets *targets = query->targets;
    const target_patch *patch = &targets->patches[index];
    if (!patch->rows) {
        if (patch->target < query->target && measure_patch(query, patch) <= limit) {
            query->target = patch->target;
        }
        return limit;
    }
    for (int32_t y = patch->window.first.y;
         y < patch->window.end.y && patch->target < query->target; y++) {
        for (uint32_t bits = patch->rows[y % WP_TILE_SIDE]; bits != 0; bits &= bits - 1) {
            wp_cell cell = {wp_corner_of(patch->window.first).x + __builtin_ctz(bits), y};
            uint32_t target = targets->of_terrain[*wp_cells_from(&targets->grid->cells, cell)];
            if (target < query->target && measure_from_body(query, cell) <= limit) {
                query->target = target;
            }
        }
    }
    return limit;
}

bool wp_grid_is_goal(wp_grid_targets *targets, wp_cell cell, size_t *target)
{
    const wp_goals *goals = targets->goals;
    const wp_metric *ruler = &targets->ruler;
    double reach = wp_cost_ceiling(goals->range);
    double distance = wp_grid_targets_distance(targets, ruler, cell, reach);
    if (wp_goals_shortfall(goals, distance) > 0) {
        return false;
    }
    if (goals->flees) {
        reach = wp_cost_ceiling(wp_grid_targets_distance(targets, ruler, cell, INFINITY));
    }
    target_query query = {targets, ruler, cell, .target = NO_TARGET};
    wp_box_tree_search(&targets->tree, reach, measure_box, take_least_target, &query);
    *target = query.target == NO_TARGET ? 0 : query.target;
    return true;
}

wp_window wp_grid_goal_window(const wp_grid_targets *targets)
{
    wp_window whole = wp_whole_window(&targets->grid->cells.layout);
    if (targets->goals->flees) {
        return whole;
    }
    const wp_box_tree *tree = &targets->tree;
    wp_box box = WP_EMPTY_BOX;
    for (size_t i = tree->level_count > 0 ? tree->level_starts[tree->level_count - 1] : 0;
         i < tree->level_starts[tree->level_count]; i++) {
        box = wp_box_union(box, tree->boxes[i]);
    }
    const double *sides = targets->ruler.long_rates;
    double reach = wp_min(ceil(targets->goals->range / wp_min(sides[0], sides[1])), 0x1p31);
    double reach_back = reach + targets->grid->size - 1;
    return (wp_window){{(int32_t)wp_clamp(box.low.x - reach_back, 0, whole.end.x),
                        (int32_t)wp_clamp(box.low.y - reach_back, 0, whole.end.y)},
                       {(int32_t)wp_clamp(box.high.x + reach + 1, 0, whole.end.x),
                        (int32_t)wp_clamp(box.high.y + reach + 1, 0, whole.end.y)}};
}

/* A search of the tree for all that lies in one tile. */
typedef struct stamping {
    wp_grid_targets *targets;
    wp_window tile;
    uint32_t *rows;
} stamping;

static double measure_from_tile(void *context, const wp_box *box)
{
    wp_box tile = box_of_window(((const stamping *)context)->tile);
    return wp_boxes_meet(&tile, box) ? 0 : 1;
}

static double stamp(void *context, uint32_t index, double limit)
{
    const stamping *work = context;
    const target_patch *patch = &work->targets->patches[index];
    wp_window part = wp_window_overlap(patch->window, work->tile);
    uint32_t columns = wp_window_word(part, work->tile.first.x);
    for (int32_t y = part.first.y; y < part.end.y; y++) {
        work->rows[y % WP_TILE_SIDE] |= patch->rows ? patch->rows[y % WP_TILE_SIDE] : columns;
    }
    work->targets->work++;
    return !patch->rows && wp_window_area(part) == wp_window_area(work->tile) ? -1 : limit;
}

/* Returns whether a cell is a goal, and sets `margin` to how far around it all cells agree. */
static bool probe(wp_grid_targets *targets, wp_cell cell, double *margin)
{
    const wp_goals *goals = targets->goals;
    double distance = wp_grid_targets_distance(targets, &targets->ruler, cell, INFINITY);
    *margin = wp_max(fabs(distance - goals->range) - goals->range * 1e-9, 0) * (1 - 1e-9);
    return wp_goals_shortfall(goals, distance) == 0;
}

static void probe_tile(wp_grid_targets *targets, wp_window tile, uint32_t *rows)
{
    /* The next diamond in a line is two steps away. */
    double most_steps = wp_has_diamonds(targets->ruler.topology) ? 2 : 1;
    const double sides[] = {most_steps * targets->ruler.long_rates[0],
                            most_steps * targets->ruler.long_rates[1]};
    const int32_t half = WP_TILE_SIDE / 2;
    double margin = 0;
    bool is_goal = probe(targets, (wp_cell){tile.first.x + half, tile.first.y + half}, &margin);
    if (margin > half * (sides[0] + sides[1])) {
        memset(rows, is_goal ? 0xFF : 0, WP_TILE_SIDE * sizeof *rows);
        return;
    }
    for (int32_t y = tile.first.y; y < tile.end.y; y++) {
        uint32_t left = wp_bit_rows_word(&targets->grid->rows, (wp_cell){tile.first.x, y});
        while (left != 0) {
            int32_t x = __builtin_ctz(left);
            is_goal = probe(targets, (wp_cell){tile.first.x + x, y}, &margin);
            int32_t alike = 1 + (int32_t)wp_min(margin / sides[0], WP_TILE_SIDE);
            uint32_t settled = wp_window_word(wp_window_at((wp_cell){x, 0}, alike), 0);
            rows[y % WP_TILE_SIDE] |= is_goal ? settled : 0;
            left &= ~settled;
        }
    }
}

void wp_grid_find_goals(wp_grid_targets *targets, wp_cell corner, uint32_t rows[WP_TILE_SIDE])
{
    const wp_grid *grid = targets->grid;
    wp_window tile =
        wp_window_overlap(wp_window_at(corner, WP_TILE_SIDE), wp_whole_window(&grid->cells.layout));
    memset(rows, 0, WP_TILE_SIDE * sizeof *rows);
    targets->work++;
    if (!is_exact(targets->goals) || (grid->size > 1 && !targets->goals->are_points)) {
        probe_tile(targets, tile, rows);
    } else {
        wp_box_tree_search(&targets->tree, 0, measure_from_tile, stamp,
                           &(stamping){targets, tile, rows});
    }
    for (wp_cell first = corner; first.y < corner.y + WP_TILE_SIDE; first.y++) {
        uint32_t *row = &rows[first.y - corner.y];
        *row &= *row != 0 && first.y < tile.end.y ? wp_bit_rows_word(&grid->rows, first) : 0;
    }
}
