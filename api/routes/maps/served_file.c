#include "routes/maps/served_file.h"

#include "engine/writes/replication.h"

bool wp_map_came_from_file(const wp_job *job)
{
    const wp_map_head *head = &job->entry->latest.head;
    return job->source.fingerprint != 0 && head->exists &&
           head->source == job->source.fingerprint && head->source_state != WP_SOURCE_UNKNOWN &&
           !job->entry->is_damaged;
}

/* Format version 1 did not record when a map's file was modified. */
static bool lacks_file_time(const wp_map_head *head)
{
    return head->source_state == WP_SOURCE_UNTOUCHED && head->source_ms == 0;
}

bool wp_file_is_served(const wp_job *job)
{
    bool has_time_to_record =
        lacks_file_time(&job->entry->latest.head) && job->source.modified_ms != 0;
    return wp_map_came_from_file(job) && !has_time_to_record;
}

/* NULL if the file may replace the map. */
static const char *reason_to_keep(const wp_job *job, const wp_map_head *head)
{
    if (head->source == 0) {
        return "was uploaded";
    }
    if (head->source_state == WP_SOURCE_WRITTEN) {
        return "has been changed since it came from a file";
    }
    if (head->source_state == WP_SOURCE_UNKNOWN) {
        return "may have been changed since it came from a file";
    }
    if (!wp_store_is_shared(&job->api->catalog)) {
        return NULL;
    }
    if (lacks_file_time(head)) {
        return "may have come from a newer file";
    }
    return job->source.modified_ms < head->source_ms ? "came from a newer file" : NULL;
}

wp_file_effect wp_judge_file(wp_job *job, bool is_same)
{
    const wp_map_head *head = &job->entry->latest.head;
    if (!head->exists) {
        return WP_FILE_REPLACES;
    }
    if (wp_file_is_served(job)) {
        return WP_FILE_IS_SERVED; /* another replica has just stored it */
    }
    const char *reason = reason_to_keep(job, head);
    if (is_same) {
        bool is_files = !reason || head->source_state == WP_SOURCE_UNKNOWN || lacks_file_time(head);
        return is_files ? WP_FILE_CONFIRMS : WP_FILE_IS_SERVED;
    }
    if (!reason) {
        return WP_FILE_REPLACES;
    }
    wp_fail(&job->problem, WP_VERSION_CONFLICT, "the stored map %s", reason);
    return WP_FILE_IS_REFUSED;
}
