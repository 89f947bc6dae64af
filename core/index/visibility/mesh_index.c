#include "index/visibility/mesh_index.h"

#include "index/visibility/mesh_hl_query.h"
#include "navmesh/query/pinch.h"
#include "navmesh/search/waypoints.h"

typedef struct mesh_index {
    wp_index base;
    wp_mesh_hl hl;
} mesh_index;

/* Places an end of a search on the index's mesh. An end from another mesh must lie in just one area
 * of this one, since at a pinch there is no telling which area is meant. */
static wp_status carry_over(const mesh_index *index, wp_search *search, const wp_location *location,
                            wp_navmesh_end *end, bool *is_sure)
{
    if (search->space == index->base.space) {
        return wp_navmesh_end_at(index->hl.mesh, wp_poly_point_of(location), &search->arena, end);
    }
    wp_location found = wp_locate(index->base.space, wp_position_of(location), WP_ANY_COMPONENT);
    *is_sure &= found.ground == WP_GROUND_WALKABLE &&
                wp_fixed_equal(found.fixed_point, location->fixed_point) &&
                !wp_navmesh_is_ambiguous(index->base.space, &found);
    return *is_sure
               ? wp_navmesh_end_at(index->hl.mesh, wp_poly_point_of(&found), &search->arena, end)
               : WP_OK;
}

/* Converts a reflex vertex of the index to a turn on the search's mesh. The turn's polygon matters
 * only where lines fork, and is known only on the index's own mesh. */
static wp_poly_point turn_at(const mesh_index *index, const wp_navmesh *mesh, uint32_t reflex)
{
    if (mesh->has_forks && mesh == index->hl.mesh) {
        return wp_reflex_vertex_poly_point(mesh, reflex);
    }
    return (wp_poly_point){index->hl.visibility.anchors[reflex], WP_NONE};
}

/* Checks that the indexed path is clear on the search's mesh too, and all at the least price. */
static wp_status check_untouched(const mesh_index *index, wp_search *search, double length,
                                 bool *is_untouched)
{
    const wp_navmesh *mesh = (const wp_navmesh *)search->space;
    const wp_prices *prices = &search->options.movement.prices;
    wp_ray ray = {.from = wp_poly_point_of(&search->start),
                  .prices = prices->uniform ? NULL : prices->of_terrain};
    double cost = 0;
    for (size_t i = 0; *is_untouched && i <= search->chain.count; i++) {
        wp_poly_point turn = wp_poly_point_of(&search->goal);
        if (i < search->chain.count) {
            turn = turn_at(index, mesh, search->chain.items[i]);
        }
        wp_ray_aim(&ray, turn);
        *is_untouched = wp_navmesh_cast(mesh, &ray);
        ray.from = (wp_poly_point){ray.to, ray.polygon};
        cost += ray.cost;
    }
    wp_navmesh_end goal;
    WP_TRY(wp_navmesh_end_at(mesh, wp_poly_point_of(&search->goal), &search->arena, &goal));
    *is_untouched &= wp_polygon_list_has(&goal.incident, ray.polygon) &&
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
    wp_navmesh_end from;
    wp_navmesh_end to;
    bool is_sure = true;
    double length = INFINITY;
    WP_TRY(carry_over(index, search, &search->start, &from, &is_sure));
    WP_TRY(carry_over(index, search, &search->goal, &to, &is_sure));
    if (is_sure) {
        WP_TRY(wp_mesh_hl_find(&index->hl, &from, &to, search, &length));
    }
    is_sure = isfinite(length);
    if (is_sure && (options->is_stricter || search->space != index->base.space)) {
        WP_TRY(check_untouched(index, search, length, &is_sure));
    }
    if (!is_sure) {
        return wp_search_go_online(search);
    }
    double cost =
        wp_lattice_length(&index->hl.mesh->lattice, length) * options->movement.prices.least;
    search->outcome = cost > wp_cost_ceiling(options->max_cost) ? WP_OVER_MAX_COST : WP_FOUND;
    return WP_OK;
}

static wp_status trace(wp_search *search)
{
    const wp_navmesh *mesh = (const wp_navmesh *)search->space;
    wp_poly_points *turns = &search->turns;
    turns->count = 0;
    WP_TRY_ALLOC(WP_RESERVE(turns, search->chain.count + 2));
    turns->items[turns->count++] = wp_poly_point_of(&search->start);
    if (search->outcome == WP_FOUND) {
        for (size_t i = 0; i < search->chain.count; i++) {
            turns->items[turns->count++] = turn_at(index_of(search), mesh, search->chain.items[i]);
        }
        turns->items[turns->count++] = wp_poly_point_of(&search->goal);
    }
    return wp_navmesh_finish_path(mesh, search, &search->start, &search->goal, true);
}

static wp_status start(const wp_index *base, wp_search *search)
{
    static const wp_search_ops search_ops = {.step = step, .trace = trace};
    const wp_navmesh *mesh = (const wp_navmesh *)search->space;
    const wp_lattice *lattice = &((const mesh_index *)base)->hl.mesh->lattice;
    /* A radius rounds each wall's corner into short edges. A new obstacle may change the edges
     * beside it and so open a sliver of ground, and then the index's lengths are not lower bounds.
     * That cannot happen on a level, where an obstacle is cut from walls that have already been
     * moved. */
    bool may_be_looser = mesh->uneroded && !mesh->detail_mesh && search->space != base->space;
    if (may_be_looser || wp_has_offmesh_links(&search->options.movement) ||
        lattice->step != mesh->lattice.step ||
        !wp_points_equal(lattice->shift, mesh->lattice.shift)) {
        return wp_search_go_online(search);
    }
    wp_navmesh_face_ends(mesh, search);
    search->chain.count = 0;
    search->optimal = true;
    search->search_ops = &search_ops;
    return WP_OK;
}

static wp_status find_costs(const wp_index *base, const wp_location *sources, size_t source_count,
                            const wp_location *targets, size_t target_count, double *costs)
{
    WP_TRY(wp_mesh_hl_lengths(&((const mesh_index *)base)->hl, sources, source_count, targets,
                              target_count, costs));
    const wp_lattice *lattice = &((const wp_navmesh *)base->space)->lattice;
    for (size_t i = 0; i < source_count * target_count; i++) {
        costs[i] = wp_lattice_length(lattice, costs[i]) * base->movement.prices.least;
    }
    return WP_OK;
}

static void destroy(wp_index *base)
{
    wp_mesh_hl *hl = &((mesh_index *)base)->hl;
    wp_visibility_graph_free(&hl->visibility);
    wp_taut_labels_free(&hl->labels);
}

static wp_status build_parts(mesh_index *index, wp_index_budget budget)
{
    const wp_navmesh *mesh = index->hl.mesh;
    wp_visibility_graph *visibility = &index->hl.visibility;
    wp_taut_labels *labels = &index->hl.labels;
    wp_reflex_graph graph = {0};
    wp_status status = wp_visibility_graph_build(visibility, &graph, mesh, &budget);
    status = status == WP_OK ? wp_taut_labels_build(labels, &graph, mesh, &budget) : status;
    wp_reflex_graph_free(&graph);
    WP_TRY(status);
    const void *parts[] = {visibility->anchors, visibility->views, visibility->wedges,
                           visibility->rays,    labels->bends,     labels->firsts,
                           labels->ways,        labels->links};
    for (size_t i = 0; i < WP_COUNT(parts); i++) {
        wp_ref_add_bytes(index, wp_memory_size(parts[i]));
    }
    return wp_visibility_graph_set_idle(visibility, mesh, wp_taut_labels_lead_on, labels,
                                        budget.cancel);
}

wp_status wp_navmesh_index_build(wp_index **built, const wp_space *space,
                                 const wp_movement *movement, const wp_index_budget *budget)
{
    static const wp_index_methods methods = {
        .start = start, .costs = find_costs, .destroy = destroy};
    if (space->methods->type != WP_TYPE_NAVMESH || space->has_stale_components ||
        !movement->prices.uniform || wp_has_offmesh_links(movement)) {
        return WP_NOT_INDEXED;
    }
    mesh_index *index = wp_index_create(sizeof *index, &methods, space, movement);
    WP_TRY_ALLOC(index);
    index->hl.mesh = (const wp_navmesh *)space;
    return wp_index_deliver(built, &index->base, build_parts(index, *budget));
}
