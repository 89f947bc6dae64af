/* Finds the other map that an upload uses: the one that it forks, or its maze's mask. Only the loop
 * may call this. */
#pragma once

#include "jobs/job.h"

/* Finds the map `id`, which the upload names in `field`. Returns NULL if the job has been finished
 * with a problem, or has been parked to call `again`. The result is borrowed until the loop moves
 * on. */
wp_snapshot *wp_find_source(wp_job *job, const char *id, const char *field, wp_stage *again);
