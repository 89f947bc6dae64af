/* A line of the matrix is one flood: from each source or, if there are fewer targets, back from
 * each of those. But a flood takes as long as a great many paths, so a short line is a path for
 * each pair. An index does better than either, and fills the matrix a block at a time. */
#include "engine/queries/matrix.h"

enum {
    MOST_PATHS_PER_LINE = 12,
    WORK_PER_STEP = 64,
    BLOCK_SIDE = 128
};

/* The sources, or the targets, that are walkable. */
typedef struct located_side {
    wp_location *locations;
    size_t *places; /* of each among all the side's points */
    size_t count;
    size_t first; /* of the next block */
} located_side;

typedef struct index_lookup {
    const wp_index *index;
    located_side sources;
    located_side targets;
    double block[BLOCK_SIDE * BLOCK_SIDE];
} index_lookup;

typedef struct matrix_state {
    wp_matrix_result result;
    wp_point_list sources;
    wp_point_list targets;
    double max_cost;
    index_lookup *lookup; /* NULL unless an index answers all */

    /* Without an index. Going forward a line is for a source, and its columns are the targets. */
    wp_direction direction;
    wp_point_list lines;
    wp_point_list columns;
    wp_point_list snapped_columns; /* on the space of the line in hand */
    size_t line;
    size_t column;
    bool has_line;
} matrix_state;

static const wp_index *find_index(wp_query *query, const wp_movement_options *movement)
{
    wp_path_options options = {0};
    query->filter.movement.offmesh_links = query->linked_space.offmesh_links;
    if (!wp_is_set(&movement->avoid) && !wp_is_set(&movement->zones)) {
        wp_indexes_choose(query->index_ref, &query->filter, query->linked_space.space, &options);
    }
    const wp_index *index = options.is_stricter ? NULL : options.index;
    return index && index->methods->costs ? index : NULL;
}

/* False if a point is where areas touch, since it then belongs to whichever serves each pair. */
static bool locate_side(located_side *side, wp_query *query, const wp_space *space,
                        wp_point_list list)
{
    *side = (located_side){wp_arena_allocate(&query->arena, list.count, sizeof(wp_location)),
                           wp_arena_allocate(&query->arena, list.count, sizeof(size_t))};
    if (!side->locations || !side->places) {
        return false;
    }
    for (size_t i = 0; i < list.count; i++) {
        wp_location location = wp_query_locate(query, space, list.points[i]);
        if (location.ground != WP_GROUND_WALKABLE) {
            continue;
        }
        if (space->methods->is_ambiguous && space->methods->is_ambiguous(space, &location)) {
            return false;
        }
        side->locations[side->count] = location;
        side->places[side->count++] = i;
    }
    return true;
}

/* NULL if no index can answer, or there is no memory for it. */
static index_lookup *create_lookup(wp_query *query, const wp_matrix_request *request)
{
    const wp_index *index = find_index(query, &request->common.movement);
    index_lookup *lookup = index ? wp_arena_allocate(&query->arena, 1, sizeof *lookup) : NULL;
    if (!lookup || !locate_side(&lookup->sources, query, index->space, request->sources.list) ||
        !locate_side(&lookup->targets, query, index->space, request->targets.list)) {
        return NULL;
    }
    lookup->index = index;
    return lookup;
}

static size_t count_in_block(const located_side *side)
{
    return side->count - side->first < BLOCK_SIDE ? side->count - side->first : BLOCK_SIDE;
}

static wp_status fill_block(matrix_state *matrix)
{
    index_lookup *lookup = matrix->lookup;
    located_side *sources = &lookup->sources;
    located_side *targets = &lookup->targets;
    size_t rows = count_in_block(sources);
    size_t columns = count_in_block(targets);
    WP_TRY(lookup->index->methods->costs(lookup->index, sources->locations + sources->first, rows,
                                         targets->locations + targets->first, columns,
                                         lookup->block));
    double ceiling = wp_cost_ceiling(matrix->max_cost);
    for (size_t i = 0; i < rows * columns; i++) {
        size_t row = sources->places[sources->first + i / columns];
        size_t column = targets->places[targets->first + i % columns];
        matrix->result.costs[row * matrix->targets.count + column] =
            lookup->block[i] <= ceiling ? lookup->block[i] : INFINITY;
    }
    targets->first += columns;
    if (targets->first == targets->count) {
        targets->first = 0;
        sources->first += rows;
    }
    return WP_OK;
}

static wp_progress fill_by_index(wp_query *query, matrix_state *matrix, const wp_slice *slice)
{
    const index_lookup *lookup = matrix->lookup;
    wp_progress progress = WP_ANSWERED;
    while (progress == WP_ANSWERED && lookup->sources.first < lookup->sources.count &&
           lookup->targets.count > 0) {
        progress = wp_query_check(query, fill_block(matrix)) ? wp_query_poll_clock(query, slice)
                                                             : WP_FAILED;
    }
    return progress;
}

static size_t current_source(const matrix_state *matrix)
{
    return matrix->direction == WP_FORWARD ? matrix->line : matrix->column;
}

static size_t current_target(const matrix_state *matrix)
{
    return matrix->direction == WP_FORWARD ? matrix->column : matrix->line;
}

static void record_cost(matrix_state *matrix, double cost, bool is_optimal)
{
    matrix->result.costs[current_source(matrix) * matrix->targets.count + current_target(matrix)] =
        cost;
    matrix->result.is_optimal &= is_optimal;
}

/* Which way a source takes out of what it avoids may depend on the target, so no flood serves. */
static bool is_flooded(const wp_query *query, const matrix_state *matrix)
{
    return matrix->columns.count > MOST_PATHS_PER_LINE && !query->ways_out;
}

static wp_progress begin_line(wp_query *query, matrix_state *matrix, const wp_slice *slice)
{
    wp_position point = matrix->lines.points[matrix->line];
    wp_progress progress = wp_query_place(query, slice, &point);
    matrix->has_line = progress == WP_ANSWERED;
    if (!matrix->has_line || !is_flooded(query, matrix)) {
        return progress;
    }
    for (size_t i = 0; i < matrix->columns.count; i++) {
        matrix->snapped_columns.points[i] =
            wp_query_snapped(query, query->space, matrix->columns.points[i]);
        if (query->snap > 0 && !wp_query_check(query, wp_cancel_poll(&query->cancel))) {
            return WP_FAILED;
        }
    }
    wp_location end = wp_query_locate(query, query->space, point);
    wp_running_flood_free(&query->running, query->cache);
    if (end.ground != WP_GROUND_WALKABLE) {
        return WP_ANSWERED;
    }
    wp_flood_plan plan = {query->space, matrix->direction, matrix->max_cost,
                          matrix->snapped_columns};
    return wp_query_begin_flood_at(query, &end, &plan) ? WP_ANSWERED : WP_FAILED;
}

static wp_progress read_flood(wp_query *query, matrix_state *matrix, const wp_slice *slice)
{
    const wp_flood *flood = query->running.flood;
    if (!flood) {
        return WP_ANSWERED;
    }
    wp_progress progress = wp_query_run_flood(query, slice, UINT64_MAX);
    if (progress != WP_ANSWERED) {
        return progress;
    }
    wp_reading reading = {WP_GROUND_BLOCKED};
    wp_status status =
        wp_read_flood(flood, matrix->snapped_columns.points[matrix->column], &reading);
    record_cost(matrix, reading.ground == WP_GROUND_WALKABLE ? reading.cost : INFINITY,
                flood->is_exact);
    return wp_query_conclude(query, status);
}

static bool start_search(wp_query *query, const matrix_state *matrix)
{
    wp_path_options options =
        wp_query_path_options(query, matrix->sources.points[current_source(matrix)],
                              matrix->targets.points[current_target(matrix)]);
    options.max_cost = matrix->max_cost;
    query->is_searching = true;
    return wp_query_borrow_search(query) &&
           wp_query_check(query, wp_search_start(query->search, query->space, &options));
}

static wp_progress find_path(wp_query *query, matrix_state *matrix, const wp_slice *slice)
{
    if (!query->is_searching && !start_search(query, matrix)) {
        return WP_FAILED;
    }
    wp_search *search = query->search;
    while (search->outcome == WP_SEARCHING) {
        if (!wp_query_check(query,
                            wp_search_step(search, (wp_budget){WORK_PER_STEP, UINT64_MAX}))) {
            return WP_FAILED;
        }
        wp_progress progress = wp_query_poll_clock(query, slice);
        if (progress != WP_ANSWERED) {
            return progress;
        }
    }
    query->is_searching = false;
    if (search->outcome != WP_FOUND) {
        return WP_ANSWERED;
    }
    wp_status status = wp_search_trace(search, WP_DETAIL_NONE);
    record_cost(matrix, search->path.cost, search->optimal);
    return wp_query_conclude(query, status);
}

static wp_progress fill_line(wp_query *query, matrix_state *matrix, const wp_slice *slice)
{
    wp_progress progress = matrix->has_line ? WP_ANSWERED : begin_line(query, matrix, slice);
    while (progress == WP_ANSWERED && matrix->column < matrix->columns.count) {
        progress = is_flooded(query, matrix) ? read_flood(query, matrix, slice)
                                             : find_path(query, matrix, slice);
        if (progress == WP_ANSWERED && matrix->column++ % 16 == 0) {
            progress = wp_query_poll_clock(query, slice);
        }
    }
    return progress;
}

static wp_progress fill_by_lines(wp_query *query, matrix_state *matrix, const wp_slice *slice)
{
    for (; matrix->line < matrix->lines.count && matrix->columns.count > 0; matrix->line++) {
        wp_progress progress = fill_line(query, matrix, slice);
        if (progress != WP_ANSWERED) {
            return progress;
        }
        matrix->has_line = false;
        matrix->column = 0;
    }
    return WP_ANSWERED;
}

/* Makes the query's state, with every cost infinite until a path is found. */
static bool begin(wp_query *query, const wp_matrix_request *request)
{
    matrix_state *matrix = wp_query_create_state(query, sizeof *matrix, NULL);
    if (!matrix) {
        return false;
    }
    matrix->sources = request->sources.list;
    matrix->targets = request->targets.list;
    matrix->max_cost = wp_number_or(&request->max_cost, INFINITY);
    bool avoids = query->has_overlay && query->view.overlay.avoid_count > 0;
    bool goes_back = !avoids && matrix->targets.count < matrix->sources.count;
    matrix->direction = goes_back ? WP_BACKWARD : WP_FORWARD;
    matrix->lines = goes_back ? matrix->targets : matrix->sources;
    matrix->columns = goes_back ? matrix->sources : matrix->targets;
    matrix->lookup = create_lookup(query, request);

    size_t count = matrix->sources.count * matrix->targets.count;
    matrix->result = (wp_matrix_result){wp_query_allocate(query, count, sizeof(double)), true};
    for (size_t i = 0; matrix->result.costs && i < count; i++) {
        matrix->result.costs[i] = INFINITY;
    }
    matrix->snapped_columns =
        (wp_point_list){wp_query_allocate(query, matrix->columns.count, sizeof(wp_position)),
                        matrix->columns.count};
    return matrix->result.costs && matrix->snapped_columns.points;
}

wp_progress wp_query_matrix(wp_query *query, const wp_matrix_request *request,
                            const wp_slice *slice, wp_matrix_result *result)
{
    if (!query->state && !begin(query, request)) {
        return WP_FAILED;
    }
    matrix_state *matrix = query->state;
    wp_progress progress =
        matrix->lookup ? fill_by_index(query, matrix, slice) : fill_by_lines(query, matrix, slice);
    *result = matrix->result;
    return progress;
}
