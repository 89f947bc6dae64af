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

/* A line is no dearer than the segments that it replaces if it differs only by their rounding. */
#define NO_DEARER (1 + 1e-11)
#define SAME_SHARE 1e-12

typedef struct waypoint {
    wp_point point;
    wp_line_end end;
    double cost; /* of the segment that leads to it */
} waypoint;

typedef struct route {
    const wp_grid *grid;
    const wp_movement *movement;
    const wp_cancel *cancel;
    wp_move_model *move_model; /* NULL unless the agent is large, and prices differ */
    waypoint *points;
    size_t count;
} route;

static bool is_wanted(const route *way)
{
    return wp_cancel_poll(way->cancel) == WP_OK;
}

static double price_at(const route *way, wp_cell cell)
{
    const wp_prices *prices = &way->movement->prices;
    if (!way->move_model) {
        return wp_grid_price(way->grid, prices, cell);
    }
    return is_wanted(way)
               ? wp_move_model_price(way->move_model, wp_cell_index(&way->move_model->layout, cell),
                                     false)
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
static double paid_length(const route *way, const wp_line *line)
{
    bool is_diagonal_run = way->movement->diagonal != WP_DIAGONAL_NEVER &&
                           line->extent.x == line->extent.y && is_centre(line->from) &&
                           is_centre(line->to);
    return is_diagonal_run ? line->extent.x * wp_grid_step_length(way->grid, way->movement, 1, 1)
                           : wp_line_length(line);
}

/* The cost of a straight line, or INFINITY if it is not clear. */
static double cost_between(const route *way, wp_line_end from, wp_line_end to)
{
    const wp_grid *grid = way->grid;
    if (!to.is_open || !is_wanted(way)) {
        return INFINITY;
    }
    wp_line line = wp_line_between(grid, way->movement->diagonal, from, to);
    double first_price = price_at(way, from.cell);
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
        double next_price = price_at(way, line.cell);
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
     * No rounding of it may be left at the first, which can be far dearer than all the rest. */
    double moved = first_share < last_share + SAME_SHARE ? first_share : last_share;
    mean_price +=
        has_changed ? first_price * (first_span - moved) + price * (1 - since + moved) : price;
    return paid_length(way, &line) * mean_price + extra_cost;
}

static wp_line_end end_at(const route *way, wp_point point)
{
    return wp_line_end_at(way->grid, wp_grid_unround(way->grid, point));
}

/* Turns the points into waypoints, and returns the first segment that is not clear, or SIZE_MAX. */
static size_t follow(route *way, const wp_positions *points)
{
    waypoint last = {points->items[0].point, end_at(way, points->items[0].point), 0};
    if (!last.end.is_open) {
        return 0;
    }
    way->points[way->count++] = last;
    bool has_moved = false;
    for (size_t i = 1; i < points->count; i++) {
        waypoint next = {points->items[i].point, end_at(way, points->items[i].point), 0};
        bool moves = next.end.cell.x != last.end.cell.x || next.end.cell.y != last.end.cell.y;
        next.cost = cost_between(way, last.end, next.end);
        bool meets_wall =
            way->grid->mesh && !wp_raster_raycast(way->grid, last.point, next.point).is_clear;
        if (isinf(next.cost) || meets_wall ||
            (has_moved && moves && wp_grid_stops(way->grid, last.end.cell))) {
            return i - 1;
        }
        has_moved |= moves;
        way->points[way->count++] = last = next;
    }
    return SIZE_MAX;
}

/* Whether a line may stand for the segments between two waypoints. If so, it sets its `cost`. */
static bool can_cut(const route *way, size_t first, size_t last, double *cost)
{
    double before = 0;
    for (size_t i = first + 1; i <= last; i++) {
        before += way->points[i].cost;
    }
    double after = cost_between(way, way->points[first].end, way->points[last].end);
    bool can = after <= before * NO_DEARER &&
               (!way->grid->mesh ||
                wp_raster_is_clear(way->grid, way->points[first].point, way->points[last].point));
    *cost = can ? after : *cost;
    return can;
}

/* Returns a waypoint that a line from `anchor` can reach while no line can reach the next one,
 * and sets the line's cost. */
static size_t reach_from(const route *way, size_t anchor, double *cost)
{
    size_t good = anchor + 1;
    size_t bad = way->count;
    *cost = way->points[good].cost;
    while (good + 1 < bad) {
        size_t tried = (good + bad) / 2;
        if (bad == way->count) {
            size_t doubled = 2 * good - anchor;
            tried = doubled < bad ? doubled : bad - 1;
        }
        if (can_cut(way, anchor, tried, cost)) {
            good = tried;
        } else {
            bad = tried;
        }
    }
    return good;
}

/* Makes one pass, and returns whether it removed any waypoint. */
static bool cut_waypoints(route *way)
{
    size_t kept = 1;
    for (size_t anchor = 0; anchor + 1 < way->count; kept++) {
        double cost = 0;
        anchor = reach_from(way, anchor, &cost);
        way->points[kept] = way->points[anchor];
        way->points[kept].cost = cost;
    }
    bool has_cut = kept < way->count;
    way->count = kept;
    return has_cut;
}

static void shorten(route *way, wp_path *path)
{
    int passes = 1;
    while (cut_waypoints(way) && passes < MOST_PASSES) {
        passes++;
    }
    path->points.count = way->count;
    path->length = path->cost = 0;
    for (size_t i = 1; i < way->count; i++) {
        const waypoint *at = &way->points[i];
        wp_line line = wp_line_between(way->grid, way->movement->diagonal, at[-1].end, at->end);
        path->points.items[i] = (wp_position){at->point};
        path->length += wp_line_length(&line);
        path->cost += at->cost;
    }
}

wp_status wp_grid_smooth(const wp_space *space, const wp_movement *movement, wp_path *path,
                         size_t *blocked_at, const wp_cancel *cancel)
{
    route way = {(const wp_grid *)space, movement, cancel};
    wp_move_model move_model;
    wp_arena arena = {0};
    if (way.grid->size > LARGEST_PRICED_ALONE && !movement->prices.uniform) {
        way.move_model = &move_model;
    }
    way.points = wp_allocate(path->points.count, sizeof(waypoint));
    wp_status status = way.points ? WP_OK : WP_NO_MEMORY;
    if (status == WP_OK && way.move_model) {
        status = wp_move_model_init(&move_model, way.grid, movement, WP_FORWARD, &arena);
    }
    *blocked_at =
        status == WP_OK && path->points.count > 0 ? follow(&way, &path->points) : SIZE_MAX;
    if (*blocked_at == SIZE_MAX && way.count > 0) {
        shorten(&way, path);
    }
    wp_arena_free(&arena);
    wp_free(way.points);
    return status == WP_OK ? wp_cancel_poll(cancel) : status;
}
