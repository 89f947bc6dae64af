#include "search/components/component_aliases.h"

#include "base/containers/sort.h"

/* The place where the label is, or belongs. */
static size_t place_of(const wp_component_aliases *aliases, uint32_t label)
{
    size_t place = 0;
    WP_LOWER_BOUND(place, aliases ? aliases->count : 0, aliases->items[place].label < label);
    return place;
}

uint32_t wp_component_aliases_find(const wp_component_aliases *aliases, uint32_t label)
{
    size_t place = place_of(aliases, label);
    return aliases && place < aliases->count && aliases->items[place].label == label
               ? aliases->items[place].component
               : label;
}

wp_status wp_component_aliases_merge(const wp_component_aliases **aliases, uint32_t a, uint32_t b)
{
    const wp_component_aliases *old = *aliases;
    a = wp_component_aliases_find(old, a);
    b = wp_component_aliases_find(old, b);
    if (a == b) {
        return WP_OK;
    }
    struct wp_component_alias added = {a > b ? a : b, a > b ? b : a};
    size_t count = old ? old->count : 0;
    wp_component_aliases *merged = wp_ref_create(sizeof *merged + (count + 1) * sizeof added, NULL);
    WP_TRY_ALLOC(merged);
    wp_ref_mark_edited(merged);
    size_t place = place_of(old, added.label);
    merged->count = count + 1;
    merged->items[place] = added;
    for (size_t i = 0; i < count; i++) {
        struct wp_component_alias alias = old->items[i];
        alias.component = alias.component == added.label ? added.component : alias.component;
        merged->items[i < place ? i : i + 1] = alias;
    }
    wp_ref_release(old);
    *aliases = merged;
    return WP_OK;
}
