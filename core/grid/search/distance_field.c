#include "grid/search/distance_field.h"

WP_WIDE static void clear_tile(wp_flood_tile *tile, double blank)
{
    for (size_t i = 0; i < WP_TILE_CELLS; i++) {
        tile->costs[i] = blank;
    }
    memset(tile->ways, WP_WAY_NONE, sizeof tile->ways);
}

wp_flood_tile *wp_grid_field_add_tile(wp_grid_field *field, uint32_t index)
{
    size_t before = field->memory.total_bytes;
    wp_flood_tile *tile = wp_arena_allocate(&field->memory, 1, sizeof *tile);
    if (field->memory.total_bytes > before) {
        wp_ref_add_bytes(field, field->memory.total_bytes - before);
    }
    if (tile) {
        clear_tile(tile, field->blank);
    }
    return field->tiles[index / WP_TILE_CELLS] = tile;
}

/* The step from a cell to the one that the flood came from. */
static wp_cell step_back(const wp_grid_field *field, wp_cell cell, uint32_t index)
{
    int way = wp_grid_field_way(field, index);
    if (way == WP_WAY_LINK) {
        const wp_offmesh_links *offmesh_links = field->flood.options.movement.offmesh_links;
        uint32_t source = field->link_sources[wp_offmesh_links_first_end(offmesh_links, index)];
        wp_cell far = wp_cell_at(&field->layout, offmesh_links->ends[source].index);
        return (wp_cell){far.x - cell.x, far.y - cell.y};
    }
    return wp_step_of(way == WP_WAY_NONE ? WP_MOVE_MIDDLE : 2 * WP_MOVE_MIDDLE - way);
}

wp_status wp_grid_field_read(const wp_flood *flood, wp_position position, wp_reading *reading)
{
    const wp_grid_field *field = (const wp_grid_field *)flood;
    wp_cell cell;
    *reading = (wp_reading){
        wp_grid_find_ground(field->grid, position.point, &cell), INFINITY, {position.point}};
    if (reading->ground == WP_GROUND_WALKABLE) {
        uint32_t index = wp_cell_index(&field->layout, cell);
        wp_cell step = step_back(field, cell, index);
        reading->cost = wp_grid_field_cost(field, index);
        reading->next.point =
            wp_cell_centre(&field->grid->frame, (wp_cell){cell.x + step.x, cell.y + step.y});
    }
    return WP_OK;
}

void wp_grid_field_read_row(const wp_flood *flood, int32_t y, int32_t first, int32_t end,
                            double *costs, wp_cell *steps)
{
    const wp_grid_field *field = (const wp_grid_field *)flood;
    for (wp_cell cell = {first, y}; cell.x < end; cell.x++) {
        uint32_t index = wp_cell_index(&field->layout, cell);
        costs[cell.x - first] =
            wp_bit_rows_is_open(&field->grid->rows, cell) ? wp_grid_field_cost(field, index) : -1;
        if (steps) {
            steps[cell.x - first] = step_back(field, cell, index);
        }
    }
}

size_t wp_flooded_count(const wp_flood *flood)
{
    const wp_grid_field *field = (const wp_grid_field *)flood;
    size_t count = 0;
    for (uint32_t first = 0; first < wp_layout_span(&field->layout); first += WP_TILE_CELLS) {
        const wp_flood_tile *tile = field->tiles[first / WP_TILE_CELLS];
        for (uint32_t i = 0; tile && i < WP_TILE_CELLS; i++) {
            count += tile->ways[i] != WP_WAY_NONE;
        }
    }
    return count;
}

wp_status wp_grid_field_list(const wp_flood *flood, wp_reaches *reaches)
{
    const wp_grid_field *field = (const wp_grid_field *)flood;
    for (uint32_t first = 0; first < wp_layout_span(&field->layout); first += WP_TILE_CELLS) {
        const wp_flood_tile *tile = field->tiles[first / WP_TILE_CELLS];
        for (uint32_t i = 0; tile && i < WP_TILE_CELLS; i++) {
            if (tile->ways[i] != WP_WAY_NONE) {
                wp_point centre =
                    wp_cell_centre(&field->grid->frame, wp_cell_at(&field->layout, first + i));
                WP_TRY_ALLOC(WP_PUSH(reaches, (wp_reach){first + i, centre, tile->costs[i]}));
            }
        }
    }
    return WP_OK;
}

wp_status wp_grid_field_moves(const wp_flood *flood, uint32_t index, wp_indices *indices)
{
    const wp_grid_field *field = (const wp_grid_field *)flood;
    const wp_movement *movement = &flood->options.movement;
    if (!wp_grid_field_passes(field, index)) {
        return WP_OK;
    }
    wp_cell cell = wp_cell_at(&field->layout, index);
    wp_moves moves = wp_moves_from(wp_open_around(&field->grid->rows, cell),
                                   field->grid->frame.topology, movement->diagonal, cell);
    for (; moves != 0; moves &= moves - 1) {
        wp_cell next = wp_cell_after(cell, __builtin_ctz(moves));
        WP_TRY_ALLOC(WP_PUSH(indices, wp_cell_index(&field->layout, next)));
    }
    const wp_offmesh_links *offmesh_links = movement->offmesh_links;
    uint32_t end = offmesh_links ? wp_offmesh_links_first_end(offmesh_links, index) : WP_NO_END;
    if (end != WP_NO_END) {
        WP_OFFMESH_LINKS_EACH(offmesh_link, offmesh_links, end, WP_FORWARD)
        {
            WP_TRY_ALLOC(isinf(wp_offmesh_link_cost(offmesh_link, &movement->prices)) ||
                         WP_PUSH(indices, offmesh_links->ends[offmesh_link->to].index));
        }
    }
    return WP_OK;
}
