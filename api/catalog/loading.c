/* A load finds the map, gets its base, and replays its edits on that. Forks that were stored with
 * one base share it again: it is read only if no map in memory has it, and no other load is getting
 * it. */
#include "catalog/loading.h"

#include "catalog/cache.h"
#include "catalog/expiry.h"
#include "catalog/record.h"
#include "catalog/revision.h"
#include "jobs/job.h"

typedef struct wp_load {
    wp_link link; /* in the catalog's */
    wp_api *api;
    wp_entry *entry;
    bool wants_map;
    bool wants_base; /* and does not have it yet */
    wp_store_request found;
    wp_store_request read;
    wp_task task;
    wp_cancel cancel;
    wp_snapshot *base;

    /* The worker's, while it has the task. */
    wp_snapshot *parsed;
    wp_revision revision;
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
    wp_version version = entry->current;
    version.snapshot = snapshot;
    version.log_room_bytes = wp_record_log_room_on_load(own->found.edits.bytes.count);
    if (!own->api->catalog.is_closed) {
        wp_entry_publish(entry, &version, NULL);
        wp_version_assign(&entry->latest, &version);
    }
    finish(own, NULL);
}

static bool replay(wp_task *task, const wp_slice *slice)
{
    (void)slice;
    load *own = WP_CONTAINER(task, load, task);
    wp_limits limits = wp_widest_limits();
    wp_arena arena = {0};
    wp_writer list = {0};
    wp_write(&list, "[");
    wp_write_writer(&list, &own->found.edits);
    wp_write(&list, "]");
    wp_revision *revision = &own->revision;
    *revision = (wp_revision){own->base,
                              revision->snapshot,
                              .is_replay = true,
                              .limits = &limits,
                              .cancel = &own->cancel,
                              .arena = &arena,
                              .problem = &own->problem};
    if (wp_check_writer(&own->problem, &list) &&
        (revision->edits = wp_json_parse(&arena, wp_writer_text(&list), SIZE_MAX, &own->problem))) {
        wp_revision_advance(revision, WP_LENGTHY);
    }
    wp_writer_free(&list);
    wp_arena_free(&arena);
    return true;
}

static void after_replay(wp_task *task)
{
    load *own = WP_CONTAINER(task, load, task);
    if (own->problem.code != WP_NO_PROBLEM) {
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
        own->task = (wp_task){.work = replay, .then = after_replay, .is_long = true};
        own->api->host->submit(own->api->host, &own->task);
    }
}

/* Ends the wait of every load for this one's base, which is NULL if its problem is set. */
static void share_base(load *own, wp_snapshot *base, bool is_damaged)
{
    wp_api *api = own->api;
    wp_problem problem = own->problem;
    wp_link takers;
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
    for (wp_link *link = wp_list_take(&takers); link; link = wp_list_take(&takers)) {
        load *taker = WP_CONTAINER(link, load, link);
        wp_list_insert(&api->catalog.loads, link);
        if (base) {
            take_base(taker, base);
        } else {
            fail(taker, &problem, is_damaged);
        }
    }
    wp_snapshot_release(base);
    wp_cache_let_go(api);
}

static bool parse_base(wp_task *task, const wp_slice *slice)
{
    (void)slice;
    load *own = WP_CONTAINER(task, load, task);
    wp_limits limits = wp_widest_limits();
    wp_arguments options = {0};
    wp_arena arena = {0};
    wp_import import = {wp_writer_text(&own->read.content), &options, &arena, &limits,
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
    share_base(own, own->parsed, is_damage(&own->problem));
}

static void after_reading(wp_store_request *request)
{
    load *own = WP_CONTAINER(request, load, read);
    if (request->outcome != WP_STORE_DONE) {
        wp_fail_in_store(&own->problem, request);
        /* A map may have expired since it was found, and its base gone with it. */
        bool has_expired = request->outcome == WP_STORE_NO_BASE && request->head.expires_ms > 0;
        share_base(own, NULL, request->outcome != WP_STORE_UNAVAILABLE && !has_expired);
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
    for (wp_link *link = catalog->by_use.previous; link != &catalog->by_use;
         link = link->previous) {
        const wp_entry *entry = WP_CONTAINER(link, wp_entry, by_use);
        wp_snapshot *held = entry->load ? entry->load->base : entry->current.snapshot;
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

static void adopt_head(wp_api *api, wp_entry *entry, const wp_map_head *head)
{
    wp_version version = entry->current;
    bool is_same = version.head.stamp == head->stamp && version.is_stored == head->exists;
    if (version.head.exists && !version.is_stored && !head->exists) {
        version.head.stamp = head->stamp;
    } else if (version.snapshot && version.head.stamp == head->stamp && !head->exists &&
               entry->due_ns > api->host->now_ns()) {
        /* The store let it expire for want of word that it is in use. The next write brings it
         * whole. */
        version.log_room_bytes = 0;
        is_same = true;
    } else if (!is_same) {
        version = (wp_version){.head = *head, .is_stored = head->exists};
    }
    bool is_damaged = is_same && entry->is_damaged;
    wp_entry_publish(entry, &version, NULL);
    wp_version_assign(&entry->latest, &version);
    entry->is_known = true;
    entry->is_damaged = is_damaged;
    if (!is_same && version.is_stored) {
        wp_expiry_adopt(api, entry);
    }
}

static void after_finding(wp_store_request *request)
{
    load *own = WP_CONTAINER(request, load, found);
    const wp_version *current = &own->entry->current;
    bool has_head = request->outcome == WP_STORE_DONE ||
                    (request->outcome == WP_STORE_DAMAGED && request->head.stamp != 0);
    if (has_head) {
        adopt_head(own->api, own->entry, &request->head);
    }
    if (request->outcome != WP_STORE_DONE) {
        wp_fail_in_store(&own->problem, request);
        fail(own, &own->problem, has_head);
    } else if (own->wants_map && current->head.exists && !current->snapshot) {
        get_base(own);
    } else {
        finish(own, NULL);
    }
}

static bool start(wp_api *api, wp_entry *entry)
{
    load *own = entry->load = WP_NEW(load);
    if (own) {
        own->api = api;
        own->entry = entry;
        own->found =
            (wp_store_request){.action = WP_STORE_FIND, .id = entry->id, .then = after_finding};
        entry->pins++;
        wp_list_insert(&api->catalog.loads, &own->link);
        api->host->store->submit(api->host->store, &own->found);
    }
    return own != NULL;
}

bool wp_entry_open(wp_entry *entry, wp_need need, wp_strand *strand, wp_stage *again)
{
    wp_job *job = strand->job;
    if (!job->api->host->store) {
        return entry->is_known = true;
    }
    if (entry->is_known &&
        (need == WP_NEED_HEAD || entry->current.snapshot || !entry->current.head.exists ||
         (need == WP_NEED_MAP_IF_SOUND && entry->is_damaged))) {
        return true;
    }
    if (entry->failure) {
        job->problem = *entry->failure;
    } else if (wp_strand_is_late(strand)) {
        wp_fail(&job->problem, WP_DEADLINE, "the map is still being loaded from the store");
    } else if (!entry->load && entry->commit_count == 0 && !start(job->api, entry)) {
        wp_check(&job->problem, WP_NO_MEMORY);
    } else {
        if (entry->load) {
            entry->load->wants_map |= need != WP_NEED_HEAD;
        }
        wp_strand_park(strand, &entry->waiters, again);
        return false;
    }
    wp_job_finish(job);
    return false;
}

void wp_loads_cancel(wp_catalog *catalog)
{
    WP_LIST_EACH (link, &catalog->loads) {
        atomic_store(&WP_CONTAINER(link, load, link)->cancel, true);
    }
}
