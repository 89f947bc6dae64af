/* bench_grid MAP QUERIES ROUND: times our grid searches and, in round 0, libtcod's. */
#include <libtcod/fov.h>
#include <libtcod/path.h>
#include <math.h>

#include "subject.h"

static TCOD_map_t copy_for_tcod(const wp_map *map)
{
    const wp_layout *layout = &map->cells.layout;
    TCOD_map_t copy = TCOD_map_new(layout->width, layout->height);
    for (int32_t y = 0; y < layout->height; y++) {
        for (int32_t x = 0; x < layout->width; x++) {
            wp_terrain terrain =
                wp_cells_terrain(&map->cells, wp_cell_index(layout, (wp_cell){x, y}));
            TCOD_map_set_properties(copy, x, y, true,
                                    isfinite(map->terrains->prices.items[terrain]));
        }
    }
    return copy;
}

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
