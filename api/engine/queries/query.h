/* A query is a question about one version of a map, answered on one of its spaces.
 *
 * Each kind of query has a request struct, a result struct and a function from the one to the
 * other, in a file of this folder. A wp_query is the context in which such a function runs: the
 * space, the deadline and the scratch memory. A function that may take long works in slices. It
 * returns WP_PAUSED when a slice is over, and is then called again, on any thread. */
#pragma once

#include "base/assert.h"
#include "engine/artifacts/distance_fields.h"
#include "engine/artifacts/indexes.h"
#include "engine/artifacts/spaces.h"
#include "engine/queries/filter.h"
#include "engine/queries/options.h"
#include "engine/tasks/host.h"
#include "engine/tasks/limits.h"
#include "search/pool.h"
#include "search/ways_out.h"

typedef enum wp_progress {
    WP_PAUSED,  /* the slice is over */
    WP_WAITING, /* for a distance field, which the query's owner must fetch */
    WP_EVENT,   /* a stream has written an event, and more will follow */
    WP_ANSWERED,
    WP_FAILED,
} wp_progress;

/* A space with a query's `avoid` and `zones` laid over it. The next query in the same context uses
 * it again, if that has the same shapes. */
typedef struct wp_query_view {
    const wp_space *source; /* a reference to the space that the shapes were read for */
    wp_query_overlay overlay;
    wp_arena arena;               /* of the overlay's shapes */
    wp_linked_space linked_space; /* empty until the shapes have been laid */
    bool is_shared;               /* no shape is near the agent, so it suits any other such start */
    wp_ways_out *ways_out;        /* NULL until a query has needed them */
} wp_query_view;

/* A zeroed context is empty. One may serve many queries in turn. */
typedef struct wp_query {
    /* Set by the owner, once. */
    const wp_host *host;
    const wp_limits *limits;
    wp_search_pool *searches;
    wp_cache *cache;
    const wp_index_ref *index_ref;
    const wp_cancel *is_abandoned;

    /* Set by the owner for each query. */
    wp_query_filter filter;
    wp_linked_space linked_space; /* the one that the filter names; borrowed */
    double snap;                  /* how far a point may be moved to walkable ground */
    uint64_t deadline_ns;
    bool has_overlay;      /* the view's shapes are this query's */
    bool may_reuse_view;   /* the view may be laid for several starts */
    bool needs_components; /* the space's components must be exact */

    /* Set by wp_query_place, which also gives the filter's movement its off-mesh links. */
    const wp_space *space;
    const wp_ways_out *ways_out; /* NULL unless the agent stands in what it avoids, on a mesh */
    wp_query_view view;

    /* Of the current query. wp_query_restart clears these. */
    wp_cancel cancel; /* for work that cannot pause: it knows the deadline, and the client */
    wp_status status; /* why the query failed */
    bool has_begun;
    wp_arena arena;
    void *state; /* in the arena */
    void (*discard)(void *state);
    const wp_goals *goals;
    wp_running_flood running;

    /* Scratch memory, which is kept for the next query. */
    wp_search *search;
    bool is_searching; /* the search has been started for the current query */
    wp_observer observer;
} wp_query;

/* Ends the current query, if there is one, so that the context can run another. */
void wp_query_restart(wp_query *query);

/* Gives back all memory. The context may be restarted afterwards. */
void wp_query_free(wp_query *query);

/* Returns true for WP_OK. Any other status becomes the reason why the query failed. */
static inline bool wp_query_check(wp_query *query, wp_status status)
{
    query->status = status;
    return status == WP_OK;
}

/* The same, as the last step of a query: WP_ANSWERED or WP_FAILED. */
static inline wp_progress wp_query_conclude(wp_query *query, wp_status status)
{
    return wp_query_check(query, status) ? WP_ANSWERED : WP_FAILED;
}

/* For a query that has worked for a while: WP_ANSWERED if it may go on, WP_PAUSED if it should
 * pause, and WP_FAILED if its time is up. */
wp_progress wp_query_poll_clock(wp_query *query, const wp_slice *slice);

/* Whether the slice is over at `now_ns`, or nobody wants the answer any more. */
static inline bool wp_query_should_pause(const wp_query *query, const wp_slice *slice,
                                         uint64_t now_ns)
{
    return wp_slice_is_over(slice, now_ns) || wp_cancel_poll(query->is_abandoned) != WP_OK;
}

/* These return NULL, with the query's status set, when memory runs out. */

/* Room for `count` items that lasts as long as the query. */
void *wp_query_allocate(wp_query *query, size_t count, size_t size);

/* Makes the query's `state`, zeroed. `discard`, which may be NULL, frees what that comes to hold.
 */
void *wp_query_create_state(wp_query *query, size_t size, void (*discard)(void *state));

/* The query's `search`, which is borrowed from the pool if the context has none yet. */
wp_search *wp_query_borrow_search(wp_query *query);

/* The options that all of a query's path searches share. */
wp_path_options wp_query_path_options(const wp_query *query, wp_position from, wp_position to);

bool wp_query_set_goals(wp_query *query, const wp_goals_plan *plan);

/* The space and its points: see placing.c. */

/* Sets the query's space, for an agent that stands at `from`, which may be NULL. Returns
 * WP_ANSWERED when it has. */
wp_progress wp_query_place(wp_query *query, const wp_slice *slice, const wp_position *from);

void wp_query_view_free(wp_query_view *view);

/* What the query's space lies on. Its components are exact, if the query needs them. */
static inline const wp_space *wp_query_ground(const wp_query *query)
{
    return wp_space_best_known(query->space->ground);
}

/* Locates a position, after moving it to walkable ground within the query's `snap`. */
wp_location wp_query_locate(const wp_query *query, const wp_space *space, wp_position position);

/* Whether the agent stands in what it avoids, and has a way out. */
static inline bool wp_query_must_get_out(const wp_query *query)
{
    return query->ways_out && query->ways_out->count > 0;
}

/* Locates the agent. If it must get out, this is where it first does, at wp_query_cost_out. */
wp_location wp_query_locate_start(const wp_query *query, const wp_space *space,
                                  wp_position position);

static inline double wp_query_cost_out(const wp_query *query)
{
    return wp_query_must_get_out(query) ? query->ways_out->paths[0].cost : 0;
}

/* A position after snapping, as one to ask about again. */
wp_position wp_query_snapped(const wp_query *query, const wp_space *space, wp_position position);

/* A point of the ground, as it is to be given out. The query's space must not be a graph. */
static inline wp_position wp_query_secure(const wp_query *query, wp_position position)
{
    const wp_space *ground = query->space->ground;
    return ground->methods->secure(ground, position);
}

/* The query's flood. */

typedef struct wp_flood_plan {
    const wp_space *space;
    wp_direction direction;
    double max_cost;
    wp_point_list wanted; /* if there are any, the flood may stop once it has reached these */
} wp_flood_plan;

/* Begins the flood from the query's goals, or from one walkable location. */
bool wp_query_begin_flood(wp_query *query, const wp_flood_plan *plan);
bool wp_query_begin_flood_at(wp_query *query, const wp_location *source, const wp_flood_plan *plan);

/* Steps the flood until it is done or, if it has an observer, until that has seen so many nodes
 * closed. Returns WP_ANSWERED for both. */
wp_progress wp_query_run_flood(wp_query *query, const wp_slice *slice, uint64_t observed_count);
