/* Reading a request's fields by a table.
 *
 * A field's row gives its name, type, default, limits and help. The reader, its messages and the
 * OpenAPI document all come from that row, so they cannot disagree. Values land in a struct of
 * wp_argument members, at the row's offset. */
#pragma once

#include "engine/queries/options.h"
#include "json/json.h"
#include "json/number.h"

typedef enum wp_field_type {
    WP_FLAG,
    WP_INTEGER,
    WP_NUMBER,
    WP_CHOICE,
    WP_CHOICES, /* one choice or a list of them, read as a bit for each */
    WP_STRING,
    WP_POINT,
    WP_POINTS,
    WP_SHAPES,  /* a list, whose items its route reads */
    WP_NUMBERS, /* one number or a list of them, which its route reads */
    WP_PRICES,  /* an object of terrain names, each with a price or null */
    WP_OBJECT,
    WP_LIST,
    WP_ANY,
} wp_field_type;

/* Which of the server's limits applies to a field's number, or to the length of its list. If a
 * request is over several, the first in this order is reported. */
typedef enum wp_quota {
    WP_NO_QUOTA,
    WP_QUOTA_TIMEOUT,
    WP_QUOTA_INTERVAL,
    WP_QUOTA_POINTS,
    WP_QUOTA_EDITS,
    WP_QUOTA_AGENTS,
    WP_QUOTA_PAIRS, /* a matrix's targets, which are counted once for each of its `sources` */
    WP_QUOTA_SHAPES,
} wp_quota;

typedef struct wp_field {
    const char *name; /* NULL ends a table */
    size_t offset;
    wp_field_type type;
    const char *help;
    bool required;
    bool takes_height; /* its points may have three coordinates, if the map is a level */
    unsigned spaces;   /* the wp_space_mask of where it has a meaning; 0 for anywhere */
    wp_quota quota;
    bool has_default;
    double default_value; /* of a flag, a number or a choice's index */
    double least;
    bool is_above_least;        /* `least` itself is not allowed */
    double most;                /* 0 if there is no bound */
    const char *const *choices; /* ends with NULL */
    const char *schema;         /* of an object or a list, by its name in schemas.json */
} wp_field;

/* The parts of a row. It begins with WP_FIELD, for a member of the struct `holder`, or with WP_ROW
 * if it has help. Choices are listed in the order of their enum. */
#define WP_FIELD(holder, member, kind)                                                             \
    .name = #member, .offset = offsetof(holder, member), .type = (kind)
#define WP_ROW(holder, member, kind, text) WP_FIELD(holder, member, kind), .help = (text)
#define WP_DEFAULT(value) .has_default = true, .default_value = (value)
#define WP_ONE_OF(...) .choices = ((const char *const[]){__VA_ARGS__, NULL})

enum {
    WP_MAX_FIELD_TABLES = 6
};

/* All the fields of one request, as tables followed by NULL. Each table is for the request's
 * struct, or for a struct with which that one begins. */
typedef struct wp_fields {
    const wp_field *tables[WP_MAX_FIELD_TABLES + 1];
} wp_fields;

#define WP_FIELDS_EACH(field, fields)                                                              \
    for (const wp_field *const *table_ = (fields)->tables; *table_; table_++)                      \
        for (const wp_field *(field) = *table_; (field)->name; (field)++)

enum {
    WP_MAX_NAME_BYTES = 128
};

const wp_field *wp_fields_find(const wp_fields *fields, const char *name);

/* Refuses `name`, offering the nearest of `fields`. Returns false. */
bool wp_fields_refuse(const wp_fields *fields, const char *name, wp_problem *problem);

static inline wp_argument *wp_field_argument(const wp_field *field, void *arguments)
{
    return (wp_argument *)(void *)((char *)arguments + field->offset);
}

/* The argument of the field with this name, or NULL if there is no such field. */
wp_argument *wp_fields_argument(const wp_fields *fields, void *arguments, const char *name);

/* Reads one value that the request gives. null is the same as giving none. */
bool wp_field_read(const wp_field *field, void *arguments, json_t *value, wp_problem *problem);

/* Reads an object that the request gives. Unknown names and names given before are refused. */
bool wp_fields_read(const wp_fields *fields, void *arguments, json_t *object, wp_problem *problem);

/* Fills what is still unset from `object`, which may be NULL. Names not in `fields` are skipped. */
bool wp_fields_inherit(const wp_fields *fields, void *arguments, json_t *object,
                       wp_problem *problem);

/* Gives each field that is still unset its default, or refuses if that field is required. */
bool wp_fields_complete(const wp_fields *fields, void *arguments, wp_problem *problem);

/* Says that `value` is not what was `expected`. Returns false. */
bool wp_fail_expected(wp_problem *problem, const char *expected, json_t *value);

/* Reads [x, y] or {"x": x, "y": y}. */
bool wp_read_point(json_t *value, wp_point *point, wp_problem *problem);

/* Refuses the argument if it was given: it "has no meaning", followed by `when`. */
bool wp_check_unused(const char *name, const wp_argument *argument, const char *when,
                     wp_problem *problem);

/* The price in a value of a WP_PRICES field. */
double wp_price_of(json_t *value);

/* The name of the terrain that a value stands for: the text of a string or a number, or "0" or "1"
 * for a boolean. NULL for any other value. The name may be written in `room`. */
const char *wp_terrain_name_of(json_t *value, char room[WP_NUMBER_BYTES + 1]);
