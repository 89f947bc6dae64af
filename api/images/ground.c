/* Draws the ground. Everything that the map has open is first drawn as barred, and then what the
 * agent can walk on is drawn over it. So ground that the agent's options block stays visible,
 * whichever option blocks it. */
#include "graph/node_graph.h"
#include "grid/edit/zones.h"
#include "images/cells.h"
#include "images/scene.h"

/* On a mesh a field is read once in each of about so many squares across the picture. */
#define FIELD_SQUARES 160
#define LEAST_SQUARE 4

enum {
    WORK_PER_READING = 1024
};

typedef struct painting {
    const wp_scene *scene;
    wp_picture *picture;
    wp_colour open[WP_MAX_TERRAINS];   /* by terrain, where the agent can walk */
    wp_colour closed[WP_MAX_TERRAINS]; /* and where it cannot */
    WP_ARRAY(double) costs;            /* in the field: of a row of cells, or of a layer's areas */
    double most_cost;
    wp_points corners;
    wp_points strip;
    wp_points piece;
} painting;

static void choose_colours(painting *p)
{
    const wp_terrains *terrains = p->scene->map->terrains;
    const wp_prices *prices = &p->scene->movement->prices;
    for (size_t i = 0; i < terrains->count; i++) {
        const char *name = terrains->names.items[i];
        p->open[i] = wp_terrain_colour(name, (wp_terrain)i, prices->of_terrain[i], prices);
        p->closed[i] = isinf(terrains->prices.items[i]) && isinf(prices->of_terrain[i]) ? p->open[i]
                                                                                        : WP_BARRED;
        wp_picture_need(p->picture, WP_PUSH(&p->picture->captions, (wp_caption){p->open[i], name}));
    }
}

static wp_colour colour_of(const painting *p, wp_colour of_terrain, uint32_t component)
{
    const wp_linked_components *joined = p->scene->components;
    return joined ? wp_component_colour(wp_linked_components_number(joined, component))
                  : of_terrain;
}

/* Terrain shows faintly through the heat. */
static wp_colour heated(const painting *p, wp_colour colour, double cost)
{
    return isinf(cost)
               ? wp_mix(colour, WP_UNREACHED, p->scene->components ? 0 : 0.6)
               : wp_mix(colour, wp_heat_colour(p->most_cost > 0 ? cost / p->most_cost : 0), 0.85);
}

static void note_cost(painting *p, double cost)
{
    p->most_cost = isfinite(cost) ? wp_max(p->most_cost, cost) : p->most_cost;
}

static void paint_closed_row(void *context, int32_t y, int32_t first, int32_t end,
                             wp_colour *colours)
{
    const painting *p = context;
    const wp_cells *cells = &p->scene->map->cells;
    for (int32_t x = first; x < end; x++) {
        colours[x - first] = p->closed[*wp_cells_from(cells, (wp_cell){x, y})];
    }
}

static void paint_grid_row(void *context, int32_t y, int32_t first, int32_t end, wp_colour *colours)
{
    const painting *p = context;
    const wp_scene *scene = p->scene;
    const wp_grid *grid = (const wp_grid *)scene->ground;
    if (scene->field) {
        scene->field->methods->read_row(scene->field, y, first, end, p->costs.items, NULL);
    }
    for (wp_cell cell = {first, y}; cell.x < end; cell.x++) {
        wp_terrain terrain = *wp_cells_from(&grid->cells, cell);
        wp_colour *colour = &colours[cell.x - first];
        if (!wp_bit_rows_is_open(&grid->rows, cell)) {
            *colour = scene->floor ? WP_CLEAR : p->closed[terrain];
            continue;
        }
        *colour = scene->components ? colour_of(p, 0, wp_grid_location(grid, cell).component)
                                    : p->open[terrain];
        *colour = scene->field ? heated(p, *colour, p->costs.items[cell.x - first]) : *colour;
        if (wp_grid_stops(grid, cell) ||
            wp_grid_extra_cost(grid, wp_cell_index(&grid->cells.layout, cell)) > 0) {
            *colour =
                wp_mix(*colour, wp_grid_stops(grid, cell) ? WP_STOPPING_ZONE : WP_COSTLY_ZONE, 0.4);
        }
    }
}

static void draw_grid(painting *p)
{
    const wp_scene *scene = p->scene;
    const wp_grid *grid = (const wp_grid *)scene->ground;
    wp_cell_view view =
        wp_view_cells(p->picture, &scene->viewport,
                      scene->floor ? &grid->frame : &scene->viewport.frame, &grid->cells.layout);
    wp_window window = view.window;
    if (window.first.x >= window.end.x) {
        return;
    }
    size_t width = (size_t)(window.end.x - window.first.x);
    if (!wp_picture_need(p->picture, WP_RESERVE(&p->costs, width))) {
        return;
    }
    for (int32_t y = window.first.y;
         scene->field && y < window.end.y && wp_picture_goes_on(p->picture, width); y++) {
        scene->field->methods->read_row(scene->field, y, window.first.x, window.end.x,
                                        p->costs.items, NULL);
        for (size_t x = 0; x < width; x++) {
            note_cost(p, p->costs.items[x]);
        }
    }
    wp_draw_cells(&view, paint_grid_row, p);
    wp_rule_cells(&view);
}

bool wp_scene_polygon(const wp_scene *scene, const wp_navmesh *mesh, uint32_t polygon,
                      wp_points *corners)
{
    size_t count = wp_polygon_at(mesh, polygon)->half_edge_count;
    corners->count = 0;
    if (count == 0 || !wp_picture_goes_on(scene->picture, count) ||
        !wp_picture_need(scene->picture, WP_RESERVE(corners, count))) {
        return false;
    }
    WP_HALF_EDGES_EACH(i, mesh, polygon)
    {
        corners->items[corners->count++] = wp_viewport_scale(
            &scene->viewport, wp_lattice_point(&mesh->lattice, wp_half_edge_at(mesh, i)->at));
    }
    return true;
}

/* Adds an area and, if there is a field and it is in the picture, its cost: that of `point`. */
static void add_area(painting *p, const wp_points *corners, wp_colour colour, wp_point point)
{
    const wp_flood *field = p->scene->field;
    wp_add_area(p->picture, corners->items, corners->count, colour);
    wp_reading reading = {.cost = INFINITY};
    if (field && p->picture->status == WP_OK &&
        WP_LAST(&p->picture->layers).areas.count > p->costs.count &&
        wp_picture_goes_on(p->picture, WORK_PER_READING) &&
        wp_picture_check(p->picture, field->methods->read(field, (wp_position){point}, &reading))) {
        note_cost(p, reading.cost);
        wp_picture_need(p->picture, WP_PUSH(&p->costs, reading.cost));
    }
}

static void heat_areas(painting *p)
{
    for (size_t i = 0; p->picture->status == WP_OK && i < p->costs.count; i++) {
        wp_area *area = &WP_LAST(&p->picture->layers).areas.items[i];
        area->colour = heated(p, area->colour, p->costs.items[i]);
    }
}

static wp_point mean_of(const wp_points *points)
{
    wp_point mean = {0, 0};
    for (size_t i = 0; i < points->count; i++) {
        mean = wp_between(mean, points->items[i], 1 / ((double)i + 1));
    }
    return mean;
}

/* Cutting the polygon itself into squares keeps heat from leaking through walls. */
static void add_in_squares(painting *p, wp_colour colour)
{
    wp_picture *picture = p->picture;
    wp_box whole = wp_picture_box(picture);
    double side = wp_max(ceil(wp_max(whole.high.x, whole.high.y) / FIELD_SQUARES), LEAST_SQUARE);
    wp_box box = wp_box_of(p->corners.items, p->corners.count);
    for (int y = (int)(wp_clamp(box.low.y, 0, whole.high.y) / side);
         y * side < wp_min(box.high.y, whole.high.y); y++) {
        wp_box row = {{0, y * side}, {whole.high.x, (y + 1) * side}};
        if (!wp_cut_to_box(picture, p->corners.items, p->corners.count, row, &p->strip)) {
            continue;
        }
        wp_box span = wp_box_of(p->strip.items, p->strip.count);
        for (int x = (int)(span.low.x / side); x * side < span.high.x; x++) {
            wp_box square = {{x * side, row.low.y}, {(x + 1) * side, row.high.y}};
            if (wp_cut_to_box(picture, p->strip.items, p->strip.count, square, &p->piece)) {
                add_area(p, &p->piece, colour,
                         wp_viewport_unscale(&p->scene->viewport, mean_of(&p->piece)));
            }
        }
    }
}

static void draw_mesh(painting *p)
{
    const wp_navmesh *mesh = (const wp_navmesh *)p->scene->ground;
    wp_begin_areas(p->picture, "ground");
    for (uint32_t i = 0; i < wp_navmesh_polygon_span(mesh); i++) {
        if (!wp_scene_polygon(p->scene, mesh, i, &p->corners)) {
            continue;
        }
        wp_colour colour =
            colour_of(p, p->open[wp_polygon_at(mesh, i)->terrain], wp_polygon_component(mesh, i));
        if (p->scene->field) {
            add_in_squares(p, colour);
        } else {
            wp_add_area(p->picture, p->corners.items, p->corners.count, colour);
        }
    }
    heat_areas(p);
}

static void draw_floor(painting *p)
{
    const wp_scene *scene = p->scene;
    wp_point low = wp_viewport_scale(&scene->viewport, scene->viewport.whole.low);
    wp_point high = wp_viewport_scale(&scene->viewport, scene->viewport.whole.high);
    wp_begin_areas(p->picture, "walls");
    wp_add_area(p->picture, (wp_point[]){low, {high.x, low.y}, high, {low.x, high.y}}, 4, WP_WALL);
    wp_begin_areas(p->picture, "barred");
    for (uint32_t i = 0;
         &scene->floor->space != scene->ground && i < wp_navmesh_polygon_span(scene->floor); i++) {
        if (wp_scene_polygon(scene, scene->floor, i, &p->corners)) {
            wp_add_area(p->picture, p->corners.items, p->corners.count, WP_BARRED);
        }
    }
}

/* Draws either the edges that `avoid` blocks, or the others. */
static void draw_edges(const wp_scene *scene, bool are_barred, double radius)
{
    const wp_node_graph *graph = (const wp_node_graph *)scene->ground;
    wp_begin_lines(
        scene->picture, are_barred ? "barred" : "edges",
        (wp_pen){are_barred ? WP_UNREACHED : wp_faded(WP_WALL, 0xA0), wp_max(radius / 4, 1)});
    for (wp_edge_cursor cursor = {0};
         (graph->barriers || !are_barred) && wp_node_graph_next_edge(graph, &cursor);) {
        int64_t work = 1;
        bool is_barred =
            graph->barriers &&
            wp_barriers_block_edge(graph->barriers, cursor.edge.from, cursor.edge.to, &work);
        if (!wp_picture_goes_on(scene->picture, 16 * (size_t)work)) {
            return;
        }
        wp_point from =
            wp_viewport_scale(&scene->viewport, wp_node_point(&graph->pages, cursor.edge.from));
        wp_point to =
            wp_viewport_scale(&scene->viewport, wp_node_point(&graph->pages, cursor.edge.to));
        if (is_barred == are_barred) {
            wp_add_line(scene->picture, from, to);
            wp_add_arrowhead(scene->picture, from, to, radius + 2,
                             graph->is_directed ? 1.5 * radius : 0);
        }
    }
}

static void draw_graph(painting *p)
{
    enum {
        MOST_CORNERS = 24
    };
    const wp_scene *scene = p->scene;
    const wp_node_graph *graph = (const wp_node_graph *)scene->ground;
    wp_box whole = scene->viewport.whole;
    double radius = wp_clamp(wp_distance(whole.low, whole.high) * scene->viewport.scale /
                                 sqrt((double)graph->node_count + 1) / 8,
                             1, 9);
    p->picture->background = WP_PAPER;
    draw_edges(scene, true, radius);
    draw_edges(scene, false, radius);
    wp_begin_areas(p->picture, "nodes");
    size_t corner_count = (size_t)wp_min(4 * radius, MOST_CORNERS);
    for (wp_node node = 0;
         node < graph->span && wp_picture_need(p->picture, WP_RESERVE(&p->corners, MOST_CORNERS));
         node++) {
        if (!wp_node_exists(&graph->pages, node)) {
            continue;
        }
        wp_point point = wp_node_point(&graph->pages, node);
        wp_point centre = wp_viewport_scale(&scene->viewport, point);
        for (p->corners.count = 0; p->corners.count < corner_count; p->corners.count++) {
            double angle = 2 * M_PI * (double)p->corners.count / (double)corner_count;
            p->corners.items[p->corners.count] =
                (wp_point){centre.x + radius * cos(angle), centre.y + radius * sin(angle)};
        }
        add_area(p, &p->corners,
                 wp_barriers_block_node(graph->barriers, node)
                     ? WP_UNREACHED
                     : colour_of(p, WP_WALL, wp_components_at(&graph->components, node)),
                 point);
    }
    heat_areas(p);
}

void wp_draw_ground(const wp_scene *scene)
{
    painting p = {scene, scene->picture};
    const wp_map *map = scene->map;
    choose_colours(&p);
    scene->picture->background = WP_BEYOND;
    if (scene->floor) {
        draw_floor(&p);
    } else if (map->kind == WP_MAP_GRID && !scene->is_grid) {
        wp_cell_view view =
            wp_view_cells(p.picture, &scene->viewport, &scene->viewport.frame, &map->cells.layout);
        wp_draw_cells(&view, paint_closed_row, &p);
    }
    if (map->kind == WP_MAP_GRAPH) {
        draw_graph(&p);
    } else if (scene->is_grid) {
        draw_grid(&p);
    } else {
        draw_mesh(&p);
    }
    WP_ARRAY_FREE(&p.costs);
    WP_ARRAY_FREE(&p.corners);
    WP_ARRAY_FREE(&p.strip);
    WP_ARRAY_FREE(&p.piece);
}
