#include "mapf/rra_star.h"

enum {
    PAGES_PER_DIRECTORY = 1 << (WP_DIRECTORY_BITS - WP_BLOCK_BITS)
};

/* A node's entry, whose page is made if need be. Returns NULL when memory runs out. */
WP_INLINE uint32_t *entry_of(wp_rra_star *heuristic, wp_arena *arena, wp_node node)
{
    uint32_t ***directory = &heuristic->directories[node >> WP_DIRECTORY_BITS];
    if (!*directory &&
        !(*directory = wp_arena_zeroed(arena, PAGES_PER_DIRECTORY, sizeof **directory))) {
        return NULL;
    }
    uint32_t **page = &(*directory)[(node >> WP_BLOCK_BITS) % PAGES_PER_DIRECTORY];
    if (!*page) {
        *page = wp_arena_allocate(arena, WP_BLOCK_NODES, sizeof **page);
        if (!*page) {
            return NULL;
        }
        memset(*page, 0xFF, WP_BLOCK_NODES * sizeof **page);
    }
    return &(*page)[node % WP_BLOCK_NODES];
}

WP_INLINE wp_status reach(wp_rra_star *heuristic, wp_mapf_graph *graph, wp_node node,
                          uint32_t *entry, uint32_t ticks)
{
    *entry = ticks << 1 | 1;
    __typeof__(*heuristic->open) *open =
        &heuristic
             ->open[(ticks + wp_mapf_graph_estimate(graph, heuristic->start, node)) % WP_LEVELS];
    return WP_ARENA_PUSH(graph->arena, open, node) ? WP_OK : WP_NO_MEMORY;
}

wp_status wp_rra_star_create(wp_rra_star *heuristic, wp_mapf_graph *graph, wp_node start,
                             wp_node goal, int64_t quota)
{
    size_t directory_count = (graph->span >> WP_DIRECTORY_BITS) + 1;
    *heuristic =
        (wp_rra_star){start, goal, wp_arena_zeroed(graph->arena, directory_count, sizeof(void *)),
                      .level = wp_mapf_graph_estimate(graph, start, goal), .quota = quota};
    uint32_t *entry = heuristic->directories ? entry_of(heuristic, graph->arena, goal) : NULL;
    return entry ? reach(heuristic, graph, goal, entry, 0) : WP_NO_MEMORY;
}

WP_INLINE wp_status expand(wp_rra_star *heuristic, wp_mapf_graph *graph, wp_node node,
                           uint32_t *entry)
{
    uint32_t ticks = (*entry >> 1) + 1;
    uint32_t *page = entry - node % WP_BLOCK_NODES;
    WP_TRY(wp_mapf_graph_explore(graph, node));
    const wp_neighbours *adjacent = wp_mapf_node_at(graph, node)->adjacent[WP_BACKWARD];
    for (uint32_t i = 0; i < adjacent->count; i++) {
        wp_node next = adjacent->nodes[i];
        uint32_t *other = (next ^ node) < WP_BLOCK_NODES ? page + next % WP_BLOCK_NODES
                                                         : entry_of(heuristic, graph->arena, next);
        WP_TRY_ALLOC(other);
        if (ticks < *other >> 1) {
            WP_TRY(reach(heuristic, graph, next, other, ticks));
        }
    }
    graph->work += adjacent->count / 16;
    return WP_OK;
}

static bool is_exhausted(const wp_rra_star *heuristic)
{
    size_t count = 0;
    for (size_t i = 0; i < WP_LEVELS; i++) {
        count += heuristic->open[i].count;
    }
    return count == 0;
}

/* Closes a few nodes of this level, or goes on to the next. */
static wp_status search_on(wp_rra_star *heuristic, wp_mapf_graph *graph)
{
    enum {
        NODES_A_STEP = 16
    };
    graph->work += NODES_A_STEP / 4;
    __typeof__(*heuristic->open) *open = &heuristic->open[heuristic->level % WP_LEVELS];
    for (int i = 0; i < NODES_A_STEP && open->count > 0; i++) {
        wp_node node = open->items[--open->count];
        uint32_t *entry = entry_of(heuristic, graph->arena, node);
        WP_TRY_ALLOC(entry);
        if (*entry % 2 == 1) {
            heuristic->quota--;
            --*entry;
            WP_TRY(expand(heuristic, graph, node, entry));
        }
    }
    heuristic->level += open->count == 0;
    return WP_OK;
}

static bool is_settled(const wp_rra_star *heuristic, const wp_mapf_graph *graph, wp_node node)
{
    uint32_t entry = wp_rra_star_entry(heuristic, node);
    return entry % 2 == 0 && (heuristic->quota <= 0 ||
                              heuristic->level > (entry >> 1) + wp_mapf_graph_estimate(
                                                                    graph, heuristic->start, node));
}

wp_status wp_rra_star_settle(wp_rra_star *heuristic, wp_mapf_graph *graph, wp_node node,
                             int64_t most_work, bool *is_done)
{
    *is_done = true;
    /* Past the quota, just expand the node. That leaves the open nodes out of order, but the search
     * is never resumed. */
    if (heuristic->has_reached_start && heuristic->quota <= 0 && !graph->is_directed &&
        wp_rra_star_ticks(heuristic, node) != WP_FAR) {
        uint32_t *entry = entry_of(heuristic, graph->arena, node);
        return entry ? expand(heuristic, graph, node, entry) : WP_NO_MEMORY;
    }
    while (!is_settled(heuristic, graph, node) && !is_exhausted(heuristic)) {
        if (graph->work >= most_work) {
            *is_done = false;
            return WP_OK;
        }
        WP_TRY(search_on(heuristic, graph));
    }
    heuristic->has_reached_start = true;
    return WP_OK;
}
