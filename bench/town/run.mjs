// Plays the town's tour in Chromium, and prints the figures as JSON.

import { launchWithWebGl } from "../../tests/render/harness.mjs";
import { measureFill, openTown, serveTown } from "../../tests/town/harness.mjs";

const SCREEN = { viewport: { width: 1280, height: 720 } };
const WARM_UP_FRAMES = 300;
/** A whole loop of the tour, at 60 frames a second. */
const FRAMES = 1080;

/** Times each frame, from the camera's move to the last call to WebGL. */
async function tour(frames) {
  const { countDraws } = await import("/bench/draws.js");
  await show();
  const draws = countDraws();
  const played = [];
  for (let frame = 0; frame < frames; frame++) {
    await new Promise(requestAnimationFrame);
    const [start, before] = [performance.now(), draws.calls];
    town.tour(frame / 60);
    town.update(1 / 60);
    const quads = town.draw();
    played.push({ ms: performance.now() - start, calls: draws.calls - before, quads });
  }
  return played;
}

const [browser, origin] = [await launchWithWebGl(), await serveTown()];
try {
  const start = performance.now();
  const tab = await openTown(browser, origin, SCREEN);
  const loadMs = performance.now() - start;
  const [buildings, walkers] = await tab.evaluate(() => [...town.census()]);
  const frames = (await tab.evaluate(tour, WARM_UP_FRAMES + FRAMES)).slice(WARM_UP_FRAMES);
  await tab.close();
  const ms = frames.map((frame) => frame.ms).sort((a, b) => a - b);
  const figures = {
    max_draw_calls: Math.max(...frames.map((frame) => frame.calls)),
    frame_p99_ms: ms[Math.floor(0.99 * FRAMES)],
    diamond_fill_ratio: await measureFill(browser, origin, SCREEN),
    frame_median_ms: ms[FRAMES / 2],
    frame_worst_ms: ms.at(-1),
    max_quads: Math.max(...frames.map((frame) => frame.quads)),
    load_ms: loadMs,
    buildings,
    walkers,
  };
  console.log(JSON.stringify(figures));
} finally {
  await browser.close();
}
