/* Writes a map in a form that can be uploaded again within the limits on bytes.
 *
 * From the most readable to the smallest, the forms are full and lean (export.h), and packed
 * (packed.h). */
#pragma once

#include "engine/tasks/limits.h"
#include "formats/native/export.h"

/* Sizes are estimated so that parsing takes at most this many bytes for each byte of text, apart
 * from a grid's rows. */
enum {
    WP_JSON_SWELL = 8
};

/* Whether a lean text of at most `bytes`, of which `row_bytes` are a grid's rows, is sure to fit in
 * some form. */
bool wp_surely_fits(const wp_limits *limits, size_t bytes, size_t row_bytes);

typedef struct wp_fit {
    const char *broken_limit; /* the flag of the limit that is exceeded; NULL if the map fits */
    size_t room_bytes;        /* how much the lean text could grow and still fit */
} wp_fit;

/* Tries the small forms, and keeps nothing. False when memory runs out. */
bool wp_find_fit(wp_fit *fit, const wp_map *map, json_t *profiles, const wp_limits *limits);

/* These two are for an empty writer. */

/* Writes the first form that fits. A map that was stored under higher limits may fit in none, and
 * is then written lean. */
void wp_write_fitting_map(wp_writer *writer, const wp_map *map, json_t *profiles,
                          const wp_limits *limits);

void wp_write_packed_map(wp_writer *writer, const wp_map *map, json_t *profiles);
