/* One query's agent on a grid: which steps it may take, and what they cost. */
#pragma once

#include "grid/edit/zones.h"
#include "grid/metric.h"
#include "grid/moves.h"
#include "search/best_first.h"

enum {
    WP_MOST_STEPS = 8
};

/* It caches prices as it is used, so only one thread may use it at a time. */
typedef struct wp_move_model {
    const wp_grid *grid;
    wp_layout layout;
    wp_prices prices;
    wp_direction direction;
    wp_diagonal rule;             /* WP_DIAGONAL_ALWAYS on hexes */
    double diagonal;              /* the cost of a diagonal step, relative to a step across */
    double lengths[WP_MOVE_BITS]; /* of each move, at a price of 1 */
    bool can_prune;               /* canonical moves are enough amid cells of one price */
    /* For a large agent on priced ground: the highest price under its body at each cell, for the
     * tiles that it has met. Otherwise NULL. */
    struct wp_body_prices *body_prices;
    int64_t work; /* extra work done so far; the caller charges and resets it */
} wp_move_model;

/* The move model allocates what it needs from `arena`. */
wp_status wp_move_model_init(wp_move_model *move_model, const wp_grid *grid,
                             const wp_movement *movement, wp_direction direction, wp_arena *arena);

/* Whether the cells are squares, and terrain alone sets the cost of a step. The functions below
 * leave out all other cases when their `is_plain` is a constant true. */
static inline bool wp_move_model_is_plain(const wp_move_model *move_model)
{
    return !move_model->body_prices && !move_model->grid->zones &&
           move_model->grid->frame.topology == WP_SQUARES;
}

/* For wp_move_model_price alone. */
double wp_move_model_body_price(wp_move_model *move_model, wp_node node);

/* As wp_grid_price, in time that hardly grows with the agent. */
WP_INLINE double wp_move_model_price(wp_move_model *move_model, wp_node node, bool is_plain)
{
    return !is_plain && move_model->body_prices
               ? wp_move_model_body_price(move_model, node)
               : move_model->prices.of_terrain[wp_cells_terrain(&move_model->grid->cells, node)];
}

/* The indices of the 3 x 3 cells around one. Those beyond the map are never used. */
typedef struct wp_around {
    uint32_t columns[3];
    uint32_t rows[3];
} wp_around;

WP_INLINE wp_around wp_around_cell(const wp_layout *layout, wp_cell cell)
{
    wp_around result;
    for (int32_t i = 0; i < 3; i++) {
        result.columns[i] = wp_column_index(cell.x + i - 1);
        result.rows[i] = wp_row_index(layout, cell.y + i - 1);
    }
    return result;
}

WP_INLINE wp_node wp_neighbour(const wp_around *cells, int bit)
{
    return cells->rows[bit >> 2] + cells->columns[bit & 3];
}

/* Whether the open cells around a cell all have its price, and no zone is near. */
WP_INLINE bool wp_is_even_around(wp_move_model *move_model, const wp_around *cells, wp_moves open,
                                 bool is_plain)
{
    const wp_grid *grid = move_model->grid;
    wp_node node = wp_neighbour(cells, WP_MOVE_MIDDLE);
    int differences = 0;
    for (wp_moves rest = open; !is_plain && grid->zones && rest != 0; rest &= rest - 1) {
        differences |= wp_grid_zone_tile(grid, wp_neighbour(cells, __builtin_ctz(rest))) != NULL;
    }
    if (!is_plain && move_model->body_prices) {
        double middle = wp_move_model_body_price(move_model, node);
        for (; open != 0; open &= open - 1) {
            differences |= middle != wp_move_model_body_price(
                                         move_model, wp_neighbour(cells, __builtin_ctz(open)));
        }
    } else if (is_plain || !move_model->prices.uniform) {
        wp_terrain middle = wp_cells_terrain(&grid->cells, node);
        for (; open != 0; open &= open - 1) {
            differences |=
                middle ^ wp_cells_terrain(&grid->cells, wp_neighbour(cells, __builtin_ctz(open)));
        }
    }
    return differences == 0;
}

/* The steps from one cell, or into it if the move model goes backward. */
typedef struct wp_steps {
    wp_moves moves;
    size_t count;
} wp_steps;

/* Writes an edge for each step, in the order of their bits. `last` may be NULL. Otherwise it is
 * the step that led here, and steps that no canonical path takes after it are left out. The
 * caller deals with zones that stop. */
WP_INLINE wp_steps wp_move_model_steps(wp_move_model *move_model, wp_node node, const wp_cell *last,
                                       bool is_plain, wp_edge *edges)
{
    wp_cell cell = wp_cell_at(&move_model->layout, node);
    wp_around cells = wp_around_cell(&move_model->layout, cell);
    wp_moves open = wp_open_around(&move_model->grid->rows, cell);
    wp_topology topology = is_plain ? WP_SQUARES : move_model->grid->frame.topology;
    wp_steps steps = {wp_moves_from(open, topology, move_model->rule, cell)};
    bool is_backward = move_model->direction == WP_BACKWARD;
    bool is_even = last && wp_is_even_around(move_model, &cells, open, is_plain);
    if (is_even) {
        steps.moves &= wp_canonical_moves(open, move_model->rule, *last);
    }
    /* The price of all the steps, or 0 if their prices may differ. */
    double price = 0;
    if (move_model->prices.uniform) {
        price = move_model->prices.least;
    } else if (is_even || is_backward) {
        price = wp_move_model_price(move_model, node, is_plain);
    }
    for (wp_moves moves = steps.moves; moves != 0; moves &= moves - 1) {
        int bit = __builtin_ctz(moves);
        wp_node next = wp_neighbour(&cells, bit);
        double cost = move_model->lengths[bit] *
                      (price > 0 ? price : wp_move_model_price(move_model, next, is_plain));
        if (!is_plain && move_model->grid->zones) {
            cost += is_backward ? wp_grid_entry_cost(move_model->grid, next, node)
                                : wp_grid_entry_cost(move_model->grid, node, next);
            move_model->work += move_model->grid->size / WP_TILE_SIDE;
        }
        edges[steps.count++] = (wp_edge){next, cost};
    }
    return steps;
}
