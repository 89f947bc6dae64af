/* Mazes. Between each two neighbouring rooms is a cell that may be opened, their door. A generator
 * opens the doors of a spanning tree, and its order of choosing gives the maze its texture. */
#include "base/containers/union_find.h"
#include "base/random.h"
#include "generate/generate.h"

/* While a maze is made, a cell is open, or a room or door not yet opened, or this. */
enum {
    SOLID = WP_TERRAIN_WALL + 1
};

/* A cell's place among them all, by rows. */
typedef int32_t place;

enum {
    NO_ROOM = -1
};

typedef struct maze {
    const wp_generation *plan;
    wp_terrain *cells;
    place ways[4]; /* from a room to each of its doors, and as far again to the room beyond */
    wp_random random;
    WP_ARRAY(place) pending;
    uint32_t *sets; /* of the rooms that are joined */
} maze;

static place first_room(const maze *own)
{
    return own->plan->width + 1;
}

/* By rows, whatever the mask says of it. */
static place next_room(const maze *own, place room)
{
    int32_t width = own->plan->width;
    int32_t x = room % width;
    if (x + 3 < width) {
        return room + 2;
    }
    return room / width + 3 < own->plan->height ? room - x + 2 * width + 1 : NO_ROOM;
}

/* The cell of the mask that lies under the middle of one of the maze. */
static int32_t stretch(int32_t at, int32_t size, int32_t mask_size)
{
    return (int32_t)((2 * (int64_t)at + 1) * mask_size / (2 * (int64_t)size));
}

static bool is_masked(const wp_generation *plan, wp_cell cell)
{
    if (!plan->mask) {
        return false;
    }
    const wp_cells *cells = &plan->mask->cells;
    wp_cell under = {stretch(cell.x, plan->width, cells->layout.width),
                     stretch(cell.y, plan->height, cells->layout.height)};
    wp_terrain terrain = wp_cells_terrain(cells, wp_cell_index(&cells->layout, under));
    return isinf(plan->mask->terrains->prices.items[terrain]);
}

/* Closes all rooms and doors, and makes the rest solid. */
static void lay_out(maze *own)
{
    const wp_generation *plan = own->plan;
    wp_terrain *cells = own->cells;
    for (size_t i = 0; i < (size_t)plan->width * (size_t)plan->height; i++) {
        cells[i] = SOLID;
    }
    for (place room = first_room(own); room != NO_ROOM; room = next_room(own, room)) {
        wp_cell at = {room % plan->width, room / plan->width};
        if (is_masked(plan, at)) {
            continue;
        }
        cells[room] = WP_TERRAIN_WALL;
        if (at.x > 1 && cells[room - 2] != SOLID && !is_masked(plan, (wp_cell){at.x - 1, at.y})) {
            cells[room - 1] = WP_TERRAIN_WALL;
        }
        if (at.y > 1 && cells[room - 2 * plan->width] != SOLID &&
            !is_masked(plan, (wp_cell){at.x, at.y - 1})) {
            cells[room - plan->width] = WP_TERRAIN_WALL;
        }
    }
}

static bool is_closed(const maze *own, place cell)
{
    return own->cells[cell] == WP_TERRAIN_WALL;
}

/* Lists a room's closed doors, or just those to rooms that are closed too. Returns how many. */
static uint32_t list_doors(const maze *own, place room, bool to_closed_rooms, place doors[4])
{
    uint32_t count = 0;
    for (size_t i = 0; i < WP_COUNT(own->ways); i++) {
        place door = room + own->ways[i];
        if (is_closed(own, door) && (!to_closed_rooms || is_closed(own, door + own->ways[i]))) {
            doors[count++] = door;
        }
    }
    return count;
}

/* From a door to the room after it. The other is as far before. */
static place way_through(const maze *own, place door)
{
    return door % own->plan->width % 2 == 0 ? 1 : own->plan->width;
}

/* Removes any one of the pending cells. */
static place take_any(maze *own)
{
    place *taken = &own->pending.items[wp_random_below(&own->random, (uint32_t)own->pending.count)];
    place cell = *taken;
    *taken = own->pending.items[--own->pending.count];
    return cell;
}

/* Goes on from the newest room that has a way on: long, winding corridors. */
static wp_status grow_depth_first(maze *own, place first)
{
    own->cells[first] = WP_TERRAIN_OPEN;
    WP_TRY_ALLOC(WP_PUSH(&own->pending, first));
    while (own->pending.count > 0) {
        WP_TRY(wp_cancel_poll(own->plan->cancel));
        place room = WP_LAST(&own->pending);
        place doors[4];
        uint32_t count = list_doors(own, room, true, doors);
        if (count == 0) {
            own->pending.count--;
            continue;
        }
        place door = doors[wp_random_below(&own->random, count)];
        place next = door + (door - room);
        own->cells[door] = own->cells[next] = WP_TERRAIN_OPEN;
        WP_TRY_ALLOC(WP_PUSH(&own->pending, next));
    }
    return WP_OK;
}

/* Opens a room, and adds the doors that lead on from it to those pending. */
static wp_status enter(maze *own, place room)
{
    own->cells[room] = WP_TERRAIN_OPEN;
    WP_TRY_ALLOC(WP_RESERVE(&own->pending, WP_COUNT(own->ways)));
    own->pending.count += list_doors(own, room, true, own->pending.items + own->pending.count);
    return wp_cancel_poll(own->plan->cancel);
}

/* Goes on by any door at the edge of what is open: ways that fan out, and many short dead ends. */
static wp_status grow_by_prim(maze *own, place first)
{
    WP_TRY(enter(own, first));
    while (own->pending.count > 0) {
        place door = take_any(own);
        place way = way_through(own, door);
        place beyond = is_closed(own, door + way) ? door + way : door - way;
        if (is_closed(own, beyond)) {
            own->cells[door] = WP_TERRAIN_OPEN;
            WP_TRY(enter(own, beyond));
        }
    }
    return WP_OK;
}

/* Grows a tree from any room, and then one for each part that the mask has cut off. */
static wp_status grow_all(maze *own, wp_status (*grow)(maze *own, place first))
{
    const wp_generation *plan = own->plan;
    place column = (place)wp_random_below(&own->random, (uint32_t)(plan->width - 1) / 2);
    place row = (place)wp_random_below(&own->random, (uint32_t)(plan->height - 1) / 2);
    place first = (2 * row + 1) * plan->width + 2 * column + 1;
    WP_TRY(is_closed(own, first) ? grow(own, first) : WP_OK);
    for (place room = first_room(own); room != NO_ROOM; room = next_room(own, room)) {
        WP_TRY(is_closed(own, room) ? grow(own, room) : WP_OK);
    }
    return WP_OK;
}

static uint32_t room_number(const maze *own, place room)
{
    int32_t width = own->plan->width;
    return (uint32_t)(room / width / 2 * (width / 2) + room % width / 2);
}

/* Opens every room, each in a set of its own. */
static wp_status open_rooms(maze *own)
{
    const wp_generation *plan = own->plan;
    own->sets =
        wp_allocate((size_t)(plan->width / 2) * (size_t)(plan->height / 2), sizeof(uint32_t));
    WP_TRY_ALLOC(own->sets);
    for (place room = first_room(own); room != NO_ROOM; room = next_room(own, room)) {
        own->sets[room_number(own, room)] = room_number(own, room);
        own->cells[room] = is_closed(own, room) ? WP_TERRAIN_OPEN : SOLID;
    }
    return WP_OK;
}

static bool offer(maze *own, place door)
{
    return !is_closed(own, door) || WP_PUSH(&own->pending, door);
}

/* Takes the pending doors in random order, and opens those between rooms not yet joined. */
static wp_status join_rooms(maze *own)
{
    while (own->pending.count > 0) {
        WP_TRY(wp_cancel_poll(own->plan->cancel));
        place door = take_any(own);
        place way = way_through(own, door);
        if (wp_union_find_unite(own->sets, room_number(own, door - way),
                                room_number(own, door + way))) {
            own->cells[door] = WP_TERRAIN_OPEN;
        }
    }
    return WP_OK;
}

static wp_status join_by_kruskal(maze *own)
{
    WP_TRY(open_rooms(own));
    for (place room = first_room(own); room != NO_ROOM; room = next_room(own, room)) {
        WP_TRY_ALLOC(offer(own, room + 1) && offer(own, room + own->plan->width));
    }
    return join_rooms(own);
}

/* Some rooms, counted along x and along y, and the wall that parts them. */
typedef struct chamber {
    int32_t first[2];
    int32_t count[2];
    int axis;       /* along which they are parted */
    int32_t before; /* how many lie before the wall; 0 until it is chosen */
} chamber;

typedef WP_ARRAY(chamber) chambers;

/* Chooses the last chamber's wall, across its longer side, and adds its two parts. */
static wp_status part(maze *own, chambers *stack)
{
    chamber *whole = &WP_LAST(stack);
    int axis = whole->count[0] == whole->count[1] ? (int)wp_random_below(&own->random, 2)
                                                  : whole->count[1] > whole->count[0];
    int32_t before = 1 + (int32_t)wp_random_below(&own->random, (uint32_t)whole->count[axis] - 1);
    chamber near = *whole;
    chamber far = *whole;
    near.count[axis] = before;
    far.first[axis] += before;
    far.count[axis] -= before;
    whole->axis = axis;
    whole->before = before;
    WP_TRY_ALLOC(WP_PUSH(stack, near) && WP_PUSH(stack, far));
    return WP_OK;
}

/* One gap is enough, unless the mask has broken either part into pieces. */
static wp_status pierce(maze *own, const chamber *whole)
{
    const place strides[2] = {1, own->plan->width};
    int along = 1 - whole->axis;
    place wall = 2 * (whole->first[whole->axis] + whole->before) * strides[whole->axis];
    for (int32_t i = 0; i < whole->count[along]; i++) {
        WP_TRY_ALLOC(offer(own, wall + (2 * (whole->first[along] + i) + 1) * strides[along]));
    }
    return join_rooms(own);
}

/* Parts the open floor by a wall with a gap, and each part likewise: long straight walls. A wall's
 * gaps are chosen after its parts are finished, when it is known how many they need. */
static wp_status divide(maze *own)
{
    WP_TRY(open_rooms(own));
    chambers stack = {0};
    chamber all = {.count = {(own->plan->width - 1) / 2, (own->plan->height - 1) / 2}};
    wp_status status = WP_PUSH(&stack, all) ? WP_OK : WP_NO_MEMORY;
    while (status == WP_OK && stack.count > 0) {
        const chamber *last = &WP_LAST(&stack);
        if (last->before == 0 && last->count[0] * last->count[1] > 1) {
            status = part(own, &stack);
        } else {
            status = last->before > 0 ? pierce(own, last) : WP_OK;
            stack.count--;
        }
    }
    WP_ARRAY_FREE(&stack);
    return status;
}

static bool is_dead_end(const maze *own, place room)
{
    int exits = 0;
    for (size_t i = 0; i < WP_COUNT(own->ways); i++) {
        exits += own->cells[room + own->ways[i]] == WP_TERRAIN_OPEN;
    }
    return exits == 1;
}

static void braid(maze *own)
{
    for (place room = first_room(own); room != NO_ROOM; room = next_room(own, room)) {
        place doors[4];
        uint32_t count = is_dead_end(own, room) ? list_doors(own, room, false, doors) : 0;
        if (count > 0 && wp_random_fraction(&own->random) < own->plan->braid) {
            own->cells[doors[wp_random_below(&own->random, count)]] = WP_TERRAIN_OPEN;
        }
    }
}

static wp_status open_tree(maze *own)
{
    switch (own->plan->generator) {
    case WP_MAZE_DFS:
        return grow_all(own, grow_depth_first);
    case WP_MAZE_PRIM:
        return grow_all(own, grow_by_prim);
    case WP_MAZE_KRUSKAL:
        return join_by_kruskal(own);
    default:
        return divide(own);
    }
}

wp_status wp_generate_maze(const wp_generation *plan, wp_terrain *cells)
{
    maze own = {plan, cells, {1, plan->width, -1, -plan->width}, {plan->seed}};
    lay_out(&own);
    wp_status status = open_tree(&own);
    WP_ARRAY_FREE(&own.pending);
    wp_free(own.sets);
    WP_TRY(status);
    braid(&own);
    for (size_t i = 0; i < (size_t)plan->width * (size_t)plan->height; i++) {
        cells[i] = cells[i] == SOLID ? WP_TERRAIN_WALL : cells[i];
    }
    return WP_OK;
}
