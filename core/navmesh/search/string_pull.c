#include "navmesh/search/string_pull.h"

#include "navmesh/query/polygons.h"
#include "navmesh/query/ray.h"

/* A ray takes time in its length, so one line stands for no more stretches than this. */
enum {
    MOST_SKIPPED = 32
};

/* A mark is rounded, and a ray must start inside its polygon. */
static wp_poly_point settled_place(const wp_polyanya_multi *wave, wp_node node)
{
    wp_poly_point place = wp_polyanya_multi_place(wave, node);
    return wp_navmesh_settle(wave->frontier.mesh, place.polygon, wp_fixed_to_point(place.at));
}

static double line_cost(const wp_polyanya_multi *wave, wp_poly_point from, wp_poly_point to)
{
    const wp_prices *prices = &wave->movement->prices;
    wp_ray ray = {.from = from, .prices = prices->of_terrain};
    return wp_navmesh_cast_to(wave->frontier.mesh, &ray, to) ? ray.cost / prices->least : INFINITY;
}

wp_polyanya_multi_way wp_polyanya_multi_tighten(const wp_polyanya_multi *wave, wp_poly_point from,
                                                wp_polyanya_multi_way way)
{
    wp_polyanya_multi_way taut = {0, WP_NONE};
    wp_node node = way.root;
    wp_poly_point place = settled_place(wave, node);
    double stretch = way.cost - wp_polyanya_multi_cost(wave, node); /* from `from` to `node` */
    for (size_t skipped = 0; node < wave->first_source;) {
        wp_node parent = wp_polyanya_multi_parent(wave, node);
        wp_poly_point beyond = settled_place(wave, parent);
        double step = wp_polyanya_multi_cost(wave, node) - wp_polyanya_multi_cost(wave, parent);
        double cut = skipped++ < MOST_SKIPPED ? line_cost(wave, from, beyond) : INFINITY;
        if (cut <= wp_cost_ceiling(stretch + step)) {
            stretch = cut;
        } else {
            taut = (wp_polyanya_multi_way){taut.cost + stretch,
                                           taut.root == WP_NONE ? node : taut.root};
            from = place;
            stretch = step;
            skipped = 0;
        }
        node = parent;
        place = beyond;
    }
    return (wp_polyanya_multi_way){taut.cost + stretch, taut.root == WP_NONE ? node : taut.root};
}
