/** A handle on one map. types/index.d.ts says what each method promises. */
import { Call } from "./batch.js";
import { readEvents } from "./events.js";
import { queryString, writeJson } from "./json.js";

/**
 * @import * as Types from "../types/index.js"
 * @import { Connection, Request } from "./connection.js"
 * @import { Queue } from "./queue.js"
 * @typedef {{connection: Connection, queueOf: (id: string) => Queue}} Session
 */

const MAP_ID = /^[\w-][\w.-]{0,127}$/;
const DEFAULT_TIMEOUT_MS = 5000;

/** @param {string} id */
export function pathOf(id) {
  return `/v1/maps/${id}`;
}

/** @implements {Types.WaypostMap} */
export class WaypostMap {
  #session;

  /**
   * @param {Session} session
   * @param {string} id
   */
  constructor(session, id) {
    if (typeof id !== "string" || !MAP_ID.test(id)) {
      throw new TypeError(
        `a map's id is 1 to 128 of A-Z a-z 0-9 _ - . and does not start with a dot, unlike "${id}"`,
      );
    }
    this.#session = session;
    this.id = id;
  }

  /** @type {Types.WaypostMap["put"]} */
  async put(map, fields = {}, options = {}) {
    const source = isFile(map) ? undefined : map.fork;
    const isConditional = options.ifVersion !== undefined || options.ifAbsent;
    /** @type {Request} */
    const request = {
      ...this.#request("PUT", queryString(fields), options),
      body: isFile(map) ? map : writeJson(map),
      write: source || isConditional ? "once" : "repeatable",
    };
    const send = () => this.#session.connection.json(request);
    if (!source || source === this.id) {
      return this.#queue.write(send, options.signal);
    }
    const lender = this.#session.queueOf(source);
    return lender.lend((written) => this.#queue.write(() => written.then(send), options.signal));
  }

  /** @type {Types.WaypostMap["fork"]} */
  async fork(id, fields = {}, options = {}) {
    const fork = new WaypostMap(this.#session, id);
    await fork.put({ ...fields, fork: this.id }, {}, options);
    return fork;
  }

  /** @type {Types.WaypostMap["edit"]} */
  async edit(edits, options = {}) {
    if (!Array.isArray(edits)) {
      throw new TypeError("edit takes a list of edits");
    }
    if (isRepeatable(edits, options)) {
      const json = writeJson(edits).slice(1, -1);
      return this.#join({ json, editCount: edits.length }, options);
    }
    const { version, added_nodes } = await this.batch({ edits, queries: [] }, options);
    return added_nodes ? { version, added_nodes } : { version };
  }

  /** @type {Types.WaypostMap["delete"]} */
  async delete(options = {}) {
    /** @type {Request} */
    const request = { ...this.#request("DELETE", "", options), write: "once" };
    return this.#queue.delete(() => this.#session.connection.json(request), options.signal);
  }

  /** @type {Types.WaypostMap["summary"]} */
  async summary(fields = {}, options = {}) {
    return this.#read(this.#request("GET", queryString(fields), options));
  }

  /** @type {Types.WaypostMap["export"]} */
  async export(options = {}) {
    const query = queryString(options.form ? { form: options.form } : {});
    return this.#read(this.#request("GET", `/export${query}`, options));
  }

  path = this.#method("path");
  matrix = this.#method("matrix");
  field = this.#method("field");
  reachable = this.#method("reachable");
  locate = this.#method("locate");
  nearest = this.#method("nearest");
  raycast = this.#method("raycast");
  slide = this.#method("slide");
  random = this.#method("random");
  smooth = this.#method("smooth");
  components = this.#method("components");
  mesh = this.#method("mesh");
  network = this.#method("network");
  plan = this.#method("plan");
  steer = this.#method("steer");

  /**
   * @param {keyof Types.Queries} route
   * @param {any} fields
   * @param {Types.QueryOptions} options
   */
  async query(route, fields, options = {}) {
    if (typeof fields !== "object" || fields === null || Array.isArray(fields)) {
      throw new TypeError(`${route} takes one object of fields`);
    }
    if (fields.format === "binary" || fields.format === "obj") {
      throw new TypeError(`that format is not JSON: use download("${route}", fields)`);
    }
    // A batch would take `op` and `id`, which the route itself refuses.
    if (options.batch === false || "op" in fields || "id" in fields) {
      return this.#read(this.#request("POST", `/${route}`, options, fields));
    }
    return this.#join({ json: writeJson(fields), route, group: groupOf(fields) }, options);
  }

  /** @type {Types.WaypostMap["batch"]} */
  async batch(fields, options = {}) {
    const request = this.#request("POST", "/batch", options, fields);
    if (!fields.edits) {
      return this.#read(request);
    }
    request.write = isRepeatable(fields.edits, options) ? "repeatable" : "once";
    return this.#queue.write(() => this.#session.connection.json(request), options.signal);
  }

  /** @type {Types.WaypostMap["image"]} */
  image(fields = {}, options = {}) {
    return this.download("image", fields, options);
  }

  /**
   * @param {string} route
   * @param {object} fields
   * @param {Types.CallOptions} options
   */
  async download(route, fields, options = {}) {
    const request = this.#request("POST", `/${route}`, options, fields);
    return this.#queue.read(() => this.#session.connection.download(request), options.signal);
  }

  /**
   * @param {string} route
   * @param {object} fields
   * @param {Types.CallOptions} options
   */
  stream(route, fields, options = {}) {
    return this.#listen(this.#request("POST", `/${route}/stream`, options, fields));
  }

  /** @type {Types.WaypostMap["events"]} */
  events(options = {}) {
    return this.#listen(this.#request("GET", "/events", options));
  }

  get #queue() {
    return this.#session.queueOf(this.id);
  }

  /**
   * @param {keyof Types.Queries} route
   * @returns {(fields?: object, options?: Types.QueryOptions) => Promise<any>}
   */
  #method(route) {
    return (fields = {}, options = {}) => this.query(route, fields, options);
  }

  /**
   * @param {string} method
   * @param {string} ending What follows the map's path.
   * @param {Types.PutOptions} options
   * @param {object} [fields]
   * @returns {Request}
   */
  #request(method, ending, { signal, ifVersion, ifAbsent }, fields) {
    const body = fields && writeJson(fields);
    return { method, path: pathOf(this.id) + ending, body, signal, ifVersion, ifAbsent };
  }

  /** @param {Request} request */
  #read(request) {
    return this.#queue.read(() => this.#session.connection.json(request), request.signal);
  }

  /**
   * @param {ConstructorParameters<typeof Call>[0]} content
   
   * @param {Types.CallOptions} options
   */
  #join(content, { signal }) {
    const call = new Call(content, signal);
    this.#queue.join(call);
    return call.outcome;
  }

  /** @param {Request} request */
  async *#listen(request) {
    await this.#queue.read(async () => {}, request.signal);
    yield* readEvents(this.#session.connection.stream(request), request.signal);
  }
}

/**
 * @param {Types.NativeMap | Types.MapFile} map
 * @returns {map is Types.MapFile}
 */
function isFile(map) {
  return (
    typeof map === "string" ||
    ArrayBuffer.isView(map) ||
    map instanceof ArrayBuffer ||
    map instanceof Blob
  );
}

/**
 * Sent twice, add_node adds two, remove_node can fail the edits before it, and a condition fails.
 * @param {readonly Types.Edit[]} edits
 * @param {Types.WriteOptions} options
 */
function isRepeatable(edits, { ifVersion }) {
  return (
    ifVersion === undefined && edits.every((edit) => !edit?.add_node && edit?.remove_node == null)
  );
}

/**
 * A whole batch waits for its `min_version`, so only queries that would wait alike share one.
 * @param {{min_version?: number, timeout_ms?: number}} fields
 */
function groupOf({ min_version, timeout_ms = DEFAULT_TIMEOUT_MS }) {
  return min_version == null ? "" : `${writeJson({ min_version, timeout_ms }).slice(1, -1)},`;
}
