/* The outcome and the cause of a failure in a store. */
#pragma once

#include "engine/tasks/store.h"
#include "json/writer.h"

typedef struct wp_store_failure {
    wp_store_outcome outcome; /* WP_STORE_DONE while there is none */
    char cause[sizeof((wp_store_request *)NULL)->cause];
} wp_store_failure;

/* Keeps the first failure, and ignores those that follow from it. Returns false. */
WP_PRINTF(3, 4)
bool wp_store_fail(wp_store_failure *failure, wp_store_outcome outcome, const char *format, ...);

bool wp_store_fail_for_memory(wp_store_failure *failure);

/* Fails if the stored format is later than the `known` one. */
bool wp_store_check_format(wp_store_failure *failure, uint64_t version, size_t known);
