/* Reads what the custom properties of a Tiled map say about movement. */
#include "formats/tiled/objects.h"

#include <stdio.h>
#include <strings.h>

#define SEPARATORS "_- " /* between the words of a name */

enum {
    MOST_DEPTH = 16 /* of classes within classes */
};

typedef struct property {
    const char *name;
    const char *text; /* "" unless the value is written as text */
    double number;    /* NAN unless it is one */
    bool is_true;
    bool is_flag;
    wp_parts members;
} property;

wp_parts wp_tiled_properties_of(wp_part owner)
{
    return wp_parts_of(owner.xml ? wp_part_child(owner, "properties") : owner, "properties",
                       "property");
}

/* Before Tiled 1.2, and inside a class, JSON has properties as an object's members and not as a
 * list. */
static property property_at(const wp_parts *list)
{
    wp_part part = list->item;
    json_t *value = list->key ? part.json : json_object_get(part.json, "value");
    const char *text =
        part.xml ? wp_part_text(part, "value", part.xml->text.bytes) : json_string_value(value);
    property read = {.name = list->key ? list->key : wp_part_text(part, "name", ""),
                     .text = text ? text : "",
                     .members = part.xml ? wp_tiled_properties_of(part)
                                         : wp_parts_in(json_is_object(value) ? value : NULL)};
    read.number = json_is_number(value) ? json_number_value(value) : wp_number_of_text(read.text);
    read.is_flag = json_is_true(value) || (text && wp_has_word("true yes", text));
    read.is_true = read.is_flag || fabs(read.number) > 0;
    return read;
}

/* Whether a name contains one of the comma-separated words or, with `at_end`, ends with one. */
static bool has_any(const char *name, const char *words, bool at_end)
{
    size_t length = strlen(name);
    for (wp_text word; wp_next_listed(&words, &word);) {
        for (size_t i = at_end && length > word.length ? length - word.length : 0;
             i + word.length <= length; i++) {
            if (strncasecmp(name + i, word.bytes, word.length) == 0) {
                return true;
            }
        }
    }
    return false;
}

static bool is_one_way(const char *name)
{
    return has_any(name, "oneway,one_way,one-way,one way", false) ||
           (has_any(name, "up,down,left,right,top,bottom,north,south,east,west", true) &&
            has_any(name, "collid,collision,solid,block,cost", false));
}

/* Whether a name negates a blocking word, as "unblocked", "noCollide" and "is_not_solid" do. */
static bool is_denial(const char *name)
{
    static const char *const words[] = {"un", "no", "non", "not", "dont"};
    name += strncasecmp(name, "is", 2) == 0 ? 2 + strspn(name + 2, SEPARATORS) : 0;
    for (size_t i = 0; i < WP_COUNT(words); i++) {
        size_t length = strlen(words[i]);
        if (strncasecmp(name, words[i], length) == 0 &&
            wp_has_word("collide collides solid blocked",
                        name + length + strspn(name + length, SEPARATORS))) {
            return true;
        }
    }
    return false;
}

static bool would_block(const wp_upload_request *given, const char *name)
{
    if (given->blocking_property.json) {
        return strcasecmp(name, given->blocking_property.string) == 0;
    }
    return wp_tiled_has_no_rule(given) && has_any(name, "collide,collides,solid,blocked", true) &&
           !is_one_way(name) && !is_denial(name);
}

static void note(wp_tiled *map, const property *read, wp_tiled_traits *found)
{
    /* A space typed after a name does not show in the editor. */
    char name[WP_MAX_NAME_BYTES + 1];
    wp_text typed = wp_trim(wp_start_of_name(read->name, WP_MAX_NAME_BYTES));
    snprintf(name, sizeof name, "%.*s", (int)typed.length, typed.bytes);
    if (read->is_flag) {
        wp_name_list_add(&map->flags, read->name);
    }
    if (would_block(map->import->options, name)) {
        map->has_blocking_property = found->has_blocking_property = true;
        if (read->is_true) {
            found->blocker = read->name;
        }
    } else if (is_one_way(name)) {
        bool is_word = isnan(read->number) && read->text[0] != '\0';
        bool is_set = read->is_true || (is_word && !wp_has_word("false no", read->text));
        found->one_way = is_set ? read->name : found->one_way;
    } else if (wp_has_word("cost ge_cost", name)) {
        found->has_cost = true;
        found->cost = read->number;
    }
}

void wp_tiled_read_traits(wp_tiled *map, wp_parts properties, wp_tiled_traits *traits)
{
    wp_tiled_traits found = {.one_way = traits->one_way, traits->has_cost, traits->cost};
    wp_parts lists[MOST_DEPTH];
    lists[0] = properties;
    for (size_t depth = 1; depth > 0;) {
        if (!wp_parts_next(&lists[depth - 1])) {
            depth--;
            continue;
        }
        property read = property_at(&lists[depth - 1]);
        note(map, &read, &found);
        if (depth < MOST_DEPTH) {
            lists[depth++] = read.members;
        }
    }
    found.blocker = found.has_blocking_property ? found.blocker : traits->blocker;
    found.has_blocking_property |= traits->has_blocking_property;
    *traits = found;
}
