/* PUT of a map: read it and prepare it on a worker, then publish it on the loop.
 *
 * Nothing is visible until the last step, so an upload that fails leaves the old map as it was.
 * The job's own snapshot is the one being replaced. */
#include "catalog/profiles.h"
#include "formats/export.h"
#include "handlers/conditions.h"
#include "handlers/handlers.h"
#include "handlers/summary.h"

enum {
    BRIEF_BODY_BYTES = 16 << 10,
    BRIEF_MAP_BYTES = 256 << 10
};

typedef struct upload {
    wp_import import;
    wp_snapshot *prepared;
    bool is_unchanged; /* it holds the same as the job's snapshot */
} upload;

static void discard(void *state)
{
    upload *own = state;
    wp_import_free(&own->import);
    wp_snapshot_release(own->prepared);
}

static bool build(wp_job *job, upload *state, wp_import *import)
{
    wp_map *map = NULL;
    if (!wp_import_create_map(import, &job->is_abandoned, &map)) {
        return false;
    }
    state->prepared = wp_snapshot_create(map);
    if (!state->prepared) {
        return wp_check(&job->problem, WP_NO_MEMORY);
    }
    if (!wp_profiles_prepare(state->prepared, &job->arguments, &job->api->limits,
                             &job->is_abandoned, &job->problem)) {
        return false;
    }
    wp_summary_prepare(state->prepared, import);
    return wp_check_writer(&job->problem, &state->prepared->facts);
}

static bool compare(wp_job *job, upload *state)
{
    wp_writer old = {0};
    wp_writer new = {0};
    wp_write_map(&old, job->snapshot->map, job->snapshot->profiles);
    wp_write_map(&new, state->prepared->map, state->prepared->profiles);
    bool ok = wp_check_writer(&job->problem, &old) && wp_check_writer(&job->problem, &new);
    state->is_unchanged =
        ok && old.bytes.count ==
                  new.bytes.count &&memcmp(old.bytes.items, new.bytes.items, old.bytes.count) == 0;
    wp_writer_free(&old);
    wp_writer_free(&new);
    return ok;
}

static bool prepare(wp_strand *strand, const wp_slice *slice)
{
    (void)slice;
    wp_job *job = strand->job;
    upload *state = job->state;
    bool ok = true;
    if (!state->prepared) {
        ok = build(job, state, &state->import);
        wp_import_free(&state->import);
    }
    if (ok && job->snapshot) {
        compare(job, state);
    }
    return true;
}

static void publish(wp_job *job, const upload *state, const wp_entry *entry)
{
    job->reply.status = entry ? 200 : 201;
    if (!entry || !state->is_unchanged) {
        entry = wp_catalog_publish(&job->api->catalog, job->map_id, state->prepared);
    }
    if (entry) {
        wp_write_summary(&job->output, entry);
        job->reply.version = entry->version;
    } else {
        wp_check(&job->problem, WP_NO_MEMORY);
    }
}

/* A few bytes can ask for a great deal: shapes that all cross, or a dense network. */
static bool may_build_long(const wp_job *job, const upload *state)
{
    return state->import.description.kind == WP_MAP_MESH || job->arguments.profiles.json ||
           job->arguments.space.json;
}

/* Comes back to itself until the map that it compared with is still the current one. */
static void commit(wp_strand *strand)
{
    wp_job *job = strand->job;
    upload *state = job->state;
    wp_entry *entry = wp_catalog_find(&job->api->catalog, job->map_id);
    if (job->problem.code != WP_NO_PROBLEM || !wp_check_conditions(job, entry)) {
        wp_job_finish(job);
    } else if (state->prepared && (!entry || entry->snapshot == job->snapshot)) {
        publish(job, state, entry);
        wp_job_finish(job);
    } else {
        wp_snapshot_release(job->snapshot);
        job->snapshot = entry ? wp_snapshot_retain(entry->snapshot) : NULL;
        job->is_heavy |= entry && wp_snapshot_held_bytes(entry->snapshot) > BRIEF_MAP_BYTES;
        bool is_long = job->is_heavy || may_build_long(job, state);
        wp_strand_work(strand, is_long ? WP_EFFORT_LONG : WP_EFFORT_SLICED, prepare, commit);
    }
}

static bool read_body(wp_strand *strand, const wp_slice *slice)
{
    (void)slice;
    wp_import_read(&((upload *)strand->job->state)->import);
    return true;
}

void wp_handle_upload(wp_job *job)
{
    if (!wp_check_conditions(job, wp_catalog_find(&job->api->catalog, job->map_id))) {
        wp_job_finish(job);
        return;
    }
    upload *state = wp_job_create_state(job, sizeof *state, discard);
    if (state) {
        state->import = (wp_import){.content = wp_writer_text(&job->body),
                                    .options = &job->arguments,
                                    .arena = &job->arena,
                                    .limits = &job->api->limits,
                                    .problem = &job->problem};
        job->is_heavy = job->body.bytes.count > BRIEF_BODY_BYTES;
        wp_strand_work(&job->strand, job->is_heavy ? WP_EFFORT_LONG : WP_EFFORT_SLICED, read_body,
                       commit);
    }
}
