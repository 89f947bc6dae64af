/* Reading, listing and deleting maps. */
#include "formats/export.h"
#include "handlers/conditions.h"
#include "handlers/handlers.h"
#include "handlers/summary.h"

enum {
    PAGE_BYTES = 512 << 10,
    BRIEF_MAP_BYTES = 256 << 10
};

void wp_handle_summary(wp_job *job)
{
    wp_write_summary(&job->output, wp_catalog_find(&job->api->catalog, job->map_id));
    job->reply.version = job->version;
    wp_job_finish(job);
}

void wp_handle_list(wp_job *job)
{
    const wp_catalog *catalog = &job->api->catalog;
    const wp_argument *after = &job->arguments.after;
    wp_writer *out = &job->output;
    size_t place = after->json ? wp_catalog_after(catalog, after->string) : 0;
    size_t end = place + (size_t)job->arguments.limit.number;
    wp_write(out, "{\"maps\":[");
    while (place < end && place < catalog->entries.count && out->bytes.count < PAGE_BYTES) {
        wp_write_separator(out);
        wp_write_summary(out, catalog->entries.items[place++]);
    }
    wp_write(out, "],\"next\":");
    if (place < catalog->entries.count) {
        wp_write_string(out, catalog->entries.items[place - 1]->id);
    } else {
        wp_write(out, "null");
    }
    wp_write(out, "}");
    wp_job_finish(job);
}

static bool write_export(wp_strand *strand, const wp_slice *slice)
{
    (void)slice;
    wp_job *job = strand->job;
    wp_write_map(&job->output, job->snapshot->map, job->snapshot->profiles);
    return true;
}

void wp_handle_export(wp_job *job)
{
    job->reply.version = job->version;
    bool is_large = wp_snapshot_held_bytes(job->snapshot) > BRIEF_MAP_BYTES;
    wp_strand_work(&job->strand, is_large ? WP_EFFORT_LONG : WP_EFFORT_SLICED, write_export,
                   wp_finish_stage);
}

void wp_handle_delete(wp_job *job)
{
    wp_entry *entry = wp_catalog_find(&job->api->catalog, job->map_id);
    if (wp_check_conditions(job, entry)) {
        wp_catalog_delete(&job->api->catalog, entry);
        job->is_heavy = true; /* it may hold the map's last reference */
        job->reply.status = 204;
    }
    wp_job_finish(job);
}
