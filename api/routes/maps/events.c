/* A map's versions as server-sent events.
 *
 * Events wait here while the client reads earlier ones. If it falls far behind, later versions are
 * merged into one event with the bounds of them all, so it misses no change and holds little
 * memory. */
#include "jobs/job.h"
#include "routes/maps/maps.h"

enum {
    MOST_WAITING_BYTES = 64 << 10
};

typedef struct watch_state {
    wp_watcher watcher;
    wp_job *job;
    wp_writer waiting;
    uint64_t version; /* The latest version that the watcher has heard of. */
    bool is_untold;   /* That version has no event yet. */
    wp_box bounds;    /* What has changed since the last event. */
    bool is_sending;
    bool has_ended;
} watch_state;

static void discard(void *state)
{
    wp_writer_free(&((watch_state *)state)->waiting);
}

static wp_writer *begin_event(watch_state *watch, const char *name)
{
    wp_writer *out = &watch->waiting;
    wp_write(out, "id: ");
    wp_write_integer(out, (int64_t)watch->version);
    wp_write(out, "\nevent: ");
    wp_write(out, name);
    wp_write(out, "\ndata: ");
    return out;
}

static void write_version(watch_state *watch, const char *name, const wp_box *bounds)
{
    wp_writer *out = begin_event(watch, name);
    wp_write(out, "{");
    wp_write_integer(wp_write_key(out, "version"), (int64_t)watch->version);
    if (bounds) {
        wp_write_box(wp_write_key(out, "bounds"), wp_box_is_empty(bounds) ? (wp_box){0} : *bounds);
    }
    wp_write(out, "}\n\n");
}

static void tell_version(watch_state *watch)
{
    if (watch->is_untold) {
        write_version(watch, "version", &watch->bounds);
        watch->is_untold = false;
        watch->bounds = WP_EMPTY_BOX;
    }
}

static void after_reading(wp_continuation *continuation);

static void send_waiting(watch_state *watch)
{
    wp_job *job = watch->job;
    tell_version(watch);
    if (watch->waiting.fault != WP_WRITER_SOUND) {
        /* The stream just ends, and a client that comes back is told of the whole map. */
        wp_list_remove(&watch->watcher.link);
        wp_writer_rewind(&watch->waiting, 0);
        watch->has_ended = true;
    }
    watch->is_sending = watch->waiting.bytes.count > 0 || watch->has_ended;
    if (watch->is_sending) {
        wp_writer read = {.bytes = job->output.bytes};
        job->output.bytes = watch->waiting.bytes;
        watch->waiting = read;
        wp_job_send(job, watch->has_ended ? NULL : after_reading);
    }
}

static void after_reading(wp_continuation *continuation)
{
    send_waiting(continuation->job->state);
}

static void end(watch_state *watch, bool is_deleted)
{
    tell_version(watch);
    if (is_deleted) {
        write_version(watch, "deleted", NULL);
    } else {
        wp_problem problem;
        wp_fail_stopping(&problem);
        wp_write_problem(begin_event(watch, "failure"), &problem);
        wp_write(&watch->waiting, "\n\n");
    }
    wp_list_remove(&watch->watcher.link);
    watch->has_ended = true;
}

static void hear(wp_watcher *watcher, const wp_map_head *head, wp_box bounds)
{
    watch_state *watch = WP_CONTAINER(watcher, watch_state, watcher);
    if (!head || !head->exists) {
        end(watch, head != NULL);
    } else {
        watch->version = head->version;
        watch->is_untold = true;
        watch->bounds = wp_box_union(watch->bounds, bounds);
        if (watch->waiting.bytes.count < MOST_WAITING_BYTES) {
            tell_version(watch);
        }
    }
    if (!watch->is_sending) {
        send_waiting(watch);
    }
}

static void handle_events(wp_job *job)
{
    watch_state *watch =
        wp_job_admit_stream(job) ? wp_job_create_state(job, sizeof *watch, discard) : NULL;
    if (!watch) {
        return;
    }
    *watch = (watch_state){.watcher = {.hear = hear}, .job = job, .bounds = WP_EMPTY_BOX};
    job->watching = &watch->watcher.link;
    wp_list_insert(&job->entry->watchers, job->watching);
    hear(&watch->watcher, &job->entry->current.head, job->snapshot->map->bounds);
    if (atomic_load(&job->api->is_stopping) && !watch->has_ended) {
        hear(&watch->watcher, NULL, WP_EMPTY_BOX);
    }
    /* A stream may last for hours, and must not keep a version alive. */
    wp_snapshot_release(job->snapshot);
    job->snapshot = NULL;
}

const wp_route wp_watch_map_route = {
    .methods = WP_GET,
    .path = "/v1/maps/{id}/events",
    .name = "watch_map",
    .help = "Hear of each new version, as server-sent events.",
    .fields = {{wp_version_fields}},
    .request_size = sizeof(wp_version_options),
    .reply = "MapEvent",
    .handle = handle_events,
    .is_stream = true,
    .only_watches = true,
};
