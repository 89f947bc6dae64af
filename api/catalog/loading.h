/* Bringing what the store has of a map into its entry, once however many wait. For the loop. */
#pragma once

#include "catalog/catalog.h"
#include "jobs/continuation.h"
#include "service.h"

typedef enum wp_load_depth {
    WP_LOAD_HEAD,
    WP_LOAD_MAP,          /* if it exists */
    WP_LOAD_MAP_IF_SOUND, /* for one who would replace it, and can do without a damaged one */
} wp_load_depth;

/* True if the entry has what is needed. If not, either the continuation has been parked, to call
 * `again`, or its job has been finished with the problem.
 *
 * A shared store is asked, after the job's arrival, before the job is shown that there is no map,
 * or none at its `min_version`, and before an upload is shown anything. */
bool wp_entry_open(wp_entry *entry, wp_load_depth need, wp_continuation *continuation,
                   wp_stage *again);

/* The same, and it is fresh as of `since_ns`. */
bool wp_entry_open_fresh(wp_entry *entry, wp_load_depth need, uint64_t since_ns,
                         wp_continuation *continuation, wp_stage *again);

/* Whether it is sure to have all that others had written by then. */
bool wp_entry_is_fresh(const wp_api *api, const wp_entry *entry, uint64_t since_ns);

/* For an entry with no load and no commit under way. False when memory runs out. */
bool wp_load_start(wp_api *api, wp_entry *entry);

/* Ends the pause with which its load, if it has one, yields to another process. */
void wp_load_hurry(wp_entry *entry);

/* Makes a failed request the problem. Returns false. */
bool wp_fail_in_store(wp_problem *problem, const wp_store_request *request);

/* Cancels the work of the loads that are under way. */
void wp_loads_cancel(wp_catalog *catalog);
