// Idle frames, sleep, cached groups, backdrops, text and the stack of screens, in Chromium.

import assert from "node:assert/strict";
import test from "node:test";
import { inPage } from "./session.mjs";

const [RED, GREEN, BLUE, BLACK] = ["255,0,0", "0,255,0", "0,0,255", "0,0,0"];

test("an idle frame draws nothing, and a sleeping loop wakes for every kind of change", async (t) => {
  const seen = await inPage(t, async ({ newScene, solid, countDraws, until, loseContext }) => {
    const scene = await newScene();
    const [draws, image] = [countDraws(scene), scene.addImage(solid(9, 9, [255, 0, 0, 255]))];
    const sprite = scene.add(image, { x: 1 });
    let updates = 0;
    scene.start(() => updates++, { sleep: true });
    const changes = {
      nothing: () => scene.wake(),
      move: () => sprite.moveTo(5, 5),
      tint: () => Object.assign(sprite, { tint: 0x808080 }),
      camera: () => scene.camera.pan(1, 0),
      background: () => Object.assign(scene, { background: 0x102030 }),
      resize: () => [scene.resize(100, 100), scene.resize(200, 150)],
      context: () => loseContext(scene),
      flipbook: async () => {
        sprite.show(scene.addFlipbook([image, image], { fps: 2, loop: false }));
        await until(() => draws.count === 2);
      },
    };
    const drawn = {};
    await until(() => scene.asleep);
    for (const [name, change] of Object.entries(changes)) {
      draws.count = 0;
      await change();
      await until(() => scene.asleep);
      drawn[name] = draws.count;
    }
    const before = updates;
    await new Promise((resolve) => setTimeout(resolve, 100));
    return { drawn, updatesAsleep: updates - before };
  });
  assert.deepEqual(seen, {
    drawn: {
      nothing: 0,
      move: 1,
      tint: 1,
      camera: 1,
      background: 1,
      resize: 1,
      context: 1,
      flipbook: 2,
    },
    updatesAsleep: 0,
  });
});

test("a cached, clipped list of outlined text looks as it does uncached, in one draw call", async (t) => {
  const seen = await inPage(
    t,
    async ({ newScene, noise, systemFont, addUiLayers, draw, worst, loseContext }) => {
      const scene = await newScene({ background: 0x304050, textureUnits: 8 });
      const [ui, font] = [
        addUiLayers(scene),
        systemFont(scene, { size: 13, outline: { width: 1.5 } }),
      ];
      const list = scene.addGroup({
        x: 10.3,
        y: 20,
        clip: { x: 0, y: 0, width: 150, height: 110 },
      });
      const rows = scene.addGroup({ group: list, y: -7 });
      const panel = scene.addImage(noise(140, 9), { atlas: false });
      for (let row = 0; row < 200; row++) {
        const icon = scene.addImage(noise(9, 9), { atlas: row > 11 });
        ui.panels.add(panel, { group: rows, y: 10 * row, opacity: 0.7 });
        ui.pictures.add(icon, { group: rows, y: 10 * row });
        ui.labels.add(font.text(`英雄 Hero ${row}`), { group: rows, x: 14, y: 10 * row - 4 });
      }
      const spinner = ui.pictures.add(panel, { x: 180, y: 8, scaleX: 0.1, anchor: 0.5 });
      const errors = [];
      const compare = () => {
        const cached = draw(scene);
        const { cachedGroups } = scene.stats;
        list.cached = false;
        errors.push(cachedGroups === 1 ? worst(cached, draw(scene)) : "not cached");
        list.cached = true;
        for (let frame = 0; frame < 3; frame++) scene.render();
      };
      scene.render();
      const uncached = scene.stats.drawCalls;
      list.cached = true;
      compare();
      scene.resize(200, 150, 2);
      compare();
      scene.render();
      await loseContext(scene);
      compare();
      const costs = (change) =>
        Array.from({ length: 4 }, () => {
          change();
          scene.render();
          const { drawCalls, cachedGroups, targetsCreated } = scene.stats;
          return [drawCalls, cachedGroups, targetsCreated].join();
        }).pop();
      const still = costs(() => spinner.rotation++);
      const scrolling = costs(() => rows.y--);
      return { errors, uncached, still, scrolling, again: costs(() => spinner.rotation++) };
    },
  );
  assert(
    seen.errors.every((error) => error <= 3),
    `${seen.errors}`,
  );
  assert.deepEqual(
    [seen.uncached, seen.still, seen.scrolling, seen.again],
    [2, "1,1,0", "2,0,0", "1,1,0"],
  );
});

test("system text is what a canvas would write, wraps, and fills in for a bitmap font", async (t) => {
  const seen = await inPage(
    t,
    async ({ newScene, systemFont, loadFont, pngUrl, solid, draw, refusal }) => {
      const scene = await newScene();
      const font = systemFont(scene, { size: 20, lineHeight: 30 });
      const label = scene.add(font.text("AVATAR"));
      const ink = (pixels) =>
        pixels.reduce((sum, value, at) => sum + (at % 4 === 1 ? value : 0), 0);
      const context = new OffscreenCanvas(200, 150).getContext("2d");
      Object.assign(context, { font: "20px sans-serif", fillStyle: "#fff" }).fillText(
        "AVATAR",
        0,
        22,
      );
      const written = context.getImageData(0, 0, 200, 150).data;
      const expected = written.reduce((sum, value, at) => sum + (at % 4 === 3 ? value : 0), 0);
      const [share, off] = [
        ink(draw(scene)) / expected,
        label.width - context.measureText("AVATAR").width,
      ];

      label.show(font.text("AVATAR AVATAR AVATAR", { width: label.width + 3 }));
      const lines = label.height / 30;
      const source = `common lineHeight=30 base=22\npage id=0 file="${await pngUrl(solid(9, 9, [0, 255, 0, 255]))}"
char id=49 x=0 y=0 width=6 height=9 xoffset=0 yoffset=0 xadvance=10 page=0`;
      const digits = await loadFont(scene, URL.createObjectURL(new Blob([source])));
      digits.fallback = font;
      label.show(digits.text("1A"));
      const hasPlaceholder = draw(scene).some((red, at, all) => at % 4 === 0 && red > all[at + 1]);
      const refused = [
        await refusal(() => systemFont(scene, { family: "3270 Mono" })),
        await refusal(() => systemFont(scene, { size: 0 })),
        await refusal(() => Object.assign(font, { fallback: digits })),
        await refusal(() => label.show(font.text("A", { width: Number.NaN }))),
      ];
      return { share, off, lines, hasPlaceholder, quads: scene.stats.quads, refused };
    },
  );
  assert(
    Math.abs(seen.share - 1) < 0.05 && Math.abs(seen.off) <= 1.5,
    `${seen.share}, ${seen.off}`,
  );
  assert.deepEqual([seen.lines, seen.hasPlaceholder, seen.quads], [3, false, 2]);
  const causes = [/not a CSS font/, /above zero/, /fall back on itself/, /width must be a number/];
  for (const [at, cause] of causes.entries()) assert.match(seen.refused[at], cause);
});

test("a slow screen shows what was there, or its snapshot, until it is ready", async (t) => {
  const seen = await inPage(t, async ({ newScene, solid, createScreens, colourAt, refusal }) => {
    const scene = await newScene();
    const screens = createScreens(scene, { residentScreens: 0 });
    const [colour, log] = [() => colourAt(scene, 50, 50).join(), []];
    const fill = (screen, rgb) =>
      void screen.addLayer("all").add(screen.own(scene.addImage(solid(200, 150, [...rgb, 255]))));
    let finish;
    screens.define("home", {}, (screen) => fill(screen, [255, 0, 0]));
    screens.define("map", { snapshot: 0.5 }, async (screen) =>
      fill(screen, await new Promise((resolve) => (finish = resolve))),
    );
    screens.define("pop-up", { backdrop: { blur: 4, tint: 0x000000 } }, () => {});
    screens.define("broken", {}, () => Promise.reject(new Error("No art.")));
    const visit = async (rgb) => {
      screens.switchTo("home");
      log.push(colour());
      const opening = screens.switchTo("map");
      log.push(colour());
      finish(rgb);
      await new Promise((resolve) => setTimeout(resolve));
      log.push(colour(), await opening);
    };
    await visit([0, 255, 0]);
    await visit([0, 0, 255]);
    screens.open("pop-up");
    log.push(colour(), screens.stack.join(), scene.pickAll(50, 50).length);
    screens.close();
    const failure = refusal(() => screens.open("broken"));
    scene.render();
    log.push(await failure, colour(), screens.built.join());
    return log;
  });
  const visits = [RED, RED, GREEN, true, RED, GREEN, BLUE, true];
  assert.deepEqual(seen, [...visits, BLACK, "map,pop-up", 0, "Error: No art.", BLUE, "map"]);
});

test("a pool is preloaded, capped and swept as the limits say", async (t) => {
  const seen = await inPage(t, async ({ newScene, solid, createScreens, refusal }) => {
    const scene = await newScene();
    const screens = createScreens(scene, {
      preloadCount: 2,
      poolSize: 6,
      cleanupIntervalSeconds: 10,
    });
    const image = scene.addImage(solid(4, 4, [255, 255, 255, 255]));
    const pool = screens.addPool({ make: () => scene.add(image) });
    const use = (count) => {
      const taken = Array.from({ length: count }, () => pool.take());
      scene.render();
      const { sprites } = scene.stats;
      for (const sprite of taken) pool.giveBack(sprite);
      return [sprites, taken.filter((sprite) => sprite.destroyed).length, pool.spare];
    };
    const after = (seconds) => [scene.render(seconds), pool.spare][1];
    const counts = [pool.spare, use(9), after(10), use(4), after(10), after(10)];
    const sprite = pool.take();
    pool.giveBack(sprite);
    return [counts, await refusal(() => pool.giveBack(sprite))];
  });
  assert.deepEqual(seen[0], [2, [9, 3, 6], 6, [4, 0, 6], 4, 2]);
  assert.match(seen[1], /given back twice/);
});
