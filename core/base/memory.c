#include "base/memory.h"

#include <malloc.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

static atomic_size_t held_bytes;
static atomic_size_t allocations_until_failure;

/* Returns the number of bytes to ask the C library for, or 0 if this allocation must fail. */
static size_t bytes_to_request(size_t count, size_t size)
{
    if (atomic_load_explicit(&allocations_until_failure, memory_order_relaxed) != 0 &&
        atomic_fetch_sub(&allocations_until_failure, 1) == 1) {
        return 0;
    }
    size_t bytes = 0;
    if (__builtin_mul_overflow(count, size, &bytes)) {
        return 0;
    }
    return bytes > 0 ? bytes : 1;
}

static void *count_held(void *memory, size_t bytes_before)
{
    if (memory) {
        atomic_fetch_add_explicit(&held_bytes, malloc_usable_size(memory) - bytes_before,
                                  memory_order_relaxed);
    }
    return memory;
}

void *wp_allocate(size_t count, size_t size)
{
    return wp_reallocate(NULL, count, size);
}

void *wp_allocate_zeroed(size_t count, size_t size)
{
    size_t bytes = bytes_to_request(count, size);
    return bytes > 0 ? count_held(calloc(1, bytes), 0) : NULL;
}

void *wp_reallocate(void *memory, size_t count, size_t size)
{
    size_t bytes = bytes_to_request(count, size);
    size_t bytes_before = malloc_usable_size(memory);
    return bytes > 0 ? count_held(realloc(memory, bytes), bytes_before) : NULL;
}

char *wp_copy_text(const char *text, size_t length)
{
    char *copy = wp_allocate(length + 1, 1);
    if (copy) {
        memcpy(copy, text, length);
        copy[length] = '\0';
    }
    return copy;
}

void wp_free(void *memory)
{
    if (memory) {
        atomic_fetch_sub_explicit(&held_bytes, malloc_usable_size(memory), memory_order_relaxed);
        free(memory);
    }
}

void wp_memory_trim(void)
{
#ifdef __GLIBC__
    malloc_trim(0);
#endif
}

size_t wp_memory_held_bytes(void)
{
    return atomic_load(&held_bytes);
}

size_t wp_memory_size(const void *memory)
{
    return memory ? malloc_usable_size((void *)memory) + sizeof(size_t) : 0;
}

size_t wp_memory_fail_at(size_t nth)
{
    return atomic_exchange(&allocations_until_failure, nth);
}
