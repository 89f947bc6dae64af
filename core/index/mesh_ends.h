/* Joining two ends by way of a mesh's corners. Lengths are in steps, with INFINITY for no way. */
#pragma once

#include "index/mesh_labels.h"

typedef struct wp_corner_ways {
    const wp_mesh *mesh;
    wp_sights sights;
    wp_taut_labels labels;
} wp_corner_ways;

typedef struct wp_mesh_end {
    wp_place place;
    wp_holders holders;
} wp_mesh_end;

static inline wp_status wp_mesh_end_at(const wp_mesh *mesh, wp_place place, wp_arena *arena,
                                       wp_mesh_end *end)
{
    end->place = place;
    return wp_mesh_holders(mesh, place, arena, &end->holders);
}

/* Appends the corners of a shortest path to `search->chain`, and counts those that the ends are
 * joined to as expanded. It overwrites `search->words`, and uses the arena. */
wp_status wp_corner_ways_find(const wp_corner_ways *ways, const wp_mesh_end *from,
                              const wp_mesh_end *to, wp_search *search, double *length);

/* Sets the lengths from each source to each target, by rows. */
wp_status wp_corner_ways_lengths(const wp_corner_ways *ways, const wp_location *sources,
                                 size_t source_count, const wp_location *targets,
                                 size_t target_count, double *lengths);
