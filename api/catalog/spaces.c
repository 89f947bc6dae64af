#include "catalog/spaces.h"

#include "catalog/cache.h"
#include "catalog/demand.h"
#include "jobs/job.h"
#include "map/links.h"

enum {
    KEPT_SPACES = 16, /* beside those of the profiles */
    INSTANT_LINKS = 64,
    BRIEF_LINKS = 4096
};

typedef enum condition {
    ABSENT, /* all but its repair source, if it has one */
    BUILDING,
    BUILT, /* or it has failed for good */
} condition;

/* A reference-counted object, so that it is counted. */
typedef struct cached {
    wp_list_node link; /* the most recently used come first */
    wp_space_key space_key;
    wp_repair_source repair_source;
    /* A reference to an earlier version that was building this space when it was edited. Its
     * result is a nearer repair source, without which a map that is edited on every tick would
     * begin the build again on every tick. */
    wp_snapshot *elder;
    condition condition;
    bool is_profile;
    bool is_own; /* it shares nothing with a space of the origin */
    uint64_t used_ns;
    wp_demand demand;

    /* The worker's, while building. */
    wp_task task;
    wp_api *api;
    wp_snapshot *snapshot;
    wp_space *base;
    wp_linked_space linked_space; /* empty if it cannot be built */
    wp_status status;
} cached;

static cached *cached_at(const wp_list_node *link)
{
    return WP_CONTAINER(link, cached, link);
}

/* The entry for the space key or, failing that, one with a repair source for it. */
static cached *find(const wp_snapshot *snapshot, const wp_space_key *space_key)
{
    cached *found = NULL;
    WP_LIST_EACH (link, &snapshot->spaces) {
        cached *entry = cached_at(link);
        if (entry->condition != ABSENT || !entry->repair_source.space) {
            if (wp_space_keys_equal(&entry->space_key, space_key)) {
                return entry;
            }
        } else if (!found &&
                   wp_space_key_follows(space_key, snapshot->map, &entry->repair_source)) {
            found = entry;
        }
    }
    return found;
}

static void forget_repair_source(cached *entry)
{
    wp_map_release(entry->repair_source.map);
    wp_space_release(entry->repair_source.space);
    entry->repair_source = (wp_repair_source){0};
    wp_snapshot_release(entry->elder);
    entry->elder = NULL;
}

static void end_entry(void *piece)
{
    cached *entry = piece;
    wp_list_remove(&entry->link);
    forget_repair_source(entry);
    wp_linked_space_release(&entry->linked_space);
}

static cached *add(wp_list_node *place)
{
    cached *entry = wp_ref_create(sizeof *entry, end_entry);
    if (entry) {
        wp_list_insert(place, &entry->link);
    }
    return entry;
}

static cached *find_or_add(wp_snapshot *snapshot, const wp_space_key *space_key)
{
    cached *entry = find(snapshot, space_key);
    entry = entry ? entry : add(snapshot->spaces.next);
    if (entry && entry->condition == ABSENT) {
        entry->space_key = *space_key;
    }
    return entry;
}

static wp_duration duration_of(const cached *entry, const wp_map *map)
{
    wp_duration space = entry->repair_source.space
                            ? wp_space_repair_duration(map, &entry->repair_source)
                        : map->kind == WP_MAP_GRAPH ? WP_INSTANT
                                                    : WP_LENGTHY;
    wp_duration links = map->links.count <= INSTANT_LINKS ? WP_INSTANT
                        : map->links.count <= BRIEF_LINKS ? WP_BRIEF
                                                          : WP_LENGTHY;
    return space > links ? space : links;
}

/* A link's end is often against a wall, or in a corner, where an agent cannot quite stand. */
static double snap_for_links(const wp_space_key *space_key, const wp_map *map)
{
    return map->kind == WP_MAP_GRAPH ? INFINITY : space_key->radius + wp_space_key_snap(space_key);
}

static wp_status make(cached *entry, const wp_map *map, wp_space *base, const wp_build *build)
{
    const wp_space_key *space_key = &entry->space_key;
    wp_linked_space *linked_space = &entry->linked_space;
    WP_TRY(entry->repair_source.space
               ? wp_space_repair(space_key, map, base, &entry->repair_source, build,
                                 &linked_space->space)
               : wp_space_build(space_key, map, base, build, &linked_space->space));
    wp_frame frame = wp_map_frame(map, space_key->is_in_world);
    wp_status status = wp_map_offmesh_links(&linked_space->offmesh_links, map, linked_space->space,
                                            &frame, snap_for_links(space_key, map));
    if (status != WP_OK) {
        wp_linked_space_release(linked_space);
    }
    return status;
}

static void note_built(cached *entry, const wp_snapshot *snapshot)
{
    entry->is_own |= snapshot->origin && !entry->repair_source.space;
    entry->condition = BUILT;
    forget_repair_source(entry);
}

static wp_status prepare(wp_snapshot *snapshot, const wp_space_key *space_key,
                         const wp_preparation *how, wp_space **space)
{
    wp_space *base = *space;
    cached *entry = find_or_add(snapshot, space_key);
    WP_TRY_ALLOC(entry);
    entry->is_profile = true;
    if (entry->condition == ABSENT && !(base && how->defers)) {
        WP_TRY(duration_of(entry, snapshot->map) > how->patience ? WP_OVER_BUDGET : WP_OK);
        WP_TRY(make(entry, snapshot->map, base, &how->build));
        note_built(entry, snapshot);
    }
    *space = entry->linked_space.space;
    return WP_OK;
}

wp_status wp_spaces_prepare(wp_snapshot *snapshot, const wp_space_key *space_key,
                            const wp_preparation *how)
{
    wp_space_key base;
    wp_space *space = NULL;
    if (wp_space_key_base(space_key, snapshot->map, &base)) {
        WP_TRY(prepare(snapshot, &base, how, &space));
    }
    return prepare(snapshot, space_key, how, &space);
}

/* An elder is handed on, and not shared, since `parent` may become an elder itself: each version
 * would then keep the one before it for ever. */
static wp_snapshot *take_elder(cached *old, wp_snapshot *parent)
{
    if (old->condition == BUILDING) {
        return old->demand.serves_later_versions ? wp_snapshot_retain(parent) : NULL;
    }
    wp_snapshot *elder = old->elder;
    old->elder = NULL;
    return elder;
}

wp_status wp_spaces_inherit(wp_snapshot *snapshot, wp_snapshot *parent)
{
    size_t count = 0;
    WP_LIST_EACH (link, &parent->spaces) {
        cached *old = cached_at(link);
        wp_repair_source repair_source =
            old->condition == BUILT
                ? (wp_repair_source){old->space_key, parent->map, old->linked_space.space}
                : old->repair_source;
        wp_snapshot *elder = take_elder(old, parent);
        bool is_kept =
            (repair_source.space || elder) && (old->is_profile || ++count <= KEPT_SPACES);
        cached *entry = is_kept ? add(&snapshot->spaces) : NULL;
        if (!entry) {
            wp_snapshot_release(elder);
            WP_TRY_ALLOC(!is_kept);
            continue;
        }
        entry->space_key = old->space_key;
        entry->repair_source = repair_source;
        entry->elder = elder;
        entry->demand.due_ns = old->demand.due_ns;
        entry->is_own = old->is_own && parent->origin;
        entry->used_ns = old->used_ns;
        wp_map_retain(repair_source.map);
        wp_space_retain(repair_source.space);
    }
    return WP_OK;
}

wp_status wp_spaces_find(wp_snapshot *snapshot, const wp_space_key *space_key, uint64_t now_ns,
                         wp_linked_space *linked_space)
{
    cached *entry = find(snapshot, space_key);
    *linked_space = (wp_linked_space){0};
    if (!entry || entry->condition != BUILT) {
        return WP_OK;
    }
    wp_list_put_first(&snapshot->spaces, &entry->link);
    entry->used_ns = now_ns > entry->used_ns ? now_ns : entry->used_ns;
    *linked_space = (wp_linked_space){wp_space_retain(entry->linked_space.space),
                                      wp_ref_retain(entry->linked_space.offmesh_links)};
    return entry->status;
}

static wp_status find_space(wp_snapshot *snapshot, const wp_space_key *space_key, uint64_t now_ns,
                            wp_space **space)
{
    wp_linked_space linked_space;
    wp_status status = wp_spaces_find(snapshot, space_key, now_ns, &linked_space);
    wp_ref_release(linked_space.offmesh_links);
    *space = linked_space.space;
    return status;
}

static bool build(wp_task *task, const wp_slice *slice)
{
    (void)slice;
    cached *entry = WP_CONTAINER(task, cached, task);
    wp_build limits = wp_build_within(&entry->api->limits, &entry->demand.cancel);
    entry->status = wp_cancel_poll(&entry->demand.cancel);
    if (entry->status == WP_OK) {
        entry->status = make(entry, entry->snapshot->map, entry->base, &limits);
    }
    wp_space_release(entry->base);
    return true;
}

/* A profile's entry stays, to say that it is one. */
static void drop(cached *entry)
{
    if (!entry->is_profile) {
        wp_ref_release(entry);
        return;
    }
    forget_repair_source(entry);
    wp_linked_space_release(&entry->linked_space);
    entry->status = WP_OK;
    entry->condition = ABSENT;
    entry->is_own = false;
}

void wp_spaces_keep_at_most(wp_snapshot *snapshot, size_t count)
{
    size_t kept = 0;
    WP_LIST_EACH (link, &snapshot->spaces) {
        cached *entry = cached_at(link);
        if (!entry->is_profile && entry->condition != BUILDING && ++kept > count) {
            drop(entry);
        }
    }
}

static void after_build(wp_task *task)
{
    cached *entry = WP_CONTAINER(task, cached, task);
    wp_api *api = entry->api;
    wp_snapshot *snapshot = entry->snapshot;
    wp_status status = entry->status;
    wp_list_node waiters;
    wp_demand_end(&entry->demand, status == WP_CANCELLED, &waiters);
    /* A failure that would only happen again is kept, like a space. Whoever came to a build after
     * it was cancelled just asks again. */
    if (status != WP_CANCELLED && status != WP_NO_MEMORY) {
        note_built(entry, snapshot);
    } else {
        entry->condition = ABSENT;
        entry->status = WP_OK;
    }
    wp_cache_hold(api);
    wp_wake(&waiters, status == WP_NO_MEMORY ? status : WP_OK);
    wp_spaces_keep_at_most(snapshot, KEPT_SPACES);
    wp_snapshot_release(snapshot);
    wp_cache_let_go(api);
}

/* A space that is to be built, and the snapshot that it is for. */
typedef struct goal {
    wp_snapshot *snapshot;
    wp_space_key space_key;
    wp_space *base; /* a reference */
} goal;

/* Gives an entry that has no repair source one from the origin. Returns true if that must first be
 * built, which `wanted` then says. */
static bool turn_to_origin(cached *entry, goal *wanted, uint64_t now_ns)
{
    wp_snapshot *origin = wanted->snapshot->origin;
    if (!origin || entry->repair_source.space) {
        return false;
    }
    wp_repair_source *repair_source = &entry->repair_source;
    repair_source->space_key = wp_space_key_for(&wanted->space_key, origin->map);
    if (find_space(origin, &repair_source->space_key, now_ns, &repair_source->space) != WP_OK) {
        return false; /* it may still be possible here */
    }
    if (repair_source->space) {
        repair_source->map = wp_map_retain(origin->map);
        return false;
    }
    *wanted = (goal){origin, repair_source->space_key};
    return true;
}

/* Returns the elder's entry while it is still being built. After that the elder is let go, and its
 * space, if it has one, becomes the repair source. */
static cached *turn_to_elder(cached *entry, const wp_map *map)
{
    wp_snapshot *elder = entry->elder;
    wp_space_key space_key = wp_space_key_for(&entry->space_key, elder->map);
    cached *earlier = find(elder, &space_key);
    if (earlier && earlier->condition == BUILDING) {
        return earlier;
    }
    entry->elder = NULL;
    wp_repair_source nearer = {space_key, elder->map, earlier ? earlier->linked_space.space : NULL};
    if (nearer.space && wp_space_key_follows(&entry->space_key, map, &nearer)) {
        forget_repair_source(entry);
        entry->repair_source = nearer;
        entry->is_own = earlier->is_own;
        wp_map_retain(nearer.map);
        wp_space_retain(nearer.space);
    }
    wp_snapshot_release(elder);
    return NULL;
}

/* Follows what `wanted` comes from, to an entry that can be built now or is being. */
static wp_status find_first_step(goal *wanted, uint64_t now_ns, cached **step)
{
    for (;;) {
        cached *entry = *step = find_or_add(wanted->snapshot, &wanted->space_key);
        WP_TRY_ALLOC(entry);
        wp_space_key base;
        if (entry->condition == BUILDING) {
            return WP_OK;
        }
        cached *earlier = entry->elder ? turn_to_elder(entry, wanted->snapshot->map) : NULL;
        if (earlier) {
            *step = earlier;
            return WP_OK;
        }
        if (wp_space_key_base(&wanted->space_key, wanted->snapshot->map, &base)) {
            WP_TRY(find_space(wanted->snapshot, &base, now_ns, &wanted->base));
            if (wanted->base) {
                return WP_OK;
            }
            wanted->space_key = base;
        } else if (!turn_to_origin(entry, wanted, now_ns)) {
            return WP_OK;
        }
    }
}

wp_status wp_spaces_await(wp_snapshot *snapshot, const wp_space_key *space_key,
                          wp_continuation *continuation, wp_stage *next)
{
    wp_api *api = continuation->job->api;
    goal wanted = {snapshot, *space_key};
    cached *entry = NULL;
    uint64_t now_ns = api->host->now_ns();
    WP_TRY(find_first_step(&wanted, now_ns, &entry));
    if (entry->condition == ABSENT) {
        wp_demand_begin(&entry->demand, &api->catalog.builds, wanted.snapshot, continuation);
        /* A network is not repaired, but derived again. */
        entry->demand.serves_later_versions = entry->space_key.space != WP_SPACE_NETWORK;
        wp_list_put_first(&wanted.snapshot->spaces, &entry->link);
        entry->condition = BUILDING;
        entry->used_ns = now_ns;
        entry->api = api;
        entry->snapshot = wp_snapshot_retain(wanted.snapshot);
        entry->base = wanted.base;
        entry->task = (wp_task){.work = build,
                                .then = after_build,
                                .is_long = duration_of(entry, wanted.snapshot->map) == WP_LENGTHY};
        api->host->submit(api->host, &entry->task);
    }
    wp_demand_await(&entry->demand, continuation, next);
    return WP_OK;
}

const wp_space_key *wp_spaces_find_dropped(const wp_snapshot *snapshot)
{
    WP_LIST_EACH (link, &snapshot->spaces) {
        const cached *entry = cached_at(link);
        wp_space_key base;
        if (entry->is_profile && entry->condition != BUILT && !entry->repair_source.space &&
            !wp_space_key_base(&entry->space_key, snapshot->map, &base)) {
            return &entry->space_key;
        }
    }
    return NULL;
}

void wp_spaces_drop(wp_snapshot *snapshot, uint64_t before_ns)
{
    WP_LIST_EACH (link, &snapshot->spaces) {
        cached *entry = cached_at(link);
        if (entry->condition != BUILDING && entry->used_ns < before_ns) {
            drop(entry);
        }
    }
}

wp_footprint wp_spaces_footprint(const wp_snapshot *snapshot)
{
    wp_footprint sum = {0};
    WP_LIST_EACH (link, &snapshot->spaces) {
        const cached *entry = cached_at(link);
        const wp_space *space =
            entry->condition == BUILT ? entry->linked_space.space : entry->repair_source.space;
        size_t own_bytes = wp_ref_bytes(entry);
        if (entry->condition == BUILT) {
            own_bytes += wp_ref_bytes(entry->linked_space.offmesh_links);
        }
        wp_footprint_add(&sum, (wp_footprint){own_bytes, own_bytes});
        if (space && space != snapshot->map->ready) {
            wp_footprint part = wp_space_footprint(space);
            if (snapshot->map->up != WP_FLAT) {
                /* Every mesh of a level holds the ready one, which counts as the map's. */
                part.whole_bytes -= wp_space_footprint(snapshot->map->ready).whole_bytes;
            }
            part.edited_bytes = entry->is_own ? part.whole_bytes : part.edited_bytes;
            wp_footprint_add(&sum, part);
        }
    }
    return sum;
}

void wp_spaces_free(wp_snapshot *snapshot)
{
    WP_LIST_EACH (link, &snapshot->spaces) {
        wp_ref_release(cached_at(link));
    }
}
