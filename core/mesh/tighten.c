#include "mesh/tighten.h"

#include "mesh/locate.h"
#include "mesh/ray.h"

/* A ray takes time in its length, so one line stands for no more stretches than this. */
enum {
    MOST_SKIPPED = 32
};

/* A mark is rounded, and a ray must start inside its polygon. */
static wp_place settled_place(const wp_wave *wave, wp_node node)
{
    wp_place place = wp_wave_place(wave, node);
    return wp_mesh_settle(wave->mesh, place.polygon, wp_spot_point(place.at));
}

static double line_cost(const wp_wave *wave, wp_place from, wp_place to)
{
    const wp_prices *prices = &wave->movement->prices;
    wp_ray ray = {.from = from, .prices = prices->of_terrain};
    return wp_mesh_cast_to(wave->mesh, &ray, to) ? ray.cost / prices->least : INFINITY;
}

wp_wave_way wp_wave_tighten(const wp_wave *wave, wp_place from, wp_wave_way way)
{
    wp_wave_way taut = {0, WP_NONE};
    wp_node node = way.root;
    wp_place place = settled_place(wave, node);
    double stretch = way.cost - wp_wave_cost(wave, node); /* from `from` to `node` */
    for (size_t skipped = 0; node < wave->first_source;) {
        wp_node parent = wp_wave_parent(wave, node);
        wp_place beyond = settled_place(wave, parent);
        double step = wp_wave_cost(wave, node) - wp_wave_cost(wave, parent);
        double cut = skipped++ < MOST_SKIPPED ? line_cost(wave, from, beyond) : INFINITY;
        if (cut <= wp_cost_ceiling(stretch + step)) {
            stretch = cut;
        } else {
            taut = (wp_wave_way){taut.cost + stretch, taut.root == WP_NONE ? node : taut.root};
            from = place;
            stretch = step;
            skipped = 0;
        }
        node = parent;
        place = beyond;
    }
    return (wp_wave_way){taut.cost + stretch, taut.root == WP_NONE ? node : taut.root};
}
