/** Choosing how the agent moves. */
import { choices, namedSchema } from "../api/openapi.js";
import { when } from "../base/dom.js";
import { formatNumber, roundTo } from "../base/numbers.js";
import { hasRadius, isOnSquares, profile, radius, size } from "../model/agent.js";
import { kind, map, projection } from "../model/map.js";
import { settings } from "../model/settings.js";
import { row, section, select, slider } from "./controls.js";
import { moreFields } from "./more_fields.js";
import { without } from "./schema_form.js";

const CONTROLLED = ["space", "units", "diagonal", "size", "radius"];

/** Up to a twentieth of the map, in about a hundred round steps. */
function radiusRange() {
  const { box = [0, 0, 1, 1], unit = 1, grid } = projection.value ?? {};
  const side = Math.max(box[2] - box[0], box[3] - box[1]) / unit || 1;
  const most = Math.max(grid ? 5 : side / 20, profile.value.radius ?? 0);
  const step = roundTo(most / 100, most / 100);
  return [0, Math.ceil(most / step) * step, step];
}

export function agentPanel() {
  const profiles = () =>
    Object.keys(map.value?.summary.profiles ?? {}).filter((name) => name !== "default");
  /** @param {string} field */
  const optionsOf = (field) => () => [["", "default"], ...choices("path", field)];
  return section(
    "Agent",
    when(
      () => profiles().length > 0 || settings.profile.value,
      row(
        "Profile",
        select("Profile", settings.profile, () => [["", "default"], ...profiles()]),
      ),
    ),
    when(
      () => kind.value !== "graph" && !projection.value?.grid?.corners && !projection.value?.is3d,
      row("Space", select("Space", settings.space, optionsOf("space"))),
    ),
    when(
      () => isOnSquares.value,
      row("Diagonals", select("Diagonals", settings.diagonal, optionsOf("diagonal"))),
    ),
    when(
      () => isOnSquares.value,
      row(
        "Size",
        slider("Size", {
          get: () => size.value,
          set: (value) => (settings.size.value = value),
          range: () => [1, 8, 1],
        }),
      ),
    ),
    when(
      () => hasRadius.value,
      row(
        "Radius",
        slider("Radius", {
          get: () => radius.value,
          set: (value) => (settings.radius.value = value),
          range: radiusRange,
          words: formatNumber,
        }),
      ),
    ),
    moreFields(
      () => without(namedSchema("Movement").properties ?? {}, CONTROLLED),
      settings.movement,
    ),
  );
}
