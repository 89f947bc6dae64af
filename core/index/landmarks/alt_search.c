/* A*, arranged for a heuristic that is very good but slow to read.
 *
 * With such a heuristic most steps hardly change the priority, and plain A* would spend its time on
 * the heap and on waiting for memory. So a node that is reached only joins a queue, while its
 * landmark distances are prefetched. At the front of the queue it is expanded if its priority is
 * within a narrow band of the least, and otherwise goes to the heap. (Compare Björnsson and others,
 * "Fringe Search", 2005.)
 *
 * That order is loose. So a node that gets cheaper is expanded again, and the search ends only when
 * no waiting node could lead to a cheaper path to the goal. */
#include "index/landmarks/alt_search.h"

#include <stdlib.h>

#include "grid/search/jps.h"
#include "grid/search/steps.h"
#include "search/links/linked_graph.h"

/* Once the goal is reached, a priority must be below its cost times this to be tried. It is like
 * WP_CLEARLY_LESS, but allows for the coarser rounding of priorities. */
#define WORTH_TRYING (1 - 1e-11)

enum {
    TIE_BITS = 12, /* the low bits of a priority, which are rounded away */
    BANDS_PER_STEP = 64,
    LONGEST_RUN = 16,
    CELLS_PER_WORK = 8,
    /* A search that ends within this many expansions is faster if it reads no tables at all. */
    BRIEF_SEARCH = 24,
    /* Nearly every search is that brief if its ends are nearer than these. */
    FEWEST_STEPPED_CELLS = 8,
    FEWEST_JUMPED_CELLS = 128,
};

/* A step, as the amounts to add to the column bits of a cell's index and to its other bits. */
typedef struct stride {
    uint32_t across;
    uint32_t down;
    double length;
} stride;

typedef struct alt_search {
    wp_grid_graph grid;
    wp_graph *graph; /* the grid's, with any links */
    wp_edge *edges;
    const wp_landmarks *landmarks;
    const wp_successor_masks *masks; /* may be NULL */
    uint32_t brief_left; /* expansions left until the search begins to use those two tables */

    /* These are set when the search begins to use the tables. */
    const wp_landmark_distance *goal;
    uint32_t column_bits;
    stride strides[WP_MOST_STEPS];
    double band_width;

    /* The queue is in the search's scratch, from `front` up to `back`. A record is open while
     * its node is in the queue. */
    wp_node *queue;
    size_t front;
    size_t back;
    double band_end;
    double ceiling; /* the greatest priority that is of any use */
    bool met_ceiling;
    bool has_arrived;
    /* The node to trace to if the goal is not reached: the latest, or for a partial path the
     * nearest. */
    wp_node last;
    double last_distance;
} alt_search;

static void begin_using_tables(alt_search *alt)
{
    const wp_move_model *move_model = &alt->grid.move_model;
    alt->brief_left = 0;
    alt->goal = wp_landmarks_distances(alt->landmarks, alt->graph->goal);
    alt->band_width =
        wp_frame_unit(&move_model->grid->frame) * move_model->prices.least / BANDS_PER_STEP;
    alt->column_bits = wp_column_index(-1) & ((1U << move_model->layout.band_bits) - 1);
    for (int heading = 0; heading < WP_MOST_STEPS; heading++) {
        int bit = wp_move_of_heading(heading);
        wp_cell step = wp_step_of(bit);
        alt->strides[heading] =
            (stride){step.x < 0 ? alt->column_bits : (uint32_t)step.x,
                     step.y < 0 ? ~alt->column_bits : (uint32_t)step.y * WP_TILE_SIDE,
                     move_model->lengths[bit]};
    }
}

WP_INLINE wp_node neighbour(const alt_search *alt, wp_node node, int heading)
{
    /* Setting the other coordinate's bits to one lets a carry pass through them. */
    uint32_t columns = alt->column_bits;
    return (((node | ~columns) + alt->strides[heading].across) & columns) |
           (((node | columns) + alt->strides[heading].down) & ~columns);
}

WP_INLINE bool reserve_queue(wp_search *search, alt_search *alt, size_t extra)
{
    alt->queue = wp_search_scratch(search, alt->back + extra, sizeof *alt->queue);
    return alt->queue != NULL;
}

/* The queue must have room. */
WP_INLINE void enqueue(alt_search *alt, wp_node node)
{
    if (alt->goal) {
        wp_landmarks_prefetch(alt->landmarks, node);
    }
    alt->queue[alt->back++] = node;
}

WP_INLINE bool improves(const wp_nodes *nodes, const wp_record *known, double cost)
{
    return !wp_record_is_seen(nodes, known) | (cost < known->cost * WP_CLEARLY_LESS);
}

/* Relaxes up to 64 edges. The processor cannot predict whether an edge improves its node, so all
 * are first tested without a branch. */
WP_INLINE wp_status relax(wp_search *search, alt_search *alt, wp_node node, double cost,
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
            enqueue(alt, edge->node);
        }
        *record = (wp_record){cost + edge->cost, node, nodes->stamp};
    }
    return WP_OK;
}

/* Takes a step, and keeps going while there is only one successor, which costs less than reading
 * landmark distances on the way. The queue must have room for one node. */
WP_INLINE wp_status follow_run(wp_search *search, alt_search *alt, wp_node node, double cost,
                               int heading)
{
    wp_nodes *nodes = &search->nodes;
    for (int count = 1;; count++) {
        wp_node next = neighbour(alt, node, heading);
        cost +=
            alt->strides[heading].length * wp_move_model_price(&alt->grid.move_model, next, true);
        wp_record *record = wp_nodes_write(nodes, next);
        WP_TRY_ALLOC(record);
        if (!improves(nodes, record, cost)) {
            return WP_OK;
        }
        bool is_queued = record->stamp == nodes->stamp;
        uint32_t headings = alt->masks[next].after[heading];
        *record = (wp_record){cost, node, nodes->stamp};
        if (is_queued) {
            return WP_OK;
        }
        if ((headings & (headings - 1)) != 0 || count == LONGEST_RUN ||
            next == alt->grid.graph.goal) {
            enqueue(alt, next);
            return WP_OK;
        }
        record->stamp++;
        if (headings == 0) {
            return WP_OK;
        }
        alt->grid.graph.extra_work += count % CELLS_PER_WORK == 0;
        node = next;
        heading = __builtin_ctz(headings);
    }
}

static void note_if_nearest(const wp_search *search, alt_search *alt, wp_node node)
{
    double distance = wp_space_distance(search->space, alt->graph->point_of(alt->graph, node),
                                        search->options.to.point);
    alt->last = distance < alt->last_distance ? node : alt->last;
    alt->last_distance = wp_min(distance, alt->last_distance);
}

WP_INLINE wp_status expand(wp_search *search, alt_search *alt, wp_node node, wp_record record)
{
    search->expanded++;
    if (node == alt->graph->goal) {
        alt->has_arrived = true;
        alt->ceiling = record.cost * WORTH_TRYING;
        alt->band_end = wp_min(alt->band_end, alt->ceiling);
        return WP_OK;
    }
    if (search->options.partial) {
        note_if_nearest(search, alt, node);
    } else {
        alt->last = node;
    }
    if (alt->brief_left > 0 && --alt->brief_left == 0) {
        begin_using_tables(alt);
    }
    if (alt->goal && alt->masks && node != record.parent) {
        WP_TRY_ALLOC(reserve_queue(search, alt, WP_MOST_STEPS));
        uint32_t headings = alt->masks[node].after[wp_heading_between(record.parent, node)];
        for (; headings != 0; headings &= headings - 1) {
            WP_TRY(follow_run(search, alt, node, record.cost, __builtin_ctz(headings)));
        }
        return WP_OK;
    }
    size_t count = alt->graph->expand(alt->graph, node, record.parent, alt->edges);
    WP_TRY_ALLOC(reserve_queue(search, alt, count));
    for (size_t i = 0; i < count; i += 64) {
        size_t group = count - i < 64 ? count - i : 64;
        WP_TRY(relax(search, alt, node, record.cost, alt->edges + i, group));
    }
    return WP_OK;
}

/* Among equal priorities the costlier node comes first, since it is nearer to the goal. The value
 * also tells a node's current key from nearly all of its stale ones. */
WP_INLINE uint64_t tie_breaker(wp_node node, double cost)
{
    return ~wp_key_of(cost) >> 32 << 32 | node;
}

/* This and take_least set `next` to a node that is to be expanded now, or leave it alone. */

WP_INLINE wp_status take_queued(wp_search *search, alt_search *alt, wp_node *next)
{
    wp_node node = alt->queue[alt->front++];
    wp_record *record = wp_nodes_at(&search->nodes, node);
    record->stamp++;
    double bound = alt->goal ? wp_landmarks_bound(alt->landmarks, node, alt->goal) : 0;
    double plain = alt->graph->estimate(alt->graph, node);
    double priority = record->cost + wp_max(bound, plain);
    /* Where the plain heuristic is the better one, it may be exact over a wide stretch of cells.
     * The heap's tie-breaking then leads straight through them. */
    if (priority <= alt->band_end && plain < bound) {
        *next = node;
    } else if (priority <= alt->ceiling) {
        WP_TRY_ALLOC(wp_heap_reserve(&search->open.heap, 1));
        uint64_t rounded = (wp_key_of(priority) + (1 << TIE_BITS) / 2) >> TIE_BITS << TIE_BITS;
        wp_open_add(&search->open, (wp_heap_key)rounded << 64 | tie_breaker(node, record->cost));
    } else {
        alt->met_ceiling = true;
    }
    return WP_OK;
}

WP_INLINE void take_least(wp_search *search, alt_search *alt, wp_node *next)
{
    alt->front = alt->back = 0;
    wp_heap_key key = wp_open_take(&search->open);
    double priority = wp_heap_cost(key);
    wp_node node = (wp_node)key;
    if (key == WP_NO_KEY || priority > alt->ceiling) {
        bool is_cut_off = alt->met_ceiling || key != WP_NO_KEY;
        wp_outcome failure = is_cut_off ? WP_OVER_MAX_COST : WP_UNREACHABLE;
        search->outcome = alt->has_arrived ? WP_FOUND : failure;
    } else if ((uint64_t)key == tie_breaker(node, wp_nodes_at(&search->nodes, node)->cost)) {
        alt->band_end = wp_min(priority + alt->band_width, alt->ceiling);
        *next = node;
    }
}

WP_WIDE static wp_status step(wp_search *search, wp_budget budget)
{
    alt_search *alt = search->state;
    alt->graph->extra_work = 0;
    while (search->outcome == WP_SEARCHING && budget.expansions > 0 &&
           budget.work-- > alt->graph->extra_work) {
        wp_node next = WP_NO_NODE;
        if (alt->front < alt->back) {
            WP_TRY(take_queued(search, alt, &next));
        } else {
            take_least(search, alt, &next);
        }
        if (next != WP_NO_NODE) {
            budget.expansions--;
            WP_TRY(expand(search, alt, next, *wp_nodes_at(&search->nodes, next)));
        }
    }
    return WP_OK;
}

static wp_status trace(wp_search *search)
{
    const alt_search *alt = search->state;
    const wp_graph *graph = alt->graph;
    search->chain.count = 0;
    wp_node node = alt->has_arrived ? graph->goal : alt->last;
    for (; node != graph->start; node = wp_nodes_at(&search->nodes, node)->parent) {
        WP_TRY_ALLOC(WP_PUSH(&search->chain, node));
    }
    WP_TRY_ALLOC(WP_PUSH(&search->chain, node));
    WP_REVERSE(&search->chain);
    return graph->refine(graph, search->chain.items, search->chain.count, &search->path);
}

static wp_status make_graph(alt_search *alt, wp_search *search)
{
    WP_TRY(wp_grid_graph_init(&alt->grid, (const wp_grid *)search->space, search, NULL));
    if (search->algorithm == WP_ALGORITHM_JPS) {
        WP_TRY(wp_grid_use_jumps(&alt->grid, &search->arena));
    } else {
        wp_grid_use_canonical_steps(&alt->grid);
    }
    alt->graph = &alt->grid.graph;
    if (search->options.movement.offmesh_links) {
        WP_TRY(wp_add_links(search, &alt->graph));
    }
    alt->edges = wp_arena_allocate(&search->arena, alt->graph->max_degree, sizeof(wp_edge));
    return alt->edges ? WP_OK : WP_NO_MEMORY;
}

/* The Chebyshev distance between the search's ends, in cells. */
static int32_t span_of(const wp_search *search)
{
    const wp_layout *layout = &((const wp_grid *)search->space)->cells.layout;
    wp_cell from = wp_cell_at(layout, search->start.index);
    wp_cell to = wp_cell_at(layout, search->goal.index);
    return abs(from.x - to.x) > abs(from.y - to.y) ? abs(from.x - to.x) : abs(from.y - to.y);
}

wp_status wp_landmarks_start(const wp_landmarks *landmarks, const wp_successor_masks *masks,
                             wp_search *search)
{
    static const wp_search_ops search_ops = {.step = step, .trace = trace};
    bool jumps = search->algorithm == WP_ALGORITHM_JPS;
    int32_t span = span_of(search);
    if (span < (jumps ? FEWEST_JUMPED_CELLS : FEWEST_STEPPED_CELLS)) {
        return wp_search_go_online(search);
    }
    alt_search *alt = wp_arena_allocate(&search->arena, 1, sizeof *alt);
    WP_TRY_ALLOC(alt);
    *alt = (alt_search){.landmarks = landmarks,
                        .masks = masks,
                        .brief_left = jumps || span < BRIEF_SEARCH ? BRIEF_SEARCH : 1,
                        .last = search->start.index,
                        .last_distance = INFINITY};
    WP_TRY(make_graph(alt, search));
    const wp_graph *graph = alt->graph;
    search->has_loose_costs = graph->approximate;
    search->optimal = !graph->approximate;
    alt->ceiling = graph->approximate ? INFINITY : wp_cost_ceiling(search->options.max_cost);

    search->open.heap.count = 0;
    search->open.held = WP_NO_KEY;
    WP_TRY(wp_nodes_begin(&search->nodes, graph->node_count, graph->sparse));
    wp_record *record = wp_nodes_write(&search->nodes, graph->start);
    WP_TRY_ALLOC(record && reserve_queue(search, alt, 1));
    *record = (wp_record){0, graph->start, search->nodes.stamp};
    enqueue(alt, graph->start);
    search->search_ops = &search_ops;
    search->state = alt;
    return WP_OK;
}
