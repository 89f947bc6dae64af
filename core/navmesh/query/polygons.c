#include "navmesh/query/polygons.h"

#include "navmesh/poly_bvh.h"

bool wp_polygon_holds(const wp_navmesh *mesh, uint32_t polygon, wp_fixed_point at)
{
    WP_HALF_EDGES_EACH(i, mesh, polygon)
    {
        const wp_half_edge *half_edge = wp_half_edge_at(mesh, i);
        if (wp_cross(wp_half_edge_vector(mesh, half_edge), wp_vector(half_edge->at, at)) < 0) {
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
        wp_fixed_point at = {rounded.x + shifts[i].x, rounded.y + shifts[i].y};
        if (wp_polygon_holds(mesh, polygon, at)) {
            return (wp_poly_point){at, polygon};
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
    double to_centre = wp_distance(near, centre);
    for (int64_t moved = 2; (double)moved < wp_min(best_distance, to_centre); moved *= 2) {
        wp_fixed_point at = wp_fixed_round(wp_between(near, centre, (double)moved / to_centre));
        if (wp_polygon_holds(mesh, polygon, at)) {
            return (wp_poly_point){at, polygon};
        }
    }
    return best;
}

wp_location wp_navmesh_location(const wp_navmesh *mesh, wp_poly_point point)
{
    return (wp_location){.ground = WP_GROUND_WALKABLE,
                         .point = wp_lattice_point(&mesh->lattice, point.at),
                         .component = wp_polygon_component(mesh, point.polygon),
                         .index = point.polygon,
                         .fixed_point = point.at,
                         .terrain = wp_polygon_at(mesh, point.polygon)->terrain,
                         .height = wp_navmesh_height(mesh, point)};
}

uint32_t wp_navmesh_half_edge_from(const wp_navmesh *mesh, wp_poly_point point)
{
    WP_HALF_EDGES_EACH(i, mesh, point.polygon)
    {
        if (wp_fixed_equal(wp_half_edge_at(mesh, i)->at, point.at)) {
            return i;
        }
    }
    return WP_NONE;
}

/* `first` is what wp_navmesh_half_edge_from returns for the point. */
WP_INLINE void visit_incident(const wp_navmesh *mesh, wp_poly_point point, uint32_t first,
                              void (*visit)(void *context, uint32_t polygon), void *context)
{
    if (first != WP_NONE) {
        first = wp_fan_first(mesh, first);
        for (uint32_t i = first; i != WP_NONE; i = wp_fan_next(mesh, i, first)) {
            visit(context, wp_half_edge_at(mesh, i)->polygon);
        }
        return;
    }
    visit(context, point.polygon);
    WP_HALF_EDGES_EACH(i, mesh, point.polygon)
    {
        const wp_half_edge *half_edge = wp_half_edge_at(mesh, i);
        if (half_edge->twin != WP_NONE &&
            wp_goes_straight(half_edge->at, point.at, wp_half_edge_end(mesh, half_edge))) {
            visit(context, wp_half_edge_beyond(mesh, half_edge));
        }
    }
}

void wp_navmesh_visit_incident(const wp_navmesh *mesh, wp_poly_point point,
                               void (*visit)(void *context, uint32_t polygon), void *context)
{
    visit_incident(mesh, point, wp_navmesh_half_edge_from(mesh, point), visit, context);
}

/* Only counts the polygon while the list has no memory. */
static void add_to_list(void *context, uint32_t polygon)
{
    wp_polygon_list *incident = context;
    if (incident->polygons) {
        incident->polygons[incident->count] = polygon;
    }
    incident->count++;
}

wp_status wp_navmesh_incident(const wp_navmesh *mesh, wp_poly_point point, wp_arena *arena,
                              wp_polygon_list *incident)
{
    /* Only a point at a vertex can have more than two, so only then are they counted first. */
    *incident = (wp_polygon_list){.count = 2};
    uint32_t first = wp_navmesh_half_edge_from(mesh, point);
    if (first != WP_NONE) {
        visit_incident(mesh, point, first, add_to_list, incident);
    }
    *incident = (wp_polygon_list){wp_arena_allocate(arena, incident->count, sizeof(uint32_t)), 0};
    WP_TRY_ALLOC(incident->polygons);
    visit_incident(mesh, point, first, add_to_list, incident);
    return WP_OK;
}

typedef struct polygon_query {
    uint32_t polygon;
    bool is_found;
} polygon_query;

static void compare_polygon(void *context, uint32_t polygon)
{
    polygon_query *query = context;
    query->is_found |= polygon == query->polygon;
}

bool wp_navmesh_joins(const wp_navmesh *mesh, wp_poly_point point, uint32_t other_polygon)
{
    polygon_query query = {other_polygon, point.polygon == other_polygon};
    if (!query.is_found) {
        visit_incident(mesh, point, wp_navmesh_half_edge_from(mesh, point), compare_polygon,
                       &query);
    }
    return query.is_found;
}

typedef struct gathering {
    wp_point point; /* in steps */
    wp_poly_point poly_point;
    const wp_navmesh *mesh;
    wp_polygon_list found;
} gathering;

static double gather_incident(void *context, uint32_t polygon, double limit)
{
    gathering *g = context;
    if (wp_polygon_holds(g->mesh, polygon, g->poly_point.at) &&
        wp_navmesh_shares_point(g->mesh, g->poly_point, polygon)) {
        add_to_list(&g->found, polygon);
    }
    return limit;
}

wp_status wp_navmesh_all_incident(const wp_navmesh *mesh, wp_poly_point point, wp_arena *arena,
                                  wp_polygon_list *incident)
{
    gathering g = {wp_fixed_to_point(point.at), point, mesh};
    wp_navmesh_search(mesh, 0, wp_measure_from_point, gather_incident, &g);
    g.found = (wp_polygon_list){wp_arena_allocate(arena, g.found.count, sizeof(uint32_t)), 0};
    WP_TRY_ALLOC(g.found.polygons);
    wp_navmesh_search(mesh, 0, wp_measure_from_point, gather_incident, &g);
    *incident = g.found;
    return WP_OK;
}

bool wp_navmesh_shares_point(const wp_navmesh *mesh, wp_poly_point point, uint32_t other)
{
    return !mesh->detail_mesh || wp_navmesh_joins(mesh, point, other) ||
           fabs(wp_navmesh_height(mesh, point) -
                wp_navmesh_height(mesh, (wp_poly_point){point.at, other})) <=
               mesh->detail_mesh->tolerance;
}

wp_band wp_band_around(const wp_navmesh *level, double height, double distance)
{
    return wp_band_grown((wp_band){height, height},
                         wp_max(distance, level->detail_mesh->agent.height / 2));
}
