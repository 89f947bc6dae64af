/* The matrix route. */
#include "engine/queries/matrix.h"
#include "query/call.h"

static const wp_field matrix_fields[] = {
    {WP_ROW(wp_matrix_request, sources, WP_POINTS, "The point that each row is from."),
     .takes_height = true, .required = true},
    {WP_ROW(wp_matrix_request, targets, WP_POINTS, "The point that each column is to."),
     .takes_height = true, .required = true, .quota = WP_QUOTA_PAIRS},
    {WP_ROW(wp_matrix_request, snap, WP_NUMBER,
            "Move a blocked or outside point, as a path's end is moved.")},
    {WP_ROW(wp_matrix_request, max_cost, WP_NUMBER, "Give up on paths that cost more than this.")},
    {0},
};

static bool check(wp_call *call)
{
    const wp_matrix_request *request = call->request;
    call->query.snap = wp_number_or(&request->snap, call->query.snap);
    call->effort = WP_EFFORT_SLICED;
    call->places_itself = true;
    return true;
}

static bool read_lists(wp_call *call)
{
    wp_matrix_request *request = call->request;
    wp_point_reader reader = wp_call_reader(call);
    if (!wp_read_point_list(&reader, "sources", &request->sources) ||
        !wp_read_point_list(&reader, "targets", &request->targets)) {
        return false;
    }
    bool is_empty = request->sources.list.count == 0 || request->targets.list.count == 0;
    return is_empty || wp_call_read_overlay(call);
}

static bool has_gap(const double *costs, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        if (isinf(costs[i])) {
            return true;
        }
    }
    return false;
}

static wp_progress answer(wp_call *call, const wp_slice *slice, wp_writer *out)
{
    const wp_matrix_request *request = call->request;
    size_t rows = request->sources.list.count;
    size_t columns = request->targets.list.count;
    wp_matrix_result result;
    wp_progress progress = wp_query_matrix(&call->query, request, slice, &result);
    if (progress != WP_ANSWERED) {
        return progress;
    }
    wp_write(wp_write_key(out, "costs"), "[");
    for (size_t row = 0; row < rows; row++) {
        wp_write_separator(out);
        wp_write_numbers(out, result.costs + row * columns, columns);
    }
    wp_write(out, "]");
    if (wp_filter_is_on_level(&call->query.filter) && has_gap(result.costs, rows * columns)) {
        wp_call_write_miss(call, out);
    }
    wp_write_flag(wp_write_key(out, "optimal"), result.is_optimal);
    return WP_ANSWERED;
}

static const wp_operation matrix_operation = {
    .needs = {.takes_zones = true}, .check = check, .read_lists = read_lists, .advance = answer};

const wp_route wp_matrix_route = {
    WP_QUERY_ROUTE("matrix", WP_GET | WP_POST),
    .help = "Find the cost from each source to each target.",
    .fields = {{matrix_fields, wp_movement_fields, wp_query_fields}},
    .request_size = sizeof(wp_matrix_request),
    .reply = "Matrix",
    .operation = &matrix_operation,
};
