#include "catalog/query_filter.h"

#include <stdio.h>

#include <math.h>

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
    json_t *options = NULL;
    json_object_foreach (wp_snapshot_profiles(snapshot), known, options) {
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

static void merge_prices(wp_query_filter *agent, const wp_terrains *terrains, json_t *costs)
{
    const char *name = NULL;
    json_t *price = NULL;
    json_object_foreach (costs, name, price) {
        wp_terrain terrain = 0;
        if (wp_terrains_find(terrains, name, &terrain)) {
            agent->prices.items[terrain] = wp_price_of(price);
        }
    }
}

static bool resolve_prices(wp_query_filter *agent, const wp_snapshot *snapshot,
                           const wp_argument *costs, json_t *profile, json_t *defaults,
                           wp_problem *problem)
{
    const wp_terrains *terrains = snapshot->map->terrains;
    agent->movement.prices = snapshot->prices;
    if (costs->origin == WP_UNSET || terrains->count == 0) {
        return true;
    }
    if (costs->origin == WP_GIVEN && !wp_check_terrains(snapshot->map, costs->json, problem)) {
        return false;
    }
    if (!WP_RESERVE(&agent->prices, terrains->count)) {
        return wp_check(problem, WP_NO_MEMORY);
    }
    memcpy(agent->prices.items, terrains->prices.items, terrains->count * sizeof(double));
    merge_prices(agent, terrains, json_object_get(profile, "costs"));
    merge_prices(agent, terrains, json_object_get(defaults, "costs"));
    merge_prices(agent, terrains, costs->json);
    agent->movement.prices = wp_map_prices(snapshot->map, agent->prices.items);
    return true;
}

const char *wp_settings_text(unsigned settings)
{
    switch (settings) {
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

bool wp_query_filter_check_point(const wp_query_filter *agent, wp_argument *given,
                                 wp_problem *problem)
{
    if (agent->up == WP_FLAT) {
        return given->choice != WP_SPATIAL || wp_read_point(given->json, &given->point, problem);
    }
    return wp_read_level_point(agent->map, given->json, &given->position, problem);
}

bool wp_query_filter_check_fields(const wp_query_filter *agent, const wp_fields *fields,
                                  void *request, wp_problem *problem)
{
    WP_FIELDS_EACH (field, fields) {
        if (field->settings != 0 && !(field->settings & agent->setting) &&
            wp_field_argument(field, request)->origin == WP_GIVEN) {
            return wp_fail_field(problem, field->name, WP_UNSUPPORTED,
                                 "%s has no meaning here: leave it out, or use %s", field->name,
                                 wp_settings_text(field->settings));
        }
        if (field->type == WP_POINT) {
            wp_argument *given = wp_field_argument(field, request);
            if (given->json &&
                (!wp_query_filter_check_point(agent, given, problem) ||
                 (agent->has_whole_points && !wp_check_cell(given->point, given->json, problem)))) {
                return wp_fail_within(problem, "%s", field->name);
            }
        }
    }
    return true;
}

static unsigned setting_of(const wp_map *map, wp_space_kind space)
{
    return map->kind == WP_MAP_GRAPH           ? WP_ON_GRAPH
           : map->frame.topology != WP_SQUARES ? WP_ON_HEXES
           : space == WP_SPACE_NETWORK         ? WP_ON_NETWORK
           : space == WP_SPACE_MESH            ? WP_ON_MESH
           : map->kind == WP_MAP_GRID          ? WP_ON_CELLS
                                               : WP_ON_RASTER;
}

static bool choose_space(wp_query_filter *agent, const wp_map *map, const wp_argument *asked,
                         wp_query_filter_needs needs, wp_problem *problem)
{
    wp_space_kind space = asked->json ? (wp_space_kind)asked->choice : wp_default_space(map);
    if (needs.has_space && space != needs.space && asked->origin == WP_GIVEN) {
        return wp_fail_field(problem, "space", WP_UNSUPPORTED,
                             "this route has a space of its own: leave it out");
    }
    space = needs.has_space ? needs.space : space;
    bool is_graph = map->kind == WP_MAP_GRAPH;
    if ((is_graph || map->frame.topology != WP_SQUARES || map->up != WP_FLAT) &&
        space != wp_default_space(map)) {
        if (needs.has_space || asked->origin == WP_GIVEN) {
            return wp_fail_field(problem, needs.has_space ? "" : "space", WP_UNSUPPORTED, "%s",
                                 is_graph ? "a graph has no cells or polygons: use its network"
                                 : map->up != WP_FLAT
                                     ? "a 3D level has no grid or network: use space=mesh"
                                     : "no mesh or network is traced from hexes: use space=grid");
        }
        space = wp_default_space(map);
    }
    agent->space_key = (wp_space_key){.space = space};
    agent->setting = setting_of(map, space);
    return true;
}

static bool has_oblong_cells(const wp_map *map, const wp_movement_options *arguments)
{
    return arguments->units.choice == WP_UNITS_WORLD &&
           map->frame.cell_size.x != map->frame.cell_size.y;
}

static bool check_meaning(const wp_query_filter *agent, const wp_map *map,
                          const wp_movement_options *arguments, wp_query_filter_needs needs,
                          wp_problem *problem)
{
    bool is_grid = map->kind == WP_MAP_GRID;
    bool has_samples =
        agent->setting == WP_ON_NETWORK && (arguments->node_rule.choice & WP_NODES_SAMPLES);
    const char *no_samples = "unless node_rule has samples: leave it out, or add them";
    return (needs.takes_zones ||
            wp_check_unused("zones", &arguments->zones,
                            "on a route that has no costs: leave it out, or use avoid", problem)) &&
           (!has_oblong_cells(map, arguments) ||
            wp_check_unused("diagonal_cost", &arguments->diagonal_cost,
                            "where cells are not square: leave it out, or use units=cells",
                            problem)) &&
           (is_grid || arguments->units.choice == WP_UNITS_WORLD ||
            wp_check_unused("units", &arguments->units, "on a map with no cells: leave it out",
                            problem)) &&
           (arguments->diagonal.choice != WP_DIAGONAL_NEVER ||
            wp_check_unused("diagonal_cost", &arguments->diagonal_cost,
                            "with diagonal=never: leave it out, or use another rule", problem)) &&
           (has_samples ||
            wp_check_unused("sample_count", &arguments->sample_count, no_samples, problem)) &&
           (has_samples || needs.takes_seed ||
            wp_check_unused("seed", &arguments->seed, no_samples, problem));
}

/* A mesh that came with its walls already moved has just that radius, which a float may have
 * rounded. */
static bool settle_baked_radius(wp_query_filter *agent, const wp_argument *asked,
                                wp_problem *problem)
{
    double own = ((const wp_navmesh *)agent->map->ready)->detail_mesh->agent.radius;
    if (own == 0) {
        return true;
    }
    agent->space_key.radius = own;
    return !asked->json || fabs(asked->number - own) <= own * 1e-6 ||
           wp_fail_field(
               problem, "radius", WP_UNSUPPORTED,
               "this mesh has a radius of %g baked in: leave it out, or upload the level's "
               "geometry as OBJ, which takes any radius",
               own);
}

static void fill_space_key(wp_query_filter *agent, const wp_map *map,
                           const wp_movement_options *arguments)
{
    enum {
        DEFAULT_RASTER_CELLS = 256
    };
    const wp_box *bounds = &map->bounds;
    double side = wp_max(bounds->high.x - bounds->low.x, bounds->high.y - bounds->low.y);
    agent->space_key.raster_size = arguments->raster_size.json ? arguments->raster_size.number
                                   : side > 0                  ? side / DEFAULT_RASTER_CELLS
                                                               : 1;
    agent->space_key.radius = arguments->radius.number;
    agent->space_key.size = agent->setting & WP_ON_SQUARES ? (int32_t)arguments->size.number : 1;
    agent->space_key.is_in_world = arguments->units.choice == WP_UNITS_WORLD;
    agent->has_whole_points =
        (agent->setting & (WP_ON_CELLS | WP_ON_HEXES)) && !agent->space_key.is_in_world;
    agent->space_key.rules = (wp_network_rules){
        (unsigned)arguments->node_rule.choice, (wp_edge_rule)arguments->edge_rule.choice,
        (size_t)arguments->sample_count.number, (uint64_t)arguments->seed.number};
    wp_space_key_complete(&agent->space_key, map, &agent->movement);
}

wp_query_options wp_options_naming(const char *profile)
{
    wp_query_options options = {.profile = {WP_GIVEN, .string = profile}};
    wp_fields_complete(&movement_fields, &options, NULL); /* none of them is required */
    return options;
}

bool wp_query_filter_resolve(wp_query_filter *agent, const wp_snapshot *snapshot,
                             wp_query_options *options, json_t *defaults,
                             wp_query_filter_needs needs, wp_problem *problem)
{
    wp_movement_options *arguments = &options->movement;
    json_t *profile = NULL;
    if (!find_profile(snapshot, &options->profile, &profile, problem) ||
        !wp_fields_inherit(&movement_fields, arguments, profile, problem) ||
        !choose_space(agent, snapshot->map, &arguments->space, needs, problem) ||
        !check_meaning(agent, snapshot->map, arguments, needs, problem) ||
        !resolve_prices(agent, snapshot, &arguments->costs, profile, defaults, problem)) {
        return false;
    }
    agent->movement.diagonal = (wp_diagonal)arguments->diagonal.choice;
    agent->movement.diagonal_cost =
        has_oblong_cells(snapshot->map, arguments) ? WP_SQRT2 : arguments->diagonal_cost.number;
    agent->map = snapshot->map;
    agent->up = snapshot->map->up;
    fill_space_key(agent, snapshot->map, arguments);
    return agent->up == WP_FLAT || settle_baked_radius(agent, &arguments->radius, problem);
}
