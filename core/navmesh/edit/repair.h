/* Repairs the parts of a mesh where its ground has changed.
 *
 * The polygons that meet a frame around the change are removed. What they covered outside the frame
 * is spliced to the new ground inside it, and the result is meshed and stitched in. So a huge
 * polygon costs only its own edges, and only the ground within the frame is read. */
#pragma once

#include "base/build.h"
#include "navmesh/navmesh.h"

typedef WP_ARRAY(wp_box) wp_boxes;

/* Whether a repair failed only because the mesh should be built whole: the change is large, or
 * rounding has made the old ground and the new disagree. */
static inline bool wp_repair_gave_up(wp_status status)
{
    return status == WP_GEOMETRY_FAILED || status == WP_TOO_MANY_VERTICES ||
           status == WP_TOO_MANY_INTERSECTIONS;
}

/* Sets an empty outline to one that is right within the frame, which is in steps. Its paints are
 * terrains, or WP_NO_PAINT. */
typedef wp_status wp_ground_source(const void *context, const wp_box *frame, wp_outline *outline);

/* `changes` are boxes, in steps, outside which the ground is as it was. */
wp_status wp_navmesh_repair(wp_navmesh **repaired, const wp_navmesh *old, const wp_boxes *changes,
                            wp_ground_source *source, const void *context, const wp_build *build);

/* Repairs a mesh that was built for a radius. `uneroded` is the repaired form of
 * `old->uneroded`. */
wp_status wp_navmesh_repair_eroded(wp_navmesh **repaired, const wp_navmesh *old,
                                   const wp_boxes *changes, const wp_navmesh *uneroded,
                                   double radius, const wp_build *build);

/* The most polygons that a repair may remove. Beyond that, building the whole mesh is quicker. */
static inline size_t wp_navmesh_largest_cavity(const wp_navmesh *mesh)
{
    return wp_navmesh_polygon_count(mesh) / 4 + 256;
}
