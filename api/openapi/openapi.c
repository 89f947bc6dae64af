/* Writes the OpenAPI document from the table of routes and their tables of fields, so that it
 * cannot disagree with the reader. The schemas of replies are written by hand, in schemas.json. */
#include "openapi/openapi.h"

#include <ctype.h>

#include "engine/tasks/limits.h"
#include "formats/native/edits.h"
#include "formats/native/generation.h"
#include "formats/native/native.h"
#include "routes/routes.h"

/* Embedded by the build. */
extern const unsigned char wp_schemas_json[];
extern const size_t wp_schemas_json_length;

static void write_reference(wp_writer *out, const char *schema)
{
    wp_write(wp_write_key(out, "$ref"), "\"#/components/schemas/");
    wp_write(out, schema);
    wp_write(out, "\"");
}

static void write_choices(wp_writer *out, const wp_field *field)
{
    wp_write(wp_write_key(out, "enum"), "[");
    for (const char *const *choice = field->choices; *choice; choice++) {
        wp_write_separator(out);
        wp_write_string(out, *choice);
    }
    wp_write(out, "]");
}

static void write_constraints(wp_writer *out, const wp_field *field)
{
    if (field->type == WP_INTEGER || field->type == WP_NUMBER) {
        wp_write_number(wp_write_key(out, field->is_above_least ? "exclusiveMinimum" : "minimum"),
                        field->least);
    }
    if (field->most != 0) {
        wp_write_number(wp_write_key(out, "maximum"), field->most);
    }
    if (field->choices) {
        write_choices(out, field);
    }
    if (!field->has_default) {
        return;
    }
    wp_write_key(out, "default");
    if (field->choices) {
        wp_write_string(out, field->choices[(size_t)field->default_value]);
    } else if (field->type == WP_FLAG) {
        wp_write_flag(out, field->default_value != 0);
    } else {
        wp_write_number(out, field->default_value);
    }
}

/* NULL for a field of a plain JSON type. */
static const char *named_schema(const wp_field *field)
{
    switch (field->type) {
    case WP_POINT:
        return "PointInput";
    case WP_POINTS:
        return "PointsInput";
    case WP_PRICES:
        return "Costs";
    default:
        return field->schema;
    }
}

static void write_field_schema(wp_writer *out, const wp_field *field)
{
    static const char *const types[WP_ANY + 1] = {
        [WP_FLAG] = "boolean",  [WP_INTEGER] = "integer", [WP_NUMBER] = "number",
        [WP_CHOICE] = "string", [WP_STRING] = "string",
    };
    wp_write(out, "{");
    wp_write_string(wp_write_key(out, "description"), field->help);
    if (named_schema(field)) {
        write_reference(out, named_schema(field));
    } else if (field->type == WP_CHOICES) {
        wp_write(out, ",\"type\":[\"array\",\"string\"],\"items\":{");
        write_choices(out, field);
        wp_write(out, "}");
    } else if (types[field->type]) {
        wp_write_string(wp_write_key(out, "type"), types[field->type]);
        write_constraints(out, field);
    }
    wp_write(out, "}");
}

static void write_members(wp_writer *out, const wp_fields *fields)
{
    wp_write(out, "\"type\":\"object\",\"properties\":{");
    WP_FIELDS_EACH (field, fields) {
        write_field_schema(wp_write_key(out, field->name), field);
    }
    wp_write(out, "},\"required\":[");
    WP_FIELDS_EACH (field, fields) {
        if (field->required) {
            wp_write_separator(out);
            wp_write_string(out, field->name);
        }
    }
    wp_write(out, "]");
}

static void write_object_schema(wp_writer *out, const wp_fields *fields)
{
    wp_write(out, "{\"additionalProperties\":false,");
    write_members(out, fields);
    wp_write(out, "}");
}

static void write_parameter(wp_writer *out, const wp_field *field)
{
    wp_write_separator(out);
    wp_write(out, "{\"in\":\"query\"");
    wp_write_string(wp_write_key(out, "name"), field->name);
    wp_write_string(wp_write_key(out, "description"), field->help);
    wp_write_flag(wp_write_key(out, "required"), field->required);
    if (field->type == WP_POINT) {
        wp_write(out, ",\"explode\":false,\"schema\":{");
        write_reference(out, "Point");
        wp_write(out, "}");
    } else if (named_schema(field)) {
        wp_write(out, ",\"content\":{\"application/json\":{\"schema\":");
        write_field_schema(out, field);
        wp_write(out, "}}");
    } else {
        wp_write(out, field->type == WP_CHOICES ? ",\"explode\":false" : "");
        write_field_schema(wp_write_key(out, "schema"), field);
    }
    wp_write(out, "}");
}

static void write_header(wp_writer *out, const char *name, const char *description)
{
    wp_write(out, ",{\"in\":\"header\",\"schema\":{\"type\":\"string\"}");
    wp_write_string(wp_write_key(out, "name"), name);
    wp_write_string(wp_write_key(out, "description"), description);
    wp_write(out, "}");
}

/* What a query's `format` can ask for, other than JSON. */
static const struct {
    const char *name;
    const char *content_type;
} raw_formats[] = {{"binary", "application/octet-stream"},
                   {"obj", "model/obj"},
                   {"png", "image/png"},
                   {"svg", "image/svg+xml"}};

static bool offers_format(const wp_route *route, const char *name)
{
    const wp_field *format = route->operation ? wp_fields_find(&route->fields, "format") : NULL;
    for (size_t i = 0; format && format->choices[i]; i++) {
        if (strcmp(format->choices[i], name) == 0) {
            return true;
        }
    }
    return false;
}

/* Whether a GET of the route may have an ETag: a summary, an export, or bytes that are not JSON. */
static bool is_tagged(const wp_route *route, wp_method method)
{
    bool has_tag = !route->operation;
    for (size_t i = 0; i < WP_COUNT(raw_formats); i++) {
        has_tag |= offers_format(route, raw_formats[i].name);
    }
    return has_tag && method == WP_GET && !route->is_stream && strstr(route->path, "{id}");
}

static void write_request(wp_writer *out, const wp_route *route, wp_method method)
{
    wp_write(wp_write_key(out, "parameters"), "[");
    if (strstr(route->path, "{id}")) {
        wp_write(out, "{\"in\":\"path\",\"name\":\"id\",\"required\":true,\"schema\":{");
        write_reference(out, "MapId");
        wp_write(out, "}}");
    }
    if (route->is_write || wp_fields_find(&route->fields, "edits")) {
        write_header(out, "If-Match", "Write only if the map is at this version, in quotes.");
    }
    if (route->is_upload) {
        write_header(out, "If-None-Match", "With *, write only if there is no such map.");
    }
    if (is_tagged(route, method)) {
        write_header(out, "If-Match", "Give a reply that has an ETag only if it is this one.");
        write_header(out, "If-None-Match", "Give 304 if the reply with this ETag is unchanged.");
    }
    bool has_body = method == WP_POST || method == WP_PATCH;
    if (!has_body) {
        WP_FIELDS_EACH (field, &route->fields) {
            write_parameter(out, field);
        }
    }
    wp_write(out, "]");
    if (!has_body && !route->is_upload) {
        return;
    }
    wp_write(out, ",\"requestBody\":{\"required\":true,\"content\":{\"application/json\":{"
                  "\"schema\":");
    if (route->is_upload) {
        wp_write(out, "{");
        write_reference(out, "Map");
        wp_write(out, "}},\"application/octet-stream\":{");
    } else {
        write_object_schema(out, &route->fields);
    }
    wp_write(out, "}}}");
}

static void write_content(wp_writer *out, const char *content_type, const char *schema)
{
    wp_write(wp_write_key(out, content_type), "{\"schema\":{");
    write_reference(out, schema);
    wp_write(out, "}}");
}

static void write_raw_contents(wp_writer *out, const wp_route *route)
{
    for (size_t i = 0; i < WP_COUNT(raw_formats); i++) {
        if (offers_format(route, raw_formats[i].name)) {
            write_content(out, raw_formats[i].content_type, "Bytes");
        }
    }
}

/* A stream is described as the list of its events. */
static void write_success(wp_writer *out, const char *status, const char *description,
                          const wp_route *route)
{
    wp_write(wp_write_key(out, status), "{");
    wp_write_string(wp_write_key(out, "description"), description);
    wp_write(wp_write_key(out, "content"), "{");
    if (route->is_stream) {
        wp_write(out, "\"text/event-stream\":{\"schema\":{\"type\":\"array\",\"items\":{");
        write_reference(out, route->reply);
        wp_write(out, "}}}");
    } else {
        if (!route->is_image) {
            write_content(out, route->is_text ? "text/plain" : "application/json", route->reply);
        }
        write_raw_contents(out, route);
    }
    wp_write(out, "}}");
}

static void write_responses(wp_writer *out, const wp_route *route, wp_method method)
{
    wp_write(wp_write_key(out, "responses"), "{");
    if (route->reply) {
        write_success(out, "200", "Done.", route);
        if (route->is_upload) {
            write_success(out, "201", "Created.", route);
        }
    } else {
        wp_write(out, "\"204\":{\"description\":\"Done.\"}");
    }
    if (is_tagged(route, method)) {
        wp_write(out, ",\"304\":{\"description\":\"Not modified.\"}");
    }
    if (route->is_stream && route->operation) {
        wp_write(out, ",\"204\":{\"description\":\"The request had a Last-Event-ID.\"}");
    }
    wp_write(out, ",\"default\":{\"description\":\"A problem.\",\"content\":{");
    write_content(out, "application/problem+json", "Problem");
    wp_write(out, "}}}");
}

static void write_operations(wp_writer *out, const wp_route *route)
{
    for (unsigned bit = 0; wp_method_names[bit]; bit++) {
        wp_method method = (wp_method)(1U << bit);
        if (!(route->methods & method)) {
            continue;
        }
        char name[sizeof "delete"] = {0};
        for (size_t i = 0; wp_method_names[bit][i] != '\0'; i++) {
            name[i] = (char)tolower(wp_method_names[bit][i]);
        }
        wp_write(wp_write_key(out, name), "{\"operationId\":\"");
        wp_write(out, route->name);
        wp_write(out, method == WP_GET && route->methods != WP_GET ? "_by_get\"" : "\"");
        wp_write_string(wp_write_key(out, "summary"), route->help);
        wp_write(out, route->is_public ? ",\"security\":[]" : "");
        write_request(out, route, method);
        write_responses(out, route, method);
        wp_write(out, "}");
    }
}

/* The rows of one path are neighbours in the table. */
static void write_paths(wp_writer *out)
{
    wp_write(wp_write_key(out, "paths"), "{");
    for (const wp_route *const *row = wp_routes; *row;) {
        const char *path = (*row)->path;
        wp_write(wp_write_key(out, path), "{");
        for (; *row && strcmp((*row)->path, path) == 0; row++) {
            write_operations(out, *row);
        }
        wp_write(out, "}");
    }
    wp_write(out, "}");
}

/* Whether a batchable route before `route` has a field of that name. */
static bool is_listed_earlier(const wp_route *route, const char *name)
{
    for (size_t i = 0; wp_routes[i] != route; i++) {
        if (wp_route_is_batchable(wp_routes[i]) && wp_fields_find(&wp_routes[i]->fields, name)) {
            return true;
        }
    }
    return false;
}

/* Nothing is required, since `defaults` may supply it. */
static void write_batch_query_schema(wp_writer *out)
{
    wp_write(out, "{\"type\":\"object\",\"additionalProperties\":false,\"properties\":{");
    for (const wp_field *field = wp_batch_item_fields; field->name; field++) {
        write_field_schema(wp_write_key(out, field->name), field);
    }
    WP_ROUTES_EACH (route) {
        WP_FIELDS_EACH (field, &route->fields) {
            if (wp_route_is_batchable(route) && !is_listed_earlier(route, field->name)) {
                write_field_schema(wp_write_key(out, field->name), field);
            }
        }
    }
    wp_write(out, "}}");
}

static void write_code_schema(wp_writer *out)
{
    wp_write(out, "{\"description\":\"Stable: programs may branch on it.\",\"enum\":[");
#define WRITE_CODE(name, text, status, title)                                                      \
    wp_write_separator(out);                                                                       \
    wp_write_string(out, text);
    WP_CODES(WRITE_CODE)
#undef WRITE_CODE
    wp_write(out, "]}");
}

static void write_limits_schema(wp_writer *out)
{
#define LIMIT_FIELD(member, fallback, most, text)                                                  \
    {.name = #member, .type = WP_INTEGER, .help = "The limit on " text ".", .required = true},
    static const wp_field limits[] = {WP_LIMITS(LIMIT_FIELD){0}};
#undef LIMIT_FIELD
    wp_write(out, "{");
    write_members(out, &(wp_fields){{limits}});
    wp_write(out, "}");
}

static void write_schemas(wp_writer *out, json_t *written)
{
    static const wp_fields movement_fields = {{wp_movement_fields}};
    wp_write(out, ",\"security\":[{},{\"token\":[]}],\"components\":{\"securitySchemes\":{"
                  "\"token\":{\"type\":\"http\",\"scheme\":\"bearer\"}},\"schemas\":{");
    write_object_schema(wp_write_key(out, "Map"), &wp_native_body_fields);
    write_object_schema(wp_write_key(out, "Movement"), &movement_fields);
    write_object_schema(wp_write_key(out, "Edit"), &(wp_fields){{wp_edit_item_fields}});
    write_object_schema(wp_write_key(out, "Generation"), &(wp_fields){{wp_generation_fields}});
    write_batch_query_schema(wp_write_key(out, "BatchQuery"));
    write_code_schema(wp_write_key(out, "Code"));
    write_limits_schema(wp_write_key(out, "Limits"));
    const char *name = NULL;
    json_t *schema = NULL;
    json_object_foreach (written, name, schema) {
        wp_write_json(wp_write_key(out, name), schema);
    }
    wp_write(out, "}}");
}

bool wp_write_openapi(wp_writer *out)
{
    wp_arena arena = {0};
    wp_problem problem;
    wp_text text = {(const char *)wp_schemas_json, wp_schemas_json_length};
    json_t *schemas = wp_json_parse(&arena, text, SIZE_MAX, &problem);
    wp_write(out, "{\"openapi\":\"3.1.0\",\"info\":{\"title\":\"Waypost\",\"version\":\"" WP_VERSION
                  "\",\"description\":\"Pathfinding for game servers.\"}");
    write_paths(out);
    write_schemas(out, schemas);
    wp_write(out, "}");
    wp_arena_free(&arena);
    return schemas && out->fault == WP_WRITER_SOUND;
}
