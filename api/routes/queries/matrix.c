/* The cost from each source to each target.
 *
 * A line of the matrix is one flood: from each source or, if there are fewer targets, back from
 * each of those. But a flood takes as long as a great many paths, so a short line is a path for
 * each pair. An index does better than either. */
#include "query/flooding.h"
#include "routes/queries/matrix_lookup.h"

enum {
    MOST_PATHS_A_LINE = 12,
    WORK_PER_STEP = 64
};

static const wp_field matrix_fields[] = {
    {WP_ARGUMENT(sources, WP_POINTS, "The point that each row is from."), .takes_height = true,
     .required = true},
    {WP_ARGUMENT(targets, WP_POINTS, "The point that each column is to."), .takes_height = true,
     .required = true, .quota = WP_QUOTA_PAIRS},
    {WP_ARGUMENT(snap, WP_NUMBER, "Move a blocked or outside point, as a path's end is moved.")},
    {WP_ARGUMENT(max_cost, WP_NUMBER, "Give up on paths that cost more than this.")},
    {0},
};

/* The sources and the targets are the sides, by wp_direction. A line is for one point of the first.
 */
typedef struct matrix {
    wp_point_list sides[2];
    wp_direction direction;
    wp_point_list placed; /* the other side, on the line's space */
    double *costs;
    size_t line;
    size_t column;
    bool has_line;
    bool has_search;
    bool is_optimal;
    wp_matrix_lookup *lookup; /* NULL unless an index answers all */
} matrix;

static bool check(wp_query *query)
{
    query->effort = WP_EFFORT_SLICED;
    query->places_itself = true;
    return true;
}

static matrix *read_request(wp_query *query)
{
    const wp_arguments *given = query->arguments;
    wp_point_reader reader = wp_query_reader(query);
    matrix *own = wp_query_create_state(query, sizeof *own);
    if (!own || !wp_read_point_list(&reader, "sources", given->sources.json, &own->sides[0]) ||
        !wp_read_point_list(&reader, "targets", given->targets.json, &own->sides[1])) {
        return NULL;
    }
    /* What is avoided depends on the source. */
    bool may_go_back = json_array_size(given->avoid.json) == 0;
    own->direction =
        may_go_back && own->sides[1].count < own->sides[0].count ? WP_BACKWARD : WP_FORWARD;
    own->is_optimal = true;
    own->lookup = wp_matrix_lookup_create(query, own->sides);
    own->costs =
        wp_arena_allocate(&query->arena, own->sides[0].count * own->sides[1].count, sizeof(double));
    return wp_check_memory(query->problem, own->costs) &&
                   wp_allocate_point_list(&reader, own->sides[!own->direction].count, &own->placed)
               ? own
               : NULL;
}

static double *cost_in_hand(const matrix *own)
{
    bool is_forward = own->direction == WP_FORWARD;
    return &own->costs[is_forward ? own->line * own->sides[1].count + own->column
                                  : own->column * own->sides[1].count + own->line];
}

/* Which way a source takes out of what it avoids may depend on the target. */
static bool is_flooded(const wp_query *query, const matrix *own)
{
    return own->sides[!own->direction].count > MOST_PATHS_A_LINE && !query->ways_out;
}

static wp_progress begin_line(wp_query *query, matrix *own, const wp_slice *slice)
{
    wp_position point = own->sides[own->direction].points[own->line];
    size_t count = own->sides[!own->direction].count;
    wp_progress progress = wp_query_place(query, slice, &point);
    if (progress != WP_ANSWERED) {
        return progress;
    }
    own->has_line = true;
    if (!is_flooded(query, own)) {
        return WP_ANSWERED;
    }
    for (size_t i = 0; i < count; i++) {
        wp_position other = own->sides[!own->direction].points[i];
        own->placed.points[i] = wp_query_snapped(query, query->space, other);
        if (wp_query_snap(query) > 0 && !wp_check(query->problem, wp_cancel_poll(&query->cancel))) {
            return WP_FAILED;
        }
    }
    wp_location end = wp_query_locate(query, query->space, point);
    wp_running_flood_free(&query->running, &query->job->api->catalog.cache);
    return end.ground != WP_GROUND_WALKABLE ||
                   wp_begin_flood_at(query, query->space, &end, own->direction, &own->placed)
               ? WP_ANSWERED
               : WP_FAILED;
}

static wp_progress read_flood(wp_query *query, matrix *own, const wp_slice *slice)
{
    const wp_flood *flood = query->running.flood;
    wp_reading reading = {WP_GROUND_BLOCKED};
    wp_progress progress = flood ? wp_run_flood(query, slice) : WP_ANSWERED;
    if (progress != WP_ANSWERED) {
        return progress;
    }
    if (flood && !wp_check(query->problem,
                           wp_read_flood(flood, own->placed.points[own->column], &reading))) {
        return WP_FAILED;
    }
    own->is_optimal &= !flood || flood->is_exact;
    *cost_in_hand(own) = reading.ground == WP_GROUND_WALKABLE ? reading.cost : INFINITY;
    return WP_ANSWERED;
}

static wp_status start_search(wp_query *query, const matrix *own)
{
    bool is_forward = own->direction == WP_FORWARD;
    wp_path_options options = wp_default_path_options();
    wp_position from = own->sides[0].points[is_forward ? own->line : own->column];
    wp_position to = own->sides[1].points[is_forward ? own->column : own->line];
    options.from = from;
    options.to = to;
    options.ways_out = query->ways_out;
    options.movement = query->agent.movement;
    options.snap = wp_query_snap(query);
    wp_indexes_choose(&query->job->index_ref, &query->agent, query->space, &options);
    options.max_cost = wp_number_or(&query->arguments->max_cost, INFINITY);
    query->search = query->search ? query->search : wp_search_borrow(query->job->api->searches);
    WP_TRY_ALLOC(query->search);
    return wp_search_start(query->search, query->space, &options);
}

static wp_progress find_path(wp_query *query, matrix *own, const wp_slice *slice)
{
    if (!own->has_search && !wp_check(query->problem, start_search(query, own))) {
        return WP_FAILED;
    }
    own->has_search = true;
    wp_search *search = query->search;
    while (search->outcome == WP_SEARCHING) {
        wp_progress progress =
            wp_check(query->problem, wp_search_step(search, (wp_budget){WORK_PER_STEP, UINT64_MAX}))
                ? wp_query_mind_time(query, slice)
                : WP_FAILED;
        if (progress != WP_ANSWERED) {
            return progress;
        }
    }
    bool is_found = search->outcome == WP_FOUND;
    if (is_found && !wp_check(query->problem, wp_search_trace(search, WP_DETAIL_NONE))) {
        return WP_FAILED;
    }
    own->has_search = false;
    own->is_optimal &= !is_found || search->optimal;
    *cost_in_hand(own) = is_found ? search->path.cost : INFINITY;
    return WP_ANSWERED;
}

static wp_progress fill_line(wp_query *query, matrix *own, const wp_slice *slice)
{
    wp_progress progress = own->has_line ? WP_ANSWERED : begin_line(query, own, slice);
    while (progress == WP_ANSWERED && own->column < own->sides[!own->direction].count) {
        progress = (is_flooded(query, own) ? read_flood : find_path)(query, own, slice);
        own->column += progress == WP_ANSWERED;
        if (progress == WP_ANSWERED && own->column % 16 == 1) {
            progress = wp_query_mind_time(query, slice);
        }
    }
    return progress;
}

static wp_progress fill_by_lines(wp_query *query, matrix *own, const wp_slice *slice)
{
    for (; own->line < own->sides[own->direction].count && own->sides[!own->direction].count > 0;
         own->line++) {
        wp_progress progress = fill_line(query, own, slice);
        if (progress != WP_ANSWERED) {
            return progress;
        }
        own->has_line = false;
        own->column = 0;
    }
    return WP_ANSWERED;
}

static bool has_gap(const matrix *own)
{
    for (size_t i = 0; i < own->sides[0].count * own->sides[1].count; i++) {
        if (isinf(own->costs[i])) {
            return true;
        }
    }
    return false;
}

static wp_progress advance(wp_query *query, const wp_slice *slice, wp_writer *out)
{
    matrix *own = query->state ? query->state : read_request(query);
    wp_progress progress = !own ? WP_FAILED
                           : own->lookup
                               ? wp_matrix_lookup_fill(own->lookup, query, slice, own->costs)
                               : fill_by_lines(query, own, slice);
    if (progress != WP_ANSWERED) {
        return progress;
    }
    wp_write(wp_write_key(out, "costs"), "[");
    for (size_t row = 0; row < own->sides[0].count; row++) {
        wp_write_separator(out);
        wp_write_numbers(out, own->costs + row * own->sides[1].count, own->sides[1].count);
    }
    wp_write(out, "]");
    if (query->agent.up != WP_FLAT && has_gap(own)) {
        wp_query_write_miss(query, out);
    }
    wp_write_flag(wp_write_key(out, "optimal"), own->is_optimal);
    return WP_ANSWERED;
}

static const wp_operation matrix_operation = {
    .needs = {.takes_zones = true}, .check = check, .advance = advance};

const wp_route wp_matrix_route = {
    .methods = WP_GET | WP_POST,
    .path = "/v1/maps/{id}/matrix",
    .name = "matrix",
    .help = "Find the cost from each source to each target.",
    .fields = {{matrix_fields, wp_movement_fields, wp_query_fields}},
    .reply = "Matrix",
    .handle = wp_handle_query,
    .operation = &matrix_operation,
};
