// Measures Lissom and three.js in Chromium, and prints the figures as JSON.
//
// Usage: node run.mjs FOLDER. The folder has the plan, and gets a picture of each run.

import path from "node:path";
import { brotliKb, launchWithWebGl, newProject, ROOT, serve } from "../../tests/render/harness.mjs";
import { openRun, timeInTurns } from "../render/runs.mjs";

const RUNS = ["lissom", "three_instanced", "three_batched"];
/** In levels of 255. The peer's rims and segments are not quite the same. */
const MOST_MEAN_DIFFERENCE = 3;

const [folder] = process.argv.slice(2);
const project = newProject();
const origin = await serve(project, {
  bench: path.join(ROOT, "bench/network"),
  demo: path.resolve(folder, "../../demos/network"),
  page: path.join(ROOT, "tests/render/page"),
  peers: path.join(ROOT, "node_modules"),
  render: path.join(ROOT, "bench/render"),
  scenes: folder,
});
const browser = await launchWithWebGl();
try {
  const runs = [];
  for (const name of RUNS) {
    const [values, file] = [name.split("_"), path.join(folder, `${name}.png`)];
    runs.push(await openRun(browser, origin, { name, values, file, warmUpFrames: 1200 }));
  }
  const [ms, figures] = [
    await timeInTurns(
      runs.map((run) => run.page),
      200,
    ),
    {},
  ];
  for (const [at, { name, picture, drawCalls }] of runs.entries()) {
    const ours = runs[0].picture.data;
    const apart =
      picture.data.reduce((sum, level, at) => sum + Math.abs(level - ours[at]), 0) / ours.length;
    if (apart > MOST_MEAN_DIFFERENCE)
      throw new Error(`${name} differs from lissom by ${apart} levels`);
    figures.worst_mean_difference = Math.max(figures.worst_mean_difference ?? 0, apart);
    figures[`${name}_ms`] = ms[at];
    figures[`${name}_draw_calls`] = drawCalls;
  }
  figures.cpu_vs_three = Math.min(...ms.slice(1)) / ms[0];
  const exports = { createScene: "lissom", module3d: "lissom/3d", World: "lissom/3d" };
  // Vite copies the modules without SIMD too, but no such page asks for them.
  figures.with_3d_brotli_kb = await brotliKb(project, exports, /\/core(3d)?-(?!simd)/);
  console.log(JSON.stringify(figures));
} finally {
  await browser.close();
}
