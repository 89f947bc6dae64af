/* All that can be reached from a point. Costs need the cheapest first, so a stream finds them
 * before it shows its fill. */
#include "grid/search/distance_field.h"
#include "query/flooding.h"
#include "query/progress.h"
#include "search/floods/fill.h"

enum {
    STARTING,
    FLOODING,
    FILLING,
    ENDING
};

enum {
    INLINE_EXPANSIONS = 512,
    BYTES_A_CELL = 32, /* about what one takes in a long reply */
    BY_STACK = 1
};

static const wp_field reachable_fields[] = {
    {WP_ARGUMENT(from, WP_POINT, "The point to spread from."), .takes_height = true,
     .required = true},
    {WP_ARGUMENT(max_cost, WP_NUMBER, "Go no further than this.")},
    {0},
};

static const wp_field fill_fields[] = {
    {WP_ARGUMENT(order, WP_CHOICE,
                 "Whether to fill on from the oldest place found, or the newest."),
     WP_ONE_OF("queue", "stack"), WP_DEFAULT(0)},
    {0},
};

static bool check(wp_query *query)
{
    /* Polygons are reported by the numbers that the mesh route gives them. */
    query->needs_components = query->agent.setting == WP_ON_MESH;
    query->effort = !query->arguments->max_cost.json        ? WP_EFFORT_LONG
                    : query->agent.setting & WP_ON_POLYGONS ? WP_EFFORT_SLICED
                                                            : WP_EFFORT_SMALL;
    return true;
}

static bool start(wp_query *query)
{
    const wp_space *space = query->needs_components ? wp_query_ground(query) : query->space;
    wp_location from =
        wp_query_locate_start(query, space, wp_query_position(query, &query->arguments->from));
    bool can_start =
        from.ground == WP_GROUND_WALKABLE &&
        wp_query_cost_out(query) <= wp_number_or(&query->arguments->max_cost, INFINITY);
    query->phase = can_start ? FLOODING : FILLING;
    return wp_query_create_state(query, sizeof(wp_fill)) &&
           (query->phase == FILLING || wp_begin_flood_at(query, space, &from, WP_FORWARD, NULL));
}

/* Listing and sorting take more memory than the reply would, and cannot pause. */
static bool check_size(const wp_query *query, const wp_flood *flood)
{
    size_t most = query->job->api->limits.max_reply_bytes / BYTES_A_CELL;
    return !(query->agent.setting & WP_ON_GRID) || wp_flooded_count(flood) <= most ||
           wp_fail_field(query->problem, "max_cost", WP_TOO_LARGE,
                         "over %zu cells can be reached (--max-reply-bytes): give a lower "
                         "max_cost, or ask for a field",
                         most);
}

static wp_progress flood_and_list(wp_query *query, const wp_slice *slice)
{
    if (query->phase != FLOODING) {
        return WP_ANSWERED;
    }
    const wp_flood *flood = query->running.flood;
    wp_progress progress = wp_run_flood(query, slice);
    if (progress != WP_ANSWERED ||
        (flood->expanded > INLINE_EXPANSIONS && wp_slice_is_on_loop(slice))) {
        return progress == WP_FAILED ? WP_FAILED : WP_PAUSED;
    }
    query->phase = FILLING;
    return check_size(query, flood) && wp_check(query->problem, wp_fill_list(query->state, flood))
               ? WP_ANSWERED
               : WP_FAILED;
}

static void write_reply(const wp_query *query, wp_writer *out)
{
    const wp_reaches *reaches = &((const wp_fill *)query->state)->reaches;
    wp_setting setting = query->agent.setting;
    wp_write_integer(wp_write_key(out, "count"), (int64_t)reaches->count);
    wp_write(wp_write_key(out, setting & WP_ON_GRID    ? "cells"
                               : setting == WP_ON_MESH ? "polygons"
                                                       : "nodes"),
             "[");
    for (size_t i = 0; i < reaches->count; i++) {
        wp_write_separator(out);
        if (setting & WP_ON_GRID) {
            wp_write_point(out, reaches->items[i].point);
        } else {
            wp_write_integer(out, reaches->items[i].index);
        }
    }
    wp_write(out, "],\"costs\":[");
    for (size_t i = 0; i < reaches->count; i++) {
        wp_write_separator(out);
        wp_write_number(out, wp_query_cost_out(query) + reaches->items[i].cost);
    }
    wp_write(out, "]");
    wp_write_flag(wp_write_key(out, "optimal"),
                  !query->running.flood || query->running.flood->is_exact);
}

static wp_progress advance(wp_query *query, const wp_slice *slice, wp_writer *out)
{
    wp_progress progress =
        query->phase != STARTING || start(query) ? flood_and_list(query, slice) : WP_FAILED;
    if (progress == WP_ANSWERED) {
        write_reply(query, out);
    }
    return progress;
}

static void discard(void *state)
{
    wp_fill_free(state);
}

static const wp_operation reachable_operation = {
    .needs = {.takes_zones = true}, .check = check, .advance = advance, .discard = discard};

const wp_route wp_reachable_route = {
    .methods = WP_GET | WP_POST,
    .path = "/v1/maps/{id}/reachable",
    .name = "reachable",
    .help = "List all that can be reached from a point.",
    .fields = {{reachable_fields, wp_movement_fields, wp_query_fields}},
    .reply = "Reachable",
    .handle = wp_handle_query,
    .operation = &reachable_operation,
};

static wp_progress write_fill(wp_query *query, const wp_slice *slice, wp_writer *out)
{
    wp_fill *fill = query->state;
    bool by_stack = query->arguments->order.choice == BY_STACK;
    wp_progress progress = flood_and_list(query, slice);
    while (progress == WP_ANSWERED && fill->filled_count < fill->reaches.count &&
           wp_expansions_due(query) > 0) {
        if (!wp_check(query->problem,
                      wp_fill_step(fill, query->running.flood, by_stack, &query->observer))) {
            return WP_FAILED;
        }
        progress = fill->filled_count % 64 == 0 ? wp_query_mind_time(query, slice) : WP_ANSWERED;
    }
    if (progress != WP_ANSWERED) {
        return progress;
    }
    query->phase = fill->filled_count == fill->reaches.count ? ENDING : FILLING;
    return wp_write_progress(query, fill->filled_count, NULL, out);
}

static wp_progress advance_stream(wp_query *query, const wp_slice *slice, wp_writer *out)
{
    const wp_arguments *given = query->arguments;
    if (query->phase == STARTING) {
        return start(query)
                   ? wp_write_start(query, given->order.choice == BY_STACK ? "stack" : "queue",
                                    &given->from, NULL, out)
                   : WP_FAILED;
    }
    if (query->phase != ENDING) {
        return write_fill(query, slice, out);
    }
    wp_open_event(out, "result");
    write_reply(query, out);
    wp_query_close_reply(query, out);
    return WP_ANSWERED;
}

static const wp_operation reachable_stream_operation = {
    .needs = {.takes_zones = true}, .check = check, .advance = advance_stream, .discard = discard};

const wp_route wp_stream_reachable_route = {
    .methods = WP_GET | WP_POST,
    .path = "/v1/maps/{id}/reachable/stream",
    .name = "stream_reachable",
    .help = "Watch a flood fill, as server-sent events.",
    .fields = {{reachable_fields, fill_fields, wp_stream_fields, wp_movement_fields,
                wp_query_fields}},
    .reply = "ReachableEvent",
    .handle = wp_handle_stream,
    .operation = &reachable_stream_operation,
    .is_stream = true,
};
