/* Hub-label queries on a mesh, which join two points through its reflex vertices. Lengths are in
 * lattice steps, and INFINITY means that there is no path. */
#pragma once

#include "index/visibility/mesh_labels.h"

typedef struct wp_mesh_hl {
    const wp_navmesh *mesh;
    wp_visibility_graph visibility;
    wp_taut_labels labels;
} wp_mesh_hl;

typedef struct wp_navmesh_end {
    wp_poly_point poly_point;
    wp_polygon_list incident;
} wp_navmesh_end;

static inline wp_status wp_navmesh_end_at(const wp_navmesh *mesh, wp_poly_point point,
                                          wp_arena *arena, wp_navmesh_end *end)
{
    end->poly_point = point;
    return wp_navmesh_incident(mesh, point, arena, &end->incident);
}

/* Appends the reflex vertices of a shortest path to `search->chain`. The vertices that the two ends
 * are joined to count as expanded. It uses the search's scratch buffer and arena. */
wp_status wp_mesh_hl_find(const wp_mesh_hl *ways, const wp_navmesh_end *from,
                          const wp_navmesh_end *to, wp_search *search, double *length);

/* Sets the length from each source to each target, with a row for each source. */
wp_status wp_mesh_hl_lengths(const wp_mesh_hl *ways, const wp_location *sources,
                             size_t source_count, const wp_location *targets, size_t target_count,
                             double *lengths);
