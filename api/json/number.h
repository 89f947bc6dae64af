/* Numbers as text that reads back exactly. printf takes 20 times as long, and needs three tries
 * to find the shortest form. */
#pragma once

#include <stddef.h>
#include <stdint.h>
#include <string.h>

#include "base/compiler.h"

enum {
    WP_NUMBER_BYTES = 32
};

/* These use at most WP_NUMBER_BYTES, write no NUL, and return where they ended. */

char *wp_print_integer(char *out, int64_t value);

/* For wp_print_number alone. */
char *wp_print_any_number(char *out, double value);
extern const char wp_four_digits[10000][4];

/* `value` must be finite. A whole number gets no decimal point. */
WP_INLINE char *wp_print_number(char *out, double value)
{
    /* Adding 2^52 leaves a whole number in the low bits. Most of a reply is cells' coordinates. */
    double shifted = value + 0x1p52;
    uint64_t bits = 0;
    memcpy(&bits, &shifted, sizeof bits);
    bits -= UINT64_C(0x433) << 52;
    if (bits >= WP_COUNT(wp_four_digits) || shifted - 0x1p52 != value) {
        return wp_print_any_number(out, value);
    }
    uint32_t digits = 0;
    memcpy(&digits, wp_four_digits[bits], sizeof digits);
    unsigned zeros = (unsigned)__builtin_ctz((digits ^ 0x30303030) | 1U << 24) / 8;
    digits >>= 8 * zeros;
    memcpy(out, &digits, sizeof digits);
    return out + sizeof digits - zeros;
}
