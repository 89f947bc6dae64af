/* A write to one map: an upload, a fork, an edit, a deletion or an expiry. Only the loop may call
 * these functions.
 *
 *                start
 *                  |
 *                  v
 *       +-----> QUEUED --------- deadline -----------------------------+
 *       |          | gets the lock                                     |
 *       |          v                                                   |
 *       |       SYNCING <----+   deadline, or the load fails ----------+
 *       |          |         | restart                                 |
 *       |          v         |                                         v
 *       |      PREPARING ----+-- refused, or no room --------------> FAILED
 *       |          |   |                                               ^
 *       |   commit |   +-- unchanged, or in memory only --> DONE       |
 *       |          v                                         ^         |
 *       +------ STORING --------- stored and published ------+         |
 *     conflict     +------------- the store fails ---------------------+
 *
 * A write holds its map's write lock while it is SYNCING or PREPARING, and writes get the lock in
 * the order that they came. Readers take no lock. The lock passes on as soon as a commit has been
 * submitted, so the next write builds on a version that is not yet durable, and the store can group
 * their commits. If a commit fails, the writes that were built on it start again.
 *
 * Any unfinished write becomes ABANDONED when its client leaves. A commit that has been submitted
 * still goes through. An expiry has no client and finds the map idle, so it begins at PREPARING. */
#pragma once

#include "engine/tasks/waiter.h"
#include "engine/writes/commit.h"
#include "engine/writes/loading.h"

typedef enum wp_write_state {
    WP_WRITE_NEW,
    WP_WRITE_QUEUED,    /* It waits for the map's write lock. */
    WP_WRITE_SYNCING,   /* It waits for the commits or the load that its isolation calls for. */
    WP_WRITE_PREPARING, /* Its owner makes the next version, perhaps on a worker. */
    WP_WRITE_STORING,   /* It waits for the store to answer its commit. */
    WP_WRITE_DONE,      /* This state and those after it are final. */
    WP_WRITE_FAILED,
    WP_WRITE_ABANDONED,
} wp_write_state;

/* Which version a write may build on. */
typedef enum wp_isolation {
    /* The latest one, though it may not be durable yet, and another replica may have a newer one.
     * The store refuses the commit if either matters. A write that commits nothing has no such
     * check, so it starts again as WP_CONFIRMED before it answers, if there is any doubt. */
    WP_OPTIMISTIC,
    /* One that is durable, and has all that other replicas had written when the write arrived. */
    WP_CONFIRMED,
} wp_isolation;

typedef struct wp_map_write wp_map_write;

struct wp_map_write {
    /* The owner sets these members and zeroes the rest. */
    wp_catalog *catalog;
    wp_entry *entry; /* The owner keeps it pinned until the write has ended. */
    wp_load_depth depth;
    wp_isolation isolation;
    bool is_empty; /* It asks for no change, so no other replica's write could alter its outcome. */
    uint64_t arrived_ns;
    uint64_t deadline_ns;
    wp_problem *problem;
    /* Called each time that the write becomes PREPARING, with `change` set to the latest version.
     * The owner answers, at once or later, with one of the four functions below. */
    void (*prepare)(wp_map_write *write);
    /* Called once, when the write is DONE or has FAILED. */
    void (*end)(wp_map_write *write);

    wp_change
        change; /* The owner frees it. Once the write is DONE, it has the resulting version. */
    wp_write_state state;
    bool has_tried_commit;
    size_t conflict_count;
    wp_waiter waiter;
    wp_timer timer;
    wp_commit *commit; /* While it is STORING. */
};

void wp_map_write_start(wp_map_write *write);

/* Stores and publishes the version that the owner has put in `change`. */
void wp_map_write_commit(wp_map_write *write);

/* Answers that the map needs no change. */
void wp_map_write_skip(wp_map_write *write);

/* Answers that the write cannot be made, for the reason in `problem`. */
void wp_map_write_refuse(wp_map_write *write);

/* Asks to be prepared again, because the owner has had to wait for something. */
void wp_map_write_restart(wp_map_write *write);

/* Stops the write, unless it has ended. None of its callbacks is called again. */
void wp_map_write_abandon(wp_map_write *write);

/* Deletes the map of a pinned, idle entry. A failure is not reported: the map just stays. */
void wp_map_write_expire(wp_catalog *catalog, wp_entry *entry);
