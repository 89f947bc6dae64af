// All that the client promises. The fields and replies are in api.d.ts.
import type * as Api from "./api.js";

export type * from "./api.js";

export interface ClientOptions {
  /** The daemon's `--token` or `--read-token`. */
  token?: string;
  /** How often a request that gets a 503 is sent again. 3 by default. */
  retries?: number;
  /** How long to wait for one reply, or for a stream to begin. 120,000 by default. */
  timeoutMs?: number;
  /** Sends the requests, in place of Node.js's `http` or the browser's `fetch`. */
  fetch?: (url: string, init: RequestInit) => Promise<Response>;
}

export interface CallOptions {
  /** Rejects this call alone, with the signal's reason. A write that was sent may still apply. */
  signal?: AbortSignal;
}

export interface QueryOptions extends CallOptions {
  /** With false it gets a request of its own, so that no other call waits for its answer. */
  batch?: boolean;
}

export interface WriteOptions extends CallOptions {
  /** Fail with `version_conflict` unless the map is at this version. */
  ifVersion?: number;
}

export interface PutOptions extends WriteOptions {
  /** Fail with `version_conflict` if the map exists. */
  ifAbsent?: boolean;
}

export type ErrorCode =
  | Api.Problem["code"]
  /** No whole reply came. */
  | "connection_failed"
  /** The reply was not Waypost's: a proxy's error page, say. */
  | "bad_reply";

/** Every failure but an abort, and a `TypeError` for a call that cannot be sent. */
export class WaypostError extends Error {
  private constructor();
  readonly name: "WaypostError";
  readonly code: ErrorCode;
  /** HTTP's, or 0 if there was no reply. */
  readonly status: number;
  /** Where in this call's own fields the fault is. */
  readonly field?: string;
  /** As the daemon gave it, if it did. */
  readonly problem?: Api.Problem;
  /** From `Retry-After`. */
  readonly retryAfterMs?: number;
  /** It was a write, and the map may have changed all the same. */
  readonly mayHaveApplied: boolean;
}

export class Waypost {
  /** @param url Such as `http://127.0.0.1:8080` or, in Node.js, `unix:/run/waypost.sock`. */
  constructor(url: string | URL, options?: ClientOptions);
  /** A handle on a map, which need not exist yet. This sends nothing. */
  map(id: string): WaypostMap;
  /** Every map's summary, by id, fetched a page at a time. */
  maps(fields?: Api.ListMapsFields, options?: CallOptions): AsyncGenerator<Api.Summary, void>;
  limits(options?: CallOptions): Promise<Api.Limits>;
}

/** What a map's file may be given as. A string is its text, not its name. */
export type MapFile = string | Uint8Array | ArrayBuffer | Blob;

/** A reply that is not JSON. */
export interface Download {
  /** At the start of a buffer of its own, so `new Float32Array(bytes.buffer)` reads a field. */
  bytes: Uint8Array<ArrayBuffer>;
  /** Its `Content-Type`. */
  type: string;
  version: number;
}

export type Edited = Pick<Api.Batch, "version" | "added_nodes">;

/** A route's fields, less the formats that `download` is for. */
type Fields<Route extends keyof Api.Queries> = Api.Queries[Route]["fields"] & {
  format?: "json" | "geojson";
};

type With<Reply, Name extends keyof Reply> = Reply & Required<Pick<Reply, Name>>;

/** A failure is thrown, not yielded. */
type Stream<Event> = AsyncGenerator<Exclude<Event, { event: "failure" }>, void>;

/**
 * The queries and edits that are made in one turn of the event loop go out as one batch, the edits
 * first. A call sees all the writes that this client was given before it, awaited or not.
 */
export interface WaypostMap {
  readonly id: string;

  /** Creates or replaces it. `fields` are the upload options. */
  put(
    map: Api.NativeMap | MapFile,
    fields?: Api.PutMapFields,
    options?: PutOptions,
  ): Promise<Api.Summary>;
  /** Makes a copy-on-write instance of this map, under a new id. */
  fork(
    id: string,
    fields?: Pick<Api.NativeMap, "ttl_s" | "persist" | "costs" | "profiles" | "links">,
    options?: WriteOptions,
  ): Promise<WaypostMap>;
  /** Applies all of these edits, or none. */
  edit(edits: readonly Api.Edit[], options?: WriteOptions): Promise<Edited>;
  /** It waits for the calls that were made before it. */
  delete(options?: WriteOptions): Promise<void>;

  summary(fields?: Api.GetMapFields, options?: CallOptions): Promise<Api.Summary>;
  export(options?: CallOptions & Pick<Api.ExportMapFields, "form">): Promise<Api.NativeMap>;

  path(
    fields: Api.PathFields & { detail?: "turns" | "cells" },
    options?: QueryOptions,
  ): Promise<With<Api.Path, "path">>;
  path(fields: Api.PathFields, options?: QueryOptions): Promise<Api.Path>;
  matrix(fields: Api.MatrixFields, options?: QueryOptions): Promise<Api.Matrix>;
  field(
    fields: With<Fields<"field">, "points">,
    options?: QueryOptions,
  ): Promise<Api.FieldAtPoints>;
  field(
    fields: Fields<"field"> & { points?: undefined },
    options?: QueryOptions,
  ): Promise<Api.FieldByRows>;
  field(fields: Fields<"field">, options?: QueryOptions): Promise<Api.Field>;
  reachable(fields: Api.ReachableFields, options?: QueryOptions): Promise<Api.Reachable>;
  locate(fields: Api.LocateFields, options?: QueryOptions): Promise<Api.Location>;
  nearest(fields: Api.NearestFields, options?: QueryOptions): Promise<Api.Nearest>;
  raycast(fields: Api.RaycastFields, options?: QueryOptions): Promise<Api.Raycast>;
  slide(fields: Api.SlideFields, options?: QueryOptions): Promise<Api.Slide>;
  random(fields?: Api.RandomFields, options?: QueryOptions): Promise<Api.Random>;
  smooth(fields: Api.SmoothFields, options?: QueryOptions): Promise<Api.Smooth>;
  components(fields?: Fields<"components">, options?: QueryOptions): Promise<Api.Components>;
  mesh(
    fields?: Api.MeshFields & { format?: "json" },
    options?: QueryOptions,
  ): Promise<Api.MeshLists>;
  mesh(fields: Fields<"mesh">, options?: QueryOptions): Promise<Api.Mesh>;
  network(
    fields?: Api.NetworkFields & { format?: "json" },
    options?: QueryOptions,
  ): Promise<Api.NetworkLists>;
  network(fields: Api.NetworkFields, options?: QueryOptions): Promise<Api.Network>;
  plan(fields: Api.PlanFields, options?: QueryOptions): Promise<Api.Plan>;
  steer(fields: Api.SteerFields, options?: QueryOptions): Promise<Api.Steer>;

  /** Any of those queries, by its route's name. */
  query<Route extends keyof Api.Queries>(
    route: Route,
    fields: Fields<Route>,
    options?: QueryOptions,
  ): Promise<Api.Queries[Route]["reply"]>;
  /** One batch, just as it is given. A bad query has an `error` in its place. */
  batch(fields: Api.BatchFields, options?: WriteOptions): Promise<Api.Batch>;

  image(fields?: Api.ImageFields, options?: CallOptions): Promise<Download>;
  /** A query's reply as bytes, for `format: "binary"` or `"obj"`. */
  download<Route extends keyof Api.Queries>(
    route: Route,
    fields: Api.Queries[Route]["fields"],
    options?: CallOptions,
  ): Promise<Download>;

  /** A query, step by step. It begins when it is first read, and leaving the loop ends it. */
  stream<Route extends keyof Api.Streams>(
    route: Route,
    fields: Api.Streams[Route]["fields"],
    options?: CallOptions,
  ): Stream<Api.Streams[Route]["event"]>;
  /** Its version now, and then each change, until it is deleted. */
  events(options?: CallOptions): Stream<Api.MapEvent>;
}

// Without this, the helper types above would be exported too.
export {};
