#include "json/shapes.h"

#include "json/positions.h"

typedef struct shape_arguments {
    wp_argument polygon, holes, rect, circle, point, x, y, id, terrain, units, extra_cost, stop;
    wp_argument from, to, cost, directed, z, heights, opens;
} shape_arguments;

#define FIELD(member, kind) WP_FIELD(shape_arguments, member, kind)

static const wp_field area_fields[] = {{FIELD(polygon, WP_LIST)}, {FIELD(holes, WP_LIST)},
                                       {FIELD(rect, WP_LIST)},    {FIELD(circle, WP_LIST)},
                                       {FIELD(heights, WP_LIST)}, {0}};
static const wp_field point_fields[] = {{FIELD(point, WP_POINT), .takes_height = true},
                                        {FIELD(x, WP_ANY)},
                                        {FIELD(y, WP_ANY)},
                                        {FIELD(z, WP_ANY)},
                                        {0}};
static const wp_field id_fields[] = {{FIELD(id, WP_STRING)}, {0}};
static const wp_field terrain_fields[] = {{FIELD(terrain, WP_STRING)}, {0}};
static const wp_field region_fields[] = {{FIELD(terrain, WP_STRING)}, {FIELD(opens, WP_FLAG)}, {0}};

static const wp_field units_fields[] = {{FIELD(units, WP_CHOICE), WP_ONE_OF("cells", "world")},
                                        {0}};
static const wp_field zone_fields[] = {
    {FIELD(extra_cost, WP_NUMBER), .most = 1e100}, {FIELD(stop, WP_FLAG)}, {0}};
static const wp_field link_fields[] = {
    {FIELD(from, WP_POINT), .takes_height = true, .required = true,
     .help = "It is where the link starts."},
    {FIELD(to, WP_POINT), .takes_height = true, .required = true,
     .help = "It is where the link leads."},
    {FIELD(cost, WP_NUMBER), .most = 1e100},
    {FIELD(directed, WP_FLAG)},
    {0},
};

static const struct {
    const char *name;
    size_t count;
    const char *expected;
} figures[] = {
    [WP_SHAPE_RECT] = {"rect", 4, "[x, y, width, height], with no size below 0"},
    [WP_SHAPE_CIRCLE] = {"circle", 3, "[x, y, radius], with no radius below 0"},
    [WP_SHAPE_POINT] = {"point", 2},
};

bool wp_check_coordinate(double value, wp_problem *problem)
{
    return fabs(value) <= 1e100 ||
           wp_fail(problem, WP_INVALID, "expected a number within 1e100 of 0, found %g", value);
}

bool wp_read_position(json_t *value, wp_point *point, wp_problem *problem)
{
    return wp_read_point(value, point, problem) && wp_check_coordinate(point->x, problem) &&
           wp_check_coordinate(point->y, problem);
}

bool wp_read_coordinates(json_t *list, size_t count, const char *expected, double *numbers,
                         wp_problem *problem)
{
    for (size_t i = 0; i < count; i++) {
        json_t *number = json_array_get(list, i);
        if (json_array_size(list) != count || !json_is_number(number)) {
            return wp_fail_expected(problem, expected, list);
        }
        numbers[i] = json_number_value(number);
        if (!wp_check_coordinate(numbers[i], problem)) {
            return false;
        }
    }
    return true;
}

bool wp_check_whole(const double *numbers, size_t count, json_t *value, wp_problem *problem)
{
    for (size_t i = 0; i < count; i++) {
        if (numbers[i] != floor(numbers[i])) {
            return wp_fail(problem, WP_INVALID,
                           "expected %s, in whole numbers, found %s: fractions are for units=world",
                           count > 2 ? "cells" : "a cell", wp_json_show(value).text);
        }
    }
    return true;
}

static bool read_ring(json_t *list, wp_arena *arena, wp_ring *ring, wp_problem *problem)
{
    if (!json_is_array(list)) {
        return wp_fail_expected(problem, "a list of points", list);
    }
    wp_point *points = wp_arena_allocate(arena, json_array_size(list), sizeof *points);
    if (!points) {
        return wp_check(problem, WP_NO_MEMORY);
    }
    *ring = (wp_ring){points, json_array_size(list)};
    for (size_t i = 0; i < ring->count; i++) {
        if (!wp_read_position(json_array_get(list, i), &points[i], problem)) {
            return wp_fail_within(problem, "[%zu]", i);
        }
    }
    return true;
}

static bool read_polygon(const shape_arguments *given, wp_arena *arena, wp_shape *shape,
                         wp_problem *problem)
{
    shape->kind = WP_SHAPE_POLYGON;
    shape->ring_count = 1 + json_array_size(given->holes.json);
    wp_ring *rings = wp_arena_allocate(arena, shape->ring_count, sizeof *rings);
    shape->rings = rings;
    if (!rings) {
        return wp_check(problem, WP_NO_MEMORY);
    }
    if (!read_ring(given->polygon.json, arena, &rings[0], problem)) {
        return given->polygon.origin == WP_GIVEN && wp_fail_within(problem, "polygon");
    }
    for (size_t i = 1; i < shape->ring_count; i++) {
        if (!read_ring(json_array_get(given->holes.json, i - 1), arena, &rings[i], problem)) {
            return wp_fail_within(problem, "holes[%zu]", i - 1);
        }
    }
    return true;
}

static bool read_rect_or_circle(const shape_arguments *given, unsigned forms, wp_shape *shape,
                                wp_problem *problem)
{
    shape->kind = given->rect.json ? WP_SHAPE_RECT : WP_SHAPE_CIRCLE;
    json_t *list = given->rect.json ? given->rect.json : given->circle.json;
    const char *expected = figures[shape->kind].expected;
    double *numbers = shape->numbers;
    bool is_whole = given->rect.json && (forms & WP_FORM_CELLS);
    return (wp_read_coordinates(list, figures[shape->kind].count, expected, numbers, problem) &&
            ((numbers[2] >= 0 && numbers[3] >= 0) || wp_fail_expected(problem, expected, list)) &&
            (!is_whole || wp_check_whole(numbers, 4, list, problem))) ||
           wp_fail_within(problem, "%s", figures[shape->kind].name);
}

static wp_up up_of(unsigned forms)
{
    return (wp_up)(forms / WP_FORM_Y_UP);
}

static bool read_heights(const shape_arguments *given, unsigned forms, wp_shape *shape,
                         wp_problem *problem)
{
    const char *expected = "[low, high], in that order";
    json_t *list = given->heights.json;
    if (list && (up_of(forms) == WP_FLAT || shape->kind == WP_SHAPE_POINT)) {
        return wp_fail_field(problem, "heights", WP_UNSUPPORTED,
                             "heights has no meaning but for an area of a 3D level: leave it out");
    }
    shape->has_heights |= list != NULL;
    return !list ||
           (wp_read_coordinates(list, 2, expected, shape->heights, problem) &&
            (shape->heights[0] <= shape->heights[1] ||
             wp_fail_expected(problem, expected, list))) ||
           wp_fail_within(problem, "heights");
}

static bool read_point(const shape_arguments *given, json_t *value, unsigned forms, wp_shape *shape,
                       wp_problem *problem)
{
    if (up_of(forms) != WP_FLAT) {
        wp_position position = {0};
        bool ok = wp_read_spatial(given->point.json ? given->point.json : value, up_of(forms),
                                  &position, problem);
        *shape = wp_point_shape(position);
        return ok;
    }
    wp_point point = {json_number_value(given->x.json), json_number_value(given->y.json)};
    if (given->point.json
            ? !wp_read_point(given->point.json, &point, problem)
            : !json_is_number(given->x.json) || !json_is_number(given->y.json) || given->z.json) {
        return wp_fail_expected(problem, "a point, as [x, y] or {\"x\": x, \"y\": y}", value);
    }
    *shape = (wp_shape){.kind = WP_SHAPE_POINT, .numbers = {point.x, point.y}};
    return wp_check_coordinate(point.x, problem) && wp_check_coordinate(point.y, problem) &&
           (!(forms & WP_FORM_CELLS) || wp_check_whole(shape->numbers, 2, value, problem));
}

static bool read_members(json_t *value, unsigned forms, shape_arguments *given, wp_problem *problem)
{
    if (json_is_array(value)) {
        bool is_point = json_is_number(json_array_get(value, 0));
        given->point.json = is_point && (forms & WP_FORM_POINT) ? value : NULL;
        given->polygon.json = !is_point && (forms & WP_FORM_LIST) ? value : NULL;
        return true;
    }
    wp_fields fields = {{area_fields}};
    size_t count = 1;
    const wp_field *with_terrain = forms & WP_FORM_OPENS ? region_fields : terrain_fields;
    const wp_field *optional[] = {
        forms & WP_FORM_POINT ? point_fields : NULL, forms & WP_FORM_ID ? id_fields : NULL,
        forms & WP_FORM_TERRAIN ? with_terrain : NULL, forms & WP_FORM_UNITS ? units_fields : NULL,
        forms & WP_FORM_ZONE ? zone_fields : NULL};
    for (size_t i = 0; i < WP_COUNT(optional); i++) {
        fields.tables[count] = optional[i];
        count += optional[i] != NULL;
    }
    return !json_is_object(value) || wp_fields_read(&fields, given, value, problem);
}

static bool refuse_form(json_t *value, unsigned forms, wp_problem *problem)
{
    return wp_fail(problem, WP_INVALID,
                   "expected %s%san object with one of polygon (and its holes), rect and circle, "
                   "found %s",
                   forms & WP_FORM_POINT ? "a point, or " : "",
                   forms & WP_FORM_LIST ? "a list of points, or " : "", wp_json_show(value).text);
}

/* The forms, with WP_FORM_CELLS set by the shape's `units` if it has that field. */
static unsigned apply_units(const shape_arguments *given, unsigned forms)
{
    if (!given->units.json) {
        return forms;
    }
    return given->units.choice == 0 ? forms | WP_FORM_CELLS : forms & ~(unsigned)WP_FORM_CELLS;
}

static bool read_attributes(const shape_arguments *given, unsigned forms, wp_shape *shape,
                            const char **terrain, wp_problem *problem)
{
    shape->is_in_world = (forms & WP_FORM_UNITS) && !(forms & WP_FORM_CELLS);
    shape->id = given->id.json ? given->id.string : NULL;
    if (shape->id && (shape->id[0] == '\0' || strlen(shape->id) > WP_MAX_NAME_BYTES)) {
        wp_fail_expected(problem, "an id of 1 to 128 bytes", given->id.json);
        return wp_fail_within(problem, "id");
    }
    if (terrain) {
        *terrain = given->terrain.json ? given->terrain.string : NULL;
    }
    return true;
}

static bool read_opens(const shape_arguments *given, unsigned forms, wp_shape *shape,
                       wp_problem *problem)
{
    bool is_grid_region = (forms & WP_FORM_OPENS) && (forms & WP_FORM_UNITS) && given->terrain.json;
    if (!is_grid_region) {
        return wp_check_unused("opens", &given->opens,
                               "but for a grid's region, which has a terrain: leave it out. An "
                               "obstacle is opened by removing it",
                               problem);
    }
    bool opens = given->opens.json ? given->opens.flag : wp_opens_by_default(given->terrain.string);
    shape->spares_walls = !opens;
    return true;
}

bool wp_read_shape(json_t *value, unsigned forms, wp_arena *arena, wp_shape *shape,
                   const char **terrain, wp_problem *problem)
{
    shape_arguments given = {0};
    *shape = (wp_shape){0};
    if (!read_members(value, forms, &given, problem)) {
        return false;
    }
    forms = apply_units(&given, forms);
    bool has_members = given.x.json || given.y.json || given.z.json;
    bool is_point = given.point.json || has_members;
    int kind_count = (given.polygon.json != NULL) + (given.rect.json != NULL) +
                     (given.circle.json != NULL) + (given.point.json != NULL) + has_members;
    if (kind_count != 1 || (given.holes.json && !given.polygon.json)) {
        return refuse_form(value, forms, problem);
    }
    bool is_read = false;
    if (given.polygon.json) {
        is_read = read_polygon(&given, arena, shape, problem);
    } else if (is_point) {
        is_read = read_point(&given, value, forms, shape, problem);
    } else {
        is_read = read_rect_or_circle(&given, forms, shape, problem);
    }
    if (!is_read) {
        return false;
    }
    shape->cost = given.extra_cost.number;
    shape->stops = given.stop.flag;
    if ((forms & WP_FORM_ZONE) && !given.extra_cost.json && !given.stop.json) {
        return wp_fail_expected(problem, "a shape with \"extra_cost\" or \"stop\"", value);
    }
    return read_heights(&given, forms, shape, problem) &&
           read_opens(&given, forms, shape, problem) &&
           read_attributes(&given, forms, shape, terrain, problem);
}

static bool read_end(json_t *value, unsigned forms, wp_position *end, wp_problem *problem)
{
    return up_of(forms) != WP_FLAT
               ? wp_read_spatial(value, up_of(forms), end, problem)
               : wp_read_position(value, &end->point, problem) &&
                     (!(forms & WP_FORM_CELLS) || wp_check_cell(end->point, value, problem));
}

bool wp_read_link(json_t *value, unsigned forms, wp_arena *arena, wp_shape *link,
                  const char **terrain, wp_problem *problem)
{
    wp_fields fields = {
        {link_fields, id_fields, terrain_fields, forms & WP_FORM_UNITS ? units_fields : NULL}};
    shape_arguments given = {0};
    wp_point *ends = wp_arena_allocate(arena, 2, sizeof *ends);
    wp_ring *ring = wp_arena_allocate(arena, 1, sizeof *ring);
    if (!ends || !ring) {
        return wp_check(problem, WP_NO_MEMORY);
    }
    if (!wp_fields_read(&fields, &given, value, problem) ||
        !wp_fields_complete(&fields, &given, problem)) {
        return false;
    }
    forms = apply_units(&given, forms);
    wp_position read[2] = {0};
    for (size_t i = 0; i < 2; i++) {
        if (!read_end(i == 0 ? given.from.json : given.to.json, forms, &read[i], problem)) {
            return wp_fail_within(problem, i == 0 ? "from" : "to");
        }
        ends[i] = read[i].point;
    }
    *ring = (wp_ring){ends, 2};
    *link = (wp_shape){.kind = WP_SHAPE_POLYGON,
                       .rings = ring,
                       .ring_count = 1,
                       .terrain = WP_NO_TERRAIN,
                       .cost = given.cost.json ? given.cost.number + 0.0 /* not -0 */ : NAN,
                       .is_directed = given.directed.flag,
                       .has_heights = up_of(forms) != WP_FLAT,
                       .heights = {read[0].height, read[1].height}};
    return read_attributes(&given, forms, link, terrain, problem);
}

static void write_ring(wp_writer *writer, wp_ring ring)
{
    wp_write_points(writer, &(wp_points){(wp_point *)ring.points, ring.count, ring.count});
}

static void begin_shape(wp_writer *writer, const wp_shape *shape, const char *terrain)
{
    wp_write(writer, "{");
    if (shape->id) {
        wp_write_string(wp_write_key(writer, "id"), shape->id);
    }
    if (terrain) {
        wp_write_string(wp_write_key(writer, "terrain"), terrain);
    }
    if (shape->is_in_world) {
        wp_write_string(wp_write_key(writer, "units"), "world");
    }
}

void wp_write_link(wp_writer *writer, const wp_shape *link, const char *terrain, wp_up up)
{
    begin_shape(writer, link, terrain);
    const wp_point *ends = link->rings[0].points;
    wp_write_position(wp_write_key(writer, "from"), wp_position_at(ends, link->heights, 0), up);
    wp_write_position(wp_write_key(writer, "to"), wp_position_at(ends, link->heights, 1), up);
    if (!isnan(link->cost)) {
        wp_write_number(wp_write_key(writer, "cost"), link->cost);
    }
    wp_write_flag(wp_write_key(writer, "directed"), link->is_directed);
    wp_write(writer, "}");
}

static void end_shape(wp_writer *writer, const wp_shape *shape)
{
    if (shape->kind == WP_SHAPE_POLYGON) {
        write_ring(wp_write_key(writer, "polygon"), shape->rings[0]);
    } else {
        wp_write_numbers(wp_write_key(writer, figures[shape->kind].name), shape->numbers,
                         figures[shape->kind].count);
    }
    if (shape->has_heights) {
        wp_write_numbers(wp_write_key(writer, "heights"), shape->heights, 2);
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

void wp_write_shape(wp_writer *writer, const wp_shape *shape, const char *terrain)
{
    begin_shape(writer, shape, terrain);
    end_shape(writer, shape);
}

void wp_write_grid_region(wp_writer *writer, const wp_shape *region, const char *terrain)
{
    begin_shape(writer, region, terrain);
    bool opens = !region->spares_walls;
    if (opens != wp_opens_by_default(terrain)) {
        wp_write_flag(wp_write_key(writer, "opens"), opens);
    }
    end_shape(writer, region);
}
