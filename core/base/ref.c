#include "base/ref.h"

#include <stdatomic.h>
#include <stdint.h>

#include "base/compiler.h"
#include "base/memory.h"

typedef struct header {
    atomic_size_t holders;
    wp_ref_destroy *end;
    size_t bytes;
    bool is_edited;
    _Alignas(max_align_t) char content[];
} header;

static atomic_size_t total_bytes;

static header *header_of(const void *piece)
{
    return WP_CONTAINER(piece, header, content);
}

void *wp_ref_create(size_t bytes, wp_ref_destroy *end)
{
    header *head = bytes < SIZE_MAX / 2 ? wp_allocate_zeroed(1, sizeof *head + bytes) : NULL;
    if (!head) {
        return NULL;
    }
    atomic_init(&head->holders, 1);
    head->end = end;
    wp_ref_add_bytes(head->content, wp_memory_size(head));
    return head->content;
}

void *wp_ref_retain(const void *piece)
{
    if (piece) {
        atomic_fetch_add_explicit(&header_of(piece)->holders, 1, memory_order_relaxed);
    }
    return (void *)piece;
}

void wp_ref_release(const void *piece)
{
    header *head = piece ? header_of(piece) : NULL;
    if (head && atomic_fetch_sub_explicit(&head->holders, 1, memory_order_acq_rel) == 1) {
        if (head->end) {
            head->end(head->content);
        }
        atomic_fetch_sub_explicit(&total_bytes, head->bytes, memory_order_relaxed);
        wp_free(head);
    }
}

bool wp_ref_is_sole(const void *piece)
{
    return atomic_load_explicit(&header_of(piece)->holders, memory_order_acquire) == 1;
}

size_t wp_ref_bytes(const void *piece)
{
    return piece ? header_of(piece)->bytes : 0;
}

void wp_ref_add_bytes(void *piece, size_t bytes)
{
    header_of(piece)->bytes += bytes;
    atomic_fetch_add_explicit(&total_bytes, bytes, memory_order_relaxed);
}

size_t wp_ref_total_bytes(void)
{
    return atomic_load_explicit(&total_bytes, memory_order_relaxed);
}

void wp_ref_mark_edited(void *piece)
{
    header_of(piece)->is_edited = true;
}

wp_footprint wp_ref_footprint(const void *piece)
{
    size_t bytes = wp_ref_bytes(piece);
    return (wp_footprint){bytes, piece && header_of(piece)->is_edited ? bytes : 0};
}

void wp_footprint_replace(wp_footprint *footprint, const void *old, const void *piece)
{
    wp_footprint gone = wp_ref_footprint(old);
    wp_footprint_add(footprint, wp_ref_footprint(piece));
    footprint->whole_bytes -= gone.whole_bytes;
    footprint->edited_bytes -= gone.edited_bytes;
}
