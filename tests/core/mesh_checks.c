#include "mesh_checks.h"

#include "harness.h"
#include "navmesh/poly_bvh.h"
#include "navmesh/query/locate.h"

#define CHECK(condition) REQUIRE(condition, "seed %llu: %s", (unsigned long long)seed, #condition)

/* A vertex is a corner if the angles of the polygons around it, from wall to wall, exceed half a
 * turn. */
static void check_corner(const wp_navmesh *mesh, uint32_t index, uint64_t seed)
{
    const wp_half_edge *own = wp_half_edge_at(mesh, index);
    uint32_t first = wp_fan_first(mesh, index);
    uint32_t last = first;
    double angle = 0;
    for (uint32_t i = first; i != WP_NONE; i = wp_fan_next(mesh, i, first)) {
        const wp_half_edge *half_edge = wp_half_edge_at(mesh, last = i);
        wp_fixed_point out = wp_way(half_edge->at, wp_half_edge_end(mesh, half_edge));
        wp_fixed_point back = wp_way(half_edge->at, wp_half_edge_at(mesh, half_edge->previous)->at);
        angle += atan2((double)wp_cross(out, back), (double)wp_dot(out, back));
        CHECK(mesh->base || half_edge->vertex == own->vertex);
        CHECK(half_edge->corner == own->corner);
    }
    bool has_walls = wp_half_edge_at(mesh, first)->twin == WP_NONE;
    if (own->corner == WP_NONE) {
        CHECK(angle < (has_walls ? M_PI : 2 * M_PI) + 1e-12);
        return;
    }
    const wp_reflex_vertex *corner = wp_reflex_vertex_at(mesh, own->corner);
    CHECK(angle > M_PI - 1e-12 && wp_fixed_equal(corner->at, own->at));
    CHECK(wp_reflex_vertex_is_winding(corner) ? angle > 2 * M_PI - 1e-12
                                              : angle < 2 * M_PI + 1e-12);
    CHECK(has_walls ? corner->first_half_edge == first && corner->last_half_edge == last
                    : wp_reflex_vertex_is_winding(corner));
}

static void check_half_edge(const wp_navmesh *mesh, uint32_t index, uint64_t seed)
{
    const wp_half_edge *half_edge = wp_half_edge_at(mesh, index);
    const wp_half_edge *next = wp_half_edge_at(mesh, half_edge->next);
    CHECK(next->previous == index && next->polygon == half_edge->polygon);
    CHECK(wp_is_convex(half_edge->at, next->at, wp_half_edge_end(mesh, next)));
    CHECK(mesh->base || wp_fixed_equal(mesh->vertices.items[half_edge->vertex], half_edge->at));
    if (half_edge->twin == WP_NONE) {
        CHECK(half_edge->span == 0);
    } else {
        const wp_half_edge *twin = wp_half_edge_at(mesh, half_edge->twin);
        CHECK(twin->twin == index && wp_fixed_equal(twin->at, next->at));
        CHECK(wp_polygon_component(mesh, twin->polygon) ==
              wp_polygon_component(mesh, half_edge->polygon));
    }
    check_corner(mesh, index, seed);
}

void check_mesh(const wp_navmesh *mesh, uint64_t seed)
{
    wp_keyed_list found = {0};
    REQUIRE_OK(
        wp_navmesh_find_within(mesh, &(wp_box){{-1e13, -1e13}, {1e13, 1e13}}, SIZE_MAX, &found));
    CHECK(found.count == wp_navmesh_polygon_count(mesh));
    wp_keyed_make_set(&found);
    CHECK(found.count == wp_navmesh_polygon_count(mesh));
    double area = 0;
    for (size_t place = 0; place < found.count; place++) {
        uint32_t polygon = wp_set_member(&found, place);
        const wp_polygon *own = wp_polygon_at(mesh, polygon);
        CHECK(own->half_edge_count >= 3 && own->half_edge_count <= mesh->most_half_edges);
        wp_point first = wp_fixed_to_point(wp_half_edge_at(mesh, own->first_half_edge)->at);
        WP_HALF_EDGES_EACH(i, mesh, polygon)
        {
            const wp_half_edge *half_edge = wp_half_edge_at(mesh, i);
            CHECK(half_edge->polygon == polygon);
            check_half_edge(mesh, i, seed);
            area += wp_twice_area(first, wp_fixed_to_point(half_edge->at),
                                  wp_fixed_to_point(wp_half_edge_end(mesh, half_edge))) /
                    2;
        }
    }
    CHECK(fabs(area - mesh->area / mesh->lattice.step / mesh->lattice.step) <= 1e-9 * area + 1e9);
    WP_ARRAY_FREE(&found);
}

uint64_t mesh_fingerprint(const wp_navmesh *mesh)
{
    uint64_t hash = 0;
    for (uint32_t polygon = 0; polygon < wp_navmesh_polygon_span(mesh); polygon++) {
        hash += wp_polygon_component(mesh, polygon) + wp_polygon_at(mesh, polygon)->terrain;
        WP_HALF_EDGES_EACH(i, mesh, polygon)
        {
            const wp_half_edge *half_edge = wp_half_edge_at(mesh, i);
            hash = wp_fixed_hash(half_edge->at, hash + half_edge->twin + half_edge->span);
            if (half_edge->corner != WP_NONE) {
                hash = wp_fixed_hash(wp_reflex_vertex_at(mesh, half_edge->corner)->first_wall,
                                     hash + half_edge->corner);
            }
        }
    }
    return hash;
}
