/* What the handlers of whole maps share. */
#pragma once

#include "jobs/job.h"

/* The fields of a route that reads a map but is no query, and their table. */
typedef struct wp_version_options {
    wp_argument min_version, timeout_ms;
} wp_version_options;

extern const wp_field wp_version_fields[];

/* The row that every route which replies with a summary has, for the `wait` of its request. */
#define WP_WAIT_ROW(holder)                                                                        \
    WP_ROW(holder, wait, WP_FLAG, "Hold the reply while the map's index is being built."),         \
        WP_DEFAULT(false)

/* Replies with the summary of the version that the job has written, once its index is built if the
 * request says to wait. The output may hold the reply's opening brace and first members. */
void wp_reply_with_summary(wp_continuation *continuation);
