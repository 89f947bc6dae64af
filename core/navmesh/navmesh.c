#include "navmesh/navmesh.h"

#include "navmesh/build/pack.h"
#include "navmesh/dead_ends.h"
#include "navmesh/query/floors.h"
#include "navmesh/query/locate.h"
#include "navmesh/query/pinch.h"
#include "navmesh/query/ray.h"
#include "navmesh/query/sample.h"
#include "navmesh/query/slide.h"
#include "navmesh/query/snap.h"
#include "navmesh/query/thin_walls.h"
#include "navmesh/search/corridor_astar.h"
#include "navmesh/search/distance_field.h"
#include "navmesh/search/goal_region.h"
#include "navmesh/search/waypoints.h"

wp_status wp_navmesh_check_goals(const wp_space *space, const wp_path_options *options)
{
    (void)space;
    return wp_goal_region_check(options->goals, &options->movement.prices);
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
    const wp_navmesh *mesh = (const wp_navmesh *)space;
    const wp_algorithm_def *algorithm_def = wp_algorithm_defs[search->algorithm];
    wp_navmesh_face_ends(mesh, search);
    return algorithm_def->start_on_mesh ? algorithm_def->start_on_mesh(search, mesh)
                                        : wp_portals_start(mesh, search);
}

static wp_status make_exact(const wp_space *space, wp_space **exact)
{
    wp_navmesh *packed = NULL;
    WP_TRY(wp_navmesh_pack(&packed, (const wp_navmesh *)space));
    wp_ref_mark_edited(packed);
    *exact = &packed->space;
    return WP_OK;
}

static wp_location locate(const wp_space *space, wp_position position, uint32_t component)
{
    return space->is_level ? wp_floors_locate(space, position, component)
                           : wp_navmesh_locate(space, position.point, component);
}

static void nearest(const wp_space *space, wp_position position, uint32_t component,
                    wp_nearest *found)
{
    if (space->is_level) {
        wp_floors_nearest(space, position, component, found);
    } else {
        wp_navmesh_nearest(space, position.point, component, found);
    }
}

static double clearance(const wp_space *space, wp_point point, const wp_location *location)
{
    return space->is_level ? wp_floors_clearance(space, location)
                           : wp_navmesh_clearance(space, point);
}

static wp_hit raycast(const wp_space *space, const wp_movement *movement, wp_position from,
                      wp_position to)
{
    (void)movement;
    return space->is_level ? wp_floors_raycast(space, from, to)
                           : wp_navmesh_raycast(space, from.point, to.point);
}

static wp_position slide(const wp_space *space, const wp_movement *movement,
                         const wp_location *from, wp_position to)
{
    (void)movement;
    return space->is_level ? wp_floors_slide(space, from, to)
                           : (wp_position){wp_navmesh_slide(space, from, to.point)};
}

static void destroy(wp_space *space)
{
    wp_navmesh *mesh = (wp_navmesh *)space;
    WP_ARRAY_FREE(&mesh->vertices);
    WP_ARRAY_FREE(&mesh->half_edges);
    WP_ARRAY_FREE(&mesh->polygons);
    WP_ARRAY_FREE(&mesh->corners);
    WP_ARRAY_FREE(&mesh->component_areas);
    wp_box_tree_free(&mesh->polygon_tree);
    WP_ARRAY_FREE(&mesh->terrains);
    wp_ref_release(mesh->detail_mesh);
    wp_navmesh_release(mesh->uncarved);
    wp_navmesh_release(mesh->uneroded);
    wp_navmesh_release(mesh->base);
    wp_cow_array_destroy(&mesh->edits.half_edges);
    wp_cow_array_destroy(&mesh->edits.polygons);
    wp_cow_array_destroy(&mesh->edits.corners);
    wp_ref_release(mesh->edits.aliases);
    wp_ref_release(mesh->edits.dead_end_overrides);
    for (size_t i = 0; i < mesh->edits.tier_count; i++) {
        wp_ref_release(mesh->edits.tiers[i]);
    }
}

wp_navmesh *wp_navmesh_create(const wp_lattice *lattice, wp_box bounds)
{
    static const wp_surface_methods surface = {.clearance = clearance,
                                               .raycast = raycast,
                                               .slide = slide,
                                               .sample = wp_navmesh_sample,
                                               .smooth = wp_navmesh_smooth};
    static const wp_space_methods methods = {.locate = locate,
                                             .nearest = nearest,
                                             .allowance = wp_navmesh_allowance,
                                             .secure = wp_navmesh_secure,
                                             .keep_in_sight = wp_navmesh_keep_in_sight,
                                             .check = wp_navmesh_check_goals,
                                             .choose = choose,
                                             .start = start,
                                             .flood = wp_navmesh_flood,
                                             .is_ambiguous = wp_navmesh_is_ambiguous,
                                             .make_exact = make_exact,
                                             .destroy = destroy,
                                             .is_navmesh = true,
                                             .surface = &surface};
    wp_navmesh *mesh = wp_space_create(sizeof *mesh, &methods);
    if (mesh) {
        mesh->lattice = *lattice;
        mesh->bounds = bounds;
    }
    return mesh;
}

wp_navmesh *wp_navmesh_create_like(const wp_navmesh *old)
{
    wp_navmesh *mesh = wp_navmesh_create(&old->lattice, old->bounds);
    if (mesh && old->detail_mesh) {
        mesh->space.is_level = true;
        mesh->detail_mesh = wp_ref_retain(old->detail_mesh);
        mesh->uncarved = wp_ref_retain(old->uncarved ? old->uncarved : old);
    }
    return mesh;
}

wp_status wp_navmesh_add_polygon(wp_navmesh *mesh, const uint32_t *vertices, size_t count,
                                 wp_terrain terrain)
{
    uint32_t first = (uint32_t)mesh->half_edges.count;
    wp_polygon polygon = {
        .first_half_edge = first, .half_edge_count = (uint32_t)count, .terrain = terrain};
    if (!WP_RESERVE(&mesh->half_edges, count) || !WP_PUSH(&mesh->polygons, polygon)) {
        return WP_NO_MEMORY;
    }
    mesh->most_half_edges = count > mesh->most_half_edges ? count : mesh->most_half_edges;
    for (size_t i = 0; i < count; i++) {
        mesh->half_edges.items[mesh->half_edges.count++] = (wp_half_edge){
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

wp_point wp_polygon_centre(const wp_navmesh *mesh, uint32_t polygon)
{
    wp_fixed_point sum = {0, 0};
    WP_HALF_EDGES_EACH(i, mesh, polygon)
    {
        sum = (wp_fixed_point){sum.x + wp_half_edge_at(mesh, i)->at.x,
                               sum.y + wp_half_edge_at(mesh, i)->at.y};
    }
    double count = wp_polygon_at(mesh, polygon)->half_edge_count;
    return (wp_point){(double)sum.x / count, (double)sum.y / count};
}

wp_box wp_polygon_box(const void *mesh, size_t polygon)
{
    wp_box box = WP_EMPTY_BOX;
    WP_HALF_EDGES_EACH(i, (const wp_navmesh *)mesh, (uint32_t)polygon)
    {
        box = wp_box_with(box, wp_fixed_to_point(wp_half_edge_at(mesh, i)->at));
    }
    return box;
}

wp_int128 wp_polygon_twice_area(const wp_navmesh *mesh, uint32_t polygon)
{
    wp_int128 sum = 0;
    WP_HALF_EDGES_EACH(i, mesh, polygon)
    {
        sum += wp_cross(wp_half_edge_at(mesh, i)->at,
                        wp_half_edge_end(mesh, wp_half_edge_at(mesh, i)));
    }
    return sum;
}

/* Whether a way from the vertex where the side starts points along the side, or into its polygon.
 */
static bool points_into(const wp_navmesh *mesh, const wp_half_edge *half_edge, wp_fixed_point way)
{
    wp_fixed_point right = wp_way(half_edge->at, wp_half_edge_end(mesh, half_edge));
    wp_fixed_point left = wp_way(half_edge->at, wp_half_edge_at(mesh, half_edge->previous)->at);
    wp_int128 turn = wp_cross(right, way);
    return turn == 0 ? wp_dot(right, way) > 0 : turn > 0 && wp_cross(way, left) > 0;
}

bool wp_navmesh_find_reflex_vertex(const wp_navmesh *mesh, uint32_t first, wp_reflex_vertex *corner)
{
    const wp_half_edge *own = wp_half_edge_at(mesh, first);
    wp_fixed_point first_wall = wp_way(own->at, wp_half_edge_end(mesh, own));
    *corner = (wp_reflex_vertex){.at = own->at, .first_half_edge = first, .last_half_edge = first};
    bool is_winding = false;
    for (uint32_t half_edge = wp_fan_next(mesh, first, first); half_edge != WP_NONE;
         half_edge = wp_fan_next(mesh, half_edge, first)) {
        is_winding |= points_into(mesh, wp_half_edge_at(mesh, half_edge), first_wall);
        corner->last_half_edge = half_edge;
    }
    if (is_winding || own->twin != WP_NONE) {
        return is_winding;
    }
    const wp_half_edge *last_wall =
        wp_half_edge_at(mesh, wp_half_edge_at(mesh, corner->last_half_edge)->previous);
    corner->first_wall = first_wall;
    corner->last_wall = wp_way(own->at, last_wall->at);
    wp_int128 turn = wp_cross(corner->first_wall, corner->last_wall);
    /* The tip of a wall with no thickness is a corner too. */
    return turn < 0 || (turn == 0 && wp_dot(corner->first_wall, corner->last_wall) > 0);
}

static wp_status add_corner_at(wp_navmesh *mesh, uint32_t first)
{
    wp_reflex_vertex corner;
    if (wp_navmesh_find_reflex_vertex(mesh, first, &corner)) {
        for (uint32_t half_edge = first; half_edge != WP_NONE;
             half_edge = wp_fan_next(mesh, half_edge, first)) {
            mesh->half_edges.items[half_edge].corner = (uint32_t)mesh->corners.count;
        }
        WP_TRY_ALLOC(WP_PUSH(&mesh->corners, corner));
        mesh->has_forks |= wp_half_edge_starts_at_fork(mesh, wp_half_edge_at(mesh, first));
    }
    return WP_OK;
}

static wp_status find_corners(wp_navmesh *mesh)
{
    const wp_half_edge *half_edges = mesh->half_edges.items;
    for (uint32_t i = 0; i < mesh->half_edges.count; i++) {
        WP_TRY(half_edges[i].twin == WP_NONE ? add_corner_at(mesh, i) : WP_OK);
    }
    /* A fan with no wall may wind too. It is tried from the polygon that lies to its east. */
    for (uint32_t i = 0; i < mesh->half_edges.count; i++) {
        if (half_edges[i].twin != WP_NONE && half_edges[i].corner == WP_NONE &&
            points_into(mesh, &half_edges[i], (wp_fixed_point){1, 0})) {
            WP_TRY(add_corner_at(mesh, i));
        }
    }
    return WP_OK;
}

wp_status wp_navmesh_complete(wp_navmesh *mesh)
{
    WP_TRY(find_corners(mesh));
    WP_TRY(wp_navmesh_find_dead_ends(mesh));
    WP_TRY(wp_box_tree_create(&mesh->polygon_tree, mesh->polygons.count, wp_polygon_box, mesh));
    wp_ref_add_bytes(mesh, WP_ARRAY_BYTES(&mesh->vertices) + WP_ARRAY_BYTES(&mesh->half_edges) +
                               WP_ARRAY_BYTES(&mesh->polygons) + WP_ARRAY_BYTES(&mesh->corners) +
                               WP_ARRAY_BYTES(&mesh->component_areas) +
                               wp_box_tree_held_bytes(&mesh->polygon_tree));
    wp_navmesh_count_memory(mesh);
    return WP_OK;
}

void wp_navmesh_count_memory(wp_navmesh *mesh)
{
    const wp_navmesh_edits *edits = &mesh->edits;
    size_t bytes = wp_blocks_footprint(&edits->half_edges.pages).whole_bytes +
                   wp_blocks_footprint(&edits->polygons.pages).whole_bytes +
                   wp_blocks_footprint(&edits->corners.pages).whole_bytes +
                   wp_ref_bytes(edits->aliases) + wp_ref_bytes(edits->dead_end_overrides);
    for (size_t i = 0; i < edits->tier_count; i++) {
        bytes += wp_ref_bytes(edits->tiers[i]);
    }
    mesh->space.footprint = (wp_footprint){bytes, bytes};
    wp_footprint_add(&mesh->space.footprint, wp_ref_footprint(mesh->base));
    wp_footprint_add(&mesh->space.footprint, wp_ref_footprint(mesh->detail_mesh));
    if (mesh->uncarved != mesh->base) {
        wp_footprint_add(&mesh->space.footprint, wp_ref_footprint(mesh->uncarved));
    }
    if (mesh->uneroded) {
        wp_footprint_add(&mesh->space.footprint, wp_space_footprint(&mesh->uneroded->space));
    }
}
