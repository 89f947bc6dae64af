#include "graph/node_index.h"

#include "geometry/box_tree.h"

enum {
    MOST_LOOSE_NODES = 32
};

/* A reference-counted object. It may hold nodes that have since been removed. */
typedef struct wp_node_tree {
    size_t end; /* of its range, which begins where that of the tree before it ends */
    wp_box_tree boxes;
} node_tree;

static size_t end_of(const wp_node_index *index, size_t tree_count)
{
    return tree_count > 0 ? index->trees[tree_count - 1]->end : 0;
}

/* How many trees stay as they are when a new one is made. */
static size_t kept_count(const wp_node_index *index, size_t span)
{
    size_t kept = index->tree_count;
    while (kept > 0 &&
           end_of(index, kept) - end_of(index, kept - 1) <= 2 * (span - end_of(index, kept))) {
        kept--;
    }
    return kept;
}

size_t wp_node_index_backlog(const wp_node_index *index, size_t span)
{
    return span - end_of(index, index->tree_count) > MOST_LOOSE_NODES
               ? span - end_of(index, kept_count(index, span))
               : 0;
}

static void end_tree(void *piece)
{
    wp_box_tree_free(&((node_tree *)piece)->boxes);
}

typedef struct planting {
    const wp_node_pages *pages;
    uint32_t *nodes;
} planting;

static wp_box box_of(const void *context, size_t item)
{
    const planting *work = context;
    wp_point point = wp_node_point(work->pages, work->nodes[item]);
    return (wp_box){point, point};
}

static wp_status plant(node_tree *tree, const wp_node_pages *pages, size_t first)
{
    planting work = {pages, wp_allocate(tree->end - first, sizeof(uint32_t))};
    WP_TRY_ALLOC(work.nodes);
    size_t count = 0;
    for (size_t node = first; node < tree->end; node++) {
        work.nodes[count] = (uint32_t)node;
        count += wp_node_exists(pages, node);
    }
    wp_status status = wp_box_tree_create(&tree->boxes, count, box_of, &work);
    for (size_t i = 0; status == WP_OK && i < count; i++) {
        tree->boxes.items[i] = work.nodes[tree->boxes.items[i]];
    }
    wp_ref_add_bytes(tree, wp_box_tree_held_bytes(&tree->boxes));
    wp_free(work.nodes);
    return status;
}

static void keep_only(wp_node_index *index, size_t count)
{
    while (index->tree_count > count) {
        wp_ref_release(index->trees[--index->tree_count]);
    }
}

wp_status wp_node_index_extend(wp_node_index *index, const wp_node_pages *pages, size_t span)
{
    size_t backlog = wp_node_index_backlog(index, span);
    if (backlog == 0) {
        return WP_OK;
    }
    node_tree *tree = wp_ref_create(sizeof *tree, end_tree);
    WP_TRY_ALLOC(tree);
    if (wp_blocks_footprint(pages).edited_bytes > 0) {
        wp_ref_mark_edited(tree);
    }
    tree->end = span;
    keep_only(index, kept_count(index, span));
    index->trees[index->tree_count++] = tree;
    return plant(tree, pages, span - backlog);
}

typedef struct finding {
    wp_point point; /* first, for wp_measure_from_point */
    const wp_node_pages *pages;
    double limit;
    wp_node_visit *visit;
    void *context;
} finding;

/* Squaring must not lose a node that ties. */
static double limit_of(double distance)
{
    return distance * distance * (1 + 1e-12);
}

static double look_at(void *context, uint32_t node, double limit)
{
    finding *find = context;
    find->limit =
        wp_node_exists(find->pages, node) ? limit_of(find->visit(find->context, node)) : limit;
    return find->limit;
}

void wp_node_index_search(const wp_node_index *index, const wp_node_pages *pages, size_t span,
                          wp_point point, double distance, wp_node_visit *visit, void *context)
{
    finding find = {point, pages, limit_of(distance), visit, context};
    for (size_t i = 0; i < index->tree_count; i++) {
        wp_box_tree_search(&index->trees[i]->boxes, find.limit, wp_measure_from_point, look_at,
                           &find);
    }
    for (size_t node = end_of(index, index->tree_count); node < span; node++) {
        look_at(&find, (uint32_t)node, find.limit);
    }
}

wp_node_index wp_node_index_share(const wp_node_index *index)
{
    for (size_t i = 0; i < index->tree_count; i++) {
        wp_ref_retain(index->trees[i]);
    }
    return *index;
}

wp_footprint wp_node_index_footprint(const wp_node_index *index)
{
    wp_footprint sum = {0};
    for (size_t i = 0; i < index->tree_count; i++) {
        wp_footprint_add(&sum, wp_ref_footprint(index->trees[i]));
    }
    return sum;
}

void wp_node_index_destroy(wp_node_index *index)
{
    keep_only(index, 0);
}
