/* Applying a request's `edits`, for PATCH and for a batch. */
#pragma once

#include "jobs/job.h"

/* The request of a PATCH, and the first member of a batch's. */
typedef struct wp_edit_request {
    wp_argument edits, units, wait;
} wp_edit_request;

/* Returns false to refuse the request, given the map that its edits would make. Any thread. */
typedef bool wp_edit_check(wp_job *job, const wp_map *map);

/* Applies the edits and calls `done`, or else finishes the job. `check` may be NULL.
 *
 * When `done` is called, the job holds the resulting version. Its state is
 * free for use, and its output has a reply's opening brace and any `added_nodes`. */
void wp_edit_start(wp_job *job, wp_edit_check *check, wp_stage *done);
