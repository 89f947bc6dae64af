/* A network as one query has it. After its own nodes come the ends of the links, and then the
 * targets that are points. Each of those is joined to all that is in clear line of it, which is
 * worked out only for the nodes that the query comes to. */
#pragma once

#include "network/pins.h"

typedef struct wp_web {
    const wp_network *network;
    const wp_prices *prices;
    wp_node first_end;
    wp_node first_target; /* there is a number for each target, though some may not be nodes */
    wp_node node_count;
    wp_pins pins; /* of the nodes from `first_end` */
} wp_web;

/* What one thread needs to list lines. Start it zeroed. */
typedef struct wp_lines {
    WP_ARRAY(wp_edge) edges;
    wp_view view;
    int64_t work; /* it only grows */
} wp_lines;

/* It borrows all that it is given. `goals` may be NULL. A target where areas touch belongs to one
 * in `component`, if it can. */
wp_status wp_web_create(wp_web *web, const wp_network *network, const wp_movement *movement,
                        const wp_goals *goals, uint32_t component, wp_arena *arena);

static inline wp_place wp_web_place(const wp_web *web, wp_node node)
{
    return node < web->first_end ? wp_network_place(web->network, node)
                                 : wp_place_of(&web->pins.locations[node - web->first_end]);
}

static inline wp_point wp_web_point(const wp_web *web, wp_node node)
{
    return node < web->first_end ? web->network->nodes.items[node]
                                 : web->pins.locations[node - web->first_end].point;
}

/* The end of a link that a node is, or WP_NO_END. */
static inline uint32_t wp_web_end_at(const wp_web *web, wp_node node)
{
    return node >= web->first_end && node < web->first_target ? node - web->first_end : WP_NO_END;
}

/* Whether a target is one of the nodes. */
bool wp_web_takes_target(const wp_goals *goals, size_t target);

/* These set `lines->edges`, in the order of the nodes. Each line costs the same either way. */

wp_status wp_web_expand(const wp_web *web, wp_node node, wp_lines *lines);

/* From any place of the ground, as from a path's end. */
wp_status wp_web_join(const wp_web *web, wp_place place, wp_lines *lines);

/* Whether the line between two places of the ground is clear. */
bool wp_web_sees(const wp_web *web, wp_place from, wp_place to);

void wp_lines_free(wp_lines *lines);
