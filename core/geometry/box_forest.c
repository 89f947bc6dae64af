#include "geometry/box_forest.h"

#include "base/assert.h"

typedef struct item_source {
    const wp_keyed_list *items;
    wp_box_of_item *box_of;
    const void *context;
} item_source;

static wp_box box_at(const void *context, size_t place)
{
    const item_source *source = context;
    return source->box_of(source->context, wp_set_member(source->items, place));
}

static void destroy_tree(void *object)
{
    wp_box_tree_free(&((wp_forest_tree *)object)->boxes);
}

wp_status wp_box_forest_add(wp_box_forest *forest, size_t generation, bool is_edited,
                            const wp_keyed_list *items, wp_box_of_item *box_of, const void *context)
{
    WP_ASSERT(forest->tree_count < WP_MOST_FOREST_TREES);
    wp_forest_tree *tree = wp_ref_create(sizeof *tree, destroy_tree);
    WP_TRY_ALLOC(tree);
    forest->trees[forest->tree_count++] = tree;
    tree->generation = generation;
    if (is_edited) {
        wp_ref_mark_edited(tree);
    }
    item_source source = {items, box_of, context};
    WP_TRY(wp_box_tree_create(&tree->boxes, items->count, box_at, &source));
    for (size_t i = 0; i < items->count; i++) {
        tree->boxes.items[i] = wp_set_member(items, tree->boxes.items[i]);
    }
    wp_ref_add_bytes(tree, wp_box_tree_held_bytes(&tree->boxes));
    return WP_OK;
}

void wp_box_forest_truncate(wp_box_forest *forest, size_t count)
{
    while (forest->tree_count > count) {
        wp_ref_release(forest->trees[--forest->tree_count]);
    }
}

wp_box_forest wp_box_forest_share(const wp_box_forest *forest)
{
    for (size_t i = 0; i < forest->tree_count; i++) {
        wp_ref_retain(forest->trees[i]);
    }
    return *forest;
}

wp_footprint wp_box_forest_footprint(const wp_box_forest *forest)
{
    wp_footprint sum = {0};
    for (size_t i = 0; i < forest->tree_count; i++) {
        wp_footprint_add(&sum, wp_ref_footprint(forest->trees[i]));
    }
    return sum;
}
