/* The walker that moves along a graph's edges, whatever rule chooses them. If the graph has loose
 * ends, as a network does, the walk goes first to the nearest node, and goes to a goal as soon as
 * one is in sight. */
#pragma once

#include "base/random.h"
#include "search/best_first.h"
#include "walkers/walk.h"

typedef struct wp_graph_walk wp_graph_walk;

/* Returns one of the walk's `edges`, of which there is at least one, or NULL to give up. */
typedef const wp_edge *wp_step_choice(wp_graph_walk *walk);

typedef struct wp_walk_plan {
    wp_graph *graph;
    wp_step_choice *choose;
    wp_status (*note)(wp_graph_walk *walk); /* called on arriving at a node; may be NULL */
    void *memory;                           /* the state of `choose` and `note` */
    bool takes_links;
} wp_walk_plan;

struct wp_graph_walk {
    wp_walk walk;
    wp_walk_plan plan;
    wp_search *search; /* its chain is the walk so far */
    wp_graph *graph;   /* the plan's, with any links */
    wp_random random;
    wp_node node;
    wp_edge *edges; /* the edges that it may take from `node` */
    size_t edge_count;
};

/* Makes the search a walk that follows this plan. */
wp_status wp_graph_walk_start(wp_search *search, const wp_walk_plan *plan);
