#include "engine/artifacts/indexes.h"

#include <string.h>

#include "base/assert.h"
#include "engine/artifacts/spaces.h"
#include "index/kinds.h"

/* The work that one index may take before its build is given up. */
#define WORK_BUDGET UINT64_C(3000000000)

typedef struct keyed_index {
    wp_space_key space_key;
    const wp_index *index;
} keyed_index;

struct wp_indexes {
    const wp_map *map;
    size_t count;
    keyed_index items[];
};

typedef struct planned_index {
    wp_query_filter filter;
    wp_linked_space linked_space; /* empty if the space is not ready */
} planned_index;

typedef struct index_artifact {
    wp_artifact artifact;
    /* The worker's, while it is building. */
    WP_ARRAY(planned_index) plan;
    size_t budget_bytes;
    wp_indexes *indexes;
    atomic_size_t built_bytes; /* of the indexes that are finished; any thread */
} index_artifact;

/* NULL if the snapshot has none. */
static index_artifact *find(const wp_snapshot *snapshot)
{
    const wp_list_node *list = &snapshot->artifacts[WP_ARTIFACT_INDEX];
    return wp_list_is_empty(list) ? NULL : (index_artifact *)wp_artifact_at(list->next);
}

const wp_indexes *wp_indexes_of(const wp_snapshot *snapshot)
{
    const index_artifact *cached = find(snapshot);
    return cached && cached->artifact.state == WP_ARTIFACT_BUILT ? cached->indexes : NULL;
}

wp_index_ref wp_indexes_borrow(wp_snapshot *snapshot)
{
    const wp_indexes *indexes = wp_indexes_of(wp_snapshot_root(snapshot));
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

/* Whether two agents move alike in all but the terrains that block them and their prices. */
static bool moves_alike(const wp_space_key *space_key, const wp_movement *movement,
                        const wp_query_filter *filter)
{
    bool is_on_squares = filter->space_mask & WP_ON_SQUARES;
    return wp_space_keys_differ_only_in_terrains(space_key, &filter->space_key) &&
           (!is_on_squares || (movement->diagonal == filter->movement.diagonal &&
                               movement->diagonal_cost == filter->movement.diagonal_cost));
}

static bool have_same_prices(const wp_prices *a, const wp_prices *b)
{
    return a->count == b->count &&
           (a->count == 0 || memcmp(a->of_terrain, b->of_terrain, a->count * sizeof(double)) == 0);
}

void wp_indexes_choose(const wp_index_ref *index_ref, const wp_query_filter *filter,
                       const wp_space *space, wp_path_options *options)
{
    const wp_indexes *indexes = index_ref->indexes;
    const wp_prices *prices = &filter->movement.prices;
    bool has_links = filter->movement.offmesh_links != NULL;
    options->index = NULL;
    for (size_t i = 0; indexes && i < indexes->count; i++) {
        const keyed_index *item = &indexes->items[i];
        const wp_movement *movement = &item->index->movement;
        /* A new wall may open a raster's cell, by closing the one that it was cut off from. */
        bool is_other_raster = filter->space_mask == WP_ON_RASTER &&
                               (indexes->map != filter->map ||
                                !wp_space_keys_equal(&item->space_key, &filter->space_key));
        if (is_other_raster || !moves_alike(&item->space_key, movement, filter)) {
            continue;
        }
        bool is_same = have_same_prices(&movement->prices, prices);
        if ((is_same || !options->index) &&
            wp_monotone_diff_is_stricter(&index_ref->monotone_diff, indexes->map, &movement->prices,
                                         prices)) {
            options->index = item->index;
            options->is_stricter =
                !is_same || item->index->space != (has_links ? space : wp_space_best_known(space));
        }
    }
    /* Where an agent has a radius, a stricter map may move the ends of links. */
    if (options->index && options->is_stricter && has_links && !(filter->space_mask & WP_ON_GRID)) {
        options->index = NULL;
    }
}

static void destroy_indexes(void *object)
{
    const wp_indexes *indexes = object;
    wp_map_release(indexes->map);
    for (size_t i = 0; i < indexes->count; i++) {
        wp_index_release(indexes->items[i].index);
    }
}

static void build_planned(index_artifact *cached, const planned_index *planned)
{
    const wp_query_filter *filter = &planned->filter;
    size_t built_bytes = atomic_load(&cached->built_bytes);
    wp_index_budget budget = {WORK_BUDGET, 0, &cached->artifact.demand.cancel};
    if (cached->budget_bytes > built_bytes) {
        budget.bytes = cached->budget_bytes - built_bytes;
    }
    wp_index *index = NULL;
    if (planned->linked_space.space &&
        wp_build_best_index(&index, filter->space_key.space, planned->linked_space.space,
                            &filter->movement, &budget) == WP_OK) {
        cached->indexes->items[cached->indexes->count++] = (keyed_index){filter->space_key, index};
        atomic_store(&cached->built_bytes, built_bytes + wp_ref_bytes(index));
    }
}

static bool build_indexes(wp_artifact *artifact, const wp_slice *slice)
{
    (void)slice;
    index_artifact *cached = (index_artifact *)artifact;
    artifact->status = WP_NOT_INDEXED;
    cached->indexes = wp_ref_create(sizeof(wp_indexes) + cached->plan.count * sizeof(keyed_index),
                                    destroy_indexes);
    if (cached->indexes) {
        cached->indexes->map = wp_map_retain(artifact->snapshot->map);
        for (size_t i = 0; i < cached->plan.count; i++) {
            build_planned(cached, &cached->plan.items[i]);
        }
        artifact->status = cached->indexes->count > 0 ? WP_OK : WP_NOT_INDEXED;
    }
    return true;
}

static void free_plan(index_artifact *cached)
{
    for (size_t i = 0; i < cached->plan.count; i++) {
        wp_query_filter_free(&cached->plan.items[i].filter);
        wp_linked_space_release(&cached->plan.items[i].linked_space);
    }
    WP_ARRAY_FREE(&cached->plan);
}

static void clear_indexes(wp_artifact *artifact)
{
    index_artifact *cached = (index_artifact *)artifact;
    free_plan(cached);
    wp_ref_release(cached->indexes);
    cached->indexes = NULL;
    atomic_store(&cached->built_bytes, 0);
}

/* A build that was cancelled may have left some profiles out, so none of it is kept. */
static bool finish_indexes(wp_artifact *artifact)
{
    if (wp_cancel_poll(&artifact->demand.cancel) != WP_OK) {
        artifact->status = WP_CANCELLED;
    }
    if (artifact->status != WP_OK) {
        clear_indexes(artifact);
        return false;
    }
    free_plan((index_artifact *)artifact);
    return true;
}

static wp_footprint indexes_footprint(const wp_artifact *artifact, const wp_snapshot *snapshot)
{
    const index_artifact *cached = (const index_artifact *)artifact;
    size_t bytes = artifact->state == WP_ARTIFACT_BUILT ? atomic_load(&cached->built_bytes) : 0;
    return (wp_footprint){bytes, snapshot->is_forked ? 0 : bytes};
}

static const wp_artifact_methods index_methods = {
    .kind = WP_ARTIFACT_INDEX,
    .size = sizeof(index_artifact),
    .kept_count = 1,
    .is_background = true,
    .build = build_indexes,
    .finish = finish_indexes,
    .clear = clear_indexes,
    .footprint = indexes_footprint,
};

wp_artifact *wp_indexes_plan(wp_snapshot *root)
{
    WP_ASSERT(!root->origin);
    index_artifact *cached = find(root);
    return cached ? &cached->artifact : wp_artifact_add(root, &index_methods, 0);
}

static bool is_planned(const index_artifact *cached, const wp_query_filter *filter)
{
    for (size_t i = 0; i < cached->plan.count; i++) {
        const wp_query_filter *other = &cached->plan.items[i].filter;
        if (moves_alike(&other->space_key, &other->movement, filter) &&
            have_same_prices(&other->movement.prices, &filter->movement.prices)) {
            return true;
        }
    }
    return false;
}

wp_status wp_indexes_add_profile(wp_artifact *artifact, wp_snapshot *root, wp_query_filter *filter)
{
    index_artifact *cached = (index_artifact *)artifact;
    if (is_planned(cached, filter)) {
        wp_query_filter_free(filter);
        return WP_OK;
    }
    if (!WP_PUSH(&cached->plan, (planned_index){*filter})) {
        wp_query_filter_free(filter);
        return WP_NO_MEMORY;
    }
    planned_index *planned = &WP_LAST(&cached->plan);
    wp_spaces_find(root, &filter->space_key, 0, &planned->linked_space);
    planned->filter.movement.offmesh_links = planned->linked_space.offmesh_links;
    return WP_OK;
}

void wp_indexes_build(wp_artifact *artifact, wp_cache *cache, wp_snapshot *root,
                      size_t budget_bytes, const wp_requester *requester)
{
    ((index_artifact *)artifact)->budget_bytes = budget_bytes;
    wp_artifact_build(artifact, cache, root, requester->entry, false);
    wp_demand_await(&artifact->demand, requester);
}

size_t wp_indexes_promised_bytes(const wp_artifact *artifact)
{
    const index_artifact *cached = (const index_artifact *)artifact;
    size_t built_bytes = atomic_load(&cached->built_bytes);
    if (wp_cancel_poll(&artifact->demand.cancel) != WP_OK || built_bytes > cached->budget_bytes) {
        return 0;
    }
    return cached->budget_bytes - built_bytes;
}
