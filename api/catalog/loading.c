/* A load finds the map, gets its base, and replays its edits on that. Forks that were stored with
 * one base share it again: it is read only if no map in memory has it, and no other load is getting
 * it.
 *
 * If the entry has a map in use, and the store a later one, the old one is served until its
 * successor is ready. That is usually a few edits away, and then only those are read and replayed.
 */
#include "catalog/loading.h"

#include "catalog/cache.h"
#include "catalog/reconcile.h"
#include "catalog/record.h"
#include "catalog/replication.h"
#include "catalog/revision.h"
#include "jobs/job.h"

enum {
    YIELD_MS = 25
};

typedef struct wp_load {
    wp_list_node link; /* in the catalog's */
    wp_api *api;
    wp_entry *entry;
    bool wants_map;
    bool wants_base; /* and does not have it yet */
    bool is_for_successor;
    bool was_stale;
    wp_timer pause;
    uint64_t asked_ns;
    wp_store_request found;
    wp_store_request read;
    wp_task task;
    wp_cancel cancel;
    wp_snapshot *base;

    /* The worker's, while it has the task. */
    wp_snapshot *parsed;
    wp_limits limits;
    wp_arena arena;
    wp_revision revision;
    bool is_replayed;
    wp_problem problem;
} load;

bool wp_fail_in_store(wp_problem *problem, const wp_store_request *request)
{
    return wp_fail(problem, request->outcome == WP_STORE_FULL ? WP_OUT_OF_SPACE : WP_STORE_FAILED,
                   "%s", request->cause[0] != '\0' ? request->cause : "the store has changed");
}

/* `problem` is NULL if all went well, or if those who wait should just ask again. */
static void finish(load *own, const wp_problem *problem)
{
    wp_api *api = own->api;
    wp_entry *entry = own->entry;
    wp_list_remove(&own->link);
    entry->load = NULL;
    wp_snapshot_release(own->base);
    wp_snapshot_release(own->revision.snapshot);
    wp_cache_hold(api);
    entry->failure = problem;
    wp_wake(&entry->waiters, WP_OK);
    entry->failure = NULL;
    wp_catalog_unpin(&api->catalog, entry);
    wp_cache_let_go(api);
    wp_store_request_free(&own->found);
    wp_store_request_free(&own->read);
    wp_free(own);
    wp_following_go_on(api);
}

static void adopt_head(load *own)
{
    wp_adopt_head(own->api, own->entry, &own->found.head);
    own->entry->found_ns = own->asked_ns;
}

/* Stored text that cannot be read is damage, whatever the reader calls it. */
static void fail(load *own, const wp_problem *cause, bool is_damage)
{
    wp_problem problem = *cause;
    if (is_damage) {
        wp_fail(&problem, WP_STORE_FAILED,
                "the stored map is damaged, and can only be replaced or deleted: %.400s",
                cause->detail);
    }
    if (is_damage && own->is_for_successor) {
        adopt_head(own);
    } else if (!is_damage && (own->was_stale || own->is_for_successor)) {
        wp_following_retry(own->api, own->entry);
    }
    own->entry->is_damaged = is_damage;
    finish(own, &problem);
}

static bool is_damage(const wp_problem *problem)
{
    return problem->code != WP_OVERLOADED && problem->code != WP_STORE_FAILED;
}

static void deliver(load *own, wp_snapshot *snapshot)
{
    wp_entry *entry = own->entry;
    const wp_store_request *found = &own->found;
    wp_version version = entry->current;
    version.snapshot = snapshot;
    version.log_room_bytes =
        found->is_continued
            ? wp_record_log_room_after(version.log_room_bytes, found->edits.bytes.count,
                                       found->head.version - version.head.version)
            : wp_record_log_room_on_load(found->edits.bytes.count);
    if (own->api->catalog.is_closed) {
        /* It is not wanted. */
    } else if (own->is_for_successor) {
        version.head = found->head;
        version.is_stored = true;
        wp_adopt_version(own->api, entry, &version,
                         found->is_continued ? &own->revision.touched : NULL);
        entry->found_ns = own->asked_ns;
    } else {
        wp_entry_publish(&own->api->catalog, entry, &version, NULL);
        wp_version_assign(&entry->latest, &version);
    }
    finish(own, NULL);
}

static json_t *parse_edits(load *own)
{
    wp_writer list = {0};
    wp_write(&list, "[");
    wp_write_writer(&list, &own->found.edits);
    wp_write(&list, "]");
    return wp_json_parse_written(&own->arena, &list, SIZE_MAX, &own->problem);
}

static bool replay(wp_task *task, const wp_slice *slice)
{
    (void)slice;
    load *own = WP_CONTAINER(task, load, task);
    wp_revision *revision = &own->revision;
    revision->edits = revision->edits ? revision->edits : parse_edits(own);
    own->is_replayed =
        !revision->edits || wp_revision_advance(revision, task->is_long ? WP_LENGTHY : WP_BRIEF);
    if (own->is_replayed) {
        wp_arena_free(&own->arena);
    }
    return true;
}

static void after_replay(wp_task *task);

static void submit_replay(load *own, bool is_long)
{
    own->task = (wp_task){.work = replay, .then = after_replay, .is_long = is_long};
    own->api->host->submit(own->api->host, &own->task);
}

static void after_replay(wp_task *task)
{
    load *own = WP_CONTAINER(task, load, task);
    if (!own->is_replayed) {
        submit_replay(own, true);
    } else if (own->problem.code != WP_NO_PROBLEM) {
        fail(own, &own->problem, is_damage(&own->problem));
    } else {
        deliver(own, own->revision.is_changed ? own->revision.snapshot : own->base);
    }
}

static void take_base(load *own, wp_snapshot *base)
{
    own->base = wp_snapshot_retain(base);
    if (own->found.edits.bytes.count == 0) {
        deliver(own, base);
    } else if (!(own->revision.snapshot = wp_snapshot_branch(base))) {
        wp_check(&own->problem, WP_NO_MEMORY);
        fail(own, &own->problem, false);
    } else {
        own->revision = (wp_revision){base,
                                      own->revision.snapshot,
                                      .is_replay = true,
                                      .limits = &own->limits,
                                      .cancel = &own->cancel,
                                      .arena = &own->arena,
                                      .problem = &own->problem};
        submit_replay(own,
                      !own->found.is_continued ||
                          wp_effort_of_reading(own->found.edits.bytes.count) == WP_EFFORT_LONG);
    }
}

/* A map may have expired or been replaced since it was found, and its base gone with it. The base
 * is lost only if the same version is found again. */
static void fail_without_base(load *own, const wp_problem *problem, wp_store_outcome outcome)
{
    wp_entry *entry = own->entry;
    if (outcome != WP_STORE_NO_BASE || entry->baseless_stamp == own->found.head.stamp) {
        fail(own, problem, outcome != WP_STORE_UNAVAILABLE);
        return;
    }
    entry->baseless_stamp = own->found.head.stamp;
    if (own->is_for_successor) {
        wp_following_doubt(own->api, entry);
    }
    finish(own, NULL);
}

/* Ends the wait of every load for this one's base, which is NULL if its problem is set. */
static void share_base(load *own, wp_snapshot *base, wp_store_outcome outcome)
{
    wp_api *api = own->api;
    wp_problem problem = own->problem;
    wp_list_node takers;
    wp_list_init(&takers);
    WP_LIST_EACH (link, &api->catalog.loads) {
        load *other = WP_CONTAINER(link, load, link);
        if (other->wants_base && other->found.head.base == own->found.head.base) {
            other->wants_base = false;
            wp_list_remove(link);
            wp_list_insert(&takers, link);
        }
    }
    wp_cache_hold(api);
    for (wp_list_node *link = wp_list_take(&takers); link; link = wp_list_take(&takers)) {
        load *taker = WP_CONTAINER(link, load, link);
        wp_list_insert(&api->catalog.loads, link);
        if (base) {
            take_base(taker, base);
        } else {
            fail_without_base(taker, &problem, outcome);
        }
    }
    wp_snapshot_release(base);
    wp_cache_let_go(api);
}

static bool parse_base(wp_task *task, const wp_slice *slice)
{
    (void)slice;
    load *own = WP_CONTAINER(task, load, task);
    wp_upload_request options = {0};
    wp_arena arena = {0};
    wp_import import = {wp_writer_text(&own->read.content), &options, &arena, &own->limits,
                        &own->problem};
    if (wp_import_read(&import) &&
        (own->parsed = wp_snapshot_import(&import, &own->found.summary, &own->cancel))) {
        own->parsed->base_key = own->found.head.base;
        own->parsed->base_bytes = own->read.content.bytes.count;
    }
    wp_import_free(&import);
    wp_arena_free(&arena);
    wp_writer_free(&own->read.content);
    return true;
}

static void after_parsing(wp_task *task)
{
    load *own = WP_CONTAINER(task, load, task);
    share_base(own, own->parsed,
               is_damage(&own->problem) ? WP_STORE_DAMAGED : WP_STORE_UNAVAILABLE);
}

static void after_reading(wp_store_request *request)
{
    load *own = WP_CONTAINER(request, load, read);
    if (request->outcome != WP_STORE_DONE) {
        wp_fail_in_store(&own->problem, request);
        share_base(own, NULL, request->outcome);
        return;
    }
    own->task = (wp_task){.work = parse_base, .then = after_parsing, .is_long = true};
    own->api->host->submit(own->api->host, &own->task);
}

static void get_base(load *own)
{
    wp_catalog *catalog = &own->api->catalog;
    uint64_t key = own->found.head.base;
    WP_LIST_EACH (link, &catalog->loads) {
        const load *other = WP_CONTAINER(link, load, link);
        if (other != own && other->wants_base && other->found.head.base == key) {
            own->wants_base = true;
            return;
        }
    }
    for (wp_list_node *link = catalog->by_use.previous; link != &catalog->by_use;
         link = link->previous) {
        const wp_entry *entry = WP_CONTAINER(link, wp_entry, by_use);
        wp_snapshot *held =
            entry->load && entry->load->base ? entry->load->base : entry->current.snapshot;
        if (held && wp_snapshot_root(held)->base_key == key) {
            take_base(own, wp_snapshot_root(held));
            return;
        }
    }
    own->wants_base = true;
    own->read = (wp_store_request){.action = WP_STORE_READ_BASE,
                                   .id = own->entry->id,
                                   .head = own->found.head,
                                   .then = after_reading};
    own->api->host->store->submit(own->api->host->store, &own->read);
}

/* Watchers are told the bounds of a change, so they need its map too. */
static bool has_successor(const load *own)
{
    const wp_entry *entry = own->entry;
    const wp_store_request *found = &own->found;
    return wp_store_is_shared(own->api) && found->outcome == WP_STORE_DONE && found->head.exists &&
           found->head.stamp != entry->current.head.stamp &&
           (entry->current.snapshot || !wp_list_is_empty(&entry->watchers));
}

static void after_finding(wp_store_request *request)
{
    load *own = WP_CONTAINER(request, load, found);
    const wp_version *current = &own->entry->current;
    own->api->catalog.finding_count--;
    own->is_for_successor = has_successor(own);
    bool has_head = request->outcome == WP_STORE_DONE ||
                    (request->outcome == WP_STORE_DAMAGED && request->head.stamp != 0);
    if (has_head && !own->is_for_successor) {
        adopt_head(own);
    }
    if (request->outcome != WP_STORE_DONE) {
        wp_fail_in_store(&own->problem, request);
        fail(own, &own->problem, has_head);
    } else if (own->is_for_successor && request->is_continued && current->snapshot) {
        take_base(own, current->snapshot);
    } else if (!request->is_continued &&
               (own->is_for_successor ||
                (own->wants_map && current->head.exists && !current->snapshot))) {
        get_base(own);
    } else {
        finish(own, NULL);
    }
}

static void ask(wp_timer *pause)
{
    load *own = WP_CONTAINER(pause, load, pause);
    wp_entry *entry = own->entry;
    wp_host *host = own->api->host;
    const wp_version *current = &entry->current;
    own->was_stale |= wp_entry_is_stale(entry);
    wp_list_remove(&entry->stale);
    own->asked_ns = host->now_ns();
    own->found = (wp_store_request){
        .action = WP_STORE_FIND,
        .id = entry->id,
        .expected_stamp = current->snapshot && current->is_stored ? current->head.stamp : 0,
        .then = after_finding};
    own->api->catalog.finding_count++;
    host->store->submit(host->store, &own->found);
}

bool wp_load_start(wp_api *api, wp_entry *entry)
{
    load *own = entry->load = WP_NEW(load);
    if (!own) {
        return false;
    }
    own->api = api;
    own->entry = entry;
    own->limits = wp_widest_limits();
    own->limits.team = api->limits.team;
    wp_following_listen(api);
    entry->pins++;
    wp_list_insert(&api->catalog.loads, &own->link);
    if (entry->must_yield) {
        entry->must_yield = entry->has_won = false;
        own->pause = (wp_timer){ask, api->host->now_ns() + YIELD_MS * WP_NS_PER_MS};
        api->host->set_timer(api->host, &own->pause);
    } else {
        ask(&own->pause);
    }
    return true;
}

void wp_load_hurry(wp_entry *entry)
{
    if (entry->load && wp_list_node_is_listed(&entry->load->pause.link)) {
        wp_list_remove(&entry->load->pause.link);
        ask(&entry->load->pause);
    }
}

bool wp_entry_is_fresh(const wp_api *api, const wp_entry *entry, uint64_t since_ns)
{
    return entry->found_ns >= since_ns || !wp_store_is_shared(api) ||
           wp_version_is_memory_only(&entry->current);
}

static bool has(const wp_entry *entry, wp_load_depth need)
{
    return entry->is_known &&
           (need == WP_LOAD_HEAD || entry->current.snapshot || !entry->current.head.exists ||
            (need == WP_LOAD_MAP_IF_SOUND && entry->is_damaged));
}

/* False when memory runs out. A load makes a writer start again, so one that is only for freshness
 * waits for the writer; as the entry is then stale, the writers after it let the load in. */
static bool call_for_load(wp_job *job, wp_entry *entry, wp_load_depth need)
{
    bool must_wait =
        entry->commit_count > 0 || (has(entry, need) && entry->writer && entry->writer != job);
    if (!entry->load && !must_wait && !wp_load_start(job->api, entry)) {
        return false;
    }
    if (entry->load) {
        entry->load->wants_map |= need != WP_LOAD_HEAD;
    } else if (wp_store_is_shared(job->api)) {
        wp_following_doubt(job->api, entry);
    }
    return true;
}

bool wp_entry_open_fresh(wp_entry *entry, wp_load_depth need, uint64_t since_ns,
                         wp_continuation *continuation, wp_stage *again)
{
    wp_job *job = continuation->job;
    if (!job->api->host->store) {
        return entry->is_known = true;
    }
    if (has(entry, need) && wp_entry_is_fresh(job->api, entry, since_ns)) {
        return true;
    }
    if (entry->failure) {
        job->problem = *entry->failure;
    } else if (wp_continuation_is_late(continuation)) {
        wp_fail(&job->problem, WP_DEADLINE, "the map is still being loaded from the store");
    } else if (wp_check_memory(&job->problem, call_for_load(job, entry, need))) {
        wp_continuation_park(continuation, &entry->waiters, again);
        return false;
    }
    wp_job_finish(job);
    return false;
}

bool wp_entry_open(wp_entry *entry, wp_load_depth need, wp_continuation *continuation,
                   wp_stage *again)
{
    const wp_job *job = continuation->job;
    const wp_map_head *head = &entry->current.head;
    bool must_ask = !head->exists || job->route->is_upload || head->version < job->min_version;
    return wp_entry_open_fresh(entry, need, must_ask ? job->arrived_ns : 0, continuation, again);
}

void wp_loads_cancel(wp_catalog *catalog)
{
    WP_LIST_EACH (link, &catalog->loads) {
        load *own = WP_CONTAINER(link, load, link);
        wp_cancel_set(&own->cancel);
        wp_load_hurry(own->entry);
    }
}
