#include "navmesh/detail_mesh.h"

#include "base/ref.h"

static void destroy_detail_mesh(void *object)
{
    wp_detail_mesh *detail = object;
    if (!detail->lender) {
        WP_ARRAY_FREE(&detail->detail_triangles);
    }
    wp_ref_release(detail->lender);
    WP_ARRAY_FREE(&detail->members);
    WP_ARRAY_FREE(&detail->covers);
}

wp_detail_mesh *wp_detail_mesh_create(wp_agent_params agent, wp_detail_triangles *triangles)
{
    wp_detail_mesh *detail = wp_ref_create(sizeof *detail, destroy_detail_mesh);
    if (detail) {
        *detail =
            (wp_detail_mesh){agent, agent.height * WP_HEIGHT_TOLERANCE, WP_EMPTY_BAND, *triangles};
        *triangles = (wp_detail_triangles){0};
    }
    return detail;
}

wp_detail_mesh *wp_detail_mesh_create_over(wp_agent_params agent, const wp_detail_mesh *lender)
{
    wp_detail_triangles borrowed = lender->detail_triangles;
    wp_detail_mesh *detail = wp_detail_mesh_create(agent, &borrowed);
    if (detail) {
        detail->lender = wp_ref_retain(lender);
    }
    return detail;
}

static wp_status begin_cover(wp_detail_mesh *detail, wp_triangle_run sheet)
{
    wp_poly_detail cover = {(uint32_t)detail->members.count, 0, sheet, WP_EMPTY_BAND};
    WP_TRY_ALLOC(WP_RESERVE(&detail->members, sheet.count) && WP_PUSH(&detail->covers, cover));
    return WP_OK;
}

/* Adds a detail triangle to the latest cover, which has room for it. */
static void add_member(wp_detail_mesh *detail, uint32_t triangle)
{
    wp_poly_detail *cover = &WP_LAST(&detail->covers);
    detail->members.items[detail->members.count++] = triangle;
    cover->count++;
    for (size_t i = 0; i < 3; i++) {
        double height = detail->detail_triangles.items[triangle].corners[i].height;
        cover->band = wp_band_with(cover->band, height);
        detail->band = wp_band_with(detail->band, height);
    }
}

wp_status wp_detail_mesh_add_cover(wp_detail_mesh *detail, size_t first, size_t count)
{
    WP_TRY(begin_cover(detail, (wp_triangle_run){(uint32_t)first, (uint32_t)count}));
    for (size_t i = first; i < first + count; i++) {
        wp_position *corners = detail->detail_triangles.items[i].corners;
        if (wp_twice_area(corners[0].point, corners[1].point, corners[2].point) < 0) {
            detail->detail_triangles.items[i] =
                (wp_detail_triangle){{corners[0], corners[2], corners[1]}};
        }
        add_member(detail, (uint32_t)i);
    }
    return WP_OK;
}

/* Whether some edge of a counter-clockwise ring has none of the points on its inner side. */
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

wp_status wp_detail_mesh_add_cover_within(wp_detail_mesh *detail, wp_triangle_run sheet,
                                          const wp_points *polygon)
{
    WP_TRY(begin_cover(detail, sheet));
    wp_box box = wp_box_of(polygon->items, polygon->count);
    for (uint32_t i = sheet.first; i < sheet.first + sheet.count; i++) {
        const wp_position *position = detail->detail_triangles.items[i].corners;
        const wp_point corners[] = {position[0].point, position[1].point, position[2].point};
        wp_box detail_triangle_box = wp_box_of(corners, 3);
        if (wp_boxes_meet(&box, &detail_triangle_box) &&
            !is_separated(corners, 3, polygon->items, polygon->count) &&
            !is_separated(polygon->items, polygon->count, corners, 3)) {
            add_member(detail, i);
        }
    }
    /* A sliver may lie just beside all the triangles. It then gets them all, and takes its height
     * from the nearest. */
    bool is_uncovered = WP_LAST(&detail->covers).count == 0;
    for (uint32_t i = 0; is_uncovered && i < sheet.count; i++) {
        add_member(detail, sheet.first + i);
    }
    return WP_OK;
}

void wp_detail_mesh_complete(wp_detail_mesh *detail)
{
    detail->band = detail->covers.count > 0 ? detail->band : (wp_band){0, 0};
    size_t detail_triangle_bytes = detail->lender ? 0 : WP_ARRAY_BYTES(&detail->detail_triangles);
    wp_ref_add_bytes(detail, detail_triangle_bytes + WP_ARRAY_BYTES(&detail->members) +
                                 WP_ARRAY_BYTES(&detail->covers));
}

/* Updates `distance` and `height` if an edge of the triangle is nearer to the point than
 * `distance`. */
static void offer_edges(const wp_detail_triangle *triangle, wp_point point, double *distance,
                        double *height)
{
    for (size_t i = 0; i < 3; i++) {
        wp_position a = triangle->corners[i];
        wp_position b = triangle->corners[(i + 1) % 3];
        wp_position near = wp_position_between(a, b, wp_nearest_share(a.point, b.point, point));
        double edge_distance = wp_distance(near.point, point);
        if (edge_distance < *distance) {
            *distance = edge_distance;
            *height = near.height;
        }
    }
}

double wp_detail_triangles_edge_height(const wp_detail_triangle *triangles, size_t count,
                                       wp_point point)
{
    double distance = INFINITY;
    double height = triangles->corners[0].height;
    for (size_t i = 0; i < count; i++) {
        offer_edges(&triangles[i], point, &distance, &height);
    }
    return height;
}

static double cover_edge_height(const wp_detail_mesh *detail, const wp_poly_detail *cover,
                                wp_point point)
{
    double distance = INFINITY;
    double height = cover->band.low;
    for (size_t i = 0; i < cover->count; i++) {
        offer_edges(wp_poly_detail_triangle(detail, cover, i), point, &distance, &height);
    }
    return height;
}

double wp_detail_mesh_height(const wp_detail_mesh *detail, uint32_t origin, wp_point point)
{
    const wp_poly_detail *cover = &detail->covers.items[origin];
    if (cover->band.low == cover->band.high) {
        return cover->band.low;
    }
    for (size_t index = 0; index < cover->count; index++) {
        const wp_detail_triangle *triangle = wp_poly_detail_triangle(detail, cover, index);
        const wp_position *corners = triangle->corners;
        double first = wp_twice_area(point, corners[1].point, corners[2].point);
        double second = wp_twice_area(point, corners[2].point, corners[0].point);
        double third = wp_twice_area(point, corners[0].point, corners[1].point);
        double whole = first + second + third;
        if (wp_min(wp_min(first, second), third) >= 0 && whole > 0) {
            /* The height is measured from the nearest corner, so that a corner gets exactly its own
             * height. */
            double base =
                corners[first >= wp_max(second, third) ? 0 : 2 - (second >= third)].height;
            return base +
                   (first * (corners[0].height - base) + second * (corners[1].height - base) +
                    third * (corners[2].height - base)) /
                       whole;
        }
    }
    return cover_edge_height(detail, cover, point);
}

static wp_band band_within(const wp_detail_mesh *detail, uint32_t origin, const wp_box *box)
{
    wp_band band = WP_EMPTY_BAND;
    wp_position odd[3 << 3];
    wp_position even[3 << 4];
    const wp_poly_detail *cover = &detail->covers.items[origin];
    for (size_t index = 0; index < cover->count; index++) {
        const wp_detail_triangle *triangle = wp_poly_detail_triangle(detail, cover, index);
        size_t count = wp_clip_positions(triangle->corners, 3, box->low, (wp_point){1, 0}, odd);
        count = wp_clip_positions(odd, count, box->low, (wp_point){0, 1}, even);
        count = wp_clip_positions(even, count, box->high, (wp_point){-1, 0}, odd);
        count = wp_clip_positions(odd, count, box->high, (wp_point){0, -1}, even);
        for (size_t i = 0; i < count; i++) {
            band = wp_band_with(band, even[i].height);
        }
    }
    wp_point centre = wp_between(box->low, box->high, 0.5);
    return band.low <= band.high
               ? band
               : wp_band_with(band, wp_detail_mesh_height(detail, origin, centre));
}

double wp_detail_mesh_gap(const wp_detail_mesh *detail, uint32_t origin, wp_volume volume)
{
    wp_band surface = detail->covers.items[origin].band;
    wp_band band = wp_band_grown(volume.band, detail->tolerance);
    band.low -= detail->agent.sag;
    if (surface.low < surface.high && (surface.low < band.low || surface.high > band.high)) {
        wp_box box = wp_box_grown(volume.box, detail->tolerance);
        surface = band_within(detail, origin, &box);
    }
    return wp_bands_gap(surface, band);
}

/* The sign of `left`, or 0 within the margin. A line along a wall passes through the triangles'
 * corners there, give or take their rounding. */
static int sign_of(double left, double margin)
{
    return (left > margin) - (left < -margin);
}

wp_status wp_detail_mesh_find_folds(const wp_detail_mesh *detail, uint32_t origin, wp_point a,
                                    wp_point b, wp_band stretch, wp_keyed_list *shares)
{
    const wp_poly_detail *cover = &detail->covers.items[origin];
    shares->count = 0;
    if (cover->band.high - cover->band.low <= detail->tolerance) {
        return WP_OK;
    }
    double margin = detail->tolerance * wp_distance(a, b);
    for (size_t index = 0; index < cover->count; index++) {
        const wp_detail_triangle *triangle = wp_poly_detail_triangle(detail, cover, index);
        /* Two triangles share an edge in opposite directions, so looking in one direction finds
         * every edge. */
        for (size_t i = 0; i < 3; i++) {
            wp_point from = triangle->corners[i].point;
            wp_point to = triangle->corners[(i + 1) % 3].point;
            double from_left = wp_twice_area(a, b, from);
            double to_left = wp_twice_area(a, b, to);
            int sign = sign_of(from_left, margin);
            if (sign == 0 || (sign < 0 && sign_of(to_left, margin) > 0)) {
                double across = sign == 0 ? 0 : from_left / (from_left - to_left);
                double share = wp_nearest_share(a, b, wp_between(from, to, across));
                WP_TRY_ALLOC(share <= stretch.low || share >= stretch.high ||
                             WP_PUSH(shares, (wp_keyed){wp_key_of(share)}));
            }
        }
    }
    shares->count =
        shares->count > 1 ? wp_sort_unique(shares->items, shares->count) : shares->count;
    return WP_OK;
}
