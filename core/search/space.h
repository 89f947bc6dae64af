/* A space is a map as one kind of agent can search it.
 *
 * Every kind of space answers the same few questions, so their callers have no branch on the
 * kind. A space never changes once built: any thread may use it while it holds a reference. */
#pragma once

#include <stdatomic.h>

#include "base/cancel.h"
#include "base/containers/sort.h"
#include "base/ref.h"
#include "geometry/lattice.h"
#include "geometry/shape.h"
#include "search/path.h"

typedef struct wp_space wp_space;
typedef struct wp_search wp_search;
typedef struct wp_flood wp_flood;
typedef struct wp_flood_options wp_flood_options;

typedef enum wp_ground {
    WP_GROUND_WALKABLE,
    WP_GROUND_BLOCKED,
    WP_GROUND_OUTSIDE,
} wp_ground;

#define WP_ANY_COMPONENT UINT32_MAX

/* A fixed point of a mesh, and a polygon that holds it. */
typedef struct wp_poly_point {
    wp_fixed_point at;
    uint32_t polygon;
} wp_poly_point;

typedef WP_ARRAY(wp_poly_point) wp_poly_points;

/* Where a point is. All but `ground` are set only if it is walkable. */
typedef struct wp_location {
    wp_ground ground;
    wp_point point;             /* as the space takes it: on a grid, the cell's centre */
    uint32_t component;         /* different components prove that there is no path */
    uint32_t index;             /* of the cell, polygon or node */
    wp_fixed_point fixed_point; /* on a mesh */
    wp_terrain terrain;
    double height; /* of the surface, on a level */
} wp_location;

static inline wp_position wp_position_of(const wp_location *location)
{
    return (wp_position){location->point, location->height};
}

/* Whether a location is walkable, and equals a position to within rounding. The height may
 * differ by more, because rounding on a slope changes it. */
static inline bool wp_is_rounded_from(const wp_location *location, wp_position position,
                                      double allowance)
{
    return location->ground == WP_GROUND_WALKABLE &&
           fabs(location->point.x - position.point.x) <= allowance &&
           fabs(location->point.y - position.point.y) <= allowance &&
           fabs(location->height - position.height) <= 8 * allowance;
}

enum {
    WP_MOST_TIES = 12
};

/* The walkable locations that are equally nearest to a point. */
typedef struct wp_nearest {
    double distance; /* the caller sets this to the greatest distance of interest */
    size_t count;
    wp_location ties[WP_MOST_TIES];
    /* Set by the caller if the point names the node nearest to it. If that node is avoided,
     * nothing is found. */
    bool names_node;
} wp_nearest;

/* Where a straight move ends. */
typedef struct wp_hit {
    bool is_clear;
    wp_point point;
    wp_point normal; /* of the wall, if one was met */
    double fraction;
    double height; /* these two on a level */
    double normal_height;
} wp_hit;

typedef struct wp_sampling {
    size_t count;
    uint64_t seed;
    uint32_t component;
    wp_position around;
    double within;          /* INFINITY for anywhere */
    const uint32_t *linked; /* more components to take with `component`, in order */
    size_t linked_count;
} wp_sampling;

bool wp_sampling_takes(const wp_sampling *sampling, uint32_t component);

/* What one query lays over a space. Everything is in the space's units, and borrowed for the
 * call. */
typedef struct wp_query_overlay {
    const wp_shape *avoid;
    size_t avoid_count;
    const wp_shape *zones; /* on grids */
    size_t zone_count;
    /* Where the agent stands; may be NULL. The cells or the node under it stay open, and so do
     * their nearest ways out of the shapes. A mesh ignores this: see ways_out.h. */
    const wp_point *from;
    size_t budget;        /* see base/build.h */
    wp_diagonal diagonal; /* the rule for those ways out, on a grid */
} wp_query_overlay;

/* The questions about straight lines, which a space of bare nodes cannot answer. */
typedef struct wp_surface_methods {
    /* The distance from a point to the nearest wall of the map itself, whatever the agent's radius.
     * Only a level reads `location`, which is where the point was located. */
    double (*clearance)(const wp_space *space, wp_point point, const wp_location *location);
    wp_hit (*raycast)(const wp_space *space, const wp_movement *movement, wp_position from,
                      wp_position to);
    /* Where a move ends that slides along the walls that it meets. */
    wp_position (*slide)(const wp_space *space, const wp_movement *movement,
                         const wp_location *from, wp_position to);
    /* Appends points that are uniform over the area: none, if it is empty. */
    wp_status (*sample)(const wp_space *space, const wp_sampling *sampling, wp_positions *points);
    /* Shortens `path` in place and measures it. If one of its segments is not clear, it sets
     * `blocked_at` to that one's index instead; otherwise to SIZE_MAX. */
    wp_status (*smooth)(const wp_space *space, const wp_movement *movement, wp_path *path,
                        size_t *blocked_at, const wp_cancel *cancel);

    /* Appends, as keys, the indices of the polygons within `distance` of a location. NULL on a
     * space that has no `allowance`. */
    wp_status (*list_nearby)(const wp_space *space, const wp_location *location, double distance,
                             wp_keyed_list *indices);
} wp_surface_methods;

/* The struct that a space begins, and so may be cast to. */
typedef enum wp_space_type {
    WP_TYPE_GRID,
    WP_TYPE_NAVMESH,
    WP_TYPE_NETWORK,
    WP_TYPE_NODE_GRAPH,
} wp_space_type;

typedef struct wp_space_methods {
    wp_space_type type;

    /* Finds where a position is. A point where areas touch belongs to one of them, preferably
     * one in `component`. A point within the allowance of the ground is moved onto it. A level
     * takes the floor that is nearest in height, if that is within the agent's height. */
    wp_location (*locate)(const wp_space *space, wp_position position, uint32_t component);
    void (*nearest)(const wp_space *space, wp_position position, uint32_t component,
                    wp_nearest *nearest);
    /* How far rounding may have moved a point: see geometry/rounding.h. NULL on a grid, where a
     * point is always in the cell that holds it. */
    double (*allowance)(const wp_space *space, wp_point point);
    /* Makes a position safe to give to users. If rounding would take it into a blocked cell or
     * through a pinch, it is moved just clear of that. Only a space with a surface has this
     * method. */
    wp_position (*secure)(const wp_space *space, wp_position position);
    /* `location` is the nearest to a position that is not walkable. If the position is on open
     * ground and a wall lies between the two, this replaces the location with the nearest that
     * is in clear line at radius 0. Returns false if there is none within `distance`. NULL where
     * there are no walls. */
    bool (*keep_in_sight)(const wp_space *space, wp_position position, double distance,
                          wp_location *location);
    /* Returns why no algorithm can run with these options, or WP_OK. May be NULL. */
    wp_status (*check)(const wp_space *space, const wp_path_options *options);
    /* The algorithm that `auto` stands for. NULL if that is always A*. */
    wp_algorithm (*choose)(const wp_space *space, const wp_path_options *options);
    /* Sets the search's `search_ops` and state. The start is walkable, and so is the goal unless
     * the search has `goals`. */
    wp_status (*start)(const wp_space *space, wp_search *search);
    /* Begins a flood: see flood.h. */
    wp_status (*flood)(const wp_space *space, const wp_flood_options *options, wp_flood **flood);
    /* The distance between two points, ignoring walls. NULL where that is the straight line. */
    double (*distance)(const wp_space *space, wp_point a, wp_point b);
    /* For a space with stale components: makes the same space with exact ones. */
    wp_status (*make_exact)(const wp_space *space, wp_space **exact);
    /* For a space with stale components: whether other areas hold that point too. NULL if none
     * can. */
    bool (*is_ambiguous)(const wp_space *space, const wp_location *location);
    /* Releases all that the space holds. The space itself is freed afterwards. */
    void (*destroy)(wp_space *space);
    /* For a network on a mesh: the nearest node in clear line. NULL on other spaces. */
    wp_status (*nearest_node)(const wp_space *space, const wp_location *from, wp_location *node);
    const wp_surface_methods *surface; /* may be NULL */
} wp_space_methods;

/* The first member of each kind of space. The whole is a reference-counted object. */
struct wp_space {
    const wp_space_methods *methods;
    bool is_level; /* its floors may overlap, so heights matter; elsewhere they are all 0 */
    wp_footprint footprint; /* of the objects that it refers to */
    /* The space whose ground this one lies on: a network's mesh, or else itself. */
    const wp_space *ground;
    /* A reference, or NULL. For a mesh with shapes to avoid: the map's own mesh at radius 0. */
    const wp_space *open_ground;
    /* A reference, or NULL. For a grid that keeps ways open out of what its agent avoids: the
     * same grid without them, for the later legs of a path. */
    const wp_space *once_out;
    /* The space has been edited, and its components may have split unnoticed, so equal
     * components prove nothing. Its numbers for components and polygons may also differ from
     * those to report. */
    bool has_stale_components;
    _Atomic(wp_space *) exact; /* for wp_space_exact */
    /* Unless the components are stale: the area, or the count of cells or nodes, of each one,
     * the largest first. */
    const double *component_sizes;
    size_t component_count;
};

/* Returns a zeroed struct of `bytes` that begins with a space, or NULL when memory runs out. The
 * space is its own ground. Count its plain allocations with wp_ref_add_bytes. */
void *wp_space_create(size_t bytes, const wp_space_methods *methods);

/* Sets `exact` to the space itself or, if its components are stale, to its twin with exact ones.
 * The first call makes the twin, in time that grows with the map, and the twin lives as long as
 * `space`. Any thread may call this. */
wp_status wp_space_exact(const wp_space *space, const wp_space **exact);

/* Returns the exact twin if it has been made, and otherwise the space itself. */
const wp_space *wp_space_best_known(const wp_space *space);

wp_footprint wp_space_footprint(const wp_space *space);

static inline double wp_space_distance(const wp_space *space, wp_point a, wp_point b)
{
    return space->methods->distance ? space->methods->distance(space, a, b) : wp_distance(a, b);
}

static inline double wp_allowance(const wp_space *space, wp_point point)
{
    return space->methods->allowance ? space->methods->allowance(space, point) : 0;
}

/* If `location`, which is where `position` was located, is not walkable, this moves it to the
 * nearest walkable place within `distance`, and returns true. From open ground, the line to that
 * place must be clear at radius 0. */
bool wp_snap(const wp_space *space, wp_position position, double distance, wp_location *location);

/* Adds a location at `distance` to the ties, if it is as near as any so far, give or take
 * `slack`. */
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

static inline wp_space *wp_space_retain(const wp_space *space)
{
    return wp_ref_retain(space);
}

/* Accepts NULL. */
static inline void wp_space_release(const wp_space *space)
{
    wp_ref_release(space);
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

static inline wp_location wp_locate(const wp_space *space, wp_position position, uint32_t component)
{
    return space->methods->locate(space, position, component);
}

static inline void wp_find_nearest(const wp_space *space, wp_position position, uint32_t component,
                                   wp_nearest *nearest)
{
    space->methods->nearest(space, position, component, nearest);
}

/* These two need a space with a surface. */

static inline wp_hit wp_raycast(const wp_space *space, const wp_movement *movement,
                                wp_position from, wp_position to)
{
    return space->methods->surface->raycast(space, movement, from, to);
}

static inline wp_position wp_slide(const wp_space *space, const wp_movement *movement,
                                   const wp_location *from, wp_position to)
{
    return space->methods->surface->slide(space, movement, from, to);
}
