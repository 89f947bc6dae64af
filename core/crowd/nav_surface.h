/* The nav surface: what steering needs from the ground, which is a grid of squares or a navmesh.
 *
 * Everything is found by walking from an agent's location, never from x and y alone, so floors may
 * lie above floors. Here a location's `point` is the agent's exact position, even on a grid. */
#pragma once

#include "crowd/vectors.h"
#include "search/space.h"

enum {
    WP_MOST_WALLS = 16
};

/* The walkable side is on the left of the way from `a` to `b`. */
typedef struct wp_wall {
    wp_point a;
    wp_point b;
    double distance;
} wp_wall;

/* The nearest walls that face a point, in order. */
typedef struct wp_walls {
    wp_point point;
    double reach;
    size_t count;
    wp_wall items[WP_MOST_WALLS];
} wp_walls;

/* The methods add to `work`, in the units of a search's work. */
typedef struct wp_nav_surface {
    /* Calls wp_walls_offer for the walls within `walls->reach` of `at`. */
    void (*find_walls)(const wp_space *ground, const wp_location *at, wp_walls *walls,
                       int64_t *work);
    /* Moves `at` straight to a point, or as far as the first wall. Returns whether it got there. */
    bool (*walk)(const wp_space *ground, wp_location *at, wp_point to, int64_t *work);
    /* Whether agents at two nearby locations could touch. NULL if all could. */
    bool (*share_floor)(const wp_space *ground, const wp_location *a, const wp_location *b);
    /* If `at` is beside a winding corner within `reach` of `pivot`, returns the way to go round
     * that corner in order to see `next`: 1 for counter-clockwise and -1 for clockwise. Otherwise
     * returns 0. It is NULL if the ground has no such corners. */
    int (*way_around)(const wp_space *ground, const wp_location *at, wp_point pivot, double reach,
                      wp_position next, int64_t *work);
} wp_nav_surface;

extern const wp_nav_surface wp_grid_nav_surface;
extern const wp_nav_surface wp_navmesh_nav_surface;

static inline void wp_walls_offer(wp_walls *walls, wp_point a, wp_point b)
{
    double distance = wp_segment_distance(a, b, walls->point);
    if (distance > walls->reach) {
        return;
    }
    size_t place = walls->count < WP_MOST_WALLS ? walls->count++ : WP_MOST_WALLS - 1;
    for (; place > 0 && walls->items[place - 1].distance > distance; place--) {
        walls->items[place] = walls->items[place - 1];
    }
    walls->items[place] = (wp_wall){a, b, distance};
    if (walls->count == WP_MOST_WALLS) {
        walls->reach = walls->items[WP_MOST_WALLS - 1].distance;
    }
}
