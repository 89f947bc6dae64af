/* One query's agent on a grid: which steps it may take, and what they cost. */
#pragma once

#include "grid/metric.h"
#include "grid/moves.h"
#include "grid/zones.h"
#include "search/best_first.h"

enum {
    WP_MOST_STEPS = 8
};

/* It learns as it is used, so it is for one thread at a time. */
typedef struct wp_gait {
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
} wp_gait;

/* What it comes to need, it keeps in `arena`. */
wp_status wp_gait_init(wp_gait *gait, const wp_grid *grid, const wp_movement *movement,
                       wp_direction direction, wp_arena *arena);

/* Whether terrain alone sets the cost of its steps, and they are between squares. Functions that
 * are told so by a constant leave out all the rest. */
static inline bool wp_gait_is_plain(const wp_gait *gait)
{
    return !gait->dearest && !gait->grid->zones && gait->grid->frame.topology == WP_SQUARES;
}

/* For wp_gait_price alone. */
double wp_gait_dearest(wp_gait *gait, wp_node node);

/* As wp_grid_price, in time that hardly grows with the agent. */
WP_INLINE double wp_gait_price(wp_gait *gait, wp_node node, bool is_plain)
{
    return !is_plain && gait->dearest
               ? wp_gait_dearest(gait, node)
               : gait->prices.of_terrain[wp_cells_terrain(&gait->grid->cells, node)];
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
WP_INLINE bool wp_is_even_around(wp_gait *gait, const wp_around *cells, wp_moves open,
                                 bool is_plain)
{
    const wp_grid *grid = gait->grid;
    wp_node node = wp_neighbour(cells, WP_MOVE_MIDDLE);
    int differences = 0;
    for (wp_moves rest = open; !is_plain && grid->zones && rest != 0; rest &= rest - 1) {
        differences |= wp_grid_zone_tile(grid, wp_neighbour(cells, __builtin_ctz(rest))) != NULL;
    }
    if (!is_plain && gait->dearest) {
        double own = wp_gait_dearest(gait, node);
        for (; open != 0; open &= open - 1) {
            differences |= own != wp_gait_dearest(gait, wp_neighbour(cells, __builtin_ctz(open)));
        }
    } else if (is_plain || !gait->prices.uniform) {
        wp_terrain own = wp_cells_terrain(&grid->cells, node);
        for (; open != 0; open &= open - 1) {
            differences |=
                own ^ wp_cells_terrain(&grid->cells, wp_neighbour(cells, __builtin_ctz(open)));
        }
    }
    return differences == 0;
}

/* The steps from one cell, or into it if the gait goes backward. */
typedef struct wp_steps {
    wp_moves moves;
    size_t count;
} wp_steps;

/* Writes an edge for each, in the order of their bits. Unless `last` is NULL, it is the step that
 * came here, and those that need not follow it are left out. Zones that stop are the caller's. */
WP_INLINE wp_steps wp_gait_steps(wp_gait *gait, wp_node node, const wp_cell *last, bool is_plain,
                                 wp_edge *edges)
{
    wp_cell cell = wp_cell_at(&gait->layout, node);
    wp_around cells = wp_around_cell(&gait->layout, cell);
    wp_moves open = wp_open_around(&gait->grid->rows, cell);
    wp_topology topology = is_plain ? WP_SQUARES : gait->grid->frame.topology;
    wp_steps steps = {wp_moves_from(open, topology, gait->rule, cell)};
    bool is_backward = gait->direction == WP_BACKWARD;
    bool is_even = last && wp_is_even_around(gait, &cells, open, is_plain);
    if (is_even) {
        steps.moves &= wp_canonical_moves(open, gait->rule, *last);
    }
    /* The one price of them all, or 0 if they may differ. */
    double price = gait->prices.uniform     ? gait->prices.least
                   : is_even || is_backward ? wp_gait_price(gait, node, is_plain)
                                            : 0;
    for (wp_moves moves = steps.moves; moves != 0; moves &= moves - 1) {
        int bit = __builtin_ctz(moves);
        wp_node next = wp_neighbour(&cells, bit);
        double cost =
            gait->lengths[bit] * (price > 0 ? price : wp_gait_price(gait, next, is_plain));
        if (!is_plain && gait->grid->zones) {
            cost += is_backward ? wp_grid_entry_cost(gait->grid, next, node)
                                : wp_grid_entry_cost(gait->grid, node, next);
            gait->work += gait->grid->size / WP_TILE_SIDE;
        }
        edges[steps.count++] = (wp_edge){next, cost};
    }
    return steps;
}
