/* How a function fails. Errors are returned, never printed and never fatal. */
#pragma once

#define WP_STATUSES(X)                                                                             \
    X(WP_OK, "no error")                                                                           \
    X(WP_NO_MEMORY, "the server ran out of memory")                                                \
    X(WP_SCRATCH_FULL, "running searches hold all the memory set aside for them")                  \
    X(WP_CANCELLED, "the work was cancelled")                                                      \
    X(WP_OUT_OF_TIME, "timeout_ms passed before the answer was known")                             \
    X(WP_OVER_BUDGET, "the shapes cover or overlap too much")                                      \
    X(WP_TOO_MANY_TERRAINS, "the map has too many different terrains")                             \
    X(WP_TOO_MANY_CELLS, "the grid would have too many cells")                                     \
    X(WP_TOO_MANY_VERTICES, "the mesh would have too many vertices")                               \
    X(WP_TOO_MANY_INTERSECTIONS, "the shapes' sides cross, or lie along each other, too often")    \
    X(WP_TOO_MANY_EDGES, "the network would have too many edges")                                  \
    X(WP_GEOMETRY_FAILED, "the shapes could not be repaired")                                      \
    X(WP_TANGLED_POLYGON, "a polygon crosses itself, or is concave with too many corners")         \
    X(WP_FLOORS_OVERLAP, "the mesh's polygons overlap, so its walls cannot be moved")              \
    X(WP_BAKE_TOO_LONG, "the level has too many faces, or too many that overlap, to be baked")     \
    X(WP_NOT_INDEXED, "no index suits the map")                                                    \
    X(WP_NEEDS_PLAIN_QUERY, "the algorithm does not run with these options, or on this map")       \
    X(WP_TARGET_OFF_MESH, "a blocked terrain is not on the mesh, so it cannot be a target")        \
    X(WP_NEEDS_UNIFORM_COST, "the algorithm needs all walkable terrains to have one price")

#define WP_STATUS_NAME(name, message) name,
typedef enum wp_status {
    WP_STATUSES(WP_STATUS_NAME)
} wp_status;
#undef WP_STATUS_NAME

/* Returns a static phrase that describes the status to people. */
const char *wp_status_message(wp_status status);

/* Returns from the calling function if `call` fails. Only for functions with nothing to undo. */
#define WP_TRY(call)                                                                               \
    do {                                                                                           \
        wp_status tried = (call);                                                                  \
        if (tried != WP_OK) {                                                                      \
            return tried;                                                                          \
        }                                                                                          \
    } while (0)

/* Returns WP_NO_MEMORY from the calling function if the condition is false. */
#define WP_TRY_ALLOC(has_memory) WP_TRY((has_memory) ? WP_OK : WP_NO_MEMORY)
