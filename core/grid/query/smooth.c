/* Trying each waypoint in turn from one anchor would walk a long line many times over. So the reach
 * from an anchor is doubled until a line fails, and then bisected: a pass over n cells takes n log
 * n. A pass can open the way to more cuts, and passes go on until one makes none. */
#include "grid/query/smooth.h"

#include "grid/move_model.h"
#include "grid/query/line.h"
#include "grid/query/locate.h"
#include "grid/query/raster.h"

enum {
    /* A path could be crafted so that each pass finds just one cut. */
    MOST_PASSES = 32,
    /* A larger agent is priced a tile at a time. */
    LARGEST_PRICED_ALONE = 8
};

/* A line may cost this many times as much as the segments that it replaces, for rounding. */
#define COST_TOLERANCE (1 + 1e-11)
#define SAME_SHARE 1e-12

typedef struct waypoint {
    wp_point point;
    wp_line_end end;
    double cost; /* of the segment that leads to it */
} waypoint;

typedef struct smoother {
    const wp_grid *grid;
    const wp_movement *movement;
    const wp_cancel *cancel;
    wp_move_model *move_model; /* NULL unless the agent is large, and prices differ */
    waypoint *points;
    size_t count;
} smoother;

static bool is_wanted(const smoother *work)
{
    return wp_cancel_poll(work->cancel) == WP_OK;
}

static double price_at(const smoother *work, wp_cell cell)
{
    const wp_prices *prices = &work->movement->prices;
    if (!work->move_model) {
        return wp_grid_price(work->grid, prices, cell);
    }
    return is_wanted(work)
               ? wp_move_model_price(work->move_model,
                                     wp_cell_index(&work->move_model->layout, cell), false)
               : prices->most;
}

static double entry_cost(const wp_grid *grid, wp_cell from, wp_cell to)
{
    const wp_layout *layout = &grid->cells.layout;
    return wp_grid_entry_cost(grid, wp_cell_index(layout, from), wp_cell_index(layout, to));
}

static bool is_centre(wp_line_end end)
{
    return end.at.x == end.cell.x + 0.5 && end.at.y == end.cell.y + 0.5;
}

/* What the line costs at a price of 1. */
static double paid_length(const smoother *work, const wp_line *line)
{
    bool is_diagonal_run = work->movement->diagonal != WP_DIAGONAL_NEVER &&
                           line->extent.x == line->extent.y && is_centre(line->from) &&
                           is_centre(line->to);
    return is_diagonal_run ? line->extent.x * wp_grid_step_length(work->grid, work->movement, 1, 1)
                           : wp_line_length(line);
}

/* The cost of a straight line, or INFINITY if it is not clear. */
static double cost_between(const smoother *work, wp_line_end from, wp_line_end to)
{
    const wp_grid *grid = work->grid;
    if (!to.is_open || !is_wanted(work)) {
        return INFINITY;
    }
    wp_line line = wp_line_between(grid, work->movement->diagonal, from, to);
    double first_price = price_at(work, from.cell);
    double price = first_price;
    double mean_price = 0; /* leaving out the stretch at the first price */
    double first_span = 0;
    bool has_changed = false;
    double since = 0; /* the fraction from which it has paid `price` */
    double extra_cost = 0;
    double first_share = 1;
    double last_share = 1;
    for (bool is_first = true; wp_line_look_ahead(&line); is_first = false) {
        wp_cell left = line.cell;
        if ((!is_first && wp_grid_stops(grid, left)) || !wp_line_cross(&line)) {
            return INFINITY;
        }
        double next_price = price_at(work, line.cell);
        first_share = is_first ? line.fraction : first_share;
        last_share = 1 - line.fraction;
        if (next_price != price) {
            mean_price += has_changed ? price * (line.fraction - since) : 0;
            first_span = has_changed ? first_span : line.fraction;
            has_changed = true;
            since = line.fraction;
            price = next_price;
        }
        extra_cost += entry_cost(grid, left, line.cell);
    }
    /* A step pays for the cell that it enters, so a share moves from the first price to the last.
     * No rounding of it may be left at the first, which can cost far more than all the rest. */
    double moved = first_share < last_share + SAME_SHARE ? first_share : last_share;
    mean_price +=
        has_changed ? first_price * (first_span - moved) + price * (1 - since + moved) : price;
    return paid_length(work, &line) * mean_price + extra_cost;
}

static wp_line_end end_at(const smoother *work, wp_point point)
{
    return wp_line_end_at(work->grid, wp_grid_unround(work->grid, point));
}

/* Turns the points into waypoints, and returns the first segment that is not clear, or SIZE_MAX. */
static size_t follow(smoother *work, const wp_positions *points)
{
    waypoint last = {points->items[0].point, end_at(work, points->items[0].point), 0};
    if (!last.end.is_open) {
        return 0;
    }
    work->points[work->count++] = last;
    bool has_moved = false;
    for (size_t i = 1; i < points->count; i++) {
        waypoint next = {points->items[i].point, end_at(work, points->items[i].point), 0};
        bool moves = next.end.cell.x != last.end.cell.x || next.end.cell.y != last.end.cell.y;
        next.cost = cost_between(work, last.end, next.end);
        bool meets_wall =
            work->grid->mesh && !wp_raster_raycast(work->grid, last.point, next.point).is_clear;
        if (isinf(next.cost) || meets_wall ||
            (has_moved && moves && wp_grid_stops(work->grid, last.end.cell))) {
            return i - 1;
        }
        has_moved |= moves;
        work->points[work->count++] = last = next;
    }
    return SIZE_MAX;
}

/* Whether a line may stand for the segments between two waypoints. If so, it sets its `cost`. */
static bool can_cut(const smoother *work, size_t first, size_t last, double *cost)
{
    double before = 0;
    for (size_t i = first + 1; i <= last; i++) {
        before += work->points[i].cost;
    }
    double after = cost_between(work, work->points[first].end, work->points[last].end);
    bool can = after <= before * COST_TOLERANCE &&
               (!work->grid->mesh || wp_raster_is_clear(work->grid, work->points[first].point,
                                                        work->points[last].point));
    *cost = can ? after : *cost;
    return can;
}

/* Returns a waypoint that a line from `anchor` can reach while no line can reach the next one,
 * and sets the line's cost. */
static size_t reach_from(const smoother *work, size_t anchor, double *cost)
{
    size_t good = anchor + 1;
    size_t bad = work->count;
    *cost = work->points[good].cost;
    while (good + 1 < bad) {
        size_t tried = (good + bad) / 2;
        if (bad == work->count) {
            size_t doubled = 2 * good - anchor;
            tried = doubled < bad ? doubled : bad - 1;
        }
        if (can_cut(work, anchor, tried, cost)) {
            good = tried;
        } else {
            bad = tried;
        }
    }
    return good;
}

/* Makes one pass, and returns whether it removed any waypoint. */
static bool cut_waypoints(smoother *work)
{
    size_t kept = 1;
    for (size_t anchor = 0; anchor + 1 < work->count; kept++) {
        double cost = 0;
        anchor = reach_from(work, anchor, &cost);
        work->points[kept] = work->points[anchor];
        work->points[kept].cost = cost;
    }
    bool has_cut = kept < work->count;
    work->count = kept;
    return has_cut;
}

static void shorten(smoother *work, wp_path *path)
{
    int passes = 1;
    while (cut_waypoints(work) && passes < MOST_PASSES) {
        passes++;
    }
    path->points.count = work->count;
    path->length = path->cost = 0;
    for (size_t i = 1; i < work->count; i++) {
        const waypoint *at = &work->points[i];
        wp_line line = wp_line_between(work->grid, work->movement->diagonal, at[-1].end, at->end);
        path->points.items[i] = (wp_position){at->point};
        path->length += wp_line_length(&line);
        path->cost += at->cost;
    }
}

wp_status wp_grid_smooth(const wp_space *space, const wp_movement *movement, wp_path *path,
                         size_t *blocked_at, const wp_cancel *cancel)
{
    smoother work = {(const wp_grid *)space, movement, cancel};
    wp_move_model move_model;
    wp_arena arena = {0};
    if (work.grid->size > LARGEST_PRICED_ALONE && !movement->prices.uniform) {
        work.move_model = &move_model;
    }
    work.points = wp_allocate(path->points.count, sizeof(waypoint));
    wp_status status = work.points ? WP_OK : WP_NO_MEMORY;
    if (status == WP_OK && work.move_model) {
        status = wp_move_model_init(&move_model, work.grid, movement, WP_FORWARD, &arena);
    }
    *blocked_at =
        status == WP_OK && path->points.count > 0 ? follow(&work, &path->points) : SIZE_MAX;
    if (*blocked_at == SIZE_MAX && work.count > 0) {
        shorten(&work, path);
    }
    wp_arena_free(&arena);
    wp_free(work.points);
    return status == WP_OK ? wp_cancel_poll(cancel) : status;
}
