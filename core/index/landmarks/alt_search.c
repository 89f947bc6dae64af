/* A*, for an estimate that is very good and slow to read.
 *
 * Under it most steps hardly change the priority, and most of the time would go on the heap and on
 * waiting for memory. So a node that is reached just joins a queue, while its heights are fetched.
 * At the front it is expanded if its priority is within a narrow band of the least, and only
 * otherwise goes to the heap. (Compare Björnsson and others, "Fringe Search", 2005.)
 *
 * That order is loose. So a node that gets cheaper is expanded again, and the search ends only when
 * nothing that waits could lead to a cheaper way to the goal. */
#include "index/landmarks/alt_search.h"

#include <stdlib.h>

#include "grid/search/jps.h"
#include "grid/search/steps.h"
#include "search/links/linked_graph.h"

/* As WP_CLEARLY_LESS, once the goal is reached: for a priority, which is rounded more. */
#define WORTH_TRYING (1 - 1e-11)

enum {
    TIE_BITS = 12, /* the last of a priority, which are rounded away */
    BANDS_A_STEP = 64,
    LONGEST_RUN = 16,
    CELLS_A_WORK = 8,
    /* A search that ends within this many expansions is faster if it reads no tables at all. */
    BRIEF_SEARCH = 24,
    /* Between ends that are nearer than this, nearly all do. */
    FEWEST_STEPPED_CELLS = 8,
    FEWEST_JUMPED_CELLS = 128,
};

/* A step, as it is added to the bits of an index that count columns, and to the rest. */
typedef struct stride {
    uint32_t across;
    uint32_t down;
    double length;
} stride;

typedef struct sweep {
    wp_grid_graph grid;
    wp_graph *graph; /* the grid's, with any links */
    wp_edge *edges;
    const wp_landmarks *landmarks;
    const wp_onward *onward; /* may be NULL */
    uint32_t brief_left;     /* expansions until it begins to use those two */

    /* Set when it does. */
    const wp_landmark_distance *goal;
    uint32_t column_bits;
    stride strides[WP_MOST_STEPS];
    double band_width;

    /* The queue is `search->words` from here on. A record is open while its node is in it. */
    size_t front;
    double band_end;
    double ceiling; /* the greatest priority that is of any use */
    bool met_ceiling;
    bool has_arrived;
    /* The node to trace to before the goal: the latest, or for a partial path the nearest. */
    wp_node last;
    double last_distance;
} sweep;

static void begin_guidance(sweep *own)
{
    const wp_move_model *move_model = &own->grid.move_model;
    own->brief_left = 0;
    own->goal = wp_landmarks_heights(own->landmarks, own->graph->goal);
    own->band_width =
        wp_frame_unit(&move_model->grid->frame) * move_model->prices.least / BANDS_A_STEP;
    own->column_bits = wp_column_index(-1) & ((1U << move_model->layout.band_bits) - 1);
    for (int heading = 0; heading < WP_MOST_STEPS; heading++) {
        int bit = wp_move_of_heading(heading);
        wp_cell step = wp_step_of(bit);
        own->strides[heading] =
            (stride){step.x < 0 ? own->column_bits : (uint32_t)step.x,
                     step.y < 0 ? ~own->column_bits : (uint32_t)step.y * WP_TILE_SIDE,
                     move_model->lengths[bit]};
    }
}

WP_INLINE wp_node neighbour(const sweep *own, wp_node node, int heading)
{
    /* Ones in the other's bits pass a carry on. */
    uint32_t columns = own->column_bits;
    return (((node | ~columns) + own->strides[heading].across) & columns) |
           (((node | columns) + own->strides[heading].down) & ~columns);
}

/* The queue must have room. */
WP_INLINE void enqueue(wp_search *search, const sweep *own, wp_node node)
{
    if (own->goal) {
        wp_landmarks_fetch(own->landmarks, node);
    }
    search->words.items[search->words.count++] = node;
}

WP_INLINE bool improves(const wp_nodes *nodes, const wp_record *known, double cost)
{
    return !wp_record_is_seen(nodes, known) | (cost < known->cost * WP_CLEARLY_LESS);
}

/* Takes up to 64 edges. Whether one improves on what is known cannot be predicted, so all are first
 * judged without a branch. */
WP_INLINE wp_status relax(wp_search *search, sweep *own, wp_node node, double cost,
                          const wp_edge *edges, size_t count)
{
    wp_nodes *nodes = &search->nodes;
    uint64_t chosen = 0;
    for (size_t i = 0; i < count; i++) {
        chosen |= (uint64_t)improves(nodes, wp_nodes_at(nodes, edges[i].node), cost + edges[i].cost)
                  << i;
    }
    for (; chosen != 0; chosen &= chosen - 1) {
        const wp_edge *edge = &edges[__builtin_ctzll(chosen)];
        wp_record *record = wp_nodes_write(nodes, edge->node);
        WP_TRY_ALLOC(record);
        if (record->stamp != nodes->stamp) {
            enqueue(search, own, edge->node);
        }
        *record = (wp_record){cost + edge->cost, node, nodes->stamp};
    }
    return WP_OK;
}

/* Takes a step, and goes on while there is no choice of the next, which costs less than to read
 * heights on the way. The queue must have room for one node. */
WP_INLINE wp_status run(wp_search *search, sweep *own, wp_node node, double cost, int heading)
{
    wp_nodes *nodes = &search->nodes;
    for (int count = 1;; count++) {
        wp_node next = neighbour(own, node, heading);
        cost +=
            own->strides[heading].length * wp_move_model_price(&own->grid.move_model, next, true);
        wp_record *record = wp_nodes_write(nodes, next);
        WP_TRY_ALLOC(record);
        if (!improves(nodes, record, cost)) {
            return WP_OK;
        }
        bool is_queued = record->stamp == nodes->stamp;
        uint32_t headings = own->onward[next].after[heading];
        *record = (wp_record){cost, node, nodes->stamp};
        if (is_queued) {
            return WP_OK;
        }
        if ((headings & (headings - 1)) != 0 || count == LONGEST_RUN ||
            next == own->grid.graph.goal) {
            enqueue(search, own, next);
            return WP_OK;
        }
        record->stamp++;
        if (headings == 0) {
            return WP_OK;
        }
        own->grid.graph.extra_work += count % CELLS_A_WORK == 0;
        node = next;
        heading = __builtin_ctz(headings);
    }
}

static void note_if_nearest(const wp_search *search, sweep *own, wp_node node)
{
    double distance = wp_space_distance(search->space, own->graph->point_of(own->graph, node),
                                        search->options.to.point);
    own->last = distance < own->last_distance ? node : own->last;
    own->last_distance = wp_min(distance, own->last_distance);
}

WP_INLINE wp_status expand(wp_search *search, sweep *own, wp_node node, wp_record record)
{
    search->expanded++;
    if (node == own->graph->goal) {
        own->has_arrived = true;
        own->ceiling = record.cost * WORTH_TRYING;
        own->band_end = wp_min(own->band_end, own->ceiling);
        return WP_OK;
    }
    if (search->options.partial) {
        note_if_nearest(search, own, node);
    } else {
        own->last = node;
    }
    if (own->brief_left > 0 && --own->brief_left == 0) {
        begin_guidance(own);
    }
    if (own->goal && own->onward && node != record.parent) {
        WP_TRY_ALLOC(WP_RESERVE(&search->words, WP_MOST_STEPS));
        uint32_t headings = own->onward[node].after[wp_heading_between(record.parent, node)];
        for (; headings != 0; headings &= headings - 1) {
            WP_TRY(run(search, own, node, record.cost, __builtin_ctz(headings)));
        }
        return WP_OK;
    }
    size_t count = own->graph->expand(own->graph, node, record.parent, own->edges);
    WP_TRY_ALLOC(WP_RESERVE(&search->words, count));
    for (size_t i = 0; i < count; i += 64) {
        size_t group = count - i < 64 ? count - i : 64;
        WP_TRY(relax(search, own, node, record.cost, own->edges + i, group));
    }
    return WP_OK;
}

/* Of equal priorities the dearer node comes first, since it is nearer to the goal. This also tells
 * the key of a node's present cost from nearly all of its earlier ones. */
WP_INLINE uint64_t tie_breaker(wp_node node, double cost)
{
    return ~wp_key_of(cost) >> 32 << 32 | node;
}

/* These two set `next` to a node that is to be expanded now, or leave it alone. */

WP_INLINE wp_status take_queued(wp_search *search, sweep *own, wp_node *next)
{
    wp_node node = (wp_node)search->words.items[own->front++];
    wp_record *record = wp_nodes_at(&search->nodes, node);
    record->stamp++;
    double bound = own->goal ? wp_landmarks_bound(own->landmarks, node, own->goal) : 0;
    double plain = own->graph->estimate(own->graph, node);
    double priority = record->cost + wp_max(bound, plain);
    /* Where the plain estimate is best it may well be exact, for a wide stretch of cells. The heap
     * then leads straight through them. */
    if (priority <= own->band_end && plain < bound) {
        *next = node;
    } else if (priority <= own->ceiling) {
        WP_TRY_ALLOC(wp_heap_reserve(&search->open.heap, 1));
        uint64_t rounded = (wp_key_of(priority) + (1 << TIE_BITS) / 2) >> TIE_BITS << TIE_BITS;
        wp_open_add(&search->open, (wp_heap_key)rounded << 64 | tie_breaker(node, record->cost));
    } else {
        own->met_ceiling = true;
    }
    return WP_OK;
}

WP_INLINE void take_least(wp_search *search, sweep *own, wp_node *next)
{
    own->front = search->words.count = 0;
    wp_heap_key key = wp_open_take(&search->open);
    double priority = wp_heap_cost(key);
    wp_node node = (wp_node)key;
    if (key == WP_NO_KEY || priority > own->ceiling) {
        search->outcome = own->has_arrived                       ? WP_FOUND
                          : own->met_ceiling || key != WP_NO_KEY ? WP_OVER_MAX_COST
                                                                 : WP_UNREACHABLE;
    } else if ((uint64_t)key == tie_breaker(node, wp_nodes_at(&search->nodes, node)->cost)) {
        own->band_end = wp_min(priority + own->band_width, own->ceiling);
        *next = node;
    }
}

WP_WIDE static wp_status step(wp_search *search, wp_budget budget)
{
    sweep *own = search->state;
    own->graph->extra_work = 0;
    while (search->outcome == WP_SEARCHING && budget.expansions > 0 &&
           budget.work-- > own->graph->extra_work) {
        wp_node next = WP_NO_NODE;
        if (own->front < search->words.count) {
            WP_TRY(take_queued(search, own, &next));
        } else {
            take_least(search, own, &next);
        }
        if (next != WP_NO_NODE) {
            budget.expansions--;
            WP_TRY(expand(search, own, next, *wp_nodes_at(&search->nodes, next)));
        }
    }
    return WP_OK;
}

static wp_status trace(wp_search *search)
{
    const sweep *own = search->state;
    const wp_graph *graph = own->graph;
    search->chain.count = 0;
    wp_node node = own->has_arrived ? graph->goal : own->last;
    for (; node != graph->start; node = wp_nodes_at(&search->nodes, node)->parent) {
        WP_TRY_ALLOC(WP_PUSH(&search->chain, node));
    }
    WP_TRY_ALLOC(WP_PUSH(&search->chain, node));
    WP_REVERSE(&search->chain);
    return graph->refine(graph, search->chain.items, search->chain.count, &search->path);
}

static wp_status make_graph(sweep *own, wp_search *search)
{
    WP_TRY(wp_grid_graph_init(&own->grid, (const wp_grid *)search->space, search, NULL));
    if (search->algorithm == WP_ALGORITHM_JPS) {
        WP_TRY(wp_grid_use_jumps(&own->grid, &search->arena));
    } else {
        wp_grid_use_canonical_steps(&own->grid);
    }
    own->graph = &own->grid.graph;
    WP_TRY(search->options.movement.offmesh_links ? wp_add_links(search, &own->graph) : WP_OK);
    own->edges = wp_arena_allocate(&search->arena, own->graph->max_degree, sizeof(wp_edge));
    return own->edges ? WP_OK : WP_NO_MEMORY;
}

/* In steps, if they may be diagonal. */
static int32_t span_of(const wp_search *search)
{
    const wp_layout *layout = &((const wp_grid *)search->space)->cells.layout;
    wp_cell from = wp_cell_at(layout, search->start.index);
    wp_cell to = wp_cell_at(layout, search->goal.index);
    return abs(from.x - to.x) > abs(from.y - to.y) ? abs(from.x - to.x) : abs(from.y - to.y);
}

wp_status wp_landmarks_start(const wp_landmarks *landmarks, const wp_onward *onward,
                             wp_search *search)
{
    static const wp_search_ops search_ops = {.step = step, .trace = trace};
    bool jumps = search->algorithm == WP_ALGORITHM_JPS;
    int32_t span = span_of(search);
    if (span < (jumps ? FEWEST_JUMPED_CELLS : FEWEST_STEPPED_CELLS)) {
        return wp_search_go_online(search);
    }
    sweep *own = wp_arena_allocate(&search->arena, 1, sizeof *own);
    WP_TRY_ALLOC(own);
    *own = (sweep){.landmarks = landmarks,
                   .onward = onward,
                   .brief_left = jumps || span < BRIEF_SEARCH ? BRIEF_SEARCH : 1,
                   .last = search->start.index,
                   .last_distance = INFINITY};
    WP_TRY(make_graph(own, search));
    const wp_graph *graph = own->graph;
    search->has_loose_costs = graph->approximate;
    search->optimal = !graph->approximate;
    own->ceiling = graph->approximate ? INFINITY : wp_cost_ceiling(search->options.max_cost);

    search->words.count = search->open.heap.count = 0;
    search->open.held = WP_NO_KEY;
    WP_TRY(wp_nodes_begin(&search->nodes, graph->node_count, graph->sparse));
    wp_record *record = wp_nodes_write(&search->nodes, graph->start);
    WP_TRY_ALLOC(record && WP_RESERVE(&search->words, 1));
    *record = (wp_record){0, graph->start, search->nodes.stamp};
    enqueue(search, own, graph->start);
    search->search_ops = &search_ops;
    search->state = own;
    return WP_OK;
}
