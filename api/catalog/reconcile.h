/* Making a pinned entry agree with what a load has found in the store. For the loop. */
#pragma once

#include "service.h"

/* Keeps its map only if that is still the same. */
void wp_adopt_head(wp_api *api, wp_entry *entry, const wp_map_head *head);

/* Of a version that another has written, with its map. `bounds` is what its edits of the entry's
 * current version touched; NULL if it is not known to be such. */
void wp_adopt_version(wp_api *api, wp_entry *entry, const wp_version *version,
                      const wp_box *bounds);
