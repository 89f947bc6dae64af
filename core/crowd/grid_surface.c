/* The nav surface of a grid of squares. */
#include "crowd/nav_surface.h"
#include "grid/query/line.h"
#include "grid/query/raster.h"

/* The grid by its rows or, with x and y exchanged, by its columns. */
typedef struct line_view {
    const wp_frame *frame;
    const wp_bit_rows *lines;
    bool is_transposed;
    int32_t agent_line; /* the line that the agent is in */
    int32_t first;      /* the cells of each line that are in reach */
    int32_t last;
} line_view;

static wp_point corner_at(const line_view *view, int32_t along, int32_t border)
{
    const wp_frame *frame = view->frame;
    wp_cell corner = view->is_transposed ? (wp_cell){border, along} : (wp_cell){along, border};
    return (wp_point){frame->origin.x + corner.x * frame->cell_size.x,
                      frame->origin.y + corner.y * frame->cell_size.y};
}

/* Offers as walls the sides of a line's blocked cells that face the agent. */
static void offer_faces(const line_view *view, int32_t line, wp_walls *walls)
{
    bool is_after = line > view->agent_line;
    int32_t inner = is_after ? line - 1 : line + 1;
    for (int32_t x = view->first; x <= view->last; x += WP_TILE_SIDE) {
        uint64_t faces = wp_bit_rows_word(view->lines, (wp_cell){x, inner}) &
                         ~wp_bit_rows_word(view->lines, (wp_cell){x, line});
        faces &= (UINT64_C(2) << wp_lesser(view->last - x, WP_TILE_SIDE)) - 1;
        while (faces != 0) {
            uint64_t carried = faces + (faces & -faces);
            wp_point low = corner_at(view, x + __builtin_ctzll(faces), wp_greater(line, inner));
            wp_point high = corner_at(view, x + __builtin_ctzll(carried), wp_greater(line, inner));
            bool runs_up = is_after == view->is_transposed;
            wp_walls_offer(walls, runs_up ? low : high, runs_up ? high : low);
            faces &= carried;
        }
    }
}

/* The cell that holds a point, or else the nearest of the blocked ones around the grid. */
static wp_cell cell_near(const wp_grid *grid, wp_point point)
{
    const wp_frame *frame = &grid->frame;
    const wp_layout *layout = &grid->cells.layout;
    wp_point at = {(point.x - frame->origin.x) / frame->cell_size.x,
                   (point.y - frame->origin.y) / frame->cell_size.y};
    return (wp_cell){(int32_t)(wp_clamp(at.x, -1, layout->width) + 1) - 1,
                     (int32_t)(wp_clamp(at.y, -1, layout->height) + 1) - 1};
}

static void offer_lines(const line_view *view, int32_t first, int32_t last, wp_walls *walls,
                        int64_t *work)
{
    for (int32_t line = first; line <= last; line++) {
        if (line != view->agent_line) {
            offer_faces(view, line, walls);
        }
    }
    *work += (int64_t)(last - first) * (view->last - view->first) / WP_TILE_SIDE / 8;
}

static void find_walls(const wp_space *ground, const wp_location *at, wp_walls *walls,
                       int64_t *work)
{
    const wp_grid *grid = (const wp_grid *)ground;
    wp_cell cell = wp_cell_at(&grid->cells.layout, at->index);
    wp_cell low = cell_near(grid, wp_plus(at->point, (wp_point){1, 1}, -walls->reach));
    wp_cell high = cell_near(grid, wp_plus(at->point, (wp_point){1, 1}, walls->reach));
    offer_lines(&(line_view){&grid->frame, &grid->rows, false, cell.y, low.x, high.x}, low.y,
                high.y, walls, work);
    offer_lines(&(line_view){&grid->frame, &grid->columns, true, cell.x, low.y, high.y}, low.x,
                high.x, walls, work);
    if (grid->mesh) {
        wp_location on_mesh = wp_locate(grid->mesh, (wp_position){at->point}, WP_ANY_COMPONENT);
        if (on_mesh.ground == WP_GROUND_WALKABLE) {
            wp_navmesh_nav_surface.find_walls(grid->mesh, &on_mesh, walls, work);
        }
    }
}

static bool walk_over_cells(const wp_grid *grid, wp_location *at, wp_point to, int64_t *work)
{
    wp_cell cell;
    if (wp_grid_find_cell(grid, to, &cell) &&
        wp_cell_index(&grid->cells.layout, cell) == at->index) {
        at->point = to;
        return true;
    }
    wp_line line = wp_line_between(grid, WP_DIAGONAL_NO_CORNERS, wp_line_end_at(grid, at->point),
                                   wp_line_end_at(grid, to));
    bool is_clear = true;
    int64_t cell_count = 0;
    for (; is_clear && wp_line_look_ahead(&line); cell_count++) {
        is_clear = wp_line_cross(&line);
    }
    *work += cell_count / 8;
    wp_frame frame = grid->frame;
    frame.is_in_cells = false; /* otherwise the point would be rounded to the cell's centre */
    *at = wp_grid_location(grid, line.cell);
    at->point = is_clear ? to : wp_line_point(&frame, wp_line_place(&line, line.fraction));
    return is_clear;
}

static bool walk(const wp_space *ground, wp_location *at, wp_point to, int64_t *work)
{
    const wp_grid *grid = (const wp_grid *)ground;
    if (!grid->mesh) {
        return walk_over_cells(grid, at, to, work);
    }
    wp_hit hit = wp_raster_raycast(grid, at->point, to);
    wp_location end = *at;
    bool is_clear = walk_over_cells(grid, &end, hit.point, work) && hit.is_clear;
    if (!wp_raster_has_cell(grid, end.point) ||
        !wp_raster_raycast(grid, at->point, end.point).is_clear) {
        return false;
    }
    *at = end;
    return is_clear;
}

const wp_nav_surface wp_grid_nav_surface = {.find_walls = find_walls, .walk = walk};
