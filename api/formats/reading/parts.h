/* One interface to XML elements and JSON objects, for editors that save both. A wp_part is either.
 *
 * A part has named values (attributes or members) and child parts. An absent part is zeroed, and
 * has neither. The functions that take a problem set it only if it is not yet set, and then return
 * their fallback, so a reader can take all of a part's values and check once. */
#pragma once

#include "formats/reading/xml.h"
#include "json/json.h"

typedef struct wp_part {
    const wp_xml *xml;
    json_t *json;
} wp_part;

/* The root of decoded text, in either syntax. Absent on failure. */
wp_part wp_part_parse(wp_arena *arena, wp_text text, size_t limit_bytes, wp_problem *problem);

static inline bool wp_part_exists(wp_part part)
{
    return part.xml || part.json;
}

/* The first child with that name. A JSON member that is null or false counts as absent. */
wp_part wp_part_child(wp_part part, const char *name);

bool wp_part_has(wp_part part, const char *name);

const char *wp_part_text(wp_part part, const char *name, const char *fallback);

/* A number that is not absurdly large for a place or a size. */
double wp_part_number(wp_part part, const char *name, double fallback, wp_problem *problem);

static inline wp_point wp_part_point(wp_part part, const char *x, const char *y, wp_point fallback,
                                     wp_problem *problem)
{
    fallback.x = wp_part_number(part, x, fallback.x, problem);
    fallback.y = wp_part_number(part, y, fallback.y, problem);
    return fallback;
}

/* A whole number from `least` to `most`. A fallback below `least` makes the value required. */
int64_t wp_part_integer(wp_part part, const char *name, int64_t least, int64_t most,
                        int64_t fallback, wp_problem *problem);

/* Says what is wrong with the map, on the part's line if it has one. Returns false. */
WP_PRINTF(3, 4) bool wp_part_fail(wp_part part, wp_problem *problem, const char *format, ...);

/* The number that all of the text spells, or else NAN. */
double wp_number_of_text(const char *text);

/* A cursor over the items of a JSON list or object, or over an element's children. */
typedef struct wp_parts {
    wp_part item;
    const char *key; /* of the item, if they are an object's members */

    const wp_xml *next_element;
    const char *element_name;
    json_t *container;
    size_t next_index;
    void *next_member;
} wp_parts;

/* In JSON, the items of the member `list_name`. In XML, the children called `element_name` or, if
 * that is NULL, all. */
wp_parts wp_parts_of(wp_part part, const char *list_name, const char *element_name);

/* The items of a JSON list or object. */
static inline wp_parts wp_parts_in(json_t *container)
{
    return (wp_parts){.container = container, .next_member = json_object_iter(container)};
}

/* Moves to the next item; false at the end. */
bool wp_parts_next(wp_parts *parts);

/* How many items are left. */
size_t wp_parts_count(wp_parts parts);
