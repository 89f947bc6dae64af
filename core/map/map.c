#include "map/map.h"

#include <string.h>

#include "base/assert.h"
#include "geometry/weld.h"
#include "graph/node_graph.h"
#include "grid/edit/thin.h"
#include "map/links.h"
#include "map/painting.h"

wp_box wp_map_shape_box(const wp_map *map, const wp_shape *shape)
{
    wp_frame frame = wp_map_frame(map, shape->is_in_world);
    return map->kind == WP_MAP_GRID ? wp_window_box(wp_cover_solid_window(
                                          shape, &frame, wp_whole_window(&map->cells.layout)))
                                    : wp_shape_box(shape);
}

wp_box wp_map_clip(const wp_map *map, wp_box box)
{
    return wp_boxes_meet(&map->bounds, &box) ? wp_box_common(box, map->bounds) : WP_EMPTY_BOX;
}

static bool counts_as_terrain_use(const wp_map *map, wp_feature_kind kind, wp_box box)
{
    box = wp_map_clip(map, box);
    return map->kind == WP_MAP_MESH && kind == WP_FEATURE_REGION && box.low.x < box.high.x &&
           box.low.y < box.high.y;
}

wp_status wp_map_add_feature(wp_map *map, wp_feature_kind kind, const wp_shape *shape)
{
    wp_box box = wp_map_shape_box(map, shape);
    if (counts_as_terrain_use(map, kind, box)) {
        map->terrain_uses[shape->terrain]++;
    }
    return wp_features_add(&map->features, kind, shape, box);
}

wp_status wp_map_remove_feature(wp_map *map, const wp_feature *feature)
{
    if (counts_as_terrain_use(map, feature->kind, feature->box)) {
        WP_ASSERT(map->terrain_uses[feature->shape.terrain] > 0);
        map->terrain_uses[feature->shape.terrain]--;
    }
    return wp_features_remove(&map->features, feature);
}

static wp_status add_features(wp_map *map, const wp_description *description)
{
    for (size_t i = 0; i < description->obstacles.count; i++) {
        WP_TRY(wp_map_add_feature(map, WP_FEATURE_OBSTACLE, &description->obstacles.items[i]));
    }
    for (size_t i = 0; i < description->regions.count; i++) {
        WP_TRY(wp_map_add_feature(map, WP_FEATURE_REGION, &description->regions.items[i]));
    }
    return WP_OK;
}

static wp_status fill_grid(wp_map *map, wp_description *description, const wp_build *build)
{
    map->bounds = (wp_box){.high = {description->width, description->height}};
    map->frame = description->frame;
    if (map->frame.cell_size.x == 0) {
        map->frame.cell_size = (wp_point){1, 1};
    }
    WP_TRY(wp_paint_new_map(map, description, build));
    return add_features(map, description);
}

static wp_status fill_world(wp_map *map, wp_description *description, const wp_build *build)
{
    map->bounds = wp_shape_box(&description->boundary);
    map->bounds = wp_box_is_empty(&map->bounds) ? (wp_box){0} : map->bounds;
    map->terrain_uses[WP_TERRAIN_OPEN] = 1;
    WP_TRY(add_features(map, description));
    description->shape_flaws = wp_allocate_zeroed(1 + map->features.count, 1);
    WP_TRY_ALLOC(description->shape_flaws);
    return wp_world_create(&map->world, &description->boundary, description->is_box, map->bounds,
                           &map->features, build, description->shape_flaws);
}

/* Moves a link's ends onto a level's mesh. Returns false if an end is further than `reach` from
 * it. */
static bool ground_link(const wp_space *level, wp_shape *link, double reach)
{
    /* The points are in the description's arena, so they may be changed. */
    wp_point *ends = (wp_point *)link->rings[0].points;
    for (size_t i = 0; i < 2; i++) {
        wp_nearest nearest = {.distance = reach};
        wp_find_nearest(level, wp_position_at(ends, link->heights, i), WP_ANY_COMPONENT, &nearest);
        if (nearest.count == 0) {
            return false;
        }
        ends[i] = nearest.ties[0].point;
        link->heights[i] = nearest.ties[0].height;
    }
    return true;
}

static void ground_links(const wp_space *level, wp_description *description)
{
    wp_shapes *links = &description->links;
    for (size_t i = 0; i < links->count; i++) {
        bool is_stray = i < description->link_reaches.count &&
                        !ground_link(level, &links->items[i], description->link_reaches.items[i]);
        links->items[i - description->stray_link_count] = links->items[i];
        description->stray_link_count += is_stray;
    }
    links->count -= description->stray_link_count;
}

static wp_status fill_from_faces(wp_map *map, wp_description *description)
{
    WP_TRY(wp_navmesh_from_faces(&map->source_space, &description->faces, WP_TERRAIN_OPEN,
                                 &description->face_flaws));
    const wp_navmesh *mesh = (const wp_navmesh *)map->source_space;
    map->bounds = mesh->bounds;
    for (size_t i = 0; i < mesh->terrains.count; i++) {
        map->terrain_uses[mesh->terrains.items[i]] = 1;
    }
    if (mesh->detail_mesh) {
        map->band = mesh->detail_mesh->band;
        ground_links(map->source_space, description);
    }
    return add_features(map, description);
}

static wp_status fill_from_model(wp_map *map, wp_description *description, const wp_build *build)
{
    WP_TRY(
        wp_model_bake(&map->source_space, &description->model, build, &description->bake_report));
    wp_volume extent = wp_model_volume(&description->model);
    map->bounds = extent.box;
    map->band = extent.band;
    WP_TRY(wp_scenery_create(&map->scenery, &description->model));
    map->terrain_uses[WP_TERRAIN_OPEN] = 1;
    return add_features(map, description);
}

static wp_status count_repeated_nodes(wp_description *description)
{
    wp_points present = {0};
    WP_TRY_ALLOC(WP_RESERVE(&present, description->nodes.count));
    for (size_t i = 0; i < description->nodes.count; i++) {
        if (!isnan(description->nodes.items[i].x)) {
            present.items[present.count++] = description->nodes.items[i];
        }
    }
    uint32_t *firsts = wp_first_equals(&present);
    wp_status status = firsts ? WP_OK : WP_NO_MEMORY;
    for (size_t i = 0; firsts && i < present.count; i++) {
        description->repeated_node_count += firsts[i] != i;
    }
    wp_free(firsts);
    WP_ARRAY_FREE(&present);
    return status;
}

static wp_status fill_graph(wp_map *map, wp_description *description)
{
    WP_TRY(count_repeated_nodes(description));
    WP_TRY(wp_node_graph_create(&map->source_space, &description->nodes, &description->edges,
                                description->is_directed));
    map->bounds = wp_node_graph_bounds((const wp_node_graph *)map->source_space);
    return WP_OK;
}

static wp_status fill(wp_map *map, wp_description *description, const wp_build *build)
{
    map->terrains = wp_terrains_copy(&description->terrains);
    map->terrain_uses = wp_ref_create(description->terrains.count * sizeof(size_t), NULL);
    WP_TRY_ALLOC(map->terrains && map->terrain_uses);
    if (map->kind == WP_MAP_GRID) {
        return fill_grid(map, description, build);
    }
    if (map->kind == WP_MAP_GRAPH) {
        return fill_graph(map, description);
    }
    map->up = description->up;
    if (description->has_faces) {
        return fill_from_faces(map, description);
    }
    return map->up == WP_FLAT ? fill_world(map, description, build)
                              : fill_from_model(map, description, build);
}

static void destroy_map(void *object)
{
    wp_map *map = object;
    wp_ref_release(map->terrains);
    wp_ref_release(map->terrain_uses);
    wp_features_destroy(&map->features);
    wp_features_destroy(&map->links);
    wp_cells_destroy(&map->ground);
    wp_cells_destroy(&map->cells);
    wp_ref_release(map->world);
    wp_ref_release(map->scenery);
    wp_space_release(map->source_space);
}

wp_status wp_map_create(wp_map **created, wp_description *description, const wp_build *build)
{
    wp_map *map = wp_ref_create(sizeof *map, destroy_map);
    WP_TRY_ALLOC(map);
    map->kind = description->kind;
    wp_status status = fill(map, description, build);
    for (size_t i = 0; status == WP_OK && i < description->links.count; i++) {
        status = wp_map_add_link(map, &description->links.items[i]);
    }
    if (status != WP_OK) {
        wp_map_release(map);
        return status;
    }
    *created = map;
    return WP_OK;
}

wp_map *wp_map_copy(const wp_map *map)
{
    size_t bytes = map->terrains->count * sizeof(size_t);
    size_t *uses = wp_ref_create(bytes, NULL);
    wp_map *copy = uses ? wp_ref_create(sizeof *copy, destroy_map) : NULL;
    if (!copy) {
        wp_ref_release(uses);
        return NULL;
    }
    wp_ref_mark_edited(uses);
    wp_ref_mark_edited(copy);
    *copy = (wp_map){.kind = map->kind,
                     .terrains = wp_ref_retain(map->terrains),
                     .terrain_uses = memcpy(uses, map->terrain_uses, bytes),
                     .bounds = map->bounds,
                     .features = wp_features_share(&map->features),
                     .links = wp_features_share(&map->links),
                     .frame = map->frame,
                     .ground = wp_cells_share(&map->ground),
                     .cells = wp_cells_share(&map->cells),
                     .world = wp_ref_retain(map->world),
                     .source_space = wp_space_retain(map->source_space),
                     .up = map->up,
                     .band = map->band,
                     .scenery = wp_ref_retain(map->scenery)};
    return copy;
}

/* The footprint of the ground's tiles that the cells do not share. */
static wp_footprint hidden_footprint(const wp_map *map)
{
    const wp_blocks *tiles = &map->ground.tiles;
    wp_footprint sum =
        wp_ref_footprint(tiles->table == map->cells.tiles.table ? NULL : tiles->table);
    const void *last = NULL; /* one uniform tile stands at many places */
    WP_EACH_UNSHARED_TILE (tile, &map->cells, &map->ground) {
        wp_footprint_add(&sum, wp_ref_footprint(tiles->at[tile] == last ? NULL : tiles->at[tile]));
        last = tiles->at[tile];
    }
    return sum;
}

wp_footprint wp_map_footprint(const wp_map *map)
{
    wp_footprint sum = wp_features_footprint(&map->features);
    wp_footprint_add(&sum, wp_features_footprint(&map->links));
    const void *objects[] = {map, map->terrains, map->terrain_uses, map->world, map->scenery};
    for (size_t i = 0; i < WP_COUNT(objects); i++) {
        wp_footprint_add(&sum, wp_ref_footprint(objects[i]));
    }
    wp_footprint_add(&sum, wp_blocks_footprint(&map->cells.tiles));
    wp_footprint_add(&sum, hidden_footprint(map));
    if (map->source_space) {
        wp_footprint_add(&sum, wp_space_footprint(map->source_space));
    }
    return sum;
}

wp_prices wp_map_prices(const wp_map *map, const double *of_terrain)
{
    double least = INFINITY;
    double most = 0;
    for (size_t i = 0; i < map->terrains->count; i++) {
        if (map->terrain_uses[i] > 0 && isfinite(of_terrain[i])) {
            least = of_terrain[i] < least ? of_terrain[i] : least;
            most = of_terrain[i] > most ? of_terrain[i] : most;
        }
    }
    if (most == 0) {
        least = most = 1; /* nothing is walkable */
    }
    return (wp_prices){.of_terrain = of_terrain,
                       .least = least,
                       .most = most,
                       .uniform = most == least,
                       .count = map->terrains->count};
}

size_t wp_map_walkable_cells(const wp_map *map)
{
    size_t count = 0;
    for (size_t i = 0; i < map->terrains->count; i++) {
        count += isfinite(map->terrains->prices.items[i]) ? map->terrain_uses[i] : 0;
    }
    return count;
}

size_t wp_map_node_count(const wp_map *map)
{
    return ((const wp_node_graph *)map->source_space)->node_count;
}

size_t wp_map_edge_count(const wp_map *map)
{
    return ((const wp_node_graph *)map->source_space)->edge_count;
}

bool wp_map_is_directed(const wp_map *map)
{
    return map->kind == WP_MAP_GRAPH && ((const wp_node_graph *)map->source_space)->is_directed;
}
