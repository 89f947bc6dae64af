/* Pieces of memory that versions of maps, and their spaces, share.
 *
 * A piece is reference counted, and does not change while it has more than one holder, so any
 * thread may read it. Since nobody can say whose a reference-counted object is, what maps and
 * spaces keep is counted here, for the whole process. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

/* Lets go of what a piece refers to, when its last holder releases it. */
typedef void wp_ref_destroy(void *piece);

/* A zeroed piece with one holder; NULL when memory runs out. `end` may be NULL. */
void *wp_ref_create(size_t bytes, wp_ref_destroy *end);

/* Both accept NULL. */
void *wp_ref_retain(const void *piece);
void wp_ref_release(const void *piece);

/* Whether the caller is its only holder, and so may change it. */
bool wp_ref_is_sole(const void *piece);

/* What the piece itself takes; 0 for NULL. */
size_t wp_ref_bytes(const void *piece);

/* Counts memory that a piece holds in plain allocations, from now until its end. */
void wp_ref_add_bytes(void *piece, size_t bytes);

/* Of all pieces. */
size_t wp_ref_total_bytes(void);

/* The memory that something made of reference-counted objects holds. */
typedef struct wp_footprint {
    size_t whole_bytes;
    size_t edited_bytes; /* the part of it that edits have made, and so is not shared with a base */
} wp_footprint;

static inline void wp_footprint_add(wp_footprint *sum, wp_footprint part)
{
    sum->whole_bytes += part.whole_bytes;
    sum->edited_bytes += part.edited_bytes;
}

/* Marks a piece as made by an edit. */
void wp_ref_mark_edited(void *piece);

/* Of the piece itself; nothing for NULL. */
wp_footprint wp_ref_footprint(const void *piece);

/* Takes one piece out of a footprint and puts another in. Either may be NULL. */
void wp_footprint_replace(wp_footprint *footprint, const void *old, const void *piece);
