/* Decompression. Everything that one upload unpacks counts against --max-unpacked-bytes, and is
 * measured before memory is allocated for it. */
#pragma once

#include "formats/reader.h"

typedef enum wp_compression {
    WP_GZIP,
    WP_ZLIB,
    WP_ZSTD,
} wp_compression;

/* Whether the content starts as gzip or zstd does, and if so which. */
bool wp_is_compressed(wp_text content, wp_compression *method);

/* Counts so many bytes against the limit, or refuses them. */
bool wp_count_unpacked(wp_import *import, uint64_t bytes);

/* Unpacks data that must come to exactly `size` bytes, into `out`. */
bool wp_inflate_exactly(wp_import *import, wp_compression method, wp_text packed, void *out,
                        size_t size);

/* Unpacks data of any size, into the import's scratch memory. */
bool wp_inflate(wp_import *import, wp_compression method, wp_text packed, wp_text *unpacked);
