#include "json/utf8.h"

#include <string.h>

/* The table of well-formed sequences in RFC 3629. */
size_t wp_utf8_length(const char *bytes, size_t available)
{
    const unsigned char *byte = (const unsigned char *)bytes;
    if (available == 0 || byte[0] < 0x80) {
        return available > 0;
    }
    size_t length = 2;
    if (byte[0] >= 0xE0) {
        length = byte[0] >= 0xF0 ? 4 : 3;
    }
    if (byte[0] < 0xC2 || byte[0] > 0xF4 || length > available) {
        return 0;
    }
    /* A narrower range for the second byte excludes overlong forms, surrogates, and codes beyond
     * U+10FFFF. */
    int least = 0x80;
    int most = 0xBF;
    if (byte[0] == 0xE0 || byte[0] == 0xF0) {
        least = byte[0] == 0xE0 ? 0xA0 : 0x90;
    } else if (byte[0] == 0xED || byte[0] == 0xF4) {
        most = byte[0] == 0xED ? 0x9F : 0x8F;
    }
    for (size_t i = 1; i < length; i++) {
        if (byte[i] < least || byte[i] > most) {
            return 0;
        }
        least = 0x80;
        most = 0xBF;
    }
    return length;
}

size_t wp_selectors_length(wp_text text)
{
    size_t length = 0;
    while (length + 3 <= text.length && memcmp(text.bytes + length, "\xEF\xB8", 2) == 0 &&
           (text.bytes[length + 2] == '\x8E' || text.bytes[length + 2] == '\x8F')) {
        length += 3;
    }
    return length;
}

wp_text wp_without_bom(wp_text text)
{
    if (text.length >= 3 && memcmp(text.bytes, "\xEF\xBB\xBF", 3) == 0) {
        return (wp_text){text.bytes + 3, text.length - 3};
    }
    return text;
}
