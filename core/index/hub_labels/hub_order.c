#include "index/hub_labels/hub_order.h"

#include <string.h>

#define NO_TWIG UINT32_MAX

/* Twigs lie in depth-first order, so a subtree is a run of them. */
typedef struct wp_twig {
    wp_node node;
    uint32_t parent;
    uint32_t span;     /* of its subtree */
    uint32_t paths;    /* the live twigs in that; 0 if it is not live itself */
    uint32_t namesake; /* the next twig of the same node */
} twig;

typedef struct wp_tally {
    uint64_t paths; /* the sum over its twigs */
    uint32_t first_twig;
} tally;

size_t wp_hub_forest_bytes(size_t node_count, size_t capacity)
{
    return capacity * sizeof(twig) +
           node_count * (sizeof(tally) + 2 * sizeof(uint32_t) + sizeof(wp_heap_key));
}

wp_status wp_hub_forest_create(wp_hub_forest *forest, size_t node_count, size_t capacity)
{
    *forest = (wp_hub_forest){.node_count = node_count,
                              .twigs = wp_allocate(capacity, sizeof(twig)),
                              .tallies = wp_allocate(node_count, sizeof(tally)),
                              .places = wp_allocate(node_count, 2 * sizeof(uint32_t))};
    WP_TRY_ALLOC(forest->twigs && forest->tallies && forest->places &&
                 wp_heap_reserve(&forest->candidates, node_count));
    return WP_OK;
}

void wp_hub_forest_destroy(wp_hub_forest *forest)
{
    wp_free(forest->twigs);
    wp_free(forest->tallies);
    wp_free(forest->places);
    WP_ARRAY_FREE(&forest->candidates);
}

void wp_hub_forest_clear(wp_hub_forest *forest)
{
    forest->count = forest->live_count = forest->candidates.count = 0;
    for (size_t i = 0; i < forest->node_count; i++) {
        forest->tallies[i] = (tally){.first_twig = NO_TWIG};
    }
}

void wp_hub_forest_add(wp_hub_forest *forest, const wp_branch *tree, size_t count)
{
    uint32_t *places = forest->places;
    uint32_t *spans = places + count;
    memset(spans, 0, count * sizeof *spans);
    for (size_t i = count; i-- > 0;) {
        spans[i]++;
        spans[tree[i].parent] += i > 0 ? spans[i] : 0;
    }
    /* Once a branch has its place, its span becomes the place for its next child. */
    for (size_t i = 0; i < count; i++) {
        uint32_t span = spans[i];
        uint32_t parent = tree[i].parent;
        uint32_t place = i > 0 ? spans[parent] : (uint32_t)forest->count;
        spans[parent] += span;
        spans[i] = place + 1;
        places[i] = place;
        tally *own = &forest->tallies[tree[i].node];
        forest->twigs[place] =
            (twig){tree[i].node, i > 0 ? places[parent] : NO_TWIG, span, span, own->first_twig};
        *own = (tally){own->paths + span, place};
    }
    forest->count += count;
    forest->live_count += count;
}

/* A node near a root is on most of that tree's paths by chance, so its best tree
 * only breaks ties. */
static wp_heap_key key_of(const wp_hub_forest *forest, wp_node node)
{
    tally own = forest->tallies[node];
    uint32_t most = 0;
    for (uint32_t i = own.first_twig; own.paths > 0 && i != NO_TWIG;
         i = forest->twigs[i].namesake) {
        most = forest->twigs[i].paths > most ? forest->twigs[i].paths : most;
    }
    return (wp_heap_key) ~(64 * (own.paths - most) + most) << 64 | node;
}

void wp_hub_forest_rank(wp_hub_forest *forest)
{
    for (wp_node node = 0; node < forest->node_count; node++) {
        if (forest->tallies[node].paths > 0) {
            wp_heap_push(&forest->candidates, key_of(forest, node));
        }
    }
}

/* Drops the paths through a live twig. Returns how many twigs that touched. */
static size_t cut(wp_hub_forest *forest, uint32_t first)
{
    twig *twigs = forest->twigs;
    uint32_t paths = twigs[first].paths;
    size_t touched = paths;
    for (uint32_t i = twigs[first].parent; i != NO_TWIG; i = twigs[i].parent, touched++) {
        twigs[i].paths -= paths;
        forest->tallies[twigs[i].node].paths -= paths;
    }
    for (uint32_t i = first; i < first + twigs[first].span;) {
        if (twigs[i].paths == 0) {
            i += twigs[i].span;
            continue;
        }
        forest->tallies[twigs[i].node].paths -= twigs[i].paths;
        twigs[i++].paths = 0;
    }
    forest->live_count -= paths;
    return touched;
}

wp_node wp_hub_forest_take(wp_hub_forest *forest, uint64_t *work)
{
    /* Keys go stale as paths are dropped, and are put right when they come to the top. */
    wp_heap *candidates = &forest->candidates;
    for (;; *work += 20) {
        wp_heap_key key = key_of(forest, (wp_node)candidates->items[0]);
        if (key <= candidates->items[0]) {
            break;
        }
        wp_heap_replace(candidates, key);
    }
    wp_node node = (wp_node)wp_heap_pop(candidates);
    for (uint32_t i = forest->tallies[node].first_twig; i != NO_TWIG;
         i = forest->twigs[i].namesake) {
        *work += 1 + (forest->twigs[i].paths > 0 ? cut(forest, i) : 0);
    }
    return node;
}
