#include "map/difference.h"

#include <stdlib.h>

static uint64_t order_of(const wp_run *run)
{
    return (uint64_t)run->terrain << 32 | (uint64_t)run->first.y << 16 | (uint64_t)run->first.x;
}

static int compare_runs(const void *a, const void *b)
{
    return (order_of(a) > order_of(b)) - (order_of(a) < order_of(b));
}

static bool continues(const wp_run *run, const wp_run *next)
{
    return order_of(run) + run->length == order_of(next);
}

static wp_status list_in_tile(wp_runs *runs, const wp_cells *before, const wp_cells *after,
                              size_t tile)
{
    uint32_t changes[WP_TILE_SIDE];
    wp_cells_compare_tile(before, after, tile, changes);
    wp_cell corner = wp_tile_corner(&after->layout, tile);
    size_t first = runs->count;
    for (int32_t y = 0; y < WP_TILE_SIDE; y++) {
        for (uint32_t bits = changes[y]; bits != 0; bits &= bits - 1) {
            wp_cell cell = {corner.x + __builtin_ctz(bits), corner.y + y};
            wp_run run = {cell, 1, *wp_cells_from(after, cell)};
            if (runs->count > first && continues(&WP_LAST(runs), &run)) {
                WP_LAST(runs).length++;
            } else {
                WP_NEED(WP_PUSH(runs, run));
            }
        }
    }
    return WP_OK;
}

/* Appends what must be painted on `before` to make `after`. */
static wp_status list_runs(wp_runs *runs, const wp_cells *before, const wp_cells *after)
{
    size_t first = runs->count;
    WP_EACH_UNSHARED_TILE (tile, before, after) {
        WP_TRY(list_in_tile(runs, before, after, tile));
    }
    if (runs->count == first) {
        return WP_OK;
    }
    qsort(runs->items + first, runs->count - first, sizeof(wp_run), compare_runs);
    size_t last = first;
    for (size_t i = first + 1; i < runs->count; i++) {
        if (continues(&runs->items[last], &runs->items[i])) {
            runs->items[last].length += runs->items[i].length;
        } else {
            runs->items[++last] = runs->items[i];
        }
    }
    runs->count = last + 1;
    return WP_OK;
}

wp_status wp_difference_find(wp_difference *difference, const wp_map *before, const wp_map *after)
{
    WP_TRY(list_runs(&difference->painted, &before->ground, &after->ground));
    return wp_features_compare(&before->features, &after->features, &difference->removed,
                               &difference->added);
}

void wp_difference_free(wp_difference *difference)
{
    WP_ARRAY_FREE(&difference->painted);
    WP_ARRAY_FREE(&difference->removed);
    WP_ARRAY_FREE(&difference->added);
    WP_ARRAY_FREE(&difference->added_nodes);
    WP_ARRAY_FREE(&difference->removed_nodes);
    WP_ARRAY_FREE(&difference->removed_edges);
    WP_ARRAY_FREE(&difference->added_edges);
}

wp_status wp_map_hidden_ground(const wp_map *map, wp_runs *runs)
{
    return list_runs(runs, &map->cells, &map->ground);
}
