/* The API on a host that the test drives by hand: no threads, and a clock that it sets. */
#pragma once

#include <jansson.h>

#include "api.h"

typedef struct rig {
    wp_host host;
    wp_meter meter;
    wp_api *api;
    wp_list_node tasks;
    wp_list_node timers;
    size_t submitted_count;
    size_t long_count;
    bool is_full;
    wp_task *idle_task;

    wp_store store;
    wp_list_node requests; /* to the store, for the test to answer */
} rig;

/* Each reading of the clock moves it on by a microsecond. */
extern uint64_t rig_now_ns;

/* With two workers, and the default limits unless `limits` is given. */
void rig_start(rig *r, const wp_limits *limits);
void rig_stop(rig *r);

/* Gives it a store, which holds nothing and does what the test says. */
void rig_add_store(rig *r);

/* Settles, and takes the store's oldest request, which must be for this action. */
wp_store_request *rig_take_request(rig *r, wp_store_action action);

/* The same, and answers it. */
void rig_answer(rig *r, wp_store_action action, wp_store_outcome outcome);

wp_job *rig_send(rig *r, const char *method, const char *target, const char *body);
wp_job *rig_send_bytes(rig *r, const char *method, const char *target, wp_text body);

/* Gives the first task one slice. False if there is none. */
bool rig_step(rig *r);
void rig_settle(rig *r);

/* Runs the idle task to its end. False if there is none. */
bool rig_run_idle_task(rig *r);

/* Moves the clock on, and rings the timers that are then due. */
void rig_wait_ms(rig *r, uint64_t ms);

/* Settles, checks that the reply has this status and that its body contains `text`, and releases
 * the job. */
void rig_expect(rig *r, wp_job *job, int status, const char *text);

/* Uploads a grid of open cells. */
void rig_put_open_grid(rig *r, const char *target, size_t side);
