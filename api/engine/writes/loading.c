/* A load has three steps: it finds the map's head and edits, gets its base, and replays the edits
 * on that base. Forks that were stored with one base share it again, so a base is read only if no
 * map in memory has it and no other load is getting it.
 *
 * If the entry has a map in use and the store has a later one, the old map is served until its
 * successor is ready. The successor is usually a few edits away, and then only those edits are read
 * and replayed. */
#include "engine/writes/loading.h"

#include "base/assert.h"
#include "engine/writes/codec.h"
#include "engine/writes/reconcile.h"
#include "engine/writes/record.h"
#include "engine/writes/replication.h"

enum {
    YIELD_MS = 25,
    BRIEF_REPLAY_BYTES = 256 << 10
};

typedef struct wp_load {
    wp_list_node link; /* In the catalog's list of loads. */
    wp_catalog *catalog;
    wp_entry *entry;       /* The load pins it. */
    bool wants_map;        /* Some waiter needs more than the head. */
    bool awaits_base;      /* This load or another is reading its base. */
    bool is_for_successor; /* The entry keeps its old version until the new one is ready. */
    bool was_stale;
    wp_timer pause;
    uint64_t asked_ns;
    wp_store_request found;
    wp_store_request read;
    wp_task task;
    wp_cancel cancel;
    wp_snapshot *base;

    /* These belong to the worker while it has the task. */
    wp_snapshot *parsed;
    wp_limits limits;
    wp_replay replay;
    bool is_replayed;
    wp_problem problem;
} wp_load;

bool wp_fail_in_store(wp_problem *problem, const wp_store_request *request)
{
    return wp_fail(problem, request->outcome == WP_STORE_FULL ? WP_OUT_OF_SPACE : WP_STORE_FAILED,
                   "%s", request->cause[0] != '\0' ? request->cause : "the store has changed");
}

/* Ends the load and wakes its waiters. `problem` is NULL if it succeeded, or if the waiters should
 * just ask again. */
static void finish(wp_load *load, const wp_problem *problem)
{
    wp_catalog *catalog = load->catalog;
    wp_entry *entry = load->entry;
    wp_list_remove(&load->link);
    entry->load = NULL;
    wp_snapshot_release(load->base);
    wp_snapshot_release(load->replay.snapshot);
    wp_cache_hold(&catalog->cache);
    entry->load_failure = problem;
    wp_wake(&entry->waiters, WP_OK);
    entry->load_failure = NULL;
    wp_catalog_unpin(catalog, entry);
    wp_cache_end_hold(&catalog->cache);
    wp_store_request_free(&load->found);
    wp_store_request_free(&load->read);
    wp_free(load);
    wp_replication_poll(catalog);
}

static void adopt_head(wp_load *load)
{
    wp_reconcile_head(load->catalog, load->entry, &load->found.head);
    load->entry->fresh_as_of_ns = load->asked_ns;
}

static void fail(wp_load *load, const wp_problem *cause, bool is_damage)
{
    wp_problem problem = *cause;
    if (is_damage) {
        wp_fail(&problem, WP_STORE_FAILED,
                "the stored map is damaged, and can only be replaced or deleted: %.400s",
                cause->detail);
    }
    if (is_damage && load->is_for_successor) {
        adopt_head(load);
    } else if (!is_damage && (load->was_stale || load->is_for_successor)) {
        wp_replication_retry(load->catalog, load->entry);
    }
    load->entry->is_damaged = is_damage;
    finish(load, &problem);
}

/* Stored text that cannot be read is damage, whatever code the reader gives it. */
static bool is_damage(const wp_problem *problem)
{
    return problem->code != WP_OVERLOADED && problem->code != WP_STORE_FAILED;
}

static void deliver(wp_load *load, wp_snapshot *snapshot)
{
    wp_entry *entry = load->entry;
    const wp_store_request *found = &load->found;
    wp_version version = entry->current;
    version.snapshot = snapshot;
    version.log_room_bytes =
        found->is_continued ? wp_log_room_after(version.log_room_bytes, found->edits.bytes.count,
                                                found->head.version - version.head.version)
                            : wp_log_room_on_load(found->edits.bytes.count);
    if (load->catalog->is_closed) {
        /* The process is closing, so the map is dropped. */
    } else if (load->is_for_successor) {
        version.head = found->head;
        version.is_stored = true;
        wp_reconcile_version(load->catalog, entry, &version,
                             found->is_continued ? &load->replay.touched : NULL);
        entry->fresh_as_of_ns = load->asked_ns;
    } else {
        wp_version_assign(&entry->latest, &version);
        wp_entry_publish(load->catalog, entry, &version, NULL);
    }
    finish(load, NULL);
}

static bool replay(wp_task *task, const wp_slice *slice)
{
    (void)slice;
    wp_load *load = WP_CONTAINER(task, wp_load, task);
    load->is_replayed =
        load->catalog->codec->replay(&load->replay, task->is_long ? WP_LENGTHY : WP_BRIEF);
    if (load->is_replayed) {
        wp_arena_free(&load->replay.arena);
    }
    return true;
}

static void after_replay(wp_task *task);

static void submit_replay(wp_load *load, bool is_long)
{
    load->task = (wp_task){.work = replay, .then = after_replay, .is_long = is_long};
    load->catalog->host->submit(load->catalog->host, &load->task);
}

static void after_replay(wp_task *task)
{
    wp_load *load = WP_CONTAINER(task, wp_load, task);
    if (!load->is_replayed) {
        submit_replay(load, true);
    } else if (load->problem.code != WP_NO_PROBLEM) {
        fail(load, &load->problem, is_damage(&load->problem));
    } else {
        deliver(load, load->replay.is_changed ? load->replay.snapshot : load->base);
    }
}

static void take_base(wp_load *load, wp_snapshot *base)
{
    load->base = wp_snapshot_retain(base);
    if (load->found.edits.bytes.count == 0) {
        deliver(load, base);
        return;
    }
    load->replay = (wp_replay){.edits = &load->found.edits,
                               .parent = base,
                               .snapshot = wp_snapshot_branch(base),
                               .limits = &load->limits,
                               .cancel = &load->cancel,
                               .problem = &load->problem};
    if (wp_check_memory(&load->problem, load->replay.snapshot)) {
        submit_replay(load, !load->found.is_continued ||
                                load->found.edits.bytes.count > BRIEF_REPLAY_BYTES);
    } else {
        fail(load, &load->problem, false);
    }
}

/* A map may have expired or been replaced since it was found, and its base gone with it. The base
 * is lost only if the same version is found again. */
static void fail_without_base(wp_load *load, const wp_problem *problem, wp_store_outcome outcome)
{
    wp_entry *entry = load->entry;
    if (outcome != WP_STORE_NO_BASE || entry->baseless_stamp == load->found.head.stamp) {
        fail(load, problem, outcome != WP_STORE_UNAVAILABLE);
        return;
    }
    entry->baseless_stamp = load->found.head.stamp;
    if (load->is_for_successor) {
        wp_replication_invalidate(load->catalog, entry);
    }
    finish(load, NULL);
}

/* Gives the base to every load that awaits it, this one included. If `base` is NULL, they all fail
 * with this load's problem. */
static void share_base(wp_load *load, wp_snapshot *base, wp_store_outcome outcome)
{
    wp_catalog *catalog = load->catalog;
    wp_problem problem = load->problem;
    wp_list_node takers;
    wp_list_init(&takers);
    WP_LIST_EACH (link, &catalog->loads) {
        wp_load *other = WP_CONTAINER(link, wp_load, link);
        if (other->awaits_base && other->found.head.base == load->found.head.base) {
            other->awaits_base = false;
            wp_list_remove(link);
            wp_list_insert(&takers, link);
        }
    }
    wp_cache_hold(&catalog->cache);
    for (wp_list_node *link = wp_list_take(&takers); link; link = wp_list_take(&takers)) {
        wp_load *taker = WP_CONTAINER(link, wp_load, link);
        wp_list_insert(&catalog->loads, link);
        if (base) {
            take_base(taker, base);
        } else {
            fail_without_base(taker, &problem, outcome);
        }
    }
    wp_snapshot_release(base);
    wp_cache_end_hold(&catalog->cache);
}

static bool parse_base(wp_task *task, const wp_slice *slice)
{
    (void)slice;
    wp_load *load = WP_CONTAINER(task, wp_load, task);
    load->parsed =
        load->catalog->codec->read_base(wp_writer_text(&load->read.content), &load->found.summary,
                                        &load->limits, &load->cancel, &load->problem);
    if (load->parsed) {
        load->parsed->base_key = load->found.head.base;
        load->parsed->base_bytes = load->read.content.bytes.count;
    }
    wp_writer_free(&load->read.content);
    return true;
}

static void after_parsing(wp_task *task)
{
    wp_load *load = WP_CONTAINER(task, wp_load, task);
    share_base(load, load->parsed,
               is_damage(&load->problem) ? WP_STORE_DAMAGED : WP_STORE_UNAVAILABLE);
}

static void after_reading(wp_store_request *request)
{
    wp_load *load = WP_CONTAINER(request, wp_load, read);
    if (request->outcome != WP_STORE_DONE) {
        wp_fail_in_store(&load->problem, request);
        share_base(load, NULL, request->outcome);
        return;
    }
    load->task = (wp_task){.work = parse_base, .then = after_parsing, .is_long = true};
    load->catalog->host->submit(load->catalog->host, &load->task);
}

static void get_base(wp_load *load)
{
    wp_catalog *catalog = load->catalog;
    uint64_t key = load->found.head.base;
    WP_LIST_EACH (link, &catalog->loads) {
        const wp_load *other = WP_CONTAINER(link, wp_load, link);
        if (other != load && other->awaits_base && other->found.head.base == key) {
            load->awaits_base = true;
            return;
        }
    }
    for (wp_list_node *link = catalog->by_use.previous; link != &catalog->by_use;
         link = link->previous) {
        const wp_entry *entry = WP_CONTAINER(link, wp_entry, by_use);
        wp_snapshot *held =
            entry->load && entry->load->base ? entry->load->base : entry->current.snapshot;
        if (held && wp_snapshot_root(held)->base_key == key) {
            take_base(load, wp_snapshot_root(held));
            return;
        }
    }
    load->awaits_base = true;
    load->read = (wp_store_request){.action = WP_STORE_READ_BASE,
                                    .id = load->entry->id,
                                    .head = load->found.head,
                                    .then = after_reading};
    load->catalog->host->store->submit(load->catalog->host->store, &load->read);
}

/* Whether another replica has written a map that is in use here. Watchers count as a use, because
 * they are told the bounds of each change, and only the map gives those. */
static bool has_successor(const wp_load *load)
{
    const wp_entry *entry = load->entry;
    const wp_store_request *found = &load->found;
    return wp_store_is_shared(load->catalog) && found->outcome == WP_STORE_DONE &&
           found->head.exists && found->head.stamp != entry->current.head.stamp &&
           (entry->current.snapshot || !wp_list_is_empty(&entry->watchers));
}

static void after_finding(wp_store_request *request)
{
    wp_load *load = WP_CONTAINER(request, wp_load, found);
    const wp_version *current = &load->entry->current;
    load->catalog->finding_count--;
    load->is_for_successor = has_successor(load);
    bool has_head = request->outcome == WP_STORE_DONE ||
                    (request->outcome == WP_STORE_DAMAGED && request->head.stamp != 0);
    if (has_head && !load->is_for_successor) {
        adopt_head(load);
    }
    if (request->outcome != WP_STORE_DONE) {
        wp_fail_in_store(&load->problem, request);
        fail(load, &load->problem, has_head);
    } else if (load->is_for_successor && request->is_continued && current->snapshot) {
        take_base(load, current->snapshot);
    } else if (!request->is_continued &&
               (load->is_for_successor ||
                (load->wants_map && current->head.exists && !current->snapshot))) {
        get_base(load);
    } else {
        finish(load, NULL);
    }
}

static void ask_store(wp_timer *pause)
{
    wp_load *load = WP_CONTAINER(pause, wp_load, pause);
    wp_entry *entry = load->entry;
    wp_host *host = load->catalog->host;
    const wp_version *current = &entry->current;
    load->was_stale |= wp_entry_is_stale(entry);
    wp_list_remove(&entry->stale);
    load->asked_ns = host->now_ns();
    load->found = (wp_store_request){
        .action = WP_STORE_FIND,
        .id = entry->id,
        .expected_stamp = current->snapshot && current->is_stored ? current->head.stamp : 0,
        .then = after_finding};
    load->catalog->finding_count++;
    host->store->submit(host->store, &load->found);
}

bool wp_load_start(wp_catalog *catalog, wp_entry *entry)
{
    WP_ASSERT(!entry->load && entry->commit_count == 0);
    wp_load *load = entry->load = WP_NEW(wp_load);
    if (!load) {
        return false;
    }
    load->catalog = catalog;
    load->entry = entry;
    load->limits = wp_widest_limits();
    load->limits.team = catalog->cache.limits->team;
    wp_replication_listen(catalog);
    entry->pins++;
    wp_list_insert(&catalog->loads, &load->link);
    if (entry->contention == WP_YIELDING) {
        entry->contention = WP_NOT_LAST_WRITER;
        load->pause = (wp_timer){ask_store, catalog->host->now_ns() + YIELD_MS * WP_NS_PER_MS};
        catalog->host->set_timer(catalog->host, &load->pause);
    } else {
        ask_store(&load->pause);
    }
    return true;
}

void wp_load_hurry(wp_entry *entry)
{
    if (entry->load && wp_list_node_is_listed(&entry->load->pause.link)) {
        wp_list_remove(&entry->load->pause.link);
        ask_store(&entry->load->pause);
    }
}

bool wp_entry_is_fresh(const wp_catalog *catalog, const wp_entry *entry, uint64_t as_of_ns)
{
    return entry->fresh_as_of_ns >= as_of_ns || !wp_store_is_shared(catalog) ||
           wp_version_is_memory_only(&entry->current);
}

static bool has_depth(const wp_entry *entry, wp_load_depth depth)
{
    if (entry->trust == WP_ENTRY_UNKNOWN) {
        return false;
    }
    return depth == WP_LOAD_HEAD || entry->current.snapshot || !entry->current.head.exists ||
           (depth == WP_LOAD_MAP_IF_SOUND && entry->is_damaged);
}

/* Starts a load, joins one, or leaves one due. Returns false when memory runs out.
 *
 * A load makes a running write start again, so a load that is only for freshness waits for that
 * write. The entry is stale meanwhile, so the writes that follow let the load go first. */
static bool arrange_load(wp_catalog *catalog, wp_entry *entry, const wp_load_request *request)
{
    bool has_other_writer = entry->lock_holder && !request->holds_lock;
    bool must_wait =
        entry->commit_count > 0 || (has_other_writer && has_depth(entry, request->depth));
    if (!entry->load && !must_wait && !wp_load_start(catalog, entry)) {
        return false;
    }
    if (entry->load) {
        entry->load->wants_map |= request->depth != WP_LOAD_HEAD;
    } else if (wp_store_is_shared(catalog)) {
        wp_replication_invalidate(catalog, entry);
    }
    return true;
}

wp_load_result wp_entry_load(wp_catalog *catalog, wp_entry *entry, const wp_load_request *request,
                             wp_problem *problem)
{
    if (!catalog->host->store) {
        entry->trust = WP_ENTRY_TRUSTED;
        return WP_LOAD_READY;
    }
    if (has_depth(entry, request->depth) &&
        wp_entry_is_fresh(catalog, entry, request->fresh_as_of_ns)) {
        return WP_LOAD_READY;
    }
    if (entry->load_failure) {
        *problem = *entry->load_failure;
    } else if (request->is_late) {
        wp_fail(problem, WP_DEADLINE, "the map is still being loaded from the store");
    } else if (wp_check_memory(problem, arrange_load(catalog, entry, request))) {
        return WP_LOAD_PENDING;
    }
    return WP_LOAD_FAILED;
}

void wp_loads_cancel(wp_catalog *catalog)
{
    WP_LIST_EACH (link, &catalog->loads) {
        wp_load *load = WP_CONTAINER(link, wp_load, link);
        wp_cancel_set(&load->cancel);
        wp_load_hurry(load->entry);
    }
}
