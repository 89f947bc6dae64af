/* A spatial index that can grow, made of box trees that cannot: the logarithmic method. (Bentley
 * and Saxe, "Decomposable Searching Problems", 1980.)
 *
 * New items become a new tree, together with the items of the newest trees that are not much
 * larger. So there are few trees, and each item is sorted again only a few times. A tree never
 * changes, and versions share it. The owner decides which trees to merge, and skips the items that
 * have been removed since their tree was built. A zeroed forest is empty. */
#pragma once

#include "base/containers/sort.h"
#include "base/ref.h"
#include "geometry/box_tree.h"

enum {
    WP_MOST_FOREST_TREES = 32
};

/* A reference-counted object. */
typedef struct wp_forest_tree {
    wp_box_tree boxes;
    size_t generation; /* the owner's count of its changes when the tree was built */
} wp_forest_tree;

typedef struct wp_box_forest {
    size_t tree_count;
    const wp_forest_tree *trees[WP_MOST_FOREST_TREES]; /* the oldest first */
} wp_box_forest;

/* Adds a tree whose items are the keys of `items`. `box_of` is called with those keys. The forest
 * must have room, and after a failure it can only be destroyed. */
wp_status wp_box_forest_add(wp_box_forest *forest, size_t generation, bool is_edited,
                            const wp_keyed_list *items, wp_box_of_item *box_of,
                            const void *context);

/* Releases all but the oldest `count` trees. With 0, that destroys the forest. */
void wp_box_forest_truncate(wp_box_forest *forest, size_t count);

/* Returns a copy that shares the trees. */
wp_box_forest wp_box_forest_share(const wp_box_forest *forest);

wp_footprint wp_box_forest_footprint(const wp_box_forest *forest);
