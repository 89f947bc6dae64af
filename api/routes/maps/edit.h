/* Applying a request's `edits`, for PATCH and for a batch. */
#pragma once

#include "jobs/job.h"

/* The request of a PATCH, and the first member of a batch's. */
typedef struct wp_edit_request {
    wp_argument edits, units, wait;
} wp_edit_request;

/* Refuses the request in view of the map that its edits would make. Any thread. */
typedef bool wp_edit_check(wp_job *job, const wp_map *map);

/* Applies them and calls `done`, or else finishes the job. By then the job holds the version that
 * they made, also as `described`; its state is free for use; and its output has a reply's opening
 * brace and any `added_nodes`. `check` may be NULL. */
void wp_edit_start(wp_job *job, wp_edit_check *check, wp_stage *done);
