/* Distance fields: from the snapshot's cache, or spread before a stream's eyes. */
#include <float.h>

#include "grid/edit/cover.h"
#include "grid/grid.h"
#include "navmesh/query/thin_walls.h"
#include "query/flooding.h"
#include "query/progress.h"
#include "json/shapes.h"

enum {
    STARTING,
    FINDING,
    WRITING
};

enum {
    FARTHEST_CELL = 1 << 20
};

static const wp_field distance_fields[] = {
    {WP_ARGUMENT(targets, WP_SHAPES, "The shapes or terrains that distances are to."),
     .required = true, .schema = "Targets", .quota = WP_QUOTA_SHAPES},
    {WP_ARGUMENT(max_cost, WP_NUMBER, "What is further than this counts as unreachable.")},
    {WP_ARGUMENT(points, WP_POINTS, "Answer for just these points, each with where to go next."),
     .takes_height = true},
    {WP_ARGUMENT(window, WP_NUMBERS,
                 "Answer for just the cells in this rect: x, y, width and height."),
     .schema = "Bounds", .settings = WP_ON_GRID},
    {WP_ARGUMENT(flow, WP_FLAG, "Also give each cell's step towards the targets."),
     WP_DEFAULT(false), .settings = WP_ON_GRID},
    {WP_ARGUMENT(format, WP_CHOICE,
                 "The reply's format: binary is little-endian float32, by rows."),
     WP_ONE_OF("json", "binary"), WP_DEFAULT(WP_FIELD_JSON)},
    {0},
};

typedef struct field {
    wp_point_list places; /* each becomes its next, once its distance is written */
    wp_window window;
    double *costs; /* of a row */
    wp_cell *steps;
    size_t written_count; /* of the points, or of the rows and then those of the flow */
    bool has_begun_reply;
    bool has_gap; /* a point has no distance */
} field;

static bool check(wp_query *query)
{
    wp_arguments *given = query->arguments;
    wp_problem *problem = query->problem;
    const char *with_points = "with points: leave one of them out";
    bool is_binary = given->format.choice == WP_FIELD_BINARY;
    query->places_itself = true;
    if (is_binary && (query->is_batched || query->job->route->is_stream)) {
        return wp_fail_field(problem, "format", WP_UNSUPPORTED,
                             "results here are JSON: ask for binary in a plain request of its own");
    }
    if (given->points.json) {
        return wp_check_unused("window", &given->window, with_points, problem) &&
               (!given->flow.flag || wp_check_unused("flow", &given->flow, with_points, problem)) &&
               (!is_binary || wp_check_unused("format", &given->format, with_points, problem));
    }
    query->effort = WP_EFFORT_SLICED;
    if (!(query->agent.setting & WP_ON_GRID)) {
        return wp_fail_field(problem, "points", WP_UNSUPPORTED,
                             "only a grid has cells to fill: give points%s",
                             query->agent.up == WP_FLAT ? ", or use space=grid" : "");
    }
    return !is_binary || !given->flow.flag ||
           wp_check_unused("flow", &given->flow, "with format=binary: use JSON", problem);
}

/* The first column and row whose centres are at or past a point, on the map or off it. */
static wp_cell first_centre_from(const wp_frame *frame, double x, double y)
{
    x = (x - frame->origin.x) / frame->cell_size.x - 0.5 - 1e-9;
    y = (y - frame->origin.y) / frame->cell_size.y - 0.5 - 1e-9;
    return (wp_cell){(int32_t)ceil(wp_clamp(x, -FARTHEST_CELL, FARTHEST_CELL)),
                     (int32_t)ceil(wp_clamp(y, -FARTHEST_CELL, FARTHEST_CELL))};
}

static bool read_window(wp_query *query, field *own)
{
    const wp_grid *grid = (const wp_grid *)query->linked_space.space;
    json_t *list = query->arguments->window.json;
    const char *expected = "[x, y, width, height], with no size below 0";
    wp_shape rect = {WP_SHAPE_RECT};
    wp_problem *problem = query->problem;
    own->window = wp_whole_window(&grid->cells.layout);
    if (!list) {
        return true;
    }
    if (!wp_read_coordinates(list, 4, expected, rect.numbers, problem) ||
        (wp_min(rect.numbers[2], rect.numbers[3]) < 0 &&
         !wp_fail_expected(problem, expected, list)) ||
        (query->agent.has_whole_points && !wp_check_whole(rect.numbers, 4, list, problem))) {
        return wp_fail_within(problem, "window");
    }
    own->window = (wp_window){first_centre_from(&grid->frame, rect.numbers[0], rect.numbers[1]),
                              first_centre_from(&grid->frame, rect.numbers[0] + rect.numbers[2],
                                                rect.numbers[1] + rect.numbers[3])};
    double count = (double)(own->window.end.x - own->window.first.x) *
                   (own->window.end.y - own->window.first.y);
    return count <= (double)query->job->api->limits.max_grid_cells ||
           wp_fail_field(problem, "window", WP_TOO_LARGE,
                         "the window has more than the limit of %zu cells (--max-grid-cells)",
                         query->job->api->limits.max_grid_cells);
}

static bool read_request(wp_query *query)
{
    field *own = wp_query_create_state(query, sizeof *own);
    wp_point_reader reader = wp_query_reader(query);
    json_t *points = query->arguments->points.json;
    if (!own || (points ? !wp_read_point_list(&reader, "points", points, &own->places)
                        : !read_window(query, own))) {
        return false;
    }
    size_t width = (size_t)(own->window.end.x - own->window.first.x);
    own->costs = wp_arena_allocate(&query->arena, width, sizeof *own->costs);
    own->steps = wp_arena_allocate(&query->arena, width, sizeof *own->steps);
    return (own->costs && own->steps) || wp_check(query->problem, WP_NO_MEMORY);
}

/* The field that the query last had stays, if it is the same. */
static bool make_key(wp_query *query)
{
    const wp_arguments *given = query->arguments;
    const wp_movement *movement = &query->agent.movement;
    wp_flood_key key = {query->agent.space_key};
    const wp_argument *parts[] = {&given->targets, &given->max_cost, &given->avoid, &given->zones};
    for (size_t i = 0; i < WP_COUNT(parts); i++) {
        wp_write_json(&key.text, parts[i]->json ? parts[i]->json : json_null());
    }
    wp_write_numbers(&key.text, (double[]){movement->diagonal, movement->diagonal_cost}, 2);
    if (movement->prices.of_terrain != query->job->snapshot->prices.of_terrain) {
        wp_write_numbers(&key.text, movement->prices.of_terrain, movement->prices.count);
    }
    if (!wp_flood_keys_equal(&key, &query->field_key)) {
        wp_flood_release(query->field);
        query->field = NULL;
    }
    wp_writer_free(&query->field_key.text);
    query->field_key = key;
    return wp_check_writer(query->problem, &key.text);
}

static wp_progress begin_field(wp_query *query, const wp_slice *slice)
{
    wp_progress progress =
        wp_slice_is_on_loop(slice) ? WP_PAUSED : wp_query_place(query, slice, NULL);
    if (progress != WP_ANSWERED) {
        return progress;
    }
    wp_point_reader reader = wp_query_reader(query);
    wp_goals_plan plan = {.snap = wp_query_snap(query)};
    return wp_read_targets(&reader, query->arguments->targets.json, &plan) &&
                   wp_query_set_goals(query, &plan) &&
                   wp_begin_flood(query, query->space, WP_BACKWARD, NULL)
               ? WP_ANSWERED
               : WP_FAILED;
}

/* Reads a flood on polygons, and keeps the next turn clear of thin walls. */
static wp_status read_turn(const wp_flood *flood, wp_position place, wp_reading *reading)
{
    WP_TRY(wp_read_flood(flood, place, reading));
    if (reading->ground == WP_GROUND_WALKABLE && isfinite(reading->cost)) {
        wp_position ends[] = {place, reading->next};
        wp_path step = {.points = {.items = ends, .count = 2}};
        wp_navmesh_secure_path(flood->space->ground, &step, place.point, place.point);
        reading->next = ends[1];
    }
    return WP_OK;
}

/* A unit that has come to a turn is there only to within rounding. It is sent on to the next. */
static wp_status read_point(const wp_query *query, const wp_flood *flood, wp_position place,
                            wp_reading *reading)
{
    enum {
        MOST_TURNS_AT_ONCE = 16
    };
    if (!(query->agent.setting & WP_ON_POLYGONS)) {
        return wp_read_flood(flood, place, reading);
    }
    WP_TRY(read_turn(flood, place, reading));
    if (reading->ground != WP_GROUND_WALKABLE) {
        return WP_OK;
    }
    double allowance = wp_allowance(flood->space, place.point);
    wp_reading onward = *reading;
    for (int turns = 0; turns < MOST_TURNS_AT_ONCE && onward.cost > 0 && isfinite(onward.cost) &&
                        wp_distance(place.point, onward.next.point) <= allowance;
         turns++) {
        wp_position turn = onward.next;
        /* The top of a ladder is somewhere else than its foot. */
        wp_location own = wp_locate(flood->space, place, WP_ANY_COMPONENT);
        if (!wp_is_rounded_from(&own, turn, allowance)) {
            break;
        }
        WP_TRY(read_turn(flood, turn, &onward));
        reading->next = onward.next;
    }
    return WP_OK;
}

/* Without a slice, these write all at once. */

static wp_progress write_points(wp_query *query, const wp_flood *flood, const wp_slice *slice,
                                wp_writer *out)
{
    field *own = query->state;
    wp_progress progress = WP_ANSWERED;
    while (own->written_count < own->places.count) {
        if (progress != WP_ANSWERED) {
            return progress;
        }
        size_t index = own->written_count++;
        wp_position place = own->places.points[index];
        wp_reading reading = {0};
        place = wp_query_snapped(query, flood->space, place);
        if (!wp_check(query->problem, read_point(query, flood, place, &reading))) {
            return WP_FAILED;
        }
        bool is_walkable = reading.ground == WP_GROUND_WALKABLE;
        own->has_gap |= !is_walkable || isinf(reading.cost);
        wp_write_separator(out);
        wp_write_number(out, is_walkable ? reading.cost : -1);
        bool has_next = is_walkable && isfinite(reading.cost);
        own->places.points[index] = has_next ? reading.next : (wp_position){{NAN, NAN}};
        if (own->written_count % 16 == 0) {
            progress = slice ? wp_query_mind_time(query, slice)
                       : wp_check(query->problem, wp_cancel_poll(&query->cancel)) ? WP_ANSWERED
                                                                                  : WP_FAILED;
        }
    }
    wp_write(out, "],\"next\":[");
    for (size_t i = 0; i < own->places.count; i++) {
        wp_write_separator(out);
        wp_position next = own->places.points[i];
        wp_write_position_or_null(out, isnan(next.point.x) ? NULL : &next, query->agent.up);
    }
    return WP_ANSWERED;
}

/* What is outside the map is blocked. */
static void read_row(const field *own, const wp_flood *flood, int32_t y, bool with_steps)
{
    const wp_layout *layout = &((const wp_grid *)flood->space)->cells.layout;
    int32_t left = own->window.first.x;
    for (int32_t i = 0; i < own->window.end.x - left; i++) {
        own->costs[i] = -1;
        own->steps[i] = (wp_cell){0, 0};
    }
    int32_t first = left > 0 ? left : 0;
    int32_t end = own->window.end.x < layout->width ? own->window.end.x : layout->width;
    if (y >= 0 && y < layout->height && first < end) {
        flood->methods->read_row(flood, y, first, end, own->costs + (first - left),
                                 with_steps ? own->steps + (first - left) : NULL);
    }
}

static void write_row(const field *own, bool is_binary, bool is_flow, wp_writer *out)
{
    size_t width = (size_t)(own->window.end.x - own->window.first.x);
    for (size_t x = 0; is_binary && x < width; x++) {
        float cost =
            own->costs[x] < FLT_MAX || isinf(own->costs[x]) ? (float)own->costs[x] : FLT_MAX;
        wp_write_bytes(out, (const char *)&cost, sizeof cost);
    }
    if (is_binary) {
        return;
    }
    wp_write_separator(out);
    if (!is_flow) {
        wp_write_numbers(out, own->costs, width);
        return;
    }
    wp_write(out, "[");
    for (size_t x = 0; x < width; x++) {
        wp_point step = {own->steps[x].x, own->steps[x].y};
        wp_write_separator(out);
        wp_write_point_or_null(out, step.x != 0 || step.y != 0 ? &step : NULL);
    }
    wp_write(out, "]");
}

static wp_progress write_rows(wp_query *query, const wp_flood *flood, const wp_slice *slice,
                              wp_writer *out)
{
    field *own = query->state;
    size_t height = (size_t)(own->window.end.y - own->window.first.y);
    bool has_flow = query->arguments->flow.flag && !query->raw_type;
    wp_progress progress = WP_ANSWERED;
    while (own->written_count < (has_flow ? 2 * height : height) && out->fault == WP_WRITER_SOUND) {
        if (progress != WP_ANSWERED) {
            return progress;
        }
        bool is_flow = own->written_count >= height;
        if (own->written_count == height) {
            wp_write(out, "],\"flow\":[");
        }
        read_row(own, flood, own->window.first.y + (int32_t)(own->written_count++ % height),
                 is_flow);
        write_row(own, query->raw_type, is_flow, out);
        progress = slice ? wp_query_mind_time(query, slice) : WP_ANSWERED;
    }
    return WP_ANSWERED;
}

static void begin_reply(wp_query *query, const wp_flood *flood, wp_writer *out)
{
    const field *own = query->state;
    if (query->arguments->format.choice == WP_FIELD_BINARY && !own->places.points) {
        query->raw_type = "application/octet-stream";
        wp_writer_rewind(out, 0);
        return;
    }
    if (!own->places.points) {
        wp_write_integer(wp_write_key(out, "width"), own->window.end.x - own->window.first.x);
        wp_write_integer(wp_write_key(out, "height"), own->window.end.y - own->window.first.y);
        wp_write_point(wp_write_key(out, "first"),
                       wp_cell_centre(&((const wp_grid *)flood->space)->frame, own->window.first));
    }
    wp_write(wp_write_key(out, "distances"), "[");
}

static wp_progress write_reply(wp_query *query, const wp_flood *flood, const wp_slice *slice,
                               wp_writer *out)
{
    field *own = query->state;
    if (!own->has_begun_reply) {
        begin_reply(query, flood, out);
        own->has_begun_reply = true;
    }
    wp_progress progress =
        (own->places.points ? write_points : write_rows)(query, flood, slice, out);
    if (progress == WP_ANSWERED && !query->raw_type) {
        wp_write(out, "]");
        wp_write_flag(wp_write_key(out, "optimal"), flood->is_exact);
        if (own->has_gap) {
            wp_query_write_miss(query, out);
        }
    }
    return progress;
}

static wp_progress advance(wp_query *query, const wp_slice *slice, wp_writer *out)
{
    if (query->phase == STARTING) {
        query->phase = FINDING;
        if (!read_request(query) || !make_key(query)) {
            return WP_FAILED;
        }
        if (!query->field) {
            return WP_WAITING;
        }
    }
    if (!query->field) {
        wp_progress progress = begin_field(query, slice);
        return progress == WP_ANSWERED ? WP_WAITING : progress;
    }
    return write_reply(query, query->field, slice, out);
}

static const wp_operation field_operation = {
    .needs = {.takes_zones = true}, .check = check, .advance = advance};

const wp_route wp_field_route = {
    .methods = WP_GET | WP_POST,
    .path = "/v1/maps/{id}/field",
    .name = "field",
    .help = "Find the cost to the nearest target, from every cell or from some points.",
    .fields = {{distance_fields, wp_movement_fields, wp_query_fields}},
    .reply = "Field",
    .handle = wp_handle_query,
    .operation = &field_operation,
};

static wp_progress advance_stream(wp_query *query, const wp_slice *slice, wp_writer *out)
{
    if (query->phase == STARTING) {
        if (!read_request(query) || begin_field(query, slice) != WP_ANSWERED) {
            return WP_FAILED;
        }
        query->running.flood->observer = &query->observer;
        query->phase = FINDING;
        return wp_write_start(query, "dijkstra", NULL, NULL, out);
    }
    const wp_flood *flood = query->running.flood;
    if (query->phase == FINDING) {
        wp_progress progress = wp_run_flood(query, slice);
        query->phase = flood->is_done ? WRITING : FINDING;
        return progress == WP_ANSWERED ? wp_write_progress(query, flood->expanded, NULL, out)
                                       : progress;
    }
    wp_open_event(out, "result");
    wp_progress progress = write_reply(query, flood, NULL, out);
    wp_query_close_reply(query, out);
    return progress;
}

static const wp_operation field_stream_operation = {
    .needs = {.takes_zones = true}, .check = check, .advance = advance_stream};

const wp_route wp_stream_field_route = {
    .methods = WP_GET | WP_POST,
    .path = "/v1/maps/{id}/field/stream",
    .name = "stream_field",
    .help = "Watch a field spread, as server-sent events.",
    .fields = {{distance_fields, wp_stream_fields, wp_movement_fields, wp_query_fields}},
    .reply = "FieldEvent",
    .handle = wp_handle_stream,
    .operation = &field_stream_operation,
    .is_stream = true,
};
