/* A sweep runs along each tile border. Between one portal's end and the next, each open portal is
 * paired with the facing portal that is nearest to it in height. A pair makes two links, one for
 * each of its polygons. */
#include "level/detour_tiles.h"

#include <stdlib.h>

#include "base/build.h"
#include "base/containers/union_find.h"

enum {
    /* Pairing takes time in the square of the floors on one line. This allows some hundreds. */
    WORK_PER_PORTAL = 1024,
    SPARE_WORK = 1 << 22
};

/* A portal, as an interval of its line. */
typedef struct portal_interval {
    wp_portal portal;
    double line;
    wp_band span;
    double heights[2];     /* at the span's ends */
    uint32_t last_link;    /* the latest link that was made for it, or WP_NONE */
    double surface_height; /* in the middle of the span that the sweep is at */
    bool is_paired;
} portal_interval;

/* A stretch of a portal that leads to one face. */
typedef struct portal_link {
    uint32_t corner;
    uint32_t neighbour;
    wp_band span;
    uint32_t vertices[2]; /* at the span's ends, shared with its twin */
} portal_link;

typedef struct joining {
    wp_tiles *tiles;
    wp_faces *faces;
    wp_faces *joined;
    WP_ARRAY(portal_interval) intervals;
    wp_indices open;
    WP_ARRAY(portal_link) links;
    wp_points added;   /* new vertices, numbered after those of the faces */
    uint32_t *sets;    /* a union-find of the vertices that coincide */
    uint32_t *new_ids; /* each set's vertex in the joined faces, counted from 1 */
    size_t budget;
} joining;

void wp_tiles_free(wp_tiles *tiles)
{
    wp_faces_free(&tiles->faces);
    WP_ARRAY_FREE(&tiles->portals);
}

static int compare_numbers(double a, double b)
{
    return (a > b) - (a < b);
}

static double *coordinate(wp_point *point, bool is_y)
{
    return is_y ? &point->y : &point->x;
}

static bool faces_along_y(const wp_portal *portal)
{
    return portal->facing == WP_FACING_MORE_Y || portal->facing == WP_FACING_LESS_Y;
}

static uint32_t first_corner(const wp_faces *faces, uint32_t face)
{
    return face > 0 ? faces->ends.items[face - 1] : 0;
}

wp_status wp_tiles_add_fan(wp_tiles *tiles)
{
    wp_faces *faces = &tiles->faces;
    size_t first = first_corner(faces, (uint32_t)faces->ends.count - 1);
    for (size_t i = first + 2; i < faces->corners.count; i++) {
        wp_detail_triangle detail_triangle;
        for (size_t j = 0; j < 3; j++) {
            uint32_t vertex = faces->corners.items[j == 0 ? first : i + j - 2].vertex;
            detail_triangle.corners[j] =
                wp_position_at(faces->vertices.items, faces->heights.items, vertex);
        }
        WP_TRY_ALLOC(WP_PUSH(&faces->detail_triangles, detail_triangle));
    }
    return WP_OK;
}

static uint32_t vertex_after(const wp_faces *faces, uint32_t face, uint32_t corner)
{
    bool is_last = corner + 1 == faces->ends.items[face];
    return faces->corners.items[is_last ? first_corner(faces, face) : corner + 1].vertex;
}

static uint32_t portal_vertex(const joining *j, const wp_portal *portal, size_t end)
{
    return end == 0 ? j->faces->corners.items[portal->corner].vertex
                    : vertex_after(j->faces, portal->face, portal->corner);
}

static int compare_pointed(const void *a, const void *b)
{
    return compare_numbers(**(double *const *)a, **(double *const *)b);
}

/* Each tile has rounded its coordinates by itself. Portal coordinates that nearly agree are made
 * equal, or there would be slivers of wall between the tiles. */
static wp_status align(const joining *j, bool is_y)
{
    const wp_portal *portals = j->tiles->portals.items;
    size_t count = 2 * j->tiles->portals.count;
    double **values = (double **)wp_allocate(count, sizeof(double *));
    WP_TRY_ALLOC(values);
    for (size_t i = 0; i < count; i++) {
        uint32_t vertex = portal_vertex(j, &portals[i / 2], i % 2);
        values[i] = coordinate(&j->faces->vertices.items[vertex], is_y);
    }
    qsort((void *)values, count, sizeof(double *), compare_pointed);
    for (size_t i = 1; i < count; i++) {
        *values[i] = *values[i] - *values[i - 1] <= j->tiles->slack ? *values[i - 1] : *values[i];
    }
    wp_free((void *)values);
    return WP_OK;
}

/* Orders portals by their line, and then along it. */
static int compare_intervals(const void *first, const void *second)
{
    const portal_interval *a = first;
    const portal_interval *b = second;
    int order = faces_along_y(&a->portal) - faces_along_y(&b->portal);
    order = order != 0 ? order : compare_numbers(a->line, b->line);
    order = order != 0 ? order : compare_numbers(a->span.low, b->span.low);
    return order != 0 ? order : compare_numbers(a->portal.corner, b->portal.corner);
}

/* A portal that does not lie along its axis, or has no length, stays a wall. */
static wp_status list_intervals(joining *j)
{
    WP_TRY_ALLOC(WP_RESERVE(&j->intervals, j->tiles->portals.count));
    for (size_t i = 0; i < j->tiles->portals.count; i++) {
        portal_interval interval = {j->tiles->portals.items[i], .last_link = WP_NONE};
        bool is_y = faces_along_y(&interval.portal);
        uint32_t vertices[] = {portal_vertex(j, &interval.portal, 0),
                               portal_vertex(j, &interval.portal, 1)};
        wp_point a = j->faces->vertices.items[vertices[0]];
        wp_point b = j->faces->vertices.items[vertices[1]];
        bool descends = *coordinate(&a, !is_y) > *coordinate(&b, !is_y);
        interval.line = *coordinate(&a, is_y);
        interval.span = wp_band_with((wp_band){*coordinate(&a, !is_y), *coordinate(&a, !is_y)},
                                     *coordinate(&b, !is_y));
        interval.heights[0] = j->faces->heights.items[vertices[descends]];
        interval.heights[1] = j->faces->heights.items[vertices[!descends]];
        if (interval.line == *coordinate(&b, is_y) && interval.span.low < interval.span.high) {
            j->intervals.items[j->intervals.count++] = interval;
        }
    }
    qsort(j->intervals.items, j->intervals.count, sizeof(portal_interval), compare_intervals);
    return WP_OK;
}

static double height_along(const portal_interval *interval, double along)
{
    double share = (along - interval->span.low) / (interval->span.high - interval->span.low);
    return interval->heights[0] + (interval->heights[1] - interval->heights[0]) * share;
}

/* Returns how far apart in height two portals are, or INFINITY if they do not connect. By Detour's
 * rule they connect if they come within two climbs anywhere along their overlap. That rule reads
 * only the heights of their ends, so the detail mesh decides among several candidates. */
static double separation(const joining *j, const portal_interval *a, const portal_interval *b)
{
    double low = wp_max(a->span.low, b->span.low);
    double high = wp_min(a->span.high, b->span.high);
    double first = height_along(a, low) - height_along(b, low);
    double last = height_along(a, high) - height_along(b, high);
    bool meet = first * last < 0 || wp_min(fabs(first), fabs(last)) <= 2 * j->tiles->max_climb;
    return meet && a->portal.facing != b->portal.facing && a->portal.tile != b->portal.tile
               ? fabs(a->surface_height - b->surface_height)
               : INFINITY;
}

static wp_point point_along(const portal_interval *interval, double along)
{
    return faces_along_y(&interval->portal) ? (wp_point){along, interval->line}
                                            : (wp_point){interval->line, along};
}

static void begin_span(const joining *j, portal_interval *interval, wp_band span)
{
    const uint32_t *ends = j->joined->detail_triangle_ends.items;
    uint32_t first = interval->portal.face > 0 ? ends[interval->portal.face - 1] : 0;
    interval->surface_height = wp_detail_triangles_edge_height(
        j->joined->detail_triangles.items + first, ends[interval->portal.face] - first,
        point_along(interval, (span.low + span.high) / 2));
    interval->is_paired = false;
}

static wp_status add_vertex(joining *j, const portal_interval *interval, double along,
                            uint32_t *vertex)
{
    *vertex = (uint32_t)(j->faces->vertices.count + j->added.count);
    return WP_PUSH(&j->added, point_along(interval, along)) ? WP_OK : WP_NO_MEMORY;
}

/* Links are made in twos, so a link's twin is at its index with the last bit flipped. */
static wp_status pair(joining *j, portal_interval *a, portal_interval *b, wp_band span)
{
    a->is_paired = b->is_paired = true;
    if (a->last_link != WP_NONE && (a->last_link ^ 1) == b->last_link &&
        j->links.items[a->last_link].span.high == span.low) {
        portal_link *link = &j->links.items[a->last_link];
        link->span.high = j->links.items[b->last_link].span.high = span.high;
        *coordinate(&j->added.items[link->vertices[1] - j->faces->vertices.count],
                    !faces_along_y(&a->portal)) = span.high;
        return WP_OK;
    }
    uint32_t low = 0;
    uint32_t high = 0;
    WP_TRY(add_vertex(j, a, span.low, &low));
    WP_TRY(add_vertex(j, a, span.high, &high));
    a->last_link = (uint32_t)j->links.count;
    b->last_link = a->last_link + 1;
    WP_TRY_ALLOC(
        WP_PUSH(&j->links, (portal_link){a->portal.corner, b->portal.face, span, {low, high}}) &&
        WP_PUSH(&j->links, (portal_link){b->portal.corner, a->portal.face, span, {low, high}}));
    return WP_OK;
}

/* Returns the unpaired open portal that is nearest in height, or NULL. */
static portal_interval *nearest_to(const joining *j, const portal_interval *interval)
{
    portal_interval *nearest = NULL;
    double least = INFINITY;
    for (size_t i = 0; i < j->open.count; i++) {
        portal_interval *other = &j->intervals.items[j->open.items[i]];
        double apart = other->is_paired ? INFINITY : separation(j, interval, other);
        nearest = apart < least ? other : nearest;
        least = wp_min(apart, least);
    }
    return nearest;
}

/* The first round pairs portals that are each other's nearest, and the second pairs the rest. */
static wp_status pair_open_portals(joining *j, wp_band span)
{
    size_t count = j->open.count;
    if (wp_spend(&j->budget, count * count) != WP_OK) {
        return WP_TOO_MANY_VERTICES;
    }
    for (size_t i = 0; i < count; i++) {
        begin_span(j, &j->intervals.items[j->open.items[i]], span);
    }
    for (size_t i = 0; i < 2 * count; i++) {
        portal_interval *interval = &j->intervals.items[j->open.items[i % count]];
        portal_interval *other = interval->is_paired ? NULL : nearest_to(j, interval);
        if (other && (i >= count || nearest_to(j, other) == interval)) {
            WP_TRY(pair(j, interval, other, span));
        }
    }
    return WP_OK;
}

/* Returns the portal at this index if it is on the same line as `other`, and otherwise NULL. */
static const portal_interval *interval_on_line(const joining *j, size_t index,
                                               const portal_interval *other)
{
    const portal_interval *interval =
        index < j->intervals.count ? &j->intervals.items[index] : NULL;
    return interval && interval->line == other->line &&
                   faces_along_y(&interval->portal) == faces_along_y(&other->portal)
               ? interval
               : NULL;
}

/* Sweeps the portals from `next` on, for as long as one is open. */
static wp_status sweep(joining *j, size_t *next)
{
    const portal_interval *first = &j->intervals.items[*next];
    wp_band span = {first->span.low, first->span.low};
    do {
        const portal_interval *coming = NULL;
        while ((coming = interval_on_line(j, *next, first)) && coming->span.low == span.high) {
            WP_TRY_ALLOC(WP_PUSH(&j->open, (uint32_t)(*next)++));
        }
        span = (wp_band){span.high, coming ? coming->span.low : INFINITY};
        for (size_t i = 0; i < j->open.count; i++) {
            span.high = wp_min(span.high, j->intervals.items[j->open.items[i]].span.high);
        }
        WP_TRY(pair_open_portals(j, span));
        size_t kept = 0;
        for (size_t i = 0; i < j->open.count; i++) {
            j->open.items[kept] = j->open.items[i];
            kept += j->intervals.items[j->open.items[i]].span.high > span.high;
        }
        j->open.count = kept;
    } while (j->open.count > 0);
    return WP_OK;
}

static int compare_links(const void *first, const void *second)
{
    const portal_link *a = first;
    const portal_link *b = second;
    return a->corner != b->corner ? compare_numbers(a->corner, b->corner)
                                  : compare_numbers(a->span.low, b->span.low);
}

static wp_point point_of(const joining *j, uint32_t vertex)
{
    size_t count = j->faces->vertices.count;
    return vertex < count ? j->faces->vertices.items[vertex] : j->added.items[vertex - count];
}

/* Extends the face to a vertex. If the last corner is at the same place, the two are merged. */
static wp_status add_corner(joining *j, uint32_t vertex, uint32_t neighbour)
{
    wp_face_corner *last = &WP_LAST(&j->joined->corners);
    if (wp_points_equal(point_of(j, last->vertex), point_of(j, vertex))) {
        wp_union_find_unite(j->sets, last->vertex, vertex);
        last->neighbour = neighbour;
        return WP_OK;
    }
    return WP_PUSH(&j->joined->corners, (wp_face_corner){vertex, neighbour}) ? WP_OK : WP_NO_MEMORY;
}

/* Adds the corners along an edge, except its end. The edge has `count` links from `first` on. */
static wp_status add_edge(joining *j, wp_face_corner start, uint32_t end, size_t first,
                          size_t count)
{
    WP_TRY_ALLOC(WP_PUSH(&j->joined->corners, start));
    wp_point from = point_of(j, start.vertex);
    wp_point to = point_of(j, end);
    bool descends = to.x < from.x || to.y < from.y;
    for (size_t i = 0; i < count; i++) {
        const portal_link *link = &j->links.items[first + (descends ? count - 1 - i : i)];
        WP_TRY(add_corner(j, link->vertices[descends], link->neighbour));
        WP_TRY(add_corner(j, link->vertices[!descends], WP_NONE));
    }
    if (count > 0) {
        WP_TRY(add_corner(j, end, WP_NONE));
        j->joined->corners.count--;
    }
    return WP_OK;
}

static wp_status add_faces(joining *j)
{
    const wp_faces *faces = j->faces;
    size_t end = 0;
    for (uint32_t face = 0; face < faces->ends.count; face++) {
        for (uint32_t i = first_corner(faces, face); i < faces->ends.items[face]; i++) {
            size_t first = end;
            while (end < j->links.count && j->links.items[end].corner == i) {
                end++;
            }
            WP_TRY(add_edge(j, faces->corners.items[i], vertex_after(faces, face, i), first,
                            end - first));
        }
        WP_TRY_ALLOC(WP_PUSH(&j->joined->ends, (uint32_t)j->joined->corners.count));
    }
    return WP_OK;
}

/* Keeps only the vertices that some corner uses. */
static wp_status number_vertices(joining *j)
{
    wp_faces *joined = j->joined;
    for (size_t i = 0; i < joined->corners.count; i++) {
        uint32_t set = wp_union_find_root(j->sets, joined->corners.items[i].vertex);
        if (j->new_ids[set] == 0) {
            WP_TRY_ALLOC(WP_PUSH(&joined->vertices, point_of(j, set)));
            j->new_ids[set] = (uint32_t)joined->vertices.count;
        }
        joined->corners.items[i].vertex = j->new_ids[set] - 1;
    }
    return WP_OK;
}

static wp_status join(joining *j)
{
    WP_TRY(align(j, false));
    WP_TRY(align(j, true));
    WP_TRY(list_intervals(j));
    for (size_t next = 0; next < j->intervals.count;) {
        WP_TRY(sweep(j, &next));
    }
    size_t count = j->faces->vertices.count + j->added.count;
    j->sets = wp_allocate(count, sizeof(uint32_t));
    j->new_ids = wp_allocate_zeroed(count, sizeof(uint32_t));
    WP_TRY_ALLOC(j->sets && j->new_ids && WP_RESERVE(&j->links, 1));
    wp_union_find_init(j->sets, count);
    qsort(j->links.items, j->links.count, sizeof(portal_link), compare_links);
    WP_TRY(add_faces(j));
    return number_vertices(j);
}

wp_status wp_tiles_join(wp_tiles *tiles, wp_faces *joined)
{
    wp_faces *faces = &tiles->faces;
    joining j = {tiles, faces, joined,
                 .budget = tiles->portals.count * WORK_PER_PORTAL + SPARE_WORK};
    joined->agent = faces->agent;
    joined->terrains = faces->terrains;
    joined->detail_triangles = faces->detail_triangles;
    joined->detail_triangle_ends = faces->detail_triangle_ends;
    *faces = (wp_faces){faces->vertices, faces->corners, faces->ends, .heights = faces->heights};
    wp_status status = join(&j);
    WP_ARRAY_FREE(&j.intervals);
    WP_ARRAY_FREE(&j.open);
    WP_ARRAY_FREE(&j.links);
    WP_ARRAY_FREE(&j.added);
    wp_free(j.sets);
    wp_free(j.new_ids);
    return status;
}
