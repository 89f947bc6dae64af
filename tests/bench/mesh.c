/* bench_mesh MAP QUERIES ROUND: times our mesh search, with its index and without, and Detour's
 * on the same polygons. */
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#include "detour.h"
#include "index/visibility/mesh_index.h"
#include "subject.h"

typedef struct conversion {
    const wp_navmesh *mesh;
    WP_ARRAY(detour_polygon) polygons;
    wp_keyed_list half_edges; /* by their vertices */
} conversion;

static bool has_area(const wp_navmesh *mesh, const uint32_t *vertices, size_t count)
{
    const wp_fixed_point *fixed_points = mesh->vertices.items;
    for (size_t i = 2; i < count; i++) {
        if (wp_orient(fixed_points[vertices[0]], fixed_points[vertices[i - 1]],
                      fixed_points[vertices[i]]) != 0) {
            return true;
        }
    }
    return false;
}

static void add_piece(conversion *c, const uint32_t *vertices, size_t count)
{
    detour_polygon piece;
    for (size_t i = 0; i < DETOUR_MOST_SIDES; i++) {
        piece.vertices[i] = i < count ? (unsigned short)vertices[i] : DETOUR_NONE;
        piece.neighbours[i] = DETOUR_NONE;
        uint64_t a = vertices[i % count];
        uint64_t b = vertices[(i + 1) % count];
        wp_keyed half_edge = {a < b ? a << 32 | b : b << 32 | a,
                              (uint32_t)(c->polygons.count * DETOUR_MOST_SIDES + i)};
        if (i < count && !WP_PUSH(&c->half_edges, half_edge)) {
            bench_fail("no memory");
        }
    }
    if (!WP_PUSH(&c->polygons, piece)) {
        bench_fail("no memory");
    }
}

/* Detour's polygons have at most six sides, so larger ones are cut: the biggest piece that leaves
 * both parts some area is taken off, again and again. */
static void add_polygon(conversion *c, uint32_t index)
{
    const wp_polygon *polygon = &c->mesh->polygons.items[index];
    size_t count = polygon->half_edge_count;
    uint32_t *ring = calloc(3 * count, sizeof *ring);
    for (size_t i = 0; i < count; i++) {
        ring[i] =
            wp_half_edge_at(c->mesh, polygon->first_half_edge + (uint32_t)(count - 1 - i))->vertex;
    }
    for (size_t tries = 0; count > DETOUR_MOST_SIDES; tries++) {
        size_t size = DETOUR_MOST_SIDES - tries / count;
        size_t first = tries % count;
        for (size_t i = count; i < 3 * count; i++) {
            ring[i] = ring[i - count];
        }
        size_t rest = count - size + 2;
        if (has_area(c->mesh, ring + first, size) &&
            has_area(c->mesh, ring + first + size - 1, rest)) {
            add_piece(c, ring + first, size);
            for (size_t i = 0; i < rest; i++) {
                ring[i] = ring[first + size - 1 + i];
            }
            count = rest;
            tries = SIZE_MAX;
        }
    }
    add_piece(c, ring, count);
    free(ring);
}

static detour *copy_for_detour(const wp_navmesh *mesh)
{
    conversion c = {.mesh = mesh};
    for (uint32_t i = 0; i < mesh->polygons.count; i++) {
        add_polygon(&c, i);
    }
    if (c.polygons.count == 0 || c.polygons.count >= 0x8000) {
        bench_fail("the mesh does not fit one tile of Detour's");
    }
    wp_sort_keyed(c.half_edges.items, c.half_edges.count);
    for (size_t i = 1; i < c.half_edges.count; i++) {
        for (size_t j = 0; j < 2 && c.half_edges.items[i].key == c.half_edges.items[i - 1].key;
             j++) {
            uint32_t half_edge = c.half_edges.items[i - j].item;
            c.polygons.items[half_edge / DETOUR_MOST_SIDES]
                .neighbours[half_edge % DETOUR_MOST_SIDES] =
                (unsigned short)(c.half_edges.items[i - !j].item / DETOUR_MOST_SIDES);
        }
    }
    float *points = calloc(2 * mesh->vertices.count, sizeof *points);
    for (size_t i = 0; i < mesh->vertices.count; i++) {
        wp_point point = wp_lattice_point(&mesh->lattice, mesh->vertices.items[i]);
        points[2 * i] = (float)point.x;
        points[2 * i + 1] = (float)point.y;
    }
    detour *copy =
        detour_create(points, (int)mesh->vertices.count, c.polygons.items, (int)c.polygons.count);
    free(points);
    return copy;
}

static float find_with_detour(detour *peer, const bench_query *query)
{
    return detour_find(peer, (float[]){(float)query->from.x, (float)query->from.y},
                       (float[]){(float)query->to.x, (float)query->to.y});
}

static void answer_with_detour(subject *work, const bench_query *query, void *peer)
{
    (void)work;
    find_with_detour(peer, query);
}

static void time_index(subject *work)
{
    wp_index *index = NULL;
    wp_index_budget budget = {3000000000, 512 << 20};
    size_t bytes_before = wp_memory_held_bytes();
    clock_t began = clock();
    wp_status status =
        wp_navmesh_index_build(&index, work->space, &work->options.movement, &budget);
    if (status != WP_OK) {
        bench_fail(wp_status_message(status));
    }
    printf("build s\t%f\n", (double)(clock() - began) / CLOCKS_PER_SEC);
    printf("MB\t%f\n", (double)(wp_memory_held_bytes() - bytes_before) / 1e6);
    work->options.index = index;
    subject_time(work, "indexed", subject_answer, NULL);
}

int main(int argument_count, char **arguments)
{
    if (argument_count != 4) {
        bench_fail("usage: bench_mesh MAP QUERIES ROUND");
    }
    subject work = subject_load(arguments[1], arguments[2]);
    subject_time(&work, "polyanya", subject_answer, NULL);
    time_index(&work);
    detour *peer = copy_for_detour((const wp_navmesh *)work.space);
    if (!peer) {
        bench_fail("Detour refused the mesh");
    }
    double counts[2] = {0, 0};
    for (size_t i = 0; i < work.queries.count; i++) {
        double length = find_with_detour(peer, &work.queries.items[i]);
        counts[0] += length < 0;
        counts[1] += length > work.queries.items[i].length * (1 + 1e-4);
    }
    /* A few may fail, where an end is at a point that two areas share. */
    if (counts[0] > 0.05 * (double)work.queries.count) {
        bench_fail("Detour finds too few paths");
    }
    subject_time(&work, "Detour", answer_with_detour, peer);
    printf("%% of Detour's too long\t%f\n", 100 * counts[1] / (double)work.queries.count);
    return 0;
}
