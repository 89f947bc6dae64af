#include "formats/reading/parts.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

#include "json/text.h"

#define LARGEST_NUMBER 1e10

wp_part wp_part_parse(wp_arena *arena, wp_text text, size_t limit_bytes, wp_problem *problem)
{
    wp_text start = wp_trim_start(text);
    return start.length > 0 && start.bytes[0] == '<'
               ? (wp_part){.xml = wp_xml_parse(arena, text, limit_bytes, problem)}
               : (wp_part){.json = wp_json_parse(arena, text, limit_bytes, problem)};
}

wp_part wp_part_child(wp_part part, const char *name)
{
    if (part.xml) {
        wp_parts children = wp_parts_of(part, NULL, name);
        return wp_parts_next(&children) ? children.item : (wp_part){0};
    }
    json_t *member = json_object_get(part.json, name);
    return (wp_part){.json = json_is_null(member) || json_is_false(member) ? NULL : member};
}

bool wp_part_has(wp_part part, const char *name)
{
    return part.xml ? wp_xml_attribute(part.xml, name) != NULL
                    : wp_part_exists(wp_part_child(part, name));
}

const char *wp_part_text(wp_part part, const char *name, const char *fallback)
{
    const char *text = part.xml ? wp_xml_attribute(part.xml, name)
                                : json_string_value(json_object_get(part.json, name));
    return text ? text : fallback;
}

bool wp_part_fail(wp_part part, wp_problem *problem, const char *format, ...)
{
    if (problem->code != WP_NO_PROBLEM) {
        return false;
    }
    char text[sizeof problem->detail];
    va_list values;
    va_start(values, format);
    vsnprintf(text, sizeof text, format, values);
    va_end(values);
    wp_fail(problem, WP_INVALID_MAP, "%s", text);
    return part.xml && wp_fail_on_line(problem, part.xml->line);
}

double wp_number_of_text(const char *text)
{
    char *end = NULL;
    double number = strtod(text, &end);
    return end > text && end[strspn(end, " \t\r\n")] == '\0' && isfinite(number) ? number : NAN;
}

static double number_of(wp_part part, const char *name)
{
    json_t *member = json_object_get(part.json, name);
    return json_is_number(member) ? json_number_value(member)
                                  : wp_number_of_text(wp_part_text(part, name, ""));
}

static void refuse(wp_part part, const char *name, const char *expected, wp_problem *problem)
{
    wp_shown found = {"none"};
    if (part.xml && wp_part_has(part, name)) {
        snprintf(found.text, sizeof found.text, "\"%.40s\"", wp_part_text(part, name, ""));
    } else if (wp_part_has(part, name)) {
        found = wp_json_show(json_object_get(part.json, name));
    }
    wp_part_fail(part, problem, "expected %s as \"%s\", found %s", expected, name, found.text);
}

double wp_part_number(wp_part part, const char *name, double fallback, wp_problem *problem)
{
    double number = number_of(part, name);
    if (fabs(number) <= LARGEST_NUMBER) {
        return number;
    }
    if (wp_part_has(part, name)) {
        refuse(part, name, "a number within 1e10 of 0", problem);
    }
    return fallback;
}

int64_t wp_part_integer(wp_part part, const char *name, int64_t least, int64_t most,
                        int64_t fallback, wp_problem *problem)
{
    double number = number_of(part, name);
    if (number >= (double)least && number <= (double)most && number == floor(number)) {
        return (int64_t)number;
    }
    if (fallback < least || wp_part_has(part, name)) {
        char expected[80];
        snprintf(expected, sizeof expected, "a whole number from %lld to %lld", (long long)least,
                 (long long)most);
        refuse(part, name, expected, problem);
    }
    return fallback;
}

wp_parts wp_parts_of(wp_part part, const char *list_name, const char *element_name)
{
    if (part.xml) {
        return (wp_parts){.next_element = part.xml->first_child, .element_name = element_name};
    }
    return wp_parts_in(json_object_get(part.json, list_name));
}

bool wp_parts_next(wp_parts *parts)
{
    while (parts->next_element) {
        parts->item.xml = parts->next_element;
        parts->next_element = parts->next_element->next;
        if (!parts->element_name || strcmp(parts->item.xml->name, parts->element_name) == 0) {
            return true;
        }
    }
    if (parts->next_member) {
        parts->key = json_object_iter_key(parts->next_member);
        parts->item.json = json_object_iter_value(parts->next_member);
        parts->next_member = json_object_iter_next(parts->container, parts->next_member);
        return true;
    }
    parts->item.json = json_array_get(parts->container, parts->next_index++);
    return parts->item.json != NULL;
}

size_t wp_parts_count(wp_parts parts)
{
    size_t count = 0;
    while (wp_parts_next(&parts)) {
        count++;
    }
    return count;
}
