/* What must be true of a map for a request to go ahead. On false the job's problem is set. */
#pragma once

#include "jobs/job.h"

bool wp_check_exists(wp_job *job, const wp_map_head *head);

/* If-Match and If-None-Match, on writes (RFC 9110, section 13). A map's ETag is its version. */
bool wp_check_conditions(wp_job *job, const wp_map_head *head);

/* The same headers, on a GET or HEAD whose reply is ready and has an ETag. It may set the job's
 * problem, or the status 304. */
void wp_apply_read_conditions(wp_job *job);
