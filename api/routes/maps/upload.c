/* Uploading a map. Its snapshot is made on a worker, from a file, a generator or another map. Only
 * then does the write start, so a long build does not hold the write lock.
 *
 * Nothing is visible until the commit, so an upload that fails leaves the old map as it was. The
 * snapshot that the job holds is the one that is being replaced. */
#include "formats/native/export.h"
#include "formats/native/generation.h"
#include "formats/native/packed.h"
#include "formats/options.h"
#include "jobs/map_access.h"
#include "maps/document.h"
#include "maps/revision.h"
#include "maps/stored_map.h"
#include "routes/maps/conditions.h"
#include "routes/maps/fork.h"
#include "routes/maps/maps.h"
#include "routes/maps/served_file.h"
#include "routes/maps/source.h"

enum {
    BRIEF_BODY_BYTES = 16 << 10
};

typedef struct upload_state {
    wp_fork fork;
    wp_import import;
    const wp_map *mask; /* A reference to the mask of a generated maze. */
    wp_snapshot *prepared;
    bool is_read;
    bool replaces;
    bool may_be_same; /* It has the old map's settings, so only its content can differ. */
    bool is_same;
    bool takes_over; /* from a file of --maps, which could still replace the map */
} upload_state;

static void discard(void *state)
{
    upload_state *upload = state;
    wp_import_free(&upload->import);
    wp_fork_free(&upload->fork);
    wp_map_release(upload->mask);
    wp_snapshot_release(upload->prepared);
}

static void after_writing(wp_continuation *continuation)
{
    const upload_state *upload = continuation->job->state;
    continuation->job->reply.status = upload->replaces ? 200 : 201;
    wp_reply_with_summary(continuation);
}

static bool have_same_content(const wp_snapshot *a, const wp_snapshot *b, wp_problem *problem)
{
    wp_writer texts[2] = {0};
    wp_write_map(&texts[0], a->map, wp_snapshot_profiles(a), true);
    wp_write_map(&texts[1], b->map, wp_snapshot_profiles(b), true);
    bool is_same = wp_check_writer(problem, &texts[0]) && wp_check_writer(problem, &texts[1]) &&
                   wp_texts_equal(wp_writer_text(&texts[0]), wp_writer_text(&texts[1]));
    wp_writer_free(&texts[0]);
    wp_writer_free(&texts[1]);
    return is_same;
}

static bool compare_and_record(wp_continuation *continuation, const wp_slice *slice)
{
    (void)slice;
    wp_job *job = continuation->job;
    upload_state *upload = job->state;
    /* If a file gives the same map by another rule, or with other warnings, the summary must
     * change, so that counts as another map. */
    upload->is_same = upload->may_be_same &&
                      (upload->import.format == &wp_native_format ||
                       wp_texts_equal(wp_writer_text(&job->snapshot->facts),
                                      wp_writer_text(&upload->prepared->facts))) &&
                      have_same_content(job->snapshot, upload->prepared, &job->problem);
    bool may_commit = !upload->is_same || job->source.fingerprint != 0 || upload->takes_over;
    if (may_commit && job->write->change.version.is_stored) {
        wp_record_compact(&job->write->change.record);
    }
    return true;
}

static void commit_file(wp_continuation *continuation)
{
    wp_job *job = continuation->job;
    upload_state *upload = job->state;
    wp_file_effect effect = wp_judge_file(job, upload->is_same);
    if (effect == WP_FILE_IS_SERVED || effect == WP_FILE_IS_REFUSED) {
        wp_job_finish(job);
        return;
    }
    wp_map_head *head = &job->write->change.version.head;
    head->source_state = WP_SOURCE_UNTOUCHED;
    if (effect == WP_FILE_CONFIRMS) {
        head->version = job->entry->latest.head.version;
    }
    wp_map_write_commit(job->write);
}

static void commit(wp_continuation *continuation)
{
    wp_job *job = continuation->job;
    upload_state *upload = job->state;
    if (job->problem.code != WP_NO_PROBLEM) {
        wp_map_write_refuse(job->write);
    } else if (job->source.fingerprint != 0) {
        commit_file(continuation);
    } else if (upload->is_same && !upload->takes_over) {
        wp_version_assign(&job->write->change.version, &job->entry->latest);
        wp_map_write_skip(job->write);
    } else {
        if (upload->is_same) {
            job->write->change.version.head.version = job->entry->latest.head.version;
        }
        wp_map_write_commit(job->write);
    }
}

static bool check_replacement(wp_job *job, const wp_map_head *head)
{
    const wp_upload_request *request = job->request;
    return wp_check_conditions(job, head) &&
           (!request->fork.json || !head->exists || job->if_match ||
            wp_fail(&job->problem, WP_VERSION_CONFLICT,
                    "the map exists, at version %llu: a fork replaces one only with If-Match",
                    (unsigned long long)head->version));
}

static void describe_change(wp_job *job, upload_state *upload)
{
    const wp_upload_request *request = job->request;
    const wp_version *latest = &job->entry->latest;
    wp_version *version = &job->write->change.version;
    wp_change_set(&job->write->change, upload->prepared,
                  job->api->host->store && (!request->persist.json || request->persist.flag));
    version->head.is_fork = request->fork.json != NULL;
    version->head.ttl_ms =
        request->ttl_s.json ? (uint64_t)llround(request->ttl_s.number * 1000) : 0;
    version->head.source = job->source.fingerprint;
    version->head.source_ms = job->source.modified_ms;
    wp_record_begin(&job->write->change.record, upload->prepared, 0);
    upload->replaces = latest->head.exists;
    upload->takes_over = latest->head.source_state != WP_SOURCE_WRITTEN;
    upload->is_same = false;
    upload->may_be_same = latest->snapshot && !version->head.is_fork &&
                          version->is_stored == latest->is_stored &&
                          version->head.ttl_ms == latest->head.ttl_ms;
}

static void prepare(wp_continuation *continuation)
{
    wp_job *job = continuation->job;
    upload_state *upload = job->state;
    if (!check_replacement(job, &job->entry->latest.head)) {
        wp_map_write_refuse(job->write);
        return;
    }
    wp_snapshot_release(job->snapshot);
    job->snapshot = wp_snapshot_retain(job->entry->latest.snapshot);
    if (job->snapshot && wp_map_came_from_file(job)) {
        /* Only the file's time is news. The map stays as the release that stored it read it. */
        wp_snapshot_release(upload->prepared);
        upload->prepared = wp_snapshot_retain(job->snapshot);
    }
    describe_change(job, upload);
    bool is_recorded = !job->write->change.version.is_stored ||
                       wp_record_is_plain_reference(&job->write->change.record);
    bool is_large = wp_snapshot_is_large(upload->prepared);
    job->is_heavy |= job->snapshot && wp_snapshot_is_large(job->snapshot);
    if (is_recorded && !upload->may_be_same) {
        commit(continuation);
    } else {
        wp_continuation_work(continuation,
                             is_large || job->is_heavy ? WP_EFFORT_LONG : WP_EFFORT_SLICED,
                             compare_and_record, commit);
    }
}

static void after_building(wp_continuation *continuation)
{
    wp_job *job = continuation->job;
    upload_state *upload = job->state;
    if (job->problem.code != WP_NO_PROBLEM) {
        wp_job_finish(job);
        return;
    }
    const wp_upload_request *request = job->request;
    if (request->fork.json) {
        upload->prepared = wp_snapshot_retain(wp_fork_result(&upload->fork));
    }
    wp_job_wait_longest(job, job->api->host->now_ns());
    wp_job_start_write(
        job, (wp_write_plan){.depth = request->fork.json ? WP_LOAD_HEAD : WP_LOAD_MAP_IF_SOUND,
                             .isolation = WP_CONFIRMED,
                             .prepare = prepare,
                             .done = after_writing});
}

static bool build(wp_continuation *continuation, const wp_slice *slice)
{
    (void)slice;
    upload_state *upload = continuation->job->state;
    upload->prepared = wp_snapshot_import(&upload->import, NULL, &continuation->job->is_abandoned);
    wp_import_free(&upload->import);
    return true;
}

static bool generate(wp_continuation *continuation, const wp_slice *slice)
{
    upload_state *upload = continuation->job->state;
    return !wp_import_generate(&upload->import, upload->mask, &continuation->job->is_abandoned) ||
           build(continuation, slice);
}

static void find_mask(wp_continuation *continuation)
{
    wp_job *job = continuation->job;
    upload_state *upload = job->state;
    const char *id = wp_generation_mask(&upload->import);
    const wp_snapshot *mask = id ? wp_find_source(job, id, "generate.mask", find_mask) : NULL;
    if (!id || mask) {
        upload->mask = mask ? wp_map_retain(mask->map) : NULL;
        job->is_heavy = true;
        wp_continuation_work(continuation, WP_EFFORT_LONG, generate, after_building);
    }
}

/* A few bytes can ask for a great deal: shapes that all cross, or a dense network. */
static bool may_build_long(const wp_job *job, const upload_state *upload)
{
    const wp_upload_request *request = job->request;
    return upload->import.description.kind == WP_MAP_MESH || request->profiles.json ||
           request->movement.space.json || request->obstacles.json || request->regions.json;
}

static void after_reading(wp_continuation *continuation)
{
    wp_job *job = continuation->job;
    const wp_upload_request *request = job->request;
    if (job->problem.code == WP_NO_PROBLEM && request->persist.json && request->persist.flag &&
        !job->api->host->store) {
        wp_fail_field(&job->problem, "persist", WP_UNSUPPORTED,
                      "this server keeps all maps in memory (--store): leave it out");
    }
    if (job->problem.code != WP_NO_PROBLEM) {
        wp_job_finish(job);
    } else if (request->fork.json) {
        wp_fork_start(job, after_building);
    } else if (request->generate.json) {
        find_mask(continuation);
    } else {
        bool is_long = job->is_heavy || may_build_long(job, job->state);
        wp_continuation_work(continuation, is_long ? WP_EFFORT_LONG : WP_EFFORT_SLICED, build,
                             after_building);
    }
}

static bool read_body(wp_continuation *continuation, const wp_slice *slice)
{
    (void)slice;
    wp_job *job = continuation->job;
    upload_state *upload = job->state;
    bool is_open = upload->import.format || wp_import_open(&upload->import);
    bool may_expand =
        is_open && (upload->import.format->may_expand || wp_is_packed_map(&upload->import));
    if (is_open && (job->is_heavy || !may_expand)) {
        upload->is_read = wp_import_read(&upload->import);
    }
    return true;
}

/* A small body may turn out to be of a format that is long work. */
static void after_opening(wp_continuation *continuation)
{
    wp_job *job = continuation->job;
    const upload_state *upload = job->state;
    if (upload->is_read || job->problem.code != WP_NO_PROBLEM) {
        after_reading(continuation);
    } else {
        job->is_heavy = true;
        wp_continuation_work(continuation, WP_EFFORT_LONG, read_body, after_reading);
    }
}

/* An upload that would be refused, or is not needed, ends here, before its body is read. */
static void begin(wp_continuation *continuation)
{
    wp_job *job = continuation->job;
    const wp_map_head *head = &job->entry->latest.head;
    if (!wp_job_load(job, job->entry, WP_LOAD_HEAD, begin)) {
        return;
    }
    if (!wp_check_conditions(job, head) || wp_file_is_served(job)) {
        wp_job_finish(job);
        return;
    }
    upload_state *upload = wp_job_create_state(job, sizeof *upload, discard);
    if (upload) {
        upload->import = (wp_import){.content = wp_writer_text(&job->body),
                                     .options = job->request,
                                     .arena = &job->arena,
                                     .limits = &job->api->limits,
                                     .problem = &job->problem,
                                     .cancel = &job->is_abandoned};
        job->is_heavy =
            job->body.bytes.count > BRIEF_BODY_BYTES || wp_is_packed(upload->import.content);
        wp_continuation_work(continuation, job->is_heavy ? WP_EFFORT_LONG : WP_EFFORT_SLICED,
                             read_body, after_opening);
    }
}

static void handle_upload(wp_job *job)
{
    begin(&job->continuation);
}

static const wp_field wait_fields[] = {{WP_WAIT_ROW(wp_upload_request)}, {0}};

const wp_route wp_put_map_route = {
    .methods = WP_PUT,
    .path = "/v1/maps/{id}",
    .name = "put_map",
    .help = "Create or replace a map.",
    .fields = {{wp_upload_fields, WP_FILE_FIELDS, wp_movement_fields, wait_fields}},
    .request_size = sizeof(wp_upload_request),
    .reply = "Summary",
    .handle = handle_upload,
    .is_upload = true,
    .is_write = true,
};
