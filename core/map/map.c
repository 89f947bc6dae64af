#include "map/map.h"

#include <string.h>

#include "geometry/weld.h"

static wp_status fill_grid(wp_map *map, const wp_description *description)
{
    size_t cell_count = (size_t)description->width * (size_t)description->height;
    for (size_t i = 0; i < cell_count; i++) {
        map->terrain_uses[description->cells[i]]++;
    }
    map->bounds = (wp_box){.high = {description->width, description->height}};
    WP_TRY(
        wp_cells_create(&map->cells, description->width, description->height, description->cells));
    map->ground = wp_cells_share(&map->cells);
    return WP_OK;
}

static wp_status add_features(wp_map *map, wp_feature_kind kind, const wp_shapes *shapes)
{
    for (const wp_shape *shape = shapes->items; shape < shapes->items + shapes->count; shape++) {
        WP_TRY(wp_features_add(&map->features, kind, shape, wp_shape_box(shape)));
        map->terrain_uses[shape->terrain] += kind == WP_FEATURE_REGION;
    }
    return WP_OK;
}

static wp_status fill_world(wp_map *map, wp_description *description, const wp_build *build)
{
    map->bounds = wp_shape_box(&description->boundary);
    map->bounds = wp_box_is_empty(&map->bounds) ? (wp_box){0} : map->bounds;
    map->terrain_uses[WP_TERRAIN_OPEN] = 1;
    WP_TRY(add_features(map, WP_FEATURE_OBSTACLE, &description->obstacles));
    WP_TRY(add_features(map, WP_FEATURE_REGION, &description->regions));
    description->shape_flaws = wp_allocate_zeroed(1 + map->features.count, 1);
    WP_NEED(description->shape_flaws);
    return wp_world_create(&map->world, &description->boundary, description->is_box, map->bounds,
                           &map->features, build, description->shape_flaws);
}

static wp_status fill_from_faces(wp_map *map, wp_description *description)
{
    WP_TRY(wp_mesh_from_faces(&map->ready, &description->faces, WP_TERRAIN_OPEN,
                              &description->face_flaws));
    map->bounds = ((const wp_mesh *)map->ready)->bounds;
    map->terrain_uses[WP_TERRAIN_OPEN] = 1;
    return WP_OK;
}

static wp_status fill_graph(wp_map *map, wp_description *description)
{
    uint32_t *firsts = wp_first_equals(&description->nodes);
    WP_NEED(firsts);
    for (size_t i = 0; i < description->nodes.count; i++) {
        description->repeated_node_count += firsts[i] != i;
    }
    wp_free(firsts);
    wp_network *network = wp_network_create(NULL);
    if (!network) {
        return WP_NO_MEMORY;
    }
    map->ready = &network->space;
    network->nodes = description->nodes;
    network->edges = description->edges;
    network->is_directed = description->is_directed;
    description->nodes = (wp_points){0};
    description->edges = (wp_network_edges){0};
    WP_TRY(wp_network_complete(network));
    map->bounds = network->bounds;
    return WP_OK;
}

static wp_status fill(wp_map *map, wp_description *description, const wp_build *build)
{
    map->terrains = wp_terrains_copy(&description->terrains);
    map->terrain_uses = wp_shared_create(description->terrains.count * sizeof(size_t), NULL);
    WP_NEED(map->terrains && map->terrain_uses);
    if (map->kind == WP_MAP_MESH) {
        return description->has_faces ? fill_from_faces(map, description)
                                      : fill_world(map, description, build);
    }
    return map->kind == WP_MAP_GRID ? fill_grid(map, description) : fill_graph(map, description);
}

static void end_map(void *piece)
{
    wp_map *map = piece;
    wp_shared_release(map->terrains);
    wp_shared_release(map->terrain_uses);
    wp_features_destroy(&map->features);
    wp_cells_destroy(&map->ground);
    wp_cells_destroy(&map->cells);
    wp_shared_release(map->world);
    wp_space_release(map->ready);
}

wp_status wp_map_create(wp_map **created, wp_description *description, const wp_build *build)
{
    wp_map *map = wp_shared_create(sizeof *map, end_map);
    WP_NEED(map);
    map->kind = description->kind;
    wp_status status = fill(map, description, build);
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
    size_t *uses = wp_shared_create(bytes, NULL);
    wp_map *copy = uses ? wp_shared_create(sizeof *copy, end_map) : NULL;
    if (!copy) {
        wp_shared_release(uses);
        return NULL;
    }
    wp_shared_mark_edited(uses);
    wp_shared_mark_edited(copy);
    *copy = (wp_map){.kind = map->kind,
                     .terrains = wp_shared_retain(map->terrains),
                     .terrain_uses = memcpy(uses, map->terrain_uses, bytes),
                     .bounds = map->bounds,
                     .features = wp_features_share(&map->features),
                     .ground = wp_cells_share(&map->ground),
                     .cells = wp_cells_share(&map->cells),
                     .world = wp_shared_retain(map->world),
                     .ready = wp_space_retain(map->ready)};
    return copy;
}

wp_footprint wp_map_footprint(const wp_map *map)
{
    wp_footprint sum = wp_features_footprint(&map->features);
    const void *pieces[] = {map, map->terrains, map->terrain_uses, map->world};
    for (size_t i = 0; i < WP_COUNT(pieces); i++) {
        wp_footprint_add(&sum, wp_shared_footprint(pieces[i]));
    }
    wp_footprint_add(&sum, wp_blocks_footprint(&map->cells.tiles));
    if (map->ready) {
        wp_footprint_add(&sum, wp_space_footprint(map->ready));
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
    return (wp_prices){
        .of_terrain = of_terrain, .least = least, .most = most, .uniform = most == least};
}

size_t wp_map_walkable_cells(const wp_map *map)
{
    size_t count = 0;
    for (size_t i = 0; i < map->terrains->count; i++) {
        count += isfinite(map->terrains->prices.items[i]) ? map->terrain_uses[i] : 0;
    }
    return count;
}
