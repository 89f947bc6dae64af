#include "grid/query/raster.h"

#include "navmesh/query/ray.h"

static wp_location locate_on(const wp_space *mesh, wp_point point)
{
    return wp_locate(mesh, (wp_position){point}, WP_ANY_COMPONENT);
}

static bool is_on(const wp_space *mesh, wp_point point)
{
    return locate_on(mesh, point).ground == WP_GROUND_WALKABLE;
}

/* The raster before the query's avoided points were closed. */
static const wp_grid *whole_of(const wp_grid *grid)
{
    return grid->unavoided ? (const wp_grid *)grid->unavoided : grid;
}

bool wp_raster_has_ground(const wp_grid *grid, wp_point point)
{
    return is_on(grid->mesh, point);
}

bool wp_raster_has_cell(const wp_grid *grid, wp_point point)
{
    wp_cell cell;
    return wp_grid_find_ground(grid, point, &cell) == WP_GROUND_WALKABLE;
}

bool wp_raster_is_clear(const wp_grid *grid, wp_point from, wp_point to)
{
    wp_location start = locate_on(grid->mesh, from);
    wp_location end = locate_on(grid->mesh, to);
    wp_ray ray = {.from = wp_poly_point_of(&start)};
    return start.ground == WP_GROUND_WALKABLE && end.ground == WP_GROUND_WALKABLE &&
           wp_navmesh_cast_to((const wp_navmesh *)grid->mesh, &ray, wp_poly_point_of(&end));
}

const wp_space *wp_raster_uneroded_mesh(const wp_grid *grid)
{
    const wp_navmesh *uneroded = ((const wp_navmesh *)grid->mesh)->uneroded;
    return uneroded ? &uneroded->space : grid->mesh;
}

const wp_space *wp_raster_walls_around(const wp_grid *grid, wp_point point)
{
    const wp_space *of_query = wp_raster_uneroded_mesh(grid);
    const wp_space *of_map = wp_raster_uneroded_mesh(whole_of(grid));
    if (is_on(of_query, point)) {
        return of_query;
    }
    return of_map != of_query && is_on(of_map, point) ? of_map : NULL;
}

static bool sees(const wp_grid *grid, const wp_space *walls, wp_point point, wp_cell cell)
{
    wp_position centre = {wp_cell_centre(&grid->frame, cell)};
    return wp_raycast(walls, NULL, (wp_position){point}, centre).is_clear;
}

static bool choose_neighbour(const wp_grid *grid, const wp_space *walls, wp_point point,
                             wp_cell *cell)
{
    wp_window around = wp_window_overlap(wp_window_grown(wp_window_at(*cell, 1), 1),
                                         wp_whole_window(&grid->cells.layout));
    double least = INFINITY;
    WP_EACH_CELL (other, around) {
        double distance = wp_distance(point, wp_cell_centre(&grid->frame, other));
        if (distance < least && wp_bit_rows_is_open(&grid->rows, other) &&
            sees(grid, walls, point, other)) {
            least = distance;
            *cell = other;
        }
    }
    return isfinite(least);
}

bool wp_raster_choose_cell(const wp_grid *grid, wp_point point, wp_cell *cell)
{
    bool is_open = wp_bit_rows_is_open(&grid->rows, *cell);
    if (is_open && wp_points_equal(point, wp_cell_centre(&grid->frame, *cell))) {
        return true;
    }
    const wp_space *walls = wp_raster_walls_around(grid, point);
    if (!walls) {
        return is_open;
    }
    const wp_grid *whole = whole_of(grid);
    /* A large agent that does not fit is not moved. */
    bool is_closed = grid->size == 1 ? !wp_bit_rows_is_open(&whole->rows, *cell)
                                     : *wp_cells_from(&grid->cells, *cell) == WP_OFF_MESH;
    if (!is_closed && sees(grid, walls, point, *cell)) {
        return is_open;
    }
    return is_on(whole->mesh, point) && choose_neighbour(grid, walls, point, cell);
}

/* The strictest of the raster's meshes that holds the point, which may be in an avoided shape or
 * nearer to a wall than the radius. NULL if the point is inside an obstacle. */
static const wp_space *ground_under(const wp_grid *grid, wp_point point, wp_location *location)
{
    const wp_space *meshes[] = {grid->mesh, wp_raster_uneroded_mesh(grid), whole_of(grid)->mesh,
                                wp_raster_uneroded_mesh(whole_of(grid))};
    for (size_t i = 0; i < WP_COUNT(meshes); i++) {
        *location = locate_on(meshes[i], point);
        if (location->ground == WP_GROUND_WALKABLE) {
            return meshes[i];
        }
    }
    return NULL;
}

wp_hit wp_raster_raycast(const wp_grid *grid, wp_point from, wp_point to)
{
    wp_location start;
    const wp_space *ground = ground_under(grid, from, &start);
    return ground ? wp_raycast(ground, NULL, (wp_position){from}, (wp_position){to})
                  : (wp_hit){.point = from};
}

wp_point wp_raster_slide(const wp_grid *grid, wp_point from, wp_point to)
{
    wp_location start;
    const wp_space *ground = ground_under(grid, from, &start);
    if (!ground) {
        wp_cell cell;
        wp_grid_find_cell(grid, from, &cell);
        return wp_cell_centre(&grid->frame, cell);
    }
    wp_point end = wp_slide(ground, NULL, &start, (wp_position){to}).point;
    if (!wp_raster_has_cell(grid, end)) {
        end = wp_raster_raycast(grid, from, to).point;
    }
    return wp_raster_has_cell(grid, end) ? end : from;
}
