/* Each landmark is the cell that is farthest from those before it. Components that do not meet can
 * share a height, so one flood serves a landmark in each of the large ones. */
#include "index/landmarks/alt_table.h"

#include "index/build_budget.h"
#include "search/floods/flood.h"

enum {
    MOST_LANDMARKS = 64,
    MOST_TABLE_BYTES = 140000000,
    MOST_COMPONENTS = 64,
    WORK_A_CELL = 12,       /* to flood it once, and keep its height */
    FLOOD_CELL_BYTES = 10,  /* for the whole of each tile */
    WORK_A_STEP = 1 << 14,  /* between looks at the cancel */
    LEAST_UNITS_A_STEP = 64 /* with coarser heights, a search would often go back on its order */
};

typedef struct placing {
    wp_landmarks *landmarks;
    const wp_grid *grid;
    const wp_movement *movement;
    wp_index_budget *budget;
    /* For each open cell. */
    uint32_t *indices;
    double *costs;   /* by the last flood */
    double *nearest; /* the least of those, by all floods of landmarks */
    double *row;
    size_t component_count;
    uint32_t sources[MOST_COMPONENTS]; /* the place of the next landmark in each */
} placing;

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
    double floods = (double)budget->work / WORK_A_CELL / (double)landmarks->cell_count;
    double by_bytes = (double)budget->bytes / (double)column_bytes;
    double usual = wp_max((double)MOST_TABLE_BYTES / (double)column_bytes, WP_LANDMARK_GROUP);
    double most = wp_min(wp_min(floods - 1, by_bytes), wp_min(usual, MOST_LANDMARKS));
    WP_TRY(most < WP_LANDMARK_GROUP ? WP_OVER_BUDGET : WP_OK);
    landmarks->count = (size_t)most / WP_LANDMARK_GROUP * WP_LANDMARK_GROUP;
    WP_TRY(wp_allow_bytes(budget, landmarks->count, column_bytes));
    char *memory = wp_allocate(1, landmarks->count * column_bytes + WP_LINE_BYTES);
    WP_TRY_ALLOC(landmarks->memory = memory);
    landmarks->heights =
        (wp_landmark_distance *)(void *)(memory + -(uintptr_t)memory % WP_LINE_BYTES);
    return WP_OK;
}

static void list_cells(placing *work)
{
    size_t run_count = wp_layout_span(&work->grid->cells.layout) / WP_TILE_SIDE;
    for (uint32_t i = 0, place = 0; i < run_count; i++) {
        for (uint32_t bits = work->landmarks->runs[i].open; bits != 0; bits &= bits - 1, place++) {
            work->indices[place] = i * WP_TILE_SIDE + (uint32_t)__builtin_ctz(bits);
            work->nearest[place] = INFINITY;
        }
    }
}

/* Sets each component's source to its cell with the greatest score. */
static void choose_sources(placing *work, const double *scores)
{
    double best[MOST_COMPONENTS] = {0};
    for (uint32_t place = 0; place < work->landmarks->cell_count; place++) {
        uint32_t component = wp_components_at(&work->grid->components, work->indices[place]);
        if (component < work->component_count && scores[place] >= best[component]) {
            best[component] = scores[place];
            work->sources[component] = place;
        }
    }
}

static wp_status begin_flood(const placing *work, wp_direction direction, wp_flood **flood)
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

static wp_status finish_flood(placing *work, wp_flood *flood)
{
    while (!flood->is_done) {
        WP_TRY(wp_cancel_poll(work->budget->cancel));
        WP_TRY(flood->methods->step(flood, (wp_budget){WORK_A_STEP, UINT64_MAX}));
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

/* Sets the costs, from the sources or to them. */
static wp_status flood_sources(placing *work, wp_direction direction)
{
    WP_TRY(wp_allow_work(work->budget, work->landmarks->cell_count * WORK_A_CELL));
    wp_flood *flood = NULL;
    WP_TRY(begin_flood(work, direction, &flood));
    wp_status status = finish_flood(work, flood);
    wp_flood_release(flood);
    return status;
}

/* Hardly any cost is more than twice the greatest from one cell. One that is, is cut off at the top
 * height, which only weakens a bound. */
static double choose_unit(const placing *work)
{
    double farthest = 0;
    for (size_t i = 0; i < work->landmarks->cell_count; i++) {
        farthest = isfinite(work->costs[i]) ? wp_max(farthest, work->costs[i]) : farthest;
    }
    double step = work->movement->prices.least *
                  wp_min(wp_grid_step_length(work->grid, work->movement, 1, 0),
                         wp_grid_step_length(work->grid, work->movement, 0, 1));
    return wp_min(2 * wp_max(farthest, step) / WP_TOP_HEIGHT, step / LEAST_UNITS_A_STEP);
}

static void keep_heights(placing *work, size_t landmark, wp_direction direction)
{
    wp_landmarks *landmarks = work->landmarks;
    for (size_t i = 0; i < landmarks->cell_count; i++) {
        wp_landmark_distance units =
            (wp_landmark_distance)wp_min(work->costs[i] / landmarks->unit, WP_TOP_HEIGHT);
        landmarks->heights[i * landmarks->count + landmark] =
            direction == WP_BACKWARD ? units : WP_TOP_HEIGHT - units;
        work->nearest[i] = wp_min(work->nearest[i], work->costs[i]);
    }
}

static wp_status place_all(placing *work)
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
        keep_heights(work, i, direction);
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
    placing work = {landmarks,
                    grid,
                    movement,
                    budget,
                    .indices = wp_allocate(count, sizeof(uint32_t)),
                    .costs = wp_allocate(count, sizeof(double)),
                    .nearest = wp_allocate(count, sizeof(double)),
                    .row = wp_allocate((size_t)grid->cells.layout.width, sizeof(double)),
                    .component_count =
                        (size_t)wp_min((double)grid->space.component_count, MOST_COMPONENTS)};
    wp_status status = place_all(&work);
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
