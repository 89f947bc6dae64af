/* A notice is a warning that a stored map differs from its file in --maps, as start-up found. Only
 * the loop may use them.
 *
 * Each replica has a folder of its own, so a notice is not stored with its map. It is added to the
 * `warnings` of this process's summaries, until the map is replaced or deleted. */
#pragma once

#include "base/containers/array.h"

/* A zeroed one is empty. */
typedef struct wp_notices {
    WP_ARRAY(struct wp_notice *) by_id;
} wp_notices;

/* The id must have no notice yet. Returns false when memory runs out. */
bool wp_notices_add(wp_notices *notices, const char *id, const char *text);

void wp_notices_remove(wp_notices *notices, const char *id);

/* Returns NULL if the id has no notice. */
const char *wp_notices_find(const wp_notices *notices, const char *id);

void wp_notices_free(wp_notices *notices);
