/* What a path query says to a walker. */
#pragma once

#include "geometry/shape.h"

#define WP_DEFAULT_MAX_STEPS 10000
#define WP_DEFAULT_NETWORK_STEPS 100 /* for a random walk there, whose steps are long */
#define WP_DEFAULT_ESCAPE 0.9
#define WP_DEFAULT_ATTRACTION 10
#define WP_DEFAULT_REJECTION 100
#define WP_DEFAULT_TILT 0.1
#define WP_DEFAULT_STEP 1

typedef struct wp_walk_options {
    uint64_t seed;
    uint64_t max_steps; /* over all its legs */
    double escape;      /* the chance that a biased walk goes on when no step gets nearer */

    /* For gravity. */
    double attraction;
    double rejection; /* the repulsion inside an obstacle's circle */
    double tilt;      /* the exponent by which that falls off */
    double step;
    /* Borrowed: the map's features, the shapes that the query avoids, and the radius that widens
     * both. With no `features`, the obstacles are the holes in the mesh. */
    const struct wp_features *features;
    const wp_shape *avoid;
    size_t avoid_count;
    double radius;
} wp_walk_options;
