/* Why a request failed, as an RFC 9457 problem. */
#pragma once

#include <stdint.h>

#include "base/compiler.h"
#include "base/status.h"
#include "engine/base/buffer.h"

/* The codes are part of the API. */
#define WP_CODES(X)                                                                                \
    X(WP_MALFORMED, "malformed", 400, "Malformed request")                                         \
    X(WP_INVALID, "invalid", 400, "Invalid value")                                                 \
    X(WP_UNKNOWN_FIELD, "unknown_field", 400, "Unknown field")                                     \
    X(WP_UNSUPPORTED, "unsupported", 400, "Unsupported option")                                    \
    X(WP_UNAUTHORIZED, "unauthorized", 401, "A token is needed")                                   \
    X(WP_FORBIDDEN, "forbidden", 403, "Not allowed")                                               \
    X(WP_MAP_NOT_FOUND, "map_not_found", 404, "No such map")                                       \
    X(WP_NOT_FOUND, "not_found", 404, "No such route")                                             \
    X(WP_METHOD_NOT_ALLOWED, "method_not_allowed", 405, "Method not allowed")                      \
    X(WP_REQUEST_TIMEOUT, "request_timeout", 408, "Request not received in time")                  \
    X(WP_VERSION_CONFLICT, "version_conflict", 412, "Version conflict")                            \
    X(WP_TOO_LARGE, "too_large", 413, "Over a limit")                                              \
    X(WP_INVALID_MAP, "invalid_map", 422, "Invalid map")                                           \
    X(WP_AMBIGUOUS_MAP, "ambiguous_map", 422, "Ambiguous map")                                     \
    X(WP_OVERLOADED, "overloaded", 503, "Overloaded")                                              \
    X(WP_DEADLINE, "deadline", 503, "Deadline passed")                                             \
    X(WP_STORE_FAILED, "store_unavailable", 503, "Store unavailable")                              \
    X(WP_OUT_OF_SPACE, "out_of_space", 507, "Out of space")

#define WP_CODE_NAME(name, text, status, title) name,
typedef enum wp_code {
    WP_NO_PROBLEM,
    WP_CODES(WP_CODE_NAME)
} wp_code;
#undef WP_CODE_NAME

/* A problem allocates nothing, so it can report a lack of memory. Long texts are cut. */
typedef struct wp_problem {
    wp_code code;
    uint64_t version;    /* the version that the request made before it failed, or 0 */
    size_t line;         /* from 1; 0 if none applies */
    const char *choices; /* NULL, or JSON strings with commas between, in the request's arena */
    char field[160];
    char detail[512];
} wp_problem;

/* These all return false, so that a check can end with `return wp_fail(...)`. */

WP_PRINTF(3, 4) bool wp_fail(wp_problem *problem, wp_code code, const char *format, ...);

WP_PRINTF(4, 5)
bool wp_fail_field(wp_problem *problem, const char *field, wp_code code, const char *format, ...);

/* Says that the problem lies inside a field: "from" within "queries[3]" is "queries[3].from". */
WP_PRINTF(2, 3) bool wp_fail_within(wp_problem *problem, const char *format, ...);

bool wp_fail_stopping(wp_problem *problem);

bool wp_fail_on_line(wp_problem *problem, size_t line);

/* True for WP_OK; any other status becomes the problem. */
bool wp_check(wp_problem *problem, wp_status status);

/* The same for an allocation. */
static inline bool wp_check_memory(wp_problem *problem, bool has_memory)
{
    if (!has_memory) {
        wp_check(problem, WP_NO_MEMORY);
    }
    return has_memory;
}

/* The same for a writer's fault. */
bool wp_check_writer(wp_problem *problem, const wp_writer *writer);
