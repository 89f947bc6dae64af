#include "geometry/weld.h"

#include <stdlib.h>
#include <string.h>

#include "base/containers/sort.h"
#include "geometry/lattice.h"

typedef struct numbered {
    wp_point point;
    uint32_t index;
} numbered;

static int compare(const void *left, const void *right)
{
    const numbered *a = left;
    const numbered *b = right;
    if (a->point.x != b->point.x) {
        return a->point.x < b->point.x ? -1 : 1;
    }
    if (a->point.y != b->point.y) {
        return a->point.y < b->point.y ? -1 : 1;
    }
    return a->index < b->index ? -1 : 1;
}

uint32_t *wp_first_equals(const wp_points *points)
{
    numbered *order = wp_allocate(points->count, sizeof *order);
    uint32_t *firsts = order ? wp_allocate(points->count, sizeof *firsts) : NULL;
    if (firsts) {
        for (uint32_t i = 0; i < points->count; i++) {
            order[i] = (numbered){points->items[i], i};
        }
        qsort(order, points->count, sizeof *order, compare);
        for (size_t i = 0, first = 0; i < points->count; i++) {
            first = wp_points_equal(order[i].point, order[first].point) ? first : i;
            firsts[order[i].index] = order[first].index;
        }
    }
    wp_free(order);
    return firsts;
}

typedef struct cube {
    int64_t coordinates[3];
} cube;

/* A hash table of the first position in each cube of a grid. */
typedef struct welding {
    const wp_position *positions;
    uint32_t *slots; /* a position counted from 1, or 0 */
    size_t mask;
    double side;
    double shift; /* the grid's offset, as a fraction of a cube */
} welding;

static cube cube_of(const welding *w, uint32_t index)
{
    wp_position at = w->positions[index];
    wp_position first = w->positions[0];
    const double ways[] = {at.point.x - first.point.x, at.point.y - first.point.y,
                           at.height - first.height};
    cube found;
    for (size_t i = 0; i < 3; i++) {
        /* Beyond the whole numbers that a double has, each double is a cube of its own. */
        double place = floor(ways[i] / w->side + w->shift);
        found.coordinates[i] = (int64_t)wp_key_of(fabs(place)) * (place < 0 ? -1 : 1);
    }
    return found;
}

static uint32_t first_in_cube(welding *w, uint32_t index)
{
    cube home = cube_of(w, index);
    uint64_t key =
        wp_fixed_hash((wp_fixed_point){home.coordinates[0] >> 26, home.coordinates[1] >> 26},
                      (uint64_t)home.coordinates[2] >> 26);
    key = wp_fixed_hash((wp_fixed_point){home.coordinates[0], home.coordinates[1]},
                        key ^ (uint64_t)home.coordinates[2]);
    for (size_t slot = key >> 32 & w->mask;; slot = (slot + 1) & w->mask) {
        if (w->slots[slot] == 0) {
            w->slots[slot] = index + 1;
            return index;
        }
        cube other = cube_of(w, w->slots[slot] - 1);
        if (memcmp(&home, &other, sizeof home) == 0) {
            return w->slots[slot] - 1;
        }
    }
}

/* Two close positions may lie on opposite sides of a cube's face. So it uses four grids, each
 * shifted by a quarter of a cube along the diagonal: each axis can separate the two in only one
 * grid. */
uint32_t *wp_weld_positions(const wp_positions *positions, double distance)
{
    enum {
        GRIDS = 4
    };
    size_t slot_count = 2;
    while (slot_count < 2 * positions->count) {
        slot_count *= 2;
    }
    welding w = {positions->items, wp_allocate(slot_count, sizeof(uint32_t)), slot_count - 1,
                 GRIDS * distance};
    uint32_t *firsts = w.slots ? wp_allocate(positions->count, sizeof *firsts) : NULL;
    for (int grid = 0; firsts && grid < GRIDS; grid++) {
        w.shift = (grid + 0.5) / GRIDS;
        memset(w.slots, 0, slot_count * sizeof(uint32_t));
        for (uint32_t i = 0; i < positions->count; i++) {
            firsts[i] = grid == 0 || firsts[i] == i ? first_in_cube(&w, i) : firsts[firsts[i]];
        }
    }
    wp_free(w.slots);
    return firsts;
}
