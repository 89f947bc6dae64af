/* The one allocator. It counts what is held, and tests can make it fail. Any thread may call it. */
#pragma once

#include <stddef.h>

/* Each returns NULL on failure, which includes overflow of `count * size`. Asking for zero bytes
 * succeeds. */
void *wp_allocate(size_t count, size_t size);
void *wp_allocate_zeroed(size_t count, size_t size);
/* On failure `memory` is untouched and still the caller's. */
void *wp_reallocate(void *memory, size_t count, size_t size);
/* A copy of `length` bytes with a NUL after them. */
char *wp_copy_text(const char *text, size_t length);
void wp_free(void *memory);

#define WP_NEW(type) ((type *)wp_allocate_zeroed(1, sizeof(type)))

/* Gives freed memory back to the system, which the C library may not do by itself. It is slow. */
void wp_memory_trim(void);

size_t wp_memory_held_bytes(void);

/* The bytes that an allocation occupies, including the C library's header. */
size_t wp_memory_size(const void *memory);

/* Makes the `nth` allocation from now fail, counting from 1; 0 makes none fail. Returns how many
 * the previous countdown had left, which is 0 if its failure happened. */
size_t wp_memory_fail_at(size_t nth);
