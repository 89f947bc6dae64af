#include "catalog/indexes.h"

#include "catalog/spaces.h"
#include "index/kinds.h"

wp_index_ref wp_indexes_borrow(wp_snapshot *snapshot)
{
    const wp_indexes *indexes = wp_snapshot_root(snapshot)->indexes;
    if (!indexes) {
        return (wp_index_ref){0};
    }
    if (!snapshot->origin) {
        return (wp_index_ref){wp_ref_retain(indexes), {.may_be_stricter = true}};
    }
    if (!snapshot->has_monotone_diff) {
        snapshot->monotone_diff = wp_monotone_diff_between(indexes->map, snapshot->map);
        snapshot->has_monotone_diff = true;
    }
    return (wp_index_ref){snapshot->monotone_diff.may_be_stricter ? wp_ref_retain(indexes) : NULL,
                          snapshot->monotone_diff};
}

/* In all but the terrains that block and their prices. */
static bool moves_alike(const wp_space_key *space_key, const wp_movement *movement,
                        const wp_query_filter *agent)
{
    bool is_on_squares = agent->setting & WP_ON_SQUARES;
    return wp_space_keys_differ_only_in_terrains(space_key, &agent->space_key) &&
           (!is_on_squares || (movement->diagonal == agent->movement.diagonal &&
                               movement->diagonal_cost == agent->movement.diagonal_cost));
}

static bool have_same_prices(const wp_prices *a, const wp_prices *b)
{
    return a->count == b->count &&
           (a->count == 0 || memcmp(a->of_terrain, b->of_terrain, a->count * sizeof(double)) == 0);
}

void wp_indexes_choose(const wp_index_ref *index_ref, const wp_query_filter *agent,
                       const wp_space *space, wp_path_options *options)
{
    const wp_prices *prices = &agent->movement.prices;
    options->index = NULL;
    for (size_t i = 0; index_ref->indexes && i < index_ref->indexes->count; i++) {
        const struct wp_indexed *item = &index_ref->indexes->items[i];
        const wp_movement *movement = &item->index->movement;
        /* A new wall may open a raster's cell, by closing the one that it was cut off from. */
        bool is_other_raster = agent->setting == WP_ON_RASTER &&
                               (index_ref->indexes->map != agent->map ||
                                !wp_space_keys_equal(&item->space_key, &agent->space_key));
        if (is_other_raster || !moves_alike(&item->space_key, movement, agent)) {
            continue;
        }
        bool is_same = have_same_prices(&movement->prices, prices);
        if ((is_same || !options->index) &&
            wp_monotone_diff_is_stricter(&index_ref->monotone_diff, index_ref->indexes->map,
                                         &movement->prices, prices)) {
            options->index = item->index;
            options->is_stricter =
                !is_same ||
                item->index->space !=
                    (agent->movement.offmesh_links ? space : wp_space_best_known(space));
        }
    }
    /* Where an agent has a radius, what is stricter may move the ends of links. */
    if (options->index && options->is_stricter && agent->movement.offmesh_links &&
        !(agent->setting & WP_ON_GRID)) {
        options->index = NULL;
    }
}

typedef struct wp_index_subject {
    wp_query_filter agent;
    wp_linked_space linked_space;
} subject;

static void end_indexes(void *piece)
{
    const wp_indexes *indexes = piece;
    wp_map_release(indexes->map);
    for (size_t i = 0; i < indexes->count; i++) {
        wp_index_release(indexes->items[i].index);
    }
}

static wp_status add_subject(wp_index_plan *plan, wp_snapshot *snapshot, const char *profile)
{
    WP_TRY_ALLOC(WP_PUSH(&plan->subjects, (subject){0}));
    subject *own = &WP_LAST(&plan->subjects);
    wp_query_options options = wp_options_naming(profile);
    wp_problem problem;
    WP_TRY_ALLOC(wp_query_filter_resolve(&own->agent, snapshot, &options, NULL,
                                         (wp_query_filter_needs){0}, &problem));
    for (const subject *other = plan->subjects.items; other < own; other++) {
        if (moves_alike(&other->agent.space_key, &other->agent.movement, &own->agent) &&
            have_same_prices(&other->agent.movement.prices, &own->agent.movement.prices)) {
            return WP_OK;
        }
    }
    wp_spaces_find(snapshot, &own->agent.space_key, 0, &own->linked_space);
    own->agent.movement.offmesh_links = own->linked_space.offmesh_links;
    return WP_OK;
}

wp_status wp_index_plan_create(wp_index_plan *plan, wp_snapshot *snapshot)
{
    WP_TRY(add_subject(plan, snapshot, "default"));
    const char *name = NULL;
    json_t *profile = NULL;
    json_object_foreach (wp_snapshot_profiles(snapshot), name, profile) {
        WP_TRY(add_subject(plan, snapshot, name));
    }
    plan->indexes = wp_ref_create(
        sizeof(wp_indexes) + plan->subjects.count * sizeof(struct wp_indexed), end_indexes);
    WP_TRY_ALLOC(plan->indexes);
    plan->indexes->map = wp_map_retain(snapshot->map);
    return WP_OK;
}

void wp_index_plan_build(wp_index_plan *plan, wp_index_budget budget)
{
    wp_indexes *indexes = plan->indexes;
    for (size_t i = 0; i < plan->subjects.count; i++) {
        const subject *own = &plan->subjects.items[i];
        wp_index *index = NULL;
        if (own->linked_space.space &&
            wp_build_best_index(&index, own->agent.space_key.space, own->linked_space.space,
                                &own->agent.movement, &budget) == WP_OK) {
            indexes->items[indexes->count++] = (struct wp_indexed){own->agent.space_key, index};
            indexes->bytes += wp_ref_bytes(index);
            atomic_store(&plan->built_bytes, indexes->bytes);
            budget.bytes -= wp_ref_bytes(index) < budget.bytes ? wp_ref_bytes(index) : budget.bytes;
        }
    }
}

void wp_index_plan_free(wp_index_plan *plan)
{
    for (size_t i = 0; i < plan->subjects.count; i++) {
        wp_query_filter_free(&plan->subjects.items[i].agent);
        wp_linked_space_release(&plan->subjects.items[i].linked_space);
    }
    WP_ARRAY_FREE(&plan->subjects);
    wp_ref_release(plan->indexes);
}
