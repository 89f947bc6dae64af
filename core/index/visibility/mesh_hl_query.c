/* An end *reaches* each corner that it sees, and the hubs in that corner's shadow. A shortest path
 * that is not straight is a reach of each end to the same hub, and a table by hub
 * finds the pair. */
#include "index/visibility/mesh_hl_query.h"

#include <string.h>

#include "base/containers/sort.h"
#include "navmesh/dead_ends.h"
#include "navmesh/query/floors.h"
#include "navmesh/query/pinch.h"

typedef struct reach {
    double length;
    uint32_t hub;
    uint32_t way; /* WP_NONE if it is straight */
} reach;

/* A busy view that includes an end. */
typedef struct join {
    wp_wedge wedge;
    uint32_t way_count; /* of its corner */
    double length;
    double least; /* of any path by it to the other end */
} join;

/* What has been found of one end. */
typedef struct outlook {
    wp_navmesh_end end;
    join *joins;
    size_t join_count;
    size_t way_count; /* of their corners */
    size_t view_count;
    reach *reaches;
    size_t count;
} outlook;

#define EACH_REACH(at, own)                                                                        \
    for (const reach *(at) = (own)->reaches, *end_ = (at) + (own)->count; (at) != end_; (at)++)

/* Quicker than a ray, since it measures nothing and gives up at a dead end. A line that meets a
 * vertex is left to one. */
WP_WIDE static bool is_in_clear_line(const wp_navmesh *mesh, wp_poly_point from,
                                     const wp_navmesh_end *to)
{
    const wp_half_edge *half_edges = mesh->half_edges.items;
    uint32_t rank = mesh->polygons.items[to->place.polygon].rank;
    wp_fixed_point way = wp_way(from.at, to->place.at);
    const wp_half_edge *half_edge = &half_edges[mesh->polygons.items[from.polygon].first_half_edge];
    wp_int128 left = 0;
    while ((left = wp_cross(way, wp_way(from.at, half_edge->at))) > 0) {
        half_edge = &half_edges[half_edge->next];
    }
    /* Each side starts on the right of the line, which leaves by the one that ends on its left. */
    while (left != 0 && !wp_holders_include(&to->holders, half_edge->polygon)) {
        while ((left = wp_cross(way, wp_way(from.at, half_edges[half_edge->next].at))) < 0) {
            half_edge = &half_edges[half_edge->next];
        }
        if (left > 0 && !wp_half_edge_leads_to(half_edge, rank)) {
            return false;
        }
        half_edge = left > 0 ? &half_edges[half_edges[half_edge->twin].next] : half_edge;
    }
    wp_ray ray = {.from = from};
    return left != 0 || wp_navmesh_cast_to(mesh, &ray, to->place);
}

static size_t most_reaches(const outlook *own)
{
    return own->view_count + own->way_count;
}

static const wp_views *views_of(const wp_corner_ways *ways, const outlook *own, size_t holder)
{
    return &ways->sights.views[own->end.holders.polygons[holder]];
}

WP_WIDE static wp_status look_around(const wp_corner_ways *ways, const wp_navmesh_end *end,
                                     wp_fixed_point other, wp_arena *arena, outlook *own)
{
    *own = (outlook){*end};
    size_t room = 1;
    for (size_t i = 0; i < end->holders.count; i++) {
        const wp_views *views = views_of(ways, own, i);
        room += views->first_idle - views->first;
        own->view_count += views[1].first - views->first;
    }
    join *joins = own->joins = wp_arena_allocate(arena, room, sizeof(join));
    WP_TRY_ALLOC(joins);
    size_t count = 0;
    for (size_t i = 0; i < end->holders.count; i++) {
        wp_views views = *views_of(ways, own, i);
        for (uint32_t view = views.first; view < views.first_idle; view++) {
            joins[count].wedge = ways->sights.wedges[view];
            count += wp_view_includes(&ways->sights, view, end->place.at);
        }
    }
    own->join_count = count;
    for (join *at = joins; at != joins + count; at++) {
        const uint32_t *first = &ways->labels.firsts[at->wedge / 2];
        wp_fixed_point corner = ways->sights.marks[at->wedge / 2];
        at->way_count = first[1] - first[0];
        at->length = wp_way_length(wp_way(corner, end->place.at));
        at->least = at->length + wp_way_length(wp_way(corner, other));
        own->way_count += at->way_count;
        __builtin_prefetch(&ways->labels.bends[at->wedge / 2]);
        __builtin_prefetch(ways->labels.ways +
                           (at->wedge % 2 || first[1] == 0 ? first[0] : first[1] - 1));
    }
    return WP_OK;
}

/* Sets the reaches to those of the joins that a path within `limit` may take. */
WP_WIDE static void reach_out(const wp_taut_labels *labels, outlook *own, double limit)
{
    const wp_taut_way *ways = labels->ways;
    reach *next = own->reaches;
    for (const join *at = own->joins, *end = at + own->join_count; at != end; at++) {
        if (at->least > limit) {
            continue;
        }
        uint32_t corner = at->wedge / 2;
        const wp_bend *bend = &labels->bends[corner];
        wp_fixed_point way = wp_way(bend->at, own->end.place.at);
        double length = at->length;
        float bearing = length > 0 ? wp_bearing(bend, way, at->wedge % 2) : 0;
        float spread = length < bend->room ? wp_least_spread(labels->sure_saving, (float)length)
                                           : bend->spread;
        *next++ = (reach){length, corner, WP_NONE};
        uint32_t low = labels->firsts[corner];
        uint32_t high = labels->firsts[corner + 1];
        for (; bearing >= spread && low < high && ways[low].bearing <= bearing - spread; low++) {
            *next++ = (reach){length + ways[low].length, ways[low].hub, low};
        }
        while (bearing + spread <= 2 * WP_HALF_TURN && low < high &&
               ways[--high].bearing >= bearing + spread) {
            *next++ = (reach){length + ways[high].length, ways[high].hub, high};
        }
    }
    own->count = (size_t)(next - own->reaches);
}

/* Sets the table for the corner of each idle view, whether or not it sees the end. */
static void mark_idle(const wp_corner_ways *ways, const outlook *own, double *table, double value)
{
    const wp_wedge *wedges = ways->sights.wedges;
    for (size_t i = 0; i < own->end.holders.count; i++) {
        const wp_views *views = views_of(ways, own, i);
        for (size_t view = views->first_idle, end = views[1].first; view < end; view++) {
            table[wedges[view] / 2] = value;
        }
    }
}

/* Adds the reaches of the idle views, but for those whose corner has `unwanted` in the table. */
static void reach_idle(const wp_corner_ways *ways, outlook *own, const double *table,
                       double unwanted)
{
    const wp_visibility_graph *sights = &ways->sights;
    const wp_wedge *wedges = sights->wedges;
    wp_fixed_point at = own->end.place.at;
    for (size_t i = 0; i < own->end.holders.count; i++) {
        const wp_views *views = views_of(ways, own, i);
        for (uint32_t view = views->first_idle, end = views[1].first; view < end; view++) {
            uint32_t corner = wedges[view] / 2;
            if (wp_key_of(table[corner]) != wp_key_of(unwanted) &&
                wp_view_includes(sights, view, at)) {
                own->reaches[own->count++] =
                    (reach){wp_way_length(wp_way(sights->marks[corner], at)), corner, WP_NONE};
            }
        }
    }
}

static void forget(double *table, const outlook *own)
{
    EACH_REACH(at, own)
    {
        table[at->hub] = INFINITY;
    }
}

static void enter(double *table, const outlook *own)
{
    EACH_REACH(at, own)
    {
        table[at->hub] = wp_min(at->length, table[at->hub]);
    }
}

/* The least length by way of the table, and which of the end's reaches gives it. */
static double meet(const double *table, const outlook *own, const reach **best)
{
    double least = INFINITY;
    *best = NULL;
    EACH_REACH(at, own)
    {
        if (table[at->hub] + at->length < least) {
            least = table[at->hub] + at->length;
            *best = at;
        }
    }
    return least;
}

/* Appends the corners from the end up to the hub, but for the hub. */
static wp_status climb(const wp_taut_labels *labels, const reach *own, wp_search *search)
{
    for (uint32_t way = own->way; way != WP_NONE; way = labels->links[way].rest) {
        WP_TRY_ALLOC(WP_PUSH(&search->chain, labels->links[way].corner));
    }
    return WP_OK;
}

static wp_status unfold(const wp_taut_labels *labels, const reach *first, const reach *second,
                        wp_search *search)
{
    WP_TRY(climb(labels, first, search));
    WP_TRY_ALLOC(WP_PUSH(&search->chain, first->hub));
    size_t turn = search->chain.count;
    WP_TRY(climb(labels, second, search));
    struct {
        wp_node *items;
        size_t count;
    } rest = {search->chain.items + turn, search->chain.count - turn};
    WP_REVERSE(&rest);
    return WP_OK;
}

/* The least length, if it is within `limit`; or else that of some path, or INFINITY. */
static double join_within(const wp_corner_ways *ways, outlook *start, outlook *goal, double *table,
                          double limit, const reach **best)
{
    reach_out(&ways->labels, start, wp_cost_ceiling(limit));
    reach_out(&ways->labels, goal, wp_cost_ceiling(limit));
    /* The table starts as anything, and only what is set here is read for the goal. An idle view
     * is tried only if the other end may reach its corner. */
    mark_idle(ways, start, table, 0);
    mark_idle(ways, goal, table, INFINITY);
    forget(table, goal);
    reach_idle(ways, start, table, 0);
    enter(table, start);
    reach_idle(ways, goal, table, INFINITY);
    return meet(table, goal, best);
}

/* A guess at the length is worth a try if it rules out most of the work. */
static double first_limit(const outlook *start, const outlook *goal, double guess)
{
    const outlook *const ends[] = {start, goal};
    size_t kept = 0;
    for (size_t i = 0; i < WP_COUNT(ends); i++) {
        for (const join *at = ends[i]->joins, *end = at + ends[i]->join_count; at != end; at++) {
            kept += at->least <= guess ? at->way_count : 0;
        }
    }
    return 2 * kept < start->way_count + goal->way_count ? guess : INFINITY;
}

wp_status wp_corner_ways_find(const wp_corner_ways *ways, const wp_navmesh_end *from,
                              const wp_navmesh_end *to, wp_search *search, double *length)
{

    *length = wp_way_length(wp_way(from->place.at, to->place.at));
    if (is_in_clear_line(ways->mesh, from->place, to)) {
        return WP_OK;
    }
    outlook start;
    outlook goal;
    WP_TRY(look_around(ways, from, to->place.at, &search->arena, &start));
    WP_TRY(look_around(ways, to, from->place.at, &search->arena, &goal));
    search->expanded += start.join_count + goal.join_count;
    size_t hub_count = ways->mesh->corners.count;
    size_t reach_count = most_reaches(&start) + most_reaches(&goal);
    double *table =
        wp_search_scratch(search, hub_count * sizeof(double) + reach_count * sizeof(reach), 1);
    WP_TRY_ALLOC(table);
    start.reaches = (reach *)(table + hub_count);
    goal.reaches = start.reaches + most_reaches(&start);
    double limit = first_limit(&start, &goal, *length * ways->labels.winding);
    const reach *second = NULL;
    *length = join_within(ways, &start, &goal, table, limit, &second);
    if (*length > limit) {
        *length = join_within(ways, &start, &goal, table, *length, &second);
    }
    if (!second) {
        return WP_OK;
    }
    const reach *first = start.reaches;
    while (first->hub != second->hub || first->length != table[second->hub]) {
        first++;
    }
    return unfold(&ways->labels, first, second, search);
}

/* Many to many. */
typedef struct matrix {
    const wp_corner_ways *ways;
    double *table; /* INFINITY between uses */
    wp_arena kept; /* for the targets */
    wp_arena passing;
} matrix;

typedef struct matrix_end {
    outlook own;
    bool is_pinch;
} matrix_end;

/* Enters an end in the table. Its holders are in `arena`, and its reaches last until the next. */
static wp_status enter_end(matrix *work, const wp_location *location, wp_arena *arena,
                           matrix_end *result)
{
    const wp_corner_ways *ways = work->ways;
    outlook *own = &result->own;
    wp_navmesh_end end;
    wp_arena_reset(&work->passing);
    WP_TRY(wp_navmesh_end_at(ways->mesh, wp_poly_point_of(location), arena, &end));
    result->is_pinch = wp_navmesh_is_pinch(ways->mesh, end.place);
    WP_TRY(look_around(ways, &end, end.place.at, &work->passing, own));
    own->reaches = wp_arena_allocate(&work->passing, most_reaches(own), sizeof(reach));
    WP_TRY_ALLOC(own->reaches);
    reach_out(&ways->labels, own, INFINITY);
    reach_idle(ways, own, work->table, 0);
    enter(work->table, own);
    return WP_OK;
}

/* Every source will meet the target, so only its shortest way to each hub is kept. */
static wp_status keep_target(matrix *work, const wp_location *location, matrix_end *result)
{
    WP_TRY(enter_end(work, location, &work->kept, result));
    outlook *own = &result->own;
    size_t count = 0;
    EACH_REACH(at, own)
    {
        if (at->length == work->table[at->hub]) {
            work->table[at->hub] = INFINITY;
            own->reaches[count++] = *at;
        }
    }
    reach *kept = wp_arena_allocate(&work->kept, count, sizeof *kept);
    WP_TRY_ALLOC(kept);
    own->reaches = memcpy(kept, own->reaches, count * sizeof *kept);
    own->count = count;
    return WP_OK;
}

/* As in a search, an end at a pinch belongs to whichever area has the other in clear line. */
static double length_between(const matrix *work, const matrix_end *from, const matrix_end *to)
{
    const wp_navmesh *mesh = work->ways->mesh;
    wp_ray ray = {.from = from->own.end.place};
    wp_ray_aim(&ray, to->own.end.place);
    if (from->is_pinch || to->is_pinch
            ? wp_navmesh_cast_from_any_area(mesh, &ray) &&
                  wp_navmesh_shares_point(mesh, to->own.end.place, ray.polygon)
            : is_in_clear_line(mesh, ray.from, &to->own.end)) {
        return wp_way_length(wp_way(ray.from.at, ray.to));
    }
    const reach *best = NULL;
    return meet(work->table, &to->own, &best);
}

static wp_status fill(matrix *work, const wp_location *sources, size_t source_count,
                      const wp_location *targets, size_t target_count, double *lengths)
{
    size_t hub_count = work->ways->mesh->corners.count;
    matrix_end *ends = wp_arena_allocate(&work->kept, target_count, sizeof *ends);
    work->table = wp_arena_allocate(&work->kept, hub_count, sizeof(double));
    WP_TRY_ALLOC(ends && work->table);
    for (size_t i = 0; i < hub_count; i++) {
        work->table[i] = INFINITY;
    }
    for (size_t i = 0; i < target_count; i++) {
        WP_TRY(keep_target(work, &targets[i], &ends[i]));
    }
    for (size_t source = 0; source < source_count; source++) {
        matrix_end from;
        WP_TRY(enter_end(work, &sources[source], &work->passing, &from));
        for (size_t i = 0; i < target_count; i++) {
            *lengths++ = sources[source].component == targets[i].component
                             ? length_between(work, &from, &ends[i])
                             : INFINITY;
        }
        forget(work->table, &from.own);
    }
    return WP_OK;
}

wp_status wp_corner_ways_lengths(const wp_corner_ways *ways, const wp_location *sources,
                                 size_t source_count, const wp_location *targets,
                                 size_t target_count, double *lengths)
{
    matrix work = {.ways = ways};
    wp_status status = fill(&work, sources, source_count, targets, target_count, lengths);
    wp_arena_free(&work.kept);
    wp_arena_free(&work.passing);
    return status;
}
