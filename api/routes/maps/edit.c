/* An edit is first tried on the loop, where a door takes less time than moving to a worker would.
 * It moves there, and then to the queue of long work, as its steps prove to need. */
#include "routes/maps/edit.h"

#include "catalog/commit.h"
#include "catalog/expiry.h"
#include "catalog/revision.h"
#include "routes/maps/conditions.h"
#include "routes/maps/maps.h"

enum {
    INLINE_EDITS = 64,
    MOST_REBUILDS = 4
};

static const wp_field edit_fields[] = {
    {WP_ROW(wp_edit_request, edits, WP_LIST, "The changes, in order: all are made, or none."),
     .required = true, .schema = "Edits", .quota = WP_QUOTA_EDITS},
    {WP_ROW(wp_edit_request, units, WP_CHOICE, "What the edits are measured in."),
     WP_ONE_OF("cells", "world")},
    {WP_WAIT_ROW(wp_edit_request)},
    {0},
};

typedef struct edit {
    wp_change change;
    wp_revision revision;
    wp_edit_check *check;
    wp_stage *done;
    size_t rebuild_count;
    bool must_settle; /* it commits nothing, so what it relies on must be durable, and fresh */
    bool is_revised;
    bool is_recorded;
    bool is_long;
} edit;

static void forget_revision(edit *own)
{
    wp_snapshot_release(own->revision.parent);
    wp_snapshot_release(own->revision.snapshot);
    own->revision = (wp_revision){0};
    own->is_revised = own->is_recorded = own->is_long = false;
}

static void discard(void *state)
{
    forget_revision(state);
    wp_change_free(&((edit *)state)->change);
}

static void write_added_nodes(wp_writer *out, const wp_revision *revision)
{
    wp_write(wp_write_key(out, "added_nodes"), "[");
    for (size_t node = revision->first_node; node < revision->end_node; node++) {
        wp_write_separator(out);
        wp_write_integer(out, (int64_t)node);
    }
    wp_write(out, "]");
}

static void conclude(wp_continuation *continuation)
{
    wp_job *job = continuation->job;
    edit *own = job->state;
    wp_job_hold(job, &own->change.version);
    wp_version_assign(&job->described, &own->change.version);
    wp_give_up_turn(job->entry, job);
    job->reply.version = job->version;
    wp_write(&job->output, "{");
    if (own->revision.end_node > own->revision.first_node) {
        write_added_nodes(&job->output, &own->revision);
    }
    wp_stage *done = own->done;
    discard(own);
    wp_free(own);
    job->state = NULL;
    done(continuation);
}

/* False if it needs more patience. */
static bool advance(wp_job *job, edit *own, wp_duration patience)
{
    wp_revision *revision = &own->revision;
    wp_store_record *record = &own->change.record;
    own->is_revised = own->is_revised || wp_revision_advance(revision, patience);
    if (!own->is_revised || job->problem.code != WP_NO_PROBLEM ||
        (own->check && !own->check(job, revision->snapshot->map))) {
        return own->is_revised;
    }
    if (!revision->is_changed || !own->change.version.is_stored ||
        wp_record_append(record, revision->edits, revision->is_in_world)) {
        return true;
    }
    if (patience < (wp_snapshot_is_large(revision->snapshot) ? WP_LENGTHY : WP_BRIEF)) {
        return false;
    }
    wp_record_compact(record);
    return true;
}

static bool work(wp_continuation *continuation, const wp_slice *slice)
{
    edit *own = continuation->job->state;
    bool is_on_loop = wp_slice_is_on_loop(slice);
    wp_duration patience = is_on_loop ? WP_INSTANT : own->is_long ? WP_LENGTHY : WP_BRIEF;
    own->is_recorded = advance(continuation->job, own, patience);
    return own->is_recorded || !is_on_loop;
}

static void begin(wp_continuation *continuation);

/* Whether another process may have written a version on which the edits would fare otherwise. */
static bool may_be_outdated(const wp_job *job, const edit *own)
{
    const wp_edit_request *request = job->request;
    return !own->must_settle && json_array_size(request->edits.json) > 0 &&
           !wp_entry_is_fresh(job->api, job->entry, job->arrived_ns);
}

static void refuse(wp_continuation *continuation)
{
    wp_job *job = continuation->job;
    edit *own = job->state;
    if (job->problem.code == WP_OVERLOADED || !may_be_outdated(job, own)) {
        wp_job_finish(job);
        return;
    }
    job->problem = (wp_problem){0};
    own->must_settle = true;
    begin(continuation);
}

static void after_work(wp_continuation *continuation)
{
    wp_job *job = continuation->job;
    edit *own = job->state;
    if (job->problem.code != WP_NO_PROBLEM) {
        refuse(continuation);
    } else if (!own->is_recorded) {
        own->is_long = true;
        wp_continuation_work(continuation, WP_EFFORT_LONG, work, after_work);
    } else if (own->revision.is_changed) {
        wp_change_set(&own->change, own->revision.snapshot, own->change.version.is_stored);
        own->change.bounds = &own->revision.touched;
        wp_commit(continuation, &own->change, conclude, begin);
    } else if (own->must_settle || (job->entry->commit_count == 0 && !may_be_outdated(job, own) &&
                                    job->entry->rollback_count == own->change.rollback_count)) {
        wp_expiry_note_use(job->api, job->entry);
        conclude(continuation);
    } else {
        own->must_settle = true;
        begin(continuation);
    }
}

/* Spaces that the cache has dropped come back first, in the way that shares them with other forks.
 * Returns true if the continuation waits for one. */
static bool awaits_space(wp_continuation *continuation, edit *own, wp_snapshot *parent)
{
    const wp_space_key *dropped = wp_spaces_find_dropped(parent);
    return dropped && own->rebuild_count++ < MOST_REBUILDS &&
           !wp_continuation_is_late(continuation) &&
           wp_spaces_await(parent, dropped, continuation, begin) == WP_OK;
}

static bool meets_conditions(wp_job *job)
{
    const wp_map_head *head = &job->entry->latest.head;
    return wp_check_exists(job, head) && wp_check_conditions(job, head);
}

static void begin(wp_continuation *continuation)
{
    wp_job *job = continuation->job;
    edit *own = job->state;
    bool has_turn = wp_acquire_write_lock(continuation, WP_LOAD_MAP, own->must_settle, begin);
    if (has_turn && may_be_outdated(job, own) && !meets_conditions(job)) {
        job->problem = (wp_problem){0};
        own->must_settle = true;
        has_turn = wp_acquire_write_lock(continuation, WP_LOAD_MAP, true, begin);
    }
    if (!has_turn) {
        return;
    }
    const wp_version *latest = &job->entry->latest;
    if (!meets_conditions(job)) {
        wp_job_finish(job);
        return;
    }
    if (awaits_space(continuation, own, latest->snapshot)) {
        return;
    }
    const wp_edit_request *request = job->request;
    forget_revision(own);
    wp_change_begin(&own->change, job->entry);
    own->revision = (wp_revision){.parent = wp_snapshot_retain(latest->snapshot),
                                  .snapshot = wp_snapshot_branch(latest->snapshot),
                                  .edits = request->edits.json,
                                  .is_in_world = request->units.choice == WP_UNITS_WORLD,
                                  .limits = &job->api->limits,
                                  .cancel = &job->is_abandoned,
                                  .arena = &job->arena,
                                  .problem = &job->problem};
    if (!wp_check_memory(&job->problem, own->revision.snapshot)) {
        wp_job_finish(job);
        return;
    }
    wp_record_begin(&own->change.record, own->revision.snapshot, latest->log_room_bytes);
    bool is_small = json_array_size(own->revision.edits) <= INLINE_EDITS;
    wp_continuation_work(continuation, is_small ? WP_EFFORT_SMALL : WP_EFFORT_SLICED, work,
                         after_work);
}

void wp_edit_start(wp_job *job, wp_edit_check *check, wp_stage *done)
{
    edit *own = wp_job_create_state(job, sizeof *own, discard);
    if (own) {
        own->check = check;
        own->done = done;
        begin(&job->continuation);
    }
}

static void reply(wp_continuation *continuation)
{
    wp_reply_with_summary(continuation->job, &continuation->job->described);
}

static void handle_edit(wp_job *job)
{
    wp_edit_start(job, NULL, reply);
}

const wp_route wp_edit_map_route = {
    .methods = WP_PATCH,
    .path = "/v1/maps/{id}",
    .name = "edit_map",
    .help = "Change a map.",
    .fields = {{edit_fields}},
    .request_size = sizeof(wp_edit_request),
    .reply = "Summary",
    .handle = handle_edit,
    .is_write = true,
};
