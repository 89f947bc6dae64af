/* Makes the snapshot for a fork. It is the snapshot of the map that the upload names, edited with
 * any prices, profiles and links that the upload gives. */
#pragma once

#include "jobs/job.h"
#include "maps/revision.h"

/* The first member of the job's state, zeroed. */
typedef struct wp_fork {
    wp_revision revision;
    wp_stage *done;
} wp_fork;

/* Either finishes the job, or calls `done` with the result ready or the job's problem set. */
void wp_fork_start(wp_job *job, wp_stage *done);

static inline wp_snapshot *wp_fork_result(const wp_fork *fork)
{
    return fork->revision.is_changed ? fork->revision.snapshot : fork->revision.parent;
}

void wp_fork_free(wp_fork *fork);
