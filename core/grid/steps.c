#include "grid/steps.h"

#include "grid/moves.h"

enum {
    NEIGHBOUR_COUNT = 8
};

/* The indices of the 3 x 3 cells around one. Those beyond the map are never used. */
typedef struct around {
    uint32_t columns[3];
    uint32_t rows[3];
} around;

WP_INLINE around around_cell(const wp_layout *layout, wp_cell cell)
{
    around result;
    for (int32_t i = 0; i < 3; i++) {
        result.columns[i] = wp_column_index(cell.x + i - 1);
        result.rows[i] = wp_row_index(layout, cell.y + i - 1);
    }
    return result;
}

WP_INLINE wp_node neighbour(const around *cells, int bit)
{
    return cells->rows[bit >> 2] + cells->columns[bit & 3];
}

WP_INLINE double price_at(const wp_grid_graph *graph, wp_node node)
{
    return graph->options->movement.prices.of_terrain[wp_cells_terrain(&graph->grid->cells, node)];
}

/* Writes an edge for each move. They enter ground of `price` or, if that is 0, of their own. */
WP_INLINE size_t write_steps(const wp_grid_graph *graph, const around *cells, wp_moves moves,
                             double price, wp_edge *edges)
{
    double size = graph->grid->frame.cell_size.x;
    const double lengths[2] = {size, size * graph->options->movement.diagonal_cost};
    size_t count = 0;
    for (; moves != 0; moves &= moves - 1) {
        int bit = __builtin_ctz(moves);
        wp_node node = neighbour(cells, bit);
        double length = lengths[WP_MOVES_DIAGONAL >> bit & 1];
        edges[count++] = (wp_edge){node, length * (price > 0 ? price : price_at(graph, node))};
    }
    return count;
}

/* The one price of all steps from `node`, or 0 if they may differ. */
WP_INLINE double shared_price(const wp_grid_graph *graph, wp_node node)
{
    const wp_path_options *options = graph->options;
    if (options->movement.prices.uniform) {
        return options->movement.prices.least;
    }
    return options->direction == WP_BACKWARD ? price_at(graph, node) : 0;
}

WP_WIDE static size_t expand(wp_graph *base, wp_node node, wp_node parent, wp_edge *edges)
{
    (void)parent;
    const wp_grid_graph *graph = (const wp_grid_graph *)base;
    wp_cell cell = wp_cell_at(&graph->layout, node);
    around cells = around_cell(&graph->layout, cell);
    wp_moves open = wp_open_around(&graph->grid->rows, cell);
    wp_moves moves = wp_legal_moves(open, graph->options->movement.diagonal);
    return write_steps(graph, &cells, moves, shared_price(graph, node), edges);
}

/* Whether the open cells around `node` are all of its terrain. */
WP_INLINE bool is_level(const wp_cells *terrain, const around *cells, wp_moves open, wp_node node)
{
    wp_terrain own = wp_cells_terrain(terrain, node);
    int differences = 0;
    for (; open != 0; open &= open - 1) {
        differences |= own ^ wp_cells_terrain(terrain, neighbour(cells, __builtin_ctz(open)));
    }
    return differences == 0;
}

WP_WIDE static size_t expand_canonical(wp_graph *base, wp_node node, wp_node parent, wp_edge *edges)
{
    const wp_grid_graph *graph = (const wp_grid_graph *)base;
    wp_diagonal rule = graph->options->movement.diagonal;
    wp_cell cell = wp_cell_at(&graph->layout, node);
    around cells = around_cell(&graph->layout, cell);
    wp_moves open = wp_open_around(&graph->grid->rows, cell);
    wp_moves moves = wp_legal_moves(open, rule);
    if (!is_level(&graph->grid->cells, &cells, open, node)) {
        return write_steps(graph, &cells, moves, shared_price(graph, node), edges);
    }
    wp_cell before = wp_cell_at(&graph->layout, parent);
    moves &= wp_canonical_moves(open, rule, (wp_cell){cell.x - before.x, cell.y - before.y});
    return write_steps(graph, &cells, moves, price_at(graph, node), edges);
}

void wp_grid_use_steps(wp_grid_graph *graph)
{
    graph->graph.expand = expand;
    graph->graph.max_degree = NEIGHBOUR_COUNT;
}

void wp_grid_use_canonical_steps(wp_grid_graph *graph)
{
    wp_grid_use_steps(graph);
    /* Pruning counts on a diagonal being clearly cheaper than two straight steps, even when both
     * are added to a long, dear path. If not, the neighbours of a cell could each leave it to the
     * next. */
    const wp_movement *movement = &graph->options->movement;
    if ((2 - movement->diagonal_cost) * movement->prices.least > 1e-5 * movement->prices.most) {
        graph->graph.expand = expand_canonical;
        graph->graph.pruned = true;
    }
}
