/* The net effect of many edits, as edits. */
#include "formats/native/edits.h"
#include "formats/native/export.h"

/* Opens an edit. The caller writes its value, and then "}". */
static wp_writer *begin_edit(wp_writer *writer, const char *verb)
{
    wp_write_separator(writer);
    wp_write(writer, "{");
    return wp_write_key(writer, verb);
}

static void write_paint(wp_writer *writer, const wp_runs *runs, const wp_terrains *terrains)
{
    for (size_t i = 0; i < runs->count;) {
        wp_terrain terrain = runs->items[i].terrain;
        wp_write_string(begin_edit(writer, "set"), terrains->names.items[terrain]);
        wp_write(wp_write_key(writer, "shapes"), "[");
        for (; i < runs->count && runs->items[i].terrain == terrain; i++) {
            wp_write_separator(writer);
            wp_write_run(writer, runs->items[i], NULL);
        }
        wp_write(writer, "]}");
    }
}

static void write_features(wp_writer *writer, const wp_difference *difference, const wp_map *map)
{
    for (size_t i = 0; i < difference->removed.count; i++) {
        wp_write_string(begin_edit(writer, "remove"), difference->removed.items[i]->shape.id);
        wp_write(writer, "}");
    }
    for (size_t i = 0; i < difference->added.count; i++) {
        wp_write_feature(begin_edit(writer, "add"), difference->added.items[i], map);
        wp_write(writer, "}");
    }
}

static void write_edges(wp_writer *writer, const char *verb, const wp_network_edges *edges,
                        size_t number_count)
{
    for (size_t i = 0; i < edges->count; i++) {
        wp_network_edge edge = edges->items[i];
        wp_write_numbers(begin_edit(writer, verb), (double[]){edge.from, edge.to, edge.cost},
                         number_count);
        wp_write(writer, "}");
    }
}

static void write_graph(wp_writer *writer, const wp_difference *difference)
{
    for (size_t i = 0; i < difference->added_nodes.count; i++) {
        wp_write_point(begin_edit(writer, "add_node"), difference->added_nodes.items[i]);
        wp_write(writer, "}");
    }
    for (size_t i = 0; i < difference->removed_nodes.count; i++) {
        wp_write_integer(begin_edit(writer, "remove_node"), difference->removed_nodes.items[i]);
        wp_write(writer, "}");
    }
    write_edges(writer, "remove_edge", &difference->removed_edges, 2);
    write_edges(writer, "add_edge", &difference->added_edges, 3);
}

static void write_profiles(wp_writer *writer, json_t *before, json_t *after)
{
    const char *name = NULL;
    json_t *profile = NULL;
    wp_write(begin_edit(writer, "profiles"), "{");
    json_object_foreach (before, name, profile) {
        if (!json_object_get(after, name)) {
            wp_write(wp_write_key(writer, name), "null");
        }
    }
    json_object_foreach (after, name, profile) {
        wp_write_json(wp_write_key(writer, name), profile);
    }
    wp_write(writer, "}}");
}

void wp_write_edits(wp_writer *writer, const wp_map *before, json_t *profiles_before,
                    const wp_map *after, json_t *profiles_after)
{
    wp_difference difference = {0};
    if (wp_difference_find(&difference, before, after) != WP_OK) {
        writer->fault = WP_WRITER_NO_MEMORY;
    }
    if (after->terrains != before->terrains) {
        wp_write_costs(begin_edit(writer, "costs"), after->terrains);
        wp_write(writer, "}");
    }
    write_paint(writer, &difference.painted, after->terrains);
    write_features(writer, &difference, after);
    write_graph(writer, &difference);
    if (profiles_after != profiles_before) {
        write_profiles(writer, profiles_before, profiles_after);
    }
    wp_difference_free(&difference);
}
