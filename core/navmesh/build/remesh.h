/* Meshing ground whose floors may lie over one another, a sheet at a time.
 *
 * A sheet is a piece of ground that does not overlap itself in plan view, so plane geometry can cut
 * it up. The pieces of two sheets are joined only where the sheets were, so floors stay apart and
 * walls of no thickness stay walls. */
#pragma once

#include "base/build.h"
#include "navmesh/poly_bvh.h"

/* Sheets, in the records that a mesh has for its polygons. The half-edges of one sheet lie together
 * in the list. They need not make a convex ring, nor just one. Of a half-edge, only `at`, `next`,
 * `twin` and `polygon` are read, and the last of those is its sheet. */
typedef struct wp_sheets {
    WP_ARRAY(wp_half_edge) half_edges;
    WP_ARRAY(wp_polygon) items;
    WP_ARRAY(wp_triangle_run) detail_triangles; /* of each sheet */
} wp_sheets;

void wp_sheets_free(wp_sheets *sheets);

/* A half-edge as it is in a longer list, where its own list starts at these numbers. */
static inline wp_half_edge wp_half_edge_renumbered(wp_half_edge half_edge, uint32_t first_half_edge,
                                                   uint32_t first_polygon)
{
    half_edge.next += first_half_edge;
    half_edge.previous += first_half_edge;
    half_edge.polygon += first_polygon;
    if (half_edge.twin != WP_NONE) {
        half_edge.twin += first_half_edge;
    }
    return half_edge;
}

/* Adds what lies on a sheet to its outline, whose layer 0 is drawn and has the sheet's terrain. It
 * may be called twice for a sheet, and on several threads at once. */
typedef wp_status wp_sheet_cover(const void *context, uint32_t sheet, wp_outline *outline);

typedef struct wp_remeshing {
    const wp_half_edge *half_edges;
    const wp_polygon *sheets;
    const wp_polygon_set *chosen; /* the sheets to mesh; NULL for all */
    size_t count;                 /* of those */
    wp_sheet_cover *cover;        /* may be NULL */
    const void *context;
} wp_remeshing;

/* Fills an empty patch with convex polygons, in the order of their sheets. The `origin` of each is
 * its sheet. */
wp_status wp_remesh(wp_navmesh *patch, const wp_remeshing *job, const wp_build *build);

typedef struct wp_level_sheets {
    const wp_sheets *sheets;
    wp_sheet_cover *cover; /* may be NULL */
    const void *context;
} wp_level_sheets;

/* Makes a level's whole mesh. `detail_mesh` has the sheets' detail triangles but no covers yet. It
 * is completed, and the mesh retains it. */
wp_status wp_remesh_level(wp_navmesh **level, const wp_lattice *lattice, wp_box bounds,
                          wp_detail_mesh *detail_mesh, const wp_level_sheets *source,
                          const wp_build *build);
