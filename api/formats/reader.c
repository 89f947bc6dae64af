#include "formats/reader.h"

#include <stdarg.h>
#include <stdio.h>

#include "base/assert.h"
#include "json/shapes.h"

enum {
    MOST_CHOICE_BYTES = 64 << 10
};

void wp_import_set_rule(wp_import *import, const char *format, ...)
{
    va_list values;
    va_start(values, format);
    vsnprintf(import->rule, sizeof import->rule, format, values);
    va_end(values);
}

void wp_import_offer(wp_import *import, const char *choice)
{
    if (import->choices.bytes.count + strlen(choice) < MOST_CHOICE_BYTES) {
        wp_write_separator(&import->choices);
        wp_write_string(&import->choices, choice);
    }
}

bool wp_import_fail_ambiguous(wp_import *import, const char *option, const char *format, ...)
{
    wp_problem *problem = import->problem;
    char detail[sizeof problem->detail];
    va_list values;
    va_start(values, format);
    vsnprintf(detail, sizeof detail, format, values);
    va_end(values);
    const char *choices = wp_keep_text(import->arena, wp_writer_text(&import->choices), problem);
    if (choices && wp_check_writer(problem, &import->choices)) {
        wp_fail_field(problem, option, WP_AMBIGUOUS_MAP, "%s", detail);
        problem->choices = choices;
    }
    return false;
}

json_t *wp_import_parse_json(wp_import *import, wp_text text)
{
    return wp_json_parse(import->arena, text, import->limits->max_json_bytes, import->problem);
}

void wp_import_warn(wp_import *import, const char *format, ...)
{
    char text[256];
    va_list values;
    va_start(values, format);
    vsnprintf(text, sizeof text, format, values);
    va_end(values);
    wp_write_separator(&import->warnings);
    wp_write_string(&import->warnings, text);
}

static bool define(wp_import *import, const char *characters, double price)
{
    for (; *characters != '\0'; characters++) {
        const char name[] = {*characters, '\0'};
        if (!wp_check(import->problem,
                      wp_terrains_set(&import->description.terrains, name, price))) {
            return false;
        }
    }
    return true;
}

bool wp_import_terrains(wp_import *import, const char *open, const char *blocked)
{
    if (!define(import, ".", 1) || !define(import, "#", INFINITY) || !define(import, open, 1) ||
        !define(import, blocked, INFINITY)) {
        return false;
    }
    const char *name = NULL;
    json_t *price = NULL;
    json_object_foreach (import->options->movement.costs.json, name, price) {
        wp_status status = wp_terrains_set(&import->description.terrains, name, wp_price_of(price));
        if (!wp_check(import->problem, status)) {
            return wp_fail_within(import->problem, "costs");
        }
    }
    return true;
}

bool wp_import_terrain(wp_import *import, const char *name, double price, wp_terrain *terrain)
{
    wp_terrains *terrains = &import->description.terrains;
    if (name[0] == '\0' || strlen(name) > WP_MAX_NAME_BYTES) {
        return wp_fail(import->problem, WP_INVALID_MAP,
                       "expected a terrain's name of 1 to %d bytes, found \"%.40s\"",
                       WP_MAX_NAME_BYTES, name);
    }
    if (!wp_terrains_find(terrains, name, terrain) &&
        !(wp_check(import->problem, wp_terrains_set(terrains, name, price)) &&
          wp_terrains_find(terrains, name, terrain))) {
        return false;
    }
    WP_ASSERT(*terrain < terrains->count);
    import->is_in_file[*terrain] = true;
    return true;
}

bool wp_import_fail_inside(wp_import *import)
{
    if (import->problem->code == WP_INVALID) {
        import->problem->code = WP_INVALID_MAP;
    }
    return false;
}

bool wp_import_fail_expected(wp_import *import, const char *expected, json_t *value)
{
    wp_fail_expected(import->problem, expected, value);
    return wp_import_fail_inside(import);
}

bool wp_find_priced_terrain(const wp_terrains *terrains, const char *name, wp_terrain *terrain,
                            wp_problem *problem)
{
    return wp_terrains_find(terrains, name, terrain) ||
           wp_fail(problem, WP_INVALID,
                   "the terrain \"%.128s\" has no price: give it one in costs, or null to block it",
                   name);
}

bool wp_check_vertex_count(size_t count, const wp_limits *limits, wp_problem *problem)
{
    return count <= limits->max_mesh_vertices ||
           wp_fail(problem, WP_TOO_LARGE,
                   "the map has more than the limit of %zu vertices (--max-mesh-vertices)",
                   limits->max_mesh_vertices);
}

bool wp_import_check_coordinate(wp_import *import, double value)
{
    return wp_check_coordinate(value, import->problem) || wp_import_fail_inside(import);
}

bool wp_check_line_breaks(wp_import *import)
{
    wp_text text = import->content;
    if (text.length == 0) {
        return wp_fail(import->problem, WP_INVALID_MAP,
                       "the body is empty: send a map, as with curl -T FILE");
    }
    return memchr(text.bytes, '\n', text.length) || memchr(text.bytes, '\r', text.length) ||
           wp_fail(import->problem, WP_INVALID_MAP,
                   "the text has no line break. curl -d strips them: use curl -T FILE or "
                   "--data-binary @FILE");
}

bool wp_make_polygon(wp_import *import, const wp_point *points, size_t count, wp_shape *polygon)
{
    size_t bytes = count * sizeof *points;
    wp_ring *ring = wp_arena_allocate(&import->description.arena, 1, sizeof *ring + bytes);
    if (!ring) {
        return wp_check(import->problem, WP_NO_MEMORY);
    }
    *ring = (wp_ring){memcpy(ring + 1, points, bytes), count};
    *polygon = (wp_shape){WP_SHAPE_POLYGON, .rings = ring, .ring_count = 1};
    return true;
}

bool wp_import_set_bounds(wp_import *import, wp_box box)
{
    /* The boundary is a polygon, because a rect's far sides are sums, which round. */
    wp_point corners[] = {box.low, {box.high.x, box.low.y}, box.high, {box.low.x, box.high.y}};
    import->description.is_box = true;
    return wp_make_polygon(import, corners, WP_COUNT(corners), &import->description.boundary);
}
