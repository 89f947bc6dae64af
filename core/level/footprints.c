/* Each ground face is tested against each face near it. The other face is cut down to the part that
 * is too high above the ground to step over and too low to pass under. Seen from above, and grown
 * by a skin, that part is a footprint on the ground face. */
#include "level/footprints.h"

#include "geometry/hull.h"

/* Faces that come within this many steps of each other in plan view may touch, once rounded. */
#define TOUCH_STEPS 16.0

/* A face that is steeper than this, in radians, has no foot to speak of. */
#define UPRIGHT_SLOPE 1.52

enum {
    CREASE_LAYER = 1,       /* of the segments that divide cells but enclose nothing */
    MOST_CORNERS = 16,      /* of a cut face, which has at most 10 unless rounding dents it */
    MOST_RING_POINTS = 128, /* of a footprint, grown and cut to the tile */
    PAIRS_PER_WORK_UNIT = 128,
};

/* A convex part of a face. Its heights are those above the current ground face. */
typedef struct part {
    wp_position corners[2 * MOST_CORNERS];
    size_t count;
} part;

typedef struct ring {
    wp_fixed_point points[MOST_RING_POINTS];
    size_t count;
} ring;

/* The footprint of an upright wall, before it is grown: a rectangle of next to no width. */
typedef struct strip {
    wp_point start;
    wp_point along;
    wp_band length; /* from the start, in that direction */
    wp_band width;  /* and to the left of it */
} strip;

typedef struct drawing {
    wp_footprints *result;
    const wp_bake_plan *plan;
    const wp_bake_tile *tile;
    size_t index; /* of the current ground face */
    const wp_face *ground;
    wp_point inward[3];     /* from its edges, of length 1 */
    WP_ARRAY(strip) strips; /* of the walls on it */
} drawing;

void wp_footprints_free(wp_footprints *footprints)
{
    WP_ARRAY_FREE(&footprints->faces);
    wp_outline_free(&footprints->outline);
    WP_ARRAY_FREE(&footprints->conflicts);
}

/* Keeps what lies where a measure, which is given for each corner, is not negative. */
static void keep(part *piece, const double *measures)
{
    part whole;
    whole.count = piece->count;
    for (size_t i = 0; i < whole.count; i++) {
        whole.corners[i] = piece->corners[i];
    }
    piece->count = wp_clip_positions_by(whole.corners, measures, whole.count, piece->corners);
    piece->count = piece->count < MOST_CORNERS ? piece->count : MOST_CORNERS;
}

/* Keeps what lies above a height if `sign` is 1, or below it if `sign` is -1. */
static void keep_heights(part *piece, double height, double sign)
{
    double measures[MOST_CORNERS];
    for (size_t i = 0; i < piece->count; i++) {
        measures[i] = sign * (piece->corners[i].height - height);
    }
    keep(piece, measures);
}

static void keep_side(part *piece, wp_point at, wp_point inward, double margin)
{
    double measures[MOST_CORNERS];
    for (size_t i = 0; i < piece->count; i++) {
        measures[i] = wp_depth(piece->corners[i].point, at, inward) + margin;
    }
    keep(piece, measures);
}

/* Keeps what lies over the ground face, or within a margin of its edges. */
static void keep_over_ground(const drawing *d, part *piece, double margin)
{
    for (size_t i = 0; i < 3; i++) {
        keep_side(piece, d->ground->corners[i].point, d->inward[i], margin);
    }
}

static wp_band heights_of(const part *piece)
{
    wp_band band = WP_EMPTY_BAND;
    for (size_t i = 0; i < piece->count; i++) {
        band = wp_band_with(band, piece->corners[i].height);
    }
    return band;
}

static void take_whole(const drawing *d, const wp_face *face, part *piece)
{
    piece->count = 3;
    for (size_t i = 0; i < 3; i++) {
        piece->corners[i] = face->corners[i];
        piece->corners[i].height -= wp_face_height(d->ground, face->corners[i].point);
    }
}

/* Cuts a ring at one border of the tile. Faces that share an edge must cut it at the same fixed
 * point, so that fixed point does not depend on which way the edge runs. */
static void cut_at_border(ring *footprint, bool is_x, int64_t limit, int64_t sign)
{
    ring whole = *footprint;
    footprint->count = 0;
    for (size_t i = 0; i < whole.count && footprint->count + 2 <= MOST_RING_POINTS; i++) {
        wp_fixed_point a = whole.points[i];
        wp_fixed_point b = whole.points[(i + 1) % whole.count];
        int64_t a_depth = sign * ((is_x ? a.x : a.y) - limit);
        int64_t b_depth = sign * ((is_x ? b.x : b.y) - limit);
        if (a_depth >= 0) {
            footprint->points[footprint->count++] = a;
        }
        if ((a_depth > 0 && b_depth < 0) || (a_depth < 0 && b_depth > 0)) {
            wp_fixed_point in = a_depth > 0 ? a : b;
            wp_fixed_point out = a_depth > 0 ? b : a;
            double share =
                (double)(a_depth > 0 ? a_depth : b_depth) / fabs((double)(a_depth - b_depth));
            wp_fixed_point cut =
                wp_fixed_round(wp_between(wp_fixed_to_point(in), wp_fixed_to_point(out), share));
            footprint->points[footprint->count++] =
                is_x ? (wp_fixed_point){limit, cut.y} : (wp_fixed_point){cut.x, limit};
        }
    }
}

static wp_status add_ring(const drawing *d, ring *footprint, uint32_t layer)
{
    const wp_bake_tile *tile = d->tile;
    bool is_inside = true;
    for (size_t i = 0; i < footprint->count; i++) {
        wp_fixed_point point = footprint->points[i];
        is_inside &= point.x >= tile->low.x && point.x <= tile->high.x && point.y >= tile->low.y &&
                     point.y <= tile->high.y;
    }
    if (!is_inside) {
        cut_at_border(footprint, true, tile->low.x, 1);
        cut_at_border(footprint, true, tile->high.x, -1);
        cut_at_border(footprint, false, tile->low.y, 1);
        cut_at_border(footprint, false, tile->high.y, -1);
    }
    return wp_outline_add_ring(&d->result->outline, footprint->points, footprint->count, layer);
}

/* The direction in which a face is level. One that is level all over gives that of an edge. */
static wp_point strike_of(const wp_face *face)
{
    wp_point vector = {-face->normal.point.y, face->normal.point.x};
    double length = wp_distance((wp_point){0, 0}, vector);
    if (length <= 1e-6 * fabs(face->normal.height)) {
        const wp_position *corners = face->corners;
        size_t far = wp_points_equal(corners[0].point, corners[1].point) ? 2 : 1;
        vector = (wp_point){corners[far].point.x - corners[0].point.x,
                            corners[far].point.y - corners[0].point.y};
        length = wp_distance((wp_point){0, 0}, vector);
    }
    return length > 0 ? (wp_point){vector.x / length, vector.y / length} : (wp_point){1, 0};
}

static wp_band depths_of(const part *piece, wp_point start, wp_point direction)
{
    wp_band band = WP_EMPTY_BAND;
    for (size_t i = 0; i < piece->count; i++) {
        band = wp_band_with(band, wp_depth(piece->corners[i].point, start, direction));
    }
    return band;
}

static strip strip_around(const part *piece, wp_point start, wp_point along)
{
    return (strip){start, along, depths_of(piece, start, along),
                   depths_of(piece, start, (wp_point){-along.y, along.x})};
}

static bool is_thin(const drawing *d, wp_band width)
{
    return width.high - width.low < d->plan->skin / 8;
}

/* The parts of one wall become one strip. As separate footprints they would lie along each other
 * but for rounding, and each would cross all the rest. */
static wp_status add_strip(drawing *d, const part *piece, wp_point along)
{
    for (size_t i = d->strips.count; i-- > 0;) {
        strip *old = &d->strips.items[i];
        strip more = strip_around(piece, old->start, old->along);
        wp_band width = wp_band_union(old->width, more.width);
        if (is_thin(d, width) && wp_bands_gap(old->length, more.length) <= d->plan->skin) {
            old->width = width;
            old->length = wp_band_union(old->length, more.length);
            return WP_OK;
        }
    }
    WP_TRY_ALLOC(WP_PUSH(&d->strips, strip_around(piece, piece->corners[0].point, along)));
    return WP_OK;
}

static wp_fixed_point point_from_frame(const drawing *d, wp_point start, wp_point along, double x,
                                       double y)
{
    return wp_bake_fixed_point(d->plan, (wp_point){start.x + x * along.x - y * along.y,
                                                   start.y + x * along.y + y * along.x});
}

static const wp_point square[] = {{-1, -1}, {1, -1}, {1, 1}, {-1, 1}};

static wp_status draw_strip(const drawing *d, const strip *wall)
{
    wp_band length = wp_band_grown(wall->length, d->plan->skin);
    wp_band width = wp_band_grown(wall->width, d->plan->skin);
    ring grown;
    grown.count = 4;
    for (size_t i = 0; i < 4; i++) {
        grown.points[i] = point_from_frame(d, wall->start, wall->along,
                                           square[i].x < 0 ? length.low : length.high,
                                           square[i].y < 0 ? width.low : width.high);
    }
    return add_ring(d, &grown, wp_blocked_layer(d->index));
}

/* Blocks the ground under a part, grown by a square that lies along the face. So a wall moves by
 * just the margin, and a box keeps its sharp corners. */
static wp_status add_footprint(const drawing *d, const part *piece, wp_point along, double margin)
{
    wp_fixed_point points[4 * MOST_CORNERS];
    for (size_t i = 0; i < 4 * piece->count; i++) {
        points[i] = point_from_frame(d, piece->corners[i / 4].point, along,
                                     margin * square[i % 4].x, margin * square[i % 4].y);
    }
    ring grown;
    grown.count = wp_convex_hull(points, 4 * piece->count, grown.points);
    return add_ring(d, &grown, wp_blocked_layer(d->index));
}

/* A slope that is too steep blocks from its foot, and not just from the height of a step. `tall` is
 * the part of it above that height. */
static wp_status add_foot(const drawing *d, const wp_face *face, const part *tall, wp_point along)
{
    const wp_bake_plan *plan = d->plan;
    wp_band length = depths_of(tall, tall->corners[0].point, along);
    part foot;
    take_whole(d, face, &foot);
    keep_heights(&foot, plan->skin, 1);
    keep_heights(&foot, plan->climb, -1);
    keep_side(&foot, tall->corners[0].point, along, -length.low);
    keep_side(&foot, tall->corners[0].point, (wp_point){-along.x, -along.y}, length.high);
    keep_over_ground(d, &foot, 0);
    return add_footprint(d, &foot, along, plan->skin / 4);
}

/* `is_floor` says that the face is ground of this tile, and `is_ground` of any tile. */
static wp_status block(drawing *d, const wp_face *face, bool is_ground, bool is_floor)
{
    const wp_bake_plan *plan = d->plan;
    part piece;
    take_whole(d, face, &piece);
    /* A floor leaves no room under it anyway. It needs a footprint only where that changes. */
    wp_band heights = heights_of(&piece);
    bool is_plain_cover =
        is_floor && heights.low > plan->climb + 2 * plan->skin && heights.high < plan->headroom;
    keep_heights(&piece, plan->climb, 1);
    if (piece.count == 0 || is_plain_cover) {
        return WP_OK;
    }
    double slope = wp_face_slope(face);
    wp_point along = strike_of(face);
    if (!is_ground && slope > plan->max_slope && slope < UPRIGHT_SLOPE) {
        WP_TRY(add_foot(d, face, &piece, along));
    }
    keep_heights(&piece, plan->headroom, -1);
    keep_over_ground(d, &piece, 2 * plan->skin);
    if (piece.count == 0) {
        return WP_OK;
    }
    if (is_ground || slope <= M_PI / 4 || slope >= 3 * M_PI / 4) {
        /* The top of a box keeps within the skin of its sides. */
        return add_footprint(d, &piece, along, plan->skin / 4);
    }
    if (is_thin(d, strip_around(&piece, piece.corners[0].point, along).width)) {
        return add_strip(d, &piece, along);
    }
    return add_footprint(d, &piece, along, plan->skin);
}

/* Adds the line where another ground face comes up through this one. */
static wp_status add_crease(const drawing *d, const part *piece)
{
    ring crease;
    crease.count = 0;
    for (size_t i = 0; i < piece->count && crease.count < 2; i++) {
        wp_position a = piece->corners[i];
        wp_position b = piece->corners[(i + 1) % piece->count];
        if ((a.height < 0) != (b.height < 0)) {
            wp_point point = wp_between(a.point, b.point, a.height / (a.height - b.height));
            crease.points[crease.count++] = wp_bake_fixed_point(d->plan, point);
        }
    }
    return add_ring(d, &crease, CREASE_LAYER);
}

static wp_status compare_ground(const drawing *d, size_t other)
{
    double skin = d->plan->skin;
    part piece;
    take_whole(d, &d->result->faces.items[other], &piece);
    keep_over_ground(d, &piece, TOUCH_STEPS * d->plan->lattice.step);
    wp_band heights = heights_of(&piece);
    if (heights.low < -skin || heights.high > skin) {
        wp_keyed_list *conflicts = &d->result->conflicts;
        WP_TRY_ALLOC(WP_PUSH(conflicts, (wp_keyed){d->index, (uint32_t)other}) &&
                     WP_PUSH(conflicts, (wp_keyed){other, (uint32_t)d->index}));
    }
    return heights.low < -skin / 8 && heights.high > skin / 8 ? add_crease(d, &piece) : WP_OK;
}

static wp_status draw_ground(drawing *d, const wp_soup *soup, const uint32_t *members)
{
    const wp_bake_plan *plan = d->plan;
    const wp_face *faces = d->result->faces.items;
    d->ground = &faces[d->index];
    ring footprint;
    footprint.count = 3;
    for (size_t i = 0; i < 3; i++) {
        wp_point a = d->ground->corners[i].point;
        wp_point b = d->ground->corners[(i + 1) % 3].point;
        d->inward[i] = (wp_point){(a.y - b.y) / wp_distance(a, b), (b.x - a.x) / wp_distance(a, b)};
        footprint.points[i] = wp_bake_fixed_point(plan, a);
    }
    if (wp_orient(footprint.points[0], footprint.points[1], footprint.points[2]) <= 0) {
        return WP_OK;
    }
    WP_TRY(add_ring(d, &footprint, wp_ground_layer(d->index)));
    wp_box window = wp_box_grown(d->ground->volume.box, 2 * plan->skin);
    wp_band band = d->ground->volume.band;
    band = (wp_band){band.low + plan->climb, band.high + plan->headroom};
    for (size_t i = 0; i < d->tile->count; i++) {
        if (i == d->index || !wp_boxes_meet(&faces[i].volume.box, &window)) {
            continue;
        }
        if (i > d->index && i < d->tile->ground_count) {
            WP_TRY(compare_ground(d, i));
        }
        if (wp_bands_gap(faces[i].volume.band, band) == 0) {
            WP_TRY(
                block(d, &faces[i], soup->is_ground.items[members[i]], i < d->tile->ground_count));
        }
    }
    for (size_t i = 0; i < d->strips.count; i++) {
        WP_TRY(draw_strip(d, &d->strips.items[i]));
    }
    d->strips.count = 0;
    return WP_OK;
}

wp_status wp_footprints_draw(wp_footprints *footprints, const wp_soup *soup,
                             const wp_partition *partition, size_t tile, wp_bake_plan *plan)
{
    *footprints = (wp_footprints){0};
    drawing d = {footprints, plan, &partition->tiles.items[tile]};
    const uint32_t *members = partition->members.items + d.tile->first;
    WP_TRY(wp_bake_spend(plan, d.tile->ground_count * d.tile->count / PAIRS_PER_WORK_UNIT));
    for (size_t i = 0; i < d.tile->count; i++) {
        WP_TRY_ALLOC(WP_PUSH(&footprints->faces, wp_soup_face(soup, members[i])));
    }
    wp_outline *outline = &footprints->outline;
    while (outline->paints.count < wp_ground_layer(d.tile->ground_count)) {
        WP_TRY_ALLOC(WP_PUSH(&outline->paints, 0));
    }
    wp_fixed_point low = d.tile->low;
    wp_fixed_point high = d.tile->high;
    WP_TRY(wp_outline_add_ring(
        outline, (wp_fixed_point[]){low, {high.x, low.y}, high, {low.x, high.y}}, 4, 0));
    wp_status status = WP_OK;
    for (; status == WP_OK && d.index < d.tile->ground_count; d.index++) {
        size_t before = outline->segments.count + footprints->conflicts.count;
        status = draw_ground(&d, soup, members);
        if (status == WP_OK) {
            status =
                wp_bake_spend(plan, outline->segments.count + footprints->conflicts.count - before);
        }
    }
    WP_ARRAY_FREE(&d.strips);
    wp_sort_keyed(footprints->conflicts.items, footprints->conflicts.count);
    return status;
}
