// Plays the town demo as a player would.

import assert from "node:assert/strict";
import test, { after } from "node:test";
import { launchWithWebGl } from "../render/harness.mjs";
import { measureFill, openTown, serveTown } from "./harness.mjs";

const [WIDTH, HEIGHT] = [640, 400];
const SCREEN = { viewport: { width: WIDTH, height: HEIGHT } };
const [WALL, ROAD, EARTH] = [0, 1, 5];
const [MOVE, PAVE, FLIP] = [0, 1, 2].map((place) => [48 + 64 * place, HEIGHT - 48]);

const [browser, origin] = [await launchWithWebGl(), await serveTown()];
after(() => browser.close());
const tab = await openTown(browser, origin, SCREEN);

async function drag(from, to) {
  await tab.mouse.move(...from);
  await tab.mouse.down();
  await tab.mouse.move(...to, { steps: 2 });
  await tab.mouse.up();
  await tab.evaluate(() => town.update(0));
}
const tap = (at) => drag(at, at);

/** A point in every cell on screen, with the cell's weight. */
const survey = () =>
  tab.evaluate(() => {
    const cells = [];
    for (let row = 0; row * 15 < innerHeight; row++) {
      for (let x = 5 + (row % 2) * 30; x < innerWidth; x += 60) {
        cells.push({ at: [x, row * 15 + 3], weight: town.survey(x, row * 15 + 3)[0] });
      }
    }
    return cells;
  });

/** The points whose cells have gone from one weight to another. */
const changed = (before, now, from, to) =>
  now.filter(({ weight }, at) => before[at].weight === from && weight === to).map(({ at }) => at);

/** How far the pixels in the middle of the screen are from the grey of ink. */
const colourfulness = () =>
  tab.evaluate(async () => {
    await show();
    const pixels = new Uint8Array(4 * 400 * 200);
    gl.readPixels(120, 100, 400, 200, gl.RGBA, gl.UNSIGNED_BYTE, pixels);
    let sum = 0;
    for (let at = 0; at < pixels.length; at += 4) sum += Math.abs(pixels[at] - pixels[at + 2] - 12);
    return sum;
  });

test("the page starts by itself", async () => {
  const page = await browser.newPage({ viewport: { width: 200, height: 150 } });
  await page.goto(`${origin}/index.html`);
  await page.locator("p").waitFor({ state: "hidden", timeout: 120_000 });
  await page.close();
});

test("the whole town is there, and blooms from ink to colour", async () => {
  assert.deepEqual(await tab.evaluate(() => [...town.census()]), [20_000, 2000]);
  await tab.evaluate(() => town.update(0));
  const inInk = await colourfulness();
  await tab.evaluate(() => play(3));
  assert((await colourfulness()) > 1.1 * inInk);
});

test("a building is selected, moved to bare earth and flipped", async () => {
  const before = await survey();
  const bare = before.filter(({ weight }) => weight === EARTH);
  // Some of these are trees or water, and some of the earth has no room.
  const moved = await tab.evaluate(
    ([walls, bare]) => {
      const press = (kind, [x, y]) => town.input(kind, 9, x, y, 1);
      for (const from of walls) {
        for (const to of bare) {
          town.tour(0);
          for (const kind of ["pointerdown", "pointerup", "pointerdown"]) press(kind, from);
          for (const kind of ["pointermove", "pointerup"]) press(kind, to);
          town.tour(0);
          if (town.survey(...from)[0] !== 0) return to;
        }
      }
    },
    [before.filter(({ weight }) => weight === WALL), bare].map((cells) =>
      cells.map(({ at }) => at).filter(([, y]) => y < HEIGHT - 90),
    ),
  );
  assert(moved);
  const now = await survey();
  assert.notEqual(changed(before, now, WALL, EARTH).length, 0);
  assert.notEqual(changed(before, now, EARTH, WALL).length, 0);
  assert.equal(changed(before, now, ROAD, WALL).length, 0);

  await tab.evaluate(() => town.update(0));
  const unflipped = await colourfulness();
  await tap(FLIP);
  assert.notEqual(await colourfulness(), unflipped);
});

test("its panel blurs the town behind it within six draw calls, until it is let go", async () => {
  const calls = () =>
    tab.evaluate(() => {
      let count = 0;
      gl.drawArraysInstanced = () => count++;
      play(0.1);
      town.draw();
      delete gl.drawArraysInstanced;
      return count;
    });
  assert.equal(await calls(), 5);
  await tap([150, 80]);
  assert.equal(await calls(), 1);
});

test("walkers take a road that has been painted, and never stand in a wall", async () => {
  const visits = (points) =>
    tab.evaluate((points) => {
      let count = 0;
      for (let second = 0; second < 60; second++) {
        play(1);
        for (const [x, y] of points) count += town.survey(x, y)[1];
      }
      return count;
    }, points);
  const before = await survey();
  const pointsOf = (wanted) => before.filter(({ weight }) => weight === wanted).map(({ at }) => at);
  const unpaved = await visits(pointsOf(EARTH));
  await tap(PAVE);
  for (let y = 4; y < HEIGHT - 90; y += 15) await drag([2, y], [WIDTH - 2, y]);
  await tap(MOVE);
  const paved = changed(before, await survey(), EARTH, ROAD);
  assert(paved.length > 10, `${paved.length} cells`);
  assert((await visits(paved)) > 2 * unpaved + 20);
  assert.equal(await visits(pointsOf(WALL)), 0);
});

test("a drag pans, and a pinch zooms", async () => {
  const camera = () => tab.evaluate(() => [...town.camera()]);
  const [x, y, zoom] = await camera();
  await drag([300, 200], [240, 170]);
  assert.deepEqual(
    (await camera()).map(Math.round),
    [x + 60 / zoom, y + 30 / zoom, zoom].map(Math.round),
  );
  await tab.evaluate(() => {
    town.input("pointerdown", 1, 300, 200, 1);
    town.input("pointerdown", 2, 340, 200, 1);
    town.input("pointermove", 2, 380, 200, 1);
  });
  assert.equal((await camera())[2], 2 * zoom);
});

test("the tour takes at most three draw calls, and diamonds halve the fill", async () => {
  const most = await tab.evaluate(async () => {
    const draws = (await import("/bench/draws.js")).countDraws();
    return Math.max(
      ...Array.from({ length: 36 }, (_, step) => {
        draws.calls = 0;
        town.tour(step / 2);
        play(0.5);
        town.draw();
        return draws.calls;
      }),
    );
  });
  assert(most >= 1 && most <= 3, `${most} draw calls`);
  await tab.close();
  assert((await measureFill(browser, origin, SCREEN)) < 0.55);
});
