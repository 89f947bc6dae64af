/* A query is a question about one version of a map, answered on one of its spaces.
 *
 * Its route's operation knows the question. Whether it came alone, in a batch or as a stream is
 * the business of the handler that runs it. */
#pragma once

#include "catalog/points.h"
#include "engine/artifacts/distance_fields.h"
#include "engine/artifacts/spaces.h"
#include "jobs/job.h"
#include "search/ways_out.h"
#include "json/positions.h"

/* The space with the query's own shapes on it. It is kept for the next query, if that has the same.
 */
typedef struct wp_query_view {
    wp_linked_space linked_space; /* empty if the query has no shapes */
    const wp_space *source;
    json_t *avoid;
    json_t *zones;
    bool is_shared; /* no shape is near its start, so it does not depend on that */
    wp_arena arena;
    wp_query_overlay overlay;
    wp_ways_out *ways_out; /* NULL until a query has needed them */
} wp_query_view;

/* A zeroed query is empty, and one may be used again for the next. */
typedef struct wp_query {
    wp_job *job;
    const wp_route *route;
    const wp_operation *operation;
    bool is_batched;
    wp_arguments *arguments;
    wp_problem *problem;
    wp_query_filter agent;
    wp_linked_space
        linked_space; /* the one that the agent's space key names; the handler owns it */
    uint64_t deadline_ns;
    uint64_t time_left_ns; /* of a stream, which counts searching only */
    wp_cancel cancel;      /* for work that cannot pause: it knows the deadline, and the client */
    bool has_begun;
    const char *raw_type; /* set by an operation whose reply is all its own, and not JSON */
    wp_stage *ready;      /* for wp_query_start */

    /* Set by the operation's check. */
    wp_effort effort; /* small, unless it or the length of a list says otherwise */
    bool needs_components;
    bool places_itself; /* it calls wp_query_place when it needs to */

    /* Set before the operation advances: what it is to use. The agent's movement has its off-mesh
     * links.
     */
    const wp_space *space;
    const wp_ways_out *ways_out; /* NULL unless the agent stands in what it avoids, on a mesh */
    wp_query_view view;

    /* The operation's own. Those that are not its `state` are kept for the next query. */
    int phase;      /* starts at 0 */
    wp_arena arena; /* starts empty */
    void *state;
    wp_search *search;
    const wp_goals *goals;
    wp_observer observer;
    wp_running_flood running;
    wp_flood_key field_key;
    const wp_flood *field; /* the one of that key, or NULL */
} wp_query;

typedef enum wp_progress {
    WP_PAUSED,  /* the slice is over */
    WP_WAITING, /* for its field: wp_query_fetch must be called */
    WP_EVENT,   /* streams alone: an event has been written, and more will follow */
    WP_ANSWERED,
    WP_FAILED, /* the query's problem says why */
} wp_progress;

struct wp_operation {
    wp_query_filter_needs needs;
    /* Refuses what has no meaning, before any space is built for it. Any thread; may be NULL. */
    bool (*check)(wp_query *query);
    /* Works towards the answer. A plain operation then writes the members of its reply, and a
     * stream's writes an event's name, a line break, "data: " and its JSON. */
    wp_progress (*advance)(wp_query *query, const wp_slice *slice, wp_writer *out);
    /* Frees what its `state`, which is in the query's arena, holds. May be NULL. */
    void (*discard)(void *state);
};

/* Sets the query up for `arguments`, which hold the query's fields and those from `defaults`. */
bool wp_query_prepare(wp_query *query, const wp_route *route, json_t *defaults);

/* Makes a query that has been prepared ready to run again, after only its points have changed. */
void wp_query_restart(wp_query *query);

/* These two are for the loop. Each returns true if the query can go on. If not, either its problem
 * is set or the continuation has been parked, to call `again`. A job that needs a worker and is not
 * admitted has been finished. The first sets `query->course` to new references. */
bool wp_query_acquire(wp_query *query, wp_continuation *continuation, wp_stage *again);
bool wp_query_fetch(wp_query *query, wp_continuation *continuation, wp_stage *again);

/* Advances the operation, unless the query's deadline passed before it could begin. */
wp_progress wp_query_advance(wp_query *query, const wp_slice *slice, wp_writer *out);

/* Sets the query's space, for an agent that stands at `from`, which may be NULL. Returns
 * WP_ANSWERED when it has. */
wp_progress wp_query_place(wp_query *query, const wp_slice *slice, const wp_position *from);

void wp_query_view_free(wp_query_view *view);

/* For an operation that has worked for a while: WP_ANSWERED if it may go on, WP_PAUSED if it should
 * pause, and WP_FAILED if its time is up. */
wp_progress wp_query_mind_time(wp_query *query, const wp_slice *slice);

/* Zeroed memory for the operation's state. NULL, with the problem set, if there is none. */
void *wp_query_create_state(wp_query *query, size_t size);

static inline wp_point_reader wp_query_reader(wp_query *query)
{
    return (wp_point_reader){query->job->snapshot->map, &query->agent, &query->arena,
                             query->problem};
}

/* Sets the query's goals. */
bool wp_query_set_goals(wp_query *query, const wp_goals_plan *plan);

/* What the query's space lies on. Its components are exact, if the query needs them. */
static inline const wp_space *wp_query_ground(const wp_query *query)
{
    return wp_space_best_known(query->space->ground);
}

/* Refuses the query unless it runs in one of these settings. `what` cannot be had elsewhere. */
bool wp_query_check_setting(const wp_query *query, unsigned settings, const char *field,
                            const char *what);

/* How far a point may be moved to walkable ground. */
static inline double wp_query_snap(const wp_query *query)
{
    return query->arguments->snap.json           ? query->arguments->snap.number
           : query->agent.setting == WP_ON_GRAPH ? INFINITY
                                                 : wp_space_key_snap(&query->agent.space_key);
}

/* Where a point is, once it has been moved so. */
wp_location wp_query_locate(const wp_query *query, const wp_space *space, wp_position position);

/* The same for the point where the agent stands. If that is in what it avoids, it is where the
 * agent first gets out, at the cost that wp_query_cost_out gives. */
wp_location wp_query_locate_start(const wp_query *query, const wp_space *space,
                                  wp_position position);

static inline double wp_query_cost_out(const wp_query *query)
{
    return query->ways_out && query->ways_out->count > 0 ? query->ways_out->paths[0].cost : 0;
}

/* Where any point is, as a point to ask about again. */
static inline wp_position wp_query_snapped(const wp_query *query, const wp_space *space,
                                           wp_position position)
{
    if (wp_query_snap(query) == 0) {
        return position;
    }
    wp_location location = wp_query_locate(query, space, position);
    return wp_position_of(&location);
}

/* A point of the ground, as it is to be given out. The query's space is not a graph. */
static inline wp_position wp_query_secure(const wp_query *query, wp_position position)
{
    const wp_space *ground = query->space->ground;
    return ground->methods->secure(ground, position);
}

/* Of one of the query's points. */
static inline wp_position wp_query_position(const wp_query *query, const wp_argument *point)
{
    (void)query;
    return point->position;
}

/* For a reply to a point that is on no floor of a level: tells the level's bounds and up axis. */
void wp_query_write_miss(const wp_query *query, wp_writer *out);

/* Writes the version, as the last member of a reply, and closes it. */
void wp_query_close_reply(const wp_query *query, wp_writer *out);

/* Gives back scratch memory. The query may be prepared again. */
void wp_query_free(wp_query *query);

/* For a job that is a single query, whose state begins with a wp_query: prepares it, acquires
 * its space and calls `ready`, or else finishes the job. */
void wp_query_start(wp_job *job, size_t state_size, wp_stage *ready);

/* The `handle` of a route that has an operation: for a plain reply, and for a stream. */
void wp_handle_query(wp_job *job);
void wp_handle_stream(wp_job *job);

/* The first in two halves, for a route that has more to do on the loop once it has its space. */
void wp_start_single(wp_job *job, wp_stage *ready);
void wp_answer_single(wp_continuation *continuation);
