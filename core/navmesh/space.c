#include "navmesh/space.h"

#include "navmesh/build/pack.h"
#include "navmesh/poly_bvh.h"
#include "navmesh/query/floors.h"
#include "navmesh/query/locate.h"
#include "navmesh/query/pinch.h"
#include "navmesh/query/raycast.h"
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
                                        : wp_corridor_astar_start(mesh, search);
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

static wp_status list_nearby(const wp_space *space, const wp_location *location, double distance,
                             wp_keyed_list *polygons)
{
    const wp_navmesh *mesh = (const wp_navmesh *)space;
    wp_point at = wp_fixed_to_point(location->fixed_point);
    wp_box box = wp_box_grown((wp_box){at, at}, distance / mesh->lattice.step);
    return wp_navmesh_find_within(mesh, &box, SIZE_MAX, polygons);
}

static void destroy(wp_space *space)
{
    wp_navmesh *mesh = (wp_navmesh *)space;
    WP_ARRAY_FREE(&mesh->vertices);
    WP_ARRAY_FREE(&mesh->half_edges);
    WP_ARRAY_FREE(&mesh->polygons);
    WP_ARRAY_FREE(&mesh->reflex_vertices);
    WP_ARRAY_FREE(&mesh->component_areas);
    wp_box_tree_free(&mesh->polygon_tree);
    WP_ARRAY_FREE(&mesh->terrains);
    wp_ref_release(mesh->detail_mesh);
    wp_navmesh_release(mesh->uncarved);
    wp_navmesh_release(mesh->uneroded);
    wp_navmesh_release(mesh->base);
    wp_cow_array_destroy(&mesh->edits.half_edges);
    wp_cow_array_destroy(&mesh->edits.polygons);
    wp_cow_array_destroy(&mesh->edits.reflex_vertices);
    wp_ref_release(mesh->edits.aliases);
    wp_ref_release(mesh->edits.dead_end_overrides);
    wp_box_forest_truncate(&mesh->edits.tiers, 0);
}

wp_navmesh *wp_navmesh_create(const wp_lattice *lattice, wp_box bounds)
{
    static const wp_surface_methods surface = {.clearance = clearance,
                                               .raycast = raycast,
                                               .slide = slide,
                                               .sample = wp_navmesh_sample,
                                               .smooth = wp_navmesh_smooth,
                                               .list_nearby = list_nearby};
    static const wp_space_methods methods = {.type = WP_TYPE_NAVMESH,
                                             .locate = locate,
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
                                             .surface = &surface};
    return wp_navmesh_allocate(&methods, lattice, bounds);
}
