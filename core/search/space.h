/* A space is a map as one kind of agent can search it.
 *
 * Every kind of space answers the same few questions, so their callers have no branch on the
 * kind. A space never changes once built: any thread may use it while it holds a reference. */
#pragma once

#include "base/references.h"
#include "base/status.h"
#include "search/path.h"

typedef struct wp_space wp_space;
typedef struct wp_search wp_search;

typedef enum wp_ground {
    WP_GROUND_WALKABLE,
    WP_GROUND_BLOCKED,
    WP_GROUND_OUTSIDE,
} wp_ground;

typedef struct wp_location {
    wp_ground ground;
    /* If walkable. Different components prove that there is no path. */
    uint32_t component;
} wp_location;

typedef struct wp_space_methods {
    wp_location (*locate)(const wp_space *space, wp_point point);
    /* The algorithm that will run for these options, or why none can. */
    wp_status (*choose)(const wp_path_options *options, wp_algorithm *algorithm);
    /* Gives the search its stepper. Both ends are walkable and in one component. */
    wp_status (*start)(const wp_space *space, wp_search *search);
    void (*destroy)(wp_space *space);
} wp_space_methods;

/* The first member of each kind of space. */
struct wp_space {
    const wp_space_methods *methods;
    wp_references references;
    size_t held_bytes;
};

static inline wp_space *wp_space_retain(wp_space *space)
{
    wp_references_add(&space->references);
    return space;
}

/* Accepts NULL. */
static inline void wp_space_release(wp_space *space)
{
    if (space && wp_references_drop(&space->references)) {
        space->methods->destroy(space);
    }
}
