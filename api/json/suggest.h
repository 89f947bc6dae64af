/* "Did you mean": finds the valid name that is nearest to a mistyped one. */
#pragma once

#include <stddef.h>

/* Start with `typed` alone, offer each valid name, and read `best`: NULL if none was offered. */
typedef struct wp_nearest_name {
    const char *typed;
    const char *best;
    size_t distance;
} wp_nearest_name;

void wp_nearest_name_offer(wp_nearest_name *nearest, const char *name);
