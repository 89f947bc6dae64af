/* The viewport, which maps a query's points to a picture's pixels. x runs to the right and y down.
 *
 * A point is first mapped to the plane that is shown, and then scaled. That plane is the query's,
 * except where hexes are counted in cells: those are moved to where regular hexes would lie. */
#pragma once

#include "map/map.h"

typedef struct wp_viewport {
    wp_frame frame; /* of a grid map, in the plane */
    bool counts_hexes;
    wp_box whole;    /* the map, in the plane */
    wp_point corner; /* of the picture */
    double scale;    /* pixels to a unit of the plane */
    double width;    /* whole numbers, which may be too large for any picture */
    double height;
} wp_viewport;

/* `window` is a rect in the query's units, or NULL for all of the map. With a `width` of 0 the
 * longer side is about 1,000, and a cell is whole pixels or a pixel whole cells. */
wp_viewport wp_viewport_for(const wp_map *map, bool is_in_world, const double *window,
                            double width);

static inline wp_point wp_viewport_scale(const wp_viewport *viewport, wp_point in_plane)
{
    return (wp_point){(in_plane.x - viewport->corner.x) * viewport->scale,
                      (in_plane.y - viewport->corner.y) * viewport->scale};
}

static inline wp_point wp_viewport_unscale(const wp_viewport *viewport, wp_point pixel)
{
    return (wp_point){pixel.x / viewport->scale + viewport->corner.x,
                      pixel.y / viewport->scale + viewport->corner.y};
}

/* The pixel of one of the query's points. */
wp_point wp_viewport_pixel(const wp_viewport *viewport, wp_point point);

/* The pixel of a point on the outline of one of the query's shapes. Among hexes, the outline stays
 * straight and does not zigzag. */
wp_point wp_viewport_outline(const wp_viewport *viewport, const wp_shape *shape, wp_point point);
