/* A space is a map as one kind of agent can search it.
 *
 * Every kind of space answers the same few questions, so their callers have no branch on the
 * kind. A space never changes once built: any thread may use it while it holds a reference. */
#pragma once

#include "base/references.h"
#include "base/status.h"
#include "geometry/lattice.h"
#include "search/path.h"

typedef struct wp_space wp_space;
typedef struct wp_search wp_search;

typedef enum wp_ground {
    WP_GROUND_WALKABLE,
    WP_GROUND_BLOCKED,
    WP_GROUND_OUTSIDE,
} wp_ground;

#define WP_ANY_COMPONENT UINT32_MAX

/* Where a point is. All but `ground` are set only if it is walkable. */
typedef struct wp_location {
    wp_ground ground;
    wp_point point;     /* as the space takes it: on a grid, the cell's centre */
    uint32_t component; /* different ones prove that there is no path */
    uint32_t index;     /* of the cell, polygon or node */
    wp_spot spot;       /* on a mesh */
    wp_terrain terrain;
} wp_location;

enum {
    WP_MOST_TIES = 12
};

/* The walkable locations that are equally nearest to a point. */
typedef struct wp_nearest {
    double distance; /* the caller sets the most that it may be */
    size_t count;
    wp_location ties[WP_MOST_TIES];
} wp_nearest;

/* Where a straight move ends. */
typedef struct wp_hit {
    bool is_clear;
    wp_point point;
    wp_point normal; /* of the wall, if one was met */
    double fraction;
} wp_hit;

typedef struct wp_sampling {
    size_t count;
    uint64_t seed;
    uint32_t component;
    wp_point around;
    double within; /* INFINITY for anywhere */
} wp_sampling;

/* The questions about straight lines, which a space of bare nodes cannot answer. */
typedef struct wp_surface_methods {
    /* The distance to the nearest wall of the map itself, whatever the agent's radius. */
    double (*clearance)(const wp_space *space, wp_point point);
    wp_hit (*raycast)(const wp_space *space, wp_point from, wp_point to);
    /* Where a move ends that slides along the walls that it meets. */
    wp_point (*slide)(const wp_space *space, const wp_location *from, wp_point to);
    /* Appends points that are uniform over the area: none, if it is empty. */
    wp_status (*sample)(const wp_space *space, const wp_sampling *sampling, wp_points *points);
    /* Shortens `path` in place and measures it. If one of its segments is not clear, it sets
     * `blocked_at` to that one's index instead; otherwise to SIZE_MAX. */
    wp_status (*smooth)(const wp_space *space, const wp_prices *prices, wp_path *path,
                        size_t *blocked_at);
} wp_surface_methods;

typedef struct wp_space_methods {
    /* A point where areas touch belongs to one of them: to one in `component`, if it can. */
    wp_location (*locate)(const wp_space *space, wp_point point, uint32_t component);
    void (*nearest)(const wp_space *space, wp_point point, uint32_t component, wp_nearest *nearest);
    /* The algorithm that will run for these options, or why none can. */
    wp_status (*choose)(const wp_path_options *options, wp_algorithm *algorithm);
    /* Gives the search its stepper. Both ends are walkable and in one component. */
    wp_status (*start)(const wp_space *space, wp_search *search);
    void (*destroy)(wp_space *space);
    /* For a network on a mesh: the nearest node in clear line. NULL on other spaces. */
    wp_status (*nearest_node)(const wp_space *space, const wp_location *from, wp_location *node);
    const wp_surface_methods *surface; /* may be NULL */
} wp_space_methods;

/* The first member of each kind of space. */
struct wp_space {
    const wp_space_methods *methods;
    wp_references references;
    size_t held_bytes;
    /* The space whose ground this one lies on: a network's mesh, or else itself. */
    const wp_space *ground;
    /* The area or count of nodes of each component, the largest first. NULL if not known. */
    const double *component_sizes;
    size_t component_count;
};

/* Takes in a location at `distance`, if that is as near as any so far, give or take `slack`. */
static inline void wp_nearest_offer(wp_nearest *nearest, const wp_location *location,
                                    double distance, double slack)
{
    if (distance > nearest->distance + slack) {
        return;
    }
    if (nearest->count == 0 || distance < nearest->distance - slack) {
        nearest->count = 0;
        nearest->distance = distance;
    }
    if (nearest->count < WP_MOST_TIES) {
        nearest->ties[nearest->count++] = *location;
    }
}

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

/* The end of a build: hands over the space if `status` is WP_OK, and otherwise releases it. */
static inline wp_status wp_space_deliver(wp_space **result, wp_space *space, wp_status status)
{
    if (status == WP_OK) {
        *result = space;
    } else {
        wp_space_release(space);
    }
    return status;
}
