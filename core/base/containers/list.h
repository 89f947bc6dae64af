/* Intrusive circular lists. The list itself is a sentinel node that stands for both ends. A
 * zeroed node is in no list. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

typedef struct wp_list_node {
    struct wp_list_node *previous;
    struct wp_list_node *next;
} wp_list_node;

/* The body may remove `node`, and no other. */
#define WP_LIST_EACH(node, list)                                                                   \
    for (wp_list_node * (node) = (list)->next, *node##_next = (node)->next; (node) != (list);      \
         (node) = node##_next, node##_next = (node)->next)

static inline void wp_list_init(wp_list_node *list)
{
    list->previous = list->next = list;
}

static inline bool wp_list_is_empty(const wp_list_node *list)
{
    return list->next == list;
}

/* Inserts `node` before `place`. If `place` is the list itself, that appends it. */
static inline void wp_list_insert(wp_list_node *place, wp_list_node *node)
{
    *node = (wp_list_node){.previous = place->previous, .next = place};
    place->previous->next = node;
    place->previous = node;
}

static inline bool wp_list_node_is_listed(const wp_list_node *node)
{
    return node->next != NULL;
}

/* Does nothing to a node that is in no list. */
static inline void wp_list_remove(wp_list_node *node)
{
    if (wp_list_node_is_listed(node)) {
        node->previous->next = node->next;
        node->next->previous = node->previous;
        *node = (wp_list_node){0};
    }
}

/* Moves `node`, which must be in `list`, to the front. */
static inline void wp_list_put_first(wp_list_node *list, wp_list_node *node)
{
    node->previous->next = node->next;
    node->next->previous = node->previous;
    wp_list_insert(list->next, node);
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

/* Removes and returns the first node, or NULL if the list is empty. */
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
