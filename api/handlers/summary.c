#include "handlers/summary.h"

#include "formats/export.h"

void wp_summary_prepare(wp_snapshot *snapshot, wp_import *import)
{
    const wp_map *map = snapshot->map;
    wp_writer *facts = &snapshot->facts;
    size_t walkable = wp_map_walkable_cells(map);
    if (walkable == 0) {
        wp_import_warn(import, "no cell is walkable");
    }
    wp_write_string(wp_write_key(facts, "kind"), "grid");
    wp_write_integer(wp_write_key(facts, "width"), map->cells.layout.width);
    wp_write_integer(wp_write_key(facts, "height"), map->cells.layout.height);
    wp_write_integer(wp_write_key(facts, "walkable_cells"), (int64_t)walkable);
    wp_write_box(wp_write_key(facts, "bounds"), map->bounds);
    wp_write_costs(wp_write_key(facts, "costs"), &map->terrains);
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
