/* A search is start, step, result.
 *
 * A plain query, a stream, a deadline and a cancel are all the same search, stepped with
 * different budgets. All that it needs is in the wp_search, so any thread may take its next
 * step, one thread at a time. It never reads a clock: the caller does, between steps. */
#pragma once

#include "base/containers/arena.h"
#include "search/goals.h"
#include "search/links/offmesh_links.h"
#include "search/nodes.h"
#include "search/open.h"

/* How far one step may go. It ends when either runs out, a little past `work` at worst. */
typedef struct wp_budget {
    int64_t work; /* an expansion is 1, and so is a scan that takes about as long */
    uint64_t expansions;
} wp_budget;

/* What acts on the gravity walker at a point. */
typedef struct wp_forces {
    wp_point at;
    wp_point attraction;
    wp_point repulsion;
} wp_forces;

typedef WP_ARRAY(wp_forces) wp_force_list;
typedef WP_ARRAY(char) wp_scratch;

/* Steps append to these; whoever watches the search empties and frees them. */
typedef struct wp_observer {
    wp_positions closed;
    wp_positions opened;
    wp_force_list *forces; /* may be NULL; for gravity, those at each closed point */
} wp_observer;

/* What an algorithm does for the functions below. */
typedef struct wp_search_ops {
    /* Sets the outcome if it reaches one. It need not mind `max_expansions`. */
    wp_status (*step)(wp_search *search, wp_budget budget);
    /* Fills in `path` with the way to the goal if found. Otherwise it leads to the reached point
     * nearest to the goal if `wp_search_falls_short`, or else to the most promising node. */
    wp_status (*trace)(wp_search *search);
} wp_search_ops;

struct wp_search {
    /* For callers to read. With `via`, the first four describe the current leg. */
    wp_path_options options;
    wp_algorithm algorithm; /* the one that runs: never `auto` */
    wp_location start;
    wp_location goal; /* unset if there are `options.goals`; the algorithm may then use it */
    size_t target;    /* which of those goals was found; the algorithm sets it */
    bool has_snapped_start;
    bool has_snapped_via;
    bool has_snapped_goal;
    wp_outcome outcome;
    /* Why `goal` is only the nearest point to the one asked for; WP_FOUND if it is that one. */
    wp_outcome shortfall;
    bool is_indexed; /* an index is answering, in place of `algorithm` */
    bool optimal;    /* the method guarantees the least cost */
    uint64_t expanded;
    wp_path path;          /* after wp_search_trace */
    wp_observer *observer; /* NULL, unless the caller sets it before the first step */

    /* For the algorithm. */
    const wp_search_ops *search_ops;
    void *state;        /* in `arena` */
    void *retained;     /* a reference that the algorithm keeps across legs, or NULL */
    wp_arena arena;     /* reset for each search */
    wp_scratch scratch; /* see wp_search_scratch */
    wp_nodes nodes;
    wp_open open;
    WP_ARRAY(wp_node) chain;
    wp_path joined;             /* for putting a path together from the pieces between its links */
    wp_poly_points turns;       /* of a way across a mesh */
    bool has_loose_costs;       /* a path may cost less than the search reckons */
    const wp_goals *made_goals; /* a reference, to goals made for this search */

    /* Only search.c writes these, except that a grid may merge the `ties`. */
    const wp_space *space;
    wp_path_options asked; /* the whole query, of which `options` is the current leg */
    const wp_offmesh_links *offmesh_links; /* a reference */
    wp_indices components; /* those that links lead to from the start's; empty until needed */
    size_t leg;
    struct {
        wp_path path;
        bool is_optimal;
    } earlier_legs;
    struct {
        uint32_t tried; /* a bit for each way */
        bool must_retake_first;
    } ways_out;
    wp_nearest ties; /* the goals to try, when several are equally near the one asked for */
    struct {
        size_t count;
        size_t cheapest;
        double least_cost;
    } tried_ties;

    /* For pool.c. */
    struct wp_search_pool *pool;
    size_t counted_bytes;
};

/* Returns room for `count` items of `size` bytes, or NULL when memory runs out. Every call returns
 * the same buffer, moved if it had to grow, with its contents kept. It outlives the arena's resets,
 * so it suits a table with a place for each node, or a queue that is used again and again. */
static inline void *wp_search_scratch(wp_search *search, size_t count, size_t size)
{
    return WP_RESERVE(&search->scratch, count * size) ? search->scratch.items : NULL;
}

/* Begins a search, ending any that `search` held. What it is given must outlive it.
 * The outcome is known at once if an end is blocked or outside, or in another component. */
wp_status wp_search_start(wp_search *search, const wp_space *space, const wp_path_options *options);

/* For an index: leaves the search to its space's own method. It resets the arena. */
wp_status wp_search_go_online(wp_search *search);

/* Releases what the search refers to. The search keeps its scratch memory. */
void wp_search_end(wp_search *search);

/* Searches on while the outcome is WP_SEARCHING. After an error it can only be started anew. */
wp_status wp_search_step(wp_search *search, wp_budget budget);

/* Whether the search has ended without its goal, but was asked for a partial path and has one. */
static inline bool wp_search_falls_short(const wp_search *search)
{
    return search->options.partial && search->search_ops && search->outcome != WP_SEARCHING &&
           (search->outcome != WP_FOUND || search->shortfall != WP_FOUND);
}

/* The outcome as it concerns the goal that was asked for. */
static inline wp_outcome wp_search_verdict(const wp_search *search)
{
    bool ran_its_course = search->outcome == WP_FOUND || search->outcome == WP_UNREACHABLE;
    return ran_its_course && search->shortfall != WP_FOUND ? search->shortfall : search->outcome;
}

/* Sets `path` to the path found or, before that, the way to the most promising node so far. */
wp_status wp_search_trace(wp_search *search, wp_detail detail);

/* For algorithms: makes what has been put together in `joined` the path. */
static inline void wp_search_take_joined(wp_search *search)
{
    wp_path spare = search->path;
    search->path = search->joined;
    search->joined = spare;
}
