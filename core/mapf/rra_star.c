#include "mapf/rra_star.h"

enum {
    PAGES_A_SHELF = 1 << (WP_SHELF_BITS - WP_BLOCK_BITS)
};

/* NULL when memory runs out. */
WP_INLINE uint32_t *entry_of(wp_rra_star *guide, wp_arena *arena, wp_node node)
{
    uint32_t ***shelf = &guide->shelves[node >> WP_SHELF_BITS];
    if (!*shelf && !(*shelf = wp_scratch_zeroed(arena, PAGES_A_SHELF, sizeof **shelf))) {
        return NULL;
    }
    uint32_t **page = &(*shelf)[(node >> WP_BLOCK_BITS) % PAGES_A_SHELF];
    if (!*page) {
        *page = wp_arena_allocate(arena, WP_BLOCK_NODES, sizeof **page);
        if (!*page) {
            return NULL;
        }
        memset(*page, 0xFF, WP_BLOCK_NODES * sizeof **page);
    }
    return &(*page)[node % WP_BLOCK_NODES];
}

WP_INLINE wp_status reach(wp_rra_star *guide, wp_mapf_graph *roads, wp_node node, uint32_t *entry,
                          uint32_t ticks)
{
    *entry = ticks << 1 | 1;
    __typeof__(*guide->open) *open =
        &guide->open[(ticks + wp_mapf_graph_estimate(roads, guide->start, node)) % WP_LEVELS];
    return WP_SCRATCH_PUSH(roads->arena, open, node) ? WP_OK : WP_NO_MEMORY;
}

wp_status wp_rra_star_create(wp_rra_star *guide, wp_mapf_graph *roads, wp_node start, wp_node goal,
                             int64_t quota)
{
    size_t shelf_count = (roads->span >> WP_SHELF_BITS) + 1;
    *guide =
        (wp_rra_star){start, goal, wp_scratch_zeroed(roads->arena, shelf_count, sizeof(void *)),
                      .level = wp_mapf_graph_estimate(roads, start, goal), .quota = quota};
    uint32_t *entry = guide->shelves ? entry_of(guide, roads->arena, goal) : NULL;
    return entry ? reach(guide, roads, goal, entry, 0) : WP_NO_MEMORY;
}

WP_INLINE wp_status expand(wp_rra_star *guide, wp_mapf_graph *roads, wp_node node, uint32_t *entry)
{
    uint32_t ticks = (*entry >> 1) + 1;
    uint32_t *page = entry - node % WP_BLOCK_NODES;
    WP_TRY(wp_mapf_graph_explore(roads, node));
    const wp_ways *ways = wp_junction_at(roads, node)->ways[WP_BACKWARD];
    for (uint32_t i = 0; i < ways->count; i++) {
        wp_node next = ways->nodes[i];
        uint32_t *other = (next ^ node) < WP_BLOCK_NODES ? page + next % WP_BLOCK_NODES
                                                         : entry_of(guide, roads->arena, next);
        WP_TRY_ALLOC(other);
        WP_TRY(ticks < *other >> 1 ? reach(guide, roads, next, other, ticks) : WP_OK);
    }
    roads->work += ways->count / 16;
    return WP_OK;
}

static bool is_exhausted(const wp_rra_star *guide)
{
    size_t count = 0;
    for (size_t i = 0; i < WP_LEVELS; i++) {
        count += guide->open[i].count;
    }
    return count == 0;
}

/* Closes a few nodes of this level, or goes on to the next. */
static wp_status search_on(wp_rra_star *guide, wp_mapf_graph *roads)
{
    enum {
        NODES_A_STEP = 16
    };
    roads->work += NODES_A_STEP / 4;
    __typeof__(*guide->open) *open = &guide->open[guide->level % WP_LEVELS];
    for (int i = 0; i < NODES_A_STEP && open->count > 0; i++) {
        wp_node node = open->items[--open->count];
        uint32_t *entry = entry_of(guide, roads->arena, node);
        WP_TRY_ALLOC(entry);
        if (*entry % 2 == 1) {
            guide->quota--;
            --*entry;
            WP_TRY(expand(guide, roads, node, entry));
        }
    }
    guide->level += open->count == 0;
    return WP_OK;
}

static bool is_settled(const wp_rra_star *guide, const wp_mapf_graph *roads, wp_node node)
{
    uint32_t entry = wp_rra_star_entry(guide, node);
    return entry % 2 == 0 &&
           (guide->quota <= 0 ||
            guide->level > (entry >> 1) + wp_mapf_graph_estimate(roads, guide->start, node));
}

wp_status wp_rra_star_settle(wp_rra_star *guide, wp_mapf_graph *roads, wp_node node,
                             int64_t most_work, bool *is_done)
{
    *is_done = true;
    /* This leaves the open nodes out of order, but the search is never taken up again. */
    if (guide->has_reached_start && guide->quota <= 0 && !roads->is_directed &&
        wp_rra_star_ticks(guide, node) != WP_FAR) {
        uint32_t *entry = entry_of(guide, roads->arena, node);
        return entry ? expand(guide, roads, node, entry) : WP_NO_MEMORY;
    }
    while (!is_settled(guide, roads, node) && !is_exhausted(guide)) {
        if (roads->work >= most_work) {
            *is_done = false;
            return WP_OK;
        }
        WP_TRY(search_on(guide, roads));
    }
    guide->has_reached_start = true;
    return WP_OK;
}
