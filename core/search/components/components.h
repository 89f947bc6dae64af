/* The connected component of each cell or node of a space, so that "no path" needs no search.
 *
 * Components are exact when they are built. After edits they are stale: whatever is connected
 * still has one component, but so may parts that have been cut apart. A zeroed struct is empty. */
#pragma once

#include "base/containers/blocks.h"
#include "search/components/component_aliases.h"
#include "search/space.h"

typedef struct wp_components {
    /* Of uint32_t labels; that of a blocked cell or a removed node means nothing. */
    wp_blocks blocks;
    uint32_t block_bits;
    const wp_component_aliases *aliases;
    uint32_t unused;     /* the first label that is not in use */
    const double *sizes; /* of each component when it was built; reference counted */
    bool has_stale_components;
    bool is_remade; /* rebuilt for an edited map, so nothing is shared with the original */
} wp_components;

/* Makes room for `block_count` blocks of 2^`block_bits` labels, which the caller then stores or
 * writes. Destroy the components even after a failure. */
wp_status wp_components_create(wp_components *components, size_t block_count, uint32_t block_bits);

/* Overwrites union-find parents with each member's component, numbered from the largest, and
 * keeps the components' sizes. `weigh` gives a member's size. A set whose size is 0 is not a
 * component. */
typedef double wp_member_size(const void *context, size_t member);
wp_status wp_components_number(wp_components *components, uint32_t *sets, size_t count,
                               wp_member_size *weigh, const void *context);

static inline uint32_t wp_components_at(const wp_components *components, uint32_t index)
{
    const uint32_t *block = components->blocks.at[index >> components->block_bits];
    uint32_t label = block[index & ((1U << components->block_bits) - 1)];
    return components->aliases ? wp_component_aliases_find(components->aliases, label) : label;
}

/* Puts one cell or node in a component or, with WP_ANY_COMPONENT, in a new one. */
wp_status wp_components_set(wp_components *components, uint32_t index, uint32_t component);

/* Whether so many edits have been made that the components should be rebuilt. */
bool wp_components_need_compaction(const wp_components *components);

/* Sets the space's members that describe its components, and adds their memory to its footprint. */
void wp_components_report(const wp_components *components, wp_space *space);

/* Returns a copy in constant time. Writing to either leaves the other unchanged. */
wp_components wp_components_share(const wp_components *components);

void wp_components_destroy(wp_components *components);
