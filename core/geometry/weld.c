#include "geometry/weld.h"

#include <stdlib.h>

typedef struct numbered {
    wp_point point;
    uint32_t index;
} numbered;

static int compare(const void *left, const void *right)
{
    const numbered *a = left;
    const numbered *b = right;
    if (a->point.x != b->point.x) {
        return a->point.x < b->point.x ? -1 : 1;
    }
    if (a->point.y != b->point.y) {
        return a->point.y < b->point.y ? -1 : 1;
    }
    return a->index < b->index ? -1 : 1;
}

uint32_t *wp_first_equals(const wp_points *points)
{
    numbered *order = wp_allocate(points->count, sizeof *order);
    uint32_t *firsts = order ? wp_allocate(points->count, sizeof *firsts) : NULL;
    if (firsts) {
        for (uint32_t i = 0; i < points->count; i++) {
            order[i] = (numbered){points->items[i], i};
        }
        qsort(order, points->count, sizeof *order, compare);
        for (size_t i = 0, first = 0; i < points->count; i++) {
            first = wp_points_equal(order[i].point, order[first].point) ? first : i;
            firsts[order[i].index] = order[first].index;
        }
    }
    wp_free(order);
    return firsts;
}
