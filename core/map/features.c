#include "map/features.h"

#include <string.h>

enum {
    PAGE_FEATURES = 64
};

/* Its box and the hashes of its ids spare a search most looks at the features themselves. */
typedef struct page {
    size_t count;
    wp_box box;
    uint32_t hashes[PAGE_FEATURES];
    const wp_feature *features[PAGE_FEATURES];
} page;

typedef struct wp_feature_book {
    uint64_t next_serial;
    wp_footprint footprint;
    bool is_edited;
    size_t page_count;
    size_t capacity;
    page *pages[]; /* none is empty */
} book;

/* FNV-1a. */
static uint32_t hash_of(const char *id)
{
    uint32_t hash = 2166136261U;
    for (; id && *id != '\0'; id++) {
        hash = (hash ^ (unsigned char)*id) * 16777619U;
    }
    return hash;
}

static size_t page_count(const wp_features *features)
{
    return features->book ? features->book->page_count : 0;
}

static void end_page(void *piece)
{
    const page *own = piece;
    for (size_t i = 0; i < own->count; i++) {
        wp_ref_release(own->features[i]);
    }
}

static void end_book(void *piece)
{
    const book *own = piece;
    for (size_t i = 0; i < own->page_count; i++) {
        wp_ref_release(own->pages[i]);
    }
}

/* Counts a new piece of the book in place of `old`, which may be NULL. */
static void take_in(book *own, const void *old, void *piece)
{
    if (own->is_edited) {
        wp_ref_mark_edited(piece);
    }
    wp_footprint_replace(&own->footprint, old, piece);
    wp_ref_release(old);
}

/* Gives the list a book of its own, with room for one more page. */
static wp_status own_book(wp_features *features)
{
    const book *old = features->book;
    size_t count = page_count(features);
    bool is_shared = old && !wp_ref_is_sole(old);
    if (old && !is_shared && old->capacity > count) {
        return WP_OK;
    }
    size_t capacity = count + count / 4 + 2;
    book *own = wp_ref_create(sizeof *own + capacity * sizeof(page *), end_book);
    WP_TRY_ALLOC(own);
    if (old) {
        *own = *old;
    }
    own->is_edited |= is_shared;
    own->capacity = capacity;
    for (size_t i = 0; i < count; i++) {
        own->pages[i] = wp_ref_retain(old->pages[i]);
    }
    take_in(own, old, own);
    features->book = own;
    return WP_OK;
}

/* A page that may be written: a new one, if `index` is the count. NULL when memory runs out. */
static page *own_page(book *own, size_t index)
{
    page *old = index < own->page_count ? own->pages[index] : NULL;
    if (old && wp_ref_is_sole(old)) {
        return old;
    }
    page *copy = wp_ref_create(sizeof *copy, end_page);
    if (!copy) {
        return NULL;
    }
    *copy = old ? *old : (page){.box = WP_EMPTY_BOX};
    for (size_t i = 0; i < copy->count; i++) {
        wp_ref_retain(copy->features[i]);
    }
    own->page_count += !old;
    take_in(own, old, copy);
    return own->pages[index] = copy;
}

wp_status wp_features_add(wp_features *features, wp_feature_kind kind, const wp_shape *shape,
                          wp_box box)
{
    WP_TRY(own_book(features));
    book *own = features->book;
    size_t count = own->page_count;
    wp_feature *feature = wp_ref_create(sizeof *feature + wp_shape_bytes(shape), NULL);
    WP_TRY_ALLOC(feature);
    page *last = own_page(own, count - (count > 0 && own->pages[count - 1]->count < PAGE_FEATURES));
    if (!last) {
        wp_ref_release(feature);
        return WP_NO_MEMORY;
    }
    *feature = (wp_feature){kind, wp_shape_copy(shape, feature + 1), box, own->next_serial++};
    take_in(own, NULL, feature);
    last->box = wp_box_union(last->box, box);
    last->hashes[last->count] = hash_of(shape->id);
    last->features[last->count++] = feature;
    features->count++;
    features->vertex_count += wp_shape_vertex_count(shape);
    return WP_OK;
}

const wp_feature *wp_features_find(const wp_features *features, const char *id)
{
    uint32_t hash = hash_of(id);
    for (size_t index = page_count(features); index-- > 0;) {
        const page *own = features->book->pages[index];
        for (size_t i = 0; i < own->count; i++) {
            if (own->hashes[i] == hash && own->features[i]->shape.id &&
                strcmp(own->features[i]->shape.id, id) == 0) {
                return own->features[i];
            }
        }
    }
    return NULL;
}

wp_status wp_features_remove(wp_features *features, const wp_feature *feature)
{
    WP_TRY(own_book(features));
    book *own = features->book;
    size_t index = own->page_count - 1;
    while (own->pages[index]->features[0]->serial > feature->serial) {
        index--;
    }
    page *holder = own_page(own, index);
    WP_TRY_ALLOC(holder);
    size_t kept = 0;
    holder->box = WP_EMPTY_BOX;
    for (size_t i = 0; i < holder->count; i++) {
        if (holder->features[i] != feature) {
            holder->box = wp_box_union(holder->box, holder->features[i]->box);
            holder->hashes[kept] = holder->hashes[i];
            holder->features[kept++] = holder->features[i];
        }
    }
    holder->count = kept;
    features->count--;
    features->vertex_count -= wp_shape_vertex_count(&feature->shape);
    wp_footprint_replace(&own->footprint, feature, NULL);
    wp_ref_release(feature);
    if (kept == 0) {
        wp_footprint_replace(&own->footprint, holder, NULL);
        wp_ref_release(holder);
        memmove((void *)&own->pages[index], (void *)&own->pages[index + 1],
                (--own->page_count - index) * sizeof(page *));
    }
    return WP_OK;
}

wp_status wp_features_within(const wp_features *features, const wp_box *box, wp_feature_list *found)
{
    for (size_t index = 0; index < page_count(features); index++) {
        const page *own = features->book->pages[index];
        size_t count = !box || wp_boxes_meet(box, &own->box) ? own->count : 0;
        for (size_t i = 0; i < count; i++) {
            if (!box || wp_boxes_meet(box, &own->features[i]->box)) {
                WP_TRY_ALLOC(WP_PUSH(found, own->features[i]));
            }
        }
    }
    return WP_OK;
}

typedef struct cursor {
    const wp_features *features;
    size_t page;
    size_t place;
} cursor;

/* NULL at the end. */
static const page *page_at(const cursor *at)
{
    return at->page < page_count(at->features) ? at->features->book->pages[at->page] : NULL;
}

static uint64_t serial_at(const cursor *at)
{
    return page_at(at) ? page_at(at)->features[at->place]->serial : UINT64_MAX;
}

static const wp_feature *take(cursor *at)
{
    const page *own = page_at(at);
    const wp_feature *feature = own->features[at->place++];
    if (at->place == own->count) {
        *at = (cursor){at->features, at->page + 1, 0};
    }
    return feature;
}

wp_status wp_features_compare(const wp_features *before, const wp_features *after,
                              wp_feature_list *removed, wp_feature_list *added)
{
    cursor a = {before};
    cursor b = {after};
    while (page_at(&a) || page_at(&b)) {
        if (page_at(&a) == page_at(&b) && a.place == b.place) {
            a = (cursor){before, a.page + 1, 0};
            b = (cursor){after, b.page + 1, 0};
        } else if (serial_at(&a) < serial_at(&b)) {
            WP_TRY_ALLOC(WP_PUSH(removed, take(&a)));
        } else if (serial_at(&a) > serial_at(&b)) {
            WP_TRY_ALLOC(WP_PUSH(added, take(&b)));
        } else {
            take(&a);
            take(&b);
        }
    }
    return WP_OK;
}

wp_features wp_features_share(const wp_features *features)
{
    wp_ref_retain(features->book);
    return *features;
}

wp_footprint wp_features_footprint(const wp_features *features)
{
    return features->book ? features->book->footprint : (wp_footprint){0};
}

void wp_features_destroy(wp_features *features)
{
    wp_ref_release(features->book);
    *features = (wp_features){0};
}
