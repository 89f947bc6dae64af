#include "maps/profiles.h"

#include <stdlib.h>

#include "engine/artifacts/indexes.h"
#include "maps/document.h"
#include "maps/points.h"
#include "json/quotas.h"

static const wp_fields movement_fields = {{wp_movement_fields}};

static int compare_names(const void *a, const void *b)
{
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

/* The object's names in order, for the caller to free. If there is no memory, the writer fails. */
static const char **sort_names(json_t *object, wp_writer *text)
{
    const char **names = wp_allocate(json_object_size(object), sizeof *names);
    if (!names) {
        text->fault = WP_WRITER_NO_MEMORY;
        return NULL;
    }
    size_t count = 0;
    const char *name = NULL;
    json_t *value = NULL;
    json_object_foreach (object, name, value) {
        names[count++] = name;
    }
    qsort((void *)names, count, sizeof *names, compare_names);
    return names;
}

static void write_sorted_prices(wp_writer *text, json_t *prices)
{
    const char **names = sort_names(prices, text);
    wp_write(text, "{");
    for (size_t i = 0; names && i < json_object_size(prices); i++) {
        wp_write_json(wp_write_key(text, names[i]), json_object_get(prices, names[i]));
    }
    wp_write(text, "}");
    wp_free((void *)names);
}

/* Everything is written in a fixed order, so equal profiles have equal text. */
static void write_profile(wp_writer *text, const char *name, wp_movement_options *options)
{
    wp_write(wp_write_key(text, name), "{");
    for (const wp_field *field = wp_movement_fields; field->name; field++) {
        json_t *value = wp_field_argument(field, options)->json;
        if (value && field->type == WP_PRICES) {
            write_sorted_prices(wp_write_key(text, field->name), value);
        } else if (value) {
            wp_write_json(wp_write_key(text, field->name), value);
        }
    }
    wp_write(text, "}");
}

bool wp_has_movement_options(wp_movement_options *options)
{
    for (const wp_field *field = wp_movement_fields; field->name; field++) {
        if (wp_field_argument(field, options)->json) {
            return true;
        }
    }
    return false;
}

/* "default" comes first, and has the upload's loose options too. */
static bool write_named(wp_writer *text, const char *name, json_t *object,
                        wp_movement_options options, wp_problem *problem)
{
    if (name[0] == '\0' || strlen(name) > WP_MAX_NAME_BYTES) {
        return wp_fail_field(problem, "profiles", WP_INVALID,
                             "expected a name of 1 to %d bytes, found \"%.40s\"", WP_MAX_NAME_BYTES,
                             name);
    }
    if (object && !wp_fields_read(&movement_fields, &options, object, problem)) {
        return wp_fail_within(problem, "profiles.%s", name);
    }
    if (object || wp_has_movement_options(&options)) {
        write_profile(text, name, &options);
    }
    return true;
}

bool wp_profiles_write(wp_writer *text, const wp_upload_request *upload, const wp_limits *limits,
                       wp_problem *problem)
{
    size_t count = json_object_size(upload->profiles.json);
    if (count > limits->max_profiles) {
        return wp_fail_field(problem, "profiles", WP_TOO_LARGE,
                             "%zu profiles are over the limit of %zu (--max-profiles)", count,
                             limits->max_profiles);
    }
    wp_movement_options loose = upload->movement;
    loose.costs = (wp_argument){0}; /* those are the map's */
    json_t *profiles = upload->profiles.json;
    const char **names = sort_names(profiles, text);
    wp_write(text, "{");
    bool ok = write_named(text, "default", json_object_get(profiles, "default"), loose, problem);
    for (size_t i = 0; ok && names && i < json_object_size(profiles); i++) {
        ok = strcmp(names[i], "default") == 0 ||
             write_named(text, names[i], json_object_get(profiles, names[i]),
                         (wp_movement_options){0}, problem);
    }
    wp_write(text, "}");
    wp_free((void *)names);
    return ok && wp_check_writer(problem, text);
}

/* The upload's JSON may be vast, so the snapshot keeps a copy of just this part. */
bool wp_profiles_set(wp_snapshot *snapshot, const wp_upload_request *upload,
                     const wp_limits *limits, wp_problem *problem)
{
    wp_writer text = {0};
    wp_ref_release(snapshot->profiles);
    snapshot->profiles = wp_profiles_write(&text, upload, limits, problem)
                             ? wp_document_parse(&text, problem)
                             : NULL;
    wp_writer_free(&text);
    return snapshot->profiles != NULL;
}

/* Checks a profile, and finds the key of its space. A profile may hold options for several spaces,
 * so an option is not refused for having no meaning in the space that the profile names. */
static bool find_space_key(const wp_snapshot *snapshot, const char *name, const wp_limits *limits,
                           wp_space_key *space_key, wp_problem *problem)
{
    json_t *object = json_object_get(wp_snapshot_profiles(snapshot), name);
    wp_query_options options = wp_options_naming(name);
    wp_query_filter filter = {0};
    wp_arena arena = {0};
    bool ok = wp_check_terrains(snapshot->map, json_object_get(object, "costs"), problem) &&
              wp_query_filter_resolve(&filter, snapshot, &options, NULL, (wp_query_filter_needs){0},
                                      problem) &&
              wp_check_quotas(&movement_fields, &options, limits, problem) &&
              wp_read_query_overlay(&(wp_point_reader){&filter, &arena, problem}, &options.movement,
                                    &(wp_query_overlay){0});
    wp_arena_free(&arena);
    *space_key = filter.space_key;
    wp_query_filter_free(&filter);
    return ok;
}

bool wp_profiles_prepare(wp_snapshot *snapshot, const wp_preparation *how, const wp_limits *limits,
                         bool *is_unfinished, wp_problem *problem)
{
    json_t *profiles = wp_snapshot_profiles(snapshot);
    void *member = json_object_iter(profiles);
    /* The default comes last, whether or not the map has one. */
    for (bool is_last = false; !is_last; member = json_object_iter_next(profiles, member)) {
        is_last = !member;
        const char *name = member ? json_object_iter_key(member) : "default";
        wp_space_key *space_key = &snapshot->default_space_key;
        bool ok = find_space_key(snapshot, name, limits, space_key, problem);
        wp_status status = ok ? wp_spaces_prepare(snapshot, space_key, how) : WP_OK;
        *is_unfinished = status == WP_OVER_BUDGET && how->patience < WP_LENGTHY;
        if (*is_unfinished) {
            return true;
        }
        if (!ok || !wp_check(problem, status)) {
            return member && wp_fail_within(problem, "profiles.%s", name);
        }
    }
    return true;
}

/* The profile has been checked already, so only a lack of memory can fail it. */
static wp_status plan_index(wp_artifact *artifact, wp_snapshot *root, const char *name)
{
    wp_query_options options = wp_options_naming(name);
    wp_query_filter filter = {0};
    wp_problem problem;
    if (!wp_query_filter_resolve(&filter, root, &options, NULL, (wp_query_filter_needs){0},
                                 &problem)) {
        wp_query_filter_free(&filter);
        return WP_NO_MEMORY;
    }
    return wp_indexes_add_profile(artifact, root, &filter);
}

wp_status wp_profiles_plan_indexes(wp_artifact *artifact, wp_snapshot *root)
{
    WP_TRY(plan_index(artifact, root, "default"));
    const char *name = NULL;
    json_t *profile = NULL;
    json_object_foreach (wp_snapshot_profiles(root), name, profile) {
        WP_TRY(plan_index(artifact, root, name));
    }
    return WP_OK;
}
