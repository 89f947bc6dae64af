#include "engine/catalog/notices.h"

#include <stdlib.h>
#include <string.h>

typedef struct wp_notice {
    const char *text; /* It follows the id in the same allocation. */
    char id[];
} wp_notice;

static int compare_to_id(const void *id, const void *place)
{
    return strcmp(id, (*(wp_notice *const *)place)->id);
}

static wp_notice **find(const wp_notices *notices, const char *id)
{
    if (notices->by_id.count == 0) {
        return NULL;
    }
    return (wp_notice **)bsearch(id, (const void *)notices->by_id.items, notices->by_id.count,
                                 sizeof(wp_notice *), compare_to_id);
}

bool wp_notices_add(wp_notices *notices, const char *id, const char *text)
{
    size_t id_size = strlen(id) + 1;
    size_t text_size = strlen(text) + 1;
    wp_notice *notice = wp_allocate(sizeof *notice + id_size + text_size, 1);
    if (!notice || !WP_RESERVE(&notices->by_id, 1)) {
        wp_free(notice);
        return false;
    }
    memcpy(notice->id, id, id_size);
    notice->text = memcpy(notice->id + id_size, text, text_size);
    wp_notice **sorted = notices->by_id.items;
    size_t place = notices->by_id.count++;
    for (; place > 0 && strcmp(sorted[place - 1]->id, id) > 0; place--) {
        sorted[place] = sorted[place - 1];
    }
    sorted[place] = notice;
    return true;
}

void wp_notices_remove(wp_notices *notices, const char *id)
{
    wp_notice **place = find(notices, id);
    if (place) {
        wp_free(*place);
        size_t later_count = --notices->by_id.count - (size_t)(place - notices->by_id.items);
        memmove((void *)place, (const void *)(place + 1), later_count * sizeof(wp_notice *));
    }
}

const char *wp_notices_find(const wp_notices *notices, const char *id)
{
    wp_notice **place = find(notices, id);
    return place ? (*place)->text : NULL;
}

void wp_notices_free(wp_notices *notices)
{
    for (size_t i = 0; i < notices->by_id.count; i++) {
        wp_free(notices->by_id.items[i]);
    }
    WP_ARRAY_FREE(&notices->by_id);
}
