/* Reference-counted objects, which versions of maps and their spaces share.
 *
 * An object does not change while it has more than one holder, so any thread may read it. A
 * shared object has no single owner to charge, so the memory of all of them is counted here, for
 * the whole process. */
#pragma once

#include <stdatomic.h>
#include <stdbool.h>
#include <stddef.h>

/* Releases what an object refers to. It is called when the last holder releases the object. */
typedef void wp_ref_destroy(void *object);

/* Returns a zeroed object with one holder, or NULL when memory runs out. `destroy` may be NULL. */
void *wp_ref_create(size_t bytes, wp_ref_destroy *destroy);

/* Both accept NULL. */
void *wp_ref_retain(const void *object);
void wp_ref_release(const void *object);

/* Whether the caller is the object's only holder, and so may change it. */
bool wp_ref_is_sole(const void *object);

/* The bytes of the object itself, without the objects that it refers to; 0 for NULL. */
size_t wp_ref_bytes(const void *object);

/* Counts memory that an object holds in plain allocations, until the object is destroyed. */
void wp_ref_add_bytes(void *object, size_t bytes);

/* The bytes of all the objects in the process. */
size_t wp_ref_total_bytes(void);

/* The memory that something made of reference-counted objects holds. */
typedef struct wp_footprint {
    size_t whole_bytes;
    size_t edited_bytes; /* the part that edits have made, which no base map shares */
} wp_footprint;

static inline void wp_footprint_add(wp_footprint *sum, wp_footprint part)
{
    sum->whole_bytes += part.whole_bytes;
    sum->edited_bytes += part.edited_bytes;
}

/* Marks an object as made by an edit. */
void wp_ref_mark_edited(void *object);

/* The footprint of the object itself; zero for NULL. */
wp_footprint wp_ref_footprint(const void *object);

/* Takes `old` out of a footprint and adds `object`. Either may be NULL. */
void wp_footprint_replace(wp_footprint *footprint, const void *old, const void *object);

/* A bare reference count, for something shared that needs no destructor and no accounting. */
typedef atomic_size_t wp_references;

static inline void wp_references_add(wp_references *references)
{
    atomic_fetch_add_explicit(references, 1, memory_order_relaxed);
}

/* Returns true if that was the last reference. */
static inline bool wp_references_drop(wp_references *references)
{
    return atomic_fetch_sub_explicit(references, 1, memory_order_acq_rel) == 1;
}
