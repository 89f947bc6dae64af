#include "mesh/relief.h"

#include "base/shared.h"

static void end_relief(void *piece)
{
    wp_relief *relief = piece;
    if (!relief->lender) {
        WP_ARRAY_FREE(&relief->facets);
    }
    wp_shared_release(relief->lender);
    WP_ARRAY_FREE(&relief->members);
    WP_ARRAY_FREE(&relief->covers);
}

wp_relief *wp_relief_create(wp_stature agent, wp_facets *facets)
{
    wp_relief *relief = wp_shared_create(sizeof *relief, end_relief);
    if (relief) {
        *relief = (wp_relief){agent, agent.height * WP_HEIGHT_TOLERANCE, WP_EMPTY_BAND, *facets};
        *facets = (wp_facets){0};
    }
    return relief;
}

wp_relief *wp_relief_create_over(wp_stature agent, const wp_relief *lender)
{
    wp_facets borrowed = lender->facets;
    wp_relief *relief = wp_relief_create(agent, &borrowed);
    if (relief) {
        relief->lender = wp_shared_retain(lender);
    }
    return relief;
}

static wp_status begin_cover(wp_relief *relief, wp_facet_run sheet)
{
    wp_facet_cover cover = {(uint32_t)relief->members.count, 0, sheet, WP_EMPTY_BAND};
    WP_NEED(WP_RESERVE(&relief->members, sheet.count) && WP_PUSH(&relief->covers, cover));
    return WP_OK;
}

/* Adds a facet to the latest cover, which has room for it. */
static void add_member(wp_relief *relief, uint32_t facet)
{
    wp_facet_cover *cover = &WP_LAST(&relief->covers);
    relief->members.items[relief->members.count++] = facet;
    cover->count++;
    for (size_t i = 0; i < 3; i++) {
        double height = relief->facets.items[facet].corners[i].height;
        cover->band = wp_band_with(cover->band, height);
        relief->band = wp_band_with(relief->band, height);
    }
}

wp_status wp_relief_add_cover(wp_relief *relief, size_t first, size_t count)
{
    WP_TRY(begin_cover(relief, (wp_facet_run){(uint32_t)first, (uint32_t)count}));
    for (size_t i = first; i < first + count; i++) {
        wp_position *corners = relief->facets.items[i].corners;
        if (wp_twice_area(corners[0].point, corners[1].point, corners[2].point) < 0) {
            relief->facets.items[i] = (wp_facet){{corners[0], corners[2], corners[1]}};
        }
        add_member(relief, (uint32_t)i);
    }
    return WP_OK;
}

/* Whether some side of a counter-clockwise ring has none of the points on its inner side. */
static bool is_separated(const wp_point *ring, size_t ring_count, const wp_point *points,
                         size_t count)
{
    for (size_t from = ring_count - 1, to = 0; to < ring_count; from = to++) {
        size_t outside = 0;
        while (outside < count && wp_twice_area(ring[from], ring[to], points[outside]) <= 0) {
            outside++;
        }
        if (outside == count) {
            return true;
        }
    }
    return false;
}

wp_status wp_relief_add_cover_within(wp_relief *relief, wp_facet_run sheet,
                                     const wp_points *polygon)
{
    WP_TRY(begin_cover(relief, sheet));
    wp_box box = wp_box_of(polygon->items, polygon->count);
    for (uint32_t i = sheet.first; i < sheet.first + sheet.count; i++) {
        const wp_position *own = relief->facets.items[i].corners;
        const wp_point corners[] = {own[0].point, own[1].point, own[2].point};
        wp_box facet_box = wp_box_of(corners, 3);
        if (wp_boxes_meet(&box, &facet_box) &&
            !is_separated(corners, 3, polygon->items, polygon->count) &&
            !is_separated(polygon->items, polygon->count, corners, 3)) {
            add_member(relief, i);
        }
    }
    /* A sliver may lie just beside all the facets, and then takes the height of the nearest. */
    bool is_bare = WP_LAST(&relief->covers).count == 0;
    for (uint32_t i = 0; is_bare && i < sheet.count; i++) {
        add_member(relief, sheet.first + i);
    }
    return WP_OK;
}

void wp_relief_complete(wp_relief *relief)
{
    relief->band = relief->covers.count > 0 ? relief->band : (wp_band){0, 0};
    size_t facet_bytes = relief->lender ? 0 : WP_ARRAY_BYTES(&relief->facets);
    wp_shared_add_bytes(relief, facet_bytes + WP_ARRAY_BYTES(&relief->members) +
                                    WP_ARRAY_BYTES(&relief->covers));
}

/* Takes the height of the facet's edges, if those come nearer to the point than `distance`. */
static void offer_edges(const wp_facet *facet, wp_point point, double *distance, double *height)
{
    for (size_t i = 0; i < 3; i++) {
        wp_position a = facet->corners[i];
        wp_position b = facet->corners[(i + 1) % 3];
        wp_position near = wp_position_between(a, b, wp_nearest_share(a.point, b.point, point));
        double own_distance = wp_distance(near.point, point);
        if (own_distance < *distance) {
            *distance = own_distance;
            *height = near.height;
        }
    }
}

double wp_facets_edge_height(const wp_facet *facets, size_t count, wp_point point)
{
    double distance = INFINITY;
    double height = facets->corners[0].height;
    for (size_t i = 0; i < count; i++) {
        offer_edges(&facets[i], point, &distance, &height);
    }
    return height;
}

static double cover_edge_height(const wp_relief *relief, const wp_facet_cover *cover,
                                wp_point point)
{
    double distance = INFINITY;
    double height = cover->band.low;
    for (size_t i = 0; i < cover->count; i++) {
        offer_edges(wp_cover_facet(relief, cover, i), point, &distance, &height);
    }
    return height;
}

double wp_relief_height(const wp_relief *relief, uint32_t origin, wp_point point)
{
    const wp_facet_cover *cover = &relief->covers.items[origin];
    if (cover->band.low == cover->band.high) {
        return cover->band.low;
    }
    for (size_t index = 0; index < cover->count; index++) {
        const wp_facet *facet = wp_cover_facet(relief, cover, index);
        const wp_position *corners = facet->corners;
        double first = wp_twice_area(point, corners[1].point, corners[2].point);
        double second = wp_twice_area(point, corners[2].point, corners[0].point);
        double third = wp_twice_area(point, corners[0].point, corners[1].point);
        double whole = first + second + third;
        if (wp_min(wp_min(first, second), third) >= 0 && whole > 0) {
            /* From the nearest corner, so that a corner has just its own height. */
            double base =
                corners[first >= wp_max(second, third) ? 0 : 2 - (second >= third)].height;
            return base +
                   (first * (corners[0].height - base) + second * (corners[1].height - base) +
                    third * (corners[2].height - base)) /
                       whole;
        }
    }
    return cover_edge_height(relief, cover, point);
}

static wp_band band_within(const wp_relief *relief, uint32_t origin, const wp_box *box)
{
    wp_band band = WP_EMPTY_BAND;
    wp_position odd[3 << 3];
    wp_position even[3 << 4];
    const wp_facet_cover *cover = &relief->covers.items[origin];
    for (size_t index = 0; index < cover->count; index++) {
        const wp_facet *facet = wp_cover_facet(relief, cover, index);
        size_t count = wp_clip_positions(facet->corners, 3, box->low, (wp_point){1, 0}, odd);
        count = wp_clip_positions(odd, count, box->low, (wp_point){0, 1}, even);
        count = wp_clip_positions(even, count, box->high, (wp_point){-1, 0}, odd);
        count = wp_clip_positions(odd, count, box->high, (wp_point){0, -1}, even);
        for (size_t i = 0; i < count; i++) {
            band = wp_band_with(band, even[i].height);
        }
    }
    wp_point centre = wp_between(box->low, box->high, 0.5);
    return band.low <= band.high ? band
                                 : wp_band_with(band, wp_relief_height(relief, origin, centre));
}

double wp_relief_gap(const wp_relief *relief, uint32_t origin, wp_volume volume)
{
    wp_band own = relief->covers.items[origin].band;
    wp_band band = wp_band_grown(volume.band, relief->tolerance);
    band.low -= relief->agent.sag;
    if (own.low < own.high && (own.low < band.low || own.high > band.high)) {
        wp_box box = wp_box_grown(volume.box, relief->tolerance);
        own = band_within(relief, origin, &box);
    }
    return wp_bands_gap(own, band);
}

/* A line along a wall passes the facets' corners there, give or take their rounding. */
static int hand_of(double left, double margin)
{
    return (left > margin) - (left < -margin);
}

wp_status wp_relief_find_folds(const wp_relief *relief, uint32_t origin, wp_point a, wp_point b,
                               wp_band stretch, wp_keyed_list *shares)
{
    const wp_facet_cover *cover = &relief->covers.items[origin];
    shares->count = 0;
    if (cover->band.high - cover->band.low <= relief->tolerance) {
        return WP_OK;
    }
    double margin = relief->tolerance * wp_distance(a, b);
    for (size_t index = 0; index < cover->count; index++) {
        const wp_facet *facet = wp_cover_facet(relief, cover, index);
        /* Two facets have an edge in opposite directions, so one direction finds them all. */
        for (size_t i = 0; i < 3; i++) {
            wp_point from = facet->corners[i].point;
            wp_point to = facet->corners[(i + 1) % 3].point;
            double from_left = wp_twice_area(a, b, from);
            double to_left = wp_twice_area(a, b, to);
            int hand = hand_of(from_left, margin);
            if (hand == 0 || (hand < 0 && hand_of(to_left, margin) > 0)) {
                double across = hand == 0 ? 0 : from_left / (from_left - to_left);
                double share = wp_nearest_share(a, b, wp_between(from, to, across));
                WP_NEED(share <= stretch.low || share >= stretch.high ||
                        WP_PUSH(shares, (wp_keyed){wp_key_of(share)}));
            }
        }
    }
    shares->count =
        shares->count > 1 ? wp_sort_unique(shares->items, shares->count) : shares->count;
    return WP_OK;
}
