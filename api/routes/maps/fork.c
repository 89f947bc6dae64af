#include "routes/maps/fork.h"

#include "maps/profiles.h"
#include "routes/maps/source.h"
#include "json/quotas.h"

/* With more edits than this, a map that is forked becomes a root. Otherwise each of its forks would
 * store those edits again, and repeat their repairs. */
enum {
    MOST_REPEATED_SHAPES = 64
};

/* The upload's prices, profiles and links, as edits. */
static json_t *read_as_edits(wp_job *job)
{
    const wp_upload_request *request = job->request;
    wp_writer text = {0};
    wp_write(&text, "[{\"profiles\":");
    if (!wp_profiles_write(&text, job->request, &job->api->limits, &job->problem)) {
        wp_writer_free(&text);
        return NULL;
    }
    if (request->movement.costs.json) {
        wp_write(&text, "},{\"costs\":");
        wp_write_json(&text, request->movement.costs.json);
    }
    for (size_t i = 0; i < json_array_size(request->links.json); i++) {
        wp_write(&text, "},{\"add\":");
        wp_write_json(&text, json_array_get(request->links.json, i));
    }
    wp_write(&text, "}]");
    return wp_json_parse_written(&job->arena, &text, SIZE_MAX, &job->problem);
}

static bool revise(wp_continuation *continuation, const wp_slice *slice)
{
    (void)slice;
    wp_job *job = continuation->job;
    wp_revision *revision = &((wp_fork *)job->state)->revision;
    revision->edits = read_as_edits(job);
    if (revision->edits) {
        wp_revision_advance(revision, WP_LENGTHY);
    }

    return true;
}

static bool adds_to_base(wp_upload_request *request)
{
    return request->profiles.json || request->links.json ||
           wp_has_movement_options(&request->movement);
}

static void find_base(wp_continuation *continuation)
{
    wp_job *job = continuation->job;
    const wp_upload_request *request = job->request;
    wp_fork *fork = job->state;
    wp_snapshot *base = wp_find_source(job, request->fork.string, "fork", find_base);
    if (!base) {
        return;
    }
    if (base->shape_count > MOST_REPEATED_SHAPES) {
        wp_snapshot_make_root(base);
    }
    wp_snapshot_root(base)->is_forked = true;
    bool is_revised = adds_to_base(job->request);
    fork->revision = (wp_revision){.parent = wp_snapshot_retain(base),
                                   .snapshot = is_revised ? wp_snapshot_branch(base) : NULL,
                                   .is_of_upload = true,
                                   .is_in_world = request->movement.units.choice == WP_UNITS_WORLD,
                                   .limits = &job->api->limits,
                                   .cancel = &job->is_abandoned,
                                   .arena = &job->arena,
                                   .problem = &job->problem};
    if (is_revised && wp_check_memory(&job->problem, fork->revision.snapshot)) {
        wp_continuation_work(continuation, WP_EFFORT_LONG, revise, fork->done);
    } else {
        fork->done(continuation);
    }
}

void wp_fork_start(wp_job *job, wp_stage *done)
{
    const wp_upload_request *request = job->request;
    ((wp_fork *)job->state)->done = done;
    if (wp_check_quota("links", (double)json_array_size(request->links.json), WP_QUOTA_EDITS,
                       &job->api->limits, &job->problem) &&
        wp_check_quotas(&(wp_fields){{wp_movement_fields}}, job->request, &job->api->limits,
                        &job->problem)) {
        find_base(&job->continuation);
    } else {
        done(&job->continuation);
    }
}

void wp_fork_free(wp_fork *fork)
{
    wp_snapshot_release(fork->revision.parent);
    wp_snapshot_release(fork->revision.snapshot);
}
