/* Decides what blocks in an LDtk level. */
#include "formats/ldtk/model.h"

#include <stdio.h>

#include "formats/options.h"

enum {
    MOST_BLOCKED_BYTES = 1024
};

/* The two ways to write a value, in `blocked` and in messages: by name and by number. */
typedef struct spelling {
    const char *name;
    char digits[24];
} spelling;

static spelling spell(int64_t number, const char *name)
{
    spelling spelt = {name};
    snprintf(spelt.digits, sizeof spelt.digits, "%lld", (long long)number);
    return spelt;
}

static const char *shown(const spelling *spelt)
{
    return spelt->name[0] != '\0' ? spelt->name : spelt->digits;
}

static bool is_number(wp_text item)
{
    return strspn(item.bytes, "0123456789") >= item.length;
}

/* A name matches a value in any layer, but a number matches only in a layer that has a role. */
static bool matches_value(wp_text item, const wp_ldtk_layer *layer, const spelling *value)
{
    return layer->is_int_grid &&
           (is_number(item) ? layer->role != WP_LAYER_PLAIN && wp_name_matches(item, value->digits)
                            : value->name[0] != '\0' && wp_name_matches(item, value->name));
}

static bool blocks_numbers(const wp_argument *blocked)
{
    bool found = false;
    wp_text item;
    for (const char *rest = blocked->string; wp_next_listed(&rest, &item);) {
        found |= is_number(item);
    }
    return found;
}

static bool refuse_as_ambiguous(const wp_ldtk_level *level, size_t int_grid_count)
{
    wp_name_list names = {0};
    for (size_t i = 0; i < level->layer_count; i++) {
        if (level->layers[i].is_int_grid || int_grid_count == 0) {
            wp_import_offer(level->import, level->layers[i].name);
            wp_name_list_add(&names, level->layers[i].name);
        }
    }
    return wp_import_fail_ambiguous(
        level->import, "blocking_layers",
        "the level has %s. Say which layers block (?blocking_layers=NAME) or are walkable "
        "(?walkable_layers=NAME): %s",
        int_grid_count > 0 ? "several IntGrid layers, none named for collisions"
                           : "no IntGrid layer",
        names.text);
}

static bool assign_roles(const wp_ldtk_level *level)
{
    const wp_upload_request *given = level->import->options;
    bool is_given = given->blocking_layers.json || given->walkable_layers.json;
    size_t int_grid_count = 0;
    bool is_settled = is_given;
    for (size_t i = 0; i < level->layer_count; i++) {
        int_grid_count += level->layers[i].is_int_grid;
    }
    for (size_t i = 0; i < level->layer_count; i++) {
        wp_ldtk_layer *layer = &level->layers[i];
        bool is_suggested = !is_given && layer->is_int_grid &&
                            (int_grid_count == 1 || wp_name_suggests_blocking(layer->name));
        layer->role =
            is_suggested ? WP_LAYER_BLOCKS : wp_given_role(level->import, level->layer_names[i]);
        is_settled |= is_suggested;
    }
    return is_settled || (given->blocked.json && !blocks_numbers(&given->blocked)) ||
           refuse_as_ambiguous(level, int_grid_count);
}

/* Whether `item` matches one of a layer's values, used or only defined. If `item` has no bytes,
 * offers all the values as choices instead. */
static bool has_value(wp_import *import, const wp_ldtk_layer *layer, wp_text item,
                      wp_name_list *offered)
{
    wp_parts defined = layer->defined;
    for (size_t i = 0; layer->is_int_grid && i < layer->value_count + WP_MAX_TERRAINS; i++) {
        bool is_used = i < layer->value_count;
        if (!is_used && !wp_parts_next(&defined)) {
            break;
        }
        spelling value = is_used ? spell(layer->values[i].number, layer->values[i].name)
                                 : spell(wp_ldtk_number_of(&defined),
                                         wp_part_text(defined.item, "identifier", ""));
        if (item.bytes && matches_value(item, layer, &value)) {
            return true;
        }
        if (!item.bytes && is_used == (layer->defined.container == NULL)) {
            wp_import_offer(import, shown(&value));
            wp_name_list_add(offered, shown(&value));
        }
    }
    return false;
}

static bool check_blocked(const wp_ldtk_level *level, const char *rest)
{
    wp_import *import = level->import;
    if (strlen(rest) > MOST_BLOCKED_BYTES) {
        return wp_fail_field(import->problem, "blocked", WP_TOO_LARGE,
                             "blocked is over %d bytes long", MOST_BLOCKED_BYTES);
    }
    for (wp_text item; wp_next_listed(&rest, &item);) {
        size_t i = 0;
        while (i < level->layer_count && !has_value(import, &level->layers[i], item, NULL)) {
            i++;
        }
        if (i < level->layer_count) {
            continue;
        }
        wp_name_list known = {0};
        for (i = 0; i < level->layer_count; i++) {
            has_value(import, &level->layers[i], (wp_text){0}, &known);
        }
        return wp_fail_not_offered(import, "blocked", "value", item, &known);
    }
    return true;
}

static bool blocks(const wp_argument *blocked, const wp_ldtk_layer *layer,
                   const wp_ldtk_value *value)
{
    if (!blocked->json || !layer->is_int_grid) {
        return layer->role == WP_LAYER_BLOCKS && value->number != 0;
    }
    spelling spelt = spell(value->number, value->name);
    wp_text item;
    for (const char *rest = blocked->string; wp_next_listed(&rest, &item);) {
        if (matches_value(item, layer, &spelt)) {
            return true;
        }
    }
    return false;
}

static void mark_values(const wp_ldtk_level *level)
{
    wp_import *import = level->import;
    wp_name_list level_name = {0};
    wp_name_list layers[] = {[WP_LAYER_BLOCKS] = {""}, [WP_LAYER_WALKABLE] = {""}};
    wp_name_list values = {0};
    wp_name_list_add(&level_name, level->name);
    for (size_t i = 0; i < level->layer_count; i++) {
        const wp_ldtk_layer *layer = &level->layers[i];
        wp_name_list_add(&layers[layer->role], layer->name);
        for (size_t j = 0; j < layer->value_count; j++) {
            wp_ldtk_value *value = &layer->values[j];
            spelling spelt = spell(value->number, value->name);
            value->blocks = blocks(&import->options->blocked, layer, value);
            json_t *price = json_object_get(import->options->movement.costs.json, shown(&spelt));
            if (layer->is_int_grid &&
                (price && value->number != 0 ? json_is_null(price) : value->blocks)) {
                wp_name_list_add(&values, shown(&spelt));
            }
        }
    }
    wp_add_to_rule(import, "the level", &level_name);
    wp_add_to_rule(import, "walkable: only the layers", &layers[WP_LAYER_WALKABLE]);
    wp_add_to_rule(import, "blocking: the layers", &layers[WP_LAYER_BLOCKS]);
    wp_add_to_rule(import, "blocking: the values", &values);
    if (import->options->empty.choice == WP_EMPTY_BLOCKED) {
        wp_add_to_rule(import, "blocking: cells with no value or tile", NULL);
    }
    if (values.count > 1 && !import->options->blocked.json &&
        !import->options->movement.costs.json) {
        wp_import_warn(
            import, "all values but 0 block: %s. To choose among them, use blocked=", values.text);
    }
}

bool wp_ldtk_decide(wp_ldtk_level *level)
{
    wp_import *import = level->import;
    const wp_upload_request *given = import->options;
    if (!wp_check_given_layers(import, level->layer_names, level->layer_count) ||
        !assign_roles(level)) {
        return false;
    }
    for (size_t i = 0; i < level->layer_count; i++) {
        wp_ldtk_layer *layer = &level->layers[i];
        bool matters = layer->is_int_grid || layer->role != WP_LAYER_PLAIN ||
                       given->empty.choice == WP_EMPTY_BLOCKED;
        if (matters && !layer->has_entities && !wp_ldtk_read_cells(import, layer)) {
            return false;
        }
    }
    if (given->blocked.json && !check_blocked(level, given->blocked.string)) {
        return false;
    }
    mark_values(level);
    return true;
}
