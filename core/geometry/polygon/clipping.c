/* GEOS works here on lattice coordinates, so that a world is repaired alike whatever its scale, and
 * points that touch in decimals touch exactly. Only its fixed-precision operations are used. Its
 * floating-point union and its MakeValid each fail, or silently lose a piece, on about one
 * degenerate world in 30,000.
 *
 * A GEOS operation cannot be stopped or bounded once it has begun, so its cost is estimated and
 * charged to a budget first. */
#include "geometry/polygon/clipping.h"

#define GEOS_USE_ONLY_R_API
#include <geos_c.h>

#include "base/containers/sort.h"
#include "base/containers/union_find.h"
#include "geometry/box_tree.h"
#include "geometry/polygon/cropping.h"
#include "geometry/polygon/intersection_budget.h"

/* Shapes are cut a little outside the bounds, so that the cut never lies along the boundary. */
#define MARGIN 1000.0
#define GRID 1.0
#define FARTHEST 1e30

enum {
    MOST_JOINS = 32
};

/* Prices and budgets are counted in pairs of edges: see intersection_budget.h. */
enum {
    FEW_POINTS = 2 * WP_CIRCLE_SIDES, /* this few points are cheap, however they lie */
    MERGED_CROSSING = 32,
    REPAIRED_CROSSING = 512,
    MERGING_SPARE = 1 << 18,
    MERGING_PER_POINT = 64,
    SLOWNESS = 4 /* GEOS takes at least this many times as long per pair as snap_round.c */
};

typedef struct part {
    GEOSGeometry *geometry;
    wp_box box;
} part;

typedef struct clipper {
    const wp_clipping *task;
    GEOSContextHandle_t geos;
    wp_shape_role role;
    wp_box box;        /* the bounds, scaled and with the margin */
    wp_status failure; /* what a NULL geometry means */
    wp_points points;
    wp_fixed_points fixed_points;
    wp_float_segments segments;
    size_t budget; /* for the operations that cannot be skipped */
    WP_ARRAY(part) parts;
    WP_ARRAY(GEOSGeometry *) kept; /* merged polygons, whose gaps are wanted */
    uint32_t *clusters;
    uint32_t current_part;
    int joins_left;
} clipper;

/* The functions below take ownership of their operands, and return NULL if an operand is NULL or
 * GEOS fails. */

typedef GEOSGeometry *operation(GEOSContextHandle_t, const GEOSGeometry *, const GEOSGeometry *,
                                double grid);

static void discard(const clipper *c, GEOSGeometry *geometry)
{
    if (geometry) {
        GEOSGeom_destroy_r(c->geos, geometry);
    }
}

/* Rounding may flatten a sliver into a line, and GEOS refuses to work on lines and areas mixed. */
static GEOSGeometry *without_lines(clipper *c, GEOSGeometry *geometry)
{
    if (!geometry || GEOSGeomTypeId_r(c->geos, geometry) != GEOS_GEOMETRYCOLLECTION) {
        return geometry;
    }
    int total = GEOSGetNumGeometries_r(c->geos, geometry);
    GEOSGeometry **areas = wp_allocate((size_t)total, sizeof(GEOSGeometry *));
    c->failure = areas ? c->failure : WP_NO_MEMORY;
    unsigned count = 0;
    for (int i = 0; areas && i < total; i++) {
        const GEOSGeometry *piece = GEOSGetGeometryN_r(c->geos, geometry, i);
        bool is_area = GEOSGeomTypeId_r(c->geos, piece) == GEOS_POLYGON;
        areas[count] = is_area ? GEOSGeom_clone_r(c->geos, piece) : NULL;
        count += areas[count] != NULL;
    }
    GEOSGeometry *kept =
        areas ? GEOSGeom_createCollection_r(c->geos, GEOS_MULTIPOLYGON, areas, count) : NULL;
    wp_free((void *)areas);
    discard(c, geometry);
    return kept;
}

static GEOSGeometry *combine(clipper *c, operation *how, GEOSGeometry *a, GEOSGeometry *b)
{
    GEOSGeometry *result = a && b ? how(c->geos, a, b, GRID) : NULL;
    discard(c, a);
    discard(c, b);
    return without_lines(c, result);
}

/* Takes ownership of the geometries, but not of the array. */
static GEOSGeometry *merge(clipper *c, GEOSGeometry **geometries, size_t count)
{
    if (count <= 1) {
        return count == 1 ? geometries[0] : GEOSGeom_createEmptyPolygon_r(c->geos);
    }
    GEOSGeometry *all =
        GEOSGeom_createCollection_r(c->geos, GEOS_GEOMETRYCOLLECTION, geometries, (unsigned)count);
    GEOSGeometry *merged = all ? GEOSUnaryUnionPrec_r(c->geos, all, GRID) : NULL;
    discard(c, all);
    return without_lines(c, merged);
}

static wp_status list_ring(clipper *c, const GEOSGeometry *ring)
{
    const GEOSCoordSequence *sequence = ring ? GEOSGeom_getCoordSeq_r(c->geos, ring) : NULL;
    unsigned count = 0;
    if (!sequence || !GEOSCoordSeq_getSize_r(c->geos, sequence, &count)) {
        return WP_GEOMETRY_FAILED;
    }
    wp_float_segment segment = {0};
    for (unsigned i = 0; i < count; i++, segment.from = segment.to) {
        GEOSCoordSeq_getXY_r(c->geos, sequence, i, &segment.to.x, &segment.to.y);
        if (i > 0) {
            WP_TRY_ALLOC(WP_PUSH(&c->segments, segment));
        }
    }
    return WP_OK;
}

static wp_status list_edges(clipper *c, const GEOSGeometry *geometry)
{
    for (int i = 0; i < GEOSGetNumGeometries_r(c->geos, geometry); i++) {
        const GEOSGeometry *polygon = GEOSGetGeometryN_r(c->geos, geometry, i);
        if (GEOSGeomTypeId_r(c->geos, polygon) != GEOS_POLYGON) {
            continue;
        }
        WP_TRY(list_ring(c, GEOSGetExteriorRing_r(c->geos, polygon)));
        for (int hole = 0; hole < GEOSGetNumInteriorRings_r(c->geos, polygon); hole++) {
            WP_TRY(list_ring(c, GEOSGetInteriorRingN_r(c->geos, polygon, hole)));
        }
    }
    return WP_OK;
}

/* Charges the budget for an operation on all these geometries. */
static wp_status charge(clipper *c, GEOSGeometry *const *geometries, size_t count,
                        size_t crossing_price, size_t *budget)
{
    c->segments.count = 0;
    for (size_t i = 0; i < count; i++) {
        WP_TRY(list_edges(c, geometries[i]));
    }
    return wp_charge_intersections(&c->segments, crossing_price, budget, c->task->build->cancel);
}

/* Charges for an operation that cannot be skipped. If that fails, it sets `c->failure`. */
static bool can_afford(clipper *c, GEOSGeometry *const *geometries, size_t count,
                       size_t crossing_price)
{
    wp_status status = charge(c, geometries, count, crossing_price, &c->budget);
    c->failure = status == WP_OK ? c->failure : status;
    return status == WP_OK;
}

/* The last point repeats the first. */
static GEOSGeometry *from_points(const clipper *c, const wp_point *points, size_t count)
{
    GEOSCoordSequence *sequence =
        GEOSCoordSeq_copyFromBuffer_r(c->geos, &points->x, (unsigned)count, 0, 0);
    GEOSGeometry *line = sequence ? GEOSGeom_createLinearRing_r(c->geos, sequence) : NULL;
    return line ? GEOSGeom_createPolygon_r(c->geos, line, NULL, 0) : NULL;
}

static GEOSGeometry *from_box(const clipper *c, wp_box box)
{
    const wp_point corners[] = {
        box.low, {box.high.x, box.low.y}, box.high, {box.low.x, box.high.y}, box.low};
    return from_points(c, corners, WP_COUNT(corners));
}

/* Whether the ring in `c->points` winds around a face that it has cut out. */
static bool is_enclosed(const clipper *c, const GEOSGeometry *face)
{
    wp_point inside = {0, 0};
    GEOSGeometry *point = GEOSPointOnSurface_r(c->geos, face);
    bool is_found = point && GEOSGeomGetX_r(c->geos, point, &inside.x) &&
                    GEOSGeomGetY_r(c->geos, point, &inside.y);
    discard(c, point);
    /* The point may lie on a stretch where the ring doubles back. Both passes must then agree on
     * which side the point is, so the test is exact and always takes the edge upwards. */
    wp_fixed_point fixed_point = wp_fixed_round(inside);
    int winding = 0;
    for (size_t i = 1; is_found && i < c->points.count; i++) {
        bool rises = c->points.items[i].y > c->points.items[i - 1].y;
        wp_fixed_point low = wp_fixed_round(c->points.items[i - rises]);
        wp_fixed_point high = wp_fixed_round(c->points.items[i - !rises]);
        if (low.y <= fixed_point.y && fixed_point.y < high.y &&
            wp_orient(low, high, fixed_point) > 0) {
            winding += rises ? 1 : -1;
        }
    }
    return winding != 0;
}

/* Cuts the plane along a ring that crosses itself, and merges the faces that it winds around. */
static GEOSGeometry *repair(clipper *c, GEOSGeometry *polygon)
{
    GEOSGeometry *lines =
        GEOSUnaryUnionPrec_r(c->geos, GEOSGetExteriorRing_r(c->geos, polygon), GRID);
    GEOSGeometry *faces =
        lines ? GEOSPolygonize_r(c->geos, (const GEOSGeometry *const[]){lines}, 1) : NULL;
    int face_count = faces ? GEOSGetNumGeometries_r(c->geos, faces) : 0;
    GEOSGeometry **kept = wp_allocate((size_t)face_count, sizeof(GEOSGeometry *));
    c->failure = kept ? c->failure : WP_NO_MEMORY;
    size_t count = 0;
    for (int i = 0; kept && i < face_count && wp_cancel_poll(c->task->build->cancel) == WP_OK;
         i++) {
        const GEOSGeometry *face = GEOSGetGeometryN_r(c->geos, faces, i);
        kept[count] = is_enclosed(c, face) ? GEOSGeom_clone_r(c->geos, face) : NULL;
        count += kept[count] != NULL;
    }
    GEOSGeometry *repaired = faces && kept ? merge(c, kept, count) : NULL;
    wp_free((void *)kept);
    discard(c, faces);
    discard(c, lines);
    discard(c, polygon);
    return repaired;
}

static GEOSGeometry *from_ring(clipper *c, const wp_shape *shape, size_t index, uint8_t *flaws)
{
    wp_point room[WP_CIRCLE_SIDES];
    wp_ring ring = wp_shape_ring(shape, index, c->role == WP_ROLE_BOUNDARY, room);
    wp_points *points = &c->points;
    points->count = 0;
    if (!WP_RESERVE(points, ring.count + 1)) {
        c->failure = WP_NO_MEMORY;
        return NULL;
    }
    for (size_t i = 0; i < ring.count; i++) {
        wp_point point = wp_lattice_scale(c->task->lattice, ring.points[i]);
        point = (wp_point){rint(wp_clamp(point.x, -FARTHEST, FARTHEST)),
                           rint(wp_clamp(point.y, -FARTHEST, FARTHEST))};
        if (i > 0 && wp_points_equal(point, WP_LAST(points))) {
            *flaws |= WP_FLAW_REPEATS;
        } else if (c->task->window && ring.count > WP_CIRCLE_SIDES) {
            wp_ring_extend(points, point, c->task->window);
        } else {
            points->items[points->count++] = point;
        }
    }
    if (points->count > 0 && !wp_points_equal(points->items[0], WP_LAST(points))) {
        points->items[points->count++] = points->items[0];
    }
    if (points->count < 4) {
        return GEOSGeom_createEmptyPolygon_r(c->geos);
    }
    GEOSGeometry *polygon = from_points(c, points->items, points->count);
    bool is_small = points->count <= FEW_POINTS;
    if (!polygon || (is_small && GEOSisValid_r(c->geos, polygon) == 1)) {
        return polygon;
    }
    if (!can_afford(c, &polygon, 1, REPAIRED_CROSSING)) {
        discard(c, polygon);
        return NULL;
    }
    if (!is_small && GEOSisValid_r(c->geos, polygon) == 1) {
        return polygon;
    }
    *flaws |= WP_FLAW_CROSSES;
    return repair(c, polygon);
}

static bool is_in_window(const clipper *c, const wp_ring *ring)
{
    wp_box box = wp_lattice_box(c->task->lattice, wp_box_of(ring->points, ring->count));
    return !c->task->window || wp_boxes_meet(&box, c->task->window);
}

static bool is_one_ring(const clipper *c, const GEOSGeometry *geometry)
{
    return GEOSGeomTypeId_r(c->geos, geometry) == GEOS_POLYGON &&
           GEOSisEmpty_r(c->geos, geometry) == 0 &&
           GEOSGetNumInteriorRings_r(c->geos, geometry) == 0;
}

/* Makes the polygon whose outer ring is the first of `pieces` and whose holes are the rest. Returns
 * NULL if that is not valid as it is. Checking takes a tenth of the time of cutting. `rings` is
 * scratch for `count` pointers. */
static GEOSGeometry *assemble(const clipper *c, GEOSGeometry *const *pieces, size_t count,
                              GEOSGeometry **rings)
{
    size_t made = 0;
    while (
        made < count && is_one_ring(c, pieces[made]) &&
        (rings[made] = GEOSGeom_clone_r(c->geos, GEOSGetExteriorRing_r(c->geos, pieces[made])))) {
        made++;
    }
    GEOSGeometry *polygon =
        made == count ? GEOSGeom_createPolygon_r(c->geos, rings[0], rings + 1, (unsigned)count - 1)
                      : NULL;
    for (size_t i = 0; made < count && i < made; i++) {
        discard(c, rings[i]);
    }
    if (polygon && GEOSisValid_r(c->geos, polygon) == 1) {
        return polygon;
    }
    discard(c, polygon);
    return NULL;
}

/* Takes ownership of `outside`. Each ring is repaired alone, so a hole only ever removes area,
 * wherever it lies. */
static GEOSGeometry *cut_holes(clipper *c, GEOSGeometry *outside, const wp_shape *shape,
                               uint8_t *flaws)
{
    GEOSGeometry **pieces = wp_allocate(2 * shape->ring_count, sizeof(GEOSGeometry *));
    if (!pieces) {
        c->failure = WP_NO_MEMORY;
        discard(c, outside);
        return NULL;
    }
    pieces[0] = outside;
    size_t count = 1;
    for (size_t i = 1; pieces[count - 1] && i < shape->ring_count; i++) {
        if (is_in_window(c, &shape->rings[i])) {
            pieces[count++] = from_ring(c, shape, i, flaws);
        }
    }
    bool is_made = pieces[count - 1] && can_afford(c, pieces, count, MERGED_CROSSING);
    GEOSGeometry *result = is_made ? assemble(c, pieces, count, pieces + count) : NULL;
    if (is_made && !result) {
        result = combine(c, GEOSDifferencePrec_r, outside, merge(c, pieces + 1, count - 1));
    } else {
        for (size_t i = 0; i < count; i++) {
            discard(c, pieces[i]);
        }
    }
    wp_free((void *)pieces);
    return result;
}

static wp_status add_part(clipper *c, const wp_shape *shape, uint8_t *flaws)
{
    GEOSGeometry *geometry = from_ring(c, shape, 0, flaws);
    wp_box box = wp_box_of(c->points.items, c->points.count);
    if (geometry && wp_shape_ring_count(shape) > 1) {
        geometry = cut_holes(c, geometry, shape, flaws);
    }
    double area = 0;
    if (geometry && GEOSArea_r(c->geos, geometry, &area) && area == 0) {
        *flaws = WP_FLAW_NO_AREA;
    } else if (wp_box_distance_squared(&c->box, box.low) > 0 ||
               wp_box_distance_squared(&c->box, box.high) > 0) {
        geometry = combine(c, GEOSIntersectionPrec_r, geometry, from_box(c, c->box));
        *flaws = geometry && GEOSArea_r(c->geos, geometry, &area) && area == 0 ? WP_FLAW_OUTSIDE
                                                                               : *flaws;
    }
    if (!geometry) {
        return c->failure;
    }
    if (area > 0 && WP_PUSH(&c->parts, (part){geometry, box})) {
        return WP_OK;
    }
    discard(c, geometry);
    return area > 0 ? WP_NO_MEMORY : WP_OK;
}

static wp_status add_ring(clipper *c, const GEOSGeometry *line, bool is_hole, uint32_t layer)
{
    c->segments.count = c->fixed_points.count = 0;
    WP_TRY(list_ring(c, line));
    size_t count = c->segments.count;
    wp_int128 twice_area = 0;
    for (size_t i = 0; count > 0 && i <= count; i++) {
        wp_point point = c->segments.items[i % count].from;
        /* Cutting a vast shape is imprecise, and may leave a point outside. */
        wp_fixed_point fixed_point =
            wp_fixed_round((wp_point){wp_clamp(point.x, c->box.low.x, c->box.high.x),
                                      wp_clamp(point.y, c->box.low.y, c->box.high.y)});
        twice_area += i > 0 ? wp_cross(WP_LAST(&c->fixed_points), fixed_point) : 0;
        WP_TRY_ALLOC(WP_PUSH(&c->fixed_points, fixed_point));
    }
    if ((twice_area > 0) == (is_hole != (c->role == WP_ROLE_OBSTACLE))) {
        WP_REVERSE(&c->fixed_points);
    }
    return twice_area == 0 ? WP_OK
                           : wp_outline_add_ring(c->task->outline, c->fixed_points.items,
                                                 c->fixed_points.count, layer);
}

/* GEOS gives a polygon, or a flat collection that may also hold lines and points. */
static wp_status add_rings(clipper *c, const GEOSGeometry *geometry, uint32_t layer)
{
    for (int i = 0; i < GEOSGetNumGeometries_r(c->geos, geometry); i++) {
        const GEOSGeometry *polygon = GEOSGetGeometryN_r(c->geos, geometry, i);
        if (GEOSGeomTypeId_r(c->geos, polygon) != GEOS_POLYGON) {
            continue;
        }
        WP_TRY(add_ring(c, GEOSGetExteriorRing_r(c->geos, polygon), false, layer));
        for (int hole = 0; hole < GEOSGetNumInteriorRings_r(c->geos, polygon); hole++) {
            WP_TRY(add_ring(c, GEOSGetInteriorRingN_r(c->geos, polygon, hole), true, layer));
        }
    }
    return WP_OK;
}

static wp_box part_box(const void *parts, size_t index)
{
    return ((const part *)parts)[index].box;
}

static double measure_overlap(void *context, const wp_box *box)
{
    const clipper *c = context;
    return !wp_boxes_meet(box, &c->parts.items[c->current_part].box);
}

/* A few neighbours are enough to link a heap of shapes, and all would take quadratic time. */
static double join_cluster(void *context, uint32_t item, double limit)
{
    clipper *c = context;
    wp_union_find_unite(c->clusters, c->current_part, item);
    return --c->joins_left > 0 ? limit : -1;
}

static wp_status order_by_cluster(clipper *c, wp_keyed *order)
{
    wp_box_tree tree;
    WP_TRY(wp_box_tree_create(&tree, c->parts.count, part_box, c->parts.items));
    for (uint32_t i = 0; i < c->parts.count; i++) {
        c->clusters[i] = i;
    }
    for (c->current_part = 0; c->current_part < c->parts.count; c->current_part++) {
        c->joins_left = MOST_JOINS;
        wp_box_tree_search(&tree, 0, measure_overlap, join_cluster, c);
    }
    /* Within a cluster, neighbours come together. */
    for (uint32_t i = 0; i < c->parts.count; i++) {
        uint64_t cluster = wp_union_find_root(c->clusters, tree.items[i]);
        order[i] = (wp_keyed){cluster << 32 | i, tree.items[i]};
    }
    wp_box_tree_free(&tree);
    wp_sort_keyed(order, c->parts.count);
    return WP_OK;
}

static wp_status keep_polygons(clipper *c, const GEOSGeometry *geometry)
{
    for (int i = 0; i < GEOSGetNumGeometries_r(c->geos, geometry); i++) {
        const GEOSGeometry *polygon = GEOSGetGeometryN_r(c->geos, geometry, i);
        if (GEOSGeomTypeId_r(c->geos, polygon) == GEOS_POLYGON) {
            WP_TRY_ALLOC(WP_PUSH(&c->kept, GEOSGeom_clone_r(c->geos, polygon)) &&
                         WP_LAST(&c->kept));
        }
    }
    return WP_OK;
}

static wp_status add_gaps(clipper *c)
{
    wp_box bounds = wp_box_grown(c->box, -MARGIN);
    GEOSGeometry *all = GEOSGeom_createCollection_r(c->geos, GEOS_MULTIPOLYGON, c->kept.items,
                                                    (unsigned)c->kept.count);
    c->kept.count = 0;
    GEOSGeometry *gaps = combine(c, GEOSDifferencePrec_r, from_box(c, bounds), all);
    wp_status status = gaps ? add_rings(c, gaps, 0) : c->failure;
    discard(c, gaps);
    return status;
}

/* Merges neighbours, and then their results, until the budget runs out. That removes the edges
 * inside a heap of shapes before they can cross many others. Some of the geometries become NULL. */
static wp_status merge_in_pairs(clipper *c, GEOSGeometry **geometries, size_t count, size_t budget)
{
    for (size_t stride = 1; stride < count; stride *= 2) {
        for (size_t i = 0; i + stride < count; i += 2 * stride) {
            GEOSGeometry *pair[] = {geometries[i], geometries[i + stride]};
            WP_TRY(charge(c, pair, 2, MERGED_CROSSING, &budget));
            geometries[i + stride] = NULL;
            geometries[i] = merge(c, pair, 2);
            if (!geometries[i]) {
                return c->failure;
            }
        }
    }
    return WP_OK;
}

/* Leaves the union in `cluster[0]` and NULL in the rest. With WP_TOO_MANY_INTERSECTIONS it leaves
 * several pieces. */
static wp_status merge_cluster(clipper *c, GEOSGeometry **cluster, size_t count)
{
    size_t point_count = 0;
    for (size_t i = 0; i < count; i++) {
        point_count += (size_t)GEOSGetNumCoordinates_r(c->geos, cluster[i]);
    }
    size_t budget =
        c->role == WP_ROLE_GAPS ? c->budget : MERGING_SPARE + MERGING_PER_POINT * point_count;
    size_t left = budget;
    wp_status status = count == 1 || point_count <= FEW_POINTS
                           ? WP_OK
                           : charge(c, cluster, count, MERGED_CROSSING, &left);
    if (status != WP_OK) {
        return status == WP_TOO_MANY_INTERSECTIONS ? merge_in_pairs(c, cluster, count, budget)
                                                   : status;
    }
    GEOSGeometry *merged = merge(c, cluster, count);
    for (size_t i = 0; i < count; i++) {
        cluster[i] = i == 0 ? merged : NULL;
    }
    return merged ? WP_OK : c->failure;
}

/* Takes ownership of the geometries. Obstacles need not merge, since their winding numbers add. */
static wp_status add_cluster(clipper *c, GEOSGeometry **cluster, size_t count)
{
    wp_status status = merge_cluster(c, cluster, count);
    status = status == WP_TOO_MANY_INTERSECTIONS && c->role == WP_ROLE_OBSTACLE ? WP_OK : status;
    for (size_t i = 0; i < count; i++) {
        if (status == WP_OK && cluster[i]) {
            status = c->role == WP_ROLE_GAPS ? keep_polygons(c, cluster[i])
                                             : add_rings(c, cluster[i], 0);
        }
        discard(c, cluster[i]);
    }
    return status;
}

static wp_status add_clusters(clipper *c, wp_keyed *order, GEOSGeometry **cluster)
{
    WP_TRY(order_by_cluster(c, order));
    size_t total = c->parts.count;
    for (size_t i = 0; i < total;) {
        WP_TRY(wp_cancel_poll(c->task->build->cancel));
        size_t count = 0;
        for (uint64_t key = order[i].key >> 32; i < total && order[i].key >> 32 == key; i++) {
            cluster[count++] = c->parts.items[order[i].item].geometry;
            c->parts.items[order[i].item].geometry = NULL;
        }
        WP_TRY(add_cluster(c, cluster, count));
    }
    return c->role == WP_ROLE_GAPS ? add_gaps(c) : WP_OK;
}

/* One union of everything would copy each shape at every level of its cascade. Shapes whose
 * boxes are apart cannot meet, so only clusters of boxes are merged. */
static wp_status add_merged(clipper *c)
{
    size_t count = c->parts.count;
    c->clusters = wp_allocate(count, sizeof *c->clusters);
    wp_keyed *order = wp_allocate(count, sizeof *order);
    GEOSGeometry **cluster = wp_allocate(count, sizeof(GEOSGeometry *));
    wp_status status =
        c->clusters && order && cluster ? add_clusters(c, order, cluster) : WP_NO_MEMORY;
    wp_free(c->clusters);
    wp_free(order);
    wp_free((void *)cluster);
    return status;
}

static wp_status clip(clipper *c, const wp_shape *shapes, size_t count, uint8_t *flaws)
{
    wp_outline *outline = c->task->outline;
    for (size_t i = 0; i < count; i++) {
        WP_TRY(wp_cancel_poll(c->task->build->cancel));
        size_t before = c->parts.count;
        uint8_t found = 0;
        WP_TRY(add_part(c, &shapes[i], &found));
        if (flaws) {
            flaws[i] = found;
        }
        if (c->role == WP_ROLE_REGION && c->parts.count > before) {
            WP_TRY(add_rings(c, WP_LAST(&c->parts).geometry, (uint32_t)outline->paints.count));
            WP_TRY_ALLOC(WP_PUSH(&outline->paints, shapes[i].terrain));
        }
    }
    return c->role == WP_ROLE_REGION ? WP_OK : add_merged(c);
}

wp_status wp_clip_shapes(const wp_clipping *clipping, const wp_shape *shapes, size_t count,
                         wp_shape_role role, uint8_t *flaws)
{
    wp_point low = wp_lattice_scale(clipping->lattice, clipping->bounds.low);
    wp_point high = wp_lattice_scale(clipping->lattice, clipping->bounds.high);
    clipper c = {.task = clipping,
                 .geos = GEOS_init_r(),
                 .role = role,
                 .failure = WP_GEOMETRY_FAILED,
                 .box = {{rint(low.x) - MARGIN, rint(low.y) - MARGIN},
                         {rint(high.x) + MARGIN, rint(high.y) + MARGIN}}};
    if (!c.geos) {
        return WP_NO_MEMORY;
    }
    size_t vertex_count = 0;
    for (size_t i = 0; i < count; i++) {
        vertex_count += wp_shape_vertex_count(&shapes[i]);
    }
    c.budget = wp_intersection_budget(clipping->build, vertex_count) / SLOWNESS;
    wp_status status = clip(&c, shapes, count, flaws);
    for (size_t i = 0; i < c.parts.count; i++) {
        discard(&c, c.parts.items[i].geometry);
    }
    for (size_t i = 0; i < c.kept.count; i++) {
        discard(&c, c.kept.items[i]);
    }
    WP_ARRAY_FREE(&c.kept);
    WP_ARRAY_FREE(&c.parts);
    WP_ARRAY_FREE(&c.points);
    WP_ARRAY_FREE(&c.fixed_points);
    WP_ARRAY_FREE(&c.segments);
    GEOS_finish_r(c.geos);
    return status;
}
