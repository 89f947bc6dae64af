/* A call is one use of a query route: alone, in a batch, or as a stream.
 *
 * It joins a job to the engine. The route's operation refuses what has no meaning, reads the lists
 * of the request, runs the engine's function and writes the result. single.c, stream.c and
 * routes/queries/batch.c drive operations, which need not know which of them is doing so. */
#pragma once

#include "engine/queries/query.h"
#include "jobs/job.h"
#include "maps/points.h"
#include "json/positions.h"

/* The choices of a `format` that offers bytes. */
enum {
    WP_REPLY_JSON,
    WP_REPLY_BINARY
};

/* A call may be prepared again for the next query. */
typedef struct wp_call {
    wp_query query;
    wp_job *job;
    wp_problem *problem;
    bool is_batched;
    const wp_route *route;
    void *request; /* the route's request struct, which begins with a wp_query_options */

    /* Set by the operation's check. */
    wp_effort effort;         /* small, unless the check or the length of a list says otherwise */
    const wp_position *start; /* where the agent stands; NULL if the query has no such place */
    bool places_itself;       /* it calls wp_call_read_overlay and wp_query_place when it must */

    /* For the operation, while it advances. Each starts at 0. */
    int phase;
    size_t agents_read;
    uint64_t shown;       /* how far a stream had come at its last event */
    const char *raw_type; /* the content type of a reply that is not JSON */

    bool has_read_lists;
    json_t *avoid; /* these two are what the query's view was read from */
    json_t *zones;
    wp_flood_key field_key;
    const wp_flood *field; /* a reference to the field of that key, or NULL */
    wp_stage *ready;       /* for wp_call_start */
} wp_call;

struct wp_operation {
    wp_query_filter_needs needs;
    /* Refuses what has no meaning, before any space is built for it. It may not look at the values
     * of points, since a batch changes those without calling it again. Any thread. */
    bool (*check)(wp_call *call);
    /* Reads the request's lists into their arguments, just before it first advances. May be NULL.
     */
    bool (*read_lists)(wp_call *call);
    /* Works towards the answer, and then writes the members of the reply. On failure either the
     * call's problem or the query's status says why. */
    wp_progress (*advance)(wp_call *call, const wp_slice *slice, wp_writer *out);
    /* Takes the place of `advance` on the query's stream route, if it has one. It writes an event's
     * name, a line break, "data: " and the event's JSON. */
    wp_progress (*stream)(wp_call *call, const wp_slice *slice, wp_writer *out);
};

void wp_call_init(wp_call *call, wp_job *job, void *request, wp_problem *problem);

/* Resolves and checks the request, which holds the query's fields and those of `defaults`. */
bool wp_call_prepare(wp_call *call, const wp_route *route, json_t *defaults);

/* Makes a call that has been prepared ready to run again, after only its points have changed. */
void wp_call_restart(wp_call *call);

/* These two are for the loop. Each returns true if the call can go on. If not, either its problem
 * is set or the continuation has been parked, to call `again`. A job that needs a worker and is not
 * admitted has been finished. */

/* Sets `linked_space` to new references to the space of that key. */
bool wp_call_acquire(wp_call *call, const wp_space_key *space_key, wp_linked_space *linked_space,
                     wp_continuation *continuation, wp_stage *again);

/* Sets the call's field, after WP_WAITING. It stays NULL if the operation must begin it. */
bool wp_call_fetch(wp_call *call, wp_continuation *continuation, wp_stage *again);

/* Advances the operation, unless the deadline passed before it could begin. On WP_FAILED the call's
 * problem says why. */
wp_progress wp_call_advance(wp_call *call, const wp_slice *slice, wp_writer *out);

/* Gives back scratch memory. The call may be prepared again. */
void wp_call_free(wp_call *call);

/* For operations. */

static inline wp_query_options *wp_call_options(const wp_call *call)
{
    return call->request;
}

static inline wp_point_reader wp_call_reader(wp_call *call)
{
    return (wp_point_reader){&call->query.filter, &call->query.arena, call->problem};
}

/* Reads `avoid` and `zones` into the query's view. */
bool wp_call_read_overlay(wp_call *call);

/* Refuses the call unless it runs on one of these spaces. `what` cannot be had elsewhere. */
bool wp_call_check_space(const wp_call *call, unsigned spaces, const char *what);

/* For a reply to a point that is on no floor of a level: tells the level's bounds and up axis. */
void wp_call_write_miss(const wp_call *call, wp_writer *out);

/* Writes the version, as the last member of a reply, and closes it. */
void wp_call_close_reply(const wp_call *call, wp_writer *out);

/* For handlers. */

/* For a job that is a single call, whose state begins with a wp_call: prepares it, acquires its
 * space and calls `ready`, or else finishes the job. */
void wp_call_start(wp_job *job, size_t state_size, wp_stage *ready);

/* The `handle` of a route that has an operation: for a plain reply, and for a stream. */
void wp_handle_query(wp_job *job);
void wp_handle_stream(wp_job *job);

/* The members of a wp_route that follow from a query's name, for its plain reply and its stream. */
#define WP_QUERY_ROUTE(query, method_mask)                                                         \
    .methods = (method_mask), .path = "/v1/maps/{id}/" query, .name = (query),                     \
    .handle = wp_handle_query
#define WP_STREAM_ROUTE(query)                                                                     \
    .methods = WP_GET | WP_POST, .path = "/v1/maps/{id}/" query "/stream",                         \
    .name = "stream_" query, .handle = wp_handle_stream, .is_stream = true

/* wp_handle_query in two halves, for a route with more to do on the loop once it has its space. */
void wp_start_single(wp_job *job, wp_stage *ready);
void wp_answer_single(wp_continuation *continuation);
