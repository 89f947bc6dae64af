/* The mesh space: convex polygons on a lattice, joined along whole sides.
 *
 * Two polygons are joined only where their sides say so. Queries get from one to the next by those
 * joins and never by coordinates, so areas that touch at a point stay apart and floors may
 * overlap. Corners may be straight. */
#pragma once

#include "geometry/box_tree.h"
#include "geometry/outline.h"
#include "search/space.h"

#define WP_NONE UINT32_MAX

/* One side of a polygon, which lies on its left, with the vertex where it starts. */
typedef struct wp_side {
    wp_spot at;
    uint32_t next;
    uint32_t twin; /* the same side as the neighbour has it; WP_NONE for a wall */
    /* The ranks of the polygons that a shortest path across this side can end in: `span` of them
     * from `first_rank`, wrapping around. See pockets.h. */
    uint32_t first_rank;
    uint32_t span;
    uint32_t corner; /* WP_NONE unless a wall juts out at the vertex */
    uint32_t polygon;
    uint32_t previous;
    uint32_t vertex;
} wp_side;

typedef struct wp_polygon {
    uint32_t first_side; /* they lie together */
    uint32_t side_count;
    uint32_t component;
    uint32_t rank;
    wp_terrain terrain;
} wp_polygon;

/* A vertex where the walkable angle is over 180 degrees: the only kind that a shortest path turns
 * at. That angle runs counter-clockwise from one wall to the other. */
typedef struct wp_corner {
    wp_spot at;
    wp_spot first_wall; /* the way along it, from the corner */
    wp_spot last_wall;
    uint32_t first_side; /* the sides that start at it, in the polygons beside those walls */
    uint32_t last_side;
} wp_corner;

typedef struct wp_mesh {
    wp_space space;
    wp_lattice lattice;
    wp_box bounds; /* the map's */
    wp_spots vertices;
    WP_ARRAY(wp_side) sides;
    WP_ARRAY(wp_polygon) polygons;

    /* Derived from those. */
    WP_ARRAY(wp_corner) corners;
    WP_ARRAY(double) component_areas;
    double area;
    size_t most_sides; /* of one polygon */
    wp_box_tree polygon_tree;
    wp_outline walls; /* the map's, before any radius moved them */
    wp_box_tree wall_tree;
} wp_mesh;

/* A spot, and a polygon that holds it. */
typedef struct wp_place {
    wp_spot at;
    uint32_t polygon;
} wp_place;

#define WP_SIDES_EACH(side, mesh, polygon)                                                         \
    for (uint32_t(side) = (mesh)->polygons.items[polygon].first_side,                              \
        side##_end = (side) + (mesh)->polygons.items[polygon].side_count;                          \
         (side) < side##_end; (side)++)

static inline const wp_side *wp_side_at(const wp_mesh *mesh, uint32_t side)
{
    return &mesh->sides.items[side];
}

static inline wp_spot wp_side_end(const wp_mesh *mesh, const wp_side *side)
{
    return mesh->sides.items[side->next].at;
}

static inline size_t wp_mesh_polygon_count(const wp_mesh *mesh)
{
    return mesh->polygons.count;
}

static inline wp_place wp_place_of(const wp_location *location)
{
    return (wp_place){location->spot, location->index};
}

/* To make one: create it, add its vertices and polygons, join their sides, and complete it.
 * Release it as a space at any point. NULL when memory runs out. */
wp_mesh *wp_mesh_create(const wp_lattice *lattice, wp_box bounds);

/* The vertices are counter-clockwise and convex. All its sides start as walls. */
wp_status wp_mesh_add_polygon(wp_mesh *mesh, const uint32_t *vertices, size_t count,
                              wp_terrain terrain);

/* Derives the rest. If `walls` is empty, the mesh's own are put there, as rings. */
wp_status wp_mesh_complete(wp_mesh *mesh);

/* The mean of its vertices, in steps. */
wp_point wp_polygon_centre(const wp_mesh *mesh, uint32_t polygon);

/* A wp_box_of_item, whose context is a mesh. */
wp_box wp_polygon_box(const void *mesh, size_t polygon);
