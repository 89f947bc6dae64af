/* What the readers of grids share. These functions do not say where a problem is, because only the
 * reader knows whether to name a line or a field. */
#pragma once

#include "formats/reader.h"

typedef struct wp_grid_reader {
    wp_import *import;
    json_t *legend;            /* may be NULL: the terrains that some characters stand for */
    size_t cell_count;         /* read so far */
    int16_t by_character[128]; /* the terrain of each ASCII character met, plus 1 */
} wp_grid_reader;

/* Refuses a grid with no cells, or more than the limits allow. */
bool wp_check_grid_size(wp_import *import, size_t width, size_t height);

/* Makes the description a grid of this size, whose cells are not set, if the limits allow. Its
 * terrains are as wp_import_terrains leaves them. */
bool wp_import_begin_grid(wp_import *import, size_t width, size_t height, const char *open,
                          const char *blocked);

/* As wp_import_begin_grid, for a grid that is then read cell by cell or row by row. */
bool wp_grid_reader_start(wp_grid_reader *reader, wp_import *import, size_t width, size_t height,
                          const char *open, const char *blocked);

/* Refuses a row that has `width` cells, unless that is the grid's. */
bool wp_grid_reader_check_width(const wp_grid_reader *reader, size_t width);

/* Adds one cell. */
bool wp_grid_reader_add_cell(wp_grid_reader *reader, const char *terrain);

/* Adds a row with a cell for each character. */
bool wp_grid_reader_add_row(wp_grid_reader *reader, wp_text row);

/* The first character of a text, with any variation selectors after it. A byte that is not valid
 * UTF-8 counts as a character. The text must not be empty. */
wp_text wp_first_character(wp_text text);

size_t wp_count_characters(wp_text text);

enum {
    WP_CHARACTER_BYTES = 8
};

/* Sets `name` to the key that the object `names` has for a character, with any variation selector
 * or none. If there is no such key, sets `name` to the character alone and returns false. */
bool wp_spell_character(wp_text character, json_t *names, char name[WP_CHARACTER_BYTES]);
