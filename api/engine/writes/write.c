#include "engine/writes/write.h"

#include "base/assert.h"
#include "engine/catalog/eviction.h"
#include "engine/writes/replication.h"
#include "engine/writes/ttl.h"

enum {
    MOST_CONFLICTS = 8
};

/* The arrows of the drawing in write.h. */
static bool is_transition(wp_write_state from, wp_write_state to)
{
    bool is_end = to == WP_WRITE_FAILED || to == WP_WRITE_ABANDONED;
    switch (from) {
    case WP_WRITE_NEW:
        return to == WP_WRITE_QUEUED;
    case WP_WRITE_QUEUED:
        return is_end || to == WP_WRITE_SYNCING;
    case WP_WRITE_SYNCING:
        return is_end || to == WP_WRITE_PREPARING;
    case WP_WRITE_PREPARING:
        return is_end || to == WP_WRITE_SYNCING || to == WP_WRITE_STORING || to == WP_WRITE_DONE;
    case WP_WRITE_STORING:
        return is_end || to == WP_WRITE_QUEUED || to == WP_WRITE_DONE;
    default:
        return false;
    }
}

static void set_state(wp_map_write *write, wp_write_state state)
{
    WP_ASSERT(is_transition(write->state, state));
    WP_ASSERT((write->entry->lock_holder == write) ==
              (write->state == WP_WRITE_SYNCING || write->state == WP_WRITE_PREPARING));
    write->state = state;
}

/* Parks the write until `waiters` are woken or its deadline passes. */
static void park(wp_map_write *write, wp_list_node *waiters)
{
    wp_waiter_park(&write->waiter, waiters);
    write->timer.due_ns = write->deadline_ns;
    write->catalog->host->set_timer(write->catalog->host, &write->timer);
}

static void unpark(wp_map_write *write)
{
    wp_list_remove(&write->waiter.link);
    wp_list_remove(&write->timer.link);
}

static void run_syncing(wp_map_write *write, bool is_late);

static void grant_lock(wp_map_write *write)
{
    set_state(write, WP_WRITE_SYNCING);
    write->entry->lock_holder = write;
    run_syncing(write, false);
}

/* Does nothing unless `holder` has the lock. The next write may finish at once and release the lock
 * in its turn. That inner call leaves the queue to this loop, so the stack does not grow with it.
 */
static void release_lock(wp_entry *entry, const void *holder)
{
    if (entry->lock_holder != holder) {
        return;
    }
    entry->lock_holder = NULL;
    if (entry->is_passing_lock) {
        return;
    }
    entry->is_passing_lock = true;
    while (!entry->lock_holder && !wp_list_is_empty(&entry->lock_queue)) {
        wp_wake_first(&entry->lock_queue, WP_OK);
    }
    entry->is_passing_lock = false;
}

static void enter_end(wp_map_write *write, wp_write_state state)
{
    set_state(write, state);
    release_lock(write->entry, write);
    write->end(write);
}

static void time_out(wp_map_write *write)
{
    wp_fail(write->problem, WP_DEADLINE, "earlier writes to the map are still under way");
    enter_end(write, WP_WRITE_FAILED);
}

static void enter_queued(wp_map_write *write)
{
    wp_entry *entry = write->entry;
    set_state(write, WP_WRITE_QUEUED);
    if (entry->lock_holder || entry->is_passing_lock) {
        park(write, &entry->lock_queue);
    } else {
        grant_lock(write);
    }
}

/* Sets the change to the latest version, for the owner to alter. */
static void reset_change(wp_map_write *write)
{
    wp_change *change = &write->change;
    wp_record_free(&change->record);
    wp_version_assign(&change->version, &write->entry->latest);
    change->bounds = NULL;
    change->epoch = write->entry->epoch;
}

/* The write may build only on an entry that has all that the store had at this time. */
static uint64_t required_freshness_ns(const wp_map_write *write)
{
    if (write->entry->trust == WP_ENTRY_DOUBTED) {
        return UINT64_MAX;
    }
    bool must_be_fresh = write->isolation == WP_CONFIRMED || wp_entry_is_stale(write->entry);
    return must_be_fresh ? write->arrived_ns : 0;
}

/* Runs when the write becomes SYNCING, and again whenever its entry changes. */
static void run_syncing(wp_map_write *write, bool is_late)
{
    wp_entry *entry = write->entry;
    WP_ASSERT(write->state == WP_WRITE_SYNCING);
    /* A running load owns the entry's versions, so every write waits until it ends. */
    if (entry->load || (write->isolation == WP_CONFIRMED && entry->commit_count > 0)) {
        if (is_late) {
            time_out(write);
        } else {
            park(write, &entry->waiters);
        }
        return;
    }
    wp_load_request request = {.depth = entry->latest.snapshot ? WP_LOAD_HEAD : write->depth,
                               .fresh_as_of_ns = required_freshness_ns(write),
                               .holds_lock = true,
                               .is_late = is_late};
    switch (wp_entry_load(write->catalog, entry, &request, write->problem)) {
    case WP_LOAD_READY:
        set_state(write, WP_WRITE_PREPARING);
        reset_change(write);
        write->prepare(write);
        break;
    case WP_LOAD_PENDING:
        park(write, &entry->waiters);
        break;
    case WP_LOAD_FAILED:
        enter_end(write, WP_WRITE_FAILED);
        break;
    }
}

static void on_wake(wp_waiter *waiter, wp_status status)
{
    (void)status;
    wp_map_write *write = WP_CONTAINER(waiter, wp_map_write, waiter);
    unpark(write);
    if (write->state == WP_WRITE_QUEUED) {
        grant_lock(write);
    } else {
        run_syncing(write, false);
    }
}

static void on_deadline(wp_timer *timer)
{
    wp_map_write *write = WP_CONTAINER(timer, wp_map_write, timer);
    unpark(write);
    if (write->state == WP_WRITE_QUEUED) {
        time_out(write);
    } else {
        run_syncing(write, true);
    }
}

void wp_map_write_start(wp_map_write *write)
{
    write->waiter.wake = on_wake;
    write->timer.fire = on_deadline;
    enter_queued(write);
}

void wp_map_write_restart(wp_map_write *write)
{
    set_state(write, WP_WRITE_SYNCING);
    run_syncing(write, false);
}

/* Whether another replica may have written a version on which the write would fare otherwise. */
static bool may_be_outdated(const wp_map_write *write)
{
    return !write->is_empty && !wp_entry_is_fresh(write->catalog, write->entry, write->arrived_ns);
}

static void restart_confirmed(wp_map_write *write)
{
    *write->problem = (wp_problem){0};
    write->isolation = WP_CONFIRMED;
    wp_map_write_restart(write);
}

void wp_map_write_refuse(wp_map_write *write)
{
    bool depends_on_version = write->problem->code != WP_OVERLOADED;
    if (write->isolation == WP_OPTIMISTIC && depends_on_version && may_be_outdated(write)) {
        restart_confirmed(write);
    } else {
        enter_end(write, WP_WRITE_FAILED);
    }
}

void wp_map_write_skip(wp_map_write *write)
{
    wp_entry *entry = write->entry;
    bool is_durable = entry->commit_count == 0 && entry->epoch == write->change.epoch;
    if (write->isolation == WP_OPTIMISTIC && (!is_durable || may_be_outdated(write))) {
        restart_confirmed(write);
    } else {
        wp_ttl_note_use(write->catalog, entry);
        enter_end(write, WP_WRITE_DONE);
    }
}

/* Counts a conflict. They are normal on a shared store, so there only the deadline limits them. */
static bool may_retry_conflict(wp_map_write *write)
{
    if (wp_store_is_shared(write->catalog)) {
        return write->catalog->host->now_ns() < write->deadline_ns;
    }
    return ++write->conflict_count < MOST_CONFLICTS;
}

static void leave_storing(wp_map_write *write, wp_commit_result result)
{
    const wp_store_request *request = &write->commit->request;
    write->commit = NULL;
    if (result == WP_COMMIT_PUBLISHED) {
        enter_end(write, WP_WRITE_DONE);
    } else if (result == WP_COMMIT_ORPHANED ||
               (result == WP_COMMIT_CONFLICT && may_retry_conflict(write))) {
        enter_queued(write);
    } else {
        wp_fail_in_store(write->problem, request);
        enter_end(write, WP_WRITE_FAILED);
    }
}

static void after_storing(wp_store_request *request)
{
    wp_commit *commit = WP_CONTAINER(request, wp_commit, request);
    wp_catalog *catalog = commit->catalog;
    wp_entry *entry = commit->entry;
    wp_cache_hold(&catalog->cache);
    wp_commit_result result = wp_commit_resolve(commit);
    if (commit->write) {
        leave_storing(commit->write, result);
    }
    wp_wake(&entry->waiters, WP_OK);
    release_lock(entry, commit);
    wp_commit_destroy(commit);
    wp_cache_end_hold(&catalog->cache);
    wp_replication_poll(catalog);
}

static void enter_storing(wp_map_write *write)
{
    wp_entry *entry = write->entry;
    write->commit = wp_commit_submit(write->catalog, entry, &write->change, after_storing);
    if (!wp_check_memory(write->problem, write->commit)) {
        enter_end(write, WP_WRITE_FAILED);
        return;
    }
    write->commit->write = write;
    set_state(write, WP_WRITE_STORING);
    if (write->change.version.is_stored) {
        release_lock(entry, write);
    } else {
        /* The map is leaving the store. Nothing may build on that until the store agrees. */
        entry->lock_holder = write->commit;
    }
}

void wp_map_write_commit(wp_map_write *write)
{
    wp_catalog *catalog = write->catalog;
    wp_entry *entry = write->entry;
    const wp_change *change = &write->change;
    if (entry->load || change->epoch != entry->epoch) {
        wp_map_write_restart(write);
        return;
    }
    if (!wp_catalog_admit(catalog, entry, &change->version, write->problem)) {
        enter_end(write, WP_WRITE_FAILED);
        return;
    }
    write->has_tried_commit = true;
    entry->pins++; /* The write's end may drop its owner's pin. */
    wp_cache_hold(&catalog->cache);
    if (change->version.is_stored || entry->latest.is_stored) {
        enter_storing(write);
    } else {
        wp_commit_in_memory(catalog, entry, change);
        wp_wake(&entry->waiters, WP_OK);
        enter_end(write, WP_WRITE_DONE);
    }
    wp_catalog_unpin(catalog, entry);
    wp_cache_end_hold(&catalog->cache);
}

void wp_map_write_abandon(wp_map_write *write)
{
    if (write->state >= WP_WRITE_DONE) {
        return;
    }
    set_state(write, WP_WRITE_ABANDONED);
    unpark(write);
    if (write->commit) {
        write->commit->write = NULL;
    }
    release_lock(write->entry, write);
}

static void end_expiry(wp_map_write *write)
{
    (void)write;
}

void wp_map_write_expire(wp_catalog *catalog, wp_entry *entry)
{
    WP_ASSERT(wp_entry_is_idle(entry));
    wp_problem problem = {0};
    wp_map_write write = {.catalog = catalog,
                          .entry = entry,
                          .problem = &problem,
                          .end = end_expiry,
                          .state = WP_WRITE_PREPARING};
    entry->lock_holder = &write;
    reset_change(&write);
    wp_change_set(&write.change, NULL, false);
    wp_map_write_commit(&write);
    wp_map_write_abandon(&write);
    wp_change_free(&write.change);
}
