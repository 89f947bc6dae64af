#include "engine/artifacts/spaces.h"

#include "base/assert.h"
#include "map/links.h"

enum {
    KEPT_SPACES = 16,
    INSTANT_LINKS = 64,
    BRIEF_LINKS = 4096
};

typedef struct space_artifact {
    wp_artifact artifact;
    wp_space_key space_key;
    wp_repair_source repair_source; /* holds references, until the space is built */
    /* A reference to an earlier version that was building this space when it was edited. Its
     * result is a nearer repair source, without which a map that is edited on every tick would
     * begin the build again on every tick. */
    wp_snapshot *predecessor;
    bool is_unshared; /* it shares nothing with a space of the origin */

    /* The worker's, while it is building. */
    wp_space *base;               /* a reference to the space that it is made from, or NULL */
    wp_linked_space linked_space; /* empty if it cannot be built */
} space_artifact;

static space_artifact *space_at(const wp_list_node *link)
{
    return (space_artifact *)wp_artifact_at(link);
}

static void set_repair_source(space_artifact *cached, wp_repair_source source)
{
    wp_map_retain(source.map);
    wp_space_retain(source.space);
    wp_map_release(cached->repair_source.map);
    wp_space_release(cached->repair_source.space);
    cached->repair_source = source;
}

static void forget_earlier_versions(space_artifact *cached)
{
    set_repair_source(cached, (wp_repair_source){0});
    wp_snapshot_release(cached->predecessor);
    cached->predecessor = NULL;
}

static wp_duration duration_of(const space_artifact *cached, const wp_map *map)
{
    wp_duration space = map->kind == WP_MAP_GRAPH ? WP_INSTANT : WP_LENGTHY;
    if (cached->repair_source.space) {
        space = wp_space_repair_duration(map, &cached->repair_source);
    }
    wp_duration links = WP_LENGTHY;
    if (map->links.count <= BRIEF_LINKS) {
        links = map->links.count <= INSTANT_LINKS ? WP_INSTANT : WP_BRIEF;
    }
    return space > links ? space : links;
}

/* A link's end is often against a wall, or in a corner, where an agent cannot quite stand. */
static double snap_for_links(const wp_space_key *space_key, const wp_map *map)
{
    return map->kind == WP_MAP_GRAPH ? INFINITY : space_key->radius + wp_space_key_snap(space_key);
}

/* Repairs the space or builds it afresh, and lays the map's links on it. */
static wp_status make(space_artifact *cached, const wp_map *map, wp_space *base,
                      const wp_build *build)
{
    const wp_space_key *space_key = &cached->space_key;
    wp_linked_space *linked_space = &cached->linked_space;
    WP_ASSERT(!linked_space->space);
    if (cached->repair_source.space) {
        WP_TRY(wp_space_repair(space_key, map, base, &cached->repair_source, build,
                               &linked_space->space));
    } else {
        WP_TRY(wp_space_build(space_key, map, base, build, &linked_space->space));
    }
    wp_frame frame = wp_map_frame(map, space_key->is_in_world);
    wp_status status =
        wp_map_offmesh_links(&linked_space->offmesh_links, map, linked_space->space, &frame,
                             space_key->blocked, snap_for_links(space_key, map));
    if (status != WP_OK) {
        wp_linked_space_release(linked_space);
    }
    return status;
}

static void note_built(space_artifact *cached, const wp_snapshot *snapshot)
{
    if (snapshot->origin && !cached->repair_source.space) {
        cached->is_unshared = true;
    }
    forget_earlier_versions(cached);
}

static bool build_space(wp_artifact *artifact, const wp_slice *slice)
{
    (void)slice;
    space_artifact *cached = (space_artifact *)artifact;
    wp_build build = wp_build_within(artifact->cache->limits, &artifact->demand.cancel);
    artifact->status = wp_cancel_poll(&artifact->demand.cancel);
    if (artifact->status == WP_OK) {
        artifact->status = make(cached, artifact->snapshot->map, cached->base, &build);
    }
    wp_space_release(cached->base);
    return true;
}

/* A failure that would only happen again is kept, like a space. */
static bool finish_space(wp_artifact *artifact)
{
    if (artifact->status == WP_CANCELLED || artifact->status == WP_NO_MEMORY) {
        return false;
    }
    note_built((space_artifact *)artifact, artifact->snapshot);
    return true;
}

static void clear_space(wp_artifact *artifact)
{
    space_artifact *cached = (space_artifact *)artifact;
    forget_earlier_versions(cached);
    wp_linked_space_release(&cached->linked_space);
    cached->is_unshared = false;
}

static bool inherit_space(wp_artifact *heir, wp_artifact *old, wp_snapshot *parent)
{
    space_artifact *to = (space_artifact *)heir;
    space_artifact *from = (space_artifact *)old;
    to->space_key = from->space_key;
    to->is_unshared = from->is_unshared && parent->origin;
    if (old->state == WP_ARTIFACT_BUILT) {
        set_repair_source(
            to, (wp_repair_source){from->space_key, parent->map, from->linked_space.space});
    } else {
        set_repair_source(to, from->repair_source);
    }
    if (old->state != WP_ARTIFACT_BUILDING) {
        /* A predecessor is handed on, and not shared, since `parent` may become one itself: each
         * version would then keep the one before it for ever. */
        to->predecessor = from->predecessor;
        from->predecessor = NULL;
    } else if (old->demand.serves_later_versions) {
        to->predecessor = wp_snapshot_retain(parent);
    }
    return to->repair_source.space || to->predecessor;
}

static wp_footprint space_footprint(const wp_artifact *artifact, const wp_snapshot *snapshot)
{
    const space_artifact *cached = (const space_artifact *)artifact;
    const wp_map *map = snapshot->map;
    const wp_space *space = cached->repair_source.space;
    size_t bytes = wp_ref_bytes(artifact);
    if (artifact->state == WP_ARTIFACT_BUILT) {
        space = cached->linked_space.space;
        bytes += wp_ref_bytes(cached->linked_space.offmesh_links);
    }
    wp_footprint footprint = {0};
    if (space && space != map->source_space) {
        footprint = wp_space_footprint(space);
        if (map->up != WP_FLAT) {
            /* Every mesh of a level holds the imported one, which counts as the map's. */
            footprint.whole_bytes -= wp_space_footprint(map->source_space).whole_bytes;
        }
        if (cached->is_unshared) {
            footprint.edited_bytes = footprint.whole_bytes;
        }
    }
    wp_footprint_add(&footprint, (wp_footprint){bytes, bytes});
    return footprint;
}

static const wp_artifact_methods space_methods = {
    .kind = WP_ARTIFACT_SPACE,
    .size = sizeof(space_artifact),
    .kept_count = KEPT_SPACES,
    .build = build_space,
    .finish = finish_space,
    .clear = clear_space,
    .inherit = inherit_space,
    .footprint = space_footprint,
};

/* The artifact with this key or, failing that, an absent one whose repair source suits the key. */
static space_artifact *find(const wp_snapshot *snapshot, const wp_space_key *space_key)
{
    space_artifact *found = NULL;
    WP_LIST_EACH (link, &snapshot->artifacts[WP_ARTIFACT_SPACE]) {
        space_artifact *cached = space_at(link);
        if (cached->artifact.state != WP_ARTIFACT_ABSENT || !cached->repair_source.space) {
            if (wp_space_keys_equal(&cached->space_key, space_key)) {
                return cached;
            }
        } else if (!found &&
                   wp_space_key_follows(space_key, snapshot->map, &cached->repair_source)) {
            found = cached;
        }
    }
    return found;
}

/* NULL when memory runs out. */
static space_artifact *find_or_add(wp_snapshot *snapshot, const wp_space_key *space_key)
{
    space_artifact *cached = find(snapshot, space_key);
    if (!cached) {
        cached = (space_artifact *)wp_artifact_add(snapshot, &space_methods, 0);
    }
    if (cached && cached->artifact.state == WP_ARTIFACT_ABSENT) {
        cached->space_key = *space_key;
    }
    return cached;
}

/* On entry `space` is the base, or NULL. It is set to the space, or to NULL if that is deferred. */
static wp_status prepare(wp_snapshot *snapshot, const wp_space_key *space_key,
                         const wp_preparation *how, wp_space **space)
{
    wp_space *base = *space;
    space_artifact *cached = find_or_add(snapshot, space_key);
    WP_TRY_ALLOC(cached);
    cached->artifact.is_pinned = true;
    bool is_deferred = base && how->defers;
    if (cached->artifact.state == WP_ARTIFACT_ABSENT && !is_deferred) {
        if (duration_of(cached, snapshot->map) > how->patience) {
            return WP_OVER_BUDGET;
        }
        WP_TRY(make(cached, snapshot->map, base, &how->build));
        note_built(cached, snapshot);
        cached->artifact.state = WP_ARTIFACT_BUILT;
    }
    *space = cached->linked_space.space;
    return WP_OK;
}

wp_status wp_spaces_prepare(wp_snapshot *snapshot, const wp_space_key *space_key,
                            const wp_preparation *how)
{
    wp_space_key base_key;
    wp_space *space = NULL;
    if (wp_space_key_base(space_key, snapshot->map, &base_key)) {
        WP_TRY(prepare(snapshot, &base_key, how, &space));
    }
    return prepare(snapshot, space_key, how, &space);
}

wp_status wp_spaces_find(wp_snapshot *snapshot, const wp_space_key *space_key, uint64_t now_ns,
                         wp_linked_space *linked_space)
{
    space_artifact *cached = find(snapshot, space_key);
    *linked_space = (wp_linked_space){0};
    if (!cached || cached->artifact.state != WP_ARTIFACT_BUILT) {
        return WP_OK;
    }
    wp_artifact_note_use(&cached->artifact, snapshot, now_ns);
    *linked_space = (wp_linked_space){wp_space_retain(cached->linked_space.space),
                                      wp_ref_retain(cached->linked_space.offmesh_links)};
    return cached->artifact.status;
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

/* A space that is to be built, and the snapshot that it is for. */
typedef struct wanted_space {
    wp_snapshot *snapshot;
    wp_space_key space_key;
    wp_space *base; /* a reference, or NULL */
} wanted_space;

/* Gives an artifact that has no repair source one from the origin. If the origin's space must be
 * built first, this makes that the wanted space, and returns true. */
static bool turn_to_origin(space_artifact *cached, wanted_space *wanted, uint64_t now_ns)
{
    wp_snapshot *origin = wanted->snapshot->origin;
    if (!origin || cached->repair_source.space) {
        return false;
    }
    wp_repair_source source = {wp_space_key_for(&wanted->space_key, origin->map), origin->map};
    if (find_space(origin, &source.space_key, now_ns, &source.space) != WP_OK) {
        return false; /* the space may still be possible on the edited map */
    }
    if (source.space) {
        set_repair_source(cached, source);
        wp_space_release(source.space);
        return false;
    }
    *wanted = (wanted_space){origin, source.space_key};
    return true;
}

/* Returns the predecessor's artifact while that is still building. After that the predecessor is
 * released, and its space, if it has one, becomes the repair source. */
static space_artifact *turn_to_predecessor(space_artifact *cached, const wp_map *map)
{
    wp_snapshot *predecessor = cached->predecessor;
    wp_space_key space_key = wp_space_key_for(&cached->space_key, predecessor->map);
    space_artifact *earlier = find(predecessor, &space_key);
    if (earlier && earlier->artifact.state == WP_ARTIFACT_BUILDING) {
        return earlier;
    }
    if (earlier && earlier->linked_space.space) {
        wp_repair_source nearer = {space_key, predecessor->map, earlier->linked_space.space};
        if (wp_space_key_follows(&cached->space_key, map, &nearer)) {
            set_repair_source(cached, nearer);
            cached->is_unshared = earlier->is_unshared;
        }
    }
    cached->predecessor = NULL;
    wp_snapshot_release(predecessor);
    return NULL;
}

/* Follows what the wanted space comes from, to an artifact that is building or can be built now. */
static wp_status find_first_step(wanted_space *wanted, uint64_t now_ns, space_artifact **step)
{
    for (;;) {
        space_artifact *cached = *step = find_or_add(wanted->snapshot, &wanted->space_key);
        WP_TRY_ALLOC(cached);
        if (cached->artifact.state == WP_ARTIFACT_BUILDING) {
            return WP_OK;
        }
        const wp_map *map = wanted->snapshot->map;
        space_artifact *earlier = cached->predecessor ? turn_to_predecessor(cached, map) : NULL;
        if (earlier) {
            *step = earlier;
            return WP_OK;
        }
        wp_space_key base_key;
        if (wp_space_key_base(&wanted->space_key, map, &base_key)) {
            WP_TRY(find_space(wanted->snapshot, &base_key, now_ns, &wanted->base));
            if (wanted->base) {
                return WP_OK;
            }
            wanted->space_key = base_key;
        } else if (!turn_to_origin(cached, wanted, now_ns)) {
            return WP_OK;
        }
    }
}

wp_status wp_spaces_await(wp_cache *cache, wp_snapshot *snapshot, const wp_space_key *space_key,
                          const wp_requester *requester)
{
    wanted_space wanted = {snapshot, *space_key};
    space_artifact *cached = NULL;
    uint64_t now_ns = cache->host->now_ns();
    WP_TRY(find_first_step(&wanted, now_ns, &cached));
    wp_artifact *artifact = &cached->artifact;
    if (artifact->state == WP_ARTIFACT_ABSENT) {
        cached->base = wanted.base;
        /* A network is not repaired, but derived again. */
        artifact->demand.serves_later_versions = cached->space_key.space != WP_SPACE_NETWORK;
        bool is_long = duration_of(cached, wanted.snapshot->map) == WP_LENGTHY;
        wp_artifact_note_use(artifact, wanted.snapshot, now_ns);
        wp_artifact_build(artifact, cache, wanted.snapshot, requester->entry, is_long);
    }
    wp_demand_await(&artifact->demand, requester);
    return WP_OK;
}

const wp_space_key *wp_spaces_find_dropped(const wp_snapshot *snapshot)
{
    WP_LIST_EACH (link, &snapshot->artifacts[WP_ARTIFACT_SPACE]) {
        const space_artifact *cached = space_at(link);
        wp_space_key base_key;
        if (cached->artifact.is_pinned && cached->artifact.state != WP_ARTIFACT_BUILT &&
            !cached->repair_source.space &&
            !wp_space_key_base(&cached->space_key, snapshot->map, &base_key)) {
            return &cached->space_key;
        }
    }
    return NULL;
}
