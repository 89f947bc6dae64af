#include "formats/tiled/objects.h"

#include <stdlib.h>

#define FARTHEST 1e10

static const struct {
    const char *name;
    wp_tiled_form form;
} forms[] = {{"ellipse", WP_TILED_ELLIPSE}, {"capsule", WP_TILED_CAPSULE},
             {"polygon", WP_TILED_POLYGON}, {"polyline", WP_TILED_POLYLINE},
             {"point", WP_TILED_MARKER},    {"text", WP_TILED_MARKER}};

/* "x,y x,y" */
static bool parse_points(wp_tiled *map, wp_part part, wp_ring *ring)
{
    const char *text = wp_part_text(part, "points", "");
    size_t count = 0;
    for (const char *at = text; *at != '\0'; at++) {
        count += *at == ',';
    }
    wp_point *points = wp_tiled_allocate(map, count, sizeof *points);
    bool ok = points != NULL;
    for (size_t i = 0; ok && i < 2 * count; i++) {
        char *end = NULL;
        double number = strtod(text, &end);
        *(i % 2 == 0 ? &points[i / 2].x : &points[i / 2].y) = number;
        const char *next = end + strspn(end, " ");
        ok = end > text && fabs(number) <= FARTHEST && (*next == ',') == (i % 2 == 0);
        text = ok ? next + (*next == ',') : text;
    }
    *ring = (wp_ring){points, count};
    return (ok && *text == '\0') ||
           wp_part_fail(part, map->problem, "expected points such as \"0,0 8,4\", found \"%.40s\"",
                        text);
}

static bool read_points(wp_tiled *map, wp_part part, wp_ring *ring)
{
    if (part.xml) {
        return parse_points(map, part, ring);
    }
    *ring = (wp_ring){.count = json_array_size(part.json)};
    wp_point *points = wp_tiled_allocate(map, ring->count, sizeof *points);
    for (size_t i = 0; points && i < ring->count; i++) {
        wp_part point = {.json = json_array_get(part.json, i)};
        points[i] = wp_part_point(point, "x", "y", (wp_point){0, 0}, map->problem);
    }
    ring->points = points;
    return wp_tiled_is_ok(map);
}

bool wp_tiled_read_object(wp_tiled *map, wp_part part, wp_tiled_object *object)
{
    wp_problem *problem = map->problem;
    object->name = wp_part_text(part, "name", object->name ? object->name : "");
    object->id = wp_part_integer(part, "id", 0, INT32_MAX, 0, problem);
    object->at = wp_part_point(part, "x", "y", (wp_point){0, 0}, problem);
    object->size = wp_part_point(part, "width", "height", object->size, problem);
    object->degrees = wp_part_number(part, "rotation", object->degrees, problem);
    /* Some exporters write a flipped id as a signed number. */
    object->picture.gid =
        (uint32_t)wp_part_integer(part, "gid", INT32_MIN, UINT32_MAX, object->picture.gid, problem);
    wp_tiled_read_traits(map, wp_tiled_properties_of(part), &object->traits);
    for (size_t i = 0; i < WP_COUNT(forms); i++) {
        wp_part form = wp_part_child(part, forms[i].name);
        if (wp_part_exists(form)) {
            object->form = forms[i].form;
            bool has_points = object->form == WP_TILED_POLYGON || object->form == WP_TILED_POLYLINE;
            return wp_tiled_is_ok(map) && (!has_points || read_points(map, form, &object->points));
        }
    }
    return wp_tiled_is_ok(map);
}

bool wp_tiled_is_shape(const wp_tiled_object *object)
{
    switch (object->form) {
    case WP_TILED_POLYGON:
        return object->points.count >= 3;
    case WP_TILED_POLYLINE:
        return object->points.count >= 2;
    case WP_TILED_MARKER:
        return false;
    default:
        return object->size.x != 0 && object->size.y != 0;
    }
}
