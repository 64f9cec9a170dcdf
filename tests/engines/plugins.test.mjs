// Real PixiJS and Phaser draw a target's output through the plugins, as they would draw its source.

import assert from "node:assert/strict";
import fs from "node:fs";
import test from "node:test";
import { needsLissom } from "../atlas/harness.mjs";
import { assertSame, picture, pixelOf, toPng, withMargins } from "../atlas/pictures.mjs";
import { launchWithWebGl } from "../render/harness.mjs";
import { Desk, fromModules, gradient, newPage } from "./harness.mjs";

const browser = await launchWithWebGl();
test.after(() => browser.close());

const SIDE = 160;
const SOURCES = {
  "whole.png": gradient(48, 32, 10),
  "half/whole.png": gradient(64, 48, 60),
  "atlas/trimmed.png": withMargins(gradient(32, 32, 110), [8, 4, 2, 12]),
  "atlas/half/square.png": gradient(48, 48, 160),
  "turned/tall.png": gradient(16, 56, 210),
  "turned/wide.png": gradient(56, 16, 240),
  "cut/long.png": gradient(150, 12, 250),
};
const sheet = gradient(96, 48, 130);
const rightHalf = (whole) =>
  picture(whole.width / 2, whole.height, (x, y) => pixelOf(whole, x + whole.width / 2, y));
const frame = (x) => ({ frame: { x, y: 0, w: 48, h: 48 } });
const SETTINGS = `
[[rule]]
match = "*.png"
premultiply = true
[[rule]]
match = "half"
scale = 0.5
${["atlas", "turned", "cut"].map((name) => `[[rule]]\nmatch = "${name}"\natlas = "${name}"`).join("\n")}
[atlas.turned]
rotate = true
max_size = 64
[atlas.cut]
max_size = 96
`;

async function open(t, target, engine, imports = {}) {
  const files = Object.fromEntries(
    Object.entries(SOURCES).map(([name, source]) => [name, toPng(source)]),
  );
  files["half/sheet.png"] = toPng(sheet);
  files["half/sheet.json"] = JSON.stringify({
    frames: { left: frame(0), right: frame(48) },
    meta: { image: "sheet.png", scale: 1 },
  });
  files["level.json"] = '{ "coins": 3 }';
  const desk = new Desk(t).write("game", files).write("", { "lissom.toml": SETTINGS });
  const { images } = JSON.parse(desk.build(`--target ${target}`).files["lissom-manifest.json"]);
  assert(images["cut/long.png"].pieces.length > 1);
  fs.cpSync(new URL("../../npm/dist", import.meta.url), `${desk.root}/out/lissom`, {
    recursive: true,
  });
  desk.write("out", {
    "engine.js": fromModules(engine),
    "index.html": `<script type="importmap">${JSON.stringify({ imports })}</script><body>`,
  });
  const [page, site] = [await newPage(t, browser), await desk.serve("out")];
  await page.goto(site.url);
  return { page, site };
}

/** Scaling blurs the very edge, so only what is inside or well outside a sprite is compared. */
function assertDrawn(drawn, wanted) {
  for (const [name, source] of Object.entries(wanted)) {
    const alpha = (x, y) =>
      x < 0 || y < 0 || x >= source.width || y >= source.height ? 0 : pixelOf(source, x, y)[3];
    const isChecked = (x, y) =>
      [-2, 2].every(
        (step) => alpha(x + step, y) === alpha(x, y) && alpha(x, y + step) === alpha(x, y),
      );
    assertSame(drawn[name], source, name, { tolerance: 32, isChecked });
  }
}

const usesAstc = (site) => site.asked.some((name) => name.endsWith(".astc"));

for (const target of ["web", "mobile"]) {
  test(`PixiJS draws atlases and scaled art for ${target}`, needsLissom, async (t) => {
    const { page, site } = await open(t, target, "pixi.js/dist/pixi.min.mjs", {
      "pixi.js": "./engine.js",
    });
    const { drawn, level, lives } = await page.evaluate(async (names) => {
      const { Assets, Container, Rectangle, Sprite, WebGLRenderer } = await import("pixi.js");
      const renderer = new WebGLRenderer();
      await renderer.init({ width: 1, height: 1 });
      await (await import("./lissom/engines/pixi.js")).useLissom(renderer);
      await Assets.load([...names, "half/sheet.json"]);
      const draw = (name) => {
        const sprite = Sprite.from(name);
        const frame = new Rectangle(0, 0, Math.round(sprite.width), Math.round(sprite.height));
        const { pixels, width, height } = renderer.extract.pixels({
          target: new Container({ children: [sprite] }),
          frame,
        });
        return [name, { width, height, data: [...pixels] }];
      };
      const drawn = Object.fromEntries([...names, "right"].map(draw));
      const { source } = Assets.get("whole.png");
      await Assets.unload("whole.png");
      return { drawn, level: await Assets.load("level.json"), lives: !source.destroyed };
    }, Object.keys(SOURCES));
    assertDrawn(drawn, { ...SOURCES, right: rightHalf(sheet) });
    assert.deepEqual([level, lives, usesAstc(site)], [{ coins: 3 }, false, target === "mobile"]);
    assert.equal(new Set(site.asked).size, site.asked.length, "a page is fetched once");
  });

  test(`Phaser draws atlases, scaled art and tiles for ${target}`, needsLissom, async (t) => {
    const { page, site } = await open(t, target, "phaser/dist/phaser.min.js");
    await page.addScriptTag({ url: "engine.js" });
    const { drawn, level } = await page.evaluate(
      async ([names, side]) => {
        await (await import("./lissom/engines/phaser.js")).useLissom(Phaser);
        const scene = await new Promise((resolve) => {
          const steps = {
            preload() {
              for (const name of names) this.load.image(name, name);
              this.load
                .json("level", "level.json")
                .setPath("half")
                .atlas("sheet", "sheet.png", "sheet.json");
              this.load.spritesheet("grid", "whole.png", { frameWidth: 32, frameHeight: 48 });
            },
            create() {
              resolve(this);
            },
          };
          new Phaser.Game({
            type: Phaser.WEBGL,
            width: side,
            height: side,
            transparent: true,
            audio: { noAudio: true },
            scene: steps,
          });
        });
        const drawn = {};
        const draw = async (name, object) => {
          const [width, height] = [object.width, object.height].map(Math.round);
          const context = new OffscreenCanvas(width, height).getContext("2d");
          await new Promise((resolve) =>
            scene.game.events.once("postrender", () =>
              resolve(context.drawImage(scene.game.canvas, 0, 0)),
            ),
          );
          object.destroy();
          drawn[name] = {
            width,
            height,
            data: [...context.getImageData(0, 0, width, height).data],
          };
        };
        const image = (...names) => scene.add.image(0, 0, ...names).setOrigin(0, 0);
        for (const name of names) await draw(name, image(name));
        await draw("right", image("sheet", "right"));
        await draw("cell", image("grid", 1));
        const map = scene.make.tilemap({ data: [[1]], tileWidth: 32, tileHeight: 48 });
        await draw("tile", map.createLayer(0, map.addTilesetImage("half/whole.png")));
        return { drawn, level: scene.cache.json.get("level") };
      },
      [Object.keys(SOURCES), SIDE],
    );
    const cell = rightHalf(SOURCES["half/whole.png"]);
    assertDrawn(drawn, { ...SOURCES, right: rightHalf(sheet), cell, tile: cell });
    assert.deepEqual([level, usesAstc(site)], [{ coins: 3 }, target === "mobile"]);
  });
}
