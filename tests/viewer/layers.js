import assert from "node:assert/strict";
import {
  HALL_SETTINGS,
  YARD_SETTINGS,
  ask,
  eventually,
  isFloor,
  isWall,
  viewerTest,
} from "./rig.js";

const isTinted = (colour) => !isFloor(colour) && !isWall(colour);
const isWarm = ([red, , blue]) => red > blue + 50;
const isCold = ([red, , blue]) => blue > red + 30 && !isFloor([red, 65, blue]);

/** The pixels of the first canvas that are near white, which only arrows are. */
const countArrowPixels = (page) =>
  page
    .locator("canvas")
    .first()
    .evaluate((canvas) => {
      const { data } = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
      return data.filter(
        (red, i) => i % 4 === 0 && red > 120 && data[i + 1] >= red && data[i + 2] > data[i + 1],
      ).length;
    });

viewerTest(
  "a grid's layers show its terrain, components, distances and flow",
  async (viewer, page) => {
    await viewer.open(HALL_SETTINGS);
    await viewer.draws([1, 4], isTinted);
    await viewer.click("terrain");
    await viewer.draws([1, 4], isFloor);

    await viewer.click("components");
    const mainland = await viewer.draws([0, 5], isTinted);
    assert.deepEqual(await viewer.colourAt([11, 5]), mainland);
    assert.notDeepEqual(await viewer.draws([11, 0], isTinted), mainland);
    await viewer.click("components");

    await viewer.click("distance");
    await viewer.draws([8, 0], isWarm);
    await viewer.draws([0, 0], isCold);
    await viewer.draws([11, 0], isFloor);
    const { distances } = await ask("hall/field", { targets: [[7, 1]] });
    await viewer.sees(Math.max(...distances.flat()).toPrecision(5));
    await viewer.click("distance");
    await viewer.draws([8, 0], isFloor);

    const before = await countArrowPixels(page);
    await viewer.click("flow");
    await eventually(async () => assert.ok((await countArrowPixels(page)) > before + 300));

    await viewer.control("Size").fill("2");
    await viewer.draws([4.3, 0.35], (colour) => isTinted(colour) && colour[2] < 92);
  },
);

viewerTest("a raster has a radius too", async (viewer) => {
  await viewer.open({ ...YARD_SETTINGS, space: "grid" });
  await viewer.control("Radius").fill("30");
  const query = { from: [100, 300], to: [900, 300], space: "grid", radius: 30 };
  await viewer.shows(await ask("yard/path", query));
  await viewer.draws([515, 300], isTinted);
});

viewerTest("a mesh's layers follow the radius", async (viewer) => {
  await viewer.open(YARD_SETTINGS);
  await viewer.draws([450, 300], isWall);
  await viewer.draws([515, 300], isFloor);
  await viewer.control("Radius").fill("30");
  await viewer.shows(await ask("yard/path", { from: [100, 300], to: [900, 300], radius: 30 }));
  await viewer.draws([515, 300], isTinted);
  await viewer.draws([545, 300], isFloor);

  const { nodes } = await ask("yard/network", { radius: 30 });
  const node = nodes.find(([x, y]) => x < 300 && y < 180);
  await viewer.draws(node, isFloor);
  for (const layer of ["network", "mesh", "components"]) {
    await viewer.click(layer);
    // A line is thinner than a pixel's error, so its neighbours count too.
    await eventually(async () => {
      const colours = await Promise.all(
        [-1, 0, 1].map((off) => viewer.colourAt([node[0], node[1] + off])),
      );
      assert.ok(colours.some(isTinted), layer);
    });
    await viewer.click(layer);
    await viewer.draws(node, isFloor);
  }
  await viewer.click("distance");
  await viewer.draws([900, 400], isWarm);
  await viewer.draws([100, 100], isCold);
  await viewer.draws([450, 300], isWall);
});
