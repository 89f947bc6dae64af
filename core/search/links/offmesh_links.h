/* A map's links, as they lie on one space: an off-mesh link for each way that a link can be taken.
 */
#pragma once

#include "search/space.h"

#define WP_NO_END UINT32_MAX

/* A link, in the space's units. */
typedef struct wp_link_plan {
    const char *id; /* may be NULL */
    wp_position ends[2];
    double cost;        /* NAN if it is the length times the terrain's price */
    wp_terrain terrain; /* or WP_NO_TERRAIN, whose price is 1 */
    bool is_directed;
} wp_link_plan;

typedef struct wp_offmesh_link {
    const wp_link_plan *link;
    uint32_t from; /* an index into the ends */
    uint32_t to;
    double length;
} wp_offmesh_link;

/* A reference-counted object. A link with an end that is not walkable has no off-mesh link. */
typedef struct wp_offmesh_links {
    const wp_space *space;
    wp_location *ends; /* each once, in the order of their `index` */
    size_t end_count;
    size_t count;
    /* Both are indexed by wp_direction. `lists` has the off-mesh links in the order of the ends
     * that they leave or, backward, arrive at. `firsts` says where each end's links begin, with
     * one more entry for the end of the list. */
    wp_offmesh_link *lists[2];
    uint32_t *firsts[2];

    const void *links; /* a reference-counted object that begins with `link_count` wp_link_plan */
    size_t link_count;
    uint32_t *link_ends; /* two for each link: an end, or WP_NO_END */
} wp_offmesh_links;

/* An end is moved to walkable ground within `snap`. It retains the space and `links`. */
wp_status wp_offmesh_links_create(const wp_offmesh_links **offmesh_links, const wp_space *space,
                                  const void *links, size_t link_count, double snap);

/* Sets `result` to a reference to the same links on `space`, placing them anew unless they are
 * already on it. No end is snapped again. The result is NULL if no link has both ends on
 * walkable ground. */
wp_status wp_offmesh_links_on(const wp_offmesh_links **result,
                              const wp_offmesh_links *offmesh_links, const wp_space *space);

static inline bool wp_has_offmesh_links(const wp_movement *movement)
{
    return movement->offmesh_links && movement->offmesh_links->count > 0;
}

/* Whether any link is one-way. `links` may be NULL. */
static inline bool wp_has_directed_link(const wp_offmesh_links *links)
{
    for (size_t i = 0; links && i < links->count; i++) {
        if (links->lists[WP_FORWARD][i].link->is_directed) {
            return true;
        }
    }
    return false;
}

/* The first end in the cell, polygon or node of that index, or WP_NO_END. The others follow it. */
uint32_t wp_offmesh_links_first_end(const wp_offmesh_links *offmesh_links, uint32_t index);

/* INFINITY if its terrain blocks. */
double wp_offmesh_link_cost(const wp_offmesh_link *offmesh_link, const wp_prices *prices);

#define WP_OFFMESH_LINKS_EACH(offmesh_link, offmesh_links, end, direction)                         \
    for (const wp_offmesh_link *(offmesh_link) =                                                   \
             (offmesh_links)->lists[direction] + (offmesh_links)->firsts[direction][end];          \
         (offmesh_link) <                                                                          \
         (offmesh_links)->lists[direction] + (offmesh_links)->firsts[direction][(end) + 1];        \
         (offmesh_link)++)

/* The end at which a search in that direction arrives by this link. */
static inline uint32_t wp_offmesh_link_exit(const wp_offmesh_link *offmesh_link,
                                            wp_direction direction)
{
    return direction == WP_FORWARD ? offmesh_link->to : offmesh_link->from;
}

/* Sets `components` to those that off-mesh links lead to from `component`, itself included, in
 * order. */
wp_status wp_offmesh_links_spread(const wp_offmesh_links *offmesh_links, const wp_prices *prices,
                                  uint32_t component, wp_indices *components);
