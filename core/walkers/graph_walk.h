/* Walking on any graph. If that has loose ends, the walk starts by the nearest node, and makes for
 * a goal as soon as it sees one. */
#pragma once

#include "base/random.h"
#include "search/best_first.h"
#include "walkers/walk.h"

typedef struct wp_graph_walk wp_graph_walk;

/* One of the walk's `edges`, of which there is at least one; or NULL to give up. */
typedef const wp_edge *wp_step_choice(wp_graph_walk *walk);

typedef struct wp_walk_plan {
    wp_graph *graph;
    wp_step_choice *choose;
    wp_status (*note)(wp_graph_walk *walk); /* called on arriving at a node; may be NULL */
    void *memory;                           /* for those two */
    bool takes_links;
} wp_walk_plan;

struct wp_graph_walk {
    wp_walk walk;
    wp_walk_plan plan;
    wp_search *search; /* its chain is the walk so far */
    wp_graph *graph;   /* the plan's, with any links */
    wp_random random;
    wp_node node;
    wp_edge *edges; /* that it may take from there */
    size_t edge_count;
};

/* Sets the search to walk. */
wp_status wp_graph_walk_start(wp_search *search, const wp_walk_plan *plan);
