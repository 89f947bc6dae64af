// Made from openapi.json by `./dev client-types`. Do not edit.

/** The routes that a batch may hold. */
export interface Queries {
  /** Find a path. */
  path: { fields: PathFields; reply: Path };
  /** Find the cost from each source to each target. */
  matrix: { fields: MatrixFields; reply: Matrix };
  /** Find the cost to the nearest target, from every cell or from some points. */
  field: { fields: FieldFields; reply: Field };
  /** List all that can be reached from a point. */
  reachable: { fields: ReachableFields; reply: Reachable };
  /** Say what is at a point. */
  locate: { fields: LocateFields; reply: Location };
  /** Find the nearest walkable point, or node. */
  nearest: { fields: NearestFields; reply: Nearest };
  /** Follow a straight line to the first wall. */
  raycast: { fields: RaycastFields; reply: Raycast };
  /** Make a move that slides along walls. */
  slide: { fields: SlideFields; reply: Slide };
  /** Draw walkable points at random. */
  random: { fields: RandomFields; reply: Random };
  /** Check a path, and shorten it. */
  smooth: { fields: SmoothFields; reply: Smooth };
  /** List the connected areas. */
  components: { fields: ComponentsFields; reply: Components };
  /** Get the navigation mesh. */
  mesh: { fields: MeshFields; reply: Mesh };
  /** Get the path network. */
  network: { fields: NetworkFields; reply: Network };
  /** Find paths for many agents that never collide. */
  plan: { fields: PlanFields; reply: Plan };
  /** Move agents that avoid walls and each other. */
  steer: { fields: SteerFields; reply: Steer };
}

/** Those that can also run step by step. */
export interface Streams {
  /** Find a path step by step, as server-sent events. */
  path: { fields: StreamPathFields; event: PathEvent };
  /** Watch a field spread, as server-sent events. */
  field: { fields: StreamFieldFields; event: FieldEvent };
  /** Watch a flood fill, as server-sent events. */
  reachable: { fields: StreamReachableFields; event: ReachableEvent };
  /** Watch a plan being found and improved, as server-sent events. */
  plan: { fields: StreamPlanFields; event: PlanEvent };
  /** Watch agents move, as server-sent events. */
  steer: { fields: StreamSteerFields; event: SteerEvent };
  /** Hear of each new version, as server-sent events. */
  watch_map: { fields: WatchMapFields; event: MapEvent };
}

export type Batch = {
  added_nodes?: number[];
  results: ({
    /** The query's, if it had one. */
    id?: unknown;
  } & (
    | Path
    | Matrix
    | Field
    | Reachable
    | Location
    | Nearest
    | Raycast
    | Slide
    | Random
    | Smooth
    | Components
    | Mesh
    | Network
    | Plan
    | Steer
    | {
        error: Problem;
      }
  ))[];
  version: Version;
};

export type BatchFields = {
  /** The queries, each with the fields of its route. */
  queries: readonly BatchQuery[];
  /** Changes to make first, all or none, as in PATCH. */
  edits?: readonly Edit[];
  /** What the edits are measured in. */
  units?: "cells" | "world";
  /** Fields for each query that has a use for them and lacks its own. */
  defaults?: BatchQuery;
  /** Wait until the map has reached this version. */
  min_version?: number;
  /** How long the whole batch may take. @default 60000 */
  timeout_ms?: number;
};

export type BatchQuery = Movement & {
  /** The name of the route that answers this query; path by default. */
  op?: string;
  /** Echoed in the query's result. */
  id?: unknown;
  /** The point where the path starts. */
  from?: PointInput;
  /** The point where the path ends, unless it has targets. */
  to?: PointInput;
  /** Shapes or terrains. The path ends at the cheapest to reach. */
  targets?: readonly (
    | Place
    | {
        terrain: string;
      }
  )[];
  /** Points to pass on the way, in order. */
  via?: readonly PointInput[];
  /** Stop within this straight distance of a target, which may then be blocked. @default 0 */
  range?: number;
  /** Get at least the range away from every target instead. @default false */
  flee?: boolean;
  /** The search. auto is the fastest that is optimal; a stream's default is astar, or polyanya on a mesh. @default "auto" */
  algorithm?:
    | "auto"
    | "astar"
    | "dijkstra"
    | "bfs"
    | "best-first"
    | "jps"
    | "polyanya"
    | "direct"
    | "wall-trace"
    | "random-trace"
    | "random-walk"
    | "biased-walk"
    | "gravity";
  /** The estimate of the cost to come. By default, the tightest that never overestimates. */
  heuristic?: "octile" | "euclidean" | "manhattan" | "chebyshev" | "zero";
  /** A node's priority is its cost plus this times its estimate. @default 1 */
  weight?: number;
  /** Which points the path lists: its turns, every cell, or none. @default "turns" */
  detail?: "turns" | "cells" | "none";
  /** Move a blocked or outside end to the nearest walkable point within this distance. By default the radius, and on a graph any distance. */
  snap?: number;
  /** Failing the goal, give the way to the reached point nearest to it. @default false */
  partial?: boolean;
  /** Cut out every waypoint that a clear line can skip at no more cost. @default false */
  smooth?: boolean;
  /** Give up on paths that cost more than this. */
  max_cost?: number;
  /** Give up after expanding this many nodes. */
  max_expansions?: number;
  /** A walker gives up after this many steps: by default 10,000, or 100 for random-walk on a network. */
  max_steps?: number;
  /** The chance that biased-walk goes on when no step gets nearer. @default 0.9 */
  escape?: number;
  /** How strongly the goal pulls the gravity walker. @default 10 */
  attraction?: number;
  /** How strongly an obstacle pushes it, inside its bounding circle. @default 100 */
  rejection?: number;
  /** The exponent by which that push falls off: the smaller, the sooner. @default 0.1 */
  tilt?: number;
  /** The length of the gravity walker's step. @default 1 */
  step?: number;
  /** One of the map's named sets of movement options. With none, "default" applies if the map has it. */
  profile?: string;
  /** Wait until the map has reached this version. */
  min_version?: number;
  /** How long the query may take. @default 5000 */
  timeout_ms?: number;
  /** The point that each row is from. */
  sources?: readonly PointInput[];
  /** Answer for just these points, each with where to go next. */
  points?: readonly PointInput[];
  /** Answer for just the cells in this rect: x, y, width and height. */
  window?: readonly number[];
  /** Also give each cell's step towards the targets. @default false */
  flow?: boolean;
  /** The reply's format: binary is little-endian float32, by rows. @default "json" */
  format?: "json" | "binary";
  /** The point to ask about. */
  point?: PointInput;
  /** Look no further than this. */
  max_distance?: number;
  /** Take only what is connected to this point. */
  reachable_from?: PointInput;
  /** How many points. @default 1 */
  count?: number;
  /** The centre of a disc to keep to. */
  around?: PointInput;
  /** The radius of that disc. */
  within?: number;
  /** The path to check and shorten. */
  path?: readonly PointInput[];
  /** Where each agent starts, and where it is to end. */
  agents?: readonly {
    from: PointInput;
    to: PointInput;
  }[];
  /** How long to go on improving the first plan, within timeout_ms. @default 0 */
  improve_ms?: number;
  /** How many seconds a step lasts. @default 0.1 */
  dt?: number;
  /** How many steps to take. @default 1 */
  steps?: number;
  /** How many seconds ahead agents look for collisions. @default 1 */
  horizon?: number;
};

export type Bounds = [number, number, number, number];

export type CellSize = number | readonly number[];

/** Stable: programs may branch on it. */
export type Code =
  | "malformed"
  | "invalid"
  | "unknown_field"
  | "unsupported"
  | "unauthorized"
  | "forbidden"
  | "map_not_found"
  | "not_found"
  | "method_not_allowed"
  | "request_timeout"
  | "version_conflict"
  | "too_large"
  | "invalid_map"
  | "ambiguous_map"
  | "overloaded"
  | "deadline"
  | "store_unavailable"
  | "out_of_space";

export type Components = {
  count: number;
  sizes: number[];
  labels?: number[];
  bounds?: Extent;
  up?: Up;
  version: Version;
};

export type ComponentsFields = Movement & {
  /** Points to give the components of. */
  points?: readonly PointInput[];
  /** The reply's format: binary is each cell's label as little-endian int32, by rows. @default "json" */
  format?: "json" | "binary";
  /** One of the map's named sets of movement options. With none, "default" applies if the map has it. */
  profile?: string;
  /** Wait until the map has reached this version. */
  min_version?: number;
  /** How long the query may take. @default 5000 */
  timeout_ms?: number;
};

export type Costs = Record<string, number | null>;

export type DeletedEvent = {
  version: Version;
};

export type Edge = [number, number] | [number, number, number];

export type Edit = {
  /** A terrain to paint on a grid. */
  set?: Terrain;
  /** Where to paint it. */
  shapes?: readonly Place[];
  /** An obstacle, a region or a link. It replaces any with its id. */
  add?: Feature;
  /** What this edit is measured in. */
  units?: "cells" | "world";
  /** The id of one to take out. */
  remove?: string;
  /** Prices to merge over the map's. */
  costs?: Costs;
  /** Profiles to set, or with null to remove. */
  profiles?: ProfileEdits;
  /** A node for a graph. It gets the next index. */
  add_node?: PointInput;
  /** A node to take out with its edges. No index shifts. */
  remove_node?: number;
  /** An edge, in place of any between those nodes. */
  add_edge?: readonly number[];
  /** The two nodes of an edge to take out. */
  remove_edge?: readonly number[];
};

export type EditMapFields = {
  /** The changes, in order: all are made, or none. */
  edits: readonly Edit[];
  /** What the edits are measured in. */
  units?: "cells" | "world";
  /** Hold the reply while the map's index is being built. @default false */
  wait?: boolean;
};

export type ExportMapFields = {
  /** By default the full form, or a smaller one if an upload could not take that. @default "auto" */
  form?: "auto" | "full" | "packed";
  /** Wait until the map has reached this version. */
  min_version?: number;
  /** How long to wait for the map. @default 60000 */
  timeout_ms?: number;
};

/** The map's least coordinates, then its greatest. A query on a 3D level gives them if a point is on no floor. */
export type Extent =
  | [number, number, number, number]
  | [number, number, number, number, number]
  | [number, number, number, number, number, number];

export type Failed = {
  event: "failure";
  id: number;
  data: Problem;
};

export type Feature = Shape | Link;

export type Field = FieldByRows | FieldAtPoints;

export type FieldAtPoints = {
  /** -1 where blocked, null where unreachable. */
  distances: (number | null)[];
  next: (Point | null)[];
  optimal: boolean;
  bounds?: Extent;
  up?: Up;
  version: Version;
};

export type FieldByRows = {
  width: number;
  height: number;
  /** The centre of the first cell. */
  first: Point;
  /** -1 where blocked, null where unreachable. */
  distances: (number | null)[][];
  flow?: (Point | null)[][];
  optimal: boolean;
  version: Version;
};

/** `start`, any number of `progress` (ProgressEvent), and then `result` (Field) or `failure`. */
export type FieldEvent =
  | Started
  | Progressed
  | {
      event: "result";
      id: number;
      data: Field;
    }
  | Failed;

export type FieldFields = Movement & {
  /** The shapes or terrains that distances are to. */
  targets: readonly (
    | Place
    | {
        terrain: string;
      }
  )[];
  /** What is further than this counts as unreachable. */
  max_cost?: number;
  /** Answer for just these points, each with where to go next. */
  points?: readonly PointInput[];
  /** Answer for just the cells in this rect: x, y, width and height. */
  window?: readonly number[];
  /** Also give each cell's step towards the targets. @default false */
  flow?: boolean;
  /** The reply's format: binary is little-endian float32, by rows. @default "json" */
  format?: "json" | "binary";
  /** One of the map's named sets of movement options. With none, "default" applies if the map has it. */
  profile?: string;
  /** Wait until the map has reached this version. */
  min_version?: number;
  /** How long the query may take. @default 5000 */
  timeout_ms?: number;
};

export type Generation = {
  /** What to make, such as maze-dfs, caves or obstacles. */
  algorithm:
    "maze-dfs" | "maze-kruskal" | "maze-prim" | "maze-division" | "caves" | "scatter" | "obstacles";
  /** By default 41 cells, the mask's, or 1,000 units for obstacles. */
  width?: number;
  /** Likewise. Given one of the two, the other keeps the proportions. */
  height?: number;
  /** The same seed gives the same map on every machine. @default 0 */
  seed?: number;
  /** The chance that a maze's dead end is opened into a loop. @default 0 */
  braid?: number;
  /** The id of a grid map, to whose open cells a maze is confined. */
  mask?: string;
  /** The chance that a cell starts as a wall: by default 0.45 for caves, 0.25 for scatter. */
  density?: number;
  /** How many obstacles. @default 24 */
  count?: number;
};

export type GetMapFields = {
  /** Hold the reply while the map's index is being built. @default false */
  wait?: boolean;
  /** Wait until the map has reached this version. */
  min_version?: number;
  /** How long to wait for the map. @default 60000 */
  timeout_ms?: number;
};

export type Health = {
  status: "ok";
};

export type ImageFields = Movement & {
  /** The picture's format. @default "png" */
  format?: "png" | "svg";
  /** What to draw on the map. */
  show?: readonly ("mesh" | "network" | "components" | "field")[] | string;
  /** In pixels. By default the longer side is about 1,000. */
  width?: number;
  /** Draw just this rect: x, y, width and height. */
  window?: readonly number[];
  /** The point where the path starts or, with no goal, the field. */
  from?: PointInput;
  /** The point where the path ends, unless it has targets. */
  to?: PointInput;
  /** Shapes or terrains. The path ends at the cheapest to reach. */
  targets?: readonly (
    | Place
    | {
        terrain: string;
      }
  )[];
  /** Points to pass on the way, in order. */
  via?: readonly PointInput[];
  /** Stop within this straight distance of a target, which may then be blocked. @default 0 */
  range?: number;
  /** Get at least the range away from every target instead. @default false */
  flee?: boolean;
  /** The search. auto is the fastest that is optimal; a stream's default is astar, or polyanya on a mesh. @default "auto" */
  algorithm?:
    | "auto"
    | "astar"
    | "dijkstra"
    | "bfs"
    | "best-first"
    | "jps"
    | "polyanya"
    | "direct"
    | "wall-trace"
    | "random-trace"
    | "random-walk"
    | "biased-walk"
    | "gravity";
  /** The estimate of the cost to come. By default, the tightest that never overestimates. */
  heuristic?: "octile" | "euclidean" | "manhattan" | "chebyshev" | "zero";
  /** A node's priority is its cost plus this times its estimate. @default 1 */
  weight?: number;
  /** Which points the path lists: its turns, every cell, or none. @default "turns" */
  detail?: "turns" | "cells" | "none";
  /** Move a blocked or outside end to the nearest walkable point within this distance. By default the radius, and on a graph any distance. */
  snap?: number;
  /** Failing the goal, give the way to the reached point nearest to it. @default false */
  partial?: boolean;
  /** Cut out every waypoint that a clear line can skip at no more cost. @default false */
  smooth?: boolean;
  /** Give up on paths that cost more than this. */
  max_cost?: number;
  /** Give up after expanding this many nodes. */
  max_expansions?: number;
  /** A walker gives up after this many steps: by default 10,000, or 100 for random-walk on a network. */
  max_steps?: number;
  /** The chance that biased-walk goes on when no step gets nearer. @default 0.9 */
  escape?: number;
  /** How strongly the goal pulls the gravity walker. @default 10 */
  attraction?: number;
  /** How strongly an obstacle pushes it, inside its bounding circle. @default 100 */
  rejection?: number;
  /** The exponent by which that push falls off: the smaller, the sooner. @default 0.1 */
  tilt?: number;
  /** The length of the gravity walker's step. @default 1 */
  step?: number;
  /** One of the map's named sets of movement options. With none, "default" applies if the map has it. */
  profile?: string;
  /** Wait until the map has reached this version. */
  min_version?: number;
  /** How long the query may take. @default 5000 */
  timeout_ms?: number;
};

export type Legend = Record<string, string>;

export type Limits = {
  /** The limit on a request's body. */
  max_body_bytes: number;
  /** The limit on all that one upload unpacks to. */
  max_unpacked_bytes: number;
  /** The limit on the memory to read one body's JSON. */
  max_json_bytes: number;
  /** The limit on a reply, or one event of a stream. */
  max_reply_bytes: number;
  /** The limit on a grid's cells. */
  max_grid_cells: number;
  /** The limit on a grid's width or height. */
  max_grid_side: number;
  /** The limit on a mesh's vertices, or a graph's nodes. */
  max_mesh_vertices: number;
  /** The limit on the cells of work that a bake may take. */
  max_level_voxels: number;
  /** The limit on a network's edges. */
  max_network_edges: number;
  /** The limit on random points, and sample_count. */
  max_random_points: number;
  /** The limit on the sources of a matrix times its targets. */
  max_matrix_pairs: number;
  /** The limit on a picture's pixels. */
  max_image_pixels: number;
  /** The limit on each of targets, via, avoid, zones and path. */
  max_query_shapes: number;
  /** The limit on the agents of a plan, or of a crowd to steer. */
  max_agents: number;
  /** The limit on a map's profiles. */
  max_profiles: number;
  /** The limit on the queries of a batch. */
  max_batch_queries: number;
  /** The limit on the edits of a request. */
  max_edits: number;
  /** The limit on timeout_ms and interval_ms. */
  max_timeout_ms: number;
  /** The limit on streams open at once; a map may have half. */
  max_streams: number;
};

export type Link = {
  id?: string;
  from: PointInput;
  to: PointInput;
  /** By default its length, times its terrain's price. */
  cost?: number;
  /** @default false */
  directed?: boolean;
  terrain?: string;
  units?: Units;
};

export type ListMapsFields = {
  /** The previous page's "next". */
  after?: string;
  /** The most maps on a page. @default 1000 */
  limit?: number;
};

export type LocateFields = Movement & {
  /** The point to ask about. */
  point: PointInput;
  /** One of the map's named sets of movement options. With none, "default" applies if the map has it. */
  profile?: string;
  /** Wait until the map has reached this version. */
  min_version?: number;
  /** How long the query may take. @default 5000 */
  timeout_ms?: number;
};

export type Location = {
  walkable: boolean;
  component: number;
  polygon?: number;
  node?: number;
  terrain: string | null;
  clearance: number | null;
  bounds?: Extent;
  up?: Up;
  /** Of the floor, on a 3D level. */
  height?: number;
  version: Version;
};

/** `version` (VersionEvent) at once and for each change, and then `deleted` (DeletedEvent) or `failure`. */
export type MapEvent =
  | {
      event: "version";
      id: number;
      data: VersionEvent;
    }
  | {
      event: "deleted";
      id: number;
      data: DeletedEvent;
    }
  | Failed;

export type MapId = string;

export type MapList = {
  maps: Summary[];
  /** For `after`; null on the last page. */
  next: string | null;
};

export type Matrix = {
  costs: (number | null)[][];
  optimal: boolean;
  bounds?: Extent;
  up?: Up;
  version: Version;
};

export type MatrixFields = Movement & {
  /** The point that each row is from. */
  sources: readonly PointInput[];
  /** The point that each column is to. */
  targets: readonly PointInput[];
  /** Move a blocked or outside point, as a path's end is moved. */
  snap?: number;
  /** Give up on paths that cost more than this. */
  max_cost?: number;
  /** One of the map's named sets of movement options. With none, "default" applies if the map has it. */
  profile?: string;
  /** Wait until the map has reached this version. */
  min_version?: number;
  /** How long the query may take. @default 5000 */
  timeout_ms?: number;
};

export type Mesh = MeshLists | MeshFeatures;

/** With format=geojson. */
export type MeshFeatures = {
  type: "FeatureCollection";
  features: Record<string, unknown>[];
  area: number;
  version: Version;
};

export type MeshFields = Movement & {
  /** The reply's format. @default "json" */
  format?: "json" | "geojson" | "obj";
  /** One of the map's named sets of movement options. With none, "default" applies if the map has it. */
  profile?: string;
  /** Wait until the map has reached this version. */
  min_version?: number;
  /** How long the query may take. @default 5000 */
  timeout_ms?: number;
};

export type MeshLists = {
  vertices: Point[];
  polygons: number[][];
  neighbors: number[][];
  terrains?: string[];
  area: number;
  up?: Up;
  detail?: PointInput[][];
  version: Version;
};

export type Movement = {
  /** What to search the map as. By default, its own kind. */
  space?: "grid" | "mesh" | "network";
  /** What points and lengths are measured in. @default "cells" */
  units?: "cells" | "world";
  /** When a diagonal step is allowed: never; if both cells beside it are open; if one is; or always. @default "no-corners" */
  diagonal?: "never" | "no-corners" | "one-corner" | "always";
  /** What a diagonal step costs on ground of price 1. @default 1.4142135623730951 */
  diagonal_cost?: number;
  /** Each terrain's price for a unit of length, or null for blocked. A query's are merged over the map's. */
  costs?: Costs;
  /** The agent covers this many cells a side. Its point is the top left one. @default 1 */
  size?: number;
  /** Shapes that block for this query alone. */
  avoid?: readonly Place[];
  /** Shapes whose cells cost extra to enter, or stop a path that enters them. */
  zones?: readonly Shape[];
  /** No point of a path is nearer than this to an obstacle or the map's edge. A ready level has its own. @default 0 */
  radius?: number;
  /** The side of a cell, when a mesh map is searched as a grid. By default, a 256th of the map's longer side. */
  raster_size?: number;
  /** Where a network over a mesh has its nodes. */
  node_rule?: readonly ("portals" | "centers" | "corners" | "samples")[] | string;
  /** Which nodes it joins: those of one polygon; all in clear line; or few of those. @default "hull" */
  edge_rule?: "hull" | "visible" | "sparse";
  /** How many nodes the samples rule places. @default 100 */
  sample_count?: number;
  /** The same seed gives the same samples, random points or walk. */
  seed?: number;
};

export type NativeMap = Movement & {
  /** A grid as strings, a character for each cell's terrain. */
  rows?: readonly string[];
  /** The terrains that some of those characters stand for. */
  legend?: Legend;
  /** A grid as lists: 0 or false is open, 1 or true blocked. */
  cells?: readonly (readonly Terrain[])[];
  /** A mesh's extent: the least x and y, then the greatest. */
  bounds?: readonly number[];
  /** A mesh's extent, as a shape. */
  boundary?: Obstacle;
  /** The shapes that block. */
  obstacles?: readonly Obstacle[];
  /** Shapes with a terrain. A later one lies over an earlier. */
  regions?: readonly Shape[];
  /** On a grid, the ground that shows again when those are removed. */
  under?: readonly Shape[];
  /** A ready mesh's vertices. */
  vertices?: readonly PointInput[];
  /** Its polygons, as indices of vertices. */
  polygons?: readonly (readonly number[])[];
  /** The polygon across each side, or -1. By default, any that lies against it. */
  neighbors?: readonly (readonly number[])[];
  /** The terrain of each polygon. */
  terrains?: readonly string[];
  /** On a level, the triangles of each polygon's surface: three points for each. */
  detail?: readonly (readonly PointInput[])[];
  /** On a level, the radius that its polygons already leave room for. */
  baked_radius?: number;
  /** In place of polygons: a level's own faces, to bake a mesh from. */
  triangles?: readonly (readonly number[])[];
  /** A graph's nodes; null for one that was removed. */
  nodes?: readonly (PointInput | null)[];
  /** Its edges: two nodes' indices, and a cost if that is not the length. */
  edges?: readonly (readonly number[])[];
  /** Whether each edge leads only from its first node. @default false */
  directed?: boolean;
  /** Any map, compressed and in base64, as a large export has it. */
  packed?: readonly string[];
  /** The id of a map to start from. The two share all until they differ. */
  fork?: string;
  /** A maze, caves or obstacles to make. */
  generate?: Generation;
  /** The body's format. By default it is recognised by its content. */
  format?:
    | "png"
    | "pnm"
    | "geojson"
    | "tiled"
    | "ldtk"
    | "native"
    | "movingai"
    | "polyanya"
    | "obj"
    | "detour"
    | "ros"
    | "csv"
    | "text";
  /** Named sets of movement options, prepared with the map. */
  profiles?: Profiles;
  /** Teleports, ladders and jumps. */
  links?: readonly Link[];
  /** Where a grid's first corner is, in world units. */
  origin?: PointInput;
  /** A cell's side in world units, or its width and height. */
  cell_size?: CellSize;
  /** A grid's cells: squares, or hexes or staggered diamonds with the odd or even rows (r) or columns (q) shifted. */
  topology?:
    | "square"
    | "hex-odd-r"
    | "hex-even-r"
    | "hex-odd-q"
    | "hex-even-q"
    | "staggered-odd-r"
    | "staggered-even-r"
    | "staggered-odd-q"
    | "staggered-even-q";
  /** With false, the map is kept in memory only. */
  persist?: boolean;
  /** Delete the map once it has been unused for so many seconds. */
  ttl_s?: number;
  /** The axis of a 3D level that points up. @default "y" */
  up?: "y" | "z";
  /** The headroom that a level's agent needs, and how far from a floor a point may be. By default 2, or a Detour mesh's own. */
  agent_height?: number;
  /** The highest step that it can take. By default, 0.45 of its height. */
  max_climb?: number;
  /** The steepest ground that it can walk on, in degrees. @default 45 */
  max_slope?: number;
  /** The finest detail of a level's ground: a narrower crack is bridged, and a narrower island dropped. By default, a tenth of the agent's height. */
  voxel_size?: number;
};

export type Nearest = {
  point: Point | null;
  distance: number | null;
  node?: number | null;
  bounds?: Extent;
  up?: Up;
  version: Version;
};

export type NearestFields = Movement & {
  /** The point to ask about. */
  point: PointInput;
  /** Look no further than this. */
  max_distance?: number;
  /** Take only what is connected to this point. */
  reachable_from?: PointInput;
  /** One of the map's named sets of movement options. With none, "default" applies if the map has it. */
  profile?: string;
  /** Wait until the map has reached this version. */
  min_version?: number;
  /** How long the query may take. @default 5000 */
  timeout_ms?: number;
};

export type Network = NetworkLists | NetworkFeatures;

/** With format=geojson. */
export type NetworkFeatures = {
  type: "FeatureCollection";
  features: Record<string, unknown>[];
  component_count: number;
  version: Version;
};

export type NetworkFields = Movement & {
  /** The reply's format. @default "json" */
  format?: "json" | "geojson";
  /** One of the map's named sets of movement options. With none, "default" applies if the map has it. */
  profile?: string;
  /** Wait until the map has reached this version. */
  min_version?: number;
  /** How long the query may take. @default 5000 */
  timeout_ms?: number;
};

export type NetworkLists = {
  nodes: (Point | null)[];
  edges: Edge[];
  directed: boolean;
  component_count: number;
  version: Version;
};

export type Obstacle = Place | readonly PointInput[];

export type OpenApi = Record<string, unknown>;

export type Path = {
  status: "found" | "partial" | "none";
  reason?:
    | "unreachable"
    | "start_blocked"
    | "goal_blocked"
    | "start_outside"
    | "goal_outside"
    | "max_cost"
    | "max_expansions"
    | "timeout"
    | "gave_up";
  path?: Point[];
  length: number | null;
  cost: number | null;
  snapped?: ("from" | "via" | "to")[];
  /** The index of the one reached. */
  target?: number | null;
  links?: {
    id: string | null;
    path_index: number;
  }[];
  /** The method guarantees the least cost. */
  optimal: boolean;
  /** The one that ran. */
  algorithm: string;
  expanded: number;
  bounds?: Extent;
  up?: Up;
  version: Version;
} & (
  | {
      status: "found";
      length: number;
      cost: number;
    }
  | {
      reason:
        | "unreachable"
        | "start_blocked"
        | "goal_blocked"
        | "start_outside"
        | "goal_outside"
        | "max_cost"
        | "max_expansions"
        | "timeout"
        | "gave_up";
      status: "partial";
      length: number;
      cost: number;
    }
  | {
      reason:
        | "unreachable"
        | "start_blocked"
        | "goal_blocked"
        | "start_outside"
        | "goal_outside"
        | "max_cost"
        | "max_expansions"
        | "timeout"
        | "gave_up";
      status: "none";
      length: null;
      cost: null;
    }
);

/** `start`, any number of `progress` (ProgressEvent), and then `result` (Path) or `failure`. */
export type PathEvent =
  | Started
  | Progressed
  | {
      event: "result";
      id: number;
      data: Path;
    }
  | Failed;

export type PathFields = Movement & {
  /** The point where the path starts. */
  from: PointInput;
  /** The point where the path ends, unless it has targets. */
  to?: PointInput;
  /** Shapes or terrains. The path ends at the cheapest to reach. */
  targets?: readonly (
    | Place
    | {
        terrain: string;
      }
  )[];
  /** Points to pass on the way, in order. */
  via?: readonly PointInput[];
  /** Stop within this straight distance of a target, which may then be blocked. @default 0 */
  range?: number;
  /** Get at least the range away from every target instead. @default false */
  flee?: boolean;
  /** The search. auto is the fastest that is optimal; a stream's default is astar, or polyanya on a mesh. @default "auto" */
  algorithm?:
    | "auto"
    | "astar"
    | "dijkstra"
    | "bfs"
    | "best-first"
    | "jps"
    | "polyanya"
    | "direct"
    | "wall-trace"
    | "random-trace"
    | "random-walk"
    | "biased-walk"
    | "gravity";
  /** The estimate of the cost to come. By default, the tightest that never overestimates. */
  heuristic?: "octile" | "euclidean" | "manhattan" | "chebyshev" | "zero";
  /** A node's priority is its cost plus this times its estimate. @default 1 */
  weight?: number;
  /** Which points the path lists: its turns, every cell, or none. @default "turns" */
  detail?: "turns" | "cells" | "none";
  /** Move a blocked or outside end to the nearest walkable point within this distance. By default the radius, and on a graph any distance. */
  snap?: number;
  /** Failing the goal, give the way to the reached point nearest to it. @default false */
  partial?: boolean;
  /** Cut out every waypoint that a clear line can skip at no more cost. @default false */
  smooth?: boolean;
  /** Give up on paths that cost more than this. */
  max_cost?: number;
  /** Give up after expanding this many nodes. */
  max_expansions?: number;
  /** A walker gives up after this many steps: by default 10,000, or 100 for random-walk on a network. */
  max_steps?: number;
  /** The chance that biased-walk goes on when no step gets nearer. @default 0.9 */
  escape?: number;
  /** How strongly the goal pulls the gravity walker. @default 10 */
  attraction?: number;
  /** How strongly an obstacle pushes it, inside its bounding circle. @default 100 */
  rejection?: number;
  /** The exponent by which that push falls off: the smaller, the sooner. @default 0.1 */
  tilt?: number;
  /** The length of the gravity walker's step. @default 1 */
  step?: number;
  /** One of the map's named sets of movement options. With none, "default" applies if the map has it. */
  profile?: string;
  /** Wait until the map has reached this version. */
  min_version?: number;
  /** How long the query may take. @default 5000 */
  timeout_ms?: number;
};

export type Place = Shape | readonly number[];

export type Plan = {
  status: "found" | "none";
  reason?:
    "unreachable" | "start_blocked" | "goal_blocked" | "start_outside" | "goal_outside" | "timeout";
  /** The one that the reason is about, if it is about one. */
  agent?: number;
  /** For each agent, a point a tick. It stays at the last. */
  paths: Point[][];
  /** The tick at which the last agent arrives. */
  makespan: number | null;
  /** The sum of the ticks at which agents arrive for good. */
  sum_of_costs: number | null;
  /** That sum if each agent were alone. */
  lower_bound: number | null;
  expanded: number;
  version: Version;
} & (
  | {
      status: "found";
      makespan: number;
      sum_of_costs: number;
    }
  | {
      reason:
        | "unreachable"
        | "start_blocked"
        | "goal_blocked"
        | "start_outside"
        | "goal_outside"
        | "timeout";
      status: "none";
    }
);

/** `start`, any number of `progress` (PlanProgress), and then `result` (Plan) or `failure`. */
export type PlanEvent =
  | Started
  | {
      event: "progress";
      id: number;
      data: PlanProgress;
    }
  | {
      event: "result";
      id: number;
      data: Plan;
    }
  | Failed;

export type PlanFields = Movement & {
  /** Where each agent starts, and where it is to end. */
  agents: readonly {
    from: PointInput;
    to: PointInput;
  }[];
  /** How long to go on improving the first plan, within timeout_ms. @default 0 */
  improve_ms?: number;
  /** Move a blocked or outside point, as a path's end is moved. */
  snap?: number;
  /** One of the map's named sets of movement options. With none, "default" applies if the map has it. */
  profile?: string;
  /** Wait until the map has reached this version. */
  min_version?: number;
  /** How long the query may take. @default 5000 */
  timeout_ms?: number;
};

export type PlanProgress = {
  expanded: number;
  /** Until there is a plan: where the search has the agents. */
  positions?: Point[];
  makespan: number | null;
  sum_of_costs: number | null;
  lower_bound: number | null;
};

/** Two coordinates, or on a 3D level three. */
export type Point = [number, number] | [number, number, number];

export type PointInput =
  | readonly number[]
  | {
      x: number;
      y: number;
      z?: number;
    };

export type Problem = {
  status: number;
  code: Code;
  title: string;
  detail: string;
  field?: string;
  line?: number;
  /** Of an ambiguous map: values for the option in `field`. */
  choices?: string[];
  /** The request's edits were applied, and made this version. */
  version?: number;
};

export type ProfileEdits = Record<string, Movement | null>;

export type Profiles = Record<string, Movement>;

export type ProgressEvent = {
  expanded: number;
  closed: Point[];
  opened: Point[];
  best: Point[];
  /** For gravity: the forces at each closed point, as vectors. */
  forces?: {
    at: Point;
    attraction: Point;
    repulsion: Point;
  }[];
};

export type Progressed = {
  event: "progress";
  id: number;
  data: ProgressEvent;
};

export type PutMapFields = Movement & {
  /** The body's format. By default it is recognised by its content. */
  format?:
    | "png"
    | "pnm"
    | "geojson"
    | "tiled"
    | "ldtk"
    | "native"
    | "movingai"
    | "polyanya"
    | "obj"
    | "detour"
    | "ros"
    | "csv"
    | "text";
  /** Named sets of movement options, prepared with the map. */
  profiles?: Profiles;
  /** Teleports, ladders and jumps. */
  links?: readonly Link[];
  /** Where a grid's first corner is, in world units. */
  origin?: readonly number[];
  /** A cell's side in world units, or its width and height. */
  cell_size?: CellSize;
  /** A grid's cells: squares, or hexes or staggered diamonds with the odd or even rows (r) or columns (q) shifted. */
  topology?:
    | "square"
    | "hex-odd-r"
    | "hex-even-r"
    | "hex-odd-q"
    | "hex-even-q"
    | "staggered-odd-r"
    | "staggered-even-r"
    | "staggered-odd-q"
    | "staggered-even-q";
  /** With false, the map is kept in memory only. */
  persist?: boolean;
  /** Delete the map once it has been unused for so many seconds. */
  ttl_s?: number;
  /** The map's path in an archive that holds several. */
  main?: string;
  /** The layers that block: names or * patterns, with commas between. */
  blocking_layers?: string;
  /** A tile property that blocks when it is true. */
  blocking_property?: string;
  /** The layers that draw where one may walk. All else blocks. */
  walkable_layers?: string;
  /** Whether tiles' collision shapes block. By default, only if nothing else does. */
  tile_shapes?: boolean;
  /** What a cell with nothing in it is. @default "open" */
  empty?: "open" | "blocked";
  /** For a file that can be either. By default a grid, unless only shapes block. */
  kind?: "grid" | "mesh";
  /** The level to read, of a project that has several. */
  level?: string;
  /** The values that block, with commas between. */
  blocked?: string;
  /** How many lines of a table are above its rows. By default, those unlike a row. */
  heading_lines?: number;
  /** A pixel darker than this blocks, with transparency seen over white. @default 128 */
  threshold?: number;
  /** Light pixels block, not dark ones; GeoJSON's areas are obstacles. @default false */
  invert?: boolean;
  /** The axis of a 3D level that points up. @default "y" */
  up?: "y" | "z";
  /** The headroom that a level's agent needs, and how far from a floor a point may be. By default 2, or a Detour mesh's own. */
  agent_height?: number;
  /** The highest step that it can take. By default, 0.45 of its height. */
  max_climb?: number;
  /** The steepest ground that it can walk on, in degrees. @default 45 */
  max_slope?: number;
  /** The finest detail of a level's ground: a narrower crack is bridged, and a narrower island dropped. By default, a tenth of the agent's height. */
  voxel_size?: number;
  /** Hold the reply while the map's index is being built. @default false */
  wait?: boolean;
};

export type Random = {
  points: Point[];
  bounds?: Extent;
  up?: Up;
  version: Version;
};

export type RandomFields = Movement & {
  /** How many points. @default 1 */
  count?: number;
  /** The centre of a disc to keep to. */
  around?: PointInput;
  /** The radius of that disc. */
  within?: number;
  /** Take only what is connected to this point. */
  reachable_from?: PointInput;
  /** One of the map's named sets of movement options. With none, "default" applies if the map has it. */
  profile?: string;
  /** Wait until the map has reached this version. */
  min_version?: number;
  /** How long the query may take. @default 5000 */
  timeout_ms?: number;
};

export type Raycast = {
  clear: boolean;
  hit?: Point;
  normal?: Point;
  fraction?: number;
  bounds?: Extent;
  up?: Up;
  version: Version;
} & (
  | {
      clear: true;
    }
  | {
      hit: Point;
      normal: Point;
      fraction: number;
      clear: false;
    }
);

export type RaycastFields = Movement & {
  /** The point where the move starts. */
  from: PointInput;
  /** The point that it heads for. */
  to: PointInput;
  /** One of the map's named sets of movement options. With none, "default" applies if the map has it. */
  profile?: string;
  /** Wait until the map has reached this version. */
  min_version?: number;
  /** How long the query may take. @default 5000 */
  timeout_ms?: number;
};

export type Reachable = {
  count: number;
  cells?: Point[];
  polygons?: number[];
  nodes?: number[];
  costs: number[];
  optimal: boolean;
  version: Version;
} & (
  | {
      cells: Point[];
    }
  | {
      polygons: number[];
    }
  | {
      nodes: number[];
    }
);

/** `start`, any number of `progress` (ProgressEvent), and then `result` (Reachable) or `failure`. */
export type ReachableEvent =
  | Started
  | Progressed
  | {
      event: "result";
      id: number;
      data: Reachable;
    }
  | Failed;

export type ReachableFields = Movement & {
  /** The point to spread from. */
  from: PointInput;
  /** Go no further than this. */
  max_cost?: number;
  /** One of the map's named sets of movement options. With none, "default" applies if the map has it. */
  profile?: string;
  /** Wait until the map has reached this version. */
  min_version?: number;
  /** How long the query may take. @default 5000 */
  timeout_ms?: number;
};

export type Shape = {
  polygon?: readonly PointInput[];
  holes?: readonly (readonly PointInput[])[];
  rect?: readonly number[];
  circle?: readonly number[];
  /** On a grid, its cell. */
  point?: PointInput;
  x?: number;
  y?: number;
  z?: number;
  /** On a 3D level: the least and the greatest height of the ground that an area applies to. */
  heights?: readonly number[];
  id?: string;
  /** Of a region. */
  terrain?: string;
  /** Of a grid's region: it also covers # cells. By default, only if its terrain is ".". */
  opens?: boolean;
  units?: Units;
  /** Of a zone: paid on entering each cell. */
  extra_cost?: number;
  /** Of a zone: a path may not pass through it. */
  stop?: boolean;
} & (
  | {
      polygon: readonly PointInput[];
    }
  | {
      rect: readonly number[];
    }
  | {
      circle: readonly number[];
    }
  | {
      /** On a grid, its cell. */
      point: PointInput;
    }
  | {
      x: number;
      y: number;
    }
);

export type Slide = {
  point: Point | null;
  bounds?: Extent;
  up?: Up;
  version: Version;
};

export type SlideFields = Movement & {
  /** The point where the move starts. */
  from: PointInput;
  /** The point that it heads for. */
  to: PointInput;
  /** One of the map's named sets of movement options. With none, "default" applies if the map has it. */
  profile?: string;
  /** Wait until the map has reached this version. */
  min_version?: number;
  /** How long the query may take. @default 5000 */
  timeout_ms?: number;
};

export type Smooth = {
  valid: boolean;
  blocked_at?: number;
  path?: Point[];
  length?: number;
  cost?: number;
  version: Version;
} & (
  | {
      path: Point[];
      length: number;
      cost: number;
      valid: true;
    }
  | {
      blocked_at: number;
      valid: false;
    }
);

export type SmoothFields = Movement & {
  /** The path to check and shorten. */
  path: readonly PointInput[];
  /** One of the map's named sets of movement options. With none, "default" applies if the map has it. */
  profile?: string;
  /** Wait until the map has reached this version. */
  min_version?: number;
  /** How long the query may take. @default 5000 */
  timeout_ms?: number;
};

export type StartEvent = {
  version: Version;
  algorithm: string;
  from?: Point;
  to?: Point;
};

export type Started = {
  event: "start";
  id: number;
  data: StartEvent;
};

export type Steer = {
  agents: {
    position: Point;
    velocity: Point;
    arrived: boolean;
    waypoint?: number;
  }[];
  version: Version;
};

/** `start`, any number of `progress` (SteerProgress), and then `result` (Steer) or `failure`. */
export type SteerEvent =
  | Started
  | {
      event: "progress";
      id: number;
      data: SteerProgress;
    }
  | {
      event: "result";
      id: number;
      data: Steer;
    }
  | Failed;

export type SteerFields = Movement & {
  /** Where each agent is, and what it wants. */
  agents: readonly {
    position: PointInput;
    velocity?: PointInput;
    /** By default the query's, or else 0.5. */
    radius?: number;
    /** @default 1 */
    max_speed?: number;
    /** By default, follow with a path and arrive with a target. */
    behavior?: "seek" | "flee" | "arrive" | "follow";
    target?: PointInput;
    path?: readonly PointInput[];
    /** The point of the path that it heads for. By default it joins the path where that is nearest. */
    waypoint?: number;
    /** Accepted so that a reply can be sent back. It is worked out anew. */
    arrived?: boolean;
  }[];
  /** How many seconds a step lasts. @default 0.1 */
  dt?: number;
  /** How many steps to take. @default 1 */
  steps?: number;
  /** How many seconds ahead agents look for collisions. @default 1 */
  horizon?: number;
  /** Move an agent that is not on walkable ground to the nearest within this distance. By default, its radius. */
  snap?: number;
  /** One of the map's named sets of movement options. With none, "default" applies if the map has it. */
  profile?: string;
  /** Wait until the map has reached this version. */
  min_version?: number;
  /** How long the query may take. @default 5000 */
  timeout_ms?: number;
};

export type SteerProgress = {
  step: number;
  agents: {
    position: Point;
    velocity: Point;
    arrived: boolean;
    waypoint?: number;
  }[];
};

export type StreamFieldFields = Movement & {
  /** The shapes or terrains that distances are to. */
  targets: readonly (
    | Place
    | {
        terrain: string;
      }
  )[];
  /** What is further than this counts as unreachable. */
  max_cost?: number;
  /** Answer for just these points, each with where to go next. */
  points?: readonly PointInput[];
  /** Answer for just the cells in this rect: x, y, width and height. */
  window?: readonly number[];
  /** Also give each cell's step towards the targets. @default false */
  flow?: boolean;
  /** The reply's format: binary is little-endian float32, by rows. @default "json" */
  format?: "json" | "binary";
  /** Expansions for each progress event. @default 100 */
  every?: number;
  /** The least pause between events. @default 0 */
  interval_ms?: number;
  /** One of the map's named sets of movement options. With none, "default" applies if the map has it. */
  profile?: string;
  /** Wait until the map has reached this version. */
  min_version?: number;
  /** How long the query may take. @default 5000 */
  timeout_ms?: number;
};

export type StreamPathFields = Movement & {
  /** The point where the path starts. */
  from: PointInput;
  /** The point where the path ends, unless it has targets. */
  to?: PointInput;
  /** Shapes or terrains. The path ends at the cheapest to reach. */
  targets?: readonly (
    | Place
    | {
        terrain: string;
      }
  )[];
  /** Points to pass on the way, in order. */
  via?: readonly PointInput[];
  /** Stop within this straight distance of a target, which may then be blocked. @default 0 */
  range?: number;
  /** Get at least the range away from every target instead. @default false */
  flee?: boolean;
  /** The search. auto is the fastest that is optimal; a stream's default is astar, or polyanya on a mesh. @default "auto" */
  algorithm?:
    | "auto"
    | "astar"
    | "dijkstra"
    | "bfs"
    | "best-first"
    | "jps"
    | "polyanya"
    | "direct"
    | "wall-trace"
    | "random-trace"
    | "random-walk"
    | "biased-walk"
    | "gravity";
  /** The estimate of the cost to come. By default, the tightest that never overestimates. */
  heuristic?: "octile" | "euclidean" | "manhattan" | "chebyshev" | "zero";
  /** A node's priority is its cost plus this times its estimate. @default 1 */
  weight?: number;
  /** Which points the path lists: its turns, every cell, or none. @default "turns" */
  detail?: "turns" | "cells" | "none";
  /** Move a blocked or outside end to the nearest walkable point within this distance. By default the radius, and on a graph any distance. */
  snap?: number;
  /** Failing the goal, give the way to the reached point nearest to it. @default false */
  partial?: boolean;
  /** Cut out every waypoint that a clear line can skip at no more cost. @default false */
  smooth?: boolean;
  /** Give up on paths that cost more than this. */
  max_cost?: number;
  /** Give up after expanding this many nodes. */
  max_expansions?: number;
  /** A walker gives up after this many steps: by default 10,000, or 100 for random-walk on a network. */
  max_steps?: number;
  /** The chance that biased-walk goes on when no step gets nearer. @default 0.9 */
  escape?: number;
  /** How strongly the goal pulls the gravity walker. @default 10 */
  attraction?: number;
  /** How strongly an obstacle pushes it, inside its bounding circle. @default 100 */
  rejection?: number;
  /** The exponent by which that push falls off: the smaller, the sooner. @default 0.1 */
  tilt?: number;
  /** The length of the gravity walker's step. @default 1 */
  step?: number;
  /** Expansions for each progress event. @default 100 */
  every?: number;
  /** The least pause between events. @default 0 */
  interval_ms?: number;
  /** One of the map's named sets of movement options. With none, "default" applies if the map has it. */
  profile?: string;
  /** Wait until the map has reached this version. */
  min_version?: number;
  /** How long the query may take. @default 5000 */
  timeout_ms?: number;
};

export type StreamPlanFields = Movement & {
  /** Where each agent starts, and where it is to end. */
  agents: readonly {
    from: PointInput;
    to: PointInput;
  }[];
  /** How long to go on improving the first plan, within timeout_ms. @default 0 */
  improve_ms?: number;
  /** Move a blocked or outside point, as a path's end is moved. */
  snap?: number;
  /** Expansions for each progress event. @default 100 */
  every?: number;
  /** The least pause between events. @default 0 */
  interval_ms?: number;
  /** One of the map's named sets of movement options. With none, "default" applies if the map has it. */
  profile?: string;
  /** Wait until the map has reached this version. */
  min_version?: number;
  /** How long the query may take. @default 5000 */
  timeout_ms?: number;
};

export type StreamReachableFields = Movement & {
  /** The point to spread from. */
  from: PointInput;
  /** Go no further than this. */
  max_cost?: number;
  /** Whether to fill on from the oldest place found, or the newest. @default "queue" */
  order?: "queue" | "stack";
  /** Expansions for each progress event. @default 100 */
  every?: number;
  /** The least pause between events. @default 0 */
  interval_ms?: number;
  /** One of the map's named sets of movement options. With none, "default" applies if the map has it. */
  profile?: string;
  /** Wait until the map has reached this version. */
  min_version?: number;
  /** How long the query may take. @default 5000 */
  timeout_ms?: number;
};

export type StreamSteerFields = Movement & {
  /** Where each agent is, and what it wants. */
  agents: readonly {
    position: PointInput;
    velocity?: PointInput;
    /** By default the query's, or else 0.5. */
    radius?: number;
    /** @default 1 */
    max_speed?: number;
    /** By default, follow with a path and arrive with a target. */
    behavior?: "seek" | "flee" | "arrive" | "follow";
    target?: PointInput;
    path?: readonly PointInput[];
    /** The point of the path that it heads for. By default it joins the path where that is nearest. */
    waypoint?: number;
    /** Accepted so that a reply can be sent back. It is worked out anew. */
    arrived?: boolean;
  }[];
  /** How many seconds a step lasts. @default 0.1 */
  dt?: number;
  /** How many steps to take. @default 1 */
  steps?: number;
  /** How many seconds ahead agents look for collisions. @default 1 */
  horizon?: number;
  /** Move an agent that is not on walkable ground to the nearest within this distance. By default, its radius. */
  snap?: number;
  /** Steps for each progress event. @default 1 */
  every?: number;
  /** The least pause between events. @default 0 */
  interval_ms?: number;
  /** One of the map's named sets of movement options. With none, "default" applies if the map has it. */
  profile?: string;
  /** Wait until the map has reached this version. */
  min_version?: number;
  /** How long the query may take. @default 5000 */
  timeout_ms?: number;
};

export type Summary = {
  id: MapId;
  kind: "grid" | "mesh" | "graph";
  version: Version;
  bounds: Extent;
  up?: Up;
  agent_height?: number;
  baked_radius?: number;
  max_climb?: number;
  max_slope?: number;
  voxel_size?: number;
  /** The map and its spaces; of a fork, what it does not share. */
  memory_bytes: number;
  persist?: boolean;
  ttl_s?: number;
  added_nodes?: number[];
  index: "building" | "ready" | "none";
  costs: Costs;
  profiles: Profiles;
  warnings: string[];
  import?: {
    format: string;
    /** The map's path in its archive. */
    main?: string;
    /** How a file with several readings was read. */
    rule?: string;
  };
  width?: number;
  height?: number;
  walkable_cells?: number;
  topology?: string;
  origin?: Point;
  cell_size?: CellSize;
  link_count?: number;
  polygon_count?: number;
  area?: number;
  node_count?: number;
  edge_count?: number;
} & (
  | {
      width: number;
      height: number;
      walkable_cells: number;
      kind: "grid";
    }
  | {
      polygon_count: number;
      area: number;
      kind: "mesh";
    }
  | {
      node_count: number;
      edge_count: number;
      kind: "graph";
    }
);

export type Terrain = number | boolean | string;

export type Units = "cells" | "world";

/** The axis of a 3D level that points up. */
export type Up = "y" | "z";

/** The version of the map. */
export type Version = number;

export type VersionEvent = {
  version: Version;
  bounds: Bounds;
};

export type WatchMapFields = {
  /** Wait until the map has reached this version. */
  min_version?: number;
  /** How long to wait for the map. @default 60000 */
  timeout_ms?: number;
};
