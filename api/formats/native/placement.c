#include "formats/native/placement.h"

#include "json/shapes.h"

/* A single number for hexes is the distance between neighbours, and makes them regular. */
static bool read_cell_size(json_t *value, wp_frame *frame, wp_problem *problem)
{
    size_t count = json_array_size(value);
    wp_point size = {json_number_value(count > 0 ? json_array_get(value, 0) : value), 0};
    size.y = count == 2 ? json_number_value(json_array_get(value, 1)) : size.x;
    if (count > 2 || !(wp_min(size.x, size.y) >= 1e-50 && wp_max(size.x, size.y) <= 1e50) ||
        wp_max(size.x / size.y, size.y / size.x) > 1000) {
        return wp_fail_expected(problem,
                                "a number from 1e-50 to 1e50, or [width, height] with neither over "
                                "1000 times the other",
                                value);
    }
    if (count < 2 && frame->topology != WP_SQUARES) {
        double pitch_squared = wp_pitch_squared(frame->topology);
        double along = size.x / sqrt(0.25 + pitch_squared);
        double across = along * sqrt(pitch_squared);
        size = wp_has_hex_columns(frame->topology) ? (wp_point){across, along}
                                                   : (wp_point){along, across};
    }
    frame->cell_size = size;
    return true;
}

static bool refuse_off_grid(wp_import *import)
{
    const wp_upload_request *given = import->options;
    const char *name = NULL;
    if (given->origin.json) {
        name = "origin";
    } else if (given->cell_size.json) {
        name = "cell_size";
    } else if (given->topology.json) {
        name = "topology";
    }
    return !name || wp_fail_field(import->problem, name, WP_UNSUPPORTED,
                                  "%s has no meaning %s: leave it out", name,
                                  given->fork.json ? "in a fork" : "on a map with no cells");
}

bool wp_read_placement(wp_import *import)
{
    const wp_upload_request *given = import->options;
    wp_problem *problem = import->problem;
    wp_frame *frame = &import->description.frame;
    if (import->description.kind != WP_MAP_GRID || given->fork.json) {
        return refuse_off_grid(import);
    }
    frame->topology = given->topology.json ? (wp_topology)given->topology.choice : frame->topology;
    frame->origin = given->origin.json ? given->origin.point : frame->origin;
    frame->cell_size = frame->cell_size.x > 0 ? frame->cell_size : (wp_point){1, 1};
    if (given->cell_size.json && !read_cell_size(given->cell_size.json, frame, problem)) {
        return wp_fail_within(problem, "cell_size");
    }
    double reach = wp_max(fabs(frame->origin.x) / frame->cell_size.x,
                          fabs(frame->origin.y) / frame->cell_size.y);
    return reach <= 1e9 ||
           wp_fail_field(problem, "origin", WP_INVALID,
                         "the origin is over 1e9 cells from 0, too far to tell cells apart");
}

void wp_write_placement(wp_writer *writer, const wp_frame *frame)
{
    if (frame->topology != WP_SQUARES) {
        wp_write_string(wp_write_key(writer, "topology"), wp_topology_names[frame->topology]);
    }
    if (!wp_points_equal(frame->origin, (wp_point){0, 0})) {
        wp_write_point(wp_write_key(writer, "origin"), frame->origin);
    }
    if (wp_points_equal(frame->cell_size, (wp_point){1, 1})) {
        return;
    }
    if (frame->cell_size.x == frame->cell_size.y && frame->topology == WP_SQUARES) {
        wp_write_number(wp_write_key(writer, "cell_size"), frame->cell_size.x);
    } else {
        wp_write_point(wp_write_key(writer, "cell_size"), frame->cell_size);
    }
}
