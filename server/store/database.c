#include "store/database.h"

#include <stdarg.h>
#include <stdio.h>

bool wp_store_fail(wp_store_failure *failure, wp_store_outcome outcome, const char *format, ...)
{
    if (failure->outcome == WP_STORE_DONE) {
        failure->outcome = outcome;
        va_list values;
        va_start(values, format);
        vsnprintf(failure->cause, sizeof failure->cause, format, values);
        va_end(values);
    }
    return false;
}
