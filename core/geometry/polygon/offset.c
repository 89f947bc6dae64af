/* Each wall is moved in by the radius. Around a reflex corner, the moved walls are joined by
 * tangents to the corner's circle, never by chords, which would cut into it. At a concave corner
 * they are joined through the old corner itself. The result crosses itself freely, but its winding
 * number is positive at just the points that no wall's band and no corner's fan covers. (Chen and
 * McMains, "Polygon Offsetting by Computing Winding Numbers", 2005.) */
#include "geometry/polygon/offset.h"

#include "geometry/polygon/arrangement.h"

enum {
    VERTICES_PER_SEGMENT = 24 /* with more vertices than this, stages are quicker */
};

static wp_fixed_point moved(wp_fixed_point point, double angle, double distance)
{
    return (wp_fixed_point){point.x + llround(distance * cos(angle)),
                            point.y + llround(distance * sin(angle))};
}

bool wp_offset_corner(wp_fixed_points *points, wp_offset offset, wp_fixed_point corner,
                      wp_fixed_point arriving, double turn)
{
    double inward = atan2((double)arriving.x, (double)-arriving.y);
    if (-turn * offset.radius > WP_LEAST_RADIUS) {
        return WP_PUSH(points, moved(corner, inward, offset.radius)) && WP_PUSH(points, corner) &&
               WP_PUSH(points, moved(corner, inward - turn, offset.radius));
    }
    int count = 1 + (int)(fabs(turn) / offset.largest_turn);
    double share = fabs(turn) / count;
    double distance = offset.radius / cos(share / 2);
    for (int i = 0; i < count; i++) {
        if (!WP_PUSH(points, moved(corner, inward - (i + 0.5) * share, distance))) {
            return false;
        }
    }
    return true;
}

static bool add_corner(wp_fixed_points *ring, const wp_segment *in, const wp_segment *out,
                       double radius)
{
    wp_fixed_point before = wp_vector(in->from, in->to);
    wp_fixed_point after = wp_vector(out->from, out->to);
    wp_int128 cross = wp_cross(before, after);
    double turn = atan2(fabs((double)cross), (double)wp_dot(before, after));
    return wp_offset_corner(ring, (wp_offset){radius, WP_LARGEST_TURN}, in->to, before,
                            cross > 0 ? -turn : turn);
}

static wp_status add_moved_rings(wp_outline *result, const wp_outline *outline, double radius,
                                 wp_fixed_points *ring)
{
    const wp_segment *segments = outline->segments.items;
    for (size_t i = 0, first = 0; i < outline->segments.count; i++) {
        bool is_last = segments[i].ends_ring;
        if (!add_corner(ring, &segments[i], &segments[is_last ? first : i + 1], radius)) {
            return WP_NO_MEMORY;
        }
        if (is_last) {
            WP_TRY(wp_outline_add_ring(result, ring->items, ring->count, 0));
            ring->count = 0;
            first = i + 1;
        }
    }
    return WP_PUSH(&result->paints, 0) ? WP_OK : WP_NO_MEMORY;
}

/* Leaves the outline as it was on failure. */
static wp_status erode_at_once(wp_outline *outline, double radius, const wp_build *build)
{
    wp_outline result = {0};
    wp_fixed_points ring = {0};
    wp_status status = add_moved_rings(&result, outline, radius, &ring);
    WP_ARRAY_FREE(&ring);
    if (status == WP_OK) {
        status = wp_outline_simplify(&result, build);
    }
    if (status == WP_OK) {
        wp_outline_free(outline);
        *outline = result;
    } else {
        wp_outline_free(&result);
    }
    return status;
}

static bool has_room(const wp_outline *outline, double radius)
{
    wp_box box = WP_EMPTY_BOX;
    for (size_t i = 0; i < outline->segments.count; i++) {
        box = wp_box_with(box, wp_fixed_to_point(outline->segments.items[i].from));
    }
    return 2 * radius < wp_min(box.high.x - box.low.x, box.high.y - box.low.y);
}

/* If the radius is far larger than the details, every band crosses every other. Smaller stages then
 * erode the details first. They add no error: the corners that one stage leaves turn so little that
 * the next needs no more tangents. */
wp_status wp_outline_erode(wp_outline *outline, double radius, const wp_build *build)
{
    enum {
        MOST_RETREATS = 8
    };
    double left = wp_max(ceil(radius - 1e-3), WP_LEAST_RADIUS);
    double stage = left;
    for (int retreats = 0; left > 0;) {
        if (!has_room(outline, left)) {
            outline->segments.count = 0;
            break;
        }
        wp_build limited = *build;
        size_t allowed = VERTICES_PER_SEGMENT * outline->segments.count + 10000;
        bool may_retreat = retreats < MOST_RETREATS && stage > 1000;
        if (may_retreat && allowed < limited.max_mesh_vertices) {
            limited.max_mesh_vertices = allowed;
        }
        wp_status status = erode_at_once(outline, stage, &limited);
        if ((status == WP_TOO_MANY_VERTICES || status == WP_TOO_MANY_INTERSECTIONS) &&
            may_retreat) {
            stage = ceil(stage / 8);
            retreats++;
        } else if (status != WP_OK) {
            return status;
        } else {
            left -= stage;
            stage = left < 3 * stage ? left : 2 * stage;
        }
    }
    return WP_OK;
}

static wp_segment reversed(const wp_segment *segment)
{
    return (wp_segment){segment->to, segment->from};
}

/* Growing a ring erodes its outside, so each ring is followed backwards and the result reversed. */
static wp_status add_grown_rings(wp_outline *result, const wp_segment *segments, size_t count,
                                 double radius, wp_fixed_points *ring)
{
    for (size_t end = 1, first = 0; end <= count; end++) {
        if (!segments[end - 1].ends_ring) {
            continue;
        }
        ring->count = 0;
        for (size_t i = end; i-- > first;) {
            wp_segment in = reversed(&segments[i]);
            wp_segment out = reversed(&segments[(i > first ? i : end) - 1]);
            WP_TRY_ALLOC(add_corner(ring, &in, &out, radius));
        }
        WP_REVERSE(ring);
        WP_TRY(wp_outline_add_ring(result, ring->items, ring->count, segments[first].layer));
        first = end;
    }
    return WP_OK;
}

wp_status wp_outline_grow(wp_outline *outline, size_t first_segment, double radius)
{
    wp_outline grown = {0};
    wp_fixed_points ring = {0};
    wp_status status = add_grown_rings(&grown, outline->segments.items + first_segment,
                                       outline->segments.count - first_segment,
                                       wp_max(ceil(radius), WP_LEAST_RADIUS), &ring);
    outline->segments.count = first_segment;
    for (size_t i = 0; status == WP_OK && i < grown.segments.count; i++) {
        status = WP_PUSH(&outline->segments, grown.segments.items[i]) ? WP_OK : WP_NO_MEMORY;
    }
    wp_outline_free(&grown);
    WP_ARRAY_FREE(&ring);
    return status;
}
