/* A model's triangles, made ready for baking: welded, with their edges paired, and told apart into
 * ground and the rest. */
#pragma once

#include "base/containers/sort.h"
#include "level/bake_plan.h"

/* A zeroed one is empty. */
typedef struct wp_soup {
    wp_positions vertices;
    /* Three for each face. Vertices at one place, but for float noise, have one number. A face that
     * looks up is counter-clockwise in plan view, whichever axis is up. A half-edge has the number
     * of the corner where it starts. */
    wp_indices corners;
    WP_ARRAY(bool) is_ground; /* by face */
    size_t model_face_count;  /* any further faces have been added */
    /* The model's half-edges, sorted so that those between the same two vertices lie together. */
    wp_keyed_list half_edges;
} wp_soup;

/* Free the soup even after a failure. No face is ground until wp_soup_find_ground has run. */
wp_status wp_soup_create(wp_soup *soup, const wp_model *model, const wp_bake_plan *plan);

/* Ground is each face that is level enough, and each steeper one that looks up and is part of a
 * step no higher than the agent can climb, such as a bevelled kerb. */
wp_status wp_soup_find_ground(wp_soup *soup, const wp_bake_plan *plan);

/* Adds a convex quadrilateral, as two faces. */
wp_status wp_soup_add_quad(wp_soup *soup, const wp_position corners[4], bool is_ground);

void wp_soup_free(wp_soup *soup);

static inline size_t wp_soup_face_count(const wp_soup *soup)
{
    return soup->corners.count / 3;
}

/* The vertex where a half-edge ends. */
static inline uint32_t wp_soup_edge_end(const wp_soup *soup, uint32_t half_edge)
{
    return soup->corners.items[half_edge % 3 == 2 ? half_edge - 2 : half_edge + 1];
}

/* 1 or -1: two half-edges of one edge run opposite ways if these differ. */
static inline int wp_soup_edge_sign(const wp_soup *soup, uint32_t half_edge)
{
    return soup->corners.items[half_edge] < wp_soup_edge_end(soup, half_edge) ? 1 : -1;
}

/* Returns the end of the run of sorted half-edges that share an edge with the one at `first`. */
static inline size_t wp_soup_edge_run_end(const wp_soup *soup, size_t first)
{
    size_t end = first + 1;
    while (wp_keyed_is_at(&soup->half_edges, end, soup->half_edges.items[first].key)) {
        end++;
    }
    return end;
}

/* One face, with what is often asked of it. */
typedef struct wp_face {
    wp_position corners[3];
    wp_volume volume;
    wp_position normal; /* as long as twice the face's area */
} wp_face;

wp_face wp_soup_triangle(const wp_soup *soup, const uint32_t vertices[3]);

static inline wp_face wp_soup_face(const wp_soup *soup, size_t index)
{
    return wp_soup_triangle(soup, &soup->corners.items[3 * index]);
}

/* The height of a face's plane, which is not upright, at any point. */
static inline double wp_face_height(const wp_face *face, wp_point point)
{
    wp_position base = face->corners[0];
    double across = face->normal.point.x * (point.x - base.point.x) +
                    face->normal.point.y * (point.y - base.point.y);
    return base.height - across / face->normal.height;
}

/* In radians: 0 for a level floor, and pi for a level ceiling. */
static inline double wp_face_slope(const wp_face *face)
{
    return atan2(wp_distance((wp_point){0, 0}, face->normal.point), face->normal.height);
}
