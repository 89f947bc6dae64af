#include "level/floor_cells.h"

enum {
    LEAST_ALLOWED_VERTICES = 1 << 20
};

/* A ground face that covers the current cell. */
typedef struct layer {
    double height;
    uint32_t face;
    bool is_blocked;
} layer;

typedef struct finding {
    wp_floor_cells *cells;
    const wp_footprints *footprints;
    wp_bake_plan *plan;
    WP_ARRAY(layer) layers; /* the highest first */
    size_t unpaid_work;
    uint32_t *first_half_edges; /* by half-edge: the half-edge that the highest floor has there */
} finding;

void wp_floor_cells_free(wp_floor_cells *cells)
{
    wp_arrangement_free(&cells->arrangement);
    WP_ARRAY_FREE(&cells->items);
}

double wp_face_height_at(const wp_face *face, const wp_bake_plan *plan, wp_point steps)
{
    const wp_lattice *lattice = &plan->lattice;
    wp_point point = {(steps.x + lattice->shift.x) * lattice->step,
                      (steps.y + lattice->shift.y) * lattice->step};
    return wp_clamp(wp_face_height(face, point), face->volume.band.low, face->volume.band.high);
}

/* Of faces at one height, give or take rounding, the first stays on top. */
static wp_status insert_layer(finding *f, layer new_layer)
{
    WP_TRY_ALLOC(WP_PUSH(&f->layers, new_layer));
    layer *layers = f->layers.items;
    size_t place = f->layers.count - 1;
    for (; place > 0 && layers[place - 1].height < new_layer.height - f->plan->skin / 8; place--) {
        layers[place] = layers[place - 1];
    }
    layers[place] = new_layer;
    f->unpaid_work += 1 + (f->layers.count - place) / 64;
    return WP_OK;
}

static wp_status list_layers(finding *f, const uint64_t *covering, wp_point centre)
{
    const uint64_t ground_bits = UINT64_C(0x5555555555555555);
    f->layers.count = 0;
    for (size_t word = 0; 64 * word < f->footprints->outline.paints.count; word++) {
        /* Bit 0 of the first word is the tile itself. */
        uint64_t bits = covering[word] & (word == 0 ? ground_bits - 1 : ground_bits);
        for (; bits != 0; bits &= bits - 1) {
            size_t bit = (size_t)__builtin_ctzll(bits);
            uint32_t face = (uint32_t)(64 * word + bit - wp_ground_layer(0)) / 2;
            double height = wp_face_height_at(&f->footprints->faces.items[face], f->plan, centre);
            WP_TRY(insert_layer(f, (layer){height, face, covering[word] >> (bit + 1) & 1}));
        }
    }
    return WP_OK;
}

/* A wp_triangle_visit. A face is a floor if it is not blocked, and no other lies close above it. */
static wp_status add_floors(void *context, uint32_t edge, const uint64_t *covering)
{
    enum {
        LEAST_PAYMENT = 1024
    };
    finding *f = context;
    const wp_triangulation *t = &f->cells->arrangement.triangles;
    wp_floor_cell floor_cell = {.twins = {WP_NO_FLOOR, WP_NO_FLOOR, WP_NO_FLOOR}};
    wp_point centre = {0, 0};
    for (size_t i = 0; i < 3; i++, edge = t->edges[edge].next) {
        floor_cell.edges[i] = edge;
        centre.x += (double)wp_edge_origin(t, edge).x / 3;
        centre.y += (double)wp_edge_origin(t, edge).y / 3;
    }
    WP_TRY(list_layers(f, covering, centre));
    const layer *layers = f->layers.items;
    for (size_t i = 0; i < f->layers.count; i++) {
        bool has_room = i == 0 || layers[i - 1].height - layers[i].height >= f->plan->headroom;
        if (has_room && !layers[i].is_blocked) {
            floor_cell.face = layers[i].face;
            if (floor_cell.is_stacked) {
                WP_LAST(&f->cells->items).is_stacked = true;
            }
            WP_TRY_ALLOC(WP_PUSH(&f->cells->items, floor_cell));
            floor_cell.is_stacked = true;
        }
    }
    if (++f->unpaid_work < LEAST_PAYMENT) {
        return WP_OK;
    }
    size_t work = f->unpaid_work;
    f->unpaid_work = 0;
    return wp_bake_spend(f->plan, work);
}

/* The same half-edge of the next floor down in its cell, or WP_NO_FLOOR. */
static uint32_t half_edge_below(const wp_floor_cells *cells, uint32_t half_edge)
{
    const wp_floor_cell *floor_cell = &cells->items.items[half_edge / 3];
    bool has_more =
        half_edge / 3 + 1 < cells->items.count && floor_cell[1].edges[0] == floor_cell->edges[0];
    return has_more ? half_edge + 3 : WP_NO_FLOOR;
}

/* How far the second half-edge's floor is above the first's, at whichever end they differ more. */
static double step_between(const finding *f, uint32_t half_edge, uint32_t other)
{
    const wp_floor_cell *cells = f->cells->items.items;
    const wp_face *faces = f->footprints->faces.items;
    if (cells[half_edge / 3].face == cells[other / 3].face) {
        return 0;
    }
    double step = 0;
    for (uint32_t half = 0; half < 2; half++) {
        uint32_t edge = cells[half_edge / 3].edges[half_edge % 3] ^ half;
        wp_point end = wp_fixed_to_point(wp_edge_origin(&f->cells->arrangement.triangles, edge));
        double rise = wp_face_height_at(&faces[cells[other / 3].face], f->plan, end) -
                      wp_face_height_at(&faces[cells[half_edge / 3].face], f->plan, end);
        step = fabs(rise) > fabs(step) ? rise : step;
    }
    return step;
}

/* Goes down the floors on both sides of an edge, and joins those that are nearest in height. */
static void join_across(const finding *f, uint32_t half_edge, uint32_t other)
{
    wp_floor_cell *cells = f->cells->items.items;
    while (half_edge != WP_NO_FLOOR && other != WP_NO_FLOOR) {
        double step = step_between(f, half_edge, other);
        uint32_t next_half_edge = half_edge_below(f->cells, half_edge);
        uint32_t next_other = half_edge_below(f->cells, other);
        bool has_better = step > 0 ? next_other != WP_NO_FLOOR &&
                                         fabs(step_between(f, half_edge, next_other)) < step
                                   : next_half_edge != WP_NO_FLOOR &&
                                         fabs(step_between(f, next_half_edge, other)) < -step;
        bool is_joined = fabs(step) <= f->plan->climb + f->plan->skin && !has_better;
        if (is_joined) {
            cells[half_edge / 3].twins[half_edge % 3] = other;
            cells[other / 3].twins[other % 3] = half_edge;
        }
        half_edge = is_joined || step <= 0 ? next_half_edge : half_edge;
        other = is_joined || step > 0 ? next_other : other;
    }
}

static wp_status join_floors(finding *f)
{
    const wp_floor_cells *cells = f->cells;
    size_t edge_count = cells->arrangement.triangles.edge_count;
    f->first_half_edges = wp_allocate(edge_count, sizeof(uint32_t));
    WP_TRY_ALLOC(f->first_half_edges);
    for (size_t i = 0; i < edge_count; i++) {
        f->first_half_edges[i] = WP_NO_FLOOR;
    }
    for (uint32_t half_edge = 3 * (uint32_t)cells->items.count; half_edge-- > 0;) {
        f->first_half_edges[cells->items.items[half_edge / 3].edges[half_edge % 3]] = half_edge;
    }
    for (uint32_t edge = 0; edge < edge_count; edge += 2) {
        join_across(f, f->first_half_edges[edge], f->first_half_edges[wp_twin(edge)]);
    }
    return wp_bake_spend(f->plan, f->unpaid_work);
}

wp_status wp_floor_cells_find(wp_floor_cells *cells, const wp_footprints *footprints,
                              wp_bake_plan *plan)
{
    *cells = (wp_floor_cells){0};
    finding f = {cells, footprints, plan};
    /* Few of the cells' vertices become the mesh's, so a low limit on those does not hold here. */
    wp_build build = *plan->build;
    if (build.max_mesh_vertices < LEAST_ALLOWED_VERTICES) {
        build.max_mesh_vertices = LEAST_ALLOWED_VERTICES;
    }
    wp_status status =
        wp_arrangement_visit(&cells->arrangement, &footprints->outline, &build, add_floors, &f);
    if (status == WP_OK) {
        status = join_floors(&f);
    }
    WP_ARRAY_FREE(&f.layers);
    wp_free(f.first_half_edges);
    return status;
}
