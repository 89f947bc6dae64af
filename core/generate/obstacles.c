/* Convex obstacles. The ground is cut into more plots than are needed, and each obstacle stands
 * somewhere within one of its own. So none overlap, and no attempt is ever thrown away. */
#include "base/random.h"
#include "generate/generate.h"

/* An obstacle's radius, and the least gap around it, as shares of its plot's shorter side. */
#define LEAST_RADIUS 0.2
#define MOST_RADIUS 0.45
#define MARGIN 0.02

typedef struct obstacle_placer {
    wp_random random;
    wp_arena *arena;
    wp_point plot; /* the size of a plot */
    double scale;  /* a power of ten; coordinates are rounded to multiples of its inverse */
} obstacle_placer;

static double random_between(wp_random *random, double least, double most)
{
    return least + (most - least) * wp_random_fraction(random);
}

/* The unit vector at roughly this many right angles from the x axis. Sines and cosines differ
 * between C libraries, so it normalises a point on the sides of a square instead. */
static wp_point direction_at(double right_angles)
{
    int quarter = (int)right_angles;
    wp_point direction = {1 - (right_angles - quarter), right_angles - quarter};
    for (int i = 0; i < quarter; i++) {
        direction = (wp_point){-direction.y, direction.x};
    }
    double length = wp_distance((wp_point){0, 0}, direction);
    return (wp_point){direction.x / length, direction.y / length};
}

/* The obstacle's corners lie in order on a circle, far enough apart to stay convex when rounded. */
static wp_status add_obstacle(obstacle_placer *placer, size_t column, size_t row,
                              wp_shapes *obstacles)
{
    wp_random *random = &placer->random;
    uint32_t count = 3 + wp_random_below(random, WP_MOST_OBSTACLE_CORNERS - 2);
    wp_point *corners = wp_arena_allocate(placer->arena, count, sizeof *corners);
    wp_ring *ring = wp_arena_allocate(placer->arena, 1, sizeof *ring);
    WP_TRY_ALLOC(corners && ring);
    double side = wp_min(placer->plot.x, placer->plot.y);
    double radius = side * random_between(random, LEAST_RADIUS, MOST_RADIUS);
    double inset = radius + side * MARGIN;
    double x =
        (double)column * placer->plot.x + random_between(random, inset, placer->plot.x - inset);
    double y = (double)row * placer->plot.y + random_between(random, inset, placer->plot.y - inset);
    double first_angle = random_between(random, 0, 4);
    for (uint32_t i = 0; i < count; i++) {
        wp_point direction =
            direction_at(first_angle + (i + random_between(random, 0, 0.5)) * 4 / count);
        corners[i] =
            (wp_point){floor((x + radius * direction.x) * placer->scale + 0.5) / placer->scale,
                       floor((y + radius * direction.y) * placer->scale + 0.5) / placer->scale};
    }
    *ring = (wp_ring){corners, count};
    WP_TRY_ALLOC(WP_PUSH(obstacles, (wp_shape){WP_SHAPE_POLYGON, .rings = ring, .ring_count = 1}));
    return WP_OK;
}

wp_status wp_generate_obstacles(const wp_generation *plan, wp_arena *arena, wp_shapes *obstacles)
{
    size_t wanted = plan->count + plan->count / 4 + 1;
    double ideal = sqrt((double)wanted * plan->width / plan->height);
    size_t columns = (size_t)wp_clamp(ideal + 0.5, 1, (double)wanted);
    size_t rows = (wanted + columns - 1) / columns;
    obstacle_placer placer = {
        {plan->seed}, arena, {plan->width / (double)columns, plan->height / (double)rows}, 1};
    while (wp_min(placer.plot.x, placer.plot.y) * placer.scale < 1000) {
        placer.scale *= 10;
    }
    /* Selection sampling: every set of `count` plots is equally likely. */
    size_t left = plan->count;
    for (size_t plot = 0; left > 0; plot++) {
        if (wp_random_below(&placer.random, (uint32_t)(columns * rows - plot)) < left) {
            WP_TRY(add_obstacle(&placer, plot % columns, plot / columns, obstacles));
            left--;
        }
    }
    return WP_OK;
}
