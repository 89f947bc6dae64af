/* The fields of a line of a table. */
#pragma once

#include "json/fields.h"

/* Start with `rest` and `separator`; a space stands for any run of blanks. */
typedef struct wp_table_row {
    wp_text rest;
    char separator;
    bool is_over;
    wp_text field; /* without its quotes, or the blanks around it */
} wp_table_row;

/* Moves to the next field; false at the end. */
bool wp_next_field(wp_table_row *row);

/* The terrain that a field stands for: 1.0, "1,0" and TRUE are all "1". */
typedef struct wp_table_value {
    char name[WP_MAX_NAME_BYTES + 1];
    bool is_number;
} wp_table_value;

/* Returns false if the field is too long for a terrain's name, or is not UTF-8. */
bool wp_read_table_value(wp_text field, wp_table_value *value);

/* Whether a value is an error marker of a spreadsheet or a program, such as #DIV/0!. Words such as
 * NaN and null count as errors only among numbers. */
bool wp_is_error_value(const char *name, bool is_among_numbers);

/* The separator of a text's fields, or NUL if it does not look like a table. A character that
 * `costs` names is a terrain, so it is none. */
char wp_find_separator(wp_text text, json_t *costs);
