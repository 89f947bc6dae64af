/* Walls are those of the map itself, whatever the agent's size and whatever it avoids. Cells are
 * tried in square rings around the point. */
#include "grid/query/snap.h"

#include "grid/query/line.h"
#include "grid/query/raster.h"

enum {
    SAMPLES_A_HEX = 4
};

typedef struct snapping {
    const wp_grid *grid;
    wp_point point;
    wp_line_end eye;
    wp_nearest nearest;
    const wp_space *walls; /* on a raster: see wp_raster_walls_around */
    double slack;          /* of distances */
    bool sees_far;         /* some line to the current ring has got over half of the way */
    bool tries_each;       /* in this ring, lines are also cast to where the agent cannot stand */
} snapping;

static bool is_ground(const wp_grid *grid, wp_cell cell)
{
    return wp_window_holds(wp_whole_window(&grid->cells.layout), cell) &&
           wp_grid_opens(grid, *wp_cells_from(&grid->cells, cell));
}

/* These three return the fraction of the way to a cell that is clear, or INFINITY if all of it
 * is. */

static double look_over_squares(const snapping *s, wp_cell to)
{
    const wp_grid *grid = s->grid;
    wp_line line = wp_line_between(grid, WP_DIAGONAL_ALWAYS, s->eye,
                                   (wp_line_end){{to.x + 0.5, to.y + 0.5}, to});
    while (wp_line_look_ahead(&line)) {
        wp_cell next = {line.cell.x + line.step.x, line.cell.y + line.step.y};
        bool can_pass = grid->across_corners || (is_ground(grid, (wp_cell){next.x, line.cell.y}) &&
                                                 is_ground(grid, (wp_cell){line.cell.x, next.y}));
        if (!can_pass || !is_ground(grid, next)) {
            return line.fraction;
        }
        line.cell = next;
    }
    return INFINITY;
}

static double look_over_hexes(const snapping *s, wp_cell to)
{
    wp_frame frame = {{0, 0}, {1, 1}, s->grid->frame.topology};
    wp_cell last = s->eye.cell;
    wp_point start = wp_cell_centre(&frame, last);
    /* The line is moved aside a little, so that it does not run along borders. */
    start = (wp_point){start.x + 1e-4, start.y + 3e-4};
    int64_t count = SAMPLES_A_HEX * wp_hex_steps(frame.topology, last, to);
    for (int64_t i = 1; i <= count; i++) {
        double share = (double)i / (double)count;
        wp_cell next = wp_frame_cell(&frame, wp_between(start, wp_cell_centre(&frame, to), share));
        if (!is_ground(s->grid, next) || wp_hex_steps(frame.topology, last, next) > 1) {
            return share;
        }
        last = next;
    }
    return INFINITY;
}

static double look_at(const snapping *s, wp_cell to)
{
    const wp_grid *grid = s->grid;
    if (s->walls) {
        wp_hit hit = wp_raycast(s->walls, NULL, (wp_position){s->point},
                                (wp_position){wp_cell_centre(&grid->frame, to)});
        return hit.is_clear ? INFINITY : hit.fraction;
    }
    return grid->frame.topology == WP_SQUARES ? look_over_squares(s, to) : look_over_hexes(s, to);
}

static void try_cell(snapping *s, wp_cell cell)
{
    const wp_grid *grid = s->grid;
    double distance = wp_frame_distance(&grid->frame, s->point, wp_cell_centre(&grid->frame, cell));
    bool would_do =
        distance <= s->nearest.distance + s->slack && wp_bit_rows_is_open(&grid->rows, cell);
    if (!would_do && !s->tries_each) {
        return;
    }
    double share = look_at(s, cell);
    s->sees_far |= share > 0.5;
    if (would_do && isinf(share)) {
        wp_location found = wp_grid_location(grid, cell);
        wp_nearest_offer(&s->nearest, &found, distance, s->slack);
    }
}

static void try_ring(snapping *s, int32_t away)
{
    wp_cell low = {s->eye.cell.x - away, s->eye.cell.y - away};
    wp_cell high = {s->eye.cell.x + away, s->eye.cell.y + away};
    const wp_window sides[] = {{low, {high.x + 1, low.y + 1}},
                               {{low.x, low.y + 1}, {low.x + 1, high.y}},
                               {{high.x, low.y + 1}, {high.x + 1, high.y}},
                               {{low.x, high.y}, {high.x + 1, high.y + 1}}};
    for (size_t i = 0; i < WP_COUNT(sides); i++) {
        wp_window side = wp_window_overlap(sides[i], wp_whole_window(&s->grid->cells.layout));
        for (int32_t y = side.first.y; !wp_window_is_empty(side) && y < side.end.y; y++) {
            for (int32_t x = side.first.x; x < side.end.x; x++) {
                try_cell(s, (wp_cell){x, y});
            }
        }
    }
}

/* Tries ever larger rings. Each time their size has doubled, it checks whether walls hide
 * everything further out. */
static void try_rings(snapping *s)
{
    const wp_frame *frame = &s->grid->frame;
    double pitch = frame->topology == WP_SQUARES ? wp_min(frame->cell_size.x, frame->cell_size.y)
                                                 : wp_hex_step_length(frame);
    s->slack = 1e-9 * pitch;
    for (int32_t away = 1; (away - 1) * pitch <= s->nearest.distance; away++) {
        s->tries_each = away >= 8 && (away & (away - 1)) == 0;
        s->sees_far = false;
        try_ring(s, away);
        if (s->tries_each && !s->sees_far) {
            return;
        }
    }
}

bool wp_grid_keep_in_sight(const wp_space *space, wp_position position, double distance,
                           wp_location *location)
{
    const wp_grid *grid = (const wp_grid *)space;
    snapping s = {grid, position.point, wp_line_end_at(grid, position.point), {distance}};
    s.walls = grid->mesh ? wp_raster_walls_around(grid, position.point) : NULL;
    bool is_on_open_ground = grid->mesh ? s.walls != NULL : is_ground(grid, s.eye.cell);
    if (!is_on_open_ground ||
        isinf(look_at(&s, wp_cell_at(&grid->cells.layout, location->index)))) {
        return true;
    }
    try_rings(&s);
    if (s.nearest.count > 0) {
        *location = s.nearest.ties[0];
    }
    return s.nearest.count > 0;
}
