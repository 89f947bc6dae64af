/* Seeded random numbers, the same on every machine: SplitMix64 (Steele, Lea and Flood, 2014). */
#pragma once

#include <stdint.h>

#include "base/compiler.h"

typedef struct wp_random {
    uint64_t state; /* start it at the seed */
} wp_random;

static inline uint64_t wp_random_bits(wp_random *random)
{
    uint64_t bits = random->state += 0x9E3779B97F4A7C15U;
    bits = (bits ^ (bits >> 30)) * 0xBF58476D1CE4E5B9U;
    bits = (bits ^ (bits >> 27)) * 0x94D049BB133111EBU;
    return bits ^ (bits >> 31);
}

/* From 0 to `bound` - 1. */
static inline uint32_t wp_random_below(wp_random *random, uint32_t bound)
{
    return (uint32_t)(((wp_uint128)wp_random_bits(random) * bound) >> 64);
}

/* From 0 up to but not including 1. */
static inline double wp_random_fraction(wp_random *random)
{
    return (double)(wp_random_bits(random) >> 11) * 0x1p-53;
}
