/* Rewrites the maps and edits of a store of format version 1, so that they keep their meaning.
 *
 * In that format every region of a grid covers the walls beneath it. In the current format a region
 * needs `opens` for that. */
#pragma once

#include "json/json.h"

/* Each writes the new text to `out`, which stays empty if nothing changes. Text that is not JSON is
 * left for its reader to refuse. They return false when memory runs out. */

bool wp_upgrade_base(wp_text base, wp_writer *out);

/* `edits` have commas between, and `summary` is their map's. */
bool wp_upgrade_edits(wp_text edits, wp_text summary, wp_writer *out);
