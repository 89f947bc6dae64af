#include "geometry/box_tree.h"

#include "base/assert.h"
#include "base/containers/sort.h"
#include "geometry/hilbert.h"

static wp_point centre_of(wp_box box)
{
    return wp_between(box.low, box.high, 0.5);
}

static void fill(wp_box_tree *tree, wp_keyed *order, wp_box_of_item *box_of, const void *context)
{
    size_t count = tree->level_starts[1];
    wp_box bounds = WP_EMPTY_BOX;
    for (size_t i = 0; i < count; i++) {
        tree->boxes[i] = box_of(context, i);
        bounds = wp_box_with(bounds, centre_of(tree->boxes[i]));
    }
    for (size_t i = 0; i < count; i++) {
        order[i] = (wp_keyed){wp_hilbert_key(&bounds, centre_of(tree->boxes[i])), (uint32_t)i};
    }
    wp_sort_keyed(order, count);
    for (size_t i = 0; i < count; i++) {
        tree->items[i] = order[i].item;
        tree->boxes[i] = box_of(context, order[i].item);
    }
    for (size_t level = 1; level < tree->level_count; level++) {
        size_t first = tree->level_starts[level - 1];
        for (size_t i = first; i < tree->level_starts[level]; i++) {
            wp_box child = tree->boxes[i];
            wp_box *parent = &tree->boxes[tree->level_starts[level] + (i - first) / WP_TREE_WAYS];
            *parent = (i - first) % WP_TREE_WAYS == 0
                          ? child
                          : wp_box_with(wp_box_with(*parent, child.low), child.high);
        }
    }
}

wp_status wp_box_tree_create(wp_box_tree *tree, size_t count, wp_box_of_item *box_of,
                             const void *context)
{
    *tree = (wp_box_tree){0};
    if (count == 0) {
        return WP_OK;
    }
    size_t total = 0;
    for (size_t level = count;; level = (level + WP_TREE_WAYS - 1) / WP_TREE_WAYS) {
        WP_ASSERT(tree->level_count < WP_TREE_LEVELS);
        tree->level_starts[++tree->level_count] = total += level;
        if (level <= WP_TREE_WAYS) {
            break;
        }
    }
    tree->boxes = wp_allocate(total, sizeof *tree->boxes);
    tree->items = wp_allocate(count, sizeof *tree->items);
    wp_keyed *order = wp_allocate(count, sizeof *order);
    bool has_memory = tree->boxes && tree->items && order;
    if (has_memory) {
        fill(tree, order, box_of, context);
    } else {
        wp_box_tree_free(tree);
    }
    wp_free(order);
    return has_memory ? WP_OK : WP_NO_MEMORY;
}

void wp_box_tree_free(wp_box_tree *tree)
{
    wp_free(tree->boxes);
    wp_free(tree->items);
    *tree = (wp_box_tree){0};
}

size_t wp_box_tree_held_bytes(const wp_box_tree *tree)
{
    return tree->level_starts[tree->level_count] * sizeof(wp_box) +
           tree->level_starts[1] * sizeof(uint32_t);
}
