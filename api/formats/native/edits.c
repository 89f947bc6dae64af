#include "formats/native/edits.h"

#include "formats/native/features.h"
#include "formats/native/native.h"
#include "json/shapes.h"

/* The fields of one edit. */
typedef struct edit_arguments {
    wp_argument set, shapes, add, remove, costs, profiles, units;
    wp_argument add_node, remove_node, add_edge, remove_edge;
} edit_arguments;

#define EDIT(...) WP_ROW(edit_arguments, __VA_ARGS__)

const wp_field wp_edit_item_fields[] = {
    {EDIT(set, WP_ANY, "A terrain to paint on a grid."), .schema = "Terrain"},
    {EDIT(shapes, WP_LIST, "Where to paint it."), .schema = "Places"},
    {EDIT(add, WP_OBJECT, "An obstacle, a region or a link. It replaces any with its id."),
     .schema = "Feature"},
    {EDIT(units, WP_CHOICE, "What this edit is measured in."), WP_ONE_OF("cells", "world")},
    {EDIT(remove, WP_STRING, "The id of one to take out.")},
    {EDIT(costs, WP_PRICES, "Prices to merge over the map's.")},
    {EDIT(profiles, WP_OBJECT, "Profiles to set, or with null to remove."),
     .schema = "ProfileEdits"},
    {EDIT(add_node, WP_POINT, "A node for a graph. It gets the next index.")},
    {EDIT(remove_node, WP_INTEGER, "A node to take out with its edges. No index shifts.")},
    {EDIT(add_edge, WP_LIST, "An edge, in place of any between those nodes."), .schema = "Edge"},
    {EDIT(remove_edge, WP_LIST, "The two nodes of an edge to take out."), .schema = "Edge"},
    {0},
};

bool wp_editing_check(wp_editing *editing, wp_status status)
{
    editing->is_over_budget = status == WP_OVER_BUDGET;
    return wp_check(editing->problem, status);
}

static unsigned forms_on(const wp_editing *editing, const edit_arguments *edit)
{
    bool is_in_world =
        edit->units.json ? edit->units.choice == WP_UNITS_WORLD : editing->is_in_world;
    const wp_map *map = editing->draft.map;
    return map->kind == WP_MAP_GRID ? wp_shape_forms_on_grid(is_in_world)
                                    : wp_shape_forms_on_level(map->up);
}

static bool check_on_map(wp_editing *editing, const wp_shape *shape)
{
    const wp_map *map = editing->draft.map;
    return map->kind != WP_MAP_GRID ||
           wp_check_on_grid(shape, &map->cells.layout, &map->frame, editing->problem);
}

static bool read_shape(wp_editing *editing, json_t *value, unsigned forms, wp_shape *shape,
                       const char **terrain)
{
    return wp_read_shape(value, forms, editing->arena, shape, terrain, editing->problem) &&
           (shape->kind != WP_SHAPE_POINT || check_on_map(editing, shape));
}

static bool read_paint(wp_editing *editing, json_t *value, wp_terrain *terrain)
{
    char room[WP_NUMBER_BYTES + 1];
    const char *name = wp_terrain_name_of(value, room);
    return name ? wp_find_priced_terrain(editing->draft.map->terrains, name, terrain,
                                         editing->problem)
                : wp_fail_expected(editing->problem, "a terrain's name", value);
}

static bool paint(wp_editing *editing, const edit_arguments *edit)
{
    wp_terrain terrain = 0;
    if (!read_paint(editing, edit->set.json, &terrain)) {
        return wp_fail_within(editing->problem, "set");
    }
    size_t index = 0;
    json_t *value = NULL;
    json_array_foreach (edit->shapes.json, index, value) {
        wp_shape shape;
        bool ok = read_shape(editing, value, forms_on(editing, edit), &shape, NULL);
        shape.terrain = terrain;
        if (!ok || !wp_editing_check(editing, wp_draft_paint(&editing->draft, &shape))) {
            return wp_fail_within(editing->problem, "shapes[%zu]", index);
        }
        if (index > 0) {
            editing->shape_count++; /* the edit itself counts for the first shape */
        }
    }
    return true;
}

static bool read_feature(wp_editing *editing, const edit_arguments *edit, wp_shape *shape,
                         wp_feature_kind *kind)
{
    const wp_map *map = editing->draft.map;
    wp_problem *problem = editing->problem;
    json_t *value = edit->add.json;
    unsigned forms = forms_on(editing, edit);
    if (json_object_get(value, "from") || json_object_get(value, "to")) {
        *kind = WP_FEATURE_LINK;
        return wp_read_map_link(value, forms, map->terrains, editing->arena, shape, problem) &&
               check_on_map(editing, shape);
    }
    if (map->kind == WP_MAP_GRAPH) {
        return wp_fail(problem, WP_UNSUPPORTED,
                       "a graph takes links, but no shapes: use remove_node or remove_edge");
    }
    const char *terrain = NULL;
    forms |= WP_FORM_ID | WP_FORM_TERRAIN | WP_FORM_OPENS;
    if (!read_shape(editing, value, forms, shape, &terrain)) {
        return false;
    }
    *kind = terrain ? WP_FEATURE_REGION : WP_FEATURE_OBSTACLE;
    return !terrain || wp_find_priced_terrain(map->terrains, terrain, &shape->terrain, problem) ||
           wp_fail_within(problem, "terrain");
}

static bool add(wp_editing *editing, const edit_arguments *edit)
{
    const wp_map *map = editing->draft.map;
    wp_shape shape = {0};
    wp_feature_kind kind = WP_FEATURE_OBSTACLE;
    if (!read_feature(editing, edit, &shape, &kind)) {
        return false;
    }
    if (!shape.id) {
        return wp_fail_field(editing->problem, "id", WP_INVALID,
                             "\"id\" is missing: remove takes it out by that");
    }
    return wp_editing_check(editing, wp_draft_add(&editing->draft, kind, &shape)) &&
           wp_check_vertex_count(map->features.vertex_count + map->links.vertex_count,
                                 editing->limits, editing->problem);
}

static bool remove_feature(wp_editing *editing, const edit_arguments *edit)
{
    return wp_editing_check(editing, wp_draft_remove(&editing->draft, edit->remove.string));
}

static bool set_prices(wp_editing *editing, const edit_arguments *edit)
{
    const char *name = NULL;
    json_t *price = NULL;
    json_object_foreach (edit->costs.json, name, price) {
        if (!wp_editing_check(editing,
                              wp_draft_set_price(&editing->draft, name, wp_price_of(price)))) {
            return false;
        }
    }
    return true;
}

/* Writes the members of `object` that are not null, and that `later` does not have. */
static void write_survivors(wp_writer *text, json_t *object, json_t *later)
{
    const char *name = NULL;
    json_t *value = NULL;
    json_object_foreach (object, name, value) {
        if (!json_is_null(value) && !json_object_get(later, name)) {
            wp_write_json(wp_write_key(text, name), value);
        }
    }
}

static bool set_profiles(wp_editing *editing, const edit_arguments *edit)
{
    wp_writer text = {0};
    wp_write(&text, "{");
    write_survivors(&text, editing->profiles, edit->profiles.json);
    write_survivors(&text, edit->profiles.json, NULL);
    wp_write(&text, "}");
    json_t *merged = wp_json_parse_written(editing->arena, &text, editing->limits->max_json_bytes,
                                           editing->problem);
    if (merged && !json_equal(merged, editing->profiles)) {
        editing->profiles = merged;
        editing->draft.is_changed = true;
        editing->draft.touched = wp_box_union(editing->draft.touched, editing->draft.map->bounds);
    }
    return merged != NULL;
}

static bool add_node(wp_editing *editing, const edit_arguments *edit)
{
    wp_point point = {0, 0};
    return wp_read_position(edit->add_node.json, &point, editing->problem) &&
           wp_check_vertex_count(wp_draft_node_span(&editing->draft) + 1, editing->limits,
                                 editing->problem) &&
           wp_editing_check(editing, wp_draft_add_node(&editing->draft, point));
}

static bool remove_node(wp_editing *editing, const edit_arguments *edit)
{
    uint32_t node = (uint32_t)wp_min(edit->remove_node.number, WP_NONE);
    return wp_editing_check(editing, wp_draft_remove_node(&editing->draft, node));
}

static bool add_edge(wp_editing *editing, const edit_arguments *edit)
{
    wp_draft *draft = &editing->draft;
    wp_network_edge edge = {0};
    wp_point ends[2];
    if (!wp_read_edge(edit->add_edge.json, wp_draft_node_span(draft), &edge, editing->problem)) {
        return false;
    }
    if (!wp_draft_find_node(draft, edge.from, &ends[0]) ||
        !wp_draft_find_node(draft, edge.to, &ends[1])) {
        return wp_fail_expected(editing->problem, "nodes that have not been removed",
                                edit->add_edge.json);
    }
    edge.cost = isnan(edge.cost) ? wp_distance(ends[0], ends[1]) : edge.cost;
    return wp_editing_check(editing, wp_draft_add_edge(draft, edge)) &&
           (wp_draft_edge_count(draft) <= editing->limits->max_network_edges ||
            wp_fail(editing->problem, WP_TOO_LARGE,
                    "the map has more than the limit of %zu edges (--max-network-edges)",
                    editing->limits->max_network_edges));
}

static bool remove_edge(wp_editing *editing, const edit_arguments *edit)
{
    json_t *list = edit->remove_edge.json;
    wp_network_edge edge = {0};
    if (json_array_size(list) != 2 || !wp_read_edge(list, WP_NONE, &edge, editing->problem)) {
        return wp_fail_expected(editing->problem, "two nodes' indices", list);
    }
    return wp_editing_check(editing, wp_draft_remove_edge(&editing->draft, edge.from, edge.to));
}

enum {
    GRIDS = 1 << WP_MAP_GRID,
    MESHES = 1 << WP_MAP_MESH,
    GRAPHS = 1 << WP_MAP_GRAPH
};

static const struct verb {
    const char *name;
    bool (*apply)(wp_editing *editing, const edit_arguments *edit);
    unsigned kinds;
    const char *instead;
} verbs[] = {
    {"set", paint, GRIDS, "only a grid has cells: use add, or on a graph add_edge"},
    {"add", add, GRIDS | MESHES | GRAPHS},
    {"remove", remove_feature, GRIDS | MESHES | GRAPHS},
    {"costs", set_prices, GRIDS | MESHES, "a graph has no terrains: use add_edge with a cost"},
    {"profiles", set_profiles, GRIDS | MESHES | GRAPHS},
    {"add_node", add_node, GRAPHS, "only a graph has nodes to edit: use add"},
    {"remove_node", remove_node, GRAPHS, "only a graph has nodes to edit: use remove"},
    {"add_edge", add_edge, GRAPHS, "only a graph has edges to edit: use add"},
    {"remove_edge", remove_edge, GRAPHS, "only a graph has edges to edit: use remove"},
};

/* The edit's verb, or NULL unless it has exactly one. */
static const struct verb *find_verb(json_t *object)
{
    const struct verb *found = NULL;
    size_t count = 0;
    for (const struct verb *verb = verbs; verb < verbs + WP_COUNT(verbs); verb++) {
        json_t *value = json_object_get(object, verb->name);
        if (value && !json_is_null(value)) {
            found = verb;
            count++;
        }
    }
    return count == 1 ? found : NULL;
}

static bool apply(wp_editing *editing, json_t *object)
{
    static const wp_fields fields = {{wp_edit_item_fields}};
    wp_problem *problem = editing->problem;
    edit_arguments edit = {0};
    if (!wp_fields_read(&fields, &edit, object, problem)) {
        return false;
    }
    const struct verb *verb = find_verb(object);
    if (!verb || !edit.set.json != !edit.shapes.json) {
        return wp_fail_expected(problem,
                                "one of set (with shapes), add, remove, costs, profiles, add_node, "
                                "remove_node, add_edge and remove_edge",
                                object);
    }
    if (!(verb->kinds & 1U << editing->draft.map->kind)) {
        return wp_fail_field(problem, verb->name, WP_UNSUPPORTED, "%s", verb->instead);
    }
    if (verb->apply(editing, &edit)) {
        editing->added_count += edit.add.json != NULL;
        return true;
    }
    if (editing->is_of_upload && edit.add.json) {
        return wp_fail_within(problem, "links[%zu]", editing->added_count);
    }
    return !edit.set.json && wp_fail_within(problem, "%s", verb->name);
}

bool wp_apply_edits(wp_editing *editing, json_t *edits)
{
    size_t index = 0;
    json_t *object = NULL;
    json_array_foreach (edits, index, object) {
        const json_t *profiles = editing->profiles;
        if (!apply(editing, object)) {
            return !editing->is_of_upload && wp_fail_within(editing->problem, "edits[%zu]", index);
        }
        editing->profiles_edit = editing->profiles == profiles ? editing->profiles_edit : index;
        editing->shape_count++;
    }
    return true;
}
