/* Jump point search on bit rows.
 *
 * A canonical path (see moves.h) turns only beside the corner of a wall. So instead of queueing
 * every cell, a node *scans* along its row or column for the next such corner, 56 cells at a
 * time, and *sweeps* diagonally, scanning both ways from each cell that it passes. The cells of
 * a sweep are never queued: an edge is a sweep and then a scan. (Harabor and Grastien,
 * "Improving Jump Point Search", 2014.) With no diagonals, vertical moves are the sweeps.
 *
 * A sweep makes a node after LONGEST_SWEEP cells. That bounds the time of one expansion, and on
 * open ground it lets the heuristic decide whether the rest of the sweep is ever needed.
 *
 * Targets and the ends of links are *marks*, which neither a scan nor a sweep passes. */
#include "grid/search/jps.h"

#include <stdlib.h>

#include "base/containers/sort.h"
#include "grid/corners.h"

enum {
    LONGEST_SWEEP = 32,
    MOST_JUMPS = 4 * (2 * LONGEST_SWEEP + 1) + 4,
    SCAN_BYTES = 7,    /* how far a scan moves on; it keeps one byte of what it has seen */
    LOADS_PER_WORK = 8 /* this many rounds of a scan take about as long as an expansion */
};

/* The jump points found from one node. */
typedef struct jumps {
    const wp_bit_rows *rows;
    const wp_bit_rows *columns;
    wp_cell goal;
    const wp_grid_graph *marked; /* NULL unless it has marks */
    size_t loads;
    size_t count;
    wp_cell *found;
} jumps;

typedef struct stop {
    int32_t at;   /* along the line */
    bool is_jump; /* or else the scan met a wall */
} stop;

/* Scans `line` from the cell after `from`, towards greater cells if `step` is 1. */
WP_INLINE stop scan_line(jumps *out, const wp_bit_rows *lines, int32_t line, int32_t from, int step,
                         wp_diagonal rule)
{
    const uint8_t *before = wp_bit_row(lines, line - 1);
    const uint8_t *middle = wp_bit_row(lines, line);
    const uint8_t *after = wp_bit_row(lines, line + 1);
    size_t bit = (size_t)from + WP_BIT_ROW_MARGIN;
    size_t byte = step > 0 ? bit / 8 : bit / 8 - SCAN_BYTES;
    /* The two end bits of a word each lack a neighbour, and are left to other rounds. */
    const uint64_t inner = ~UINT64_C(0) >> 1 & ~UINT64_C(1);
    uint64_t wanted = inner & (step > 0 ? ~UINT64_C(1) << bit % 8 : ~UINT64_C(0) >> (8 - bit % 8));
    for (;;) {
        uint64_t a = wp_load_bits(before, byte);
        uint64_t b = wp_load_bits(after, byte);
        uint64_t open = wp_load_bits(middle, byte);
        uint64_t turns =
            step > 0 ? wp_corners(a, a << 1, a >> 1, rule) | wp_corners(b, b << 1, b >> 1, rule)
                     : wp_corners(a, a >> 1, a << 1, rule) | wp_corners(b, b >> 1, b << 1, rule);
        uint64_t stops = (turns | ~open) & wanted;
        if (stops != 0) {
            int first = step > 0 ? __builtin_ctzll(stops) : 63 - __builtin_clzll(stops);
            return (stop){(int32_t)(byte * 8) + first - WP_BIT_ROW_MARGIN, open >> first & 1};
        }
        byte = step > 0 ? byte + SCAN_BYTES : byte - SCAN_BYTES;
        wanted = inner;
        out->loads++;
    }
}

/* Marks are in order, so those of a line are together. */
WP_INLINE uint32_t mark_of(int32_t line, int32_t at)
{
    return (uint32_t)line * 2 * WP_MAX_GRID_SIDE + (uint32_t)at;
}

/* How far the next mark lies from a cell, along its line. If the line has none, the distance
 * leads off the map. */
static int64_t distance_to_mark(const wp_grid_graph *graph, bool vertical, uint32_t from, int step)
{
    const uint32_t *marks = graph->marks[vertical];
    size_t place = 0;
    WP_LOWER_BOUND(place, graph->mark_count, marks[place] < (uint64_t)from + (step > 0));
    if (step < 0) {
        place--; /* which wraps past the count if there is no mark before */
    }
    return place < graph->mark_count ? ((int64_t)marks[place] - from) * step : INT64_MAX;
}

WP_INLINE bool must_stop_at(const jumps *out, wp_cell cell)
{
    uint32_t mark = mark_of(cell.y, cell.x);
    return (cell.x == out->goal.x && cell.y == out->goal.y) ||
           (out->marked && bsearch(&mark, out->marked->marks[0], out->marked->mark_count,
                                   sizeof mark, wp_compare_indices));
}

/* Scans from `cell` along its row, or its column if `vertical`, and notes what it finds. */
WP_INLINE void scan(jumps *out, wp_cell cell, bool vertical, int step, wp_diagonal rule)
{
    int32_t line = vertical ? cell.x : cell.y;
    int32_t from = vertical ? cell.y : cell.x;
    stop end = scan_line(out, vertical ? out->columns : out->rows, line, from, step, rule);
    if (line == (vertical ? out->goal.x : out->goal.y)) {
        int32_t goal = vertical ? out->goal.y : out->goal.x;
        if ((goal - from) * step > 0 && (end.at - goal) * step >= 0) {
            end = (stop){goal, true};
        }
    }
    if (out->marked) {
        int64_t distance = distance_to_mark(out->marked, vertical, mark_of(line, from), step);
        if (distance < abs(end.at - from)) {
            end = (stop){from + (int32_t)distance * step, true};
        }
        out->loads++;
    }
    out->found[out->count] = vertical ? (wp_cell){line, end.at} : (wp_cell){end.at, line};
    out->count += end.is_jump;
}

/* The first step is known to be legal. */
WP_INLINE void sweep(jumps *out, wp_cell cell, int dx, int dy, wp_diagonal rule)
{
    int steps = 0;
    do {
        cell = (wp_cell){cell.x + dx, cell.y + dy};
        if (++steps > LONGEST_SWEEP || must_stop_at(out, cell) ||
            (rule >= WP_DIAGONAL_ONE_CORNER && wp_rounds_corner(out->rows, cell, dx, dy))) {
            out->found[out->count++] = cell;
            break;
        }
        if (rule == WP_DIAGONAL_NEVER) {
            scan(out, cell, false, 1, rule);
            scan(out, cell, false, -1, rule);
        } else {
            scan(out, cell, false, dx, rule);
            scan(out, cell, true, dy, rule);
        }
    } while (wp_can_step(out->rows, cell, dx, dy, rule));
    out->loads += 2 * (size_t)steps;
}

/* Each case has its direction as a constant, so each scan compiles to a few instructions. */
WP_INLINE void jump(jumps *out, wp_cell cell, int bit, wp_diagonal rule)
{
    switch (bit - WP_MOVE_MIDDLE) {
    case -1:
        scan(out, cell, false, -1, rule);
        break;
    case 1:
        scan(out, cell, false, 1, rule);
        break;
    case -4:
        rule == WP_DIAGONAL_NEVER ? sweep(out, cell, 0, -1, rule) : scan(out, cell, true, -1, rule);
        break;
    case 4:
        rule == WP_DIAGONAL_NEVER ? sweep(out, cell, 0, 1, rule) : scan(out, cell, true, 1, rule);
        break;
    case -4 - 1:
        sweep(out, cell, -1, -1, rule);
        break;
    case -4 + 1:
        sweep(out, cell, 1, -1, rule);
        break;
    case 4 - 1:
        sweep(out, cell, -1, 1, rule);
        break;
    default:
        sweep(out, cell, 1, 1, rule);
    }
}

WP_INLINE bool is_open_between(const wp_bit_rows *lines, int32_t line, int32_t a, int32_t b)
{
    int32_t last = a > b ? a : b;
    return wp_bit_row_find(wp_bit_row(lines, line), a + b - last, last + 1, false) > last;
}

/* Whether the canonical way from `cell` to the goal is clear. In a game it often is, and then
 * nothing need be scanned. */
WP_INLINE bool sees_goal(jumps *out, wp_cell cell, wp_diagonal rule)
{
    wp_cell goal = out->goal;
    int dx = wp_sign(goal.x - cell.x);
    int dy = wp_sign(goal.y - cell.y);
    for (; rule != WP_DIAGONAL_NEVER && cell.x != goal.x && cell.y != goal.y; out->loads++) {
        if (!wp_can_step(out->rows, cell, dx, dy, rule)) {
            return false;
        }
        cell = (wp_cell){cell.x + dx, cell.y + dy};
    }
    return is_open_between(out->columns, cell.x, cell.y, goal.y) &&
           is_open_between(out->rows, goal.y, cell.x, goal.x);
}

/* The last step of the edge between two nodes: that of its scan, if it has one. */
WP_INLINE wp_cell last_step(wp_cell from, wp_cell to, wp_diagonal rule)
{
    int32_t across = abs(to.x - from.x);
    int32_t down = abs(to.y - from.y);
    bool moves_across = rule == WP_DIAGONAL_NEVER || across >= down;
    bool moves_down = rule == WP_DIAGONAL_NEVER ? across == 0 : down >= across;
    return (wp_cell){wp_sign(to.x - from.x) * moves_across, wp_sign(to.y - from.y) * moves_down};
}

WP_INLINE size_t expand(wp_graph *base, wp_node node, wp_node parent, wp_edge *edges,
                        wp_diagonal rule, bool is_plain)
{
    wp_grid_graph *graph = (wp_grid_graph *)base;
    const wp_grid *grid = graph->grid;
    wp_cell cell = wp_cell_at(&graph->move_model.layout, node);
    wp_cell found[MOST_JUMPS + 1];
    jumps out = {.rows = &grid->rows,
                 .columns = &grid->columns,
                 .goal = graph->goal,
                 .marked = !is_plain && graph->mark_count > 0 ? graph : NULL,
                 .found = found};
    if (node == parent && (is_plain || (!out.marked && !graph->targets)) &&
        sees_goal(&out, cell, rule)) {
        found[out.count++] = out.goal;
    } else {
        wp_cell last = last_step(wp_cell_at(&graph->move_model.layout, parent), cell, rule);
        wp_moves open = wp_open_around(&grid->rows, cell);
        wp_moves moves = wp_legal_moves(open, rule) & wp_canonical_moves(open, rule, last);
        for (; moves != 0; moves &= moves - 1) {
            jump(&out, cell, __builtin_ctz(moves), rule);
        }
    }
    base->extra_work += (int64_t)(out.loads / LOADS_PER_WORK);
    if (!is_plain) {
        wp_grid_graph_count_work(graph);
    }

    const wp_move_model *move_model = &graph->move_model;
    double rate = move_model->prices.least * grid->frame.cell_size.x;
    double aspect = is_plain ? 1 : graph->heuristic.aspect;
    double diagonal = rule == WP_DIAGONAL_NEVER ? 1 + aspect : move_model->diagonal;
    for (size_t i = 0; i < out.count; i++) {
        int32_t across = abs(found[i].x - cell.x);
        int32_t down = abs(found[i].y - cell.y);
        int32_t shorter = across < down ? across : down;
        double straight = across < down ? aspect : 1;
        double length = straight * (across + down - shorter) + (diagonal - straight) * shorter;
        edges[i] = (wp_edge){wp_cell_index(&move_model->layout, found[i]), length * rate};
    }
    return out.count;
}

#define EXPAND_FOR(name, rule)                                                                     \
    WP_WIDE static size_t name(wp_graph *graph, wp_node node, wp_node parent, wp_edge *edges)      \
    {                                                                                              \
        return expand(graph, node, parent, edges, rule, true);                                     \
    }

EXPAND_FOR(expand_never, WP_DIAGONAL_NEVER)
EXPAND_FOR(expand_no_corners, WP_DIAGONAL_NO_CORNERS)
EXPAND_FOR(expand_one_corner, WP_DIAGONAL_ONE_CORNER)
EXPAND_FOR(expand_always, WP_DIAGONAL_ALWAYS)

/* The general case: there are marks, or the cells are oblong. */
WP_WIDE static size_t expand_any(wp_graph *graph, wp_node node, wp_node parent, wp_edge *edges)
{
    return expand(graph, node, parent, edges, ((const wp_grid_graph *)graph)->move_model.rule,
                  false);
}

static void add_mark(wp_grid_graph *graph, wp_point point)
{
    wp_cell cell;
    if (wp_grid_find_cell(graph->grid, point, &cell)) {
        graph->marks[0][graph->mark_count] = mark_of(cell.y, cell.x);
        graph->marks[1][graph->mark_count++] = mark_of(cell.x, cell.y);
    }
}

static wp_status set_marks(wp_grid_graph *graph, wp_arena *arena)
{
    const wp_goals *goals = graph->options->goals;
    const wp_offmesh_links *offmesh_links = graph->options->movement.offmesh_links;
    size_t most = (goals ? goals->count : 0) + (offmesh_links ? offmesh_links->end_count : 0);
    graph->marks[0] = wp_arena_allocate(arena, 2 * most, sizeof(uint32_t));
    WP_TRY_ALLOC(graph->marks[0]);
    graph->marks[1] = graph->marks[0] + most;
    for (size_t i = 0; goals && i < goals->count; i++) {
        const double *numbers = goals->targets[i].shape.numbers;
        add_mark(graph, (wp_point){numbers[0], numbers[1]});
    }
    for (size_t i = 0; offmesh_links && i < offmesh_links->end_count; i++) {
        add_mark(graph, offmesh_links->ends[i].point);
    }
    qsort(graph->marks[0], graph->mark_count, sizeof(uint32_t), wp_compare_indices);
    qsort(graph->marks[1], graph->mark_count, sizeof(uint32_t), wp_compare_indices);
    return WP_OK;
}

wp_status wp_grid_use_jumps(wp_grid_graph *graph, wp_arena *arena)
{
    static size_t (*const plain_expands[])(wp_graph *, wp_node, wp_node, wp_edge *) = {
        [WP_DIAGONAL_NEVER] = expand_never,
        [WP_DIAGONAL_NO_CORNERS] = expand_no_corners,
        [WP_DIAGONAL_ONE_CORNER] = expand_one_corner,
        [WP_DIAGONAL_ALWAYS] = expand_always};
    bool has_marks = graph->options->goals || graph->options->movement.offmesh_links;
    bool is_plain = !has_marks && graph->heuristic.aspect == 1;
    graph->graph.expand = is_plain ? plain_expands[graph->move_model.rule] : expand_any;
    graph->graph.max_degree = MOST_JUMPS;
    graph->graph.pruned = true;
    graph->graph.sparse = true;
    return has_marks ? set_marks(graph, arena) : WP_OK;
}

static wp_status check(const wp_space *space, const wp_path_options *options)
{
    const wp_grid *grid = (const wp_grid *)space;
    const wp_goals *goals = options->goals;
    /* Jumps would pass over the edge of a goal that is an area, and the cell nearest to any. */
    if (grid->frame.topology != WP_SQUARES || grid->zones ||
        (goals && (!goals->are_points || options->partial))) {
        return WP_NEEDS_PLAIN_QUERY;
    }
    return options->movement.prices.uniform ? WP_OK : WP_NEEDS_UNIFORM_COST;
}

static wp_status start(wp_search *search, wp_graph *graph)
{
    WP_TRY(wp_grid_use_jumps((wp_grid_graph *)graph, &search->arena));
    return wp_astar.start(search, graph);
}

const wp_algorithm_def wp_jump_point_search = {.runs_on = WP_RUNS_ON_SQUARES,
                                               .guidance = WP_TAKES_WEIGHTED_HEURISTIC,
                                               .check = check,
                                               .start = start};
