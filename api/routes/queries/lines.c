/* The routes that ask about straight lines: raycast, slide and smooth. */
#include "engine/queries/lines.h"
#include "query/call.h"

enum {
    INLINE_WAYPOINTS = 8
};

static const wp_field move_fields[] = {
    {WP_ROW(wp_move_request, from, WP_POINT, "The point where the move starts."),
     .takes_height = true, .required = true},
    {WP_ROW(wp_move_request, to, WP_POINT, "The point that it heads for."), .takes_height = true,
     .required = true},
    {0},
};

static bool check_raycast(wp_call *call)
{
    call->start = &((const wp_move_request *)call->request)->from.position;
    return wp_call_check_space(call, WP_ON_GRID | WP_ON_POLYGONS, "this route");
}

static wp_progress raycast(wp_call *call, const wp_slice *slice, wp_writer *out)
{
    (void)slice;
    wp_raycast_result result = wp_query_raycast(&call->query, call->request);
    wp_write_flag(wp_write_key(out, "clear"), result.is_clear);
    if (!result.is_clear) {
        wp_write_position(wp_write_key(out, "hit"), result.hit, call->query.filter.up);
        wp_write_position(wp_write_key(out, "normal"), result.normal, call->query.filter.up);
        wp_write_real(wp_write_key(out, "fraction"), result.fraction);
    }
    if (result.starts_off_level) {
        wp_call_write_miss(call, out);
    }
    return WP_ANSWERED;
}

static const wp_operation raycast_operation = {.check = check_raycast, .advance = raycast};

const wp_route wp_raycast_route = {
    WP_QUERY_ROUTE("raycast", WP_GET | WP_POST),
    .help = "Follow a straight line to the first wall.",
    .fields = {{move_fields, wp_movement_fields, wp_query_fields}},
    .request_size = sizeof(wp_move_request),
    .reply = "Raycast",
    .operation = &raycast_operation,
};

static bool check_slide(wp_call *call)
{
    call->start = &((const wp_move_request *)call->request)->from.position;
    return wp_call_check_space(call, WP_ON_SQUARES | WP_ON_POLYGONS, "this route");
}

static wp_progress slide(wp_call *call, const wp_slice *slice, wp_writer *out)
{
    (void)slice;
    wp_slide_result result = wp_query_slide(&call->query, call->request);
    wp_write_position_or_null(wp_write_key(out, "point"), result.can_move ? &result.end : NULL,
                              call->query.filter.up);
    if (!result.can_move) {
        wp_call_write_miss(call, out);
    }
    return WP_ANSWERED;
}

static const wp_operation slide_operation = {.check = check_slide, .advance = slide};

const wp_route wp_slide_route = {
    WP_QUERY_ROUTE("slide", WP_GET | WP_POST),
    .help = "Make a move that slides along walls.",
    .fields = {{move_fields, wp_movement_fields, wp_query_fields}},
    .request_size = sizeof(wp_move_request),
    .reply = "Slide",
    .operation = &slide_operation,
};

static const wp_field smooth_fields[] = {
    {WP_ROW(wp_smooth_request, path, WP_POINTS, "The path to check and shorten."),
     .takes_height = true, .required = true, .quota = WP_QUOTA_SHAPES},
    {0},
};

static bool check_smooth(wp_call *call)
{
    wp_smooth_request *request = call->request;
    const wp_query_filter *filter = &call->query.filter;
    json_t *path = request->path.json;
    if (json_array_size(path) == 0) {
        wp_fail_expected(call->problem, "at least one point", path);
        return wp_fail_within(call->problem, "path");
    }
    /* Each line may cross the whole map. */
    if (json_array_size(path) > INLINE_WAYPOINTS || filter->space_key.size > 1) {
        call->effort = WP_EFFORT_SLICED;
    }
    /* A first point that cannot be read is refused later, when the whole path is. */
    wp_problem unsaid;
    wp_point_reader reader = {filter, NULL, &unsaid};
    if (wp_read_query_point(&reader, json_array_get(path, 0), &request->start)) {
        call->start = &request->start;
    }
    return wp_call_check_space(call, WP_ON_SQUARES | WP_ON_POLYGONS, "this route");
}

static bool read_smooth(wp_call *call)
{
    wp_point_reader reader = wp_call_reader(call);
    return wp_read_point_list(&reader, "path", &((wp_smooth_request *)call->request)->path);
}

static wp_progress smooth(wp_call *call, const wp_slice *slice, wp_writer *out)
{
    (void)slice;
    wp_smooth_result result;
    wp_status status = wp_query_smooth(&call->query, call->request, &result);
    bool is_valid = result.blocked_at == SIZE_MAX;
    wp_write_flag(wp_write_key(out, "valid"), is_valid);
    if (is_valid) {
        wp_write_positions(wp_write_key(out, "path"), &result.path.points, call->query.filter.up);
        wp_write_real(wp_write_key(out, "length"), result.path.length);
        wp_write_real(wp_write_key(out, "cost"), result.path.cost);
    } else {
        wp_write_integer(wp_write_key(out, "blocked_at"), (int64_t)result.blocked_at);
    }
    wp_path_free(&result.path);
    return wp_query_conclude(&call->query, status);
}

static const wp_operation smooth_operation = {.needs = {.takes_zones = true},
                                              .check = check_smooth,
                                              .read_lists = read_smooth,
                                              .advance = smooth};

const wp_route wp_smooth_route = {
    WP_QUERY_ROUTE("smooth", WP_GET | WP_POST),
    .help = "Check a path, and shorten it.",
    .fields = {{smooth_fields, wp_movement_fields, wp_query_fields}},
    .request_size = sizeof(wp_smooth_request),
    .reply = "Smooth",
    .operation = &smooth_operation,
};
