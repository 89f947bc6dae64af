/* Preconditions of a request. A check that returns false has set the job's problem. */
#pragma once

#include "jobs/job.h"

bool wp_check_exists(wp_job *job, const wp_map_head *head);

/* Checks If-Match and If-None-Match for a write (RFC 9110, section 13). A map's ETag is its
 * version. */
bool wp_check_conditions(wp_job *job, const wp_map_head *head);

/* Checks those headers for a GET or HEAD whose reply is ready and has an ETag. It may set the job's
 * problem, or the status 304. */
void wp_apply_read_conditions(wp_job *job);
