#include "arguments.h"

#include "formats/format.h"
#include "search/path.h"

#define FIELD(member, kind, text)                                                                  \
    .name = #member, .offset = offsetof(wp_arguments, member), .type = (kind), .help = (text)
#define DEFAULT(value) .has_default = true, .default_value = (value)
#define CHOICES(...) .choices = ((const char *const[]){__VA_ARGS__, NULL})

/* Choices are listed in the order of their enums. */
const char *const wp_algorithm_names[] = {"auto",       "astar", "dijkstra", "bfs",
                                          "best-first", "jps",   NULL};

const wp_field wp_movement_fields[] = {
    {FIELD(space, WP_CHOICE, "The space to search."), CHOICES("grid")},
    {FIELD(units, WP_CHOICE, "What points and lengths are measured in."), CHOICES("cells", "world"),
     DEFAULT(WP_UNITS_CELLS)},
    {FIELD(diagonal, WP_CHOICE,
           "When a diagonal step is allowed: never; if both cells beside it are open; if one is; "
           "or always."),
     CHOICES("never", "no-corners", "one-corner", "always"), DEFAULT(WP_DIAGONAL_NO_CORNERS)},
    {FIELD(diagonal_cost, WP_NUMBER, "What a diagonal step costs on ground of price 1."),
     .least = 1, .most = 2, DEFAULT(WP_SQRT2)},
    {FIELD(costs, WP_PRICES,
           "Each terrain's price for a unit of length, or null for blocked. A query's are merged "
           "over the map's.")},
    {0},
};

const wp_field wp_query_fields[] = {
    {FIELD(profile, WP_STRING,
           "One of the map's named sets of movement options. With none, \"default\" applies if "
           "the map has it.")},
    {FIELD(min_version, WP_INTEGER, "Wait until the map has reached this version.")},
    {FIELD(timeout_ms, WP_INTEGER, "How long the query may take."), .least = 1,
     DEFAULT(WP_DEFAULT_TIMEOUT_MS)},
    {0},
};

const wp_field wp_path_fields[] = {
    {FIELD(from, WP_POINT, "The point where the path starts."), .required = true},
    {FIELD(to, WP_POINT, "The point where the path ends."), .required = true},
    {FIELD(algorithm, WP_CHOICE,
           "The search. auto is the fastest that is optimal; a stream's default is astar."),
     .choices = wp_algorithm_names, DEFAULT(WP_ALGORITHM_AUTO)},
    {FIELD(heuristic, WP_CHOICE,
           "The estimate of the cost to come. By default, the tightest that never overestimates."),
     CHOICES("octile", "euclidean", "manhattan", "chebyshev", "zero")},
    {FIELD(weight, WP_NUMBER, "A node's priority is its cost plus this times its estimate."),
     DEFAULT(1)},
    {FIELD(detail, WP_CHOICE, "Which points the path lists: its turns, every cell, or none."),
     CHOICES("turns", "cells", "none"), DEFAULT(WP_DETAIL_TURNS)},
    {FIELD(max_cost, WP_NUMBER, "Give up on paths that cost more than this.")},
    {FIELD(max_expansions, WP_INTEGER, "Give up after expanding this many nodes.")},
    {0},
};

const wp_field wp_stream_fields[] = {
    {FIELD(every, WP_INTEGER, "Expansions for each progress event."), .least = 1, DEFAULT(100)},
    {FIELD(interval_ms, WP_INTEGER, "The least pause between events."), DEFAULT(0)},
    {0},
};

const wp_field wp_batch_fields[] = {
    {FIELD(queries, WP_LIST, "The queries, each with the fields of its route."), .required = true,
     .schema = "BatchQueries"},
    {FIELD(defaults, WP_OBJECT, "Fields for each query that has a use for them and lacks its own."),
     .schema = "BatchQuery"},
    {FIELD(min_version, WP_INTEGER, "Wait until the map has reached this version.")},
    {FIELD(timeout_ms, WP_INTEGER, "How long the whole batch may take."), .least = 1,
     DEFAULT(60000)},
    {0},
};

const wp_field wp_batch_item_fields[] = {
    {FIELD(op, WP_STRING, "The name of the route that answers this query; path by default.")},
    {FIELD(id, WP_ANY, "Echoed in the query's result.")},
    {0},
};

const wp_field wp_upload_fields[] = {
    {FIELD(format, WP_CHOICE, "The body's format. By default it is recognised by its content."),
     .choices = wp_format_names},
    {FIELD(profiles, WP_OBJECT, "Named sets of movement options, prepared with the map."),
     .schema = "Profiles"},
    {0},
};

const wp_field wp_native_fields[] = {
    {FIELD(rows, WP_LIST, "A grid as strings, a character for each cell's terrain."),
     .schema = "Rows"},
    {FIELD(cells, WP_LIST, "A grid as lists: 0 or false is open, 1 or true blocked."),
     .schema = "Cells"},
    {0},
};

const wp_field wp_summary_fields[] = {
    {FIELD(wait, WP_FLAG, "Hold the reply while the map's index is being built."), DEFAULT(false)},
    {0},
};

const wp_field wp_list_fields[] = {
    {FIELD(after, WP_STRING, "The previous page's \"next\".")},
    {FIELD(limit, WP_INTEGER, "The most maps on a page."), .least = 1, .most = 1000, DEFAULT(1000)},
    {0},
};
