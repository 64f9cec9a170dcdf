// Measures each engine in Chromium, and prints the figures as JSON.
//
// Usage: node run.mjs FOLDER [PATTERN]. The folder has the scenes, and gets a picture of each run.
// The pattern picks runs by name, such as "city_lissom".

import path from "node:path";
import { brotliKb, launchWithWebGl, newProject, ROOT, serve } from "../../tests/render/harness.mjs";
import { difference } from "../../tests/render/page/reference.js";
import { openRun, timeInTurns } from "./runs.mjs";

/** PixiJS is still speeding up after several hundred. */
const WARM_UP_FRAMES = 1100;
/** The share of pixels that may plainly differ from Lissom's picture. */
const MOST_WRONG = 0.002;

/** For each scene: the frames in a round, and the runs. A run is an engine and a way of using it. */
const RUNS = {
  bunny: [60, "lissom", "lissom_bulk", "pixi", "pixi_particles", "phaser"],
  city: [120, "lissom", "lissom_bulk", "pixi", "pixi_culled", "phaser", "phaser_culled"],
  small: [1200, "lissom", "pixi", "phaser"],
  tenfold: [300, "lissom", "pixi_culled", "phaser_culled"],
};

const [folder, pattern = ""] = process.argv.slice(2);
const project = newProject();
const origin = await serve(project, {
  bench: path.join(ROOT, "bench/render"),
  page: path.join(ROOT, "tests/render/page"),
  peers: path.join(ROOT, "node_modules"),
  scenes: folder,
});
const browser = await launchWithWebGl();
const figures = {};

async function measure(scene, frames, names) {
  const runs = [];
  for (const name of names.map((run) => `${scene}_${run}`)) {
    const [values, file] = [name.split("_"), path.join(folder, `${name}.png`)];
    runs.push(await openRun(browser, origin, { name, values, file, warmUpFrames: WARM_UP_FRAMES }));
  }
  const ms = await timeInTurns(
    runs.map((run) => run.page),
    frames,
  );
  for (const [at, { name, page, picture, drawCalls }] of runs.entries()) {
    const { wrong } = difference(picture.data, runs[0].picture.data);
    if (wrong > MOST_WRONG)
      throw new Error(`${name} differs from ${runs[0].name} in ${wrong} of its pixels`);
    figures.worst_wrong_pixels_percent = Math.max(
      figures.worst_wrong_pixels_percent ?? 0,
      100 * wrong,
    );
    figures[`${name}_ms`] = ms[at];
    figures[`${name.replace(/_lissom$/, "")}_draw_calls`] = drawCalls;
    await page.close();
  }
}

try {
  const core = { createScene: "lissom" };
  figures.core_brotli_kb = await brotliKb(project, core);
  figures.with_assets_and_text_brotli_kb = await brotliKb(project, {
    ...core,
    loadAssets: "lissom/assets",
    loadFont: "lissom/text",
  });
  figures.astc_decoder_brotli_kb =
    (await brotliKb(project, { ...core, astcDecoder: "lissom/astc" })) - figures.core_brotli_kb;
  for (const [scene, [frames, ...runs]] of Object.entries(RUNS)) {
    await measure(
      scene,
      frames,
      runs.filter((run) => new RegExp(pattern).test(`${scene}_${run}`)),
    );
  }
  console.log(JSON.stringify(figures, null, 1));
} finally {
  await browser.close();
}
