/* A bit for each cell of a grid, set where a scan may pass. Lines have margins as in bit_rows.h. */
#pragma once

#include "grid/bit_rows.h"
#include "index/build_budget.h"

typedef struct wp_clear_lines {
    uint64_t *words;
    size_t stride; /* the words of a line */
} wp_clear_lines;

/* Makes lines in which no cell is clear. Free `words` even after a failure. */
static inline wp_status wp_clear_lines_create(wp_clear_lines *lines, int32_t count, int32_t length,
                                              wp_index_budget *budget)
{
    lines->stride = ((size_t)length + 63 + 2 * (size_t)WP_BIT_ROW_MARGIN) / 64;
    WP_TRY(wp_allow_bytes(budget, (size_t)count, lines->stride * sizeof(uint64_t)));
    lines->words = wp_allocate_zeroed((size_t)count, lines->stride * sizeof(uint64_t));
    WP_TRY_ALLOC(lines->words);
    return WP_OK;
}

/* The word that holds cell `at` of a line, as bit `at` % 64. */
WP_INLINE uint64_t *wp_clear_word(const wp_clear_lines *lines, int32_t line, int32_t at)
{
    return lines->words + (size_t)line * lines->stride + (size_t)(at + WP_BIT_ROW_MARGIN) / 64;
}

/* Counts the clear cells after `from`, towards greater cells if `step` is 1. If there are at least
 * `limit`, it may return any number from `limit` up. */
WP_INLINE int32_t wp_clearance(const wp_clear_lines *lines, int32_t line, int32_t from, int step,
                               int32_t limit)
{
    enum {
        STRIDE = 56
    };
    const uint8_t *row = (const uint8_t *)(lines->words + (size_t)line * lines->stride);
    for (int32_t count = 0;; count += STRIDE) {
        uint64_t stops = step > 0 ? ~wp_bits_from(row, from + count + 1) << (64 - STRIDE)
                                  : ~wp_bits_from(row, from - count - STRIDE) << (64 - STRIDE);
        if (stops != 0) {
            return count +
                   (step > 0 ? __builtin_ctzll(stops) - (64 - STRIDE) : __builtin_clzll(stops));
        }
        if (count + STRIDE >= limit) {
            return limit;
        }
    }
}
