// `lissom/path` on three square towns, each a file of weights.

import assert from "node:assert/strict";
import { createPathfinder, WALL } from "../../../npm/dist/path.js";
import { memory } from "../../../npm/dist/wasm/path.js";
import { inputs, inRounds, print } from "./jobs.mjs";

const USUAL_SIDE = 1295;
const [PLAIN_ROWS, TRIES, NEAR, CELLS_FOR_EACH_REQUEST] = [64, 2000, 24, 168];
let state = 1;

function between(least, end) {
  state = (state * 48271) % 2147483647;
  return least + (state % (end - least));
}

const towns = inputs();
await inRounds(2, towns, async (time, weights) => {
  const [cells, side] = [weights.length, Math.sqrt(weights.length)];
  let [finder, slices] = [undefined, 0];
  const finish = () => {
    for (slices = 0; !finder.idle; slices++) finder.step();
  };
  const travel = (trips) => {
    let found = 0;
    trips.forEach(([start, goal], at) => {
      finder.find(start, goal, (route) => (found += Boolean(route)), { priority: at % 5 });
    });
    finish();
    return found;
  };
  const trips = (length, top, bottom, reach) =>
    Array.from({ length }, () => {
      const width = top === 0 ? Math.min(side, USUAL_SIDE) : side;
      const [x, y] = [between(reach, width - reach), between(top + reach, bottom - reach)];
      const goal = { x: between(x - reach, x + reach), y: between(y - reach, y + reach) };
      return [{ x, y }, goal];
    });

  await time("ts_path_prepare", cells, "cell", async () => {
    finder = await createPathfinder({ width: side, height: side, weights });
    finish();
  });
  const requests = Math.floor(cells / CELLS_FOR_EACH_REQUEST);
  for (const [name, some] of [
    ["ts_path_near_in_town", trips(TRIES, PLAIN_ROWS, side, NEAR)],
    ["ts_path_near_on_plain", trips(TRIES, 0, PLAIN_ROWS, NEAR)],
    ["ts_path_queue", trips(requests, PLAIN_ROWS, side, 3)],
  ]) {
    assert((await time(name, some.length, "request", () => travel(some))) > some.length / 4);
  }
  const corners = [0, side - 1].map((at) => ({ x: at, y: at }));
  const slicesTaken = () => slices;
  assert.equal(await time("ts_path_far", slicesTaken, "slice", () => travel([corners])), 1);

  const sites = trips(TRIES, PLAIN_ROWS, side, 3);
  await time("ts_path_edit", TRIES, "edit", () => {
    sites.forEach(([{ x, y }], at) => {
      finder.fill({ x, y, width: 2, height: 2 }, [WALL, WALL, 3, 1][at % 4]);
      finder.step();
    });
    finish();
  });
  await time("ts_path_divide", cells, "cell", () => {
    finder.fill({ x: side >> 1, y: 0, width: 1, height: side }, WALL);
    finish();
  });
  const across = () => [0, side - 1].map((x) => ({ x, y: between(0, PLAIN_ROWS) }));
  const cut = Array.from({ length: requests }, across);
  assert.equal(await time("ts_path_unreachable", requests, "request", () => travel(cut)), 0);
  finder.destroy();
});
print({ path_bytes_for_each_cell: memory().byteLength / towns[2].length });
