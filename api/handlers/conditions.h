/* If-Match and If-None-Match on writes (RFC 9110, section 13). A map's ETag is its version. */
#pragma once

#include "jobs/job.h"

/* `entry` is the map as it is now, or NULL. On false the job's problem is set. */
bool wp_check_conditions(wp_job *job, const wp_entry *entry);
