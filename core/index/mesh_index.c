#include "index/mesh_index.h"

#include <string.h>

#include "index/mesh_labels.h"
#include "mesh/index.h"
#include "mesh/pinch.h"
#include "mesh/waypoints.h"

typedef struct mesh_index {
    wp_index base;
    const wp_mesh *mesh;
    wp_sights sights;
    wp_taut_labels labels;
} mesh_index;

/* A length for each corner, in memory that may be declared as words. */
typedef double __attribute__((may_alias)) hub_length;

/* One end of a path. */
typedef struct path_end {
    wp_place place;
    wp_holders holders;
    wp_wedges wedges;
    wp_reach *reaches;
    size_t count;
    bool is_pinch; /* in a matrix */
} path_end;

static wp_status place_end(const wp_mesh *mesh, wp_place place, wp_arena *arena, path_end *end)
{
    *end = (path_end){.place = place};
    return wp_mesh_holders(mesh, place, arena, &end->holders);
}

/* Finds its wedges, and sets `count` to the most reaches that it can have. */
static wp_status look_around(const mesh_index *index, path_end *end, wp_arena *arena)
{
    WP_TRY(wp_sights_find(&index->sights, end->place.at, &end->holders, arena, &end->wedges));
    end->count = wp_taut_reach_limit(&index->labels, &end->wedges);
    return WP_OK;
}

static void reach_out(const mesh_index *index, path_end *end, wp_reach *room)
{
    end->reaches = room;
    end->count = wp_taut_reach(&index->labels, end->place.at, &end->wedges, room);
}

static bool is_in_clear_line(const wp_mesh *mesh, wp_place from, const path_end *to)
{
    wp_ray ray = {.from = from, .to = to->place.at};
    return wp_mesh_cast(mesh, &ray) && wp_holders_include(&to->holders, ray.polygon);
}

static void forget(hub_length *table, const path_end *end)
{
    for (const wp_reach *at = end->reaches, *last = at + end->count; at != last; at++) {
        table[at->hub] = INFINITY;
    }
}

static void enter(hub_length *table, const path_end *end)
{
    for (const wp_reach *at = end->reaches, *last = at + end->count; at != last; at++) {
        table[at->hub] = wp_min(at->length, table[at->hub]);
    }
}

/* The least length by way of the table, and which of the end's reaches gives it. */
static double meet(const hub_length *table, const path_end *end, const wp_reach **best)
{
    double least = INFINITY;
    for (const wp_reach *at = end->reaches, *last = at + end->count; at != last; at++) {
        if (table[at->hub] + at->length < least) {
            least = table[at->hub] + at->length;
            *best = at;
        }
    }
    return least;
}

static wp_status unfold(const mesh_index *index, const wp_reach *first, const wp_reach *second,
                        wp_search *search)
{
    WP_TRY(wp_taut_unfold(&index->labels, first, search));
    WP_NEED(WP_PUSH(&search->chain, first->hub));
    size_t turn = search->chain.count;
    WP_TRY(wp_taut_unfold(&index->labels, second, search));
    struct {
        wp_node *items;
        size_t count;
    } rest = {search->chain.items + turn, search->chain.count - turn};
    WP_REVERSE(&rest);
    return WP_OK;
}

/* Appends the corners of the shortest path to `chain`. Its length is in steps, or INFINITY. */
static wp_status find_corners(const mesh_index *index, path_end *from, path_end *to,
                              wp_search *search, double *length)
{
    if (is_in_clear_line(index->mesh, from->place, to)) {
        *length = wp_way_length(wp_way(from->place.at, to->place.at));
        return WP_OK;
    }
    WP_TRY(look_around(index, from, &search->arena));
    WP_TRY(look_around(index, to, &search->arena));
    search->expanded += from->wedges.count + to->wedges.count;
    size_t hub_count = index->mesh->corners.count;
    size_t reach_words = (from->count + to->count) * sizeof(wp_reach) / sizeof(uint64_t);
    search->words.count = 0;
    WP_NEED(WP_RESERVE(&search->words, hub_count + reach_words));
    hub_length *table = (hub_length *)search->words.items;
    reach_out(index, from, (wp_reach *)(search->words.items + hub_count));
    reach_out(index, to, from->reaches + from->count);
    /* Only the goal's hubs will be read, so the rest of the table may hold anything. */
    forget(table, to);
    enter(table, from);
    const wp_reach *second = NULL;
    *length = meet(table, to, &second);
    if (!second) {
        return WP_OK;
    }
    const wp_reach *first = from->reaches;
    while (first->hub != second->hub || first->length != table[second->hub]) {
        first++;
    }
    return unfold(index, first, second, search);
}

typedef struct holder_count {
    wp_point point; /* in steps */
    const wp_mesh *mesh;
    wp_place place;
    size_t count;
} holder_count;

static double count_holder(void *context, uint32_t polygon, double limit)
{
    holder_count *found = context;
    if (wp_polygon_holds(found->mesh, polygon, found->place.at)) {
        found->place.polygon = polygon;
        found->count++;
    }
    return limit;
}

/* Places an end of a search on the index's mesh. If it is from another mesh, its spot must lie in
 * just one area of this one: at a pinch or between floors, there is no telling which is meant. */
static wp_status carry_over(const mesh_index *index, wp_search *search, const wp_location *location,
                            path_end *end, bool *is_sure)
{
    if (search->space == index->base.space) {
        return place_end(index->mesh, wp_place_of(location), &search->arena, end);
    }
    holder_count found = {wp_spot_point(location->spot), index->mesh, {location->spot}};
    wp_mesh_search(index->mesh, 0, wp_measure_from_point, count_holder, &found);
    WP_TRY(found.count > 0 ? place_end(index->mesh, found.place, &search->arena, end) : WP_OK);
    *is_sure &= found.count > 0 && found.count == end->holders.count;
    return WP_OK;
}

/* Whether the search's own mesh has the path too, all of it at the least price. */
static wp_status check_untouched(const mesh_index *index, wp_search *search, double length,
                                 bool *is_untouched)
{
    const wp_mesh *mesh = (const wp_mesh *)search->space;
    const wp_prices *prices = &search->options.movement.prices;
    wp_ray ray = {.from = wp_place_of(&search->start),
                  .prices = prices->uniform ? NULL : prices->of_terrain};
    double cost = 0;
    for (size_t i = 0; *is_untouched && i <= search->chain.count; i++) {
        ray.to = i < search->chain.count ? index->sights.marks[search->chain.items[i]]
                                         : search->goal.spot;
        *is_untouched = wp_mesh_cast(mesh, &ray);
        ray.from = (wp_place){ray.to, ray.polygon};
        cost += ray.cost;
    }
    path_end goal;
    WP_TRY(place_end(mesh, wp_place_of(&search->goal), &search->arena, &goal));
    *is_untouched &= wp_holders_include(&goal.holders, ray.polygon) &&
                     cost <= wp_cost_ceiling(length * prices->least);
    return WP_OK;
}

static const mesh_index *index_of(const wp_search *search)
{
    return (const mesh_index *)search->options.index;
}

static wp_status step(wp_search *search, wp_budget budget)
{
    (void)budget;
    const mesh_index *index = index_of(search);
    const wp_path_options *options = &search->options;
    path_end from;
    path_end to;
    bool is_sure = true;
    double length = INFINITY;
    WP_TRY(carry_over(index, search, &search->start, &from, &is_sure));
    WP_TRY(carry_over(index, search, &search->goal, &to, &is_sure));
    WP_TRY(is_sure ? find_corners(index, &from, &to, search, &length) : WP_OK);
    is_sure = isfinite(length);
    if (is_sure && (options->is_stricter || search->space != index->base.space)) {
        WP_TRY(check_untouched(index, search, length, &is_sure));
    }
    if (!is_sure) {
        return wp_search_go_online(search);
    }
    double cost = wp_lattice_length(&index->mesh->lattice, length) * options->movement.prices.least;
    search->outcome = cost > wp_cost_ceiling(options->max_cost) ? WP_OVER_MAX_COST : WP_FOUND;
    return WP_OK;
}

static wp_status trace(wp_search *search)
{
    const wp_spot *corners = index_of(search)->sights.marks;
    wp_spots *spots = &search->spots;
    spots->count = 0;
    WP_NEED(WP_RESERVE(spots, search->chain.count + 2));
    spots->items[spots->count++] = search->start.spot;
    if (search->outcome == WP_FOUND) {
        for (size_t i = 0; i < search->chain.count; i++) {
            spots->items[spots->count++] = corners[search->chain.items[i]];
        }
        spots->items[spots->count++] = search->goal.spot;
    }
    return wp_mesh_finish_path((const wp_mesh *)search->space, search, &search->start,
                               &search->goal, true);
}

static bool has_links(const wp_movement *movement)
{
    return movement->passages && movement->passages->count > 0;
}

static wp_status start(const wp_index *base, wp_search *search)
{
    static const wp_stepper stepper = {.step = step, .trace = trace};
    const wp_mesh *mesh = (const wp_mesh *)search->space;
    const wp_lattice *own = &((const mesh_index *)base)->mesh->lattice;
    if (has_links(&search->options.movement) || own->step != mesh->lattice.step ||
        !wp_points_equal(own->shift, mesh->lattice.shift)) {
        return wp_search_go_online(search);
    }
    wp_mesh_face_ends(mesh, search);
    search->chain.count = 0;
    search->optimal = true;
    search->stepper = &stepper;
    return WP_OK;
}

/* Many to many. */
typedef struct matrix {
    const mesh_index *index;
    hub_length *table; /* INFINITY between uses */
    wp_arena kept;     /* for the targets */
    wp_arena passing;
} matrix;

/* Enters an end in the table. Its holders are in `arena`, and its reaches last until the next. */
static wp_status enter_end(matrix *work, const wp_location *location, wp_arena *arena,
                           path_end *end)
{
    wp_arena_reset(&work->passing);
    WP_TRY(place_end(work->index->mesh, wp_place_of(location), arena, end));
    end->is_pinch =
        !wp_spots_equal(wp_mesh_off_pinch(work->index->mesh, end->place).at, location->spot);
    WP_TRY(look_around(work->index, end, &work->passing));
    wp_reach *room = wp_arena_allocate(&work->passing, end->count, sizeof *room);
    WP_NEED(room);
    reach_out(work->index, end, room);
    enter(work->table, end);
    return WP_OK;
}

/* Every source will meet the target, so only its shortest way to each hub is kept. */
static wp_status keep_target(matrix *work, const wp_location *location, path_end *end)
{
    WP_TRY(enter_end(work, location, &work->kept, end));
    size_t count = 0;
    for (size_t i = 0; i < end->count; i++) {
        wp_reach reach = end->reaches[i];
        if (reach.length == work->table[reach.hub]) {
            work->table[reach.hub] = INFINITY;
            end->reaches[count++] = reach;
        }
    }
    wp_reach *kept = wp_arena_allocate(&work->kept, count, sizeof *kept);
    WP_NEED(kept);
    end->reaches = memcpy(kept, end->reaches, count * sizeof *kept);
    end->count = count;
    return WP_OK;
}

/* As in a search, an end at a pinch belongs to whichever area has the other in clear line. */
static double length_between(const matrix *work, const path_end *from, const path_end *to)
{
    const wp_mesh *mesh = work->index->mesh;
    wp_ray ray = {.from = from->place, .to = to->place.at};
    if (wp_mesh_cast_from_any_area(mesh, &ray) &&
        (wp_holders_include(&to->holders, ray.polygon) || from->is_pinch || to->is_pinch)) {
        return wp_way_length(wp_way(from->place.at, to->place.at));
    }
    const wp_reach *best = NULL;
    return meet(work->table, to, &best);
}

static wp_status fill(matrix *work, const wp_location *sources, size_t source_count,
                      const wp_location *targets, size_t target_count, double *costs)
{
    const wp_mesh *mesh = work->index->mesh;
    path_end *ends = wp_arena_allocate(&work->kept, target_count, sizeof *ends);
    work->table = wp_arena_allocate(&work->kept, mesh->corners.count, sizeof(double));
    WP_NEED(ends && work->table);
    for (size_t i = 0; i < mesh->corners.count; i++) {
        work->table[i] = INFINITY;
    }
    for (size_t i = 0; i < target_count; i++) {
        WP_TRY(keep_target(work, &targets[i], &ends[i]));
    }
    for (size_t source = 0; source < source_count; source++) {
        path_end from;
        WP_TRY(enter_end(work, &sources[source], &work->passing, &from));
        for (size_t i = 0; i < target_count; i++) {
            double length = sources[source].component == targets[i].component
                                ? length_between(work, &from, &ends[i])
                                : INFINITY;
            *costs++ =
                wp_lattice_length(&mesh->lattice, length) * work->index->base.movement.prices.least;
        }
        forget(work->table, &from);
    }
    return WP_OK;
}

static wp_status find_costs(const wp_index *base, const wp_location *sources, size_t source_count,
                            const wp_location *targets, size_t target_count, double *costs)
{
    matrix work = {.index = (const mesh_index *)base};
    wp_status status = fill(&work, sources, source_count, targets, target_count, costs);
    wp_arena_free(&work.kept);
    wp_arena_free(&work.passing);
    return status;
}

static void destroy(wp_index *base)
{
    mesh_index *index = (mesh_index *)base;
    wp_sights_free(&index->sights);
    wp_taut_labels_free(&index->labels);
}

static wp_status build_parts(mesh_index *index, wp_index_budget budget)
{
    wp_corner_graph graph = {0};
    wp_status status = wp_sights_build(&index->sights, &graph, index->mesh, &budget);
    if (status == WP_OK) {
        status = wp_taut_labels_build(&index->labels, &graph, index->mesh, &budget);
    }
    wp_free(graph.firsts);
    wp_free(graph.edges);
    wp_free(graph.sequels);
    WP_TRY(status);
    const void *parts[] = {index->sights.marks, index->sights.firsts, index->sights.views,
                           index->labels.bends, index->labels.firsts, index->labels.ways,
                           index->labels.links};
    for (size_t i = 0; i < WP_COUNT(parts); i++) {
        wp_shared_add_bytes(index, wp_memory_size(parts[i]));
    }
    return WP_OK;
}

wp_status wp_mesh_index_build(wp_index **built, const wp_space *space, const wp_movement *movement,
                              const wp_index_budget *budget)
{
    static const wp_index_methods methods = {
        .start = start, .costs = find_costs, .destroy = destroy};
    if (space->methods->locate != wp_mesh_locate || space->is_coarse || !movement->prices.uniform ||
        has_links(movement)) {
        return WP_NOT_INDEXED;
    }
    mesh_index *index = wp_index_create(sizeof *index, &methods, space, movement);
    WP_NEED(index);
    index->mesh = (const wp_mesh *)space;
    return wp_index_deliver(built, &index->base, build_parts(index, *budget));
}
