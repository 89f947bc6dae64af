#include "json/fields.h"

#include <math.h>
#include <stdio.h>

#include "json/positions.h"
#include "json/suggest.h"

/* Prices within these can be summed and compared without overflow. */
#define LEAST_PRICE 1e-100
#define MOST_PRICE 1e100

const wp_field *wp_fields_find(const wp_fields *fields, const char *name)
{
    WP_FIELDS_EACH (field, fields) {
        if (field->name[0] == name[0] && strcmp(field->name, name) == 0) {
            return field;
        }
    }
    return NULL;
}

wp_argument *wp_fields_argument(const wp_fields *fields, void *arguments, const char *name)
{
    const wp_field *field = wp_fields_find(fields, name);
    return field ? wp_field_argument(field, arguments) : NULL;
}

bool wp_fields_refuse(const wp_fields *fields, const char *name, wp_problem *problem)
{
    wp_nearest_name nearest = {.typed = name};
    WP_FIELDS_EACH (field, fields) {
        wp_nearest_name_offer(&nearest, field->name);
    }
    if (!nearest.best) {
        return wp_fail_field(problem, name, WP_UNKNOWN_FIELD,
                             "unknown field \"%.80s\": this route takes none", name);
    }
    return wp_fail_field(problem, name, WP_UNKNOWN_FIELD,
                         "unknown field \"%.80s\"; the nearest valid one is \"%s\"", name,
                         nearest.best);
}

bool wp_fail_expected(wp_problem *problem, const char *expected, json_t *value)
{
    return wp_fail(problem, WP_INVALID, "expected %s, found %s", expected,
                   wp_json_show(value).text);
}

bool wp_read_point(json_t *value, wp_point *point, wp_problem *problem)
{
    bool is_list = json_is_array(value);
    json_t *x = is_list ? json_array_get(value, 0) : json_object_get(value, "x");
    json_t *y = is_list ? json_array_get(value, 1) : json_object_get(value, "y");
    if (!json_is_number(x) || !json_is_number(y) ||
        json_array_size(value) + json_object_size(value) != 2) {
        return wp_fail_expected(problem, "a point, as [x, y] or {\"x\": x, \"y\": y}", value);
    }
    *point = (wp_point){json_number_value(x), json_number_value(y)};
    return true;
}

static bool read_any_point(const wp_field *field, wp_argument *argument, wp_problem *problem)
{
    double coordinates[3];
    json_t *value = argument->json;
    if (field->takes_height && json_array_size(value) != 2 && wp_is_spatial(value, coordinates)) {
        argument->choice = WP_SPATIAL;
        return true;
    }
    return wp_read_point(value, &argument->point, problem);
}

static bool check_points(const wp_field *field, json_t *list, wp_problem *problem)
{
    if (!json_is_array(list)) {
        return wp_fail_expected(problem, "a list of points", list);
    }
    size_t index = 0;
    json_t *value = NULL;
    json_array_foreach (list, index, value) {
        if (!read_any_point(field, &(wp_argument){.json = value}, problem)) {
            return wp_fail_within(problem, "[%zu]", index);
        }
    }
    return true;
}

static bool read_number(const wp_field *field, wp_argument *argument, wp_problem *problem)
{
    double number = argument->number = json_number_value(argument->json);
    bool whole = field->type == WP_INTEGER;
    if (json_is_number(argument->json) && number >= field->least &&
        (!field->is_above_least || number > field->least) &&
        (field->most == 0 || number <= field->most) &&
        (!whole || (number == floor(number) && number < 0x1p53))) {
        return true;
    }
    char expected[80];
    const char *kind = whole ? "whole number" : "number";
    if (field->most != 0 || (whole && number >= 0x1p53)) {
        snprintf(expected, sizeof expected, "a %s from %.16g to %.16g", kind, field->least,
                 field->most != 0 ? field->most : 0x1p53 - 1);
    } else {
        snprintf(expected, sizeof expected, "a %s %s %.16g", kind,
                 field->is_above_least ? "above" : "of at least", field->least);
    }
    return wp_fail_expected(problem, expected, argument->json);
}

static bool read_choice(const wp_field *field, wp_argument *argument, wp_problem *problem)
{
    const char *text = json_string_value(argument->json);
    for (int i = 0; text && field->choices[i]; i++) {
        if (strcmp(field->choices[i], text) == 0) {
            argument->choice = i;
            return true;
        }
    }
    char expected[320] = "one of";
    for (size_t i = 0; field->choices[i]; i++) {
        size_t length = strlen(expected);
        snprintf(expected + length, sizeof expected - length, "%s %s", i > 0 ? "," : "",
                 field->choices[i]);
    }
    return wp_fail_expected(problem, expected, argument->json);
}

static bool read_choices(const wp_field *field, wp_argument *argument, wp_problem *problem)
{
    json_t *list = argument->json;
    size_t count = json_array_size(list);
    for (size_t i = 0; i == 0 || i < count; i++) {
        wp_argument one = {.json = count > 0 ? json_array_get(list, i) : list};
        if (!read_choice(field, &one, problem)) {
            return false;
        }
        argument->choice |= 1 << one.choice;
    }
    return true;
}

static bool read_prices(json_t *object, wp_problem *problem)
{
    if (!json_is_object(object)) {
        return wp_fail_expected(problem, "an object of prices, such as {\"~\": 3}", object);
    }
    const char *name = NULL;
    json_t *price = NULL;
    json_object_foreach (object, name, price) {
        double number = json_number_value(price);
        if (name[0] == '\0' || strlen(name) > WP_MAX_NAME_BYTES) {
            return wp_fail(problem, WP_INVALID,
                           "expected a terrain's name of 1 to %d bytes, found \"%.40s\"",
                           WP_MAX_NAME_BYTES, name);
        }
        if (!json_is_null(price) && !(number >= LEAST_PRICE && number <= MOST_PRICE)) {
            wp_fail_expected(problem,
                             number > 0 ? "a price from 1e-100 to 1e100"
                                        : "a price above 0, or null for blocked",
                             price);
            return wp_fail_within(problem, "%s", name);
        }
    }
    return true;
}

static bool read_value(const wp_field *field, wp_argument *argument, wp_problem *problem)
{
    json_t *value = argument->json;
    switch (field->type) {
    case WP_FLAG:
        argument->flag = json_is_true(value);
        return json_is_boolean(value) || wp_fail_expected(problem, "true or false", value);
    case WP_INTEGER:
    case WP_NUMBER:
        return read_number(field, argument, problem);
    case WP_CHOICE:
        return read_choice(field, argument, problem);
    case WP_CHOICES:
        return read_choices(field, argument, problem);
    case WP_POINTS:
        return check_points(field, value, problem);
    case WP_STRING:
        argument->string = json_string_value(value);
        return json_is_string(value) || wp_fail_expected(problem, "a string", value);
    case WP_POINT:
        return read_any_point(field, argument, problem);
    case WP_PRICES:
        return read_prices(value, problem);
    case WP_OBJECT:
        return json_is_object(value) || wp_fail_expected(problem, "an object", value);
    case WP_SHAPES:
    case WP_LIST:
        return json_is_array(value) || wp_fail_expected(problem, "a list", value);
    default:
        return true;
    }
}

static bool assign(const wp_field *field, wp_argument *argument, json_t *value, wp_origin origin,
                   wp_problem *problem)
{
    if (json_is_null(value)) {
        return true;
    }
    *argument = (wp_argument){.origin = origin, .json = value};
    return read_value(field, argument, problem) || wp_fail_within(problem, "%s", field->name);
}

bool wp_field_read(const wp_field *field, void *arguments, json_t *value, wp_problem *problem)
{
    wp_argument *argument = wp_field_argument(field, arguments);
    if (argument->origin == WP_GIVEN) {
        return wp_fail_field(problem, field->name, WP_INVALID, "\"%s\" is given more than once",
                             field->name);
    }
    return assign(field, argument, value, WP_GIVEN, problem);
}

bool wp_fields_read(const wp_fields *fields, void *arguments, json_t *object, wp_problem *problem)
{
    if (!json_is_object(object)) {
        return wp_fail_expected(problem, "an object", object);
    }
    const char *name = NULL;
    json_t *value = NULL;
    json_object_foreach (object, name, value) {
        const wp_field *field = wp_fields_find(fields, name);
        if (!field) {
            return wp_fields_refuse(fields, name, problem);
        }
        if (!wp_field_read(field, arguments, value, problem)) {
            return false;
        }
    }
    return true;
}

bool wp_fields_inherit(const wp_fields *fields, void *arguments, json_t *object,
                       wp_problem *problem)
{
    const char *name = NULL;
    json_t *value = NULL;
    json_object_foreach (object, name, value) {
        const wp_field *field = wp_fields_find(fields, name);
        wp_argument *argument = field ? wp_field_argument(field, arguments) : NULL;
        if (argument && argument->origin == WP_UNSET &&
            !assign(field, argument, value, WP_INHERITED, problem)) {
            return false;
        }
    }
    return true;
}

bool wp_fields_complete(const wp_fields *fields, void *arguments, wp_problem *problem)
{
    WP_FIELDS_EACH (field, fields) {
        wp_argument *argument = wp_field_argument(field, arguments);
        if (!(field->required || field->has_default) || wp_is_set(argument)) {
            continue;
        }
        if (field->required) {
            return wp_fail_field(problem, field->name, WP_INVALID, "\"%s\" is missing. %s",
                                 field->name, field->help);
        }
        if (field->choices) {
            argument->choice = (int)field->default_value;
        } else if (field->type == WP_FLAG) {
            argument->flag = field->default_value != 0;
        } else {
            argument->number = field->default_value;
        }
    }
    return true;
}

bool wp_check_unused(const char *name, const wp_argument *argument, const char *when,
                     wp_problem *problem)
{
    return argument->origin != WP_GIVEN ||
           wp_fail_field(problem, name, WP_UNSUPPORTED, "%s has no meaning %s", name, when);
}

double wp_price_of(json_t *value)
{
    return json_is_null(value) ? INFINITY : json_number_value(value);
}

const char *wp_terrain_name_of(json_t *value, char room[WP_NUMBER_BYTES + 1])
{
    if (!json_is_number(value) && !json_is_boolean(value)) {
        return json_string_value(value);
    }
    *wp_print_number(room, json_is_true(value) ? 1 : json_number_value(value)) = '\0';
    return room;
}
