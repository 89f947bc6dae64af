/* Bytes that the engine holds and passes on without reading them. json/writer.h fills a writer. */
#pragma once

#include <string.h>

#include "base/containers/array.h"

/* Some bytes of text that belong to someone else. */
typedef struct wp_text {
    const char *bytes;
    size_t length;
} wp_text;

static inline wp_text wp_text_of(const char *string)
{
    return (wp_text){string, strlen(string)};
}

typedef enum wp_writer_fault {
    WP_WRITER_SOUND,
    WP_WRITER_NO_MEMORY,
    WP_WRITER_OVER_LIMIT,
} wp_writer_fault;

typedef struct wp_writer {
    WP_ARRAY(char) bytes;
    size_t limit_bytes;
    wp_writer_fault fault;
    struct wp_meter *meter; /* may be NULL; what it refuses is a lack of memory */
    size_t metered_bytes;
} wp_writer;

void wp_writer_free(wp_writer *writer);

/* Goes back to when it held `length` bytes, and forgets any fault. */
void wp_writer_rewind(wp_writer *writer, size_t length);

wp_text wp_writer_text(const wp_writer *writer);
