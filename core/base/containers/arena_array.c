#include "base/containers/arena_array.h"

bool wp_arena_grow(wp_arena *arena, void *items, size_t *capacity, size_t needed, size_t item_size)
{
    size_t room = needed > 2 * *capacity ? needed : 2 * *capacity;
    void *grown = wp_arena_allocate(arena, room, item_size);
    if (!grown) {
        return false;
    }
    if (*capacity > 0) {
        void *old = NULL;
        memcpy(&old, items, sizeof old);
        memcpy(grown, old, *capacity * item_size);
    }
    memcpy(items, &grown, sizeof grown);
    *capacity = room;
    return true;
}
