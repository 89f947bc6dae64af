#include "navmesh/query/ray.h"

#include "base/assert.h"
#include "navmesh/query/polygons.h"

/* Looking ahead from a fork stops after this many branches, which takes dozens of forks in one
 * line. */
enum {
    MOST_BRANCHES_AHEAD = 256
};

/* How the line leaves one polygon: through an edge, or at the vertex where that edge starts. */
typedef struct way_out {
    uint32_t half_edge;
    bool is_vertex;
    uint32_t beside; /* a neighbour whose border the line runs along, or WP_NONE */
} way_out;

/* `progress` is how far the line has come, as a dot product with its vector. It matters only when
 * the line runs along an edge, and then it was last set at the start or at a vertex. */
static way_out find_way_out(const wp_navmesh *mesh, const wp_ray *ray, wp_fixed_point vector,
                            wp_int128 progress)
{
    way_out found = {WP_NONE, false, WP_NONE};
    WP_HALF_EDGES_EACH(i, mesh, ray->polygon)
    {
        const wp_half_edge *half_edge = wp_half_edge_at(mesh, i);
        wp_fixed_point a = wp_vector(ray->from.at, half_edge->at);
        wp_fixed_point b = wp_vector(ray->from.at, wp_half_edge_end(mesh, half_edge));
        wp_int128 a_left = wp_cross(vector, a);
        wp_int128 b_left = wp_cross(vector, b);
        if (a_left == 0 && b_left == 0) {
            bool a_ahead = wp_dot(vector, a) > progress;
            if (a_ahead != (wp_dot(vector, b) > progress)) {
                return (way_out){a_ahead ? i : half_edge->next, true,
                                 wp_half_edge_beyond(mesh, half_edge)};
            }
        } else if (a_left <= 0 && b_left >= 0) {
            found =
                (way_out){b_left == 0 ? half_edge->next : i, a_left == 0 || b_left == 0, WP_NONE};
        }
    }
    return found;
}

static double facing(const wp_navmesh *mesh, uint32_t wall, wp_fixed_point vector)
{
    wp_fixed_point along = wp_vector(wp_half_edge_at(mesh, wall)->at,
                                     wp_half_edge_end(mesh, wp_half_edge_at(mesh, wall)));
    return (double)wp_cross(vector, along) / wp_vector_length(along);
}

/* Whether a vector from the half-edge's start points into its polygon, or along either edge
 * there. */
static bool leads_into(const wp_navmesh *mesh, const wp_half_edge *half_edge, wp_fixed_point vector)
{
    return wp_cross(wp_half_edge_vector(mesh, half_edge), vector) >= 0 &&
           wp_cross(vector,
                    wp_vector(half_edge->at, wp_half_edge_at(mesh, half_edge->previous)->at)) >= 0;
}

/* Moves the ray into the polygon at this vertex that its vector points into. If there is none, the
 * ray is stopped by the wall that it meets more squarely. */
static void pass_vertex(const wp_navmesh *mesh, wp_ray *ray, uint32_t half_edge,
                        wp_fixed_point vector)
{
    uint32_t first = wp_fan_first(mesh, half_edge);
    uint32_t last = first;
    for (half_edge = first; half_edge != WP_NONE; half_edge = wp_fan_next(mesh, half_edge, first)) {
        const wp_half_edge *edge = wp_half_edge_at(mesh, half_edge);
        last = edge->previous;
        if (leads_into(mesh, edge, vector)) {
            ray->polygon = edge->polygon;
            return;
        }
    }
    ray->wall = facing(mesh, first, vector) >= facing(mesh, last, vector) ? first : last;
}

static double price_in(const wp_navmesh *mesh, const wp_ray *ray, uint32_t polygon)
{
    return polygon == WP_NONE ? INFINITY : ray->prices[wp_polygon_at(mesh, polygon)->terrain];
}

static void advance_to(const wp_navmesh *mesh, wp_ray *ray, double fraction, uint32_t beside)
{
    if (ray->prices) {
        double price = wp_min(price_in(mesh, ray, ray->polygon), price_in(mesh, ray, beside));
        ray->cost += (fraction - ray->fraction) * price;
    }
    if (ray->pass && fraction > ray->fraction) {
        ray->pass(ray, fraction);
    }
    ray->fraction = fraction;
}

/* Follows the line from its polygon. Returns WP_NONE if the line arrives or meets a wall. If it
 * comes to a fork, returns a half-edge that starts there. `progress` is as for find_way_out. */
static uint32_t run(const wp_navmesh *mesh, wp_ray *ray, wp_int128 progress)
{
    wp_fixed_point vector = wp_vector(ray->from.at, ray->to);
    wp_int128 whole = wp_dot(vector, vector);
    while (ray->wall == WP_NONE) {
        way_out out = find_way_out(mesh, ray, vector, progress);
        WP_ASSERT(out.half_edge != WP_NONE);
        const wp_half_edge *half_edge = wp_half_edge_at(mesh, out.half_edge);
        wp_fixed_point along = wp_half_edge_vector(mesh, half_edge);
        wp_fixed_point to_half_edge = wp_vector(ray->from.at, half_edge->at);
        progress = out.is_vertex ? wp_dot(vector, to_half_edge) : progress;
        wp_int128 part = out.is_vertex ? progress : wp_cross(to_half_edge, along);
        wp_int128 all = out.is_vertex ? whole : wp_cross(vector, along);
        bool has_arrived = part >= all;
        advance_to(mesh, ray, has_arrived ? 1 : (double)part / (double)all, out.beside);
        if (has_arrived) {
            break;
        }
        if (out.is_vertex && wp_half_edge_starts_at_fork(mesh, half_edge)) {
            return out.half_edge;
        }
        if (out.is_vertex) {
            pass_vertex(mesh, ray, out.half_edge, vector);
        } else if (half_edge->twin == WP_NONE) {
            ray->wall = out.half_edge;
        } else {
            ray->polygon = wp_half_edge_at(mesh, half_edge->twin)->polygon;
        }
    }
    return WP_NONE;
}

/* Like `run`, but starts from a branch of a fork. A branch is a half-edge that starts at the
 * fork. */
static uint32_t run_from_branch(const wp_navmesh *mesh, wp_ray *ray, uint32_t branch)
{
    const wp_half_edge *half_edge = wp_half_edge_at(mesh, branch);
    ray->polygon = half_edge->polygon;
    return run(mesh, ray,
               wp_dot(wp_vector(ray->from.at, ray->to), wp_vector(ray->from.at, half_edge->at)));
}

static bool is_at_goal(const wp_navmesh *mesh, const wp_ray *ray)
{
    return ray->wall == WP_NONE &&
           (ray->goal == 0 ||
            wp_navmesh_joins(mesh, (wp_poly_point){ray->to, ray->goal - 1}, ray->polygon));
}

/* The branches that have been met in looking ahead along a line. */
typedef struct branches {
    uint32_t half_edges[MOST_BRANCHES_AHEAD];
    size_t count;
} branches;

static void add_branches(const wp_navmesh *mesh, uint32_t fork, wp_fixed_point vector,
                         branches *met)
{
    uint32_t first =
        wp_reflex_vertex_at(mesh, wp_half_edge_at(mesh, fork)->reflex)->first_half_edge;
    for (uint32_t half_edge = first; half_edge != WP_NONE;
         half_edge = wp_fan_next(mesh, half_edge, first)) {
        bool is_new = met->count < MOST_BRANCHES_AHEAD &&
                      leads_into(mesh, wp_half_edge_at(mesh, half_edge), vector);
        for (size_t i = 0; is_new && i < met->count; i++) {
            is_new = met->half_edges[i] != half_edge;
        }
        if (is_new) {
            met->half_edges[met->count++] = half_edge;
        }
    }
}

/* Whether the ray can get to its goal by that branch, with the right choices at later forks. */
static bool leads_to_goal(const wp_navmesh *mesh, const wp_ray *ray, uint32_t branch)
{
    branches met = {{branch}, 1};
    for (size_t i = 0; i < met.count; i++) {
        wp_ray scout = {.from = ray->from, .to = ray->to, .goal = ray->goal, .wall = WP_NONE};
        uint32_t fork = run_from_branch(mesh, &scout, met.half_edges[i]);
        if (fork != WP_NONE) {
            add_branches(mesh, fork, wp_vector(ray->from.at, ray->to), &met);
        } else if (is_at_goal(mesh, &scout)) {
            return true;
        }
    }
    return false;
}

/* Returns the branch that is the fewest polygons around the fork from `arrival`. With
 * `must_arrive`, it considers only branches that lead to the ray's goal, and may return WP_NONE. */
static uint32_t nearest_branch(const wp_navmesh *mesh, const wp_ray *ray, uint32_t arrival,
                               bool must_arrive)
{
    const wp_reflex_vertex *reflex =
        wp_reflex_vertex_at(mesh, wp_half_edge_at(mesh, arrival)->reflex);
    wp_fixed_point vector = wp_vector(ray->from.at, ray->to);
    uint32_t left = arrival;
    uint32_t right = arrival;
    for (uint32_t half_edge = arrival; half_edge != WP_NONE;) {
        if (leads_into(mesh, wp_half_edge_at(mesh, half_edge), vector) &&
            (!must_arrive || leads_to_goal(mesh, ray, half_edge))) {
            return half_edge;
        }
        bool can_go_left = left != reflex->last_half_edge;
        if (right != reflex->first_half_edge && (half_edge == left || !can_go_left)) {
            half_edge = right = wp_half_edge_at(mesh, wp_half_edge_at(mesh, right)->twin)->next;
        } else if (can_go_left) {
            half_edge = left = wp_fan_next(mesh, left, reflex->first_half_edge);
        } else {
            half_edge = WP_NONE;
        }
    }
    return WP_NONE;
}

static uint32_t choose_branch(const wp_navmesh *mesh, const wp_ray *ray, uint32_t fork)
{
    uint32_t branch = nearest_branch(mesh, ray, fork, true);
    return branch != WP_NONE ? branch : nearest_branch(mesh, ray, fork, false);
}

bool wp_navmesh_cast(const wp_navmesh *mesh, wp_ray *ray)
{
    WP_ASSERT(ray->from.polygon < wp_navmesh_polygon_span(mesh));
    wp_fixed_point vector = wp_vector(ray->from.at, ray->to);
    bool has_length = !wp_fixed_equal(ray->from.at, ray->to);
    ray->polygon = ray->from.polygon;
    ray->wall = WP_NONE;
    ray->fraction = !has_length;
    ray->cost = 0;
    uint32_t fork = WP_NONE;
    if (has_length) {
        fork = ray->goal != 0 ? wp_navmesh_fork_at(mesh, ray->from) : WP_NONE;
        fork = fork == WP_NONE ? run(mesh, ray, 0) : fork;
    }
    while (fork != WP_NONE) {
        fork = run_from_branch(mesh, ray, choose_branch(mesh, ray, fork));
    }
    if (ray->prices) {
        ray->cost += (1 - ray->fraction) * price_in(mesh, ray, ray->polygon);
        ray->cost *= wp_vector_length(vector);
    }
    return ray->wall == WP_NONE;
}

bool wp_navmesh_cast_to(const wp_navmesh *mesh, wp_ray *ray, wp_poly_point to)
{
    wp_ray_aim(ray, to);
    wp_navmesh_cast(mesh, ray);
    return is_at_goal(mesh, ray);
}

uint32_t wp_navmesh_fork_at(const wp_navmesh *mesh, wp_poly_point point)
{
    uint32_t half_edge = mesh->has_forks ? wp_navmesh_half_edge_from(mesh, point) : WP_NONE;
    bool is_fork =
        half_edge != WP_NONE && wp_half_edge_starts_at_fork(mesh, wp_half_edge_at(mesh, half_edge));
    return is_fork ? half_edge : WP_NONE;
}

wp_poly_point wp_ray_end(const wp_navmesh *mesh, const wp_ray *ray)
{
    if (ray->wall == WP_NONE) {
        return (wp_poly_point){ray->to, ray->polygon};
    }
    return wp_navmesh_settle(
        mesh, ray->polygon,
        wp_between(wp_fixed_to_point(ray->from.at), wp_fixed_to_point(ray->to), ray->fraction));
}

wp_fixed_point wp_ray_target_at(const wp_navmesh *mesh, wp_fixed_point from,
                                const wp_location *location, wp_point point)
{
    if (location->ground == WP_GROUND_WALKABLE) {
        return location->fixed_point;
    }
    /* The vector is rounded rather than the point, so that a very distant point keeps its
     * direction. */
    wp_point scaled = wp_lattice_scale(&mesh->lattice, point);
    wp_fixed_point vector =
        wp_fixed_round((wp_point){scaled.x - (double)from.x, scaled.y - (double)from.y});
    return (wp_fixed_point){from.x + vector.x, from.y + vector.y};
}
