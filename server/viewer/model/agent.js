/** The movement options that every query is sent with. */
import { computed, computedData } from "../base/signals.js";
import { kind, map, projection } from "./map.js";
import { settings } from "./settings.js";

/** @import {Costs, Fields} from "../api/types.js" */

const OWN_SPACES = { grid: "grid", mesh: "mesh", graph: "network" };

/** The options that apply unless the user overrides them. */
export const profile = computedData(() => ({
  ...map.value?.summary.profiles[settings.profile.value || "default"],
}));

/** @type {{readonly value: string}} */
export const space = computed(
  () => settings.space.value || (profile.value.space ?? OWN_SPACES[kind.value ?? "grid"]),
);

/** Whether the places that a search visits are the map's own cells. */
export const isOnCells = computed(() => kind.value === "grid" && space.value === "grid");
export const isOnSquares = computed(
  () => space.value === "grid" && !projection.value?.grid?.corners,
);
export const isOnPolygons = computed(() => space.value !== "grid" && kind.value !== "graph");
export const hasRadius = computed(() => isOnPolygons.value || kind.value === "mesh");

/** @type {{readonly value: number}} */
export const radius = computed(() =>
  hasRadius.value
    ? (settings.radius.value ?? profile.value.radius ?? map.value?.summary.baked_radius ?? 0)
    : 0,
);

/** @type {{readonly value: number}} */
export const size = computed(() =>
  isOnSquares.value ? (settings.size.value ?? profile.value.size ?? 1) : 1,
);

/** @type {{readonly value: Costs}} */
export const prices = computedData(() => ({
  ...map.value?.summary.costs,
  ...profile.value.costs,
  .../** @type {Costs} */ (settings.movement.value.costs),
}));

/**
 * A control that is hidden, because it has no meaning on this space, sends nothing.
 * @type {{readonly value: Fields}}
 */
const movement = computedData(() => ({
  profile: settings.profile.value || undefined,
  space: settings.space.value || undefined,
  units: profile.value.units === "world" ? "cells" : undefined,
  diagonal: (isOnSquares.value && settings.diagonal.value) || undefined,
  size: (isOnSquares.value && settings.size.value) || undefined,
  radius: hasRadius.value ? (settings.radius.value ?? undefined) : undefined,
  ...settings.movement.value,
}));

/**
 * A query of the open map, for the agent.
 * @type {(route: string, fields?: Fields) => import("../api/client.js").Query}
 */
export const agentQuery = (route, fields) => ({
  id: settings.map.value,
  route,
  fields: { ...movement.value, ...fields },
});

/**
 * A query of a space that the agent may not be using, with only the options that shape it.
 * @type {(route: string, onSpace: "mesh" | "network") => import("../api/client.js").Query}
 */
export function structureQuery(route, onSpace) {
  const names = ["profile", "units", "costs", "radius"];
  if (onSpace === "network") {
    names.push("node_rule", "edge_rule", "sample_count", "seed");
  }
  const fields = Object.fromEntries(names.map((name) => [name, movement.value[name]]));
  return { id: settings.map.value, route, fields };
}
