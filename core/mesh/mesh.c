#include "mesh/mesh.h"

#include "mesh/aim.h"
#include "mesh/field.h"
#include "mesh/locate.h"
#include "mesh/pack.h"
#include "mesh/pinch.h"
#include "mesh/pockets.h"
#include "mesh/portals.h"
#include "mesh/sample.h"
#include "mesh/slide.h"
#include "mesh/snap.h"
#include "mesh/waypoints.h"

wp_status wp_mesh_check_goals(const wp_space *space, const wp_path_options *options)
{
    (void)space;
    return wp_aim_check(options->goals, &options->movement.prices);
}

static wp_algorithm choose(const wp_space *space, const wp_path_options *options)
{
    bool is_plain = options->weight == 1 && (options->heuristic == WP_HEURISTIC_TIGHTEST ||
                                             options->heuristic == WP_HEURISTIC_EUCLIDEAN);
    return is_plain && wp_polyanya.check(space, options) == WP_OK ? WP_ALGORITHM_POLYANYA
                                                                  : WP_ALGORITHM_ASTAR;
}

static wp_status start(const wp_space *space, wp_search *search)
{
    const wp_mesh *mesh = (const wp_mesh *)space;
    const wp_technique *technique = wp_techniques[search->algorithm];
    wp_mesh_face_ends(mesh, search);
    return technique->start_on_mesh ? technique->start_on_mesh(search, mesh)
                                    : wp_portals_start(mesh, search);
}

static wp_status make_exact(const wp_space *space, wp_space **exact)
{
    wp_mesh *packed = NULL;
    WP_TRY(wp_mesh_pack(&packed, (const wp_mesh *)space));
    wp_shared_mark_edited(packed);
    *exact = &packed->space;
    return WP_OK;
}

static void destroy(wp_space *space)
{
    wp_mesh *mesh = (wp_mesh *)space;
    WP_ARRAY_FREE(&mesh->vertices);
    WP_ARRAY_FREE(&mesh->sides);
    WP_ARRAY_FREE(&mesh->polygons);
    WP_ARRAY_FREE(&mesh->corners);
    WP_ARRAY_FREE(&mesh->component_areas);
    wp_box_tree_free(&mesh->polygon_tree);
    WP_ARRAY_FREE(&mesh->terrains);
    wp_shared_release(mesh->relief);
    wp_mesh_release(mesh->uncarved);
    wp_mesh_release(mesh->bare);
    wp_mesh_release(mesh->base);
    wp_amended_destroy(&mesh->edits.sides);
    wp_amended_destroy(&mesh->edits.polygons);
    wp_amended_destroy(&mesh->edits.corners);
    wp_shared_release(mesh->edits.aliases);
    wp_shared_release(mesh->edits.breaches);
    for (size_t i = 0; i < mesh->edits.tier_count; i++) {
        wp_shared_release(mesh->edits.tiers[i]);
    }
}

wp_mesh *wp_mesh_create(const wp_lattice *lattice, wp_box bounds)
{
    static const wp_surface_methods surface = {.clearance = wp_mesh_clearance,
                                               .raycast = wp_mesh_raycast,
                                               .slide = wp_mesh_slide,
                                               .sample = wp_mesh_sample,
                                               .smooth = wp_mesh_smooth};
    static const wp_space_methods methods = {.locate = wp_mesh_locate,
                                             .nearest = wp_mesh_nearest,
                                             .allowance = wp_mesh_allowance,
                                             .secure = wp_mesh_secure,
                                             .keep_in_sight = wp_mesh_keep_in_sight,
                                             .check = wp_mesh_check_goals,
                                             .choose = choose,
                                             .start = start,
                                             .flood = wp_mesh_flood,
                                             .is_ambiguous = wp_mesh_is_ambiguous,
                                             .make_exact = make_exact,
                                             .destroy = destroy,
                                             .surface = &surface};
    wp_mesh *mesh = wp_space_create(sizeof *mesh, &methods);
    if (mesh) {
        mesh->lattice = *lattice;
        mesh->bounds = bounds;
    }
    return mesh;
}

wp_mesh *wp_mesh_create_like(const wp_mesh *old)
{
    wp_mesh *mesh = wp_mesh_create(&old->lattice, old->bounds);
    if (mesh && old->relief) {
        mesh->space.floors = old->space.floors;
        mesh->relief = wp_shared_retain(old->relief);
        mesh->uncarved = wp_shared_retain(old->uncarved ? old->uncarved : old);
    }
    return mesh;
}

wp_status wp_mesh_add_polygon(wp_mesh *mesh, const uint32_t *vertices, size_t count,
                              wp_terrain terrain)
{
    uint32_t first = (uint32_t)mesh->sides.count;
    wp_polygon polygon = {.first_side = first, .side_count = (uint32_t)count, .terrain = terrain};
    if (!WP_RESERVE(&mesh->sides, count) || !WP_PUSH(&mesh->polygons, polygon)) {
        return WP_NO_MEMORY;
    }
    mesh->most_sides = count > mesh->most_sides ? count : mesh->most_sides;
    for (size_t i = 0; i < count; i++) {
        mesh->sides.items[mesh->sides.count++] = (wp_side){
            .at = mesh->vertices.items[vertices[i]],
            .next = first + (uint32_t)((i + 1) % count),
            .previous = first + (uint32_t)((i + count - 1) % count),
            .twin = WP_NONE,
            .corner = WP_NONE,
            .polygon = (uint32_t)mesh->polygons.count - 1,
            .vertex = vertices[i],
        };
    }
    return WP_OK;
}

wp_point wp_polygon_centre(const wp_mesh *mesh, uint32_t polygon)
{
    wp_spot sum = {0, 0};
    WP_SIDES_EACH (i, mesh, polygon) {
        sum = (wp_spot){sum.x + wp_side_at(mesh, i)->at.x, sum.y + wp_side_at(mesh, i)->at.y};
    }
    double count = wp_polygon_at(mesh, polygon)->side_count;
    return (wp_point){(double)sum.x / count, (double)sum.y / count};
}

wp_box wp_polygon_box(const void *mesh, size_t polygon)
{
    wp_box box = WP_EMPTY_BOX;
    WP_SIDES_EACH (i, (const wp_mesh *)mesh, (uint32_t)polygon) {
        box = wp_box_with(box, wp_spot_point(wp_side_at(mesh, i)->at));
    }
    return box;
}

wp_int128 wp_polygon_twice_area(const wp_mesh *mesh, uint32_t polygon)
{
    wp_int128 sum = 0;
    WP_SIDES_EACH (i, mesh, polygon) {
        sum += wp_cross(wp_side_at(mesh, i)->at, wp_side_end(mesh, wp_side_at(mesh, i)));
    }
    return sum;
}

/* Whether a way from the vertex where the side starts points along the side, or into its polygon.
 */
static bool points_into(const wp_mesh *mesh, const wp_side *side, wp_spot way)
{
    wp_spot right = wp_way(side->at, wp_side_end(mesh, side));
    wp_spot left = wp_way(side->at, wp_side_at(mesh, side->previous)->at);
    wp_int128 turn = wp_cross(right, way);
    return turn == 0 ? wp_dot(right, way) > 0 : turn > 0 && wp_cross(way, left) > 0;
}

bool wp_mesh_find_corner(const wp_mesh *mesh, uint32_t first, wp_corner *corner)
{
    const wp_side *own = wp_side_at(mesh, first);
    wp_spot first_wall = wp_way(own->at, wp_side_end(mesh, own));
    *corner = (wp_corner){.at = own->at, .first_side = first, .last_side = first};
    bool is_winding = false;
    for (uint32_t side = wp_fan_next(mesh, first, first); side != WP_NONE;
         side = wp_fan_next(mesh, side, first)) {
        is_winding |= points_into(mesh, wp_side_at(mesh, side), first_wall);
        corner->last_side = side;
    }
    if (is_winding || own->twin != WP_NONE) {
        return is_winding;
    }
    const wp_side *last_wall = wp_side_at(mesh, wp_side_at(mesh, corner->last_side)->previous);
    corner->first_wall = first_wall;
    corner->last_wall = wp_way(own->at, last_wall->at);
    wp_int128 turn = wp_cross(corner->first_wall, corner->last_wall);
    /* The tip of a wall with no thickness is a corner too. */
    return turn < 0 || (turn == 0 && wp_dot(corner->first_wall, corner->last_wall) > 0);
}

static wp_status add_corner_at(wp_mesh *mesh, uint32_t first)
{
    wp_corner corner;
    if (wp_mesh_find_corner(mesh, first, &corner)) {
        for (uint32_t side = first; side != WP_NONE; side = wp_fan_next(mesh, side, first)) {
            mesh->sides.items[side].corner = (uint32_t)mesh->corners.count;
        }
        WP_NEED(WP_PUSH(&mesh->corners, corner));
        mesh->has_forks |= wp_side_starts_at_fork(mesh, wp_side_at(mesh, first));
    }
    return WP_OK;
}

static wp_status find_corners(wp_mesh *mesh)
{
    const wp_side *sides = mesh->sides.items;
    for (uint32_t i = 0; i < mesh->sides.count; i++) {
        WP_TRY(sides[i].twin == WP_NONE ? add_corner_at(mesh, i) : WP_OK);
    }
    /* A fan with no wall may wind too. It is tried from the polygon that lies to its east. */
    for (uint32_t i = 0; i < mesh->sides.count; i++) {
        if (sides[i].twin != WP_NONE && sides[i].corner == WP_NONE &&
            points_into(mesh, &sides[i], (wp_spot){1, 0})) {
            WP_TRY(add_corner_at(mesh, i));
        }
    }
    return WP_OK;
}

wp_status wp_mesh_complete(wp_mesh *mesh)
{
    WP_TRY(find_corners(mesh));
    WP_TRY(wp_mesh_find_pockets(mesh));
    WP_TRY(wp_box_tree_create(&mesh->polygon_tree, mesh->polygons.count, wp_polygon_box, mesh));
    wp_shared_add_bytes(mesh, WP_ARRAY_BYTES(&mesh->vertices) + WP_ARRAY_BYTES(&mesh->sides) +
                                  WP_ARRAY_BYTES(&mesh->polygons) + WP_ARRAY_BYTES(&mesh->corners) +
                                  WP_ARRAY_BYTES(&mesh->component_areas) +
                                  wp_box_tree_held_bytes(&mesh->polygon_tree));
    wp_mesh_count_memory(mesh);
    return WP_OK;
}

void wp_mesh_count_memory(wp_mesh *mesh)
{
    const wp_mesh_edits *edits = &mesh->edits;
    size_t bytes = wp_blocks_footprint(&edits->sides.pages).whole_bytes +
                   wp_blocks_footprint(&edits->polygons.pages).whole_bytes +
                   wp_blocks_footprint(&edits->corners.pages).whole_bytes +
                   wp_shared_bytes(edits->aliases) + wp_shared_bytes(edits->breaches);
    for (size_t i = 0; i < edits->tier_count; i++) {
        bytes += wp_shared_bytes(edits->tiers[i]);
    }
    mesh->space.footprint = (wp_footprint){bytes, bytes};
    wp_footprint_add(&mesh->space.footprint, wp_shared_footprint(mesh->base));
    wp_footprint_add(&mesh->space.footprint, wp_shared_footprint(mesh->relief));
    if (mesh->uncarved != mesh->base) {
        wp_footprint_add(&mesh->space.footprint, wp_shared_footprint(mesh->uncarved));
    }
    if (mesh->bare) {
        wp_footprint_add(&mesh->space.footprint, wp_space_footprint(&mesh->bare->space));
    }
}
