#include "navmesh/query/locate.h"

#include "geometry/rounding.h"
#include "navmesh/poly_bvh.h"
#include "navmesh/query/floors.h"
#include "navmesh/query/pinch.h"
#include "navmesh/query/snap.h"

/* More than the slack, settling in a polygon and stepping off a pinch come to. */
#define SETTLING_STEPS 32.0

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
    /* It is in a sharp corner or a sliver. Towards the centre there may be room, and a vertex
     * always is a fixed point. */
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

wp_location wp_navmesh_location(const wp_navmesh *mesh, wp_poly_point place)
{
    return (wp_location){.ground = WP_GROUND_WALKABLE,
                         .point = wp_lattice_point(&mesh->lattice, place.at),
                         .component = wp_polygon_component(mesh, place.polygon),
                         .index = place.polygon,
                         .fixed_point = place.at,
                         .terrain = wp_polygon_at(mesh, place.polygon)->terrain,
                         .height = wp_navmesh_height(mesh, place)};
}

typedef struct finding {
    wp_point point; /* in steps */
    wp_fixed_point fixed_point;
    const wp_navmesh *mesh;
    uint32_t component;
    uint32_t polygon;
    int merit;
    wp_nearest *nearest; /* its distance is in steps */
} finding;

static double measure_containing(void *context, const wp_box *box)
{
    wp_point p = ((const finding *)context)->point;
    return (p.x < box->low.x) | (p.x > box->high.x) | (p.y < box->low.y) | (p.y > box->high.y);
}

/* Of the polygons that share a fixed point, it belongs to the one on its greater side in x and y,
 * as a cell's corner belongs to that cell. */
static double weigh_holder(void *context, uint32_t polygon, double limit)
{
    enum {
        HOLDS = 1,
        OWNS = 1,
        IN_COMPONENT = 2
    };
    finding *find = context;
    bool holds = true;
    bool owns = true;
    WP_HALF_EDGES_EACH(i, find->mesh, polygon)
    {
        const wp_half_edge *half_edge = wp_half_edge_at(find->mesh, i);
        wp_fixed_point along = wp_way(half_edge->at, wp_half_edge_end(find->mesh, half_edge));
        wp_int128 left = wp_cross(along, wp_way(half_edge->at, find->fixed_point));
        holds &= left >= 0;
        owns &= (left != 0) | (along.x >= along.y);
    }
    if (!holds) {
        return limit;
    }
    bool is_wanted = find->component == WP_ANY_COMPONENT ||
                     find->component == wp_polygon_component(find->mesh, polygon);
    int merit = HOLDS + (owns ? OWNS : 0) + (is_wanted ? IN_COMPONENT : 0);
    if (merit > find->merit) {
        find->merit = merit;
        find->polygon = polygon;
    }
    return owns && is_wanted ? -1 : limit;
}

static double offer_polygon(void *context, uint32_t polygon, double limit)
{
    finding *find = context;
    const wp_navmesh *mesh = find->mesh;
    if (find->component != WP_ANY_COMPONENT &&
        find->component != wp_polygon_component(mesh, polygon)) {
        return limit;
    }
    wp_point best = wp_polygon_holds(mesh, polygon, find->fixed_point)
                        ? find->point
                        : wp_polygon_nearest(mesh, polygon, find->point);
    double distance = wp_distance(best, find->point);
    wp_nearest *nearest = find->nearest;
    if (distance <= nearest->distance + 1) {
        wp_location found = wp_navmesh_location(mesh, wp_navmesh_settle(mesh, polygon, best));
        bool is_new = true;
        for (size_t i = 0; i < nearest->count; i++) {
            is_new &= !wp_fixed_equal(nearest->ties[i].fixed_point, found.fixed_point);
        }
        if (is_new) {
            wp_nearest_offer(nearest, &found, distance, 1);
        }
    }
    return (nearest->distance + 1) * (nearest->distance + 1);
}

static finding start_finding(const wp_space *space, wp_point point, uint32_t component)
{
    const wp_navmesh *mesh = (const wp_navmesh *)space;
    wp_point scaled = wp_lattice_scale(&mesh->lattice, point);
    return (finding){.point = scaled,
                     .fixed_point = wp_fixed_round(scaled),
                     .mesh = mesh,
                     .component = component};
}

void wp_navmesh_nearest(const wp_space *space, wp_point point, uint32_t component,
                        wp_nearest *nearest)
{
    finding find = start_finding(space, point, component);
    find.nearest = nearest;
    nearest->distance = nearest->distance / find.mesh->lattice.step + WP_SLACK_STEPS;
    wp_navmesh_search(find.mesh, nearest->distance * nearest->distance, wp_measure_from_point,
                      offer_polygon, &find);
    for (size_t i = 0; i < nearest->count; i++) {
        wp_poly_point place = wp_navmesh_off_pinch(find.mesh, wp_poly_point_of(&nearest->ties[i]));
        nearest->ties[i] = wp_navmesh_location(find.mesh, place);
    }
    nearest->distance = nearest->count > 0 ? wp_distance(point, nearest->ties[0].point) : 0;
}

/* A point that touches a baked level's wall, even in a nook, is on the ground before it. */
double wp_navmesh_allowance(const wp_space *space, wp_point point)
{
    const wp_navmesh *mesh = (const wp_navmesh *)space->ground;
    double skins = mesh->detail_mesh ? 2 * mesh->detail_mesh->agent.skin : 0;
    return wp_rounding_allowance(&mesh->bounds, point) + skins;
}

wp_location wp_navmesh_take_back(const wp_navmesh *mesh, wp_position position,
                                 wp_poly_point nearest)
{
    wp_location found = wp_navmesh_location(mesh, nearest);
    wp_point scaled = wp_lattice_scale(&mesh->lattice, position.point);
    if (wp_distance(scaled, wp_fixed_to_point(nearest.at)) <= SETTLING_STEPS) {
        found.point = position.point;
        return found;
    }
    double allowance = wp_navmesh_allowance(&mesh->space, position.point);
    return wp_navmesh_keep_in_sight(&mesh->space, position, allowance, &found)
               ? found
               : (wp_location){.ground = WP_GROUND_BLOCKED};
}

static wp_location locate_beside(const wp_navmesh *mesh, wp_point point)
{
    wp_nearest nearest = {.distance = wp_rounding_allowance(&mesh->bounds, point)};
    wp_navmesh_nearest(&mesh->space, point, WP_ANY_COMPONENT, &nearest);
    if (nearest.count > 0) {
        return wp_navmesh_take_back(mesh, (wp_position){point}, wp_poly_point_of(&nearest.ties[0]));
    }
    bool is_outside = wp_box_distance_squared(&mesh->bounds, point) > 0;
    return (wp_location){.ground = is_outside ? WP_GROUND_OUTSIDE : WP_GROUND_BLOCKED};
}

wp_location wp_navmesh_locate(const wp_space *space, wp_point point, uint32_t component)
{
    finding find = start_finding(space, point, component);
    const wp_navmesh *mesh = find.mesh;
    find.point = wp_fixed_to_point(find.fixed_point);
    wp_navmesh_search(mesh, 0, measure_containing, weigh_holder, &find);
    if (find.merit == 0) {
        return locate_beside(mesh, point);
    }
    wp_location found = wp_navmesh_location(mesh, (wp_poly_point){find.fixed_point, find.polygon});
    found.point = point;
    return found;
}

typedef struct wall_finding {
    wp_point point; /* in steps */
    const wp_navmesh *mesh;
    double distance;
} wall_finding;

static double measure_walls(void *context, uint32_t polygon, double limit)
{
    (void)limit;
    wall_finding *find = context;
    WP_HALF_EDGES_EACH(i, find->mesh, polygon)
    {
        const wp_half_edge *half_edge = wp_half_edge_at(find->mesh, i);
        if (half_edge->twin == WP_NONE) {
            wp_point a = wp_fixed_to_point(half_edge->at);
            wp_point b = wp_fixed_to_point(wp_half_edge_end(find->mesh, half_edge));
            find->distance = wp_min(find->distance, wp_segment_distance(a, b, find->point));
        }
    }
    return find->distance * find->distance;
}

double wp_navmesh_clearance(const wp_space *space, wp_point point)
{
    const wp_navmesh *mesh = (const wp_navmesh *)space;
    mesh = mesh->uneroded ? mesh->uneroded : mesh;
    wall_finding find = {wp_lattice_scale(&mesh->lattice, point), mesh, INFINITY};
    wp_navmesh_search(mesh, INFINITY, wp_measure_from_point, measure_walls, &find);
    return wp_lattice_length(&mesh->lattice, rint(find.distance));
}

uint32_t wp_navmesh_half_edge_from(const wp_navmesh *mesh, wp_poly_point place)
{
    WP_HALF_EDGES_EACH(i, mesh, place.polygon)
    {
        if (wp_fixed_equal(wp_half_edge_at(mesh, i)->at, place.at)) {
            return i;
        }
    }
    return WP_NONE;
}

uint32_t wp_fan_first(const wp_navmesh *mesh, uint32_t half_edge)
{
    for (uint32_t start = half_edge; wp_half_edge_at(mesh, half_edge)->twin != WP_NONE;) {
        half_edge = wp_half_edge_at(mesh, wp_half_edge_at(mesh, half_edge)->twin)->next;
        if (half_edge == start) {
            break;
        }
    }
    return half_edge;
}

wp_status wp_navmesh_holders(const wp_navmesh *mesh, wp_poly_point place, wp_arena *arena,
                             wp_holders *holders)
{
    uint32_t first = wp_navmesh_half_edge_from(mesh, place);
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
    holders->polygons[holders->count++] = place.polygon;
    WP_HALF_EDGES_EACH(i, mesh, place.polygon)
    {
        const wp_half_edge *half_edge = wp_half_edge_at(mesh, i);
        if (half_edge->twin != WP_NONE &&
            wp_goes_straight(half_edge->at, place.at, wp_half_edge_end(mesh, half_edge))) {
            holders->polygons[holders->count++] = wp_half_edge_at(mesh, half_edge->twin)->polygon;
        }
    }
    return WP_OK;
}

typedef struct gathering {
    wp_point point; /* in steps */
    wp_poly_point place;
    const wp_navmesh *mesh;
    wp_holders found; /* only counted, while it has no room */
} gathering;

static double gather_holder(void *context, uint32_t polygon, double limit)
{
    gathering *g = context;
    if (wp_polygon_holds(g->mesh, polygon, g->place.at) &&
        wp_navmesh_shares_point(g->mesh, g->place, polygon)) {
        if (g->found.polygons) {
            g->found.polygons[g->found.count] = polygon;
        }
        g->found.count++;
    }
    return limit;
}

wp_status wp_navmesh_all_holders(const wp_navmesh *mesh, wp_poly_point place, wp_arena *arena,
                                 wp_holders *holders)
{
    gathering g = {wp_fixed_to_point(place.at), place, mesh};
    wp_navmesh_search(mesh, 0, wp_measure_from_point, gather_holder, &g);
    g.found = (wp_holders){wp_arena_allocate(arena, g.found.count, sizeof(uint32_t)), 0};
    WP_TRY_ALLOC(g.found.polygons);
    wp_navmesh_search(mesh, 0, wp_measure_from_point, gather_holder, &g);
    *holders = g.found;
    return WP_OK;
}
