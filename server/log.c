#include "log.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <time.h>

#include "json/utf8.h"

enum {
    TEXT_BYTES = 1024
};

/* A line of the log. It is never allocated, so that a lack of memory can be logged. Text that does
 * not fit is left out. */
typedef struct line {
    size_t length;
    char bytes[8 * TEXT_BYTES];
} line;

static bool is_json_log;

void wp_log_as_json(bool is_json)
{
    is_json_log = is_json;
}

WP_PRINTF(2, 3) static void add(line *out, const char *format, ...)
{
    size_t room = sizeof out->bytes - out->length;
    va_list values;
    va_start(values, format);
    size_t length = (size_t)vsnprintf(out->bytes + out->length, room, format, values);
    va_end(values);
    out->length += length < room ? length : room - 1;
}

/* The code of a control character or a line's end, or -1. */
static int control_code(const unsigned char *at, size_t length)
{
    if (length == 3 && at[0] == 0xE2 && at[1] == 0x80 && (at[2] & 0xFE) == 0xA8) {
        return 0x2028 + (at[2] & 1);
    }
    if (length == 2) {
        return at[0] == 0xC2 && at[1] < 0xA0 ? at[1] : -1;
    }
    return at[0] < ' ' || at[0] == 0x7F ? at[0] : -1;
}

static void add_escaped(line *out, const char *text, size_t most_bytes)
{
    size_t left = strnlen(text, most_bytes);
    for (const unsigned char *at = (const unsigned char *)text; left > 0;) {
        size_t length = *at < 0x80 ? 1 : wp_utf8_length((const char *)at, left);
        int code = control_code(at, length);
        if (length == 0) { /* the byte is not valid UTF-8 */
            code = is_json_log ? 0xFFFD : *at;
            length = 1;
        }
        if (code >= 0) {
            add(out, is_json_log || code > 0xFF ? "\\u%04x" : "\\x%02x", (unsigned)code);
        } else {
            bool is_special = is_json_log && (*at == '"' || *at == '\\');
            add(out, "%s%.*s", is_special ? "\\" : "", (int)length, (const char *)at);
        }
        at += length;
        left -= length;
    }
}

static void begin(line *out, const char *message)
{
    struct timespec now;
    struct tm parts;
    char date[32];
    out->length = 0;
    if (is_json_log) {
        clock_gettime(CLOCK_REALTIME, &now);
        strftime(date, sizeof date, "%Y-%m-%dT%H:%M:%S", gmtime_r(&now.tv_sec, &parts));
        add(out, "{\"time\":\"%s.%03ldZ\",\"message\":\"", date, now.tv_nsec / 1000000);
    } else {
        add(out, "waypost: ");
    }
    add_escaped(out, message, TEXT_BYTES);
    add(out, "%s", is_json_log ? "\"" : "");
}

static void add_text(line *out, const char *name, const char *text, size_t most_bytes)
{
    add(out, is_json_log ? ",\"%s\":\"" : " %s=", name);
    add_escaped(out, text, most_bytes);
    add(out, "%s", is_json_log ? "\"" : "");
}

static void end(line *out)
{
    add(out, "%s\n", is_json_log ? "}" : "");
    fwrite(out->bytes, 1, out->length, stderr);
}

void wp_log(const char *format, ...)
{
    char text[TEXT_BYTES];
    va_list values;
    va_start(values, format);
    vsnprintf(text, sizeof text, format, values);
    va_end(values);
    line out;
    begin(&out, text);
    end(&out);
}

void wp_log_request(const wp_logged_request *request)
{
    size_t path_length = strcspn(request->target, "?");
    line out;
    begin(&out, "request");
    add(&out, is_json_log ? ",\"status\":%d,\"ms\":%.3f" : " status=%d ms=%.3f", request->status,
        (double)request->took_ns / 1e6);
    add_text(&out, "id", request->id, TEXT_BYTES / 8);
    add_text(&out, "method", request->method, TEXT_BYTES / 32);
    add_text(&out, "path", request->target,
             path_length < TEXT_BYTES / 2 ? path_length : TEXT_BYTES / 2);
    end(&out);
}
