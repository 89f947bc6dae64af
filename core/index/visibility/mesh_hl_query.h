/* Joining two ends by way of a mesh's corners. Lengths are in steps, with INFINITY for no way. */
#pragma once

#include "index/visibility/mesh_labels.h"

typedef struct wp_corner_ways {
    const wp_navmesh *mesh;
    wp_visibility_graph sights;
    wp_taut_labels labels;
} wp_corner_ways;

typedef struct wp_navmesh_end {
    wp_poly_point place;
    wp_holders holders;
} wp_navmesh_end;

static inline wp_status wp_navmesh_end_at(const wp_navmesh *mesh, wp_poly_point place,
                                          wp_arena *arena, wp_navmesh_end *end)
{
    end->place = place;
    return wp_navmesh_holders(mesh, place, arena, &end->holders);
}

/* Appends the corners of a shortest path to `search->chain`, and counts those that the ends are
 * joined to as expanded. It overwrites the scratch buffer, and uses the arena. */
wp_status wp_corner_ways_find(const wp_corner_ways *ways, const wp_navmesh_end *from,
                              const wp_navmesh_end *to, wp_search *search, double *length);

/* Sets the lengths from each source to each target, by rows. */
wp_status wp_corner_ways_lengths(const wp_corner_ways *ways, const wp_location *sources,
                                 size_t source_count, const wp_location *targets,
                                 size_t target_count, double *lengths);
