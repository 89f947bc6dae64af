/* The route that lists all that can be reached from a point, and its stream. Costs need the
 * cheapest first, so the stream finds them all before it shows its flood fill. */
#include "engine/queries/floods.h"
#include "query/progress.h"

enum {
    BYTES_PER_CELL = 32, /* about what one takes in a long reply */
    BY_STACK = 1         /* a choice of `order` */
};

static const wp_field reachable_fields[] = {
    {WP_ROW(wp_reachable_request, from, WP_POINT, "The point to spread from."),
     .takes_height = true, .required = true},
    {WP_ROW(wp_reachable_request, max_cost, WP_NUMBER, "Go no further than this.")},
    {0},
};

static const wp_field fill_fields[] = {
    {WP_ROW(wp_reachable_request, order, WP_CHOICE,
            "Whether to fill on from the oldest place found, or the newest."),
     WP_ONE_OF("queue", "stack"), WP_DEFAULT(0)},
    {0},
};

static bool check(wp_call *call)
{
    const wp_reachable_request *request = call->request;
    wp_space_mask space_mask = call->query.filter.space_mask;
    call->start = &request->from.position;
    /* Polygons are reported by the numbers that the mesh route gives them. */
    call->query.needs_components = space_mask == WP_ON_MESH;
    if (!wp_is_set(&request->max_cost)) {
        call->effort = WP_EFFORT_LONG;
    } else if (space_mask & WP_ON_POLYGONS) {
        call->effort = WP_EFFORT_SLICED;
    }
    return true;
}

static wp_progress find(wp_call *call, const wp_slice *slice, wp_reachable_result *result)
{
    size_t most = call->query.limits->max_reply_bytes / BYTES_PER_CELL;
    wp_progress progress = wp_query_reachable(&call->query, call->request, most, slice, result);
    if (progress == WP_ANSWERED && result->is_too_many) {
        wp_fail_field(call->problem, "max_cost", WP_TOO_LARGE,
                      "over %zu cells can be reached (--max-reply-bytes): give a lower "
                      "max_cost, or ask for a field",
                      most);
        return WP_FAILED;
    }
    return progress;
}

static void write_result(wp_space_mask space_mask, const wp_reachable_result *result,
                         wp_writer *out)
{
    const wp_reaches *reaches = &result->fill->reaches;
    bool has_cells = space_mask & WP_ON_GRID;
    const char *numbered = space_mask == WP_ON_MESH ? "polygons" : "nodes";
    wp_write_integer(wp_write_key(out, "count"), (int64_t)reaches->count);
    wp_write(wp_write_key(out, has_cells ? "cells" : numbered), "[");
    for (size_t i = 0; i < reaches->count; i++) {
        wp_write_separator(out);
        if (has_cells) {
            wp_write_point(out, reaches->items[i].point);
        } else {
            wp_write_integer(out, reaches->items[i].index);
        }
    }
    wp_write(out, "],\"costs\":[");
    for (size_t i = 0; i < reaches->count; i++) {
        wp_write_separator(out);
        wp_write_number(out, result->cost_out + reaches->items[i].cost);
    }
    wp_write(out, "]");
    wp_write_flag(wp_write_key(out, "optimal"), result->is_optimal);
}

static wp_progress answer(wp_call *call, const wp_slice *slice, wp_writer *out)
{
    wp_reachable_result result;
    wp_progress progress = find(call, slice, &result);
    if (progress == WP_ANSWERED) {
        write_result(call->query.filter.space_mask, &result, out);
    }
    return progress;
}

static wp_progress stream_fill(wp_call *call, bool by_stack, const wp_slice *slice, wp_writer *out)
{
    wp_query *query = &call->query;
    wp_reachable_result result;
    wp_progress progress = find(call, slice, &result);
    if (progress != WP_ANSWERED) {
        return progress;
    }
    wp_fill *fill = result.fill;
    while (fill->filled_count < fill->reaches.count &&
           query->observer.closed.count < wp_expansions_per_event(call)) {
        if (!wp_query_check(query,
                            wp_fill_step(fill, query->running.flood, by_stack, &query->observer))) {
            return WP_FAILED;
        }
        progress = fill->filled_count % 64 == 0 ? wp_query_poll_clock(query, slice) : WP_ANSWERED;
        if (progress != WP_ANSWERED) {
            return progress;
        }
    }
    if (fill->filled_count == fill->reaches.count) {
        call->phase = WP_STREAM_ENDING;
    }
    return wp_write_progress(call, fill->filled_count, NULL, out);
}

static wp_progress stream(wp_call *call, const wp_slice *slice, wp_writer *out)
{
    const wp_reachable_request *request = call->request;
    bool by_stack = request->order.choice == BY_STACK;
    if (call->phase == WP_STREAM_STARTING) {
        call->phase = WP_STREAM_RUNNING;
        return wp_write_start(call, by_stack ? "stack" : "queue", &request->from, NULL, out);
    }
    if (call->phase == WP_STREAM_RUNNING) {
        return stream_fill(call, by_stack, slice, out);
    }
    wp_open_event(out, "result");
    wp_progress progress = answer(call, slice, out);
    wp_call_close_reply(call, out);
    return progress;
}

static const wp_operation reachable_operation = {
    .needs = {.takes_zones = true}, .check = check, .advance = answer, .stream = stream};

const wp_route wp_reachable_route = {
    WP_QUERY_ROUTE("reachable", WP_GET | WP_POST),
    .help = "List all that can be reached from a point.",
    .fields = {{reachable_fields, wp_movement_fields, wp_query_fields}},
    .request_size = sizeof(wp_reachable_request),
    .reply = "Reachable",
    .operation = &reachable_operation,
};

const wp_route wp_stream_reachable_route = {
    WP_STREAM_ROUTE("reachable"),
    .help = "Watch a flood fill, as server-sent events.",
    .fields = {{reachable_fields, fill_fields, wp_stream_fields, wp_movement_fields,
                wp_query_fields}},
    .request_size = sizeof(wp_reachable_request),
    .reply = "ReachableEvent",
    .operation = &reachable_operation,
};
