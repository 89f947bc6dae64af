#include "map/features.h"

#include <string.h>

#include "base/assert.h"

enum {
    PAGE_FEATURES = 64
};

/* A page's box, and the hashes of its features' ids, let a search skip most of the features
 * themselves. */
typedef struct feature_page {
    size_t count;
    wp_box box;
    uint32_t hashes[PAGE_FEATURES];
    const wp_feature *features[PAGE_FEATURES];
} feature_page;

/* Unlike a wp_blocks, this table shrinks when a page empties, so features may come and go for
 * ever. */
typedef struct wp_feature_table {
    uint64_t next_serial;
    wp_footprint footprint;
    bool is_edited;
    size_t page_count;
    size_t capacity;
    feature_page *pages[]; /* no page is empty */
} feature_table;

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
    return features->table ? features->table->page_count : 0;
}

static void destroy_page(void *object)
{
    const feature_page *page = object;
    for (size_t i = 0; i < page->count; i++) {
        wp_ref_release(page->features[i]);
    }
}

static void destroy_table(void *object)
{
    const feature_table *table = object;
    for (size_t i = 0; i < table->page_count; i++) {
        wp_ref_release(table->pages[i]);
    }
}

/* Counts a new object in the table's footprint, and releases `old`, which may be NULL. */
static void replace_object(feature_table *table, const void *old, void *object)
{
    if (table->is_edited) {
        wp_ref_mark_edited(object);
    }
    wp_footprint_replace(&table->footprint, old, object);
    wp_ref_release(old);
}

/* Gives the list a table that nothing else shares, with room for one more page. */
static wp_status unshare_table(wp_features *features)
{
    const feature_table *old = features->table;
    size_t count = page_count(features);
    bool is_shared = old && !wp_ref_is_sole(old);
    if (old && !is_shared && old->capacity > count) {
        return WP_OK;
    }
    size_t capacity = count + count / 4 + 2;
    feature_table *table =
        wp_ref_create(sizeof *table + capacity * sizeof(feature_page *), destroy_table);
    WP_TRY_ALLOC(table);
    if (old) {
        *table = *old;
    }
    table->is_edited |= is_shared;
    table->capacity = capacity;
    for (size_t i = 0; i < count; i++) {
        table->pages[i] = wp_ref_retain(old->pages[i]);
    }
    replace_object(table, old, table);
    features->table = table;
    return WP_OK;
}

/* Returns a page for writing: a new one, if `index` is the count of pages. Returns NULL when
 * memory runs out. */
static feature_page *writable_page(feature_table *table, size_t index)
{
    feature_page *old = index < table->page_count ? table->pages[index] : NULL;
    if (old && wp_ref_is_sole(old)) {
        return old;
    }
    feature_page *copy = wp_ref_create(sizeof *copy, destroy_page);
    if (!copy) {
        return NULL;
    }
    *copy = old ? *old : (feature_page){.box = WP_EMPTY_BOX};
    for (size_t i = 0; i < copy->count; i++) {
        wp_ref_retain(copy->features[i]);
    }
    if (!old) {
        table->page_count++;
    }
    replace_object(table, old, copy);
    return table->pages[index] = copy;
}

wp_status wp_features_add(wp_features *features, wp_feature_kind kind, const wp_shape *shape,
                          wp_box box)
{
    WP_TRY(unshare_table(features));
    feature_table *table = features->table;
    size_t count = table->page_count;
    wp_feature *feature = wp_ref_create(sizeof *feature + wp_shape_bytes(shape), NULL);
    WP_TRY_ALLOC(feature);
    bool has_room = count > 0 && table->pages[count - 1]->count < PAGE_FEATURES;
    feature_page *last = writable_page(table, has_room ? count - 1 : count);
    if (!last) {
        wp_ref_release(feature);
        return WP_NO_MEMORY;
    }
    *feature = (wp_feature){kind, wp_shape_copy(shape, feature + 1), box, table->next_serial++};
    replace_object(table, NULL, feature);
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
        const feature_page *page = features->table->pages[index];
        for (size_t i = 0; i < page->count; i++) {
            if (page->hashes[i] == hash && page->features[i]->shape.id &&
                strcmp(page->features[i]->shape.id, id) == 0) {
                return page->features[i];
            }
        }
    }
    return NULL;
}

wp_status wp_features_remove(wp_features *features, const wp_feature *feature)
{
    WP_TRY(unshare_table(features));
    feature_table *table = features->table;
    size_t index = table->page_count - 1;
    while (table->pages[index]->features[0]->serial > feature->serial) {
        index--;
    }
    feature_page *holder = writable_page(table, index);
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
    WP_ASSERT(kept + 1 == holder->count);
    holder->count = kept;
    features->count--;
    features->vertex_count -= wp_shape_vertex_count(&feature->shape);
    wp_footprint_replace(&table->footprint, feature, NULL);
    wp_ref_release(feature);
    if (kept == 0) {
        wp_footprint_replace(&table->footprint, holder, NULL);
        wp_ref_release(holder);
        memmove((void *)&table->pages[index], (void *)&table->pages[index + 1],
                (--table->page_count - index) * sizeof(feature_page *));
    }
    return WP_OK;
}

wp_status wp_features_within(const wp_features *features, const wp_box *box, wp_feature_list *found)
{
    for (size_t index = 0; index < page_count(features); index++) {
        const feature_page *page = features->table->pages[index];
        size_t count = !box || wp_boxes_meet(box, &page->box) ? page->count : 0;
        for (size_t i = 0; i < count; i++) {
            if (!box || wp_boxes_meet(box, &page->features[i]->box)) {
                WP_TRY_ALLOC(WP_PUSH(found, page->features[i]));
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
static const feature_page *page_at(const cursor *at)
{
    return at->page < page_count(at->features) ? at->features->table->pages[at->page] : NULL;
}

static uint64_t serial_at(const cursor *at)
{
    return page_at(at) ? page_at(at)->features[at->place]->serial : UINT64_MAX;
}

static const wp_feature *take(cursor *at)
{
    const feature_page *page = page_at(at);
    const wp_feature *feature = page->features[at->place++];
    if (at->place == page->count) {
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
    wp_ref_retain(features->table);
    return *features;
}

wp_footprint wp_features_footprint(const wp_features *features)
{
    return features->table ? features->table->footprint : (wp_footprint){0};
}

void wp_features_destroy(wp_features *features)
{
    wp_ref_release(features->table);
    *features = (wp_features){0};
}
