#include "formats/upload_fields.h"

#include "formats/registry.h"

const char *const wp_topology_names[] = {
    "square",          "hex-odd-r",        "hex-even-r",      "hex-odd-q",        "hex-even-q",
    "staggered-odd-r", "staggered-even-r", "staggered-odd-q", "staggered-even-q", NULL};

const wp_field wp_upload_fields[] = {
    {WP_UPLOAD(format, WP_CHOICE, "The body's format. By default it is recognised by its content."),
     .choices = wp_format_names},
    {WP_UPLOAD(profiles, WP_OBJECT, "Named sets of movement options, prepared with the map."),
     .schema = "Profiles"},
    {WP_UPLOAD(links, WP_LIST, "Teleports, ladders and jumps."), .schema = "Links"},
    {WP_UPLOAD(origin, WP_POINT, "Where a grid's first corner is, in world units.")},
    {WP_UPLOAD(cell_size, WP_NUMBERS, "A cell's side in world units, or its width and height."),
     .schema = "CellSize"},
    {WP_UPLOAD(
         topology, WP_CHOICE,
         "A grid's cells: squares, or hexes or staggered diamonds with the odd or even rows (r) "
         "or columns (q) shifted."),
     .choices = wp_topology_names},
    {WP_UPLOAD(persist, WP_FLAG, "With false, the map is kept in memory only.")},
    {WP_UPLOAD(ttl_s, WP_NUMBER, "Delete the map once it has been unused for so many seconds."),
     .least = 0.001, .most = 1e9},
    {0},
};

const wp_field wp_native_fields[] = {
    {WP_UPLOAD(rows, WP_LIST, "A grid as strings, a character for each cell's terrain."),
     .schema = "Rows"},
    {WP_UPLOAD(legend, WP_OBJECT, "The terrains that some of those characters stand for."),
     .schema = "Legend"},
    {WP_UPLOAD(cells, WP_LIST, "A grid as lists: 0 or false is open, 1 or true blocked."),
     .schema = "Cells"},
    {WP_UPLOAD(bounds, WP_LIST, "A mesh's extent: the least x and y, then the greatest."),
     .schema = "Bounds"},
    {WP_UPLOAD(boundary, WP_ANY, "A mesh's extent, as a shape."), .schema = "Obstacle"},
    {WP_UPLOAD(obstacles, WP_LIST, "The shapes that block."), .schema = "Obstacles"},
    {WP_UPLOAD(regions, WP_LIST, "Shapes with a terrain. A later one lies over an earlier."),
     .schema = "Regions"},
    {WP_UPLOAD(under, WP_LIST, "On a grid, the ground that shows again when those are removed."),
     .schema = "Regions"},
    {WP_UPLOAD(vertices, WP_POINTS, "A ready mesh's vertices."), .takes_height = true},
    {WP_UPLOAD(polygons, WP_LIST, "Its polygons, as indices of vertices."), .schema = "IndexLists"},
    {WP_UPLOAD(neighbors, WP_LIST,
               "The polygon across each side, or -1. By default, any that lies against it."),
     .schema = "IndexLists"},
    {WP_UPLOAD(terrains, WP_LIST, "The terrain of each polygon."), .schema = "TerrainNames"},
    {WP_UPLOAD(detail, WP_LIST,
               "On a level, the triangles of each polygon's surface: three points for each."),
     .schema = "Detail"},
    {WP_UPLOAD(baked_radius, WP_NUMBER,
               "On a level, the radius that its polygons already leave room for."),
     .most = 1e9},
    {WP_UPLOAD(triangles, WP_LIST,
               "In place of polygons: a level's own faces, to bake a mesh from."),
     .schema = "IndexLists"},
    {WP_UPLOAD(nodes, WP_LIST, "A graph's nodes; null for one that was removed."),
     .schema = "NodesInput"},
    {WP_UPLOAD(edges, WP_LIST,
               "Its edges: two nodes' indices, and a cost if that is not the length."),
     .schema = "Edges"},
    {WP_UPLOAD(directed, WP_FLAG, "Whether each edge leads only from its first node."),
     WP_DEFAULT(false)},
    {WP_UPLOAD(packed, WP_LIST, "Any map, compressed and in base64, as a large export has it."),
     .schema = "Packed"},
    {WP_UPLOAD(fork, WP_STRING,
               "The id of a map to start from. The two share all until they differ.")},
    {WP_UPLOAD(generate, WP_OBJECT, "A maze, caves or obstacles to make."), .schema = "Generation"},
    {0},
};
