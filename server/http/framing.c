#include "http/framing.h"

#include <stdlib.h>
#include <strings.h>

typedef struct framing {
    size_t header_count;
    const char *length;
    const char *encoding;
} framing;

static enum MHD_Result note_header(void *context, enum MHD_ValueKind kind, const char *name,
                                   const char *value)
{
    (void)kind;
    framing *seen = context;
    if (strcasecmp(name, MHD_HTTP_HEADER_CONTENT_LENGTH) == 0) {
        seen->length = value;
        seen->header_count++;
    } else if (strcasecmp(name, MHD_HTTP_HEADER_TRANSFER_ENCODING) == 0) {
        seen->encoding = value;
        seen->header_count++;
    }
    return MHD_YES;
}

bool wp_check_body_size(size_t bytes, const wp_limits *limits, wp_problem *problem)
{
    return bytes <= limits->max_body_bytes ||
           wp_fail(problem, WP_TOO_LARGE,
                   "the body has %zu bytes; the limit is %zu (--max-body-bytes)", bytes,
                   limits->max_body_bytes);
}

/* Left to itself, MHD believes the first of two lengths and hangs on an unknown encoding. */
bool wp_check_framing(struct MHD_Connection *mhd, const wp_limits *limits, size_t *length,
                      wp_problem *problem)
{
    framing seen = {0};
    MHD_get_connection_values(mhd, MHD_HEADER_KIND, note_header, &seen);
    if (seen.header_count > 1) {
        return wp_fail(problem, WP_MALFORMED,
                       "expected one Content-Length or Transfer-Encoding header, found %zu",
                       seen.header_count);
    }
    if (seen.encoding && strcasecmp(seen.encoding, "chunked") != 0) {
        return wp_fail(problem, WP_MALFORMED,
                       "expected Transfer-Encoding to be chunked, found \"%.40s\"", seen.encoding);
    }
    *length = seen.length ? strtoull(seen.length, NULL, 10) : 0;
    return wp_check_body_size(*length, limits, problem);
}

const char *wp_origin_form(const char *target)
{
    const char *authority = target[0] == '/' ? NULL : strstr(target, "://");
    return authority ? authority + 3 + strcspn(authority + 3, "/?") : target;
}
