/* A walker in an artificial potential field: its goal attracts it, and nearby obstacles repel
 * it. */
#include "base/containers/arena_array.h"
#include "navmesh/query/locate.h"
#include "navmesh/query/pinch.h"
#include "navmesh/search/waypoints.h"
#include "walkers/repellers.h"
#include "walkers/walk.h"

/* A walker that returns to within this fraction of a step is stuck in a local minimum. */
#define STANDSTILL 1e-6

typedef struct gravity_walk {
    wp_walk walk;
    const wp_navmesh *mesh;
    wp_point aim;
    wp_location goal; /* at the aim; it need not be walkable */
    wp_poly_point place;
    wp_forces forces;               /* the forces at `place` */
    WP_ARRAY(wp_fixed_point) trail; /* the walk so far, in the search's arena */
} gravity_walk;

static wp_status extend_trail(wp_search *search, wp_fixed_point fixed_point)
{
    gravity_walk *walker = search->state;
    WP_TRY_ALLOC(WP_ARENA_PUSH(&search->arena, &walker->trail, fixed_point));
    return WP_OK;
}

/* Scales a vector to a length. The zero vector stays zero. */
static wp_point with_length(wp_point vector, double length)
{
    double old = wp_distance((wp_point){0, 0}, vector);
    return old > 0 ? (wp_point){vector.x / old * length, vector.y / old * length} : vector;
}

static bool is_goal(const gravity_walk *walker, wp_poly_point place)
{
    return walker->goal.ground == WP_GROUND_WALKABLE &&
           wp_fixed_equal(place.at, walker->goal.fixed_point) &&
           wp_navmesh_joins(walker->mesh, place, walker->goal.index);
}

static wp_status look(wp_search *search)
{
    gravity_walk *walker = search->state;
    const wp_walk_options *options = &search->options.walk;
    const wp_goals *goals = search->options.goals;
    wp_point at = walker->walk.at;
    wp_point offset = {walker->aim.x - at.x, walker->aim.y - at.y};
    walker->forces =
        (wp_forces){at, with_length(offset, options->attraction),
                    wp_repulsion_at(search->retained, options, at, &walker->walk.work)};
    wp_force_list *seen = search->observer ? search->observer->forces : NULL;
    if (seen) {
        WP_TRY_ALLOC(WP_PUSH(seen, walker->forces));
    }
    if (is_goal(walker, walker->place) ||
        (goals && goals->range > 0 &&
         wp_goals_shortfall(goals, wp_distance(at, walker->aim)) == 0)) {
        search->outcome = WP_FOUND;
    }
    return WP_OK;
}

static bool cast(const wp_search *search, wp_fixed_point to, wp_ray *ray)
{
    const gravity_walk *walker = search->state;
    *ray = (wp_ray){
        .from = walker->place, .to = to, .prices = search->options.movement.prices.of_terrain};
    return wp_navmesh_cast(walker->mesh, ray);
}

static bool cast_along(const wp_search *search, wp_point offset, wp_ray *ray)
{
    const gravity_walk *walker = search->state;
    wp_point to = {walker->walk.at.x + offset.x, walker->walk.at.y + offset.y};
    return cast(search, wp_fixed_round(wp_lattice_scale(&walker->mesh->lattice, to)), ray);
}

/* Casts the ray of the next step, and returns whether there is one. The step goes onto the goal if
 * that is near enough, and otherwise along the sum of the forces. If that meets a wall, the step is
 * its component along the wall. */
static bool find_step(const wp_search *search, wp_ray *ray)
{
    const gravity_walk *walker = search->state;
    double step = search->options.walk.step;
    if (walker->goal.ground == WP_GROUND_WALKABLE &&
        wp_distance(walker->walk.at, walker->aim) <= step &&
        cast(search, walker->goal.fixed_point, ray) &&
        is_goal(walker, (wp_poly_point){ray->to, ray->polygon})) {
        return true;
    }
    const wp_forces *forces = &walker->forces;
    wp_point offset = with_length((wp_point){forces->attraction.x + forces->repulsion.x,
                                             forces->attraction.y + forces->repulsion.y},
                                  step);
    if (cast_along(search, offset, ray)) {
        return true;
    }
    if (ray->wall == WP_NONE) {
        return false;
    }
    const wp_half_edge *wall = wp_half_edge_at(walker->mesh, ray->wall);
    wp_point along = with_length(
        wp_fixed_to_point(wp_vector(wall->at, wp_half_edge_end(walker->mesh, wall))), 1);
    return cast_along(search, with_length(along, offset.x * along.x + offset.y * along.y), ray);
}

/* Whether a step ends where the walker is, or where it has just been. */
static bool is_futile(const wp_search *search, wp_fixed_point end)
{
    const gravity_walk *walker = search->state;
    const wp_lattice *lattice = &walker->mesh->lattice;
    size_t count = walker->trail.count;
    double steps =
        wp_min(wp_vector_length(wp_vector(walker->trail.items[count - 1], end)),
               wp_vector_length(wp_vector(walker->trail.items[count > 1 ? count - 2 : 0], end)));
    return wp_lattice_length(lattice, steps) <= STANDSTILL * search->options.walk.step;
}

static wp_status move(wp_search *search)
{
    gravity_walk *walker = search->state;
    const wp_lattice *lattice = &walker->mesh->lattice;
    wp_ray ray;
    bool has_step = find_step(search, &ray);
    wp_poly_point end = {ray.to, ray.polygon};
    if (!has_step || (is_futile(search, end.at) && !is_goal(walker, end))) {
        search->outcome = WP_GAVE_UP;
    } else if (wp_walk_pay(search, wp_lattice_length(lattice, ray.cost))) {
        walker->place = end;
        walker->walk.at =
            is_goal(walker, end) ? walker->goal.point : wp_lattice_point(lattice, end.at);
        return extend_trail(search, end.at);
    }
    return WP_OK;
}

static wp_status trace(wp_search *search)
{
    const gravity_walk *walker = search->state;
    wp_poly_points *turns = &search->turns;
    turns->count = 0;
    WP_TRY_ALLOC(WP_RESERVE(turns, walker->trail.count));
    for (; turns->count < walker->trail.count; turns->count++) {
        turns->items[turns->count] = (wp_poly_point){walker->trail.items[turns->count], WP_NONE};
    }
    return wp_navmesh_finish_path(walker->mesh, search, &search->start,
                                  is_goal(walker, walker->place) ? &walker->goal : NULL, false);
}

static wp_status start(wp_search *search, const wp_navmesh *mesh)
{
    static const wp_search_ops search_ops = {.step = wp_walk_step, .trace = trace};
    const wp_path_options *options = &search->options;
    if (!wp_walk_has_one_aim(search)) {
        return WP_NEEDS_PLAIN_QUERY;
    }
    /* The repellers are made once, and last through all the legs of the search. */
    if (!search->retained) {
        wp_repellers *repellers = NULL;
        WP_TRY(wp_repellers_create(&repellers, mesh, options));
        search->retained = repellers;
    }
    gravity_walk *walker = wp_arena_allocate(&search->arena, 1, sizeof *walker);
    WP_TRY_ALLOC(walker);
    *walker = (gravity_walk){.walk = {move, look, search->start.point},
                             .mesh = mesh,
                             .aim = wp_walk_aim(search),
                             .goal = search->goal,
                             .place = wp_poly_point_of(&search->start)};
    if (options->goals || search->shortfall != WP_FOUND) {
        walker->goal = wp_navmesh_locate(&mesh->space, walker->aim, search->start.component);
    }
    search->has_loose_costs = options->smooth && !options->partial;
    search->search_ops = &search_ops;
    search->state = walker;
    return extend_trail(search, walker->place.at);
}

const wp_algorithm_def wp_gravity = {.runs_on = WP_RUNS_ON_FLAT_MESHES,
                                     .is_walker = true,
                                     .needs_one_aim = true,
                                     .start_on_mesh = start};
