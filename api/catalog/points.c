#include "catalog/points.h"

#include "json/shapes.h"

static void *allocate(const wp_point_reader *reader, json_t *list, size_t size)
{
    void *items = wp_arena_allocate(reader->arena, json_array_size(list), size);
    wp_check_memory(reader->problem, items);
    return items;
}

bool wp_allocate_point_list(const wp_point_reader *reader, size_t count, wp_point_list *places)
{
    *places = (wp_point_list){wp_arena_allocate(reader->arena, count, sizeof(wp_position)), count};
    return places->points || wp_check(reader->problem, WP_NO_MEMORY);
}

static bool read_place(const wp_point_reader *reader, json_t *value, wp_position *place)
{
    if (reader->map->up != WP_FLAT) {
        return wp_read_level_point(reader->map, value, place, reader->problem);
    }
    return wp_read_point(value, &place->point, reader->problem) &&
           (!reader->agent->has_whole_points ||
            wp_check_cell(place->point, value, reader->problem));
}

bool wp_read_point_list(const wp_point_reader *reader, const char *name, json_t *list,
                        wp_point_list *places)
{
    *places = (wp_point_list){0};
    if (list && !wp_allocate_point_list(reader, json_array_size(list), places)) {
        return false;
    }
    for (size_t i = 0; i < places->count; i++) {
        wp_position place = {0};
        if (!read_place(reader, json_array_get(list, i), &place)) {
            return wp_fail_within(reader->problem, "%s[%zu]", name, i);
        }
        places->points[i] = place;
    }
    return true;
}

static bool is_traced(const wp_point_reader *reader)
{
    return reader->map->kind == WP_MAP_GRID && (reader->agent->setting & WP_ON_POLYGONS);
}

static bool read_shape(const wp_point_reader *reader, json_t *value, unsigned forms,
                       wp_shape *shape)
{
    forms |= WP_FORM_POINT | wp_shape_forms_on_level(reader->map->up) |
             (reader->agent->has_whole_points ? WP_FORM_CELLS : 0);
    if (!wp_read_shape(value, forms, reader->arena, shape, NULL, reader->problem)) {
        return false;
    }
    /* A rect of cells starts half a cell before the centre of its first. */
    if (shape->kind == WP_SHAPE_RECT && is_traced(reader) &&
        !reader->agent->space_key.is_in_world) {
        shape->numbers[0] -= 0.5;
        shape->numbers[1] -= 0.5;
    }
    return true;
}

/* On a mesh, only what has an area can be in the way. */
static bool give_area(const wp_point_reader *reader, json_t *value, wp_shape *shape)
{
    if (shape->kind != WP_SHAPE_POINT || !(reader->agent->setting & WP_ON_POLYGONS)) {
        return true;
    }
    if (!is_traced(reader)) {
        return wp_fail_expected(reader->problem, "a shape with an area, such as a circle", value);
    }
    wp_frame frame = wp_map_frame(reader->map, reader->agent->space_key.is_in_world);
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

bool wp_read_query_overlay(const wp_point_reader *reader, const wp_movement_options *arguments,
                           wp_query_overlay *overlay)
{
    json_t *zones = reader->agent->setting & WP_ON_GRID ? arguments->zones.json : NULL;
    return (read_shapes(reader, arguments->avoid.json, 0, &overlay->avoid, &overlay->avoid_count) ||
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
    if (reader->map->kind == WP_MAP_GRAPH) {
        return wp_fail(reader->problem, WP_UNSUPPORTED,
                       "a graph has no terrains: give points or shapes");
    }
    return wp_find_terrain(reader->map->terrains, json_string_value(name), &target->shape.terrain,
                           reader->problem) ||
           wp_fail_within(reader->problem, "terrain");
}

bool wp_read_targets(const wp_point_reader *reader, json_t *list, wp_goals_plan *plan)
{
    wp_target *targets = allocate(reader, list, sizeof *targets);
    plan->targets = targets;
    plan->count = json_array_size(list);
    if (plan->count == 0) {
        wp_fail_expected(reader->problem, "at least one target", list);
        return wp_fail_within(reader->problem, "targets");
    }
    for (size_t i = 0; targets && i < plan->count; i++) {
        json_t *value = json_array_get(list, i);
        targets[i] = (wp_target){0};
        if (json_object_get(value, "terrain") ? !read_terrain(reader, value, &targets[i])
                                              : !read_shape(reader, value, 0, &targets[i].shape)) {
            return wp_fail_within(reader->problem, "targets[%zu]", i);
        }
    }
    return targets != NULL;
}
