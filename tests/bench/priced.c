/* bench_priced MAP QUERIES: prices a grid in patches, and times its searches and its index. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#include "base/random.h"
#include "index/landmarks/alt_index.h"
#include "subject.h"

enum {
    PATCH_SIDE = 32,
    PRICE_COUNT = 4, /* 1, 2, 4 and 8; the terrain after them blocks */
};

/* Each square of a lattice has one site, anywhere in it. A cell takes the terrain of the nearest.
 */
static wp_terrain patch_terrain(wp_cell cell)
{
    double least = INFINITY;
    wp_terrain terrain = 0;
    for (int32_t i = 0; i < 25; i++) {
        wp_cell square = {cell.x / PATCH_SIDE + i % 5 - 2, cell.y / PATCH_SIDE + i / 5 - 2};
        wp_random random = {(uint64_t)(uint32_t)square.x << 32 | (uint32_t)square.y};
        wp_point site;
        site.x = (square.x + wp_random_fraction(&random)) * PATCH_SIDE;
        site.y = (square.y + wp_random_fraction(&random)) * PATCH_SIDE;
        double distance = wp_distance(site, (wp_point){cell.x, cell.y});
        if (distance < least) {
            least = distance;
            terrain = (wp_terrain)wp_random_below(&random, PRICE_COUNT);
        }
    }
    return terrain;
}

static void price_in_patches(subject *work)
{
    static const char *const names[] = {"1", "2", "4", "8", "#"};
    const wp_cells *cells = &work->map->cells;
    wp_description plan = {.width = cells->layout.width, .height = cells->layout.height};
    plan.cells = wp_allocate((size_t)plan.width * (size_t)plan.height, sizeof(wp_terrain));
    bench_require(plan.cells ? WP_OK : WP_NO_MEMORY);
    for (int i = 0; i <= PRICE_COUNT; i++) {
        double price = i < PRICE_COUNT ? ldexp(1, i) : INFINITY;
        bench_require(wp_terrains_set(&plan.terrains, names[i], price));
    }
    for (int32_t i = 0; i < plan.width * plan.height; i++) {
        wp_cell cell = {i % plan.width, i / plan.width};
        bool is_open = isfinite(work->map->terrains->prices.items[*wp_cells_from(cells, cell)]);
        plan.cells[i] = is_open ? patch_terrain(cell) : PRICE_COUNT;
    }
    wp_build build = {.max_grid_cells = SIZE_MAX};
    bench_require(wp_map_create(&work->map, &plan, &build));
    wp_description_free(&plan);
    work->options.movement.prices = wp_map_prices(work->map, work->map->terrains->prices.items);
    work->space = subject_build(work, 1);
}

/* The first answer to each query sets the cost that all later ones must have. */
static void answer(subject *work, const bench_query *query, void *costs)
{
    double *cost = (double *)costs + (query - work->queries.items);
    bool is_found = subject_search(work, work->space, query);
    *cost = *cost > 0 ? *cost : work->search->path.cost;
    if (!is_found || fabs(work->search->path.cost - *cost) > 1e-9 * *cost) {
        bench_fail("a path has the wrong cost");
    }
}

int main(int argument_count, char **arguments)
{
    if (argument_count != 3) {
        bench_fail("usage: bench_priced MAP QUERIES");
    }
    subject work = subject_load(arguments[1], arguments[2]);
    price_in_patches(&work);
    double *costs = calloc(work.queries.count, sizeof *costs);
    bench_require(costs ? WP_OK : WP_NO_MEMORY);

    wp_index *index = NULL;
    size_t bytes = wp_memory_held_bytes();
    clock_t start = clock();
    bench_require(wp_landmark_index_build(&index, work.space, &work.options.movement,
                                          &(wp_index_budget){3000000000, 512 << 20}));
    printf("build s\t%f\n", (double)(clock() - start) / CLOCKS_PER_SEC);
    printf("MB\t%f\n", (double)(wp_memory_held_bytes() - bytes) / 1e6);

    work.options.algorithm = WP_ALGORITHM_ASTAR;
    subject_time(&work, "astar", answer, costs);
    work.options.algorithm = WP_ALGORITHM_AUTO;
    subject_time(&work, "auto", answer, costs);
    work.options.index = index;
    subject_time(&work, "indexed", answer, costs);
    free(costs);
    return 0;
}
