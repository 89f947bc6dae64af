/* The parts of the path route that its stream, a picture and a plan share. */
#pragma once

#include "engine/queries/path.h"
#include "query/call.h"

/* The fields of a wp_path_request but for `from`, which a picture may leave out. */
extern const wp_field wp_path_fields[];

/* By wp_outcome, for those that are no success. */
extern const char *const wp_reason_names[];

/* The `check` and the `read_lists` of an operation whose request begins with a wp_path_request. */
bool wp_path_check(wp_call *call);
bool wp_path_read_lists(wp_call *call);
