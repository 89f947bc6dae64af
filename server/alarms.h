/* All alarms on one libuv timer. For the loop alone. */
#pragma once

#include <uv.h>

#include "host.h"

typedef struct wp_alarms {
    uv_timer_t timer;
    wp_link list; /* the soonest first */
    bool is_hurried;
} wp_alarms;

void wp_alarms_init(wp_alarms *alarms, uv_loop_t *loop);

void wp_alarms_set(wp_alarms *alarms, wp_alarm *alarm);

/* From now on every idle alarm rings at once: the process is stopping. */
void wp_alarms_hurry(wp_alarms *alarms);
