/* Paths on a 3D level beside Detour's, between random points that both can connect. The level is a
 * tile set with 32-bit references, or an OBJ file, which Recast then bakes for Detour. */
#include <stdio.h>

#include "baked_set.h"
#include "index/kinds.h"
#include "navmesh/build/erode.h"
#include "navmesh/query/floors.h"
#include "navmesh/query/sample.h"
#include "subject.h"

#define RADIUS 0.6

enum {
    PAIR_COUNT = 1000
};

typedef struct level {
    wp_position ends[PAIR_COUNT][2]; /* of each of the subject's queries */
    detour_set *peer;
} level;

static const wp_position *ends_of(const subject *work, const bench_query *query,
                                  const level *fixture)
{
    return fixture->ends[query - work->queries.items];
}

static void aim(subject *work, const wp_position ends[2])
{
    work->options.from.height = ends[0].height;
    work->options.to.height = ends[1].height;
}

static void answer(subject *work, const bench_query *query, void *context)
{
    aim(work, ends_of(work, query, context));
    subject_answer(work, query, NULL);
}

static double find_with_detour(const subject *work, const bench_query *query, const level *fixture)
{
    float ends[2][3];
    for (size_t i = 0; i < 2; i++) {
        wp_position end = ends_of(work, query, fixture)[i];
        ends[i][0] = (float)end.point.x;
        ends[i][1] = (float)end.height;
        ends[i][2] = (float)end.point.y;
    }
    return detour_set_find(fixture->peer, ends[0], ends[1]);
}

static void answer_with_detour(subject *work, const bench_query *query, void *context)
{
    find_with_detour(work, query, context);
}

/* In the largest component. */
static void draw_queries(subject *work, level *fixture)
{
    const wp_navmesh *mesh = (const wp_navmesh *)work->space;
    wp_poly_points places = {0};
    wp_sampling sampling = {.count = (size_t)2 * PAIR_COUNT, .within = INFINITY};
    bench_require(wp_navmesh_sample_poly_points(mesh, &sampling, &places));
    for (size_t i = 0; i < places.count / 2; i++) {
        wp_position *ends = fixture->ends[work->queries.count];
        ends[0] = wp_navmesh_position(mesh, places.items[2 * i]);
        ends[1] = wp_navmesh_position(mesh, places.items[2 * i + 1]);
        bench_query query = {ends[0].point, ends[1].point, .tolerance = 1e-6};
        aim(work, ends);
        subject_search(work, work->space, &query);
        query.length = work->search->path.length;
        bench_require(WP_PUSH(&work->queries, query) ? WP_OK : WP_NO_MEMORY);
        work->queries.count -= find_with_detour(work, &WP_LAST(&work->queries), fixture) < 0;
    }
    WP_ARRAY_FREE(&places);
}

static void load_both(subject *work, level *fixture, const char *path)
{
    const wp_scenery *scenery = work->map->scenery;
    fixture->peer = detour_set_create();
    if (scenery) {
        wp_build build = {.max_mesh_vertices = INT32_MAX};
        wp_navmesh *eroded = NULL;
        bench_require(wp_navmesh_erode_level(&eroded, (const wp_navmesh *)work->map->source_space,
                                             (bool[]){true}, RADIUS, &build));
        work->space = &eroded->space;
        if (!bake_for_detour(fixture->peer, &scenery->model, RADIUS, NULL, 0)) {
            bench_fail("Recast could not bake the level");
        }
    } else if (!detour_set_load(fixture->peer, path)) {
        bench_fail("Detour refused the tile set");
    }
}

int main(int argument_count, char **arguments)
{
    static level fixture;
    if (argument_count != 4) {
        bench_fail("usage: bench_levels LEVEL QUERIES ROUND");
    }
    subject work = subject_load(arguments[1], arguments[2]);
    load_both(&work, &fixture, arguments[1]);
    draw_queries(&work, &fixture);
    double excess = 0;
    for (const bench_query *query = work.queries.items;
         query < work.queries.items + work.queries.count; query++) {
        double length = find_with_detour(&work, query, &fixture);
        if (!work.map->scenery && length < query->length - 1e-3) {
            bench_fail("Detour has a shorter path on the same tiles");
        }
        excess += 100 * (length / query->length - 1) / (double)work.queries.count;
    }
    printf("polygons\t%zu\n", wp_navmesh_polygon_count((const wp_navmesh *)work.space));
    subject_time(&work, "polyanya", answer, &fixture);

    wp_index *index = NULL;
    bench_require(wp_build_best_index(&index, WP_SPACE_MESH, work.space, &work.options.movement,
                                      &(wp_index_budget){UINT64_MAX, SIZE_MAX}));
    work.options.index = index;
    subject_time(&work, "indexed", answer, &fixture);
    subject_time(&work, "Detour", answer_with_detour, &fixture);
    printf("%% that Detour's are longer\t%f\n", excess);
    return 0;
}
