/* Scattered walls, and the caves that a cellular automaton smooths them into. */
#include <string.h>

#include "base/containers/union_find.h"
#include "base/random.h"
#include "generate/generate.h"

enum {
    ROUNDS = 4,
    MAJORITY = 5 /* of a cell and its eight neighbours */
};

_Static_assert(WP_TERRAIN_OPEN == 0 && WP_TERRAIN_WALL == 1, "cells are summed to count walls");

void wp_generate_scatter(const wp_generation *plan, wp_terrain *cells)
{
    wp_random random = {plan->seed};
    for (size_t i = 0; i < (size_t)plan->width * (size_t)plan->height; i++) {
        cells[i] = wp_random_fraction(&random) < plan->density ? WP_TERRAIN_WALL : WP_TERRAIN_OPEN;
    }
}

static void add_border(wp_terrain *cells, size_t width, size_t height)
{
    for (size_t x = 0; x < width; x++) {
        cells[x] = cells[(height - 1) * width + x] = WP_TERRAIN_WALL;
    }
    for (size_t y = 0; y < height; y++) {
        cells[y * width] = cells[y * width + width - 1] = WP_TERRAIN_WALL;
    }
}

/* One round of the automaton: each cell inside the border takes the majority of its 3 x 3
 * neighbourhood. `rows` is scratch for two rows. */
static void smooth_once(wp_terrain *cells, size_t width, size_t height, wp_terrain *rows)
{
    wp_terrain *above = memcpy(rows, cells, width * sizeof *cells);
    wp_terrain *sums = rows + width;
    for (size_t y = 1; y + 1 < height; y++) {
        wp_terrain *row = cells + y * width;
        for (size_t x = 0; x < width; x++) {
            sums[x] = (wp_terrain)(above[x] + row[x] + row[x + width]);
            above[x] = row[x];
        }
        for (size_t x = 1; x + 1 < width; x++) {
            row[x] = sums[x - 1] + sums[x] + sums[x + 1] >= MAJORITY;
        }
    }
}

/* Numbers the 4-connected areas of open cells, by union-find. Every wall gets the number 0. */
static uint32_t number_areas(const wp_terrain *cells, uint32_t width, uint32_t count,
                             uint32_t *areas)
{
    for (uint32_t i = 0; i < count; i++) {
        if (cells[i] == WP_TERRAIN_WALL) {
            areas[i] = 0;
            continue;
        }
        areas[i] = cells[i - 1] == WP_TERRAIN_OPEN ? i - 1 : i;
        if (cells[i - width] == WP_TERRAIN_OPEN) {
            wp_union_find_unite(areas, i, i - width);
        }
    }
    return wp_union_find_number(areas, count);
}

/* Fills in every area except the largest. Of equal areas it keeps the first. */
static wp_status keep_largest(wp_terrain *cells, uint32_t width, uint32_t count)
{
    uint32_t *areas = wp_allocate(count, sizeof *areas);
    WP_TRY_ALLOC(areas);
    uint32_t area_count = number_areas(cells, width, count, areas);
    uint32_t *sizes = wp_allocate_zeroed(area_count, sizeof *sizes);
    if (!sizes) {
        wp_free(areas);
        return WP_NO_MEMORY;
    }
    for (uint32_t i = 0; i < count; i++) {
        sizes[areas[i]] += cells[i] == WP_TERRAIN_OPEN;
    }
    uint32_t largest = 0;
    for (uint32_t area = 1; area < area_count; area++) {
        largest = sizes[area] > sizes[largest] ? area : largest;
    }
    for (uint32_t i = 0; i < count; i++) {
        cells[i] = areas[i] == largest ? cells[i] : WP_TERRAIN_WALL;
    }
    wp_free(sizes);
    wp_free(areas);
    return WP_OK;
}

wp_status wp_generate_caves(const wp_generation *plan, wp_terrain *cells)
{
    size_t width = (size_t)plan->width;
    size_t height = (size_t)plan->height;
    wp_terrain *rows = wp_allocate(2 * width, sizeof *rows);
    WP_TRY_ALLOC(rows);
    wp_generate_scatter(plan, cells);
    add_border(cells, width, height);
    for (int round = 0; round < ROUNDS; round++) {
        smooth_once(cells, width, height, rows);
    }
    wp_free(rows);
    WP_TRY(wp_cancel_poll(plan->cancel));
    return keep_largest(cells, (uint32_t)width, (uint32_t)(width * height));
}
