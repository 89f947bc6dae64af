/* Cells are worked out a tile at a time, with a margin. Each cell's centre is placed in a
 * polygon. Polygons are convex, so a ray need only be cast for a step from one polygon to
 * another. */
#include "map/spaces/rasterising.h"

#include <string.h>

#include "geometry/polygon/offset.h"
#include "grid/edit/cover.h"
#include "grid/moves.h"
#include "grid/space.h"
#include "map/spaces/changes.h"
#include "navmesh/poly_bvh.h"
#include "navmesh/query/locate.h"
#include "navmesh/query/ray.h"

enum {
    /* A diagonal step depends on the cells beside it, and those on their own neighbours. */
    MARGIN = 2,
    PATCH_SIDE = WP_TILE_SIDE + 2 * MARGIN
};

typedef struct sample {
    uint32_t polygon; /* that holds the centre, or WP_NONE */
    wp_terrain terrain;
    bool is_split;   /* the centre is on a wall that has ground on both sides */
    bool is_cut;     /* a wall cuts one of its straight steps */
    bool is_clipped; /* or one of its diagonal steps */
} sample;

typedef struct raster {
    const wp_navmesh *mesh;
    wp_diagonal rule;
    const wp_cancel *cancel;
    wp_point first_centre; /* of the whole grid, in lattice units */
    double cell_steps;
    double reach; /* in lattice units: how far from a changed obstacle a centre may open or close */
    wp_window whole;

    wp_window patch; /* the cells in hand, with their margin */
    sample samples[PATCH_SIDE * PATCH_SIDE];
} raster;

static void begin(raster *r, const wp_rasterising *asked, const wp_frame *frame, wp_window whole)
{
    const wp_lattice *lattice = &asked->mesh->lattice;
    r->mesh = asked->mesh;
    r->rule = asked->rule;
    r->cancel = asked->build->cancel;
    r->first_centre = wp_lattice_scale(lattice, wp_cell_centre(frame, (wp_cell){0, 0}));
    r->cell_steps = frame->cell_size.x / lattice->step;
    r->reach = 2 * WP_RADIUS_REACH * asked->radius / lattice->step + MARGIN * r->cell_steps;
    r->whole = whole;
}

static wp_point centre_of(const raster *r, wp_cell cell)
{
    return (wp_point){r->first_centre.x + cell.x * r->cell_steps,
                      r->first_centre.y + cell.y * r->cell_steps};
}

/* The cells of the window whose centres are in a box, which is in lattice units. */
static wp_window cells_within(const raster *r, wp_window window, wp_box box)
{
    wp_point first = r->first_centre;
    return wp_window_within(window, (wp_box){{ceil((box.low.x - first.x) / r->cell_steps),
                                              ceil((box.low.y - first.y) / r->cell_steps)},
                                             {ceil((box.high.x - first.x) / r->cell_steps),
                                              ceil((box.high.y - first.y) / r->cell_steps)}});
}

static sample *sample_at(raster *r, wp_cell cell)
{
    return &r->samples[(cell.y - r->patch.first.y) * PATCH_SIDE + cell.x - r->patch.first.x];
}

static wp_poly_point poly_point_of(raster *r, wp_cell cell)
{
    return wp_navmesh_settle(r->mesh, sample_at(r, cell)->polygon, centre_of(r, cell));
}

static void place_centre(raster *r, wp_cell cell, uint32_t polygon)
{
    sample *centre = sample_at(r, cell);
    wp_terrain terrain = wp_polygon_at(r->mesh, polygon)->terrain;
    if (centre->polygon == WP_NONE) {
        *centre = (sample){polygon, terrain};
        return;
    }
    wp_ray ray = {.from = poly_point_of(r, cell)};
    wp_poly_point inside = wp_navmesh_settle(r->mesh, polygon, wp_polygon_centre(r->mesh, polygon));
    centre->is_split |= !wp_navmesh_cast_to(r->mesh, &ray, inside);
    centre->terrain = centre->terrain < terrain ? terrain : centre->terrain;
}

/* A centre on a side counts, give or take the lattice's step. */
static void fill_polygon(raster *r, uint32_t polygon)
{
    wp_box box = wp_polygon_box(r->mesh, polygon);
    wp_window rows = cells_within(r, r->patch, wp_box_grown(box, 1));
    for (int32_t y = rows.first.y; y < rows.end.y; y++) {
        double level = wp_clamp(centre_of(r, (wp_cell){0, y}).y, box.low.y, box.high.y);
        wp_box span = WP_EMPTY_BOX;
        WP_HALF_EDGES_EACH(i, r->mesh, polygon)
        {
            wp_point a = wp_fixed_to_point(wp_half_edge_at(r->mesh, i)->at);
            wp_point b = wp_fixed_to_point(wp_half_edge_end(r->mesh, wp_half_edge_at(r->mesh, i)));
            if (a.y != b.y && level >= wp_min(a.y, b.y) && level <= wp_max(a.y, b.y)) {
                span = wp_box_with(span, wp_between(a, b, (level - a.y) / (b.y - a.y)));
            }
        }
        wp_window run = cells_within(r, r->patch, wp_box_grown(span, 1));
        for (int32_t x = run.first.x; x < run.end.x; x++) {
            place_centre(r, (wp_cell){x, y}, polygon);
        }
    }
}

static wp_status place_centres(raster *r)
{
    for (size_t i = 0; i < WP_COUNT(r->samples); i++) {
        r->samples[i] = (sample){WP_NONE};
    }
    wp_box box =
        wp_box_grown((wp_box){centre_of(r, r->patch.first), centre_of(r, r->patch.end)}, 2);
    wp_keyed_list polygons = {0};
    wp_status status = wp_navmesh_find_within(r->mesh, &box, SIZE_MAX, &polygons);
    for (size_t i = 0; status == WP_OK && i < polygons.count; i++) {
        fill_polygon(r, wp_set_member(&polygons, i));
        status = wp_cancel_poll(r->cancel);
    }
    WP_ARRAY_FREE(&polygons);
    return status;
}

static bool is_on_ground(const sample *centre)
{
    return centre->polygon != WP_NONE && !centre->is_split;
}

static bool is_uncut(const sample *centre)
{
    return is_on_ground(centre) && !centre->is_cut;
}

/* The end of a step that is nearer to a wall that cuts it; NULL if it is clear. */
static sample *find_cut_end(raster *r, wp_cell from, wp_cell to)
{
    if (sample_at(r, from)->polygon == sample_at(r, to)->polygon) {
        return NULL;
    }
    wp_ray there = {.from = poly_point_of(r, from)};
    wp_ray back = {.from = poly_point_of(r, to)};
    if (wp_navmesh_cast_to(r->mesh, &there, back.from)) {
        return NULL;
    }
    wp_navmesh_cast_to(r->mesh, &back, there.from);
    return sample_at(r, there.fraction < back.fraction - 1e-6 ? from : to);
}

static void check_straight_step(raster *r, wp_cell from, wp_cell to)
{
    if (wp_window_holds(r->patch, to) && is_on_ground(sample_at(r, from)) &&
        is_on_ground(sample_at(r, to))) {
        sample *end = find_cut_end(r, from, to);
        if (end) {
            end->is_cut = true;
        }
    }
}

static void check_diagonal_step(raster *r, wp_cell from, wp_cell to)
{
    static const int sides_needed[] = {[WP_DIAGONAL_NEVER] = 3,
                                       [WP_DIAGONAL_NO_CORNERS] = 2,
                                       [WP_DIAGONAL_ONE_CORNER] = 1,
                                       [WP_DIAGONAL_ALWAYS] = 0};
    if (!wp_window_holds(r->patch, to) || !is_uncut(sample_at(r, from)) ||
        !is_uncut(sample_at(r, to))) {
        return;
    }
    int open_sides = is_uncut(sample_at(r, (wp_cell){from.x, to.y})) +
                     is_uncut(sample_at(r, (wp_cell){to.x, from.y}));
    sample *end = open_sides >= sides_needed[r->rule] ? find_cut_end(r, from, to) : NULL;
    if (end) {
        end->is_clipped = true;
    }
}

/* Works out the cells of a window that is no larger than a tile, for terrain_at. */
static wp_status survey(raster *r, wp_window window)
{
    r->patch = wp_window_overlap(wp_window_grown(window, MARGIN), r->whole);
    WP_TRY(place_centres(r));
    WP_EACH_CELL (cell, r->patch) {
        check_straight_step(r, cell, (wp_cell){cell.x + 1, cell.y});
        check_straight_step(r, cell, (wp_cell){cell.x, cell.y + 1});
    }
    WP_EACH_CELL (cell, r->patch) {
        check_diagonal_step(r, cell, (wp_cell){cell.x - 1, cell.y + 1});
        check_diagonal_step(r, cell, (wp_cell){cell.x + 1, cell.y + 1});
    }
    return WP_OK;
}

static wp_terrain terrain_at(raster *r, wp_cell cell)
{
    const sample *centre = sample_at(r, cell);
    return is_uncut(centre) && !centre->is_clipped ? centre->terrain : WP_OFF_MESH;
}

static wp_window part_in_tile(wp_window window, wp_cell corner)
{
    return wp_window_overlap(window, wp_window_at(corner, WP_TILE_SIDE));
}

static wp_status fill(raster *r, wp_terrain *rows)
{
    WP_EACH_CORNER (corner, r->whole) {
        wp_window part = part_in_tile(r->whole, corner);
        WP_TRY(survey(r, part));
        WP_EACH_CELL (cell, part) {
            rows[(size_t)cell.y * (size_t)r->whole.end.x + (size_t)cell.x] = terrain_at(r, cell);
        }
    }
    return WP_OK;
}

wp_status wp_rasterise(wp_grid_plan *plan, const wp_rasterising *asked, double cell_size)
{
    const wp_box *bounds = &asked->mesh->bounds;
    double width = wp_max(ceil((bounds->high.x - bounds->low.x) / cell_size - 1e-9), 1);
    double height = wp_max(ceil((bounds->high.y - bounds->low.y) / cell_size - 1e-9), 1);
    if (wp_max(width, height) > WP_MAX_GRID_SIDE ||
        width * height > (double)asked->build->max_grid_cells) {
        return WP_TOO_MANY_CELLS;
    }
    plan->frame = (wp_frame){bounds->low, {cell_size, cell_size}, .has_far_edges = true};
    raster r;
    begin(&r, asked, &plan->frame, (wp_window){.end = {(int32_t)width, (int32_t)height}});
    wp_terrain *rows = wp_allocate((size_t)(width * height), sizeof(wp_terrain));
    wp_status status = rows ? fill(&r, rows) : WP_NO_MEMORY;
    if (status == WP_OK) {
        status = wp_cells_create(&plan->cells, r.whole.end.x, r.whole.end.y, rows);
    }
    if (status != WP_OK) {
        wp_cells_destroy(&plan->cells);
    }
    wp_free(rows);
    return status;
}

/* The cells that may change with the obstacles in a box, which is in lattice units. */
static wp_window cells_around(const raster *r, wp_box box)
{
    wp_window window = cells_within(r, r->whole, wp_box_grown(box, r->reach));
    return wp_window_is_empty(window) ? (wp_window){0} : window;
}

static wp_status refill(raster *r, wp_cells *cells, wp_window window)
{
    WP_EACH_CORNER (corner, window) {
        wp_window part = part_in_tile(window, corner);
        WP_TRY(survey(r, part));
        WP_EACH_CELL (cell, part) {
            uint32_t index = wp_cell_index(&cells->layout, cell);
            if (wp_cells_terrain(cells, index) != terrain_at(r, cell)) {
                wp_terrain *tile = wp_blocks_write(&cells->tiles, index / WP_TILE_CELLS);
                WP_TRY_ALLOC(tile);
                tile[index % WP_TILE_CELLS] = terrain_at(r, cell);
            }
        }
    }
    return WP_OK;
}

wp_status wp_rasterise_again(wp_grid_plan *plan, const wp_rasterising *asked, const wp_map *before,
                             const wp_map *map, const wp_grid *old)
{
    wp_changes changes = {WP_MOST_CHANGES};
    wp_status status = wp_changes_find(&changes, before, map, asked->mesh, NULL);
    plan->frame = old->frame;
    plan->cells = wp_cells_share(&old->cells);
    raster r;
    begin(&r, asked, &old->frame, wp_whole_window(&old->cells.layout));
    if (wp_repair_gave_up(status)) {
        changes.boxes.count = 0;
        status = refill(&r, &plan->cells, r.whole);
    }
    for (size_t i = 0; status == WP_OK && i < changes.boxes.count; i++) {
        status = refill(&r, &plan->cells, cells_around(&r, changes.boxes.items[i]));
    }
    if (status != WP_OK) {
        wp_cells_destroy(&plan->cells);
    }
    WP_ARRAY_FREE(&changes.boxes);
    return status;
}

/* Appends rectangles that cover the closed cells of `part`. `spans` is scratch memory. */
static wp_status list_closed(raster *r, wp_window part, const wp_frame *frame, wp_spans *spans,
                             wp_shapes *closed)
{
    spans->count = 0;
    WP_EACH_CELL (cell, part) {
        if (terrain_at(r, cell) == WP_OFF_MESH) {
            WP_TRY(wp_spans_add(spans, (wp_span){cell.y, cell.x, cell.x + 1}));
        }
    }
    double side = frame->cell_size.x;
    for (size_t next = 0; next < spans->count;) {
        wp_window cells = wp_take_window(spans, &next);
        wp_shape rect = {
            WP_SHAPE_RECT,
            {frame->origin.x + cells.first.x * side, frame->origin.y + cells.first.y * side,
             (cells.end.x - cells.first.x) * side, (cells.end.y - cells.first.y) * side}};
        WP_TRY_ALLOC(WP_PUSH(closed, rect));
    }
    return WP_OK;
}

wp_status wp_rasterise_obstacle(wp_shapes *closed, const wp_rasterising *asked, const wp_grid *old,
                                const wp_shape *obstacle, size_t *budget)
{
    raster r;
    begin(&r, asked, &old->frame, wp_whole_window(&old->cells.layout));
    wp_window window =
        cells_around(&r, wp_lattice_box(&asked->mesh->lattice, wp_shape_box(obstacle)));
    WP_TRY(wp_spend(budget, wp_window_area(window)));
    wp_spans spans = {0};
    wp_status status = WP_OK;
    WP_EACH_CORNER (corner, window) {
        wp_window part = part_in_tile(window, corner);
        status = survey(&r, part);
        if (status == WP_OK) {
            status = list_closed(&r, part, &old->frame, &spans, closed);
        }
        if (status != WP_OK) {
            break;
        }
    }
    WP_ARRAY_FREE(&spans);
    return status;
}
