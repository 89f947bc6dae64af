#include "maps/points.h"

#include "json/shapes.h"

static void *allocate(const wp_point_reader *reader, json_t *list, size_t size)
{
    void *items = wp_arena_allocate(reader->arena, json_array_size(list), size);
    wp_check_memory(reader->problem, items);
    return items;
}

bool wp_read_query_point(const wp_point_reader *reader, json_t *value, wp_position *position)
{
    *position = (wp_position){0};
    if (wp_filter_is_on_level(reader->filter)) {
        return wp_read_level_point(reader->filter->map, value, position, reader->problem);
    }
    return wp_read_point(value, &position->point, reader->problem) &&
           (!reader->filter->has_whole_points ||
            wp_check_cell(position->point, value, reader->problem));
}

bool wp_read_point_list(const wp_point_reader *reader, const char *name, wp_argument *argument)
{
    if (!wp_is_set(argument)) {
        return true;
    }
    wp_position *points = allocate(reader, argument->json, sizeof *points);
    argument->list = (wp_point_list){points, json_array_size(argument->json)};
    for (size_t i = 0; points && i < argument->list.count; i++) {
        if (!wp_read_query_point(reader, json_array_get(argument->json, i), &points[i])) {
            return wp_fail_within(reader->problem, "%s[%zu]", name, i);
        }
    }
    return points != NULL;
}

static bool read_shape(const wp_point_reader *reader, json_t *value, unsigned forms,
                       wp_shape *shape)
{
    forms |= WP_FORM_POINT | wp_shape_forms_on_level(reader->filter->map->up) |
             (reader->filter->has_whole_points ? WP_FORM_CELLS : 0);
    if (!wp_read_shape(value, forms, reader->arena, shape, NULL, reader->problem)) {
        return false;
    }
    /* A rect of cells starts half a cell before the centre of its first. */
    if (shape->kind == WP_SHAPE_RECT && wp_filter_is_traced(reader->filter) &&
        !reader->filter->space_key.is_in_world) {
        shape->numbers[0] -= 0.5;
        shape->numbers[1] -= 0.5;
    }
    return true;
}

/* On a mesh, only what has an area can be in the way. */
static bool give_area(const wp_point_reader *reader, json_t *value, wp_shape *shape)
{
    if (shape->kind != WP_SHAPE_POINT || !(reader->filter->space_mask & WP_ON_POLYGONS)) {
        return true;
    }
    if (!wp_filter_is_traced(reader->filter)) {
        return wp_fail_expected(reader->problem, "a shape with an area, such as a circle", value);
    }
    wp_frame frame = wp_map_frame(reader->filter->map, reader->filter->space_key.is_in_world);
    wp_cell cell = wp_frame_cell(&frame, (wp_point){shape->numbers[0], shape->numbers[1]});
    wp_point size = frame.cell_size;
    *shape = (wp_shape){
        WP_SHAPE_RECT,
        {frame.origin.x + cell.x * size.x, frame.origin.y + cell.y * size.y, size.x, size.y}};
    return true;
}

static bool read_shapes(const wp_point_reader *reader, json_t *list, unsigned forms,
                        const wp_shape **read, size_t *count)
{
    wp_shape *shapes = list ? allocate(reader, list, sizeof *shapes) : NULL;
    *read = shapes;
    *count = json_array_size(list);
    for (size_t i = 0; shapes && i < *count; i++) {
        json_t *value = json_array_get(list, i);
        if (!read_shape(reader, value, forms, &shapes[i]) ||
            !give_area(reader, value, &shapes[i])) {
            return wp_fail_within(reader->problem, "[%zu]", i);
        }
    }
    return shapes || !list;
}

bool wp_read_query_overlay(const wp_point_reader *reader, const wp_movement_options *options,
                           wp_query_overlay *overlay)
{
    json_t *zones = reader->filter->space_mask & WP_ON_GRID ? options->zones.json : NULL;
    return (read_shapes(reader, options->avoid.json, 0, &overlay->avoid, &overlay->avoid_count) ||
            wp_fail_within(reader->problem, "avoid")) &&
           (read_shapes(reader, zones, WP_FORM_ZONE, &overlay->zones, &overlay->zone_count) ||
            wp_fail_within(reader->problem, "zones"));
}

static bool read_terrain(const wp_point_reader *reader, json_t *value, wp_target *target)
{
    json_t *name = json_object_get(value, "terrain");
    *target = (wp_target){.is_terrain = true};
    if (!json_is_string(name) || json_object_size(value) > 1) {
        return wp_fail_expected(reader->problem, "either a shape or {\"terrain\": name}", value);
    }
    if (!wp_map_has_ground(reader->filter->map)) {
        return wp_fail(reader->problem, WP_UNSUPPORTED,
                       "a graph has no terrains: give points or shapes");
    }
    return wp_find_terrain(reader->filter->map->terrains, json_string_value(name),
                           &target->shape.terrain, reader->problem) ||
           wp_fail_within(reader->problem, "terrain");
}

bool wp_read_targets(const wp_point_reader *reader, wp_argument *argument)
{
    if (!wp_is_set(argument)) {
        return true;
    }
    json_t *list = argument->json;
    size_t count = json_array_size(list);
    wp_target *targets = allocate(reader, list, sizeof *targets);
    argument->targets = (wp_target_list){targets, count};
    if (count == 0) {
        wp_fail_expected(reader->problem, "at least one target", list);
        return wp_fail_within(reader->problem, "targets");
    }
    for (size_t i = 0; targets && i < count; i++) {
        json_t *value = json_array_get(list, i);
        targets[i] = (wp_target){0};
        bool is_read = json_object_get(value, "terrain")
                           ? read_terrain(reader, value, &targets[i])
                           : read_shape(reader, value, 0, &targets[i].shape);
        if (!is_read) {
            return wp_fail_within(reader->problem, "targets[%zu]", i);
        }
    }
    return targets != NULL;
}
