/* The table of landmark distances: one for each open cell of a grid and each landmark.
 *
 * A landmark distance is either the cost from the cell to the landmark, or a constant minus the
 * cost from the landmark to the cell. Either way, a path costs at least the distance at its start
 * minus the distance at its end. Distances are whole numbers of a small unit, and those of one cell
 * lie side by side, so that all are compared at once. */
#pragma once

#include "grid/grid.h"
#include "search/index.h"

typedef int32_t wp_landmark_distance;

enum {
    WP_MAX_LANDMARK_DISTANCE = INT32_MAX,
    WP_LINE_BYTES = 64,    /* the size of a cache line */
    WP_LANDMARK_GROUP = 8, /* the number of landmarks is a multiple of this */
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
    wp_landmark_distance *distances; /* points into `memory`, at the start of a cache line */
    void *memory;
} wp_landmarks;

/* Takes the work done and the memory kept out of `budget`. Destroy `landmarks` even after a
 * failure. */
wp_status wp_landmarks_create(wp_landmarks *landmarks, const wp_grid *grid,
                              const wp_movement *movement, wp_index_budget *budget);

void wp_landmarks_destroy(wp_landmarks *landmarks);

/* The functions below take the index of an open cell. */

WP_INLINE const wp_landmark_distance *wp_landmarks_distances(const wp_landmarks *landmarks,
                                                             uint32_t index)
{
    wp_cell_run run = landmarks->runs[index / WP_TILE_SIDE];
    size_t earlier = (size_t)__builtin_popcount(run.open & ((1U << index % WP_TILE_SIDE) - 1));
    return landmarks->distances + (run.before + earlier) * landmarks->count;
}

/* Prefetches a cell's distances. */
WP_INLINE void wp_landmarks_prefetch(const wp_landmarks *landmarks, uint32_t index)
{
    const wp_landmark_distance *distances = wp_landmarks_distances(landmarks, index);
    for (size_t i = 0; i < landmarks->count; i += WP_LINE_BYTES / sizeof *distances) {
        __builtin_prefetch(distances + i);
    }
}

/* A lower bound on the cost from a cell to the cell whose distances are `to`. */
WP_INLINE double wp_landmarks_bound(const wp_landmarks *landmarks, uint32_t index,
                                    const wp_landmark_distance *to)
{
    const wp_landmark_distance *from = wp_landmarks_distances(landmarks, index);
    wp_landmark_distance most = 1;
    size_t count = landmarks->count / WP_LANDMARK_GROUP * WP_LANDMARK_GROUP;
    for (size_t i = 0; i < count; i++) {
        most = from[i] - to[i] > most ? from[i] - to[i] : most;
    }
    /* Rounding may have added a unit. */
    return (most - 1) * landmarks->unit;
}
