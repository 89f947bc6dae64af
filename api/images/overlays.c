#include "images/scene.h"

void wp_add_arrowhead(wp_picture *picture, wp_point from, wp_point to, double setback, double size)
{
    double length = wp_distance(from, to);
    if (size < 3 || length < setback + size) {
        return;
    }
    wp_point tip = wp_between(to, from, setback / length);
    wp_point back = {(from.x - to.x) * size / length, (from.y - to.y) * size / length};
    wp_add_line(picture, (wp_point){tip.x + back.x + back.y / 2, tip.y + back.y - back.x / 2}, tip);
    wp_add_line(picture, tip, (wp_point){tip.x + back.x - back.y / 2, tip.y + back.y + back.x / 2});
}

/* The width of the path's line, which the sizes of other marks are based on. */
static double weight_of(const wp_scene *scene)
{
    return wp_clamp(wp_max(scene->viewport.width, scene->viewport.height) / 250, 2, 12);
}

static void add_line(const wp_scene *scene, wp_point from, wp_point to)
{
    wp_add_line(scene->picture, wp_viewport_pixel(&scene->viewport, from),
                wp_viewport_pixel(&scene->viewport, to));
}

static void draw_mesh(const wp_scene *scene)
{
    const wp_navmesh *mesh = scene->mesh;
    wp_points corners = {0};
    wp_begin_lines(scene->picture, "mesh", (wp_pen){WP_MESH_INK, 1.25});
    for (uint32_t polygon = 0; polygon < wp_navmesh_polygon_span(mesh); polygon++) {
        if (!wp_scene_polygon(scene, mesh, polygon, &corners)) {
            continue;
        }
        size_t nth = 0;
        WP_HALF_EDGES_EACH(i, mesh, polygon)
        {
            if (i < wp_half_edge_at(mesh, i)->twin) {
                wp_add_line(scene->picture, corners.items[nth],
                            corners.items[(nth + 1) % corners.count]);
            }
            nth++;
        }
    }
    WP_ARRAY_FREE(&corners);
}

/* What `avoid` has cut is left out. */
static void draw_network(const wp_scene *scene)
{
    const wp_network *network = scene->network;
    const wp_prices by_length = {.least = 1, .uniform = true};
    const wp_point *nodes = network->nodes.items;
    wp_begin_lines(scene->picture, "network", (wp_pen){wp_faded(WP_NETWORK_INK, 0x80), 1});
    for (size_t i = 0; i < network->edges.count && wp_picture_goes_on(scene->picture, 16); i++) {
        wp_network_edge edge = network->edges.items[i];
        if (isfinite(wp_network_line_cost(network, &by_length,
                                          wp_network_poly_point(network, edge.from),
                                          wp_network_poly_point(network, edge.to)))) {
            add_line(scene, nodes[edge.from], nodes[edge.to]);
        }
    }
    double spacing =
        sqrt(network->mesh->area / ((double)network->nodes.count + 1)) * scene->viewport.scale;
    wp_begin_lines(scene->picture, "nodes",
                   (wp_pen){WP_NETWORK_INK, wp_clamp(spacing / 6, 1.5, 6)});
    for (uint32_t i = 0; i < network->nodes.count && scene->picture->status == WP_OK; i++) {
        if (wp_network_poly_point(network, i).polygon != WP_NONE) {
            add_line(scene, nodes[i], nodes[i]);
        }
    }
}

static void draw_links(const wp_scene *scene)
{
    const wp_offmesh_links *offmesh_links = scene->movement->offmesh_links;
    const wp_link_plan *links = offmesh_links->links;
    double weight = weight_of(scene);
    wp_begin_lines(scene->picture, "links",
                   (wp_pen){wp_faded(WP_LINK_INK, 0xC0), weight / 2, 1.5 * weight});
    for (size_t i = 0; i < offmesh_links->link_count; i++) {
        add_line(scene, links[i].ends[0].point, links[i].ends[1].point);
    }
    wp_begin_lines(scene->picture, "link-arrows", (wp_pen){WP_LINK_INK, weight / 2});
    for (size_t i = 0; i < offmesh_links->link_count; i++) {
        wp_add_arrowhead(scene->picture,
                         wp_viewport_pixel(&scene->viewport, links[i].ends[0].point),
                         wp_viewport_pixel(&scene->viewport, links[i].ends[1].point), 2 * weight,
                         links[i].is_directed ? 4 * weight : 0);
    }
    wp_begin_lines(scene->picture, "link-ends", (wp_pen){WP_LINK_INK, 3 * weight});
    for (size_t i = 0; i < 2 * offmesh_links->link_count; i++) {
        add_line(scene, links[i / 2].ends[i % 2].point, links[i / 2].ends[i % 2].point);
    }
}

/* A dashed pen draws only the links that the path takes. A solid pen draws only its other
 * segments. */
static void trace_path(const wp_scene *scene, const char *name, wp_pen pen)
{
    const wp_path *path = scene->path;
    wp_begin_lines(scene->picture, name, pen);
    for (size_t i = 0, link = 0; i + 1 < path->points.count; i++) {
        bool is_link = link < path->links.count && path->links.items[link].point == i;
        link += is_link;
        if (is_link == (pen.dash > 0)) {
            add_line(scene, path->points.items[i].point, path->points.items[i + 1].point);
        }
    }
}

static void draw_path(const wp_scene *scene)
{
    double weight = weight_of(scene);
    trace_path(scene, "halo", (wp_pen){wp_faded(WP_WHITE, 0xD0), 1.75 * weight});
    trace_path(scene, "halo", (wp_pen){wp_faded(WP_WHITE, 0xD0), 1.75 * weight, 2.5 * weight});
    trace_path(scene, "path", (wp_pen){WP_PATH_INK, weight});
    trace_path(scene, "path-links", (wp_pen){WP_PATH_INK, weight, 2.5 * weight});
}

/* Dots with white rims, which show on any ground. */
static void mark(const wp_scene *scene, const char *name, wp_pen pen, const wp_position *points,
                 size_t count)
{
    for (int pass = 0; pass < 2; pass++) {
        wp_begin_lines(scene->picture, pass == 0 ? "halo" : name,
                       pass == 0 ? (wp_pen){WP_WHITE, pen.width + weight_of(scene)} : pen);
        for (size_t i = 0; i < count; i++) {
            add_line(scene, points[i].point, points[i].point);
        }
    }
}

static void outline(const wp_scene *scene, wp_shape shape)
{
    /* A rect of cells starts half a cell before the centre of its first. */
    if (shape.kind == WP_SHAPE_RECT && scene->counts_cells) {
        shape.numbers[0] -= 0.5;
        shape.numbers[1] -= 0.5;
    }
    for (size_t i = 0; i < wp_shape_ring_count(&shape); i++) {
        wp_point room[WP_CIRCLE_SIDES];
        wp_ring ring = wp_shape_ring(&shape, i, true, room);
        for (size_t j = 0; j < ring.count; j++) {
            wp_add_line(
                scene->picture, wp_viewport_outline(&scene->viewport, &shape, ring.points[j]),
                wp_viewport_outline(&scene->viewport, &shape, ring.points[(j + 1) % ring.count]));
        }
    }
}

static void draw_goals(const wp_scene *scene)
{
    const wp_goals *goals = scene->goals;
    wp_positions points = {0};
    wp_begin_lines(scene->picture, "targets", (wp_pen){WP_GOAL_INK, weight_of(scene) / 2});
    for (const wp_target *target = goals->targets; target < goals->targets + goals->count;
         target++) {
        const double *numbers = target->shape.numbers;
        if (target->is_terrain) {
            continue;
        }
        if (target->shape.kind != WP_SHAPE_POINT) {
            outline(scene, target->shape);
        } else if (wp_picture_need(scene->picture,
                                   WP_PUSH(&points, wp_shape_position(&target->shape))) &&
                   goals->range > 0) {
            outline(scene, (wp_shape){WP_SHAPE_CIRCLE, {numbers[0], numbers[1], goals->range}});
        }
    }
    mark(scene, "goal", (wp_pen){WP_GOAL_INK, 4 * weight_of(scene)}, points.items, points.count);
    WP_ARRAY_FREE(&points);
}

void wp_draw_overlays(const wp_scene *scene)
{
    double weight = weight_of(scene);
    if (scene->mesh) {
        draw_mesh(scene);
    }
    if (scene->network) {
        draw_network(scene);
    }
    if (scene->movement->offmesh_links) {
        draw_links(scene);
    }
    if (scene->path) {
        draw_path(scene);
    }
    if (scene->goals) {
        draw_goals(scene);
    }
    mark(scene, "via", (wp_pen){WP_COSTLY_ZONE, 3 * weight}, scene->via, scene->via_count);
    if (scene->path && scene->path->points.count > 0) {
        mark(scene, "end", (wp_pen){WP_PATH_INK, 2 * weight}, &WP_LAST(&scene->path->points), 1);
    }
    wp_position start = {scene->from ? *scene->from : (wp_point){0}};
    mark(scene, "start", (wp_pen){WP_START_INK, 4 * weight}, &start, scene->from != NULL);
}
