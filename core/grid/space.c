#include "grid/space.h"

#include "base/assert.h"
#include "grid/build/component_labelling.h"
#include "grid/edit/overlay.h"
#include "grid/edit/repair.h"
#include "grid/query/escape.h"
#include "grid/query/locate.h"
#include "grid/query/snap.h"
#include "grid/query/surface.h"
#include "grid/search/flooding.h"
#include "grid/search/searches.h"

static void destroy(wp_space *space)
{
    wp_grid *grid = (wp_grid *)space;
    wp_blocks_destroy(&grid->rows);
    wp_blocks_destroy(&grid->columns);
    wp_components_destroy(&grid->components);
    wp_cells_destroy(&grid->cells);
    wp_ref_release(grid->overlay);
    wp_space_release(grid->mesh);
    wp_space_release(grid->unavoided);
}

static wp_status make_exact(const wp_space *space, wp_space **exact);

/* Returns a grid that has only the plan's cells so far, or NULL when memory runs out. */
static wp_grid *new_grid(wp_grid_plan *plan)
{
    static const wp_space_methods methods = {.type = WP_TYPE_GRID,
                                             .locate = wp_grid_locate,
                                             .nearest = wp_grid_nearest,
                                             .secure = wp_grid_secure,
                                             .keep_in_sight = wp_grid_keep_in_sight,
                                             .check = wp_grid_check,
                                             .choose = wp_grid_choose,
                                             .start = wp_grid_start,
                                             .flood = wp_grid_flood,
                                             .distance = wp_grid_distance,
                                             .make_exact = make_exact,
                                             .destroy = destroy,
                                             .surface = &wp_grid_surface};
    wp_grid *grid = wp_space_create(sizeof *grid, &methods);
    if (!grid) {
        wp_cells_destroy(&plan->cells);
        return NULL;
    }
    grid->cells = plan->cells;
    grid->frame = plan->frame;
    grid->size = wp_lesser(wp_greater(plan->size, 1), WP_MAX_GRID_SIDE + 1);
    grid->are_cells_shared = plan->are_cells_shared;
    grid->across_corners = plan->across_corners;
    grid->mesh = wp_space_retain(plan->mesh);
    return grid;
}

/* Returns a grid that has the plan's cells, and shares everything else with `old`. */
static wp_grid *new_grid_sharing(const wp_grid *old, wp_grid_plan *plan)
{
    wp_grid *grid = new_grid(plan);
    if (grid) {
        wp_ref_mark_edited(grid);
        grid->rows = wp_blocks_share(&old->rows);
        grid->columns = wp_blocks_share(&old->columns);
        grid->components = wp_components_share(&old->components);
        grid->zones = old->zones;
        grid->overlay = wp_ref_retain(old->overlay);
    }
    return grid;
}

/* Returns a grid that shares everything with `old`. */
static wp_grid *copy_grid(const wp_grid *old)
{
    wp_grid_plan plan = {.cells = wp_cells_share(&old->cells),
                         .are_cells_shared = old->are_cells_shared,
                         .frame = old->frame,
                         .size = old->size,
                         .across_corners = old->across_corners,
                         .mesh = old->mesh};
    wp_grid *grid = new_grid_sharing(old, &plan);
    if (grid) {
        grid->unavoided = wp_space_retain(old->unavoided);
        memcpy(grid->open, old->open, sizeof grid->open);
    }
    return grid;
}

static wp_status deliver(wp_space **space, wp_grid *grid, wp_status status)
{
    wp_footprint *footprint = &grid->space.footprint;
    wp_footprint_add(footprint, wp_blocks_footprint(&grid->rows));
    wp_footprint_add(footprint, wp_blocks_footprint(&grid->columns));
    if (!grid->are_cells_shared) {
        wp_footprint_add(footprint, wp_blocks_footprint(&grid->cells.tiles));
    }
    if (grid->mesh) {
        wp_footprint_add(footprint, wp_space_footprint(grid->mesh));
    }
    wp_footprint_add(footprint, wp_ref_footprint(grid->overlay));
    wp_components_report(&grid->components, &grid->space);
    return wp_space_deliver(space, &grid->space, status);
}

static wp_status make_exact(const wp_space *space, wp_space **exact)
{
    wp_grid *grid = copy_grid((const wp_grid *)space);
    WP_TRY_ALLOC(grid);
    return deliver(exact, grid, wp_grid_rebuild_components(grid, NULL));
}

static wp_status with_overlay(wp_space **overlaid, const wp_grid *old,
                              const wp_query_overlay *overlay)
{
    wp_grid *grid = copy_grid(old);
    WP_TRY_ALLOC(grid);
    return deliver(overlaid, grid, wp_grid_overlay(grid, old, overlay));
}

/* Makes a grid in which these cells are open too. If they all are already, the result is `old`. */
static wp_status with_cells_open(wp_space **opened, const wp_grid *old, const wp_cell_list *cells)
{
    bool are_all_open = true;
    for (size_t i = 0; i < cells->count; i++) {
        are_all_open &= wp_bit_rows_is_open(&old->rows, cells->items[i]);
    }
    if (are_all_open) {
        *opened = wp_space_retain(&old->space);
        return WP_OK;
    }
    wp_grid *grid = copy_grid(old);
    WP_TRY_ALLOC(grid);
    grid->space.once_out = wp_space_retain(&old->space);
    return deliver(opened, grid, wp_grid_open_cells(grid, old, cells));
}

/* The agent at `from` is inside what it avoids, so it cannot stand on `avoided`. This lays the
 * overlay again, but leaves open the agent's own cells and its nearest ways out. */
static wp_status overlay_with_ways_out(wp_space **overlaid, const wp_grid *old,
                                       const wp_grid *avoided, wp_cell from,
                                       wp_query_overlay overlay)
{
    wp_cell_list cells = {0};
    wp_space *spared = NULL;
    wp_status status =
        wp_grid_find_escapes(&cells, old, avoided, from, overlay.diagonal, &overlay.budget);
    if (status == WP_OK) {
        status = with_overlay(&spared, old, &overlay);
    }
    if (status == WP_OK) {
        status = with_cells_open(overlaid, (const wp_grid *)spared, &cells);
    }
    wp_space_release(spared);
    WP_ARRAY_FREE(&cells);
    return status;
}

wp_status wp_grid_apply_overlay(wp_space **overlaid, const wp_space *space,
                                const wp_query_overlay *overlay)
{
    const wp_grid *old = (const wp_grid *)wp_space_best_known(space);
    wp_query_overlay without_agent = *overlay;
    without_agent.from = NULL;
    wp_space *laid = NULL;
    WP_TRY(with_overlay(&laid, old, &without_agent));
    const wp_grid *avoided = (const wp_grid *)laid;
    wp_cell from;
    if (!overlay->from || !wp_grid_find_cell(old, *overlay->from, &from) ||
        wp_bit_rows_is_open(&avoided->rows, from) || !wp_bit_rows_is_open(&old->rows, from)) {
        *overlaid = laid;
        return WP_OK;
    }
    wp_status status = overlay_with_ways_out(overlaid, old, avoided, from, *overlay);
    wp_space_release(laid);
    return status;
}

static void note_open_terrains(wp_grid *grid, const wp_grid_plan *plan)
{
    for (size_t terrain = 0; terrain < plan->terrain_count; terrain++) {
        grid->open[terrain / 64] |= (uint64_t)plan->open[terrain] << terrain % 64;
    }
}

static wp_status build(wp_grid *grid, const bool *open, const wp_cancel *cancel)
{
    wp_bit_source source = {&grid->cells, open, grid->size, .cancel = cancel};
    WP_TRY(wp_bit_rows_create(&grid->rows, &source));
    source.transposed = true;
    WP_TRY(wp_bit_rows_create(&grid->columns, &source));
    return wp_grid_find_components(grid, cancel);
}

wp_status wp_grid_create(wp_space **space, wp_grid_plan *plan, const wp_cancel *cancel)
{
    wp_grid *grid = new_grid(plan);
    WP_TRY_ALLOC(grid);
    note_open_terrains(grid, plan);
    return deliver(space, grid, build(grid, plan->open, cancel));
}

wp_status wp_grid_repair(wp_space **space, const wp_space *old, wp_grid_plan *plan,
                         const wp_cancel *cancel)
{
    const wp_grid *best = (const wp_grid *)wp_space_best_known(old);
    wp_grid *grid = new_grid_sharing(best, plan);
    WP_TRY_ALLOC(grid);
    note_open_terrains(grid, plan);
    wp_status status = wp_grid_repair_in_place(grid, best, plan->open, cancel);
    WP_ASSERT(status != WP_OK || wp_grid_repair_is_valid(grid, best));
    return deliver(space, grid, status);
}
