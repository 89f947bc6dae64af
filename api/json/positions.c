#include "json/positions.h"

#include "json/shapes.h"

const char *const wp_up_names[] = {NULL, "y", "z", NULL};

bool wp_is_spatial(json_t *value, double coordinates[3])
{
    static const char *const names[] = {"x", "y", "z"};
    bool is_spatial = json_array_size(value) + json_object_size(value) == 3;
    for (size_t i = 0; is_spatial && i < 3; i++) {
        json_t *number =
            json_is_array(value) ? json_array_get(value, i) : json_object_get(value, names[i]);
        is_spatial = json_is_number(number);
        coordinates[i] = json_number_value(number);
    }
    return is_spatial;
}

bool wp_read_spatial(json_t *value, wp_up up, wp_position *position, wp_problem *problem)
{
    double coordinates[3] = {0};
    if (!wp_is_spatial(value, coordinates)) {
        return wp_fail(problem, WP_INVALID,
                       "expected a point of a 3D level, as [x, y, z] with %s up, found %s",
                       wp_up_names[up], wp_json_show(value).text);
    }
    *position = wp_position_from(coordinates, up);
    return wp_check_coordinate(coordinates[0], problem) &&
           wp_check_coordinate(coordinates[1], problem) &&
           wp_check_coordinate(coordinates[2], problem);
}

void wp_write_position(wp_writer *writer, wp_position position, wp_up up)
{
    if (up == WP_FLAT) {
        wp_write_point(writer, position.point);
        return;
    }
    double coordinates[3];
    position.height += 0.0; /* not -0 */
    wp_position_coordinates(position, up, coordinates);
    wp_write_numbers(writer, coordinates, 3);
}

void wp_write_position_or_null(wp_writer *writer, const wp_position *position, wp_up up)
{
    if (position) {
        wp_write_position(writer, *position, up);
    } else {
        wp_write(writer, "null");
    }
}

void wp_write_positions(wp_writer *writer, const wp_positions *points, wp_up up)
{
    if (up == WP_FLAT) {
        wp_write_leading_points(writer, points->items, points->count, sizeof(wp_position));
        return;
    }
    wp_write(writer, "[");
    for (size_t i = 0; i < points->count; i++) {
        wp_write_separator(writer);
        wp_write_position(writer, points->items[i], up);
    }
    wp_write(writer, "]");
}

void wp_write_volume(wp_writer *writer, wp_volume volume, wp_up up)
{
    if (up == WP_FLAT) {
        wp_write_box(writer, volume.box);
        return;
    }
    double coordinates[6];
    wp_position_coordinates((wp_position){volume.box.low, volume.band.low}, up, coordinates);
    wp_position_coordinates((wp_position){volume.box.high, volume.band.high}, up, coordinates + 3);
    wp_write_numbers(writer, coordinates, 6);
}
