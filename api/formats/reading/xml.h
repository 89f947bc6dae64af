/* Reading XML with expat, into an arena and within a budget.
 *
 * A document may name a DTD, which is never opened, but may declare nothing of its own. So it has
 * no entities to expand, beyond the five that XML defines. */
#pragma once

#include "base/containers/arena.h"
#include "json/problem.h"

typedef struct wp_xml {
    const char *name;
    wp_text text; /* of an element with no children; a NUL follows it */
    size_t line;
    struct wp_xml *parent;
    struct wp_xml *first_child;
    struct wp_xml *next;
    const char *attributes[]; /* names and values in turn, and then NULL */
} wp_xml;

/* The root element, or NULL on failure. `limit_bytes` bounds the whole arena. */
const wp_xml *wp_xml_parse(wp_arena *arena, wp_text text, size_t limit_bytes, wp_problem *problem);

/* NULL if it has none of that name. */
const char *wp_xml_attribute(const wp_xml *element, const char *name);
