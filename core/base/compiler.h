/* The few things asked of the compiler beyond C11. GCC and Clang have them all. */
#pragma once

#include <stddef.h>
#include <stdint.h>

#define WP_COUNT(array) (sizeof(array) / sizeof((array)[0]))

/* The struct of `type` whose `member` is at `pointer`. */
#define WP_CONTAINER(pointer, type, member)                                                        \
    ((type *)(void *)((char *)(pointer)-offsetof(type, member)))

#define WP_PRINTF(format_index, first_index)                                                       \
    __attribute__((format(printf, format_index, first_index)))

/* For a hot function whose constant arguments should select its branches at compile time. Only
 * optimised builds, which define NDEBUG, force that: -Og cannot inline a call through a pointer. */
#ifdef NDEBUG
#define WP_INLINE static inline __attribute__((always_inline))
#else
#define WP_INLINE static inline
#endif

/* For what a hot function seldom calls, and should keep no registers for. */
#define WP_COLD static __attribute__((cold, noinline))

/* Compiles a function twice, for any x86-64 and for those with BMI2 and AVX2; the loader picks.
 * Sanitizers are not yet running when it does, so their builds have the plain version alone. */
#if defined(__x86_64__) && defined(__GLIBC__) && __GNUC__ >= 12 &&                                 \
    !defined(__SANITIZE_ADDRESS__) && !defined(__SANITIZE_THREAD__)
#define WP_WIDE __attribute__((target_clones("arch=x86-64-v3", "default")))
#else
#define WP_WIDE
#endif

__extension__ typedef unsigned __int128 wp_uint128;
__extension__ typedef __int128 wp_int128;

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "bit rows are read as little-endian");
