/* The heights of a level's mesh, which Recast calls its detail mesh.
 *
 * Each polygon of the mesh as it was first made is covered in plan view by some detail triangles. A
 * piece that an edit cuts from that polygon names the polygon as its origin, so every version of a
 * level shares one detail mesh. Neighbours need not agree on the height of their common edge; if
 * they do not, there is a step. Everything here is in the map's units. */
#pragma once

#include "base/containers/sort.h"
#include "base/status.h"
#include "geometry/position.h"

/* As a share of the agent's height. It is 0.2 mm for an agent of 2 m, which is more than the error
 * of a file's floats. */
#define WP_HEIGHT_TOLERANCE 1e-4

typedef struct wp_detail_triangle {
    wp_position corners[3];
} wp_detail_triangle;

typedef WP_ARRAY(wp_detail_triangle) wp_detail_triangles;

/* Returns the height of the point on the triangles' edges that is nearest in plan view. `count` is
 * at least 1. */
double wp_detail_triangles_edge_height(const wp_detail_triangle *triangles, size_t count,
                                       wp_point point);

/* The agent that a level's mesh is for. */
typedef struct wp_agent_params {
    double height; /* a point this far above or below a floor is on it */
    double radius; /* by which the walls have already been moved */
    double sag;    /* how far below a shape's heights a floor still counts as within them */
    double skin;   /* how far short of the walls that were modelled a baked floor stops */
} wp_agent_params;

/* A range of consecutive detail triangles. */
typedef struct wp_triangle_run {
    uint32_t first;
    uint32_t count; /* at least 1 */
} wp_triangle_run;

/* The detail triangles of one origin. */
typedef struct wp_poly_detail {
    uint32_t first; /* among the members */
    uint32_t count; /* at least 1 */
    /* The detail triangles that the members were chosen from. Origins that share a sheet lie side
     * by side in plan view, on one surface with no step in it. */
    wp_triangle_run sheet;
    wp_band band;
} wp_poly_detail;

/* A reference-counted object. */
typedef struct wp_detail_mesh {
    wp_agent_params agent;
    double tolerance; /* heights that differ by less are the same but for rounding */
    wp_band band;
    wp_detail_triangles detail_triangles; /* counter-clockwise */
    const struct wp_detail_mesh *lender; /* the owner of the triangles; NULL if that is this mesh */
    wp_indices members;                  /* the detail triangles of each cover */
    WP_ARRAY(wp_poly_detail) covers;     /* by origin */
} wp_detail_mesh;

/* Create a detail mesh, add a cover for each origin, and then complete it. It takes over
 * `triangles`. Returns NULL when memory runs out. */
wp_detail_mesh *wp_detail_mesh_create(wp_agent_params agent, wp_detail_triangles *triangles);

/* Creates a detail mesh that shares the triangles of `lender`. */
wp_detail_mesh *wp_detail_mesh_create_over(wp_agent_params agent, const wp_detail_mesh *lender);

/* Adds a cover of all these detail triangles, and turns them counter-clockwise. */
wp_status wp_detail_mesh_add_cover(wp_detail_mesh *detail, size_t first, size_t count);

/* Adds a cover of those detail triangles of a sheet that meet a convex, counter-clockwise polygon.
 */
wp_status wp_detail_mesh_add_cover_within(wp_detail_mesh *detail, wp_triangle_run sheet,
                                          const wp_points *polygon);

void wp_detail_mesh_complete(wp_detail_mesh *detail);

static inline const wp_detail_triangle *
wp_poly_detail_triangle(const wp_detail_mesh *detail, const wp_poly_detail *cover, size_t index)
{
    return &detail->detail_triangles.items[detail->members.items[cover->first + index]];
}

/* If no detail triangle quite holds the point, this returns the height of the nearest point that
 * one does hold. */
double wp_detail_mesh_height(const wp_detail_mesh *detail, uint32_t origin, wp_point point);

/* How far an origin's surface is above or below a volume. It measures the part of the surface
 * within the volume's box or, if there is none, the part nearest to the box. */
double wp_detail_mesh_gap(const wp_detail_mesh *detail, uint32_t origin, wp_volume volume);

/* Sets `shares` to the points where the line from `a` to `b` passes from one of an origin's detail
 * triangles to the next, in order. Each is a key (see wp_key_of) of a share of the line, within
 * `stretch`. */
wp_status wp_detail_mesh_find_folds(const wp_detail_mesh *detail, uint32_t origin, wp_point a,
                                    wp_point b, wp_band stretch, wp_keyed_list *shares);
