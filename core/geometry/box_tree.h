/* A static, packed Hilbert R-tree: the items' boxes in Hilbert order, eight to a parent. (Kamel and
 * Faloutsos, "On Packing R-trees", 1993.) A zeroed tree is empty. */
#pragma once

#include "base/compiler.h"
#include "base/status.h"
#include "geometry/point.h"

enum {
    WP_TREE_WAYS = 8,
    WP_TREE_LEVELS = 12
};

typedef struct wp_box_tree {
    wp_box *boxes;   /* the items' boxes, and then each level above */
    uint32_t *items; /* in the order of their boxes */
    size_t level_count;
    size_t level_starts[WP_TREE_LEVELS + 1];
} wp_box_tree;

typedef wp_box wp_box_of_item(const void *context, size_t item);

wp_status wp_box_tree_create(wp_box_tree *tree, size_t count, wp_box_of_item *box_of,
                             const void *context);

void wp_box_tree_free(wp_box_tree *tree);

size_t wp_box_tree_held_bytes(const wp_box_tree *tree);

/* A lower bound, in any measure, on the distance from the query to the items in a box. */
typedef double wp_box_measure(void *context, const wp_box *box);

/* Visits an item, and returns the new limit. A negative limit ends the search. */
typedef double wp_item_visit(void *context, uint32_t item, double limit);

/* Visits each item whose box measures no more than the limit, nearer branches first. */
WP_INLINE void wp_box_tree_search(const wp_box_tree *tree, double limit, wp_box_measure *measure,
                                  wp_item_visit *visit, void *context)
{
    struct {
        double measure;
        uint32_t level;
        uint32_t place;
    } stack[WP_TREE_LEVELS * WP_TREE_WAYS];
    size_t depth = tree->level_count > 0;
    stack[0].measure = stack[0].place = 0;
    stack[0].level = (uint32_t)tree->level_count;
    while (depth > 0) {
        uint32_t level = stack[--depth].level;
        uint32_t place = stack[depth].place;
        if (stack[depth].measure > limit) {
            continue;
        }
        if (level == 0) {
            limit = visit(context, tree->items[place], limit);
            continue;
        }
        const wp_box *boxes = tree->boxes + tree->level_starts[level - 1];
        size_t count = tree->level_starts[level] - tree->level_starts[level - 1];
        size_t base = depth;
        uint32_t first = place * WP_TREE_WAYS;
        double measures[WP_TREE_WAYS];
        uint32_t within = 0;
        for (uint32_t i = 0; i < WP_TREE_WAYS && first + i < count; i++) {
            measures[i] = measure(context, &boxes[first + i]);
            within |= (uint32_t)(measures[i] <= limit) << i;
        }
        for (; within != 0; within &= within - 1) {
            uint32_t i = (uint32_t)__builtin_ctz(within);
            size_t at = depth++;
            for (; at > base && stack[at - 1].measure < measures[i]; at--) {
                stack[at] = stack[at - 1];
            }
            stack[at].measure = measures[i];
            stack[at].level = level - 1;
            stack[at].place = first + i;
        }
    }
}

/* A wp_box_measure for a context that begins with a wp_point: the squared distance from it. */
static inline double wp_measure_from_point(void *context, const wp_box *box)
{
    return wp_box_distance_squared(box, *(const wp_point *)context);
}

/* A wp_box_measure for a context that begins with a wp_box: 0 if the boxes meet, or else 1. */
static inline double wp_measure_overlap(void *context, const wp_box *box)
{
    return !wp_boxes_meet(box, context);
}
