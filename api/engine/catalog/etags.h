/* Decides whether an ETag, which is only a version's number, is sure to stand for one reply. Only
 * the loop may call these functions.
 *
 * It may not be, for two reasons. A map that is in memory only starts at version 1 again when its
 * id is used again. And a summary reports the index and the memory use, which change within a
 * version. A reply is `304 Not Modified` only when neither can have happened. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "engine/base/buffer.h"

enum {
    WP_SPENT_SLOT_BITS = 14
};

/* A count-min sketch of the highest version that each id has had and may have again. It has a fixed
 * size however many ids there are, and errs only towards "spent". */
typedef struct wp_spent_versions {
    uint32_t highest[1 << WP_SPENT_SLOT_BITS];
} wp_spent_versions;

void wp_spend_versions(wp_spent_versions *spent, const char *id, uint64_t highest);

bool wp_version_is_spent(const wp_spent_versions *spent, const char *id, uint64_t version);

/* The summaries that have been sent of a version that this process made. */
typedef struct wp_summaries_sent {
    uint64_t version; /* 0 once two summaries have differed. */
    bool has_any;
    uint32_t checksum;
} wp_summaries_sent;

/* Notes a summary that is being sent. Returns whether all those of its version have been the same.
 */
bool wp_note_summary(wp_summaries_sent *sent, uint64_t version, wp_text summary);
