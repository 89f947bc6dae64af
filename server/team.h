/* Threads that help a worker with one long build, such as a bake.
 *
 * They are started for the build and end with it, so no task of the pool ever waits for another.
 * They inherit the niceness of the worker that starts them. */
#pragma once

#include "base/parallel.h"

typedef struct wp_thread_team {
    wp_team team;
    /* How many more helpers may start. All builds together have one fewer than there are workers.
     */
    atomic_size_t spare_count;
} wp_thread_team;

void wp_thread_team_init(wp_thread_team *threads, size_t worker_count);
