#include "grid/move_model.h"

enum {
    CELLS_A_WORK = 64
};

typedef struct wp_body_prices {
    wp_arena *arena;
    double *line;    /* scratch: the prices along one row under a tile's agents */
    double *columns; /* scratch: the sliding maxima of all those rows, transposed */
    double *tiles[]; /* NULL until they are needed */
} body_prices;

/* Writes the maximum of each run of `size` values, for a tile's width of runs, `stride` apart.
 * Runs that share a value are grown outward from it together. (van Herk, 1992.) */
static void sliding_maximum(const double *values, size_t size, double *greatest, size_t stride)
{
    for (size_t first = 0; first < WP_TILE_SIDE; first += size) {
        size_t end = first + size < WP_TILE_SIDE ? first + size : WP_TILE_SIDE;
        double most = 0;
        for (size_t i = end; i-- > first;) {
            greatest[i * stride] = most = wp_max(most, values[i]);
        }
        most = 0;
        for (size_t i = first, next = end; i < end; i++) {
            for (; next < i + size; next++) {
                most = wp_max(most, values[next]);
            }
            greatest[i * stride] = wp_max(greatest[i * stride], most);
        }
    }
}

static void price_tile(wp_move_model *move_model, wp_cell corner, double *tile)
{
    const body_prices *cache = move_model->body_prices;
    const wp_grid *grid = move_model->grid;
    size_t size = (size_t)grid->size;
    size_t side = WP_TILE_SIDE + size - 1;
    for (size_t y = 0; y < side; y++) {
        for (size_t x = 0; x < side; x++) {
            wp_cell cell = {corner.x + (int32_t)x, corner.y + (int32_t)y};
            bool is_inside =
                cell.x < move_model->layout.width && cell.y < move_model->layout.height;
            wp_terrain terrain = is_inside ? *wp_cells_from(&grid->cells, cell) : WP_NO_TERRAIN;
            /* What is off a raster's mesh has no price either. */
            cache->line[x] = terrain < move_model->prices.count
                                 ? move_model->prices.of_terrain[terrain]
                                 : INFINITY;
        }
        sliding_maximum(cache->line, size, cache->columns + y, side);
    }
    for (size_t x = 0; x < WP_TILE_SIDE; x++) {
        sliding_maximum(cache->columns + x * side, size, tile + x, WP_TILE_SIDE);
    }
    move_model->work += (int64_t)(side * side / CELLS_A_WORK);
}

double wp_move_model_body_price(wp_move_model *move_model, wp_node node)
{
    double **tile = &move_model->body_prices->tiles[node / WP_TILE_CELLS];
    if (!*tile) {
        *tile = wp_arena_allocate(move_model->body_prices->arena, WP_TILE_CELLS, sizeof **tile);
        if (!*tile) {
            return wp_grid_price(move_model->grid, &move_model->prices,
                                 wp_cell_at(&move_model->layout, node));
        }
        price_tile(move_model, wp_tile_corner(&move_model->layout, node / WP_TILE_CELLS), *tile);
    }
    return (*tile)[node % WP_TILE_CELLS];
}

static wp_status begin_body_prices(wp_move_model *move_model, wp_arena *arena)
{
    size_t bytes = sizeof(body_prices) + move_model->grid->cells.tiles.count * sizeof(double *);
    size_t side = WP_TILE_SIDE + (size_t)move_model->grid->size - 1;
    body_prices *cache = wp_arena_allocate(arena, 1, bytes);
    double *room = wp_arena_allocate(arena, (WP_TILE_SIDE + 1) * side, sizeof *room);
    WP_TRY_ALLOC(cache && room);
    move_model->body_prices = memset(cache, 0, bytes);
    *cache = (body_prices){arena, room, room + side};
    return WP_OK;
}

wp_status wp_move_model_init(wp_move_model *move_model, const wp_grid *grid,
                             const wp_movement *movement, wp_direction direction, wp_arena *arena)
{
    bool has_squares = grid->frame.topology == WP_SQUARES;
    double across = wp_grid_step_length(grid, movement, 1, 0);
    double down = wp_grid_step_length(grid, movement, 0, 1);
    double slant = wp_grid_step_length(grid, movement, 1, 1);
    const wp_prices *prices = &movement->prices;
    *move_model = (wp_move_model){
        .grid = grid,
        .layout = grid->cells.layout,
        .prices = *prices,
        .direction = direction,
        .rule = has_squares ? movement->diagonal : WP_DIAGONAL_ALWAYS,
        .diagonal = has_squares && across == down ? movement->diagonal_cost : slant / across,
        .lengths = {slant, down, slant, 0, across, 0, across, 0, slant, down, slant},
        /* Pruning counts on a diagonal being clearly cheaper than two straight steps, even when
         * both are added to a long, costly path. If not, the neighbours of a cell could each leave
         * it to the next. */
        .can_prune = has_squares && (across + down - slant) * prices->least >
                                        1e-5 * prices->most * wp_max(across, down),
    };
    return grid->size > 1 && !prices->uniform ? begin_body_prices(move_model, arena) : WP_OK;
}
