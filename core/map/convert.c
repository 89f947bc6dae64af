#include "map/convert.h"

typedef struct tracing {
    wp_mesh_plan *plan;
    const wp_cells *cells;
    const bool *open;
    size_t max_segments;
    bool is_vertical;
} tracing;

/* Here and below, `along` and `across` are x and y, or y and x for the vertical lines. */
static uint16_t paint_at(const tracing *t, int32_t along, int32_t across)
{
    const wp_layout *layout = &t->cells->layout;
    wp_cell cell = t->is_vertical ? (wp_cell){across, along} : (wp_cell){along, across};
    if (cell.x < 0 || cell.y < 0 || cell.x >= layout->width || cell.y >= layout->height) {
        return WP_NO_PAINT;
    }
    wp_terrain terrain = wp_cells_terrain(t->cells, wp_cell_index(layout, cell));
    return t->open[terrain] ? terrain : WP_NO_PAINT;
}

static wp_spot corner_at(const tracing *t, int32_t along, int32_t across)
{
    wp_point corner = t->is_vertical ? (wp_point){across - 0.5, along - 0.5}
                                     : (wp_point){along - 0.5, across - 0.5};
    return wp_spot_near(wp_lattice_scale(&t->plan->lattice, corner));
}

/* Adds a stretch of border with `own` on its left, to the layers that it bounds. */
static wp_status add_border(const tracing *t, wp_spot from, wp_spot to, uint16_t own,
                            uint16_t other)
{
    wp_outline *outline = &t->plan->outline;
    if (own == WP_NO_PAINT) {
        return WP_OK;
    }
    outline->paints.items[0] =
        outline->paints.items[0] == WP_NO_PAINT ? own : outline->paints.items[0];
    if ((other == WP_NO_PAINT && !WP_PUSH(&outline->segments, (wp_segment){from, to, 0})) ||
        (own != outline->paints.items[0] &&
         !WP_PUSH(&outline->segments, (wp_segment){from, to, own + 1U}))) {
        return WP_NO_MEMORY;
    }
    return outline->segments.count > t->max_segments ? WP_TOO_MANY_VERTICES : WP_OK;
}

static wp_status trace_line(const tracing *t, int32_t across, int32_t length)
{
    for (int32_t first = 0, end = 1; first < length; first = end++) {
        uint16_t before = paint_at(t, first, across - 1);
        uint16_t after = paint_at(t, first, across);
        if (before == after) {
            continue;
        }
        while (paint_at(t, end, across - 1) == before && paint_at(t, end, across) == after) {
            end++;
        }
        wp_spot a = corner_at(t, t->is_vertical ? end : first, across);
        wp_spot b = corner_at(t, t->is_vertical ? first : end, across);
        WP_TRY(add_border(t, a, b, after, before));
        WP_TRY(add_border(t, b, a, before, after));
    }
    return WP_OK;
}

wp_status wp_trace_cells(wp_mesh_plan *plan, const wp_cells *cells, const bool *open,
                         const wp_build *build)
{
    const int32_t sides[] = {cells->layout.width, cells->layout.height};
    plan->bounds = (wp_box){{-0.5, -0.5}, {sides[0] - 0.5, sides[1] - 0.5}};
    plan->lattice = wp_lattice_for(plan->bounds);
    /* Layer 0 takes the first terrain that is met. */
    for (size_t layer = 0; layer <= WP_MAX_TERRAINS; layer++) {
        WP_NEED(WP_PUSH(&plan->outline.paints, (uint16_t)(layer - 1)));
    }
    tracing t = {plan, cells, open, 4 * build->max_mesh_vertices, false};
    for (size_t axis = 0; axis < 2; axis++) {
        t.is_vertical = axis == 1;
        for (int32_t across = 0; across <= sides[!axis]; across++) {
            WP_TRY(wp_cancel_poll(build->cancel));
            WP_TRY(trace_line(&t, across, sides[axis]));
        }
    }
    return WP_OK;
}

typedef struct raster {
    const wp_mesh *mesh;
    wp_point first_centre; /* in steps */
    double cell_steps;
    int32_t width;
    int32_t height;
    wp_terrain *cells;
} raster;

/* The first cell whose centre is at or past `at`, or the count if none is. */
static int32_t first_cell(double at, double first_centre, double cell_steps, int32_t count)
{
    return (int32_t)wp_clamp(ceil((at - first_centre) / cell_steps), 0, count);
}

/* A centre on a side counts, give or take the lattice's step. */
static void fill_polygon(const raster *r, uint32_t polygon)
{
    wp_box box = wp_polygon_box(r->mesh, polygon);
    int32_t end_y = first_cell(box.high.y + 1, r->first_centre.y, r->cell_steps, r->height);
    for (int32_t y = first_cell(box.low.y - 1, r->first_centre.y, r->cell_steps, r->height);
         y < end_y; y++) {
        double level = wp_clamp(r->first_centre.y + y * r->cell_steps, box.low.y, box.high.y);
        wp_box span = WP_EMPTY_BOX;
        WP_SIDES_EACH (i, r->mesh, polygon) {
            wp_point a = wp_spot_point(wp_side_at(r->mesh, i)->at);
            wp_point b = wp_spot_point(wp_side_end(r->mesh, wp_side_at(r->mesh, i)));
            if (a.y != b.y && level >= wp_min(a.y, b.y) && level <= wp_max(a.y, b.y)) {
                span = wp_box_with(span, wp_between(a, b, (level - a.y) / (b.y - a.y)));
            }
        }
        int32_t end_x = first_cell(span.high.x + 1, r->first_centre.x, r->cell_steps, r->width);
        for (int32_t x = first_cell(span.low.x - 1, r->first_centre.x, r->cell_steps, r->width);
             x < end_x; x++) {
            r->cells[(size_t)y * (size_t)r->width + (size_t)x] =
                r->mesh->polygons.items[polygon].terrain;
        }
    }
}

wp_status wp_rasterise(wp_grid_plan *plan, const wp_mesh *mesh, double cell_size,
                       wp_terrain blocked, const wp_build *build)
{
    const wp_box *bounds = &mesh->bounds;
    double width = wp_max(ceil((bounds->high.x - bounds->low.x) / cell_size - 1e-9), 1);
    double height = wp_max(ceil((bounds->high.y - bounds->low.y) / cell_size - 1e-9), 1);
    if (wp_max(width, height) > WP_MAX_GRID_SIDE ||
        width * height > (double)build->max_grid_cells) {
        return WP_TOO_MANY_CELLS;
    }
    plan->frame = (wp_frame){bounds->low, cell_size};
    size_t count = (size_t)(width * height);
    raster r = {.mesh = mesh,
                .first_centre =
                    wp_lattice_scale(&mesh->lattice, wp_cell_centre(&plan->frame, (wp_cell){0, 0})),
                .cell_steps = cell_size / mesh->lattice.step,
                .width = (int32_t)width,
                .height = (int32_t)height,
                .cells = wp_allocate(count, sizeof(wp_terrain))};
    wp_status status = r.cells ? WP_OK : WP_NO_MEMORY;
    for (size_t i = 0; status == WP_OK && i < count; i++) {
        r.cells[i] = blocked;
    }
    for (uint32_t i = 0; status == WP_OK && i < mesh->polygons.count; i++) {
        fill_polygon(&r, i);
        status = wp_cancel_poll(build->cancel);
    }
    if (status == WP_OK) {
        status = wp_cells_create(&plan->cells, r.width, r.height, r.cells);
    }
    if (status != WP_OK) {
        wp_cells_destroy(&plan->cells);
    }
    wp_free(r.cells);
    return status;
}
