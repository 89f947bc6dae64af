/* The nav surface of a navmesh. */
#include "crowd/nav_surface.h"
#include "navmesh/query/locate.h"
#include "navmesh/query/pinch.h"

enum {
    /* Walls beyond this many polygons are not avoided, though they still stop a walk. */
    MOST_POLYGONS = 128,
    WORK_A_RAY = 4
};

/* Whether the edge from `a` to `b` is within reach of a point, and does not face away from it. */
static bool faces(wp_fixed_point a, wp_fixed_point b, wp_fixed_point fixed_point, double reach)
{
    wp_point along = wp_fixed_to_point(wp_vector(a, b));
    wp_point offset = wp_fixed_to_point(wp_vector(a, fixed_point));
    double square = wp_inner(along, along);
    double ahead = wp_inner(offset, along);
    double past = ahead - wp_clamp(ahead, 0, square);
    double aside = wp_inner(offset, wp_left_of(along));
    return past * past + aside * aside <= reach * reach * square &&
           wp_orient(a, b, fixed_point) >= 0;
}

static void find_walls(const wp_space *ground, const wp_location *at, wp_walls *walls,
                       int64_t *work)
{
    const wp_navmesh *mesh = (const wp_navmesh *)ground;
    double reach = walls->reach / mesh->lattice.step;
    uint32_t polygons[MOST_POLYGONS];
    polygons[0] = at->index;
    wp_polygon_list found = {polygons, 1};
    for (size_t next = 0; next < found.count; next++) {
        *work += 1 + wp_polygon_at(mesh, polygons[next])->half_edge_count / 8;
        WP_HALF_EDGES_EACH(i, mesh, polygons[next])
        {
            const wp_half_edge *half_edge = wp_half_edge_at(mesh, i);
            wp_fixed_point end = wp_half_edge_end(mesh, half_edge);
            if (!faces(half_edge->at, end, at->fixed_point, reach)) {
                continue;
            }
            uint32_t beyond = wp_half_edge_beyond(mesh, half_edge);
            if (beyond == WP_NONE) {
                wp_walls_offer(walls, wp_lattice_point(&mesh->lattice, half_edge->at),
                               wp_lattice_point(&mesh->lattice, end));
            } else if (found.count < MOST_POLYGONS && !wp_polygon_list_has(&found, beyond)) {
                polygons[found.count++] = beyond;
            }
        }
    }
}

static bool is_well_inside(const wp_navmesh *mesh, uint32_t polygon, wp_fixed_point fixed_point)
{
    bool is_inside = true;
    WP_HALF_EDGES_EACH(i, mesh, polygon)
    {
        const wp_half_edge *half_edge = wp_half_edge_at(mesh, i);
        is_inside &= wp_cross(wp_vector(half_edge->at, wp_half_edge_end(mesh, half_edge)),
                              wp_vector(half_edge->at, fixed_point)) > 0;
    }
    return is_inside;
}

static bool walk(const wp_space *ground, wp_location *at, wp_point to, int64_t *work)
{
    const wp_navmesh *mesh = (const wp_navmesh *)ground;
    wp_ray ray = {.from = wp_poly_point_of(at),
                  .to = wp_fixed_round(wp_lattice_scale(&mesh->lattice, to))};
    *work += WORK_A_RAY;
    if (is_well_inside(mesh, at->index, ray.to)) {
        *at = wp_navmesh_location(mesh, (wp_poly_point){ray.to, at->index});
        return true;
    }
    bool is_clear = wp_navmesh_cast(mesh, &ray);
    *at = wp_navmesh_location(mesh, wp_navmesh_off_pinch(mesh, wp_ray_end(mesh, &ray)));
    return is_clear;
}

static bool are_adjacent(const wp_navmesh *mesh, uint32_t polygon, uint32_t other)
{
    bool is_beside = polygon == other;
    WP_HALF_EDGES_EACH(i, mesh, polygon)
    {
        is_beside |= wp_half_edge_beyond(mesh, wp_half_edge_at(mesh, i)) == other;
    }
    return is_beside;
}

/* On a level, two agents are on different floors if one can walk straight to the other's point in
 * plan view and not meet it there. */
static bool share_floor(const wp_space *ground, const wp_location *a, const wp_location *b)
{
    const wp_navmesh *mesh = (const wp_navmesh *)ground;
    if (!ground->is_level || a->component != b->component) {
        return a->component == b->component;
    }
    if (are_adjacent(mesh, a->index, b->index)) {
        return true;
    }
    const wp_poly_point ends[] = {wp_poly_point_of(a), wp_poly_point_of(b)};
    for (size_t i = 0; i < 2; i++) {
        wp_poly_point other = ends[1 - i];
        wp_ray ray = {.from = ends[i], .to = other.at};
        if (wp_navmesh_cast(mesh, &ray)) {
            return are_adjacent(mesh, other.polygon, ray.polygon) ||
                   (wp_navmesh_half_edge_from(mesh, other) != WP_NONE &&
                    wp_navmesh_joins(mesh, other, ray.polygon));
        }
    }
    return true;
}

/* The polygon's half-edge that starts at a winding corner near the point, or WP_NONE. */
static uint32_t find_winding_corner(const wp_navmesh *mesh, uint32_t polygon, wp_point point,
                                    double reach)
{
    WP_HALF_EDGES_EACH(i, mesh, polygon)
    {
        const wp_half_edge *half_edge = wp_half_edge_at(mesh, i);
        if (half_edge->reflex != WP_NONE &&
            wp_reflex_vertex_is_winding(wp_reflex_vertex_at(mesh, half_edge->reflex)) &&
            wp_distance(wp_lattice_point(&mesh->lattice, half_edge->at), point) <= reach) {
            return i;
        }
    }
    return WP_NONE;
}

static int way_around(const wp_space *ground, const wp_location *at, wp_point pivot, double reach,
                      wp_position next, int64_t *work)
{
    const wp_navmesh *mesh = (const wp_navmesh *)ground;
    uint32_t corner_edge =
        mesh->has_forks ? find_winding_corner(mesh, at->index, pivot, reach) : WP_NONE;
    if (corner_edge == WP_NONE) {
        return 0;
    }
    /* The line back from `next` ends in the polygon that the agent must get to. */
    wp_location beyond = wp_locate(ground, next, WP_ANY_COMPONENT);
    wp_ray back = {.from = wp_poly_point_of(&beyond)};
    *work += 2 * (int64_t)WORK_A_RAY;
    if (beyond.ground != WP_GROUND_WALKABLE ||
        !wp_navmesh_cast_to(mesh, &back,
                            (wp_poly_point){wp_half_edge_at(mesh, corner_edge)->at, at->index}) ||
        back.polygon == at->index) {
        return 0;
    }
    for (uint32_t half_edge = corner_edge; half_edge != WP_NONE;
         half_edge = wp_fan_next(mesh, half_edge, corner_edge)) {
        if (wp_half_edge_at(mesh, half_edge)->polygon == back.polygon) {
            return 1;
        }
    }
    return -1;
}

const wp_nav_surface wp_navmesh_nav_surface = {find_walls, walk, share_floor, way_around};
