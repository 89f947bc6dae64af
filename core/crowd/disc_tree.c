#include "crowd/disc_tree.h"

#include "base/assert.h"
#include "base/containers/sort.h"
#include "crowd/vectors.h"

#define ITEM_MASK UINT64_C(0xFFFF)

enum {
    MOST_IN_A_LEAF = 16,
    MOST_DEPTH = 32
};

/* Branch 1 is the root, and the children of branch i are 2i and 2i + 1. All leaves are equally
 * deep. */
typedef struct wp_disc_branch {
    wp_box box; /* of the centres */
    double greatest_radius;
    double border; /* the coordinate that separates its children */
    bool is_split_by_x;
    uint32_t first;
    uint32_t end;
} branch;

wp_status wp_disc_tree_create(wp_disc_tree *tree, size_t count, wp_arena *arena)
{
    WP_ASSERT(count <= ITEM_MASK + 1);
    size_t leaf_count = 1;
    while (leaf_count * MOST_IN_A_LEAF < count) {
        leaf_count *= 2;
    }
    *tree =
        (wp_disc_tree){wp_arena_allocate(arena, count, sizeof(wp_disc)), count,
                       wp_arena_allocate(arena, 2 * leaf_count, sizeof(branch)), 2 * leaf_count};
    return tree->discs && tree->branches ? WP_OK : WP_NO_MEMORY;
}

static double key_of(const wp_disc *disc, bool by_x)
{
    return by_x ? disc->centre.x : disc->centre.y;
}

/* Quickselect: no disc before `middle` is left with a greater key than any from there on. (Hoare,
 * 1961.) */
static void partition_at(wp_disc *discs, ptrdiff_t first, ptrdiff_t middle, ptrdiff_t last,
                         bool by_x)
{
    while (first < last) {
        double pivot = key_of(&discs[middle], by_x);
        ptrdiff_t low = first;
        ptrdiff_t high = last;
        while (low <= high) {
            while (key_of(&discs[low], by_x) < pivot) {
                low++;
            }
            while (key_of(&discs[high], by_x) > pivot) {
                high--;
            }
            if (low <= high) {
                wp_disc held = discs[low];
                discs[low++] = discs[high];
                discs[high--] = held;
            }
        }
        first = high < middle ? low : first;
        last = low > middle ? high : last;
    }
}

void wp_disc_tree_build(wp_disc_tree *tree)
{
    tree->branches[1] = (branch){.end = (uint32_t)tree->count};
    for (size_t i = 1; i < tree->branch_count; i++) {
        branch *node = &tree->branches[i];
        wp_box box = WP_EMPTY_BOX;
        double radius = 0;
        for (uint32_t k = node->first; k < node->end; k++) {
            box = wp_box_with(box, tree->discs[k].centre);
            radius = wp_max(radius, tree->discs[k].radius);
        }
        node->box = box;
        node->greatest_radius = radius;
        if (2 * i < tree->branch_count) {
            uint32_t middle = (node->first + node->end) / 2;
            node->is_split_by_x = box.high.x - box.low.x > box.high.y - box.low.y;
            partition_at(tree->discs, node->first, middle, (ptrdiff_t)node->end - 1,
                         node->is_split_by_x);
            node->border = key_of(&tree->discs[middle], node->is_split_by_x);
            tree->branches[2 * i] = (branch){.first = node->first, .end = middle};
            tree->branches[2 * i + 1] = (branch){.first = middle, .end = node->end};
        }
    }
}

/* Mispredicted branches would take most of a search's time. So each result is one integer, its
 * distance with its item in the low bits, and the results are kept sorted without branches. */
typedef struct nearest_search {
    wp_point point;
    double reach;
    uint64_t finds[WP_MOST_NEIGHBOURS];
} nearest_search;

static double distance_of(uint64_t find)
{
    return wp_value_of(find & ~ITEM_MASK);
}

static void insert_sorted(nearest_search *find, uint64_t found)
{
    for (size_t i = 0; i < WP_MOST_NEIGHBOURS; i++) {
        uint64_t held = find->finds[i];
        find->finds[i] = found < held ? found : held;
        found = found < held ? held : found;
    }
}

static void search_leaf(const wp_disc *discs, size_t count, wp_disc_filter *filter,
                        const void *context, nearest_search *find)
{
    WP_ASSERT(count <= MOST_IN_A_LEAF);
    uint32_t within = 0;
    double squares[MOST_IN_A_LEAF];
    for (size_t i = 0; i < count; i++) {
        wp_point offset = wp_minus(discs[i].centre, find->point);
        double reach = find->reach + discs[i].radius;
        squares[i] = wp_inner(offset, offset);
        within |= (uint32_t)(squares[i] < reach * reach) << i;
    }
    for (; within != 0; within &= within - 1) {
        int i = __builtin_ctz(within);
        if (filter(context, discs[i].item)) {
            double distance = wp_max(sqrt(squares[i]) - discs[i].radius, 0);
            insert_sorted(find, (wp_key_of(distance) & ~ITEM_MASK) | discs[i].item);
        }
    }
    find->reach = wp_min(find->reach, distance_of(find->finds[WP_MOST_NEIGHBOURS - 1]));
}

void wp_disc_tree_search(const wp_disc_tree *tree, wp_point point, wp_disc_filter *filter,
                         const void *context, wp_neighbours *found)
{
    nearest_search find = {point, found->reach};
    for (size_t i = 0; i < WP_MOST_NEIGHBOURS; i++) {
        find.finds[i] = wp_key_of(INFINITY);
    }
    size_t stack[MOST_DEPTH];
    stack[0] = 1;
    /* All discs that cover the point are at distance 0, so a search in a heap of them ends at
     * once. */
    for (size_t depth = 1; depth > 0 && find.reach > 0;) {
        size_t next = stack[--depth];
        const branch *node = &tree->branches[next];
        double reach = find.reach + node->greatest_radius;
        if (wp_box_distance_squared(&node->box, point) >= reach * reach) {
            continue;
        }
        while (2 * next < tree->branch_count) {
            next = 2 * next + ((node->is_split_by_x ? point.x : point.y) >= node->border);
            stack[depth++] = next ^ 1;
            node = &tree->branches[next];
        }
        if (wp_box_distance_squared(&node->box, point) < reach * reach) {
            search_leaf(tree->discs + node->first, node->end - node->first, filter, context, &find);
        }
    }
    found->reach = find.reach;
    found->count = 0;
    for (size_t i = 0; i < WP_MOST_NEIGHBOURS; i++) {
        found->items[i] = (uint32_t)(find.finds[i] & ITEM_MASK);
        found->count += find.finds[i] < wp_key_of(INFINITY);
    }
}
