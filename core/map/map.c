#include "map/map.h"

#include "geometry/clipping.h"
#include "geometry/weld.h"

static void free_world(wp_world *world)
{
    wp_arena_free(&world->arena);
    WP_ARRAY_FREE(&world->obstacles);
    WP_ARRAY_FREE(&world->regions);
}

void wp_description_free(wp_description *description)
{
    wp_terrains_free(&description->terrains);
    wp_free(description->cells);
    wp_faces_free(&description->faces);
    free_world(&description->world);
    WP_ARRAY_FREE(&description->nodes);
    WP_ARRAY_FREE(&description->edges);
    wp_free(description->shape_flaws);
    *description = (wp_description){0};
}

static wp_status fill_grid(wp_map *map, const wp_description *description)
{
    size_t cell_count = (size_t)description->width * (size_t)description->height;
    for (size_t i = 0; i < cell_count; i++) {
        map->terrain_uses[description->cells[i]]++;
    }
    map->bounds = (wp_box){.high = {description->width, description->height}};
    WP_TRY(
        wp_cells_create(&map->cells, description->width, description->height, description->cells));
    map->held_bytes += map->cells.tiles.held_bytes;
    return WP_OK;
}

static wp_status fill_world(wp_map *map, wp_description *description, const wp_build *build)
{
    const wp_world *world = &map->world;
    map->world = description->world;
    description->world = (wp_world){0};
    map->bounds = world->bounds;
    map->lattice = wp_lattice_for(map->bounds);
    size_t obstacle_count = world->obstacles.count;
    uint8_t *flaws = wp_allocate_zeroed(1 + obstacle_count + world->regions.count, 1);
    description->shape_flaws = flaws;
    WP_NEED(flaws && WP_PUSH(&map->outline.paints, WP_TERRAIN_OPEN));

    wp_clipping clipping = {&map->lattice, map->bounds, build->cancel, &map->outline};
    WP_TRY(wp_clip_shapes(&clipping, &world->boundary, 1, WP_ROLE_BOUNDARY, flaws));
    WP_TRY(wp_clip_shapes(&clipping, world->obstacles.items, obstacle_count, WP_ROLE_OBSTACLE,
                          flaws + 1));
    WP_TRY(wp_clip_shapes(&clipping, world->regions.items, world->regions.count, WP_ROLE_REGION,
                          flaws + 1 + obstacle_count));
    for (size_t i = 0; i < map->outline.paints.count; i++) {
        map->terrain_uses[map->outline.paints.items[i]]++;
    }
    map->held_bytes += world->arena.total_bytes + WP_ARRAY_BYTES(&world->obstacles) +
                       WP_ARRAY_BYTES(&world->regions) + WP_ARRAY_BYTES(&map->outline.segments);
    return WP_OK;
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
    map->terrain_uses = wp_allocate_zeroed(map->terrains.count, sizeof(size_t));
    if (!map->terrain_uses) {
        return WP_NO_MEMORY;
    }
    if (map->kind == WP_MAP_MESH) {
        return description->has_faces ? fill_from_faces(map, description)
                                      : fill_world(map, description, build);
    }
    return map->kind == WP_MAP_GRID ? fill_grid(map, description) : fill_graph(map, description);
}

wp_status wp_map_create(wp_map **created, wp_description *description, const wp_build *build)
{
    wp_map *map = WP_NEW(wp_map);
    if (!map) {
        return WP_NO_MEMORY;
    }
    *map = (wp_map){
        .kind = description->kind, .terrains = description->terrains, .held_bytes = sizeof *map};
    description->terrains = (wp_terrains){0};
    wp_status status = fill(map, description, build);
    if (status != WP_OK) {
        wp_map_destroy(map);
        return status;
    }
    *created = map;
    return WP_OK;
}

void wp_map_destroy(wp_map *map)
{
    if (map) {
        wp_terrains_free(&map->terrains);
        wp_free(map->terrain_uses);
        wp_cells_destroy(&map->cells);
        free_world(&map->world);
        wp_outline_free(&map->outline);
        wp_space_release(map->ready);
        wp_free(map);
    }
}

wp_prices wp_map_prices(const wp_map *map, const double *of_terrain)
{
    double least = INFINITY;
    double most = 0;
    for (size_t i = 0; i < map->terrains.count; i++) {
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
    for (size_t i = 0; i < map->terrains.count; i++) {
        count += isfinite(map->terrains.prices.items[i]) ? map->terrain_uses[i] : 0;
    }
    return count;
}
