/* The routes of distance fields: one from the snapshot's cache, and one that a stream watches as it
 * spreads. */
#include <float.h>

#include "engine/queries/floods.h"
#include "grid/grid.h"
#include "query/progress.h"
#include "json/shapes.h"

static const wp_field distance_fields[] = {
    {WP_ROW(wp_distances_request, targets, WP_SHAPES,
            "The shapes or terrains that distances are to."),
     .required = true, .schema = "Targets", .quota = WP_QUOTA_SHAPES},
    {WP_ROW(wp_distances_request, max_cost, WP_NUMBER,
            "What is further than this counts as unreachable.")},
    {WP_ROW(wp_distances_request, points, WP_POINTS,
            "Answer for just these points, each with where to go next."),
     .takes_height = true},
    {WP_ROW(wp_distances_request, window, WP_NUMBERS,
            "Answer for just the cells in this rect: x, y, width and height."),
     .schema = "Bounds", .spaces = WP_ON_GRID},
    {WP_ROW(wp_distances_request, flow, WP_FLAG, "Also give each cell's step towards the targets."),
     WP_DEFAULT(false), .spaces = WP_ON_GRID},
    {WP_ROW(wp_distances_request, format, WP_CHOICE,
            "The reply's format: binary is little-endian float32, by rows."),
     WP_ONE_OF("json", "binary"), WP_DEFAULT(WP_REPLY_JSON)},
    {0},
};

/* A reply may take many slices to write. */
typedef struct field_reply {
    wp_window window;
    double *costs; /* of one row */
    wp_cell *steps;
    size_t written_count; /* of the points, or of the rows and then those of the flow */
    bool has_begun;
    bool has_gap; /* a point has no distance */
} field_reply;

static bool check(wp_call *call)
{
    const wp_distances_request *request = call->request;
    const wp_query_filter *filter = &call->query.filter;
    wp_problem *problem = call->problem;
    const char *with_points = "with points: leave one of them out";
    bool is_binary = request->format.choice == WP_REPLY_BINARY;
    call->places_itself = true;
    if (is_binary && (call->is_batched || call->route->is_stream)) {
        return wp_fail_field(problem, "format", WP_UNSUPPORTED,
                             "results here are JSON: ask for binary in a plain request of its own");
    }
    if (wp_is_set(&request->points)) {
        return wp_check_unused("window", &request->window, with_points, problem) &&
               (!request->flow.flag ||
                wp_check_unused("flow", &request->flow, with_points, problem)) &&
               (!is_binary || wp_check_unused("format", &request->format, with_points, problem));
    }
    call->effort = WP_EFFORT_SLICED;
    if (!(filter->space_mask & WP_ON_GRID)) {
        return wp_fail_field(problem, "points", WP_UNSUPPORTED,
                             "only a grid has cells to fill: give points%s",
                             wp_filter_is_on_level(filter) ? "" : ", or use space=grid");
    }
    return !is_binary || !request->flow.flag ||
           wp_check_unused("flow", &request->flow, "with format=binary: use JSON", problem);
}

static bool read_window(const wp_call *call, json_t *list, wp_window *window)
{
    const wp_query *query = &call->query;
    const char *expected = "[x, y, width, height], with no size below 0";
    wp_problem *problem = call->problem;
    double rect[4];
    if (!list) {
        *window = wp_whole_window(&((const wp_grid *)query->linked_space.space)->cells.layout);
        return true;
    }
    if (!wp_read_coordinates(list, 4, expected, rect, problem) ||
        (wp_min(rect[2], rect[3]) < 0 && !wp_fail_expected(problem, expected, list)) ||
        (query->filter.has_whole_points && !wp_check_whole(rect, 4, list, problem))) {
        return wp_fail_within(problem, "window");
    }
    *window = wp_field_window(query->linked_space.space, rect);
    double count = (double)(window->end.x - window->first.x) * (window->end.y - window->first.y);
    return count <= (double)query->limits->max_grid_cells ||
           wp_fail_field(problem, "window", WP_TOO_LARGE,
                         "the window has more than the limit of %zu cells (--max-grid-cells)",
                         query->limits->max_grid_cells);
}

/* The targets and the overlay are read later, and only if the field is not in the cache. */
static bool read_lists(wp_call *call)
{
    wp_distances_request *request = call->request;
    field_reply *reply = wp_query_create_state(&call->query, sizeof *reply, NULL);
    wp_point_reader reader = wp_call_reader(call);
    if (!reply) {
        return false;
    }
    if (wp_is_set(&request->points)) {
        return wp_read_point_list(&reader, "points", &request->points);
    }
    if (!read_window(call, request->window.json, &reply->window)) {
        return false;
    }
    size_t width = (size_t)(reply->window.end.x - reply->window.first.x);
    reply->costs = wp_query_allocate(&call->query, width, sizeof *reply->costs);
    reply->steps = wp_query_allocate(&call->query, width, sizeof *reply->steps);
    return reply->costs && reply->steps;
}

/* Makes the key of the field in the cache. The call keeps its last field, if that has the same. */
static bool make_key(wp_call *call)
{
    const wp_distances_request *request = call->request;
    const wp_movement_options *options = &request->common.movement;
    const wp_movement *movement = &call->query.filter.movement;
    wp_flood_key key = {call->query.filter.space_key};
    const wp_argument *parts[] = {&request->targets, &request->max_cost, &options->avoid,
                                  &options->zones};
    for (size_t i = 0; i < WP_COUNT(parts); i++) {
        wp_write_json(&key.text, parts[i]->json ? parts[i]->json : json_null());
    }
    wp_write_numbers(&key.text, (double[]){movement->diagonal, movement->diagonal_cost}, 2);
    if (movement->prices.of_terrain != call->job->snapshot->prices.of_terrain) {
        wp_write_numbers(&key.text, movement->prices.of_terrain, movement->prices.count);
    }
    if (!wp_flood_keys_equal(&key, &call->field_key)) {
        wp_flood_release(call->field);
        call->field = NULL;
    }
    wp_writer_free(&call->field_key.text);
    call->field_key = key;
    return wp_check_writer(call->problem, &key.text);
}

static wp_progress begin_field(wp_call *call, const wp_slice *slice)
{
    wp_distances_request *request = call->request;
    if (wp_slice_is_on_loop(slice)) {
        return WP_PAUSED;
    }
    wp_point_reader reader = wp_call_reader(call);
    bool has_begun =
        wp_call_read_overlay(call) && wp_query_place(&call->query, slice, NULL) == WP_ANSWERED &&
        wp_read_targets(&reader, &request->targets) && wp_query_begin_field(&call->query, request);
    return has_begun ? WP_ANSWERED : WP_FAILED;
}

/* These writers are given no slice for a stream's event, which must be written whole. */

static wp_progress write_points(wp_call *call, const wp_flood *field, const wp_slice *slice,
                                wp_writer *out)
{
    wp_query *query = &call->query;
    field_reply *reply = query->state;
    /* Once a point's distance is written, its place in the list holds where to go next. */
    wp_point_list list = ((const wp_distances_request *)call->request)->points.list;
    wp_progress progress = WP_ANSWERED;
    while (reply->written_count < list.count) {
        if (progress != WP_ANSWERED) {
            return progress;
        }
        wp_position *point = &list.points[reply->written_count++];
        wp_reading reading = {0};
        if (!wp_query_check(query, wp_query_read_field(query, field, *point, &reading))) {
            return WP_FAILED;
        }
        bool is_walkable = reading.ground == WP_GROUND_WALKABLE;
        bool has_next = is_walkable && isfinite(reading.cost);
        reply->has_gap |= !has_next;
        wp_write_separator(out);
        wp_write_number(out, is_walkable ? reading.cost : -1);
        *point = has_next ? reading.next : (wp_position){{NAN, NAN}};
        if (reply->written_count % 16 == 0) {
            progress = slice ? wp_query_poll_clock(query, slice)
                             : wp_query_conclude(query, wp_cancel_poll(&query->cancel));
        }
    }
    wp_write(out, "],\"next\":[");
    for (const wp_position *next = list.points; next < list.points + list.count; next++) {
        wp_write_separator(out);
        wp_write_position_or_null(out, isnan(next->point.x) ? NULL : next, query->filter.up);
    }
    return WP_ANSWERED;
}

static void write_floats(const double *costs, size_t count, wp_writer *out)
{
    for (size_t i = 0; i < count; i++) {
        float cost = costs[i] < FLT_MAX || isinf(costs[i]) ? (float)costs[i] : FLT_MAX;
        wp_write_bytes(out, (const char *)&cost, sizeof cost);
    }
}

static void write_steps(const wp_cell *steps, size_t count, wp_writer *out)
{
    wp_write_separator(out);
    wp_write(out, "[");
    for (size_t i = 0; i < count; i++) {
        wp_point step = {steps[i].x, steps[i].y};
        wp_write_separator(out);
        wp_write_point_or_null(out, step.x != 0 || step.y != 0 ? &step : NULL);
    }
    wp_write(out, "]");
}

static wp_progress write_rows(wp_call *call, const wp_flood *field, const wp_slice *slice,
                              wp_writer *out)
{
    const wp_distances_request *request = call->request;
    field_reply *reply = call->query.state;
    wp_window window = reply->window;
    size_t width = (size_t)(window.end.x - window.first.x);
    size_t height = (size_t)(window.end.y - window.first.y);
    size_t row_count = request->flow.flag && !call->raw_type ? 2 * height : height;
    wp_progress progress = WP_ANSWERED;
    while (reply->written_count < row_count && out->fault == WP_WRITER_SOUND) {
        if (progress != WP_ANSWERED) {
            return progress;
        }
        size_t row = reply->written_count++;
        bool is_flow = row >= height;
        wp_read_field_row(field, window, window.first.y + (int32_t)(is_flow ? row - height : row),
                          reply->costs, is_flow ? reply->steps : NULL);
        if (is_flow) {
            wp_write(out, row == height ? "],\"flow\":[" : "");
            write_steps(reply->steps, width, out);
        } else if (call->raw_type) {
            write_floats(reply->costs, width, out);
        } else {
            wp_write_separator(out);
            wp_write_numbers(out, reply->costs, width);
        }
        progress = slice ? wp_query_poll_clock(&call->query, slice) : WP_ANSWERED;
    }
    return WP_ANSWERED;
}

static void begin_reply(wp_call *call, const wp_flood *field, wp_window window, wp_writer *out)
{
    const wp_distances_request *request = call->request;
    bool has_cells = !wp_is_set(&request->points);
    if (has_cells && request->format.choice == WP_REPLY_BINARY) {
        call->raw_type = "application/octet-stream";
        wp_writer_rewind(out, 0);
        return;
    }
    if (has_cells) {
        wp_write_integer(wp_write_key(out, "width"), window.end.x - window.first.x);
        wp_write_integer(wp_write_key(out, "height"), window.end.y - window.first.y);
        wp_write_point(wp_write_key(out, "first"),
                       wp_cell_centre(&((const wp_grid *)field->space)->frame, window.first));
    }
    wp_write(wp_write_key(out, "distances"), "[");
}

static wp_progress write_reply(wp_call *call, const wp_flood *field, const wp_slice *slice,
                               wp_writer *out)
{
    const wp_distances_request *request = call->request;
    field_reply *reply = call->query.state;
    if (!reply->has_begun) {
        begin_reply(call, field, reply->window, out);
        reply->has_begun = true;
    }
    wp_progress progress = wp_is_set(&request->points) ? write_points(call, field, slice, out)
                                                       : write_rows(call, field, slice, out);
    if (progress == WP_ANSWERED && !call->raw_type) {
        wp_write(out, "]");
        wp_write_flag(wp_write_key(out, "optimal"), field->is_exact);
        if (reply->has_gap) {
            wp_call_write_miss(call, out);
        }
    }
    return progress;
}

/* The call waits once to look in the cache. If the field is not there, it begins the flood, and
 * waits again while the cache spreads that. */
static wp_progress answer(wp_call *call, const wp_slice *slice, wp_writer *out)
{
    enum {
        KEYING,
        KEYED
    };
    if (call->phase == KEYING) {
        call->phase = KEYED;
        if (!make_key(call)) {
            return WP_FAILED;
        }
        if (!call->field) {
            return WP_WAITING;
        }
    }
    if (!call->field) {
        wp_progress progress = begin_field(call, slice);
        return progress == WP_ANSWERED ? WP_WAITING : progress;
    }
    return write_reply(call, call->field, slice, out);
}

static wp_progress stream(wp_call *call, const wp_slice *slice, wp_writer *out)
{
    wp_query *query = &call->query;
    if (call->phase == WP_STREAM_STARTING) {
        if (begin_field(call, slice) != WP_ANSWERED) {
            return WP_FAILED;
        }
        query->running.flood->observer = &query->observer;
        call->phase = WP_STREAM_RUNNING;
        return wp_write_start(call, "dijkstra", NULL, NULL, out);
    }
    const wp_flood *field = query->running.flood;
    if (call->phase == WP_STREAM_RUNNING) {
        wp_progress progress = wp_query_run_flood(query, slice, wp_expansions_per_event(call));
        if (field->is_done) {
            call->phase = WP_STREAM_ENDING;
        }
        return progress == WP_ANSWERED ? wp_write_progress(call, field->expanded, NULL, out)
                                       : progress;
    }
    wp_open_event(out, "result");
    wp_progress progress = write_reply(call, field, NULL, out);
    wp_call_close_reply(call, out);
    return progress;
}

static const wp_operation field_operation = {.needs = {.takes_zones = true},
                                             .check = check,
                                             .read_lists = read_lists,
                                             .advance = answer,
                                             .stream = stream};

const wp_route wp_field_route = {
    WP_QUERY_ROUTE("field", WP_GET | WP_POST),
    .help = "Find the cost to the nearest target, from every cell or from some points.",
    .fields = {{distance_fields, wp_movement_fields, wp_query_fields}},
    .request_size = sizeof(wp_distances_request),
    .reply = "Field",
    .operation = &field_operation,
};

const wp_route wp_stream_field_route = {
    WP_STREAM_ROUTE("field"),
    .help = "Watch a field spread, as server-sent events.",
    .fields = {{distance_fields, wp_stream_fields, wp_movement_fields, wp_query_fields}},
    .request_size = sizeof(wp_distances_request),
    .reply = "FieldEvent",
    .operation = &field_operation,
};
