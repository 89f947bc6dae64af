#include "formats/reading/grid_reader.h"

#include "base/assert.h"

bool wp_check_grid_size(wp_import *import, size_t width, size_t height)
{
    const wp_limits *limits = import->limits;
    if (width == 0 || height == 0) {
        return wp_fail(import->problem, WP_INVALID_MAP, "the grid has no cells");
    }
    if (width > limits->max_grid_side || height > limits->max_grid_side) {
        return wp_fail(import->problem, WP_TOO_LARGE,
                       "the grid is %zu x %zu; the limit for a side is %zu (--max-grid-side)",
                       width, height, limits->max_grid_side);
    }
    if (width * height > limits->max_grid_cells) {
        return wp_fail(import->problem, WP_TOO_LARGE,
                       "the grid is %zu x %zu; the limit is %zu cells (--max-grid-cells)", width,
                       height, limits->max_grid_cells);
    }
    return true;
}

bool wp_import_begin_grid(wp_import *import, size_t width, size_t height, const char *open,
                          const char *blocked)
{
    if (!wp_check_grid_size(import, width, height) || !wp_import_terrains(import, open, blocked)) {
        return false;
    }
    wp_description *description = &import->description;
    description->width = (int32_t)width;
    description->height = (int32_t)height;
    description->cells = wp_allocate(width * height, sizeof(wp_terrain));
    return wp_check_memory(import->problem, description->cells);
}

bool wp_grid_reader_start(wp_grid_reader *reader, wp_import *import, size_t width, size_t height,
                          const char *open, const char *blocked)
{
    *reader = (wp_grid_reader){.import = import};
    return wp_import_begin_grid(import, width, height, open, blocked);
}

bool wp_grid_reader_check_width(const wp_grid_reader *reader, size_t width)
{
    size_t expected = (size_t)reader->import->description.width;
    return width == expected ||
           wp_fail(reader->import->problem, WP_INVALID_MAP,
                   "row %zu has %zu cells, expected %zu: all rows must be equally long",
                   reader->cell_count / expected, width, expected);
}

bool wp_grid_reader_add_cell(wp_grid_reader *reader, const char *terrain)
{
    wp_import *import = reader->import;
    wp_description *description = &import->description;
    WP_ASSERT(reader->cell_count < (size_t)description->width * (size_t)description->height);
    wp_terrain *cell = &description->cells[reader->cell_count];
    bool is_known = wp_terrains_find(&description->terrains, terrain, cell);
    /* A space is open ground, but only maps that use it list it among their terrains. */
    if (!is_known && strcmp(terrain, " ") == 0) {
        if (!wp_check(import->problem, wp_terrains_set(&description->terrains, " ", 1))) {
            return false;
        }
        is_known = wp_terrains_find(&description->terrains, terrain, cell);
    }
    if (!is_known) {
        size_t width = (size_t)description->width;
        return wp_fail(import->problem, WP_INVALID_MAP,
                       "the terrain \"%.128s\" at cell (%zu, %zu) has no price: give it one in "
                       "costs, or null to block it",
                       terrain, reader->cell_count % width, reader->cell_count / width);
    }
    reader->cell_count++;
    return true;
}

/* Whether the byte at `at` is a whole character, as nearly all are. */
static bool is_plain(wp_text text, size_t at)
{
    return (unsigned char)text.bytes[at] < 0x80 &&
           (at + 1 == text.length || (unsigned char)text.bytes[at + 1] < 0x80);
}

wp_text wp_first_character(wp_text text)
{
    size_t length = wp_utf8_length(text.bytes, text.length);
    length += length == 0;
    return (wp_text){text.bytes, length + wp_selectors_length(wp_text_after(text, length))};
}

size_t wp_count_characters(wp_text text)
{
    size_t count = 0;
    for (size_t i = 0; i < text.length; count++) {
        i += is_plain(text, i) ? 1 : wp_first_character(wp_text_after(text, i)).length;
    }
    return count;
}

bool wp_spell_character(wp_text character, json_t *names, char name[WP_CHARACTER_BYTES])
{
    size_t length = wp_utf8_length(character.bytes, character.length);
    size_t spelled_length = character.length >= length + 3 ? length + 3 : length;
    memcpy(name, character.bytes, spelled_length);
    name[spelled_length] = '\0';
    const char *const selectors[] = {"\xEF\xB8\x8F", "\xEF\xB8\x8E", ""};
    for (size_t i = 0; !json_object_get(names, name); i++) {
        if (i == WP_COUNT(selectors)) {
            return false;
        }
        memcpy(name + length, selectors[i], strlen(selectors[i]) + 1);
    }
    return true;
}

static bool add_character(wp_grid_reader *reader, wp_text character)
{
    wp_import *import = reader->import;
    unsigned char first = (unsigned char)character.bytes[0];
    if (first == '\0' || wp_utf8_length(character.bytes, character.length) == 0) {
        return wp_fail(import->problem, WP_INVALID_MAP,
                       "found the byte 0x%02X, expected UTF-8 text", first);
    }
    char name[WP_CHARACTER_BYTES];
    const char *terrain = name;
    if (wp_spell_character(character, reader->legend, name)) {
        terrain = json_string_value(json_object_get(reader->legend, name));
    } else {
        wp_spell_character(character, import->options->movement.costs.json, name);
    }
    if (!wp_grid_reader_add_cell(reader, terrain)) {
        return false;
    }
    if (character.length == 1) {
        reader->by_character[first] =
            (int16_t)(import->description.cells[reader->cell_count - 1] + 1);
    }
    return true;
}

bool wp_grid_reader_add_row(wp_grid_reader *reader, wp_text row)
{
    if (!wp_grid_reader_check_width(reader, wp_count_characters(row))) {
        return false;
    }
    wp_terrain *cells = reader->import->description.cells;
    for (size_t i = 0; i < row.length;) {
        unsigned char byte = (unsigned char)row.bytes[i];
        if (is_plain(row, i) && reader->by_character[byte] > 0) {
            cells[reader->cell_count++] = (wp_terrain)(reader->by_character[byte] - 1);
            i++;
            continue;
        }
        wp_text character = wp_first_character(wp_text_after(row, i));
        if (!add_character(reader, character)) {
            return false;
        }
        i += character.length;
    }
    return true;
}
