#include "base/array.h"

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

void wp_reverse(void *items, size_t count, size_t item_size)
{
    for (size_t i = 0; i < count / 2; i++) {
        char *low = (char *)items + i * item_size;
        char *high = (char *)items + (count - 1 - i) * item_size;
        for (size_t byte = 0; byte < item_size; byte++) {
            char held = low[byte];
            low[byte] = high[byte];
            high[byte] = held;
        }
    }
}
