#include "formats/reading/unique_ids.h"

#include <stdio.h>
#include <stdlib.h>

/* The most bytes of a name that a numbered id keeps. */
enum {
    MOST_STEM_BYTES = WP_MAX_NAME_BYTES - sizeof "#4294967295"
};

typedef struct named {
    const char *id; /* as the file has it */
    size_t place;
    wp_shape *shape;
} named;

static int compare_ids(const void *a, const void *b)
{
    return strcmp(((const named *)a)->id, ((const named *)b)->id);
}

static int compare_named(const void *a, const void *b)
{
    int order = compare_ids(a, b);
    if (order != 0) {
        return order;
    }
    return ((const named *)a)->place > ((const named *)b)->place ? 1 : -1;
}

static bool number_duplicates(wp_import *import, const named *all, size_t count,
                              wp_name_list *shared)
{
    unsigned nth = 1;
    wp_text stem = {"", 0};
    for (size_t i = 1; i < count; i++) {
        if (compare_ids(&all[i - 1], &all[i]) != 0) {
            continue;
        }
        wp_text prefix = wp_start_of_name(all[i].id, MOST_STEM_BYTES);
        if (!wp_texts_equal(prefix, stem)) {
            wp_name_list_add(shared, all[i].id);
            nth = 1;
            stem = prefix;
        }
        char id[WP_MAX_NAME_BYTES + 1];
        do {
            snprintf(id, sizeof id, "%.*s#%u", (int)stem.length, stem.bytes, ++nth);
        } while (bsearch(&(named){id}, all, count, sizeof *all, compare_ids));
        all[i].shape->id =
            wp_keep_text(&import->description.arena, wp_text_of(id), import->problem);
        if (!all[i].shape->id) {
            return false;
        }
    }
    return true;
}

bool wp_make_ids_unique(wp_import *import, wp_name_list *shared)
{
    wp_shapes *lists[] = {&import->description.obstacles, &import->description.regions};
    named *all =
        wp_arena_allocate(&import->scratch, lists[0]->count + lists[1]->count, sizeof *all);
    if (!all) {
        return wp_check(import->problem, WP_NO_MEMORY);
    }
    size_t count = 0;
    for (size_t list = 0; list < WP_COUNT(lists); list++) {
        for (size_t i = 0; i < lists[list]->count; i++) {
            wp_shape *shape = &lists[list]->items[i];
            all[count] = (named){shape->id, count, shape};
            count += shape->id != NULL;
        }
    }
    qsort(all, count, sizeof *all, compare_named);
    return number_duplicates(import, all, count, shared);
}
