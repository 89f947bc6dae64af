/* Describing, exporting and deleting a map. */
#include "routes/maps/maps.h"

#include "base/assert.h"
#include "engine/catalog/indexing.h"
#include "engine/writes/replication.h"
#include "formats/native/fitting.h"
#include "jobs/map_access.h"
#include "maps/document.h"
#include "maps/summary.h"
#include "routes/maps/conditions.h"

const wp_field wp_version_fields[] = {
    {WP_ROW(wp_version_options, min_version, WP_INTEGER,
            "Wait until the map has reached this version.")},
    {WP_ROW(wp_version_options, timeout_ms, WP_INTEGER, "How long to wait for the map."),
     .least = 1, WP_DEFAULT(60000), .quota = WP_QUOTA_TIMEOUT},
    {0},
};

/* Whether a client may hold a summary of this version that differs from `summary`. Each replica
 * builds its own index, so another replica may have reported another state of it. */
static bool may_have_differed(wp_job *job, const wp_version *version, wp_text summary)
{
    const wp_snapshot *snapshot = version->snapshot;
    bool has_other_indexes =
        version->is_stored && wp_store_is_shared(&job->api->catalog) && snapshot->may_be_indexed;
    return !wp_note_summary(&job->entry->summaries_sent, version->head.version, summary) ||
           has_other_indexes;
}

static void reply(wp_job *job, const wp_version *version)
{
    if (job->output.bytes.count == 0) {
        wp_write(&job->output, "{");
    }
    size_t start = job->output.bytes.count;
    if (start > 1) {
        start++; /* A comma will follow the members that are there already. */
    }
    wp_write_summary(&job->output, job->map_id, version, false);
    wp_summary_add_notice(&job->api->catalog.notices, job->map_id, &job->output, start);
    if (job->output.fault == WP_WRITER_SOUND) {
        wp_text summary = {job->output.bytes.items + start, job->output.bytes.count - start};
        job->may_differ_within_version = may_have_differed(job, version, summary);
    }
    job->reply.may_be_kept = false;
    wp_write(&job->output, "}");
    job->reply.version = version->head.version;
    wp_job_finish(job);
}

/* The version that the job has written, or else the one that it found. */
static const wp_version *described_version(const wp_job *job)
{
    return job->write ? &job->write->change.version : job->state;
}

/* The wait ends if the version is replaced, because it will then never get an index. */
static void await_index(wp_continuation *continuation)
{
    wp_job *job = continuation->job;
    const wp_version *version = described_version(job);
    bool is_current = job->entry->current.snapshot == version->snapshot;
    if (is_current && !wp_continuation_is_late(continuation) && wp_index_is_building(version)) {
        wp_continuation_idle(continuation, &job->api->catalog.indexer.waiters, await_index);
        return;
    }
    if (!is_current && !version->snapshot->is_forked) {
        version->snapshot->may_be_indexed = wp_indexes_of(version->snapshot) != NULL;
    }
    reply(job, version);
}

void wp_reply_with_summary(wp_continuation *continuation)
{
    wp_job *job = continuation->job;
    const wp_version *version = described_version(job);
    bool waits = wp_fields_argument(&job->route->fields, job->request, "wait")->flag;
    if (!waits || job->entry->current.snapshot != version->snapshot) {
        reply(job, version);
        return;
    }
    wp_indexing_hurry(&job->api->catalog, job->entry);
    wp_job_wait_longest(job, job->api->host->now_ns());
    await_index(continuation);
}

typedef struct summary_request {
    wp_version_options version;
    wp_argument wait;
} summary_request;

static const wp_field summary_fields[] = {{WP_WAIT_ROW(summary_request)}, {0}};

static void handle_summary(wp_job *job)
{
    /* The copy needs no reference of its own, since the job holds the same snapshot. */
    wp_version *version = wp_job_create_state(job, sizeof *version, NULL);
    if (version) {
        WP_ASSERT(job->snapshot == job->entry->current.snapshot);
        *version = job->entry->current;
        wp_reply_with_summary(&job->continuation);
    }
}

const wp_route wp_get_map_route = {
    .methods = WP_GET,
    .path = "/v1/maps/{id}",
    .name = "get_map",
    .help = "Describe a map.",
    .fields = {{summary_fields, wp_version_fields}},
    .request_size = sizeof(summary_request),
    .reply = "Summary",
    .handle = handle_summary,
    .only_watches = true,
};

enum {
    FORM_AUTO,
    FORM_FULL,
    FORM_PACKED
};

typedef struct export_request {
    wp_version_options version;
    wp_argument form;
} export_request;

static const wp_field export_fields[] = {
    {WP_ROW(export_request, form, WP_CHOICE,
            "By default the full form, or a smaller one if an upload could not take that."),
     WP_ONE_OF("auto", "full", "packed"), WP_DEFAULT(FORM_AUTO)},
    {0},
};

static bool write_export(wp_continuation *continuation, const wp_slice *slice)
{
    (void)slice;
    wp_job *job = continuation->job;
    const wp_map *map = job->snapshot->map;
    json_t *profiles = wp_snapshot_profiles(job->snapshot);
    int form = ((const export_request *)job->request)->form.choice;
    if (form == FORM_FULL) {
        wp_write_map(&job->output, map, profiles, false);
    } else if (form == FORM_PACKED) {
        wp_write_packed_map(&job->output, map, profiles);
    } else {
        wp_write_fitting_map(&job->output, map, profiles, &job->api->limits);
    }
    return true;
}

static void handle_export(wp_job *job)
{
    job->reply.version = job->version;
    wp_effort effort = wp_snapshot_is_large(job->snapshot) ? WP_EFFORT_LONG : WP_EFFORT_SLICED;
    wp_continuation_work(&job->continuation, effort, write_export, wp_finish_stage);
}

const wp_route wp_export_map_route = {
    .methods = WP_GET,
    .path = "/v1/maps/{id}/export",
    .name = "export_map",
    .help = "Get a map as native JSON.",
    .fields = {{export_fields, wp_version_fields}},
    .request_size = sizeof(export_request),
    .reply = "Map",
    .handle = handle_export,
};

static void after_deleting(wp_continuation *continuation)
{
    continuation->job->reply.status = 204;
    wp_job_finish(continuation->job);
}

static void prepare_deletion(wp_continuation *continuation)
{
    wp_job *job = continuation->job;
    const wp_version *latest = &job->entry->latest;
    if (!wp_check_exists(job, &latest->head) || !wp_check_conditions(job, &latest->head)) {
        wp_map_write_refuse(job->write);
        return;
    }
    /* The job holds what may be the map's last reference, so that a worker frees it. */
    wp_snapshot_release(job->snapshot);
    job->snapshot = wp_snapshot_retain(latest->snapshot);
    job->is_heavy = true;
    wp_change_set(&job->write->change, NULL, false);
    wp_map_write_commit(job->write);
}

static void handle_delete(wp_job *job)
{
    wp_job_start_write(job, (wp_write_plan){.depth = WP_LOAD_HEAD,
                                            .isolation = WP_CONFIRMED,
                                            .prepare = prepare_deletion,
                                            .done = after_deleting});
}

const wp_route wp_delete_map_route = {
    .methods = WP_DELETE,
    .path = "/v1/maps/{id}",
    .name = "delete_map",
    .help = "Delete a map.",
    .handle = handle_delete,
    .is_write = true,
};
