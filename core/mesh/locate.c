#include "mesh/locate.h"

#include "geometry/rounding.h"
#include "mesh/floors.h"
#include "mesh/lookup.h"
#include "mesh/pinch.h"
#include "mesh/snap.h"

/* More than the slack, settling in a polygon and stepping off a pinch come to. */
#define SETTLING_STEPS 32.0

bool wp_polygon_holds(const wp_mesh *mesh, uint32_t polygon, wp_spot spot)
{
    WP_SIDES_EACH (i, mesh, polygon) {
        const wp_side *side = wp_side_at(mesh, i);
        if (wp_cross(wp_way(side->at, wp_side_end(mesh, side)), wp_way(side->at, spot)) < 0) {
            return false;
        }
    }
    return true;
}

bool wp_polygon_is_near(const wp_mesh *mesh, uint32_t polygon, wp_point point, double steps)
{
    WP_SIDES_EACH (i, mesh, polygon) {
        wp_point a = wp_spot_point(wp_side_at(mesh, i)->at);
        wp_point b = wp_spot_point(wp_side_end(mesh, wp_side_at(mesh, i)));
        double left = wp_twice_area(a, b, point);
        if (left < 0 && left < -steps * wp_distance(a, b)) {
            return false;
        }
    }
    return true;
}

wp_point wp_polygon_nearest(const wp_mesh *mesh, uint32_t polygon, wp_point point)
{
    wp_point best = point;
    double distance = INFINITY;
    WP_SIDES_EACH (i, mesh, polygon) {
        wp_point a = wp_spot_point(wp_side_at(mesh, i)->at);
        wp_point b = wp_spot_point(wp_side_end(mesh, wp_side_at(mesh, i)));
        wp_point on_side = wp_segment_nearest(a, b, point);
        if (wp_distance(on_side, point) < distance) {
            distance = wp_distance(on_side, point);
            best = on_side;
        }
    }
    return best;
}

wp_place wp_mesh_settle(const wp_mesh *mesh, uint32_t polygon, wp_point near)
{
    static const wp_spot shifts[] = {{0, 0}, {1, 0},  {0, 1},  {-1, 0}, {0, -1},
                                     {1, 1}, {-1, 1}, {1, -1}, {-1, -1}};
    wp_spot rounded = wp_spot_near(near);
    for (size_t i = 0; i < WP_COUNT(shifts); i++) {
        wp_spot spot = {rounded.x + shifts[i].x, rounded.y + shifts[i].y};
        if (wp_polygon_holds(mesh, polygon, spot)) {
            return (wp_place){spot, polygon};
        }
    }
    /* It is in a sharp corner or a sliver. Towards the centre there may be room, and a vertex
     * always is a spot. */
    wp_place best = {.polygon = polygon};
    double best_distance = INFINITY;
    WP_SIDES_EACH (i, mesh, polygon) {
        double distance = wp_distance(near, wp_spot_point(wp_side_at(mesh, i)->at));
        if (distance < best_distance) {
            best.at = wp_side_at(mesh, i)->at;
            best_distance = distance;
        }
    }
    wp_point centre = wp_polygon_centre(mesh, polygon);
    double way = wp_distance(near, centre);
    for (int64_t moved = 2; (double)moved < wp_min(best_distance, way); moved *= 2) {
        wp_spot spot = wp_spot_near(wp_between(near, centre, (double)moved / way));
        if (wp_polygon_holds(mesh, polygon, spot)) {
            return (wp_place){spot, polygon};
        }
    }
    return best;
}

wp_location wp_mesh_location(const wp_mesh *mesh, wp_place place)
{
    return (wp_location){.ground = WP_GROUND_WALKABLE,
                         .point = wp_lattice_point(&mesh->lattice, place.at),
                         .component = wp_polygon_component(mesh, place.polygon),
                         .index = place.polygon,
                         .spot = place.at,
                         .terrain = wp_polygon_at(mesh, place.polygon)->terrain,
                         .height = wp_mesh_height(mesh, place)};
}

typedef struct finding {
    wp_point point; /* in steps */
    wp_spot spot;
    const wp_mesh *mesh;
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

/* Of the polygons that share a spot, it belongs to the one on its greater side in x and y, as a
 * cell's corner belongs to that cell. */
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
    WP_SIDES_EACH (i, find->mesh, polygon) {
        const wp_side *side = wp_side_at(find->mesh, i);
        wp_spot along = wp_way(side->at, wp_side_end(find->mesh, side));
        wp_int128 left = wp_cross(along, wp_way(side->at, find->spot));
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
    const wp_mesh *mesh = find->mesh;
    if (find->component != WP_ANY_COMPONENT &&
        find->component != wp_polygon_component(mesh, polygon)) {
        return limit;
    }
    wp_point best = wp_polygon_holds(mesh, polygon, find->spot)
                        ? find->point
                        : wp_polygon_nearest(mesh, polygon, find->point);
    double distance = wp_distance(best, find->point);
    wp_nearest *nearest = find->nearest;
    if (distance <= nearest->distance + 1) {
        wp_location found = wp_mesh_location(mesh, wp_mesh_settle(mesh, polygon, best));
        bool is_new = true;
        for (size_t i = 0; i < nearest->count; i++) {
            is_new &= !wp_spots_equal(nearest->ties[i].spot, found.spot);
        }
        if (is_new) {
            wp_nearest_offer(nearest, &found, distance, 1);
        }
    }
    return (nearest->distance + 1) * (nearest->distance + 1);
}

static finding start_finding(const wp_space *space, wp_point point, uint32_t component)
{
    const wp_mesh *mesh = (const wp_mesh *)space;
    wp_point scaled = wp_lattice_scale(&mesh->lattice, point);
    return (finding){
        .point = scaled, .spot = wp_spot_near(scaled), .mesh = mesh, .component = component};
}

void wp_mesh_nearest(const wp_space *space, wp_point point, uint32_t component, wp_nearest *nearest)
{
    finding find = start_finding(space, point, component);
    find.nearest = nearest;
    nearest->distance = nearest->distance / find.mesh->lattice.step + WP_SLACK_STEPS;
    wp_mesh_search(find.mesh, nearest->distance * nearest->distance, wp_measure_from_point,
                   offer_polygon, &find);
    for (size_t i = 0; i < nearest->count; i++) {
        wp_place place = wp_mesh_off_pinch(find.mesh, wp_place_of(&nearest->ties[i]));
        nearest->ties[i] = wp_mesh_location(find.mesh, place);
    }
    nearest->distance = nearest->count > 0 ? wp_distance(point, nearest->ties[0].point) : 0;
}

/* A point that touches a baked level's wall, even in a nook, is on the ground before it. */
double wp_mesh_allowance(const wp_space *space, wp_point point)
{
    const wp_mesh *mesh = (const wp_mesh *)space->ground;
    double skins = mesh->relief ? 2 * mesh->relief->agent.skin : 0;
    return wp_rounding_allowance(&mesh->bounds, point) + skins;
}

wp_location wp_mesh_take_back(const wp_mesh *mesh, wp_position position, wp_place nearest)
{
    wp_location found = wp_mesh_location(mesh, nearest);
    wp_point scaled = wp_lattice_scale(&mesh->lattice, position.point);
    if (wp_distance(scaled, wp_spot_point(nearest.at)) <= SETTLING_STEPS) {
        found.point = position.point;
        return found;
    }
    double allowance = wp_mesh_allowance(&mesh->space, position.point);
    return wp_mesh_keep_in_sight(&mesh->space, position, allowance, &found)
               ? found
               : (wp_location){.ground = WP_GROUND_BLOCKED};
}

static wp_location locate_beside(const wp_mesh *mesh, wp_point point)
{
    wp_nearest nearest = {.distance = wp_rounding_allowance(&mesh->bounds, point)};
    wp_mesh_nearest(&mesh->space, point, WP_ANY_COMPONENT, &nearest);
    if (nearest.count > 0) {
        return wp_mesh_take_back(mesh, (wp_position){point}, wp_place_of(&nearest.ties[0]));
    }
    bool is_outside = wp_box_distance_squared(&mesh->bounds, point) > 0;
    return (wp_location){.ground = is_outside ? WP_GROUND_OUTSIDE : WP_GROUND_BLOCKED};
}

wp_location wp_mesh_locate(const wp_space *space, wp_point point, uint32_t component)
{
    finding find = start_finding(space, point, component);
    const wp_mesh *mesh = find.mesh;
    find.point = wp_spot_point(find.spot);
    wp_mesh_search(mesh, 0, measure_containing, weigh_holder, &find);
    if (find.merit == 0) {
        return locate_beside(mesh, point);
    }
    wp_location found = wp_mesh_location(mesh, (wp_place){find.spot, find.polygon});
    found.point = point;
    return found;
}

typedef struct wall_finding {
    wp_point point; /* in steps */
    const wp_mesh *mesh;
    double distance;
} wall_finding;

static double measure_walls(void *context, uint32_t polygon, double limit)
{
    (void)limit;
    wall_finding *find = context;
    WP_SIDES_EACH (i, find->mesh, polygon) {
        const wp_side *side = wp_side_at(find->mesh, i);
        if (side->twin == WP_NONE) {
            wp_point a = wp_spot_point(side->at);
            wp_point b = wp_spot_point(wp_side_end(find->mesh, side));
            find->distance = wp_min(find->distance, wp_segment_distance(a, b, find->point));
        }
    }
    return find->distance * find->distance;
}

double wp_mesh_clearance(const wp_space *space, wp_point point)
{
    const wp_mesh *mesh = (const wp_mesh *)space;
    mesh = mesh->bare ? mesh->bare : mesh;
    wall_finding find = {wp_lattice_scale(&mesh->lattice, point), mesh, INFINITY};
    wp_mesh_search(mesh, INFINITY, wp_measure_from_point, measure_walls, &find);
    return wp_lattice_length(&mesh->lattice, rint(find.distance));
}

uint32_t wp_mesh_side_from(const wp_mesh *mesh, wp_place place)
{
    WP_SIDES_EACH (i, mesh, place.polygon) {
        if (wp_spots_equal(wp_side_at(mesh, i)->at, place.at)) {
            return i;
        }
    }
    return WP_NONE;
}

uint32_t wp_fan_first(const wp_mesh *mesh, uint32_t side)
{
    for (uint32_t start = side; wp_side_at(mesh, side)->twin != WP_NONE;) {
        side = wp_side_at(mesh, wp_side_at(mesh, side)->twin)->next;
        if (side == start) {
            break;
        }
    }
    return side;
}

wp_status wp_mesh_holders(const wp_mesh *mesh, wp_place place, wp_arena *arena, wp_holders *holders)
{
    uint32_t first = wp_mesh_side_from(mesh, place);
    first = first == WP_NONE ? WP_NONE : wp_fan_first(mesh, first);
    size_t room = 2;
    for (uint32_t side = first; side != WP_NONE; side = wp_fan_next(mesh, side, first)) {
        room++;
    }
    *holders = (wp_holders){wp_arena_allocate(arena, room, sizeof(uint32_t)), 0};
    if (!holders->polygons) {
        return WP_NO_MEMORY;
    }
    for (uint32_t side = first; side != WP_NONE; side = wp_fan_next(mesh, side, first)) {
        holders->polygons[holders->count++] = wp_side_at(mesh, side)->polygon;
    }
    if (first != WP_NONE) {
        return WP_OK;
    }
    holders->polygons[holders->count++] = place.polygon;
    WP_SIDES_EACH (i, mesh, place.polygon) {
        const wp_side *side = wp_side_at(mesh, i);
        if (side->twin != WP_NONE &&
            wp_goes_straight(side->at, place.at, wp_side_end(mesh, side))) {
            holders->polygons[holders->count++] = wp_side_at(mesh, side->twin)->polygon;
        }
    }
    return WP_OK;
}

typedef struct gathering {
    wp_point point; /* in steps */
    wp_place place;
    const wp_mesh *mesh;
    wp_holders found; /* only counted, while it has no room */
} gathering;

static double gather_holder(void *context, uint32_t polygon, double limit)
{
    gathering *g = context;
    if (wp_polygon_holds(g->mesh, polygon, g->place.at) &&
        wp_mesh_shares_point(g->mesh, g->place, polygon)) {
        if (g->found.polygons) {
            g->found.polygons[g->found.count] = polygon;
        }
        g->found.count++;
    }
    return limit;
}

wp_status wp_mesh_all_holders(const wp_mesh *mesh, wp_place place, wp_arena *arena,
                              wp_holders *holders)
{
    gathering g = {wp_spot_point(place.at), place, mesh};
    wp_mesh_search(mesh, 0, wp_measure_from_point, gather_holder, &g);
    g.found = (wp_holders){wp_arena_allocate(arena, g.found.count, sizeof(uint32_t)), 0};
    WP_NEED(g.found.polygons);
    wp_mesh_search(mesh, 0, wp_measure_from_point, gather_holder, &g);
    *holders = g.found;
    return WP_OK;
}
