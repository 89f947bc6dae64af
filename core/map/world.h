/* The ground of a mesh map that was given as shapes. */
#pragma once

#include "base/build.h"
#include "geometry/polygon/clipping.h"
#include "map/features.h"

/* A reference-counted object, which all versions of the map have in common. */
typedef struct wp_world {
    wp_shape boundary;
    bool is_box; /* the boundary is just the bounds */
    wp_lattice lattice;
    wp_features features; /* as they were uploaded */
    /* The boundary and those features, repaired and merged; its paints are terrains. */
    wp_outline outline;
} wp_world;

/* `features` has the obstacles before the regions. Sets `flaws` to wp_flaw bits: the boundary's,
 * then each feature's. */
wp_status wp_world_create(const wp_world **created, const wp_shape *boundary, bool is_box,
                          wp_box bounds, const wp_features *features, const wp_build *build,
                          uint8_t *flaws);

/* Sets the clipping's outline, which must be empty, to the world's boundary with the given
 * features. `flaws` may be NULL. */
wp_status wp_world_clip(const wp_world *world, const wp_features *features,
                        const wp_clipping *clipping, uint8_t *flaws);
