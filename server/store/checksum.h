/* The CRC-32s that are stored with a map. They are part of the stored format. */
#pragma once

#include "engine/tasks/store.h"
#include "json/writer.h"

/* Continues `checksum` over some text. */
uint32_t wp_checksum_text(uint32_t checksum, wp_text text);

/* The seed for the checksums of a base and of its edits. It depends on the base's key, so that one
 * base's data cannot pass for another's. */
uint32_t wp_checksum_key(uint64_t base);

/* The checksum of a map's id and of every member of its head but `base`. */
uint32_t wp_checksum_head(wp_text id, const wp_map_head *head);
