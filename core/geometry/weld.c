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

/* First in plan view. Then each stands for a point made of its number there and its height. */
uint32_t *wp_first_equal_positions(const wp_positions *positions)
{
    wp_points points = {0};
    if (!WP_RESERVE(&points, positions->count)) {
        return NULL;
    }
    for (; points.count < positions->count; points.count++) {
        points.items[points.count] = positions->items[points.count].point;
    }
    uint32_t *in_plan = wp_first_equals(&points);
    for (size_t i = 0; in_plan && i < points.count; i++) {
        points.items[i] = (wp_point){in_plan[i], positions->items[i].height};
    }
    uint32_t *firsts = in_plan ? wp_first_equals(&points) : NULL;
    wp_free(in_plan);
    WP_ARRAY_FREE(&points);
    return firsts;
}
