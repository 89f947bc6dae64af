/* Finding the shortest ways out of what an agent avoids, among cells or nodes, by Dijkstra's
 * algorithm. */
#pragma once

#include "geometry/point.h"
#include "search/nodes.h"

typedef struct wp_escape_step {
    wp_node from;
    wp_node to;
    double length; /* for a step that leads out, this may be just the length of the part inside */
    bool leads_out;
} wp_escape_step;

typedef WP_ARRAY(wp_escape_step) wp_escape_steps;

typedef struct wp_escape {
    /* Appends the steps that can be taken from a node, and pays for them. */
    wp_status (*list_steps)(struct wp_escape *escape, wp_node node, wp_escape_steps *steps);
    wp_node start;
    double slack; /* ways that differ by no more are equally near */
} wp_escape;

/* Sets `steps`, which starts empty, to the steps of all the shortest ways out. The caller frees
 * them, even after a failure. */
wp_status wp_find_escapes(wp_escape *escape, wp_escape_steps *steps);
