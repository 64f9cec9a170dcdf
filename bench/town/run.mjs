// Plays the town's tour in Chromium, and prints the figures as JSON.

import { launchWithWebGl } from "../../tests/render/harness.mjs";
import { measureFill, openTown, serveTown } from "../../tests/town/harness.mjs";

const SCREEN = { viewport: { width: 1280, height: 720 } };
const WARM_UP_FRAMES = 300;
/** A whole loop of the tour, at 60 frames a second. */
const FRAMES = 1080;

/** Plays a frame in each animation frame, from the camera's move to the last call to WebGL. */
async function tour(frames) {
  const { countDraws } = await import("/bench/draws.js");
  await show();
  const [draws, most] = [countDraws(), { calls: 0, quads: 0 }];
  const play = (frame) => {
    draws.calls = 0;
    town.tour(frame / 60);
    town.update(1 / 60);
    most.quads = Math.max(most.quads, town.draw());
    most.calls = Math.max(most.calls, draws.calls);
  };
  for (let frame = 0; frame < frames; frame++) {
    await new Promise((resolve) => requestAnimationFrame(() => resolve(play(frame))));
  }
  return most;
}

/** The main thread's CPU time in each of the last animation frames, the quickest first. */
function frameTimes(trace) {
  const isFrame = ({ name, dur }) => name === "FireAnimationFrame" && dur >= 0;
  const frames = JSON.parse(trace).traceEvents.filter(isFrame);
  if (frames.length < FRAMES) throw new Error(`Chromium traced only ${frames.length} frames.`);
  const last = frames.sort((a, b) => a.ts - b.ts).slice(-FRAMES);
  // Where the trace has no CPU time, wall time cannot be less.
  return last.map(({ tdur, dur }) => (tdur ?? dur) / 1000).sort((a, b) => a - b);
}

const [browser, origin] = [await launchWithWebGl(), await serveTown()];
try {
  const tab = await openTown(browser, origin, SCREEN);
  const [buildings, walkers] = await tab.evaluate(() => [...town.census()]);
  await browser.startTracing(tab, { categories: ["devtools.timeline"] });
  const most = await tab.evaluate(tour, WARM_UP_FRAMES + FRAMES);
  const ms = frameTimes(await browser.stopTracing());
  await tab.close();
  const figures = {
    max_draw_calls: most.calls,
    frame_p99_ms: ms[Math.floor(0.99 * FRAMES)],
    diamond_fill_ratio: await measureFill(browser, origin, SCREEN),
    frame_median_ms: ms[FRAMES / 2],
    frame_worst_ms: ms.at(-1),
    max_quads: most.quads,
    buildings,
    walkers,
  };
  console.log(JSON.stringify(figures));
} finally {
  await browser.close();
}
