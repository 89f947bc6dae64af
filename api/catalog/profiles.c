#include "catalog/profiles.h"

#include "catalog/agent.h"
#include "catalog/spaces.h"

static const wp_fields movement_fields = {{wp_movement_fields}};

/* Options are written in the table's order, so equal profiles have equal text. */
static void write_profile(wp_writer *text, const char *name, wp_arguments *options)
{
    wp_write(wp_write_key(text, name), "{");
    for (const wp_field *field = wp_movement_fields; field->name; field++) {
        json_t *value = wp_field_argument(field, options)->json;
        if (value) {
            wp_write_json(wp_write_key(text, field->name), value);
        }
    }
    wp_write(text, "}");
}

static bool has_movement_options(wp_arguments *options)
{
    for (const wp_field *field = wp_movement_fields; field->name; field++) {
        if (wp_field_argument(field, options)->json) {
            return true;
        }
    }
    return false;
}

static bool write_profiles(wp_writer *text, const wp_arguments *upload, wp_problem *problem)
{
    wp_arguments loose = *upload;
    loose.costs = (wp_argument){0}; /* those are the map's */
    json_t *profiles = upload->profiles.json;
    const char *name = NULL;
    json_t *object = NULL;
    wp_write(text, "{");
    json_object_foreach (profiles, name, object) {
        wp_arguments options = strcmp(name, "default") == 0 ? loose : (wp_arguments){0};
        if (name[0] == '\0' || strlen(name) > WP_MAX_NAME_BYTES) {
            return wp_fail_field(problem, "profiles", WP_INVALID,
                                 "expected a name of 1 to %d bytes, found \"%.40s\"",
                                 WP_MAX_NAME_BYTES, name);
        }
        if (!wp_fields_read(&movement_fields, &options, object, problem)) {
            return wp_fail_within(problem, "profiles.%s", name);
        }
        write_profile(text, name, &options);
    }
    if (!json_object_get(profiles, "default") && has_movement_options(&loose)) {
        write_profile(text, "default", &loose);
    }
    wp_write(text, "}");
    return wp_check_writer(problem, text);
}

/* A profile is checked as a query that gives its options would be. `object` may be NULL. */
static bool prepare(wp_snapshot *snapshot, json_t *object, const wp_cancel *cancel,
                    wp_problem *problem)
{
    wp_arguments options = {0};
    wp_agent agent = {0};
    bool ok = (!object || wp_fields_read(&movement_fields, &options, object, problem)) &&
              wp_agent_resolve(&agent, snapshot, &options, NULL, problem) &&
              wp_check(problem, wp_spaces_prepare(snapshot, &agent.recipe, cancel));
    wp_agent_free(&agent);
    return ok;
}

bool wp_profiles_prepare(wp_snapshot *snapshot, const wp_arguments *upload, const wp_limits *limits,
                         const wp_cancel *cancel, wp_problem *problem)
{
    size_t count = json_object_size(upload->profiles.json);
    if (count > limits->max_profiles) {
        return wp_fail_field(problem, "profiles", WP_TOO_LARGE,
                             "%zu profiles are over the limit of %zu (--max-profiles)", count,
                             limits->max_profiles);
    }
    /* The upload's JSON may be vast, so the snapshot keeps a copy of just this part. */
    wp_writer text = {0};
    json_t *profiles = write_profiles(&text, upload, problem)
                           ? wp_json_parse(&snapshot->arena, wp_writer_text(&text),
                                           limits->max_json_bytes, problem)
                           : NULL;
    wp_writer_free(&text);
    if (!profiles) {
        return false;
    }
    /* Until the snapshot has its profiles, "default" cannot lend its options to the others. */
    const char *name = NULL;
    json_t *object = NULL;
    json_object_foreach (profiles, name, object) {
        if (!prepare(snapshot, object, cancel, problem)) {
            return wp_fail_within(problem, "profiles.%s", name);
        }
    }
    snapshot->profiles = profiles;
    return prepare(snapshot, NULL, cancel, problem);
}
