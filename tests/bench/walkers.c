/* bench_walkers MAP QUERIES [timed]: prints, for each method, how it fares on the queries that have
 * a path: its mean expansions, its mean bytes of scratch memory, its paths' total length over that
 * of the shortest, and the share that it finds. If asked, it also times each. */
#include <stdio.h>

#include "engine/tasks/limits.h"
#include "subject.h"

typedef struct method {
    const char *name;
    wp_space_kind space;
    wp_algorithm algorithm;
    double textbook_weight; /* if above 0, it is the textbook's A*, with this weight */
} method;

static const method methods[] = {
    {"direct", WP_SPACE_GRID, WP_ALGORITHM_DIRECT},
    {"wall-trace", WP_SPACE_GRID, WP_ALGORITHM_WALL_TRACE},
    {"random-trace", WP_SPACE_GRID, WP_ALGORITHM_RANDOM_TRACE},
    {"random-walk", WP_SPACE_GRID, WP_ALGORITHM_RANDOM_WALK},
    {"biased-walk", WP_SPACE_GRID, WP_ALGORITHM_BIASED_WALK},
    {"random-walk, network", WP_SPACE_NETWORK, WP_ALGORITHM_RANDOM_WALK},
    {"biased-walk, network", WP_SPACE_NETWORK, WP_ALGORITHM_BIASED_WALK},
    {"gravity", WP_SPACE_MESH, WP_ALGORITHM_GRAVITY},
    {"bfs", WP_SPACE_GRID, WP_ALGORITHM_BFS},
    {"dijkstra", WP_SPACE_GRID, WP_ALGORITHM_DIJKSTRA},
    {"best-first", WP_SPACE_GRID, WP_ALGORITHM_BEST_FIRST},
    {"astar", WP_SPACE_GRID, WP_ALGORITHM_ASTAR},
    {"jps", WP_SPACE_GRID, WP_ALGORITHM_JPS},
    {"astar, network", WP_SPACE_NETWORK, WP_ALGORITHM_ASTAR},
    {"polyanya", WP_SPACE_MESH, WP_ALGORITHM_POLYANYA},
    {"textbook A*, weight 0.5", WP_SPACE_GRID, WP_ALGORITHM_ASTAR, 0.5},
    {"textbook A*, weight 1", WP_SPACE_GRID, WP_ALGORITHM_ASTAR, 1},
    {"textbook A*, weight 1.2", WP_SPACE_GRID, WP_ALGORITHM_ASTAR, 1.2},
    {"textbook A*, weight 2", WP_SPACE_GRID, WP_ALGORITHM_ASTAR, 2},
    {"textbook A*, weight 5", WP_SPACE_GRID, WP_ALGORITHM_ASTAR, 5},
};

static wp_space *build_space(const subject *work, wp_space_kind kind, wp_space *mesh)
{
    wp_space_key space_key = {
        .space = kind, .size = 1, .raster_size = 1, .rules = {WP_NODES_PORTALS}};
    wp_space_key_complete(&space_key, work->map, &work->options.movement);
    wp_limits limits = wp_default_limits();
    wp_build build = wp_build_within(&limits, NULL);
    wp_space_key base;
    wp_space *space = NULL;
    bench_require(wp_space_build(&space_key, work->map,
                                 wp_space_key_base(&space_key, work->map, &base) ? mesh : NULL,
                                 &build, &space));
    return space;
}

/* Notes each query's shortest length with the subject's options, or 0 where it has no path. */
static void find_shortest(subject *work, const wp_space *space)
{
    for (size_t i = 0; i < work->queries.count; i++) {
        bench_query *query = &work->queries.items[i];
        query->length = subject_search(work, space, query) ? work->search->path.length : 0;
    }
}

static void choose(subject *work, const method *chosen)
{
    wp_path_options *options = &work->options;
    options->algorithm = chosen->algorithm;
    options->walk.features = work->map->world ? &work->map->features : NULL;
    if (chosen->algorithm == WP_ALGORITHM_RANDOM_WALK && chosen->space == WP_SPACE_NETWORK) {
        options->walk.max_steps = WP_DEFAULT_NETWORK_STEPS;
    }
    if (chosen->textbook_weight > 0) {
        options->movement.diagonal_cost = 1.4;
        options->heuristic = WP_HEURISTIC_EUCLIDEAN;
        options->weight = chosen->textbook_weight;
    }
}

static void answer(subject *work, const bench_query *query, void *space)
{
    work->options.walk.seed = (uint64_t)(query - work->queries.items);
    subject_search(work, space, query);
}

/* Each query gets a new search, so that all the memory that it holds is its own. */
static void report(subject *work, const char *name, wp_space *space)
{
    struct {
        double asked, found, expanded, bytes, length, shortest;
    } sum = {0};
    wp_search *warm = work->search;
    for (size_t i = 0; i < work->queries.count; i++) {
        const bench_query *query = &work->queries.items[i];
        if (query->length == 0) {
            continue;
        }
        wp_search_pool *pool = wp_search_pool_create(1, SIZE_MAX);
        size_t before = wp_memory_held_bytes();
        work->search = pool ? wp_search_borrow(pool) : NULL;
        bench_require(work->search ? WP_OK : WP_NO_MEMORY);
        answer(work, query, space);
        sum.asked++;
        sum.expanded += (double)work->search->expanded;
        sum.bytes += (double)(wp_memory_held_bytes() - before);
        if (work->search->outcome == WP_FOUND) {
            sum.found++;
            sum.length += work->search->path.length;
            sum.shortest += query->length;
        }
        wp_search_return(work->search);
        wp_search_pool_destroy(pool);
    }
    work->search = warm;
    printf("%s\t%f\t%f\t%f\t%f\n", name, sum.expanded / sum.asked, sum.bytes / sum.asked,
           sum.length / sum.shortest, sum.found / sum.asked);
}

int main(int argument_count, char **arguments)
{
    if (argument_count < 3) {
        bench_fail("usage: bench_walkers MAP QUERIES [timed]");
    }
    subject work = subject_load(arguments[1], arguments[2]);
    const wp_path_options plain = work.options;
    wp_space *mesh = build_space(&work, WP_SPACE_MESH, NULL);
    for (const method *chosen = methods; chosen < methods + WP_COUNT(methods); chosen++) {
        work.options = plain;
        if (chosen->textbook_weight > 0) {
            work.options.movement.diagonal = WP_DIAGONAL_ALWAYS;
        }
        wp_space *space = build_space(&work, chosen->space, mesh);
        find_shortest(&work, chosen->space == WP_SPACE_GRID ? space : mesh);
        choose(&work, chosen);
        report(&work, chosen->name, space);
        if (argument_count > 3) {
            subject_time(&work, chosen->name, answer, space);
        }
        wp_space_release(space);
    }
    return 0;
}
