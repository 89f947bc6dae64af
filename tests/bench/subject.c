#include "subject.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#include "formats/format.h"

void bench_fail(const char *why)
{
    fprintf(stderr, "bench: %s\n", why);
    exit(EXIT_FAILURE);
}

void bench_require(wp_status status)
{
    if (status != WP_OK) {
        bench_fail(wp_status_message(status));
    }
}

static char *read_file(const char *path, size_t *length)
{
    FILE *file = fopen(path, "rb");
    long count = file && fseek(file, 0, SEEK_END) == 0 ? ftell(file) : -1;
    char *text = count >= 0 && fseek(file, 0, SEEK_SET) == 0 ? calloc((size_t)count + 1, 1) : NULL;
    if (!text || fread(text, 1, (size_t)count, file) != (size_t)count) {
        bench_fail("cannot read a file");
    }
    fclose(file);
    *length = (size_t)count;
    return text;
}

static wp_map *load_map(const char *path)
{
    wp_json_setup();
    wp_upload_request options = {0};
    wp_arena arena = {0};
    wp_limits limits = wp_default_limits();
    wp_problem problem;
    wp_import import = {
        .options = &options, .arena = &arena, .limits = &limits, .problem = &problem};
    char *text = read_file(path, &import.content.length);
    import.content.bytes = text;
    wp_map *map = NULL;
    if (!wp_import_read(&import) || !wp_import_create_map(&import, NULL, &map)) {
        bench_fail(problem.detail);
    }
    wp_import_free(&import);
    wp_arena_free(&arena);
    free(text);
    return map;
}

wp_space *subject_build(const subject *work, int32_t size)
{
    wp_space_key space_key = {.space = wp_default_space(work->map), .size = size};
    wp_space_key_complete(&space_key, work->map, &work->options.movement);
    wp_limits limits = wp_default_limits();
    wp_build build = wp_build_within(&limits, NULL);
    wp_space *space = NULL;
    bench_require(wp_space_build(&space_key, work->map, NULL, &build, &space));
    return space;
}

subject subject_load(const char *map_path, const char *queries_path)
{
    subject work = {.map = load_map(map_path),
                    .search = wp_search_borrow(wp_search_pool_create(1, SIZE_MAX)),
                    .options = wp_default_path_options()};
    work.options.movement.prices = wp_map_prices(work.map, work.map->terrains->prices.items);
    work.space = subject_build(&work, 1);

    size_t length = 0;
    char *text = read_file(queries_path, &length);
    for (char *at = text; at + 1 < text + length;) {
        double n[6];
        for (size_t i = 0; i < WP_COUNT(n); i++) {
            n[i] = strtod(at, &at);
        }
        bool is_kept =
            WP_PUSH(&work.queries, (bench_query){{n[0], n[1]}, {n[2], n[3]}, n[4], n[5]});
        bench_require(is_kept ? WP_OK : WP_NO_MEMORY);
    }
    free(text);
    return work;
}

bool subject_search(subject *work, const wp_space *space, const bench_query *query)
{
    wp_search *search = work->search;
    work->options.from.point = query->from;
    work->options.to.point = query->to;
    bench_require(wp_search_start(search, space, &work->options));
    while (search->outcome == WP_SEARCHING) {
        bench_require(wp_search_step(search, (wp_budget){64, UINT64_MAX}));
    }
    bench_require(wp_search_trace(search, WP_DETAIL_TURNS));
    return search->outcome == WP_FOUND;
}

void subject_answer(subject *work, const bench_query *query, void *unused)
{
    (void)unused;
    if (!subject_search(work, work->space, query) ||
        fabs(work->search->path.length - query->length) > query->tolerance) {
        bench_fail("a path has the wrong length");
    }
}

static double cpu_us(void)
{
    struct timespec now;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return (double)now.tv_sec * 1e6 + (double)now.tv_nsec / 1e3;
}

void subject_time(subject *work, const char *name,
                  void (*answer)(subject *work, const bench_query *query, void *context),
                  void *context)
{
    double best_us = INFINITY;
    double end_us = cpu_us() + 5e5;
    while (cpu_us() < end_us) {
        double start_us = cpu_us();
        double count = 0;
        for (size_t i = 0; i < work->queries.count; i++) {
            answer(work, &work->queries.items[i], context);
            count++;
        }
        best_us = fmin(best_us, (cpu_us() - start_us) / count);
    }
    printf("%s\t%f\n", name, best_us);
}
