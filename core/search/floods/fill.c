#include "search/floods/fill.h"

#include <stdlib.h>

#include "base/assert.h"

static int compare_reaches(const void *first, const void *second)
{
    const wp_reach *a = first;
    const wp_reach *b = second;
    return a->cost != b->cost ? (a->cost > b->cost) - (a->cost < b->cost)
                              : wp_compare_indices(&a->index, &b->index);
}

wp_status wp_fill_list(wp_fill *fill, const wp_flood *flood)
{
    WP_TRY(flood->methods->list(flood, &fill->reaches));
    if (fill->reaches.count > 0) {
        qsort(fill->reaches.items, fill->reaches.count, sizeof(wp_reach), compare_reaches);
    }
    return WP_OK;
}

static wp_status prepare(wp_fill *fill)
{
    size_t count = fill->reaches.count;
    fill->by_index = wp_allocate(count, sizeof *fill->by_index);
    fill->is_found = wp_allocate_zeroed(count, sizeof *fill->is_found);
    WP_TRY_ALLOC(fill->by_index && fill->is_found && WP_RESERVE(&fill->pending, count));
    for (size_t i = 0; i < count; i++) {
        fill->by_index[i] = (wp_keyed){fill->reaches.items[i].index, (uint32_t)i};
    }
    wp_sort_keyed(fill->by_index, count);
    return WP_OK;
}

static int compare_key(const void *index, const void *keyed)
{
    return wp_compare_indices(index, &(uint32_t){(uint32_t)((const wp_keyed *)keyed)->key});
}

static void find(wp_fill *fill, uint32_t place)
{
    fill->is_found[place] = true;
    fill->pending.items[fill->pending.count++] = place;
}

static bool show(const wp_reach *reach, wp_positions *points)
{
    return WP_PUSH(points, (wp_position){reach->point, reach->height});
}

wp_status wp_fill_step(wp_fill *fill, const wp_flood *flood, bool by_stack, wp_observer *observer)
{
    WP_ASSERT(fill->filled_count < fill->reaches.count);
    if (fill->filled_count == 0) {
        WP_TRY(prepare(fill));
    }
    /* The fill starts at the cheapest place. On a network it may have to start again from
     * another. */
    if (fill->first_pending == fill->pending.count) {
        while (fill->is_found[fill->first_unfound]) {
            fill->first_unfound++;
        }
        find(fill, (uint32_t)fill->first_unfound);
    }
    const wp_reach *reach =
        &fill->reaches
             .items[fill->pending.items[by_stack ? --fill->pending.count : fill->first_pending++]];
    fill->filled_count++;
    fill->moves.count = 0;
    WP_TRY_ALLOC(show(reach, &observer->closed));
    WP_TRY(flood->methods->moves(flood, reach->index, &fill->moves));
    for (size_t i = 0; i < fill->moves.count; i++) {
        const wp_keyed *next = bsearch(&fill->moves.items[i], fill->by_index, fill->reaches.count,
                                       sizeof *next, compare_key);
        if (next && !fill->is_found[next->item]) {
            find(fill, next->item);
            WP_TRY_ALLOC(show(&fill->reaches.items[next->item], &observer->opened));
        }
    }
    return WP_OK;
}

void wp_fill_free(wp_fill *fill)
{
    WP_ARRAY_FREE(&fill->reaches);
    wp_free(fill->by_index);
    wp_free(fill->is_found);
    WP_ARRAY_FREE(&fill->pending);
    WP_ARRAY_FREE(&fill->moves);
}
