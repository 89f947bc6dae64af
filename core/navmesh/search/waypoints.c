#include "navmesh/search/waypoints.h"

#include "base/assert.h"
#include "navmesh/query/floors.h"
#include "navmesh/query/locate.h"
#include "navmesh/query/pinch.h"
#include "navmesh/query/raycast.h"
#include "navmesh/search/path_heights.h"

typedef struct waypoint {
    wp_poly_point poly_point;
    double cost; /* from the start, in steps */
    size_t index;
} waypoint;

typedef struct route {
    const wp_navmesh *mesh;
    const wp_prices *prices;
    waypoint *points;
    const wp_cancel *cancel; /* after a cancel, the route is of no use */
    size_t count;
} route;

static bool is_wanted(const route *r)
{
    return wp_cancel_poll(r->cancel) == WP_OK;
}

/* Follows the turns from `polygon`. Returns the first segment that is not clear, or SIZE_MAX. */
static size_t follow(route *r, const wp_poly_points *turns, uint32_t polygon)
{
    size_t blocked_at = SIZE_MAX;
    r->count = turns->count;
    r->points[0] = (waypoint){.poly_point = {turns->items[0].at, polygon}};
    for (size_t i = 1; i < turns->count; i++) {
        if (!is_wanted(r)) {
            return i - 1;
        }
        const waypoint *last = &r->points[i - 1];
        wp_ray ray = {.from = last->poly_point, .prices = r->prices->of_terrain};
        wp_ray_aim(&ray, turns->items[i]);
        wp_poly_point point = {ray.to, 0};
        if (wp_navmesh_cast(r->mesh, &ray)) {
            point.polygon = ray.polygon;
        } else {
            blocked_at = blocked_at == SIZE_MAX ? i - 1 : blocked_at;
            wp_position beyond = {wp_lattice_point(&r->mesh->lattice, ray.to),
                                  wp_navmesh_height(r->mesh, wp_ray_end(r->mesh, &ray))};
            wp_location found = wp_locate(&r->mesh->space, beyond, WP_ANY_COMPONENT);
            point =
                found.ground == WP_GROUND_WALKABLE ? wp_poly_point_of(&found) : last->poly_point;
        }
        r->points[i] = (waypoint){point, last->cost + ray.cost, i};
    }
    return blocked_at;
}

/* Each waypoint in turn removes as many earlier ones as a clear line can skip. None that remains
 * can be skipped, and this takes fewer than two rays for each waypoint. */
static void shorten(route *r)
{
    size_t kept = 1;
    double saved = 0;
    for (size_t i = 1; i < r->count; i++) {
        waypoint next = r->points[i];
        double old_cost = next.cost;
        next.cost -= saved;
        for (; kept >= 2 && is_wanted(r); kept--) {
            const waypoint *from = &r->points[kept - 2];
            wp_ray ray = {.from = from->poly_point, .prices = r->prices->of_terrain};
            if (!wp_navmesh_cast_to(r->mesh, &ray, next.poly_point) ||
                ray.cost > (next.cost - from->cost) * (1 + 1e-12)) {
                break;
            }
            next.cost = from->cost + ray.cost;
        }
        saved = old_cost - next.cost;
        r->points[kept++] = next;
    }
    r->count = kept;
}

/* Drops repeated points. With `turns_only`, it also drops the points where the path goes straight
 * on. */
static void tidy(wp_poly_points *turns, bool turns_only)
{
    wp_poly_point *items = turns->items;
    size_t kept = 1;
    for (size_t i = 1; i < turns->count; i++) {
        if (!wp_fixed_equal(items[i].at, items[kept - 1].at)) {
            if (turns_only && kept >= 2 &&
                wp_goes_straight(items[kept - 2].at, items[kept - 1].at, items[i].at)) {
                kept--;
            }
            items[kept++] = items[i];
        }
    }
    turns->count = kept;
}

static void take_turns(const route *r, wp_poly_points *turns)
{
    turns->count = r->count;
    for (size_t i = 0; i < r->count; i++) {
        turns->items[i] = r->points[i].poly_point;
    }
}

static double length_of(const wp_lattice *lattice, const wp_poly_points *turns)
{
    double steps = 0;
    for (size_t i = 1; i < turns->count; i++) {
        steps += wp_vector_length(wp_vector(turns->items[i - 1].at, turns->items[i].at));
    }
    return wp_lattice_length(lattice, steps);
}

/* Smooths the turns if asked, and sets the path's cost from the prices of the ground under it. */
static wp_status price(const wp_navmesh *mesh, wp_search *search, uint32_t first_polygon)
{
    wp_poly_points *turns = &search->turns;
    route r = {mesh, &search->options.movement.prices, wp_allocate(turns->count, sizeof(waypoint))};
    if (!r.points) {
        return WP_NO_MEMORY;
    }
    follow(&r, turns, first_polygon);
    /* A corridor that was chosen by price may bend for no reason. */
    if (search->options.smooth ||
        (search->options.algorithm == WP_ALGORITHM_AUTO && search->space == &mesh->space)) {
        shorten(&r);
    }
    take_turns(&r, turns);
    search->path.cost = wp_lattice_length(&mesh->lattice, r.points[r.count - 1].cost);
    wp_free(r.points);
    return WP_OK;
}

typedef struct listing {
    wp_ray ray;
    const wp_navmesh *mesh;
    wp_positions *points;
    bool lacks_memory;
} listing;

static void list_crossing(wp_ray *ray, double fraction)
{
    listing *l = WP_CONTAINER(ray, listing, ray);
    wp_fixed_point at = wp_fixed_round(
        wp_between(wp_fixed_to_point(ray->from.at), wp_fixed_to_point(ray->to), fraction));
    wp_point point = wp_lattice_point(&l->mesh->lattice, at);
    bool is_new = fraction < 1 && !wp_fixed_equal(at, ray->from.at) &&
                  !wp_points_equal(point, WP_LAST(l->points).point);
    l->lacks_memory |= is_new && !WP_PUSH(l->points, (wp_position){point});
}

static wp_status list_points(const wp_navmesh *mesh, wp_search *search, const wp_location *from,
                             const wp_location *to, bool with_crossings)
{
    const wp_poly_points *turns = &search->turns;
    wp_positions *points = &search->path.points;
    listing l = {{.from = wp_poly_point_of(from), .pass = list_crossing}, mesh, points};
    wp_ray *ray = &l.ray;
    bool has_memory = WP_PUSH(points, (wp_position){from->point});
    for (size_t i = 1; has_memory && i < turns->count; i++) {
        wp_ray_aim(ray, turns->items[i]);
        if (with_crossings && (with_crossings = wp_navmesh_cast(mesh, ray))) {
            ray->from = wp_ray_end(mesh, ray);
        }
        /* The ends keep the coordinates that the user gave, and are not rounded to the lattice. */
        bool is_end = to && i + 1 == turns->count && wp_fixed_equal(ray->to, to->fixed_point);
        wp_point point = is_end ? to->point : wp_lattice_point(&mesh->lattice, ray->to);
        if (points->count > 1 &&
            wp_points_equal(WP_LAST(points).point, wp_lattice_point(&mesh->lattice, ray->to))) {
            points->count--;
        }
        has_memory = !l.lacks_memory && WP_PUSH(points, (wp_position){point});
    }
    return has_memory ? WP_OK : WP_NO_MEMORY;
}

wp_status wp_navmesh_finish_path(const wp_navmesh *mesh, wp_search *search, const wp_location *from,
                                 const wp_location *to, bool cells_are_polygons)
{
    const wp_prices *prices = &search->options.movement.prices;
    wp_path *path = &search->path;
    wp_poly_points *turns = &search->turns;
    bool wants_cells = path->detail == WP_DETAIL_CELLS;
    WP_ASSERT(turns->count > 0);
    tidy(turns, !wants_cells);
    if (!prices->uniform || search->options.smooth) {
        WP_TRY(price(mesh, search, from->index));
    }
    path->length = length_of(&mesh->lattice, turns);
    path->cost = prices->uniform ? path->length * prices->least : path->cost;
    if (path->detail == WP_DETAIL_NONE) {
        return WP_OK;
    }
    bool with_crossings = wants_cells && cells_are_polygons;
    return mesh->detail_mesh
               ? wp_navmesh_add_path_heights(mesh, turns, from, to, with_crossings, path)
               : list_points(mesh, search, from, to, with_crossings);
}

static size_t smooth_points(route *r, wp_poly_points *turns, wp_path *path)
{
    wp_position *points = path->points.items;
    wp_ray first = {0};
    if (!wp_navmesh_cast_between(r->mesh, points[0].point, points[path->points.count > 1].point,
                                 &first)) {
        return 0;
    }
    for (size_t i = 0; i < path->points.count; i++) {
        wp_location found = wp_navmesh_locate(&r->mesh->space, points[i].point, WP_ANY_COMPONENT);
        turns->items[turns->count++] = (wp_poly_point){
            wp_ray_target_at(r->mesh, first.from.at, &found, points[i].point), WP_NONE};
        if (found.ground == WP_GROUND_WALKABLE) {
            points[i].point = found.point;
        }
    }
    size_t blocked_at = follow(r, turns, first.from.polygon);
    if (blocked_at != SIZE_MAX) {
        return blocked_at;
    }
    shorten(r);
    path->length = 0;
    path->points.count = r->count;
    for (size_t i = 1; i < r->count; i++) {
        points[i] = points[r->points[i].index];
        path->length += wp_distance(points[i - 1].point, points[i].point);
    }
    path->cost = r->prices->uniform
                     ? path->length * r->prices->least
                     : wp_lattice_length(&r->mesh->lattice, r->points[r->count - 1].cost);
    return SIZE_MAX;
}

/* Each line must arrive on the floor that its end is on. */
static size_t follow_floors(route *r, wp_poly_points *turns, const wp_path *path,
                            wp_location ends[2])
{
    const wp_navmesh *mesh = r->mesh;
    for (size_t i = 0; i < path->points.count; i++) {
        wp_location found = wp_locate(&mesh->space, path->points.items[i], WP_ANY_COMPONENT);
        wp_ray ray = {.from = wp_poly_point_of(&ends[1])};
        if (found.ground != WP_GROUND_WALKABLE || !is_wanted(r) ||
            (i > 0 && !wp_navmesh_cast_to(mesh, &ray, wp_poly_point_of(&found)))) {
            return i > 0 ? i - 1 : 0;
        }
        ends[0] = i == 0 ? found : ends[0];
        ends[1] = found;
        turns->items[turns->count++] = wp_poly_point_of(&found);
    }
    return follow(r, turns, ends[0].index);
}

static wp_status smooth_floors(route *r, wp_poly_points *turns, wp_path *path, size_t *blocked_at)
{
    const wp_lattice *lattice = &r->mesh->lattice;
    wp_location ends[2] = {0};
    *blocked_at = follow_floors(r, turns, path, ends);
    if (*blocked_at != SIZE_MAX) {
        return WP_OK;
    }
    shorten(r);
    take_turns(r, turns);
    tidy(turns, true);
    wp_path_clear(path, path->detail);
    path->length = length_of(lattice, turns);
    path->cost = r->prices->uniform ? path->length * r->prices->least
                                    : wp_lattice_length(lattice, r->points[r->count - 1].cost);
    return wp_navmesh_add_path_heights(r->mesh, turns, &ends[0], &ends[1], false, path);
}

static wp_status smooth_exactly(const wp_navmesh *mesh, const wp_prices *prices, wp_path *path,
                                size_t *blocked_at, const wp_cancel *cancel)
{
    route r = {mesh, prices, wp_allocate(path->points.count, sizeof(waypoint)), cancel};
    wp_poly_points turns = {0};
    wp_status status = r.points && WP_RESERVE(&turns, path->points.count) ? WP_OK : WP_NO_MEMORY;
    if (status == WP_OK && mesh->space.is_level) {
        status = smooth_floors(&r, &turns, path, blocked_at);
    } else if (status == WP_OK) {
        *blocked_at = smooth_points(&r, &turns, path);
    }
    wp_free(r.points);
    WP_ARRAY_FREE(&turns);
    return status == WP_OK ? wp_cancel_poll(cancel) : status;
}

wp_status wp_navmesh_smooth(const wp_space *space, const wp_movement *movement, wp_path *path,
                            size_t *blocked_at, const wp_cancel *cancel)
{
    const wp_navmesh *mesh = (const wp_navmesh *)space;
    WP_TRY(smooth_exactly(mesh, &movement->prices, path, blocked_at, cancel));
    if (*blocked_at == SIZE_MAX) {
        return WP_OK;
    }
    size_t first_fault = *blocked_at;
    WP_TRY(wp_navmesh_mend_path(mesh, path, blocked_at, cancel));
    if (*blocked_at != SIZE_MAX) {
        *blocked_at = *blocked_at > first_fault ? *blocked_at : first_fault;
        return WP_OK;
    }
    WP_TRY(smooth_exactly(mesh, &movement->prices, path, blocked_at, cancel));
    *blocked_at = *blocked_at == SIZE_MAX ? SIZE_MAX : first_fault;
    return WP_OK;
}
