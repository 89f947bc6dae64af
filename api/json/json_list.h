/* A long list inside a JSON object, whose items can be parsed one at a time and on any thread.
 *
 * Finding the items only follows brackets and quotes, at a thirtieth of the cost of parsing them.
 * It checks nothing: the object is valid JSON if its frame and all its items parse. */
#pragma once

#include "json/json.h"

/* A zeroed one stands for no list. It borrows the object's text. */
typedef struct wp_json_list {
    wp_text object;
    uint32_t *marks; /* the place of the bracket or comma before each item, and after the last */
    size_t count;
} wp_json_list;

/* Finds the list that the object has under `name`. Returns false if the list is absent or empty,
 * has over `most_items` items, or has an item too long to parse within one time slice. */
bool wp_json_list_find(wp_json_list *list, wp_arena *arena, wp_text object, const char *name,
                       size_t most_items);

/* These return NULL on failure. Positions in the problem then refer to the part, and not to the
 * whole object. */

/* The object with its list left empty. */
json_t *wp_json_list_parse_frame(const wp_json_list *list, wp_arena *arena, size_t limit_bytes,
                                 wp_problem *problem);

/* One item of the list. */
json_t *wp_json_list_parse_item(const wp_json_list *list, size_t index, wp_arena *arena,
                                wp_problem *problem);

/* The text of one item. */
static inline wp_text wp_json_list_item(const wp_json_list *list, size_t index)
{
    size_t start = list->marks[index] + 1;
    return (wp_text){list->object.bytes + start, list->marks[index + 1] - start};
}

/* The place of the next comma or closing bracket that is not within a string or brackets, or else
 * the text's length. */
size_t wp_json_end_of_value(wp_text text, size_t at);
