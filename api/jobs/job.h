/* A job is one request, from its bytes to its reply.
 *
 * While a continuation works, it alone touches the job's data; the loop keeps to the members marked
 * as its own. Several continuations that work at once may only read the job. */
#pragma once

#include "base/cancel.h"
#include "engine/artifacts/indexes.h"
#include "jobs/continuation.h"
#include "routes/routes.h"
#include "service.h"
#include "writes/write.h"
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
    wp_json_list unparsed; /* in the body: the queries of a batch, if its lanes are to parse them */
    void *request;         /* the struct that its route's fields are read into, in the arena */
    uint64_t min_version;  /* 0 unless the request gave one */
    uint64_t arrived_ns;
    wp_meter meter; /* its part of the host's request meter */

    /* The version of the map that the job holds, if any. */
    wp_snapshot *snapshot;
    uint64_t version;
    wp_index_ref index_ref;
    wp_version described; /* what its summary is to describe */

    /* The handler's own. `discard` frees what `state` points to, on any thread. */
    void *state;
    void (*discard)(void *state);

    /* The outcome: a problem, or else the output. */
    wp_problem problem;
    wp_writer output;
    const char *output_type;
    bool may_differ_within_version; /* so its ETag does not prove that a client has it */

    /* Any thread: the client has gone, or has its answer. */
    wp_cancel is_abandoned;

    /* The loop alone. */
    wp_reply reply;
    bool has_reply;
    uint64_t queued_ns; /* see wp_reply */
    bool is_admitted;   /* it has been given to a worker, so it is never refused one again */
    bool is_heavy;      /* freeing it would hold up the loop */
    bool has_written;   /* so it must not be refused as if nothing had happened */
    bool is_counted_stream;
    /* Pinned until the job is abandoned: its map's entry, and that of the map that it is made from.
     */
    wp_entry *entry;
    wp_entry *source_entry;
    wp_map_write *write;    /* NULL unless the job has started one. See map_access.h. */
    wp_list_node *watching; /* a link that leaves its list then too */
    size_t holds;           /* the client's, and one for each task that is out */
    wp_list_node continuations;
    wp_notify *notify;
    void *client;
    struct {
        bool is_readable; /* `output` is the reader's, not the continuation's */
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

/* Sets its deadline as late as the server allows, counting from `since_ns`. */
static inline void wp_job_wait_longest(wp_job *job, uint64_t since_ns)
{
    job->continuation.deadline_ns = since_ns + job->api->limits.max_timeout_ms * WP_NS_PER_MS;
}

/* Whether the job may use the workers. If not, it has been finished as overloaded. */
bool wp_job_admit(wp_job *job);

/* Makes it hold this version in place of any other, with the indexes that can serve it. */
void wp_job_hold(wp_job *job, const wp_version *version);

/* Counts the job as a stream. If there is no room for one, it has been finished as overloaded. */
bool wp_job_admit_stream(wp_job *job);

/* Replies with the problem if there is one, or else with the output as JSON: 200 unless
 * `reply.status` was set. Any continuations still going are stopped. */
void wp_job_finish(wp_job *job);

/* The same, as a stage. */
void wp_finish_stage(wp_continuation *continuation);

/* Hands the output to the client as the next part of a stream. Once that has been read, the
 * output is empty and `drained` is called; NULL ends the stream. */
void wp_job_send(wp_job *job, wp_stage *drained);

/* Gives up one hold; the last frees the job. */
void wp_job_drop(wp_job *job);
