/* Every route, when memory runs out. test_formats.c uploads each format in the same way. */
#include <stdio.h>

#include "harness.h"
#include "routes/routes.h"
#include "shortage.h"

static const char grid[] = "{'rows':['..~.','.#..'],'costs':{'~':3},"
                           "'profiles':{'boat':{'costs':{'.':null}}}}";
static const char linked[] = "{'rows':['..#.','..#.'],'links':[{'from':[1,1],'to':[3,1]}]}";
static const char hexes[] = "{'cells':[[0,0,0,0],[0,1,0,0]],'topology':'hex-odd-r'}";
static const char world[] =
    "{'bounds':[-1,-1,9,9],'costs':{'a':2},'regions':[{'terrain':'a','rect':[5,0,1,3]}],"
    "'obstacles':[{'id':'x','rect':[1,0.5,1,2]},"
    "{'polygon':[[1.5,2],[7,3],[5,12]],'holes':[[[4,4],[6,4],[5,5]]]}]}";
static const char room[] = "{'bounds':[-1,-1,9,9],'obstacles':[{'id':'x','rect':[1,0.5,1,2]}]}";
static const char ready[] = "{'vertices':[[0,0],[2,0],[2,2],[0,2],[4,0],[4,2]],"
                            "'polygons':[[0,1,2,3],[1,4,5,2]]}";
static const char graph[] = "{'nodes':[[0,0],[1,0],[3,1],[0,1]],'edges':[[0,1],[1,2],[0,3],[2,3]]}";
/* A floor, a ramp and a landing. */
static const char loft[] =
    "{'vertices':[[0,0,0],[4,0,0],[4,0,2],[0,0,2],[4,3,6],[0,3,6],[8,3,6],[8,3,8],[0,3,8]],"
    "'polygons':[[0,1,2,3],[3,2,4,5],[5,4,6,7,8]],'baked_radius':0.1,"
    "'links':[{'from':[1,0,1],'to':[7,3,7],'cost':50}]}";

static const char pair[] = "{'agents':[{'from':[0,0],'to':[3,1]},{'from':[3,1],'to':[0,0]}]}";
static const char agents[] = "{'agents':[{'position':[0,0],'path':[[3,0]]},{'position':[3,1]}]}";

#define FAIL_EACH(...)                                                                             \
    do {                                                                                           \
        const shortage trials[] = {__VA_ARGS__};                                                   \
        fail_all(trials, WP_COUNT(trials));                                                        \
    } while (0)

static void fail_all(const shortage *trials, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        fail_each_allocation(trials[i]);
    }
}

/* Each is asked of every map that has such an answer. */
static const struct {
    const char *request;
    const char *body;
    const char *maps[6];
} queries[] = {
    {"GET /m/path?from=0,0&to=3,1&via=0,1", NULL, {grid, linked, hexes, world, graph}},
    {"GET /m/path/stream?from=0,0&to=3,1&every=2", NULL, {grid, room, graph}},
    {"POST /m/batch", "{'queries':[{'from':[0,0],'to':[3,1],'id':[1]}]}", {grid}},
    {"GET /m/matrix?sources=0,0;0,1&targets=3,1;1,0", NULL, {grid, linked, room, graph}},
    {"GET /m/field?targets=3,1&points=0,0", NULL, {linked, hexes, room, graph}},
    {"GET /m/field/stream?targets=3,1&flow=true&every=3", NULL, {linked}},
    {"GET /m/reachable?from=0,0&max_cost=3", NULL, {grid, world, graph}},
    {"GET /m/reachable/stream?from=0,0&every=3", NULL, {linked, room, graph}},
    {"GET /m/locate?point=0,0", NULL, {grid, hexes, world, graph}},
    {"GET /m/nearest?point=1,1&reachable_from=0,0", NULL, {linked, room, graph}},
    {"GET /m/raycast?from=0,1&to=3,1", NULL, {grid, hexes, room}},
    {"GET /m/slide?from=0,0&to=3,1", NULL, {grid, room}},
    {"GET /m/random?seed=1&count=3&around=0,0&within=3&reachable_from=0,0", NULL, {linked, room}},
    {"GET /m/smooth?path=0,0;1,0;2,0;3,1", NULL, {grid, room, ready}},
    {"GET /m/components?points=0,0", NULL, {linked, room, graph}},
    {"GET /m/mesh?format=geojson", NULL, {grid, world}},
    {"GET /m/network?format=geojson", NULL, {grid, room, graph}},
    {"POST /m/plan", pair, {grid, graph}},
    {"POST /m/plan/stream", pair, {grid}},
    {"POST /m/steer", agents, {grid, room}},
    {"POST /m/steer/stream", agents, {grid}},
    {"GET /m/image?width=20&from=0,0&to=3,1&show=network,field", NULL, {linked, graph}},
    {"GET /m/export", NULL, {grid, world, ready, graph, loft}},
    {"GET /m/events", NULL, {grid}},
};

TEST(each_route_of_a_map_fails_cleanly)
{
    static const char prefix[] = "/v1/maps/{id}/";
    WP_ROUTES_EACH (route) {
        bool is_due = strncmp(route->path, prefix, strlen(prefix)) == 0;
        for (size_t i = 0; is_due && i < WP_COUNT(queries); i++) {
            const char *name = strstr(queries[i].request, "/m/") + 3;
            const char *wanted = route->path + strlen(prefix);
            if (strcspn(name, "?") == strlen(wanted) &&
                strncmp(name, wanted, strlen(wanted)) == 0) {
                is_due = false;
                for (const char *const *map = queries[i].maps; *map; map++) {
                    fail_each_allocation((shortage){*map, queries[i].request, queries[i].body});
                }
            }
        }
        REQUIRE(!is_due, "%s is not among the queries", route->path);
    }
}

TEST(uploads_and_deletes_fail_cleanly)
{
    const char *const maps[] = {grid, linked, hexes, world, ready, graph, loft};
    for (size_t i = 0; i < WP_COUNT(maps); i++) {
        fail_each_allocation((shortage){"..\n", "PUT /m", maps[i]});
    }
    FAIL_EACH({grid, "PUT /m", grid}, {grid, "PUT /m?diagonal=always", " .\n.#\n"},
              {grid, "PUT /n?radius=0.2&ttl_s=9", room}, {grid, "DELETE /m"});
}

TEST(packed_maps_fail_cleanly)
{
    FAIL_EACH({grid, "GET /m/export?form=packed"}, {graph, "GET /m/export?form=packed"},
              {grid, "PUT /m", "{'packed':['H4sIAAAAAAACA6tWKsovL1ayilbSU1aKrQUA3lHabA8AAAA=']}"});
}

TEST(generators_fail_cleanly)
{
    FAIL_EACH({grid, "PUT /n", "{'generate':{'algorithm':'maze-dfs','width':13,'braid':0.5}}"},
              {grid, "PUT /n", "{'generate':{'algorithm':'maze-prim','width':13,'mask':'m'}}"},
              {grid, "PUT /n", "{'generate':{'algorithm':'maze-kruskal','width':13}}"},
              {grid, "PUT /n", "{'generate':{'algorithm':'maze-division','width':13}}"},
              {grid, "PUT /n", "{'generate':{'algorithm':'caves','width':13}}"},
              {grid, "PUT /n", "{'generate':{'algorithm':'scatter','width':13}}"},
              {grid, "PUT /n", "{'generate':{'algorithm':'obstacles','count':2}}"});
}

static const char grid_edits[] =
    "{'edits':[{'costs':{'a':2}},{'set':'a','shapes':[[3,0]]},{'add':{'id':'x','circle':[3,1,1]}},"
    "{'add':{'id':'l','from':[0,0],'to':[0,1]}},{'profiles':{'p':{'space':'mesh'}}}]}";
static const char mesh_edits[] = "{'edits':[{'add':{'id':'y','rect':[3,0.5,0.5,1]}},{'remove':'x'},"
                                 "{'add':{'id':'l','from':[0,0],'to':[0,1]}}]}";
static const char graph_edits[] =
    "{'edits':[{'add_node':[3,3]},{'add_edge':[0,4]},{'remove_edge':[0,1]},{'remove_node':3}]}";

TEST(edits_fail_cleanly)
{
    FAIL_EACH({grid, "PATCH /m", grid_edits},
              {grid, "PATCH /m", "{'edits':[{'remove':'x'},{'remove':'l'}]}", .edit = grid_edits},
              {world, "PATCH /m", mesh_edits}, {ready, "PATCH /m", mesh_edits},
              {room, "PATCH /m", mesh_edits,
               .edit = "{'edits':[{'profiles':{'a':{'radius':0.2},'b':{'space':'network'},"
                       "'c':{'space':'grid','raster_size':1}}}]}"},
              {graph, "PATCH /m", graph_edits},
              {loft, "PATCH /m", "{'edits':[{'add':{'id':'a','rect':[1,3,1,1],'heights':[0,2]}}]}"},
              {grid, "POST /m/batch",
               "{'edits':[{'set':'#','shapes':[[3,0]]}],"
               "'queries':[{'from':[0,0],'to':[3,1],'diagonal':'always'}]}"});
}

TEST(forks_fail_cleanly)
{
    FAIL_EACH({grid, "PUT /n", "{'fork':'m','costs':{'~':null}}"},
              {linked, "PUT /n", "{'fork':'m'}", .edit = grid_edits},
              {room, "PUT /n", "{'fork':'m'}", .edit = mesh_edits},
              {graph, "PUT /n", "{'fork':'m'}", .edit = graph_edits});
}

TEST(loading_from_the_store_fails_cleanly)
{
    FAIL_EACH({grid, "GET /m", .edit = grid_edits, .is_restarted = true},
              {room, "GET /m/path?from=0,0&to=3,3", .edit = mesh_edits, .is_restarted = true},
              {graph, "PATCH /m", graph_edits, .is_restarted = true},
              {grid, "PUT /n", "{'fork':'m'}", .is_restarted = true},
              {grid, "GET ", .is_restarted = true}, {grid, "GET "});
}

TEST(indexes_fail_cleanly)
{
    static const char open[] = "{'generate':{'algorithm':'scatter','width':66,'height':66,"
                               "'density':0.002}}";
    FAIL_EACH({grid, "PUT /n", open, .is_indexed = true},
              {open, "GET /m/path?from=0,0&to=65,60&detail=none", .is_indexed = true},
              {open, "GET /m/matrix?sources=0,0;1,5&targets=65,60", .is_indexed = true});
}

TEST(a_batch_that_is_parsed_in_parts_fails_cleanly)
{
    char body[4096];
    snprintf(body, sizeof body,
             "{'defaults':{'from':[0,0],'to':[1,0]},'queries':[{'to':[3,1]},{}]%3000s}", "");
    fail_each_allocation((shortage){grid, "POST /m/batch", body});
}

TEST(grid_options_fail_cleanly)
{
    FAIL_EACH({grid, "GET /m/path?from=0,0&to=3,1&costs={'~':null}&partial=true"},
              {grid, "GET /m/path?from=1,1&to=3,0&size=2&snap=3"},
              {grid, "GET /m/path?from=0,0&targets=[{'terrain':'~'},{'rect':[3,0,1,2]}]"},
              {grid, "GET /m/path/stream?from=0,0&to=3,1&space=mesh"},
              {linked, "POST /m/path",
               "{'from':[0,0],'targets':[[3,0]],'avoid':[[1,0]],'via':[[0,1]],'range':1,"
               "'smooth':true,'zones':[{'point':[0,1],'extra_cost':1}]}"},
              {linked, "GET /m/smooth?path=1,1;3,1"},
              {linked, "GET /m/components?avoid=1,0&format=binary"},
              {linked, "GET /m/field?targets=0,0&format=binary"},
              {grid, "GET /m/image?width=8&format=svg&show=components"});
}

TEST(mesh_and_network_options_fail_cleanly)
{
    FAIL_EACH({world, "GET /m/path?from=0,8&to=8,8&radius=0.2&costs={'a':1}&detail=cells"},
              {room, "GET /m/path?from=0,1&to=3,1&avoid=[{'rect':[1,-0.5,1,2]}]"},
              {room, "GET /m/path?from=0,1&targets=[{'circle':[5,1,1]}]&range=1"},
              {room, "GET /m/path?from=0,1&to=1.5,1&partial=true&algorithm=astar&smooth=true"},
              {room, "GET /m/path?from=0,1&to=3,1&space=grid&raster_size=1"},
              {room, "GET /m/path?from=0,1&to=3,1&space=grid&raster_size=1&radius=0.1"
                     "&avoid=[{'rect':[2,0,0.1,1]},[1,4]]"},
              {room, "GET /m/path?from=0,1&to=5,5&space=grid&raster_size=1"
                     "&avoid=[{'circle':[0,1,2]}]"},
              {room, "GET /m/path?from=0,1&to=3,1&space=network&edge_rule=sparse&smooth=true"},
              {room, "GET /m/network?edge_rule=visible&node_rule=corners,samples&sample_count=3"},
              {graph, "GET /m/path?from=0,0&to=3,1&avoid=[{'circle':[1,0,0.5]}]"},
              {room, "GET /m/image?width=10&format=svg&from=0,0&space=network&show=mesh,field"});
}

TEST(ways_out_and_rounded_paths_fail_cleanly)
{
    static const char field[] = "{'rows':['.....','.....'],'links':[{'from':[0,0],'to':[0,1]}]}";
    static const char yard[] = "{'bounds':[0,0,9,9],'obstacles':[{'rect':[3.0004,0,1,5.0004]}],"
                               "'links':[{'from':[4,7],'to':[8,1],'cost':1}]}";
    FAIL_EACH({field, "GET /m/path?from=2,0&to=0,1&via=0,0&avoid=[{'rect':[1,0,4,2]}]"},
              {room, "GET /m/path?from=2.5,2&to=-0.5,2&avoid=[{'rect':[0.5,-1,9,10]}]"},
              {room, "GET /m/smooth?path=5,5;8,5&avoid=[{'circle':[5,5,1]}]"},
              {loft, "GET /m/path?from=1,0,1&to=7,3,7&avoid=[{'rect':[0,0,1.5,2]}]"},
              {graph, "GET /m/path?from=1,0&to=3,1&avoid=[{'circle':[1,0,0.5]}]"},
              {yard, "GET /m/smooth?path=1,1;3,5;4,7;8,1"});
}

TEST(terrains_as_targets_and_fills_fail_cleanly)
{
    static const char marsh[] =
        "{'bounds':[0,0,9,9],'costs':{'a':1},'regions':[{'terrain':'a','rect':[5,0,1,3]}],"
        "'links':[{'from':[1,1],'to':[8,8]}]}";
    FAIL_EACH({marsh, "GET /m/path?from=0,0&targets=[{'terrain':'a'}]&range=1"},
              {marsh, "GET /m/path?from=0,0&targets=[{'terrain':'a'}]&space=network"},
              {marsh, "GET /m/path?from=0,1&to=7,2&smooth=true&detail=cells&algorithm=astar"},
              {marsh, "GET /m/reachable/stream?from=0,0&order=stack"},
              {marsh, "GET /m/reachable/stream?from=0,0&order=stack&space=network"},
              {linked, "GET /m/reachable/stream?from=0,0&order=stack"},
              {graph, "GET /m/reachable/stream?from=0,0&order=stack"},
              {graph, "GET /m/field/stream?targets=0,0&points=3,1"});
}

TEST(levels_fail_cleanly)
{
    FAIL_EACH({loft, "GET /m/path?from=1,0,1&via=3,1,3&to=7,3,7&range=0.5"},
              {loft, "GET /m/smooth?path=1,0,1;1,3,7;3,3,7"},
              {loft, "GET /m/field?targets=7,3,7&points=1,0,1"},
              {loft, "GET /m/random?seed=1&count=3"}, {loft, "GET /m/mesh?format=obj"});
}

TEST(walkers_fail_cleanly)
{
    FAIL_EACH(
        {grid, "GET /m/path?from=0,0&to=3,1&algorithm=wall-trace"},
        {grid, "GET /m/path?from=0,0&to=3,1&algorithm=random-walk&space=network"},
        {"...\n.#.\n...\n", "GET /m/path/stream?from=0,0&to=2,2&space=mesh&algorithm=gravity"},
        {room, "GET /m/path/stream?from=0,0&to=3,1&algorithm=gravity&max_steps=20"});
}
