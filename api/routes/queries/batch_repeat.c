#include "routes/queries/batch_repeat.h"

#include <stdlib.h>

#include "json/text.h"

enum {
    MOST_DIGITS = 15, /* a whole number with no more is exact as a double */
    LONGEST_NAME = 31
};

/* Each reader takes the place to read at, and returns the place after what it has read, or NULL.
 * None can run past the body: a comma or a bracket follows every item of a list, and one that is
 * within a point's brackets does not end an item. */

static const char *skip_blanks(const char *at)
{
    while (*at == ' ' || *at == '\n' || *at == '\r' || *at == '\t') {
        at++;
    }
    return at;
}

static const char *skip_mark(const char *at, char mark)
{
    at = skip_blanks(at);
    return *at == mark ? skip_blanks(at + 1) : NULL;
}

static bool is_digit(char character)
{
    return character >= '0' && character <= '9';
}

static const char *read_integer(const char *at, int64_t *integer)
{
    bool is_negative = *at == '-';
    const char *first = is_negative ? at + 1 : at;
    int64_t size = 0;
    for (at = first; is_digit(*at) && at - first < MOST_DIGITS; at++) {
        size = size * 10 + (*at - '0');
    }
    *integer = is_negative ? -size : size;
    bool has_leading_zero = *first == '0' && at - first > 1;
    return at > first && !has_leading_zero ? at : NULL;
}

static const char *read_number(const char *start, double *number)
{
    int64_t integer = 0;
    const char *at = read_integer(start, &integer);
    *number = (double)integer;
    if (at && at[0] == '.' && is_digit(at[1])) {
        *number = strtod(start, NULL);
        do {
            at++;
        } while (is_digit(*at));
    }
    return at;
}

static const char *read_point(const char *at, const wp_query_filter *filter, wp_argument *point)
{
    double coordinates[3] = {0};
    size_t count = filter->up == WP_FLAT ? 2 : 3;
    for (size_t i = 0; i < count; i++) {
        at = skip_mark(at, i == 0 ? '[' : ',');
        at = at ? read_number(at, &coordinates[i]) : NULL;
        if (!at || (filter->has_whole_points && coordinates[i] != floor(coordinates[i]))) {
            return NULL;
        }
    }
    if (filter->up == WP_FLAT) {
        point->point = (wp_point){coordinates[0], coordinates[1]};
    } else {
        point->position = wp_position_from(coordinates, filter->up);
    }
    return skip_mark(at, ']');
}

/* Steps over an id that can be echoed as it stands: an integer, or ASCII with nothing escaped. */
static const char *skip_plain_id(const char *at, const char *end)
{
    if (*at != '"') {
        int64_t integer = 0;
        const char *after = read_integer(at, &integer);
        return *at == '-' && integer == 0 ? NULL : after;
    }
    do {
        at++;
    } while (at < end && *at >= ' ' && *at <= '~' && *at != '"' && *at != '\\');
    return at < end && *at == '"' ? at + 1 : NULL;
}

/* Reads a member whose text differs from that of the model's member in the same place. */
static bool read_member(wp_call *call, wp_text model_member, wp_text member, wp_text *id)
{
    /* The two must be alike as far as the colon. The model is valid, so the name is too. */
    const char *colon = memchr(model_member.bytes, ':', model_member.length);
    size_t head_length = colon ? (size_t)(colon - model_member.bytes) + 1 : SIZE_MAX;
    if (head_length > member.length || memcmp(member.bytes, model_member.bytes, head_length) != 0) {
        return false;
    }
    char name[LONGEST_NAME + 1] = "";
    const char *letters = skip_blanks(member.bytes) + 1;
    for (size_t i = 0; i < LONGEST_NAME && letters[i] != '"' && letters[i] != ':'; i++) {
        name[i] = letters[i];
    }
    const char *value = skip_blanks(member.bytes + head_length);
    const char *end = member.bytes + member.length;
    if (strcmp(name, "id") == 0) {
        const char *after = skip_plain_id(value, end);
        *id = (wp_text){value, after ? (size_t)(after - value) : 0};
        return after && skip_blanks(after) == end;
    }
    const wp_field *field = wp_fields_find(&call->route->fields, name);
    if (!field || field->type != WP_POINT) {
        return false;
    }
    wp_argument *point = wp_field_argument(field, call->request);
    return point->origin == WP_GIVEN && read_point(value, &call->query.filter, point) == end;
}

/* The member of an object that follows the brace or the comma at `mark`. */
static wp_text member_after(wp_text object, const char *mark)
{
    size_t start = (size_t)(mark - object.bytes) + 1;
    return (wp_text){mark + 1, wp_json_end_of_value(object, start) - start};
}

bool wp_batch_read_repeat(wp_call *call, wp_text model_text, wp_text text, wp_text *id)
{
    const char *end = text.bytes + text.length;
    const char *mark = skip_blanks(text.bytes);
    const char *model_mark = skip_blanks(model_text.bytes);
    while (mark < end && *mark == *model_mark) {
        if (*mark == '}') {
            return skip_blanks(mark + 1) == end;
        }
        wp_text member = member_after(text, mark);
        wp_text model_member = member_after(model_text, model_mark);
        if (!wp_texts_equal(member, model_member) && !read_member(call, model_member, member, id)) {
            return false;
        }
        mark = member.bytes + member.length;
        model_mark = model_member.bytes + model_member.length;
    }
    return false;
}
