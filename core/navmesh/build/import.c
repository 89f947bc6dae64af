#include "navmesh/build/import.h"

#include "base/containers/sort.h"
#include "geometry/polygon/offset.h"
#include "geometry/weld.h"
#include "navmesh/build/join.h"
#include "navmesh/build/pack.h"
#include "navmesh/poly_bvh.h"
#include "navmesh/query/polygons.h"
#include "navmesh/space.h"

/* Finding a diagonal takes time in the square of the corners, and there may be many to find. */
enum {
    MOST_CONCAVE_CORNERS = 256
};

typedef WP_ARRAY(wp_face_corner) corner_list;

typedef struct reading {
    wp_navmesh *mesh;
    wp_terrain terrain;
    wp_face_flaws *flaws;
    uint32_t face;
    corner_list stack;           /* the parts of the face that are still to be added */
    WP_ARRAY(size_t) part_sizes; /* the corner count of each part */
    wp_indices vertices;
    wp_indices faces;      /* by half-edge: its face */
    wp_indices neighbours; /* by half-edge: the neighbour that it names */
} reading;

void wp_faces_free(wp_faces *faces)
{
    WP_ARRAY_FREE(&faces->vertices);
    WP_ARRAY_FREE(&faces->corners);
    WP_ARRAY_FREE(&faces->ends);
    WP_ARRAY_FREE(&faces->terrains);
    WP_ARRAY_FREE(&faces->heights);
    WP_ARRAY_FREE(&faces->detail_triangles);
    WP_ARRAY_FREE(&faces->detail_triangle_ends);
}

/* A part of a face, counter-clockwise. */
typedef struct part {
    const wp_fixed_point *fixed_points;
    const wp_face_corner *corners;
    size_t count;
} part;

static wp_fixed_point fixed_point_at(const part *p, size_t index)
{
    return p->fixed_points[p->corners[index % p->count].vertex];
}

static bool is_convex_at(const part *p, size_t i)
{
    return wp_is_convex(fixed_point_at(p, i + p->count - 1), fixed_point_at(p, i),
                        fixed_point_at(p, i + 1));
}

/* A star also turns left at every corner, but its edges point upwards in more than one run. */
static bool winds_once(const part *p)
{
    size_t runs = 0;
    for (size_t i = 0; i < p->count; i++) {
        runs += fixed_point_at(p, i + 1).y <= fixed_point_at(p, i).y &&
                fixed_point_at(p, i + 2).y > fixed_point_at(p, i + 1).y;
    }
    return runs == 1;
}

static bool points_inward(const part *p, size_t i, wp_fixed_point to)
{
    bool after_first = wp_orient(fixed_point_at(p, i), fixed_point_at(p, i + 1), to) > 0;
    bool before_last = wp_orient(fixed_point_at(p, i), fixed_point_at(p, i + p->count - 1), to) < 0;
    return is_convex_at(p, i) ? after_first && before_last : after_first || before_last;
}

static bool is_diagonal(const part *p, size_t i, size_t j)
{
    wp_fixed_point a = fixed_point_at(p, i);
    wp_fixed_point b = fixed_point_at(p, j);
    if (!points_inward(p, i, b) || !points_inward(p, j, a)) {
        return false;
    }
    for (size_t k = 0; k < p->count; k++) {
        wp_fixed_point c = fixed_point_at(p, k);
        wp_fixed_point d = fixed_point_at(p, k + 1);
        if (wp_goes_straight(a, c, b) || (wp_orient(a, b, c) * wp_orient(a, b, d) < 0 &&
                                          wp_orient(c, d, a) * wp_orient(c, d, b) < 0)) {
            return false;
        }
    }
    return true;
}

/* Replaces the top part of the stack with the two parts on either side of a diagonal from
 * `from`. */
static wp_status cut(reading *r, const part *whole, size_t from)
{
    size_t count = whole->count;
    size_t to = from + 2;
    while (count <= MOST_CONCAVE_CORNERS && to + 1 < from + count &&
           !is_diagonal(whole, from, to)) {
        to++;
    }
    if (count > MOST_CONCAVE_CORNERS || to + 1 >= from + count) {
        return WP_TANGLED_POLYGON;
    }
    wp_face_corner old[MOST_CONCAVE_CORNERS];
    for (size_t i = 0; i < count; i++) {
        old[i] = whole->corners[i];
    }
    r->stack.count -= count;
    r->part_sizes.count--;
    const size_t ranges[2][2] = {{from, to}, {to, from + count}};
    for (size_t half = 0; half < 2; half++) {
        for (size_t i = ranges[half][0]; i <= ranges[half][1]; i++) {
            wp_face_corner corner = old[i % count];
            corner.neighbour = i == ranges[half][1] ? r->face : corner.neighbour;
            WP_TRY_ALLOC(WP_PUSH(&r->stack, corner));
        }
        WP_TRY_ALLOC(WP_PUSH(&r->part_sizes, ranges[half][1] - ranges[half][0] + 1));
    }
    return WP_OK;
}

static wp_status add_convex(reading *r, const part *p)
{
    r->vertices.count = 0;
    for (size_t i = 0; i < p->count; i++) {
        if (!WP_PUSH(&r->vertices, p->corners[i].vertex) || !WP_PUSH(&r->faces, r->face) ||
            !WP_PUSH(&r->neighbours, p->corners[i].neighbour)) {
            return WP_NO_MEMORY;
        }
    }
    r->stack.count -= p->count;
    r->part_sizes.count--;
    return winds_once(p) ? wp_navmesh_add_polygon(r->mesh, r->vertices.items, p->count, r->terrain)
                         : WP_TANGLED_POLYGON;
}

/* Puts the face on the stack counter-clockwise, without its edges of no length. Returns twice its
 * area. */
static wp_int128 stack_face(reading *r, const wp_face_corner *corners, size_t count)
{
    part face = {r->mesh->vertices.items, corners, count};
    wp_int128 twice_area = 0;
    for (size_t i = 0; i < count; i++) {
        twice_area += wp_cross(fixed_point_at(&face, i), fixed_point_at(&face, i + 1));
    }
    r->stack.count = 0;
    for (size_t turn = 0; turn < count; turn++) {
        size_t i = twice_area > 0 ? turn : count - 1 - turn;
        wp_face_corner corner = {corners[twice_area > 0 ? i : (i + 1) % count].vertex,
                                 corners[i].neighbour};
        if (!wp_fixed_equal(fixed_point_at(&face, i), fixed_point_at(&face, i + 1))) {
            r->stack.items[r->stack.count++] = corner;
        }
    }
    return twice_area;
}

static wp_status add_face(reading *r, const wp_face_corner *corners, size_t count)
{
    r->stack.count = 0;
    WP_TRY_ALLOC(WP_RESERVE(&r->stack, count));
    if (stack_face(r, corners, count) == 0) {
        r->flaws->flat_count++;
        return WP_OK;
    }
    WP_TRY_ALLOC(WP_PUSH(&r->part_sizes, r->stack.count));
    size_t polygons_before = r->mesh->polygons.count;
    while (r->part_sizes.count > 0) {
        size_t size = WP_LAST(&r->part_sizes);
        part top = {r->mesh->vertices.items, r->stack.items + r->stack.count - size, size};
        size_t reflex = 0;
        while (reflex < size && is_convex_at(&top, reflex)) {
            reflex++;
        }
        if (reflex == size) {
            WP_TRY(add_convex(r, &top));
        } else {
            WP_TRY(cut(r, &top, reflex));
        }
    }
    r->flaws->concave_count += r->mesh->polygons.count > polygons_before + 1;
    return WP_OK;
}

static bool names(const reading *r, uint32_t half_edge, uint32_t other)
{
    return r->neighbours.items[half_edge] == WP_ANY_FACE ||
           r->neighbours.items[half_edge] == r->faces.items[other];
}

static bool name_each_other(const void *context, uint32_t a, uint32_t b)
{
    return names(context, a, b) && names(context, b, a);
}

static wp_status join_half_edges(reading *r)
{
    WP_TRY(wp_navmesh_join_half_edges(r->mesh, name_each_other, r));
    for (size_t i = 0; i < r->neighbours.count; i++) {
        r->flaws->unjoined_count +=
            r->mesh->half_edges.items[i].twin == WP_NONE && r->neighbours.items[i] < WP_ANY_FACE;
    }
    return WP_OK;
}

static uint32_t *first_equals_in_height(const uint32_t *in_plan, const wp_heights *heights)
{
    wp_points pairs = {0};
    if (!WP_RESERVE(&pairs, heights->count)) {
        return NULL;
    }
    for (; pairs.count < heights->count; pairs.count++) {
        pairs.items[pairs.count] = (wp_point){in_plan[pairs.count], heights->items[pairs.count]};
    }
    uint32_t *firsts = wp_first_equals(&pairs);
    WP_ARRAY_FREE(&pairs);
    return firsts;
}

static wp_status weld(wp_faces *faces)
{
    uint32_t *firsts = wp_first_equals(&faces->vertices);
    WP_TRY_ALLOC(firsts);
    if (faces->heights.count > 0) {
        uint32_t *in_plan = firsts;
        firsts = first_equals_in_height(in_plan, &faces->heights);
        wp_free(in_plan);
        WP_TRY_ALLOC(firsts);
    }
    for (size_t i = 0; i < faces->corners.count; i++) {
        faces->corners.items[i].vertex = firsts[faces->corners.items[i].vertex];
    }
    wp_free(firsts);
    return WP_OK;
}

typedef struct tally {
    wp_point point;
    const wp_navmesh *mesh;
    size_t half_edge_count;
} tally;

static double count_half_edges(void *context, uint32_t polygon, double limit)
{
    tally *sum = context;
    sum->half_edge_count += wp_polygon_at(sum->mesh, polygon)->half_edge_count;
    return limit;
}

/* Counts the walls that have ground right behind them, which shows that polygons overlap. Locating
 * a point reads every edge of each polygon nearby, so the count stops once very many have been
 * read. */
static size_t count_abutting_walls(const wp_navmesh *mesh)
{
    enum {
        BEHIND_STEPS = 64,
        READINGS_A_HALF_EDGE = 64,
        SPARE_READINGS = 1 << 22
    };
    size_t count = 0;
    tally read = {.mesh = mesh};
    for (size_t i = 0; i < mesh->half_edges.count; i++) {
        const wp_half_edge *half_edge = &mesh->half_edges.items[i];
        wp_fixed_point vector = wp_half_edge_vector(mesh, half_edge);
        double share = BEHIND_STEPS / wp_vector_length(vector);
        wp_fixed_point behind = {half_edge->at.x + vector.x / 2 + llrint((double)vector.y * share),
                                 half_edge->at.y + vector.y / 2 - llrint((double)vector.x * share)};
        if (half_edge->twin == WP_NONE &&
            read.half_edge_count < SPARE_READINGS + READINGS_A_HALF_EDGE * mesh->half_edges.count) {
            read.point = wp_fixed_to_point(behind);
            wp_navmesh_search(mesh, 0, wp_measure_from_point, count_half_edges, &read);
            wp_position position =
                wp_navmesh_position(mesh, (wp_poly_point){behind, half_edge->polygon});
            wp_location found = wp_locate(&mesh->space, position, WP_ANY_COMPONENT);
            count += found.ground == WP_GROUND_WALKABLE &&
                     wp_points_equal(found.point, position.point) &&
                     (!mesh->detail_mesh ||
                      fabs(found.height - position.height) <= mesh->detail_mesh->tolerance);
        }
    }
    return count;
}

/* Sets `run` to a polygon's detail triangles. If its face has none, it gets a fan of triangles
 * between its own vertices. */
static wp_status find_detail_triangles(const reading *r, wp_faces *faces, const wp_polygon *polygon,
                                       wp_triangle_run *run)
{
    const uint32_t *ends = faces->detail_triangle_ends.items;
    uint32_t face = r->faces.items[polygon->first_half_edge];
    uint32_t first = ends && face > 0 ? ends[face - 1] : 0;
    if (ends && ends[face] > first) {
        *run = (wp_triangle_run){first, ends[face] - first};
        return WP_OK;
    }
    *run = (wp_triangle_run){(uint32_t)faces->detail_triangles.count, polygon->half_edge_count - 2};
    for (uint32_t i = 2; i < polygon->half_edge_count; i++) {
        wp_detail_triangle triangle;
        for (uint32_t j = 0; j < 3; j++) {
            uint32_t half_edge = polygon->first_half_edge + (j == 0 ? 0 : i + j - 2);
            triangle.corners[j] = wp_position_at(faces->vertices.items, faces->heights.items,
                                                 r->mesh->half_edges.items[half_edge].vertex);
        }
        WP_TRY_ALLOC(WP_PUSH(&faces->detail_triangles, triangle));
    }
    return WP_OK;
}

/* Gives each polygon of `level` the detail triangles of its origin, which is a polygon as it was
 * read. */
static wp_status add_detail_mesh(const reading *r, wp_faces *faces, wp_navmesh *level)
{
    wp_triangle_run *runs = wp_allocate(r->mesh->polygons.count, sizeof *runs);
    wp_status status = runs ? WP_OK : WP_NO_MEMORY;
    for (size_t i = 0; status == WP_OK && i < r->mesh->polygons.count; i++) {
        status = find_detail_triangles(r, faces, &r->mesh->polygons.items[i], &runs[i]);
    }
    wp_detail_mesh *detail =
        status == WP_OK ? wp_detail_mesh_create(faces->agent, &faces->detail_triangles) : NULL;
    status = detail ? WP_OK : WP_NO_MEMORY;
    for (size_t i = 0; status == WP_OK && i < level->polygons.count; i++) {
        const wp_triangle_run *run = &runs[level->polygons.items[i].origin];
        status = wp_detail_mesh_add_cover(detail, run->first, run->count);
    }
    wp_free(runs);
    level->detail_mesh = detail;
    level->space.is_level = true;
    WP_TRY(status);
    wp_detail_mesh_complete(detail);
    wp_navmesh_count_memory(level);
    return WP_OK;
}

static void number_origins(wp_navmesh *mesh)
{
    for (uint32_t i = 0; i < mesh->polygons.count; i++) {
        mesh->polygons.items[i].origin = i;
    }
}

static void replace_mesh(reading *r, wp_navmesh *mesh)
{
    wp_navmesh_release(r->mesh);
    r->mesh = mesh;
    number_origins(mesh);
}

/* `closed` is the mesh with its seams closed, or NULL. Packing gives each floor its own vertices,
 * and leaves out the vertices that no polygon has. */
static wp_status complete_level(reading *r, wp_faces *faces, wp_navmesh *closed)
{
    wp_navmesh *packed = NULL;
    wp_status status = wp_navmesh_pack(&packed, closed ? closed : r->mesh);
    wp_navmesh_release(closed);
    WP_TRY(status);
    status = add_detail_mesh(r, faces, packed);
    replace_mesh(r, packed);
    return status;
}

static wp_status complete_flat(reading *r, wp_navmesh *closed)
{
    if (closed) {
        replace_mesh(r, closed);
    }
    return wp_navmesh_complete(r->mesh);
}

static wp_status list_terrains(wp_navmesh *mesh)
{
    bool is_listed[WP_MAX_TERRAINS] = {0};
    for (size_t i = 0; i < mesh->polygons.count; i++) {
        wp_terrain terrain = mesh->polygons.items[i].terrain;
        WP_TRY_ALLOC(is_listed[terrain] || WP_PUSH(&mesh->terrains, terrain));
        is_listed[terrain] = true;
    }
    return WP_OK;
}

static wp_status fill(reading *r, wp_faces *faces)
{
    bool finds_neighbours =
        faces->corners.count > 0 && faces->corners.items[0].neighbour == WP_ANY_FACE;
    if (finds_neighbours) {
        WP_TRY(weld(faces));
    }
    wp_navmesh *mesh = r->mesh;
    for (size_t i = 0; i < faces->vertices.count; i++) {
        wp_fixed_point at =
            wp_fixed_round(wp_lattice_scale(&mesh->lattice, faces->vertices.items[i]));
        WP_TRY_ALLOC(WP_PUSH(&mesh->vertices, at));
    }
    for (uint32_t first = 0; r->face < faces->ends.count; first = faces->ends.items[r->face++]) {
        r->flaws->tangled_face = r->face;
        r->terrain = faces->terrains.count > 0 ? faces->terrains.items[r->face] : r->terrain;
        if (faces->ends.items[r->face] > first) {
            WP_TRY(add_face(r, faces->corners.items + first, faces->ends.items[r->face] - first));
        }
    }
    number_origins(mesh);
    WP_TRY(join_half_edges(r));
    wp_navmesh *closed = NULL;
    if (finds_neighbours) {
        WP_TRY(wp_navmesh_close_seams(&closed, mesh, &faces->heights, faces->agent.height));
    }
    if (faces->agent.height > 0) {
        WP_TRY(complete_level(r, faces, closed));
    } else {
        WP_TRY(complete_flat(r, closed));
    }
    r->flaws->abutting_count = finds_neighbours ? count_abutting_walls(r->mesh) : 0;
    return list_terrains(r->mesh);
}

wp_status wp_navmesh_from_faces(wp_space **space, wp_faces *faces, wp_terrain terrain,
                                wp_face_flaws *flaws)
{
    wp_box bounds = faces->vertices.count > 0
                        ? wp_box_of(faces->vertices.items, faces->vertices.count)
                        : (wp_box){0};
    /* An obstacle may lie one radius outside a level, and is then grown by another radius. */
    wp_lattice lattice =
        wp_lattice_for(wp_box_grown(bounds, 2 * WP_RADIUS_REACH * faces->agent.radius));
    reading r = {.mesh = wp_navmesh_create(&lattice, bounds), .terrain = terrain, .flaws = flaws};
    WP_TRY_ALLOC(r.mesh);
    wp_status status = fill(&r, faces);
    WP_ARRAY_FREE(&r.stack);
    WP_ARRAY_FREE(&r.part_sizes);
    WP_ARRAY_FREE(&r.vertices);
    WP_ARRAY_FREE(&r.faces);
    WP_ARRAY_FREE(&r.neighbours);
    return wp_space_deliver(space, &r.mesh->space, status);
}
