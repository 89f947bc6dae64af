#include "index/landmarks/successor_masks.h"

#include "index/build_budget.h"

enum {
    WORK_PER_CELL = 30,
    NEAR_SIDE = 5 /* the side of the square of cells within two steps */
};

/* The steps from one cell. */
typedef struct step_list {
    wp_steps steps;
    wp_edge edges[WP_MOST_STEPS];
    int bits[WP_MOST_STEPS];
} step_list;

WP_INLINE void list_steps(step_list *out, wp_move_model *move_model, wp_node node,
                          const wp_cell *last)
{
    out->steps = wp_move_model_steps(move_model, node, last, true, out->edges);
    wp_moves moves = out->steps.moves;
    for (size_t i = 0; i < out->steps.count; i++, moves &= moves - 1) {
        out->bits[i] = __builtin_ctz(moves);
    }
}

/* The index, within that square, of the cell that two moves lead to. */
WP_INLINE int near_index(int first, int second)
{
    return ((first >> 2) + (second >> 2)) * NEAR_SIDE + (first & 3) + (second & 3);
}

/* Fills in what may follow each step from this cell. */
WP_WIDE static void fill_from(wp_successor_masks *table, wp_move_model *move_model, wp_node node)
{
    double least[NEAR_SIDE * NEAR_SIDE];
    for (size_t i = 0; i < WP_COUNT(least); i++) {
        least[i] = i == WP_COUNT(least) / 2 ? 0 : INFINITY;
    }
    step_list first;
    step_list seconds[WP_MOST_STEPS];
    list_steps(&first, move_model, node, NULL);
    for (size_t i = 0; i < first.steps.count; i++) {
        wp_cell last = wp_step_of(first.bits[i]);
        list_steps(&seconds[i], move_model, first.edges[i].node, &last);
        double *direct = &least[near_index(first.bits[i], WP_MOVE_MIDDLE)];
        *direct = wp_min(*direct, first.edges[i].cost);
        for (size_t j = 0; j < seconds[i].steps.count; j++) {
            double *known = &least[near_index(first.bits[i], seconds[i].bits[j])];
            *known = wp_min(*known, first.edges[i].cost + seconds[i].edges[j].cost);
        }
    }
    /* As with canonical moves, a step is pruned only if the saving exceeds the rounding error of a
     * long path. */
    double margin = 1e-5 * move_model->prices.most * move_model->lengths[0];
    for (size_t i = 0; i < first.steps.count; i++) {
        uint32_t headings = 0;
        for (size_t j = 0; j < seconds[i].steps.count; j++) {
            double cost = first.edges[i].cost + seconds[i].edges[j].cost;
            bool is_kept = cost <= least[near_index(first.bits[i], seconds[i].bits[j])] + margin;
            headings |= (uint32_t)is_kept << wp_heading_of_move(seconds[i].bits[j]);
        }
        table[first.edges[i].node].after[wp_heading_of_move(first.bits[i])] = (uint8_t)headings;
    }
}

wp_status wp_successor_masks_create(wp_successor_masks **table, const wp_grid *grid,
                                    const wp_movement *movement, wp_index_budget *budget)
{
    if (grid->size > 1 || movement->prices.uniform || wp_has_offmesh_links(movement)) {
        return WP_OK;
    }
    wp_move_model move_model;
    WP_TRY(wp_move_model_init(&move_model, grid, movement, WP_FORWARD, NULL));
    if (!move_model.can_prune) {
        return WP_OK;
    }
    const wp_layout *layout = &move_model.layout;
    WP_TRY(wp_allow_bytes(budget, wp_layout_span(layout), sizeof **table));
    WP_TRY_ALLOC(*table = wp_allocate_zeroed(wp_layout_span(layout), sizeof **table));
    for (wp_cell cell = {0, 0}; cell.y < layout->height; cell.y++) {
        uint64_t count = 0;
        for (cell.x = 0; cell.x < layout->width; cell.x++) {
            if (wp_bit_rows_is_open(&grid->rows, cell)) {
                fill_from(*table, &move_model, wp_cell_index(layout, cell));
                count++;
            }
        }
        WP_TRY(wp_allow_work(budget, count * WORK_PER_CELL));
    }
    return WP_OK;
}
