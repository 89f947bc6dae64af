/** The open map: what the server holds, and the forms in which it is drawn. */
import { ask, get, mapUrl } from "../api/client.js";
import { token } from "../api/token.js";
import { Resource } from "../base/resource.js";
import { computed, computedData } from "../base/signals.js";
import { readCellTerrains } from "../geometry/cell_terrains.js";
import { FlatMesh } from "../geometry/flat_mesh.js";
import { findCeilings } from "../geometry/floors.js";
import { createProjection } from "../geometry/projection.js";
import { settings } from "./settings.js";

/** @import {Mesh, NativeMap, Network, Summary} from "../api/types.js" */
/** @import {Spot} from "../geometry/projection.js" */
/** @import {Plan} from "../base/resource.js" */

/**
 * The id of the map that a sketch was forked from, or else the id itself.
 * @param {string} id
 */
export const originOf = (id) => id.replace(/\.sketch-[0-9a-f]{6}$/, "");

const origin = computed(() => originOf(settings.map.value));

export const map = new Resource({
  ask: () => settings.map.value || null,
  scope: () => origin.value,
  refresh: () => token.value,
  load: async (id, signal) => {
    /** @type {Summary} */
    const summary = await get(mapUrl(id), signal);
    // A level that was saved with its radius is offered at no other.
    const fields = summary.up ? {} : { radius: 0 };
    /** @type {[NativeMap & Partial<Network>, Mesh | null]} */
    const [native, mesh] = await Promise.all([
      get(mapUrl(id, "export?form=full"), signal),
      summary.kind === "mesh" ? ask({ id, route: "mesh", fields }, signal) : null,
    ]);
    return { summary, native, mesh };
  },
});

const frame = computedData(() => {
  const { kind, bounds, topology, up } = map.value?.summary ?? {};
  return kind && bounds ? { origin: origin.value, kind, bounds, topology, up } : null;
});

/** It stays the same object through edits, and from a map to its sketch. */
export const projection = computed(() => frame.value && createProjection(frame.value));

export const kind = computed(() => frame.value?.kind);

/** The projection, for code that runs only while a map is open. */
export const plane = () =>
  /** @type {import("../geometry/projection.js").Projection} */ (projection.value);

/** A graph's nodes, less those that were removed. */
export const nodes = () => map.value?.native.nodes?.filter((node) => node !== null) ?? [];

export const cellTerrains = computed(() => {
  const grid = projection.value?.grid;
  return grid && map.value ? readCellTerrains(map.value.native, grid.width) : null;
});

/** A mesh map's ground, for an agent of no size; a level's, for its own. */
export const ground = computed(() =>
  map.value?.mesh && projection.value ? new FlatMesh(map.value.mesh, projection.value) : null,
);

export const ceilings = computed(() =>
  ground.value && projection.value ? findCeilings(ground.value, projection.value) : [Infinity],
);

/** A height this near to a floor is on it. */
export const floorReach = computed(() => (map.value?.summary.agent_height ?? 2) / 2);

/** Only what is below this height is shown. */
export const ceiling = computed(() => ceilings.value[(settings.floor.value ?? 0) - 1] ?? Infinity);

/**
 * The polygon that is seen at a spot.
 * @param {Spot} spot
 */
export function polygonAt(spot) {
  const flat = ground.value;
  return flat?.polygonsAt(spot).find((polygon) => flat.heights[polygon] < ceiling.value);
}

/**
 * The point that is seen at a spot. On a 3D level there is none off the ground.
 * @param {Spot} spot
 * @param {number} step how finely, on the plane
 */
export function pointAt(spot, step) {
  if (!projection.value?.is3d) {
    return projection.value?.fromPlane(spot, step) ?? null;
  }
  const polygon = polygonAt(spot);
  return polygon === undefined
    ? null
    : projection.value.fromPlane(spot, step, ground.value?.heightAt(polygon, spot));
}

/**
 * Whether a place on a 3D level is on another floor than the one that is seen there.
 * @param {Spot} spot
 * @param {number} height
 */
export function isOutOfSight(spot, height) {
  const polygon = projection.value?.is3d ? polygonAt(spot) : undefined;
  return polygon === undefined || !ground.value
    ? height >= ceiling.value
    : Math.abs(ground.value.heightAt(polygon, spot) - height) > floorReach.value;
}

/**
 * Something about the open map, which is asked for again when that changes.
 * @template Question, Answer
 * @param {Omit<Plan<Question, Answer>, "scope">} plan
 * @returns {Resource<Question, Answer>}
 */
export function aboutMap(plan) {
  return new Resource({
    ...plan,
    ask: () => (projection.value ? plan.ask() : null),
    scope: () => projection.value,
    refresh: () => [map.value, plan.refresh?.()],
  });
}
