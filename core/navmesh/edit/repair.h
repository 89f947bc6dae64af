/* Repairing the parts of a mesh where its ground has changed.
 *
 * The polygons that meet a frame are taken out. What they covered outside it is spliced to the new
 * ground inside it, and that is meshed and stitched in. So a huge polygon costs only its own sides,
 * and the ground is asked about nothing but the frame. */
#pragma once

#include "base/build.h"
#include "navmesh/navmesh.h"

typedef WP_ARRAY(wp_box) wp_boxes;

/* Whether a repair has failed only in that the mesh should be built whole: the change is large, or
 * rounding has made the old and the new disagree. */
static inline bool wp_repair_gave_up(wp_status status)
{
    return status == WP_GEOMETRY_FAILED || status == WP_TOO_MANY_VERTICES ||
           status == WP_TOO_TANGLED;
}

/* Sets an empty outline to one that is right within the frame, which is in steps. Its paints are
 * terrains, or WP_NO_PAINT. */
typedef wp_status wp_ground_source(const void *context, const wp_box *frame, wp_outline *outline);

/* `changes` are boxes, in steps, outside which the ground is as it was. */
wp_status wp_navmesh_repair(wp_navmesh **repaired, const wp_navmesh *old, const wp_boxes *changes,
                            wp_ground_source *source, const void *context, const wp_build *build);

/* The same for a mesh with a radius. `uneroded` is what has become of `old->bare`. */
wp_status wp_navmesh_repair_eroded(wp_navmesh **repaired, const wp_navmesh *old,
                                   const wp_boxes *changes, const wp_navmesh *uneroded,
                                   double radius, const wp_build *build);

/* How many polygons a repair may take out before building it whole would be quicker. */
static inline size_t wp_navmesh_largest_cavity(const wp_navmesh *mesh)
{
    return wp_navmesh_polygon_count(mesh) / 4 + 256;
}
