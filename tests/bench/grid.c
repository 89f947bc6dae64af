/* bench_grid MAP QUERIES ROUND: times our grid searches and, in round 0, libtcod's. */
#include "subject.h"
#include "tcod.h"

/* libtcod cuts corners, so its lengths are not the published ones. */
static void answer_with_tcod(subject *work, const bench_query *query, void *path)
{
    (void)work;
    if (!TCOD_path_compute(path, (int)query->from.x, (int)query->from.y, (int)query->to.x,
                           (int)query->to.y)) {
        bench_fail("libtcod found no path");
    }
}

int main(int argument_count, char **arguments)
{
    if (argument_count != 4) {
        bench_fail("usage: bench_grid MAP QUERIES ROUND");
    }
    subject work = subject_load(arguments[1], arguments[2]);
    work.options.algorithm = WP_ALGORITHM_JPS;
    subject_time(&work, "jps", subject_answer, NULL);
    work.options.algorithm = WP_ALGORITHM_ASTAR;
    subject_time(&work, "astar", subject_answer, NULL);
    if (arguments[3][0] == '0') {
        TCOD_path_t path = TCOD_path_new_using_map(copy_for_tcod(work.map), (float)WP_SQRT2);
        subject_time(&work, "libtcod A*", answer_with_tcod, path);
    }
    return 0;
}
