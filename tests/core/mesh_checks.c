#include "mesh_checks.h"

#include "harness.h"
#include "mesh/locate.h"
#include "mesh/lookup.h"

#define CHECK(condition) REQUIRE(condition, "seed %llu: %s", (unsigned long long)seed, #condition)

/* A vertex is a corner if the angles of the polygons around it, from wall to wall, exceed half a
 * turn. */
static void check_corner(const wp_mesh *mesh, uint32_t index, uint64_t seed)
{
    const wp_side *own = wp_side_at(mesh, index);
    uint32_t first = wp_fan_first(mesh, index);
    uint32_t last = first;
    double angle = 0;
    for (uint32_t i = first; i != WP_NONE; i = wp_fan_next(mesh, i, first)) {
        const wp_side *side = wp_side_at(mesh, last = i);
        wp_spot out = wp_way(side->at, wp_side_end(mesh, side));
        wp_spot back = wp_way(side->at, wp_side_at(mesh, side->previous)->at);
        angle += atan2((double)wp_cross(out, back), (double)wp_dot(out, back));
        CHECK(mesh->base || side->vertex == own->vertex);
        CHECK(side->corner == own->corner);
    }
    bool has_walls = wp_side_at(mesh, first)->twin == WP_NONE;
    if (own->corner == WP_NONE) {
        CHECK(angle < (has_walls ? M_PI : 2 * M_PI) + 1e-12);
        return;
    }
    const wp_corner *corner = wp_corner_at(mesh, own->corner);
    CHECK(angle > M_PI - 1e-12 && wp_spots_equal(corner->at, own->at));
    CHECK(wp_corner_is_winding(corner) ? angle > 2 * M_PI - 1e-12 : angle < 2 * M_PI + 1e-12);
    CHECK(has_walls ? corner->first_side == first && corner->last_side == last
                    : wp_corner_is_winding(corner));
}

static void check_side(const wp_mesh *mesh, uint32_t index, uint64_t seed)
{
    const wp_side *side = wp_side_at(mesh, index);
    const wp_side *next = wp_side_at(mesh, side->next);
    CHECK(next->previous == index && next->polygon == side->polygon);
    CHECK(wp_is_convex(side->at, next->at, wp_side_end(mesh, next)));
    CHECK(mesh->base || wp_spots_equal(mesh->vertices.items[side->vertex], side->at));
    if (side->twin == WP_NONE) {
        CHECK(side->span == 0);
    } else {
        const wp_side *twin = wp_side_at(mesh, side->twin);
        CHECK(twin->twin == index && wp_spots_equal(twin->at, next->at));
        CHECK(wp_polygon_component(mesh, twin->polygon) ==
              wp_polygon_component(mesh, side->polygon));
    }
    check_corner(mesh, index, seed);
}

void check_mesh(const wp_mesh *mesh, uint64_t seed)
{
    wp_keyed_list found = {0};
    REQUIRE_OK(
        wp_mesh_find_within(mesh, &(wp_box){{-1e13, -1e13}, {1e13, 1e13}}, SIZE_MAX, &found));
    CHECK(found.count == wp_mesh_polygon_count(mesh));
    wp_keyed_make_set(&found);
    CHECK(found.count == wp_mesh_polygon_count(mesh));
    double area = 0;
    for (size_t place = 0; place < found.count; place++) {
        uint32_t polygon = wp_set_member(&found, place);
        const wp_polygon *own = wp_polygon_at(mesh, polygon);
        CHECK(own->side_count >= 3 && own->side_count <= mesh->most_sides);
        wp_point first = wp_spot_point(wp_side_at(mesh, own->first_side)->at);
        WP_SIDES_EACH (i, mesh, polygon) {
            const wp_side *side = wp_side_at(mesh, i);
            CHECK(side->polygon == polygon);
            check_side(mesh, i, seed);
            area += wp_twice_area(first, wp_spot_point(side->at),
                                  wp_spot_point(wp_side_end(mesh, side))) /
                    2;
        }
    }
    CHECK(fabs(area - mesh->area / mesh->lattice.step / mesh->lattice.step) <= 1e-9 * area + 1e9);
    WP_ARRAY_FREE(&found);
}

uint64_t mesh_fingerprint(const wp_mesh *mesh)
{
    uint64_t hash = 0;
    for (uint32_t polygon = 0; polygon < wp_mesh_polygon_span(mesh); polygon++) {
        hash += wp_polygon_component(mesh, polygon) + wp_polygon_at(mesh, polygon)->terrain;
        WP_SIDES_EACH (i, mesh, polygon) {
            const wp_side *side = wp_side_at(mesh, i);
            hash = wp_spot_key(side->at, hash + side->twin + side->span);
            if (side->corner != WP_NONE) {
                hash =
                    wp_spot_key(wp_corner_at(mesh, side->corner)->first_wall, hash + side->corner);
            }
        }
    }
    return hash;
}
