#include "navmesh/query/polygons.h"

#include "navmesh/poly_bvh.h"

bool wp_polygon_holds(const wp_navmesh *mesh, uint32_t polygon, wp_fixed_point fixed_point)
{
    WP_HALF_EDGES_EACH(i, mesh, polygon)
    {
        const wp_half_edge *half_edge = wp_half_edge_at(mesh, i);
        if (wp_cross(wp_way(half_edge->at, wp_half_edge_end(mesh, half_edge)),
                     wp_way(half_edge->at, fixed_point)) < 0) {
            return false;
        }
    }
    return true;
}

bool wp_polygon_is_near(const wp_navmesh *mesh, uint32_t polygon, wp_point point, double steps)
{
    WP_HALF_EDGES_EACH(i, mesh, polygon)
    {
        wp_point a = wp_fixed_to_point(wp_half_edge_at(mesh, i)->at);
        wp_point b = wp_fixed_to_point(wp_half_edge_end(mesh, wp_half_edge_at(mesh, i)));
        double left = wp_twice_area(a, b, point);
        if (left < 0 && left < -steps * wp_distance(a, b)) {
            return false;
        }
    }
    return true;
}

wp_point wp_polygon_nearest(const wp_navmesh *mesh, uint32_t polygon, wp_point point)
{
    wp_point best = point;
    double distance = INFINITY;
    WP_HALF_EDGES_EACH(i, mesh, polygon)
    {
        wp_point a = wp_fixed_to_point(wp_half_edge_at(mesh, i)->at);
        wp_point b = wp_fixed_to_point(wp_half_edge_end(mesh, wp_half_edge_at(mesh, i)));
        wp_point on_half_edge = wp_segment_nearest(a, b, point);
        if (wp_distance(on_half_edge, point) < distance) {
            distance = wp_distance(on_half_edge, point);
            best = on_half_edge;
        }
    }
    return best;
}

wp_poly_point wp_navmesh_settle(const wp_navmesh *mesh, uint32_t polygon, wp_point near)
{
    static const wp_fixed_point shifts[] = {{0, 0}, {1, 0},  {0, 1},  {-1, 0}, {0, -1},
                                            {1, 1}, {-1, 1}, {1, -1}, {-1, -1}};
    wp_fixed_point rounded = wp_fixed_round(near);
    for (size_t i = 0; i < WP_COUNT(shifts); i++) {
        wp_fixed_point fixed_point = {rounded.x + shifts[i].x, rounded.y + shifts[i].y};
        if (wp_polygon_holds(mesh, polygon, fixed_point)) {
            return (wp_poly_point){fixed_point, polygon};
        }
    }
    /* The point is in a sharp corner or a sliver. There may be room towards the centre, and failing
     * that a vertex is always a lattice point. */
    wp_poly_point best = {.polygon = polygon};
    double best_distance = INFINITY;
    WP_HALF_EDGES_EACH(i, mesh, polygon)
    {
        double distance = wp_distance(near, wp_fixed_to_point(wp_half_edge_at(mesh, i)->at));
        if (distance < best_distance) {
            best.at = wp_half_edge_at(mesh, i)->at;
            best_distance = distance;
        }
    }
    wp_point centre = wp_polygon_centre(mesh, polygon);
    double way = wp_distance(near, centre);
    for (int64_t moved = 2; (double)moved < wp_min(best_distance, way); moved *= 2) {
        wp_fixed_point fixed_point = wp_fixed_round(wp_between(near, centre, (double)moved / way));
        if (wp_polygon_holds(mesh, polygon, fixed_point)) {
            return (wp_poly_point){fixed_point, polygon};
        }
    }
    return best;
}

wp_location wp_navmesh_location(const wp_navmesh *mesh, wp_poly_point poly_point)
{
    return (wp_location){.ground = WP_GROUND_WALKABLE,
                         .point = wp_lattice_point(&mesh->lattice, poly_point.at),
                         .component = wp_polygon_component(mesh, poly_point.polygon),
                         .index = poly_point.polygon,
                         .fixed_point = poly_point.at,
                         .terrain = wp_polygon_at(mesh, poly_point.polygon)->terrain,
                         .height = wp_navmesh_height(mesh, poly_point)};
}

uint32_t wp_navmesh_half_edge_from(const wp_navmesh *mesh, wp_poly_point poly_point)
{
    WP_HALF_EDGES_EACH(i, mesh, poly_point.polygon)
    {
        if (wp_fixed_equal(wp_half_edge_at(mesh, i)->at, poly_point.at)) {
            return i;
        }
    }
    return WP_NONE;
}

wp_status wp_navmesh_holders(const wp_navmesh *mesh, wp_poly_point poly_point, wp_arena *arena,
                             wp_holders *holders)
{
    uint32_t first = wp_navmesh_half_edge_from(mesh, poly_point);
    first = first == WP_NONE ? WP_NONE : wp_fan_first(mesh, first);
    size_t room = 2;
    for (uint32_t half_edge = first; half_edge != WP_NONE;
         half_edge = wp_fan_next(mesh, half_edge, first)) {
        room++;
    }
    *holders = (wp_holders){wp_arena_allocate(arena, room, sizeof(uint32_t)), 0};
    if (!holders->polygons) {
        return WP_NO_MEMORY;
    }
    for (uint32_t half_edge = first; half_edge != WP_NONE;
         half_edge = wp_fan_next(mesh, half_edge, first)) {
        holders->polygons[holders->count++] = wp_half_edge_at(mesh, half_edge)->polygon;
    }
    if (first != WP_NONE) {
        return WP_OK;
    }
    holders->polygons[holders->count++] = poly_point.polygon;
    WP_HALF_EDGES_EACH(i, mesh, poly_point.polygon)
    {
        const wp_half_edge *half_edge = wp_half_edge_at(mesh, i);
        if (half_edge->twin != WP_NONE &&
            wp_goes_straight(half_edge->at, poly_point.at, wp_half_edge_end(mesh, half_edge))) {
            holders->polygons[holders->count++] = wp_half_edge_at(mesh, half_edge->twin)->polygon;
        }
    }
    return WP_OK;
}

typedef struct gathering {
    wp_point point; /* in steps */
    wp_poly_point poly_point;
    const wp_navmesh *mesh;
    wp_holders found; /* only counted while `polygons` is NULL */
} gathering;

static double gather_holder(void *context, uint32_t polygon, double limit)
{
    gathering *g = context;
    if (wp_polygon_holds(g->mesh, polygon, g->poly_point.at) &&
        wp_navmesh_shares_point(g->mesh, g->poly_point, polygon)) {
        if (g->found.polygons) {
            g->found.polygons[g->found.count] = polygon;
        }
        g->found.count++;
    }
    return limit;
}

wp_status wp_navmesh_all_holders(const wp_navmesh *mesh, wp_poly_point poly_point, wp_arena *arena,
                                 wp_holders *holders)
{
    gathering g = {wp_fixed_to_point(poly_point.at), poly_point, mesh};
    wp_navmesh_search(mesh, 0, wp_measure_from_point, gather_holder, &g);
    g.found = (wp_holders){wp_arena_allocate(arena, g.found.count, sizeof(uint32_t)), 0};
    WP_TRY_ALLOC(g.found.polygons);
    wp_navmesh_search(mesh, 0, wp_measure_from_point, gather_holder, &g);
    *holders = g.found;
    return WP_OK;
}

static bool is_across_half_edge(const wp_navmesh *mesh, wp_poly_point poly_point,
                                uint32_t other_polygon)
{
    WP_HALF_EDGES_EACH(i, mesh, poly_point.polygon)
    {
        const wp_half_edge *half_edge = wp_half_edge_at(mesh, i);
        if (wp_half_edge_beyond(mesh, half_edge) == other_polygon &&
            wp_goes_straight(half_edge->at, poly_point.at, wp_half_edge_end(mesh, half_edge))) {
            return true;
        }
    }
    return false;
}

bool wp_navmesh_joins(const wp_navmesh *mesh, wp_poly_point poly_point, uint32_t other_polygon)
{
    uint32_t half_edge =
        poly_point.polygon == other_polygon ? WP_NONE : wp_navmesh_half_edge_from(mesh, poly_point);
    if (half_edge == WP_NONE) {
        return poly_point.polygon == other_polygon ||
               is_across_half_edge(mesh, poly_point, other_polygon);
    }
    uint32_t first = wp_fan_first(mesh, half_edge);
    for (half_edge = first; half_edge != WP_NONE; half_edge = wp_fan_next(mesh, half_edge, first)) {
        if (wp_half_edge_at(mesh, half_edge)->polygon == other_polygon) {
            return true;
        }
    }
    return false;
}

bool wp_navmesh_shares_point(const wp_navmesh *mesh, wp_poly_point poly_point, uint32_t other)
{
    return !mesh->detail_mesh || wp_navmesh_joins(mesh, poly_point, other) ||
           fabs(wp_navmesh_height(mesh, poly_point) -
                wp_navmesh_height(mesh, (wp_poly_point){poly_point.at, other})) <=
               mesh->detail_mesh->tolerance;
}

wp_band wp_band_around(const wp_navmesh *level, double height, double distance)
{
    return wp_band_grown((wp_band){height, height},
                         wp_max(distance, level->detail_mesh->agent.height / 2));
}
