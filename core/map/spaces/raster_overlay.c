/* The avoided areas are laid first, and leave no cell open for the agent: an agent beside an
 * area is moved to a cell on its own side, as it is beside any wall. Then the points and zones
 * are laid as on any grid. Only if the agent stands inside an area are the areas laid together
 * with those, so that it gets a way out. */
#include "map/spaces/raster_overlay.h"

#include "grid/space.h"
#include "map/spaces/rasterising.h"

typedef struct avoiding {
    const wp_space_key *space_key;
    const wp_grid *raster;
    wp_query_overlay asked;
    wp_shapes areas;
    wp_shapes cells; /* rectangles of the cells that the areas close, and then the points */
    size_t closed_count;
    wp_space *mesh;   /* with the areas */
    wp_space *ground; /* the raster on that mesh */
} avoiding;

bool wp_avoids_areas(const wp_query_overlay *overlay)
{
    for (size_t i = 0; i < overlay->avoid_count; i++) {
        if (overlay->avoid[i].kind != WP_SHAPE_POINT) {
            return true;
        }
    }
    return false;
}

static wp_status take_shapes(const wp_query_overlay *overlay, bool takes_points, wp_shapes *shapes)
{
    for (size_t i = 0; i < overlay->avoid_count; i++) {
        if ((overlay->avoid[i].kind == WP_SHAPE_POINT) == takes_points) {
            WP_TRY_ALLOC(WP_PUSH(shapes, overlay->avoid[i]));
        }
    }
    return WP_OK;
}

static wp_status find_closed_cells(avoiding *work, const wp_map *map, const wp_build *build)
{
    WP_TRY(take_shapes(&work->asked, false, &work->areas));
    wp_query_overlay areas = {work->areas.items, work->areas.count, .budget = work->asked.budget};
    wp_space_key of_mesh;
    wp_space_key_base(work->space_key, map, &of_mesh);
    WP_TRY(wp_navmesh_avoid(&work->mesh, &of_mesh, map, work->raster->mesh, &areas, build));
    wp_rasterising asked = {(const wp_navmesh *)work->mesh, work->space_key->radius,
                            work->space_key->raster_rule, build};
    for (size_t i = 0; i < work->areas.count; i++) {
        WP_TRY(wp_rasterise_obstacle(&work->cells, &asked, work->raster, &work->areas.items[i],
                                     &work->asked.budget));
    }
    work->closed_count = work->cells.count;
    return take_shapes(&work->asked, true, &work->cells);
}

/* Sets the mesh of a grid that an overlay has just made. `unavoided` may be NULL. */
static void set_ground(const wp_space *space, const wp_space *mesh, const wp_space *unavoided)
{
    for (; space; space = space->once_out) {
        wp_grid *grid = (wp_grid *)space;
        wp_space_release(grid->mesh);
        grid->mesh = wp_space_retain(mesh);
        grid->unavoided = wp_space_retain(unavoided);
    }
}

static wp_location locate_agent(const avoiding *work, const wp_space *space)
{
    wp_position from = {*work->asked.from};
    wp_location start = wp_locate(space, from, WP_ANY_COMPONENT);
    wp_snap(space, from, wp_space_key_snap(work->space_key), &start);
    return start;
}

/* An agent whose radius merely overlaps an area is not inside, if it can snap to a cell. */
static bool is_inside(const avoiding *work)
{
    const wp_grid *ground = (const wp_grid *)work->ground;
    const wp_point *from = work->asked.from;
    if (!from || wp_raster_has_ground(ground, *from)) {
        return false;
    }
    return wp_raster_walls_around(ground, *from) != wp_raster_uneroded_mesh(ground) ||
           locate_agent(work, work->ground).ground != WP_GROUND_WALKABLE;
}

/* Lays the zones, and the cells from `first` on, over a raster. */
static wp_status lay_rest(wp_space **overlaid, const avoiding *work, const wp_space *under,
                          size_t first)
{
    wp_query_overlay rest = work->asked;
    wp_location start = {.ground = WP_GROUND_BLOCKED};
    if (rest.from) {
        start = locate_agent(work, under);
    }
    rest.from = start.ground == WP_GROUND_WALKABLE ? &start.point : NULL;
    rest.avoid_count = work->cells.count - first;
    rest.avoid = rest.avoid_count > 0 ? &work->cells.items[first] : NULL;
    WP_TRY(wp_grid_apply_overlay(overlaid, under, &rest));
    set_ground(*overlaid, work->mesh ? work->mesh : work->raster->mesh, under);
    return WP_OK;
}

static wp_status apply_overlay(wp_space **overlaid, avoiding *work, const wp_map *map,
                               const wp_build *build)
{
    const wp_space *whole = &work->raster->space;
    if (!wp_avoids_areas(&work->asked)) {
        WP_TRY(take_shapes(&work->asked, true, &work->cells));
        return lay_rest(overlaid, work, whole, 0);
    }
    WP_TRY(find_closed_cells(work, map, build));
    wp_query_overlay closed = {work->cells.items, work->closed_count, .budget = work->asked.budget};
    WP_TRY(wp_grid_apply_overlay(&work->ground, whole, &closed));
    set_ground(work->ground, work->mesh, NULL);
    return is_inside(work) ? lay_rest(overlaid, work, whole, 0)
                           : lay_rest(overlaid, work, work->ground, work->closed_count);
}

wp_status wp_raster_apply_overlay(wp_space **overlaid, const wp_space_key *space_key,
                                  const wp_map *map, const wp_space *space,
                                  const wp_query_overlay *overlay, const wp_build *build)
{
    avoiding work = {space_key, (const wp_grid *)space, *overlay};
    wp_status status = apply_overlay(overlaid, &work, map, build);
    WP_ARRAY_FREE(&work.areas);
    WP_ARRAY_FREE(&work.cells);
    wp_space_release(work.mesh);
    wp_space_release(work.ground);
    return status;
}
