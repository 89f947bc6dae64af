/* An independent account of a world of shapes, by brute force in floating point: its area, its
 * walls, and shortest paths by a visibility graph. It shares no code with the mesh. */
#pragma once

#include "geometry/point.h"

enum {
    MOST_RINGS = 24,
    MOST_RING_POINTS = 10,
    MOST_WALLS = 2048
};

typedef struct plane_ring {
    wp_point points[MOST_RING_POINTS];
    size_t count;
    bool is_hole; /* of the ring before it */
} plane_ring;

typedef struct plane {
    plane_ring rings[MOST_RINGS]; /* the first is the boundary */
    size_t ring_count;
    wp_point walls[MOST_WALLS][2]; /* set by plane_find_walls */
    size_t wall_count;
} plane;

void plane_find_walls(plane *p);

/* Not to be trusted on a wall. */
bool plane_is_free(const plane *p, wp_point point);

double plane_area(const plane *p);

/* The least distance between a segment and the walls. */
double plane_clearance(const plane *p, wp_point a, wp_point b);

/* Whether a segment stays on free ground or its walls. */
bool plane_is_clear(const plane *p, wp_point a, wp_point b);

/* The length of a path for a disc of this radius, taken around each corner as a polygon of
 * `sides` that holds it. INFINITY if there is none. */
double plane_shortest(const plane *p, wp_point from, wp_point to, double radius, int sides);

/* A one-way jump. */
typedef struct plane_link {
    wp_point from;
    wp_point to;
    double cost;
} plane_link;

/* The least costs from one point, for an agent that is `hair` wide. */
typedef struct plane_costs plane_costs;

/* The caller frees it. */
plane_costs *plane_spread(const plane *p, wp_point from, const plane_link *links, size_t link_count,
                          double hair);

/* INFINITY if there is no way. */
double plane_cost_to(const plane_costs *costs, wp_point to);

/* The distance from a point to all that a ring encloses but for a hole, which may be NULL. */
double plane_distance_to(const plane_ring *ring, const plane_ring *hole, wp_point point);
