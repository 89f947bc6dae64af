#include "navmesh/navmesh.h"

#include "base/assert.h"
#include "geometry/rounding.h"

wp_navmesh *wp_navmesh_allocate(const wp_space_methods *methods, const wp_lattice *lattice,
                                wp_box bounds)
{
    wp_navmesh *mesh = wp_space_create(sizeof *mesh, methods);
    if (mesh) {
        mesh->lattice = *lattice;
        mesh->bounds = bounds;
    }
    return mesh;
}

wp_navmesh *wp_navmesh_create_like(const wp_navmesh *old)
{
    wp_navmesh *mesh = wp_navmesh_allocate(old->space.methods, &old->lattice, old->bounds);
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
    WP_ASSERT(!mesh->is_patched && count >= 3);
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
            .reflex = WP_NONE,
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

bool wp_half_edge_points_into(const wp_navmesh *mesh, const wp_half_edge *half_edge,
                              wp_fixed_point vector)
{
    wp_fixed_point right = wp_half_edge_vector(mesh, half_edge);
    wp_fixed_point left = wp_vector(half_edge->at, wp_half_edge_at(mesh, half_edge->previous)->at);
    wp_int128 turn = wp_cross(right, vector);
    return turn == 0 ? wp_dot(right, vector) > 0 : turn > 0 && wp_cross(vector, left) > 0;
}

bool wp_navmesh_find_reflex_vertex(const wp_navmesh *mesh, uint32_t first, wp_reflex_vertex *reflex)
{
    const wp_half_edge *edge = wp_half_edge_at(mesh, first);
    wp_fixed_point first_wall = wp_half_edge_vector(mesh, edge);
    *reflex = (wp_reflex_vertex){.at = edge->at, .first_half_edge = first, .last_half_edge = first};
    bool is_winding = false;
    for (uint32_t half_edge = wp_fan_next(mesh, first, first); half_edge != WP_NONE;
         half_edge = wp_fan_next(mesh, half_edge, first)) {
        is_winding |= wp_half_edge_points_into(mesh, wp_half_edge_at(mesh, half_edge), first_wall);
        reflex->last_half_edge = half_edge;
    }
    if (is_winding || edge->twin != WP_NONE) {
        return is_winding;
    }
    const wp_half_edge *last_wall =
        wp_half_edge_at(mesh, wp_half_edge_at(mesh, reflex->last_half_edge)->previous);
    reflex->first_wall = first_wall;
    reflex->last_wall = wp_vector(edge->at, last_wall->at);
    wp_int128 turn = wp_cross(reflex->first_wall, reflex->last_wall);
    /* The tip of a wall with no thickness is a reflex vertex too. */
    return turn < 0 || (turn == 0 && wp_dot(reflex->first_wall, reflex->last_wall) > 0);
}

void wp_navmesh_count_memory(wp_navmesh *mesh)
{
    const wp_navmesh_edits *edits = &mesh->edits;
    size_t bytes = wp_blocks_footprint(&edits->half_edges.pages).whole_bytes +
                   wp_blocks_footprint(&edits->polygons.pages).whole_bytes +
                   wp_blocks_footprint(&edits->reflex_vertices.pages).whole_bytes +
                   wp_ref_bytes(edits->aliases) + wp_ref_bytes(edits->dead_end_overrides) +
                   wp_box_forest_footprint(&edits->tiers).whole_bytes;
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

uint32_t wp_fan_first(const wp_navmesh *mesh, uint32_t half_edge)
{
    for (uint32_t start = half_edge; wp_half_edge_at(mesh, half_edge)->twin != WP_NONE;) {
        half_edge = wp_half_edge_at(mesh, wp_half_edge_at(mesh, half_edge)->twin)->next;
        if (half_edge == start) {
            break;
        }
    }
    return half_edge;
}

/* A baked floor stops short of its walls. The allowance covers that gap, even in a nook. */
double wp_navmesh_allowance(const wp_space *space, wp_point point)
{
    const wp_navmesh *mesh = (const wp_navmesh *)space->ground;
    double skins = mesh->detail_mesh ? 2 * mesh->detail_mesh->agent.skin : 0;
    return wp_rounding_allowance(&mesh->bounds, point) + skins;
}

uint32_t wp_fan_last_wall(const wp_navmesh *mesh, uint32_t first)
{
    uint32_t last = first;
    for (uint32_t i = first; i != WP_NONE; i = wp_fan_next(mesh, i, first)) {
        last = i;
    }
    return wp_half_edge_at(mesh, last)->previous;
}
