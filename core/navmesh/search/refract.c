/* Each crossing of a border between prices is moved to the best point of its portal, given the
 * waypoints before and after it. Then the stretches between the crossings are pulled taut again. A
 * few rounds of that come close to the cheapest path in the corridor. */
#include "navmesh/search/refract.h"

#include "navmesh/query/polygons.h"
#include "navmesh/search/funnel.h"

enum {
    MOST_ROUNDS = 16,
    HALVINGS = 24
};

typedef struct border {
    size_t entry; /* its index in the corridor */
    size_t turn;  /* its index in the turns */
    double prices[2];
    double last_share;
} border;

typedef struct refraction {
    const wp_navmesh *mesh;
    const wp_corridor *corridor;
    wp_poly_points *turns;
    WP_ARRAY(border) borders;
    double last_price;
} refraction;

static wp_poly_point crossing_of(const refraction *r, const border *edge)
{
    uint32_t half_edge = r->corridor->entries[edge->entry];
    wp_point near = wp_half_edge_point(r->mesh, half_edge, r->corridor->shares[edge->entry]);
    /* The crossing is put in the cheaper polygon, so that a stretch along the border has the lesser
     * price. */
    half_edge =
        edge->prices[0] < edge->prices[1] ? wp_half_edge_at(r->mesh, half_edge)->twin : half_edge;
    return wp_navmesh_settle(r->mesh, wp_half_edge_at(r->mesh, half_edge)->polygon, near);
}

static wp_status pull(refraction *r, double *cost)
{
    const wp_corridor *corridor = r->corridor;
    wp_poly_points *turns = r->turns;
    turns->count = 0;
    WP_TRY_ALLOC(WP_PUSH(turns, corridor->from));
    *cost = 0;
    for (size_t i = 0, first = 0; i <= r->borders.count; i++) {
        border *edge = i < r->borders.count ? &r->borders.items[i] : NULL;
        size_t end = edge ? edge->entry : corridor->count;
        size_t start = turns->count;
        WP_TRY(wp_funnel(r->mesh, WP_LAST(turns), corridor->entries + first, end - first,
                         edge ? crossing_of(r, edge) : corridor->to, turns));
        for (size_t j = start; j < turns->count; j++) {
            *cost += wp_vector_length(wp_vector(turns->items[j - 1].at, turns->items[j].at)) *
                     (edge ? edge->prices[0] : r->last_price);
        }
        if (edge) {
            edge->turn = turns->count - 1;
        }
        first = end + 1;
    }
    return WP_OK;
}

/* The cost is convex along the portal, so bisection on its slope finds the least. */
static void bend(refraction *r, border *edge)
{
    uint32_t half_edge = r->corridor->entries[edge->entry];
    wp_poly_point *turn = &r->turns->items[edge->turn];
    const wp_point neighbours[] = {wp_fixed_to_point(turn[-1].at), wp_fixed_to_point(turn[1].at)};
    wp_point start = wp_half_edge_point(r->mesh, half_edge, 0);
    wp_point end = wp_half_edge_point(r->mesh, half_edge, 1);
    double bounds[] = {0, 1};
    for (int round = 0; round < HALVINGS; round++) {
        double share = (bounds[0] + bounds[1]) / 2;
        wp_point at = wp_between(start, end, share);
        double slope = 0;
        for (size_t i = 0; i < 2; i++) {
            double along = (at.x - neighbours[i].x) * (end.x - start.x) +
                           (at.y - neighbours[i].y) * (end.y - start.y);
            slope += edge->prices[i] * along / wp_max(wp_distance(at, neighbours[i]), 1);
        }
        bounds[slope > 0] = share;
    }
    edge->last_share = r->corridor->shares[edge->entry];
    r->corridor->shares[edge->entry] = bounds[1] == 1 ? 1 : bounds[0];
    *turn = crossing_of(r, edge);
}

static wp_status refract(refraction *r, const double *prices)
{
    const wp_corridor *corridor = r->corridor;
    r->last_price = prices[wp_polygon_at(r->mesh, corridor->from.polygon)->terrain];
    for (size_t i = 0; i < corridor->count; i++) {
        uint32_t polygon = wp_half_edge_at(r->mesh, corridor->entries[i])->polygon;
        double price = prices[wp_polygon_at(r->mesh, polygon)->terrain];
        if (price != r->last_price &&
            !WP_PUSH(&r->borders, (border){.entry = i, .prices = {r->last_price, price}})) {
            return WP_NO_MEMORY;
        }
        r->last_price = price;
    }
    double cost = 0;
    WP_TRY(pull(r, &cost));
    for (int round = 0; r->borders.count > 0 && round < MOST_ROUNDS; round++) {
        double before = cost;
        for (size_t i = 0; i < r->borders.count; i++) {
            bend(r, &r->borders.items[i]);
        }
        WP_TRY(pull(r, &cost));
        if (cost >= before) {
            for (size_t i = 0; i < r->borders.count; i++) {
                corridor->shares[r->borders.items[i].entry] = r->borders.items[i].last_share;
            }
            return pull(r, &cost);
        }
    }
    return WP_OK;
}

wp_status wp_refract(const wp_navmesh *mesh, const double *prices, const wp_corridor *corridor,
                     wp_poly_points *turns)
{
    refraction r = {.mesh = mesh, .corridor = corridor, .turns = turns};
    wp_status status = refract(&r, prices);
    WP_ARRAY_FREE(&r.borders);
    return status;
}
