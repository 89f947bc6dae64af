/* A map's versions as server-sent events.
 *
 * Events wait here while the client reads earlier ones. If it falls far behind, later versions are
 * told as one, with the bounds of them all, so it misses no change and holds little memory. */
#include "jobs/job.h"
#include "routes/maps/maps.h"

enum {
    MOST_WAITING_BYTES = 64 << 10
};

typedef struct watch {
    wp_watcher watcher;
    wp_job *job;
    wp_writer waiting;
    uint64_t version; /* the latest heard of */
    bool is_untold;   /* that one is not yet among the events */
    wp_box bounds;    /* of all since the last that is */
    bool is_sending;
    bool has_ended;
} watch;

static void discard(void *state)
{
    wp_writer_free(&((watch *)state)->waiting);
}

static wp_writer *begin_event(watch *own, const char *name)
{
    wp_writer *out = &own->waiting;
    wp_write(out, "id: ");
    wp_write_integer(out, (int64_t)own->version);
    wp_write(out, "\nevent: ");
    wp_write(out, name);
    wp_write(out, "\ndata: ");
    return out;
}

static void write_version(watch *own, const char *name, const wp_box *bounds)
{
    wp_writer *out = begin_event(own, name);
    wp_write(out, "{");
    wp_write_integer(wp_write_key(out, "version"), (int64_t)own->version);
    if (bounds) {
        wp_write_box(wp_write_key(out, "bounds"), wp_box_is_empty(bounds) ? (wp_box){0} : *bounds);
    }
    wp_write(out, "}\n\n");
}

static void tell_version(watch *own)
{
    if (own->is_untold) {
        write_version(own, "version", &own->bounds);
        own->is_untold = false;
        own->bounds = WP_EMPTY_BOX;
    }
}

static void after_reading(wp_continuation *continuation);

static void send_waiting(watch *own)
{
    wp_job *job = own->job;
    tell_version(own);
    if (own->waiting.fault != WP_WRITER_SOUND) {
        /* The stream just ends, and a client that comes back is told of the whole map. */
        wp_list_remove(&own->watcher.link);
        wp_writer_rewind(&own->waiting, 0);
        own->has_ended = true;
    }
    own->is_sending = own->waiting.bytes.count > 0 || own->has_ended;
    if (own->is_sending) {
        wp_writer read = {.bytes = job->output.bytes};
        job->output.bytes = own->waiting.bytes;
        own->waiting = read;
        wp_job_send(job, own->has_ended ? NULL : after_reading);
    }
}

static void after_reading(wp_continuation *continuation)
{
    send_waiting(continuation->job->state);
}

static void end(watch *own, bool is_deleted)
{
    tell_version(own);
    if (is_deleted) {
        write_version(own, "deleted", NULL);
    } else {
        wp_problem problem;
        wp_fail_stopping(&problem);
        wp_write_problem(begin_event(own, "failure"), &problem);
        wp_write(&own->waiting, "\n\n");
    }
    wp_list_remove(&own->watcher.link);
    own->has_ended = true;
}

static void hear(wp_watcher *watcher, const wp_map_head *head, wp_box bounds)
{
    watch *own = WP_CONTAINER(watcher, watch, watcher);
    if (!head || !head->exists) {
        end(own, head != NULL);
    } else {
        own->version = head->version;
        own->is_untold = true;
        own->bounds = wp_box_union(own->bounds, bounds);
        if (own->waiting.bytes.count < MOST_WAITING_BYTES) {
            tell_version(own);
        }
    }
    if (!own->is_sending) {
        send_waiting(own);
    }
}

static void handle_events(wp_job *job)
{
    watch *own = wp_job_admit_stream(job) ? wp_job_create_state(job, sizeof *own, discard) : NULL;
    if (!own) {
        return;
    }
    *own = (watch){.watcher = {.hear = hear}, .job = job, .bounds = WP_EMPTY_BOX};
    job->watching = &own->watcher.link;
    wp_list_insert(&job->entry->watchers, job->watching);
    hear(&own->watcher, &job->entry->current.head, job->snapshot->map->bounds);
    if (atomic_load(&job->api->is_stopping) && !own->has_ended) {
        hear(&own->watcher, NULL, WP_EMPTY_BOX);
    }
    /* It may last for hours, and must not keep a version alive. */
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
