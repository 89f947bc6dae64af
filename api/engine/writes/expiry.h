/* Expiry deletes the maps that have gone unused for their ttl. ttl.h says when a map is due.
 *
 * On a shared store other replicas may be using a map, so only the stored date counts. There a map
 * that is due is loaded again, and the store says whether it is gone. */
#pragma once

#include "engine/catalog/catalog.h"

/* Connects the catalog's expiry timer. Call it once, before any map is written or loaded. */
void wp_expiry_init(wp_catalog *catalog);
