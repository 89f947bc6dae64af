/* The hub order: which node becomes a hub next.
 *
 * The forest is a sample of shortest-path trees, holding the paths that no hub covers yet. The next
 * hub is the node that the most of those paths pass through. (Delling and others, "Robust Distance
 * Queries on Massive Networks", 2014.) */
#pragma once

#include "search/best_first.h"

/* A tree is a list of these. The root comes first, and parents come before their children. */
typedef struct wp_tree_node {
    wp_node node;
    uint32_t parent; /* a position in the list */
} wp_tree_node;

typedef struct wp_hub_forest {
    size_t node_count;
    size_t count;      /* of the items, which are the nodes of all the trees */
    size_t live_count; /* the items whose path from the root is not yet covered */
    struct wp_forest_item *items;
    struct wp_tally *tallies; /* one for each node of the graph */
    uint32_t *positions;      /* scratch for one tree */
    wp_heap candidates;
} wp_hub_forest;

size_t wp_hub_forest_bytes(size_t node_count, size_t capacity);

/* Makes an empty forest with room for `capacity` items. Destroy it even after a failure. */
wp_status wp_hub_forest_create(wp_hub_forest *forest, size_t node_count, size_t capacity);

void wp_hub_forest_destroy(wp_hub_forest *forest);

void wp_hub_forest_clear(wp_hub_forest *forest);

/* Adds a tree. The forest must have room for it. */
void wp_hub_forest_add(wp_hub_forest *forest, const wp_tree_node *tree, size_t count);

/* Ranks the candidates. Call it after the last wp_hub_forest_add and before any take. */
void wp_hub_forest_rank(wp_hub_forest *forest);

/* Returns the best next hub, and drops the paths through it. Some item must be live. Adds its work
 * to `work`. */
wp_node wp_hub_forest_take(wp_hub_forest *forest, uint64_t *work);
