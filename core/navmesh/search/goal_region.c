#include "navmesh/search/goal_region.h"

#include "navmesh/query/locate.h"
#include "navmesh/search/interval.h"

/* This is more than the sum of settling in a polygon and stepping off a pinch. */
#define SLACK_STEPS 32.0

/* This is beyond any result of wp_lattice_scale, and its square does not overflow. */
#define FARTHEST 1e122

wp_status wp_goal_region_check(const wp_goals *goals, const wp_prices *prices)
{
    for (size_t i = 0; goals && goals->has_terrains && goals->range > 0 && i < goals->count; i++) {
        const wp_target *target = &goals->targets[i];
        if (target->is_terrain && isinf(prices->of_terrain[target->shape.terrain])) {
            return WP_TARGET_OFF_MESH;
        }
    }
    return WP_OK;
}

/* Terrains are taken from the uneroded mesh, since a radius moves the walls but not the goals. */
static const wp_navmesh *ground_of(const wp_goal_region *region)
{
    return region->mesh->uneroded ? region->mesh->uneroded : region->mesh;
}

static wp_point scaled(const wp_goal_region *region, wp_point point)
{
    point = wp_lattice_scale(&region->mesh->lattice, point);
    return (wp_point){rint(point.x), rint(point.y)};
}

static double steps_of(const wp_goal_region *region, double length)
{
    return wp_min(length / region->mesh->lattice.step, FARTHEST);
}

static wp_status add_shape(wp_goal_region *region, const wp_shape *shape, uint32_t target)
{
    if (shape->kind == WP_SHAPE_POINT || shape->kind == WP_SHAPE_CIRCLE) {
        wp_point centre = scaled(region, wp_shape_anchor(shape));
        double radius = shape->kind == WP_SHAPE_CIRCLE ? steps_of(region, shape->numbers[2]) : 0;
        WP_TRY_ALLOC(
            WP_PUSH(&region->capsules, (wp_capsule){{centre, centre, radius}, target, target}));
        return WP_OK;
    }
    for (size_t i = 0; i < wp_shape_ring_count(shape); i++) {
        wp_point room[WP_CIRCLE_SIDES];
        wp_ring ring = wp_shape_ring(shape, i, true, room);
        for (size_t j = 0; j < ring.count; j++) {
            wp_curve edge = {scaled(region, ring.points[j]),
                             scaled(region, ring.points[(j + 1) % ring.count])};
            WP_TRY_ALLOC(WP_PUSH(&region->capsules, (wp_capsule){edge, target, target}));
        }
    }
    return WP_OK;
}

static wp_status add_volume(wp_goal_region *region, const wp_shape *shape)
{
    double range = region->goals->range;
    wp_volume volume = wp_shape_volume(shape, range);
    /* With no range, a point is a goal on its own floor alone, however near another floor comes. */
    volume.band = shape->kind == WP_SHAPE_POINT && shape->has_heights && range > 0
                      ? wp_band_around(region->mesh, shape->heights[0], range)
                      : wp_band_grown(volume.band, range);
    return WP_PUSH(&region->volumes, volume) ? WP_OK : WP_NO_MEMORY;
}

static wp_status add_border(wp_goal_region *region, const wp_navmesh *mesh,
                            const wp_half_edge *half_edge, uint32_t target)
{
    wp_fixed_point ends[] = {half_edge->at, wp_half_edge_end(mesh, half_edge)};
    wp_capsule border = {{wp_fixed_to_point(ends[0]), wp_fixed_to_point(ends[1])},
                         target,
                         (uint32_t)region->volumes.count};
    WP_TRY_ALLOC(WP_PUSH(&region->capsules, border));
    if (!region->has_floors) {
        return WP_OK;
    }
    wp_volume volume = {WP_EMPTY_BOX, WP_EMPTY_BAND};
    for (size_t i = 0; i < 2; i++) {
        wp_position end = wp_navmesh_position(mesh, (wp_poly_point){ends[i], half_edge->polygon});
        wp_band near = wp_band_around(mesh, end.height, region->goals->range);
        volume.box = wp_box_with(volume.box, end.point);
        volume.band = wp_band_with(wp_band_with(volume.band, near.low), near.high);
    }
    volume.box = wp_box_grown(volume.box, region->goals->range);
    return WP_PUSH(&region->volumes, volume) ? WP_OK : WP_NO_MEMORY;
}

static wp_status add_terrain_borders(wp_goal_region *region)
{
    const wp_navmesh *mesh = ground_of(region);
    for (uint32_t polygon = 0; polygon < wp_navmesh_polygon_span(mesh); polygon++) {
        const wp_polygon *record = wp_polygon_at(mesh, polygon);
        if (record->half_edge_count == 0 ||
            region->terrain_targets.items[record->terrain] == WP_NONE) {
            continue;
        }
        WP_HALF_EDGES_EACH(i, mesh, polygon)
        {
            const wp_half_edge *half_edge = wp_half_edge_at(mesh, i);
            uint32_t beyond = wp_half_edge_beyond(mesh, half_edge);
            if (beyond == WP_NONE || wp_polygon_at(mesh, beyond)->terrain != record->terrain) {
                WP_TRY(add_border(region, mesh, half_edge,
                                  region->terrain_targets.items[record->terrain]));
            }
        }
    }
    return WP_OK;
}

static wp_box capsule_box(const void *capsules, size_t index)
{
    return wp_curve_box(&((const wp_capsule *)capsules)[index].spine);
}

wp_status wp_goal_region_create(wp_goal_region *region, const wp_navmesh *mesh,
                                const wp_goals *goals)
{
    *region = (wp_goal_region){mesh, wp_ref_retain(goals)};
    region->range = steps_of(region, goals->range);
    region->slack = SLACK_STEPS + region->range * 1e-13;
    region->has_floors = mesh->detail_mesh && !goals->flees;
    for (size_t i = 0; region->has_floors && i < goals->count; i++) {
        const wp_target *target = &goals->targets[i];
        WP_TRY(
            add_volume(region, target->is_terrain ? &(wp_shape){WP_SHAPE_POINT} : &target->shape));
    }
    while (goals->has_terrains && region->terrain_targets.count < WP_MAX_TERRAINS) {
        WP_TRY_ALLOC(WP_PUSH(&region->terrain_targets, WP_NONE));
    }
    for (uint32_t i = (uint32_t)goals->count; i-- > 0;) {
        const wp_target *target = &goals->targets[i];
        if (target->is_terrain) {
            region->terrain_targets.items[target->shape.terrain] = i;
        } else {
            WP_TRY(add_shape(region, &target->shape, i));
        }
    }
    if (goals->has_terrains) {
        WP_TRY(add_terrain_borders(region));
    }
    return wp_box_tree_create(&region->tree, region->capsules.count, capsule_box,
                              region->capsules.items);
}

void wp_goal_region_destroy(wp_goal_region *region)
{
    wp_ref_release(region->goals);
    WP_ARRAY_FREE(&region->capsules);
    WP_ARRAY_FREE(&region->volumes);
    WP_ARRAY_FREE(&region->terrain_targets);
    wp_box_tree_free(&region->tree);
}

size_t wp_goal_region_held_bytes(const wp_goal_region *region)
{
    return WP_ARRAY_BYTES(&region->capsules) + WP_ARRAY_BYTES(&region->volumes) +
           WP_ARRAY_BYTES(&region->terrain_targets) + wp_box_tree_held_bytes(&region->tree);
}

double wp_goal_region_rise(const wp_goal_region *region, uint32_t volume, uint32_t polygon)
{
    return region->has_floors ? steps_of(region, wp_floor_gap(region->mesh, polygon,
                                                              region->volumes.items[volume]))
                              : 0;
}

typedef struct target_query {
    wp_point point;
    const wp_goal_region *region;
    double distance; /* negative within a circle */
    uint32_t target;
    wp_point on_spine;
    uint32_t polygon; /* WP_NONE to ignore heights */
} target_query;

static double weigh_capsule(void *context, uint32_t index, double limit)
{
    target_query *find = context;
    const wp_capsule *capsule = &find->region->capsules.items[index];
    wp_point on_spine = wp_segment_nearest(capsule->spine.a, capsule->spine.b, find->point);
    double distance = wp_distance(on_spine, find->point) - capsule->spine.radius;
    if (find->polygon != WP_NONE && distance <= find->distance) {
        double rise = wp_goal_region_rise(find->region, capsule->volume, find->polygon);
        distance = rise > 0 ? wp_max(distance, find->region->range) + rise : distance;
    }
    if (distance < find->distance ||
        (distance == find->distance && capsule->target < find->target)) {
        *find = (target_query){find->point,     find->region, distance,
                               capsule->target, on_spine,     find->polygon};
        return distance > 0 ? distance * distance * (1 + 1e-12) : 0;
    }
    return limit;
}

static target_query find_capsule(const wp_goal_region *region, wp_point point, uint32_t polygon)
{
    target_query find = {point,   region, FARTHEST * 4,
                         WP_NONE, point,  region->has_floors ? polygon : WP_NONE};
    wp_box_tree_search(&region->tree, INFINITY, wp_measure_from_point, weigh_capsule, &find);
    return find;
}

double wp_goal_region_gap(const wp_goal_region *region, wp_point point, wp_point *heading)
{
    target_query find = find_capsule(region, point, WP_NONE);
    double beyond = find.distance - region->range;
    if (heading) {
        *heading = wp_towards(find.on_spine, point, wp_distance(find.on_spine, point) - beyond);
    }
    return region->goals->flees ? -beyond : beyond;
}

/* The point is in the map's units here. */
static double weigh_cover(void *context, uint32_t index, double limit)
{
    target_query *find = context;
    const wp_target *target = &find->region->goals->targets[index];
    if (index < find->target && !target->is_terrain &&
        wp_points_equal(wp_shape_nearest(&target->shape, find->point), find->point) &&
        wp_goal_region_rise(find->region, index, find->polygon) == 0) {
        find->target = index;
    }
    return limit;
}

/* Finds the nearest target and its distance. Of targets that are equally near, it takes the
 * first. */
static target_query find_target(const wp_goal_region *region, wp_point point, uint32_t polygon)
{
    target_query cover = {wp_lattice_point(&region->mesh->lattice, wp_fixed_round(point)), region,
                          0, WP_NONE, .polygon = polygon};
    if (region->goals->has_terrains && region->mesh->detail_mesh) {
        cover.target = region->terrain_targets.items[wp_polygon_at(region->mesh, polygon)->terrain];
    } else if (region->goals->has_terrains) {
        wp_location below =
            wp_navmesh_locate(&ground_of(region)->space, cover.point, WP_ANY_COMPONENT);
        cover.target = below.ground == WP_GROUND_WALKABLE
                           ? region->terrain_targets.items[below.terrain]
                           : WP_NONE;
    }
    wp_box_tree_search(&region->goals->tree, 0, wp_measure_from_point, weigh_cover, &cover);
    return cover.target != WP_NONE ? cover : find_capsule(region, point, polygon);
}

double wp_goal_region_shortfall(const wp_goal_region *region, wp_point point, uint32_t polygon)
{
    double beyond = wp_max(find_target(region, point, polygon).distance, 0) - region->range;
    double shortfall = region->goals->flees ? -beyond : beyond;
    return shortfall > region->slack ? shortfall : 0;
}

wp_location wp_goal_region_location(const wp_goal_region *region, wp_poly_point goal,
                                    size_t *target)
{
    wp_location location = wp_navmesh_location(region->mesh, goal);
    target_query find = find_target(region, wp_fixed_to_point(goal.at), goal.polygon);
    *target = find.target == WP_NONE ? 0 : find.target;
    const wp_target *found = &region->goals->targets[*target];
    if (!found->is_terrain && found->shape.kind == WP_SHAPE_POINT && region->range == 0 &&
        find.distance <= region->slack) {
        location.point = wp_shape_anchor(&found->shape);
    }
    return location;
}

typedef struct estimate_query {
    const wp_goal_region *region;
    wp_point root;
    const wp_point *ends;
    double near;
    wp_curve window; /* between the ends */
    wp_box box;
    double least; /* to a capsule */
} estimate_query;

static double measure_through(void *context, const wp_box *box)
{
    const estimate_query *e = context;
    return wp_max(sqrt(wp_box_distance_squared(box, e->root)),
                  e->near + wp_boxes_distance(&e->box, box));
}

static double estimate_capsule(void *context, uint32_t index, double limit)
{
    estimate_query *e = context;
    const wp_curve *spine = &e->region->capsules.items[index].spine;
    wp_point middle = wp_between(spine->a, spine->b, 0.5);
    double half = wp_distance(spine->a, middle);
    double bound = wp_way_through(e->ends, (wp_point){middle.x - e->root.x, middle.y - e->root.y}) -
                   half - spine->radius;
    if (half > 0 && bound < limit) {
        bound = wp_max(wp_max(bound, wp_segment_distance(spine->a, spine->b, e->root)),
                       e->near + wp_segments_distance(&e->window, spine));
    }
    e->least = wp_min(e->least, bound);
    return e->least - e->region->range > e->near ? e->least : -1;
}

double wp_goal_region_estimate(const wp_goal_region *region, wp_point root, const wp_point ends[2],
                               double near)
{
    if (region->goals->flees) {
        return wp_max(wp_goal_region_gap(region, root, NULL), near);
    }
    wp_curve window = {{root.x + ends[0].x, root.y + ends[0].y},
                       {root.x + ends[1].x, root.y + ends[1].y}};
    estimate_query e = {region, root, ends, near, window, wp_curve_box(&window), INFINITY};
    wp_box_tree_search(&region->tree, INFINITY, measure_through, estimate_capsule, &e);
    return wp_max(e.least - region->range, near);
}
