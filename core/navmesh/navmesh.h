/* The navmesh: convex polygons on an integer lattice, joined along whole edges.
 *
 * Two polygons are joined only where their half-edges are twins. Queries move between polygons by
 * those joins and never by coordinates, so areas that touch at a point stay apart, and floors may
 * overlap. A polygon may have a straight angle at a vertex. A "step" is the lattice's unit of
 * length.
 *
 * A mesh that was built whole lies in dense arrays. An edited mesh is *patched*: it lays
 * copy-on-write pages over the arrays of its base, its indices have gaps, and it has no list of
 * vertices. */
#pragma once

#include "base/containers/cow_array.h"
#include "geometry/box_forest.h"
#include "geometry/polygon/outline.h"
#include "navmesh/detail_mesh.h"
#include "search/components/component_aliases.h"
#include "search/space.h"

#define WP_NONE UINT32_MAX

/* One edge of a polygon, with the vertex where the edge starts. The polygon lies on its left. */
typedef struct wp_half_edge {
    wp_fixed_point at;
    uint32_t next;
    uint32_t twin; /* the neighbour's half of the edge; WP_NONE for a wall */
    /* A shortest path across this edge can end only in `span` polygons, whose DFS orders start at
     * `first_dfs_order` and wrap around. See dead_ends.h. */
    uint32_t first_dfs_order;
    uint32_t span;
    uint32_t reflex; /* WP_NONE unless it starts at a reflex vertex */
    uint32_t polygon;
    uint32_t previous;
    uint32_t vertex; /* unless the mesh is patched */
} wp_half_edge;

typedef struct wp_polygon {
    uint32_t first_half_edge; /* they are consecutive, unless the mesh is patched */
    uint32_t half_edge_count; /* 0 in a gap */
    uint32_t component;       /* a raw label: read it with wp_polygon_component */
    uint32_t dfs_order;
    uint32_t origin; /* the imported polygon that it is part of, or else 0 */
    uint32_t birth;  /* the stitch that made it, counted from 1 */
    wp_terrain terrain;
} wp_polygon;

/* A vertex where the walkable angle is over 180 degrees. A shortest path turns at no other kind.
 * The angle runs counter-clockwise from the first wall to the last.
 *
 * The vertex is *winding* if the angle is over 360 degrees, as at the centre of a spiral stair. One
 * direction from it may then lie on several floors, so directions cannot tell what its walls hide.
 * Both wall vectors are then zero, and a search looks all around the vertex. */
typedef struct wp_reflex_vertex {
    wp_fixed_point at;
    wp_fixed_point first_wall; /* the vector along the wall, from the vertex */
    wp_fixed_point last_wall;
    uint32_t first_half_edge; /* these start at the vertex, in the polygons beside the walls */
    uint32_t last_half_edge;
} wp_reflex_vertex;

/* How a patched mesh differs from its base. Everything that it points to is shared between
 * versions. */
typedef struct wp_navmesh_edits {
    wp_cow_array half_edges;
    wp_cow_array polygons;
    wp_cow_array reflex_vertices;
    uint32_t stitch_count;
    size_t made_count; /* the polygons that stitches have made and not removed */
    uint32_t label_count;
    const wp_component_aliases *aliases;
    const struct wp_dead_end_overrides *dead_end_overrides; /* see dead_ends.h */
    wp_box_forest tiers;                                    /* see poly_bvh.h */
} wp_navmesh_edits;

typedef struct wp_navmesh {
    wp_space space;
    /* An edit made this mesh. Its arrays are pages in `edits`, laid over those of `base`. */
    bool is_patched;
    wp_lattice lattice;
    wp_box bounds; /* the map's */
    double area;
    wp_int128 twice_area;   /* in square steps */
    size_t most_half_edges; /* no polygon has more */
    bool has_forks;         /* it may stay set after an edit: see wp_half_edge_starts_at_fork */
    /* If a radius has moved the walls, this is the same ground at radius 0. It may be patched. */
    const struct wp_navmesh *uneroded;
    /* A level's heights, and the mesh that its features are carved from, unless that is this
     * mesh. */
    const wp_detail_mesh *detail_mesh;
    const struct wp_navmesh *uncarved;
    WP_ARRAY(wp_terrain) terrains; /* of an imported mesh, each listed once */

    /* These are empty if the mesh is patched. */
    wp_fixed_points vertices;
    WP_ARRAY(wp_half_edge) half_edges;
    WP_ARRAY(wp_polygon) polygons;
    WP_ARRAY(wp_reflex_vertex) reflex_vertices;
    WP_ARRAY(double) component_areas;
    wp_box_tree polygon_tree;

    /* These are empty unless the mesh is patched. */
    const struct wp_navmesh *base;
    wp_navmesh_edits edits;
} wp_navmesh;

#define WP_HALF_EDGES_EACH(half_edge, mesh, polygon)                                               \
    for (uint32_t(half_edge) = wp_polygon_at(mesh, polygon)->first_half_edge,                      \
        half_edge##_left = wp_polygon_at(mesh, polygon)->half_edge_count;                          \
         half_edge##_left > 0;                                                                     \
         half_edge##_left--, (half_edge) = wp_half_edge_at(mesh, half_edge)->next)

/* For inner loops, which are compiled once for each value of `is_patched`. */
WP_INLINE const wp_half_edge *wp_half_edge_in(const wp_navmesh *mesh, bool is_patched,
                                              uint32_t half_edge)
{
    return is_patched ? wp_cow_array_at(&mesh->edits.half_edges, half_edge, sizeof(wp_half_edge))
                      : &mesh->half_edges.items[half_edge];
}

static inline const wp_half_edge *wp_half_edge_at(const wp_navmesh *mesh, uint32_t half_edge)
{
    return wp_half_edge_in(mesh, mesh->is_patched, half_edge);
}

static inline const wp_polygon *wp_polygon_at(const wp_navmesh *mesh, uint32_t polygon)
{
    return mesh->is_patched ? wp_cow_array_at(&mesh->edits.polygons, polygon, sizeof(wp_polygon))
                            : &mesh->polygons.items[polygon];
}

static inline const wp_reflex_vertex *wp_reflex_vertex_at(const wp_navmesh *mesh, uint32_t reflex)
{
    return mesh->is_patched
               ? wp_cow_array_at(&mesh->edits.reflex_vertices, reflex, sizeof(wp_reflex_vertex))
               : &mesh->reflex_vertices.items[reflex];
}

static inline bool wp_reflex_vertex_is_winding(const wp_reflex_vertex *reflex)
{
    return (reflex->first_wall.x | reflex->first_wall.y) == 0;
}

/* Whether the half-edge starts at a fork: a vertex with ground all the way around it. A line from a
 * fork may have a choice of floors, or of the two faces of a wall with no thickness. */
static inline bool wp_half_edge_starts_at_fork(const wp_navmesh *mesh,
                                               const wp_half_edge *half_edge)
{
    if (half_edge->reflex == WP_NONE) {
        return false;
    }
    const wp_reflex_vertex *reflex = wp_reflex_vertex_at(mesh, half_edge->reflex);
    return wp_cross(reflex->first_wall, reflex->last_wall) == 0;
}

static inline wp_poly_point wp_reflex_vertex_poly_point(const wp_navmesh *mesh, uint32_t reflex)
{
    const wp_reflex_vertex *vertex = wp_reflex_vertex_at(mesh, reflex);
    return (wp_poly_point){vertex->at, wp_half_edge_at(mesh, vertex->first_half_edge)->polygon};
}

static inline wp_fixed_point wp_half_edge_end(const wp_navmesh *mesh, const wp_half_edge *half_edge)
{
    return wp_half_edge_at(mesh, half_edge->next)->at;
}

static inline wp_fixed_point wp_half_edge_vector(const wp_navmesh *mesh,
                                                 const wp_half_edge *half_edge)
{
    return wp_vector(half_edge->at, wp_half_edge_end(mesh, half_edge));
}

/* The polygon across an edge; WP_NONE for a wall. */
static inline uint32_t wp_half_edge_beyond(const wp_navmesh *mesh, const wp_half_edge *half_edge)
{
    return half_edge->twin == WP_NONE ? WP_NONE : wp_half_edge_at(mesh, half_edge->twin)->polygon;
}

static inline uint32_t wp_polygon_component(const wp_navmesh *mesh, uint32_t polygon)
{
    uint32_t label = wp_polygon_at(mesh, polygon)->component;
    return mesh->edits.aliases ? wp_component_aliases_find(mesh->edits.aliases, label) : label;
}

static inline size_t wp_navmesh_polygon_count(const wp_navmesh *mesh)
{
    return mesh->is_patched ? mesh->edits.polygons.count : mesh->polygons.count;
}

/* A span is one more than the greatest index. */
static inline size_t wp_navmesh_polygon_span(const wp_navmesh *mesh)
{
    return mesh->is_patched ? mesh->edits.polygons.span : mesh->polygons.count;
}

static inline size_t wp_navmesh_half_edge_span(const wp_navmesh *mesh)
{
    return mesh->is_patched ? mesh->edits.half_edges.span : mesh->half_edges.count;
}

static inline size_t wp_navmesh_reflex_vertex_span(const wp_navmesh *mesh)
{
    return mesh->is_patched ? mesh->edits.reflex_vertices.span : mesh->reflex_vertices.count;
}

/* The number of triangles that the mesh could be cut into, which is seldom less than its number of
 * vertices. */
static inline size_t wp_navmesh_vertex_estimate(const wp_navmesh *mesh)
{
    return (mesh->is_patched ? mesh->edits.half_edges.count : mesh->half_edges.count) -
           2 * wp_navmesh_polygon_count(mesh);
}

/* Accepts NULL. */
static inline void wp_navmesh_release(const wp_navmesh *mesh)
{
    wp_ref_release(mesh);
}

/* As wp_space_deliver. */
static inline wp_status wp_navmesh_deliver(wp_navmesh **result, wp_navmesh *mesh, wp_status status)
{
    if (status == WP_OK) {
        *result = mesh;
    } else {
        wp_navmesh_release(mesh);
    }
    return status;
}

static inline wp_poly_point wp_poly_point_of(const wp_location *location)
{
    return (wp_poly_point){location->fixed_point, location->index};
}

/* For wp_navmesh_create in space.h, which has the table of methods. */
wp_navmesh *wp_navmesh_allocate(const wp_space_methods *methods, const wp_lattice *lattice,
                                wp_box bounds);

/* An empty mesh with the methods, lattice, bounds and heights of `old`. NULL when memory runs out.
 */
wp_navmesh *wp_navmesh_create_like(const wp_navmesh *old);

/* The vertices must be counter-clockwise and convex. Every half-edge starts as a wall. */
wp_status wp_navmesh_add_polygon(wp_navmesh *mesh, const uint32_t *vertices, size_t count,
                                 wp_terrain terrain);

/* Sums the mesh's footprint. Call it once the mesh will change no more. */
void wp_navmesh_count_memory(wp_navmesh *mesh);

/* Whether a vector from the half-edge's start points along it, or strictly into its polygon. */
bool wp_half_edge_points_into(const wp_navmesh *mesh, const wp_half_edge *half_edge,
                              wp_fixed_point vector);

/* Whether the half-edge `first` starts at a reflex vertex, which is then set. `first` must be the
 * first of its fan (see wp_fan_first). */
bool wp_navmesh_find_reflex_vertex(const wp_navmesh *mesh, uint32_t first,
                                   wp_reflex_vertex *reflex);

/* In square steps. */
wp_int128 wp_polygon_twice_area(const wp_navmesh *mesh, uint32_t polygon);

/* The mean of its vertices, in steps. */
wp_point wp_polygon_centre(const wp_navmesh *mesh, uint32_t polygon);

/* A wp_box_of_item, whose context is a mesh. */
wp_box wp_polygon_box(const void *mesh, size_t polygon);

/* A fan is the half-edges that start at one vertex, counter-clockwise. Begin with wp_fan_first, and
 * go on until wp_fan_next returns WP_NONE. */
uint32_t wp_fan_first(const wp_navmesh *mesh, uint32_t half_edge);

static inline uint32_t wp_fan_next(const wp_navmesh *mesh, uint32_t half_edge, uint32_t first)
{
    uint32_t next = wp_half_edge_at(mesh, wp_half_edge_at(mesh, half_edge)->previous)->twin;
    return next == first ? WP_NONE : next;
}

/* Returns how far off the ground a point may be, by rounding, and still be located on it. */
double wp_navmesh_allowance(const wp_space *space, wp_point point);

/* The point at a share of the way along a half-edge, in steps. */
static inline wp_point wp_half_edge_point(const wp_navmesh *mesh, uint32_t half_edge, double share)
{
    const wp_half_edge *edge = wp_half_edge_at(mesh, half_edge);
    return wp_between(wp_fixed_to_point(edge->at), wp_fixed_to_point(wp_half_edge_end(mesh, edge)),
                      share);
}

/* The wall that ends where the wall `first` starts, on the far side of their fan. */
uint32_t wp_fan_last_wall(const wp_navmesh *mesh, uint32_t first);
