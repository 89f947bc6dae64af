#include "grid/edit/zones.h"

static double extra_cost_within(const wp_grid *grid, wp_window window)
{
    double sum = 0;
    WP_EACH_CELL (cell, window) {
        sum += wp_grid_extra_cost(grid, wp_cell_index(&grid->cells.layout, cell));
    }
    return sum;
}

double wp_grid_body_entry_cost(const wp_grid *grid, uint32_t from, uint32_t to)
{
    const wp_layout *layout = &grid->cells.layout;
    wp_window body = wp_window_at(wp_cell_at(layout, to), grid->size);
    wp_window kept = wp_window_overlap(body, wp_window_at(wp_cell_at(layout, from), grid->size));
    if (wp_window_is_empty(kept)) {
        return extra_cost_within(grid, body);
    }
    const wp_window newly_covered[] = {{body.first, {body.end.x, kept.first.y}},
                                       {{body.first.x, kept.first.y}, {kept.first.x, kept.end.y}},
                                       {{kept.end.x, kept.first.y}, {body.end.x, kept.end.y}},
                                       {{body.first.x, kept.end.y}, body.end}};
    double sum = 0;
    for (size_t i = 0; i < WP_COUNT(newly_covered); i++) {
        sum += extra_cost_within(grid, newly_covered[i]);
    }
    return sum;
}
