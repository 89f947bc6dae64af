#include "navmesh/query/visibility_walk.h"

#include <string.h>

#include "navmesh/poly_bvh.h"
#include "navmesh/query/polygons.h"

enum {
    /* With more cones than this waiting, the furthest is dropped. */
    MOST_CONES = 256
};

/* The visible part of a polygon, which lies between two vectors from the eye. Both are zero for a
 * polygon that holds the eye. */
typedef struct cone {
    wp_fixed_point right;
    wp_fixed_point left;
    uint32_t polygon;
    double steps; /* no part of it is nearer */
} cone;

typedef struct walk_state {
    wp_visibility_walk *walk;
    wp_point eye; /* in steps */
    cone current;
    wp_box box;               /* of the current polygon */
    cone waiting[MOST_CONES]; /* the furthest first */
    size_t waiting_count;
} walk_state;

bool wp_poly_points_share_floor(const wp_navmesh *mesh, wp_poly_point point,
                                const wp_navmesh *other_mesh, wp_poly_point other)
{
    return !mesh->detail_mesh ||
           fabs(wp_navmesh_height(mesh, point) - wp_navmesh_height(other_mesh, other)) <=
               mesh->detail_mesh->agent.height / 2;
}

static bool is_all_around(const cone *view)
{
    return wp_fixed_equal(view->right, view->left);
}

/* Narrows a range of shares of a wall to the part that is left of a line, give or take `slack`
 * steps. */
static wp_band keep_left(wp_band shares, const wp_fixed_point wall[2], wp_fixed_point from,
                         wp_fixed_point vector, double slack)
{
    double margin = slack * wp_vector_length(vector);
    double first = (double)wp_cross(vector, wp_vector(from, wall[0])) + margin;
    double last = (double)wp_cross(vector, wp_vector(from, wall[1])) + margin;
    if (first < 0 && last < 0) {
        return WP_EMPTY_BAND;
    }
    if (first < 0) {
        shares.low = wp_max(shares.low, first / (first - last));
    } else if (last < 0) {
        shares.high = wp_min(shares.high, first / (first - last));
    }
    return shares;
}

/* The range of shares of a wall that is in the current cone. A part that lies along one of the
 * ground's own walls is left out, since it may be on that wall's other face. */
static wp_band find_seen_part(const walk_state *g, const wp_fixed_point wall[2])
{
    const wp_navmesh *ground = g->walk->ground;
    wp_fixed_point eye = g->walk->eye.at;
    wp_band shares = {0, 1};
    shares = keep_left(shares, wall, eye, g->current.right, 0);
    shares = keep_left(shares, wall, eye, wp_vector(g->current.left, (wp_fixed_point){0, 0}), 0);
    WP_HALF_EDGES_EACH(i, ground, g->current.polygon)
    {
        const wp_half_edge *half_edge = wp_half_edge_at(ground, i);
        shares = keep_left(shares, wall, half_edge->at, wp_half_edge_vector(ground, half_edge),
                           half_edge->twin == WP_NONE ? -WP_SLACK_STEPS : WP_SLACK_STEPS);
    }
    return shares;
}

static void look_at_wall(const walk_state *g, const wp_half_edge *half_edge)
{
    wp_visibility_walk *walk = g->walk;
    const wp_fixed_point wall[] = {half_edge->at, wp_half_edge_end(walk->target, half_edge)};
    if (wp_orient(wall[0], wall[1], walk->eye.at) >= 0) {
        return;
    }
    wp_band shares = find_seen_part(g, wall);
    if (shares.low > shares.high) {
        return;
    }
    wp_point a = wp_fixed_to_point(wall[0]);
    wp_point b = wp_fixed_to_point(wall[1]);
    wp_point near =
        wp_between(a, b, wp_clamp(wp_nearest_share(a, b, g->eye), shares.low, shares.high));
    double steps = wp_distance(near, g->eye);
    if (steps > walk->reach) {
        return;
    }
    wp_poly_point point = wp_navmesh_settle(walk->target, half_edge->polygon, near);
    if (wp_poly_points_share_floor(walk->target, point, walk->ground,
                                   (wp_poly_point){point.at, g->current.polygon})) {
        walk->on_border(walk, point, steps);
    }
}

static double measure_box(void *context, const wp_box *box)
{
    const walk_state *g = context;
    return wp_boxes_meet(box, &g->box) ? wp_box_distance_squared(box, g->eye) : NAN;
}

static double look_at_polygon(void *context, uint32_t polygon, double limit)
{
    (void)limit;
    const walk_state *g = context;
    WP_HALF_EDGES_EACH(i, g->walk->target, polygon)
    {
        const wp_half_edge *half_edge = wp_half_edge_at(g->walk->target, i);
        if (half_edge->twin == WP_NONE) {
            look_at_wall(g, half_edge);
        }
    }
    return g->walk->reach * g->walk->reach;
}

static void add_cone(walk_state *g, cone next)
{
    if (g->waiting_count == MOST_CONES) {
        memmove(g->waiting, g->waiting + 1, --g->waiting_count * sizeof(cone));
    }
    size_t slot = g->waiting_count++;
    for (; slot > 0 && g->waiting[slot - 1].steps < next.steps; slot--) {
        g->waiting[slot] = g->waiting[slot - 1];
    }
    g->waiting[slot] = next;
}

static void look_across(walk_state *g, const wp_half_edge *half_edge)
{
    const wp_navmesh *ground = g->walk->ground;
    const cone *view = &g->current;
    wp_fixed_point end = wp_half_edge_end(ground, half_edge);
    cone next = {
        wp_vector(g->walk->eye.at, half_edge->at), wp_vector(g->walk->eye.at, end),
        wp_half_edge_beyond(ground, half_edge),
        wp_segment_distance(wp_fixed_to_point(half_edge->at), wp_fixed_to_point(end), g->eye)};
    if (wp_cross(next.right, next.left) <= 0 || next.steps > g->walk->reach) {
        return;
    }
    if (!is_all_around(view)) {
        next.right = wp_cross(view->right, next.right) > 0 ? next.right : view->right;
        next.left = wp_cross(next.left, view->left) > 0 ? next.left : view->left;
    }
    if (wp_cross(next.right, next.left) > 0) {
        add_cone(g, next);
    }
}

static void look_at_reflex_vertex(const walk_state *g, const wp_half_edge *half_edge)
{
    wp_fixed_point vector = wp_vector(g->walk->eye.at, half_edge->at);
    double steps = wp_vector_length(vector);
    if (steps <= g->walk->reach && wp_cross(g->current.right, vector) >= 0 &&
        wp_cross(vector, g->current.left) >= 0) {
        g->walk->on_reflex_vertex(g->walk, half_edge, steps);
    }
}

static void look_into(walk_state *g, cone view)
{
    const wp_visibility_walk *walk = g->walk;
    g->current = view;
    g->box = wp_box_grown(wp_polygon_box(walk->ground, view.polygon), WP_SLACK_STEPS);
    wp_navmesh_search(walk->target, walk->reach * walk->reach, measure_box, look_at_polygon, g);
    WP_HALF_EDGES_EACH(i, walk->ground, view.polygon)
    {
        const wp_half_edge *half_edge = wp_half_edge_at(walk->ground, i);
        if (walk->on_reflex_vertex && half_edge->reflex != WP_NONE) {
            look_at_reflex_vertex(g, half_edge);
        }
        if (half_edge->twin != WP_NONE) {
            look_across(g, half_edge);
        }
    }
}

/* An eye on an edge or at a vertex is in several polygons. */
static void look_into_incident(void *context, uint32_t polygon)
{
    look_into(context, (cone){.polygon = polygon});
}

void wp_visibility_walk_around(wp_visibility_walk *walk)
{
    walk_state g = {walk, wp_fixed_to_point(walk->eye.at)};
    wp_navmesh_visit_incident(walk->ground, walk->eye, look_into_incident, &g);
    while (g.waiting_count > 0 && g.waiting[g.waiting_count - 1].steps <= walk->reach) {
        look_into(&g, g.waiting[--g.waiting_count]);
    }
}
