// Maps from TypeScript, through the real `lissom build`.

import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import test from "node:test";
import { PNG } from "pngjs";
import { needsLissom, readJson, runLissom } from "../atlas/harness.mjs";
import { inPage, mounts } from "../render/session.mjs";

const [RED, GREEN, BLUE, BLACK] = [
  [255, 0, 0],
  [0, 255, 0],
  [0, 0, 255],
  [0, 0, 0],
];

/** Three tiles of 40×20. The first is red on its left and blue on its right. */
function sheet() {
  const png = new PNG({ width: 120, height: 20 });
  const colours = [RED, BLUE, GREEN, GREEN, BLUE, BLUE];
  for (let at = 0; at < 120 * 20; at++) {
    png.data.set([...colours[Math.floor((at % 120) / 20)], 255], 4 * at);
  }
  return PNG.sync.write(png);
}

const MAP = {
  orientation: "orthogonal",
  ...{ width: 4, height: 3, tilewidth: 40, tileheight: 20 },
  properties: [{ name: "名", type: "string", value: "水乡" }],
  tilesets: [
    {
      ...{ firstgid: 1, name: "land", image: "land.png", tilewidth: 40, tileheight: 20 },
      tiles: [
        { id: 1, type: "road", properties: [{ name: "cost", type: "int", value: 1 }] },
        { id: 2, animation: [100, 300].map((duration, at) => ({ tileid: 2 - at, duration })) },
      ],
    },
  ],
  layers: [
    { type: "tilelayer", name: "roads", width: 4, height: 3, data: [1, 3, ...Array(10).fill(0)] },
    {
      type: "objectgroup",
      name: "houses",
      objects: [
        { id: 1, name: "inn", gid: 2, x: 100, y: 140, width: 80, height: 40 },
        { id: 2, name: "gate", type: "spawn", point: true, x: 60, y: 30 },
      ],
    },
  ],
};

function build(t) {
  const files = { "town.tmj": JSON.stringify(MAP), "land.png": sheet(), "torn.tmx": "<map" };
  mounts.out = runLissom(t, files, "build", "--target", "web");
  return mounts.out;
}

test("a built map is drawn, read, changed and destroyed", needsLissom, async (t) => {
  build(t);
  const seen = await inPage(t, async ({ newScene, loadAssets, colourAt, refusal }) => {
    const { loadMap, FLIP_X } = await import("lissom/map");
    const scene = await newScene();
    const assets = await loadAssets(scene, "/out/lissom-manifest.json");
    const map = await (await loadMap(assets, "town.tmj")).load();
    const roads = map.tileLayer("roads");
    const colours = [colourAt(scene, 5, 5), colourAt(scene, 45, 5), colourAt(scene, 45, 5, 0.35)];
    roads.setTile(3, 2, 1 | FLIP_X);
    colours.push(colourAt(scene, 125, 45), colourAt(scene, 170, 110));
    const [inn, gate] = map.objects;
    const facts = {
      colours,
      tiles: [roads.tile(3, 2), roads.tiles().length, scene.stats.drawCalls],
      cells: [map.cellAt(...gate.position), map.cellAt(-1, 0), map.cellCentre(3, 2), map.bounds],
      named: [map.data.properties.名, inn.class, inn.properties.cost, gate.class, gate.shape],
      picked: scene.pick(170, 110) === map.sprite(inn) && !gate.properties.constructor,
      second: (await loadMap(assets, "town.tmj")).layer("roads").name,
    };
    const refusals = [
      () => roads.setTile(4, 0, 1),
      () => roads.tile(0.5, Number.NaN),
      () => roads.setTile(0, 0, 9),
      () => map.tileLayer("houses"),
      () => loadMap(assets, "torn.tmx"),
      () => map.destroy() ?? scene.layer("houses"),
    ];
    facts.refusals = [];
    for (const attempt of refusals) facts.refusals.push(await refusal(attempt));
    return facts;
  });
  assert.deepEqual(seen.colours, [RED, BLUE, GREEN, BLUE, GREEN]);
  assert.deepEqual(seen.tiles, [2 ** 31 + 1, 12, 1]);
  const bounds = { left: 0, top: 0, right: 160, bottom: 60 };
  assert.deepEqual(seen.cells, [{ x: 1, y: 1 }, undefined, { x: 140, y: 50 }, bounds]);
  assert.deepEqual(seen.named, ["水乡", "road", 1, "spawn", "point"]);
  assert.deepEqual([seen.picked, seen.second], [true, "roads'"]);
  const causes = [
    /4, 0 is off the grid/,
    /whole/,
    /id 9/,
    /houses has no tiles/,
    /torn.tmx/,
    /no layer/,
  ];
  for (const [at, cause] of causes.entries()) assert.match(seen.refusals[at], cause);
});

test("a damaged map is an error that names it, and leaves no layer", needsLissom, async (t) => {
  const out = build(t);
  const file = path.join(out, readJson(out, "lissom-manifest.json").compiled["town.tmj"].file);
  const whole = fs.readFileSync(file, "utf8");
  for (const [damaged, cause] of [
    [whole.slice(0, -9), /town.tmj.*damaged/],
    [whole.replace("\x01", "\x02"), /another version/],
    [whole.replace('"tile":2', '"tile":8'), /town.tmj.*id 8/],
  ]) {
    fs.rmSync(file);
    fs.writeFileSync(file, damaged);
    const [message, layer] = await inPage(t, async ({ newScene, loadAssets, refusal }) => {
      const [{ loadMap }, scene] = [await import("lissom/map"), await newScene()];
      const assets = await loadAssets(scene, "/out/lissom-manifest.json");
      return [
        await refusal(() => loadMap(assets, "town.tmj")),
        await refusal(() => scene.layer("roads")),
      ];
    });
    assert.match(message, cause);
    assert.match(layer, /no layer/);
  }
});

test("a tilemap is made in code, and scrolls with parallax", async (t) => {
  const seen = await inPage(t, async ({ newScene, solid, colourAt }) => {
    const [{ Tilemap }, scene] = [await import("lissom/map"), await newScene()];
    const grid = { orientation: "orthogonal", size: [100, 100], cellSize: [32, 32] };
    const tilemap = new Tilemap(scene, grid);
    tilemap.defineTile(1, scene.addImage(solid(32, 32, [0, 255, 0, 255])));
    const ground = tilemap.addTileLayer("ground");
    ground.setTiles(0, 0, new Uint32Array(100 * 100).fill(1));
    scene.camera.lookAt(-5000, 0);
    const far = colourAt(scene, 110, 90);
    ground.setParallax(0, 0);
    return [far, colourAt(scene, 110, 90), colourAt(scene, 90, 90)];
  });
  assert.deepEqual(seen, [BLACK, GREEN, BLACK]);
});
