/* The components of a space, with those that links join taken as one, whichever way
 * the links lead. */
#pragma once

#include "search/links/offmesh_links.h"

typedef struct wp_linked_components {
    size_t count;
    const double *sizes; /* the largest first */
    uint32_t *numbers;   /* of each of the space's own components; NULL if they are the same */
    double *own_sizes;
} wp_linked_components;

/* The space is not coarse. Free the result even after a failure. */
wp_status wp_join_components(wp_linked_components *joined, const wp_space *space,
                             const wp_movement *movement);

static inline uint32_t wp_linked_components_number(const wp_linked_components *joined,
                                                   uint32_t component)
{
    return joined->numbers ? joined->numbers[component] : component;
}

void wp_linked_components_free(wp_linked_components *joined);
