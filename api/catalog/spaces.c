#include "catalog/spaces.h"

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
    wp_space *space;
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

wp_status wp_spaces_prepare(wp_snapshot *snapshot, const wp_recipe *recipe, const wp_cancel *cancel)
{
    if (find(snapshot, recipe)) {
        return WP_OK;
    }
    cached *entry = add(snapshot, recipe);
    if (!entry) {
        return WP_NO_MEMORY;
    }
    entry->stays = true;
    return wp_recipe_build(recipe, snapshot->map, cancel, &entry->space);
}

wp_space *wp_spaces_find(wp_snapshot *snapshot, const wp_recipe *recipe)
{
    cached *entry = find(snapshot, recipe);
    if (!entry || entry->is_building) {
        return NULL;
    }
    wp_list_remove(&entry->link);
    wp_list_insert(snapshot->spaces.next, &entry->link);
    return wp_space_retain(entry->space);
}

static bool build(wp_task *task, const wp_slice *slice)
{
    (void)slice;
    cached *entry = WP_CONTAINER(task, cached, task);
    entry->status =
        wp_recipe_build(&entry->recipe, entry->snapshot->map, &entry->cancel, &entry->space);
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
    if (entry->status == WP_OK) {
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

wp_status wp_spaces_await(wp_snapshot *snapshot, const wp_recipe *recipe, wp_host *host,
                          wp_strand *strand, wp_stage *next)
{
    cached *entry = find(snapshot, recipe);
    if (!entry) {
        entry = add(snapshot, recipe);
        if (!entry) {
            return WP_NO_MEMORY;
        }
        entry->is_building = true;
        entry->task = (wp_task){.work = build, .then = after_build, .is_long = true};
        wp_snapshot_retain(snapshot);
        host->submit(host, &entry->task);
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
        bytes += entry->is_building ? 0 : entry->space->held_bytes;
    }
    return bytes;
}

void wp_spaces_free(wp_snapshot *snapshot)
{
    WP_LIST_EACH (link, &snapshot->spaces) {
        drop(cached_at(link));
    }
}
