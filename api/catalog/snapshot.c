#include "catalog/snapshot.h"

#include "catalog/floods.h"
#include "catalog/indexes.h"
#include "catalog/spaces.h"

enum {
    BRIEF_BYTES = 64 << 10,
    BRIEF_CELLS = 64 << 10
};

static void end_document(void *piece)
{
    wp_arena_free(&((wp_document *)piece)->arena);
}

const wp_document *wp_document_parse(const wp_writer *text, wp_problem *problem)
{
    wp_document *document = wp_ref_create(sizeof *document, end_document);
    if (!document || !wp_check_writer(problem, text)) {
        wp_check(problem, WP_NO_MEMORY);
    } else if ((document->json =
                    wp_json_parse(&document->arena, wp_writer_text(text), SIZE_MAX, problem))) {
        wp_ref_add_bytes(document, document->arena.total_bytes);
        return document;
    }
    wp_ref_release(document);
    return NULL;
}

static void end_snapshot(void *piece)
{
    wp_snapshot *snapshot = piece;
    wp_floods_drop(snapshot, UINT64_MAX);
    wp_spaces_free(snapshot);
    wp_ref_release(snapshot->indexes);
    wp_map_release(snapshot->map);
    wp_ref_release(snapshot->profiles);
    wp_ref_release(snapshot->notes);
    wp_writer_free(&snapshot->facts);
    wp_snapshot_release(snapshot->origin);
}

wp_snapshot *wp_snapshot_create(void)
{
    wp_snapshot *snapshot = wp_ref_create(sizeof *snapshot, end_snapshot);
    if (snapshot) {
        wp_list_init(&snapshot->spaces);
        wp_list_init(&snapshot->floods);
    }
    return snapshot;
}

wp_snapshot *wp_snapshot_branch(wp_snapshot *parent)
{
    wp_snapshot *snapshot = wp_snapshot_create();
    if (!snapshot || wp_spaces_inherit(snapshot, parent) != WP_OK) {
        wp_snapshot_release(snapshot);
        return NULL;
    }
    wp_ref_mark_edited(snapshot);
    snapshot->profiles = wp_ref_retain(parent->profiles);
    snapshot->notes = wp_ref_retain(parent->notes);
    snapshot->origin = wp_snapshot_retain(wp_snapshot_root(parent));
    snapshot->shape_count = parent->shape_count;
    return snapshot;
}

void wp_snapshot_set_map(wp_snapshot *snapshot, const wp_map *map)
{
    snapshot->map = map;
    snapshot->prices = wp_map_prices(map, map->terrains->prices.items);
}

void wp_snapshot_make_root(wp_snapshot *snapshot)
{
    wp_snapshot_release(snapshot->origin);
    snapshot->origin = NULL;
    snapshot->shape_count = 0;
}

wp_footprint wp_snapshot_footprint(const wp_snapshot *snapshot)
{
    wp_footprint sum = wp_map_footprint(snapshot->map);
    wp_footprint_add(&sum, wp_ref_footprint(snapshot));
    wp_footprint_add(&sum, wp_spaces_footprint(snapshot));
    sum.edited_bytes = snapshot->origin ? sum.edited_bytes : 0;
    size_t index_bytes = snapshot->indexes ? snapshot->indexes->bytes : 0;
    wp_footprint_add(&sum, (wp_footprint){index_bytes, snapshot->is_forked ? 0 : index_bytes});
    return sum;
}

bool wp_snapshot_is_large(const wp_snapshot *snapshot)
{
    return wp_map_footprint(snapshot->map).whole_bytes > BRIEF_BYTES ||
           wp_layout_span(&snapshot->map->cells.layout) > BRIEF_CELLS;
}
