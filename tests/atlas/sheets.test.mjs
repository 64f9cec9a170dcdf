import assert from "node:assert/strict";
import { after, before, test } from "node:test";
import { launchBrowser } from "../report/harness.mjs";
import { drawInPhaser, drawInPixi } from "./engines.mjs";
import { needsLissom, readJson, restoreLogicalPaths, runLissom } from "./harness.mjs";
import { assertSame, noise, picture, pixelOf, toPng, withMargins } from "./pictures.mjs";

const SPRITES = {
  "wide.png": noise(1, 58, 11),
  "tall.png": withMargins(noise(2, 12, 57), [3, 1, 6, 2]),
  "long.png": withMargins(noise(3, 56, 13), [0, 5, 2, 0]),
  "crate.png": noise(4, 40, 37),
  "barrel.png": noise(5, 39, 41),
  "hero/idle.png": withMargins(noise(6, 17, 22), [7, 6, 8, 4]),
  "hero/moved.png": withMargins(noise(6, 17, 22), [1, 9, 3, 1]),
  "l'été & co.png": noise(7, 9, 14),
  "blank.png": withMargins(noise(8, 0, 0), [5, 5, 5, 5]),
  "panel.png": withMargins(noise(9, 20, 16), [1, 1, 1, 1]),
};
const NAMES = Object.keys(SPRITES);
const BORDERS = [3, 4, 5, 6];
const FILES = {
  ...Object.fromEntries(NAMES.map((name) => [name, toPng(SPRITES[name])])),
  "lissom.toml": `[[rule]]\nmatch = "panel.png"\nnine_slice = [${BORDERS}]\n`,
};
const SMALL_PAGES = ["--name", "ui", "--max-size", "64"];
// Phaser is spared this: it reads `rotated`, but draws such a frame mirrored and stretched.
const TURNED = [...SMALL_PAGES, "--rotate"];

let browser;
before(async () => {
  browser = await launchBrowser();
});
after(() => browser.close());

function assertDrawnAsTheirSources(drawn) {
  for (const [index, name] of NAMES.entries()) {
    assertSame(drawn[index], SPRITES[name], name);
    assert.deepEqual(drawn[index].borders, name === "panel.png" ? BORDERS : undefined, name);
  }
}

test(
  "the sprites of these tests are trimmed, turned, shared and on several pages",
  needsLissom,
  (t) => {
    const { textures } = readJson(runLissom(t, FILES, "atlas", ...TURNED), "ui.multiatlas.json");
    const frames = textures.flatMap((texture) => texture.frames);
    const place = (name) => frames.find((frame) => frame.filename === name).frame;
    assert(textures.length > 1);
    assert(frames.some((frame) => frame.rotated && frame.trimmed));
    assert.deepEqual(place("hero/idle.png"), place("hero/moved.png"));
  },
);

test("PixiJS draws every frame of every page as its source", needsLissom, async (t) => {
  const out = runLissom(t, FILES, "atlas", ...TURNED);
  assertDrawnAsTheirSources(await drawInPixi(t, browser, out, "ui.json", NAMES));
});

test("Phaser draws every frame of every page as its source", needsLissom, async (t) => {
  const out = runLissom(t, FILES, "atlas", ...SMALL_PAGES);
  const load = ["multiatlas", "ui.multiatlas.json"];
  assertDrawnAsTheirSources(await drawInPhaser(t, browser, out, load, NAMES));
});

test("Phaser draws every frame of a single page as its source", needsLissom, async (t) => {
  const out = runLissom(t, FILES, "atlas", "--name", "ui");
  const load = ["atlas", "ui.png", "ui.json"];
  assertDrawnAsTheirSources(await drawInPhaser(t, browser, out, load, NAMES));
});

test(
  "PixiJS draws a scaled sheet at its logical size, with nothing of a neighbour",
  needsLissom,
  async (t) => {
    const GRAIN = 16;
    const [upright, turned] = [noise(1, 48, 64, GRAIN), noise(2, 64, 32, GRAIN)];
    // The frames touch, and start on odd columns that half the scale cannot keep.
    const page = picture(81, 64, (x, y) =>
      x < 49 ? pixelOf(upright, Math.max(x - 1, 0), y) : pixelOf(turned, y, 80 - x),
    );
    const frames = {
      upright: { frame: { x: 1, y: 0, w: 48, h: 64 } },
      turned: {
        frame: { x: 49, y: 0, w: 64, h: 32 },
        rotated: true,
        trimmed: true,
        spriteSourceSize: { x: 16, y: 32, w: 64, h: 32 },
        sourceSize: { w: 80, h: 80 },
      },
    };
    const files = {
      "sheet.png": toPng(page),
      "sheet.json": JSON.stringify({ frames, meta: { image: "sheet.png", scale: "1" } }),
      "lissom.toml": '[[rule]]\nmatch = "sheet.png"\nscale = 0.5\nlossless = true\n',
    };
    const out = runLissom(t, files, "build", "--target", "web");
    restoreLogicalPaths(out);
    assert.equal(readJson(out, "sheet.json").meta.scale, "0.5");

    const drawn = await drawInPixi(t, browser, out, "sheet.json", ["upright", "turned"]);
    // Scaling blurs where squares meet. Elsewhere, out to the sprite's edge, colours must hold.
    const isCalm = (at, side) => Math.abs((at % GRAIN) - 7.5) < 2 || at === 0 || at === side - 1;
    const sources = [upright, withMargins(turned, [16, 32, 0, 16])];
    for (const [index, source] of sources.entries()) {
      const isChecked = (x, y) => isCalm(x, source.width) && isCalm(y, source.height);
      assertSame(drawn[index], source, `frame ${index}`, { tolerance: 24, isChecked });
    }
  },
);
