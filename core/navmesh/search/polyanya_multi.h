/* Shortest ways across a mesh from any number of sources, by its links too.
 *
 * It spreads as Polyanya does (see polyanya.c), but has no goal of its own: it tells its owner of
 * each view, which is the part of a polygon that a root sees. The roots are the sources, corners
 * and the exits of links. A cone is dropped if all of its side is nearer by way of one of that
 * side's corners. (Xin and Wang, "Improving Chen and Han's Algorithm on the Discrete Geodesic
 * Problem", 2009.)
 *
 * Where prices differ there are no cones. A few marks on each side are roots too, and a root sees
 * just the polygons that hold it, so the ways are real but not the cheapest.
 *
 * Costs are in steps of the lattice, at the least price. */
#pragma once

#include "navmesh/dead_ends.h"
#include "navmesh/query/sample.h"
#include "navmesh/search/frontier.h"
#include "navmesh/search/goal_region.h"
#include "navmesh/search/link_endpoints.h"
#include "search/links/link_heuristic.h"
#include "search/search.h"

typedef struct wp_polyanya_multi wp_polyanya_multi;

/* The root sees what the cone includes of the polygon, which comes as near to it as `near`. A cone
 * whose rays are zero includes all. */
typedef wp_status wp_view_visit(wp_polyanya_multi *wave, uint32_t polygon, const wp_interval *cone,
                                double near);

struct wp_polyanya_multi {
    /* The owner sets its `mesh`, `nodes` and `open`, may change its `observer` at any time, and
     * reads the root of the current view from it. */
    wp_frontier frontier;

    /* The owner sets these before wp_polyanya_multi_begin. All other members start zeroed. */
    const wp_movement *movement;
    wp_direction direction;
    wp_view_visit *visit;
    void *owner;
    const wp_goal_region *aim; /* what it heads for; NULL to spread evenly */
    bool fills_budget; /* it reaches all that is within the ceiling, even if the goals are not */
    wp_arena *arena;

    /* The owner may change these at any time. */
    wp_budget budget; /* what is left of it */
    double bound;     /* it need not look for ways that cost this much */

    /* For the owner to read. */
    double unit; /* a cost of 1, in the map's units */
    double ceiling;
    wp_link_endpoints gates;
    wp_heap_key latest_key; /* the latest taken from the open list */
    uint64_t expanded;
    bool is_spent;

    /* The nodes are the corners, and then these. */
    wp_node first_entry; /* an end of a link, come to on foot */
    wp_node first_exit;  /* and by a link */
    wp_node first_mark;
    wp_node first_source; /* they have no records, and cost nothing */
    wp_poly_points sources;

    /* For polyanya_multi.c. */
    wp_shortcuts shortcuts;
    const wp_dead_end_overrides *ranks; /* of all that is sought; NULL if that may be anywhere */
    wp_scratch slots;
    double held_near; /* the distance from the root to the held interval */
    wp_status status; /* the first failure of `visit` */
};

/* Destroy it even after a failure. */
wp_status wp_polyanya_multi_begin(wp_polyanya_multi *wave, double max_cost);

/* Frees all but the sources. */
void wp_polyanya_multi_free_scratch(wp_polyanya_multi *wave);

void wp_polyanya_multi_destroy(wp_polyanya_multi *wave);

/* These four come before the first step. */

wp_status wp_polyanya_multi_add_source(wp_polyanya_multi *wave, wp_poly_point place);

/* A source in each of the areas that have the place. */
wp_status wp_polyanya_multi_add_sources_at(wp_polyanya_multi *wave, wp_poly_point given);

/* A corner or an entry is that far from a goal, which is a source for it alone. */
wp_status wp_polyanya_multi_seed(wp_polyanya_multi *wave, wp_node node, wp_poly_point goal,
                                 double cost);

/* Only what lies in these polygons is sought, so it keeps out of other dead ends. */
wp_status wp_polyanya_multi_confine(wp_polyanya_multi *wave, const wp_keyed_list *polygons);

/* Spreads until it is spent, or its budget is. */
wp_status wp_polyanya_multi_step(wp_polyanya_multi *wave);

wp_fixed_point wp_polyanya_multi_fixed_point(const wp_polyanya_multi *wave, wp_node node);

/* The same with its polygon, which a mark may lie a step outside. */
wp_poly_point wp_polyanya_multi_place(const wp_polyanya_multi *wave, wp_node node);

static inline double wp_polyanya_multi_cost(const wp_polyanya_multi *wave, wp_node node)
{
    return node >= wave->first_source ? 0 : wp_nodes_at(wave->frontier.nodes, node)->cost;
}

/* Not for a source. An exit's is the entry of its link. */
static inline wp_node wp_polyanya_multi_parent(const wp_polyanya_multi *wave, wp_node node)
{
    return wp_nodes_at(wave->frontier.nodes, node)->parent;
}

/* The end of a link that a node is, or WP_NO_END. */
static inline uint32_t wp_polyanya_multi_end(const wp_polyanya_multi *wave, wp_node node)
{
    return node < wave->first_entry || node >= wave->first_mark
               ? WP_NO_END
               : (node - wave->first_entry) % wave->gates.count;
}

/* The cost of a step in the polygon. */
static inline double wp_polyanya_multi_rate(const wp_polyanya_multi *wave, uint32_t polygon)
{
    const wp_prices *prices = &wave->movement->prices;
    return prices->uniform
               ? 1
               : prices->of_terrain[wp_polygon_at(wave->frontier.mesh, polygon)->terrain] /
                     prices->least;
}

/* Whether the way by which it reaches a place at this cost is the cheapest that it will find. */
static inline bool wp_polyanya_multi_has_passed(const wp_polyanya_multi *wave, double cost)
{
    return wp_open_key(cost, 0, 0) <= wave->latest_key;
}
