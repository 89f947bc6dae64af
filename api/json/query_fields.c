#include "json/query_fields.h"

#include "engine/queries/filter.h"
#include "network/derive.h"

#define MOVEMENT(...) WP_ROW(wp_movement_options, __VA_ARGS__)
#define QUERY(...) WP_ROW(wp_query_options, __VA_ARGS__)

const wp_field wp_movement_fields[] = {
    {MOVEMENT(space, WP_CHOICE, "What to search the map as. By default, its own kind."),
     WP_ONE_OF("grid", "mesh", "network")},
    {MOVEMENT(units, WP_CHOICE, "What points and lengths are measured in."),
     WP_ONE_OF("cells", "world"), WP_DEFAULT(WP_UNITS_CELLS)},
    {MOVEMENT(
         diagonal, WP_CHOICE,
         "When a diagonal step is allowed: never; if both cells beside it are open; if one is; "
         "or always."),
     WP_ONE_OF("never", "no-corners", "one-corner", "always"), WP_DEFAULT(WP_DIAGONAL_NO_CORNERS),
     .spaces = WP_ON_SQUARES},
    {MOVEMENT(diagonal_cost, WP_NUMBER, "What a diagonal step costs on ground of price 1."),
     .least = 1, .most = 2, WP_DEFAULT(WP_SQRT2), .spaces = WP_ON_SQUARES},
    {MOVEMENT(
         costs, WP_PRICES,
         "Each terrain's price for a unit of length, or null for blocked. A query's are merged "
         "over the map's."),
     .spaces = WP_ON_GRID | WP_ON_POLYGONS},
    {MOVEMENT(size, WP_INTEGER,
              "The agent covers this many cells a side. Its point is the top left one."),
     .least = 1, .most = WP_MAX_GRID_SIDE, WP_DEFAULT(1), .spaces = WP_ON_SQUARES},
    {MOVEMENT(avoid, WP_SHAPES, "Shapes that block for this query alone."), .schema = "Places",
     .quota = WP_QUOTA_SHAPES},
    {MOVEMENT(zones, WP_SHAPES,
              "Shapes whose cells cost extra to enter, or stop a path that enters them."),
     .schema = "Zones", .spaces = WP_ON_GRID, .quota = WP_QUOTA_SHAPES},
    {MOVEMENT(
         radius, WP_NUMBER,
         "No point of a path is nearer than this to an obstacle or the map's edge. A ready level "
         "has its own."),
     WP_DEFAULT(0), .spaces = WP_ON_POLYGONS | WP_ON_RASTER},
    {MOVEMENT(
         raster_size, WP_NUMBER,
         "The side of a cell, when a mesh map is searched as a grid. By default, a 256th of the "
         "map's longer side."),
     .is_above_least = true, .spaces = WP_ON_RASTER},
    {MOVEMENT(node_rule, WP_CHOICES, "Where a network over a mesh has its nodes."),
     WP_ONE_OF("portals", "centers", "corners", "samples"), WP_DEFAULT(WP_NODES_PORTALS),
     .spaces = WP_ON_NETWORK},
    {MOVEMENT(edge_rule, WP_CHOICE,
              "Which nodes it joins: those of one polygon; all in clear line; or few of those."),
     WP_ONE_OF("hull", "visible", "sparse"), WP_DEFAULT(WP_EDGES_HULL), .spaces = WP_ON_NETWORK},
    {MOVEMENT(sample_count, WP_INTEGER, "How many nodes the samples rule places."), WP_DEFAULT(100),
     .spaces = WP_ON_NETWORK, .quota = WP_QUOTA_POINTS},
    {MOVEMENT(seed, WP_INTEGER, "The same seed gives the same samples, random points or walk.")},
    {0},
};

const wp_field wp_query_fields[] = {
    {QUERY(profile, WP_STRING,
           "One of the map's named sets of movement options. With none, \"default\" applies if "
           "the map has it.")},
    {QUERY(min_version, WP_INTEGER, "Wait until the map has reached this version.")},
    {QUERY(timeout_ms, WP_INTEGER, "How long the query may take."), .least = 1,
     WP_DEFAULT(WP_DEFAULT_TIMEOUT_MS), .quota = WP_QUOTA_TIMEOUT},
    {0},
};

const wp_field wp_stream_fields[] = {
    {QUERY(every, WP_INTEGER, "Expansions for each progress event."), .least = 1, WP_DEFAULT(100)},
    {QUERY(interval_ms, WP_INTEGER, "The least pause between events."), WP_DEFAULT(0),
     .quota = WP_QUOTA_INTERVAL},
    {0},
};

const wp_field wp_batch_item_fields[] = {
    {QUERY(op, WP_STRING, "The name of the route that answers this query; path by default.")},
    {QUERY(id, WP_ANY, "Echoed in the query's result.")},
    {0},
};
