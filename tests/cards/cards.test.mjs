// The card demo, built and played as a player would get it.

import assert from "node:assert/strict";
import path from "node:path";
import test, { after } from "node:test";
import { PNG } from "pngjs";
import { launchWithWebGl } from "../render/harness.mjs";
import { buildCards, openCards, PICTURES } from "./harness.mjs";

const url = await buildCards();
const browser = await launchWithWebGl();
after(() => browser.close());
const deviceScaleFactor = Number(process.env.CARDS_PIXEL_RATIO ?? 1);
const { page, faults, run, setTier } = await openCards(browser, url, { deviceScaleFactor });
const canvas = page.locator("canvas");
test.afterEach(() => assert.deepEqual(faults.splice(0), []));

test.beforeEach(() => page.evaluate("while (game.screens.stack.length > 1) game.screens.close()"));

const stack = () => page.evaluate("game.screens.stack.join(' ')");
const dot = (address) => page.evaluate((address) => game.dots.state(address), address);

/** Clicks a button with the mouse, and plays until the screens that it opens are there. */
async function click(name) {
  await canvas.click({
    position: await page.evaluate((name) => game.buttons.get(name), name),
    force: true,
  });
  await run(async ({ open, play }) => [await open(game.screens.stack.at(-1)), play(2)].length);
}

/** Saves a picture of the screen, and checks that it has one. */
async function look(name) {
  await run(() => game.scene.render());
  const { data } = PNG.sync.read(
    await page.screenshot({
      path: path.join(PICTURES, `${name}.png`),
      clip: await canvas.boundingBox(),
    }),
  );
  const colours = new Set(new Uint32Array(data.buffer, data.byteOffset, data.length / 4));
  assert(colours.size > 1000 && !colours.has(0xffff00ff), `${name} is blank, or has a placeholder`);
}

test("it starts from a small first package, and falls asleep", async () => {
  await page.waitForFunction("game.scene.asleep");
  const { required, priority, background } = await page.evaluate("stream.progress");
  assert(required.totalBytes > 0 && priority.totalBytes > 0 && background.totalBytes > 0);
  const fetched = await page.evaluate(
    'performance.getEntriesByType("resource").map(({ name }) => name)',
  );
  assert(!fetched.some((name) => /audio.*wasm/.test(name)), "sound waits for the first touch");
  await page.getByText("asleep").waitFor();
});

test("the tier changes the lanterns and the frame rate", async () => {
  const seen = [];
  for (const tier of ["high", "low", "high"]) {
    await run(() => {});
    await setTier(tier);
    seen.push(await run(({ play }) => [play(3).sprites, game.scene.frameRate]));
  }
  const [[many, fast], [few, slow]] = seen;
  assert(many > few + 20 && fast > slow, `${seen}`);
  await look("home");
  await page.screenshot({ path: path.join(PICTURES, "page.png") });
});

test("reading the mail behind a live blur clears its dot, and lights more heroes'", async () => {
  const before = [await dot("mail"), await dot("hero")];
  await click("mail");
  assert.equal(await stack(), "home mail");
  assert((await run(({ play }) => play().blurPasses)) > 0);
  await look("mail");
  await click("Claim");
  assert.deepEqual([before[0].count, (await dot("mail")).lit, await stack()], [2, false, "home"]);
  assert((await dot("hero")).count > before[1].count);
});

test("the hero list is one draw call while its emblem turns, scrolls, and stacks frozen pop-ups", async () => {
  await click("heroes");
  const cost = ({ play }) => {
    game.stir();
    const { draws, cachedGroups, quads } = play(4);
    return { draws, cachedGroups, quads };
  };
  const cached = await run(cost);
  await page.getByLabel("Cached hero list").uncheck();
  const direct = await run(cost);
  await page.getByLabel("Cached hero list").check();
  assert.deepEqual([cached.draws, cached.cachedGroups, direct.cachedGroups], [1, 1, 0]);
  assert(3 * cached.quads < direct.quads);
  await look("heroes");

  await canvas.hover();
  await page.mouse.wheel(0, 72 * deviceScaleFactor);
  await page.waitForFunction("game.scene.renderChanges()");
  await click("first hero");
  assert.deepEqual(await page.evaluate("[game.chosen.id, game.chosen.level]"), [1, 26]);
  await look("hero");
  await click("Level up");
  assert.equal(await stack(), "home heroes hero poor");
  assert.equal(await run(({ play }) => play(2).draws), 0);
  await look("poor");
  await click("Very well");
  await canvas.click({ position: { x: 8, y: 8 } });
  await click("back");
  assert.equal(await stack(), "home");
});

test("a drawn card's large picture is freed afterwards", async () => {
  await click("summon");
  await look("summon");
  const pictureBytes = ({ play }) => {
    const { textureBytes, targetBytes } = play(14);
    return textureBytes - targetBytes;
  };
  const before = await run(pictureBytes);
  await click("Draw a card");
  assert.equal((await run(pictureBytes)) - before, 480 * 672 * 4);
  await look("card");
  await click("Welcome");
  assert.equal(await run(pictureBytes), before);
  assert.equal((await dot(["hero", 0])).show, "new");
  await click("back");
});

test("the map opens on its snapshot the second time", async () => {
  const firstFrame = async ({ play, playUntil }) => {
    const opening = game.open("map");
    const { quads } = play();
    await playUntil(opening);
    return quads;
  };
  assert((await run(firstFrame)) > 1, "the home screen stays while it loads");
  await look("map");
  await click("back");
  assert.equal(await run(firstFrame), 1);
  await click("back");
});

test("the battle's switch speeds the effects and not the music", async () => {
  await click("battle");
  await page.evaluate(async () => {
    const audio = await game.speakers.audio;
    window.speeds = {};
    for (const name of ["effects", "music"]) {
      const bus = audio.bus(name);
      const setSpeed = bus.setSpeed.bind(bus);
      bus.setSpeed = (speed, glide) =>
        setSpeed(Object.assign(window.speeds, { [name]: speed })[name], glide);
    }
  });
  await click("3×");
  assert.deepEqual(await page.evaluate("speeds"), { effects: 3 });
  await run(({ play }) => play(36));
  await look("battle");
  await click("back");
});

test("no screen takes over three draw calls, and opening them all leaks nothing", async () => {
  assert.equal(await run(({ leakedBytes }) => leakedBytes(4)), 0);
  const most = await run(({ mostDrawCalls }) => mostDrawCalls);
  assert(
    Object.keys(most).length === 10 && Math.max(...Object.values(most)) <= 3,
    JSON.stringify(most),
  );
});
