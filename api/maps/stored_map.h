/* A map as the store keeps it: native JSON for its base, its edits and its summary. Any thread may
 * call these functions. engine/writes/record.h says when each text is needed. */
#pragma once

#include "engine/writes/codec.h"
#include "engine/writes/record.h"
#include "json/json.h"

extern const wp_map_codec wp_native_codec;

/* Records the edits that made the record's snapshot. Returns false if the log has no room. */
bool wp_record_append(wp_store_record *record, json_t *edits, bool is_in_world);

/* Records the snapshot in a form that replaces all that is stored under its id. */
void wp_record_compact(wp_store_record *record);
