#include "map/spaces/space_key.h"

#include <string.h>

#include "grid/edit/repair.h"
#include "grid/space.h"
#include "map/spaces/meshing.h"
#include "map/spaces/rasterising.h"

wp_space_kind wp_default_space(const wp_map *map)
{
    static const wp_space_kind spaces[] = {[WP_MAP_GRID] = WP_SPACE_GRID,
                                           [WP_MAP_MESH] = WP_SPACE_MESH,
                                           [WP_MAP_GRAPH] = WP_SPACE_NETWORK};
    return spaces[map->kind];
}

void wp_space_key_complete(wp_space_key *space_key, const wp_map *map, const wp_movement *movement)
{
    wp_space_key asked = *space_key;
    *space_key = (wp_space_key){.space = asked.space,
                                .is_in_world = asked.is_in_world && map->kind == WP_MAP_GRID};
    for (size_t i = 0; i < map->terrains->count; i++) {
        bool blocks = map->terrain_uses[i] > 0 && isinf(movement->prices.of_terrain[i]);
        space_key->blocked[i / 64] |= (uint64_t)blocks << i % 64;
    }
    if (asked.space == WP_SPACE_GRID) {
        /* Under the other rules a diagonal step can always be made as two straight ones. */
        space_key->across_corners =
            movement->diagonal == WP_DIAGONAL_ALWAYS && map->frame.topology == WP_SQUARES;
        space_key->size = asked.size > 1 ? asked.size : 1;
        if (map->kind == WP_MAP_MESH) {
            space_key->raster_size = asked.raster_size;
            space_key->raster_rule = movement->diagonal;
            space_key->radius = asked.radius;
        }
    } else if (map->kind != WP_MAP_GRAPH) {
        space_key->radius = asked.radius;
    }
    if (asked.space == WP_SPACE_NETWORK && map->kind != WP_MAP_GRAPH) {
        space_key->rules = asked.rules.nodes & WP_NODES_SAMPLES
                               ? asked.rules
                               : (wp_network_rules){asked.rules.nodes, asked.rules.edges};
    }
}

bool wp_space_keys_differ_only_in_terrains(const wp_space_key *a, const wp_space_key *b)
{
    return a->space == b->space && a->across_corners == b->across_corners &&
           a->is_in_world == b->is_in_world && a->size == b->size &&
           a->raster_size == b->raster_size && a->raster_rule == b->raster_rule &&
           a->radius == b->radius && a->rules.nodes == b->rules.nodes &&
           a->rules.edges == b->rules.edges && a->rules.sample_count == b->rules.sample_count &&
           a->rules.seed == b->rules.seed;
}

bool wp_space_keys_equal(const wp_space_key *a, const wp_space_key *b)
{
    return wp_space_keys_differ_only_in_terrains(a, b) &&
           memcmp(a->blocked, b->blocked, sizeof a->blocked) == 0;
}

bool wp_space_key_base(const wp_space_key *space_key, const wp_map *map, wp_space_key *base)
{
    *base = (wp_space_key){
        .space = WP_SPACE_MESH, .is_in_world = space_key->is_in_world, .radius = space_key->radius};
    memcpy(base->blocked, space_key->blocked, sizeof base->blocked);
    return space_key->space != WP_SPACE_MESH && space_key->space != wp_default_space(map);
}

wp_space_key wp_space_key_for(const wp_space_key *space_key, const wp_map *map)
{
    wp_space_key adapted = *space_key;
    for (size_t word = 0; word < WP_COUNT(adapted.blocked); word++) {
        for (uint64_t bits = adapted.blocked[word]; bits != 0; bits &= bits - 1) {
            size_t terrain = 64 * word + (size_t)__builtin_ctzll(bits);
            bool is_used = terrain < map->terrains->count && map->terrain_uses[terrain] > 0;
            if (!is_used) {
                adapted.blocked[word] &= ~(UINT64_C(1) << terrain % 64);
            }
        }
    }
    return adapted;
}

/* The keys need only agree on the terrains that both maps use, since any other terrain lies
 * wholly within the edits. */
bool wp_space_key_follows(const wp_space_key *space_key, const wp_map *map,
                          const wp_repair_source *repair_source)
{
    wp_space_key earlier = wp_space_key_for(space_key, repair_source->map);
    wp_space_key later = wp_space_key_for(&repair_source->space_key, map);
    return wp_space_keys_equal(&earlier, &later);
}

wp_duration wp_space_repair_duration(const wp_map *map, const wp_repair_source *repair_source)
{
    enum {
        BRIEF_CELLS = 1 << 20
    };
    const wp_space_key *space_key = &repair_source->space_key;
    if (map->kind == WP_MAP_GRAPH) {
        return WP_INSTANT;
    }
    if (space_key->space == WP_SPACE_MESH) {
        return wp_navmesh_repair_is_brief(repair_source->map, map, repair_source->space,
                                          space_key->radius)
                   ? WP_BRIEF
                   : WP_LENGTHY;
    }
    if (space_key->space != WP_SPACE_GRID || map->kind != WP_MAP_GRID) {
        return WP_LENGTHY;
    }
    if (!wp_grid_needs_compaction(repair_source->space) &&
        wp_grid_repair_is_brief(&repair_source->map->cells, &map->cells, space_key->size)) {
        return WP_INSTANT;
    }
    return wp_layout_span(&map->cells.layout) <= BRIEF_CELLS ? WP_BRIEF : WP_LENGTHY;
}

/* What one space is made from. `base` and `repair_source` may be NULL. */
typedef struct space_inputs {
    const wp_space_key *space_key;
    const wp_map *map;
    const wp_build *build;
    const wp_space *base;
    const wp_repair_source *repair_source;
    /* One past the last terrain stands for what is off a mesh, since "#" may have a price. */
    bool open[WP_MAX_TERRAINS + 1];
} space_inputs;

static void find_open(const wp_space_key *space_key, const wp_map *map, bool open[WP_MAX_TERRAINS])
{
    memset(open, true, WP_MAX_TERRAINS);
    for (size_t i = 0; i < map->terrains->count; i++) {
        open[i] = !(space_key->blocked[i / 64] >> i % 64 & 1);
    }
}

static wp_status rasterise(const space_inputs *from, wp_grid_plan *plan)
{
    const wp_repair_source *old = from->repair_source;
    const wp_space_key *space_key = from->space_key;
    wp_rasterising asked = {(const wp_navmesh *)from->base, space_key->radius,
                            space_key->raster_rule, from->build};
    plan->mesh = from->base;
    return old ? wp_rasterise_again(plan, &asked, old->map, from->map, (const wp_grid *)old->space)
               : wp_rasterise(plan, &asked, space_key->raster_size);
}

static wp_status make_grid(const space_inputs *from, wp_space **space)
{
    wp_grid_plan plan = {.frame = wp_map_frame(from->map, from->space_key->is_in_world),
                         .size = from->space_key->size,
                         .open = from->open,
                         .across_corners = from->space_key->across_corners,
                         .terrain_count = from->map->terrains->count};
    if (from->base) {
        WP_TRY(rasterise(from, &plan));
    } else {
        plan.cells = wp_cells_share(&from->map->cells);
        plan.are_cells_shared = true;
    }
    return from->repair_source
               ? wp_grid_repair(space, from->repair_source->space, &plan, from->build->cancel)
               : wp_grid_create(space, &plan, from->build->cancel);
}

static wp_status make_network(const space_inputs *from, wp_space **space)
{
    if (from->map->kind == WP_MAP_GRAPH) {
        *space = wp_space_retain(from->map->source_space);
        return WP_OK;
    }
    const wp_space *mesh = NULL;
    WP_TRY(wp_space_exact(from->base, &mesh));
    if (from->repair_source && from->repair_source->space->ground == mesh) {
        *space = wp_space_retain(from->repair_source->space);
        return WP_OK;
    }
    return wp_network_derive(space, (wp_space *)mesh, &from->space_key->rules, from->build);
}

wp_status wp_space_repair(const wp_space_key *space_key, const wp_map *map, wp_space *base,
                          const wp_repair_source *repair_source, const wp_build *build,
                          wp_space **space)
{
    space_inputs from = {space_key, map, build, base, repair_source};
    find_open(space_key, map, from.open);
    if (space_key->space == WP_SPACE_GRID) {
        return make_grid(&from, space);
    }
    if (space_key->space == WP_SPACE_NETWORK) {
        return make_network(&from, space);
    }
    wp_meshing meshing = {map, from.open, space_key->radius, build, space_key->is_in_world};
    return repair_source
               ? wp_navmesh_of_edited_map(space, &meshing, repair_source->map, repair_source->space)
               : wp_navmesh_of_map(space, &meshing);
}

wp_status wp_navmesh_avoid(wp_space **overlaid, const wp_space_key *space_key, const wp_map *map,
                           const wp_space *mesh, const wp_query_overlay *overlay,
                           const wp_build *build)
{
    bool open[WP_MAX_TERRAINS];
    find_open(space_key, map, open);
    wp_meshing meshing = {map, open, space_key->radius, build, space_key->is_in_world};
    return wp_navmesh_with_obstacles(overlaid, &meshing, mesh, overlay);
}

wp_status wp_space_build(const wp_space_key *space_key, const wp_map *map, wp_space *base,
                         const wp_build *build, wp_space **space)
{
    return wp_space_repair(space_key, map, base, NULL, build, space);
}
