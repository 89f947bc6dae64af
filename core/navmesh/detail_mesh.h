/* The heights of a level's mesh.
 *
 * Each polygon of the mesh as it was first made has some triangles, its detail triangles, that
 * cover it in plan view. What edits cut from that polygon names it as its origin, so every version
 * of a level shares one detail mesh. Neighbours need not agree on the height of their common side:
 * there is then a step. All here is in the map's units. */
#pragma once

#include "base/containers/sort.h"
#include "base/status.h"
#include "geometry/position.h"

/* Of the agent's height: 0.2 mm for one of 2 m, which is more than a file's floats are out by. */
#define WP_HEIGHT_TOLERANCE 1e-4

typedef struct wp_detail_triangle {
    wp_position corners[3];
} wp_detail_triangle;

typedef WP_ARRAY(wp_detail_triangle) wp_detail_triangles;

/* The height of the point on the detail triangles' edges that is nearest in plan view. There is a
 * detail triangle. */
double wp_detail_triangles_edge_height(const wp_detail_triangle *detail_triangles, size_t count,
                                       wp_point point);

/* The agent that a level's mesh is for. */
typedef struct wp_agent_params {
    double height; /* a point this far above or below a floor is on it */
    double radius; /* by which the walls have already been moved */
    double sag;    /* how far below a shape's heights a floor still counts as within them */
    double skin;   /* how far short of the walls that were modelled a baked floor stops */
} wp_agent_params;

/* Some detail triangles that follow one another. */
typedef struct wp_triangle_run {
    uint32_t first;
    uint32_t count; /* at least 1 */
} wp_triangle_run;

/* The detail triangles of one origin. */
typedef struct wp_poly_detail {
    uint32_t first; /* among the members */
    uint32_t count; /* at least 1 */
    /* The detail triangles that the members were chosen from. Origins that share these lie side by
     * side in plan view, on one surface with no step in it. */
    wp_triangle_run sheet;
    wp_band band;
} wp_poly_detail;

/* A reference-counted object. */
typedef struct wp_detail_mesh {
    wp_agent_params agent;
    double tolerance; /* heights that differ by less are the same but for rounding */
    wp_band band;
    wp_detail_triangles detail_triangles; /* counter-clockwise */
    const struct wp_detail_mesh
        *lender;        /* whose detail triangles those are, unless they are this one's own */
    wp_indices members; /* the detail triangles of each cover */
    WP_ARRAY(wp_poly_detail) covers; /* by origin */
} wp_detail_mesh;

/* To make one: create it, add a cover for each origin, and complete it. It takes over
 * `detail_triangles`. NULL when memory runs out. */
wp_detail_mesh *wp_detail_mesh_create(wp_agent_params agent, wp_detail_triangles *detail_triangles);

/* The same, sharing the detail triangles of another. */
wp_detail_mesh *wp_detail_mesh_create_over(wp_agent_params agent, const wp_detail_mesh *lender);

/* Adds a cover of all these detail triangles, and turns them counter-clockwise. */
wp_status wp_detail_mesh_add_cover(wp_detail_mesh *detail_mesh, size_t first, size_t count);

/* Adds a cover of those detail triangles of a sheet that meet a convex, counter-clockwise polygon.
 */
wp_status wp_detail_mesh_add_cover_within(wp_detail_mesh *detail_mesh, wp_triangle_run sheet,
                                          const wp_points *polygon);

void wp_detail_mesh_complete(wp_detail_mesh *detail_mesh);

static inline const wp_detail_triangle *wp_poly_detail_triangle(const wp_detail_mesh *detail_mesh,
                                                                const wp_poly_detail *cover,
                                                                size_t index)
{
    return &detail_mesh->detail_triangles.items[detail_mesh->members.items[cover->first + index]];
}

/* Where no detail triangle quite holds the point, it is the height of the nearest that one does. */
double wp_detail_mesh_height(const wp_detail_mesh *detail_mesh, uint32_t origin, wp_point point);

/* How far an origin's surface is above or below a volume: that part of it which lies in the box or,
 * if none does, the nearest to it. */
double wp_detail_mesh_gap(const wp_detail_mesh *detail_mesh, uint32_t origin, wp_volume volume);

/* Sets `shares` to where the line from `a` to `b` passes from one of an origin's detail triangles
 * to the next, in order. They are keys (see wp_key_of) of shares of the way, within `stretch`. */
wp_status wp_detail_mesh_find_folds(const wp_detail_mesh *detail_mesh, uint32_t origin, wp_point a,
                                    wp_point b, wp_band stretch, wp_keyed_list *shares);
