#include "base/containers/sort.h"

#include <stdlib.h>

static int compare(const void *left, const void *right)
{
    const wp_keyed *a = left;
    const wp_keyed *b = right;
    if (a->key != b->key) {
        return a->key < b->key ? -1 : 1;
    }
    return (a->item > b->item) - (a->item < b->item);
}

void wp_sort_keyed(wp_keyed *items, size_t count)
{
    if (count > 1) {
        qsort(items, count, sizeof *items, compare);
    }
}

size_t wp_sort_unique(wp_keyed *items, size_t count)
{
    wp_sort_keyed(items, count);
    size_t kept = 0;
    for (size_t i = 0; i < count; i++) {
        if (kept == 0 || items[i].key != items[kept - 1].key) {
            items[kept++] = items[i];
        }
    }
    return kept;
}

uint32_t *wp_sort_descending(double *values, size_t count)
{
    wp_keyed *order = wp_allocate(count, sizeof *order);
    uint32_t *ranks = order ? wp_allocate(count, sizeof *ranks) : NULL;
    if (ranks) {
        for (size_t i = 0; i < count; i++) {
            order[i] = (wp_keyed){~wp_key_of(values[i]), (uint32_t)i};
        }
        wp_sort_keyed(order, count);
        for (size_t i = 0; i < count; i++) {
            values[i] = wp_value_of(~order[i].key);
            ranks[order[i].item] = (uint32_t)i;
        }
    }
    wp_free(order);
    return ranks;
}

int wp_compare_indices(const void *a, const void *b)
{
    return (*(const uint32_t *)a > *(const uint32_t *)b) -
           (*(const uint32_t *)a < *(const uint32_t *)b);
}
