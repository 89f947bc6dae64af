/* Intrusive circular lists. A list is a link that stands for both ends. A zeroed link is in no
 * list. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

typedef struct wp_list_node {
    struct wp_list_node *previous;
    struct wp_list_node *next;
} wp_list_node;

/* The body may remove `link`, and no other. */
#define WP_LIST_EACH(link, list)                                                                   \
    for (wp_list_node * (link) = (list)->next, *link##_next = (link)->next; (link) != (list);      \
         (link) = link##_next, link##_next = (link)->next)

static inline void wp_list_init(wp_list_node *list)
{
    list->previous = list->next = list;
}

static inline bool wp_list_is_empty(const wp_list_node *list)
{
    return list->next == list;
}

/* Puts `link` before `place`: at the end, if that is the list itself. */
static inline void wp_list_insert(wp_list_node *place, wp_list_node *link)
{
    *link = (wp_list_node){.previous = place->previous, .next = place};
    place->previous->next = link;
    place->previous = link;
}

static inline bool wp_list_node_is_listed(const wp_list_node *link)
{
    return link->next != NULL;
}

/* Does nothing to a link that is in no list. */
static inline void wp_list_remove(wp_list_node *link)
{
    if (wp_list_node_is_listed(link)) {
        link->previous->next = link->next;
        link->next->previous = link->previous;
        *link = (wp_list_node){0};
    }
}

/* `link` must be in `list`. */
static inline void wp_list_put_first(wp_list_node *list, wp_list_node *link)
{
    link->previous->next = link->next;
    link->next->previous = link->previous;
    wp_list_insert(list->next, link);
}

/* Makes `to`, which need not be initialised, a list of all that was in `from`. */
static inline void wp_list_move(wp_list_node *to, wp_list_node *from)
{
    wp_list_init(to);
    if (!wp_list_is_empty(from)) {
        *to = *from;
        to->next->previous = to->previous->next = to;
        wp_list_init(from);
    }
}

/* Removes and returns the first link, or NULL. */
static inline wp_list_node *wp_list_take(wp_list_node *list)
{
    wp_list_node *first = list->next;
    if (first == list) {
        return NULL;
    }
    list->next = first->next;
    first->next->previous = list;
    *first = (wp_list_node){0};
    return first;
}
