#include "formats/packing/base64.h"

#include <ctype.h>

static const char digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";

void wp_write_base64(wp_writer *writer, wp_text bytes)
{
    for (size_t start = 0; start < bytes.length; start += 3) {
        size_t count = bytes.length - start < 3 ? bytes.length - start : 3;
        unsigned char three[3] = {0};
        memcpy(three, bytes.bytes + start, count);
        uint32_t bits = (uint32_t)(three[0] << 16 | three[1] << 8 | three[2]);
        char four[] = "====";
        for (size_t i = 0; i <= count; i++) {
            four[i] = digits[bits >> (18 - 6 * i) & 63];
        }
        wp_write(writer, four);
    }
}

/* -1 if it is not a digit of base 64. */
static int sextet_of(char digit)
{
    if (digit >= 'A' && digit <= 'Z') {
        return digit - 'A';
    }
    if (digit >= 'a' && digit <= 'z') {
        return digit - 'a' + 26;
    }
    if (digit >= '0' && digit <= '9') {
        return digit - '0' + 52;
    }
    if (digit == '+') {
        return 62;
    }
    return digit == '/' ? 63 : -1;
}

size_t wp_read_base64(wp_text text, char *bytes, size_t *count)
{
    uint32_t bits = 0;
    size_t bit_count = 0;
    for (size_t i = 0; i < text.length; i++) {
        char digit = text.bytes[i];
        int sextet = sextet_of(digit);
        if (sextet < 0 && digit != '=' && !isspace((unsigned char)digit)) {
            return i;
        }
        if (sextet >= 0) {
            bits = bits << 6 | (uint32_t)sextet;
            bit_count += 6;
        }
        if (bit_count >= 8) {
            bit_count -= 8;
            bytes[(*count)++] = (char)(bits >> bit_count);
        }
    }
    return text.length;
}
