/* Union-find: disjoint sets over 0 to n - 1, in an array where each member starts as its own
 * parent. The root of a set is its least member, so a parent never comes after its child. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Puts each member in a set of its own. */
static inline void wp_union_find_init(uint32_t *parents, size_t count)
{
    for (uint32_t i = 0; i < count; i++) {
        parents[i] = i;
    }
}

static inline uint32_t wp_union_find_root(uint32_t *parents, uint32_t member)
{
    while (parents[member] != member) {
        member = parents[member] = parents[parents[member]];
    }
    return member;
}

/* Merges the sets of two members. Returns false if they were in one set already. */
static inline bool wp_union_find_unite(uint32_t *parents, uint32_t a, uint32_t b)
{
    a = wp_union_find_root(parents, a);
    b = wp_union_find_root(parents, b);
    parents[a > b ? a : b] = a > b ? b : a;
    return a != b;
}

/* Overwrites each parent with its set's number, counted from 0, and returns how many there are. */
static inline uint32_t wp_union_find_number(uint32_t *parents, size_t count)
{
    uint32_t sets = 0;
    for (size_t i = 0; i < count; i++) {
        parents[i] = parents[i] == i ? sets++ : parents[parents[i]];
    }
    return sets;
}
