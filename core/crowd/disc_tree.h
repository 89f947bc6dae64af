/* A k-d tree of discs, for finding an agent's nearest neighbours. It is cheap enough to rebuild for
 * each substep. */
#pragma once

#include <stdint.h>

#include "base/containers/arena.h"
#include "base/status.h"
#include "geometry/point.h"

enum {
    WP_MOST_NEIGHBOURS = 8
};

typedef struct wp_disc {
    wp_point centre;
    double radius;
    uint32_t item;
} wp_disc;

typedef struct wp_disc_tree {
    wp_disc *discs; /* for the caller to fill in; a build reorders them */
    size_t count;
    struct wp_disc_branch *branches;
    size_t branch_count;
} wp_disc_tree;

/* The discs whose rims are nearest to a point, in order. */
typedef struct wp_neighbours {
    double reach; /* the caller sets a limit; afterwards no unlisted disc is nearer than this */
    size_t count;
    uint32_t items[WP_MOST_NEIGHBOURS];
} wp_neighbours;

typedef bool wp_disc_filter(const void *context, uint32_t item);

/* `count` is at most 65,536. */
wp_status wp_disc_tree_create(wp_disc_tree *tree, size_t count, wp_arena *arena);

void wp_disc_tree_build(wp_disc_tree *tree);

/* Finds the nearest discs that pass the filter. */
void wp_disc_tree_search(const wp_disc_tree *tree, wp_point point, wp_disc_filter *filter,
                         const void *context, wp_neighbours *found);
