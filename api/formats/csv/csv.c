/* A table with a field for each cell, as typed or as a spreadsheet saves it.
 *
 * Spreadsheets pad with empty fields, and people also leave open ground empty. If the values form
 * a full block, all around and between its rows is padding. If not, empty fields are cells. */
#include <stdlib.h>

#include "formats/csv/table.h"
#include "formats/options.h"
#include "formats/reading/grid_reader.h"
#include "json/number.h"

enum {
    MOST_HEADINGS = 10
};

typedef struct reader {
    wp_import *import;
    char separator;
    wp_terrains blocked; /* the values that the option of that name lists */
    wp_line_cursor body; /* the lines below the headings */
    bool has_labels;     /* its first column numbers or names the rows */

    bool is_sparse;
    size_t first; /* the columns that are cells */
    size_t end;
    size_t height;

    size_t empty_count;
    size_t priced_count; /* terrains from here on were found in the file */
    size_t line;         /* the number of the current line */
    bool has_numbers;
    size_t first_lines[WP_MAX_TERRAINS]; /* where each terrain that is no number was first met */
    int16_t by_character[128]; /* the terrain of each value of one character met, plus 1 */
} reader;

typedef struct row_extent {
    size_t field_count;
    size_t value_count; /* the fields that are not empty */
    size_t first;       /* the columns that hold those */
    size_t end;
} row_extent;

static bool recognises(const wp_sample *sample)
{
    return wp_find_separator(sample->content, sample->costs) != '\0';
}

static row_extent extent_of(const reader *r, wp_text line)
{
    row_extent current = {0};
    for (wp_table_row row = {line, r->separator}; wp_next_field(&row); current.field_count++) {
        if (row.field.length > 0 && !(r->has_labels && current.field_count == 0)) {
            current.first = current.value_count++ == 0 ? current.field_count : current.first;
            current.end = current.field_count + 1;
        }
    }
    return current;
}

static bool is_listed(const reader *r, const char *name)
{
    wp_terrain terrain = 0;
    return wp_terrains_find(&r->blocked, name, &terrain);
}

static bool is_known(const reader *r, const char *name)
{
    return wp_has_word(". # 0 1", name) || is_listed(r, name) ||
           json_object_get(r->import->options->movement.costs.json, name);
}

/* Whether a line could name all the columns but the first, which the last row uses. */
static bool has_empty_corner(const row_extent *current, const row_extent *last)
{
    return current->first == 1 && last->first == 0 && current->value_count > 1 &&
           current->value_count + 1 == current->end && current->end >= last->end;
}

/* A heading is a line that would be refused as a row and does not look like one. Either it has only
 * words, with no two neighbours equal, or it starts with a word and is short or a comment. */
static bool is_worded_heading(const reader *r, wp_text line, const row_extent *current,
                              const row_extent *last)
{
    wp_table_value value = {0};
    wp_text before = {"", 0};
    bool has_only_words = true;
    bool starts_with_word = false;
    for (wp_table_row row = {line, r->separator}; wp_next_field(&row);) {
        if (row.field.length == 0) {
            continue;
        }
        bool is_word = !wp_read_table_value(row.field, &value) ||
                       (!value.is_number && !is_known(r, value.name));
        has_only_words &= is_word && !wp_texts_equal(row.field, before);
        starts_with_word |= is_word && row.field.length > 1 && before.length <= 1;
        before = row.field;
    }
    bool is_full = has_empty_corner(current, last) || current->value_count == last->value_count;
    return (has_only_words && current->value_count > 1) ||
           (starts_with_word &&
            (!is_full || current->value_count == 1 || wp_starts_with(line, "# ")));
}

/* Whether a line's values count up from 0 or 1 to beyond 1, as column numbers do. */
static bool counts_columns(const reader *r, wp_text line, const row_extent *current,
                           const row_extent *last)
{
    if (current->value_count < 2 ||
        !(has_empty_corner(current, last) || current->value_count == last->value_count)) {
        return false;
    }
    double before = NAN;
    for (wp_table_row row = {line, r->separator}; wp_next_field(&row);) {
        if (row.field.length == 0) {
            continue;
        }
        wp_table_value value;
        bool is_number = wp_read_table_value(row.field, &value) && value.is_number;
        double number = is_number ? strtod(value.name, NULL) : NAN;
        if (!(isnan(before) ? number == 0 || number == 1 : number == before + 1)) {
            return false;
        }
        before = number;
    }
    return before > 1;
}

static wp_text last_line_of(const reader *r)
{
    wp_text text = r->import->content;
    const char padding[] = {r->separator, ' ', '\t', '\r', '\n', '"', '\0'};
    size_t end = text.length;
    while (end > 0 && strchr(padding, text.bytes[end - 1])) {
        end--;
    }
    size_t start = end;
    while (start > 0 && !strchr("\r\n", text.bytes[start - 1])) {
        start--;
    }
    wp_line_cursor lines = {.rest = wp_text_after(text, start)};
    return wp_next_line(&lines) ? lines.line : lines.rest;
}

static bool refuse_counting_line(const reader *r, const wp_line_cursor *lines)
{
    const size_t choices[] = {r->body.number, lines->number};
    for (size_t i = 0; i < WP_COUNT(choices); i++) {
        char text[WP_NUMBER_BYTES + 1];
        *wp_print_integer(text, (int64_t)choices[i]) = '\0';
        wp_import_offer(r->import, text);
    }
    return wp_import_fail_ambiguous(r->import, "heading_lines",
                                    "line %zu (%.*s) may be cells, or may number the columns: say "
                                    "heading_lines=%zu to keep it, or heading_lines=%zu to skip it",
                                    lines->number, wp_shown_length(lines->line), lines->line.bytes,
                                    choices[0], choices[1]);
}

/* Moves `body` past the headings, and sets `heading` to the extent of the last one. */
static bool find_headings(reader *r, wp_text last_line, const row_extent *last, row_extent *heading)
{
    wp_line_cursor lines = r->body;
    for (size_t count = 0;
         count < MOST_HEADINGS && wp_next_line(&lines) && lines.line.bytes < last_line.bytes;) {
        row_extent current = extent_of(r, lines.line);
        if (current.value_count == 0) {
            continue;
        }
        bool counts = counts_columns(r, lines.line, &current, last);
        bool has_corner = has_empty_corner(&current, last);
        if (counts && !has_corner) {
            return refuse_counting_line(r, &lines);
        }
        if (!counts && !is_worded_heading(r, lines.line, &current, last)) {
            break;
        }
        count++;
        wp_import_warn(r->import, "line %zu was taken as a heading: %.*s", lines.number,
                       wp_shown_length(lines.line), lines.line.bytes);
        r->body = lines;
        *heading = current;
    }
    return true;
}

static bool skip_headings(reader *r)
{
    const wp_argument *given = &r->import->options->heading_lines;
    wp_text last_line = last_line_of(r);
    row_extent last = extent_of(r, last_line);
    row_extent heading = {0};
    r->body = (wp_line_cursor){.rest = r->import->content};
    while (given->json && (double)r->body.number < given->number && wp_next_line(&r->body)) {
        row_extent current = extent_of(r, r->body.line);
        heading = current.value_count > 0 ? current : heading;
    }
    if (!given->json && !find_headings(r, last_line, &last, &heading)) {
        return false;
    }
    r->has_labels = has_empty_corner(&heading, &last);
    if (r->has_labels) {
        wp_import_warn(r->import,
                       "the column under the heading's empty corner was taken as labels");
    }
    return true;
}

/* Refuses rows of different lengths, unless empty fields show that the table is not a full one. */
static bool measure(reader *r)
{
    row_extent top = {0};
    row_extent ragged = {0};
    size_t ragged_line = 0;
    size_t row_count = 0; /* with those that are empty */
    size_t filled_count = 0;
    size_t most_fields = 0;
    for (wp_line_cursor lines = r->body; wp_next_line(&lines);) {
        row_extent current = extent_of(r, lines.line);
        row_count += current.value_count > 0 || current.field_count > 1;
        most_fields = current.field_count > most_fields ? current.field_count : most_fields;
        if (current.value_count == 0) {
            continue;
        }
        top = filled_count++ == 0 ? current : top;
        bool is_padded = current.field_count >= top.end && top.field_count >= current.end;
        r->is_sparse |= current.first != top.first ||
                        current.value_count != current.end - current.first ||
                        (current.end != top.end && is_padded);
        if (current.end != top.end && ragged_line == 0) {
            ragged = current;
            ragged_line = lines.number;
        }
        r->end = current.end > r->end ? current.end : r->end;
        r->height = row_count;
    }
    if (r->import->options->empty.json) {
        r->is_sparse = true;
        r->end = most_fields;
        r->height = row_count;
    } else if (r->is_sparse && (most_fields > r->end || row_count > r->height)) {
        wp_import_warn(r->import, "the empty columns and rows after the last value were dropped; "
                                  "empty=open keeps them");
    }
    r->first = r->is_sparse ? r->has_labels : top.first;
    r->height = r->is_sparse ? r->height : filled_count;
    if (ragged_line > 0 && !r->is_sparse) {
        wp_fail(r->import->problem, WP_INVALID_MAP,
                "the row has %zu cells, expected %zu: all rows must be equally long",
                ragged.value_count, top.value_count);
        return wp_fail_on_line(r->import->problem, ragged_line);
    }
    return true;
}

/* A value that nothing has priced costs 1 for now; `check_values` judges that. */
static bool read_cell(reader *r, wp_text field, wp_terrain *cell)
{
    wp_import *import = r->import;
    if (field.length == 0) {
        r->empty_count++;
        *cell = import->options->empty.choice == WP_EMPTY_OPEN ? WP_TERRAIN_OPEN : WP_TERRAIN_WALL;
        return true;
    }
    unsigned char first = (unsigned char)field.bytes[0];
    int16_t *met = field.length == 1 && first < 128 ? &r->by_character[first] : &(int16_t){0};
    if (*met > 0) {
        *cell = (wp_terrain)(*met - 1);
        return true;
    }
    wp_table_value value;
    if (!wp_read_table_value(field, &value)) {
        return wp_fail(import->problem, WP_INVALID_MAP,
                       "expected a cell's value, of up to %d bytes of UTF-8, found \"%.*s\"",
                       WP_MAX_NAME_BYTES, wp_shown_length(field), field.bytes);
    }
    bool blocks =
        import->options->blocked.json ? is_listed(r, value.name) : strcmp(value.name, "1") == 0;
    if (!wp_import_terrain(import, value.name, blocks ? INFINITY : 1, cell)) {
        return false;
    }
    *met = (int16_t)(*cell + 1);
    r->has_numbers |= value.is_number;
    if (!value.is_number && r->first_lines[*cell] == 0) {
        r->first_lines[*cell] = r->line;
    }
    return true;
}

static bool read_row(reader *r, wp_text line, wp_terrain *cells)
{
    wp_table_row row = {line, r->separator};
    for (size_t x = 0; x < r->end; x++) {
        wp_text field = wp_next_field(&row) ? row.field : (wp_text){"", 0};
        if (x >= r->first && !read_cell(r, field, &cells[x - r->first])) {
            return false;
        }
    }
    return true;
}

static bool is_row(const reader *r, wp_text line)
{
    size_t count = 0;
    for (wp_table_row row = {line, r->separator}; wp_next_field(&row); count++) {
        if ((row.field.length > 0 && !(r->has_labels && count == 0)) ||
            (r->is_sparse && count > 0)) {
            return true;
        }
    }
    return false;
}

static bool read_rows(reader *r)
{
    wp_description *map = &r->import->description;
    wp_line_cursor lines = r->body;
    for (size_t y = 0; y < r->height && wp_next_line(&lines);) {
        r->line = lines.number;
        if (is_row(r, lines.line) &&
            !read_row(r, lines.line, map->cells + y++ * (size_t)map->width)) {
            return wp_fail_on_line(r->import->problem, lines.number);
        }
    }
    return true;
}

/* With `blocked`, any unlisted value is open. That must not hide a missing value, so a spreadsheet
 * error is refused, and any other word among numbers gets a warning. */
static bool check_words(const reader *r)
{
    wp_import *import = r->import;
    const wp_terrains *terrains = &import->description.terrains;
    size_t word_count = 0;
    size_t first = 0;
    for (size_t i = r->priced_count; i < terrains->count; i++) {
        const char *name = terrains->names.items[i];
        if (r->first_lines[i] == 0 || is_known(r, name)) {
            continue;
        }
        if (wp_is_error_value(name, r->has_numbers)) {
            wp_import_fail_ambiguous(import, "blocked",
                                     "a cell holds \"%s\", which is an error or a missing value. "
                                     "Correct it, add it to blocked, or give it a price in costs",
                                     name);
            return wp_fail_on_line(import->problem, r->first_lines[i]);
        }
        first = word_count++ == 0 ? i : first;
    }
    if (word_count > 0 && r->has_numbers) {
        wp_import_warn(
            import, "values that are not numbers, taken as open, such as \"%s\" on line %zu: %zu",
            terrains->names.items[first], r->first_lines[first], word_count);
    }
    return true;
}

static bool check_values(const reader *r)
{
    wp_import *import = r->import;
    const wp_terrains *terrains = &import->description.terrains;
    const char *unknown = NULL;
    for (size_t i = r->priced_count; i < terrains->count; i++) {
        const char *name = terrains->names.items[i];
        if (!unknown && !is_known(r, name)) {
            unknown = name;
        }
        wp_import_offer(import, name);
    }
    for (size_t i = 0; i < r->blocked.count; i++) {
        if (!wp_terrains_find(terrains, r->blocked.names.items[i], &(wp_terrain){0})) {
            wp_import_warn(import, "no cell has the value \"%s\"", r->blocked.names.items[i]);
        }
    }
    if (r->empty_count > 0 && !import->options->empty.json) {
        wp_import_warn(import, "empty cells, taken as open (see empty=blocked): %zu",
                       r->empty_count);
    }
    if (import->options->blocked.json) {
        return check_words(r);
    }
    return !unknown || wp_import_fail_ambiguous(
                           import, "blocked",
                           "the value \"%s\" has no price. List all the values that block, "
                           "as in blocked=%s, or give it a price in costs",
                           unknown, unknown);
}

static bool read_blocked(reader *r)
{
    const char *list = r->import->options->blocked.string;
    wp_table_row row = {{list, list ? strlen(list) : 0}, ',', .is_over = !list};
    while (wp_next_field(&row)) {
        wp_table_value value;
        if (!wp_read_table_value(row.field, &value)) {
            return wp_fail_field(r->import->problem, "blocked", WP_INVALID,
                                 "expected values of up to %d bytes", WP_MAX_NAME_BYTES);
        }
        if (value.name[0] != '\0' &&
            !wp_check(r->import->problem, wp_terrains_set(&r->blocked, value.name, INFINITY))) {
            return false;
        }
    }
    return true;
}

static bool read_table(reader *r)
{
    wp_import *import = r->import;
    if (!skip_headings(r) || !measure(r) ||
        !wp_import_begin_grid(import, r->end > r->first ? r->end - r->first : 0, r->height, "",
                              is_listed(r, ".") ? "." : "")) {
        return false;
    }
    r->priced_count = import->description.terrains.count;
    const char *list = import->options->blocked.string;
    char quoted[] = {'"', r->separator, '"', '\0'};
    const char *shown = quoted;
    if (r->separator == '\t' || r->separator == ' ') {
        shown = r->separator == '\t' ? "tabs" : "spaces";
    }
    wp_import_set_rule(import, "fields between %s; the values that block are %.150s", shown,
                       list ? list : "1 and #");
    return read_rows(r) && check_values(r);
}

static bool read_csv(wp_import *import)
{
    char separator = wp_find_separator(import->content, import->options->movement.costs.json);
    reader r = {.import = import, .separator = (char)(separator ? separator : ',')};
    bool ok = wp_check_line_breaks(import) && read_blocked(&r) && read_table(&r);
    wp_terrains_free(&r.blocked);
    return ok;
}

const wp_format wp_csv_format = {
    .name = "csv",
    .extensions = ".csv .tsv",
    .options = "blocked empty heading_lines",
    .may_expand = true,
    .is_general = true,
    .recognises = recognises,
    .read = read_csv,
};
