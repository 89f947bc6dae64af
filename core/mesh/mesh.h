/* The mesh space: convex polygons on a lattice, joined along whole sides.
 *
 * Two polygons are joined only where their sides say so. Queries get from one to the next by those
 * joins and never by coordinates, so areas that touch at a point stay apart and floors may
 * overlap. Corners may be straight.
 *
 * A mesh that was built whole lies in dense arrays. An edited one is coarse: it amends the arrays
 * of its base, its numbers have gaps, and it has no list of vertices. */
#pragma once

#include "geometry/box_tree.h"
#include "geometry/outline.h"
#include "mesh/amended.h"
#include "mesh/relief.h"
#include "search/aliases.h"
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
    uint32_t vertex; /* unless the mesh is coarse */
} wp_side;

typedef struct wp_polygon {
    uint32_t first_side; /* they lie together, unless the mesh is coarse */
    uint32_t side_count; /* 0 in a gap */
    uint32_t component;  /* as it was labelled: read it with wp_polygon_component */
    uint32_t rank;
    uint32_t origin; /* the polygon of a ready mesh that it is part of; or else 0 */
    uint32_t birth;  /* the stitch that made it, counted from 1 */
    wp_terrain terrain;
} wp_polygon;

/* A vertex where the walkable angle is over 180 degrees: the only kind that a shortest path turns
 * at. That angle runs counter-clockwise from one wall to the other.
 *
 * A corner is *winding* if the angle is over 360 degrees, as at the centre of a spiral stair. One
 * direction from it may then lie on several floors, so directions cannot tell what its walls hide.
 * The ways along both walls are zero, and a search looks all around the corner. */
typedef struct wp_corner {
    wp_spot at;
    wp_spot first_wall; /* the way along it, from the corner */
    wp_spot last_wall;
    uint32_t first_side; /* the sides that start at it, in the polygons beside those walls */
    uint32_t last_side;
} wp_corner;

enum {
    WP_MOST_TIERS = 12
};

/* How a coarse mesh differs from its base. All that it points to is shared. */
typedef struct wp_mesh_edits {
    wp_amended sides;
    wp_amended polygons;
    wp_amended corners;
    uint32_t stitch_count;
    size_t made_count; /* of the polygons that stitches have made, and are still there */
    uint32_t label_count;
    const wp_aliases *aliases;
    const struct wp_breaches *breaches;         /* see pockets.h */
    const struct wp_tier *tiers[WP_MOST_TIERS]; /* see index.h */
    size_t tier_count;
} wp_mesh_edits;

typedef struct wp_mesh {
    wp_space space;
    wp_lattice lattice;
    wp_box bounds; /* the map's */
    double area;
    wp_int128 twice_area; /* in square steps */
    size_t most_sides;    /* no polygon has more */
    bool has_forks;       /* or had, before an edit: see wp_side_starts_at_fork */
    /* If a radius has moved the walls: the same ground without it. It may be coarse. */
    const struct wp_mesh *bare;
    /* A level's heights and, unless this is it, the mesh that its features are carved from. */
    const wp_relief *relief;
    const struct wp_mesh *uncarved;
    WP_ARRAY(wp_terrain) terrains; /* of a ready mesh: each that it has, once */

    /* These are empty if it is coarse. */
    wp_spots vertices;
    WP_ARRAY(wp_side) sides;
    WP_ARRAY(wp_polygon) polygons;
    WP_ARRAY(wp_corner) corners;
    WP_ARRAY(double) component_areas;
    wp_box_tree polygon_tree;

    /* And these if it is not. */
    const struct wp_mesh *base;
    wp_mesh_edits edits;
} wp_mesh;

#define WP_SIDES_EACH(side, mesh, polygon)                                                         \
    for (uint32_t(side) = wp_polygon_at(mesh, polygon)->first_side,                                \
        side##_left = wp_polygon_at(mesh, polygon)->side_count;                                    \
         side##_left > 0; side##_left--, (side) = wp_side_at(mesh, side)->next)

/* For inner loops, which are compiled once for each value of `is_coarse`. */
WP_INLINE const wp_side *wp_side_in(const wp_mesh *mesh, bool is_coarse, uint32_t side)
{
    return is_coarse ? wp_amended_at(&mesh->edits.sides, side, sizeof(wp_side))
                     : &mesh->sides.items[side];
}

static inline const wp_side *wp_side_at(const wp_mesh *mesh, uint32_t side)
{
    return wp_side_in(mesh, mesh->space.is_coarse, side);
}

static inline const wp_polygon *wp_polygon_at(const wp_mesh *mesh, uint32_t polygon)
{
    return mesh->space.is_coarse ? wp_amended_at(&mesh->edits.polygons, polygon, sizeof(wp_polygon))
                                 : &mesh->polygons.items[polygon];
}

static inline const wp_corner *wp_corner_at(const wp_mesh *mesh, uint32_t corner)
{
    return mesh->space.is_coarse ? wp_amended_at(&mesh->edits.corners, corner, sizeof(wp_corner))
                                 : &mesh->corners.items[corner];
}

static inline bool wp_corner_is_winding(const wp_corner *corner)
{
    return (corner->first_wall.x | corner->first_wall.y) == 0;
}

/* Whether the ground goes all the way around the vertex where the side starts, so that a line
 * from it may have a choice of floors, or of the two faces of a wall with no thickness. */
static inline bool wp_side_starts_at_fork(const wp_mesh *mesh, const wp_side *side)
{
    if (side->corner == WP_NONE) {
        return false;
    }
    const wp_corner *corner = wp_corner_at(mesh, side->corner);
    return wp_cross(corner->first_wall, corner->last_wall) == 0;
}

static inline wp_place wp_corner_place(const wp_mesh *mesh, uint32_t corner)
{
    const wp_corner *own = wp_corner_at(mesh, corner);
    return (wp_place){own->at, wp_side_at(mesh, own->first_side)->polygon};
}

static inline wp_spot wp_side_end(const wp_mesh *mesh, const wp_side *side)
{
    return wp_side_at(mesh, side->next)->at;
}

/* The polygon across a side; WP_NONE for a wall. */
static inline uint32_t wp_side_beyond(const wp_mesh *mesh, const wp_side *side)
{
    return side->twin == WP_NONE ? WP_NONE : wp_side_at(mesh, side->twin)->polygon;
}

static inline uint32_t wp_polygon_component(const wp_mesh *mesh, uint32_t polygon)
{
    uint32_t label = wp_polygon_at(mesh, polygon)->component;
    return mesh->edits.aliases ? wp_aliases_find(mesh->edits.aliases, label) : label;
}

static inline size_t wp_mesh_polygon_count(const wp_mesh *mesh)
{
    return mesh->base ? mesh->edits.polygons.count : mesh->polygons.count;
}

/* A span is one more than the greatest index. */
static inline size_t wp_mesh_polygon_span(const wp_mesh *mesh)
{
    return mesh->base ? mesh->edits.polygons.span : mesh->polygons.count;
}

static inline size_t wp_mesh_side_span(const wp_mesh *mesh)
{
    return mesh->base ? mesh->edits.sides.span : mesh->sides.count;
}

static inline size_t wp_mesh_corner_span(const wp_mesh *mesh)
{
    return mesh->base ? mesh->edits.corners.span : mesh->corners.count;
}

/* The triangles that it could be cut into, which are seldom fewer than its vertices. */
static inline size_t wp_mesh_vertex_estimate(const wp_mesh *mesh)
{
    return (mesh->base ? mesh->edits.sides.count : mesh->sides.count) -
           2 * wp_mesh_polygon_count(mesh);
}

/* Accepts NULL. */
static inline void wp_mesh_release(const wp_mesh *mesh)
{
    wp_shared_release(mesh);
}

/* As wp_space_deliver. */
static inline wp_status wp_mesh_deliver(wp_mesh **result, wp_mesh *mesh, wp_status status)
{
    if (status == WP_OK) {
        *result = mesh;
    } else {
        wp_mesh_release(mesh);
    }
    return status;
}

static inline wp_place wp_place_of(const wp_location *location)
{
    return (wp_place){location->spot, location->index};
}

/* To make one: create it, add its vertices and polygons, join their sides, and complete it.
 * Release it as a space at any point. NULL when memory runs out. */
wp_mesh *wp_mesh_create(const wp_lattice *lattice, wp_box bounds);

/* The same, for one that is made from `old`: it has its lattice, bounds and heights. */
wp_mesh *wp_mesh_create_like(const wp_mesh *old);

/* The vertices are counter-clockwise and convex. All its sides start as walls. */
wp_status wp_mesh_add_polygon(wp_mesh *mesh, const uint32_t *vertices, size_t count,
                              wp_terrain terrain);

/* Derives the rest. */
wp_status wp_mesh_complete(wp_mesh *mesh);

/* A method of the space, and of a network on it. */
wp_status wp_mesh_check_goals(const wp_space *space, const wp_path_options *options);

/* Sums up its footprint, once it will change no more. */
void wp_mesh_count_memory(wp_mesh *mesh);

/* Whether there is a corner where the side `first` starts, and if so which. That side is the first
 * of its fan (see wp_fan_first). */
bool wp_mesh_find_corner(const wp_mesh *mesh, uint32_t first, wp_corner *corner);

/* In square steps. */
wp_int128 wp_polygon_twice_area(const wp_mesh *mesh, uint32_t polygon);

/* The mean of its vertices, in steps. */
wp_point wp_polygon_centre(const wp_mesh *mesh, uint32_t polygon);

/* A wp_box_of_item, whose context is a mesh. */
wp_box wp_polygon_box(const void *mesh, size_t polygon);
