/* Checking the fields of a path request that only walkers take. */
#pragma once

#include "query/call.h"

/* The call's request begins with a wp_path_request. */
bool wp_walk_check(wp_call *call);
