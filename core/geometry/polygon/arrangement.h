/* The arrangement of an outline: a triangulation in which each triangle has one paint. */
#pragma once

#include "base/build.h"
#include "geometry/polygon/outline.h"
#include "geometry/polygon/triangulation.h"

typedef struct wp_arrangement {
    wp_triangulation triangles;
    uint16_t *paints; /* of the face on the left of each half-edge */
} wp_arrangement;

/* Free the result even after a failure. */
wp_status wp_arrangement_create(wp_arrangement *arrangement, const wp_outline *outline,
                                const wp_build *build);

/* Called for each triangle that layer 0 covers, with one of its half-edges. `covering` has a bit
 * for each layer that covers the triangle, 64 to a word. */
typedef wp_status wp_triangle_visit(void *context, uint32_t edge, const uint64_t *covering);

/* As wp_arrangement_create, for a caller that needs all of a triangle's layers. */
wp_status wp_arrangement_visit(wp_arrangement *arrangement, const wp_outline *outline,
                               const wp_build *build, wp_triangle_visit *visit, void *context);

void wp_arrangement_free(wp_arrangement *arrangement);

/* Replaces an outline with the simplest equivalent one: rings that do not cross, with no hidden
 * parts. Layer 0 keeps its paint, and paint `p` becomes layer `p + 1`. */
wp_status wp_outline_simplify(wp_outline *outline, const wp_build *build);

/* Adds the borders of the outline's arrangement, with every vertex, to an outline of borders. */
wp_status wp_outline_resolve(wp_outline *borders, const wp_outline *outline, const wp_build *build);
