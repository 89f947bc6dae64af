/* Bringing what the store has of a map into its entry, once however many wait. For the loop. */
#pragma once

#include "catalog/catalog.h"
#include "jobs/strand.h"

typedef enum wp_need {
    WP_NEED_HEAD,
    WP_NEED_MAP,          /* if it exists */
    WP_NEED_MAP_IF_SOUND, /* for one who would replace it, and can do without a damaged one */
} wp_need;

/* True if the entry has what is needed. If not, either the strand has been parked, to call `again`,
 * or its job has been finished with the problem. */
bool wp_entry_open(wp_entry *entry, wp_need need, wp_strand *strand, wp_stage *again);

/* Makes a failed request the problem. Returns false. */
bool wp_fail_in_store(wp_problem *problem, const wp_store_request *request);

/* Cancels the work of the loads that are under way. */
void wp_loads_cancel(wp_catalog *catalog);
