/* The settings are read from libyaml's events, so no tree is built and no alias expanded. */
#include <stdlib.h>
#include <strings.h>
#include <yaml.h>

#include "formats/packing/companions.h"
#include "formats/ros/ros.h"

enum {
    MOST_BYTES = 64 << 10,
    MOST_DEPTH = 32,
    MOST_VALUES = 3
};

enum {
    IMAGE,
    RESOLUTION,
    ORIGIN,
    OCCUPIED_THRESH,
    FREE_THRESH,
    NEGATE,
    MODE,
    KEY_COUNT
};

static const char *const key_names[] = {"image",       "resolution", "origin", "occupied_thresh",
                                        "free_thresh", "negate",     "mode"};

/* A scalar, or a list of them. */
typedef struct setting {
    const char *values[MOST_VALUES];
    size_t count;
    size_t line;
} setting;

typedef struct reader {
    wp_import *import;
    setting settings[KEY_COUNT + 1]; /* the last one takes all unknown keys */
    setting *current;                /* NULL where a key comes next */
    int depth;
} reader;

static bool take_scalar(reader *r, const yaml_event_t *event)
{
    wp_text text = {(const char *)event->data.scalar.value, event->data.scalar.length};
    if (!r->current) {
        size_t key = 0;
        while (key < KEY_COUNT && !wp_text_is(text, key_names[key])) {
            key++;
        }
        r->current = &r->settings[key];
        *r->current = (setting){.line = event->start_mark.line + 1};
        return true;
    }
    setting *entry = r->current;
    r->current = r->depth > 1 ? entry : NULL;
    if (entry->count++ >= MOST_VALUES) {
        return true;
    }
    entry->values[entry->count - 1] = wp_keep_text(&r->import->scratch, text, r->import->problem);
    return entry->values[entry->count - 1] != NULL;
}

static bool take_event(reader *r, const yaml_event_t *event)
{
    switch (event->type) {
    case YAML_SCALAR_EVENT:
        return take_scalar(r, event);
    case YAML_MAPPING_START_EVENT:
    case YAML_SEQUENCE_START_EVENT:
        return ++r->depth <= MOST_DEPTH ||
               wp_fail(r->import->problem, WP_INVALID_MAP, "it is nested too deeply");
    case YAML_MAPPING_END_EVENT:
    case YAML_SEQUENCE_END_EVENT:
    case YAML_ALIAS_EVENT:
        if (event->type != YAML_ALIAS_EVENT) {
            r->depth--;
        }
        r->current = r->depth > 1 ? r->current : NULL;
        return true;
    default:
        return true;
    }
}

static bool parse(reader *r, wp_text text)
{
    wp_problem *problem = r->import->problem;
    yaml_parser_t parser;
    if (text.length > MOST_BYTES) {
        return wp_fail(problem, WP_TOO_LARGE, "a map's YAML may have up to %d bytes", MOST_BYTES);
    }
    if (!yaml_parser_initialize(&parser)) {
        return wp_check(problem, WP_NO_MEMORY);
    }
    yaml_parser_set_input_string(&parser, (const unsigned char *)text.bytes, text.length);
    bool ok = true;
    yaml_event_t event;
    for (bool is_over = false; ok && !is_over && yaml_parser_parse(&parser, &event);) {
        is_over = event.type == YAML_DOCUMENT_END_EVENT || event.type == YAML_STREAM_END_EVENT;
        ok = take_event(r, &event);
        yaml_event_delete(&event);
    }
    if (parser.error == YAML_MEMORY_ERROR) {
        ok = wp_check(problem, WP_NO_MEMORY);
    } else if (parser.error != YAML_NO_ERROR) {
        wp_fail(problem, WP_INVALID_MAP, "not valid YAML: %s", parser.problem);
        ok = wp_fail_on_line(problem, parser.problem_mark.line + 1);
    }
    yaml_parser_delete(&parser);
    return ok;
}

static bool refuse(const reader *r, int key, const char *expected)
{
    const setting *entry = &r->settings[key];
    wp_fail(r->import->problem, WP_INVALID_MAP, "\"%s\" %s %s", key_names[key],
            entry->line > 0 ? "must be" : "is missing: expected", expected);
    return wp_fail_on_line(r->import->problem, entry->line);
}

/* NAN if it is no number. */
static double number_at(const setting *entry, size_t index)
{
    if (index >= entry->count) {
        return NAN;
    }
    char *end = NULL;
    double number = strtod(entry->values[index], &end);
    return end > entry->values[index] && *end == '\0' && fabs(number) <= 1e50 ? number : NAN;
}

/* A setting that is absent leaves `number` as it is. */
static bool read_share(const reader *r, int key, double *number)
{
    const setting *entry = &r->settings[key];
    *number = entry->line > 0 ? number_at(entry, 0) : *number;
    return (*number >= 0 && *number <= 1) || refuse(r, key, "a number from 0 to 1");
}

static const char *word_of(const reader *r, int key, const char *fallback)
{
    const setting *entry = &r->settings[key];
    if (entry->line == 0) {
        return fallback;
    }
    return entry->count == 1 ? entry->values[0] : "";
}

static bool read_settings(const reader *r, wp_ros_map *ros)
{
    const setting *origin = &r->settings[ORIGIN];
    const char *negate = word_of(r, NEGATE, "0");
    const char *mode = word_of(r, MODE, "trinary");
    ros->image = word_of(r, IMAGE, "");
    ros->resolution = number_at(&r->settings[RESOLUTION], 0);
    ros->origin = (wp_point){number_at(origin, 0), number_at(origin, 1)};
    ros->yaw = origin->count == 2 ? 0 : number_at(origin, 2);
    ros->negates = wp_has_word("1 true yes on", negate);
    ros->is_raw = strcasecmp(mode, "raw") == 0;
    ros->is_scaled = strcasecmp(mode, "scale") == 0;
    ros->is_trinary = strcasecmp(mode, "trinary") == 0;
    return (ros->image[0] != '\0' || refuse(r, IMAGE, "a file's name")) &&
           (ros->resolution >= 1e-50 || refuse(r, RESOLUTION, "a number above 0")) &&
           ((origin->count <= 3 && !isnan(ros->origin.x + ros->origin.y + ros->yaw)) ||
            refuse(r, ORIGIN, "[x, y, yaw]")) &&
           read_share(r, OCCUPIED_THRESH, &ros->occupied_thresh) &&
           read_share(r, FREE_THRESH, &ros->free_thresh) &&
           (ros->negates || wp_has_word("0 false no off", negate) || refuse(r, NEGATE, "0 or 1")) &&
           (wp_has_word("trinary scale raw", mode) || refuse(r, MODE, "trinary, scale or raw"));
}

bool wp_read_ros_yaml(wp_import *import, const wp_file *file, wp_ros_map *ros)
{
    reader r = {.import = import};
    *ros = (wp_ros_map){.path = file->path, .occupied_thresh = 0.65, .free_thresh = 0.196};
    return (parse(&r, file->content) && read_settings(&r, ros)) ||
           wp_fail_in_file(import, file->path);
}
