#include "mesh/ready.h"

#include "base/sort.h"
#include "geometry/weld.h"
#include "mesh/floors.h"
#include "mesh/join.h"
#include "mesh/locate.h"
#include "mesh/lookup.h"
#include "mesh/pack.h"

/* Finding a diagonal takes time in the square of the corners, and there may be many to find. */
enum {
    MOST_CONCAVE_CORNERS = 256
};

typedef WP_ARRAY(wp_face_corner) corner_list;

typedef struct reading {
    wp_mesh *mesh;
    wp_terrain terrain;
    wp_face_flaws *flaws;
    uint32_t face;
    corner_list stack;           /* the parts of the face that are still to be added */
    WP_ARRAY(size_t) part_sizes; /* of those */
    wp_indices vertices;
    wp_indices faces;      /* the face of each side of the mesh */
    wp_indices neighbours; /* and the one that it names */
} reading;

void wp_faces_free(wp_faces *faces)
{
    WP_ARRAY_FREE(&faces->vertices);
    WP_ARRAY_FREE(&faces->corners);
    WP_ARRAY_FREE(&faces->ends);
    WP_ARRAY_FREE(&faces->terrains);
    WP_ARRAY_FREE(&faces->heights);
    WP_ARRAY_FREE(&faces->facets);
    WP_ARRAY_FREE(&faces->facet_ends);
}

/* A part of a face, counter-clockwise. */
typedef struct part {
    const wp_spot *spots;
    const wp_face_corner *corners;
    size_t count;
} part;

static wp_spot spot_at(const part *p, size_t index)
{
    return p->spots[p->corners[index % p->count].vertex];
}

static bool is_convex_at(const part *p, size_t i)
{
    return wp_is_convex(spot_at(p, i + p->count - 1), spot_at(p, i), spot_at(p, i + 1));
}

/* A star turns left at every corner too, but its sides point upwards in more than one run. */
static bool winds_once(const part *p)
{
    size_t runs = 0;
    for (size_t i = 0; i < p->count; i++) {
        runs += spot_at(p, i + 1).y <= spot_at(p, i).y && spot_at(p, i + 2).y > spot_at(p, i + 1).y;
    }
    return runs == 1;
}

static bool points_inward(const part *p, size_t i, wp_spot to)
{
    bool after_first = wp_orient(spot_at(p, i), spot_at(p, i + 1), to) > 0;
    bool before_last = wp_orient(spot_at(p, i), spot_at(p, i + p->count - 1), to) < 0;
    return is_convex_at(p, i) ? after_first && before_last : after_first || before_last;
}

static bool is_diagonal(const part *p, size_t i, size_t j)
{
    wp_spot a = spot_at(p, i);
    wp_spot b = spot_at(p, j);
    if (!points_inward(p, i, b) || !points_inward(p, j, a)) {
        return false;
    }
    for (size_t k = 0; k < p->count; k++) {
        wp_spot c = spot_at(p, k);
        wp_spot d = spot_at(p, k + 1);
        if (wp_goes_straight(a, c, b) || (wp_orient(a, b, c) * wp_orient(a, b, d) < 0 &&
                                          wp_orient(c, d, a) * wp_orient(c, d, b) < 0)) {
            return false;
        }
    }
    return true;
}

/* Replaces the top part of the stack with the two on either side of a diagonal from `from`. */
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
            WP_NEED(WP_PUSH(&r->stack, corner));
        }
        WP_NEED(WP_PUSH(&r->part_sizes, ranges[half][1] - ranges[half][0] + 1));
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
    return winds_once(p) ? wp_mesh_add_polygon(r->mesh, r->vertices.items, p->count, r->terrain)
                         : WP_TANGLED_POLYGON;
}

/* Puts the face on the stack counter-clockwise, without its sides of no length. Returns twice its
 * area. */
static wp_int128 stack_face(reading *r, const wp_face_corner *corners, size_t count)
{
    part face = {r->mesh->vertices.items, corners, count};
    wp_int128 twice_area = 0;
    for (size_t i = 0; i < count; i++) {
        twice_area += wp_cross(spot_at(&face, i), spot_at(&face, i + 1));
    }
    r->stack.count = 0;
    for (size_t turn = 0; turn < count; turn++) {
        size_t i = twice_area > 0 ? turn : count - 1 - turn;
        wp_face_corner corner = {corners[twice_area > 0 ? i : (i + 1) % count].vertex,
                                 corners[i].neighbour};
        if (!wp_spots_equal(spot_at(&face, i), spot_at(&face, i + 1))) {
            r->stack.items[r->stack.count++] = corner;
        }
    }
    return twice_area;
}

static wp_status add_face(reading *r, const wp_face_corner *corners, size_t count)
{
    r->stack.count = 0;
    WP_NEED(WP_RESERVE(&r->stack, count));
    if (stack_face(r, corners, count) == 0) {
        r->flaws->flat_count++;
        return WP_OK;
    }
    WP_NEED(WP_PUSH(&r->part_sizes, r->stack.count));
    size_t polygons_before = r->mesh->polygons.count;
    while (r->part_sizes.count > 0) {
        size_t size = WP_LAST(&r->part_sizes);
        part top = {r->mesh->vertices.items, r->stack.items + r->stack.count - size, size};
        size_t reflex = 0;
        while (reflex < size && is_convex_at(&top, reflex)) {
            reflex++;
        }
        WP_TRY(reflex == size ? add_convex(r, &top) : cut(r, &top, reflex));
    }
    r->flaws->concave_count += r->mesh->polygons.count > polygons_before + 1;
    return WP_OK;
}

static bool names(const reading *r, uint32_t side, uint32_t other)
{
    return r->neighbours.items[side] == WP_ANY_FACE ||
           r->neighbours.items[side] == r->faces.items[other];
}

static bool name_each_other(const void *context, uint32_t a, uint32_t b)
{
    return names(context, a, b) && names(context, b, a);
}

static wp_status join_sides(reading *r)
{
    WP_TRY(wp_mesh_join_sides(r->mesh, name_each_other, r));
    for (size_t i = 0; i < r->neighbours.count; i++) {
        r->flaws->unjoined_count +=
            r->mesh->sides.items[i].twin == WP_NONE && r->neighbours.items[i] < WP_ANY_FACE;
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
    WP_NEED(firsts);
    if (faces->heights.count > 0) {
        uint32_t *in_plan = firsts;
        firsts = first_equals_in_height(in_plan, &faces->heights);
        wp_free(in_plan);
        WP_NEED(firsts);
    }
    for (size_t i = 0; i < faces->corners.count; i++) {
        faces->corners.items[i].vertex = firsts[faces->corners.items[i].vertex];
    }
    wp_free(firsts);
    return WP_OK;
}

typedef struct tally {
    wp_point point;
    const wp_mesh *mesh;
    size_t side_count;
} tally;

static double count_sides(void *context, uint32_t polygon, double limit)
{
    tally *sum = context;
    sum->side_count += wp_polygon_at(sum->mesh, polygon)->side_count;
    return limit;
}

/* Counts the walls that have ground right behind them, where polygons overlap. Locating reads every
 * side of each polygon nearby, so where that is very many, it stops counting. */
static size_t count_abutting_walls(const wp_mesh *mesh)
{
    enum {
        BEHIND_STEPS = 64,
        READINGS_A_SIDE = 64,
        SPARE_READINGS = 1 << 22
    };
    size_t count = 0;
    tally read = {.mesh = mesh};
    for (size_t i = 0; i < mesh->sides.count; i++) {
        const wp_side *side = &mesh->sides.items[i];
        wp_spot way = wp_way(side->at, wp_side_end(mesh, side));
        double share = BEHIND_STEPS / wp_way_length(way);
        wp_spot behind = {side->at.x + way.x / 2 + llrint((double)way.y * share),
                          side->at.y + way.y / 2 - llrint((double)way.x * share)};
        if (side->twin == WP_NONE &&
            read.side_count < SPARE_READINGS + READINGS_A_SIDE * mesh->sides.count) {
            read.point = wp_spot_point(behind);
            wp_mesh_search(mesh, 0, wp_measure_from_point, count_sides, &read);
            wp_position own = wp_mesh_position(mesh, (wp_place){behind, side->polygon});
            wp_location found = wp_locate(&mesh->space, own, WP_ANY_COMPONENT);
            count += found.ground == WP_GROUND_WALKABLE &&
                     wp_points_equal(found.point, own.point) &&
                     (!mesh->relief || fabs(found.height - own.height) <= mesh->relief->tolerance);
        }
    }
    return count;
}

/* Sets `run` to a polygon's facets. One whose face has none gets a fan of them, between its own
 * vertices. */
static wp_status find_facets(const reading *r, wp_faces *faces, const wp_polygon *own,
                             wp_facet_run *run)
{
    const uint32_t *ends = faces->facet_ends.items;
    uint32_t face = r->faces.items[own->first_side];
    uint32_t first = ends && face > 0 ? ends[face - 1] : 0;
    if (ends && ends[face] > first) {
        *run = (wp_facet_run){first, ends[face] - first};
        return WP_OK;
    }
    *run = (wp_facet_run){(uint32_t)faces->facets.count, own->side_count - 2};
    for (uint32_t i = 2; i < own->side_count; i++) {
        wp_facet facet;
        for (uint32_t j = 0; j < 3; j++) {
            uint32_t side = own->first_side + (j == 0 ? 0 : i + j - 2);
            facet.corners[j] = wp_position_at(faces->vertices.items, faces->heights.items,
                                              r->mesh->sides.items[side].vertex);
        }
        WP_NEED(WP_PUSH(&faces->facets, facet));
    }
    return WP_OK;
}

/* Gives each polygon of `level` the facets of its origin, which is a polygon as it was read. */
static wp_status add_relief(const reading *r, wp_faces *faces, wp_mesh *level)
{
    wp_facet_run *runs = wp_allocate(r->mesh->polygons.count, sizeof *runs);
    wp_status status = runs ? WP_OK : WP_NO_MEMORY;
    for (size_t i = 0; status == WP_OK && i < r->mesh->polygons.count; i++) {
        status = find_facets(r, faces, &r->mesh->polygons.items[i], &runs[i]);
    }
    wp_relief *relief = status == WP_OK ? wp_relief_create(faces->agent, &faces->facets) : NULL;
    status = relief ? WP_OK : WP_NO_MEMORY;
    for (size_t i = 0; status == WP_OK && i < level->polygons.count; i++) {
        const wp_facet_run *run = &runs[level->polygons.items[i].origin];
        status = wp_relief_add_cover(relief, run->first, run->count);
    }
    wp_free(runs);
    level->relief = relief;
    level->space.floors = &wp_mesh_floors;
    WP_TRY(status);
    wp_relief_complete(relief);
    wp_mesh_count_memory(level);
    return WP_OK;
}

static void number_origins(wp_mesh *mesh)
{
    for (uint32_t i = 0; i < mesh->polygons.count; i++) {
        mesh->polygons.items[i].origin = i;
    }
}

static void replace_mesh(reading *r, wp_mesh *mesh)
{
    wp_mesh_release(r->mesh);
    r->mesh = mesh;
    number_origins(mesh);
}

/* `closed` is the mesh with its seams closed, or NULL. Packing gives each floor its own vertices,
 * and leaves out those that no polygon has. */
static wp_status complete_level(reading *r, wp_faces *faces, wp_mesh *closed)
{
    wp_mesh *packed = NULL;
    wp_status status = wp_mesh_pack(&packed, closed ? closed : r->mesh);
    wp_mesh_release(closed);
    WP_TRY(status);
    status = add_relief(r, faces, packed);
    replace_mesh(r, packed);
    return status;
}

static wp_status complete_flat(reading *r, wp_mesh *closed)
{
    if (closed) {
        replace_mesh(r, closed);
    }
    return wp_mesh_complete(r->mesh);
}

static wp_status list_terrains(wp_mesh *mesh)
{
    bool is_listed[WP_MAX_TERRAINS] = {0};
    for (size_t i = 0; i < mesh->polygons.count; i++) {
        wp_terrain terrain = mesh->polygons.items[i].terrain;
        WP_NEED(is_listed[terrain] || WP_PUSH(&mesh->terrains, terrain));
        is_listed[terrain] = true;
    }
    return WP_OK;
}

static wp_status fill(reading *r, wp_faces *faces)
{
    bool finds_neighbours =
        faces->corners.count > 0 && faces->corners.items[0].neighbour == WP_ANY_FACE;
    WP_TRY(finds_neighbours ? weld(faces) : WP_OK);
    wp_mesh *mesh = r->mesh;
    for (size_t i = 0; i < faces->vertices.count; i++) {
        wp_spot spot = wp_spot_near(wp_lattice_scale(&mesh->lattice, faces->vertices.items[i]));
        WP_NEED(WP_PUSH(&mesh->vertices, spot));
    }
    for (uint32_t first = 0; r->face < faces->ends.count; first = faces->ends.items[r->face++]) {
        r->flaws->tangled_face = r->face;
        r->terrain = faces->terrains.count > 0 ? faces->terrains.items[r->face] : r->terrain;
        if (faces->ends.items[r->face] > first) {
            WP_TRY(add_face(r, faces->corners.items + first, faces->ends.items[r->face] - first));
        }
    }
    number_origins(mesh);
    WP_TRY(join_sides(r));
    wp_mesh *closed = NULL;
    if (finds_neighbours) {
        WP_TRY(wp_mesh_close_seams(&closed, mesh, &faces->heights, faces->agent.height));
    }
    WP_TRY(faces->agent.height > 0 ? complete_level(r, faces, closed) : complete_flat(r, closed));
    r->flaws->abutting_count = finds_neighbours ? count_abutting_walls(r->mesh) : 0;
    return list_terrains(r->mesh);
}

wp_status wp_mesh_from_faces(wp_space **space, wp_faces *faces, wp_terrain terrain,
                             wp_face_flaws *flaws)
{
    wp_box bounds = faces->vertices.count > 0
                        ? wp_box_of(faces->vertices.items, faces->vertices.count)
                        : (wp_box){0};
    /* An obstacle may lie a radius outside a level, and is grown by another. */
    wp_lattice lattice =
        wp_lattice_for(wp_box_grown(bounds, 2 * WP_RADIUS_REACH * faces->agent.radius));
    reading r = {.mesh = wp_mesh_create(&lattice, bounds), .terrain = terrain, .flaws = flaws};
    WP_NEED(r.mesh);
    wp_status status = fill(&r, faces);
    WP_ARRAY_FREE(&r.stack);
    WP_ARRAY_FREE(&r.part_sizes);
    WP_ARRAY_FREE(&r.vertices);
    WP_ARRAY_FREE(&r.faces);
    WP_ARRAY_FREE(&r.neighbours);
    return wp_space_deliver(space, &r.mesh->space, status);
}
