/* Chooses which map is indexed next, in the background and one at a time. For the loop.
 *
 * A map gets its indexes once it has stopped changing. Only a root has them, so a version becomes a
 * root when its build begins. A fork has its root indexed, and is not indexed itself unless a
 * client asks for that. engine/artifacts/indexes.h builds and lends them. */
#pragma once

#include "engine/catalog/catalog.h"

/* "building", "ready" or "none". */
const char *wp_index_status(const wp_version *version);

/* Whether the version is being indexed, or is waiting for its turn. */
bool wp_index_is_building(const wp_version *version);

/* Whether a map is large enough to gain from an index, by its count of cells, polygons or nodes. */
bool wp_is_worth_indexing(const wp_map *map, size_t count);

/* Called when the entry has a new current version, or none. */
void wp_indexing_note_version(wp_catalog *catalog, wp_entry *entry, bool is_edit);

/* Called when the entry's map is used, so that indexes that were evicted are built again. */
void wp_indexing_note_use(wp_catalog *catalog, wp_entry *entry);

/* Puts the entry's current version first in the queue, even if it is a fork. */
void wp_indexing_hurry(wp_catalog *catalog, wp_entry *entry);

/* Begins the next build that is due. It is the `after_background` of a catalog's cache. */
void wp_indexing_resume(wp_cache *cache);

/* The memory that the running build may yet take, beyond what the cache counts. */
size_t wp_indexing_promised_bytes(const wp_catalog *catalog);

/* Cancels the running build, which begins again with what the cache can then spare. */
void wp_indexing_start_over(wp_catalog *catalog);

/* Cancels the running build, and begins no more. */
void wp_indexing_stop(wp_catalog *catalog);
