/* The CRC-32s that are stored with a map. They are part of the stored format. */
#pragma once

#include "engine/tasks/store.h"
#include "json/writer.h"

/* Continues `checksum` over some text. */
uint32_t wp_checksum_text(uint32_t checksum, wp_text text);

/* Where the checksum of a base begins, and that of the edits to it: so neither can be taken for
 * another's. */
uint32_t wp_checksum_key(uint64_t base);

/* Of the id, and all of the head but its base. */
uint32_t wp_checksum_head(wp_text id, const wp_map_head *head);
