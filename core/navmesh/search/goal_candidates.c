#include "navmesh/search/goal_candidates.h"

#include <stdlib.h>

#include "base/build.h"
#include "navmesh/query/pinch.h"
#include "navmesh/query/polygons.h"

enum {
    MOST_PAIRS = 1 << 21,
    PAIRS_AN_EXPANSION = 16
};

typedef struct finding {
    wp_goal_candidates *sites;
    const wp_goal_region *aim;
    uint32_t polygon;
    wp_box box;
    bool is_covered; /* it is all within range of one capsule */
    bool lacks_memory;
} finding;

static double measure_reach(void *context, const wp_box *box)
{
    return wp_boxes_distance(box, &((const finding *)context)->box);
}

static void add_curve(finding *f, wp_curve curve)
{
    wp_box box = wp_curve_box(&curve);
    f->lacks_memory |= wp_boxes_meet(&box, &f->box) && !WP_PUSH(&f->sites->curves, curve);
}

/* Its second end is the first of another. */
static double add_capsule(void *context, uint32_t index, double limit)
{
    finding *f = context;
    if (wp_goal_region_rise(f->aim, f->aim->capsules.items[index].volume, f->polygon) > 0) {
        return limit;
    }
    const wp_curve *spine = &f->aim->capsules.items[index].spine;
    double reach = spine->radius + f->aim->range;
    const wp_point corners[] = {
        f->box.low, f->box.high, {f->box.low.x, f->box.high.y}, {f->box.high.x, f->box.low.y}};
    f->is_covered = true;
    for (size_t i = 0; f->is_covered && i < WP_COUNT(corners); i++) {
        f->is_covered = wp_segment_distance(spine->a, spine->b, corners[i]) < reach - f->aim->slack;
    }
    add_curve(f, (wp_curve){spine->a, reach > 0 ? spine->a : spine->b, reach});
    for (int hand = -1; hand <= 1 && reach > 0 && !wp_points_equal(spine->a, spine->b); hand += 2) {
        add_curve(f, (wp_curve){wp_beside(spine->a, spine->a, spine->b, hand * reach),
                                wp_beside(spine->b, spine->a, spine->b, hand * reach)});
    }
    return f->is_covered ? -1 : limit;
}

/* Any point may be offered. One that the user gave may stay on a pinch. */
static void offer(finding *f, wp_point point, bool is_given)
{
    const wp_goal_region *aim = f->aim;
    if (!(wp_box_distance_squared(&f->box, point) == 0) ||
        !wp_polygon_is_near(aim->mesh, f->polygon, point, WP_SLACK_STEPS)) {
        return;
    }
    f->sites->work++;
    wp_poly_point place = wp_navmesh_settle(aim->mesh, f->polygon, point);
    if (wp_goal_region_has_thresholds(aim)) {
        place = is_given ? place : wp_navmesh_off_pinch(aim->mesh, place);
        f->lacks_memory |= wp_goal_region_is_met(aim, place) && !WP_PUSH(&f->sites->places, place);
        return;
    }
    double gap = wp_goal_region_gap(aim, wp_fixed_to_point(place.at), NULL);
    if (gap <= aim->slack && (gap >= -aim->slack || f->sites->is_generous)) {
        place = is_given ? place : wp_navmesh_off_pinch(aim->mesh, place);
        bool is_goal =
            (!aim->goals->flees && gap < WP_SLACK_STEPS) || wp_goal_region_is_met(aim, place);
        f->lacks_memory |= is_goal && !WP_PUSH(&f->sites->places, place);
    }
}

static void offer_crossings(finding *f, const wp_curve *first, const wp_curve *second)
{
    wp_point crossings[2];
    size_t count = wp_curves_cross(first, second, f->aim->slack, crossings);
    for (size_t i = 0; i < count; i++) {
        offer(f, crossings[i], false);
    }
}

/* Offers the curves' own points, and drops those that are no more than that. */
static void offer_curves(finding *f)
{
    wp_goal_candidates *sites = f->sites;
    size_t kept = 0;
    for (size_t i = 0; i < sites->curves.count; i++) {
        wp_curve curve = sites->curves.items[i];
        bool is_point = curve.radius == 0 && wp_points_equal(curve.a, curve.b);
        if (sites->is_generous || (curve.radius == 0 && f->aim->range == 0)) {
            offer(f, wp_towards(curve.a, curve.a, curve.radius), is_point);
        }
        sites->curves.items[kept] = curve;
        kept += !is_point;
    }
    sites->curves.count = kept;
}

static void offer_half_edges(finding *f)
{
    const wp_navmesh *mesh = f->aim->mesh;
    wp_goal_candidates *sites = f->sites;
    WP_HALF_EDGES_EACH(i, mesh, f->polygon)
    {
        const wp_half_edge *half_edge = wp_half_edge_at(mesh, i);
        wp_curve segment = {wp_fixed_to_point(half_edge->at),
                            wp_fixed_to_point(wp_half_edge_end(mesh, half_edge))};
        offer(f, segment.a, false);
        size_t count = half_edge->twin == WP_NONE || sites->is_generous ||
                               wp_goal_region_has_thresholds(f->aim)
                           ? sites->curves.count
                           : 0;
        for (size_t j = 0; j < count; j++) {
            offer_crossings(f, &segment, &sites->curves.items[j]);
        }
        sites->work += (int64_t)count / PAIRS_AN_EXPANSION;
    }
}

static int compare_left_ends(const void *first, const void *second)
{
    double a = wp_curve_box(first).low.x;
    double b = wp_curve_box(second).low.x;
    return (a > b) - (a < b);
}

/* In flight, the goals have corners where the ranges cross. */
static wp_status offer_corners(finding *f)
{
    wp_curve *curves = f->sites->curves.items;
    size_t count = f->sites->curves.count;
    size_t pairs_left = MOST_PAIRS;
    qsort(curves, count, sizeof *curves, compare_left_ends);
    for (size_t i = 0; i < count; i++) {
        double right = wp_curve_box(&curves[i]).high.x + f->aim->slack;
        for (size_t j = i + 1; j < count && wp_curve_box(&curves[j]).low.x <= right; j++) {
            WP_TRY(wp_spend(&pairs_left, 1));
            offer_crossings(f, &curves[i], &curves[j]);
        }
    }
    f->sites->work += (int64_t)(MOST_PAIRS - pairs_left) / PAIRS_AN_EXPANSION;
    return WP_OK;
}

/* The targets' boxes are in the map's units. */
static double measure_target(void *context, const wp_box *box)
{
    const finding *f = context;
    wp_box scaled = wp_lattice_box(&f->aim->mesh->lattice, *box);
    return wp_boxes_distance(&scaled, &f->box);
}

static double pass_target(void *context, uint32_t index, double limit)
{
    finding *f = context;
    f->sites->has_passed_target |= wp_goal_region_rise(f->aim, index, f->polygon) > 0;
    return f->sites->has_passed_target ? -1 : limit;
}

wp_status wp_goal_candidates_find(wp_goal_candidates *sites, uint32_t polygon,
                                  wp_polygon_sites *found)
{
    const wp_goal_region *aim = sites->aim;
    finding f = {sites, aim, polygon, wp_box_grown(wp_polygon_box(aim->mesh, polygon), aim->slack)};
    *found = (wp_polygon_sites){sites->places.count};
    sites->curves.count = 0;
    wp_box_tree_search(&aim->tree, aim->range, measure_reach, add_capsule, &f);
    sites->curves.count = f.is_covered ? 0 : sites->curves.count;
    offer_curves(&f);
    found->has_feet = sites->curves.count > 0;
    if (wp_goal_region_has_thresholds(aim)) {
        wp_box_tree_search(&aim->goals->tree, aim->range, measure_target, pass_target, &f);
    }
    if (found->has_feet || wp_goal_region_has_thresholds(aim)) {
        offer_half_edges(&f);
        WP_TRY(aim->goals->flees ? offer_corners(&f) : WP_OK);
    }
    found->count = sites->places.count - found->first;
    return f.lacks_memory ? WP_NO_MEMORY : WP_OK;
}

wp_status wp_goal_candidates_recall(wp_goal_candidates *sites, uint32_t polygon,
                                    wp_polygon_sites *found)
{
    wp_nodes *slots = &sites->slots;
    WP_TRY(slots->stamp == 0
               ? wp_nodes_begin(slots, wp_navmesh_polygon_span(sites->aim->mesh), false)
               : WP_OK);
    wp_record *slot = wp_nodes_write(slots, polygon);
    WP_TRY_ALLOC(slot);
    if (!wp_record_is_seen(slots, slot)) {
        WP_TRY(wp_goal_candidates_find(sites, polygon, found));
        WP_TRY_ALLOC(WP_PUSH(&sites->known, *found));
        *slot = (wp_record){.parent = (wp_node)sites->known.count - 1, .stamp = slots->stamp};
    }
    *found = sites->known.items[slot->parent];
    return WP_OK;
}

size_t wp_goal_candidates_held_bytes(const wp_goal_candidates *sites)
{
    return WP_ARRAY_BYTES(&sites->places) + WP_ARRAY_BYTES(&sites->curves) +
           WP_ARRAY_BYTES(&sites->known) + wp_nodes_held_bytes(&sites->slots);
}

void wp_goal_candidates_destroy(wp_goal_candidates *sites)
{
    WP_ARRAY_FREE(&sites->places);
    WP_ARRAY_FREE(&sites->curves);
    WP_ARRAY_FREE(&sites->known);
    wp_nodes_free(&sites->slots);
}
