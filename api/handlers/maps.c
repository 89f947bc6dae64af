/* Describing, exporting and deleting a map. */
#include "handlers/maps.h"

#include "catalog/commit.h"
#include "catalog/summary.h"
#include "formats/export.h"
#include "handlers/conditions.h"
#include "handlers/handlers.h"

void wp_begin_summary_reply(wp_job *job, const wp_version *version)
{
    wp_write(&job->output, "{");
    wp_write_summary(&job->output, job->map_id, version, false);
    job->reply.version = version->head.version;
}

void wp_reply_with_summary(wp_job *job, const wp_version *version)
{
    wp_begin_summary_reply(job, version);
    wp_write(&job->output, "}");
    wp_job_finish(job);
}

void wp_handle_summary(wp_job *job)
{
    wp_reply_with_summary(job, &job->entry->current);
}

static bool write_export(wp_strand *strand, const wp_slice *slice)
{
    (void)slice;
    wp_job *job = strand->job;
    wp_write_map(&job->output, job->snapshot->map, wp_snapshot_profiles(job->snapshot), false);
    return true;
}

void wp_handle_export(wp_job *job)
{
    job->reply.version = job->version;
    wp_effort effort = wp_snapshot_is_large(job->snapshot) ? WP_EFFORT_LONG : WP_EFFORT_SLICED;
    wp_strand_work(&job->strand, effort, write_export, wp_finish_stage);
}

static void discard_change(void *state)
{
    wp_change_free(state);
}

static void after_deleting(wp_strand *strand)
{
    strand->job->reply.status = 204;
    wp_job_finish(strand->job);
}

static void delete_map(wp_strand *strand)
{
    wp_job *job = strand->job;
    wp_change *change = job->state;
    if (!wp_take_turn(strand, WP_NEED_HEAD, true, delete_map)) {
        return;
    }
    const wp_version *latest = &job->entry->latest;
    if (!wp_check_exists(job, &latest->head) || !wp_check_conditions(job, &latest->head)) {
        wp_job_finish(job);
        return;
    }
    /* The job holds what may be the map's last reference, so that a worker frees it. */
    wp_snapshot_release(job->snapshot);
    job->snapshot = wp_snapshot_retain(latest->snapshot);
    job->is_heavy = true;
    wp_change_begin(change, job->entry);
    wp_change_set(change, NULL, false);
    wp_commit(strand, change, after_deleting, delete_map);
}

void wp_handle_delete(wp_job *job)
{
    if (wp_job_create_state(job, sizeof(wp_change), discard_change)) {
        delete_map(&job->strand);
    }
}
