/* The component labels that edits have merged.
 *
 * When a door opens, relabelling one side of it would take time in proportion to the map. So
 * cells and nodes keep their old labels, which are read through this short list of aliases. NULL
 * is the empty list. */
#pragma once

#include <stdint.h>

#include "base/ref.h"
#include "base/status.h"

/* A space with more aliases than this should have its components rebuilt. */
enum {
    WP_MOST_ALIASES = 1024
};

/* A reference-counted object. */
typedef struct wp_component_aliases {
    size_t count;
    struct wp_component_alias {
        uint32_t label;
        uint32_t component;
    } items[]; /* in the order of their labels */
} wp_component_aliases;

/* The component that a stored label stands for. */
uint32_t wp_component_aliases_find(const wp_component_aliases *aliases, uint32_t label);

/* Makes two labels stand for one component. `aliases` is a reference, which may be replaced. */
wp_status wp_component_aliases_merge(const wp_component_aliases **aliases, uint32_t a, uint32_t b);

static inline bool wp_component_aliases_are_many(const wp_component_aliases *aliases)
{
    return aliases && aliases->count > WP_MOST_ALIASES;
}
