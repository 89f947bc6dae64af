/* Most cells of a canonical path (see moves.h) are entered as the one before was, so they need not
 * be queued: costs are written straight along a line, up to the next corner where a path may turn.
 * That runs ahead of the cheapest cells, so some are written again when a better way comes by.
 * (Sturtevant and Rabin, "Canonical Orderings on Grids", 2016.) A run also ends with its tile,
 * which keeps that waste small and makes the run a plain loop over memory. */
#include "grid/search/canonical_dijkstra.h"

#include "base/assert.h"
#include "grid/corners.h"

enum {
    LONGEST_SWEEP = 16,
    MOST_PUSHES = 4 * (2 * LONGEST_SWEEP + 1) + 4
};

typedef struct run_state {
    wp_grid_field *field;
    const wp_bit_rows *rows;
    const wp_bit_rows *columns;
    wp_buckets *queue;
    wp_layout layout;
    double slack;
    double across; /* the cost of each kind of step */
    double down;
    double slant;
    int64_t work;
    bool lacks_memory;
} run_state;

/* The cells of a line from a given one on, up to a corner, a wall or the end of the tile. */
typedef struct stretch {
    int count;
    bool goes_on; /* the run continues from the last cell, since no wall ended it */
} stretch;

WP_INLINE stretch look_along(const wp_bit_rows *lines, int32_t line, int32_t first, int step,
                             wp_diagonal rule)
{
    /* The cell is at bit 1 going up, and at bit 55 going down. */
    int32_t from = step > 0 ? first - 1 : first - 55;
    uint64_t a = wp_bits_from(wp_bit_row(lines, line - 1), from);
    uint64_t b = wp_bits_from(wp_bit_row(lines, line + 1), from);
    uint64_t walls = ~wp_bits_from(wp_bit_row(lines, line), from);
    int place = first & (WP_TILE_SIDE - 1);
    if (step > 0) {
        uint64_t turns = wp_corners(a, a << 1, a >> 1, rule) | wp_corners(b, b << 1, b >> 1, rule);
        int last =
            __builtin_ctzll((turns | walls) >> 1 | UINT64_C(1) << (WP_TILE_SIDE - 1 - place));
        bool is_open = !(walls >> 1 >> last & 1);
        return (stretch){last + is_open, is_open};
    }
    uint64_t turns = wp_corners(a, a >> 1, a << 1, rule) | wp_corners(b, b >> 1, b << 1, rule);
    int last = __builtin_clzll((turns | walls) << 8 | UINT64_C(1) << (63 - place));
    bool is_open = !(walls >> (55 - last) & 1);
    return (stretch){last + is_open, is_open};
}

WP_INLINE void run(run_state *work, wp_cell cell, double cost, int dx, int dy, wp_diagonal rule)
{
    cell = (wp_cell){cell.x + dx, cell.y + dy};
    stretch ahead = dx != 0 ? look_along(work->rows, cell.y, cell.x, dx, rule)
                            : look_along(work->columns, cell.x, cell.y, dy, rule);
    if (ahead.count == 0) {
        return;
    }
    uint32_t index = wp_cell_index(&work->layout, cell);
    wp_flood_tile *tile = wp_grid_field_touch(work->field, index);
    if (!tile) {
        work->lacks_memory = true;
        return;
    }
    const ptrdiff_t stride = dx + (ptrdiff_t)dy * WP_TILE_SIDE;
    double step = dx != 0 ? work->across : work->down;
    double slack = work->slack;
    ptrdiff_t place = index % WP_TILE_CELLS;
    for (ptrdiff_t end = place + ahead.count * stride; place != end; place += stride) {
        cost += step;
        if (cost + slack >= tile->costs[place]) {
            return;
        }
        tile->costs[place] = cost;
        tile->ways[place] = (uint8_t)(WP_MOVE_MIDDLE + dx + 4 * dy);
    }
    if (ahead.goes_on) {
        wp_buckets_push(work->queue, cost, index + (uint32_t)((ahead.count - 1) * stride));
    }
}

/* As in jps.c, with runs for scans. The first step is known to be legal. */
WP_INLINE void sweep(run_state *work, wp_cell cell, double cost, int dx, int dy, wp_diagonal rule)
{
    int steps = 0;
    do {
        cell = (wp_cell){cell.x + dx, cell.y + dy};
        cost += dx != 0 ? work->slant : work->down;
        uint32_t index = wp_cell_index(&work->layout, cell);
        wp_flood_tile *tile = wp_grid_field_touch(work->field, index);
        work->lacks_memory |= !tile;
        if (!tile || cost + work->slack >= tile->costs[index % WP_TILE_CELLS]) {
            break;
        }
        tile->costs[index % WP_TILE_CELLS] = cost;
        tile->ways[index % WP_TILE_CELLS] = (uint8_t)(WP_MOVE_MIDDLE + dx + 4 * dy);
        if (++steps > LONGEST_SWEEP ||
            (rule >= WP_DIAGONAL_ONE_CORNER && wp_rounds_corner(work->rows, cell, dx, dy))) {
            wp_buckets_push(work->queue, cost, index);
            break;
        }
        run(work, cell, cost, dx != 0 ? dx : 1, 0, rule);
        run(work, cell, cost, dx != 0 ? 0 : -1, dx != 0 ? dy : 0, rule);
    } while (wp_can_step(work->rows, cell, dx, dy, rule));
    work->work -= steps / 2;
}

WP_INLINE void move(run_state *work, wp_cell cell, double cost, wp_moves moves, int bit,
                    wp_diagonal rule)
{
    wp_cell step = wp_step_of(bit);
    if (!(moves >> bit & 1)) {
        return;
    }
    if (step.y != 0 && (step.x != 0 || rule == WP_DIAGONAL_NEVER)) {
        sweep(work, cell, cost, step.x, step.y, rule);
    } else {
        run(work, cell, cost, step.x, step.y, rule);
    }
}

/* Each move has its direction as a constant. */
WP_INLINE void go_on(run_state *work, wp_cell cell, double cost, int way, wp_diagonal rule)
{
    wp_moves open = wp_open_around(work->rows, cell);
    wp_moves moves = wp_legal_moves(open, rule) & wp_canonical_moves(open, rule, wp_step_of(way));
    move(work, cell, cost, moves, 1, rule);
    move(work, cell, cost, moves, 4, rule);
    move(work, cell, cost, moves, 6, rule);
    move(work, cell, cost, moves, 9, rule);
    if (rule != WP_DIAGONAL_NEVER) {
        move(work, cell, cost, moves, 0, rule);
        move(work, cell, cost, moves, 2, rule);
        move(work, cell, cost, moves, 8, rule);
        move(work, cell, cost, moves, 10, rule);
    }
}

WP_INLINE wp_status spread(run_state *work, wp_diagonal rule)
{
    wp_queued taken;
    while (work->work > 0 && wp_buckets_take(work->queue, &taken)) {
        const wp_flood_tile *tile = work->field->tiles[taken.item / WP_TILE_CELLS];
        work->work--;
        if (taken.cost == tile->costs[taken.item % WP_TILE_CELLS]) {
            WP_TRY_ALLOC(wp_buckets_reserve(work->queue, MOST_PUSHES));
            work->field->flood.expanded++;
            go_on(work, wp_cell_at(&work->layout, taken.item), taken.cost,
                  tile->ways[taken.item % WP_TILE_CELLS], rule);
        }
    }
    return work->lacks_memory ? WP_NO_MEMORY : WP_OK;
}

WP_WIDE wp_status wp_canonical_dijkstra(wp_grid_field *field, const wp_move_model *move_model,
                                        wp_buckets *queue, int64_t *work)
{
    WP_ASSERT(wp_move_model_is_plain(move_model) && move_model->can_prune);
    const double *lengths = &move_model->lengths[WP_MOVE_MIDDLE];
    double price = move_model->prices.least;
    run_state state = {field,
                       &field->grid->rows,
                       &field->grid->columns,
                       queue,
                       field->layout,
                       field->slack,
                       price * lengths[1],
                       price * lengths[4],
                       price * lengths[4 + 1],
                       *work};
    wp_status status = WP_OK;
    switch (move_model->rule) {
    case WP_DIAGONAL_NEVER:
        status = spread(&state, WP_DIAGONAL_NEVER);
        break;
    case WP_DIAGONAL_NO_CORNERS:
        status = spread(&state, WP_DIAGONAL_NO_CORNERS);
        break;
    case WP_DIAGONAL_ONE_CORNER:
        status = spread(&state, WP_DIAGONAL_ONE_CORNER);
        break;
    default:
        status = spread(&state, WP_DIAGONAL_ALWAYS);
    }
    *work = state.work;
    return status;
}
