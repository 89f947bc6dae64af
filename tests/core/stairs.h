/* Seeded levels whose floors wind over one another, and an oracle that knows those floors.
 *
 * A level is triangles with whole coordinates, so lines through several vertices are common. Each
 * triangle is flat, at a height that no other has, so a position names its triangle. The oracle
 * shares no code with the mesh: it runs Floyd and Warshall on a visibility graph. */
#pragma once

#include "base/random.h"
#include "navmesh/navmesh.h"

enum {
    MOST_TREADS = 96,
    MOST_STAIR_NODES = 3 * MOST_TREADS
};

typedef struct tread {
    wp_point corners[3]; /* counter-clockwise */
    int beyond[3];       /* the tread across the side from each corner, or -1 */
} tread;

/* A point of one tread. */
typedef struct foothold {
    wp_point point;
    int tread;
} foothold;

typedef struct stairs {
    uint64_t seed;
    wp_random random;
    tread treads[MOST_TREADS];
    int count;
    foothold nodes[MOST_STAIR_NODES]; /* each vertex once */
    int node_count;
    double distances[MOST_STAIR_NODES][MOST_STAIR_NODES];
    wp_space *space; /* its terrains are 0 and 2 */
} stairs;

/* By the seed: a spiral, a tower of switchbacks, or triangles that are glued on at random. */
stairs *stairs_create(uint64_t seed);
void stairs_destroy(stairs *staircase);

/* It is often a vertex, or on a side. */
foothold stairs_draw(stairs *staircase);

wp_position foothold_position(foothold place);
foothold foothold_at(wp_point point, double height);

/* The length of the shortest walk; INFINITY if there is none. */
double stairs_distance(const stairs *staircase, foothold from, foothold to);

/* The same to a disc that is on every floor. */
double stairs_distance_to_disc(const stairs *staircase, foothold from, wp_point centre,
                               double radius);

/* Whether the two are in one tread, or at one point of treads that are joined there. */
bool stairs_allow_step(const stairs *staircase, foothold from, foothold to);
