/* What a file of --maps may do to the stored map with its id.
 *
 * It replaces only a map that came from a file and has had no write since. Replicas may have
 * different folders, so on a shared store it must also be known to be no older than that file. */
#pragma once

#include "jobs/job.h"

typedef enum wp_file_effect {
    WP_FILE_IS_SERVED,  /* the map stays, and the file has nothing new for it */
    WP_FILE_IS_REFUSED, /* the map stays, and the job's problem says why */
    WP_FILE_REPLACES,
    WP_FILE_CONFIRMS, /* the map equals the file, and only its head must be updated */
} wp_file_effect;

/* Whether the stored map was made from the very bytes of the job's file. */
bool wp_map_came_from_file(const wp_job *job);

/* Whether the job's file is known to be WP_FILE_IS_SERVED without being read. */
bool wp_file_is_served(const wp_job *job);

/* The job must hold the write lock. `is_same` is whether the file gives what the map holds. */
wp_file_effect wp_judge_file(wp_job *job, bool is_same);
