/* What the in-process benchmarks share: a map, its queries, and a way to time them. A benchmark
 * that cannot go on, or gets a wrong answer, says why and exits. */
#pragma once

#include "map/spaces/space_key.h"
#include "search/pool.h"

typedef struct bench_query {
    wp_point from;
    wp_point to;
    double length; /* the shortest */
    double tolerance;
} bench_query;

typedef struct subject {
    wp_map *map;
    wp_space *space;
    wp_search *search;
    wp_path_options options;
    WP_ARRAY(bench_query) queries;
} subject;

_Noreturn void bench_fail(const char *why);
void bench_require(wp_status status);

/* The queries' file has the six numbers of each in turn. */
subject subject_load(const char *map_path, const char *queries_path);

/* The map's own space, for an agent of that many cells a side. */
wp_space *subject_build(const subject *work, int32_t size);

/* Returns whether there is a path with `options`, and leaves it in `search`. */
bool subject_search(subject *work, const wp_space *space, const bench_query *query);

/* The same on its own space. It checks its length. */
void subject_answer(subject *work, const bench_query *query, void *unused);

/* Prints `name` and the mean processor microseconds a query. Short passes are repeated for at
 * least half a second, and the fastest counts. */
void subject_time(subject *work, const char *name,
                  void (*answer)(subject *work, const bench_query *query, void *context),
                  void *context);
