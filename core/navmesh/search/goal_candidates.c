#include "navmesh/search/goal_candidates.h"

#include <stdlib.h>

#include "base/build.h"
#include "navmesh/query/pinch.h"
#include "navmesh/query/polygons.h"

enum {
    MOST_PAIRS = 1 << 21,
    PAIRS_AN_EXPANSION = 16
};

typedef struct candidate_search {
    wp_goal_candidates *candidates;
    const wp_goal_region *region;
    uint32_t polygon;
    wp_box box;
    bool is_covered; /* the polygon is all within range of one capsule */
    bool lacks_memory;
} candidate_search;

static double measure_reach(void *context, const wp_box *box)
{
    return wp_boxes_distance(box, &((const candidate_search *)context)->box);
}

static void add_curve(candidate_search *f, wp_curve curve)
{
    wp_box box = wp_curve_box(&curve);
    f->lacks_memory |= wp_boxes_meet(&box, &f->box) && !WP_PUSH(&f->candidates->curves, curve);
}

/* Adds the curves of a capsule's border. Its second end is left out, since that is the first end of
 * another capsule. */
static double add_capsule(void *context, uint32_t index, double limit)
{
    candidate_search *f = context;
    if (wp_goal_region_rise(f->region, f->region->capsules.items[index].volume, f->polygon) > 0) {
        return limit;
    }
    const wp_curve *spine = &f->region->capsules.items[index].spine;
    double reach = spine->radius + f->region->range;
    const wp_point corners[] = {
        f->box.low, f->box.high, {f->box.low.x, f->box.high.y}, {f->box.high.x, f->box.low.y}};
    f->is_covered = true;
    for (size_t i = 0; f->is_covered && i < WP_COUNT(corners); i++) {
        f->is_covered =
            wp_segment_distance(spine->a, spine->b, corners[i]) < reach - f->region->slack;
    }
    add_curve(f, (wp_curve){spine->a, reach > 0 ? spine->a : spine->b, reach});
    for (int sign = -1; sign <= 1 && reach > 0 && !wp_points_equal(spine->a, spine->b); sign += 2) {
        add_curve(f, (wp_curve){wp_beside(spine->a, spine->a, spine->b, sign * reach),
                                wp_beside(spine->b, spine->a, spine->b, sign * reach)});
    }
    return f->is_covered ? -1 : limit;
}

/* Adds the point as a candidate if it is a goal in this polygon. Only a point that the user gave
 * may stay on a pinch. */
static void offer(candidate_search *f, wp_point point, bool is_given)
{
    const wp_goal_region *region = f->region;
    if (!(wp_box_distance_squared(&f->box, point) == 0) ||
        !wp_polygon_is_near(region->mesh, f->polygon, point, WP_SLACK_STEPS)) {
        return;
    }
    f->candidates->work++;
    wp_poly_point poly_point = wp_navmesh_settle(region->mesh, f->polygon, point);
    if (wp_goal_region_has_thresholds(region)) {
        poly_point = is_given ? poly_point : wp_navmesh_off_pinch(region->mesh, poly_point);
        f->lacks_memory |= wp_goal_region_is_met(region, poly_point) &&
                           !WP_PUSH(&f->candidates->poly_points, poly_point);
        return;
    }
    double gap = wp_goal_region_gap(region, wp_fixed_to_point(poly_point.at), NULL);
    if (gap <= region->slack && (gap >= -region->slack || f->candidates->is_generous)) {
        poly_point = is_given ? poly_point : wp_navmesh_off_pinch(region->mesh, poly_point);
        bool is_goal = (!region->goals->flees && gap < WP_SLACK_STEPS) ||
                       wp_goal_region_is_met(region, poly_point);
        f->lacks_memory |= is_goal && !WP_PUSH(&f->candidates->poly_points, poly_point);
    }
}

static void offer_crossings(candidate_search *f, const wp_curve *first, const wp_curve *second)
{
    wp_point crossings[2];
    size_t count = wp_curves_cross(first, second, f->region->slack, crossings);
    for (size_t i = 0; i < count; i++) {
        offer(f, crossings[i], false);
    }
}

/* Offers a point of each curve, and drops the curves that are only points. */
static void offer_curves(candidate_search *f)
{
    wp_goal_candidates *candidates = f->candidates;
    size_t kept = 0;
    for (size_t i = 0; i < candidates->curves.count; i++) {
        wp_curve curve = candidates->curves.items[i];
        bool is_point = curve.radius == 0 && wp_points_equal(curve.a, curve.b);
        if (candidates->is_generous || (curve.radius == 0 && f->region->range == 0)) {
            offer(f, wp_towards(curve.a, curve.a, curve.radius), is_point);
        }
        candidates->curves.items[kept] = curve;
        kept += !is_point;
    }
    candidates->curves.count = kept;
}

static void offer_half_edges(candidate_search *f)
{
    const wp_navmesh *mesh = f->region->mesh;
    wp_goal_candidates *candidates = f->candidates;
    WP_HALF_EDGES_EACH(i, mesh, f->polygon)
    {
        const wp_half_edge *half_edge = wp_half_edge_at(mesh, i);
        wp_curve segment = {wp_fixed_to_point(half_edge->at),
                            wp_fixed_to_point(wp_half_edge_end(mesh, half_edge))};
        offer(f, segment.a, false);
        size_t count = half_edge->twin == WP_NONE || candidates->is_generous ||
                               wp_goal_region_has_thresholds(f->region)
                           ? candidates->curves.count
                           : 0;
        for (size_t j = 0; j < count; j++) {
            offer_crossings(f, &segment, &candidates->curves.items[j]);
        }
        candidates->work += (int64_t)count / PAIRS_AN_EXPANSION;
    }
}

static int compare_left_ends(const void *first, const void *second)
{
    double a = wp_curve_box(first).low.x;
    double b = wp_curve_box(second).low.x;
    return (a > b) - (a < b);
}

/* When fleeing, the goal region has corners where the targets' ranges cross. */
static wp_status offer_corners(candidate_search *f)
{
    wp_curve *curves = f->candidates->curves.items;
    size_t count = f->candidates->curves.count;
    size_t pairs_left = MOST_PAIRS;
    qsort(curves, count, sizeof *curves, compare_left_ends);
    for (size_t i = 0; i < count; i++) {
        double right = wp_curve_box(&curves[i]).high.x + f->region->slack;
        for (size_t j = i + 1; j < count && wp_curve_box(&curves[j]).low.x <= right; j++) {
            WP_TRY(wp_spend(&pairs_left, 1));
            offer_crossings(f, &curves[i], &curves[j]);
        }
    }
    f->candidates->work += (int64_t)(MOST_PAIRS - pairs_left) / PAIRS_AN_EXPANSION;
    return WP_OK;
}

/* The targets' boxes are in the map's units. */
static double measure_target(void *context, const wp_box *box)
{
    const candidate_search *f = context;
    wp_box scaled = wp_lattice_box(&f->region->mesh->lattice, *box);
    return wp_boxes_distance(&scaled, &f->box);
}

static double pass_target(void *context, uint32_t index, double limit)
{
    candidate_search *f = context;
    f->candidates->has_passed_target |= wp_goal_region_rise(f->region, index, f->polygon) > 0;
    return f->candidates->has_passed_target ? -1 : limit;
}

wp_status wp_goal_candidates_find(wp_goal_candidates *candidates, uint32_t polygon,
                                  wp_polygon_candidates *found)
{
    const wp_goal_region *region = candidates->region;
    candidate_search f = {candidates, region, polygon,
                          wp_box_grown(wp_polygon_box(region->mesh, polygon), region->slack)};
    *found = (wp_polygon_candidates){candidates->poly_points.count};
    candidates->curves.count = 0;
    wp_box_tree_search(&region->tree, region->range, measure_reach, add_capsule, &f);
    candidates->curves.count = f.is_covered ? 0 : candidates->curves.count;
    offer_curves(&f);
    found->has_border = candidates->curves.count > 0;
    if (wp_goal_region_has_thresholds(region)) {
        wp_box_tree_search(&region->goals->tree, region->range, measure_target, pass_target, &f);
    }
    if (found->has_border || wp_goal_region_has_thresholds(region)) {
        offer_half_edges(&f);
        if (region->goals->flees) {
            WP_TRY(offer_corners(&f));
        }
    }
    found->count = candidates->poly_points.count - found->first;
    return f.lacks_memory ? WP_NO_MEMORY : WP_OK;
}

wp_status wp_goal_candidates_recall(wp_goal_candidates *candidates, uint32_t polygon,
                                    wp_polygon_candidates *found)
{
    wp_nodes *slots = &candidates->slots;
    if (slots->stamp == 0) {
        WP_TRY(wp_nodes_begin(slots, wp_navmesh_polygon_span(candidates->region->mesh), false));
    }
    wp_record *slot = wp_nodes_write(slots, polygon);
    WP_TRY_ALLOC(slot);
    if (!wp_record_is_seen(slots, slot)) {
        WP_TRY(wp_goal_candidates_find(candidates, polygon, found));
        WP_TRY_ALLOC(WP_PUSH(&candidates->known, *found));
        *slot = (wp_record){.parent = (wp_node)candidates->known.count - 1, .stamp = slots->stamp};
    }
    *found = candidates->known.items[slot->parent];
    return WP_OK;
}

size_t wp_goal_candidates_held_bytes(const wp_goal_candidates *candidates)
{
    return WP_ARRAY_BYTES(&candidates->poly_points) + WP_ARRAY_BYTES(&candidates->curves) +
           WP_ARRAY_BYTES(&candidates->known) + wp_nodes_held_bytes(&candidates->slots);
}

void wp_goal_candidates_destroy(wp_goal_candidates *candidates)
{
    WP_ARRAY_FREE(&candidates->poly_points);
    WP_ARRAY_FREE(&candidates->curves);
    WP_ARRAY_FREE(&candidates->known);
    wp_nodes_free(&candidates->slots);
}
