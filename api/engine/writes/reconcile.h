/* Reconciling makes a pinned entry agree with what a load has found in the store. Only the loop may
 * call these functions. */
#pragma once

#include "engine/catalog/catalog.h"

/* Takes the stored head. The entry keeps its map only if the head still describes that map. */
void wp_reconcile_head(wp_catalog *catalog, wp_entry *entry, const wp_map_head *head);

/* Takes a version that another replica wrote, with its map. If the version is known to be edits of
 * the entry's current one, `bounds` is what they touched. Otherwise it is NULL. */
void wp_reconcile_version(wp_catalog *catalog, wp_entry *entry, const wp_version *version,
                          const wp_box *bounds);
