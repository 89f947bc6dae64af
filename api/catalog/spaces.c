#include "catalog/spaces.h"

#include "jobs/job.h"

enum {
    KEPT_SPACES = 16
}; /* beside those that stay */

typedef struct cached {
    wp_link link; /* the most recently used come first */
    wp_recipe recipe;
    bool stays;
    bool is_building;
    wp_link waiters;

    /* The worker's, while building. */
    wp_task task;
    wp_snapshot *snapshot;
    wp_space *base;
    wp_build build;
    wp_space *space; /* NULL if it cannot be built */
    wp_status status;
    wp_cancel cancel;
} cached;

static cached *cached_at(const wp_link *link)
{
    return WP_CONTAINER(link, cached, link);
}

static cached *find(const wp_snapshot *snapshot, const wp_recipe *recipe)
{
    WP_LIST_EACH (link, &snapshot->spaces) {
        if (wp_recipes_equal(&cached_at(link)->recipe, recipe)) {
            return cached_at(link);
        }
    }
    return NULL;
}

static cached *add(wp_snapshot *snapshot, const wp_recipe *recipe)
{
    cached *entry = WP_NEW(cached);
    if (entry) {
        entry->recipe = *recipe;
        entry->snapshot = snapshot;
        wp_list_init(&entry->waiters);
        wp_list_insert(snapshot->spaces.next, &entry->link);
    }
    return entry;
}

static void drop(cached *entry)
{
    wp_list_remove(&entry->link);
    wp_space_release(entry->space);
    wp_free(entry);
}

static wp_status prepare(wp_snapshot *snapshot, const wp_recipe *recipe, const wp_build *build)
{
    if (find(snapshot, recipe)) {
        return WP_OK;
    }
    wp_recipe base;
    const cached *made_from =
        wp_recipe_base(recipe, snapshot->map, &base) ? find(snapshot, &base) : NULL;
    cached *entry = add(snapshot, recipe);
    WP_NEED(entry);
    entry->stays = true;
    return wp_recipe_build(recipe, snapshot->map, made_from ? made_from->space : NULL, build,
                           &entry->space);
}

wp_status wp_spaces_prepare(wp_snapshot *snapshot, const wp_recipe *recipe, const wp_build *build)
{
    wp_recipe base;
    if (wp_recipe_base(recipe, snapshot->map, &base)) {
        WP_TRY(prepare(snapshot, &base, build));
    }
    return prepare(snapshot, recipe, build);
}

wp_status wp_spaces_find(wp_snapshot *snapshot, const wp_recipe *recipe, wp_space **space)
{
    cached *entry = find(snapshot, recipe);
    *space = NULL;
    if (!entry || entry->is_building) {
        return WP_OK;
    }
    wp_list_put_first(&snapshot->spaces, &entry->link);
    *space = entry->space ? wp_space_retain(entry->space) : NULL;
    return entry->status;
}

static bool build(wp_task *task, const wp_slice *slice)
{
    (void)slice;
    cached *entry = WP_CONTAINER(task, cached, task);
    entry->status = wp_cancel_poll(&entry->cancel);
    if (entry->status == WP_OK) {
        entry->status = wp_recipe_build(&entry->recipe, entry->snapshot->map, entry->base,
                                        &entry->build, &entry->space);
    }
    wp_space_release(entry->base);
    return true;
}

static void drop_least_used(wp_snapshot *snapshot)
{
    size_t kept = 0;
    WP_LIST_EACH (link, &snapshot->spaces) {
        cached *entry = cached_at(link);
        if (!entry->stays && !entry->is_building && ++kept > KEPT_SPACES) {
            drop(entry);
        }
    }
}

static void after_build(wp_task *task)
{
    cached *entry = WP_CONTAINER(task, cached, task);
    wp_snapshot *snapshot = entry->snapshot;
    /* A failure that would only happen again is kept, like a space. */
    if (entry->status != WP_CANCELLED && entry->status != WP_NO_MEMORY) {
        entry->is_building = false;
        wp_wake(&entry->waiters, WP_OK);
        drop_least_used(snapshot);
    } else {
        /* Whoever came to a build after it was cancelled just asks again. */
        wp_list_remove(&entry->link);
        wp_wake(&entry->waiters, entry->status == WP_CANCELLED ? WP_OK : entry->status);
        drop(entry);
    }
    wp_snapshot_release(snapshot);
}

wp_status wp_spaces_await(wp_snapshot *snapshot, const wp_recipe *recipe, wp_strand *strand,
                          wp_stage *next)
{
    wp_api *api = strand->job->api;
    wp_recipe base_recipe;
    wp_space *base = NULL;
    if (!find(snapshot, recipe) && wp_recipe_base(recipe, snapshot->map, &base_recipe)) {
        WP_TRY(wp_spaces_find(snapshot, &base_recipe, &base));
        recipe = base ? recipe : &base_recipe;
    }
    cached *entry = find(snapshot, recipe);
    if (!entry) {
        wp_spaces_cancel_unwanted(snapshot);
        entry = add(snapshot, recipe);
        if (!entry) {
            wp_space_release(base);
            return WP_NO_MEMORY;
        }
        entry->is_building = true;
        entry->base = base;
        entry->build = wp_build_within(&api->limits, &entry->cancel);
        entry->task = (wp_task){.work = build, .then = after_build, .is_long = true};
        wp_snapshot_retain(snapshot);
        api->host->submit(api->host, &entry->task);
    }
    wp_strand_park(strand, &entry->waiters, next);
    return WP_OK;
}

void wp_spaces_cancel_unwanted(wp_snapshot *snapshot)
{
    WP_LIST_EACH (link, &snapshot->spaces) {
        if (wp_list_is_empty(&cached_at(link)->waiters)) {
            atomic_store(&cached_at(link)->cancel, true);
        }
    }
}

size_t wp_spaces_held_bytes(const wp_snapshot *snapshot)
{
    size_t bytes = 0;
    WP_LIST_EACH (link, &snapshot->spaces) {
        const cached *entry = cached_at(link);
        bytes +=
            entry->is_building || !entry->space ? 0 : wp_space_footprint(entry->space).whole_bytes;
    }
    return bytes;
}

void wp_spaces_free(wp_snapshot *snapshot)
{
    WP_LIST_EACH (link, &snapshot->spaces) {
        drop(cached_at(link));
    }
}
