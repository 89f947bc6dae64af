#include "handlers/conditions.h"

#include "wire/number.h"

bool wp_check_exists(wp_job *job, const wp_map_head *head)
{
    return head->exists || wp_fail(&job->problem, WP_MAP_NOT_FOUND,
                                   "there is no map \"%s\": upload it with PUT /v1/maps/%s",
                                   job->map_id, job->map_id);
}

/* Quotes are optional, since shells eat them. So is the weak mark, which proxies add. */
static bool lists(const char *header, const wp_map_head *head)
{
    static const char between[] = " \t,\"W/";
    if (!head->exists) {
        return false;
    }
    char version[WP_NUMBER_BYTES];
    size_t version_length = (size_t)(wp_print_integer(version, (int64_t)head->version) - version);
    for (header += strspn(header, between); *header != '\0'; header += strspn(header, between)) {
        size_t length = strcspn(header, between);
        if ((length == 1 && *header == '*') ||
            (length == version_length && memcmp(header, version, length) == 0)) {
            return true;
        }
        header += length;
    }
    return false;
}

bool wp_check_conditions(wp_job *job, const wp_map_head *head)
{
    bool must_match = job->if_match && !lists(job->if_match, head);
    if (!must_match && !(job->if_none_match && lists(job->if_none_match, head))) {
        return true;
    }
    const char *name = must_match ? "If-Match" : "If-None-Match";
    const char *value = must_match ? job->if_match : job->if_none_match;
    if (!head->exists) {
        return wp_fail(&job->problem, WP_VERSION_CONFLICT, "%s is %.80s, but there is no such map",
                       name, value);
    }
    return wp_fail(&job->problem, WP_VERSION_CONFLICT,
                   "%s is %.80s, but the map is at version %llu", name, value,
                   (unsigned long long)head->version);
}
