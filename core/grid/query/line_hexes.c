/* Everything is worked out in cells, and as if the hexes were in rows. In those coordinates a
 * hexagon is the set of points where each of six linear measures of the offset from its centre
 * is at most a half. The measures are exact between centres. */
#include "grid/query/line_hexes.h"

#include "grid/edit/cover.h"
#include "grid/query/line.h"

/* The vectors to a hex's neighbours. */
static const wp_point sides[] = {{1, 0}, {0.5, 1}, {-0.5, 1}, {-1, 0}, {-0.5, -1}, {0.5, -1}};

typedef struct hex_line {
    const wp_grid *grid;
    wp_point from;
    wp_point vector;
    double slack;
    wp_point centre; /* of the hex that the line has reached */
} hex_line;

typedef struct crossing {
    wp_point side;
    double fraction;
    double speed; /* towards that side */
} crossing;

/* From columns to rows, or back. */
static wp_point turn(wp_topology topology, wp_point point)
{
    return wp_has_hex_columns(topology) ? (wp_point){point.y, point.x} : point;
}

static wp_point centre_of(wp_topology topology, wp_cell cell)
{
    return turn(topology, wp_cell_centre(&(wp_frame){{0, 0}, {1, 1}, topology}, cell));
}

static wp_cell cell_of(wp_topology topology, wp_point centre)
{
    wp_point at = turn(topology, (wp_point){ceil(centre.x) - 1, floor(centre.y)});
    return (wp_cell){(int32_t)at.x, (int32_t)at.y};
}

static wp_point place_of(const wp_frame *frame, wp_line_end end)
{
    wp_point at = turn(frame->topology, end.at);
    wp_point centre = centre_of(frame->topology, end.cell);
    double near = frame->is_in_cells ? 2 : 2 * wp_cover_slack(frame);
    return wp_distance(at, centre) <= near ? centre : at;
}

/* The share of the way to a neighbour that `vector` goes, once the cells are regular. */
static double measure(wp_topology topology, wp_point side, wp_point vector)
{
    double pitch_squared = wp_pitch_squared(topology);
    return (side.x * vector.x + pitch_squared * side.y * vector.y) / (0.25 + pitch_squared);
}

static bool is_open_beyond(const hex_line *line, wp_point side)
{
    wp_point centre = {line->centre.x + side.x, line->centre.y + side.y};
    return wp_bit_rows_is_open(&line->grid->rows, cell_of(line->grid->frame.topology, centre));
}

/* Finds the side by which the line leaves its hex. At a corner it takes the side that it heads
 * for more squarely or, failing that, an open one. */
static crossing find_exit(const hex_line *line)
{
    wp_point offset = {line->from.x - line->centre.x, line->from.y - line->centre.y};
    double length = fabs(line->vector.x) + fabs(line->vector.y);
    wp_topology topology = line->grid->frame.topology;
    crossing best = {.fraction = INFINITY};
    for (size_t i = 0; i < WP_COUNT(sides); i++) {
        double speed = measure(topology, sides[i], line->vector);
        if (speed <= line->slack * length || (wp_has_diamonds(topology) && sides[i].y == 0)) {
            continue;
        }
        double fraction = (0.5 - measure(topology, sides[i], offset)) / speed;
        bool is_better = fraction < best.fraction;
        if (fabs(fraction - best.fraction) * length <= line->slack) {
            bool is_as_square = fabs(speed - best.speed) <= line->slack * length;
            is_better = is_as_square ? is_open_beyond(line, sides[i]) : speed > best.speed;
        }
        if (is_better) {
            best = (crossing){sides[i], fraction, speed};
        }
    }
    return best;
}

static wp_point normal_of(const wp_frame *frame, wp_point side)
{
    double pitch_squared = wp_pitch_squared(frame->topology);
    wp_point size = frame->is_in_cells ? (wp_point){1, sqrt(pitch_squared)}
                                       : turn(frame->topology, frame->cell_size);
    wp_point slope = {side.x / size.x, pitch_squared * side.y / size.y};
    double length = wp_distance((wp_point){0, 0}, slope);
    return turn(frame->topology, (wp_point){0 - slope.x / length, 0 - slope.y / length});
}

wp_hit wp_hexes_raycast(const wp_grid *grid, wp_point from, wp_point to)
{
    const wp_frame *frame = &grid->frame;
    wp_line_end start = wp_line_end_at(grid, from);
    wp_line_end end = wp_line_end_at(grid, to);
    if (!start.is_open) {
        return (wp_hit){.point = from};
    }
    wp_point first = place_of(frame, start);
    wp_point last = place_of(frame, end);
    hex_line line = {grid,
                     first,
                     {last.x - first.x, last.y - first.y},
                     wp_cover_slack(frame),
                     centre_of(frame->topology, start.cell)};
    crossing out = find_exit(&line);
    for (; out.fraction < 1 && is_open_beyond(&line, out.side); out = find_exit(&line)) {
        line.centre = (wp_point){line.centre.x + out.side.x, line.centre.y + out.side.y};
    }
    if (end.is_open && (1 - wp_min(out.fraction, 1)) * wp_distance(first, last) <= line.slack) {
        return (wp_hit){.is_clear = true, .point = to, .fraction = 1};
    }
    double fraction = wp_clamp(out.fraction, 0, 1);
    wp_line_end place = {turn(frame->topology, wp_between(first, last, fraction)),
                         cell_of(frame->topology, line.centre)};
    return (wp_hit){.point = wp_line_point(frame, place),
                    .normal = out.speed > 0 ? normal_of(frame, out.side) : (wp_point){0, 0},
                    .fraction = fraction};
}
