/* Sharing the parts of a build among threads, which the core does not start itself. */
#pragma once

#include <stddef.h>

#include "base/build.h"

/* Threads that a build may borrow. */
typedef struct wp_team {
    /* Calls `work` on this thread and on up to `most_helpers` others, and returns once all of
     * those calls have returned. */
    void (*run)(const struct wp_team *team, size_t most_helpers, void (*work)(void *context),
                void *context);
} wp_team;

typedef wp_status wp_part_work(void *context, size_t part);

/* Calls `work` for each part from 0 to `count` - 1, in any order and perhaps concurrently. If a
 * part fails or the build is cancelled, it stops early and returns that status. */
wp_status wp_for_each_part(const wp_build *build, size_t count, wp_part_work *work, void *context);
