/* Native JSON: an object whose fields say what kind of map it is. */
#include "formats/encoding.h"
#include "formats/grid_reader.h"
#include "wire/number.h"

static bool recognises(wp_text content)
{
    wp_text text = wp_trim_start(content);
    return text.length > 0 && (text.bytes[0] == '{' || text.bytes[0] == '[');
}

static wp_text text_of(json_t *string)
{
    return (wp_text){json_string_value(string), json_string_length(string)};
}

/* A wrong value inside a map makes the map invalid, not the request. */
static bool fail_expected(wp_problem *problem, const char *expected, json_t *value)
{
    wp_fail_expected(problem, expected, value);
    problem->code = WP_INVALID_MAP;
    return false;
}

static bool read_rows(wp_import *import, json_t *rows)
{
    size_t y = 0;
    json_t *row = NULL;
    json_array_foreach (rows, y, row) {
        if (!json_is_string(row)) {
            fail_expected(import->problem, "a string (rows of numbers go in \"cells\")", row);
            return wp_fail_within(import->problem, "rows[%zu]", y);
        }
    }
    wp_grid_reader reader;
    size_t width = wp_count_characters(text_of(json_array_get(rows, 0)));
    if (!wp_grid_reader_start(&reader, import, width, json_array_size(rows), "", "")) {
        return import->problem->field[0] == '\0' && wp_fail_within(import->problem, "rows");
    }
    json_array_foreach (rows, y, row) {
        if (!wp_grid_reader_add_row(&reader, text_of(row))) {
            return wp_fail_within(import->problem, "rows[%zu]", y);
        }
    }
    return true;
}

/* A number is the terrain of that name, and a boolean that of 0 or 1. */
static bool read_cell(wp_grid_reader *reader, json_t *cell)
{
    if (json_is_string(cell)) {
        return wp_grid_reader_add_cell(reader, json_string_value(cell));
    }
    if (!json_is_number(cell) && !json_is_boolean(cell)) {
        return fail_expected(reader->import->problem, "a number, a boolean or a terrain's name",
                             cell);
    }
    char name[WP_NUMBER_BYTES + 1];
    *wp_print_number(name, json_is_true(cell) ? 1 : json_number_value(cell)) = '\0';
    return wp_grid_reader_add_cell(reader, name);
}

static bool read_cells(wp_import *import, json_t *rows)
{
    size_t y = 0;
    json_t *row = NULL;
    json_array_foreach (rows, y, row) {
        if (!json_is_array(row)) {
            fail_expected(import->problem, "a list of cells (strings go in \"rows\")", row);
            return wp_fail_within(import->problem, "cells[%zu]", y);
        }
    }
    wp_grid_reader reader;
    size_t width = json_array_size(json_array_get(rows, 0));
    if (!wp_grid_reader_start(&reader, import, width, json_array_size(rows), "0", "1")) {
        return import->problem->field[0] == '\0' && wp_fail_within(import->problem, "cells");
    }
    json_array_foreach (rows, y, row) {
        if (!wp_grid_reader_check_width(&reader, json_array_size(row))) {
            return wp_fail_within(import->problem, "cells[%zu]", y);
        }
        for (size_t x = 0; x < width; x++) {
            if (!read_cell(&reader, json_array_get(row, x))) {
                return wp_fail_within(import->problem, "cells[%zu][%zu]", y, x);
            }
        }
    }
    return true;
}

static bool read_native(wp_import *import)
{
    static const wp_fields fields = {{wp_native_fields, wp_upload_fields, wp_movement_fields}};
    wp_arguments *options = import->options;
    json_t *object = wp_json_parse(import->arena, import->content, import->limits->max_json_bytes,
                                   import->problem);
    if (object && !json_is_object(object)) {
        return fail_expected(import->problem, "an object such as {\"rows\": [\"..#\"]}", object);
    }
    if (!object || !wp_fields_read(&fields, options, object, import->problem)) {
        return false;
    }
    if (!options->rows.json == !options->cells.json) {
        return wp_fail(import->problem, WP_INVALID_MAP,
                       "expected either \"rows\" or \"cells\", found %s",
                       options->rows.json ? "both" : "neither");
    }
    return options->rows.json ? read_rows(import, options->rows.json)
                              : read_cells(import, options->cells.json);
}

const wp_format wp_native_format = {".json", recognises, read_native};
