/* A job is one request, from its bytes to its reply.
 *
 * While a continuation works, it alone touches the job's data, and the loop touches only the
 * members that are marked as the loop's. Continuations that work at the same time may only read the
 * job. */
#pragma once

#include "base/cancel.h"
#include "engine/artifacts/indexes.h"
#include "engine/writes/write.h"
#include "jobs/continuation.h"
#include "routes/routes.h"
#include "service.h"
#include "json/json_list.h"

struct wp_job {
    wp_api *api;
    wp_continuation continuation;
    wp_arena arena; /* the request's texts and JSON */

    /* The request. */
    const wp_route *route;
    const char *map_id; /* NULL if the route has none */
    const char *query_string;
    const char *if_match;
    const char *if_none_match;
    bool is_get; /* or HEAD */
    bool has_last_event_id;
    bool is_read_only;
    wp_source_file source;
    wp_writer body;
    wp_json_list unparsed; /* the queries in a batch's body, if its workers are to parse them */
    void *request;         /* the struct that its route's fields are read into, in the arena */
    uint64_t min_version;  /* 0 unless the request gave one */
    uint64_t arrived_ns;
    wp_meter meter; /* its part of the host's request meter */

    /* The version of the map that the job holds, if any. */
    wp_snapshot *snapshot;
    uint64_t version;
    wp_index_ref index_ref;

    /* For the handler. `discard`, unless it is NULL, frees what `state` holds, on any thread. */
    void *state;
    void (*discard)(void *state);

    /* The outcome: a problem, or else the output. */
    wp_problem problem;
    wp_writer output;
    const char *output_type;
    bool may_differ_within_version; /* if so, a matching ETag does not mean "not modified" */

    /* Any thread. It is set once the client has gone, or has its answer. */
    wp_cancel is_abandoned;

    /* The loop alone. */
    wp_reply reply;
    bool has_reply;
    bool is_admitted; /* it has been given to a worker, so it is never refused one again */
    bool is_heavy;    /* freeing it would hold up the loop, so a worker does that */
    /* The job gives these four up when it is abandoned. */
    wp_entry *entry;        /* pinned: that of its map */
    wp_entry *source_entry; /* pinned: that of the map that an upload is made from */
    wp_map_write *write;    /* NULL unless the job has started one; see map_access.h */
    wp_list_node *watching; /* a link in the entry's list of watchers */
    size_t holds;           /* one for the client, and one for each task that is running */
    wp_list_node continuations;
    wp_notify *notify;
    void *client;
    struct {
        bool is_counted;  /* against the limits on streams */
        bool is_readable; /* `output` belongs to the reader, not to the continuation */
        size_t read_bytes;
        wp_stage *drained; /* NULL if these are the last bytes */
    } stream;
};

/* NULL when memory runs out. */
wp_job *wp_job_create(wp_api *api, wp_notify *notify, void *client);

/* Zeroed memory for the handler's state. NULL, with the job finished, when there is none. */
void *wp_job_create_state(wp_job *job, size_t size, void (*discard)(void *state));

static inline bool wp_job_is_abandoned(const wp_job *job)
{
    return wp_cancel_poll(&job->is_abandoned) != WP_OK;
}

/* Sets the job's deadline as late as the server allows, counting from `since_ns`. */
static inline void wp_job_wait_longest(wp_job *job, uint64_t since_ns)
{
    job->continuation.deadline_ns = since_ns + job->api->limits.max_timeout_ms * WP_NS_PER_MS;
}

/* Whether the job may use the workers. If not, it has been finished as overloaded. */
bool wp_job_admit(wp_job *job);

/* Makes the job hold this version in place of any other, with the indexes that can serve it. */
void wp_job_hold(wp_job *job, const wp_version *version);

/* Counts the job as a stream. If there is no room for one, it has been finished as overloaded. */
bool wp_job_admit_stream(wp_job *job);

/* Replies with the problem if there is one, or else with the output as JSON: 200 unless
 * `reply.status` was set. Any continuations still going are stopped. */
void wp_job_finish(wp_job *job);

/* wp_job_finish, as a stage. */
void wp_finish_stage(wp_continuation *continuation);

/* Hands the output to the client as the next part of a stream. Once that has been read, the
 * output is empty and `drained` is called; NULL ends the stream. */
void wp_job_send(wp_job *job, wp_stage *drained);

/* Gives up one hold; the last frees the job. */
void wp_job_drop(wp_job *job);
