#include "formats/reading/layers.h"

#include <ctype.h>
#include <stdio.h>

#include "formats/options.h"

enum {
    MOST_PATTERN_BYTES = 1024
};

wp_text wp_start_of_name(const char *name, size_t most_bytes)
{
    size_t length = strnlen(name, most_bytes);
    while (length > 0 && (name[length] & 0xC0) == 0x80) {
        length--;
    }
    return (wp_text){name, length};
}

void wp_name_list_add(wp_name_list *list, const char *name)
{
    static const char cut[] = " and more";
    char quoted[72];
    wp_text shown = wp_start_of_name(name, 64);
    snprintf(quoted, sizeof quoted, "\"%.*s\"", (int)shown.length, name);
    if (list->is_cut || strstr(list->text, quoted)) {
        return;
    }
    size_t length = strlen(list->text);
    list->is_cut = length + strlen(", ") + strlen(quoted) + sizeof cut > sizeof list->text;
    if (list->is_cut) {
        stpcpy(list->text + length, cut);
    } else {
        stpcpy(stpcpy(list->text + length, length > 0 ? ", " : ""), quoted);
    }
    list->count++;
}

bool wp_check_layer_count(size_t count, wp_problem *problem)
{
    return count <= WP_MOST_LAYERS ||
           wp_fail(problem, WP_TOO_LARGE, "the map has over %d layers", WP_MOST_LAYERS);
}

bool wp_fail_in_layer(wp_problem *problem, const char *name)
{
    char detail[sizeof problem->detail];
    memcpy(detail, problem->detail, sizeof detail);
    snprintf(problem->detail, sizeof detail, "in the layer \"%.100s\": %.380s", name, detail);
    return false;
}

bool wp_next_listed(const char **rest, wp_text *item)
{
    *item = (wp_text){0};
    while (*rest && **rest != '\0' && item->length == 0) {
        size_t length = strcspn(*rest, ",");
        *item = wp_trim((wp_text){*rest, length});
        *rest += length + ((*rest)[length] == ',');
    }
    return item->length > 0;
}

/* Glob matching. After a mismatch, it is enough to let the last star take one more character. */
bool wp_name_matches(wp_text pattern, const char *name)
{
    wp_text text = wp_trim((wp_text){name, strnlen(name, WP_LAYER_PATH_BYTES)});
    size_t at = 0;
    size_t after_star = 0;
    for (size_t i = 0, star_end = 0; i < text.length;) {
        bool has_more = at < pattern.length;
        if (has_more && pattern.bytes[at] == '*') {
            after_star = ++at;
            star_end = i;
        } else if (has_more && tolower((unsigned char)pattern.bytes[at]) ==
                                   tolower((unsigned char)text.bytes[i])) {
            at++;
            i++;
        } else if (after_star > 0) {
            at = after_star;
            i = ++star_end;
        } else {
            return false;
        }
    }
    while (at < pattern.length && pattern.bytes[at] == '*') {
        at++;
    }
    return at == pattern.length;
}

bool wp_name_suggests_blocking(const char *name)
{
    return strcasestr(name, "collision") || strcasestr(name, "collider") ||
           strcasestr(name, "wall") || strcasestr(name, "obstacle");
}

static bool layer_matches(wp_text pattern, wp_layer_name layer)
{
    return wp_name_matches(pattern, layer.leaf) || wp_name_matches(pattern, layer.path);
}

/* A name that has a comma in it can be given by itself. */
static bool is_only_name(const wp_argument *patterns, wp_layer_name layer)
{
    return patterns->json && strchr(patterns->string, ',') &&
           layer_matches(wp_text_of(patterns->string), layer);
}

static bool is_named(const wp_argument *patterns, wp_layer_name layer)
{
    wp_text pattern;
    for (const char *rest = patterns->json ? patterns->string : NULL;
         wp_next_listed(&rest, &pattern);) {
        if (layer_matches(pattern, layer)) {
            return true;
        }
    }
    return is_only_name(patterns, layer);
}

wp_layer_role wp_given_role(const wp_import *import, wp_layer_name layer)
{
    if (is_named(&import->options->blocking_layers, layer)) {
        return WP_LAYER_BLOCKS;
    }
    return is_named(&import->options->walkable_layers, layer) ? WP_LAYER_WALKABLE : WP_LAYER_PLAIN;
}

wp_name_list wp_offer_layers(wp_import *import, const wp_layer_name *layers, size_t count)
{
    wp_name_list list = count > 0 ? (wp_name_list){""} : (wp_name_list){"none"};
    for (size_t i = 0; i < count; i++) {
        wp_import_offer(import, layers[i].path);
        wp_name_list_add(&list, layers[i].path);
    }
    return list;
}

bool wp_fail_not_offered(wp_import *import, const char *option, const char *what, wp_text given,
                         const wp_name_list *known)
{
    wp_import_fail_ambiguous(import, option, "the file has no %s \"%.*s\"; it has %s", what,
                             wp_shown_length(given), given.bytes, known->text);
    if (import->problem->code == WP_AMBIGUOUS_MAP) {
        import->problem->code = WP_INVALID;
    }
    return false;
}

/* One list of patterns may serve many maps. So a pattern with a star may match nothing, provided
 * that another pattern matches. */
static bool check_patterns(wp_import *import, const char *option, const wp_argument *patterns,
                           const wp_layer_name *layers, size_t count)
{
    const char *rest = patterns->json ? patterns->string : "";
    if (strlen(rest) > MOST_PATTERN_BYTES) {
        return wp_fail_field(import->problem, option, WP_TOO_LARGE,
                             "%s is over %d bytes long: use a pattern with *", option,
                             MOST_PATTERN_BYTES);
    }
    for (size_t i = 0; i < count; i++) {
        if (is_only_name(patterns, layers[i])) {
            return true;
        }
    }
    wp_text missed = {0};
    bool is_forgiven = false;
    for (wp_text pattern; wp_next_listed(&rest, &pattern);) {
        size_t i = 0;
        while (i < count && !layer_matches(pattern, layers[i])) {
            i++;
        }
        is_forgiven |= i < count;
        missed = i < count ? missed : pattern;
        if (i == count && !memchr(pattern.bytes, '*', pattern.length)) {
            is_forgiven = false;
            break;
        }
    }
    if (is_forgiven || !missed.bytes) {
        return true;
    }
    wp_name_list known = wp_offer_layers(import, layers, count);
    return wp_fail_not_offered(import, option, "layer", missed, &known);
}

bool wp_check_given_layers(wp_import *import, const wp_layer_name *layers, size_t count)
{
    const wp_upload_request *given = import->options;
    if (given->walkable_layers.json && given->empty.json && given->empty.choice == WP_EMPTY_OPEN) {
        return wp_fail_field(import->problem, "empty", WP_UNSUPPORTED,
                             "with walkable_layers all else blocks: leave empty=open out");
    }
    return check_patterns(import, "blocking_layers", &given->blocking_layers, layers, count) &&
           check_patterns(import, "walkable_layers", &given->walkable_layers, layers, count);
}

void wp_add_to_rule(wp_import *import, const char *clause, const wp_name_list *names)
{
    size_t length = strlen(import->rule);
    if (!names || names->count > 0) {
        snprintf(import->rule + length, sizeof import->rule - length, "%s%s%s%s",
                 length > 0 ? "; " : "", clause, names ? " " : "", names ? names->text : "");
    }
}

void wp_warn_of_unused_costs(wp_import *import, const char *hint)
{
    const wp_terrains *terrains = &import->description.terrains;
    wp_name_list unused = {0};
    for (size_t i = WP_TERRAIN_WALL + 1; i < terrains->count; i++) {
        if (!import->is_in_file[i]) {
            wp_name_list_add(&unused, terrains->names.items[i]);
        }
    }
    if (unused.count > 0) {
        wp_import_warn(import, "in costs, but in no cell: %s. %s", unused.text, hint);
    }
}
