/* The bits of all tiles that have changed are put right first. Then each cell that has opened joins
 * the components around it. Nothing is done about a cell that has closed, since only a search of
 * the whole component could tell whether it has split. */
#include "grid/mending.h"

enum {
    BRIEF_TILES = 16,
    BRIEF_CELLS = 256,
    BRIEF_TABLE_PLACES = 1 << 15, /* those of the tiles, rows and columns, which are copied whole */
    /* Labelling this many cells afresh takes as long as joining one to its neighbours. */
    CELLS_A_JOIN = 16,
    /* Repairs that began with few enough give up on these. A brief one cannot reach them. */
    TOO_MANY_ALIASES = WP_MOST_ALIASES + 4 * BRIEF_CELLS
};

static wp_status mend_bits(wp_grid *grid, const wp_grid *old, const bool *open, size_t tile,
                           size_t *opened_count)
{
    uint32_t changes[WP_TILE_SIDE];
    wp_cells_compare_tile(&old->cells, &grid->cells, tile, changes);
    wp_cell corner = wp_tile_corner(&grid->cells.layout, tile);
    uint32_t columns = 0;
    uint32_t flips = 0;
    for (int32_t y = 0; y < WP_TILE_SIDE; y++) {
        if (changes[y] != 0) {
            wp_cell first = {corner.x, corner.y + y};
            WP_TRY(wp_bit_rows_update(&grid->rows, &grid->cells, open, false, first.y, first.x,
                                      &flips));
            columns |= flips;
            *opened_count +=
                (size_t)__builtin_popcount(flips & wp_bit_rows_word(&grid->rows, first));
        }
    }
    grid->labels.is_coarse |= columns != 0;
    for (; columns != 0; columns &= columns - 1) {
        WP_TRY(wp_bit_rows_update(&grid->columns, &grid->cells, open, true,
                                  corner.x + __builtin_ctz(columns), corner.y, &flips));
    }
    return WP_OK;
}

/* Cells are joined in the order of their indices, so a later one that has opened has no label. */
static wp_status join_cell(wp_grid *grid, const wp_grid *old, wp_cell cell)
{
    static const wp_cell steps[] = {{-1, 0},  {1, 0},  {0, -1}, {0, 1},
                                    {-1, -1}, {1, -1}, {-1, 1}, {1, 1}};
    const wp_layout *layout = &grid->cells.layout;
    uint32_t index = wp_cell_index(layout, cell);
    uint32_t component = WP_ANY_COMPONENT;
    for (size_t i = 0; i < (grid->across_corners ? 8U : 4U); i++) {
        wp_cell next = {cell.x + steps[i].x, cell.y + steps[i].y};
        if (!wp_bit_rows_is_open(&grid->rows, next) ||
            (wp_cell_index(layout, next) > index && !wp_bit_rows_is_open(&old->rows, next))) {
            continue;
        }
        uint32_t other = wp_labels_at(&grid->labels, wp_cell_index(layout, next));
        if (component != WP_ANY_COMPONENT && component != other) {
            WP_TRY(wp_aliases_merge(&grid->labels.aliases, component, other));
        }
        component = wp_aliases_find(grid->labels.aliases, other);
    }
    return wp_labels_set(&grid->labels, index, component);
}

static wp_status join_tile(wp_grid *grid, const wp_grid *old, size_t tile)
{
    wp_cell corner = wp_tile_corner(&grid->cells.layout, tile);
    int32_t end = corner.y + wp_tile_extent(corner.y, grid->cells.layout.height);
    for (wp_cell first = corner; first.y < end; first.y++) {
        uint32_t opened =
            wp_bit_rows_word(&grid->rows, first) & ~wp_bit_rows_word(&old->rows, first);
        for (; opened != 0; opened &= opened - 1) {
            WP_TRY(join_cell(grid, old, (wp_cell){first.x + __builtin_ctz(opened), first.y}));
        }
    }
    return WP_OK;
}

wp_status wp_grid_label_afresh(wp_grid *grid, const wp_cancel *cancel)
{
    wp_labels_destroy(&grid->labels);
    WP_TRY(wp_label_cells(&grid->labels, &grid->cells.layout, &grid->rows, grid->across_corners,
                          cancel));
    grid->labels.is_remade = true;
    return WP_OK;
}

wp_status wp_grid_mend(wp_grid *grid, const wp_grid *old, const bool *open, const wp_cancel *cancel)
{
    size_t opened_count = 0;
    WP_EACH_UNSHARED_TILE (tile, &old->cells, &grid->cells) {
        WP_TRY(wp_cancel_poll(cancel));
        WP_TRY(mend_bits(grid, old, open, tile, &opened_count));
    }
    size_t cell_count = (size_t)grid->cells.layout.width * (size_t)grid->cells.layout.height;
    if (wp_labels_are_worn(&grid->labels) ||
        opened_count > BRIEF_CELLS + cell_count / CELLS_A_JOIN) {
        return wp_grid_label_afresh(grid, cancel);
    }
    if (opened_count == 0) {
        return WP_OK;
    }
    WP_EACH_UNSHARED_TILE (tile, &old->cells, &grid->cells) {
        WP_TRY(wp_cancel_poll(cancel));
        WP_TRY(join_tile(grid, old, tile));
        if (grid->labels.aliases && grid->labels.aliases->count > TOO_MANY_ALIASES) {
            return wp_grid_label_afresh(grid, cancel);
        }
    }
    return WP_OK;
}

bool wp_grid_repair_is_brief(const wp_cells *before, const wp_cells *after)
{
    size_t places = after->tiles.count + (size_t)after->layout.width + (size_t)after->layout.height;
    size_t tile_count = 0;
    size_t cell_count = 0;
    WP_EACH_UNSHARED_TILE (tile, before, after) {
        uint32_t changes[WP_TILE_SIDE];
        cell_count += wp_cells_compare_tile(before, after, tile, changes);
        if (++tile_count > BRIEF_TILES || cell_count > BRIEF_CELLS || places > BRIEF_TABLE_PLACES) {
            return false;
        }
    }
    return true;
}

bool wp_grid_is_worn(const wp_space *space)
{
    return wp_labels_are_worn(&((const wp_grid *)wp_space_best_known(space))->labels);
}
