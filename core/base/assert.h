/* Assertions state what the code relies on. They never check input: bad input is an error.
 *
 * Builds with the tests define WP_CHECKS as 1. In any other build an assertion is not evaluated and
 * costs nothing, though it must still compile. */
#pragma once

#include <stdio.h>
#include <stdlib.h>

#define WP_ASSERT(condition)                                                                       \
    (!WP_CHECKS || (condition)                                                                     \
         ? (void)0                                                                                 \
         : (fprintf(stderr, "%s:%d: assertion failed: %s\n", __FILE__, __LINE__, #condition),      \
            abort()))
