#include "level/sheets.h"

#include "base/assert.h"
#include "level/floor_cells.h"

/* What is known of one ground face of the tile. */
typedef struct member {
    uint32_t first_cell; /* of a list, or WP_NONE */
    uint32_t sheet;      /* or WP_NONE */
    uint32_t barred;     /* the last sheet that it conflicts with, counted from 1 */
    wp_band stacked;     /* its heights where it has another floor above or below it */
    wp_band heights;     /* of all its cells */
    bool is_level;
} member;

typedef struct gathering {
    wp_baked_sheets *result;
    wp_bake_plan *plan;
    const wp_bake_tile *tile;
    const uint32_t *soup_faces;
    wp_footprints footprints;
    wp_floor_cells cells;
    member *members;
    uint32_t *next_cells; /* of the same face */
    uint32_t *borders;    /* by a cell's half-edge: its number among the sheets', or WP_NONE */
    wp_indices frontier;

    /* The current sheet. */
    wp_band heights;
    wp_band stacked;
    bool has_level_face;
} gathering;

void wp_baked_sheets_free(wp_baked_sheets *baked)
{
    wp_sheets_free(&baked->sheets);
    WP_ARRAY_FREE(&baked->faces);
    WP_ARRAY_FREE(&baked->open_half_edges);
}

static const wp_floor_cell *cell_of(const gathering *g, uint32_t half_edge)
{
    return &g->cells.items.items[half_edge / 3];
}

static uint32_t next_half_edge(uint32_t half_edge)
{
    return half_edge % 3 == 2 ? half_edge - 2 : half_edge + 1;
}

static wp_fixed_point start_of(const gathering *g, uint32_t half_edge)
{
    return wp_edge_origin(&g->cells.arrangement.triangles,
                          cell_of(g, half_edge)->edges[half_edge % 3]);
}

static double start_height(const gathering *g, uint32_t half_edge)
{
    return wp_face_height_at(&g->footprints.faces.items[cell_of(g, half_edge)->face], g->plan,
                             wp_fixed_to_point(start_of(g, half_edge)));
}

static uint32_t sheet_of(const gathering *g, uint32_t half_edge)
{
    return half_edge == WP_NO_FLOOR ? WP_NONE : g->members[cell_of(g, half_edge)->face].sheet;
}

static void list_cells(gathering *g)
{
    for (size_t i = 0; i < g->tile->ground_count; i++) {
        g->members[i] = (member){WP_NONE, WP_NONE, 0, WP_EMPTY_BAND, WP_EMPTY_BAND};
        wp_band heights = g->footprints.faces.items[i].volume.band;
        g->members[i].is_level = heights.high - heights.low <= g->plan->skin / 8;
    }
    for (uint32_t i = 0; i < g->cells.items.count; i++) {
        const wp_floor_cell *cell = &g->cells.items.items[i];
        member *state = &g->members[cell->face];
        g->next_cells[i] = state->first_cell;
        state->first_cell = i;
        for (uint32_t half_edge = 3 * i; half_edge < 3 * i + 3; half_edge++) {
            double height = start_height(g, half_edge);
            state->heights = wp_band_with(state->heights, height);
            if (cell->is_stacked) {
                state->stacked = wp_band_with(state->stacked, height);
            }
        }
    }
}

static bool fit_in_headroom(const gathering *g, wp_band a, wp_band b)
{
    wp_band both = wp_band_union(a, b);
    return both.high - both.low < g->plan->headroom;
}

static bool may_take(const gathering *g, uint32_t face)
{
    const member *state = &g->members[face];
    if (state->sheet != WP_NONE || state->barred == g->result->sheets.items.count) {
        return false;
    }
    /* A shape's heights choose whole polygons, so a level floor does not share one with a ramp that
     * leads to the next floor. */
    if ((state->is_level || g->has_level_face) && !fit_in_headroom(g, g->heights, state->heights)) {
        return false;
    }
    /* A sheet that went nearly all the way round a spiral would have its two ends side by side in
     * plan view, and a radius would reach from one to the other. */
    bool is_stacked = state->stacked.low <= state->stacked.high;
    return !is_stacked || fit_in_headroom(g, g->stacked, state->stacked);
}

/* Adds a face to the latest sheet. */
static wp_status take(gathering *g, uint32_t face)
{
    wp_baked_sheets *result = g->result;
    uint32_t sheet_count = (uint32_t)result->sheets.items.count;
    g->members[face].sheet = sheet_count - 1;
    g->stacked = wp_band_union(g->stacked, g->members[face].stacked);
    g->heights = wp_band_union(g->heights, g->members[face].heights);
    g->has_level_face |= g->members[face].is_level;
    WP_KEYED_EACH (place, &g->footprints.conflicts, face) {
        g->members[g->footprints.conflicts.items[place].item].barred = sheet_count;
    }
    WP_LAST(&result->sheets.detail_triangles).count++;
    WP_TRY_ALLOC(WP_PUSH(&result->faces, g->soup_faces[face]) && WP_PUSH(&g->frontier, face));
    return WP_OK;
}

static wp_status grow_sheet(gathering *g, uint32_t seed)
{
    wp_sheets *sheets = &g->result->sheets;
    WP_TRY_ALLOC(
        WP_PUSH(&sheets->items, (wp_polygon){0}) &&
        WP_PUSH(&sheets->detail_triangles, (wp_triangle_run){(uint32_t)g->result->faces.count}));
    g->heights = g->stacked = WP_EMPTY_BAND;
    g->has_level_face = false;
    g->frontier.count = 0;
    WP_TRY(take(g, seed));
    for (size_t next = 0; next < g->frontier.count; next++) {
        uint32_t cell = g->members[g->frontier.items[next]].first_cell;
        for (; cell != WP_NONE; cell = g->next_cells[cell]) {
            for (size_t i = 0; i < 3; i++) {
                uint32_t twin = g->cells.items.items[cell].twins[i];
                if (twin != WP_NO_FLOOR && may_take(g, cell_of(g, twin)->face)) {
                    WP_TRY(take(g, cell_of(g, twin)->face));
                }
            }
        }
    }
    return WP_OK;
}

static bool is_on_tile_border(const wp_bake_tile *tile, wp_fixed_point a, wp_fixed_point b)
{
    return (a.x == b.x && (a.x == tile->low.x || a.x == tile->high.x)) ||
           (a.y == b.y && (a.y == tile->low.y || a.y == tile->high.y));
}

static wp_status list_borders(gathering *g)
{
    wp_baked_sheets *result = g->result;
    for (uint32_t half_edge = 0; half_edge < 3 * g->cells.items.count; half_edge++) {
        uint32_t sheet = sheet_of(g, half_edge);
        g->borders[half_edge] = WP_NONE;
        if (sheet == sheet_of(g, cell_of(g, half_edge)->twins[half_edge % 3])) {
            continue;
        }
        g->borders[half_edge] = (uint32_t)result->sheets.half_edges.count;
        WP_TRY_ALLOC(WP_PUSH(&result->sheets.half_edges,
                             (wp_half_edge){.at = start_of(g, half_edge), .polygon = sheet}));
        if (is_on_tile_border(g->tile, start_of(g, half_edge),
                              start_of(g, next_half_edge(half_edge)))) {
            wp_open_half_edge open_half_edge = {
                g->borders[half_edge],
                {start_height(g, half_edge), start_height(g, next_half_edge(half_edge))}};
            WP_TRY_ALLOC(WP_PUSH(&result->open_half_edges, open_half_edge));
        }
    }
    return WP_OK;
}

static void link_borders(gathering *g)
{
    wp_half_edge *half_edges = g->result->sheets.half_edges.items;
    for (uint32_t half_edge = 0; half_edge < 3 * g->cells.items.count; half_edge++) {
        uint32_t border = g->borders[half_edge];
        if (border == WP_NONE) {
            continue;
        }
        uint32_t next = next_half_edge(half_edge);
        while (g->borders[next] == WP_NONE) {
            next = next_half_edge(cell_of(g, next)->twins[next % 3]);
        }
        uint32_t twin = cell_of(g, half_edge)->twins[half_edge % 3];
        WP_ASSERT(twin == WP_NO_FLOOR || g->borders[twin] != WP_NONE);
        half_edges[border].twin = twin == WP_NO_FLOOR ? WP_NONE : g->borders[twin];
        half_edges[border].next = g->borders[next];
        half_edges[g->borders[next]].previous = border;
    }
}

static wp_status gather(gathering *g)
{
    size_t cell_count = g->cells.items.count;
    g->members = wp_allocate(g->tile->ground_count, sizeof(member));
    g->next_cells = wp_allocate(cell_count, sizeof(uint32_t));
    g->borders = wp_allocate(3 * cell_count, sizeof(uint32_t));
    WP_TRY_ALLOC(g->members && g->next_cells && g->borders);
    list_cells(g);
    for (uint32_t face = 0; face < g->tile->ground_count; face++) {
        if (g->members[face].sheet == WP_NONE && g->members[face].first_cell != WP_NONE) {
            WP_TRY(grow_sheet(g, face));
        }
    }
    WP_TRY(list_borders(g));
    link_borders(g);
    return WP_OK;
}

wp_status wp_bake_tile_sheets(wp_baked_sheets *result, const wp_soup *soup,
                              const wp_partition *partition, size_t tile, wp_bake_plan *plan)
{
    *result = (wp_baked_sheets){0};
    gathering g = {result, plan, &partition->tiles.items[tile]};
    g.soup_faces = partition->members.items + g.tile->first;
    wp_status status = wp_footprints_draw(&g.footprints, soup, partition, tile, plan);
    if (status == WP_OK) {
        status = wp_floor_cells_find(&g.cells, &g.footprints, plan);
    }
    if (status == WP_OK) {
        status = gather(&g);
    }
    wp_footprints_free(&g.footprints);
    wp_floor_cells_free(&g.cells);
    wp_free(g.members);
    wp_free(g.next_cells);
    wp_free(g.borders);
    WP_ARRAY_FREE(&g.frontier);
    return status;
}

wp_status wp_baked_sheets_append(wp_baked_sheets *whole, const wp_baked_sheets *more)
{
    uint32_t first_half_edge = (uint32_t)whole->sheets.half_edges.count;
    uint32_t first_sheet = (uint32_t)whole->sheets.items.count;
    uint32_t first_face = (uint32_t)whole->faces.count;
    for (size_t i = 0; i < more->sheets.half_edges.count; i++) {
        wp_half_edge half_edge =
            wp_half_edge_renumbered(more->sheets.half_edges.items[i], first_half_edge, first_sheet);
        WP_TRY_ALLOC(WP_PUSH(&whole->sheets.half_edges, half_edge));
    }
    for (size_t i = 0; i < more->sheets.items.count; i++) {
        WP_TRY_ALLOC(
            WP_PUSH(&whole->sheets.items, more->sheets.items.items[i]) &&
            WP_PUSH(&whole->sheets.detail_triangles, more->sheets.detail_triangles.items[i]));
        WP_LAST(&whole->sheets.detail_triangles).first += first_face;
    }
    for (size_t i = 0; i < more->faces.count; i++) {
        WP_TRY_ALLOC(WP_PUSH(&whole->faces, more->faces.items[i]));
    }
    for (size_t i = 0; i < more->open_half_edges.count; i++) {
        WP_TRY_ALLOC(WP_PUSH(&whole->open_half_edges, more->open_half_edges.items[i]));
        WP_LAST(&whole->open_half_edges).half_edge += first_half_edge;
    }
    return WP_OK;
}
