#include "formats/native/generation.h"

#include "formats/native/features.h"
#include "formats/reading/grid_reader.h"
#include "generate/generate.h"

enum {
    DEFAULT_GRID_SIDE = 41,
    DEFAULT_WORLD_SIDE = 1000,
    MOST_WORLD_SIDE = 1000000,
    LEAST_WALLED_SIDE = 3
};

#define CAVE_DENSITY 0.45
#define SCATTER_DENSITY 0.25

typedef struct generation_request {
    wp_argument algorithm, width, height, seed, braid, mask, density, count;
} generation_request;

/* In the order of wp_generator. */
static const char *const generator_names[] = {
    "maze-dfs", "maze-kruskal", "maze-prim", "maze-division",
    "caves",    "scatter",      "obstacles", NULL};

#define FIELD(member, kind, text) WP_FIELD(generation_request, member, kind), .help = (text)

const wp_field wp_generation_fields[] = {
    {FIELD(algorithm, WP_CHOICE, "What to make, such as maze-dfs, caves or obstacles."),
     .choices = generator_names, .required = true},
    {FIELD(width, WP_INTEGER, "By default 41 cells, the mask's, or 1,000 units for obstacles."),
     .least = 1},
    {FIELD(height, WP_INTEGER, "Likewise. Given one of the two, the other keeps the proportions."),
     .least = 1},
    {FIELD(seed, WP_INTEGER, "The same seed gives the same map on every machine."), WP_DEFAULT(0)},
    {FIELD(braid, WP_NUMBER, "The chance that a maze's dead end is opened into a loop."), .most = 1,
     WP_DEFAULT(0)},
    {FIELD(mask, WP_STRING, "The id of a grid map, to whose open cells a maze is confined.")},
    {FIELD(density, WP_NUMBER,
           "The chance that a cell starts as a wall: by default 0.45 for caves, 0.25 for scatter."),
     .most = 1},
    {FIELD(count, WP_INTEGER, "How many obstacles."), WP_DEFAULT(24)},
    {0},
};

static bool check_meaning(const generation_request *given, wp_problem *problem)
{
    wp_generator generator = (wp_generator)given->algorithm.choice;
    const char *unless_maze = "but for a maze: leave it out, or use maze-dfs";
    return (wp_makes_maze(generator) ||
            (wp_check_unused("braid", &given->braid, unless_maze, problem) &&
             wp_check_unused("mask", &given->mask, unless_maze, problem))) &&
           (generator == WP_CAVES || generator == WP_SCATTER ||
            wp_check_unused("density", &given->density, "but for caves and scatter: leave it out",
                            problem)) &&
           (generator == WP_OBSTACLES ||
            wp_check_unused("count", &given->count, "but for obstacles: leave it out", problem));
}

static bool read_request(const wp_import *import, generation_request *given)
{
    static const wp_fields fields = {{wp_generation_fields}};
    wp_problem *problem = import->problem;
    *given = (generation_request){0};
    return (wp_fields_read(&fields, given, import->options->generate.json, problem) &&
            wp_fields_complete(&fields, given, problem) && check_meaning(given, problem)) ||
           wp_fail_within(problem, "generate");
}

bool wp_read_native_generation(wp_import *import)
{
    generation_request given;
    if (!read_request(import, &given)) {
        return false;
    }
    import->description.kind = given.algorithm.choice == WP_OBSTACLES ? WP_MAP_MESH : WP_MAP_GRID;
    return true;
}

const char *wp_generation_mask(const wp_import *import)
{
    return json_string_value(json_object_get(import->options->generate.json, "mask"));
}

/* A side that is not given keeps the proportions of the mask, or of a square. */
static wp_point size_of(const generation_request *given, const wp_map *mask)
{
    double side = given->algorithm.choice == WP_OBSTACLES ? DEFAULT_WORLD_SIDE : DEFAULT_GRID_SIDE;
    wp_point usual = mask ? (wp_point){mask->cells.layout.width, mask->cells.layout.height}
                          : (wp_point){side, side};
    double scale = 1;
    if (given->width.json) {
        scale = given->width.number / usual.x;
    } else if (given->height.json) {
        scale = given->height.number / usual.y;
    }
    return (wp_point){
        given->width.json ? given->width.number : wp_clamp(round(usual.x * scale), 1, 0x1p53),
        given->height.json ? given->height.number : wp_clamp(round(usual.y * scale), 1, 0x1p53)};
}

static bool has_open_cell(const wp_description *grid)
{
    for (size_t i = 0; i < (size_t)grid->width * (size_t)grid->height; i++) {
        if (grid->cells[i] == WP_TERRAIN_OPEN) {
            return true;
        }
    }
    return false;
}

static bool make_maze(wp_import *import, const wp_generation *plan)
{
    if (!wp_check(import->problem, wp_generate_maze(plan, import->description.cells))) {
        return false;
    }
    if (!plan->mask && (plan->width % 2 == 0 || plan->height % 2 == 0)) {
        wp_import_warn(import, "a maze fills an odd number of cells a side, so where that is even "
                               "its last wall is two cells thick");
    }
    return has_open_cell(&import->description) ||
           wp_fail_field(import->problem, "generate.mask", WP_INVALID_MAP,
                         "the mask leaves no room: it blocks every cell with odd coordinates");
}

static bool make_grid(wp_import *import, wp_generation *plan, wp_point size)
{
    wp_description *grid = &import->description;
    if (plan->generator != WP_SCATTER && wp_min(size.x, size.y) < LEAST_WALLED_SIDE) {
        return wp_fail_field(import->problem,
                             size.x <= size.y ? "generate.width" : "generate.height", WP_INVALID,
                             "%s needs at least %d cells a side, found %.0f x %.0f",
                             generator_names[plan->generator], LEAST_WALLED_SIDE, size.x, size.y);
    }
    if (!wp_import_begin_grid(import, (size_t)size.x, (size_t)size.y, "", "")) {
        return import->problem->field[0] == '\0' && wp_fail_within(import->problem, "generate");
    }
    plan->width = grid->width;
    plan->height = grid->height;
    if (wp_makes_maze(plan->generator)) {
        return make_maze(import, plan);
    }
    if (plan->generator == WP_CAVES) {
        return wp_check(import->problem, wp_generate_caves(plan, grid->cells));
    }
    wp_generate_scatter(plan, grid->cells);
    return true;
}

static bool make_world(wp_import *import, wp_generation *plan, wp_point size)
{
    wp_description *world = &import->description;
    if (wp_max(size.x, size.y) > MOST_WORLD_SIDE) {
        return wp_fail_field(
            import->problem, size.x >= size.y ? "generate.width" : "generate.height", WP_INVALID,
            "expected at most %d units a side, found %.0f x %.0f", MOST_WORLD_SIDE, size.x, size.y);
    }
    plan->width = (int32_t)size.x;
    plan->height = (int32_t)size.y;
    if (!wp_import_terrains(import, "", "") ||
        !wp_import_set_bounds(import, (wp_box){.high = size}) || !wp_read_features(import)) {
        return false;
    }
    size_t vertex_count = wp_shape_vertex_count(&world->boundary);
    for (size_t i = 0; i < world->obstacles.count + world->regions.count; i++) {
        vertex_count += wp_shape_vertex_count(
            i < world->obstacles.count ? &world->obstacles.items[i]
                                       : &world->regions.items[i - world->obstacles.count]);
    }
    if (!wp_import_check_vertex_count(import,
                                      vertex_count + plan->count * WP_MOST_OBSTACLE_CORNERS)) {
        return wp_fail_within(import->problem, "generate.count");
    }
    return wp_check(import->problem, wp_generate_obstacles(plan, &world->arena, &world->obstacles));
}

bool wp_import_generate(wp_import *import, const wp_map *mask, const wp_cancel *cancel)
{
    generation_request given;
    if (!read_request(import, &given)) {
        return false;
    }
    if (mask && mask->kind != WP_MAP_GRID) {
        return wp_fail_field(import->problem, "generate.mask", WP_UNSUPPORTED,
                             "the map \"%s\" has no cells: name a grid", given.mask.string);
    }
    wp_generator generator = (wp_generator)given.algorithm.choice;
    double usual_density = generator == WP_CAVES ? CAVE_DENSITY : SCATTER_DENSITY;
    wp_generation plan = {.generator = generator,
                          .seed = (uint64_t)given.seed.number,
                          .braid = given.braid.number,
                          .mask = mask,
                          .density = wp_number_or(&given.density, usual_density),
                          .count = (size_t)given.count.number,
                          .cancel = cancel};
    wp_import_set_rule(import, "generated by %s, with seed %.0f", generator_names[generator],
                       given.seed.number);
    if (import->options->movement.seed.origin == WP_GIVEN && !given.seed.json) {
        wp_import_warn(import,
                       "this seed is the default profile's: the map's goes in \"generate\"");
    }
    wp_point size = size_of(&given, mask);
    return generator == WP_OBSTACLES ? make_world(import, &plan, size)
                                     : make_grid(import, &plan, size) && wp_read_features(import);
}
