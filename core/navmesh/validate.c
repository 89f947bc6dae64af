#include "navmesh/validate.h"

#include "base/assert.h"

enum {
    MOST_VALIDATED_HALF_EDGES = 4096
};

#define ANGLE_TOLERANCE 1e-12

#define EXPECT(condition)                                                                          \
    do {                                                                                           \
        if (!(condition)) {                                                                        \
            return #condition;                                                                     \
        }                                                                                          \
    } while (0)

/* Picks one half-edge of each fan: the wall that begins it or, in a closed fan, the lowest. */
static bool represents_fan(const wp_navmesh *mesh, uint32_t index)
{
    if (wp_half_edge_at(mesh, index)->twin == WP_NONE) {
        return true;
    }
    uint32_t other = index;
    do {
        other = wp_half_edge_at(mesh, wp_half_edge_at(mesh, other)->previous)->twin;
    } while (other != WP_NONE && other > index);
    return other == index;
}

/* A vertex is reflex if the angles of the polygons around it, from wall to wall, exceed half a
 * turn. */
static const char *find_fan_fault(const wp_navmesh *mesh, uint32_t first)
{
    const wp_half_edge *start = wp_half_edge_at(mesh, first);
    uint32_t last = first;
    double angle = 0;
    for (uint32_t i = first; i != WP_NONE; i = wp_fan_next(mesh, i, first)) {
        const wp_half_edge *half_edge = wp_half_edge_at(mesh, i);
        wp_fixed_point out = wp_half_edge_vector(mesh, half_edge);
        wp_fixed_point back =
            wp_vector(half_edge->at, wp_half_edge_at(mesh, half_edge->previous)->at);
        angle += atan2((double)wp_cross(out, back), (double)wp_dot(out, back));
        last = i;
        EXPECT(mesh->is_patched || half_edge->vertex == start->vertex);
        EXPECT(half_edge->reflex == start->reflex);
    }
    bool has_walls = start->twin == WP_NONE;
    if (start->reflex == WP_NONE) {
        return angle < (has_walls ? M_PI : 2 * M_PI) + ANGLE_TOLERANCE
                   ? NULL
                   : "a reflex vertex is listed";
    }
    const wp_reflex_vertex *reflex = wp_reflex_vertex_at(mesh, start->reflex);
    bool is_winding = wp_reflex_vertex_is_winding(reflex);
    EXPECT(angle > M_PI - ANGLE_TOLERANCE && wp_fixed_equal(reflex->at, start->at));
    EXPECT(is_winding ? angle > 2 * M_PI - ANGLE_TOLERANCE : angle < 2 * M_PI + ANGLE_TOLERANCE);
    EXPECT(has_walls ? reflex->first_half_edge == first && reflex->last_half_edge == last
                     : is_winding);
    return NULL;
}

static const char *find_half_edge_fault(const wp_navmesh *mesh, uint32_t polygon, uint32_t index)
{
    const wp_half_edge *half_edge = wp_half_edge_at(mesh, index);
    const wp_half_edge *next = wp_half_edge_at(mesh, half_edge->next);
    EXPECT(half_edge->polygon == polygon && next->polygon == polygon && next->previous == index);
    EXPECT(wp_is_convex(half_edge->at, next->at, wp_half_edge_end(mesh, next)));
    EXPECT(mesh->is_patched ||
           wp_fixed_equal(mesh->vertices.items[half_edge->vertex], half_edge->at));
    if (half_edge->twin == WP_NONE) {
        EXPECT(half_edge->span == 0);
    } else {
        const wp_half_edge *twin = wp_half_edge_at(mesh, half_edge->twin);
        EXPECT(twin->twin == index && wp_fixed_equal(twin->at, next->at));
        EXPECT(wp_polygon_component(mesh, twin->polygon) == wp_polygon_component(mesh, polygon));
    }
    return represents_fan(mesh, index) ? find_fan_fault(mesh, index) : NULL;
}

const char *wp_navmesh_find_fault(const wp_navmesh *mesh)
{
    size_t polygon_count = 0;
    wp_int128 twice_area = 0;
    for (uint32_t polygon = 0; polygon < wp_navmesh_polygon_span(mesh); polygon++) {
        uint32_t half_edge_count = wp_polygon_at(mesh, polygon)->half_edge_count;
        if (half_edge_count == 0) {
            continue;
        }
        EXPECT(half_edge_count >= 3 && half_edge_count <= mesh->most_half_edges);
        WP_HALF_EDGES_EACH(i, mesh, polygon)
        {
            const char *fault = find_half_edge_fault(mesh, polygon, i);
            if (fault) {
                return fault;
            }
        }
        polygon_count++;
        twice_area += wp_polygon_twice_area(mesh, polygon);
    }
    EXPECT(polygon_count == wp_navmesh_polygon_count(mesh));
    EXPECT(twice_area == mesh->twice_area &&
           mesh->area == wp_lattice_area(&mesh->lattice, twice_area));
    return NULL;
}

void wp_navmesh_validate(const wp_navmesh *mesh)
{
    if (!WP_CHECKS || wp_navmesh_half_edge_span(mesh) > MOST_VALIDATED_HALF_EDGES) {
        return;
    }
    const char *fault = wp_navmesh_find_fault(mesh);
    if (fault) {
        fprintf(stderr, "a mesh fails the check: %s\n", fault);
    }
    WP_ASSERT(!fault);
}
