#include "navmesh/build/pack.h"

#include "base/assert.h"
#include "navmesh/dead_ends.h"
#include "navmesh/validate.h"

static wp_status add_reflex_vertex_at(wp_navmesh *mesh, uint32_t first)
{
    wp_reflex_vertex reflex;
    if (wp_navmesh_find_reflex_vertex(mesh, first, &reflex)) {
        for (uint32_t half_edge = first; half_edge != WP_NONE;
             half_edge = wp_fan_next(mesh, half_edge, first)) {
            mesh->half_edges.items[half_edge].reflex = (uint32_t)mesh->reflex_vertices.count;
        }
        WP_TRY_ALLOC(WP_PUSH(&mesh->reflex_vertices, reflex));
        mesh->has_forks |= wp_half_edge_starts_at_fork(mesh, wp_half_edge_at(mesh, first));
    }
    return WP_OK;
}

static wp_status find_reflex_vertices(wp_navmesh *mesh)
{
    const wp_half_edge *half_edges = mesh->half_edges.items;
    for (uint32_t i = 0; i < mesh->half_edges.count; i++) {
        if (half_edges[i].twin == WP_NONE) {
            WP_TRY(add_reflex_vertex_at(mesh, i));
        }
    }
    /* A fan with no wall may wind too. Each such fan is tested from the polygon that lies to the
     * east of its vertex. */
    for (uint32_t i = 0; i < mesh->half_edges.count; i++) {
        if (half_edges[i].twin != WP_NONE && half_edges[i].reflex == WP_NONE &&
            wp_half_edge_points_into(mesh, &half_edges[i], (wp_fixed_point){1, 0})) {
            WP_TRY(add_reflex_vertex_at(mesh, i));
        }
    }
    return WP_OK;
}

wp_status wp_navmesh_complete(wp_navmesh *mesh)
{
    WP_ASSERT(!mesh->is_patched && mesh->reflex_vertices.count == 0);
    WP_TRY(find_reflex_vertices(mesh));
    WP_TRY(wp_navmesh_find_dead_ends(mesh));
    WP_TRY(wp_box_tree_create(&mesh->polygon_tree, mesh->polygons.count, wp_polygon_box, mesh));
    wp_ref_add_bytes(mesh, WP_ARRAY_BYTES(&mesh->vertices) + WP_ARRAY_BYTES(&mesh->half_edges) +
                               WP_ARRAY_BYTES(&mesh->polygons) +
                               WP_ARRAY_BYTES(&mesh->reflex_vertices) +
                               WP_ARRAY_BYTES(&mesh->component_areas) +
                               wp_box_tree_held_bytes(&mesh->polygon_tree));
    wp_navmesh_count_memory(mesh);
    wp_navmesh_validate(mesh);
    return WP_OK;
}

/* The indices that a half-edge and its vertex get in the packed mesh. */
typedef struct renaming {
    uint32_t half_edge;
    uint32_t vertex; /* counted from 1 */
} renaming;

typedef struct packing {
    const wp_navmesh *old;
    wp_navmesh *mesh;
    renaming *names;
    uint32_t *ring;
} packing;

static wp_status name_vertex(packing *p, uint32_t half_edge)
{
    WP_TRY_ALLOC(WP_PUSH(&p->mesh->vertices, wp_half_edge_at(p->old, half_edge)->at));
    uint32_t first = wp_fan_first(p->old, half_edge);
    for (half_edge = first; half_edge != WP_NONE;
         half_edge = wp_fan_next(p->old, half_edge, first)) {
        p->names[half_edge].vertex = (uint32_t)p->mesh->vertices.count;
    }
    return WP_OK;
}

static wp_status copy_polygon(packing *p, uint32_t index)
{
    const wp_polygon *polygon = wp_polygon_at(p->old, index);
    uint32_t count = 0;
    WP_HALF_EDGES_EACH(i, p->old, index)
    {
        if (p->names[i].vertex == 0) {
            WP_TRY(name_vertex(p, i));
        }
        p->names[i].half_edge = (uint32_t)p->mesh->half_edges.count + count;
        p->ring[count++] = p->names[i].vertex - 1;
    }
    WP_TRY(wp_navmesh_add_polygon(p->mesh, p->ring, count, polygon->terrain));
    WP_LAST(&p->mesh->polygons).origin = polygon->origin;
    return WP_OK;
}

static wp_status pack(packing *p)
{
    WP_TRY_ALLOC(p->mesh && p->names && p->ring);
    size_t span = wp_navmesh_polygon_span(p->old);
    for (uint32_t polygon = 0; polygon < span; polygon++) {
        if (wp_polygon_at(p->old, polygon)->half_edge_count > 0) {
            WP_TRY(copy_polygon(p, polygon));
        }
    }
    for (uint32_t polygon = 0; polygon < span; polygon++) {
        WP_HALF_EDGES_EACH(i, p->old, polygon)
        {
            uint32_t twin = wp_half_edge_at(p->old, i)->twin;
            p->mesh->half_edges.items[p->names[i].half_edge].twin =
                twin == WP_NONE ? WP_NONE : p->names[twin].half_edge;
        }
    }
    p->mesh->uneroded = wp_ref_retain(p->old->uneroded);
    return wp_navmesh_complete(p->mesh);
}

wp_status wp_navmesh_pack(wp_navmesh **packed, const wp_navmesh *mesh)
{
    packing p = {mesh, wp_navmesh_create_like(mesh),
                 wp_allocate_zeroed(wp_navmesh_half_edge_span(mesh), sizeof(renaming)),
                 wp_allocate(mesh->most_half_edges, sizeof(uint32_t))};
    wp_status status = pack(&p);
    wp_free(p.names);
    wp_free(p.ring);
    return wp_navmesh_deliver(packed, p.mesh, status);
}
