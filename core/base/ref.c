#include "base/ref.h"

#include <stdint.h>

#include "base/assert.h"
#include "base/compiler.h"
#include "base/memory.h"

typedef struct header {
    wp_references holders;
    wp_ref_destroy *destroy;
    size_t bytes;
    bool is_edited;
    _Alignas(max_align_t) char content[];
} header;

static atomic_size_t total_bytes;

static header *header_of(const void *object)
{
    return WP_CONTAINER(object, header, content);
}

void *wp_ref_create(size_t bytes, wp_ref_destroy *destroy)
{
    header *head = bytes < SIZE_MAX / 2 ? wp_allocate_zeroed(1, sizeof *head + bytes) : NULL;
    if (!head) {
        return NULL;
    }
    atomic_init(&head->holders, 1);
    head->destroy = destroy;
    wp_ref_add_bytes(head->content, wp_memory_size(head));
    return head->content;
}

void *wp_ref_retain(const void *object)
{
    if (object) {
        WP_ASSERT(atomic_load(&header_of(object)->holders) > 0);
        wp_references_add(&header_of(object)->holders);
    }
    return (void *)object;
}

void wp_ref_release(const void *object)
{
    header *head = object ? header_of(object) : NULL;
    if (head && wp_references_drop(&head->holders)) {
        if (head->destroy) {
            head->destroy(head->content);
        }
        atomic_fetch_sub_explicit(&total_bytes, head->bytes, memory_order_relaxed);
        wp_free(head);
    }
}

bool wp_ref_is_sole(const void *object)
{
    return atomic_load_explicit(&header_of(object)->holders, memory_order_acquire) == 1;
}

size_t wp_ref_bytes(const void *object)
{
    return object ? header_of(object)->bytes : 0;
}

void wp_ref_add_bytes(void *object, size_t bytes)
{
    header_of(object)->bytes += bytes;
    atomic_fetch_add_explicit(&total_bytes, bytes, memory_order_relaxed);
}

size_t wp_ref_total_bytes(void)
{
    return atomic_load_explicit(&total_bytes, memory_order_relaxed);
}

void wp_ref_mark_edited(void *object)
{
    header_of(object)->is_edited = true;
}

wp_footprint wp_ref_footprint(const void *object)
{
    size_t bytes = wp_ref_bytes(object);
    return (wp_footprint){bytes, object && header_of(object)->is_edited ? bytes : 0};
}

void wp_footprint_replace(wp_footprint *footprint, const void *old, const void *object)
{
    wp_footprint gone = wp_ref_footprint(old);
    wp_footprint_add(footprint, wp_ref_footprint(object));
    footprint->whole_bytes -= gone.whole_bytes;
    footprint->edited_bytes -= gone.edited_bytes;
}
