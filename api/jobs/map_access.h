/* How a job reads and writes the catalog. The engine reports outcomes and knows nothing of jobs, so
 * these functions turn each outcome into the job's next stage, or into its reply. */
#pragma once

#include "engine/artifacts/distance_fields.h"
#include "engine/artifacts/spaces.h"
#include "jobs/job.h"

/* Returns true if the entry has been loaded to this depth. Otherwise the job has been parked, to
 * call `again`, or has been finished with a problem.
 *
 * A shared store is asked, after the job's arrival, before the job is told that there is no map or
 * none at its `min_version`, and before an upload is told anything. */
bool wp_job_load(wp_job *job, wp_entry *entry, wp_load_depth depth, wp_stage *again);

/* Parks the continuation, to call `again`, on the next build that leads to this space. */
wp_status wp_await_space(wp_continuation *continuation, wp_snapshot *snapshot,
                         const wp_space_key *space_key, wp_stage *again);

/* Calls wp_distance_field_get for the job's snapshot. If that returns false, the continuation has
 * been parked, to call `again`. */
bool wp_await_field(wp_continuation *continuation, const wp_flood_key *key, wp_running_flood *begun,
                    const wp_flood **field, wp_stage *again);

/* One kind of write. The members are those of wp_map_write. */
typedef struct wp_write_plan {
    wp_load_depth depth;
    wp_isolation isolation;
    bool is_empty;
    wp_stage *prepare;
    wp_stage *done; /* It is not called for a write that fails: the job is finished instead. */
} wp_write_plan;

/* Starts `job->write`, a write to the job's map. A job makes at most one. */
void wp_job_start_write(wp_job *job, wp_write_plan plan);
