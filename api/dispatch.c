/* From a request to its handler: find the route, read the fields, hold the map. */
#include "engine/catalog/eviction.h"
#include "engine/catalog/indexing.h"
#include "engine/writes/ttl.h"
#include "jobs/job.h"
#include "jobs/map_access.h"
#include "routes/maps/conditions.h"
#include "json/quotas.h"
#include "json/suggest.h"
#include "json/text.h"
#include "json/url.h"

static const char id_mark[] = "{id}";

/* On a match, `id` is the part of the path that stood for the mark, if there was one. */
static bool matches(const char *pattern, wp_text path, wp_text *id)
{
    const char *at = path.bytes;
    const char *end = at + path.length;
    while (*pattern != '\0' && at < end) {
        if (*pattern == id_mark[0]) {
            const char *slash = memchr(at, '/', (size_t)(end - at));
            *id = (wp_text){at, (size_t)((slash ? slash : end) - at)};
            at += id->length;
            pattern += strlen(id_mark);
        } else if (*pattern++ != *at++) {
            return false;
        }
    }
    return *pattern == '\0' && at == end;
}

static unsigned method_bit(const char *name)
{
    for (unsigned i = 0; wp_method_names[i]; i++) {
        if (strcmp(name, wp_method_names[i]) == 0) {
            return 1U << i;
        }
    }
    return strcmp(name, "HEAD") == 0 ? WP_GET : 0;
}

static bool refuse_method(wp_job *job, const char *method, unsigned allowed)
{
    char *end = job->reply.allow;
    for (unsigned i = 0; wp_method_names[i]; i++) {
        if (allowed & 1U << i) {
            end = stpcpy(stpcpy(end, end == job->reply.allow ? "" : ", "), wp_method_names[i]);
        }
    }
    return wp_fail(&job->problem, WP_METHOD_NOT_ALLOWED, "this route takes %s, not %.20s",
                   job->reply.allow, method);
}

static bool refuse_path(wp_job *job, wp_text path)
{
    wp_nearest_name nearest = {.typed = wp_url_decode(&job->arena, path, false, &job->problem)};
    if (!nearest.typed) {
        return false;
    }
    WP_ROUTES_EACH (route) {
        wp_nearest_name_offer(&nearest, route->path);
    }
    return wp_fail(&job->problem, WP_NOT_FOUND, "there is no route %.200s; the nearest is %s",
                   nearest.typed, nearest.best);
}

static bool read_id(wp_job *job, wp_text id)
{
    job->map_id = wp_url_decode(&job->arena, id, false, &job->problem);
    return job->map_id && wp_check_map_id(job->map_id, &job->problem);
}

static bool find_route(wp_job *job, const char *method, wp_text path)
{
    unsigned wanted = method_bit(method);
    unsigned allowed = 0;
    WP_ROUTES_EACH (route) {
        wp_text id = {0};
        if (matches(route->path, path, &id)) {
            if (route->methods & wanted) {
                job->route = route;
                job->is_get = wanted == WP_GET;
                return !id.bytes || read_id(job, id);
            }
            allowed |= route->methods;
        }
    }
    return allowed ? refuse_method(job, method, allowed) : refuse_path(job, path);
}

bool wp_api_is_public(const char *method, const char *target)
{
    wp_text path = {target, strcspn(target, "?")};
    wp_text id;
    WP_ROUTES_EACH (route) {
        if (route->is_public && matches(route->path, path, &id)) {
            return route->methods & method_bit(method);
        }
    }
    return false;
}

static bool check_right(wp_job *job, bool writes)
{
    return !job->is_read_only || !writes ||
           wp_fail_field(&job->problem, job->route->is_write ? "" : "edits", WP_FORBIDDEN,
                         "the read token cannot change a map: use the other token");
}

static void refuse_version(wp_job *job, uint64_t wanted)
{
    if (atomic_load(&job->api->is_stopping)) {
        wp_fail_stopping(&job->problem);
    } else {
        wp_fail_field(
            &job->problem, "min_version", WP_DEADLINE, "the map is still at version %llu, not %llu",
            (unsigned long long)job->entry->current.head.version, (unsigned long long)wanted);
    }
}

/* The request's argument of this name, or NULL if its route has no such field. */
static wp_argument *find_argument(const wp_job *job, const char *name)
{
    return wp_fields_argument(&job->route->fields, job->request, name);
}

static void hold_map(wp_continuation *continuation)
{
    wp_job *job = continuation->job;
    wp_entry *entry = job->entry;
    uint64_t wanted = job->min_version;
    bool is_early = entry->current.head.version < wanted;
    if (!wp_job_load(job, entry, is_early ? WP_LOAD_HEAD : WP_LOAD_MAP, hold_map)) {
        return;
    }
    if (!wp_check_exists(job, &entry->current.head)) {
        wp_job_finish(job);
    } else if (!is_early) {
        wp_job_hold(job, &entry->current);
        wp_indexing_note_use(&job->api->catalog, entry);
        wp_catalog_note_use(&job->api->catalog, entry, job->arrived_ns);
        if (entry->due_ns != 0 && !job->route->only_watches) {
            wp_ttl_note_use(&job->api->catalog, entry);
        }
        job->route->handle(job);
    } else if (!wp_continuation_is_late(continuation)) {
        wp_continuation_idle(continuation, &entry->waiters, hold_map);
    } else {
        refuse_version(job, wanted);
        wp_job_finish(job);
    }
}

/* Parses a long batch's body but for its queries, which its lanes then read in parallel. A batch
 * with edits is parsed whole, since nothing may be edited for a body that turns out to be
 * malformed. Returns NULL if the body is to be parsed whole. */
static json_t *parse_all_but_queries(wp_job *job)
{
    const wp_limits *limits = &job->api->limits;
    wp_text body = wp_without_bom(wp_writer_text(&job->body));
    wp_json_list list;
    wp_problem unsaid;
    if (wp_effort_of_reading(body.length) == WP_EFFORT_SMALL || !find_argument(job, "queries") ||
        wp_is_set(find_argument(job, "edits")) ||
        !wp_json_list_find(&list, &job->arena, body, "queries", limits->max_batch_queries)) {
        return NULL;
    }
    json_t *frame = wp_json_list_parse_frame(&list, &job->arena, limits->max_json_bytes, &unsaid);
    if (!frame || json_object_get(frame, "edits")) {
        return NULL;
    }
    job->unparsed = list;
    return frame;
}

static bool read_body(wp_job *job)
{
    if (job->route->is_upload || job->body.bytes.count == 0) {
        return true;
    }
    json_t *object = parse_all_but_queries(job);
    if (!object) {
        object = wp_json_parse(&job->arena, wp_writer_text(&job->body),
                               job->api->limits.max_json_bytes, &job->problem);
        wp_writer_free(&job->body);
    }
    return object && wp_fields_read(&job->route->fields, job->request, object, &job->problem);
}

static bool read_fields(wp_continuation *continuation, const wp_slice *slice)
{
    (void)slice;
    wp_job *job = continuation->job;
    const wp_fields *fields = &job->route->fields;
    if (wp_url_read_fields(fields, job->request, job->query_string, &job->arena, &job->problem) &&
        read_body(job) && wp_fields_complete(fields, job->request, &job->problem)) {
        wp_check_quotas(fields, job->request, &job->api->limits, &job->problem);
    }
    return true;
}

static void after_reading(wp_continuation *continuation)
{
    wp_job *job = continuation->job;
    wp_argument *edits = job->route->operation ? NULL : find_argument(job, "edits");
    if (edits && job->is_read_only && json_array_size(edits->json) == 0) {
        *edits = (wp_argument){0};
    }
    if (job->problem.code != WP_NO_PROBLEM || !check_right(job, edits && wp_is_set(edits))) {
        wp_job_finish(job);
        return;
    }
    const wp_argument *timeout_ms = find_argument(job, "timeout_ms");
    if (timeout_ms) { /* a route has both of these fields, or neither */
        continuation->deadline_ns = job->arrived_ns + wp_timeout_ns(timeout_ms, &job->api->limits);
        job->min_version = (uint64_t)find_argument(job, "min_version")->number;
    }
    if (job->entry && !job->route->is_write) {
        hold_map(continuation);
    } else {
        job->route->handle(job);
    }
}

/* A missing map is reported before any fault in the fields, so the map's head is loaded first. */
static void begin(wp_continuation *continuation)
{
    wp_job *job = continuation->job;
    if (job->entry && !job->route->is_upload) {
        if (!wp_job_load(job, job->entry, WP_LOAD_HEAD, begin)) {
            return;
        }
        if (!wp_check_exists(job, &job->entry->current.head)) {
            wp_job_finish(job);
            return;
        }
    }
    size_t bytes = strlen(job->query_string) + (job->route->is_upload ? 0 : job->body.bytes.count);
    if (bytes > 0) {
        wp_continuation_work(continuation, wp_effort_of_reading(bytes), read_fields, after_reading);
    } else { /* so that a health check never waits for a worker */
        read_fields(continuation, NULL);
        after_reading(continuation);
    }
}

static bool pin_entry(wp_job *job)
{
    job->entry = job->map_id ? wp_catalog_pin(&job->api->catalog, job->map_id) : NULL;
    return job->entry || !job->map_id || wp_check(&job->problem, WP_NO_MEMORY);
}

static bool create_request(wp_job *job)
{
    size_t size = job->route->request_size;
    job->request = wp_arena_allocate(&job->arena, 1, size);
    if (job->request) {
        memset(job->request, 0, size);
    }
    return wp_check_memory(&job->problem, job->request);
}

/* Accepts NULL. */
static bool keep_text(wp_job *job, const char **kept, const char *text)
{
    return !text || (*kept = wp_keep_text(&job->arena, wp_text_of(text), &job->problem));
}

wp_job *wp_api_start_job(wp_api *api, wp_request *request, wp_notify *notify, void *client)
{
    wp_job *job = wp_job_create(api, notify, client);
    if (!job) {
        return NULL;
    }
    job->body = request->body;
    request->body = (wp_writer){0};
    if (job->body.meter == job->meter.whole) {
        job->body.meter = &job->meter;
        atomic_store(&job->meter.bytes, job->body.metered_bytes);
    }
    job->has_last_event_id = request->has_last_event_id;
    job->is_read_only = request->is_read_only;
    job->source = request->source;
    wp_job_wait_longest(job, job->arrived_ns);

    wp_text path = {request->target, strcspn(request->target, "?")};
    const char *query_string = path.bytes + path.length + (path.bytes[path.length] == '?');
    if (find_route(job, request->method, path) && check_right(job, job->route->is_write) &&
        pin_entry(job) && create_request(job) && keep_text(job, &job->query_string, query_string) &&
        keep_text(job, &job->if_match, request->if_match) &&
        keep_text(job, &job->if_none_match, request->if_none_match)) {
        begin(&job->continuation);
    } else {
        wp_job_finish(job);
    }
    return job;
}
