/* The snapshot for a fork: that of the map that it names, with what else its upload gives. */
#pragma once

#include "catalog/revision.h"
#include "jobs/job.h"

/* For an upload whose state begins with a zeroed wp_fork. */
typedef struct wp_fork {
    wp_revision revision;
    wp_stage *done;
} wp_fork;

/* Calls `done` with the result or the job's problem set; or else finishes the job. */
void wp_fork_start(wp_job *job, wp_stage *done);

static inline wp_snapshot *wp_fork_result(const wp_fork *fork)
{
    return fork->revision.is_changed ? fork->revision.snapshot : fork->revision.parent;
}

void wp_fork_free(wp_fork *fork);
