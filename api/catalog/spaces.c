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
    ABSENT, /* all but its precedent, if it has one */
    BUILDING,
    BUILT, /* or it has failed for good */
} condition;

/* A shared piece, so that it is counted. */
typedef struct cached {
    wp_link link; /* the most recently used come first */
    wp_recipe recipe;
    wp_precedent precedent;
    /* A reference to an earlier version that was building this space when it was edited. Its
     * result is a nearer precedent, without which a map that is edited on every tick would begin
     * the build again on every tick. */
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
    wp_course course; /* empty if it cannot be built */
    wp_status status;
} cached;

static cached *cached_at(const wp_link *link)
{
    return WP_CONTAINER(link, cached, link);
}

/* The entry for the recipe or, failing that, one with a precedent for it. */
static cached *find(const wp_snapshot *snapshot, const wp_recipe *recipe)
{
    cached *found = NULL;
    WP_LIST_EACH (link, &snapshot->spaces) {
        cached *entry = cached_at(link);
        if (entry->condition != ABSENT || !entry->precedent.space) {
            if (wp_recipes_equal(&entry->recipe, recipe)) {
                return entry;
            }
        } else if (!found && wp_recipe_follows(recipe, snapshot->map, &entry->precedent)) {
            found = entry;
        }
    }
    return found;
}

static void forget_precedent(cached *entry)
{
    wp_map_release(entry->precedent.map);
    wp_space_release(entry->precedent.space);
    entry->precedent = (wp_precedent){0};
    wp_snapshot_release(entry->elder);
    entry->elder = NULL;
}

static void end_entry(void *piece)
{
    cached *entry = piece;
    wp_list_remove(&entry->link);
    forget_precedent(entry);
    wp_course_release(&entry->course);
}

static cached *add(wp_link *place)
{
    cached *entry = wp_shared_create(sizeof *entry, end_entry);
    if (entry) {
        wp_list_insert(place, &entry->link);
    }
    return entry;
}

static cached *find_or_add(wp_snapshot *snapshot, const wp_recipe *recipe)
{
    cached *entry = find(snapshot, recipe);
    entry = entry ? entry : add(snapshot->spaces.next);
    if (entry && entry->condition == ABSENT) {
        entry->recipe = *recipe;
    }
    return entry;
}

static wp_duration duration_of(const cached *entry, const wp_map *map)
{
    wp_duration space = entry->precedent.space ? wp_recipe_repair_duration(map, &entry->precedent)
                        : map->kind == WP_MAP_GRAPH ? WP_INSTANT
                                                    : WP_LENGTHY;
    wp_duration links = map->links.count <= INSTANT_LINKS ? WP_INSTANT
                        : map->links.count <= BRIEF_LINKS ? WP_BRIEF
                                                          : WP_LENGTHY;
    return space > links ? space : links;
}

/* A link's end is often against a wall, or in a corner, where an agent cannot quite stand. */
static double snap_for_links(const wp_recipe *recipe, const wp_map *map)
{
    return map->kind == WP_MAP_GRAPH ? INFINITY : recipe->radius + wp_recipe_snap(recipe);
}

static wp_status make(cached *entry, const wp_map *map, wp_space *base, const wp_build *build)
{
    const wp_recipe *recipe = &entry->recipe;
    wp_course *course = &entry->course;
    WP_TRY(entry->precedent.space
               ? wp_recipe_repair(recipe, map, base, &entry->precedent, build, &course->space)
               : wp_recipe_build(recipe, map, base, build, &course->space));
    wp_frame frame = wp_map_frame(map, recipe->is_in_world);
    wp_status status =
        wp_map_passages(&course->passages, map, course->space, &frame, snap_for_links(recipe, map));
    if (status != WP_OK) {
        wp_course_release(course);
    }
    return status;
}

static void note_built(cached *entry, const wp_snapshot *snapshot)
{
    entry->is_own |= snapshot->origin && !entry->precedent.space;
    entry->condition = BUILT;
    forget_precedent(entry);
}

static wp_status prepare(wp_snapshot *snapshot, const wp_recipe *recipe, const wp_preparation *how,
                         wp_space **space)
{
    wp_space *base = *space;
    cached *entry = find_or_add(snapshot, recipe);
    WP_NEED(entry);
    entry->is_profile = true;
    if (entry->condition == ABSENT && !(base && how->defers)) {
        WP_TRY(duration_of(entry, snapshot->map) > how->patience ? WP_OVER_BUDGET : WP_OK);
        WP_TRY(make(entry, snapshot->map, base, &how->build));
        note_built(entry, snapshot);
    }
    *space = entry->course.space;
    return WP_OK;
}

wp_status wp_spaces_prepare(wp_snapshot *snapshot, const wp_recipe *recipe,
                            const wp_preparation *how)
{
    wp_recipe base;
    wp_space *space = NULL;
    if (wp_recipe_base(recipe, snapshot->map, &base)) {
        WP_TRY(prepare(snapshot, &base, how, &space));
    }
    return prepare(snapshot, recipe, how, &space);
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
        wp_precedent precedent = old->condition == BUILT
                                     ? (wp_precedent){old->recipe, parent->map, old->course.space}
                                     : old->precedent;
        wp_snapshot *elder = take_elder(old, parent);
        bool is_kept = (precedent.space || elder) && (old->is_profile || ++count <= KEPT_SPACES);
        cached *entry = is_kept ? add(&snapshot->spaces) : NULL;
        if (!entry) {
            wp_snapshot_release(elder);
            WP_NEED(!is_kept);
            continue;
        }
        entry->recipe = old->recipe;
        entry->precedent = precedent;
        entry->elder = elder;
        entry->demand.due_ns = old->demand.due_ns;
        entry->is_own = old->is_own && parent->origin;
        entry->used_ns = old->used_ns;
        wp_map_retain(precedent.map);
        wp_space_retain(precedent.space);
    }
    return WP_OK;
}

wp_status wp_spaces_find(wp_snapshot *snapshot, const wp_recipe *recipe, uint64_t now_ns,
                         wp_course *course)
{
    cached *entry = find(snapshot, recipe);
    *course = (wp_course){0};
    if (!entry || entry->condition != BUILT) {
        return WP_OK;
    }
    wp_list_put_first(&snapshot->spaces, &entry->link);
    entry->used_ns = now_ns > entry->used_ns ? now_ns : entry->used_ns;
    *course =
        (wp_course){wp_space_retain(entry->course.space), wp_shared_retain(entry->course.passages)};
    return entry->status;
}

static wp_status find_space(wp_snapshot *snapshot, const wp_recipe *recipe, uint64_t now_ns,
                            wp_space **space)
{
    wp_course course;
    wp_status status = wp_spaces_find(snapshot, recipe, now_ns, &course);
    wp_shared_release(course.passages);
    *space = course.space;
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
        wp_shared_release(entry);
        return;
    }
    forget_precedent(entry);
    wp_course_release(&entry->course);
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
    wp_link waiters;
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
    wp_recipe recipe;
    wp_space *base; /* a reference */
} goal;

/* Gives an entry that has no precedent one from the origin. Returns true if that must first be
 * built, which `wanted` then says. */
static bool turn_to_origin(cached *entry, goal *wanted, uint64_t now_ns)
{
    wp_snapshot *origin = wanted->snapshot->origin;
    if (!origin || entry->precedent.space) {
        return false;
    }
    wp_precedent *precedent = &entry->precedent;
    precedent->recipe = wp_recipe_for(&wanted->recipe, origin->map);
    if (find_space(origin, &precedent->recipe, now_ns, &precedent->space) != WP_OK) {
        return false; /* it may still be possible here */
    }
    if (precedent->space) {
        precedent->map = wp_map_retain(origin->map);
        return false;
    }
    *wanted = (goal){origin, precedent->recipe};
    return true;
}

/* Returns the elder's entry while it is still being built. After that the elder is let go, and its
 * space, if it has one, becomes the precedent. */
static cached *turn_to_elder(cached *entry, const wp_map *map)
{
    wp_snapshot *elder = entry->elder;
    wp_recipe recipe = wp_recipe_for(&entry->recipe, elder->map);
    cached *earlier = find(elder, &recipe);
    if (earlier && earlier->condition == BUILDING) {
        return earlier;
    }
    entry->elder = NULL;
    wp_precedent nearer = {recipe, elder->map, earlier ? earlier->course.space : NULL};
    if (nearer.space && wp_recipe_follows(&entry->recipe, map, &nearer)) {
        forget_precedent(entry);
        entry->precedent = nearer;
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
        cached *entry = *step = find_or_add(wanted->snapshot, &wanted->recipe);
        WP_NEED(entry);
        wp_recipe base;
        if (entry->condition == BUILDING) {
            return WP_OK;
        }
        cached *earlier = entry->elder ? turn_to_elder(entry, wanted->snapshot->map) : NULL;
        if (earlier) {
            *step = earlier;
            return WP_OK;
        }
        if (wp_recipe_base(&wanted->recipe, wanted->snapshot->map, &base)) {
            WP_TRY(find_space(wanted->snapshot, &base, now_ns, &wanted->base));
            if (wanted->base) {
                return WP_OK;
            }
            wanted->recipe = base;
        } else if (!turn_to_origin(entry, wanted, now_ns)) {
            return WP_OK;
        }
    }
}

wp_status wp_spaces_await(wp_snapshot *snapshot, const wp_recipe *recipe, wp_strand *strand,
                          wp_stage *next)
{
    wp_api *api = strand->job->api;
    goal wanted = {snapshot, *recipe};
    cached *entry = NULL;
    uint64_t now_ns = api->host->now_ns();
    WP_TRY(find_first_step(&wanted, now_ns, &entry));
    if (entry->condition == ABSENT) {
        wp_demand_begin(&entry->demand, &api->catalog.builds, wanted.snapshot, strand);
        /* A network is not repaired, but derived again. */
        entry->demand.serves_later_versions = entry->recipe.space != WP_SPACE_NETWORK;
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
    wp_demand_await(&entry->demand, strand, next);
    return WP_OK;
}

const wp_recipe *wp_spaces_find_dropped(const wp_snapshot *snapshot)
{
    WP_LIST_EACH (link, &snapshot->spaces) {
        const cached *entry = cached_at(link);
        wp_recipe base;
        if (entry->is_profile && entry->condition != BUILT && !entry->precedent.space &&
            !wp_recipe_base(&entry->recipe, snapshot->map, &base)) {
            return &entry->recipe;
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
            entry->condition == BUILT ? entry->course.space : entry->precedent.space;
        size_t own_bytes = wp_shared_bytes(entry);
        if (entry->condition == BUILT) {
            own_bytes += wp_shared_bytes(entry->course.passages);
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
        wp_shared_release(cached_at(link));
    }
}
