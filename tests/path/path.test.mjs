// What `lissom/path` adds to the Rust pathfinder, whose own tests check the routes.

import assert from "node:assert/strict";
import test from "node:test";
import { createPathfinder, WALL } from "../../npm/dist/path.js";
import { examples } from "../manual/pages.mjs";
import { bundle } from "../render/harness.mjs";
import { wasmFile } from "../render/modules.mjs";
import { openPage, project } from "../render/session.mjs";

const at = (x, y) => ({ x, y });
const field = (options) =>
  createPathfinder({ width: 10, height: 10, wasm: wasmFile("path"), ...options });

test("the manual's example runs in a page", async (t) => {
  const page = await openPage(t);
  const logged = page.waitForEvent("console", (message) => message.type() === "log");
  await page.addScriptTag({ type: "module", content: examples("docs/paths.md", "ts")[0] });
  assert.match((await logged).text(), /^61 cells/);
});

test("it brings in no renderer", async () => {
  const source = 'import { createPathfinder } from "lissom/path"; createPathfinder({});';
  const names = Object.keys(await bundle(project, source)).map((name) =>
    name.replace(/-.*\./, "."),
  );
  assert.deepEqual(names.sort(), ["assets/entry.js", "assets/path.wasm"]);
});

test("routes come for one goal, the nearest and all", async () => {
  const finder = await field({
    width: 4,
    height: 2,
    moves: 4,
    weights: [1, 9, 1, WALL, 1, 1, 1, 1],
  });
  const [got, goals] = [{}, [at(3, 0), at(3, 1), at(0, 1)]];
  finder.find(at(0, 0), at(2, 0), (route) => (got.one = route));
  finder.find(at(0, 0), at(3, 0), (route) => (got.none = route ?? "none"));
  finder.findNearest(at(0, 0), goals, (route) => (got.nearest = route.goal));
  finder.findAll(at(0, 0), goals, (routes) => (got.all = routes.map((route) => route.goal)));
  assert.equal(finder.waiting, 4);
  finder.step(Infinity);
  assert.deepEqual([...got.one.cells], [0, 0, 0, 1, 1, 1, 2, 1, 2, 0]);
  assert.deepEqual(
    [got.one.cost, got.one.length, got.one.at(4), got.one.at(5)],
    [4, 5, at(2, 0), undefined],
  );
  assert.deepEqual([got.none, got.nearest, got.all, finder.idle], ["none", 2, [2, 1], true]);
});

test("a callback may cancel, build or throw, and the other answers stay right", async () => {
  const finder = await field();
  const routes = [];
  const cancelled = finder.find(at(0, 0), at(1, 1), () => assert.fail("it was cancelled"));
  finder.find(at(0, 0), at(9, 0), (route) => routes.push(route));
  const first = () => {
    cancelled.cancel();
    finder.setWeight(at(5, 0), WALL);
    throw new Error("the game's own");
  };
  finder.find(at(0, 0), at(0, 1), first, { priority: 1 });
  assert.throws(() => finder.step(), /the game's own/);
  while (finder.waiting > 0) finder.step();
  assert.equal(routes.length, 1);
  assert.notDeepEqual(routes[0].at(5), at(5, 0));
  assert.equal(routes[0].cutAt(), undefined);

  finder.setWeight(routes[0].at(3), WALL);
  assert.deepEqual([routes[0].cutAt(4), routes[0].cutAt(1)], [undefined, 3]);
});

test("a route that is built on is found again, and can still be cancelled", async () => {
  const [finder, told] = [await field(), []];
  finder.find(at(0, 0), at(1, 0), () => finder.setWeight(at(5, 5), WALL), { priority: 127 });
  const ask = (name, priority) =>
    finder.find(at(0, 5), at(9, 5), (route) => told.push([name, route.at(0), route.cutAt()]), {
      priority,
    });
  const [, , dropped] = [ask("last", -128), ask("first", 3), ask("dropped", 0)];
  finder.step(Infinity);
  assert.deepEqual([told, finder.waiting], [[], 3]);
  dropped.cancel();
  finder.step(Infinity);
  const whole = ["first", "last"].map((name) => [name, at(0, 5), undefined]);
  assert.deepEqual([told, finder.idle], [whole, true]);
});

test("numbers that are not cells, weights or sizes are errors", async () => {
  const finder = await field();
  assert.throws(() => finder.find(at(0, 10), at(0, 0), assert.fail), /Cell 0, 10 is off the grid/);
  assert.throws(() => finder.find(at(0, 0), at(1.5, 0), assert.fail), /x must be a whole number/);
  assert.throws(() => finder.find(at(0, 0), at(1, 0)), /needs a function/);
  assert.throws(() => finder.findAll([0, 0], [[3, 3]], assert.fail), /as in { x: 0, y: 0 }/);
  assert.throws(() => finder.weight(at(0, Number.NaN)), /y must be a whole number, not NaN/);
  assert.throws(() => finder.setWeight(at(0, 0), 256), /from 0 to 255, not 256/);
  assert.throws(() => finder.step(-1), /budget/);
  assert.throws(() => finder.step(Number.NaN), /budget/);
  await assert.rejects(field({ weights: [1, 2, 3] }), /100 cells but 3 weights/);
  await assert.rejects(field({ width: 1, height: 1, weights: [0.5] }), /not 0.5/);
  await assert.rejects(field({ width: 9000 }), /1 to 8192 cells/);
  assert.deepEqual([finder.waiting, finder.weight(at(0, 0))], [0, 1]);
});
