/* Farthest-point selection: each landmark is the cell that is farthest from those before it.
 * Separate components can share a column of the table, so one flood serves a landmark in each of
 * the large components. */
#include "index/landmarks/alt_table.h"

#include "index/build_budget.h"
#include "search/floods/flood.h"

enum {
    MOST_LANDMARKS = 64,
    MOST_TABLE_BYTES = 140000000,
    MOST_COMPONENTS = 64,
    WORK_PER_CELL = 12,       /* to flood a cell once and store its distance */
    FLOOD_CELL_BYTES = 10,    /* counted for every cell of every tile */
    WORK_PER_STEP = 1 << 14,  /* between polls for cancellation */
    LEAST_UNITS_PER_STEP = 64 /* with a coarser unit, a search would often reopen nodes */
};

typedef struct selection {
    wp_landmarks *landmarks;
    const wp_grid *grid;
    const wp_movement *movement;
    wp_index_budget *budget;
    /* For each open cell. */
    uint32_t *indices;
    double *costs;   /* by the last flood */
    double *nearest; /* the least cost over the floods of all landmarks so far */
    double *row;
    size_t component_count;
    uint32_t sources[MOST_COMPONENTS]; /* each component's next landmark, among the open cells */
} selection;

static wp_status count_cells(wp_landmarks *landmarks, const wp_grid *grid, wp_index_budget *budget)
{
    const wp_layout *layout = &grid->cells.layout;
    size_t count = wp_layout_span(layout) / WP_TILE_SIDE;
    WP_TRY(wp_allow_work(budget, count));
    WP_TRY(wp_allow_bytes(budget, count, sizeof(wp_cell_run)));
    WP_TRY_ALLOC(landmarks->runs = wp_allocate(count, sizeof(wp_cell_run)));
    for (uint32_t i = 0; i < count; i++) {
        wp_cell first = wp_cell_at(layout, i * WP_TILE_SIDE);
        bool is_inside = first.x < layout->width && first.y < layout->height;
        uint32_t open = is_inside ? wp_bit_rows_word(&grid->rows, first) : 0;
        landmarks->runs[i] = (wp_cell_run){open, (uint32_t)landmarks->cell_count};
        landmarks->cell_count += (size_t)__builtin_popcount(open);
    }
    return landmarks->cell_count > 0 ? WP_OK : WP_NOT_INDEXED;
}

static wp_status make_table(wp_landmarks *landmarks, wp_index_budget *budget)
{
    size_t column_bytes = landmarks->cell_count * sizeof(wp_landmark_distance);
    WP_TRY(wp_allow_bytes(budget, 1, WP_LINE_BYTES));
    double floods = (double)budget->work / WORK_PER_CELL / (double)landmarks->cell_count;
    double by_bytes = (double)budget->bytes / (double)column_bytes;
    double usual = wp_max((double)MOST_TABLE_BYTES / (double)column_bytes, WP_LANDMARK_GROUP);
    double most = wp_min(wp_min(floods - 1, by_bytes), wp_min(usual, MOST_LANDMARKS));
    if (most < WP_LANDMARK_GROUP) {
        return WP_OVER_BUDGET;
    }
    landmarks->count = (size_t)most / WP_LANDMARK_GROUP * WP_LANDMARK_GROUP;
    WP_TRY(wp_allow_bytes(budget, landmarks->count, column_bytes));
    char *memory = wp_allocate(1, landmarks->count * column_bytes + WP_LINE_BYTES);
    WP_TRY_ALLOC(landmarks->memory = memory);
    landmarks->distances =
        (wp_landmark_distance *)(void *)(memory + -(uintptr_t)memory % WP_LINE_BYTES);
    return WP_OK;
}

static void list_cells(selection *work)
{
    size_t run_count = wp_layout_span(&work->grid->cells.layout) / WP_TILE_SIDE;
    for (uint32_t i = 0, rank = 0; i < run_count; i++) {
        for (uint32_t bits = work->landmarks->runs[i].open; bits != 0; bits &= bits - 1, rank++) {
            work->indices[rank] = i * WP_TILE_SIDE + (uint32_t)__builtin_ctz(bits);
            work->nearest[rank] = INFINITY;
        }
    }
}

/* Sets each component's source to its cell with the greatest score. */
static void choose_sources(selection *work, const double *scores)
{
    double best[MOST_COMPONENTS] = {0};
    for (uint32_t rank = 0; rank < work->landmarks->cell_count; rank++) {
        uint32_t component = wp_components_at(&work->grid->components, work->indices[rank]);
        if (component < work->component_count && scores[rank] >= best[component]) {
            best[component] = scores[rank];
            work->sources[component] = rank;
        }
    }
}

static wp_status begin_flood(const selection *work, wp_direction direction, wp_flood **flood)
{
    const wp_space *space = &work->grid->space;
    wp_target targets[MOST_COMPONENTS];
    for (size_t i = 0; i < work->component_count; i++) {
        wp_cell cell = wp_cell_at(&work->grid->cells.layout, work->indices[work->sources[i]]);
        wp_point centre = wp_cell_centre(&work->grid->frame, cell);
        targets[i] = (wp_target){{WP_SHAPE_POINT, {centre.x, centre.y}}};
    }
    wp_flood_options options = {*work->movement, direction, .max_cost = INFINITY};
    WP_TRY(
        wp_goals_create(&options.sources, &(wp_goals_plan){targets, work->component_count}, space));
    wp_status status = space->methods->flood(space, &options, flood);
    wp_ref_release(options.sources);
    return status;
}

static wp_status finish_flood(selection *work, wp_flood *flood)
{
    while (!flood->is_done) {
        WP_TRY(wp_cancel_poll(work->budget->cancel));
        WP_TRY(flood->methods->step(flood, (wp_budget){WORK_PER_STEP, UINT64_MAX}));
    }
    const wp_layout *layout = &work->grid->cells.layout;
    for (wp_cell cell = {0, 0}; cell.y < layout->height; cell.y++) {
        flood->methods->read_row(flood, cell.y, 0, layout->width, work->row, NULL);
        for (cell.x = 0; cell.x < layout->width; cell.x += WP_TILE_SIDE) {
            wp_cell_run run = work->landmarks->runs[wp_cell_index(layout, cell) / WP_TILE_SIDE];
            for (; run.open != 0; run.open &= run.open - 1) {
                work->costs[run.before++] = work->row[cell.x + __builtin_ctz(run.open)];
            }
        }
    }
    return WP_OK;
}

/* Sets `costs` to those from the sources, or to them. */
static wp_status flood_sources(selection *work, wp_direction direction)
{
    WP_TRY(wp_allow_work(work->budget, work->landmarks->cell_count * WORK_PER_CELL));
    wp_flood *flood = NULL;
    WP_TRY(begin_flood(work, direction, &flood));
    wp_status status = finish_flood(work, flood);
    wp_flood_release(flood);
    return status;
}

/* Hardly any cost is more than twice the greatest cost from one cell. A greater one is clamped to
 * WP_MAX_LANDMARK_DISTANCE, which only weakens a bound. */
static double choose_unit(const selection *work)
{
    double farthest = 0;
    for (size_t i = 0; i < work->landmarks->cell_count; i++) {
        farthest = isfinite(work->costs[i]) ? wp_max(farthest, work->costs[i]) : farthest;
    }
    double step = work->movement->prices.least *
                  wp_min(wp_grid_step_length(work->grid, work->movement, 1, 0),
                         wp_grid_step_length(work->grid, work->movement, 0, 1));
    return wp_min(2 * wp_max(farthest, step) / WP_MAX_LANDMARK_DISTANCE,
                  step / LEAST_UNITS_PER_STEP);
}

static void store_distances(selection *work, size_t landmark, wp_direction direction)
{
    wp_landmarks *landmarks = work->landmarks;
    for (size_t i = 0; i < landmarks->cell_count; i++) {
        wp_landmark_distance units = (wp_landmark_distance)wp_min(work->costs[i] / landmarks->unit,
                                                                  WP_MAX_LANDMARK_DISTANCE);
        landmarks->distances[i * landmarks->count + landmark] =
            direction == WP_BACKWARD ? units : WP_MAX_LANDMARK_DISTANCE - units;
        work->nearest[i] = wp_min(work->nearest[i], work->costs[i]);
    }
}

static wp_status select_all(selection *work)
{
    WP_TRY_ALLOC(work->indices && work->costs && work->nearest && work->row);
    list_cells(work);
    choose_sources(work, work->nearest);
    WP_TRY(flood_sources(work, WP_FORWARD));
    work->landmarks->unit = choose_unit(work);
    for (size_t i = 0; i < work->landmarks->count; i++) {
        wp_direction direction = i % 2 ? WP_FORWARD : WP_BACKWARD;
        if (direction == WP_BACKWARD) {
            choose_sources(work, i == 0 ? work->costs : work->nearest);
        }
        WP_TRY(flood_sources(work, direction));
        store_distances(work, i, direction);
    }
    return WP_OK;
}

wp_status wp_landmarks_create(wp_landmarks *landmarks, const wp_grid *grid,
                              const wp_movement *movement, wp_index_budget *budget)
{
    *landmarks = (wp_landmarks){0};
    WP_TRY(count_cells(landmarks, grid, budget));
    size_t count = landmarks->cell_count;
    size_t scratch_bytes = count * (sizeof(uint32_t) + 2 * sizeof(double)) +
                           wp_layout_span(&grid->cells.layout) * FLOOD_CELL_BYTES;
    WP_TRY(wp_allow_bytes(budget, 1, scratch_bytes));
    WP_TRY(make_table(landmarks, budget));
    selection work = {landmarks,
                      grid,
                      movement,
                      budget,
                      .indices = wp_allocate(count, sizeof(uint32_t)),
                      .costs = wp_allocate(count, sizeof(double)),
                      .nearest = wp_allocate(count, sizeof(double)),
                      .row = wp_allocate((size_t)grid->cells.layout.width, sizeof(double)),
                      .component_count =
                          (size_t)wp_min((double)grid->space.component_count, MOST_COMPONENTS)};
    wp_status status = select_all(&work);
    wp_free(work.indices);
    wp_free(work.costs);
    wp_free(work.nearest);
    wp_free(work.row);
    budget->bytes += scratch_bytes;
    return status;
}

void wp_landmarks_destroy(wp_landmarks *landmarks)
{
    wp_free(landmarks->runs);
    wp_free(landmarks->memory);
}
