/* The connected component of each cell or node of a space, so that "no path" needs no search.
 *
 * They are exact when they are made. Edits keep them good enough: what is connected always has one
 * label, but what has fallen apart may still. A zeroed struct is empty. */
#pragma once

#include "base/containers/blocks.h"
#include "search/components/component_aliases.h"
#include "search/space.h"

typedef struct wp_components {
    wp_blocks blocks; /* of uint32_t; what a blocked cell or a removed node holds means nothing */
    uint32_t block_bits;
    const wp_component_aliases *aliases;
    uint32_t unused;     /* no label is this or greater */
    const double *sizes; /* of each component, as they were made; a reference-counted object */
    bool has_stale_components;
    bool is_remade; /* for an edited map, so none of it is shared with the original */
} wp_components;

/* Begins labels for `block_count` blocks of 2 to the `block_bits`, which the caller then stores or
 * writes. Destroy them even after a failure. */
wp_status wp_components_create(wp_components *labels, size_t block_count, uint32_t block_bits);

/* Turns disjoint sets (base/containers/union_find.h) into each member's component, the largest
 * first, and keeps their sizes. `weigh` gives a member's size. A set that has none is not a
 * component. */
typedef double wp_member_size(const void *context, size_t member);
wp_status wp_components_number(wp_components *labels, uint32_t *sets, size_t count,
                               wp_member_size *weigh, const void *context);

static inline uint32_t wp_components_at(const wp_components *labels, uint32_t index)
{
    const uint32_t *block = labels->blocks.at[index >> labels->block_bits];
    uint32_t label = block[index & ((1U << labels->block_bits) - 1)];
    return labels->aliases ? wp_component_aliases_find(labels->aliases, label) : label;
}

/* Puts one cell or node in a component or, with WP_ANY_COMPONENT, in a new one. */
wp_status wp_components_set(wp_components *labels, uint32_t index, uint32_t component);

/* Whether edits have gone on for so long that they should be made afresh. */
bool wp_components_need_compaction(const wp_components *labels);

/* Tells their space what they know of its components, and adds them to its footprint. */
void wp_components_report(const wp_components *labels, wp_space *space);

/* The same labels, in constant time. Writing to either leaves the other alone. */
wp_components wp_components_share(const wp_components *labels);

void wp_components_destroy(wp_components *labels);
