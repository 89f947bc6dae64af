/* An index makes the searches of one space and one movement faster, and changes no cost. Once
 * built it never changes.
 *
 * It also serves any space and movement that are *stricter*: where nothing that was blocked is
 * open and nothing is cheaper, as after a door has shut or with `avoid`. Its costs are then
 * lower bounds, and one of its paths is still the cheapest if the changes do not touch it. */
#pragma once

#include "base/cancel.h"
#include "search/search.h"

/* A build that would pass either bound fails with WP_OVER_BUDGET, as early as it can tell. */
typedef struct wp_index_budget {
    uint64_t work; /* in units that take about 10 ns */
    size_t bytes;  /* at any time, scratch memory included */
    const wp_cancel *cancel;
} wp_index_budget;

typedef struct wp_index wp_index;

typedef struct wp_index_methods {
    /* Like a space's `start`, for a search with one goal, the default heuristic and no observer.
     * The search's space and movement are the index's own or, if `options.is_stricter`, stricter
     * ones, whose polygons may be numbered differently. If the index cannot answer, at the start
     * or in a step, it hands over with wp_search_go_online. */
    wp_status (*start)(const wp_index *index, wp_search *search);
    /* May be NULL. Sets the costs from each source to each target, by rows, with INFINITY where
     * there is no path. The sources and targets are walkable locations of the index's own space. */
    wp_status (*costs)(const wp_index *index, const wp_location *sources, size_t source_count,
                       const wp_location *targets, size_t target_count, double *costs);
    void (*destroy)(wp_index *index);
} wp_index_methods;

/* The first member of each kind of index. The whole is a reference-counted object, which declares
 * what else it holds with wp_ref_add_bytes. */
struct wp_index {
    const wp_index_methods *methods;
    const wp_space *space; /* its components are exact */
    wp_movement movement;  /* owns what it points to; its links are on `space` */
};

/* Builds one kind of index. Returns WP_NOT_INDEXED if that kind does not suit the space or the
 * movement. */
typedef wp_status wp_index_build(wp_index **index, const wp_space *space,
                                 const wp_movement *movement, const wp_index_budget *budget);

/* For the builders: returns a zeroed struct of `bytes` that begins with an index, or NULL when
 * memory runs out. */
void *wp_index_create(size_t bytes, const wp_index_methods *methods, const wp_space *space,
                      const wp_movement *movement);

/* Accepts NULL. */
static inline void wp_index_release(const wp_index *index)
{
    wp_ref_release(index);
}

/* As wp_space_deliver. */
static inline wp_status wp_index_deliver(wp_index **result, wp_index *index, wp_status status)
{
    if (status == WP_OK) {
        *result = index;
    } else {
        wp_index_release(index);
    }
    return status;
}
