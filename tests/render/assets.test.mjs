// A real build's output, loaded through its manifest.

import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import test from "node:test";
import { needsLissom } from "../atlas/harness.mjs";
import { assertLooksLikeSource, buildGame, SPRITES } from "./game.mjs";
import { inPage, mounts } from "./session.mjs";

function mountGame(t) {
  const game = buildGame(t, "mobile");
  mounts.game = game.folder;
  const spoil = (variant) => {
    for (const texture of game.manifest.textures)
      fs.writeFileSync(path.join(game.out, texture[variant].file), "junk");
  };
  return { ...game, spoil };
}

/** Adds sprites before their textures are there, and compares what comes with the source art. */
async function showGame(
  { newScene, loadAssets, astcDecoder, decodePng, drawUntil, compare, loseContext, faults },
  { astc, sprites },
) {
  const scene = await newScene({ astc });
  const assets = await loadAssets(scene, "/game/out/lissom-manifest.json", {
    astcDecoder: astcDecoder(),
  });
  const expected = [];
  for (const [name, settings] of Object.entries(sprites)) {
    scene.add(assets.image(name), settings);
    expected.push([await decodePng(`/game/source/${name}`), settings]);
  }
  const differences = [];
  for (const _ of ["fresh", "restored"]) {
    await drawUntil(scene, () => scene.stats.textures === 2 || faults.length > 0);
    differences.push(compare(scene, expected));
    await loseContext(scene);
  }
  const fetched = performance
    .getEntriesByType("resource")
    .map(({ name }) => name.match(/(files\/.*\.|astc\.(?=wasm))(.*)/)?.[2]);
  const picked = [scene.pick(45, 35) !== undefined, scene.pick(8, 8) !== undefined];
  return {
    differences,
    faults,
    picked,
    bytes: scene.stats.textureBytes,
    kinds: [...new Set(fetched.filter(Boolean))].sort(),
  };
}

test(
  "a build looks like its source: as ASTC, as the fallback, and decoded in software",
  needsLissom,
  async (t) => {
    const { manifest, spoil } = mountGame(t);
    assert(manifest.images["pole.png"].pieces.length > 1);
    const show = async (astc) => {
      const seen = await inPage(t, showGame, { astc, sprites: SPRITES });
      assert.deepEqual([seen.faults, seen.picked], [[], [true, false]]);
      seen.differences.forEach(assertLooksLikeSource);
      return seen;
    };
    const [compressed, plain] = [await show(true), await show(false)];
    assert.deepEqual(compressed.kinds, ["astc"]);
    assert(!plain.kinds.includes("astc") && !plain.kinds.includes("wasm"));
    assert(compressed.bytes * 3 < plain.bytes);
    spoil("plain");
    assert.deepEqual((await show(false)).kinds, [...plain.kinds, "astc", "wasm"].sort());
  },
);

test(
  "views hold textures, use-once pictures are freed, and the budget is kept",
  needsLissom,
  async (t) => {
    mountGame(t);
    const seen = await inPage(t, async ({ newScene, loadAssets, loadFont, colourAt }) => {
      const [close, closed] = [ImageBitmap.prototype.close, []];
      ImageBitmap.prototype.close = function () {
        closed.push(this.width);
        close.call(this);
      };
      const scene = await newScene({ astc: false });
      const assets = await loadAssets(scene, "/game/out/lissom-manifest.json");
      const count = () => [scene.render(), scene.stats.textures][1];
      const view = assets.openView();
      const [moon] = await Promise.all([
        view.load("moon.png", { once: true }),
        view.load("gem.png"),
      ]);
      const counts = [count()];
      view.close();
      counts.push(count());
      scene.setTextureBudget(0);
      counts.push(count());
      const freed = closed.length;
      scene.add((await loadFont(assets, "fonts/moon.fnt")).text("水"));
      return {
        size: [moon.width, moon.height],
        counts,
        freed,
        lit: colourAt(scene, 10, 10)[0] > 100,
      };
    });
    assert.deepEqual(seen, { size: [90, 70], counts: [2, 1, 0], freed: 2, lit: true });
  },
);

test("a missing or damaged asset is named, and shows as a placeholder", needsLissom, async (t) => {
  const { spoil, out } = mountGame(t);
  ["plain", "astc"].forEach(spoil);
  fs.writeFileSync(path.join(out, "later.json"), '{ "version": 99 }');
  const seen = await inPage(
    t,
    async ({ newScene, loadAssets, refusal, drawUntil, colourAt, faults }) => {
      const scene = await newScene();
      const assets = await loadAssets(scene, "/game/out/lissom-manifest.json");
      scene.add(assets.image("moon.png"));
      await drawUntil(scene, () => faults.length > 0);
      const attempts = [
        () => assets.image("constructor"),
        () => assets.load("gem.png"),
        () => loadAssets(scene, "/game/out/later.json"),
        () => loadAssets(scene, "/game/none.json"),
        () => assets.url("moon.png"),
        () => assets.json("fonts/moon.fnt"),
      ];
      return {
        colour: colourAt(scene, 2, 2),
        messages: [...faults, ...(await Promise.all(attempts.map(refusal)))],
      };
    },
  );
  assert.deepEqual(seen.colour, [255, 0, 255]);
  const expected = [
    /ASTC file is damaged/,
    /no image called constructor/,
    /gem\.png could not be loaded/,
    /version 99.*Upgrade/,
    /404.*--target/,
    /moon\.png is an image/,
    /moon\.fnt could not be loaded.*JSON/,
  ];
  for (const [at, pattern] of expected.entries()) assert.match(seen.messages[at], pattern);
});
