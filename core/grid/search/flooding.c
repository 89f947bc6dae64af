/* A flood gathers its targets, seeds its sources a tile at a time, and then spreads: by
 * canonical Dijkstra where it can, and otherwise by plain Dijkstra, a cell at a time. */
#include "grid/search/flooding.h"

#include "grid/query/targets.h"
#include "grid/search/canonical_dijkstra.h"

enum {
    WORK_A_ROUND = 256,  /* between checks of whether the wanted points are known */
    RUN_BUCKET_STEPS = 2 /* runs correct their own errors, so their order may be looser */
};

typedef struct wp_flood_frontier {
    wp_arena scratch;
    wp_move_model move_model;
    wp_grid_targets targets;
    wp_window sources;
    wp_cell next_corner;          /* the corner of the next tile of `sources` to seed */
    uint32_t seeds[WP_TILE_SIDE]; /* the sources of the current tile that are not yet expanded */
    wp_cell corner;               /* of the current tile */
    int32_t row;                  /* its first row that may have seeds */
    uint32_t component;           /* the only component that can be reached, or WP_ANY_COMPONENT */
    size_t known_count;           /* of the wanted points */
    double cheapest;              /* of all steps and links */
    bool takes_runs;
    wp_buckets queue;
} frontier;

static bool observe(const wp_grid_field *field, wp_positions *points, uint32_t index)
{
    return WP_PUSH(points, (wp_position){wp_cell_centre(&field->grid->frame,
                                                        wp_cell_at(&field->layout, index))});
}

/* The queue must have room. */
WP_INLINE wp_status offer(wp_grid_field *field, uint32_t index, double cost, int way,
                          bool *is_taken)
{
    wp_flood_tile *tile = wp_grid_field_touch(field, index);
    WP_TRY_ALLOC(tile);
    uint32_t place = index % WP_TILE_CELLS;
    *is_taken = cost + field->slack < tile->costs[place];
    if (*is_taken) {
        wp_observer *observer = field->flood.observer;
        WP_TRY_ALLOC(!observer || tile->ways[place] != WP_WAY_NONE ||
                     observe(field, &observer->opened, index));
        tile->costs[place] = cost;
        tile->ways[place] = (uint8_t)way;
        wp_buckets_push(&field->frontier->queue, cost, index);
    }
    return WP_OK;
}

static wp_status take_links(wp_grid_field *field, uint32_t end, double cost)
{
    const wp_flood_options *options = &field->flood.options;
    const wp_offmesh_links *offmesh_links = options->movement.offmesh_links;
    WP_OFFMESH_LINKS_EACH(offmesh_link, offmesh_links, end, options->direction)
    {
        uint32_t exit = wp_offmesh_link_exit(offmesh_link, options->direction);
        double entry_cost =
            wp_grid_entry_cost(field->grid, offmesh_links->ends[offmesh_link->from].index,
                               offmesh_links->ends[offmesh_link->to].index);
        double total =
            cost + (wp_offmesh_link_cost(offmesh_link, &options->movement.prices) + entry_cost);
        bool is_taken = false;
        WP_TRY_ALLOC(wp_buckets_reserve(&field->frontier->queue, 1));
        WP_TRY(offer(field, offmesh_links->ends[exit].index, total, WP_WAY_LINK, &is_taken));
        field->link_sources[exit] = is_taken ? end : field->link_sources[exit];
    }
    return WP_OK;
}

WP_WIDE static wp_status close_cell(wp_grid_field *field, uint32_t index, double cost)
{
    frontier *work = field->frontier;
    field->flood.expanded++;
    WP_TRY_ALLOC(!field->flood.observer || observe(field, &field->flood.observer->closed, index));
    if (!wp_grid_field_passes(field, index)) {
        return WP_OK;
    }
    const wp_offmesh_links *offmesh_links = field->flood.options.movement.offmesh_links;
    uint32_t end = offmesh_links ? wp_offmesh_links_first_end(offmesh_links, index) : WP_NO_END;
    int way = wp_grid_field_way(field, index);
    bool prunes = work->move_model.can_prune && way != WP_WAY_SOURCE && end == WP_NO_END;
    wp_cell last = wp_step_of(way);
    wp_edge edges[WP_MOST_STEPS];
    wp_steps steps =
        wp_move_model_steps(&work->move_model, index, prunes ? &last : NULL, false, edges);
    WP_TRY_ALLOC(wp_buckets_reserve(&work->queue, WP_MOST_STEPS));
    for (size_t i = 0; i < steps.count; i++, steps.moves &= steps.moves - 1) {
        bool is_taken = false;
        WP_TRY(offer(field, edges[i].node, cost + edges[i].cost, __builtin_ctz(steps.moves),
                     &is_taken));
    }
    return end == WP_NO_END ? WP_OK : take_links(field, end, cost);
}

/* Like wp_canonical_dijkstra, but a cell at a time. */
static wp_status flood_cells(wp_grid_field *field, int64_t *work)
{
    frontier *state = field->frontier;
    wp_queued taken;
    while (*work > 0 && wp_buckets_take(&state->queue, &taken)) {
        if (taken.cost == wp_grid_field_cost(field, taken.item)) {
            WP_TRY(close_cell(field, taken.item, taken.cost));
        }
        *work -= 1 + state->move_model.work;
        state->move_model.work = 0;
    }
    return WP_OK;
}

static wp_status seed_tile(wp_grid_field *field)
{
    frontier *work = field->frontier;
    work->corner = work->next_corner;
    work->next_corner = wp_next_corner(work->sources, work->corner);
    work->row = 0;
    wp_grid_find_goals(&work->targets, work->corner, work->seeds);
    for (int32_t y = 0; y < WP_TILE_SIDE; y++) {
        for (uint32_t bits = work->seeds[y]; bits != 0; bits &= bits - 1) {
            wp_cell cell = {work->corner.x + __builtin_ctz(bits), work->corner.y + y};
            uint32_t index = wp_cell_index(&field->layout, cell);
            wp_flood_tile *tile = wp_grid_field_touch(field, index);
            WP_TRY_ALLOC(tile);
            tile->costs[index % WP_TILE_CELLS] = 0;
            tile->ways[index % WP_TILE_CELLS] = WP_WAY_SOURCE;
        }
    }
    return WP_OK;
}

static bool is_seeded(const frontier *work)
{
    return work->row == WP_TILE_SIDE && work->next_corner.y >= work->sources.end.y;
}

/* Sources may be most of the map, so they are closed at once and never queued. */
static wp_status seed_sources(wp_grid_field *field, int64_t *work)
{
    frontier *state = field->frontier;
    while (*work > 0 && !is_seeded(state)) {
        if (state->row == WP_TILE_SIDE) {
            WP_TRY(seed_tile(field));
        } else if (state->seeds[state->row] == 0) {
            state->row++;
        } else {
            uint32_t *bits = &state->seeds[state->row];
            wp_cell cell = {state->corner.x + __builtin_ctz(*bits), state->corner.y + state->row};
            *bits &= *bits - 1;
            WP_TRY(close_cell(field, wp_cell_index(&field->layout, cell), 0));
            --*work;
        }
        *work -= state->targets.work + state->move_model.work;
        state->targets.work = state->move_model.work = 0;
    }
    return WP_OK;
}

static bool knows_wanted(const wp_grid_field *field)
{
    frontier *work = field->frontier;
    const wp_flood_options *options = &field->flood.options;
    for (; work->known_count < options->wanted_count; work->known_count++) {
        wp_location place =
            wp_locate(field->flood.space, options->wanted[work->known_count], WP_ANY_COMPONENT);
        if (place.ground == WP_GROUND_WALKABLE &&
            (work->component == WP_ANY_COMPONENT || work->component == place.component) &&
            wp_grid_field_cost(field, place.index) > wp_buckets_floor(&work->queue)) {
            return false;
        }
    }
    return options->wanted_count > 0;
}

/* This waits for the first step, since only then is it known whether the flood has an observer,
 * and so must close each cell in its turn. */
static void begin_seeding(wp_grid_field *field)
{
    frontier *work = field->frontier;
    const wp_move_model *move_model = &work->move_model;
    const wp_offmesh_links *offmesh_links = field->flood.options.movement.offmesh_links;
    work->takes_runs = wp_move_model_is_plain(move_model) && move_model->can_prune &&
                       move_model->prices.uniform && !field->flood.observer &&
                       !(offmesh_links && offmesh_links->count > 0);
    work->queue.density = work->cheapest > 0
                              ? 1 / (work->cheapest * (work->takes_runs ? RUN_BUCKET_STEPS : 1))
                              : INFINITY;
    work->sources = wp_grid_goal_window(&work->targets);
    work->next_corner =
        wp_window_area(work->sources) > 0 ? wp_corner_of(work->sources.first) : work->sources.end;
    work->row = WP_TILE_SIDE;
}

static void free_frontier(wp_grid_field *field)
{
    if (field->frontier) {
        wp_arena_free(&field->frontier->scratch);
        wp_buckets_free(&field->frontier->queue);
        wp_free(field->frontier);
        field->frontier = NULL;
    }
}

/* Does up to `work`. If some is left afterwards, the flood is done. */
static wp_status advance(wp_grid_field *field, int64_t *work)
{
    frontier *state = field->frontier;
    if (!state->targets.is_ready) {
        WP_TRY(wp_grid_targets_gather(&state->targets, *work));
        if (!state->targets.is_ready) {
            *work = 0;
            return WP_OK;
        }
        begin_seeding(field);
    }
    WP_TRY(seed_sources(field, work));
    if (*work <= 0 || knows_wanted(field)) {
        return WP_OK;
    }
    return state->takes_runs ? wp_canonical_dijkstra(field, &state->move_model, &state->queue, work)
                             : flood_cells(field, work);
}

static wp_status step(wp_flood *flood, wp_budget budget)
{
    wp_grid_field *field = (wp_grid_field *)flood;
    uint64_t before = flood->expanded;
    while (!flood->is_done && budget.work > 0 && flood->expanded - before < budget.expansions) {
        uint64_t allowed = budget.expansions - (flood->expanded - before);
        int64_t round = allowed < WORK_A_ROUND ? (int64_t)allowed : WORK_A_ROUND;
        int64_t work = round = budget.work < round ? budget.work : round;
        WP_TRY(advance(field, &work));
        budget.work -= round - work;
        flood->is_done = work > 0;
    }
    if (flood->is_done) {
        free_frontier(field);
    }
    return WP_OK;
}

static void destroy(wp_flood *flood)
{
    wp_grid_field *field = (wp_grid_field *)flood;
    free_frontier(field);
    wp_arena_free(&field->memory);
    wp_free(field->tiles);
    wp_free(field->link_sources);
}

static double cheapest_move(const wp_move_model *move_model, const wp_offmesh_links *offmesh_links)
{
    const double *lengths = &move_model->lengths[WP_MOVE_MIDDLE];
    double cheapest = move_model->prices.least * wp_min(lengths[1], lengths[4]);
    for (size_t i = 0; offmesh_links && i < offmesh_links->count; i++) {
        cheapest = wp_min(cheapest, wp_offmesh_link_cost(&offmesh_links->lists[WP_FORWARD][i],
                                                         &move_model->prices));
    }
    return cheapest;
}

static uint32_t only_component(const wp_flood *flood)
{
    const wp_goals *sources = flood->options.sources;
    if (flood->options.movement.offmesh_links || !sources->are_points || sources->count > 1) {
        return WP_ANY_COMPONENT;
    }
    const double *numbers = sources->targets[0].shape.numbers;
    return flood->space->methods
        ->locate(flood->space, (wp_position){{numbers[0], numbers[1]}}, WP_ANY_COMPONENT)
        .component;
}

static wp_status begin(wp_grid_field *field)
{
    const wp_flood_options *options = &field->flood.options;
    const wp_offmesh_links *offmesh_links = options->movement.offmesh_links;
    field->grid = (const wp_grid *)field->flood.space;
    field->layout = field->grid->cells.layout;
    field->tiles = wp_allocate_zeroed(field->grid->cells.tiles.count, sizeof(wp_flood_tile *));
    field->link_sources =
        wp_allocate_zeroed(offmesh_links ? offmesh_links->end_count : 0, sizeof(uint32_t));
    frontier *work = field->frontier = WP_NEW(frontier);
    WP_TRY_ALLOC(field->tiles && field->link_sources && work);
    wp_ref_add_bytes(field, wp_memory_size(field->tiles) + wp_memory_size(field->link_sources));
    WP_TRY(wp_move_model_init(&work->move_model, field->grid, &options->movement,
                              options->direction, &work->scratch));
    work->component = only_component(&field->flood);
    work->cheapest = cheapest_move(&work->move_model, offmesh_links);
    field->slack = 1e-10 * work->cheapest;
    field->blank = nextafter(wp_cost_ceiling(options->max_cost) + field->slack, INFINITY);
    return wp_grid_targets_begin(&work->targets, field->grid, options->sources, &work->scratch);
}

wp_status wp_grid_flood(const wp_space *space, const wp_flood_options *options, wp_flood **flood)
{
    static const wp_flood_methods methods = {.step = step,
                                             .read = wp_grid_field_read,
                                             .list = wp_grid_field_list,
                                             .moves = wp_grid_field_moves,
                                             .destroy = destroy,
                                             .read_row = wp_grid_field_read_row};
    wp_grid_field *field = wp_flood_create(sizeof *field, &methods, space, options);
    WP_TRY_ALLOC(field);
    return wp_flood_deliver(flood, &field->flood, begin(field));
}
