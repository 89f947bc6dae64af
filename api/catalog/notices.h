/* What start-up found amiss between stored maps and their files in --maps. For the loop.
 *
 * Each replica has a folder of its own, so a notice is not stored with its map. It is added to the
 * `warnings` of this process's summaries, until the map is replaced or deleted. */
#pragma once

#include "json/writer.h"

/* A zeroed one is empty. */
typedef struct wp_notices {
    WP_ARRAY(struct wp_notice *) by_id;
} wp_notices;

/* For an id that has none yet. False when memory runs out. */
bool wp_notices_add(wp_notices *notices, const char *id, const char *text);

void wp_notices_remove(wp_notices *notices, const char *id);

/* Adds the id's notice, if it has one, to the summary that the writer holds from `start` on. */
void wp_notices_amend(const wp_notices *notices, const char *id, wp_writer *writer, size_t start);

void wp_notices_free(wp_notices *notices);
