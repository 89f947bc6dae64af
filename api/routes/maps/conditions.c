#include "routes/maps/conditions.h"

#include "json/number.h"
#include "json/text.h"

bool wp_check_exists(wp_job *job, const wp_map_head *head)
{
    return head->exists || wp_fail(&job->problem, WP_MAP_NOT_FOUND,
                                   "there is no map \"%s\": upload it with PUT /v1/maps/%s",
                                   job->map_id, job->map_id);
}

/* How an item of If-Match or If-None-Match compares with a version. The best item counts. */
typedef enum match {
    NO_MATCH,
    WEAK_MATCH,
    STRONG_MATCH,
    ANY_VERSION
} match;

/* Reads one item of a header. Quotes are optional, since shells eat them. */
static match take_item(const char **header, wp_text version)
{
    const char *at = *header;
    bool is_weak = strncmp(at, "W/", 2) == 0;
    if (is_weak) {
        at += 2;
    }
    bool is_quoted = *at == '"';
    if (is_quoted) {
        at++;
    }
    wp_text tag = {at, strcspn(at, is_quoted ? "\"" : " \t,")};
    at += tag.length;
    *header = *at == '"' ? at + 1 : at;
    if (wp_texts_equal(tag, version)) {
        return is_weak ? WEAK_MATCH : STRONG_MATCH;
    }
    return wp_texts_equal(tag, wp_text_of("*")) ? ANY_VERSION : NO_MATCH;
}

/* `header` may be NULL. */
static match compare(const char *header, uint64_t version)
{
    char digits[WP_NUMBER_BYTES];
    wp_text number = {digits, (size_t)(wp_print_integer(digits, (int64_t)version) - digits)};
    match best = NO_MATCH;
    while (header && *(header += strspn(header, " \t,")) != '\0') {
        match item = take_item(&header, number);
        best = item > best ? item : best;
    }
    return best;
}

static bool fail_condition(wp_job *job, const char *name, const char *value, uint64_t version)
{
    return wp_fail(&job->problem, WP_VERSION_CONFLICT,
                   "%s is %.80s, but the map is at version %llu", name, value,
                   (unsigned long long)version);
}

/* A write takes a weak tag too, since a proxy that compresses a summary marks its tag so. */
bool wp_check_conditions(wp_job *job, const wp_map_head *head)
{
    if (!head->exists) {
        return !job->if_match ||
               wp_fail(&job->problem, WP_VERSION_CONFLICT,
                       "If-Match is %.80s, but there is no such map", job->if_match);
    }
    if (job->if_match && compare(job->if_match, head->version) == NO_MATCH) {
        return fail_condition(job, "If-Match", job->if_match, head->version);
    }
    return compare(job->if_none_match, head->version) == NO_MATCH ||
           fail_condition(job, "If-None-Match", job->if_none_match, head->version);
}

void wp_apply_read_conditions(wp_job *job)
{
    uint64_t version = job->reply.version;
    if (job->if_match && compare(job->if_match, version) < STRONG_MATCH) {
        fail_condition(job, "If-Match", job->if_match, version);
        return;
    }
    match known = compare(job->if_none_match, version);
    bool is_same = known != NO_MATCH && !job->may_differ_within_version &&
                   !wp_version_is_spent(&job->api->catalog.spent_versions, job->map_id, version);
    if (known == ANY_VERSION || is_same) {
        job->reply.status = 304;
    }
}
