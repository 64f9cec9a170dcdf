// `lissom/path` beside easystarjs, on the maps and trips in a JSON file. Prints figures as JSON.

import fs from "node:fs";
import EasyStar from "easystarjs";
import { createPathfinder } from "../npm/dist/path.js";
import { wasmFile } from "../tests/render/modules.mjs";

const cell = ([x, y]) => ({ x, y });
const isWrong = (cost, best) => !(Math.abs(cost - best) <= 1e-5 * best + 1e-6);
const slices = [];
const wrong = { ours: 0, peer: 0 };

async function ours({ size: [width, height], weights, trips }) {
  const finder = await createPathfinder({ width, height, weights, wasm: wasmFile("path") });
  const runOut = () => {
    while (!finder.idle) {
      const start = performance.now();
      finder.step();
      slices.push(performance.now() - start);
    }
  };
  runOut();
  const start = performance.now();
  for (const [from, to, best] of trips)
    finder.find(cell(from), cell(to), (route) => (wrong.ours += isWrong(route?.cost, best)));
  runOut();
  const elapsed = performance.now() - start;
  finder.destroy();
  return elapsed;
}

function peer({ size: [width, height], weights, trips }) {
  const finder = new EasyStar.js();
  finder.setGrid(
    Array.from({ length: height }, (_, y) => weights.slice(y * width, (y + 1) * width)),
  );
  finder.setAcceptableTiles([1]);
  finder.enableDiagonals();
  finder.disableCornerCutting();
  finder.enableSync();
  const length = (path) =>
    path
      ?.slice(1)
      .reduce((sum, to, at) => sum + Math.hypot(to.x - path[at].x, to.y - path[at].y), 0);
  const start = performance.now();
  for (const [from, to, best] of trips) {
    finder.findPath(...from, ...to, (path) => (wrong.peer += isWrong(length(path), best)));
    finder.calculate();
  }
  return performance.now() - start;
}

const maps = JSON.parse(fs.readFileSync(process.argv[2]));
// Both sides warm up on the first map.
await ours(maps[0]);
peer(maps[0]);
slices.length = wrong.ours = wrong.peer = 0;

let logarithms = 0;
for (const map of maps) logarithms += Math.log(peer(map) / (await ours(map)));
slices.sort((one, other) => one - other);
const figures = {
  typescript_vs_easystar: Math.exp(logarithms / maps.length),
  typescript_slice_p99_ms: slices[Math.ceil(slices.length * 0.99) - 1],
  typescript_trips: maps.flatMap((map) => map.trips).length,
  typescript_wrong_paths: wrong.ours,
  easystar_wrong_paths: wrong.peer,
};
console.log(JSON.stringify(figures));
