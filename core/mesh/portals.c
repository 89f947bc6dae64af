#include "mesh/portals.h"

#include "mesh/locate.h"
#include "mesh/refract.h"
#include "mesh/waypoints.h"
#include "search/best_first.h"
#include "search/estimate.h"

/* Where prices differ, a side's middle is too poor a guide: it hides the way around a swamp, and
 * the road nearby. A side then has evenly spaced points, and those nearest to the two ends. */
enum {
    SPACED_POINTS = 5,
    PRICED_POINTS = SPACED_POINTS + 2
};

/* A node is one of the points on a side by which a polygon is entered, or the start, or the goal.
 */
typedef struct portals {
    wp_graph graph;
    const wp_mesh *mesh;
    wp_search *search;
    uint32_t point_count; /* on each side */
    wp_holders start_polygons;
    wp_holders goal_polygons;
} portals;

static double share_of(const portals *p, wp_node node)
{
    uint32_t point = node % p->point_count;
    if (point < SPACED_POINTS) {
        return p->point_count == 1 ? 0.5 : point / (SPACED_POINTS - 1.0);
    }
    const wp_location *end = point == SPACED_POINTS ? &p->search->start : &p->search->goal;
    uint32_t side = node / p->point_count;
    return wp_nearest_share(wp_side_point(p->mesh, side, 0), wp_side_point(p->mesh, side, 1),
                            wp_spot_point(end->spot));
}

/* In steps. */
static wp_point position_of(const portals *p, wp_node node)
{
    if (node >= p->graph.start) {
        return wp_spot_point(node == p->graph.start ? p->search->start.spot : p->search->goal.spot);
    }
    return wp_side_point(p->mesh, node / p->point_count, share_of(p, node));
}

static wp_spot spot_of(const portals *p, wp_node node)
{
    wp_point near = position_of(p, node);
    return node >= p->graph.start
               ? wp_spot_near(near)
               : wp_mesh_settle(p->mesh, wp_side_at(p->mesh, node / p->point_count)->polygon, near)
                     .at;
}

static wp_point point_of(const wp_graph *graph, wp_node node)
{
    const portals *p = (const portals *)graph;
    return wp_lattice_point(&p->mesh->lattice, spot_of(p, node));
}

static double estimate(const wp_graph *graph, wp_node node)
{
    const portals *p = (const portals *)graph;
    const wp_path_options *options = &p->search->options;
    return wp_estimate(options->heuristic, position_of(p, node), position_of(p, graph->goal)) *
           p->mesh->lattice.step * options->movement.prices.least;
}

static double rate_in(const portals *p, uint32_t polygon)
{
    wp_terrain terrain = wp_polygon_at(p->mesh, polygon)->terrain;
    return p->mesh->lattice.step * p->search->options.movement.prices.of_terrain[terrain];
}

/* Writes the edges across one polygon, but not to the goal. They lead back out by `entry` only if
 * the ground beyond is dearer, as a way does that follows a road for a while. */
static size_t cross(const portals *p, uint32_t polygon, uint32_t entry, wp_point from,
                    wp_edge *edges)
{
    size_t count = 0;
    double rate = rate_in(p, polygon);
    /* A way may leave a dear polygon and come back to it nearer the goal. */
    bool may_return = entry != WP_NONE && p->point_count > 1;
    WP_SIDES_EACH (i, p->mesh, polygon) {
        uint32_t twin = wp_side_at(p->mesh, i)->twin;
        uint32_t beyond = wp_side_beyond(p->mesh, wp_side_at(p->mesh, i));
        if (beyond == WP_NONE || (i == entry && rate_in(p, beyond) <= rate) ||
            (!may_return && wp_holders_include(&p->start_polygons, beyond))) {
            continue;
        }
        for (wp_node node = twin * p->point_count; node < (twin + 1) * p->point_count; node++) {
            edges[count++] = (wp_edge){node, rate * wp_distance(from, position_of(p, node))};
        }
    }
    return count;
}

static size_t expand(wp_graph *graph, wp_node node, wp_node parent, wp_edge *edges)
{
    (void)parent;
    const portals *p = (const portals *)graph;
    uint32_t entry = node == graph->start ? WP_NONE : node / p->point_count;
    uint32_t entered = entry == WP_NONE ? WP_NONE : wp_side_at(p->mesh, entry)->polygon;
    wp_holders polygons = entry == WP_NONE ? p->start_polygons : (wp_holders){&entered, 1};
    wp_point from = position_of(p, node);
    size_t count = 0;
    double goal_rate = INFINITY;
    for (size_t i = 0; i < polygons.count; i++) {
        if (wp_holders_include(&p->goal_polygons, polygons.polygons[i])) {
            goal_rate = wp_min(goal_rate, rate_in(p, polygons.polygons[i]));
        }
    }
    if (isfinite(goal_rate)) {
        edges[count++] =
            (wp_edge){graph->goal, goal_rate * wp_distance(from, position_of(p, graph->goal))};
    }
    /* At one price nothing beats the straight line to the goal. */
    bool goes_on = p->point_count > 1 || !isfinite(goal_rate);
    for (size_t i = 0; goes_on && i < polygons.count; i++) {
        count += cross(p, polygons.polygons[i], entry, from, edges + count);
    }
    graph->extra_work += (int64_t)count / 8;
    return count;
}

static wp_status refine(const wp_graph *graph, const wp_node *chain, size_t count, wp_path *path)
{
    (void)path; /* it is the search's */
    const portals *p = (const portals *)graph;
    wp_search *search = p->search;
    uint32_t *entries = wp_allocate(count, sizeof *entries);
    double *shares = wp_allocate(count, sizeof *shares);
    wp_corridor corridor = {.from = wp_place_of(&search->start),
                            .to = spot_of(p, chain[count - 1]),
                            .entries = entries,
                            .shares = shares,
                            .count = count > 2 ? count - 2 : 0};
    wp_status status = entries && shares ? WP_OK : WP_NO_MEMORY;
    for (size_t i = 0; status == WP_OK && i < corridor.count; i++) {
        entries[i] = chain[i + 1] / p->point_count;
        shares[i] = share_of(p, chain[i + 1]);
    }
    if (status == WP_OK) {
        if (corridor.count > 0) {
            corridor.from.polygon =
                wp_side_at(p->mesh, wp_side_at(p->mesh, entries[0])->twin)->polygon;
        }
        status = wp_refract(p->mesh, search->options.movement.prices.of_terrain, &corridor,
                            &search->spots);
    }
    wp_free(entries);
    wp_free(shares);
    return status == WP_OK
               ? wp_mesh_finish_path(p->mesh, search, &search->start, &search->goal, true)
               : status;
}

wp_status wp_portals_start(const wp_mesh *mesh, wp_search *search)
{
    portals *p = wp_arena_allocate(&search->arena, 1, sizeof *p);
    if (!p) {
        return WP_NO_MEMORY;
    }
    uint32_t point_count = search->options.movement.prices.uniform ? 1 : PRICED_POINTS;
    wp_node start = (wp_node)wp_mesh_side_span(mesh) * point_count;
    *p = (portals){.graph = {.expand = expand,
                             .estimate = estimate,
                             .point_of = point_of,
                             .refine = refine,
                             .node_count = start + 2,
                             .start = start,
                             .goal = start + 1,
                             .consistent = wp_estimate_is_consistent(search->options.heuristic),
                             .approximate = true},
                   .mesh = mesh,
                   .search = search,
                   .point_count = point_count};
    WP_TRY(wp_mesh_holders(mesh, wp_place_of(&search->start), &search->arena, &p->start_polygons));
    WP_TRY(wp_mesh_holders(mesh, wp_place_of(&search->goal), &search->arena, &p->goal_polygons));
    size_t sides = mesh->most_sides;
    for (size_t i = 0; i < p->start_polygons.count; i++) {
        sides += wp_polygon_at(mesh, p->start_polygons.polygons[i])->side_count;
    }
    p->graph.max_degree = sides * point_count + 1;
    return wp_best_first_start(search, &p->graph);
}
