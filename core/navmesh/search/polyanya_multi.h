/* Multi-source Polyanya, with off-mesh links.
 *
 * It spreads as polyanya.c does, but has no goal of its own. Instead it reports each view to its
 * owner. A view is the part of a polygon that a root sees, and the roots are the sources, the
 * reflex vertices and the exits of links. An interval is dropped if all of it is nearer by way of a
 * reflex vertex at one end of its edge. (Xin and Wang, "Improving Chen and Han's Algorithm on the
 * Discrete Geodesic Problem", 2009.)
 *
 * Where prices differ there are no intervals. A few Steiner points on each edge are roots too, and
 * a root sees only the polygons that hold it. The paths are then real, but not the cheapest.
 *
 * Costs are in lattice steps at the least price. */
#pragma once

#include "navmesh/dead_ends.h"
#include "navmesh/query/sample.h"
#include "navmesh/search/frontier.h"
#include "navmesh/search/goal_region.h"
#include "navmesh/search/link_endpoints.h"
#include "search/links/link_heuristic.h"
#include "search/search.h"

typedef struct wp_polyanya_multi wp_polyanya_multi;

/* Called when the root sees the part of the polygon that the interval includes. `near` is the
 * root's distance from that part. An interval whose rays are zero includes the whole polygon. */
typedef wp_status wp_view_visit(wp_polyanya_multi *multi, uint32_t polygon,
                                const wp_interval *interval, double near);

struct wp_polyanya_multi {
    /* The owner sets the frontier's `mesh`, `nodes` and `open`, and may change its `observer` at
     * any time. The frontier's root is that of the current view. */
    wp_frontier frontier;

    /* The owner sets these before wp_polyanya_multi_begin. All other members start zeroed. */
    const wp_movement *movement;
    wp_direction direction;
    wp_view_visit *visit;
    void *owner;
    const wp_goal_region *region; /* the goals to head for; NULL to spread evenly */
    bool fills_budget; /* reach all within the ceiling, even if the goals are beyond it */
    wp_arena *arena;

    /* The owner may change these at any time. */
    wp_budget budget; /* what remains for this step */
    double bound;     /* paths that cost this much are not needed */

    /* For the owner to read. */
    double unit; /* a cost of 1, in the map's units */
    double ceiling;
    wp_link_endpoints endpoints;
    wp_heap_key latest_key; /* the last key taken from the open list */
    uint64_t expanded;
    bool is_spent;

    /* The nodes are the reflex vertices, followed by these ranges. */
    wp_node first_entry; /* ends of links, reached on foot */
    wp_node first_exit;  /* ends of links, reached by a link */
    wp_node first_steiner;
    wp_node first_source; /* sources have no records, and cost nothing */
    wp_poly_points sources;

    /* For polyanya_multi.c. */
    wp_shortcuts shortcuts;
    const wp_dead_end_overrides *dfs_orders; /* of the polygons sought; NULL for all */
    wp_scratch slots;
    double held_near; /* the distance from the root to the held interval */
    wp_status status; /* the first failure of `visit` */
};

/* Destroy the search even after a failure. */
wp_status wp_polyanya_multi_begin(wp_polyanya_multi *multi, double max_cost);

/* Frees everything except the sources. */
void wp_polyanya_multi_free_scratch(wp_polyanya_multi *multi);

void wp_polyanya_multi_destroy(wp_polyanya_multi *multi);

/* These four functions must be called before the first step. */

wp_status wp_polyanya_multi_add_source(wp_polyanya_multi *multi, wp_poly_point point);

/* Adds a source in each of the areas that touch at the point. */
wp_status wp_polyanya_multi_add_sources_at(wp_polyanya_multi *multi, wp_poly_point given);

/* Says that a reflex vertex or a link's entry is `cost` away from a goal. The goal becomes a source
 * for that node alone. */
wp_status wp_polyanya_multi_seed(wp_polyanya_multi *multi, wp_node node, wp_poly_point goal,
                                 double cost);

/* Says that only these polygons are sought, so that the search keeps out of other dead ends. */
wp_status wp_polyanya_multi_confine(wp_polyanya_multi *multi, const wp_keyed_list *polygons);

/* Spreads until nothing is left to expand, or the budget runs out. */
wp_status wp_polyanya_multi_step(wp_polyanya_multi *multi);

wp_fixed_point wp_polyanya_multi_fixed_point(const wp_polyanya_multi *multi, wp_node node);

/* The point of a node, with its polygon. A Steiner point may lie one step outside that polygon. */
wp_poly_point wp_polyanya_multi_poly_point(const wp_polyanya_multi *multi, wp_node node);

static inline double wp_polyanya_multi_cost(const wp_polyanya_multi *multi, wp_node node)
{
    return node >= multi->first_source ? 0 : wp_nodes_at(multi->frontier.nodes, node)->cost;
}

/* The node must not be a source. The parent of an exit is the entry of its link. */
static inline wp_node wp_polyanya_multi_parent(const wp_polyanya_multi *multi, wp_node node)
{
    return wp_nodes_at(multi->frontier.nodes, node)->parent;
}

/* The end of a link that a node is, or WP_NO_END. */
static inline uint32_t wp_polyanya_multi_end(const wp_polyanya_multi *multi, wp_node node)
{
    return node < multi->first_entry || node >= multi->first_steiner
               ? WP_NO_END
               : (node - multi->first_entry) % multi->endpoints.count;
}

/* The cost of a step in the polygon. */
static inline double wp_polyanya_multi_rate(const wp_polyanya_multi *multi, uint32_t polygon)
{
    const wp_prices *prices = &multi->movement->prices;
    return prices->uniform
               ? 1
               : prices->of_terrain[wp_polygon_at(multi->frontier.mesh, polygon)->terrain] /
                     prices->least;
}

/* Whether the search has advanced far enough that a path of this cost can no longer be beaten. */
static inline bool wp_polyanya_multi_has_passed(const wp_polyanya_multi *multi, double cost)
{
    return wp_open_key(cost, 0, 0) <= multi->latest_key;
}
