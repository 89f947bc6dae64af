#include "json/number.h"

#include <math.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>

#define ONE(p) p "0", p "1", p "2", p "3", p "4", p "5", p "6", p "7", p "8", p "9"
#define TWO(p)                                                                                     \
    ONE(p "0"), ONE(p "1"), ONE(p "2"), ONE(p "3"), ONE(p "4"), ONE(p "5"), ONE(p "6"),            \
        ONE(p "7"), ONE(p "8"), ONE(p "9")
#define THREE(p)                                                                                   \
    TWO(p "0"), TWO(p "1"), TWO(p "2"), TWO(p "3"), TWO(p "4"), TWO(p "5"), TWO(p "6"),            \
        TWO(p "7"), TWO(p "8"), TWO(p "9")

const char wp_four_digits[10000][4] = {THREE("0"), THREE("1"), THREE("2"), THREE("3"), THREE("4"),
                                       THREE("5"), THREE("6"), THREE("7"), THREE("8"), THREE("9")};

char *wp_print_integer(char *out, int64_t value)
{
    uint64_t rest = value < 0 ? -(uint64_t)value : (uint64_t)value;
    if (value < 0) {
        *out++ = '-';
    }
    size_t digits = 1;
    for (uint64_t power = 10; rest >= power; power *= 10) {
        digits++;
    }
    for (size_t i = digits; i-- > 0; rest /= 10) {
        out[i] = (char)('0' + rest % 10);
    }
    return out + digits;
}

/* Prints digits of the fraction until no other double could be meant. (Steele and White, "How to
 * Print Floating-Point Numbers Accurately", 1990.) For the values that reach here, 128 bits hold
 * the fraction exactly. */
static char *print_fraction(char *out, double value)
{
    int exponent = 0;
    double mantissa = frexp(value, &exponent);
    int bits = 53 - exponent + 2;
    wp_uint128 one = (wp_uint128)1 << bits;
    wp_uint128 rest = ((wp_uint128)(uint64_t)(mantissa * 0x1p53) << 2) & (one - 1);
    wp_uint128 margin = mantissa == 0.5 ? 1 : 2; /* half the way to the nearest other double */
    for (;;) {
        rest *= 10;
        margin *= 10;
        int digit = (int)(rest >> bits);
        rest &= one - 1;
        bool may_round_down = rest < margin;
        bool may_round_up = rest + margin > one;
        *out++ = (char)('0' + digit + (may_round_up && (!may_round_down || 2 * rest > one)));
        if (may_round_down || may_round_up) {
            return out;
        }
    }
}

static char *print_extreme(char *out, double value)
{
    int length = 0;
    for (int digits = 15; digits <= 17; digits++) {
        length = snprintf(out, WP_NUMBER_BYTES, "%.*g", digits, value);
        if (strtod(out, NULL) == value) {
            break;
        }
    }
    return out + length;
}

char *wp_print_any_number(char *out, double value)
{
    double size = fabs(value);
    if (size >= 0x1p53 || (size < 1e-6 && size > 0)) {
        return print_extreme(out, value);
    }
    int64_t whole = (int64_t)size;
    if (value < 0) {
        *out++ = '-';
    }
    out = wp_print_integer(out, whole);
    if ((double)whole == size) {
        return out;
    }
    *out++ = '.';
    return print_fraction(out, size);
}
