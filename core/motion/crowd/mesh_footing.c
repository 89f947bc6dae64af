#include "mesh/locate.h"
#include "mesh/pinch.h"
#include "motion/crowd/footing.h"

enum {
    /* Walls beyond so many polygons are not felt. They still stop a walk. */
    MOST_POLYGONS = 128,
    WORK_A_RAY = 4
};

/* Whether a side is within reach of a spot, and does not have its back to it. */
static bool faces(wp_spot a, wp_spot b, wp_spot spot, double reach)
{
    wp_point along = wp_spot_point(wp_way(a, b));
    wp_point way = wp_spot_point(wp_way(a, spot));
    double square = wp_inner(along, along);
    double ahead = wp_inner(way, along);
    double past = ahead - wp_clamp(ahead, 0, square);
    double aside = wp_inner(way, wp_left_of(along));
    return past * past + aside * aside <= reach * reach * square && wp_orient(a, b, spot) >= 0;
}

static void find_walls(const wp_space *ground, const wp_location *at, wp_walls *walls,
                       int64_t *work)
{
    const wp_mesh *mesh = (const wp_mesh *)ground;
    double reach = walls->reach / mesh->lattice.step;
    uint32_t polygons[MOST_POLYGONS];
    polygons[0] = at->index;
    wp_holders found = {polygons, 1};
    for (size_t next = 0; next < found.count; next++) {
        *work += 1 + wp_polygon_at(mesh, polygons[next])->side_count / 8;
        WP_SIDES_EACH (i, mesh, polygons[next]) {
            const wp_side *side = wp_side_at(mesh, i);
            wp_spot end = wp_side_end(mesh, side);
            if (!faces(side->at, end, at->spot, reach)) {
                continue;
            }
            uint32_t beyond = wp_side_beyond(mesh, side);
            if (beyond == WP_NONE) {
                wp_walls_offer(walls, wp_lattice_point(&mesh->lattice, side->at),
                               wp_lattice_point(&mesh->lattice, end));
            } else if (found.count < MOST_POLYGONS && !wp_holders_include(&found, beyond)) {
                polygons[found.count++] = beyond;
            }
        }
    }
}

static bool is_well_inside(const wp_mesh *mesh, uint32_t polygon, wp_spot spot)
{
    bool is_inside = true;
    WP_SIDES_EACH (i, mesh, polygon) {
        const wp_side *side = wp_side_at(mesh, i);
        is_inside &=
            wp_cross(wp_way(side->at, wp_side_end(mesh, side)), wp_way(side->at, spot)) > 0;
    }
    return is_inside;
}

static bool walk(const wp_space *ground, wp_location *at, wp_point to, int64_t *work)
{
    const wp_mesh *mesh = (const wp_mesh *)ground;
    wp_ray ray = {.from = wp_place_of(at),
                  .to = wp_spot_near(wp_lattice_scale(&mesh->lattice, to))};
    *work += WORK_A_RAY;
    if (is_well_inside(mesh, at->index, ray.to)) {
        *at = wp_mesh_location(mesh, (wp_place){ray.to, at->index});
        return true;
    }
    bool is_clear = wp_mesh_cast(mesh, &ray);
    *at = wp_mesh_location(mesh, wp_mesh_off_pinch(mesh, wp_ray_end(mesh, &ray)));
    return is_clear;
}

static bool are_adjacent(const wp_mesh *mesh, uint32_t polygon, uint32_t other)
{
    bool is_beside = polygon == other;
    WP_SIDES_EACH (i, mesh, polygon) {
        is_beside |= wp_side_beyond(mesh, wp_side_at(mesh, i)) == other;
    }
    return is_beside;
}

/* On a level, they are on different floors if one can walk straight to the other's spot and not
 * meet it. */
static bool share_floor(const wp_space *ground, const wp_location *a, const wp_location *b)
{
    const wp_mesh *mesh = (const wp_mesh *)ground;
    if (!ground->floors || a->component != b->component) {
        return a->component == b->component;
    }
    if (are_adjacent(mesh, a->index, b->index)) {
        return true;
    }
    const wp_place ends[] = {wp_place_of(a), wp_place_of(b)};
    for (size_t i = 0; i < 2; i++) {
        wp_place other = ends[1 - i];
        wp_ray ray = {.from = ends[i], .to = other.at};
        if (wp_mesh_cast(mesh, &ray)) {
            return are_adjacent(mesh, other.polygon, ray.polygon) ||
                   (wp_mesh_side_from(mesh, other) != WP_NONE &&
                    wp_mesh_joins(mesh, other, ray.polygon));
        }
    }
    return true;
}

/* A side of the polygon that starts at a winding corner near the point, or WP_NONE. */
static uint32_t find_winding_corner(const wp_mesh *mesh, uint32_t polygon, wp_point point,
                                    double reach)
{
    WP_SIDES_EACH (i, mesh, polygon) {
        const wp_side *side = wp_side_at(mesh, i);
        if (side->corner != WP_NONE && wp_corner_is_winding(wp_corner_at(mesh, side->corner)) &&
            wp_distance(wp_lattice_point(&mesh->lattice, side->at), point) <= reach) {
            return i;
        }
    }
    return WP_NONE;
}

static int way_around(const wp_space *ground, const wp_location *at, wp_point pivot, double reach,
                      wp_position next, int64_t *work)
{
    const wp_mesh *mesh = (const wp_mesh *)ground;
    uint32_t own = mesh->has_forks ? find_winding_corner(mesh, at->index, pivot, reach) : WP_NONE;
    if (own == WP_NONE) {
        return 0;
    }
    /* The line back from `next` ends in the polygon that the agent must get to. */
    wp_location beyond = wp_locate(ground, next, WP_ANY_COMPONENT);
    wp_ray back = {.from = wp_place_of(&beyond)};
    *work += 2 * (int64_t)WORK_A_RAY;
    if (beyond.ground != WP_GROUND_WALKABLE ||
        !wp_mesh_cast_to(mesh, &back, (wp_place){wp_side_at(mesh, own)->at, at->index}) ||
        back.polygon == at->index) {
        return 0;
    }
    for (uint32_t side = own; side != WP_NONE; side = wp_fan_next(mesh, side, own)) {
        if (wp_side_at(mesh, side)->polygon == back.polygon) {
            return 1;
        }
    }
    return -1;
}

const wp_footing wp_mesh_footing = {find_walls, walk, share_floor, way_around};
