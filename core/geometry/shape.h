/* Shapes as users give them, valid or not. */
#pragma once

#include <stdint.h>

#include "geometry/position.h"

typedef enum wp_shape_kind {
    WP_SHAPE_POLYGON,
    WP_SHAPE_RECT,
    WP_SHAPE_CIRCLE,
    WP_SHAPE_POINT, /* on a grid, its cell */
} wp_shape_kind;

typedef struct wp_ring {
    const wp_point *points; /* either winding, closed or not */
    size_t count;
} wp_ring;

/* A shape's rings and id belong to its owner's arena. */
typedef struct wp_shape {
    wp_shape_kind kind;
    double numbers[4];    /* x, y, and the width and height or the radius */
    const wp_ring *rings; /* a polygon's outside, then its holes */
    size_t ring_count;
    const char *id; /* may be NULL */
    uint16_t terrain;
    bool is_in_world;  /* on a grid map: it is in world units, not in cells */
    bool spares_walls; /* a grid's region that leaves the walls beneath it as they are */

    /* A link is a polygon of its two ends. */
    double cost; /* of taking a link (NAN to go by its length), or of entering a zone's cell */
    bool is_directed;
    bool stops; /* a zone that a path may not pass through */

    /* On a level: the least and the greatest height that the shape applies to. For a point both are
     * its height, and for a link they are the heights of its ends. */
    bool has_heights;
    double heights[2];
} wp_shape;

typedef WP_ARRAY(wp_shape) wp_shapes;

/* A point's place, a circle's centre or a rectangle's low corner. */
static inline wp_point wp_shape_anchor(const wp_shape *shape)
{
    return (wp_point){shape->numbers[0], shape->numbers[1]};
}

static inline wp_shape wp_point_shape(wp_position position)
{
    return (wp_shape){WP_SHAPE_POINT,
                      {position.point.x, position.point.y},
                      .has_heights = true,
                      .heights = {position.height, position.height}};
}

/* The inverse of wp_point_shape. */
static inline wp_position wp_shape_position(const wp_shape *point)
{
    return (wp_position){wp_shape_anchor(point), point->heights[0]};
}

/* The terrain of a link that has none. */
enum {
    WP_NO_TERRAIN = UINT16_MAX
};

/* A circle is taken as a regular polygon, whose corners are 0.12% further out than its sides. */
enum {
    WP_CIRCLE_SIDES = 64
};

size_t wp_shape_ring_count(const wp_shape *shape);

/* One ring of any shape; `room` holds the points of a rectangle or a circle. A circle's polygon
 * lies around it or, if `inscribed`, within it. */
wp_ring wp_shape_ring(const wp_shape *shape, size_t index, bool inscribed,
                      wp_point room[WP_CIRCLE_SIDES]);

size_t wp_shape_vertex_count(const wp_shape *shape);

/* The size of the rings and the id that the shape points to. */
size_t wp_shape_bytes(const wp_shape *shape);

/* Copies a shape into `room`, which has wp_shape_bytes bytes and is aligned for doubles. */
wp_shape wp_shape_copy(const wp_shape *shape, void *room);

/* The bounding box. A circle is taken as its inscribed polygon. */
wp_box wp_shape_box(const wp_shape *shape);

/* The shape's box, grown by `reach`, between its heights. With no heights it is unbounded. */
wp_volume wp_shape_volume(const wp_shape *shape, double reach);

/* The point of the shape that is nearest to `point`, which is `point` itself if that is inside.
 * Circles are exact here. The result's x is NAN if the shape has no points. */
wp_point wp_shape_nearest(const wp_shape *shape, wp_point point);

/* The signed distance from a point to the shape's edge, negative outside. Circles are exact
 * here. */
double wp_shape_depth(const wp_shape *shape, wp_point point);
