#include "routes/maps/source.h"

#include "engine/catalog/eviction.h"
#include "engine/writes/ttl.h"
#include "jobs/map_access.h"

static bool pin(wp_job *job, const char *id, const char *field)
{
    if (!wp_check_map_id(id, &job->problem)) {
        job->problem.field[0] = '\0';
        return wp_fail_within(&job->problem, "%s", field);
    }
    job->source_entry = wp_catalog_pin(&job->api->catalog, id);
    return wp_check_memory(&job->problem, job->source_entry);
}

wp_snapshot *wp_find_source(wp_job *job, const char *id, const char *field, wp_stage *again)
{
    if (!job->source_entry && !pin(job, id, field)) {
        wp_job_finish(job);
        return NULL;
    }
    wp_entry *entry = job->source_entry;
    if (!wp_job_load(job, entry, WP_LOAD_MAP, again)) {
        return NULL;
    }
    if (!entry->current.snapshot) {
        wp_fail_field(&job->problem, field, WP_MAP_NOT_FOUND, "there is no map \"%s\"", id);
        wp_job_finish(job);
        return NULL;
    }
    wp_catalog_note_use(&job->api->catalog, entry, job->arrived_ns);
    wp_ttl_note_use(&job->api->catalog, entry);
    return entry->current.snapshot;
}
