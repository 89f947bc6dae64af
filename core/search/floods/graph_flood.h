/* A flood over any wp_graph: Dijkstra's algorithm from many sources, with the map's links.
 *
 * A space creates the flood, gives it its sources and its wanted nodes, and delivers it. The
 * space supplies `read`, since only the space knows which nodes stand for a point. */
#pragma once

#include "search/best_first.h"
#include "search/dijkstra.h"
#include "search/floods/flood.h"

typedef wp_status wp_flood_read(const wp_flood *flood, wp_position position, wp_reading *reading);

typedef struct wp_graph_flood {
    wp_flood flood;
    wp_graph *graph; /* its own copy */

    /* For graph_flood.c. */
    wp_flood_methods methods;
    size_t graph_bytes;
    wp_dijkstra_state dijkstra;
    size_t declared_bytes;
    wp_edge *edges;
    wp_indices wanted;  /* the wanted nodes that may not be closed yet */
    size_t asked_count; /* how many nodes have been asked whether they are goals */
} wp_graph_flood;

/* `graph` is the first member of a struct of `graph_bytes`, which is copied, and may point into
 * the space or the sources. The graph expands in the options' direction, and changes nothing
 * outside that struct. If it has `is_goal`, the first steps make each goal a source. Its
 * estimate, `refine`, `entry_cost`, start and goal are not used. Returns NULL when memory runs
 * out. */
wp_graph_flood *wp_graph_flood_create(const wp_space *space, const wp_flood_options *options,
                                      const wp_graph *graph, size_t graph_bytes,
                                      wp_flood_read *read);

/* These two come before the first step. */

/* Makes a node a source, at that cost. */
wp_status wp_graph_flood_seed(wp_graph_flood *flood, wp_node node, double cost);

/* If the options want only some points, the flood stops once it has closed each node given here. */
wp_status wp_graph_flood_want(wp_graph_flood *flood, wp_node node);

/* A node's least cost, and the node that it was reached from, which for a source is itself. NULL if
 * it was not reached. */
const wp_record *wp_graph_flood_record(const wp_graph_flood *flood, wp_node node);
