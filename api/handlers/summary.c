#include "handlers/summary.h"

#include "catalog/spaces.h"
#include "formats/export.h"

static void write_grid_facts(wp_writer *facts, const wp_map *map, wp_import *import)
{
    size_t walkable = wp_map_walkable_cells(map);
    if (walkable == 0) {
        wp_import_warn(import, "no cell is walkable");
    }
    wp_write_integer(wp_write_key(facts, "width"), map->cells.layout.width);
    wp_write_integer(wp_write_key(facts, "height"), map->cells.layout.height);
    wp_write_integer(wp_write_key(facts, "walkable_cells"), (int64_t)walkable);
}

/* Of the mesh that a query with no options is answered on, or that its space is made from. */
static void write_mesh_facts(wp_writer *facts, wp_snapshot *snapshot, wp_import *import)
{
    wp_recipe recipe;
    wp_space *space = NULL;
    wp_recipe_base(&snapshot->default_recipe, snapshot->map, &recipe);
    wp_spaces_find(snapshot, &recipe, &space);
    const wp_mesh *mesh = (const wp_mesh *)space;
    if (mesh->polygons.count == 0) {
        wp_import_warn(import, "nothing is walkable");
    }
    wp_write_integer(wp_write_key(facts, "polygon_count"), (int64_t)mesh->polygons.count);
    wp_write_real(wp_write_key(facts, "area"), mesh->area);
    wp_space_release(space);
}

void wp_summary_prepare(wp_snapshot *snapshot, wp_import *import)
{
    static const char *const kinds[] = {"grid", "mesh", "graph"};
    const wp_map *map = snapshot->map;
    wp_writer *facts = &snapshot->facts;
    wp_write_string(wp_write_key(facts, "kind"), kinds[map->kind]);
    if (map->kind == WP_MAP_GRID) {
        write_grid_facts(facts, map, import);
    } else if (map->kind == WP_MAP_MESH) {
        write_mesh_facts(facts, snapshot, import);
    } else {
        wp_write_integer(wp_write_key(facts, "node_count"), (int64_t)wp_map_node_count(map));
        wp_write_integer(wp_write_key(facts, "edge_count"), (int64_t)wp_map_edge_count(map));
    }
    wp_write_box(wp_write_key(facts, "bounds"), map->bounds);
    wp_write_costs(wp_write_key(facts, "costs"), map->terrains);
    wp_write_json(wp_write_key(facts, "profiles"), snapshot->profiles);
    wp_write(wp_write_key(facts, "import"), "{");
    wp_write_string(wp_write_key(facts, "format"), import->format);
    wp_write(facts, "}");
    wp_write(wp_write_key(facts, "warnings"), "[");
    wp_write_writer(facts, &import->warnings);
    wp_write(facts, "]");
}

void wp_write_summary(wp_writer *writer, const wp_entry *entry)
{
    wp_write(writer, "{");
    wp_write_string(wp_write_key(writer, "id"), entry->id);
    wp_write_integer(wp_write_key(writer, "version"), (int64_t)entry->version);
    wp_write_separator(writer);
    wp_write_writer(writer, &entry->snapshot->facts);
    wp_write_string(wp_write_key(writer, "index"), "none");
    wp_write_integer(wp_write_key(writer, "memory_bytes"),
                     (int64_t)wp_snapshot_held_bytes(entry->snapshot));
    wp_write(writer, "}");
}
