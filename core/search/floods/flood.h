/* A flood is a search with no goal: it finds the least cost between its sources and all else.
 *
 * Run backward from targets it is a distance field. Run forward from a point it is a movement
 * range, or a row of a matrix. It is stepped like a search, one thread at a time. Once done it
 * never changes, so it can be cached, and read from any thread. Its memory grows with what it
 * reaches. */
#pragma once

#include "grid/layout.h"
#include "search/goals.h"
#include "search/links/offmesh_links.h"
#include "search/search.h"

struct wp_flood_options {
    wp_movement movement;
    wp_direction direction;
    const wp_goals *sources; /* every goal is one, at cost 0; forward, there is a single point */
    double max_cost;         /* inclusive */
    /* If there are any, only these will be read, so it may stop once it knows their costs. */
    const wp_position *wanted;
    size_t wanted_count;
};

typedef struct wp_reading {
    wp_ground ground;
    double cost; /* INFINITY unless it was reached */
    /* Of a backward flood that reached it: where to go next, which on a goal is the place itself.
     * It is the next cell, node or turn, or the far end of a link. */
    wp_position next;
} wp_reading;

/* A cell, polygon or node that was reached. */
typedef struct wp_reach {
    uint32_t index;
    wp_point point; /* its centre */
    double cost;    /* the least to any part of it */
    double height;  /* of its centre, on a level */
} wp_reach;

typedef WP_ARRAY(wp_reach) wp_reaches;

typedef struct wp_flood_methods {
    /* Sets `is_done` when it is, and then lets go of its scratch memory. */
    wp_status (*step)(wp_flood *flood, wp_budget budget);

    /* The rest are for one that is done. */
    wp_status (*read)(const wp_flood *flood, wp_position position, wp_reading *reading);
    /* These two are for a forward one. The first appends all that it reached, in any order. The
     * second appends the indices of what lies one move, or one link, on from one of those. */
    wp_status (*list)(const wp_flood *flood, wp_reaches *reaches);
    wp_status (*moves)(const wp_flood *flood, uint32_t index, wp_indices *indices);

    void (*destroy)(wp_flood *flood);

    /* On grids, or else NULL: reads the cells of a row of the map from `first` up to `end`. A cost
     * is -1 if the cell is blocked. Unless `steps` is NULL it gets each `next` less the cell
     * itself, which is (0, 0) where there is none. */
    void (*read_row)(const wp_flood *flood, int32_t y, int32_t first, int32_t end, double *costs,
                     wp_cell *steps);

} wp_flood_methods;

/* The first member of each kind of flood. The whole is a reference-counted object, which declares
 * what else it holds with wp_ref_add_bytes as it grows. */
struct wp_flood {
    const wp_flood_methods *methods;
    const wp_space *space;
    wp_flood_options
        options; /* all that they point to is its own, and its off-mesh links are on `space` */
    bool is_done;
    bool is_exact; /* the method guarantees the least costs */
    uint64_t expanded;
    wp_observer *observer; /* NULL, unless the caller sets it before the first step */
};

/* For a space's `flood` method: a zeroed struct of `bytes` that begins with a flood. NULL when
 * memory runs out. */
void *wp_flood_create(size_t bytes, const wp_flood_methods *methods, const wp_space *space,
                      const wp_flood_options *options);

static inline wp_status wp_read_flood(const wp_flood *flood, wp_position position,
                                      wp_reading *reading)
{
    return flood->methods->read(flood, position, reading);
}

/* Accepts NULL. */
static inline void wp_flood_release(const wp_flood *flood)
{
    wp_ref_release(flood);
}

/* As wp_space_deliver. */
static inline wp_status wp_flood_deliver(wp_flood **result, wp_flood *flood, wp_status status)
{
    if (status == WP_OK) {
        *result = flood;
    } else {
        wp_flood_release(flood);
    }
    return status;
}
