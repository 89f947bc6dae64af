/* Editing a map. An edit is first tried on the loop, where opening a door takes less time than
 * moving to a worker would. If a step proves too long for that, the edit moves to a worker, and
 * then to the queue of long work. */
#include "routes/maps/edit.h"

#include "jobs/map_access.h"
#include "maps/revision.h"
#include "maps/stored_map.h"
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

typedef struct edit_state {
    wp_revision revision;
    wp_edit_check *check;
    wp_stage *done;
    size_t rebuild_count;
    bool is_revised;
    bool is_recorded;
    bool is_long;
} edit_state;

static void forget_revision(void *state)
{
    edit_state *edit = state;
    wp_snapshot_release(edit->revision.parent);
    wp_snapshot_release(edit->revision.snapshot);
    edit->revision = (wp_revision){0};
    edit->is_revised = edit->is_recorded = edit->is_long = false;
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
    edit_state *edit = job->state;
    wp_change *change = &job->write->change;
    wp_job_hold(job, &change->version);
    wp_record_free(&change->record);
    job->reply.version = job->version;
    wp_write(&job->output, "{");
    if (edit->revision.end_node > edit->revision.first_node) {
        write_added_nodes(&job->output, &edit->revision);
    }
    wp_stage *done = edit->done;
    forget_revision(edit);
    wp_free(edit);
    job->state = NULL;
    done(continuation);
}

/* Applies the edits and records them. Returns false if a step would take longer than `longest`. */
static bool advance(wp_job *job, edit_state *edit, wp_duration longest)
{
    wp_revision *revision = &edit->revision;
    wp_change *change = &job->write->change;
    if (!edit->is_revised && !wp_revision_advance(revision, longest)) {
        return false;
    }
    edit->is_revised = true;
    if (job->problem.code != WP_NO_PROBLEM ||
        (edit->check && !edit->check(job, revision->snapshot->map))) {
        return true;
    }
    if (!revision->is_changed || !change->version.is_stored ||
        wp_record_append(&change->record, revision->edits, revision->is_in_world)) {
        return true;
    }
    if (longest < (wp_snapshot_is_large(revision->snapshot) ? WP_LENGTHY : WP_BRIEF)) {
        return false;
    }
    wp_record_compact(&change->record);
    return true;
}

static bool work(wp_continuation *continuation, const wp_slice *slice)
{
    edit_state *edit = continuation->job->state;
    if (wp_slice_is_on_loop(slice)) {
        edit->is_recorded = advance(continuation->job, edit, WP_INSTANT);
        return edit->is_recorded;
    }
    edit->is_recorded = advance(continuation->job, edit, edit->is_long ? WP_LENGTHY : WP_BRIEF);
    return true;
}

static void after_work(wp_continuation *continuation)
{
    wp_job *job = continuation->job;
    edit_state *edit = job->state;
    wp_change *change = &job->write->change;
    if (job->problem.code != WP_NO_PROBLEM) {
        wp_map_write_refuse(job->write);
    } else if (!edit->is_recorded) {
        edit->is_long = true;
        wp_continuation_work(continuation, WP_EFFORT_LONG, work, after_work);
    } else if (edit->revision.is_changed) {
        wp_change_set(change, edit->revision.snapshot, change->version.is_stored);
        change->bounds = &edit->revision.touched;
        wp_map_write_commit(job->write);
    } else {
        wp_map_write_skip(job->write);
    }
}

static void after_rebuilding(wp_continuation *continuation)
{
    wp_map_write_restart(continuation->job->write);
}

/* A space that the cache has dropped is rebuilt before the edit, so that other forks can share it.
 * Returns true if the continuation has been parked to wait for one. */
static bool awaits_space(wp_continuation *continuation, edit_state *edit, wp_snapshot *parent)
{
    const wp_space_key *dropped = wp_spaces_find_dropped(parent);
    return dropped && edit->rebuild_count++ < MOST_REBUILDS &&
           !wp_continuation_is_late(continuation) &&
           wp_await_space(continuation, parent, dropped, after_rebuilding) == WP_OK;
}

static void prepare(wp_continuation *continuation)
{
    wp_job *job = continuation->job;
    edit_state *edit = job->state;
    const wp_edit_request *request = job->request;
    const wp_version *latest = &job->entry->latest;
    if (!wp_check_exists(job, &latest->head) || !wp_check_conditions(job, &latest->head)) {
        wp_map_write_refuse(job->write);
        return;
    }
    if (awaits_space(continuation, edit, latest->snapshot)) {
        return;
    }
    forget_revision(edit);
    edit->revision = (wp_revision){.parent = wp_snapshot_retain(latest->snapshot),
                                   .snapshot = wp_snapshot_branch(latest->snapshot),
                                   .edits = request->edits.json,
                                   .is_in_world = request->units.choice == WP_UNITS_WORLD,
                                   .limits = &job->api->limits,
                                   .cancel = &job->is_abandoned,
                                   .arena = &job->arena,
                                   .problem = &job->problem};
    if (!wp_check_memory(&job->problem, edit->revision.snapshot)) {
        wp_map_write_refuse(job->write);
        return;
    }
    wp_record_begin(&job->write->change.record, edit->revision.snapshot, latest->log_room_bytes);
    bool is_small = json_array_size(edit->revision.edits) <= INLINE_EDITS;
    wp_continuation_work(continuation, is_small ? WP_EFFORT_SMALL : WP_EFFORT_SLICED, work,
                         after_work);
}

void wp_edit_start(wp_job *job, wp_edit_check *check, wp_stage *done)
{
    const wp_edit_request *request = job->request;
    edit_state *edit = wp_job_create_state(job, sizeof *edit, forget_revision);
    if (edit) {
        edit->check = check;
        edit->done = done;
        wp_job_start_write(job,
                           (wp_write_plan){.depth = WP_LOAD_MAP,
                                           .isolation = WP_OPTIMISTIC,
                                           .is_empty = json_array_size(request->edits.json) == 0,
                                           .prepare = prepare,
                                           .done = conclude});
    }
}

static void handle_edit(wp_job *job)
{
    wp_edit_start(job, NULL, wp_reply_with_summary);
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
