/* Building indexes in the background, one map at a time. For the loop.
 *
 * A map gets them once it has stopped changing. Only a root has them, so a version becomes one when
 * its build begins, and its descendants use them for as long as their edits only make it stricter.
 * A fork has its root indexed, and not itself unless that is asked for. */
#pragma once

#include "service.h"

/* "building", "ready" or "none". */
const char *wp_index_status(const wp_version *version);

bool wp_index_is_building(const wp_version *version);

/* Whether a map is large enough to gain from an index, by its count of cells, polygons or nodes. */
bool wp_is_worth_indexing(const wp_map *map, size_t count);

/* Called when the entry has a new current version, or none. */
void wp_indexing_note_version(wp_api *api, wp_entry *entry, bool is_edit);

/* Called when its map is used: indexes that the cache has dropped come back. */
void wp_indexing_note_use(wp_api *api, wp_entry *entry);

/* Puts the entry's current version first, even if it is a fork. */
void wp_indexing_hurry(wp_api *api, wp_entry *entry);

/* The memory that the running build may yet take, beyond what the cache counts. */
size_t wp_indexing_promised_bytes(const wp_api *api);

/* Cancels the running build. It begins again with what the cache can then spare. */
void wp_indexing_start_over(wp_api *api);

/* Cancels the build, and begins no more. */
void wp_indexing_stop(wp_api *api);
