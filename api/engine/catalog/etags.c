#include "engine/catalog/etags.h"

#include <zlib.h>

enum {
    SLOTS_PER_ID = 2
};

static uint32_t checksum_of(wp_text text)
{
    return (uint32_t)crc32_z(0, (const Bytef *)text.bytes, text.length);
}

static size_t slot_of(const char *id, size_t which)
{
    uint32_t bits = checksum_of(wp_text_of(id)) >> (which * WP_SPENT_SLOT_BITS);
    return bits % (1U << WP_SPENT_SLOT_BITS);
}

static uint32_t capped(uint64_t version)
{
    return version < UINT32_MAX ? (uint32_t)version : UINT32_MAX;
}

void wp_spend_versions(wp_spent_versions *spent, const char *id, uint64_t highest)
{
    for (size_t i = 0; i < SLOTS_PER_ID; i++) {
        uint32_t *slot = &spent->highest[slot_of(id, i)];
        if (*slot < capped(highest)) {
            *slot = capped(highest);
        }
    }
}

bool wp_version_is_spent(const wp_spent_versions *spent, const char *id, uint64_t version)
{
    for (size_t i = 0; i < SLOTS_PER_ID; i++) {
        if (spent->highest[slot_of(id, i)] < capped(version)) {
            return false;
        }
    }
    return true;
}

bool wp_note_summary(wp_summaries_sent *sent, uint64_t version, wp_text summary)
{
    if (sent->version != version) {
        return false;
    }
    uint32_t checksum = checksum_of(summary);
    if (sent->has_any && sent->checksum != checksum) {
        sent->version = 0;
        return false;
    }
    sent->has_any = true;
    sent->checksum = checksum;
    return true;
}
