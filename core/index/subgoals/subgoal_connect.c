#include "index/subgoals/subgoal_connect.h"

#include "index/subgoals/canonical.h"

/* The number of a sweep's direction. Without diagonals there are only two, both vertical. */
WP_INLINE size_t sweep_index(wp_cell step)
{
    return (size_t)(step.y > 0) + 2 * (size_t)(step.x > 0);
}

WP_INLINE int32_t line_of(const wp_subgoals *subgoals, wp_cell cell, wp_cell step)
{
    int32_t width = subgoals->grid->cells.layout.width;
    int32_t line = (cell.x - step.x * step.y * cell.y) % width;
    return line < 0 ? line + width : line;
}

WP_INLINE int32_t clearance(const wp_subgoals *subgoals, wp_cell cell, int dx, int dy,
                            int32_t limit)
{
    return dy == 0 ? wp_clearance(&subgoals->straight[0][dx > 0], cell.y, cell.x, dx, limit)
                   : wp_clearance(&subgoals->straight[1][dy > 0], cell.x, cell.y, dy, limit);
}

/* Where a scan ends: at a jump point or in a wall. */
WP_INLINE wp_cell scan(const wp_subgoals *subgoals, wp_cell cell, int dx, int dy)
{
    int32_t clear = clearance(subgoals, cell, dx, dy, INT32_MAX);
    return (wp_cell){cell.x + dx * (clear + 1), cell.y + dy * (clear + 1)};
}

/* The result of the last scan along a line, which holds for every cell that the scan passed. */
typedef struct scan_result {
    int32_t end;
    bool is_jump;
} scan_result;

/* Whether a scan from the cell ends at a jump point. Calls must come in the order of the scan,
 * though they may leave cells out. */
static bool finds_jump(const wp_subgoals *subgoals, scan_result *last, wp_cell cell, int dx, int dy)
{
    if ((dy == 0 ? (last->end - cell.x) * dx : (last->end - cell.y) * dy) <= 0) {
        wp_cell end = scan(subgoals, cell, dx, dy);
        *last = (scan_result){dy == 0 ? end.x : end.y, wp_subgoal_at(subgoals, end) != WP_NO_NODE};
    }
    return last->is_jump;
}

/* Marks the cells of one row that a sweep may skip. A vertical sweep scans both left and right, so
 * it takes two calls. */
static void mark_row(wp_sweeps *sweeps, wp_cell step, int32_t y, int dx, scan_result *columns)
{
    const wp_subgoals *subgoals = sweeps->subgoals;
    int32_t width = subgoals->grid->cells.layout.width;
    wp_cell cell = {dx > 0 ? 0 : width - 1, y};
    scan_result row = {cell.x};
    for (; cell.x >= 0 && cell.x < width; cell.x += dx) {
        if ((*wp_clear_word(&subgoals->plain[0], y, cell.x) >> cell.x % 64 & 1) == 0) {
            continue;
        }
        uint64_t *word =
            wp_clear_word(&sweeps->skips[sweep_index(step)], line_of(subgoals, cell, step), y);
        uint64_t bit = UINT64_C(1) << y % 64;
        bool may_skip = step.x != 0 ? !finds_jump(subgoals, &columns[cell.x], cell, 0, step.y)
                                    : dx < 0 || *word & bit;
        may_skip = may_skip && !finds_jump(subgoals, &row, cell, dx, 0) &&
                   wp_can_step(&subgoals->grid->rows, cell, step.x, step.y, subgoals->rule);
        *word = may_skip ? *word | bit : *word & ~bit;
    }
}

static wp_status mark_sweep(wp_sweeps *sweeps, wp_cell step, scan_result *columns,
                            wp_index_budget *budget)
{
    const wp_layout *layout = &sweeps->subgoals->grid->cells.layout;
    WP_TRY(wp_clear_lines_create(&sweeps->skips[sweep_index(step)], layout->width, layout->height,
                                 budget));
    int32_t y = step.y > 0 ? 0 : layout->height - 1;
    for (int32_t x = 0; x < layout->width; x++) {
        columns[x].end = y;
    }
    for (; y >= 0 && y < layout->height; y += step.y) {
        WP_TRY(wp_allow_work(budget, (uint64_t)layout->width));
        for (int dx = -1; dx <= 1; dx += 2) {
            if (dx != -step.x) {
                mark_row(sweeps, step, y, dx, columns);
            }
        }
    }
    return WP_OK;
}

wp_status wp_sweeps_create(wp_sweeps *sweeps, const wp_subgoals *subgoals, wp_index_budget *budget)
{
    *sweeps = (wp_sweeps){subgoals};
    scan_result *columns =
        wp_allocate_zeroed((size_t)subgoals->grid->cells.layout.width, sizeof *columns);
    WP_TRY_ALLOC(columns);
    bool is_vertical = subgoals->rule == WP_DIAGONAL_NEVER;
    wp_status status = WP_OK;
    for (int i = 0; status == WP_OK && i < (is_vertical ? 2 : WP_SWEEP_WAYS); i++) {
        wp_cell step = {is_vertical ? 0 : i / 2 * 2 - 1, i % 2 * 2 - 1};
        status = mark_sweep(sweeps, step, columns, budget);
    }
    wp_free(columns);
    return status;
}

void wp_sweeps_destroy(wp_sweeps *sweeps)
{
    for (size_t i = 0; i < WP_SWEEP_WAYS; i++) {
        wp_free(sweeps->skips[i].words);
    }
}

/* A jump point that moves along in parallel with the sweep that found it. Whatever later scans
 * would find beyond this shadow is reached as cheaply through the jump point. */
typedef struct shadow {
    wp_cell cell;
    int32_t clear; /* the cells between it and the sweep; INT32_MAX if there is no shadow */
} shadow;

/* Scans from a cell of a sweep. The scan stops at the shadow, if the shadow can move that far. */
WP_INLINE void scan_to_shadow(const wp_subgoals *subgoals, wp_joining *jumps, wp_cell cell,
                              wp_cell sweep, wp_cell step, shadow *last)
{
    int32_t clear = clearance(subgoals, cell, step.x, step.y, last->clear);
    if (clear >= last->clear) {
        wp_cell at = last->cell;
        int32_t y = cell.y + step.y * (last->clear + 1);
        while (at.y != y &&
               wp_can_step(&subgoals->grid->rows, at, sweep.x, sweep.y, subgoals->rule)) {
            at = (wp_cell){at.x + sweep.x, at.y + sweep.y};
        }
        last->cell = at;
        if (at.y == y) {
            return;
        }
        last->clear = INT32_MAX;
        clear = clearance(subgoals, cell, step.x, step.y, INT32_MAX);
    }
    wp_cell end = {cell.x + step.x * (clear + 1), cell.y + step.y * (clear + 1)};
    *last = wp_joining_offer(jumps, subgoals, end) ? (shadow){end, clear} : *last;
}

/* Sweeps in one direction, and returns the number of steps taken. */
WP_INLINE int32_t sweep(const wp_sweeps *sweeps, wp_subgoal_connection *connection, int dx, int dy)
{
    wp_joining *jumps = &connection->jumps;
    const wp_subgoals *subgoals = sweeps->subgoals;
    const wp_clear_lines *skips = &sweeps->skips[sweep_index((wp_cell){dx, dy})];
    wp_cell cell = jumps->from;
    int32_t line = line_of(subgoals, cell, (wp_cell){dx, dy});
    shadow shadows[2] = {{.clear = INT32_MAX}, {.clear = INT32_MAX}};
    while (wp_can_step(&subgoals->grid->rows, cell, dx, dy, subgoals->rule)) {
        int32_t steps = 1 + wp_clearance(skips, line, cell.y, dy, INT32_MAX);
        cell = (wp_cell){cell.x + dx * steps, cell.y + dy * steps};
        if (wp_measure_sides(&subgoals->metric, jumps->from, cell, false) +
                wp_measure_sides(&subgoals->metric, cell, connection->toward, false) >
            connection->bound) {
            connection->is_cut = true;
            break;
        }
        if (wp_subgoal_at(subgoals, cell) != WP_NO_NODE) {
            wp_joining_offer(jumps, subgoals, cell);
            break;
        }
        wp_cell scans[2] = {{dx == 0 ? -1 : dx, 0}, {dx == 0, dx == 0 ? 0 : dy}};
        scan_to_shadow(subgoals, jumps, cell, (wp_cell){dx, dy}, scans[0], &shadows[0]);
        scan_to_shadow(subgoals, jumps, cell, (wp_cell){dx, dy}, scans[1], &shadows[1]);
    }
    return (cell.y - jumps->from.y) * dy;
}

/* Makes the sweep that heads for `toward` if `is_ahead`, and otherwise all the other sweeps. */
WP_WIDE static void look(const wp_sweeps *sweeps, wp_subgoal_connection *connection, bool is_ahead)
{
    const wp_subgoals *subgoals = sweeps->subgoals;
    wp_joining *jumps = &connection->jumps;
    wp_cell from = jumps->from;
    int32_t *steps = connection->sweep_steps;
    bool is_vertical = subgoals->rule == WP_DIAGONAL_NEVER;
    if (wp_subgoal_at(subgoals, from) != WP_NO_NODE) {
        jumps->count = 0;
        wp_joining_offer(jumps, subgoals, from);
        return;
    }
    if (is_ahead) {
        wp_joining_offer(jumps, subgoals, scan(subgoals, from, -1, 0));
        wp_joining_offer(jumps, subgoals, scan(subgoals, from, 1, 0));
    }
    if (is_ahead && !is_vertical) {
        wp_joining_offer(jumps, subgoals, scan(subgoals, from, 0, -1));
        wp_joining_offer(jumps, subgoals, scan(subgoals, from, 0, 1));
    }
    size_t ahead =
        sweep_index((wp_cell){connection->toward.x - from.x, connection->toward.y - from.y});
    if (is_vertical) {
        size_t index = ahead % 2 == is_ahead;
        steps[index] = steps[index + 2] = sweep(sweeps, connection, 0, index ? 1 : -1);
        return;
    }
    /* Each call has a constant direction, so that its scans compile to a few instructions. */
    steps[0] = (ahead == 0) == is_ahead ? sweep(sweeps, connection, -1, -1) : steps[0];
    steps[1] = (ahead == 1) == is_ahead ? sweep(sweeps, connection, -1, 1) : steps[1];
    steps[2] = (ahead == 2) == is_ahead ? sweep(sweeps, connection, 1, -1) : steps[2];
    steps[3] = (ahead == 3) == is_ahead ? sweep(sweeps, connection, 1, 1) : steps[3];
}

void wp_sweeps_look_ahead(const wp_sweeps *sweeps, wp_subgoal_connection *connection)
{
    look(sweeps, connection, true);
}

void wp_sweeps_look_around(const wp_sweeps *sweeps, wp_subgoal_connection *connection)
{
    look(sweeps, connection, false);
}

bool wp_subgoal_connection_sees(const wp_subgoal_connection *connection,
                                const wp_subgoals *subgoals, wp_cell cell)
{
    wp_cell from = connection->jumps.from;
    wp_cell turn = wp_canonical_turn(from, cell, subgoals->rule);
    size_t index = sweep_index((wp_cell){cell.x - from.x, cell.y - from.y});
    return abs(turn.y - from.y) <= connection->sweep_steps[index] &&
           wp_is_clear_along(subgoals->grid, turn, cell);
}
