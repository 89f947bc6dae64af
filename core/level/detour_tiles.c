/* Portals on one line are swept along it. Between one end of a portal and the next, those that are
 * open pair off, each with the nearest in height that faces it. Each pair gives both a seam. */
#include "level/detour_tiles.h"

#include <stdlib.h>

#include "base/build.h"
#include "base/containers/union_find.h"

enum {
    /* Pairing takes time in the square of the floors on one line. This allows some hundreds. */
    LOOKS_A_PORTAL = 1024,
    SPARE_LOOKS = 1 << 22
};

/* A portal, as an interval of its line. */
typedef struct gate {
    wp_portal portal;
    double line;
    wp_band span;
    double heights[2]; /* at the span's ends */
    uint32_t seam;     /* its latest, or WP_NONE */
                       /* In the middle of the interval in hand. */
    double surface_height;
    bool is_paired;
} gate;

/* A stretch of a portal that leads to one face. */
typedef struct seam {
    uint32_t corner;
    uint32_t neighbour;
    wp_band span;
    uint32_t vertices[2]; /* at the span's ends; the seam that it meets has the same */
} seam;

typedef struct joining {
    wp_tiles *tiles;
    wp_faces *faces;
    wp_faces *joined;
    WP_ARRAY(gate) gates;
    wp_indices open;
    WP_ARRAY(seam) seams;
    wp_points added;  /* vertices, which are numbered after the faces' own */
    uint32_t *sets;   /* of vertices that are one */
    uint32_t *places; /* of each set in the joined faces, counted from 1 */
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

/* Each tile has rounded its coordinates by itself. Those of portals that nearly agree are made to,
 * or there would be slivers of wall between them. */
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

/* By line, and along it. */
static int compare_gates(const void *first, const void *second)
{
    const gate *a = first;
    const gate *b = second;
    int order = faces_along_y(&a->portal) - faces_along_y(&b->portal);
    order = order != 0 ? order : compare_numbers(a->line, b->line);
    order = order != 0 ? order : compare_numbers(a->span.low, b->span.low);
    return order != 0 ? order : compare_numbers(a->portal.corner, b->portal.corner);
}

/* One that is not along its axis, or has no length, stays a wall. */
static wp_status list_gates(joining *j)
{
    WP_TRY_ALLOC(WP_RESERVE(&j->gates, j->tiles->portals.count));
    for (size_t i = 0; i < j->tiles->portals.count; i++) {
        gate own = {j->tiles->portals.items[i], .seam = WP_NONE};
        bool is_y = faces_along_y(&own.portal);
        uint32_t vertices[] = {portal_vertex(j, &own.portal, 0), portal_vertex(j, &own.portal, 1)};
        wp_point a = j->faces->vertices.items[vertices[0]];
        wp_point b = j->faces->vertices.items[vertices[1]];
        bool descends = *coordinate(&a, !is_y) > *coordinate(&b, !is_y);
        own.line = *coordinate(&a, is_y);
        own.span = wp_band_with((wp_band){*coordinate(&a, !is_y), *coordinate(&a, !is_y)},
                                *coordinate(&b, !is_y));
        own.heights[0] = j->faces->heights.items[vertices[descends]];
        own.heights[1] = j->faces->heights.items[vertices[!descends]];
        if (own.line == *coordinate(&b, is_y) && own.span.low < own.span.high) {
            j->gates.items[j->gates.count++] = own;
        }
    }
    qsort(j->gates.items, j->gates.count, sizeof(gate), compare_gates);
    return WP_OK;
}

static double height_along(const gate *own, double along)
{
    double share = (along - own->span.low) / (own->span.high - own->span.low);
    return own->heights[0] + (own->heights[1] - own->heights[0]) * share;
}

/* How far apart in height two portals are; INFINITY if one does not lead to the other. It does if
 * they come within two climbs anywhere along their overlap, which is Detour's rule. That goes by
 * their ends alone, so where it allows several, the surface tells which is the same floor. */
static double separation(const joining *j, const gate *a, const gate *b)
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

static wp_point point_along(const gate *own, double along)
{
    return faces_along_y(&own->portal) ? (wp_point){along, own->line}
                                       : (wp_point){own->line, along};
}

static void begin_interval(const joining *j, gate *own, wp_band span)
{
    const uint32_t *ends = j->joined->detail_triangle_ends.items;
    uint32_t first = own->portal.face > 0 ? ends[own->portal.face - 1] : 0;
    own->surface_height = wp_detail_triangles_edge_height(
        j->joined->detail_triangles.items + first, ends[own->portal.face] - first,
        point_along(own, (span.low + span.high) / 2));
    own->is_paired = false;
}

static wp_status add_vertex(joining *j, const gate *own, double along, uint32_t *vertex)
{
    *vertex = (uint32_t)(j->faces->vertices.count + j->added.count);
    return WP_PUSH(&j->added, point_along(own, along)) ? WP_OK : WP_NO_MEMORY;
}

/* Seams are made in twos, so the one that a seam meets is at its index with the
 * last bit flipped. */
static wp_status pair(joining *j, gate *a, gate *b, wp_band span)
{
    a->is_paired = b->is_paired = true;
    if (a->seam != WP_NONE && (a->seam ^ 1) == b->seam &&
        j->seams.items[a->seam].span.high == span.low) {
        seam *own = &j->seams.items[a->seam];
        own->span.high = j->seams.items[b->seam].span.high = span.high;
        *coordinate(&j->added.items[own->vertices[1] - j->faces->vertices.count],
                    !faces_along_y(&a->portal)) = span.high;
        return WP_OK;
    }
    uint32_t low = 0;
    uint32_t high = 0;
    WP_TRY(add_vertex(j, a, span.low, &low));
    WP_TRY(add_vertex(j, a, span.high, &high));
    a->seam = (uint32_t)j->seams.count;
    b->seam = a->seam + 1;
    WP_TRY_ALLOC(WP_PUSH(&j->seams, (seam){a->portal.corner, b->portal.face, span, {low, high}}) &&
                 WP_PUSH(&j->seams, (seam){b->portal.corner, a->portal.face, span, {low, high}}));
    return WP_OK;
}

/* The unpaired open gate that is nearest in height, or NULL. */
static gate *nearest_to(const joining *j, const gate *own)
{
    gate *nearest = NULL;
    double least = INFINITY;
    for (size_t i = 0; i < j->open.count; i++) {
        gate *other = &j->gates.items[j->open.items[i]];
        double apart = other->is_paired ? INFINITY : separation(j, own, other);
        nearest = apart < least ? other : nearest;
        least = wp_min(apart, least);
    }
    return nearest;
}

/* First those that are each other's nearest, and then whatever is left. */
static wp_status pair_open_gates(joining *j, wp_band span)
{
    size_t count = j->open.count;
    WP_TRY(wp_spend(&j->budget, count * count) == WP_OK ? WP_OK : WP_TOO_MANY_VERTICES);
    for (size_t i = 0; i < count; i++) {
        begin_interval(j, &j->gates.items[j->open.items[i]], span);
    }
    for (size_t i = 0; i < 2 * count; i++) {
        gate *own = &j->gates.items[j->open.items[i % count]];
        gate *other = own->is_paired ? NULL : nearest_to(j, own);
        if (other && (i >= count || nearest_to(j, other) == own)) {
            WP_TRY(pair(j, own, other, span));
        }
    }
    return WP_OK;
}

/* The gate, if there is one and it is on the same line as `other`; or else NULL. */
static const gate *gate_on_line(const joining *j, size_t index, const gate *other)
{
    const gate *own = index < j->gates.count ? &j->gates.items[index] : NULL;
    return own && own->line == other->line &&
                   faces_along_y(&own->portal) == faces_along_y(&other->portal)
               ? own
               : NULL;
}

/* Sweeps the gates from `next` on, for as long as one is open. */
static wp_status sweep(joining *j, size_t *next)
{
    const gate *first = &j->gates.items[*next];
    wp_band span = {first->span.low, first->span.low};
    do {
        const gate *coming = NULL;
        while ((coming = gate_on_line(j, *next, first)) && coming->span.low == span.high) {
            WP_TRY_ALLOC(WP_PUSH(&j->open, (uint32_t)(*next)++));
        }
        span = (wp_band){span.high, coming ? coming->span.low : INFINITY};
        for (size_t i = 0; i < j->open.count; i++) {
            span.high = wp_min(span.high, j->gates.items[j->open.items[i]].span.high);
        }
        WP_TRY(pair_open_gates(j, span));
        size_t kept = 0;
        for (size_t i = 0; i < j->open.count; i++) {
            j->open.items[kept] = j->open.items[i];
            kept += j->gates.items[j->open.items[i]].span.high > span.high;
        }
        j->open.count = kept;
    } while (j->open.count > 0);
    return WP_OK;
}

static int compare_seams(const void *first, const void *second)
{
    const seam *a = first;
    const seam *b = second;
    return a->corner != b->corner ? compare_numbers(a->corner, b->corner)
                                  : compare_numbers(a->span.low, b->span.low);
}

static wp_point point_of(const joining *j, uint32_t vertex)
{
    size_t count = j->faces->vertices.count;
    return vertex < count ? j->faces->vertices.items[vertex] : j->added.items[vertex - count];
}

/* Goes on along a side to a vertex. If that is where the last corner is, the two are one. */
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

/* Adds a side's corners, but not its end. Its seams are the `count` from `first`. */
static wp_status add_side(joining *j, wp_face_corner start, uint32_t end, size_t first,
                          size_t count)
{
    WP_TRY_ALLOC(WP_PUSH(&j->joined->corners, start));
    wp_point from = point_of(j, start.vertex);
    wp_point to = point_of(j, end);
    bool descends = to.x < from.x || to.y < from.y;
    for (size_t i = 0; i < count; i++) {
        const seam *own = &j->seams.items[first + (descends ? count - 1 - i : i)];
        WP_TRY(add_corner(j, own->vertices[descends], own->neighbour));
        WP_TRY(add_corner(j, own->vertices[!descends], WP_NONE));
    }
    WP_TRY(count > 0 ? add_corner(j, end, WP_NONE) : WP_OK);
    j->joined->corners.count -= count > 0;
    return WP_OK;
}

static wp_status add_faces(joining *j)
{
    const wp_faces *faces = j->faces;
    size_t end = 0;
    for (uint32_t face = 0; face < faces->ends.count; face++) {
        for (uint32_t i = first_corner(faces, face); i < faces->ends.items[face]; i++) {
            size_t first = end;
            while (end < j->seams.count && j->seams.items[end].corner == i) {
                end++;
            }
            WP_TRY(add_side(j, faces->corners.items[i], vertex_after(faces, face, i), first,
                            end - first));
        }
        WP_TRY_ALLOC(WP_PUSH(&j->joined->ends, (uint32_t)j->joined->corners.count));
    }
    return WP_OK;
}

/* Only those that a corner has are kept. */
static wp_status number_vertices(joining *j)
{
    wp_faces *joined = j->joined;
    for (size_t i = 0; i < joined->corners.count; i++) {
        uint32_t set = wp_union_find_root(j->sets, joined->corners.items[i].vertex);
        if (j->places[set] == 0) {
            WP_TRY_ALLOC(WP_PUSH(&joined->vertices, point_of(j, set)));
            j->places[set] = (uint32_t)joined->vertices.count;
        }
        joined->corners.items[i].vertex = j->places[set] - 1;
    }
    return WP_OK;
}

static wp_status join(joining *j)
{
    WP_TRY(align(j, false));
    WP_TRY(align(j, true));
    WP_TRY(list_gates(j));
    for (size_t next = 0; next < j->gates.count;) {
        WP_TRY(sweep(j, &next));
    }
    size_t count = j->faces->vertices.count + j->added.count;
    j->sets = wp_allocate(count, sizeof(uint32_t));
    j->places = wp_allocate_zeroed(count, sizeof(uint32_t));
    WP_TRY_ALLOC(j->sets && j->places && WP_RESERVE(&j->seams, 1));
    for (uint32_t i = 0; i < count; i++) {
        j->sets[i] = i;
    }
    qsort(j->seams.items, j->seams.count, sizeof(seam), compare_seams);
    WP_TRY(add_faces(j));
    return number_vertices(j);
}

wp_status wp_tiles_join(wp_tiles *tiles, wp_faces *joined)
{
    wp_faces *faces = &tiles->faces;
    joining j = {tiles, faces, joined,
                 .budget = tiles->portals.count * LOOKS_A_PORTAL + SPARE_LOOKS};
    joined->agent = faces->agent;
    joined->terrains = faces->terrains;
    joined->detail_triangles = faces->detail_triangles;
    joined->detail_triangle_ends = faces->detail_triangle_ends;
    *faces = (wp_faces){faces->vertices, faces->corners, faces->ends, .heights = faces->heights};
    wp_status status = join(&j);
    WP_ARRAY_FREE(&j.gates);
    WP_ARRAY_FREE(&j.open);
    WP_ARRAY_FREE(&j.seams);
    WP_ARRAY_FREE(&j.added);
    wp_free(j.sets);
    wp_free(j.places);
    return status;
}
