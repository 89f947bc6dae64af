/* A query is a question about one version of a map, answered on one of its spaces.
 *
 * Its route's operation knows the question. Whether it came alone, in a batch or as a stream is
 * the business of the handler that runs it. */
#pragma once

#include "catalog/agent.h"
#include "jobs/job.h"

/* A zeroed query is empty, and one may be used again for the next. */
typedef struct wp_query {
    wp_job *job;
    const wp_operation *operation;
    bool is_batched;
    wp_arguments *arguments;
    wp_problem *problem;
    wp_agent agent;
    wp_space *space; /* the one that the agent's recipe names; the handler owns it */
    uint64_t deadline_ns;
    uint64_t time_left_ns; /* of a stream, which counts searching only */
    bool has_begun;
    bool needs_components; /* set by the operation's check */
    wp_effort effort;      /* small, unless the operation's check says otherwise */
    const char *raw_type;  /* set by an operation whose reply is all its own, and not JSON */
    wp_stage *ready;       /* for wp_query_start */

    /* The operation's own. They are kept for the next query, and freed with the last. */
    wp_search *search;
    wp_observer observer;
    int phase; /* starts at 0 */
} wp_query;

typedef enum wp_progress {
    WP_PAUSED, /* the slice is over */
    WP_EVENT,  /* streams alone: an event has been written, and more will follow */
    WP_ANSWERED,
    WP_FAILED, /* the query's problem says why */
} wp_progress;

struct wp_operation {
    wp_agent_needs needs;
    /* Refuses what has no meaning, before any space is built for it. Any thread; may be NULL. */
    bool (*check)(wp_query *query);
    /* Works towards the answer. A plain operation then writes the members of its reply, and a
     * stream's writes an event's name, a line break, "data: " and its JSON. */
    wp_progress (*advance)(wp_query *query, const wp_slice *slice, wp_writer *out);
};

/* Sets the query up for `arguments`, which hold the query's fields and those from `defaults`. */
bool wp_query_prepare(wp_query *query, const wp_route *route, json_t *defaults);

/* Sets `query->space` to a new reference and returns true, if the space is ready. If not, either
 * the query's problem is set or the strand has been parked, to call `again`. On the loop. A job
 * that needs a build and is not admitted has been finished. */
bool wp_query_acquire(wp_query *query, wp_strand *strand, wp_stage *again);

/* Advances the operation, unless the query's deadline passed before it could begin. */
wp_progress wp_query_advance(wp_query *query, const wp_slice *slice, wp_writer *out);

/* What the query's space lies on. Its components are exact, if the query needs them. */
static inline const wp_space *wp_query_ground(const wp_query *query)
{
    return wp_space_best_known(query->space->ground);
}

/* Refuses the query unless it runs in one of these settings. `what` cannot be had elsewhere. */
bool wp_query_check_setting(const wp_query *query, unsigned settings, const char *field,
                            const char *what);

/* How far a point may be moved to walkable ground, unless the query says. */
static inline double wp_query_default_snap(const wp_query *query)
{
    return query->agent.setting == WP_ON_GRAPH ? INFINITY : query->agent.recipe.radius;
}

/* Writes the version, as the last member of a reply, and closes it. */
void wp_query_close_reply(const wp_query *query, wp_writer *out);

/* Gives back scratch memory. The query may be prepared again. */
void wp_query_free(wp_query *query);

/* For a job that is a single query, whose state begins with a wp_query: prepares it, acquires
 * its space and calls `ready`, or else finishes the job. */
void wp_query_start(wp_job *job, size_t state_size, wp_stage *ready);
