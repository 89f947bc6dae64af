/* A flood is a search with no goal: it finds the least cost between its sources and all else.
 *
 * Run backward from targets it is a distance field. Run forward from a point it is a movement
 * range, or a row of a matrix. It is stepped like a search, one thread at a time. Once done it
 * never changes, so it can be cached, and read from any thread. Its memory grows with what it
 * reaches. */
#pragma once

#include "search/goals.h"
#include "search/links/offmesh_links.h"
#include "search/search.h"

struct wp_cell;

struct wp_flood_options {
    wp_movement movement;
    wp_direction direction;
    /* Every goal is a source, at cost 0; a forward flood has a single point. */
    const wp_goals *sources;
    double max_cost; /* inclusive */
    /* If there are any, only these points will be read, so the flood may stop once it knows
     * their costs. */
    const wp_position *wanted;
    size_t wanted_count;
};

typedef struct wp_reading {
    wp_ground ground;
    double cost; /* INFINITY unless it was reached */
    /* For a backward flood that reached the point: where to go next. That is the next cell, node
     * or turn, or the far end of a link. On a goal it is the place itself. */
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
    /* Floods on. When the flood is complete it sets `is_done`, and frees its scratch memory. */
    wp_status (*step)(wp_flood *flood, wp_budget budget);

    /* The methods that read a flood need it to be done. */
    wp_status (*read)(const wp_flood *flood, wp_position position, wp_reading *reading);
    /* These two are for a forward flood. `list` appends everything that the flood reached, in
     * any order. `moves` appends the indices of the places that are one move, or one link, on
     * from a reached place. */
    wp_status (*list)(const wp_flood *flood, wp_reaches *reaches);
    wp_status (*moves)(const wp_flood *flood, uint32_t index, wp_indices *indices);

    void (*destroy)(wp_flood *flood);

    /* Only on grids, and otherwise NULL. Reads the cells of row `y` from `first` up to `end`. A
     * blocked cell's cost is -1. Unless `steps` is NULL, it receives the offset from each cell
     * to its `next`, which is (0, 0) where there is none. */
    void (*read_row)(const wp_flood *flood, int32_t y, int32_t first, int32_t end, double *costs,
                     struct wp_cell *steps);
} wp_flood_methods;

/* The first member of each kind of flood. The whole is a reference-counted object, which declares
 * what else it holds with wp_ref_add_bytes as it grows. */
struct wp_flood {
    const wp_flood_methods *methods;
    const wp_space *space;
    wp_flood_options options; /* owns what it points to; its links are on `space` */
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
