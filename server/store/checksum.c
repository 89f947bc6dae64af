#include "store/checksum.h"

#include <zlib.h>

uint32_t wp_checksum_text(uint32_t checksum, wp_text text)
{
    return (uint32_t)crc32_z(checksum, (const Bytef *)text.bytes, text.length);
}

uint32_t wp_checksum_key(uint64_t base)
{
    return wp_checksum_text(0, (wp_text){(const char *)&base, sizeof base});
}

uint32_t wp_checksum_head(wp_text id, const wp_map_head *head)
{
    const uint64_t numbers[] = {head->stamp,  head->version, head->exists,    head->is_fork,
                                head->source, head->ttl_ms,  head->expires_ms};
    const uint64_t of_file[] = {head->source_state, head->source_ms};
    uint32_t checksum =
        wp_checksum_text(wp_checksum_text(0, id), (wp_text){(const char *)numbers, sizeof numbers});
    /* A head with no source state or date keeps the checksum that it has in format version 1. */
    if (head->source_state == WP_SOURCE_WRITTEN && head->source_ms == 0) {
        return checksum;
    }
    return wp_checksum_text(checksum, (wp_text){(const char *)of_file, sizeof of_file});
}
