/* Polyanya's intervals: what a point can see, polygon by polygon.
 *
 * The view from a root through an edge is an interval between two rays. In the next polygon it
 * falls on some of the far edges, and each of those narrows it into a new interval. Every ray
 * points at a vertex or straight away from one, so all the arithmetic is exact. An interval always
 * has some width, and includes its two rays. (Bungiu et al., "Efficient Computation of Visibility
 * Polygons", 2014.) */
#pragma once

#include "navmesh/query/polygons.h"

typedef struct wp_interval {
    wp_fixed_point right; /* the vectors of the rays, from the root */
    wp_fixed_point left;
    uint32_t entry; /* the half-edge by which it enters its polygon */
    uint32_t root;  /* the caller's name for the point that it is seen from */
} wp_interval;

/* `vector` leads from the root to the point in question. */
WP_INLINE bool wp_interval_includes(const wp_interval *interval, wp_fixed_point vector)
{
    return wp_cross(interval->right, vector) >= 0 && wp_cross(interval->left, vector) <= 0;
}

/* Called when an interval falls on `half_edge`, which may be a wall, between these rays. */
typedef void wp_on_edge(void *context, const wp_half_edge *half_edge, wp_fixed_point right,
                        wp_fixed_point left);

/* Called when the vertex where `half_edge` starts is in the interval. */
typedef void wp_on_vertex(void *context, const wp_half_edge *half_edge);

/* Projects an interval across the polygon that it enters. The two vertices of the entry are not
 * reported. The root may also be a vertex of the polygon; the entry is then the half-edge that ends
 * there. */
WP_INLINE void wp_interval_spread(const wp_navmesh *mesh, bool is_patched,
                                  const wp_interval *interval, wp_fixed_point root,
                                  wp_on_edge *on_edge, wp_on_vertex *on_vertex, void *context)
{
    const wp_half_edge *entry = wp_half_edge_in(mesh, is_patched, interval->entry);
    const wp_half_edge *half_edge = wp_half_edge_in(mesh, is_patched, entry->next);
    const wp_half_edge *next = wp_half_edge_in(mesh, is_patched, half_edge->next);
    /* The far edges run from right to left. This loop skips those that the interval misses. */
    for (wp_int128 left; (left = wp_cross(interval->right, wp_vector(root, next->at))) <= 0;) {
        if (left == 0) {
            on_vertex(context, next);
        }
        half_edge = next;
        next = wp_half_edge_in(mesh, is_patched, next->next);
    }
    wp_fixed_point right = interval->right;
    wp_int128 beyond = 0;
    for (wp_fixed_point vector;
         vector = wp_vector(root, next->at), (beyond = wp_cross(interval->left, vector)) < 0;) {
        on_edge(context, half_edge, right, vector);
        on_vertex(context, next);
        right = vector;
        half_edge = next;
        next = wp_half_edge_in(mesh, is_patched, next->next);
    }
    on_edge(context, half_edge, right, interval->left);
    while (beyond == 0 && next != entry) {
        on_vertex(context, next);
        next = wp_half_edge_in(mesh, is_patched, next->next);
        beyond = wp_cross(interval->left, wp_vector(root, next->at));
    }
}

/* Reports all the edges and vertices that a point sees of a polygon that holds it. */
WP_INLINE void wp_interval_radiate(const wp_navmesh *mesh, wp_poly_point point, wp_on_edge *on_edge,
                                   wp_on_vertex *on_vertex, void *context)
{
    WP_HALF_EDGES_EACH(i, mesh, point.polygon)
    {
        const wp_half_edge *half_edge = wp_half_edge_at(mesh, i);
        wp_fixed_point right = wp_vector(point.at, half_edge->at);
        wp_fixed_point left = wp_vector(point.at, wp_half_edge_end(mesh, half_edge));
        on_vertex(context, half_edge);
        if (wp_cross(right, left) > 0) {
            on_edge(context, half_edge, right, left);
        }
    }
}

/* Sets `ends` to the points where the interval's rays cross its entry, relative to the root. */
WP_INLINE void wp_interval_ends(const wp_navmesh *mesh, const wp_interval *interval,
                                wp_fixed_point root, wp_point ends[2])
{
    const wp_half_edge *half_edge = wp_half_edge_at(mesh, interval->entry);
    wp_point origin = {0, 0};
    wp_point a = wp_fixed_to_point(wp_vector(root, half_edge->at));
    wp_point b = wp_fixed_to_point(wp_vector(root, wp_half_edge_end(mesh, half_edge)));
    const wp_point rays[] = {wp_fixed_to_point(interval->right), wp_fixed_to_point(interval->left)};
    for (size_t i = 0; i < 2; i++) {
        double a_left = wp_twice_area(origin, rays[i], a);
        double b_left = wp_twice_area(origin, rays[i], b);
        ends[i] =
            wp_between(a, b, a_left > b_left ? wp_clamp(a_left / (a_left - b_left), 0, 1) : 0);
    }
}

/* The point that stands for an interval when a search is observed. */
static inline wp_poly_point wp_interval_middle(const wp_navmesh *mesh, const wp_interval *interval,
                                               wp_fixed_point root)
{
    wp_point ends[2];
    wp_interval_ends(mesh, interval, root, ends);
    wp_fixed_point middle = wp_fixed_round(wp_between(ends[0], ends[1], 0.5));
    wp_point near = wp_fixed_to_point((wp_fixed_point){root.x + middle.x, root.y + middle.y});
    return wp_navmesh_settle(mesh, wp_half_edge_at(mesh, interval->entry)->polygon, near);
}

/* The length of the shortest path from the root to `goal` that passes between `ends`. All three are
 * relative to the root. This is Polyanya's heuristic. */
WP_INLINE double wp_way_through(const wp_point ends[2], wp_point goal)
{
    wp_point origin = {0, 0};
    wp_point along = {ends[1].x - ends[0].x, ends[1].y - ends[0].y};
    double goal_offset = wp_twice_area(ends[0], ends[1], goal);
    wp_point image = goal;
    if (goal_offset > 0) {
        /* A goal on the root's side of the edge is as far, through the edge, as its mirror
         * image. */
        double share = 2 * goal_offset / (along.x * along.x + along.y * along.y);
        image = (wp_point){goal.x + share * along.y, goal.y - share * along.x};
    }
    bool is_right = wp_twice_area(origin, ends[0], image) <= 0;
    bool is_left = wp_twice_area(origin, ends[1], image) >= 0;
    if (!is_right && !is_left) {
        return wp_distance(origin, image);
    }
    return wp_min(wp_distance(origin, ends[0]) + wp_distance(ends[0], goal),
                  wp_distance(origin, ends[1]) + wp_distance(ends[1], goal));
}

/* A path that arrives at a reflex vertex along `vector` can only go on into the shadow that the
 * obstacle casts. Returns 1 if the shadow lies beside the first wall, -1 if beside the last, and 0
 * if the path meets the obstacle head on and there is none. Returns 2 if the shadow is all around:
 * the vertex is winding, or the path comes along a wall with no thickness, on a face that cannot be
 * told. */
WP_INLINE int wp_shadow_of(const wp_reflex_vertex *reflex, wp_fixed_point vector)
{
    wp_int128 first = wp_cross(vector, reflex->first_wall);
    wp_int128 last = wp_cross(vector, reflex->last_wall);
    if ((first | last) == 0) {
        return wp_dot(vector, reflex->first_wall) < 0 || wp_reflex_vertex_is_winding(reflex) ? 2
                                                                                             : 0;
    }
    return ((first < 0) & (last <= 0)) - ((last > 0) & (first >= 0));
}

/* Called with each part of a shadow: an interval whose root is a vertex of the polygon that it
 * enters. */
typedef void wp_on_shadow(void *context, bool is_patched, const wp_interval *interval);

/* Spreads the shadow through the polygons around the reflex vertex, starting from its wall. */
WP_INLINE void wp_cast_shadow(const wp_navmesh *mesh, bool is_patched,
                              const wp_reflex_vertex *reflex, uint32_t root, wp_fixed_point vector,
                              int shadow, wp_on_shadow *on_shadow, wp_on_vertex *on_vertex,
                              void *context)
{
    uint32_t half_edge = shadow > 0 ? reflex->first_half_edge : reflex->last_half_edge;
    uint32_t end = shadow > 0 ? reflex->last_half_edge : reflex->first_half_edge;
    while (true) {
        bool is_last = half_edge == end;
        const wp_half_edge *edge = wp_half_edge_in(mesh, is_patched, half_edge);
        const wp_half_edge *before = wp_half_edge_in(mesh, is_patched, edge->previous);
        const wp_half_edge *after = wp_half_edge_in(mesh, is_patched, edge->next);
        wp_interval interval = {wp_vector(reflex->at, after->at), wp_vector(reflex->at, before->at),
                                edge->previous, root};
        if (shadow == 1 && wp_cross(vector, interval.left) >= 0) {
            is_last = true;
            interval.left = vector;
        } else if (shadow == -1 && wp_cross(vector, interval.right) <= 0) {
            is_last = true;
            interval.right = vector;
        }
        if (wp_cross(interval.left, wp_vector(reflex->at, before->at)) == 0) {
            on_vertex(context, before);
        }
        on_shadow(context, is_patched, &interval);
        if (is_last) {
            return;
        }
        half_edge = shadow > 0 ? before->twin : wp_half_edge_in(mesh, is_patched, edge->twin)->next;
    }
}
