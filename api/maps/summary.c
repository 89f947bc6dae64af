#include "maps/summary.h"

#include "engine/artifacts/spaces.h"
#include "engine/catalog/indexing.h"
#include "formats/native/export.h"
#include "formats/native/placement.h"
#include "maps/document.h"
#include "maps/unusable_links.h"

/* These warnings describe one version, so they are worked out again for each. */
static const char no_cells[] = "no cell is walkable";
static const char no_area[] = "nothing is walkable";

bool wp_summary_take_notes(wp_snapshot *snapshot, const wp_import *import, wp_problem *problem)
{
    wp_writer text = {0};
    wp_write(&text, "{\"import\":{");
    wp_write_string(wp_write_key(&text, "format"), import->format->name);
    if (import->path[0] != '\0') {
        wp_write_string(wp_write_key(&text, "main"), import->path);
    }
    if (import->rule[0] != '\0') {
        wp_write_string(wp_write_key(&text, "rule"), import->rule);
    }
    wp_write(&text, "},\"warnings\":[");
    wp_write_writer(&text, &import->warnings);
    wp_write(&text, "]}");
    snapshot->notes = wp_document_parse(&text, problem);
    wp_writer_free(&text);
    return snapshot->notes != NULL;
}

bool wp_summary_restore_notes(wp_snapshot *snapshot, const wp_writer *summary, wp_problem *problem)
{
    snapshot->notes = wp_document_parse(summary, problem);
    return snapshot->notes && (json_object_get(snapshot->notes->json, "import") ||
                               wp_fail(problem, WP_INVALID_MAP, "its summary is incomplete"));
}

/* Returns a warning, or NULL. */
static const char *write_grid_facts(wp_writer *facts, const wp_map *map)
{
    size_t walkable = wp_map_walkable_cells(map);
    wp_write_integer(wp_write_key(facts, "width"), map->cells.layout.width);
    wp_write_integer(wp_write_key(facts, "height"), map->cells.layout.height);
    wp_write_integer(wp_write_key(facts, "walkable_cells"), (int64_t)walkable);
    wp_write_placement(facts, &map->frame);
    return walkable == 0 ? no_cells : NULL;
}

/* Describes the mesh that answers a query with no options, or that its space is made from. Returns
 * a warning, or NULL. */
static const char *write_mesh_facts(wp_writer *facts, wp_snapshot *snapshot)
{
    wp_space_key space_key;
    wp_linked_space linked_space;
    wp_space_key_base(&snapshot->default_space_key, snapshot->map, &space_key);
    wp_spaces_find(snapshot, &space_key, 0, &linked_space);
    const wp_navmesh *mesh = (const wp_navmesh *)linked_space.space;
    size_t count = wp_navmesh_polygon_count(mesh);
    wp_write_integer(wp_write_key(facts, "polygon_count"), (int64_t)count);
    wp_write_real(wp_write_key(facts, "area"), mesh->area);
    snapshot->may_be_indexed = wp_is_worth_indexing(snapshot->map, count);
    wp_linked_space_release(&linked_space);
    return count == 0 ? no_area : NULL;
}

static bool is_about_version(const char *warning)
{
    return strcmp(warning, no_cells) == 0 || strcmp(warning, no_area) == 0 ||
           wp_is_about_unusable_links(warning);
}

static void write_notes(wp_writer *facts, wp_snapshot *snapshot, const char *warning)
{
    json_t *notes = snapshot->notes->json;
    wp_write_json(wp_write_key(facts, "import"), json_object_get(notes, "import"));
    wp_write(wp_write_key(facts, "warnings"), "[");
    json_t *warnings = json_object_get(notes, "warnings");
    for (size_t i = 0; i < json_array_size(warnings); i++) {
        const char *text = json_string_value(json_array_get(warnings, i));
        if (text && !is_about_version(text)) {
            wp_write_separator(facts);
            wp_write_string(facts, text);
        }
    }
    if (warning) {
        wp_write_separator(facts);
        wp_write_string(facts, warning);
    }
    wp_write_unusable_links(facts, snapshot);
    wp_write(facts, "]");
}

bool wp_summary_prepare(wp_snapshot *snapshot, wp_problem *problem)
{
    static const char *const kinds[] = {"grid", "mesh", "graph"};
    const wp_map *map = snapshot->map;
    wp_writer *facts = &snapshot->facts;
    const char *warning = NULL;
    wp_write_string(wp_write_key(facts, "kind"), kinds[map->kind]);
    if (map->kind == WP_MAP_GRID) {
        warning = write_grid_facts(facts, map);
        snapshot->may_be_indexed = wp_is_worth_indexing(map, wp_map_walkable_cells(map));
    } else if (map->kind == WP_MAP_MESH) {
        warning = write_mesh_facts(facts, snapshot);
    } else {
        wp_write_integer(wp_write_key(facts, "node_count"), (int64_t)wp_map_node_count(map));
        wp_write_integer(wp_write_key(facts, "edge_count"), (int64_t)wp_map_edge_count(map));
        snapshot->may_be_indexed = wp_is_worth_indexing(map, wp_map_node_count(map));
    }
    if (map->links.count > 0) {
        wp_write_integer(wp_write_key(facts, "link_count"), (int64_t)map->links.count);
    }
    wp_write_extent(facts, map);
    if (map->up != WP_FLAT) {
        wp_write_level_options(facts, map);
    }
    wp_write_costs(wp_write_key(facts, "costs"), map->terrains);
    wp_write_json(wp_write_key(facts, "profiles"), wp_snapshot_profiles(snapshot));
    write_notes(facts, snapshot, warning);
    wp_ref_add_bytes(snapshot, facts->bytes.capacity);
    return wp_check_writer(problem, facts);
}

void wp_write_summary(wp_writer *writer, const char *id, const wp_version *version,
                      bool is_for_store)
{
    wp_write_string(wp_write_key(writer, "id"), id);
    wp_write_integer(wp_write_key(writer, "version"), (int64_t)version->head.version);
    wp_write_separator(writer);
    wp_write_writer(writer, &version->snapshot->facts);
    wp_write_flag(wp_write_key(writer, "persist"), version->is_stored);
    if (version->head.ttl_ms > 0) {
        wp_write_number(wp_write_key(writer, "ttl_s"), (double)version->head.ttl_ms / 1000);
    }
    wp_write_string(wp_write_key(writer, "index"),
                    is_for_store ? "none" : wp_index_status(version));
    wp_footprint memory =
        is_for_store ? (wp_footprint){0} : wp_snapshot_footprint(version->snapshot);
    wp_write_integer(wp_write_key(writer, "memory_bytes"),
                     (int64_t)(version->head.is_fork ? memory.edited_bytes : memory.whole_bytes));
}

/* This edits text, because a map that is not in memory has only the text of its summary. In that
 * text, `persist` follows `warnings`. */
void wp_summary_add_notice(const wp_notices *notices, const char *id, wp_writer *writer,
                           size_t start)
{
    static const char mark[] = "],\"persist\":";
    const char *notice = wp_notices_find(notices, id);
    if (!notice || writer->fault != WP_WRITER_SOUND) {
        return;
    }
    wp_text text = wp_writer_text(writer);
    const char *end = memmem(text.bytes + start, text.length - start, mark, strlen(mark));
    if (!end) {
        return;
    }
    size_t length = (size_t)(end - text.bytes);
    wp_writer rest = {0};
    wp_write_bytes(&rest, end, text.length - length);
    wp_writer_rewind(writer, length);
    wp_write_separator(writer);
    wp_write_string(writer, notice);
    wp_write_writer(writer, &rest);
    wp_writer_free(&rest);
}
