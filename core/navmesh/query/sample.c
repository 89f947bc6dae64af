/* The area is cut into triangles, and each point picks one by its area. A disc is taken as the
 * regular polygon inside it, so no point is ever drawn and thrown away. */
#include "navmesh/query/sample.h"

#include "base/random.h"
#include "navmesh/poly_bvh.h"
#include "navmesh/query/polygons.h"

enum {
    DISC_SIDES = 256 /* leaves out a 10,000th of the disc */
};

typedef struct triangle {
    wp_point corners[3];
    double area_so_far;
    uint32_t polygon;
} triangle;

typedef struct sampler {
    wp_point centre; /* in steps, like all lengths here */
    double radius;
    const wp_navmesh *mesh;
    const wp_sampling *sampling;
    wp_point disc[DISC_SIDES];
    wp_points shape;
    wp_points clipped;
    WP_ARRAY(triangle) triangles;
    bool lacks_memory;
} sampler;

/* Keeps the part of the shape that is left of the line. (Sutherland and Hodgman, 1974.) */
static void clip(sampler *s, wp_point from, wp_point to)
{
    s->clipped.count = 0;
    for (size_t i = 0; i < s->shape.count; i++) {
        wp_point a = s->shape.items[i];
        wp_point b = s->shape.items[(i + 1) % s->shape.count];
        double a_left = wp_twice_area(from, to, a);
        double b_left = wp_twice_area(from, to, b);
        s->lacks_memory |= a_left >= 0 && !WP_PUSH(&s->clipped, a);
        s->lacks_memory |= (a_left >= 0) != (b_left >= 0) &&
                           !WP_PUSH(&s->clipped, wp_between(a, b, a_left / (a_left - b_left)));
    }
    wp_points swapped = s->shape;
    s->shape = s->clipped;
    s->clipped = swapped;
}

/* On a level, the disc reaches as far up and down as it does across. */
static bool is_on_floor(const sampler *s, uint32_t polygon)
{
    const wp_sampling *asked = s->sampling;
    return !s->mesh->detail_mesh || isinf(asked->within) ||
           wp_floor_gap(
               s->mesh, polygon,
               (wp_volume){
                   wp_box_grown((wp_box){asked->around.point, asked->around.point}, asked->within),
                   wp_band_around(s->mesh, asked->around.height, asked->within)}) == 0;
}

static double add_polygon(void *context, uint32_t polygon, double limit)
{
    sampler *s = context;
    if (!wp_sampling_takes(s->sampling, wp_polygon_component(s->mesh, polygon)) ||
        !is_on_floor(s, polygon)) {
        return limit;
    }
    bool leaves_disc = false;
    s->shape.count = 0;
    WP_HALF_EDGES_EACH(i, s->mesh, polygon)
    {
        wp_point vertex = wp_fixed_to_point(wp_half_edge_at(s->mesh, i)->at);
        leaves_disc |= wp_distance(vertex, s->centre) > s->radius;
        s->lacks_memory |= !WP_PUSH(&s->shape, vertex);
    }
    for (size_t i = 0; leaves_disc && i < DISC_SIDES; i++) {
        clip(s, s->disc[i], s->disc[(i + 1) % DISC_SIDES]);
    }
    const wp_point *shape = s->shape.items;
    for (size_t i = 2; i < s->shape.count; i++) {
        double area = wp_twice_area(shape[0], shape[i - 1], shape[i]);
        double before = s->triangles.count > 0 ? WP_LAST(&s->triangles).area_so_far : 0;
        triangle piece = {{shape[0], shape[i - 1], shape[i]}, before + area, polygon};
        s->lacks_memory |= area > 0 && !WP_PUSH(&s->triangles, piece);
    }
    return s->lacks_memory ? -1 : limit;
}

static wp_poly_point draw(const sampler *s, wp_random *random)
{
    double area = wp_random_fraction(random) * WP_LAST(&s->triangles).area_so_far;
    size_t index = 0;
    WP_LOWER_BOUND(index, s->triangles.count - 1, s->triangles.items[index].area_so_far <= area);
    const triangle *chosen = &s->triangles.items[index];
    wp_point on_base =
        wp_between(chosen->corners[1], chosen->corners[2], wp_random_fraction(random));
    wp_point point = wp_between(chosen->corners[0], on_base, sqrt(wp_random_fraction(random)));
    return wp_navmesh_settle(s->mesh, chosen->polygon, point);
}

wp_status wp_navmesh_sample_poly_points(const wp_navmesh *mesh, const wp_sampling *sampling,
                                        wp_poly_points *poly_points)
{
    sampler s = {.centre = wp_lattice_scale(&mesh->lattice, sampling->around.point),
                 .radius = sampling->within / mesh->lattice.step,
                 .mesh = mesh,
                 .sampling = sampling};
    for (size_t i = 0; isfinite(s.radius) && i < DISC_SIDES; i++) {
        double angle = 2 * M_PI * (double)i / DISC_SIDES;
        s.disc[i] =
            (wp_point){s.centre.x + s.radius * cos(angle), s.centre.y + s.radius * sin(angle)};
    }
    if (s.radius >= 1) {
        wp_navmesh_search(mesh, s.radius * s.radius, wp_measure_from_point, add_polygon, &s);
    }
    bool has_memory = !s.lacks_memory && WP_RESERVE(poly_points, sampling->count);
    wp_random random = {sampling->seed};
    for (size_t i = 0; has_memory && s.triangles.count > 0 && i < sampling->count; i++) {
        poly_points->items[poly_points->count++] = draw(&s, &random);
    }
    WP_ARRAY_FREE(&s.shape);
    WP_ARRAY_FREE(&s.clipped);
    WP_ARRAY_FREE(&s.triangles);
    return has_memory ? WP_OK : WP_NO_MEMORY;
}

wp_status wp_navmesh_sample(const wp_space *space, const wp_sampling *sampling,
                            wp_positions *points)
{
    const wp_navmesh *mesh = (const wp_navmesh *)space;
    wp_poly_points poly_points = {0};
    wp_status status = wp_navmesh_sample_poly_points(mesh, sampling, &poly_points);
    if (status == WP_OK && !WP_RESERVE(points, poly_points.count)) {
        status = WP_NO_MEMORY;
    }
    for (size_t i = 0; status == WP_OK && i < poly_points.count; i++) {
        points->items[points->count++] = wp_navmesh_position(mesh, poly_points.items[i]);
    }
    WP_ARRAY_FREE(&poly_points);
    return status;
}
