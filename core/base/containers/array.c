#include "base/containers/array.h"

#include <string.h>

enum {
    LEAST_BYTES = 256
};

bool wp_array_grow(void *items, size_t *capacity, size_t needed, size_t item_size)
{
    size_t wanted = *capacity * 2 + LEAST_BYTES / item_size;
    if (wanted < needed) {
        wanted = needed;
    }
    /* The pointer's type is unknown here, so it is copied rather than cast. */
    void *memory = NULL;
    memcpy(&memory, items, sizeof memory);
    memory = wp_reallocate(memory, wanted, item_size);
    if (!memory) {
        return false;
    }
    memcpy(items, &memory, sizeof memory);
    *capacity = wanted;
    return true;
}
