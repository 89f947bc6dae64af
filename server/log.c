#include "log.h"

#include <stdarg.h>
#include <stdio.h>

void wp_log(const char *format, ...)
{
    char text[1024];
    va_list values;
    va_start(values, format);
    vsnprintf(text, sizeof text, format, values);
    va_end(values);

    char line[4 * sizeof text];
    size_t length = 0;
    for (const unsigned char *byte = (const unsigned char *)text; *byte != '\0'; byte++) {
        const char *form = *byte < ' ' || *byte == 0x7F ? "\\x%02x" : "%c";
        length += (size_t)snprintf(line + length, sizeof line - length, form, *byte);
    }
    fprintf(stderr, "waypost: %.*s\n", (int)length, line);
}
