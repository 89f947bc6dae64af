#include "map/link_snapping.h"

#include "navmesh/query/floors.h"

/* Where the nearest ground is behind a wall, other ground is looked for from rings of points. */
enum {
    RING_COUNT = 4,
    RING_POINTS = 16
};

typedef struct burial {
    const wp_map *map;
    wp_position end;
    wp_feature_list walls; /* the obstacles and blocked regions within reach */
    bool is_on_map;        /* it is within the boundary, or on the source mesh */
} burial;

static wp_status find_walls(burial *site, const uint64_t *blocked, double snap)
{
    const wp_navmesh *source = (const wp_navmesh *)site->map->source_space;
    wp_band band = source && source->detail_mesh ? wp_band_around(source, site->end.height, 0)
                                                 : (wp_band){-INFINITY, INFINITY};
    wp_box box = wp_box_grown((wp_box){site->end.point, site->end.point}, snap);
    WP_TRY(wp_features_within(&site->map->features, &box, &site->walls));
    size_t kept = 0;
    for (size_t i = 0; i < site->walls.count; i++) {
        const wp_feature *feature = site->walls.items[i];
        wp_terrain terrain = feature->shape.terrain;
        bool blocks =
            feature->kind == WP_FEATURE_OBSTACLE || (blocked[terrain / 64] >> terrain % 64 & 1);
        if (blocks && wp_bands_gap(wp_shape_volume(&feature->shape, 0).band, band) <= 0) {
            site->walls.items[kept++] = feature;
        }
    }
    site->walls.count = kept;
    return WP_OK;
}

static bool is_buried(const burial *site)
{
    const wp_navmesh *source = (const wp_navmesh *)site->map->source_space;
    double growth = source ? wp_baked_reach(source) : 0;
    for (size_t i = 0; i < site->walls.count; i++) {
        if (wp_shape_depth(&site->walls.items[i]->shape, site->end.point) >= -growth) {
            return true;
        }
    }
    return !site->is_on_map;
}

static size_t count_crossings(const wp_shape *shape, wp_point from, wp_point to)
{
    wp_point room[WP_CIRCLE_SIDES];
    size_t count = 0;
    for (size_t i = 0; i < wp_shape_ring_count(shape); i++) {
        wp_ring ring = wp_shape_ring(shape, i, true, room);
        for (size_t j = 0; j < ring.count; j++) {
            wp_point a = ring.points[j];
            wp_point b = ring.points[(j + 1) % ring.count];
            if ((wp_twice_area(from, to, a) > 0) != (wp_twice_area(from, to, b) > 0) &&
                wp_twice_area(a, b, from) * wp_twice_area(a, b, to) < 0) {
                count++;
            }
        }
    }
    return count;
}

/* The way to open ground crosses the edge of what buries the end once, and no other. */
static bool can_dig_to(const burial *site, wp_position goal)
{
    const wp_map *map = site->map;
    wp_point from = site->end.point;
    for (size_t i = 0; i < site->walls.count; i++) {
        if (count_crossings(&site->walls.items[i]->shape, from, goal.point) > 1) {
            return false;
        }
    }
    if (!map->source_space) {
        return count_crossings(&map->world->boundary, from, goal.point) <= 1;
    }
    return !site->is_on_map ||
           wp_raycast(map->source_space, &(wp_movement){0}, site->end, goal).is_clear;
}

/* Returns the nearest ground that is found, or else the end itself. */
static wp_position dig_elsewhere(const burial *site, const wp_space *space, double snap)
{
    wp_position best = site->end;
    double least = snap + wp_allowance(space, site->end.point);
    for (int ring = 1; ring <= RING_COUNT; ring++) {
        for (int i = 0; i < RING_POINTS; i++) {
            double angle = 2 * M_PI * i / RING_POINTS;
            wp_position probe = site->end;
            probe.point.x += snap * ring / RING_COUNT * cos(angle);
            probe.point.y += snap * ring / RING_COUNT * sin(angle);
            wp_nearest nearest = {.distance = snap};
            wp_find_nearest(space, probe, WP_ANY_COMPONENT, &nearest);
            wp_position found = wp_position_of(&nearest.ties[0]);
            double distance = wp_distance(site->end.point, found.point);
            if (nearest.count > 0 && distance < least && can_dig_to(site, found)) {
                best = found;
                least = distance;
            }
        }
    }
    return best;
}

wp_status wp_snap_link_end(wp_position *end, const wp_map *map, const wp_space *space,
                           const uint64_t *blocked, double snap)
{
    wp_location location = wp_locate(space, *end, WP_ANY_COMPONENT);
    if (!wp_snap(space, *end, snap, &location)) {
        return WP_OK;
    }
    burial site = {map, *end};
    site.is_on_map =
        map->source_space
            ? wp_locate(map->source_space, *end, WP_ANY_COMPONENT).ground == WP_GROUND_WALKABLE
            : wp_shape_depth(&map->world->boundary, end->point) >= 0;
    wp_status status = find_walls(&site, blocked, snap);
    if (status == WP_OK) {
        *end = wp_position_of(&location);
        if (is_buried(&site) && !can_dig_to(&site, *end)) {
            *end = dig_elsewhere(&site, space, snap);
        }
    }
    WP_ARRAY_FREE(&site.walls);
    return status;
}
