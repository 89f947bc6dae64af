#include "mesh/mesh.h"

#include "mesh/locate.h"
#include "mesh/pinch.h"
#include "mesh/pockets.h"
#include "mesh/polyanya.h"
#include "mesh/portals.h"
#include "mesh/sample.h"
#include "mesh/slide.h"
#include "mesh/waypoints.h"

static wp_status choose(const wp_path_options *options, wp_algorithm *algorithm)
{
    bool uniform = options->movement.prices.uniform;
    bool plain = options->weight == 1 && (options->heuristic == WP_HEURISTIC_TIGHTEST ||
                                          options->heuristic == WP_HEURISTIC_EUCLIDEAN);
    *algorithm = options->algorithm;
    if (*algorithm == WP_ALGORITHM_AUTO) {
        *algorithm = uniform && plain ? WP_ALGORITHM_POLYANYA : WP_ALGORITHM_ASTAR;
    }
    return *algorithm == WP_ALGORITHM_POLYANYA && !uniform ? WP_NEEDS_UNIFORM_COST : WP_OK;
}

static wp_status start(const wp_space *space, wp_search *search)
{
    const wp_mesh *mesh = (const wp_mesh *)space;
    wp_mesh_face_ends(mesh, search);
    return search->algorithm == WP_ALGORITHM_POLYANYA ? wp_polyanya_start(mesh, search)
                                                      : wp_portals_start(mesh, search);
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
    wp_outline_free(&mesh->walls);
    wp_box_tree_free(&mesh->wall_tree);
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
                                             .choose = choose,
                                             .start = start,
                                             .destroy = destroy,
                                             .surface = &surface};
    wp_mesh *mesh = wp_space_create(sizeof *mesh, &methods);
    if (mesh) {
        mesh->lattice = *lattice;
        mesh->bounds = bounds;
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
    double count = mesh->polygons.items[polygon].side_count;
    return (wp_point){(double)sum.x / count, (double)sum.y / count};
}

wp_box wp_polygon_box(const void *mesh, size_t polygon)
{
    wp_box box = WP_EMPTY_BOX;
    WP_SIDES_EACH (i, (const wp_mesh *)mesh, polygon) {
        box = wp_box_with(box, wp_spot_point(wp_side_at(mesh, i)->at));
    }
    return box;
}

/* The wall that leaves the vertex where `wall` ends, on the same walkable side. */
static uint32_t next_wall(const wp_mesh *mesh, uint32_t wall)
{
    uint32_t side = wp_side_at(mesh, wall)->next;
    while (wp_side_at(mesh, side)->twin != WP_NONE) {
        side = wp_side_at(mesh, wp_side_at(mesh, side)->twin)->next;
    }
    return side;
}

static wp_status add_corner_after(wp_mesh *mesh, uint32_t wall)
{
    wp_side *sides = mesh->sides.items;
    uint32_t leaving = next_wall(mesh, wall);
    wp_spot at = sides[leaving].at;
    wp_corner corner = {.at = at,
                        .first_wall = wp_way(at, wp_side_end(mesh, &sides[leaving])),
                        .last_wall = wp_way(at, sides[wall].at),
                        .first_side = leaving,
                        .last_side = sides[wall].next};
    wp_int128 turn = wp_cross(corner.first_wall, corner.last_wall);
    /* The tip of a wall with no thickness is a corner too. */
    if (turn > 0 || (turn == 0 && wp_dot(corner.first_wall, corner.last_wall) < 0)) {
        return WP_OK;
    }
    for (uint32_t side = leaving; side != WP_NONE; side = sides[sides[side].previous].twin) {
        sides[side].corner = (uint32_t)mesh->corners.count;
    }
    return WP_PUSH(&mesh->corners, corner) ? WP_OK : WP_NO_MEMORY;
}

static wp_status follow_walls(wp_mesh *mesh, bool *is_followed, wp_spots *ring)
{
    bool keeps_walls = mesh->walls.segments.count == 0;
    for (uint32_t first = 0; first < mesh->sides.count; first++) {
        ring->count = 0;
        for (uint32_t wall = first; wp_side_at(mesh, wall)->twin == WP_NONE && !is_followed[wall];
             wall = next_wall(mesh, wall)) {
            is_followed[wall] = true;
            WP_TRY(add_corner_after(mesh, wall));
            WP_NEED(WP_PUSH(ring, wp_side_at(mesh, wall)->at));
        }
        if (keeps_walls && ring->count > 0) {
            WP_TRY(wp_outline_add_ring(&mesh->walls, ring->items, ring->count, 0));
        }
    }
    return WP_OK;
}

wp_status wp_mesh_complete(wp_mesh *mesh)
{
    bool *is_followed = wp_allocate_zeroed(mesh->sides.count, sizeof *is_followed);
    wp_spots ring = {0};
    wp_status status = is_followed ? follow_walls(mesh, is_followed, &ring) : WP_NO_MEMORY;
    wp_free(is_followed);
    WP_ARRAY_FREE(&ring);
    WP_TRY(status);
    WP_TRY(wp_mesh_find_pockets(mesh));
    WP_TRY(wp_box_tree_create(&mesh->polygon_tree, mesh->polygons.count, wp_polygon_box, mesh));
    WP_TRY(wp_box_tree_create(&mesh->wall_tree, mesh->walls.segments.count, wp_segment_box,
                              &mesh->walls));
    wp_shared_add_bytes(mesh, WP_ARRAY_BYTES(&mesh->vertices) + WP_ARRAY_BYTES(&mesh->sides) +
                                  WP_ARRAY_BYTES(&mesh->polygons) + WP_ARRAY_BYTES(&mesh->corners) +
                                  WP_ARRAY_BYTES(&mesh->walls.segments) +
                                  wp_box_tree_held_bytes(&mesh->polygon_tree) +
                                  wp_box_tree_held_bytes(&mesh->wall_tree));
    return WP_OK;
}
