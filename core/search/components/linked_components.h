/* The components of a space, where those that links join count as one, whichever way the links
 * lead. */
#pragma once

#include "search/links/offmesh_links.h"

typedef struct wp_linked_components {
    size_t count;
    const double *sizes; /* the largest first */
    /* The joined component of each of the space's components; NULL if they are the same. */
    uint32_t *numbers;
    double *allocated_sizes;
} wp_linked_components;

/* The space's components must be exact. Free the result even after a failure. */
wp_status wp_join_components(wp_linked_components *joined, const wp_space *space,
                             const wp_movement *movement);

static inline uint32_t wp_linked_components_number(const wp_linked_components *joined,
                                                   uint32_t component)
{
    return joined->numbers ? joined->numbers[component] : component;
}

void wp_linked_components_free(wp_linked_components *joined);
