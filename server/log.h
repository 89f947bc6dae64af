/* The daemon's log, on standard error. */
#pragma once

#include "base/compiler.h"

/* One line. Control characters in it are escaped, so users' text cannot forge another. */
WP_PRINTF(1, 2) void wp_log(const char *format, ...);
