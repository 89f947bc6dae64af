#include "navmesh/query/raycast.h"

#include "geometry/rounding.h"
#include "navmesh/query/locate.h"
#include "navmesh/query/pinch.h"

enum {
    MOST_TARGETS = 16,
    MOST_CASTS = 4096
};

typedef struct bent_line {
    const wp_navmesh *mesh;
    wp_point ends[2]; /* of the line, in steps */
    double allowance; /* in steps */
    wp_poly_point here;
    wp_fixed_point before;                /* the last bend */
    wp_fixed_point targets[MOST_TARGETS]; /* the line's end, then vertices to pass first */
    size_t target_count;
    size_t cast_count;
} bent_line;

static bent_line begin(const wp_navmesh *mesh, wp_poly_point from, wp_fixed_point to)
{
    double allowance =
        wp_max(wp_rounding_allowance(&mesh->bounds, wp_lattice_point(&mesh->lattice, from.at)),
               wp_rounding_allowance(&mesh->bounds, wp_lattice_point(&mesh->lattice, to)));
    return (bent_line){.mesh = mesh,
                       .ends = {wp_fixed_to_point(from.at), wp_fixed_to_point(to)},
                       .allowance = allowance / mesh->lattice.step,
                       .here = from,
                       .before = from.at,
                       .targets = {to},
                       .target_count = 1};
}

static bool may_bend_at(const bent_line *g, wp_fixed_point vertex)
{
    bool is_new = !wp_fixed_equal(vertex, g->here.at) && !wp_fixed_equal(vertex, g->before);
    for (size_t i = 0; i < g->target_count; i++) {
        is_new &= !wp_fixed_equal(vertex, g->targets[i]);
    }
    return is_new &&
           wp_segment_distance(g->ends[0], g->ends[1], wp_fixed_to_point(vertex)) <= g->allowance;
}

/* The far end of the other wall at a vertex where `wall` starts or ends. */
static wp_fixed_point find_other_end(const wp_navmesh *mesh, uint32_t wall, wp_fixed_point vertex)
{
    const wp_half_edge *edge = wp_half_edge_at(mesh, wall);
    if (!wp_fixed_equal(edge->at, vertex)) {
        return wp_half_edge_end(mesh, wp_half_edge_at(mesh, wp_fan_first(mesh, edge->next)));
    }
    return wp_half_edge_at(mesh, wp_fan_last_wall(mesh, wall))->at;
}

/* Adds an end of the blocking wall as the next target. If both ends will do, it takes the one
 * nearer to the current target. If the line is at one end already, the far end of the other wall
 * there takes the place of that end. */
static bool aim_around(bent_line *g, uint32_t wall)
{
    const wp_half_edge *half_edge = wp_half_edge_at(g->mesh, wall);
    wp_fixed_point vertices[] = {half_edge->at, wp_half_edge_end(g->mesh, half_edge)};
    double least = INFINITY;
    for (size_t i = 0; i < 2 && g->target_count < MOST_TARGETS; i++) {
        wp_fixed_point vertex = vertices[i];
        if (wp_fixed_equal(vertex, g->here.at)) {
            vertex = find_other_end(g->mesh, wall, vertex);
        }
        double steps = wp_vector_length(wp_vector(vertex, g->targets[g->target_count - 1]));
        if (steps < least && may_bend_at(g, vertex)) {
            least = steps;
            g->targets[g->target_count] = vertex;
        }
    }
    g->target_count += isfinite(least) != 0;
    return isfinite(least);
}

/* Moves on to the next bend, or to the end. Returns false if the way is blocked. */
static bool advance(bent_line *g)
{
    while (g->cast_count++ < MOST_CASTS) {
        wp_ray ray = {.from = g->here, .to = g->targets[g->target_count - 1]};
        if (wp_navmesh_cast(g->mesh, &ray)) {
            g->before = g->here.at;
            g->here = wp_ray_end(g->mesh, &ray);
            g->target_count--;
            return true;
        }
        if (!aim_around(g, ray.wall)) {
            return false;
        }
    }
    return false;
}

void wp_navmesh_excuse_graze(const wp_navmesh *mesh, wp_ray *ray)
{
    bent_line g = begin(mesh, ray->from, ray->to);
    bool is_clear = aim_around(&g, ray->wall);
    while (is_clear && g.target_count > 0) {
        is_clear = advance(&g);
    }
    if (is_clear) {
        ray->polygon = g.here.polygon;
        ray->wall = WP_NONE;
        ray->fraction = 1;
    }
}

/* Appends the bends between `here` and `end`, and then `end`. If the segment is blocked, the
 * polygon of `here` becomes WP_NONE. */
static wp_status mend_segment(const wp_navmesh *mesh, wp_poly_point *here, wp_poly_point end,
                              wp_path *mended)
{
    bent_line g = begin(mesh, *here, end.at);
    while (g.target_count > 0 && advance(&g)) {
        WP_TRY_ALLOC(WP_PUSH(&mended->points, wp_navmesh_position(mesh, g.here)));
    }
    *here = g.here;
    if (g.target_count > 0 || !wp_navmesh_shares_point(mesh, end, g.here.polygon)) {
        here->polygon = WP_NONE;
    }
    return WP_OK;
}

static wp_status mend(const wp_navmesh *mesh, const wp_path *path, wp_path *mended,
                      size_t *blocked_at, const wp_cancel *cancel)
{
    wp_poly_point here = {0};
    for (size_t i = 0; i < path->points.count; i++) {
        WP_TRY(wp_cancel_poll(cancel));
        wp_location found = wp_locate(&mesh->space, path->points.items[i], WP_ANY_COMPONENT);
        *blocked_at = i > 0 ? i - 1 : 0;
        if (found.ground != WP_GROUND_WALKABLE) {
            return WP_OK;
        }
        here = i > 0 ? here : wp_poly_point_of(&found);
        WP_TRY(mend_segment(mesh, &here, wp_poly_point_of(&found), mended));
        if (here.polygon == WP_NONE) {
            return WP_OK;
        }
    }
    *blocked_at = SIZE_MAX;
    return WP_OK;
}

wp_status wp_navmesh_mend_path(const wp_navmesh *mesh, wp_path *path, size_t *blocked_at,
                               const wp_cancel *cancel)
{
    wp_path mended = {.detail = path->detail};
    wp_status status = mend(mesh, path, &mended, blocked_at, cancel);
    wp_path_free(path);
    *path = mended;
    return status;
}

bool wp_navmesh_cast_between(const wp_navmesh *mesh, wp_point from, wp_point to, wp_ray *ray)
{
    wp_location start = wp_navmesh_locate(&mesh->space, from, WP_ANY_COMPONENT);
    if (start.ground != WP_GROUND_WALKABLE) {
        return false;
    }
    wp_location goal = wp_navmesh_locate(&mesh->space, to, WP_ANY_COMPONENT);
    *ray = (wp_ray){.from = wp_poly_point_of(&start),
                    .to = wp_ray_target_at(mesh, start.fixed_point, &goal, to)};
    if (!wp_navmesh_cast_from_any_area(mesh, ray) && goal.ground == WP_GROUND_WALKABLE) {
        wp_navmesh_excuse_graze(mesh, ray);
    }
    return true;
}

wp_hit wp_navmesh_raycast(const wp_space *space, wp_point from, wp_point to)
{
    const wp_navmesh *mesh = (const wp_navmesh *)space;
    wp_ray ray = {0};
    return wp_navmesh_cast_between(mesh, from, to, &ray) ? wp_ray_hit(mesh, &ray, to)
                                                         : (wp_hit){.point = from};
}

wp_hit wp_ray_hit(const wp_navmesh *mesh, const wp_ray *ray, wp_point to)
{
    if (ray->wall == WP_NONE) {
        return (wp_hit){.is_clear = true, .point = to, .fraction = 1};
    }
    const wp_half_edge *wall = wp_half_edge_at(mesh, ray->wall);
    wp_fixed_point along = wp_half_edge_vector(mesh, wall);
    double length = wp_vector_length(along);
    /* A very distant `to` was drawn in, so the ray's fraction is of a shorter line. */
    wp_point start = wp_fixed_to_point(ray->from.at);
    double aimed = wp_distance(start, wp_fixed_to_point(ray->to));
    double asked = wp_distance(start, wp_lattice_scale(&mesh->lattice, to));
    return (wp_hit){.point = wp_lattice_point(&mesh->lattice,
                                              wp_navmesh_off_pinch(mesh, wp_ray_end(mesh, ray)).at),
                    .normal = {(double)-along.y / length, (double)along.x / length},
                    .fraction = asked > 0x1p59 ? ray->fraction * aimed / asked : ray->fraction};
}
