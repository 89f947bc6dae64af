/* Numbers as text that reads back exactly. printf takes 20 times as long, and needs three tries
 * to find the shortest form. */
#pragma once

#include <stddef.h>
#include <stdint.h>

enum {
    WP_NUMBER_BYTES = 32
};

/* Both write at most WP_NUMBER_BYTES, with no NUL, and return where they ended. */
char *wp_print_integer(char *out, int64_t value);
/* `value` must be finite. A whole number gets no decimal point. */
char *wp_print_number(char *out, double value);
