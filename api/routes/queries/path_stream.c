/* The events of a path search: `start`, then `progress` as it goes, then `result`. */
#include "query/progress.h"
#include "routes/queries/path.h"

enum {
    STARTING,
    SEARCHING,
    ENDING
};

static wp_progress write_start(wp_query *query, wp_writer *out)
{
    if (!wp_path_start(query, query->agent.setting == WP_ON_MESH ? WP_ALGORITHM_AUTO
                                                                 : WP_ALGORITHM_ASTAR)) {
        return WP_FAILED;
    }
    wp_search *search = query->search;
    search->observer = &query->observer;
    if (search->algorithm == WP_ALGORITHM_GRAVITY &&
        !(query->observer.forces = wp_query_create_state(query, sizeof(wp_force_list)))) {
        return WP_FAILED;
    }
    query->phase = SEARCHING;
    const wp_arguments *given = query->arguments;
    return wp_write_start(query, wp_algorithm_names[search->algorithm], &given->from, &given->to,
                          out);
}

static wp_progress write_progress(wp_query *query, const wp_slice *slice, wp_writer *out)
{
    wp_search *search = query->search;
    wp_progress progress =
        wp_path_search(query, slice, search->expanded + wp_expansions_due(query));
    if (progress != WP_ANSWERED) {
        return progress;
    }
    if (!wp_check(query->problem,
                  wp_search_trace(search, search->options.keeps_cells ? WP_DETAIL_CELLS
                                                                      : WP_DETAIL_TURNS))) {
        return WP_FAILED;
    }
    query->phase = search->outcome == WP_SEARCHING ? SEARCHING : ENDING;
    return wp_write_progress(query, search->expanded, &search->path, out);
}

static wp_progress advance(wp_query *query, const wp_slice *slice, wp_writer *out)
{
    if (query->phase == STARTING) {
        return write_start(query, out);
    }
    if (query->phase == SEARCHING) {
        return write_progress(query, slice, out);
    }
    wp_open_event(out, "result");
    wp_progress progress = wp_path_write(query, slice, out);
    wp_query_close_reply(query, out);
    return progress;
}

static void discard(void *state)
{
    WP_ARRAY_FREE((wp_force_list *)state);
}

static const wp_operation path_stream_operation = {
    .needs = {.takes_zones = true, .takes_seed = true},
    .check = wp_path_check,
    .advance = advance,
    .discard = discard};

const wp_route wp_stream_path_route = {
    .methods = WP_GET | WP_POST,
    .path = "/v1/maps/{id}/path/stream",
    .name = "stream_path",
    .help = "Find a path step by step, as server-sent events.",
    .fields = {{wp_path_start_fields, wp_path_fields, wp_stream_fields, wp_movement_fields,
                wp_query_fields}},
    .reply = "PathEvent",
    .handle = wp_handle_stream,
    .operation = &path_stream_operation,
    .is_stream = true,
};
