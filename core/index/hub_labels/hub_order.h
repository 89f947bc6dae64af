/* A sample of the cheapest paths that no hub covers yet, as trees. The next hub should be the node
 * that most of them pass through. (Delling and others, "Robust Distance Queries on Massive
 * Networks", 2014.) */
#pragma once

#include "search/best_first.h"

/* A node of a tree. A tree is a list of these that begins with its root,
 * parents before children. */
typedef struct wp_branch {
    wp_node node;
    uint32_t parent; /* a place in the list */
} wp_branch;

typedef struct wp_hub_forest {
    size_t node_count;
    size_t count;      /* of the twigs: the nodes of all its trees */
    size_t live_count; /* those whose path from the root is still not covered */
    struct wp_twig *twigs;
    struct wp_tally *tallies; /* one a node */
    uint32_t *places;         /* scratch for one tree */
    wp_heap candidates;
} wp_hub_forest;

size_t wp_hub_forest_bytes(size_t node_count, size_t capacity);

/* An empty forest with room for `capacity` twigs. Destroy it even after a failure. */
wp_status wp_hub_forest_create(wp_hub_forest *forest, size_t node_count, size_t capacity);

void wp_hub_forest_destroy(wp_hub_forest *forest);

void wp_hub_forest_clear(wp_hub_forest *forest);

/* There must be room. */
void wp_hub_forest_add(wp_hub_forest *forest, const wp_branch *tree, size_t count);

/* Call it between adding and taking. */
void wp_hub_forest_rank(wp_hub_forest *forest);

/* The best next hub, whose paths it then drops. Some twig must be live. Adds to `work`. */
wp_node wp_hub_forest_take(wp_hub_forest *forest, uint64_t *work);
