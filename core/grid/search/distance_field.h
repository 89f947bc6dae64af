/* A grid's distance field: for each cell a cost, and the way by which the flood came to it. */
#pragma once

#include "grid/edit/zones.h"
#include "grid/moves.h"
#include "search/floods/flood.h"

/* A way is the bit of the move that the flood made into the cell (see moves.h), or one of these. */
enum {
    WP_WAY_NONE = 3,
    WP_WAY_SOURCE = WP_MOVE_MIDDLE,
    WP_WAY_LINK = 7,
};

typedef struct wp_flood_tile {
    double costs[WP_TILE_CELLS];
    uint8_t ways[WP_TILE_CELLS];
} wp_flood_tile;

typedef struct wp_grid_field {
    wp_flood flood;
    const wp_grid *grid;
    wp_layout layout;
    wp_flood_tile **tiles;  /* each is NULL until it is touched */
    uint32_t *link_sources; /* for each end of a link, the end that the flood came from */
    /* A cost replaces another only if it is less by more than this, which is more than rounding. */
    double slack;
    /* The cost of an unreached cell: just over `max_cost`, so that any allowed cost replaces it. */
    double blank;
    wp_arena memory;
    struct wp_flood_frontier *frontier; /* NULL once the flood is done */
} wp_grid_field;

/* For wp_grid_field_touch alone. */
wp_flood_tile *wp_grid_field_add_tile(wp_grid_field *field, uint32_t index);

/* The tile of the cell with that index. NULL when memory runs out. */
WP_INLINE wp_flood_tile *wp_grid_field_touch(wp_grid_field *field, uint32_t index)
{
    wp_flood_tile *tile = field->tiles[index / WP_TILE_CELLS];
    return tile ? tile : wp_grid_field_add_tile(field, index);
}

static inline int wp_grid_field_way(const wp_grid_field *field, uint32_t index)
{
    const wp_flood_tile *tile = field->tiles[index / WP_TILE_CELLS];
    return tile ? tile->ways[index % WP_TILE_CELLS] : WP_WAY_NONE;
}

/* INFINITY if the cell has not been reached. */
static inline double wp_grid_field_cost(const wp_grid_field *field, uint32_t index)
{
    return wp_grid_field_way(field, index) == WP_WAY_NONE
               ? INFINITY
               : field->tiles[index / WP_TILE_CELLS]->costs[index % WP_TILE_CELLS];
}

/* Whether the flood goes on from a cell that it has reached. */
static inline bool wp_grid_field_passes(const wp_grid_field *field, uint32_t index)
{
    return !field->grid->zones || wp_grid_field_way(field, index) == WP_WAY_SOURCE ||
           !wp_grid_stops(field->grid, wp_cell_at(&field->layout, index));
}

/* The methods of flood.h that read a finished field. */
wp_status wp_grid_field_read(const wp_flood *flood, wp_position position, wp_reading *reading);
wp_status wp_grid_field_list(const wp_flood *flood, wp_reaches *reaches);
wp_status wp_grid_field_moves(const wp_flood *flood, uint32_t index, wp_indices *indices);
void wp_grid_field_read_row(const wp_flood *flood, int32_t y, int32_t first, int32_t end,
                            double *costs, wp_cell *steps);

/* How many cells a flood over a grid has reached. */
size_t wp_flooded_count(const wp_flood *flood);
