/* Loading brings what the store has of a map into its entry. One load serves all who wait for that
 * entry. Only the loop may call these functions. */
#pragma once

#include "engine/catalog/catalog.h"

typedef enum wp_load_depth {
    WP_LOAD_HEAD,
    WP_LOAD_MAP,          /* The map too, if it exists. */
    WP_LOAD_MAP_IF_SOUND, /* The same, but a damaged map is no error: it is about to be replaced. */
} wp_load_depth;

typedef struct wp_load_request {
    wp_load_depth depth;
    uint64_t fresh_as_of_ns; /* See wp_entry_is_fresh. With 0, any known version will do. */
    bool holds_lock;         /* The caller holds the entry's write lock. */
    bool is_late;            /* The caller's deadline has passed, so it cannot wait. */
} wp_load_request;

typedef enum wp_load_result {
    WP_LOAD_READY,
    WP_LOAD_PENDING, /* The caller parks among the entry's waiters, and asks again when woken. */
    WP_LOAD_FAILED,  /* The problem says why. */
} wp_load_result;

/* Says whether the entry has what is requested, and arranges for a load if it does not. */
wp_load_result wp_entry_load(wp_catalog *catalog, wp_entry *entry, const wp_load_request *request,
                             wp_problem *problem);

/* Whether the entry is sure to have all that other replicas had written by that time. */
bool wp_entry_is_fresh(const wp_catalog *catalog, const wp_entry *entry, uint64_t as_of_ns);

/* The entry must have no load and no commit under way. Returns false when memory runs out. */
bool wp_load_start(wp_catalog *catalog, wp_entry *entry);

/* If the entry's load is pausing to let another replica write, this ends the pause. */
void wp_load_hurry(wp_entry *entry);

/* Sets the problem from a store request that failed. Returns false. */
bool wp_fail_in_store(wp_problem *problem, const wp_store_request *request);

/* Cancels the work of all the loads that are under way. */
void wp_loads_cancel(wp_catalog *catalog);
