// The package in a mock mini-game host: no DOM, no TextDecoder, and modules loaded by path.

import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import test from "node:test";
import { needsLissom } from "../atlas/harness.mjs";
import { assertLooksLikeSource, buildGame, SPRITES } from "./game.mjs";
import { bundle } from "./harness.mjs";
import { inPage, mounts, origin, project } from "./session.mjs";

const WORKER = `
import "./page/minigame-host.ts";
import { play } from "./page/minigame-game.ts";
import { readPixels } from "./page/reference.js";

onmessage = ({ data }) => play(data).then(({ scene, labelWidth }) => {
  scene.render();
  const { canvas, stats, width } = scene;
  postMessage({ pixels: readPixels(canvas.getContext("webgl2")), facts: [width, canvas.width, stats.drawCalls, labelWidth] });
}, (error) => postMessage({ error: error.message }));
`;

async function playInWorker({ decodePng, SIZE }, plan) {
  const { difference, drawSlowly } = await import("/page/reference.js");
  const worker = new Worker("/package/game.js");
  worker.postMessage(plan);
  const { pixels, facts, error } = await new Promise((resolve) => {
    worker.onmessage = ({ data }) => resolve(data);
    worker.onerror = ({ message }) => resolve({ error: message });
  });
  if (error) return { error };
  const source = async ([name, settings]) => [await decodePng(`/package/source/${name}`), settings];
  return {
    facts,
    ...difference(
      pixels,
      drawSlowly(await Promise.all(Object.entries(plan.sprites).map(source)), SIZE),
    ),
  };
}

test(
  "a mini-game draws a build from its package and from a server, in every variant",
  needsLissom,
  async (t) => {
    const { folder, out, manifest } = buildGame(t, "minigame");
    mounts.package = folder;
    fs.cpSync(mounts.page, path.join(project, "page"), { recursive: true });
    const files = Object.values(await bundle(project, WORKER, { format: "iife" }));
    assert.equal(files.length, 1);
    fs.writeFileSync(path.join(folder, "game.js"), files[0]);
    for (const name of ["core.wasm", "astc.wasm"]) {
      fs.copyFileSync(
        path.join(project, "node_modules/lissom/dist/wasm", name),
        path.join(folder, name),
      );
    }

    const play = (folder, astc) => inPage(t, playInWorker, { folder, astc, sprites: SPRITES });
    const assertPlays = ({ error, facts, ...difference }) => {
      assert.deepEqual([error, facts], [undefined, [100, 200, 1, 30]]);
      assertLooksLikeSource(difference);
    };
    assertPlays(await play("out", false));
    assertPlays(await play(`${origin}/package/out`, true));
    for (const { plain } of manifest.textures) fs.rmSync(path.join(out, plain.file));
    assertPlays(await play("out", false));
    assert.match(
      (await play("nowhere", true)).error,
      /nowhere\/lissom-manifest.json could not be loaded. readFile:fail/,
    );
  },
);
