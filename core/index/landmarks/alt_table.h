/* The height of each open cell of a grid, by each landmark.
 *
 * A height is the cost from the cell to the landmark, or else a constant less the cost from the
 * landmark to the cell. Either way no path costs less than the height that it loses. Heights are
 * whole numbers of a small unit, and a cell's lie side by side, so all are compared at once. */
#pragma once

#include "grid/grid.h"
#include "search/index.h"

typedef int32_t wp_landmark_distance;

enum {
    WP_TOP_HEIGHT = INT32_MAX,
    WP_LINE_BYTES = 64,    /* of a cache */
    WP_LANDMARK_GROUP = 8, /* their count is a multiple of this */
};

/* One row of a tile. */
typedef struct wp_cell_run {
    uint32_t open;   /* a bit a cell */
    uint32_t before; /* how many open cells have lower indices */
} wp_cell_run;

typedef struct wp_landmarks {
    size_t count;
    size_t cell_count;
    double unit;
    wp_cell_run *runs;
    wp_landmark_distance *heights; /* in `memory`, where a cache line begins */
    void *memory;
} wp_landmarks;

/* The work done, and the memory kept, are taken out of `budget`. Destroy them even
 * after a failure. */
wp_status wp_landmarks_create(wp_landmarks *landmarks, const wp_grid *grid,
                              const wp_movement *movement, wp_index_budget *budget);

void wp_landmarks_destroy(wp_landmarks *landmarks);

/* The rest take the index of an open cell. */

WP_INLINE const wp_landmark_distance *wp_landmarks_heights(const wp_landmarks *landmarks,
                                                           uint32_t index)
{
    wp_cell_run run = landmarks->runs[index / WP_TILE_SIDE];
    size_t earlier = (size_t)__builtin_popcount(run.open & ((1U << index % WP_TILE_SIDE) - 1));
    return landmarks->heights + (run.before + earlier) * landmarks->count;
}

/* Has its heights brought into the cache, without waiting for them. */
WP_INLINE void wp_landmarks_fetch(const wp_landmarks *landmarks, uint32_t index)
{
    const wp_landmark_distance *heights = wp_landmarks_heights(landmarks, index);
    for (size_t i = 0; i < landmarks->count; i += WP_LINE_BYTES / sizeof *heights) {
        __builtin_prefetch(heights + i);
    }
}

/* No path from it to the cell with the heights `to` costs less. */
WP_INLINE double wp_landmarks_bound(const wp_landmarks *landmarks, uint32_t index,
                                    const wp_landmark_distance *to)
{
    const wp_landmark_distance *from = wp_landmarks_heights(landmarks, index);
    wp_landmark_distance most = 1;
    size_t count = landmarks->count / WP_LANDMARK_GROUP * WP_LANDMARK_GROUP;
    for (size_t i = 0; i < count; i++) {
        most = from[i] - to[i] > most ? from[i] - to[i] : most;
    }
    /* Rounding may have added a unit. */
    return (most - 1) * landmarks->unit;
}
