#include "navmesh/search/string_pull.h"

#include "navmesh/query/polygons.h"
#include "navmesh/query/ray.h"

/* A ray takes time in proportion to its length, so one line replaces at most this many
 * stretches. */
enum {
    MOST_SKIPPED = 32
};

/* A Steiner point is rounded, and a ray must start inside its polygon. */
static wp_poly_point settled_point(const wp_polyanya_multi *multi, wp_node node)
{
    wp_poly_point point = wp_polyanya_multi_poly_point(multi, node);
    return wp_navmesh_settle(multi->frontier.mesh, point.polygon, wp_fixed_to_point(point.at));
}

static double line_cost(const wp_polyanya_multi *multi, wp_poly_point from, wp_poly_point to)
{
    const wp_prices *prices = &multi->movement->prices;
    wp_ray ray = {.from = from, .prices = prices->of_terrain};
    return wp_navmesh_cast_to(multi->frontier.mesh, &ray, to) ? ray.cost / prices->least : INFINITY;
}

wp_polyanya_multi_path wp_polyanya_multi_tighten(const wp_polyanya_multi *multi, wp_poly_point from,
                                                 wp_polyanya_multi_path path)
{
    wp_polyanya_multi_path taut = {0, WP_NONE};
    wp_node node = path.root;
    wp_poly_point point = settled_point(multi, node);
    double stretch = path.cost - wp_polyanya_multi_cost(multi, node); /* from `from` to `node` */
    for (size_t skipped = 0; node < multi->first_source;) {
        wp_node parent = wp_polyanya_multi_parent(multi, node);
        wp_poly_point beyond = settled_point(multi, parent);
        double step = wp_polyanya_multi_cost(multi, node) - wp_polyanya_multi_cost(multi, parent);
        double cut = skipped++ < MOST_SKIPPED ? line_cost(multi, from, beyond) : INFINITY;
        if (cut <= wp_cost_ceiling(stretch + step)) {
            stretch = cut;
        } else {
            taut = (wp_polyanya_multi_path){taut.cost + stretch,
                                            taut.root == WP_NONE ? node : taut.root};
            from = point;
            stretch = step;
            skipped = 0;
        }
        node = parent;
        point = beyond;
    }
    return (wp_polyanya_multi_path){taut.cost + stretch, taut.root == WP_NONE ? node : taut.root};
}
