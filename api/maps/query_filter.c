#include "maps/query_filter.h"

#include <math.h>
#include <stdio.h>

#include "json/positions.h"
#include "json/shapes.h"
#include "json/suggest.h"

static const wp_fields movement_fields = {{wp_movement_fields}};

/* Sets `profile` to NULL if none applies. */
static bool find_profile(const wp_snapshot *snapshot, const wp_argument *name, json_t **profile,
                         wp_problem *problem)
{
    *profile =
        json_object_get(wp_snapshot_profiles(snapshot), wp_is_set(name) ? name->string : "default");
    if (*profile || !wp_is_set(name) || strcmp(name->string, "default") == 0) {
        return true;
    }
    wp_nearest_name nearest = {.typed = name->string};
    wp_nearest_name_offer(&nearest, "default");
    const char *known = NULL;
    json_t *value = NULL;
    json_object_foreach (wp_snapshot_profiles(snapshot), known, value) {
        wp_nearest_name_offer(&nearest, known);
    }
    return wp_fail_field(problem, "profile", WP_INVALID,
                         "the map has no profile \"%.128s\"; the nearest is \"%s\"", name->string,
                         nearest.best);
}

bool wp_find_terrain(const wp_terrains *terrains, const char *name, wp_terrain *terrain,
                     wp_problem *problem)
{
    if (wp_terrains_find(terrains, name, terrain)) {
        return true;
    }
    wp_nearest_name nearest = {.typed = name};
    for (size_t i = 0; i < terrains->count; i++) {
        wp_nearest_name_offer(&nearest, terrains->names.items[i]);
    }
    return wp_fail(problem, WP_INVALID,
                   "the map has no terrain \"%.128s\"; the nearest in its costs is \"%s\"", name,
                   nearest.best);
}

bool wp_check_terrains(const wp_map *map, json_t *costs, wp_problem *problem)
{
    const char *name = NULL;
    json_t *price = NULL;
    json_object_foreach (costs, name, price) {
        wp_terrain terrain = 0;
        if (map->kind != WP_MAP_GRAPH && !wp_find_terrain(map->terrains, name, &terrain, problem)) {
            return wp_fail_within(problem, "costs.%s", name);
        }
    }
    return true;
}

static void merge_prices(wp_query_filter *filter, const wp_terrains *terrains, json_t *costs)
{
    const char *name = NULL;
    json_t *price = NULL;
    json_object_foreach (costs, name, price) {
        wp_terrain terrain = 0;
        if (wp_terrains_find(terrains, name, &terrain)) {
            filter->prices.items[terrain] = wp_price_of(price);
        }
    }
}

static bool resolve_prices(wp_query_filter *filter, const wp_snapshot *snapshot,
                           const wp_argument *costs, json_t *profile, json_t *defaults,
                           wp_problem *problem)
{
    const wp_terrains *terrains = snapshot->map->terrains;
    filter->movement.prices = snapshot->prices;
    if (costs->origin == WP_UNSET || terrains->count == 0) {
        return true;
    }
    if (costs->origin == WP_GIVEN && !wp_check_terrains(snapshot->map, costs->json, problem)) {
        return false;
    }
    if (!WP_RESERVE(&filter->prices, terrains->count)) {
        return wp_check(problem, WP_NO_MEMORY);
    }
    memcpy(filter->prices.items, terrains->prices.items, terrains->count * sizeof(double));
    merge_prices(filter, terrains, json_object_get(profile, "costs"));
    merge_prices(filter, terrains, json_object_get(defaults, "costs"));
    merge_prices(filter, terrains, costs->json);
    filter->movement.prices = wp_map_prices(snapshot->map, filter->prices.items);
    return true;
}

const char *wp_space_mask_text(unsigned spaces)
{
    switch (spaces) {
    case WP_ON_GRID:
        return "space=grid";
    case WP_ON_SQUARES:
        return "space=grid, on square cells";
    case WP_ON_SQUARES | WP_ON_POLYGONS:
        return "a grid of squares, or a mesh";
    case WP_ON_RASTER:
        return "a mesh map with space=grid";
    case WP_ON_MESH:
        return "space=mesh";
    case WP_ON_NETWORK:
        return "space=network (over a grid or a mesh)";
    case WP_ON_GRID | WP_ON_NETWORK | WP_ON_GRAPH:
        return "space=grid or space=network";
    case WP_ON_POLYGONS:
        return "space=mesh or space=network (over a grid or a mesh)";
    case WP_ON_POLYGONS | WP_ON_RASTER:
        return "a mesh map, or space=mesh or space=network over a grid";
    default:
        return "a grid or mesh map";
    }
}

bool wp_fail_with_bounds(wp_problem *problem, const wp_map *level)
{
    double low[3];
    double high[3];
    wp_position_coordinates((wp_position){level->bounds.low, level->band.low}, level->up, low);
    wp_position_coordinates((wp_position){level->bounds.high, level->band.high}, level->up, high);
    size_t length = strlen(problem->detail);
    snprintf(problem->detail + length, sizeof problem->detail - length,
             ". The level's bounds are [%g, %g, %g] to [%g, %g, %g], with %c up", low[0], low[1],
             low[2], high[0], high[1], high[2], level->up == WP_Y_UP ? 'y' : 'z');
    return false;
}

bool wp_read_level_point(const wp_map *level, json_t *value, wp_position *position,
                         wp_problem *problem)
{
    return wp_read_spatial(value, level->up, position, problem) ||
           wp_fail_with_bounds(problem, level);
}

bool wp_query_filter_check_point(const wp_query_filter *filter, wp_argument *given,
                                 wp_problem *problem)
{
    if (filter->up == WP_FLAT) {
        return given->choice != WP_SPATIAL || wp_read_point(given->json, &given->point, problem);
    }
    return wp_read_level_point(filter->map, given->json, &given->position, problem);
}

bool wp_query_filter_check_fields(const wp_query_filter *filter, const wp_fields *fields,
                                  void *request, wp_problem *problem)
{
    WP_FIELDS_EACH (field, fields) {
        if (field->spaces != 0 && !(field->spaces & filter->space_mask) &&
            wp_field_argument(field, request)->origin == WP_GIVEN) {
            return wp_fail_field(problem, field->name, WP_UNSUPPORTED,
                                 "%s has no meaning here: leave it out, or use %s", field->name,
                                 wp_space_mask_text(field->spaces));
        }
        if (field->type == WP_POINT) {
            wp_argument *given = wp_field_argument(field, request);
            if (given->json && (!wp_query_filter_check_point(filter, given, problem) ||
                                (filter->has_whole_points &&
                                 !wp_check_cell(given->point, given->json, problem)))) {
                return wp_fail_within(problem, "%s", field->name);
            }
        }
    }
    return true;
}

static wp_space_mask space_mask_of(const wp_map *map, wp_space_kind space)
{
    if (map->kind == WP_MAP_GRAPH) {
        return WP_ON_GRAPH;
    }
    if (map->frame.topology != WP_SQUARES) {
        return WP_ON_HEXES;
    }
    if (space == WP_SPACE_GRID) {
        return map->kind == WP_MAP_GRID ? WP_ON_CELLS : WP_ON_RASTER;
    }
    return space == WP_SPACE_MESH ? WP_ON_MESH : WP_ON_NETWORK;
}

/* Why the map can be searched only as its own kind of space, or NULL if it can be as any. */
static const char *why_no_other_space(const wp_map *map)
{
    if (map->kind == WP_MAP_GRAPH) {
        return "a graph has no cells or polygons: use its network";
    }
    if (map->up != WP_FLAT) {
        return "a 3D level has no grid or network: use space=mesh";
    }
    if (map->frame.topology != WP_SQUARES) {
        return "no mesh or network is traced from hexes: use space=grid";
    }
    return NULL;
}

/* An inherited choice that the map cannot have gives way to the map's own kind. */
static bool choose_space(wp_query_filter *filter, const wp_map *map, const wp_argument *asked,
                         wp_query_filter_needs needs, wp_problem *problem)
{
    wp_space_kind space = wp_is_set(asked) ? (wp_space_kind)asked->choice : wp_default_space(map);
    if (needs.has_space && space != needs.space && asked->origin == WP_GIVEN) {
        return wp_fail_field(problem, "space", WP_UNSUPPORTED,
                             "this route has a space of its own: leave it out");
    }
    space = needs.has_space ? needs.space : space;
    const char *refusal = space == wp_default_space(map) ? NULL : why_no_other_space(map);
    if (refusal && (needs.has_space || asked->origin == WP_GIVEN)) {
        return wp_fail_field(problem, needs.has_space ? "" : "space", WP_UNSUPPORTED, "%s",
                             refusal);
    }
    filter->space_key = (wp_space_key){.space = refusal ? wp_default_space(map) : space};
    filter->space_mask = space_mask_of(map, filter->space_key.space);
    return true;
}

static bool has_oblong_cells(const wp_map *map, const wp_movement_options *options)
{
    return options->units.choice == WP_UNITS_WORLD &&
           map->frame.cell_size.x != map->frame.cell_size.y;
}

static bool check_meaning(const wp_query_filter *filter, const wp_map *map,
                          const wp_movement_options *options, wp_query_filter_needs needs,
                          wp_problem *problem)
{
    bool is_grid = map->kind == WP_MAP_GRID;
    bool has_samples =
        filter->space_mask == WP_ON_NETWORK && (options->node_rule.choice & WP_NODES_SAMPLES);
    const char *no_samples = "unless node_rule has samples: leave it out, or add them";
    return (needs.takes_zones ||
            wp_check_unused("zones", &options->zones,
                            "on a route that has no costs: leave it out, or use avoid", problem)) &&
           (!has_oblong_cells(map, options) ||
            wp_check_unused("diagonal_cost", &options->diagonal_cost,
                            "where cells are not square: leave it out, or use units=cells",
                            problem)) &&
           (is_grid || options->units.choice == WP_UNITS_WORLD ||
            wp_check_unused("units", &options->units, "on a map with no cells: leave it out",
                            problem)) &&
           (options->diagonal.choice != WP_DIAGONAL_NEVER ||
            wp_check_unused("diagonal_cost", &options->diagonal_cost,
                            "with diagonal=never: leave it out, or use another rule", problem)) &&
           (has_samples ||
            wp_check_unused("sample_count", &options->sample_count, no_samples, problem)) &&
           (has_samples || needs.takes_seed ||
            wp_check_unused("seed", &options->seed, no_samples, problem));
}

/* A mesh that came with its walls already moved in serves only that radius. A query may repeat the
 * radius, give or take the rounding of a float. */
static bool settle_baked_radius(wp_query_filter *filter, const wp_argument *asked,
                                wp_problem *problem)
{
    double baked = ((const wp_navmesh *)filter->map->source_space)->detail_mesh->agent.radius;
    if (baked == 0) {
        return true;
    }
    filter->space_key.radius = baked;
    return !asked->json || fabs(asked->number - baked) <= baked * 1e-6 ||
           wp_fail_field(
               problem, "radius", WP_UNSUPPORTED,
               "this mesh has a radius of %g baked in: leave it out, or upload the level's "
               "geometry as OBJ, which takes any radius",
               baked);
}

static void fill_space_key(wp_query_filter *filter, const wp_map *map,
                           const wp_movement_options *options)
{
    enum {
        DEFAULT_RASTER_CELLS = 256
    };
    const wp_box *bounds = &map->bounds;
    double side = wp_max(bounds->high.x - bounds->low.x, bounds->high.y - bounds->low.y);
    filter->space_key.raster_size =
        wp_number_or(&options->raster_size, side > 0 ? side / DEFAULT_RASTER_CELLS : 1);
    filter->space_key.radius = options->radius.number;
    filter->space_key.size = filter->space_mask & WP_ON_SQUARES ? (int32_t)options->size.number : 1;
    filter->space_key.is_in_world = options->units.choice == WP_UNITS_WORLD;
    filter->has_whole_points =
        (filter->space_mask & (WP_ON_CELLS | WP_ON_HEXES)) && !filter->space_key.is_in_world;
    filter->space_key.rules = (wp_network_rules){
        (unsigned)options->node_rule.choice, (wp_edge_rule)options->edge_rule.choice,
        (size_t)options->sample_count.number, (uint64_t)options->seed.number};
    wp_space_key_complete(&filter->space_key, map, &filter->movement);
}

wp_query_options wp_options_naming(const char *profile)
{
    wp_query_options options = {.profile = {WP_GIVEN, .string = profile}};
    wp_fields_complete(&movement_fields, &options, NULL); /* none of them is required */
    return options;
}

bool wp_query_filter_resolve(wp_query_filter *filter, const wp_snapshot *snapshot,
                             wp_query_options *query, json_t *defaults, wp_query_filter_needs needs,
                             wp_problem *problem)
{
    wp_movement_options *options = &query->movement;
    json_t *profile = NULL;
    if (!find_profile(snapshot, &query->profile, &profile, problem) ||
        !wp_fields_inherit(&movement_fields, options, profile, problem) ||
        !choose_space(filter, snapshot->map, &options->space, needs, problem) ||
        !check_meaning(filter, snapshot->map, options, needs, problem) ||
        !resolve_prices(filter, snapshot, &options->costs, profile, defaults, problem)) {
        return false;
    }
    filter->movement.diagonal = (wp_diagonal)options->diagonal.choice;
    filter->movement.diagonal_cost =
        has_oblong_cells(snapshot->map, options) ? WP_SQRT2 : options->diagonal_cost.number;
    filter->map = snapshot->map;
    filter->up = snapshot->map->up;
    fill_space_key(filter, snapshot->map, options);
    return filter->up == WP_FLAT || settle_baked_radius(filter, &options->radius, problem);
}
