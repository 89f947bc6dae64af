/* The events of a path search: `start`, then `progress` as it goes, then `result`. */
#include "handlers/handlers.h"
#include "handlers/path.h"

enum {
    STARTING,
    SEARCHING,
    ENDING
};

/* An event lists no more expansions than this, whatever `every` says. */
#define MOST_EXPANSIONS 1e6

static wp_progress write_start(wp_query *query, wp_writer *out)
{
    if (!wp_path_start(query, query->agent.setting == WP_ON_MESH ? WP_ALGORITHM_AUTO
                                                                 : WP_ALGORITHM_ASTAR)) {
        return WP_FAILED;
    }
    wp_search *search = query->search;
    search->observer = &query->observer;
    query->phase = SEARCHING;
    wp_write(out, "start\ndata: {");
    wp_write_string(wp_write_key(out, "algorithm"), wp_algorithm_names[search->algorithm]);
    wp_write_point(wp_write_key(out, "from"), search->options.from);
    wp_write_point(wp_write_key(out, "to"), search->options.to);
    wp_query_close_reply(query, out);
    return WP_EVENT;
}

static wp_progress write_progress(wp_query *query, const wp_slice *slice, wp_writer *out)
{
    wp_search *search = query->search;
    wp_observer *seen = &query->observer;
    double every = query->arguments->every.number;
    uint64_t reported = search->expanded - seen->closed.count;
    query->deadline_ns = slice->now_ns() + query->time_left_ns;
    wp_progress progress = wp_path_search(
        query, slice, reported + (uint64_t)(every < MOST_EXPANSIONS ? every : MOST_EXPANSIONS));
    uint64_t now_ns = slice->now_ns();
    query->time_left_ns = now_ns < query->deadline_ns ? query->deadline_ns - now_ns : 0;
    if (progress != WP_ANSWERED) {
        return progress;
    }
    bool wants_cells = query->arguments->detail.choice == WP_DETAIL_CELLS;
    if (!wp_check(query->problem,
                  wp_search_trace(search, wants_cells ? WP_DETAIL_CELLS : WP_DETAIL_TURNS))) {
        return WP_FAILED;
    }
    wp_write(out, "progress\ndata: {");
    wp_write_integer(wp_write_key(out, "expanded"), (int64_t)search->expanded);
    wp_write_points(wp_write_key(out, "closed"), &seen->closed);
    wp_write_points(wp_write_key(out, "opened"), &seen->opened);
    wp_write_points(wp_write_key(out, "best"), &search->path.points);
    wp_write(out, "}");
    seen->closed.count = seen->opened.count = 0;
    query->phase = search->outcome == WP_SEARCHING ? SEARCHING : ENDING;
    return WP_EVENT;
}

static wp_progress advance(wp_query *query, const wp_slice *slice, wp_writer *out)
{
    if (query->phase == STARTING) {
        return write_start(query, out);
    }
    if (query->phase == SEARCHING) {
        return write_progress(query, slice, out);
    }
    wp_write(out, "result\ndata: {");
    wp_progress progress = wp_path_write(query, slice, out);
    wp_query_close_reply(query, out);
    return progress;
}

const wp_operation wp_path_stream_operation = {.check = wp_path_check, .advance = advance};
