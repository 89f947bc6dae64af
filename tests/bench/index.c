/* bench_index MAP QUERIES ROUND: builds a grid's index, and times it in turn with `jps`. Since a
 * build takes a while, that is all done in round 0. A query's length may be given as nan. */
#include <stdio.h>
#include <time.h>

#include "index/subgoals/grid_index.h"
#include "subject.h"

enum {
    TURNS = 2
};

/* From here on, answers must agree with those of `jps` to 1e-9. Queries with no path are dropped.
 */
static void sharpen_queries(subject *work)
{
    size_t kept = 0;
    work->options.algorithm = WP_ALGORITHM_JPS;
    for (size_t i = 0; i < work->queries.count; i++) {
        bench_query query = work->queries.items[i];
        if (isnan(query.length) && !subject_search(work, work->space, &query)) {
            continue;
        }
        subject_answer(work, &query, NULL);
        query.length = work->search->path.length;
        query.tolerance = 1e-9 * query.length;
        work->queries.items[kept++] = query;
    }
    work->queries.count = kept;
}

/* NULL if it is over budget. */
static wp_index *build(const subject *work)
{
    wp_index *index = NULL;
    wp_index_budget budget = {3000000000, 512 << 20};
    size_t bytes_before = wp_memory_held_bytes();
    clock_t began = clock();
    wp_status status = wp_grid_index_build(&index, work->space, &work->options.movement, &budget);
    printf("build s\t%f\n", (double)(clock() - began) / CLOCKS_PER_SEC);
    if (status != WP_OVER_BUDGET) {
        bench_require(status);
        printf("MB\t%f\n", (double)(wp_memory_held_bytes() - bytes_before) / 1e6);
    }
    return index;
}

int main(int argument_count, char **arguments)
{
    if (argument_count != 4) {
        bench_fail("usage: bench_index MAP QUERIES ROUND");
    }
    if (arguments[3][0] != '0') {
        return 0;
    }
    subject work = subject_load(arguments[1], arguments[2]);
    sharpen_queries(&work);
    work.options.index = build(&work);
    for (int turn = 0; turn < TURNS; turn++) {
        work.options.algorithm = WP_ALGORITHM_JPS;
        subject_time(&work, "jps", subject_answer, NULL);
        work.options.algorithm = WP_ALGORITHM_AUTO;
        if (work.options.index) {
            subject_time(&work, "indexed", subject_answer, NULL);
        }
    }
    return 0;
}
