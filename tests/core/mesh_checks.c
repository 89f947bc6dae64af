#include "mesh_checks.h"

#include "harness.h"
#include "navmesh/poly_bvh.h"
#include "navmesh/validate.h"

#define CHECK(condition) REQUIRE(condition, "seed %llu: %s", (unsigned long long)seed, #condition)

void check_mesh(const wp_navmesh *mesh, uint64_t seed)
{
    wp_keyed_list found = {0};
    REQUIRE_OK(
        wp_navmesh_find_within(mesh, &(wp_box){{-1e13, -1e13}, {1e13, 1e13}}, SIZE_MAX, &found));
    CHECK(found.count == wp_navmesh_polygon_count(mesh));
    wp_keyed_make_set(&found);
    CHECK(found.count == wp_navmesh_polygon_count(mesh));
    for (size_t i = 0; i < found.count; i++) {
        CHECK(wp_polygon_at(mesh, wp_set_member(&found, i))->half_edge_count > 0);
    }
    const char *fault = wp_navmesh_find_fault(mesh);
    REQUIRE(!fault, "seed %llu: %s", (unsigned long long)seed, fault);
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
            if (half_edge->reflex != WP_NONE) {
                hash = wp_fixed_hash(wp_reflex_vertex_at(mesh, half_edge->reflex)->first_wall,
                                     hash + half_edge->reflex);
            }
        }
    }
    return hash;
}
