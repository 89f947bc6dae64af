#include "arguments.h"

#include "formats/format.h"
#include "network/derive.h"

const char *const wp_topology_names[] = {
    "square",          "hex-odd-r",        "hex-even-r",      "hex-odd-q",        "hex-even-q",
    "staggered-odd-r", "staggered-even-r", "staggered-odd-q", "staggered-even-q", NULL};

const wp_field wp_movement_fields[] = {
    {WP_ARGUMENT(space, WP_CHOICE, "What to search the map as. By default, its own kind."),
     WP_ONE_OF("grid", "mesh", "network")},
    {WP_ARGUMENT(units, WP_CHOICE, "What points and lengths are measured in."),
     WP_ONE_OF("cells", "world"), WP_DEFAULT(WP_UNITS_CELLS)},
    {WP_ARGUMENT(
         diagonal, WP_CHOICE,
         "When a diagonal step is allowed: never; if both cells beside it are open; if one is; "
         "or always."),
     WP_ONE_OF("never", "no-corners", "one-corner", "always"), WP_DEFAULT(WP_DIAGONAL_NO_CORNERS),
     .settings = WP_ON_SQUARES},
    {WP_ARGUMENT(diagonal_cost, WP_NUMBER, "What a diagonal step costs on ground of price 1."),
     .least = 1, .most = 2, WP_DEFAULT(WP_SQRT2), .settings = WP_ON_SQUARES},
    {WP_ARGUMENT(
         costs, WP_PRICES,
         "Each terrain's price for a unit of length, or null for blocked. A query's are merged "
         "over the map's."),
     .settings = WP_ON_GRID | WP_ON_POLYGONS},
    {WP_ARGUMENT(size, WP_INTEGER,
                 "The agent covers this many cells a side. Its point is the top left one."),
     .least = 1, .most = WP_MAX_GRID_SIDE, WP_DEFAULT(1), .settings = WP_ON_SQUARES},
    {WP_ARGUMENT(avoid, WP_SHAPES, "Shapes that block for this query alone."), .schema = "Places"},
    {WP_ARGUMENT(zones, WP_SHAPES,
                 "Shapes whose cells cost extra to enter, or stop a path that enters them."),
     .schema = "Zones", .settings = WP_ON_GRID},
    {WP_ARGUMENT(
         radius, WP_NUMBER,
         "No point of a path is nearer than this to an obstacle or the map's edge. A ready level "
         "has its own."),
     WP_DEFAULT(0), .settings = WP_ON_POLYGONS | WP_ON_RASTER},
    {WP_ARGUMENT(
         raster_size, WP_NUMBER,
         "The side of a cell, when a mesh map is searched as a grid. By default, a 256th of the "
         "map's longer side."),
     .is_above_least = true, .settings = WP_ON_RASTER},
    {WP_ARGUMENT(node_rule, WP_CHOICES, "Where a network over a mesh has its nodes."),
     WP_ONE_OF("portals", "centers", "corners", "samples"), WP_DEFAULT(WP_NODES_PORTALS),
     .settings = WP_ON_NETWORK},
    {WP_ARGUMENT(edge_rule, WP_CHOICE,
                 "Which nodes it joins: those of one polygon; all in clear line; or few of those."),
     WP_ONE_OF("hull", "visible", "sparse"), WP_DEFAULT(WP_EDGES_HULL), .settings = WP_ON_NETWORK},
    {WP_ARGUMENT(sample_count, WP_INTEGER, "How many nodes the samples rule places."),
     WP_DEFAULT(100), .settings = WP_ON_NETWORK},
    {WP_ARGUMENT(seed, WP_INTEGER, "The same seed gives the same samples, random points or walk.")},
    {0},
};

const wp_field wp_query_fields[] = {
    {WP_ARGUMENT(
        profile, WP_STRING,
        "One of the map's named sets of movement options. With none, \"default\" applies if "
        "the map has it.")},
    {WP_ARGUMENT(min_version, WP_INTEGER, "Wait until the map has reached this version.")},
    {WP_ARGUMENT(timeout_ms, WP_INTEGER, "How long the query may take."), .least = 1,
     WP_DEFAULT(WP_DEFAULT_TIMEOUT_MS)},
    {0},
};

const wp_field wp_stream_fields[] = {
    {WP_ARGUMENT(every, WP_INTEGER, "Expansions for each progress event."), .least = 1,
     WP_DEFAULT(100)},
    {WP_ARGUMENT(interval_ms, WP_INTEGER, "The least pause between events."), WP_DEFAULT(0)},
    {0},
};

const wp_field wp_batch_item_fields[] = {
    {WP_ARGUMENT(op, WP_STRING, "The name of the route that answers this query; path by default.")},
    {WP_ARGUMENT(id, WP_ANY, "Echoed in the query's result.")},
    {0},
};

#define EDIT(member, kind, text) WP_FIELD(wp_edit_arguments, member, kind), .help = (text)

const wp_field wp_edit_item_fields[] = {
    {EDIT(set, WP_ANY, "A terrain to paint on a grid."), .schema = "Terrain"},
    {EDIT(shapes, WP_LIST, "Where to paint it."), .schema = "Places"},
    {EDIT(add, WP_OBJECT, "An obstacle, a region or a link. It replaces any with its id."),
     .schema = "Feature"},
    {EDIT(units, WP_CHOICE, "What this edit is measured in."), WP_ONE_OF("cells", "world")},
    {EDIT(remove, WP_STRING, "The id of one to take out.")},
    {EDIT(costs, WP_PRICES, "Prices to merge over the map's.")},
    {EDIT(profiles, WP_OBJECT, "Profiles to set, or with null to remove."),
     .schema = "ProfileEdits"},
    {EDIT(add_node, WP_POINT, "A node for a graph. It gets the next index.")},
    {EDIT(remove_node, WP_INTEGER, "A node to take out with its edges. No index shifts.")},
    {EDIT(add_edge, WP_LIST, "An edge, in place of any between those nodes."), .schema = "Edge"},
    {EDIT(remove_edge, WP_LIST, "The two nodes of an edge to take out."), .schema = "Edge"},
    {0},
};

const wp_field wp_upload_fields[] = {
    {WP_ARGUMENT(format, WP_CHOICE,
                 "The body's format. By default it is recognised by its content."),
     .choices = wp_format_names},
    {WP_ARGUMENT(profiles, WP_OBJECT, "Named sets of movement options, prepared with the map."),
     .schema = "Profiles"},
    {WP_ARGUMENT(links, WP_LIST, "Teleports, ladders and jumps."), .schema = "Links"},
    {WP_ARGUMENT(origin, WP_POINT, "Where a grid's first corner is, in world units.")},
    {WP_ARGUMENT(cell_size, WP_NUMBERS, "A cell's side in world units, or its width and height."),
     .schema = "CellSize"},
    {WP_ARGUMENT(
         topology, WP_CHOICE,
         "A grid's cells: squares, or hexes or staggered diamonds with the odd or even rows (r) "
         "or columns (q) shifted."),
     .choices = wp_topology_names},
    {WP_ARGUMENT(persist, WP_FLAG, "With false, the map is kept in memory only.")},
    {WP_ARGUMENT(ttl_s, WP_NUMBER, "Delete the map once it has been unused for so many seconds."),
     .least = 0.001, .most = 1e9},
    {0},
};

const wp_field wp_native_fields[] = {
    {WP_ARGUMENT(rows, WP_LIST, "A grid as strings, a character for each cell's terrain."),
     .schema = "Rows"},
    {WP_ARGUMENT(legend, WP_OBJECT, "The terrains that some of those characters stand for."),
     .schema = "Legend"},
    {WP_ARGUMENT(cells, WP_LIST, "A grid as lists: 0 or false is open, 1 or true blocked."),
     .schema = "Cells"},
    {WP_ARGUMENT(bounds, WP_LIST, "A mesh's extent: the least x and y, then the greatest."),
     .schema = "Bounds"},
    {WP_ARGUMENT(boundary, WP_ANY, "A mesh's extent, as a shape."), .schema = "Obstacle"},
    {WP_ARGUMENT(obstacles, WP_LIST, "The shapes that block."), .schema = "Obstacles"},
    {WP_ARGUMENT(regions, WP_LIST, "Shapes with a terrain. A later one lies over an earlier."),
     .schema = "Regions"},
    {WP_ARGUMENT(under, WP_LIST, "On a grid, the ground that shows again when those are removed."),
     .schema = "Regions"},
    {WP_ARGUMENT(vertices, WP_POINTS, "A ready mesh's vertices."), .takes_height = true},
    {WP_ARGUMENT(polygons, WP_LIST, "Its polygons, as indices of vertices."),
     .schema = "IndexLists"},
    {WP_ARGUMENT(neighbors, WP_LIST,
                 "The polygon across each side, or -1. By default, any that lies against it."),
     .schema = "IndexLists"},
    {WP_ARGUMENT(terrains, WP_LIST, "The terrain of each polygon."), .schema = "TerrainNames"},
    {WP_ARGUMENT(detail, WP_LIST,
                 "On a level, the triangles of each polygon's surface: three points for each."),
     .schema = "Detail"},
    {WP_ARGUMENT(baked_radius, WP_NUMBER,
                 "On a level, the radius that its polygons already leave room for."),
     .most = 1e9},
    {WP_ARGUMENT(triangles, WP_LIST,
                 "In place of polygons: a level's own faces, to bake a mesh from."),
     .schema = "IndexLists"},
    {WP_ARGUMENT(nodes, WP_LIST, "A graph's nodes; null for one that was removed."),
     .schema = "NodesInput"},
    {WP_ARGUMENT(edges, WP_LIST,
                 "Its edges: two nodes' indices, and a cost if that is not the length."),
     .schema = "Edges"},
    {WP_ARGUMENT(directed, WP_FLAG, "Whether each edge leads only from its first node."),
     WP_DEFAULT(false)},
    {WP_ARGUMENT(packed, WP_LIST, "Any map, compressed and in base64, as a large export has it."),
     .schema = "Packed"},
    {WP_ARGUMENT(fork, WP_STRING,
                 "The id of a map to start from. The two share all until they differ.")},
    {WP_ARGUMENT(generate, WP_OBJECT, "A maze, caves or obstacles to make."),
     .schema = "Generation"},
    {0},
};

const wp_field wp_summary_fields[] = {
    {WP_ARGUMENT(wait, WP_FLAG, "Hold the reply while the map's index is being built."),
     WP_DEFAULT(false)},
    {0},
};

const wp_field wp_version_fields[] = {
    {WP_ARGUMENT(min_version, WP_INTEGER, "Wait until the map has reached this version.")},
    {WP_ARGUMENT(timeout_ms, WP_INTEGER, "How long to wait for the map."), .least = 1,
     WP_DEFAULT(60000)},
    {0},
};
