/* Runs all of the API's timers on one libuv timer. Only the loop's thread may use them. */
#pragma once

#include <uv.h>

#include "engine/tasks/host.h"

typedef struct wp_timers {
    uv_timer_t handle;
    wp_list_node list; /* the soonest first */
    bool is_hurried;
} wp_timers;

void wp_timers_init(wp_timers *timers, uv_loop_t *loop);

void wp_timers_set(wp_timers *timers, wp_timer *timer);

/* Makes every idle timer, present or future, fire at once. Call it when the process is stopping. */
void wp_timers_hurry(wp_timers *timers);
