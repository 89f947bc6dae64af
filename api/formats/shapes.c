#include "formats/shapes.h"

typedef struct shape_arguments {
    wp_argument polygon, holes, rect, circle, id, terrain;
} shape_arguments;

#define FIELD(member, kind)                                                                        \
    {                                                                                              \
#member, offsetof(shape_arguments, member), kind                                           \
    }

static const wp_field shape_fields[] = {FIELD(polygon, WP_LIST), FIELD(holes, WP_LIST),
                                        FIELD(rect, WP_LIST),    FIELD(circle, WP_LIST),
                                        FIELD(id, WP_STRING),    {0}};
static const wp_field region_fields[] = {FIELD(terrain, WP_STRING), {0}};

bool wp_read_coordinates(wp_import *import, json_t *list, size_t count, const char *expected,
                         double *numbers)
{
    for (size_t i = 0; i < count; i++) {
        json_t *number = json_array_get(list, i);
        if (json_array_size(list) != count || !json_is_number(number)) {
            return wp_import_fail_expected(import, expected, list);
        }
        numbers[i] = json_number_value(number);
        if (!wp_import_check_coordinate(import, numbers[i])) {
            return false;
        }
    }
    return true;
}

static bool read_points(wp_import *import, json_t *list, wp_point *points)
{
    for (size_t i = 0; i < json_array_size(list); i++) {
        if (!wp_read_point(json_array_get(list, i), &points[i], import->problem) ||
            !wp_import_check_coordinate(import, points[i].x) ||
            !wp_import_check_coordinate(import, points[i].y)) {
            import->problem->code = WP_INVALID_MAP;
            return wp_fail_within(import->problem, "[%zu]", i);
        }
    }
    return true;
}

bool wp_read_map_points(wp_import *import, json_t *list, wp_points *points)
{
    size_t count = json_array_size(list);
    if (!wp_import_check_vertex_count(import, count) ||
        !wp_check(import->problem, WP_RESERVE(points, count + 1) ? WP_OK : WP_NO_MEMORY)) {
        return false;
    }
    points->count += count;
    return read_points(import, list, points->items + points->count - count);
}

static bool read_ring(wp_import *import, json_t *list, wp_arena *arena, wp_ring *ring)
{
    if (!json_is_array(list)) {
        return wp_import_fail_expected(import, "a list of points", list);
    }
    wp_point *points = wp_arena_allocate(arena, json_array_size(list), sizeof *points);
    *ring = (wp_ring){points, json_array_size(list)};
    return points ? read_points(import, list, points) : wp_check(import->problem, WP_NO_MEMORY);
}

static bool read_polygon(wp_import *import, const shape_arguments *given, wp_arena *arena,
                         wp_shape *shape)
{
    shape->kind = WP_SHAPE_POLYGON;
    shape->ring_count = 1 + json_array_size(given->holes.json);
    wp_ring *rings = wp_arena_allocate(arena, shape->ring_count, sizeof *rings);
    shape->rings = rings;
    if (!rings) {
        return wp_check(import->problem, WP_NO_MEMORY);
    }
    if (!read_ring(import, given->polygon.json, arena, &rings[0])) {
        return given->polygon.origin == WP_GIVEN && wp_fail_within(import->problem, "polygon");
    }
    for (size_t i = 1; i < shape->ring_count; i++) {
        if (!read_ring(import, json_array_get(given->holes.json, i - 1), arena, &rings[i])) {
            return wp_fail_within(import->problem, "holes[%zu]", i - 1);
        }
    }
    return true;
}

static bool read_figure(wp_import *import, const shape_arguments *given, wp_shape *shape)
{
    bool is_rect = given->rect.json != NULL;
    json_t *list = is_rect ? given->rect.json : given->circle.json;
    const char *expected = is_rect ? "[x, y, width, height], with no size below 0"
                                   : "[x, y, radius], with no radius below 0";
    shape->kind = is_rect ? WP_SHAPE_RECT : WP_SHAPE_CIRCLE;
    return (wp_read_coordinates(import, list, is_rect ? 4 : 3, expected, shape->numbers) &&
            ((shape->numbers[2] >= 0 && shape->numbers[3] >= 0) ||
             wp_import_fail_expected(import, expected, list))) ||
           wp_fail_within(import->problem, is_rect ? "rect" : "circle");
}

static bool read_names(wp_import *import, const shape_arguments *given, bool is_region,
                       wp_arena *arena, wp_shape *shape)
{
    if (is_region && !given->terrain.json) {
        return wp_fail_field(import->problem, "terrain", WP_INVALID_MAP,
                             "a region needs a terrain");
    }
    if (is_region &&
        !wp_terrains_find(&import->description.terrains, given->terrain.string, &shape->terrain)) {
        return wp_fail_field(
            import->problem, "terrain", WP_INVALID_MAP,
            "the terrain \"%.128s\" has no price: give it one in costs, or null to "
            "block it",
            given->terrain.string);
    }
    if (!given->id.json) {
        return true;
    }
    size_t length = strlen(given->id.string);
    if (length == 0 || length > WP_MAX_NAME_BYTES) {
        wp_import_fail_expected(import, "an id of 1 to 128 bytes", given->id.json);
        return wp_fail_within(import->problem, "id");
    }
    char *id = wp_arena_allocate(arena, length + 1, 1);
    shape->id = id ? memcpy(id, given->id.string, length + 1) : NULL;
    return id || wp_check(import->problem, WP_NO_MEMORY);
}

bool wp_read_shape(wp_import *import, json_t *value, bool is_region, wp_arena *arena,
                   wp_shape *shape)
{
    wp_fields fields = {{shape_fields, is_region ? region_fields : NULL}};
    shape_arguments given = {0};
    *shape = (wp_shape){0};
    if (json_is_array(value) && !is_region && !json_is_number(json_array_get(value, 0))) {
        given.polygon.json = value;
    } else if (json_is_object(value) && !wp_fields_read(&fields, &given, value, import->problem)) {
        return false;
    }
    if (!given.polygon.json + !given.rect.json + !given.circle.json != 2 ||
        (given.holes.json && !given.polygon.json)) {
        return wp_import_fail_expected(
            import,
            is_region ? "an object with one of polygon (and its holes), rect and circle"
                      : "a list of points, or an object with one of polygon (and its holes), rect "
                        "and circle",
            value);
    }
    return (given.polygon.json ? read_polygon(import, &given, arena, shape)
                               : read_figure(import, &given, shape)) &&
           read_names(import, &given, is_region, arena, shape);
}

static void write_ring(wp_writer *writer, wp_ring ring)
{
    wp_write_points(writer, &(wp_points){(wp_point *)ring.points, ring.count, ring.count});
}

void wp_write_shape(wp_writer *writer, const wp_shape *shape, const char *terrain)
{
    wp_write(writer, "{");
    if (shape->id) {
        wp_write_string(wp_write_key(writer, "id"), shape->id);
    }
    if (terrain) {
        wp_write_string(wp_write_key(writer, "terrain"), terrain);
    }
    if (shape->kind == WP_SHAPE_POLYGON) {
        write_ring(wp_write_key(writer, "polygon"), shape->rings[0]);
    } else {
        bool is_rect = shape->kind == WP_SHAPE_RECT;
        wp_write_numbers(wp_write_key(writer, is_rect ? "rect" : "circle"), shape->numbers,
                         is_rect ? 4 : 3);
    }
    if (shape->ring_count > 1) {
        wp_write(wp_write_key(writer, "holes"), "[");
        for (size_t i = 1; i < shape->ring_count; i++) {
            wp_write_separator(writer);
            write_ring(writer, shape->rings[i]);
        }
        wp_write(writer, "]");
    }
    wp_write(writer, "}");
}
