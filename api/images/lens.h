/* Where a query's points are in a picture. x runs to the right and y down.
 *
 * Between the two lies the plane that is shown. It is the query's own, but that hexes which are
 * counted in cells are moved to where they would lie if they were regular. */
#pragma once

#include "map/map.h"

typedef struct wp_lens {
    wp_frame frame; /* of a grid map, in the plane */
    bool counts_hexes;
    wp_box whole;    /* the map, in the plane */
    wp_point corner; /* of the picture */
    double scale;    /* pixels to a unit of the plane */
    double width;    /* whole numbers, which may be too large for any picture */
    double height;
} wp_lens;

/* `window` is a rect in the query's units, or NULL for all of the map. With a `width` of 0 the
 * longer side is about 1,000, and a cell is whole pixels or a pixel whole cells. */
wp_lens wp_lens_for(const wp_map *map, bool is_in_world, const double *window, double width);

static inline wp_point wp_lens_scale(const wp_lens *lens, wp_point in_plane)
{
    return (wp_point){(in_plane.x - lens->corner.x) * lens->scale,
                      (in_plane.y - lens->corner.y) * lens->scale};
}

static inline wp_point wp_lens_unscale(const wp_lens *lens, wp_point pixel)
{
    return (wp_point){pixel.x / lens->scale + lens->corner.x,
                      pixel.y / lens->scale + lens->corner.y};
}

/* Of one of the query's points. */
wp_point wp_lens_pixel(const wp_lens *lens, wp_point point);

/* Of a point on the edge of one of its shapes. Among hexes that edge does not zigzag. */
wp_point wp_lens_outline(const wp_lens *lens, const wp_shape *shape, wp_point point);
