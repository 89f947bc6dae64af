/* The API as the process sees it: requests go in as bytes, and replies come out as bytes.
 * Everything here is called on the loop (see host.h). */
#pragma once

#include "engine/tasks/host.h"
#include "engine/tasks/limits.h"
#include "engine/tasks/store.h"
#include "json/problem.h"

typedef struct wp_api wp_api;
typedef struct wp_job wp_job;

/* The file in --maps that an upload is of. Such an upload loses no write: where it would, its reply
 * is `version_conflict`, with the reason. */
typedef struct wp_source_file {
    uint64_t fingerprint; /* from 1 to 2^63 - 1; 0 if the upload is a client's */
    uint64_t modified_ms; /* since 1970 */
} wp_source_file;

typedef struct wp_request {
    /* Borrowed for the call that starts the job. An absent header is NULL. */
    const char *method;
    const char *target; /* the path and query string, undecoded */
    const char *if_match;
    const char *if_none_match;
    bool has_last_event_id;
    bool is_read_only; /* its client may not write */
    wp_source_file source;
    /* The job takes these bytes over. */
    wp_writer body;
} wp_request;

typedef struct wp_reply {
    int status;
    const char *content_type;     /* NULL if there is no body */
    wp_text body;                 /* of a 304, only its length is sent */
    bool is_stream;               /* the body comes from wp_job_read instead */
    uint64_t version;             /* for the ETag; 0 if there is none */
    bool may_be_kept;             /* its ETag will mean the same after a restart */
    char allow[48];               /* with a 405 */
    const struct wp_route *route; /* NULL if it has none */
    uint64_t queued_ns;           /* its longest wait for a worker */
} wp_reply;

/* Called once there is a reply and, for a stream, whenever there is more to read. It may be
 * called before the job's start returns. It must not call back into the job. */
typedef void wp_notify(void *client);

/* NULL when memory runs out. */
wp_api *wp_api_create(wp_host *host, const wp_limits *limits);

/* Adds a warning to the summaries of a map that has had none added, until it is replaced or
 * deleted. False when memory runs out. */
bool wp_api_add_notice(wp_api *api, const char *id, const char *text);

/* From now on /readyz says no. */
void wp_api_drain(wp_api *api);

/* Whether the request is for a route that needs no token. */
bool wp_api_is_public(const char *method, const char *target);

/* For the metrics: every reply, whoever made it. */
void wp_api_count_reply(wp_api *api, const wp_reply *reply, uint64_t took_ns);

/* From now on streams end, with a `failure` event, when they next get to write. */
void wp_api_stop(wp_api *api);

/* Lets go of the maps, and cancels their builds. Every job must have been released. */
void wp_api_close(wp_api *api);

/* Every job must have been released, and every task and store request finished. Accepts NULL. */
void wp_api_destroy(wp_api *api);

/* NULL when memory runs out. */
wp_job *wp_api_start_job(wp_api *api, wp_request *request, wp_notify *notify, void *client);

/* NULL until there is one. It lasts until the job is released. */
const wp_reply *wp_job_reply(const wp_job *job);

enum {
    WP_STREAM_ENDED = -1
};

/* Takes a stream's next bytes. Returns how many: 0 only between events, or WP_STREAM_ENDED. */
ptrdiff_t wp_job_read(wp_job *job, char *buffer, size_t capacity);

/* Ends the client's interest, and with it any work still going on. Accepts NULL. */
void wp_job_release(wp_job *job);

/* That requests in flight, or this one alone, would hold more memory than they may. Returns false.
 */
bool wp_fail_request_memory(wp_problem *problem, const wp_meter *meter, bool is_alone);

/* The reply to a problem that the process finds itself. It points into `body`, which the caller
 * frees. */
wp_reply wp_problem_reply(const wp_problem *problem, wp_writer *body);
