/* One query's agent on a grid: which steps it may take, and what they cost. */
#pragma once

#include "grid/grid.h"
#include "grid/metric.h"
#include "grid/moves.h"
#include "search/best_first.h"

enum {
    WP_MOST_STEPS = 8
};

/* It learns as it is used, so it is for one thread at a time. */
typedef struct wp_walker {
    const wp_grid *grid;
    wp_layout layout;
    wp_prices prices;
    wp_direction direction;
    wp_diagonal rule;             /* on hexes it allows all */
    double diagonal;              /* what such a step costs, over one across */
    double lengths[WP_MOVE_BITS]; /* of each move, at a price of 1 */
    bool can_prune;               /* canonical moves are enough amid cells of one price */
    /* For a large agent on priced ground, its prices in each tile that it has met; else NULL. */
    struct wp_dearest *dearest;
    int64_t work; /* done beyond its steps, for the user to take away */
} wp_walker;

/* What it comes to need, it keeps in `arena`. */
wp_status wp_walker_init(wp_walker *walker, const wp_grid *grid, const wp_movement *movement,
                         wp_direction direction, wp_arena *arena);

/* Whether terrain alone sets the cost of its steps, and they are between squares. Functions that
 * are told so by a constant leave out all the rest. */
static inline bool wp_walker_is_plain(const wp_walker *walker)
{
    return !walker->dearest && !walker->grid->zones && walker->grid->frame.topology == WP_SQUARES;
}

/* For wp_walker_price alone. */
double wp_walker_dearest(wp_walker *walker, wp_node node);

/* As wp_grid_price, in time that hardly grows with the agent. */
WP_INLINE double wp_walker_price(wp_walker *walker, wp_node node, bool is_plain)
{
    return !is_plain && walker->dearest
               ? wp_walker_dearest(walker, node)
               : walker->prices.of_terrain[wp_cells_terrain(&walker->grid->cells, node)];
}

/* As wp_grid_extra_cost. */
WP_INLINE double wp_walker_toll(const wp_walker *walker, wp_node node)
{
    const wp_zone_tile *tile = wp_grid_zone_tile(walker->grid, node);
    return tile ? tile->extra_costs[node % WP_TILE_CELLS] : 0;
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

/* Whether the open cells around one are all like it, and no zone is near. */
WP_INLINE bool wp_is_level(wp_walker *walker, const wp_around *cells, wp_moves open, bool is_plain)
{
    const wp_grid *grid = walker->grid;
    wp_node node = wp_neighbour(cells, WP_MOVE_MIDDLE);
    int differences = 0;
    for (wp_moves rest = open; !is_plain && grid->zones && rest != 0; rest &= rest - 1) {
        differences |= wp_grid_zone_tile(grid, wp_neighbour(cells, __builtin_ctz(rest))) != NULL;
    }
    if (!is_plain && walker->dearest) {
        double own = wp_walker_dearest(walker, node);
        for (; open != 0; open &= open - 1) {
            differences |=
                own != wp_walker_dearest(walker, wp_neighbour(cells, __builtin_ctz(open)));
        }
    } else if (is_plain || !walker->prices.uniform) {
        wp_terrain own = wp_cells_terrain(&grid->cells, node);
        for (; open != 0; open &= open - 1) {
            differences |=
                own ^ wp_cells_terrain(&grid->cells, wp_neighbour(cells, __builtin_ctz(open)));
        }
    }
    return differences == 0;
}

/* The steps from one cell, or into it if the walker goes backward. */
typedef struct wp_steps {
    wp_moves moves;
    size_t count;
} wp_steps;

/* Writes an edge for each, in the order of their bits. Unless `last` is NULL, it is the step that
 * came here, and those that need not follow it are left out. Zones that stop are the caller's. */
WP_INLINE wp_steps wp_walker_steps(wp_walker *walker, wp_node node, const wp_cell *last,
                                   bool is_plain, wp_edge *edges)
{
    wp_cell cell = wp_cell_at(&walker->layout, node);
    wp_around cells = wp_around_cell(&walker->layout, cell);
    wp_moves open = wp_open_around(&walker->grid->rows, cell);
    wp_topology topology = is_plain ? WP_SQUARES : walker->grid->frame.topology;
    wp_steps steps = {wp_moves_from(open, topology, walker->rule, cell)};
    bool is_backward = walker->direction == WP_BACKWARD;
    bool is_level = last && wp_is_level(walker, &cells, open, is_plain);
    if (is_level) {
        steps.moves &= wp_canonical_moves(open, walker->rule, *last);
    }
    /* The one price of them all, or 0 if they may differ. */
    double price = walker->prices.uniform    ? walker->prices.least
                   : is_level || is_backward ? wp_walker_price(walker, node, is_plain)
                                             : 0;
    for (wp_moves moves = steps.moves; moves != 0; moves &= moves - 1) {
        int bit = __builtin_ctz(moves);
        wp_node next = wp_neighbour(&cells, bit);
        double cost =
            walker->lengths[bit] * (price > 0 ? price : wp_walker_price(walker, next, is_plain));
        edges[steps.count++] = (wp_edge){
            next, is_plain ? cost : cost + wp_walker_toll(walker, is_backward ? node : next)};
    }
    return steps;
}
