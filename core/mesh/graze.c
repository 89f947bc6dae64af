#include "mesh/graze.h"

#include "geometry/rounding.h"
#include "mesh/floors.h"
#include "mesh/locate.h"
#include "mesh/pinch.h"

enum {
    MOST_AIMS = 16,
    MOST_CASTS = 4096
};

typedef struct grazing {
    const wp_mesh *mesh;
    wp_point ends[2]; /* of the line, in steps */
    double allowance; /* in steps */
    wp_place here;
    wp_spot before;          /* the last bend */
    wp_spot aims[MOST_AIMS]; /* the end of the line, and the vertices to pass first */
    size_t aim_count;
    size_t cast_count;
} grazing;

static grazing begin(const wp_mesh *mesh, wp_place from, wp_spot to)
{
    double allowance =
        wp_max(wp_rounding_allowance(&mesh->bounds, wp_lattice_point(&mesh->lattice, from.at)),
               wp_rounding_allowance(&mesh->bounds, wp_lattice_point(&mesh->lattice, to)));
    return (grazing){.mesh = mesh,
                     .ends = {wp_spot_point(from.at), wp_spot_point(to)},
                     .allowance = allowance / mesh->lattice.step,
                     .here = from,
                     .before = from.at,
                     .aims = {to},
                     .aim_count = 1};
}

static bool may_bend_at(const grazing *g, wp_spot vertex)
{
    bool is_new = !wp_spots_equal(vertex, g->here.at) && !wp_spots_equal(vertex, g->before);
    for (size_t i = 0; i < g->aim_count; i++) {
        is_new &= !wp_spots_equal(vertex, g->aims[i]);
    }
    return is_new &&
           wp_segment_distance(g->ends[0], g->ends[1], wp_spot_point(vertex)) <= g->allowance;
}

/* The far end of the other wall at a vertex where `wall` starts or ends. */
static wp_spot find_other_end(const wp_mesh *mesh, uint32_t wall, wp_spot vertex)
{
    const wp_side *own = wp_side_at(mesh, wall);
    if (!wp_spots_equal(own->at, vertex)) {
        return wp_side_end(mesh, wp_side_at(mesh, wp_fan_first(mesh, own->next)));
    }
    uint32_t last = wall;
    for (uint32_t side = wall; side != WP_NONE; side = wp_fan_next(mesh, side, wall)) {
        last = side;
    }
    return wp_side_at(mesh, wp_side_at(mesh, last)->previous)->at;
}

/* Aims for an end of the wall that is in the way: the nearer to the present aim, if both will do.
 * From one of its ends, the other wall there stands for it too. */
static bool aim_around(grazing *g, uint32_t wall)
{
    const wp_side *side = wp_side_at(g->mesh, wall);
    wp_spot vertices[] = {side->at, wp_side_end(g->mesh, side)};
    double least = INFINITY;
    for (size_t i = 0; i < 2 && g->aim_count < MOST_AIMS; i++) {
        wp_spot vertex = vertices[i];
        if (wp_spots_equal(vertex, g->here.at)) {
            vertex = find_other_end(g->mesh, wall, vertex);
        }
        double steps = wp_way_length(wp_way(vertex, g->aims[g->aim_count - 1]));
        if (steps < least && may_bend_at(g, vertex)) {
            least = steps;
            g->aims[g->aim_count] = vertex;
        }
    }
    g->aim_count += isfinite(least) != 0;
    return isfinite(least);
}

/* Goes on to the next bend, or to the end. Returns false if it cannot. */
static bool advance(grazing *g)
{
    while (g->cast_count++ < MOST_CASTS) {
        wp_ray ray = {.from = g->here, .to = g->aims[g->aim_count - 1]};
        if (wp_mesh_cast(g->mesh, &ray)) {
            g->before = g->here.at;
            g->here = wp_ray_end(g->mesh, &ray);
            g->aim_count--;
            return true;
        }
        if (!aim_around(g, ray.wall)) {
            return false;
        }
    }
    return false;
}

void wp_mesh_excuse_graze(const wp_mesh *mesh, wp_ray *ray)
{
    grazing g = begin(mesh, ray->from, ray->to);
    bool is_clear = aim_around(&g, ray->wall);
    while (is_clear && g.aim_count > 0) {
        is_clear = advance(&g);
    }
    if (is_clear) {
        ray->polygon = g.here.polygon;
        ray->wall = WP_NONE;
        ray->fraction = 1;
    }
}

/* Appends the bends from `here` to `end`, and that itself. `here` gets no polygon if it cannot. */
static wp_status mend_segment(const wp_mesh *mesh, wp_place *here, wp_place end, wp_path *mended)
{
    grazing g = begin(mesh, *here, end.at);
    while (g.aim_count > 0 && advance(&g)) {
        WP_NEED(wp_mesh_list_place(mesh, g.here, &mended->points, &mended->heights));
    }
    *here = g.here;
    if (g.aim_count > 0 || !wp_mesh_shares_point(mesh, end, g.here.polygon)) {
        here->polygon = WP_NONE;
    }
    return WP_OK;
}

static wp_status mend(const wp_mesh *mesh, const wp_path *path, wp_path *mended, size_t *blocked_at,
                      const wp_cancel *cancel)
{
    wp_place here = {0};
    for (size_t i = 0; i < path->points.count; i++) {
        WP_TRY(wp_cancel_poll(cancel));
        wp_position given = {path->points.items[i], mesh->relief ? path->heights.items[i] : 0};
        wp_location found = wp_locate(&mesh->space, given, WP_ANY_COMPONENT);
        *blocked_at = i > 0 ? i - 1 : 0;
        if (found.ground != WP_GROUND_WALKABLE) {
            return WP_OK;
        }
        here = i > 0 ? here : wp_place_of(&found);
        WP_TRY(mend_segment(mesh, &here, wp_place_of(&found), mended));
        if (here.polygon == WP_NONE) {
            return WP_OK;
        }
    }
    *blocked_at = SIZE_MAX;
    return WP_OK;
}

wp_status wp_mesh_mend_path(const wp_mesh *mesh, wp_path *path, size_t *blocked_at,
                            const wp_cancel *cancel)
{
    wp_path mended = {.detail = path->detail};
    wp_status status = mend(mesh, path, &mended, blocked_at, cancel);
    wp_path_free(path);
    *path = mended;
    return status;
}
