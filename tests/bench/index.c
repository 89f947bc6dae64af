/* bench_index MAP QUERIES ROUND: builds a grid's index, and times it in turn with `jps`. Since a
 * build takes a while, that is all done in round 0. */
#include <stdio.h>
#include <time.h>

#include "index/grid_index.h"
#include "subject.h"

enum {
    TURNS = 1
};

int main(int argument_count, char **arguments)
{
    if (argument_count != 4) {
        bench_fail("usage: bench_index MAP QUERIES ROUND");
    }
    if (arguments[3][0] != '0') {
        return 0;
    }
    subject work = subject_load(arguments[1], arguments[2]);
    wp_index *index = NULL;
    wp_index_budget budget = {3000000000, 512 << 20};
    size_t bytes_before = wp_memory_held_bytes();
    clock_t began = clock();
    wp_status status = wp_grid_index_build(&index, work.space, &work.options.movement, &budget);
    printf("build s\t%f\n", (double)(clock() - began) / CLOCKS_PER_SEC);
    printf("MB\t%f\n", (double)(wp_memory_held_bytes() - bytes_before) / 1e6);
    if (status != WP_OK && status != WP_OVER_BUDGET) {
        bench_fail(wp_status_message(status));
    }
    work.options.index = index;
    for (int turn = 0; turn < TURNS; turn++) {
        work.options.algorithm = WP_ALGORITHM_JPS;
        subject_time(&work, "jps", subject_answer, NULL);
        work.options.algorithm = WP_ALGORITHM_AUTO;
        subject_time(&work, "auto", subject_answer, NULL);
    }
    return 0;
}
