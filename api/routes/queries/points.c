/* The routes that ask about points: locate, nearest and random. */
#include "engine/queries/points.h"
#include "query/call.h"

enum {
    BRIEF_COUNT = 10000 /* of random points */
};

static const wp_field locate_fields[] = {
    {WP_ROW(wp_locate_request, point, WP_POINT, "The point to ask about."), .takes_height = true,
     .required = true},
    {0},
};

static bool check_locate(wp_call *call)
{
    const wp_query_filter *filter = &call->query.filter;
    /* On open ground, the nearest wall may be far. */
    if ((filter->space_mask & WP_ON_GRID) || filter->map->links.count > 0) {
        call->effort = WP_EFFORT_SLICED;
    }
    call->query.needs_components = true;
    return true;
}

static wp_progress locate(wp_call *call, const wp_slice *slice, wp_writer *out)
{
    (void)slice;
    wp_space_mask space_mask = call->query.filter.space_mask;
    wp_locate_result result;
    wp_status status = wp_query_point(&call->query, call->request, &result);
    wp_write_flag(wp_write_key(out, "walkable"), result.is_walkable);
    wp_write_integer(wp_write_key(out, "component"), result.component);
    if (!(space_mask & WP_ON_GRID)) {
        wp_write_integer(wp_write_key(out, space_mask & WP_ON_POLYGONS ? "polygon" : "node"),
                         result.index);
    }
    if (result.terrain) {
        wp_write_string(wp_write_key(out, "terrain"), result.terrain);
    } else {
        wp_write(wp_write_key(out, "terrain"), "null");
    }
    wp_write_real(wp_write_key(out, "clearance"), result.clearance);
    if (!result.is_walkable) {
        wp_call_write_miss(call, out);
    } else if (!isnan(result.height)) {
        wp_write_real(wp_write_key(out, "height"), result.height);
    }
    return wp_query_conclude(&call->query, status);
}

static const wp_operation locate_operation = {.check = check_locate, .advance = locate};

const wp_route wp_locate_route = {
    WP_QUERY_ROUTE("locate", WP_GET | WP_POST),
    .help = "Say what is at a point.",
    .fields = {{locate_fields, wp_movement_fields, wp_query_fields}},
    .request_size = sizeof(wp_locate_request),
    .reply = "Location",
    .operation = &locate_operation,
};

static const wp_field nearest_fields[] = {
    {WP_ROW(wp_nearest_request, max_distance, WP_NUMBER, "Look no further than this.")},
    {WP_ROW(wp_nearest_request, reachable_from, WP_POINT,
            "Take only what is connected to this point."),
     .takes_height = true},
    {0},
};

static bool check_nearest(wp_call *call)
{
    const wp_nearest_request *request = call->request;
    call->start = wp_position_or_null(&request->reachable_from);
    call->query.needs_components = call->start != NULL;
    if (call->start || call->query.filter.space_mask != WP_ON_MESH) {
        call->effort = WP_EFFORT_SLICED;
    }
    return true;
}

static wp_progress nearest(wp_call *call, const wp_slice *slice, wp_writer *out)
{
    const wp_query_filter *filter = &call->query.filter;
    wp_nearest_result result;
    wp_progress progress = wp_query_nearest(&call->query, call->request, slice, &result);
    if (progress != WP_ANSWERED) {
        return progress;
    }
    wp_write_position_or_null(wp_write_key(out, "point"), result.is_found ? &result.position : NULL,
                              filter->up);
    if (!result.is_found) {
        wp_call_write_miss(call, out);
    }
    wp_write_real(wp_write_key(out, "distance"), result.is_found ? result.distance : NAN);
    if (filter->space_key.space == WP_SPACE_NETWORK) {
        wp_write_number(wp_write_key(out, "node"), result.is_found ? (double)result.node : NAN);
    }
    return WP_ANSWERED;
}

static const wp_operation nearest_operation = {.check = check_nearest, .advance = nearest};

const wp_route wp_nearest_route = {
    WP_QUERY_ROUTE("nearest", WP_GET | WP_POST),
    .help = "Find the nearest walkable point, or node.",
    .fields = {{locate_fields, nearest_fields, wp_movement_fields, wp_query_fields}},
    .request_size = sizeof(wp_nearest_request),
    .reply = "Nearest",
    .operation = &nearest_operation,
};

static const wp_field random_fields[] = {
    {WP_ROW(wp_random_request, count, WP_INTEGER, "How many points."), WP_DEFAULT(1),
     .quota = WP_QUOTA_POINTS},
    {WP_ROW(wp_random_request, around, WP_POINT, "The centre of a disc to keep to."),
     .takes_height = true},
    {WP_ROW(wp_random_request, within, WP_NUMBER, "The radius of that disc."),
     .is_above_least = true},
    {WP_ROW(wp_random_request, reachable_from, WP_POINT,
            "Take only what is connected to this point."),
     .takes_height = true},
    {0},
};

static bool check_random(wp_call *call)
{
    const wp_random_request *request = call->request;
    call->start = wp_position_or_null(&request->reachable_from);
    /* A mesh is sampled through its exact form, which is dense. */
    call->query.needs_components = call->start || (call->query.filter.space_mask & WP_ON_POLYGONS);
    call->effort = request->count.number > BRIEF_COUNT ? WP_EFFORT_LONG : WP_EFFORT_SLICED;
    if (wp_is_set(&request->around) != wp_is_set(&request->within)) {
        return wp_fail_field(call->problem, wp_is_set(&request->around) ? "within" : "around",
                             WP_INVALID,
                             "\"around\" and \"within\" go together: a disc's centre and radius");
    }
    return wp_call_check_space(call, WP_ON_GRID | WP_ON_POLYGONS, "this route");
}

static wp_progress draw(wp_call *call, const wp_slice *slice, wp_writer *out)
{
    (void)slice;
    wp_positions points = {0};
    wp_status status = wp_query_random(&call->query, call->request, &points);
    wp_write_positions(wp_write_key(out, "points"), &points, call->query.filter.up);
    if (points.count == 0) {
        wp_call_write_miss(call, out);
    }
    WP_ARRAY_FREE(&points);
    return wp_query_conclude(&call->query, status);
}

static const wp_operation random_operation = {
    .needs = {.takes_seed = true}, .check = check_random, .advance = draw};

const wp_route wp_random_route = {
    WP_QUERY_ROUTE("random", WP_GET | WP_POST),
    .help = "Draw walkable points at random.",
    .fields = {{random_fields, wp_movement_fields, wp_query_fields}},
    .request_size = sizeof(wp_random_request),
    .reply = "Random",
    .operation = &random_operation,
};
