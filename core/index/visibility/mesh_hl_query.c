/* A query builds a label for each end. The label lists each reflex vertex that the end sees, and
 * the hubs that lie in the shadow of that vertex. A shortest path that is not straight passes
 * through a hub of both labels, and a table indexed by hub finds the best one. */
#include "index/visibility/mesh_hl_query.h"

#include <string.h>

#include "base/containers/sort.h"
#include "navmesh/dead_ends.h"
#include "navmesh/query/floors.h"
#include "navmesh/query/pinch.h"

typedef struct label_entry {
    double length;
    uint32_t hub;
    uint32_t way; /* WP_NONE if the hub is in clear line */
} label_entry;

/* A busy view that includes an end, and so joins the end to a reflex vertex. */
typedef struct join {
    wp_wedge wedge;
    uint32_t way_count; /* in the label of its reflex vertex */
    double length;
    double least; /* a lower bound on a path through it to the other end */
} join;

/* The label of one end of a query. */
typedef struct end_label {
    wp_navmesh_end end;
    join *joins;
    size_t join_count;
    size_t way_count; /* in the labels of all the joins */
    size_t view_count;
    label_entry *entries;
    size_t count;
} end_label;

#define EACH_ENTRY(at, label)                                                                      \
    for (const label_entry *(at) = (label)->entries, *end_ = (at) + (label)->count; (at) != end_;  \
         (at)++)

/* This is quicker than a ray, since it measures nothing and gives up at a dead end. It falls back
 * on a ray if the line meets a vertex. */
WP_WIDE static bool is_in_clear_line(const wp_navmesh *mesh, wp_poly_point from,
                                     const wp_navmesh_end *to)
{
    const wp_half_edge *half_edges = mesh->half_edges.items;
    uint32_t dfs_order = mesh->polygons.items[to->poly_point.polygon].dfs_order;
    wp_fixed_point vector = wp_vector(from.at, to->poly_point.at);
    const wp_half_edge *half_edge = &half_edges[mesh->polygons.items[from.polygon].first_half_edge];
    wp_int128 left = 0;
    while ((left = wp_cross(vector, wp_vector(from.at, half_edge->at))) > 0) {
        half_edge = &half_edges[half_edge->next];
    }
    /* Each half-edge here starts on the right of the line. The line leaves the polygon by the first
     * one that ends on its left. */
    while (left != 0 && !wp_polygon_list_has(&to->incident, half_edge->polygon)) {
        while ((left = wp_cross(vector, wp_vector(from.at, half_edges[half_edge->next].at))) < 0) {
            half_edge = &half_edges[half_edge->next];
        }
        if (left > 0 && !wp_half_edge_leads_to(half_edge, dfs_order)) {
            return false;
        }
        half_edge = left > 0 ? &half_edges[half_edges[half_edge->twin].next] : half_edge;
    }
    wp_ray ray = {.from = from};
    return left != 0 || wp_navmesh_cast_to(mesh, &ray, to->poly_point);
}

static size_t most_entries(const end_label *label)
{
    return label->view_count + label->way_count;
}

static const wp_views *views_of(const wp_mesh_hl *ways, const end_label *label, size_t slot)
{
    return &ways->visibility.views[label->end.incident.polygons[slot]];
}

WP_WIDE static wp_status find_joins(const wp_mesh_hl *ways, const wp_navmesh_end *end,
                                    wp_fixed_point other, wp_arena *arena, end_label *label)
{
    *label = (end_label){*end};
    size_t room = 1;
    for (size_t i = 0; i < end->incident.count; i++) {
        const wp_views *views = views_of(ways, label, i);
        room += views->first_idle - views->first;
        label->view_count += views[1].first - views->first;
    }
    join *joins = label->joins = wp_arena_allocate(arena, room, sizeof(join));
    WP_TRY_ALLOC(joins);
    size_t count = 0;
    for (size_t i = 0; i < end->incident.count; i++) {
        wp_views views = *views_of(ways, label, i);
        for (uint32_t view = views.first; view < views.first_idle; view++) {
            joins[count].wedge = ways->visibility.wedges[view];
            count += wp_view_includes(&ways->visibility, view, end->poly_point.at);
        }
    }
    label->join_count = count;
    for (join *at = joins; at != joins + count; at++) {
        const uint32_t *first = &ways->labels.firsts[at->wedge / 2];
        wp_fixed_point reflex = ways->visibility.anchors[at->wedge / 2];
        at->way_count = first[1] - first[0];
        at->length = wp_vector_length(wp_vector(reflex, end->poly_point.at));
        at->least = at->length + wp_vector_length(wp_vector(reflex, other));
        label->way_count += at->way_count;
        __builtin_prefetch(&ways->labels.bends[at->wedge / 2]);
        __builtin_prefetch(ways->labels.ways +
                           (at->wedge % 2 || first[1] == 0 ? first[0] : first[1] - 1));
    }
    return WP_OK;
}

/* Fills the end's label from those of its joins that a path no longer than `limit` may take. */
WP_WIDE static void fill_label(const wp_taut_labels *labels, end_label *label, double limit)
{
    const wp_taut_way *ways = labels->ways;
    label_entry *next = label->entries;
    for (const join *at = label->joins, *end = at + label->join_count; at != end; at++) {
        if (at->least > limit) {
            continue;
        }
        uint32_t reflex = at->wedge / 2;
        const wp_bend *bend = &labels->bends[reflex];
        wp_fixed_point vector = wp_vector(bend->at, label->end.poly_point.at);
        double length = at->length;
        float bearing = length > 0 ? wp_bearing(bend, vector, at->wedge % 2) : 0;
        float spread = length < bend->room ? wp_least_spread(labels->sure_saving, (float)length)
                                           : bend->spread;
        *next++ = (label_entry){length, reflex, WP_NONE};
        uint32_t low = labels->firsts[reflex];
        uint32_t high = labels->firsts[reflex + 1];
        for (; bearing >= spread && low < high && ways[low].bearing <= bearing - spread; low++) {
            *next++ = (label_entry){length + ways[low].length, ways[low].hub, low};
        }
        while (bearing + spread <= 2 * WP_HALF_TURN && low < high &&
               ways[--high].bearing >= bearing + spread) {
            *next++ = (label_entry){length + ways[high].length, ways[high].hub, high};
        }
    }
    label->count = (size_t)(next - label->entries);
}

/* Writes `value` in the table for the reflex vertex of each idle view, whether or not the view
 * includes the end. */
static void mark_idle(const wp_mesh_hl *ways, const end_label *label, double *table, double value)
{
    const wp_wedge *wedges = ways->visibility.wedges;
    for (size_t i = 0; i < label->end.incident.count; i++) {
        const wp_views *views = views_of(ways, label, i);
        for (size_t view = views->first_idle, end = views[1].first; view < end; view++) {
            table[wedges[view] / 2] = value;
        }
    }
}

/* Adds the idle views that include the end to its label, except those whose reflex vertex has
 * `unwanted` in the table. */
static void add_idle_views(const wp_mesh_hl *ways, end_label *label, const double *table,
                           double unwanted)
{
    const wp_visibility_graph *visibility = &ways->visibility;
    const wp_wedge *wedges = visibility->wedges;
    wp_fixed_point at = label->end.poly_point.at;
    for (size_t i = 0; i < label->end.incident.count; i++) {
        const wp_views *views = views_of(ways, label, i);
        for (uint32_t view = views->first_idle, end = views[1].first; view < end; view++) {
            uint32_t reflex = wedges[view] / 2;
            if (wp_key_of(table[reflex]) != wp_key_of(unwanted) &&
                wp_view_includes(visibility, view, at)) {
                label->entries[label->count++] = (label_entry){
                    wp_vector_length(wp_vector(visibility->anchors[reflex], at)), reflex, WP_NONE};
            }
        }
    }
}

static void forget(double *table, const end_label *label)
{
    EACH_ENTRY(at, label)
    {
        table[at->hub] = INFINITY;
    }
}

static void enter(double *table, const end_label *label)
{
    EACH_ENTRY(at, label)
    {
        table[at->hub] = wp_min(at->length, table[at->hub]);
    }
}

/* Returns the least length through a hub of both the table and the end's label, and sets `best` to
 * that entry of the label. */
static double meet(const double *table, const end_label *label, const label_entry **best)
{
    double least = INFINITY;
    *best = NULL;
    EACH_ENTRY(at, label)
    {
        if (table[at->hub] + at->length < least) {
            least = table[at->hub] + at->length;
            *best = at;
        }
    }
    return least;
}

/* Appends the reflex vertices between the end and the hub, without the hub. */
static wp_status climb(const wp_taut_labels *labels, const label_entry *entry, wp_search *search)
{
    for (uint32_t way = entry->way; way != WP_NONE; way = labels->links[way].rest) {
        WP_TRY_ALLOC(WP_PUSH(&search->chain, labels->links[way].reflex));
    }
    return WP_OK;
}

static wp_status unfold(const wp_taut_labels *labels, const label_entry *first,
                        const label_entry *second, wp_search *search)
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

/* Returns the least length if that is within `limit`. Otherwise it returns the length of some path,
 * or INFINITY. */
static double join_within(const wp_mesh_hl *ways, end_label *start, end_label *goal, double *table,
                          double limit, const label_entry **best)
{
    fill_label(&ways->labels, start, wp_cost_ceiling(limit));
    fill_label(&ways->labels, goal, wp_cost_ceiling(limit));
    /* The table is not cleared, so each entry that the goal will read is set here. An idle view is
     * tried only if the other end's label may have its reflex vertex. */
    mark_idle(ways, start, table, 0);
    mark_idle(ways, goal, table, INFINITY);
    forget(table, goal);
    add_idle_views(ways, start, table, 0);
    enter(table, start);
    add_idle_views(ways, goal, table, INFINITY);
    return meet(table, goal, best);
}

/* A guess at the length is used as a first limit only if it rules out most of the work. */
static double first_limit(const end_label *start, const end_label *goal, double guess)
{
    const end_label *const ends[] = {start, goal};
    size_t kept = 0;
    for (size_t i = 0; i < WP_COUNT(ends); i++) {
        for (const join *at = ends[i]->joins, *end = at + ends[i]->join_count; at != end; at++) {
            kept += at->least <= guess ? at->way_count : 0;
        }
    }
    return 2 * kept < start->way_count + goal->way_count ? guess : INFINITY;
}

wp_status wp_mesh_hl_find(const wp_mesh_hl *ways, const wp_navmesh_end *from,
                          const wp_navmesh_end *to, wp_search *search, double *length)
{

    *length = wp_vector_length(wp_vector(from->poly_point.at, to->poly_point.at));
    if (is_in_clear_line(ways->mesh, from->poly_point, to)) {
        return WP_OK;
    }
    end_label start;
    end_label goal;
    WP_TRY(find_joins(ways, from, to->poly_point.at, &search->arena, &start));
    WP_TRY(find_joins(ways, to, from->poly_point.at, &search->arena, &goal));
    search->expanded += start.join_count + goal.join_count;
    size_t hub_count = ways->mesh->reflex_vertices.count;
    size_t reach_count = most_entries(&start) + most_entries(&goal);
    double *table = wp_search_scratch(
        search, hub_count * sizeof(double) + reach_count * sizeof(label_entry), 1);
    WP_TRY_ALLOC(table);
    start.entries = (label_entry *)(table + hub_count);
    goal.entries = start.entries + most_entries(&start);
    double limit = first_limit(&start, &goal, *length * ways->labels.winding);
    const label_entry *second = NULL;
    *length = join_within(ways, &start, &goal, table, limit, &second);
    if (*length > limit) {
        *length = join_within(ways, &start, &goal, table, *length, &second);
    }
    if (!second) {
        return WP_OK;
    }
    const label_entry *first = start.entries;
    while (first->hub != second->hub || first->length != table[second->hub]) {
        first++;
    }
    return unfold(&ways->labels, first, second, search);
}

/* The state of a many-to-many query. */
typedef struct matrix {
    const wp_mesh_hl *ways;
    double *table; /* INFINITY between uses */
    wp_arena kept; /* for the targets */
    wp_arena passing;
} matrix;

typedef struct matrix_end {
    end_label label;
    bool is_pinch;
} matrix_end;

/* Enters an end's label in the table. The end's polygons are allocated in `arena`, and its label
 * lasts until the next call. */
static wp_status enter_end(matrix *work, const wp_location *location, wp_arena *arena,
                           matrix_end *result)
{
    const wp_mesh_hl *ways = work->ways;
    end_label *label = &result->label;
    wp_navmesh_end end;
    wp_arena_reset(&work->passing);
    WP_TRY(wp_navmesh_end_at(ways->mesh, wp_poly_point_of(location), arena, &end));
    result->is_pinch = wp_navmesh_is_pinch(ways->mesh, end.poly_point);
    WP_TRY(find_joins(ways, &end, end.poly_point.at, &work->passing, label));
    label->entries = wp_arena_allocate(&work->passing, most_entries(label), sizeof(label_entry));
    WP_TRY_ALLOC(label->entries);
    fill_label(&ways->labels, label, INFINITY);
    add_idle_views(ways, label, work->table, 0);
    enter(work->table, label);
    return WP_OK;
}

/* Every source is compared with the target, so only the target's shortest entry for each hub is
 * kept. */
static wp_status keep_target(matrix *work, const wp_location *location, matrix_end *result)
{
    WP_TRY(enter_end(work, location, &work->kept, result));
    end_label *label = &result->label;
    size_t count = 0;
    EACH_ENTRY(at, label)
    {
        if (at->length == work->table[at->hub]) {
            work->table[at->hub] = INFINITY;
            label->entries[count++] = *at;
        }
    }
    label_entry *kept = wp_arena_allocate(&work->kept, count, sizeof *kept);
    WP_TRY_ALLOC(kept);
    label->entries = memcpy(kept, label->entries, count * sizeof *kept);
    label->count = count;
    return WP_OK;
}

/* As in a search, an end at a pinch belongs to whichever area has the other end in clear line. */
static double length_between(const matrix *work, const matrix_end *from, const matrix_end *to)
{
    const wp_navmesh *mesh = work->ways->mesh;
    wp_ray ray = {.from = from->label.end.poly_point};
    wp_ray_aim(&ray, to->label.end.poly_point);
    if (from->is_pinch || to->is_pinch
            ? wp_navmesh_cast_from_any_area(mesh, &ray) &&
                  wp_navmesh_shares_point(mesh, to->label.end.poly_point, ray.polygon)
            : is_in_clear_line(mesh, ray.from, &to->label.end)) {
        return wp_vector_length(wp_vector(ray.from.at, ray.to));
    }
    const label_entry *best = NULL;
    return meet(work->table, &to->label, &best);
}

static wp_status fill(matrix *work, const wp_location *sources, size_t source_count,
                      const wp_location *targets, size_t target_count, double *lengths)
{
    size_t hub_count = work->ways->mesh->reflex_vertices.count;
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
        forget(work->table, &from.label);
    }
    return WP_OK;
}

wp_status wp_mesh_hl_lengths(const wp_mesh_hl *ways, const wp_location *sources,
                             size_t source_count, const wp_location *targets, size_t target_count,
                             double *lengths)
{
    matrix work = {.ways = ways};
    wp_status status = fill(&work, sources, source_count, targets, target_count, lengths);
    wp_arena_free(&work.kept);
    wp_arena_free(&work.passing);
    return status;
}
