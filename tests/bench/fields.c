/* bench_fields MAP QUERIES ROUND: times whole fields beside libtcod's, and jump point search for a
 * large agent and with cells to avoid. */
#include "base/random.h"
#include "grid/space.h"
#include "search/floods/flood.h"
#include "subject.h"
#include "tcod.h"

enum {
    FIELD_COUNT = 10,
    AVOIDED_COUNT = 20
};

/* If there is a cache, with a place for each query, the field replaces one in it as in a busy
 * daemon. If not, its memory goes back to the system each time. */
static void answer_with_field(subject *work, const bench_query *query, void *cache)
{
    wp_target target = {{WP_SHAPE_POINT, {query->to.x, query->to.y}}};
    wp_flood_options options = {work->options.movement, WP_BACKWARD, .max_cost = INFINITY};
    wp_flood *flood = NULL;
    bench_require(wp_goals_create(&options.sources, &(wp_goals_plan){&target, 1}, work->space));
    bench_require(work->space->methods->flood(work->space, &options, &flood));
    while (!flood->is_done) {
        bench_require(flood->methods->step(flood, (wp_budget){1024, UINT64_MAX}));
    }
    wp_reading reading;
    bench_require(flood->methods->read(flood, (wp_position){query->from}, &reading));
    if (fabs(reading.cost - query->length) > query->tolerance) {
        bench_fail("a field has a wrong distance");
    }
    if (cache) {
        wp_flood **place = (wp_flood **)cache + (query - work->queries.items);
        wp_flood *oldest = *place;
        *place = flood;
        flood = oldest;
    }
    wp_flood_release(flood);
    wp_ref_release(options.sources);
}

static void answer_with_tcod(subject *work, const bench_query *query, void *field)
{
    (void)work;
    TCOD_dijkstra_compute(field, (int)query->to.x, (int)query->to.y);
}

/* No way is shorter for having less room. */
static void answer_on(subject *work, const bench_query *query, void *space)
{
    if (subject_search(work, space, query) &&
        work->search->path.length < query->length - query->tolerance) {
        bench_fail("a path is too short");
    }
}

static void answer_avoiding(subject *work, const bench_query *query, void *shapes)
{
    wp_query_overlay overlay = {shapes, AVOIDED_COUNT, .from = &query->from, .budget = SIZE_MAX};
    wp_space *overlaid = NULL;
    bench_require(wp_grid_apply_overlay(&overlaid, work->space, &overlay));
    answer_on(work, query, overlaid);
    wp_space_release(overlaid);
}

static void scatter(const subject *work, wp_shape shapes[AVOIDED_COUNT])
{
    const wp_layout *layout = &work->map->cells.layout;
    wp_random random = {0};
    for (size_t count = 0; count < AVOIDED_COUNT;) {
        wp_point point = {0};
        point.x = wp_random_below(&random, (uint32_t)layout->width);
        point.y = wp_random_below(&random, (uint32_t)layout->height);
        shapes[count] = (wp_shape){WP_SHAPE_POINT, {point.x, point.y}};
        count += wp_locate(work->space, (wp_position){point}, WP_ANY_COMPONENT).ground ==
                 WP_GROUND_WALKABLE;
    }
}

static subject with_no_queries(const subject *work)
{
    return (subject){work->map, work->space, work->search, work->options};
}

static void add_query(subject *work, bench_query query)
{
    bench_require(WP_PUSH(&work->queries, query) ? WP_OK : WP_NO_MEMORY);
}

static void time_fields(const subject *all)
{
    subject few = with_no_queries(all);
    for (size_t i = 0; i < FIELD_COUNT; i++) {
        add_query(&few, all->queries.items[i * all->queries.count / FIELD_COUNT]);
    }
    wp_flood *cache[FIELD_COUNT] = {0};
    subject_time(&few, "cold field", answer_with_field, NULL);
    subject_time(&few, "field", answer_with_field, cache);
    for (size_t i = 0; i < FIELD_COUNT; i++) {
        wp_flood_release(cache[i]);
    }
    TCOD_dijkstra_t field = TCOD_dijkstra_new(copy_for_tcod(all->map), (float)WP_SQRT2);
    subject_time(&few, "libtcod field", answer_with_tcod, field);
    WP_ARRAY_FREE(&few.queries);
}

/* A query that the large agent cannot make needs no search, so those are left out of both. */
static void time_large_agent(subject *all)
{
    wp_space *space = subject_build(all, 2);
    subject possible = with_no_queries(all);
    for (size_t i = 0; i < all->queries.count; i++) {
        if (subject_search(all, space, &all->queries.items[i])) {
            add_query(&possible, all->queries.items[i]);
        }
    }
    if (possible.queries.count > 0) {
        subject_time(&possible, "size=1", subject_answer, NULL);
        subject_time(&possible, "size=2", answer_on, space);
    }
    WP_ARRAY_FREE(&possible.queries);
    wp_space_release(space);
}

int main(int argument_count, char **arguments)
{
    if (argument_count != 4) {
        bench_fail("usage: bench_fields MAP QUERIES ROUND");
    }
    subject work = subject_load(arguments[1], arguments[2]);
    time_fields(&work);
    work.options.algorithm = WP_ALGORITHM_JPS;
    wp_shape shapes[AVOIDED_COUNT];
    scatter(&work, shapes);
    subject_time(&work, "jps", subject_answer, NULL);
    subject_time(&work, "avoid", answer_avoiding, shapes);
    time_large_agent(&work);
    return 0;
}
