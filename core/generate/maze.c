/* Mazes. Between each two neighbouring rooms is a cell that may be opened, their door. A generator
 * opens the doors of a spanning tree, and its order of choosing gives the maze its texture. */
#include "base/assert.h"
#include "base/containers/union_find.h"
#include "base/random.h"
#include "generate/generate.h"

/* While a maze is made, a cell is open, or a wall that may yet be opened, or SOLID for good. */
enum {
    SOLID = WP_TERRAIN_WALL + 1
};

/* A cell's index, counted by rows. */
typedef int32_t cell_index;

enum {
    NO_ROOM = -1
};

typedef struct maze_builder {
    const wp_generation *plan;
    wp_terrain *cells;
    cell_index strides[4]; /* from a room to its doors; twice each leads to the next room */
    wp_random random;
    WP_ARRAY(cell_index) pending;
    uint32_t *sets; /* a union-find of the rooms that are connected */
} maze_builder;

static cell_index first_room(const maze_builder *maze)
{
    return maze->plan->width + 1;
}

/* The next room by rows, whether or not it is masked. */
static cell_index next_room(const maze_builder *maze, cell_index room)
{
    int32_t width = maze->plan->width;
    int32_t x = room % width;
    if (x + 3 < width) {
        return room + 2;
    }
    return room / width + 3 < maze->plan->height ? room - x + 2 * width + 1 : NO_ROOM;
}

/* The coordinate of the mask's cell that lies under the middle of a cell of the maze. */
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
static void lay_out(maze_builder *maze)
{
    const wp_generation *plan = maze->plan;
    wp_terrain *cells = maze->cells;
    for (size_t i = 0; i < (size_t)plan->width * (size_t)plan->height; i++) {
        cells[i] = SOLID;
    }
    for (cell_index room = first_room(maze); room != NO_ROOM; room = next_room(maze, room)) {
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

static bool is_closed(const maze_builder *maze, cell_index cell)
{
    return maze->cells[cell] == WP_TERRAIN_WALL;
}

/* Lists a room's closed doors, or just those to rooms that are closed too. Returns how many. */
static uint32_t list_doors(const maze_builder *maze, cell_index room, bool to_closed_rooms,
                           cell_index doors[4])
{
    uint32_t count = 0;
    for (size_t i = 0; i < WP_COUNT(maze->strides); i++) {
        cell_index door = room + maze->strides[i];
        if (is_closed(maze, door) &&
            (!to_closed_rooms || is_closed(maze, door + maze->strides[i]))) {
            doors[count++] = door;
        }
    }
    return count;
}

/* The offset from a door to the room after it. The door's other room is as far before it. */
static cell_index door_stride(const maze_builder *maze, cell_index door)
{
    return door % maze->plan->width % 2 == 0 ? 1 : maze->plan->width;
}

/* Removes and returns a random pending cell. */
static cell_index take_random(maze_builder *maze)
{
    cell_index *taken =
        &maze->pending.items[wp_random_below(&maze->random, (uint32_t)maze->pending.count)];
    cell_index cell = *taken;
    *taken = maze->pending.items[--maze->pending.count];
    return cell;
}

/* The recursive backtracker: it goes on from the newest room that has a closed neighbour, which
 * makes long, winding corridors. */
static wp_status grow_depth_first(maze_builder *maze, cell_index first)
{
    maze->cells[first] = WP_TERRAIN_OPEN;
    WP_TRY_ALLOC(WP_PUSH(&maze->pending, first));
    while (maze->pending.count > 0) {
        WP_TRY(wp_cancel_poll(maze->plan->cancel));
        cell_index room = WP_LAST(&maze->pending);
        cell_index doors[4];
        uint32_t count = list_doors(maze, room, true, doors);
        if (count == 0) {
            maze->pending.count--;
            continue;
        }
        cell_index door = doors[wp_random_below(&maze->random, count)];
        cell_index next = door + (door - room);
        maze->cells[door] = maze->cells[next] = WP_TERRAIN_OPEN;
        WP_TRY_ALLOC(WP_PUSH(&maze->pending, next));
    }
    return WP_OK;
}

/* Opens a room, and adds the doors that lead on from it to those pending. */
static wp_status enter(maze_builder *maze, cell_index room)
{
    maze->cells[room] = WP_TERRAIN_OPEN;
    WP_TRY_ALLOC(WP_RESERVE(&maze->pending, WP_COUNT(maze->strides)));
    maze->pending.count += list_doors(maze, room, true, maze->pending.items + maze->pending.count);
    return wp_cancel_poll(maze->plan->cancel);
}

/* Randomised Prim: it opens a random door at the edge of the open part, which makes corridors that
 * fan out, and many short dead ends. */
static wp_status grow_by_prim(maze_builder *maze, cell_index first)
{
    WP_TRY(enter(maze, first));
    while (maze->pending.count > 0) {
        cell_index door = take_random(maze);
        cell_index stride = door_stride(maze, door);
        cell_index beyond = is_closed(maze, door + stride) ? door + stride : door - stride;
        if (is_closed(maze, beyond)) {
            maze->cells[door] = WP_TERRAIN_OPEN;
            WP_TRY(enter(maze, beyond));
        }
    }
    return WP_OK;
}

/* Grows a tree from a random room, and then one for each part that the mask has cut off. */
static wp_status grow_all(maze_builder *maze,
                          wp_status (*grow)(maze_builder *maze, cell_index first))
{
    const wp_generation *plan = maze->plan;
    cell_index column = (cell_index)wp_random_below(&maze->random, (uint32_t)(plan->width - 1) / 2);
    cell_index row = (cell_index)wp_random_below(&maze->random, (uint32_t)(plan->height - 1) / 2);
    cell_index first = (2 * row + 1) * plan->width + 2 * column + 1;
    if (is_closed(maze, first)) {
        WP_TRY(grow(maze, first));
    }
    for (cell_index room = first_room(maze); room != NO_ROOM; room = next_room(maze, room)) {
        if (is_closed(maze, room)) {
            WP_TRY(grow(maze, room));
        }
    }
    return WP_OK;
}

static uint32_t room_number(const maze_builder *maze, cell_index room)
{
    int32_t width = maze->plan->width;
    return (uint32_t)(room / width / 2 * (width / 2) + room % width / 2);
}

/* Opens every room, each in a set of its own. */
static wp_status open_rooms(maze_builder *maze)
{
    const wp_generation *plan = maze->plan;
    maze->sets =
        wp_allocate((size_t)(plan->width / 2) * (size_t)(plan->height / 2), sizeof(uint32_t));
    WP_TRY_ALLOC(maze->sets);
    for (cell_index room = first_room(maze); room != NO_ROOM; room = next_room(maze, room)) {
        maze->sets[room_number(maze, room)] = room_number(maze, room);
        maze->cells[room] = is_closed(maze, room) ? WP_TERRAIN_OPEN : SOLID;
    }
    return WP_OK;
}

static bool push_if_closed(maze_builder *maze, cell_index door)
{
    return !is_closed(maze, door) || WP_PUSH(&maze->pending, door);
}

/* Randomised Kruskal: takes the pending doors in random order, and opens each one whose rooms are
 * not yet connected. */
static wp_status join_rooms(maze_builder *maze)
{
    while (maze->pending.count > 0) {
        WP_TRY(wp_cancel_poll(maze->plan->cancel));
        cell_index door = take_random(maze);
        cell_index stride = door_stride(maze, door);
        if (wp_union_find_unite(maze->sets, room_number(maze, door - stride),
                                room_number(maze, door + stride))) {
            maze->cells[door] = WP_TERRAIN_OPEN;
        }
    }
    return WP_OK;
}

static wp_status join_by_kruskal(maze_builder *maze)
{
    WP_TRY(open_rooms(maze));
    for (cell_index room = first_room(maze); room != NO_ROOM; room = next_room(maze, room)) {
        WP_TRY_ALLOC(push_if_closed(maze, room + 1) &&
                     push_if_closed(maze, room + maze->plan->width));
    }
    return join_rooms(maze);
}

/* A rectangle of rooms, counted along x and along y, and the wall that splits it. */
typedef struct chamber {
    int32_t first[2];
    int32_t count[2];
    int axis;       /* the axis along which it is split */
    int32_t before; /* how many lie before the wall; 0 until it is chosen */
} chamber;

typedef WP_ARRAY(chamber) chambers;

/* Chooses a wall across the longer side of the top chamber, and pushes the two parts. */
static wp_status split_chamber(maze_builder *maze, chambers *stack)
{
    chamber *whole = &WP_LAST(stack);
    int axis = whole->count[0] == whole->count[1] ? (int)wp_random_below(&maze->random, 2)
                                                  : whole->count[1] > whole->count[0];
    int32_t before = 1 + (int32_t)wp_random_below(&maze->random, (uint32_t)whole->count[axis] - 1);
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

/* Opens a chamber's wall. One gap is enough, unless the mask has broken either part into pieces. */
static wp_status open_gaps(maze_builder *maze, const chamber *whole)
{
    const cell_index strides[2] = {1, maze->plan->width};
    int along = 1 - whole->axis;
    cell_index wall = 2 * (whole->first[whole->axis] + whole->before) * strides[whole->axis];
    for (int32_t i = 0; i < whole->count[along]; i++) {
        WP_TRY_ALLOC(
            push_if_closed(maze, wall + (2 * (whole->first[along] + i) + 1) * strides[along]));
    }
    return join_rooms(maze);
}

/* Recursive division: splits the floor by a wall with a gap, and then each part likewise, which
 * makes long straight walls. A wall's gaps are chosen after its parts are finished, when it is
 * known how many they need. */
static wp_status divide(maze_builder *maze)
{
    WP_TRY(open_rooms(maze));
    chambers stack = {0};
    chamber all = {.count = {(maze->plan->width - 1) / 2, (maze->plan->height - 1) / 2}};
    wp_status status = WP_PUSH(&stack, all) ? WP_OK : WP_NO_MEMORY;
    while (status == WP_OK && stack.count > 0) {
        const chamber *last = &WP_LAST(&stack);
        if (last->before == 0 && last->count[0] * last->count[1] > 1) {
            status = split_chamber(maze, &stack);
        } else {
            status = last->before > 0 ? open_gaps(maze, last) : WP_OK;
            stack.count--;
        }
    }
    WP_ARRAY_FREE(&stack);
    return status;
}

static bool is_dead_end(const maze_builder *maze, cell_index room)
{
    int exits = 0;
    for (size_t i = 0; i < WP_COUNT(maze->strides); i++) {
        exits += maze->cells[room + maze->strides[i]] == WP_TERRAIN_OPEN;
    }
    return exits == 1;
}

static void braid(maze_builder *maze)
{
    for (cell_index room = first_room(maze); room != NO_ROOM; room = next_room(maze, room)) {
        cell_index doors[4];
        uint32_t count = is_dead_end(maze, room) ? list_doors(maze, room, false, doors) : 0;
        if (count > 0 && wp_random_fraction(&maze->random) < maze->plan->braid) {
            maze->cells[doors[wp_random_below(&maze->random, count)]] = WP_TERRAIN_OPEN;
        }
    }
}

static wp_status open_tree(maze_builder *maze)
{
    switch (maze->plan->generator) {
    case WP_MAZE_DFS:
        return grow_all(maze, grow_depth_first);
    case WP_MAZE_PRIM:
        return grow_all(maze, grow_by_prim);
    case WP_MAZE_KRUSKAL:
        return join_by_kruskal(maze);
    default:
        return divide(maze);
    }
}

wp_status wp_generate_maze(const wp_generation *plan, wp_terrain *cells)
{
    WP_ASSERT(plan->width >= 3 && plan->height >= 3);
    maze_builder maze = {plan, cells, {1, plan->width, -1, -plan->width}, {plan->seed}};
    lay_out(&maze);
    wp_status status = open_tree(&maze);
    WP_ARRAY_FREE(&maze.pending);
    wp_free(maze.sets);
    WP_TRY(status);
    braid(&maze);
    for (size_t i = 0; i < (size_t)plan->width * (size_t)plan->height; i++) {
        cells[i] = cells[i] == SOLID ? WP_TERRAIN_WALL : cells[i];
    }
    return WP_OK;
}
