/* Writing a map in a form that an upload takes back, within the limits on bytes.
 *
 * The forms go from the easiest to read to the smallest: full (export.h), lean (lean.h), and lean
 * but packed (packed.h). */
#pragma once

#include "engine/tasks/limits.h"
#include "formats/native/lean.h"

/* Sizes are estimated so that parsing takes at most this many bytes for each, a grid's rows aside.
 */
enum {
    WP_JSON_SWELL = 8
};

/* Whether a lean text of at most `bytes`, of which `row_bytes` are a grid's rows, is sure to fit in
 * some form. */
bool wp_surely_fits(const wp_limits *limits, size_t bytes, size_t row_bytes);

typedef struct wp_fit {
    const char *broken_limit; /* its flag; NULL if the map fits */
    size_t room_bytes;        /* by which its lean text could grow and still fit */
} wp_fit;

/* Tries the small forms, and keeps nothing. False when memory runs out. */
bool wp_find_fit(wp_fit *fit, const wp_map *map, json_t *profiles, const wp_limits *limits);

/* These two are for an empty writer. */

/* In the first form that fits. A map that was stored under higher limits may have none, and is then
 * written lean. */
void wp_write_fitting_map(wp_writer *writer, const wp_map *map, json_t *profiles,
                          const wp_limits *limits);

void wp_write_packed_map(wp_writer *writer, const wp_map *map, json_t *profiles);
