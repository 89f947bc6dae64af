/**
 * Edits. They go to a sketch, a fork that lives in memory for an hour, and never to a real map.
 *
 * One request is out at a time. Edits made meanwhile go together in the next.
 */
import { get, mapUrl, send } from "../api/client.js";
import { Signal, computed, watch } from "../base/signals.js";
import { withIds } from "./features.js";
import { map, originOf, projection } from "./map.js";
import { tell } from "./notices.js";
import { settings } from "./settings.js";

/** @import {Fields, Shape} from "../api/types.js" */

const LIFE = { persist: false, ttl_s: 3600 };
const MOST_ORIGIN_LENGTH = 128 - ".sketch-000000".length;

export const isSketch = computed(() => settings.map.value !== originOf(settings.map.value));

export function randomSuffix() {
  return Math.floor(Math.random() * 0x1000000)
    .toString(16)
    .padStart(6, "0");
}

/**
 * @typedef {object} Change
 * @property {Fields} edit
 * @property {Shape[]} [preview] drawn until the map shows the edit itself
 * @property {string} [key] a later change with the same key replaces it
 * @property {boolean} [needsNames] it is to an obstacle that has no id yet
 * @property {number} [version] that it made
 */

/** @type {Signal<Change[]>} */
export const unseen = new Signal([]);
/** @type {Change[]} */
let unsent = [];
let isSending = false;
let lastMade = "";

/**
 * A stored map is somebody's, whatever it is called.
 * @param {string} id
 */
const mayBeChanged = (id) =>
  id === lastMade || (isSketch.value && map.fresh?.summary.persist === false);

/** Makes sure that the open map is a sketch. Returns its id. */
async function prepareSketch(needsNames = false) {
  const id = settings.map.value;
  const isOurs = mayBeChanged(id);
  if (isOurs && !needsNames) {
    return id;
  }
  const sketch = isOurs
    ? id
    : `${originOf(id).slice(0, MOST_ORIGIN_LENGTH)}.sketch-${randomSuffix()}`;
  // Only an obstacle with an id can be edited, so a copy in which all have one is made instead.
  // The map on show may lack the latest edits.
  const native = needsNames ? await get(mapUrl(id, "export?form=full")) : null;
  const source = native ? { ...native, obstacles: withIds(native, "obstacle") } : { fork: id };
  await send("PUT", mapUrl(sketch), { body: { ...source, ...LIFE } });
  lastMade = sketch;
  if (settings.map.value === id) {
    settings.map.value = sketch;
  }
  return sketch;
}

async function sendChanges() {
  isSending = true;
  try {
    while (unsent.length > 0) {
      const changes = unsent.splice(0);
      const id = await prepareSketch(changes.some((one) => one.needsNames));
      const body = { edits: changes.map((one) => one.edit) };
      const { version } = await (await send("PATCH", mapUrl(id), { body })).json();
      changes.forEach((one) => (one.version = version));
      map.reload();
    }
  } catch (error) {
    dropChanges();
    tell(/** @type {Error} */ (error));
  }
  isSending = false;
}

function dropChanges() {
  unsent = [];
  unseen.value = [];
}

/** @param {Change} change */
export function makeChange(change) {
  /** @param {Change} other */
  const stands = (other) => !change.key || other.key !== change.key;
  const needsNames = change.needsNames || unsent.some((other) => other.needsNames);
  const made = { ...change, needsNames };
  unsent = [...unsent.filter(stands), made];
  unseen.value = [...unseen.value.filter(stands), made];
  if (!isSending) {
    sendChanges();
  }
}

/** Deletes the sketch, and goes back to the map that it came from. */
export async function discardSketch() {
  const id = settings.map.value;
  const isOurs = map.value && mayBeChanged(id);
  dropChanges();
  settings.map.value = originOf(id);
  if (isOurs) {
    await send("DELETE", mapUrl(id)).catch(tell);
  }
}

watch(
  () => map.fresh?.summary.version ?? 0,
  (shown) => (unseen.value = unseen.value.filter(({ version = Infinity }) => version > shown)),
);

watch(() => projection.value, dropChanges);
