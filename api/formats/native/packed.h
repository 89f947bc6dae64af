/* A packed map: {"packed": ["...", ...]}, whose strings are the base64 of compressed native JSON.
 *
 * It is the form of an export that would be too large to upload in any other. The strings are short
 * because the parser needs several times the length of the longest. */
#pragma once

#include "formats/reader.h"

/* The values are zstd's levels. The second saves up to a quarter, and takes up to a second a MB. */
typedef enum wp_packing {
    WP_PACK_QUICKLY = 6,
    WP_PACK_TIGHTLY = 19
} wp_packing;

/* Writes the map that has this native JSON. */
void wp_write_packed(wp_writer *writer, wp_text json, wp_packing packing);

/* Whether an import that has been opened is a packed map. */
bool wp_is_packed_map(const wp_import *import);

/* The native JSON in the options' `packed`, which lasts as long as the import. NULL on failure. */
json_t *wp_unpack_map(wp_import *import);

/* The most memory for parsing so many bytes of that JSON. */
size_t wp_packed_json_limit(const wp_limits *limits, size_t text_bytes);
